// What the core needs from the code that reads text. Each part is one function, and src/parts.ts holds the defaults.
import type { Json } from '../base/json.ts'
import type { Reason } from '../base/reason.ts'
import type { Namer } from '../base/tag.ts'
import type { Authority, ToolSummary } from '../policy/flow/authority.ts'
import type { ToolContext } from './types.ts'

/**
 * Reads one message of the user's into what it asks for. It is given only the words that the user typed and the
 * policy's tools, so nothing that an outsider wrote can steer it.
 */
export type AuthorityReader = (words: string, tools: readonly ToolSummary[]) => Authority | Promise<Authority>

/** Reads arguments that a model sent as text. It refuses text that is cut off or could be read in two ways. */
export type ArgumentReader = (text: string) => { readonly value: Json } | { readonly refused: Reason }

/** Returns a copy of `value` in the same shape, in which each sensitive stretch of text is replaced by its `name`. */
export type ValueRedactor = (value: Json, name: Namer) => Json | PromiseLike<Json>

export interface GuardContext extends Omit<ToolContext, 'roles' | 'session'> {
  readonly feature: string
  /** Whose text it is. `tool` also stands for what is screened, and for parts that are marked `untrusted`. */
  readonly channel: 'user' | 'tool' | 'model'
  /** Where the text is a call's result or was screened: the same, masked, in its own shape. */
  readonly value?: Json
}

/** How much a text looks like a prompt injection. The policy's thresholds say whether it is logged or withheld. */
export interface GuardScore {
  /** From 0 to 1. */
  readonly score: number
  /** Short names for what was found, for the log. */
  readonly signals?: readonly string[]
}

/** A sentence or a reason stops the text, and nothing lets it pass. */
export type GuardAnswer = string | Reason | GuardScore | undefined

/** Judges a masked text. */
export type Guard = (text: string, context: GuardContext) => GuardAnswer | PromiseLike<GuardAnswer>

export interface Parts {
  /** Applied in order to all that a model reads. */
  readonly redactors: readonly ValueRedactor[]
  /** A redactor for every type. It must answer at once, because records are masked inside a transaction. */
  readonly redactForLog: (value: Json, name: Namer) => Json
  /** As `redactForLog`, and it also asks the finder. It is absent if the door has no finder. */
  readonly redactForLogWithFinder?: ValueRedactor | undefined
  /** The types that the redactors are known to mask. A made-up placeholder of one of these denies its call. */
  readonly maskedTypes: ReadonlySet<string>
  /** The built-in injection signal. It is asked each time that a text passes. */
  readonly scan: Guard
  /** The application's guards on what a model reads. Each is asked once about a text. */
  readonly guards: readonly Guard[]
  readonly readArguments: ArgumentReader
  readonly readAuthority: AuthorityReader
  /** Gives the Authority of a message as version 0.1.0 stored it. */
  readonly upgradeMessage: (stored: object, tools: readonly ToolSummary[]) => Authority
  /** Whether a tool's name and verbs say that it writes or edits, and does nothing else. A grant then covers its files. */
  readonly onlyWrites: (tool: Pick<ToolSummary, 'name' | 'does'>) => boolean
}
