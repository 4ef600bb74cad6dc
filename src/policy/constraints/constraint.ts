// A constraint is a check on one argument that JSON Schema cannot express, such as `path`, `url` or `shell`.
import type { ReasonCode } from '../../base/codes.ts'
import type { Json } from '../../base/json.ts'
import type { Setting } from '../setting.ts'

/** What a constraint may know about the call, besides the value that it judges. */
export interface ConstraintContext {
  /** The conversation's user, for `owner`. */
  readonly user?: string
  /** The current values of the application's live lists, for `in`. */
  readonly lists?: Readonly<Record<string, readonly (string | number)[]>>
  /** Absolute paths that no path argument may reach, such as the store. */
  readonly protectedPaths?: readonly string[]
  /** The folder in which the host runs the tool. Without it, relative paths start at the constraint's first root. */
  readonly cwd?: string
  /** The tool deletes, moves, copies or packs a folder with all that is in it. */
  readonly takesWholeFolders?: boolean
  /** Refuse every path that the call would change. */
  readonly readOnly?: boolean
}

/** Why a constraint refuses a value. Each part continues a sentence that starts with the argument's name. */
export class Violation {
  readonly code: ReasonCode
  /** What is wrong and what the model can do. It names neither the value nor what the policy lists. */
  readonly fault: string
  /** The next step for a person. */
  readonly advice: string

  constructor(code: ReasonCode, fault: string, advice = '') {
    this.code = code
    this.fault = fault
    this.advice = advice
  }
}

/** A violation that a person may overrule: the call asks, and is not denied. */
export class Question extends Violation {}

type Value = string | number

/** The final value, that value with what to ask a person first, or a refusal. */
export type ConstraintResult = Value | { readonly value: Value; readonly questions: readonly Question[] } | Violation

/** One use of a constraint keyword, compiled. */
export interface Constraint {
  /** The JSON types that it can judge. */
  readonly types: readonly string[]
  /** It gets one value of one of its `types`, never a list. */
  judge(value: Value, context: ConstraintContext): ConstraintResult
  /** What the setting resolved to, where that depends on more than its text. It goes into the tool's hash. */
  readonly resolved?: Json
  /** The live list that it reads. */
  readonly liveList?: string
  /** Whether the policy names this destination. One that passed only through `*` is not listed. */
  readonly isListed?: (party: string) => boolean
  /** The destinations in a value that may hold several, such as a To header, each with its display name. */
  readonly split?: (value: string) => { readonly party: string; readonly shown?: string | undefined }[]
  /** For a path: the folders relative to which the user may have named it. */
  readonly roots?: readonly string[]
  /** Leaving the argument out would get round the constraint, so the argument is required. */
  readonly needsValue?: boolean
}

/** For each keyword, the function that compiles its setting into a constraint, and that setting's schema for editors. */
export type ConstraintKeywords = Readonly<Record<string, Setting<Constraint>>>
