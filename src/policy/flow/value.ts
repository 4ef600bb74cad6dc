// One value in a call's arguments, with what the policy says about it.

/** What an argument is, for the flow rules. A policy sets it with `is`. */
export type Role = 'destination' | 'object' | 'amount' | 'recurrence' | 'text' | 'dictated'

export interface ArgumentKind {
  readonly is: Role
  /** What the user may call it: `file`, `channel`. It is empty if the argument's name does not say. */
  readonly kind: string
}

export interface Declared extends Pick<ArgumentKind, 'kind'> {
  readonly is: Role | undefined
  /** Where it stands in the policy, or would. */
  readonly setting: string
  /** If a rule has made it an absolute path, that rule's folders. */
  readonly roots: readonly string[] | undefined
  /** A rule such as `path` or `shell` has judged it. */
  readonly ruled?: boolean | undefined
  /** The policy spells out every value that it may have, under `enum` or `const`. */
  readonly enumerated?: boolean
}

export interface Value extends Declared {
  /** Such as `cc[0]`. */
  readonly arg: string
  readonly given: string | number | boolean
  /** The normal spelling of a destination or an object. */
  readonly text: string
  /** The policy lists it. `recipient: "*"` checks the format and lists nobody. */
  readonly listed: boolean
}
