// What conditions are evaluated with. translate.ts rewrites operators and helpers into calls of these functions.
// CEL's own operators would keep whole and fractional numbers apart, show binary noise, and set no limit on their work.
import { add, remainder, round, withoutNoise } from '../../base/decimal.ts'
import { canonical, isObject } from '../../base/json.ts'
import type { LinearPattern } from '../../schema/pattern.ts'
import type { RecordName, RuleData, Trace } from './types.ts'

/** One evaluation of one condition. */
export interface Evaluation {
  readonly data: RuleData
  readonly trace: Trace
  readonly patterns: readonly LinearPattern[]
}

/** A condition met data that it cannot work with. The message is logged, so it never quotes a value. */
export class ConditionError extends Error {}

/** A condition needs a record that is not there, or a field that the newest copy of the record lacks. */
export class MissingRecord extends Error {
  readonly record: Omit<RecordName, 'id'>
  readonly field: string | undefined

  constructor(record: Omit<RecordName, 'id'>, field?: string) {
    super('A record is missing')
    this.record = record
    this.field = field
  }
}

/** A condition needs the result of a call that has not been made. */
export class MissingCall extends Error {
  /** Such as "find_user or find_account". */
  readonly tools: string

  constructor(tools: string) {
    super(`it has no such call of ${tools} under calls`)
    this.tools = tools
  }
}

const CHARACTERS_A_STEP = 200
const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/i
const DECIMAL = /^[+-]?\d+(?:\.\d+)?$/

export function fail(problem: string): never {
  throw new ConditionError(problem)
}

export function spendSteps({ trace }: Pick<Evaluation, 'trace'>, steps: number): void {
  trace.steps -= steps
  if (trace.steps < 0) fail('it needs too many steps for data of this size')
}

function describe(value: unknown): string {
  if (typeof value === 'object') return value === null ? 'null' : Array.isArray(value) ? 'a list' : 'a mapping'
  return typeof value === 'string' ? 'text' : typeof value === 'number' ? 'a number' : 'true or false'
}

const mismatch = (expected: string, value: unknown): never => fail(`it needs ${expected}, but found ${describe(value)}`)

const numberIn = (value: unknown): number => (typeof value === 'number' ? value : mismatch('a number', value))

const finite = (value: number): number => (Number.isFinite(value) ? value : fail('it divides by zero or overflows'))

function textIn(run: Evaluation, value: unknown): string {
  if (typeof value !== 'string') return mismatch('text', value)
  spendSteps(run, value.length / CHARACTERS_A_STEP)
  return value
}

function listIn(run: Evaluation, value: unknown): unknown[] {
  if (!Array.isArray(value)) return mismatch('a list', value)
  spendSteps(run, value.length)
  return value
}

function keysIn(run: Evaluation, value: unknown): string[] {
  return listIn(run, isObject(value) ? Object.keys(value) : mismatch('a mapping', value)) as string[]
}

/** An id may be text in one system and a number in another, so both name the same record. */
const keyIn = (value: unknown): string =>
  typeof value === 'string' || typeof value === 'number' ? String(value) : mismatch('an id or a key', value)

/** A time with no zone is in UTC, and a number counts seconds. */
export function timeIn(value: unknown): number {
  if (typeof value === 'number') return value * 1000
  const [, day, time = '00:00', zone = 'Z'] = (typeof value === 'string' && ISO_TIME.exec(value)) || []
  const ms = Date.parse(`${day}T${time}${zone.toUpperCase()}`)
  // `Date.parse` takes 30 February for a day in March.
  const exists = !Number.isNaN(ms) && new Date(`${day}`).getUTCDate() === Number(day?.slice(-2))
  return exists ? ms : fail('it needs a time such as 2030-01-31 or 2030-01-31T09:00:00Z')
}

/** To make a format takes far longer than to use it. */
let lastZone: { readonly name: string; readonly format: Intl.DateTimeFormat } | undefined

/** The time whose parts in UTC are what a clock in the zone shows. The library's own way depends on the machine's zone. */
function clockTime(ms: number, timeZone: string): Date {
  if (timeZone === 'UTC') return new Date(ms)
  if (lastZone?.name !== timeZone)
    lastZone = { name: timeZone, format: new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' }) }
  const shown = lastZone.format.format(ms)
  const [, sign, hours = 0, minutes = 0, seconds = 0] = /GMT(?:(.)(\d+):(\d+)(?::(\d+))?)?$/.exec(shown) ?? []
  const offset = (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds)) * 1000
  return new Date(sign === '+' ? ms + offset : ms - offset)
}

/** Sizes and positions count whole characters. The library's positions count an emoji as two. */
function charactersIn(run: Evaluation, value: unknown): string[] {
  spendSteps(run, textIn(run, value).length / 20)
  return Array.from(value as string)
}

function substring(run: Evaluation, value: unknown, start: unknown, end: unknown): string {
  const characters = charactersIn(run, value)
  const [from, to] = [Math.trunc(numberIn(start)), Math.trunc(numberIn(end ?? characters.length))]
  if (from < 0 || from > to || to > characters.length) fail('it takes a position that is outside the text')
  return characters.slice(from, to).join('')
}

/** Two long ids that differ in their last digits would become the same number. */
function decimalIn(text: string): number {
  const value = Number(text)
  return Math.abs(value) <= Number.MAX_SAFE_INTEGER
    ? value
    : fail('it converts a number of over 15 digits. Compare long ids as text')
}

/** A list can hold another list many times over, and so be far longer as text than it was work to make. */
function spendOnParts(run: Evaluation, value: unknown): void {
  spendSteps(run, typeof value === 'string' ? Math.max(value.length / 10, 1) : 1)
  if (typeof value !== 'object' || value === null) return
  for (const part of Array.isArray(value) ? value : Object.entries(value).flat()) spendOnParts(run, part)
}

function canonicalText(run: Evaluation, value: unknown): string {
  spendOnParts(run, value)
  return canonical(value)
}

function equal(run: Evaluation, a: unknown, b: unknown): boolean {
  if (typeof a === 'string' && typeof b === 'string') return textIn(run, a) === b
  if (a === null || b === null) return a === b
  // "7" and 7 would be unequal in silence, and a rule that should deny would then let the call through.
  if (typeof a !== typeof b)
    fail(`it compares ${describe(a)} with ${describe(b)}. Convert one with string() or double()`)
  return typeof a === 'object' ? canonicalText(run, a) === canonicalText(run, b) : a === b
}

/** Below zero if `a` comes first. */
function order(run: Evaluation, a: unknown, b: unknown): number {
  if (typeof a === 'number' && typeof b === 'number') return a - b
  if (typeof a !== 'string' || typeof b !== 'string') fail(`it cannot order ${describe(a)} and ${describe(b)}`)
  if (DECIMAL.test(textIn(run, a)) && DECIMAL.test(textIn(run, b)))
    fail('it orders numbers that are written as text, where "9" comes after "10". Convert them with double()')
  return a < b ? -1 : a > b ? 1 : 0
}

function fieldOf(from: unknown, key: unknown): unknown {
  const value = Array.isArray(from)
    ? from[numberIn(key)]
    : isObject(from) && Object.hasOwn(from, keyIn(key))
      ? from[keyIn(key)]
      : undefined
  return typeof value === 'number' ? withoutNoise(value) : value
}

/** It does not read the field, which may be a part of an earlier call that was too large to keep. */
function hasField(from: object, key: string): boolean {
  const field = Object.getOwnPropertyDescriptor(from, key)
  return field?.value !== undefined || field?.get !== undefined
}

/** The record, or null if it is known not to exist. */
function findRecord({ data, trace }: Evaluation, from: RecordName['from'], kind: string, key: unknown): unknown {
  const id = keyIn(key)
  const seen = from === 'seen' ? data.seen(kind) : undefined
  const record = seen ? (seen.records.get(id) ?? (seen.incomplete ? undefined : null)) : data.lookup(kind, id)
  if (record === undefined) {
    if (!seen) trace.unfetched.push({ from, kind, id })
    throw new MissingRecord({ from, kind })
  }
  if (record !== null && trace.read.at(-1)?.record !== record) trace.read.push({ from, kind, id, record })
  return record
}

function extreme(run: Evaluation, list: unknown, sign: number): unknown {
  const items = listIn(run, list)
  if (items.length === 0) fail('it takes the least or the greatest item of an empty list')
  return items.reduce((best, item) => (order(run, item, best) * sign > 0 ? item : best))
}

/** The arguments are whatever the condition computed, so each function checks what it was given. */
type RuleFunction = (run: Evaluation, a: never, b: never, c: never) => unknown

export const FUNCTIONS = {
  data: ({ data }, name: 'args' | 'user' | 'session' | 'now') => data[name],
  /** `label` is how the condition spells the field, since the key itself may be a value from the call. */
  get: (_, from: unknown, key: unknown, label: string) => {
    const value = fieldOf(from, key)
    return value === undefined ? fail(`${label} is not there. If that may happen, test it with has() or in`) : value
  },
  has: (_, from: unknown, key: string) => (isObject(from) ? hasField(from, key) : mismatch('a mapping', from)),

  record: (run, from: RecordName['from'], kind: string, id: unknown) => {
    const record = findRecord(run, from, kind, id)
    if (record === null) throw new MissingRecord({ from, kind })
    return record
  },
  hasRecord: (run, from: RecordName['from'], kind: string, id: unknown) => findRecord(run, from, kind, id) !== null,
  /** For a kind that several tools return. The newest copy may be a summary, and another lookup gives the rest. */
  recordField: (_, record: unknown, field: string, kind: string) => {
    const value = fieldOf(record, field)
    if (value === undefined) throw new MissingRecord({ from: 'seen', kind }, field)
    return value
  },
  allRecords: (run, kind: string) => {
    const { records, incomplete } = run.data.seen(kind)
    spendSteps(run, records.size)
    return incomplete
      ? fail(`some ${kind} records of this conversation are no longer kept`)
      : Object.fromEntries(records)
  },
  calls: ({ data }, tool: string) => data.calls(tool) ?? fail(`some earlier calls of ${tool} are no longer kept`),
  lastCall: (_, calls: unknown[], tools: string) => {
    if (calls.length === 0) throw new MissingCall(tools)
    return calls.at(-1)
  },

  equal,
  less: (run, a: unknown, b: unknown) => order(run, a, b) < 0,
  contains: (run, all: unknown, item: unknown) =>
    isObject(all) ? Object.hasOwn(all, keyIn(item)) : listIn(run, all).some((one) => equal(run, one, item)),
  includes: (run, whole: unknown, part: unknown) =>
    Array.isArray(whole)
      ? listIn(run, whole).some((one) => equal(run, one, part))
      : textIn(run, whole).includes(textIn(run, part)),

  add: (run, a: unknown, b: unknown) => {
    if (Array.isArray(a)) return [...listIn(run, a), ...listIn(run, b)]
    return typeof a === 'string' ? textIn(run, a) + textIn(run, b) : finite(add(numberIn(a), numberIn(b)))
  },
  subtract: (_, a: unknown, b: unknown) => finite(add(numberIn(a), -numberIn(b))),
  multiply: (_, a: unknown, b: unknown) => withoutNoise(finite(numberIn(a) * numberIn(b))),
  divide: (_, a: unknown, b: unknown) => withoutNoise(finite(numberIn(a) / numberIn(b))),
  remainder: (_, a: unknown, b: unknown) => finite(remainder(numberIn(a), numberIn(b))),
  abs: (_, value: unknown) => Math.abs(numberIn(value)),
  floor: (_, value: unknown) => Math.floor(numberIn(value)),
  ceil: (_, value: unknown) => Math.ceil(numberIn(value)),
  round: (_, value: unknown, places: unknown) => finite(round(numberIn(value), numberIn(places))),
  double: (run, value: unknown) =>
    typeof value === 'string' && DECIMAL.test(textIn(run, value)) ? decimalIn(value) : numberIn(value),
  truncate: (_, value: unknown) => Math.trunc(numberIn(value)),

  text: textIn,
  string: (_, value: unknown) => (typeof value === 'object' ? mismatch('text or a number', value) : String(value)),
  matches: (run, value: unknown, pattern: number) => {
    // A pattern reads text far more slowly than a comparison does.
    spendSteps(run, textIn(run, value).length / 5)
    return run.patterns[pattern]?.test(value as string)
  },
  substring,
  indexOf: (run, value: unknown, part: unknown, start: unknown) => {
    const at = textIn(run, value).indexOf(textIn(run, part), substring(run, value, 0, start ?? 0).length)
    return at < 0 ? at : Array.from((value as string).slice(0, at)).length
  },
  join: (run, list: unknown, separator: unknown) =>
    listIn(run, list)
      .map((item) => textIn(run, item) + textIn(run, separator))
      .join('')
      .slice(0, -(separator as string).length || undefined),
  time: (_, value: unknown) => timeIn(value),
  date: (run, ms: number, zone: unknown) => clockTime(ms, textIn(run, zone)),

  /** What a loop goes over: a list's items, or a mapping's keys. Each item costs as many steps as the loop's body. */
  loop: (run, value: unknown, steps: number) => {
    const items = isObject(value) ? keysIn(run, value) : listIn(run, value)
    spendSteps(run, items.length * steps)
    return items.map((_, at) => fieldOf(items, at))
  },
  size: (run, value: unknown) =>
    (typeof value === 'string' ? charactersIn(run, value) : Array.isArray(value) ? value : keysIn(run, value)).length,
  sum: (run, list: unknown) =>
    finite(listIn(run, list).reduce<number>((total, item) => add(total, withoutNoise(numberIn(item))), 0)),
  min: (run, list: unknown) => extreme(run, list, -1),
  max: (run, list: unknown) => extreme(run, list, 1),
  indices: (run, list: unknown) => [...listIn(run, list).keys()],
  distinct: (run, list: unknown) => [
    ...new Map(listIn(run, list).map((item) => [canonicalText(run, item), item])).values(),
  ],
  flatten: (run, list: unknown) => listIn(run, list).flatMap((inner) => listIn(run, inner)),
  keys: keysIn,
  values: (run, mapping: unknown) => keysIn(run, mapping).map((key) => fieldOf(mapping, key)),
} satisfies Record<string, RuleFunction>

export type FunctionName = keyof typeof FUNCTIONS
