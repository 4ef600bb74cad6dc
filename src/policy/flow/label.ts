// Reads a result while it still has its structure: who may read it, and where each identifier stands.
import { isObject, type Json, type JsonObject } from '../../base/json.ts'
import type { ToolPolicy } from '../types.ts'
import { factKey, type Sighting } from './context.ts'
import { asciiLower, identifiersIn, normalForm } from './identifiers.ts'
import { fieldsOf, type ResultPolicy } from './result.ts'
import { kindOf } from './values.ts'

/** What one result tells the flow rules. */
export interface ResultLabel {
  /** Those who may read every record in it. */
  readonly readers: readonly string[] | 'anyone'
  /** What stood in declared fields, by subject. */
  readonly fields: readonly (readonly [subject: string, seen: Sighting])[]
  /** What stood in free text. It allows nothing, and only tells an approver where a value came from. */
  readonly mentions: ResultLabel['fields']
  /** Each record's name, and what tells that record from others. */
  readonly names: readonly (readonly [kind: string, name: string, record: string])[]
  /** Set if there were too many records to list their names. It is their kind. */
  readonly unlistedKind?: string
}

/** Stands for a list's plain items, as in `["general", "random"]`. */
const PLAIN_ITEM = '.'
const LONGEST_VALUE = 2048
const TEXT_SEARCHED = 100_000
const MOST_FIELDS = 3000
const MOST_MENTIONS = 100
const MAILBOX = /^[^<>@]*<([^\s<>]+@[^\s<>]+)>$/

/** The values under a field such as `to` or `from.address`. Of a mapping, they are its keys. */
function textsUnder(value: Json | undefined, path: readonly string[]): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => textsUnder(item, path))
  const [key, ...rest] = path
  if (isObject(value)) {
    if (key === undefined) return Object.keys(value)
    return Object.hasOwn(value, key) ? textsUnder((value as JsonObject)[key], rest) : []
  }
  return key === undefined && (typeof value === 'string' || typeof value === 'number') ? [String(value)] : []
}

/** A field's values, exactly as the result has them. */
const rawValues = (record: Json, field: string | undefined): string[] =>
  field === undefined || (field === PLAIN_ITEM && isObject(record))
    ? []
    : textsUnder(record, field.split('.').filter(Boolean))

/** A field's values in their normal spelling. Of `Kim <kim@example.com>`, only the address counts. */
const normalValues = (record: Json, field: string | undefined): string[] =>
  rawValues(record, field).flatMap((text) =>
    text.trim() && text.length <= LONGEST_VALUE ? normalForm(MAILBOX.exec(text)?.[1] ?? text) : [],
  )

/** Writers are compared as written: anyone can put the user's name, or a look-alike, into a display name. */
function isWrittenByInsiders(record: Json, { writers, isInsider }: ResultPolicy, user: string): boolean {
  const isUser = (writer: string): boolean =>
    user.includes('@') ? asciiLower(writer) === asciiLower(user) : writer === user
  const all = writers.flatMap((field) => rawValues(record, field))
  return rawValues(record, writers[0]).length > 0 && all.every((one) => one && (isUser(one) || isInsider(one)))
}

const topFieldsOf = (policy: ResultPolicy): string[] => fieldsOf(policy).map((field) => field.split('.')[0] ?? '')

/** The outermost things that have a declared field. What lies inside a record is content, and may be an outsider's. */
function recordsIn(value: Json, keys: readonly string[]): Json[] {
  if (Array.isArray(value)) return value.flatMap((item) => recordsIn(item, keys))
  if (!isObject(value) || keys.some((key) => Object.hasOwn(value, key))) return [value]
  // Beside the records, a wrapper may hold counts and flags. Text there is private like any other.
  const inner = Object.values(value as JsonObject).filter(
    (field) => field && !['number', 'boolean'].includes(typeof field),
  )
  return inner.flatMap((field) => (typeof field === 'string' ? { field } : recordsIn(field, keys)))
}

/** The records of a result that have exactly one id, under that id as it is written. */
export function recordsById(policy: ResultPolicy, result: Json): [id: string, record: Json][] {
  return recordsIn(result, topFieldsOf(policy)).flatMap((record): [string, Json][] => {
    const [id, ...more] = rawValues(record, policy.id)
    return id === undefined || more.length > 0 ? [] : [[id, record]]
  })
}

/** Those who may read every record. That a search found nothing is private too. */
function readersOf(records: readonly Json[], { readers }: ResultPolicy): ResultLabel['readers'] {
  if (readers === 'anyone') return readers
  let common: string[] | undefined
  for (const record of records) {
    const own = new Set(readers.flatMap((field) => normalValues(record, field)))
    common = (common ?? [...own]).filter((reader) => own.has(reader))
    if (common.length === 0) break
  }
  return common ?? []
}

function textIn(value: Json): string {
  return typeof value === 'object' && value ? Object.values(value).map(textIn).join('\n') : String(value)
}

const partiesIn = (record: Json, { destinations }: ResultPolicy): { field: string; value: string }[] =>
  destinations.flatMap((field) => normalValues(record, field).map((value) => ({ field, value })))

function* linksIn(texts: readonly string[]): Generator<string> {
  for (const { value, link } of identifiersIn(texts.join('\n').slice(0, TEXT_SEARCHED))) if (link) yield value
}

/**
 * Reads the declared fields of all records or, if there are too many, of none. With only some of them, a name that two
 * records share might look unique.
 */
function declaredIn(
  records: readonly Json[],
  policy: ResultPolicy,
  about: Sighting,
  user: string,
): Pick<ResultLabel, 'fields' | 'names' | 'unlistedKind'> {
  const isTrusted = (field = ''): boolean => policy.trusted === true || policy.trusted.includes(field)
  const { kind = '' } = about
  const fields: [string, Sighting][] = []
  const names: [string, string, string][] = []
  for (const record of records) {
    const [id] = normalValues(record, policy.id)
    const [name] = normalValues(record, policy.name)
    const parties = partiesIn(record, policy)
    const byInsiders = isWrittenByInsiders(record, policy, user)
    const vouched = byInsiders ? policy.vouched : []
    // The model chooses the lookups and can leave the real record out, so being the only one of a name proves nothing.
    const seen = name && (isTrusted(policy.name) || byInsiders) ? { ...about, name } : about
    if (name) names.push([kind, name, id ?? parties.map(({ value }) => value).join(' ')])
    if (id) fields.push([factKey(id, kind), { ...seen, field: policy.id }])
    for (const { field, value } of parties)
      fields.push([factKey(value), { ...seen, field, trusted: isTrusted(field) || vouched.includes(field) }])
    for (const field of vouched)
      for (const link of linksIn(rawValues(record, field)))
        fields.push([factKey(link), { ...about, field, insiderLink: true }])
    if (fields.length + names.length > MOST_FIELDS)
      return { fields: [], names: [], ...(policy.name && { unlistedKind: kind }) }
  }
  return { fields, names }
}

/** The first identifiers that stand in free text only. */
function mentionsIn(records: readonly Json[], policy: ResultPolicy, about: Sighting): ResultLabel['mentions'] {
  const mentions: [string, Sighting][] = []
  let room = TEXT_SEARCHED
  for (const record of records) {
    const text = textIn(record).slice(0, room)
    const inFields = new Set(partiesIn(record, policy).map(({ value }) => value))
    const [by] = normalValues(record, policy.destinations[0])
    for (const { value } of identifiersIn(text)) {
      if (!inFields.has(value)) mentions.push([factKey(value), by ? { ...about, by } : about])
      if (mentions.length >= MOST_MENTIONS) return mentions
    }
    room -= text.length
    if (room <= 0) break
  }
  return mentions
}

export function labelResult({ name: tool, result: policy }: ToolPolicy, result: Json, user: string): ResultLabel {
  const keys = topFieldsOf(policy)
  const records = keys.length > 0 ? recordsIn(result, keys) : [result]
  const kind = kindOf(policy.kind ?? '')
  const about = kind ? { tool, kind } : { tool }
  return {
    readers: readersOf(records, policy),
    ...declaredIn(records, policy, about, user),
    mentions: mentionsIn(records, policy, about),
  }
}
