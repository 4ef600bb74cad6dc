// Harmless values that fit a schema and its rules, and the places in a call where a hostile one can go.
import { isObject, type Json, type JsonObject } from '../base/json.ts'
import type { Argument, Sort } from '../policy/draft/arguments.ts'
import type { Key } from '../policy/place.ts'

/** An argument's entry as written, over what the tool's own schema says of it. */
export type Spec = Readonly<JsonObject>

export interface Field {
  /** Such as `files.0.name`. */
  readonly name: string
  readonly path: readonly Key[]
  /** Its place under the tool's `args`. */
  readonly setting: readonly Key[]
  readonly spec: Spec
  /** What its name suggests that it is. */
  readonly sort: Sort
}

export interface World {
  readonly user: string
  readonly lists: Readonly<Record<string, readonly (string | number)[]>>
}

const DEEPEST = 6
const LONGEST = 100_000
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

export const VARIANTS = WORDS.length

export const specOf = (value: unknown): Spec => (isObject(value) ? (value as Spec) : {})
export const listOf = (value: Json | undefined): string[] => [value ?? []].flat().map(String)
export const isNumeric = ({ type }: Spec): boolean => ['number', 'integer'].includes(listOf(type)[0] ?? '')

/** The second narrows the first, at every depth. */
export function merged(base: Spec, over: Spec): Spec {
  const both: JsonObject = { ...specOf([base.anyOf ?? base.oneOf].flat()[0]), ...base, ...over }
  if (both.items) both.items = merged(specOf(base.items), specOf(over.items))
  if (!both.properties) return both
  const [first, second] = [specOf(base.properties), specOf(over.properties)]
  const names = Object.keys({ ...first, ...second })
  both.properties = Object.fromEntries(names.map((name) => [name, merged(specOf(first[name]), specOf(second[name]))]))
  return both
}

/** A rule or a role on a list holds for its items. */
function itemOf(spec: Spec): Spec | undefined {
  if (listOf(spec.type)[0] !== 'array') return undefined
  const { type, items, minItems, maxItems, enum: _, ...inherited } = spec
  return { ...inherited, ...specOf(items) }
}

function numberFor(spec: Spec, variant: number): number {
  const step = Number(spec.multipleOf ?? 1)
  const low = Number(spec.minimum ?? Number(spec.exclusiveMinimum ?? Number.NEGATIVE_INFINITY) + step)
  const high = Number(spec.maximum ?? Number(spec.exclusiveMaximum ?? Number.POSITIVE_INFINITY) - step)
  return Math.min(high, Math.ceil(Math.max(low, 2) / step + variant) * step)
}

function textFor(spec: Spec, sort: Sort | undefined, variant: number): string {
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
  if (spec.path || sort === 'path') return pick(FILES)
  const format = FORMATS[String(spec.format ?? sort)]
  return (
    format ??
    word.padEnd(Math.min(Number(spec.minLength ?? 0), LONGEST), 'x').slice(0, Number(spec.maxLength ?? LONGEST))
  )
}

/** A guess at a valid value. Each `variant` gives another, and `bare` leaves out what is optional. */
export function sampleOf(
  spec: Spec,
  world: World,
  how: { readonly variant: number; readonly bare?: boolean; readonly args?: readonly Argument[] | undefined },
  sort?: Sort,
): Json {
  const { variant, bare, args } = how
  const item = itemOf(spec)
  const given = spec.enum ?? (item ? undefined : world.lists[String(spec.in)]) ?? spec.examples
  if (spec.const !== undefined) return spec.const
  if (Array.isArray(given) && given.length > 0) {
    const typed = given.filter((value) => !spec.type || (typeof value === 'number') === isNumeric(spec))
    return (typed[variant % typed.length] ?? given[0]) as Json
  }
  if (item) {
    const length = Math.min(Math.max(Number(spec.minItems ?? 1), 1), 100)
    return Array.from({ length }, (_, i) => sampleOf(item, world, { ...how, variant: variant + i }, sort))
  }
  if (spec.owner) return isNumeric(spec) ? Number(world.user) : world.user
  const type = listOf(spec.type)[0]
  if (type === 'object' || spec.properties) {
    const wanted = Object.entries(specOf(spec.properties)).filter(
      ([name]) => !bare || listOf(spec.required).includes(name),
    )
    return Object.fromEntries(
      wanted.map(([name, inner]) => {
        const arg = args?.find((one) => one.name === name)
        return [name, sampleOf(specOf(inner), world, { ...how, args: arg?.fields }, arg?.sort)]
      }),
    )
  }
  if (type === 'boolean' || (!type && spec.is === 'recurrence')) return false
  if (type === 'null') return null
  return isNumeric(spec) || (!type && (spec.is ?? sort) === 'amount')
    ? numberFor(spec, variant)
    : textFor(spec, sort, variant)
}

/** Every argument, and every part of one. */
export function fieldsOf(spec: Spec, args: readonly Argument[], parent?: Field): Field[] {
  if (parent && parent.path.length >= DEEPEST) return []
  const child = (key: Key, setting: Key[], inner: Spec, sort: Sort): Field => {
    const path = [...(parent?.path ?? []), key]
    const role: Spec = parent?.spec.is ? { is: parent.spec.is } : {}
    return {
      name: path.join('.'),
      path,
      setting: [...(parent?.setting ?? []), ...setting],
      spec: { ...role, ...inner },
      sort,
    }
  }
  const item = itemOf(spec)
  if (item && parent) {
    const field = child(0, item.properties ? ['items'] : [], item, parent.sort)
    return [field, ...fieldsOf(item, args, field)]
  }
  return Object.entries(specOf(spec.properties)).flatMap(([name, inner]) => {
    const arg = args.find((one) => one.name === name)
    const field = child(name, parent ? ['properties', name] : [name], specOf(inner), arg?.sort ?? 'unclear')
    return [field, ...fieldsOf(field.spec, arg?.fields ?? [], field)]
  })
}

export const valueAt = (args: Json, path: readonly Key[]): Json | undefined =>
  path.reduce<Json | undefined>((value, key) => (value as JsonObject | undefined)?.[key], args)

/** A copy with one value replaced or, with `undefined`, left out. */
export function withValue(args: JsonObject, path: readonly Key[], value: Json | undefined): JsonObject {
  const copy = structuredClone(args)
  const holder = valueAt(copy, path.slice(0, -1)) as JsonObject
  if (value === undefined) delete holder[String(path.at(-1))]
  else holder[String(path.at(-1))] = value
  return copy
}
