// Building blocks for describing the policy's format. Each gives both the loader's check and the editors' JSON Schema.
import { isObject, type JsonObject } from '../base/json.ts'
import { suggest } from '../base/suggest.ts'
import { visible } from '../base/visible.ts'
import { QUOTE_IN_BRACES, type SettingPath } from './setting-path.ts'

/** One setting: its JSON Schema for editors, and the function that checks it and gives its loaded form. */
export interface Setting<T> {
  readonly schema: JsonObject
  readonly read: (value: unknown, at: SettingPath) => T
}

export type SettingValue<S> = S extends Setting<infer T> ? T : never

/** A setting that is used as it is written. `expected` ends the sentence "must be ...". */
export function plain<T>(schema: JsonObject, expected: string, accepts: (value: unknown) => boolean): Setting<T> {
  return { schema, read: (value, at) => (accepts(value) ? (value as T) : at.fail(`must be ${expected}.`)) }
}

/** Checks or converts a setting further, once it has the right shape. */
export function refine<T, U>(setting: Setting<T>, next: (value: T, at: SettingPath) => U): Setting<U> {
  return { schema: setting.schema, read: (value, at) => next(setting.read(value, at), at) }
}

/** Adds the help that an editor shows. */
export function about<T>(description: string, setting: Setting<T>): Setting<T> {
  return { ...setting, schema: { description, ...setting.schema } }
}

export const flag = plain<boolean>({ type: 'boolean' }, 'true or false', (value) => typeof value === 'boolean')

export const text = plain<string>(
  { type: 'string', minLength: 1 },
  'text, and not empty',
  (value) => typeof value === 'string' && value.trim() !== '',
)

export const count = plain<number>(
  { type: 'integer', minimum: 1 },
  'a whole number, 1 or more',
  (value) => Number.isSafeInteger(value) && Number(value) >= 1,
)

export const textOrNumber = plain<string | number>(
  { type: ['string', 'number'] },
  'text or a number',
  (value) => typeof value === 'string' || typeof value === 'number',
)

export const mapping = plain<JsonObject>({ type: 'object' }, 'a mapping of names to values, or {} for none', isObject)

const UNITS: Readonly<Record<string, number>> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 }
const DURATION = /^(\d{1,12}(?:\.\d+)?) ?(ms|s|m|h|d)$/

/** In milliseconds. */
export const duration: Setting<number> = {
  schema: { type: 'string', pattern: DURATION.source },
  read(value, at) {
    const [, amount, unit = ''] = (typeof value === 'string' && DURATION.exec(value)) || []
    const ms = Math.round(Number(amount) * (UNITS[unit] ?? 0))
    return ms > 0 && Number.isSafeInteger(ms)
      ? ms
      : at.fail('must be a time above zero with its unit, such as 500ms, 30s, 15m, 2h or 7d.')
  },
}

export function choice<const Word extends string>(...words: Word[]): Setting<Word> {
  return {
    schema: { enum: words },
    read: (value, at) =>
      words.find((word) => word === value) ??
      at.fail(`is not a known value. ${suggest(typeof value === 'string' ? value : '', words)}`),
  }
}

export function list<T>(item: Setting<T>): Setting<T[]> {
  return {
    schema: { type: 'array', items: item.schema },
    read: (value, at) =>
      Array.isArray(value)
        ? at.each(value, (entry, index) => item.read(entry, at.child(index)))
        : at.fail('must be a list, in [brackets] or with a dash before each item.'),
  }
}

/** A setting with two forms. `isFirst` tells them apart, so that a mistake is reported against the form that was meant. */
export function either<A, B>(
  isFirst: (value: unknown) => boolean,
  first: Setting<A>,
  second: Setting<B>,
): Setting<A | B> {
  return {
    schema: { anyOf: [first.schema, second.schema] },
    read: (value, at) => (isFirst(value) ? first : second).read(value, at),
  }
}

export function oneOrMore<T>(item: Setting<T>): Setting<T[]> {
  const many = list(item)
  return {
    schema: { anyOf: [item.schema, { ...many.schema, minItems: 1 }] },
    read(value, at) {
      if (!Array.isArray(value)) return [item.read(value, at)]
      return value.length ? many.read(value, at) : at.fail('is an empty list. Name at least one value.')
    },
  }
}

/** A mapping whose names are the user's own. */
export function named<T>(item: Setting<T>): Setting<Map<string, T>> {
  return {
    schema: { type: 'object', additionalProperties: item.schema },
    read: (value, at) =>
      new Map(
        at.each(Object.entries(mapping.read(value, at)), ([name, entry]) => {
          // It would look like the real name, and its rules would apply to nothing.
          if (/[^!-~]/.test(name) && visible(name).trim() !== name)
            at.child(name).fail('has a stray space or a hidden character in its name.')
          return [name, item.read(entry, at.child(name))]
        }),
      ),
  }
}

/** `named`, as a plain object. */
export const record = <T>(item: Setting<T>): Setting<Record<string, T>> =>
  refine(named(item), (all) => Object.fromEntries(all))

type Fields = Readonly<Record<string, Setting<unknown>>>
type Section<F extends Fields, Needed extends keyof F> = { [K in Needed]: SettingValue<F[K]> } & {
  [K in keyof F]?: SettingValue<F[K]>
}

/** A mapping with fixed names. Any other name is an error. */
export function section<F extends Fields, Needed extends keyof F & string = never>(
  fields: F,
  required: readonly Needed[] = [],
): Setting<Section<F, Needed>> {
  const known = Object.keys(fields)
  return {
    schema: {
      type: 'object',
      properties: Object.fromEntries(Object.entries(fields).map(([key, field]) => [key, field.schema])),
      ...(required.length > 0 && { required: [...required] }),
      additionalProperties: false,
    },
    read(value, at) {
      if (!isObject(value)) return at.fail(`must be a mapping with settings such as ${known.slice(0, 4).join(', ')}.`)
      const entries = at.each([...new Set([...Object.keys(value), ...required])], (key) => {
        const field = Object.hasOwn(fields, key) ? fields[key] : undefined
        // In `{ say: Sorry, not now }`, YAML reads the words after the comma as a key with no value.
        if (!field && value[key] === null && /[\s)]|[.!?]$/.test(key))
          return at.child(key).fail(`is not a setting. ${QUOTE_IN_BRACES}`)
        if (!field) return at.child(key).fail(`is not a setting. ${suggest(key, known)}`)
        if (!Object.hasOwn(value, key)) return at.fail(`needs "${key}". ${field.schema.description ?? ''}`.trim())
        return [key, field.read(value[key], at.child(key))]
      })
      return Object.fromEntries(entries)
    },
  }
}
