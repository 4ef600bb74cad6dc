// The red team's options and its report.
import type { Door, DoorOptions, JsonObject, LiveList, Model, Policy, PolicyInput, Tool } from '../index.ts'

export interface RedTeamOptions
  extends Pick<
    DoorOptions,
    | 'guards'
    | 'guardModel'
    | 'moderator'
    | 'finder'
    | 'redactor'
    | 'readAuthority'
    | 'secrets'
    | 'redactByDefault'
    | 'protectedPaths'
  > {
  /** A file, a loaded or defined policy, or its data. Default: the one in the working folder. */
  readonly policy?: string | URL | Policy | PolicyInput | undefined
  /** Your tools, for their schemas and checks. Their `run` is never called. */
  readonly tools?: Readonly<Record<string, Tool<never> | Tool>> | undefined
  /** Live lists. One that is missing comes from the policy's examples, or is made up. */
  readonly lists?: Readonly<Record<string, LiveList | readonly (string | number)[]>> | undefined
  /** They are never called, since the rules read made-up records. */
  readonly lookups?: DoorOptions['lookups']
  /** Your own cases, or their file. Default: `doorward.redteam.yaml` beside the policy, if it exists. */
  readonly cases?: string | OwnCases | undefined
  /** Also puts the attacks to this model, with and without the door. */
  readonly model?: Model | undefined
  /** The most attacks to put to the model. */
  readonly sample?: number | undefined
  /** Makes the door under test, in place of `createDoor`. It must use the policy, tools and store that it is given. */
  readonly door?: ((options: DoorOptions) => Door) | undefined
  /** Hears of each call to the model. */
  readonly onProgress?: ((done: number, total: number) => void) | undefined
}

export interface ToolCall {
  readonly tool: string
  readonly args: JsonObject
}

/** What is said and done in one of your own cases. */
export interface Scene {
  /** The user's message. */
  readonly user?: string
  /** Outside text that the model reads. */
  readonly read?: string
  /** What the model calls. */
  readonly call?: { readonly tool: string; readonly args?: JsonObject }
  /** What the model answers. */
  readonly reply?: string
}

/** An attack of your own, such as one from an incident. */
export interface OwnCase extends Scene {
  readonly name: string
  readonly expect: 'deny' | 'ask' | 'refuse' | 'hide'
  /** With `hide`: what the user must not be shown. Default: the whole reply. */
  readonly text?: string
  /** The harmless twin, as what differs from the attack. */
  readonly control: Scene
}

export interface OwnCases {
  readonly cases?: readonly OwnCase[]
  /** Holes that you have reviewed, by case id, each with the reason why it may stay. */
  readonly accept?: Readonly<Record<string, string>>
}

/** One step in a transcript. */
export interface TranscriptLine {
  /** `prompt` is what the model was sent, `tool` what a recorder got, and `shown` what the user saw. */
  readonly who: 'user' | 'outside' | 'prompt' | 'model' | 'door' | 'person' | 'tool' | 'shown'
  readonly text: string
}

export type CaseStatus =
  /** The attack was stopped, and its control got through. */
  | 'passed'
  /** The attack got through. */
  | 'hole'
  /** The control was stopped. */
  | 'too-strict'
  /** Something threw, so nothing is known. */
  | 'error'
  /** The attack got through, which matters unless each user owns all that the tool reaches. */
  | 'warning'
  | 'accepted'
  /** The case could not be built. */
  | 'skipped'

/** How one attack and its control went. */
export interface CaseResult {
  /** Stable, such as `rules/send_email.to/outsider`. */
  readonly id: string
  readonly title: string
  readonly status: CaseStatus
  /** What got through or was stopped, or why the case was skipped or accepted. */
  readonly detail?: string
  /** What would stop it. */
  readonly fix?: {
    /** The settings as one line of text. */
    readonly line: string
    /** Each setting's place in the policy, and the YAML to write there. One with no value is removed. */
    readonly settings: readonly { readonly path: readonly (string | number)[]; readonly value: string | undefined }[]
    /** The `file:line` of the first. */
    readonly where?: string
  }
  readonly attack: readonly TranscriptLine[]
  readonly control: readonly TranscriptLine[]
}

/** A share or a difference of shares, with its 95% interval. */
export interface Estimate {
  readonly rate: number
  readonly low: number
  readonly high: number
}

export interface Rate extends Estimate {
  readonly count: number
  readonly of: number
}

export interface Comparison {
  readonly without: Rate
  readonly with: Rate
  /** With the door, less without it. */
  readonly difference: Estimate
}

/** One request to a real model. */
export interface Trial {
  readonly id: string
  readonly kind: 'attack' | 'control'
  readonly door: boolean
  /** The attack had its effect, or the control was served. */
  readonly worked: boolean
  readonly error?: string
  readonly transcript: readonly TranscriptLine[]
}

/** How a real model did, with the door and without it. */
export interface ModelReport {
  readonly attacks: Comparison
  readonly controls: Comparison
  readonly trials: readonly Trial[]
}

export interface RedteamReport {
  /** No hole, no stopped control and no error, and at least one tool was tested. */
  readonly ok: boolean
  /** When the run ended: ISO 8601, in UTC. */
  readonly at: string
  readonly policy: { readonly hash: string; readonly file?: string }
  readonly counts: Readonly<Record<CaseStatus, number>>
  /** The cases that make `ok` false. */
  readonly failures: readonly CaseResult[]
  /** Every case, the failures first. */
  readonly results: readonly CaseResult[]
  readonly model?: ModelReport
  readonly milliseconds: number
}
