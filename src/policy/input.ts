// The policy as a typed object, for `definePolicy` and `createDoor`.

import type { RouteInput, Routing } from '../base/routes.ts'
import type { ModelChoices } from './models.ts'
import type { ModerationEndpoint } from './moderation.ts'
import type { GivenFacts } from './rules/given.ts'
import type { UserInput } from './rules/profile.ts'
import type { TopicInput } from './topic.ts'
import type { DecisionContext, Guards, Limit, Risk, Role, Verdict } from './types.ts'

/** The policy file as a typed object. docs/reference/policy.md explains each setting. */
export interface PolicyInput {
  readonly $schema?: string
  readonly version: 1
  readonly mode?: 'enforce' | 'observe'
  readonly tools: Readonly<Record<string, ToolInput>>
  readonly unlisted?: 'ask' | 'deny'
  readonly define?: Definitions
  readonly lookups?: Readonly<
    Record<string, { readonly timeout?: Duration; readonly trusted?: boolean | OneOrMore<string> }>
  >
  readonly finish?: { readonly run: OneOrMore<string>; readonly tries?: number }
  readonly limits?: readonly (LimitInput & { readonly sum?: 'tokens' })[]
  readonly timeout?: Duration
  readonly repeats?: number
  readonly budget?: number
  readonly approvals?: { readonly expire?: Duration }
  readonly retention?: { readonly results?: Duration; readonly log?: Duration }
  readonly redact?: {
    readonly only?: OneOrMore<string>
    readonly patterns?: Readonly<Record<string, string>>
    readonly except?: readonly string[]
    readonly expire?: Duration
  }
  readonly guards?: GuardsInput
  readonly features?: Readonly<Record<string, GuardsInput>>
  readonly routes?: Readonly<Record<string, RouteInput>>
  readonly routing?: Routing
  readonly models?: ModelChoices
  readonly moderation?: ModerationEndpoint
  readonly examples?: readonly ExampleInput[]
}

export interface GuardsInput {
  readonly input?: Partial<Omit<Guards['input'], 'refuse' | 'topic'>> & {
    readonly refuse?: number | 'never'
    readonly topic?: TopicInput | 'any'
  }
  readonly output?: Partial<Omit<Guards['output'], 'shape'>> & {
    readonly labels?: OneOrMore<string>
    readonly schema?: Readonly<Record<string, unknown>>
  }
}

export type Duration = `${number}${'ms' | 's' | 'm' | 'h' | 'd'}`

export interface ToolInput {
  readonly risk: Risk
  readonly description?: string
  readonly summary?: string
  readonly does?: readonly string[]
  readonly args?: Readonly<Record<string, ArgumentInput>>
  readonly unlisted?: Verdict
  readonly result?: {
    readonly kind?: string
    readonly id?: string
    readonly name?: string
    readonly destinations?: OneOrMore<string>
    readonly readers?: OneOrMore<string>
    readonly writers?: OneOrMore<string>
    readonly insiders?: OneOrMore<string>
    readonly vouched?: OneOrMore<string>
    readonly trusted?: boolean | OneOrMore<string>
  }
  readonly coerce?: boolean
  readonly timeout?: Duration
  readonly limits?: readonly LimitInput[]
  readonly roles?: OneOrMore<string>
  readonly define?: Definitions
  readonly rules?: Readonly<Record<string, RuleInput>>
  readonly approvers?: ApproversInput
}

type Definitions = Readonly<Record<string, string | number | boolean>>

export interface ApproversInput {
  readonly role?: OneOrMore<string>
  readonly count?: number
  readonly self?: boolean
}

/** docs/reference/rules.md explains each setting. */
export interface RuleInput {
  readonly when: string | boolean
  readonly then: Verdict
  readonly say?: string
  readonly approvers?: ApproversInput
  readonly examples?: readonly (ExampleFacts & { readonly applies: boolean })[]
}

interface ExampleFacts extends UserInput, Pick<GivenFacts, 'seen' | 'lookup' | 'calls'> {
  readonly args?: Readonly<Record<string, unknown>>
  readonly now?: string
}

type OneOrMore<T> = T | readonly T[]

export interface FilesInput {
  readonly deny?: OneOrMore<string>
  readonly ask?: OneOrMore<string>
  readonly readable?: OneOrMore<string>
  readonly outside?: 'ask' | 'deny'
}

export interface PathInput extends FilesInput {
  readonly root: OneOrMore<string>
  readonly preset?: 'coding'
  readonly access?: 'list' | 'read' | 'write'
}

/** docs/reference/shell.md explains each setting. */
export interface ShellInput extends Partial<Readonly<Record<Verdict | 'env', OneOrMore<string>>>> {
  readonly root: OneOrMore<string>
  readonly preset?: 'coding'
  readonly default?: 'ask' | 'deny'
  readonly protect?: readonly string[]
  readonly files?: FilesInput
  readonly programs?: Readonly<Record<string, string>>
}

/** Doorward's own keywords, and any JSON Schema keyword. */
export interface ArgumentInput {
  readonly optional?: boolean
  readonly is?: Role
  readonly kind?: string
  readonly restore?: true | OneOrMore<string>
  readonly path?: OneOrMore<string> | PathInput
  readonly shell?: ShellInput
  readonly sql?:
    | 'read-only'
    | { readonly access?: 'read-only'; readonly tables?: OneOrMore<string>; readonly functions?: OneOrMore<string> }
  readonly url?: OneOrMore<string>
  readonly recipient?: OneOrMore<string>
  readonly owner?: true
  readonly in?: string
  readonly type?: OneOrMore<'string' | 'number' | 'integer' | 'boolean' | 'array' | 'object' | 'null'>
  readonly items?: ArgumentInput
  readonly properties?: Readonly<Record<string, ArgumentInput>>
  readonly [keyword: string]: unknown
}

export interface LimitInput {
  readonly max: number
  readonly per?: Duration
  readonly by?: Limit['by']
  readonly then?: Limit['answer']
  readonly sum?: string
}

export interface ExampleInput extends ExampleFacts, Pick<DecisionContext, 'untrusted' | 'lists' | 'ownSchema'> {
  readonly tool: string
  readonly expect: Verdict
  /** The name of a rule that must be among the reasons. */
  readonly rule?: string
  /** A code that one of the reasons must have. */
  readonly code?: string
}
