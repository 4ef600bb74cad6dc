import type { JsonObject } from '../base/json.ts'
import type { Reason } from '../base/reason.ts'

/** Ordered: allow < ask < deny. The strictest wins. */
export type Verdict = 'allow' | 'ask' | 'deny'
export type Risk = 'safe' | 'sensitive' | 'dangerous'

export interface Decision {
  readonly decision: Verdict
  /** Never empty: an allowed call names the rule that allowed it. */
  readonly reasons: readonly Reason[]
  /** The final arguments: what the rules saw, the approver sees and the tool gets. */
  readonly args: JsonObject
}

/** What a decision may know beside the policy and the call. */
export interface Facts {
  /** The conversation's user, for `owner` rules. */
  readonly user?: string
  /** The conversation has read untrusted text. */
  readonly untrusted?: boolean
  /** The current values of the application's live lists, for `in` rules. */
  readonly lists?: Readonly<Record<string, readonly (string | number)[]>>
  /** The tool's own schema has passed the arguments, so `args` only narrows them. */
  readonly ownSchema?: boolean
  /** Absolute paths that no path argument may reach, such as the store. */
  readonly protectedPaths?: readonly string[]
}

/** A rate limit or, with `sum` or without `per`, a budget. */
export interface Limit {
  readonly max: number
  /** The sliding window in milliseconds. Without it, the limit never refills. */
  readonly per?: number
  readonly by: 'user' | 'conversation' | 'everyone'
  /** The numeric argument to add up. Without it, calls are counted. */
  readonly sum?: string
  /** Where it stands in the policy, such as `tools.refund.limits[0]`. */
  readonly rule: string
}
