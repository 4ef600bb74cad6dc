// The public types of a tool call: what goes in, and what comes out.

import type { Json, JsonObject } from '../base/json.ts'
import type { Reason } from '../base/reason.ts'
import type { Origin } from '../policy/flow/index.ts'
import type { UserProfile } from '../policy/rules/profile.ts'
import type { ApproverRequirement, RuleRecord } from '../policy/rules/types.ts'
import type { Infer, Schema } from '../schema/index.ts'

/** What a model asks for. */
export interface Call {
  /** The same id, tool and arguments in one conversation is a retry, and gets the stored outcome. Default: a new id. */
  readonly id?: string | undefined
  readonly tool: string
  readonly args?: unknown
  /** It was written in a format that has only text, so its values are read as the types that the schema names. */
  readonly untyped?: boolean | undefined
}

export interface RunOptions {
  readonly signal?: AbortSignal | undefined
  /** For a caller whose retries carry no id: if the same call waits for a person or was approved, this is its retry. */
  readonly rejoin?: boolean | undefined
  /** Handed to the tool as `context.extra`, and never stored: a way to report progress, say. */
  readonly extra?: unknown
  /** Only `propose` may ask about this call. If it needs an approval that nobody was asked for, it is denied. */
  readonly proposed?: boolean | undefined
  /** A framework's own rule for the tool. It gets the final arguments, and the call asks if it gives true. */
  readonly needsApproval?: ((args: JsonObject) => unknown) | undefined
}

export interface RunAllOptions extends Pick<RunOptions, 'signal'> {
  /** No call depends on an earlier one, so go on after one that was denied, failed or is pending. */
  readonly independent?: boolean | undefined
}

/** A call on its way to a host that pauses before it runs one. */
export interface Proposal {
  /** What to show, and to run later. One that needs a person has its final arguments, unless those hold a secret. */
  readonly call: Call & { readonly args: JsonObject }
  /** The final arguments. */
  readonly args: JsonObject
  /** It waits for an answer. */
  readonly waits: boolean
}

export interface StartOptions extends Omit<RunOptions, 'extra' | 'proposed' | 'needsApproval'> {
  /** The folder in which the tool will run. Relative paths start there, and an approval holds only there. */
  readonly cwd?: string | undefined
  /** Your own name for the call, if you cannot keep the one that `start` gives. A report ends the newest call of that name. */
  readonly handle?: string | undefined
  /** You ask the person yourself, and this is your name for the log. Never take it from a model or an agent. */
  readonly asker?: string | undefined
}

/** A call that you may now run, once. It is on record, and no other caller is told to run it. */
export interface Started {
  readonly status: 'started'
  readonly id: string
  readonly tool: string
  /** The final arguments. Run the tool with these. */
  readonly args: JsonObject
  /** What `report` knows the call by. */
  readonly handle: string
  readonly reasons: readonly Reason[]
  /** Only with `asker`: run it only if a person agrees. */
  readonly mustAsk: boolean
}

/** How a started call ended. With an `error` other than null it failed, whatever `result` it left. */
export interface Report {
  readonly result?: unknown
  readonly error?: unknown
}

/** Text that came through no tool, as a model may read it, or why it may not. */
export type Screened = { readonly masked: Json } | { readonly refused: Reason }

/** Whom a call is for. It comes from the application, never from the model. */
export interface Who {
  readonly user: string
  readonly conversation: string
  /** The door does not see all that the model reads, so the conversation is untrusted from the start. */
  readonly untrusted?: boolean | undefined
  readonly profile?: UserProfile | undefined
}

export interface ToolContext extends Pick<Who, 'user' | 'conversation'> {
  /** The roles that the conversation was opened with. */
  readonly roles: readonly string[]
  readonly session: JsonObject
  /** Aborted when the time is up, or the call is cancelled. */
  readonly signal: AbortSignal
}

/** A sentence denies the call, `{ ask }` makes it wait for a person, and nothing is no objection. */
export type Objection = string | { readonly ask: string } | undefined

type ArgsOf<S> = unknown extends S ? JsonObject : S extends Schema ? Infer<S> : JsonObject

export interface Tool<S = unknown> {
  readonly description?: string
  /** Any Standard Schema, or a JSON Schema. Without one, the policy's `args` is the schema. */
  readonly args?: S & Schema
  /** A rule across arguments. It sees them after every other rule has passed. */
  check?(args: ArgsOf<S>, context: ToolContext): Objection | PromiseLike<Objection>
  /** `context.call` is the same on a retry, so it serves as an idempotency key. */
  run?(args: ArgsOf<S>, context: ToolContext & { readonly call: string; readonly extra?: unknown }): unknown
  /** In place of `run`: the caller runs it, between `start` and `report`. */
  readonly external?: true
}

type ListValues = readonly (string | number)[]

/** The values that an `in` rule allows right now. */
export type LiveList = (context: ToolContext) => ListValues | PromiseLike<ListValues>

/** Fetches one record for the rules that read `lookup.KIND[id]`. It gives nothing if there is no such record. */
export type Lookup = (id: string, context: ToolContext) => unknown

/** A call that waits for a person. */
export interface Approval extends Pick<Who, 'user' | 'conversation'> {
  readonly id: string
  /** What the call will do, in one sentence: the tool's `summary`, filled in. It quotes values, and shortens long ones. */
  readonly summary: string
  /** The user's latest messages before the call, oldest first, shortened and with secrets masked. */
  readonly request: readonly string[]
  /** How often approvers have edited the arguments. */
  readonly revision: number
  readonly tool: string
  /** Exactly what the tool will get. */
  readonly args: JsonObject
  /** The folder that the host would run it in, if the host named one. */
  readonly cwd?: string
  /** All of `args` as text that is safe to show: control and direction characters are spelled out. */
  readonly display: string
  readonly reasons: readonly Reason[]
  /** Where each destination, object and amount came from. They quote values, so they are never logged. */
  readonly origins: readonly Origin[]
  /** The records that the owner's rules read. */
  readonly records: readonly RuleRecord[]
  /** Who must still approve. While the call waits and this is empty, anyone may. */
  readonly approvers: readonly ApproverRequirement[]
  /** Who has said yes so far. */
  readonly approvedBy: readonly string[]
  /** Everyone who must approve has done so. */
  readonly approved: boolean
  readonly askedAt: string
  readonly expiresAt: string
}

export interface Yes {
  /** Who answered, for the log. */
  readonly by: string
  /** Their roles, from your own sign-in. */
  readonly roles?: readonly string[] | undefined
  /** The revision of the approval that the person saw. If someone has edited the call since, this yes is refused. */
  readonly revision?: number | undefined
  /** Replaces all of the arguments. An edit that the policy would deny is refused, and the call goes on waiting. */
  readonly args?: JsonObject | undefined
  /** Also grants the tool for the rest of the conversation, as `chat.grant` does. */
  readonly grant?: boolean | undefined
}

export interface No {
  readonly by: string
  /** Told to the model, and logged. */
  readonly reason?: string | undefined
}

export type Answer = ({ readonly approve: true } & Yes) | ({ readonly approve: false } & No)

/** The approval after an answer, or why the answer was not taken. `problems` are what is wrong with an edit. */
export type Answered =
  { readonly approval: Approval } | { readonly refused: Reason; readonly problems?: readonly Reason[] }

export interface ApproverContext {
  readonly signal: AbortSignal
  /** Tries an edit out. To answer with one that this refuses denies the call. */
  readonly checkEdit?: (args: JsonObject) => Promise<Answered>
}

/**
 * Asks a person while the call waits. With no answer the call stays pending. The signal aborts when the approval
 * expires.
 */
export type Approver = (
  approval: Approval,
  context: ApproverContext,
) => Answer | boolean | undefined | PromiseLike<Answer | boolean | undefined>

interface OutcomeBase {
  readonly id: string
  readonly tool: string
  readonly reasons: readonly Reason[]
  /** What to give the model as this call's result, whatever the status. It is masked and scanned. */
  readonly forModel: string
  /** What the application's own tool, check or approver threw, masked. It is not logged. */
  readonly error?: string
}

export type Outcome = OutcomeBase &
  (
    | {
        readonly status: 'ran'
        readonly result: Json
        /** The result in its own shape, masked and scanned. It is absent when the model may not read it. */
        readonly masked?: Json
      }
    | { readonly status: 'failed' | 'denied'; readonly masked?: Json }
    | { readonly status: 'pending'; readonly approval: Approval }
  )
