/** A stretch of text that holds a value of some type, such as `EMAIL`. In UTF-16 units; `end` is exclusive. */
export interface Span {
  readonly type: string
  readonly start: number
  readonly end: number
}

/** Finds what patterns cannot, such as names with no cue. A local model, typically. */
export type Finder = (
  text: string,
  options?: { readonly signal?: AbortSignal },
) => readonly Span[] | PromiseLike<readonly Span[]>
