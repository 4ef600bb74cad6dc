// The owner's rules, loaded: what they are, what they read, and what they say about a call.
import type { Json, JsonObject } from '../../base/json.ts'
import type { Reason } from '../../base/reason.ts'

/** Who must approve a call. */
export interface ApproverRequirement {
  /** The rule that asks for it. Without one, it is the tool's own `approvers`. */
  readonly rule?: string
  /** An approver needs one of these. With none, any person will do. */
  readonly roles: readonly string[]
  /** How many different people. */
  readonly count: number
  /** The user who asked may be one of them. */
  readonly self: boolean
}

/** The records of one kind that a conversation's results have held, by id. */
export interface SeenRecords {
  readonly records: ReadonlyMap<string, Json>
  /** Some were dropped for their age or size, so the list of ids cannot be relied on. */
  readonly incomplete: boolean
}

/** All that a condition can read. */
export interface RuleData {
  readonly args: JsonObject
  readonly user: JsonObject
  readonly session: JsonObject
  /** In epoch milliseconds. */
  readonly now: number
  seen(kind: string): SeenRecords
  /** Nothing if some of the calls are no longer known. */
  calls(tool: string): readonly Json[] | undefined
  /** The application's answer: null if there is no such record, and nothing if it has not been asked yet. */
  lookup(kind: string, id: string): Json | undefined
}

/** A record that a condition read, or tried to. */
export interface RecordName {
  readonly from: 'seen' | 'lookup'
  readonly kind: string
  readonly id: string
}

export interface RuleRecord extends RecordName {
  readonly record: Json
}

/** What happened while one call's conditions were evaluated. */
export interface Trace {
  /** How much work the conditions may still do. */
  steps: number
  readonly read: RuleRecord[]
  /** The lookups that a condition needs, and that the application has not been asked for yet. */
  readonly unfetched: RecordName[]
}

/** An argument that an `allow` condition requires to match a value which the model cannot choose. */
export interface ConstrainedArgument {
  /** Such as `['cc']`. A list's items have the path of the list. */
  readonly path: readonly string[]
  /** Only its domain or its site must match. That counts only if the argument is a single address. */
  readonly partly: boolean
}

export interface OwnerRule {
  readonly name: string
  readonly decision: 'allow' | 'ask' | 'deny'
  readonly reason: Reason
  readonly approvers?: ApproverRequirement | undefined
  readonly constrains: readonly ConstrainedArgument[]
  /** Whether the condition holds. It throws if that cannot be said. */
  readonly applies: (data: RuleData, trace: Trace) => boolean
}

/** The kinds and tools that conditions name. Only these are stored, and only these are fetched for a decision. */
export interface RuleSources {
  readonly seen: readonly string[]
  readonly calls: readonly string[]
  readonly lookups: readonly string[]
}

export interface ToolRules {
  readonly list: readonly OwnerRule[]
  readonly reads: RuleSources
  /** The tools that a model can call to see a record of this kind. */
  readonly sourcesOf: (kind: string) => readonly string[]
}

/** A lookup that the application provides. */
export interface LookupPolicy {
  /** In milliseconds. */
  readonly timeout: number
  readonly trusted: readonly string[] | true
}

/** The fields that a tool or a lookup declares as trusted, for one kind of record. */
export interface RecordSource {
  /** The tool, or `lookups.KIND`. */
  readonly name: string
  readonly trusted: readonly string[] | true
  /** The field that holds a record's id. */
  readonly id?: string
  /** A model may be sent to it for a record that is missing. */
  readonly isLookup?: boolean
}
