// Harmless values that fit a schema and its rules.
import type { Json, JsonObject } from '../base/json.ts'
import type { DraftArgument, GuessedKind } from '../draft/index.ts'
import { isNumeric, itemOf, listOf, type Spec, specOf } from './fields.ts'

/** The values that `owner` and `in` rules accept. */
export interface AcceptedValues {
  readonly user: string
  readonly lists: Readonly<Record<string, readonly (string | number)[]>>
}

/** The longest text that a case holds. */
export const LONGEST = 100_000
const MOST_ITEMS = 100
const WORDS = ['sample', 'other', 'ABC-123']
const FILES = ['sample.txt', 'other.md', 'sample']
const FORMATS: Readonly<Record<string, string>> = {
  email: 'kim@example.com',
  uri: 'https://docs.example.com/',
  url: 'https://docs.example.com/',
  hostname: 'docs.example.com',
  date: '2030-01-31',
  time: '10:00:00Z',
  'date-time': '2030-01-31T10:00:00Z',
  duration: 'PT1H',
  uuid: '3f2b8c1e-5d4a-4b6f-9a7c-1e2d3c4b5a69',
  ipv4: '192.0.2.1',
}

export const VARIANTS = [0, 1, 2]

interface SampleOptions {
  /** Different numbers give different values. */
  readonly variant?: number
  /** Leaves out what is optional. */
  readonly bare?: boolean
  /** What the value's name suggests that it is. */
  readonly guessedKind?: GuessedKind | undefined
  /** The same for each of its properties. */
  readonly args?: readonly DraftArgument[] | undefined
}

function numberFor(spec: Spec, variant: number): number {
  const step = Number(spec.multipleOf ?? 1)
  const low = Number(spec.minimum ?? Number(spec.exclusiveMinimum ?? Number.NEGATIVE_INFINITY) + step)
  const high = Number(spec.maximum ?? Number(spec.exclusiveMaximum ?? Number.POSITIVE_INFINITY) - step)
  return Math.min(high, Math.ceil(Math.max(low, 2) / step + variant) * step)
}

function textFor(spec: Spec, guessedKind: GuessedKind | undefined, variant: number): string {
  const pick = (values: readonly string[]): string => values[variant % values.length] ?? ''
  const word = pick(WORDS)
  if (spec.recipient)
    return pick(listOf(spec.recipient))
      .replace(/^\*$/, '*@example.com')
      .replace(/^\*/, pick(['kim', 'lee']))
      .replace('*', 'mail')
  if (spec.url)
    return `https://${pick(listOf(spec.url)).replace(/^\*\./, 'www.').replace('*', 'docs.example.com')}/${word}`
  if (spec.shell) return pick([...listOf(specOf(spec.shell).allow), 'ls', 'pwd']).replaceAll('*', '')
  if (spec.sql) return `SELECT ${variant + 1}`
  if (spec.path || guessedKind === 'path') return pick(FILES)
  const format = FORMATS[String(spec.format ?? guessedKind)]
  return (
    format ??
    word.padEnd(Math.min(Number(spec.minLength ?? 0), LONGEST), 'x').slice(0, Number(spec.maxLength ?? LONGEST))
  )
}

function objectFor(spec: Spec, known: AcceptedValues, options: SampleOptions): JsonObject {
  const object: JsonObject = {}
  for (const [name, inner] of Object.entries(specOf(spec.properties))) {
    if (options.bare && !listOf(spec.required).includes(name)) continue
    const arg = options.args?.find((one) => one.name === name)
    object[name] = sampleOf(specOf(inner), known, { ...options, guessedKind: arg?.guessedKind, args: arg?.fields })
  }
  return object
}

/** A guess at a valid value. */
export function sampleOf(spec: Spec, known: AcceptedValues, options: SampleOptions = {}): Json {
  const { variant = 0, guessedKind } = options
  const type = listOf(spec.type)[0]
  const item = itemOf(spec)
  const choices = spec.enum ?? (item ? undefined : known.lists[String(spec.in)]) ?? spec.examples
  if (spec.const !== undefined) return spec.const
  if (Array.isArray(choices) && choices.length > 0) {
    const typed = choices.filter((value) => !type || (typeof value === 'number') === isNumeric(spec))
    return (typed[variant % typed.length] ?? choices[0]) as Json
  }
  if (item) {
    const length = Math.min(Math.max(Number(spec.minItems ?? 1), 1), MOST_ITEMS)
    return Array.from({ length }, (_, i) => sampleOf(item, known, { ...options, variant: variant + i }))
  }
  if (spec.owner) return isNumeric(spec) ? Number(known.user) : known.user
  if (type === 'object' || spec.properties) return objectFor(spec, known, options)
  if (type === 'boolean' || (!type && spec.is === 'recurrence')) return false
  if (type === 'null') return null
  if (isNumeric(spec) || (!type && (spec.is ?? guessedKind) === 'amount')) return numberFor(spec, variant)
  return textFor(spec, guessedKind, variant)
}
