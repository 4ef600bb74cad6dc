/**
 * Scores a text from 0 to 1 in each category of harm that it knows, such as `{ hate: 0.01, violence: 0.93 }`.
 * It throws rather than guess.
 */
export type Moderator = (
  text: string,
  context: { readonly signal: AbortSignal },
) => Readonly<Record<string, number>> | PromiseLike<Readonly<Record<string, number>>>
