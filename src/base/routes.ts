// Routes as they are written: the policy reads them, and the router takes them.
import type { JsonObject } from './json.ts'

/** One value, or one for each language: `{ en: …, es: … }`. */
export type ByLanguage<Value> = Value | Readonly<Record<string, Value>>

export type SlotValue = string | number

export interface SlotInput {
  /** A closed list, or each value with the other words for it. */
  readonly values?: readonly SlotValue[] | Readonly<Record<string, readonly string[]>>
  /** A live list. Beside it, `values` only adds other words. */
  readonly in?: string
  readonly type?: 'number' | 'integer'
  readonly optional?: boolean
}

export interface RouteInput {
  readonly tool?: string
  /** Fixed arguments. A slot of the same name replaces one. */
  readonly args?: JsonObject
  /** Shortcuts: whole requests. */
  readonly say?: ByLanguage<readonly string[]>
  /** The catalog: whole requests with `{slots}`, `(one|other)` and `[optional]` words. */
  readonly patterns?: ByLanguage<readonly string[]>
  /** What the classifier learns from. */
  readonly examples?: ByLanguage<readonly string[]>
  readonly slots?: Readonly<Record<string, readonly SlotValue[] | SlotInput>>
  /** May hold `{result}`, `{result.field}` and `{slot}`. Default: the result. */
  readonly answer?: ByLanguage<string>
}

/** Words and phrases that extend the built-in English and Spanish ones. */
export type RoutingWords = {
  readonly [List in 'stop' | 'negations' | 'risk' | 'joiners' | 'courtesy']?: readonly string[]
}

export interface Routing extends RoutingWords {
  /** A file that keeps what the classifier learned. */
  readonly cache?: string
}

/** The route of this name is what "stop" does. */
export const STOP = 'stop'

export const SLOT = /\{([\w.-]+)\}/g

/** Each value with its language, which is undefined where none was given. */
export function inLanguages<Value extends string | readonly string[]>(
  given: ByLanguage<Value> | undefined,
): [language: string | undefined, value: Value][] {
  if (given === undefined) return []
  return typeof given === 'string' || Array.isArray(given) ? [[undefined, given as Value]] : Object.entries(given)
}
