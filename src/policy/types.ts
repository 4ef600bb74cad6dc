// A loaded policy, and what a decision takes and gives.

import type { JsonObject } from '../base/json.ts'
import type { Reason } from '../base/reason.ts'
import type { RouteInput, Routing } from '../base/routes.ts'
import type { JsonSchema } from '../schema/index.ts'
import type { ConstraintContext } from './constraints/constraint.ts'
import type { FlowContext } from './flow/context.ts'
import type { ResultPolicy } from './flow/result.ts'
import type { ArgumentKind, Role, Value } from './flow/value.ts'
import type { ModelChoices } from './models.ts'
import type { ModerationEndpoint, ModerationThresholds } from './moderation.ts'
import type { GivenFacts } from './rules/given.ts'
import type { ApproverRequirement, LookupPolicy, RuleSources, ToolRules } from './rules/types.ts'
import type { Topic } from './topic.ts'

/** Ordered: allow < ask < deny. The strictest wins. */
export type Verdict = 'allow' | 'ask' | 'deny'
export type Risk = 'safe' | 'sensitive' | 'dangerous'

export type { Role }

export interface Decision {
  readonly decision: Verdict
  /** Never empty: an allowed call names the rule that allowed it. */
  readonly reasons: readonly Reason[]
  /** The final arguments: what the constraints saw, the approver sees and the tool gets. */
  readonly args: JsonObject
}

/** What a decision may know besides the policy and the call. */
export interface DecisionContext extends ConstraintContext, GivenFacts {
  /** The conversation has read untrusted text. */
  readonly untrusted?: boolean
  /** What the flow rules know of the conversation. Without it, nothing counts as named by the user. */
  readonly known?: FlowContext
  /** The tool's own schema has passed the arguments, so `args` only narrows them. */
  readonly ownSchema?: boolean
}

/** A rate limit or, with `sum` or without `per`, a budget. */
export interface Limit {
  readonly max: number
  /** The sliding window in milliseconds. Without it, the limit never refills. */
  readonly per?: number
  readonly by: 'user' | 'conversation' | 'everyone'
  /** The numeric argument to add up, or `tokens` in a limit on a model. Without it, calls are counted. */
  readonly sum?: string
  /** The answer to a call that would go over it. The policy writes this as `then`. */
  readonly answer: 'ask' | 'deny'
  /** Where it stands in the policy, such as `tools.refund.limits[0]`. */
  readonly rule: string
}

/** A proposed call. `args` is whatever the model sent; leaving it out means no arguments. */
export interface ProposedCall {
  readonly tool: string
  readonly args?: unknown
}

/** The final arguments, and why they were refused. No reasons means that they passed. */
export interface CheckedArguments {
  readonly args: JsonObject
  readonly reasons: Reason[]
  /** Why a person must approve them, whatever the tool's risk. */
  readonly asks: Reason[]
}

/** What the policy says of one value in a call's arguments. */
export interface ArgumentPolicy {
  /** Where it stands in the policy, or would. */
  readonly setting: string
  readonly is?: Role | undefined
  /** The types of masked value that may be put back into it. `true` is all but secrets. */
  readonly restore?: true | readonly string[] | undefined
  /** It has a `recipient` constraint. */
  readonly recipient: boolean
}

export interface Redaction {
  readonly only?: readonly string[]
  readonly patterns: Readonly<Record<string, string>>
  readonly except: readonly string[]
  /** How long a placeholder can be restored after its last use. */
  readonly expire: number
}

/** The settings for one feature's model calls, with the defaults filled in. */
export interface Guards {
  readonly feature: string
  readonly input: {
    readonly maxLength: number
    readonly phrases: readonly string[]
    readonly refuse: number
    readonly log: number
    readonly moderation?: ModerationThresholds
    readonly topic?: Topic | 'any'
  }
  readonly output: {
    readonly moderation?: ModerationThresholds
    readonly hosts: readonly string[]
    readonly maxLength?: number
    readonly prefix?: string
    /** Labels, or a JSON Schema. */
    readonly shape?: readonly string[] | JsonObject
    /** The types that stay masked in an answer. */
    readonly redact: readonly string[]
  }
}

/** One tool's entry, loaded and frozen. Times are in milliseconds. */
export interface ToolPolicy {
  readonly name: string
  readonly risk: Risk
  readonly description?: string
  /** The template of the sentence that an approver reads. */
  readonly summary?: string
  /** Verbs for what it does, which an answer may then claim. */
  readonly does?: readonly string[]
  /** A digest of this tool's entry alone, with its roots as absolute paths. Approvals bind to it. */
  readonly hash: string
  /** `args` as plain JSON Schema: no constraint keywords, and implied types spelled out. */
  readonly schema: JsonSchema
  readonly unlisted?: Verdict
  readonly argNames: readonly string[]
  /** The live lists that its `in` constraints need. */
  readonly lists: readonly string[]
  readonly result: ResultPolicy
  readonly trustedResult: boolean
  readonly coerce: boolean
  readonly timeout: number
  readonly limits: readonly Limit[]
  /** Only a user with one of these roles has the tool. */
  readonly roles?: readonly string[]
  /** Who must approve whenever a call of this tool asks. */
  readonly approvers?: ApproverRequirement
  readonly rules?: ToolRules | undefined
  /** The types that its `restore` keywords name. */
  readonly restores: readonly string[]
  /** For a path such as `['cc', 0]`. */
  readonly argument: (path: readonly (string | number)[]) => ArgumentPolicy
  /** The roles that its arguments have. */
  readonly declares: readonly Role[]
  readonly argumentKinds: () => readonly ArgumentKind[]
  /** A call's arguments as single values, for the flow rules. */
  readonly valuesOf: (args: JsonObject) => Value[]
  /** The compiled `args`. It may throw, so call `checkArguments` instead. Its schema skips the `unlisted` names. */
  readonly check: (args: JsonObject, context: DecisionContext, unlisted?: readonly string[]) => CheckedArguments
}

/** A policy, loaded and frozen. Times are in milliseconds. */
export interface Policy {
  readonly hash: string
  /** The absolute path that it was loaded from. */
  readonly file?: string
  /** Its settings as they were given, without the defaults. */
  readonly written: Readonly<JsonObject>
  readonly mode: 'enforce' | 'observe'
  /** With `unlisted: ask` or `mode: observe`, every name has an entry. `toolNames` has those that are listed. */
  readonly tool: (name: string) => ToolPolicy | undefined
  readonly unlisted: 'ask' | 'deny'
  readonly finish?: { readonly run: readonly string[]; readonly tries: number }
  readonly toolNames: readonly string[]
  /** Over all tools together. */
  readonly limits: readonly Limit[]
  readonly tokenLimits: readonly Limit[]
  /** How many identical calls in a row are allowed. */
  readonly repeats: number
  /** What a conversation may spend unasked on amounts that the user did not type. */
  readonly budget: number
  /** `expireForOthers` is for a question that the user who asked cannot answer alone. */
  readonly approvals: { readonly expire: number; readonly expireForOthers: number }
  readonly lookups: ReadonlyMap<string, LookupPolicy>
  /** All that the rules of all tools read. */
  readonly rulesRead: RuleSources
  readonly redact: Redaction
  /** The general settings, under the name `default`, and then each feature's. */
  readonly guards: readonly Guards[]
  /** With every slot spelled out. */
  readonly routes: Readonly<Record<string, RouteInput>>
  readonly routing: Routing
  /** With each folder as an absolute path. */
  readonly models: ModelChoices
  readonly moderation?: ModerationEndpoint
  /** Without `log`, the log is kept for ever. */
  readonly retention: { readonly results: number; readonly log?: number }
}
