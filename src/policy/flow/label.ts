// Reads a result while it still has its structure: who may read it, and where each identifier stands.
import { isObject, type Json, type JsonObject } from '../../base/json.ts'
import type { ToolPolicy } from '../types.ts'
import { identifiersIn, lower, normal } from './identifiers.ts'
import { type Sighting, subjectOf } from './knowledge.ts'
import type { ResultPolicy } from './result.ts'
import { kindOf } from './values.ts'

export interface Label {
  readonly readers: readonly string[] | 'anyone'
  /** What stood in declared fields, by subject. */
  readonly fields: readonly (readonly [subject: string, seen: Sighting])[]
  /** What stood in free text. It admits nothing, and only explains a question. */
  readonly mentions: Label['fields']
  /** Each record's name, and what tells that record from others. */
  readonly names: readonly (readonly [kind: string, name: string, record: string])[]
}

/** Stands for a list's plain items, as in `["general", "random"]`. */
const ITSELF = '.'
const LONGEST_VALUE = 2048
const TEXT_SEARCHED = 100_000
const MAILBOX = /^[^<>@]*<([^\s<>]+@[^\s<>]+)>$/

/** The values under a field such as `to` or `from.address`. Of a mapping, they are its keys. */
function valuesAt(value: Json | undefined, path: readonly string[]): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => valuesAt(item, path))
  const [key, ...rest] = path
  if (isObject(value)) {
    if (key === undefined) return Object.keys(value)
    return Object.hasOwn(value, key) ? valuesAt((value as JsonObject)[key], rest) : []
  }
  return key === undefined && (typeof value === 'string' || typeof value === 'number') ? [String(value)] : []
}

const written = (record: Json, field: string | undefined): string[] =>
  field === undefined || (field === ITSELF && isObject(record))
    ? []
    : valuesAt(record, field.split('.').filter(Boolean))

const read = (record: Json, field: string | undefined): string[] =>
  written(record, field).flatMap((text) =>
    text.trim() && text.length <= LONGEST_VALUE ? normal(MAILBOX.exec(text)?.[1] ?? text) : [],
  )

/** Writers are compared as written: anyone can put the user's name, or a look-alike, into a display name. */
function isInside(record: Json, { writers, isInsider }: ResultPolicy, user: string): boolean {
  const isUser = (writer: string): boolean => (user.includes('@') ? lower(writer) === lower(user) : writer === user)
  const all = writers.flatMap((field) => written(record, field))
  return written(record, writers[0]).length > 0 && all.every((one) => one && (isUser(one) || isInsider(one)))
}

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

/** Those who may read every record. That a search found nothing is private too. */
function readersOf(records: readonly Json[], { readers }: ResultPolicy): Label['readers'] {
  if (readers === 'anyone') return readers
  let common: string[] | undefined
  for (const record of records) {
    const own = new Set(readers.flatMap((field) => read(record, field)))
    common = (common ?? [...own]).filter((reader) => own.has(reader))
    if (common.length === 0) break
  }
  return common ?? []
}

function textIn(value: Json): string {
  return typeof value === 'object' && value ? Object.values(value).map(textIn).join('\n') : String(value)
}

export function label({ name: tool, result: policy }: ToolPolicy, result: Json, user: string): Label {
  const { id, destinations, readers, trusted } = policy
  const declared = [id ?? [], policy.name ?? [], destinations, readers === 'anyone' ? [] : readers].flat()
  const keys = declared.map((field) => field.split('.')[0] ?? '')
  const records = declared.length > 0 ? recordsIn(result, keys) : [result]
  const isTrusted = (field = ''): boolean => trusted === true || trusted.includes(field)
  const kind = kindOf(policy.kind ?? '')
  const fields: [string, Sighting][] = []
  const mentions: [string, Sighting][] = []
  const names: [string, string, string][] = []
  let room = TEXT_SEARCHED
  for (const record of records) {
    const [[own], [name], [by]] = [read(record, id), read(record, policy.name), read(record, destinations[0])]
    const parties = destinations.flatMap((field) => read(record, field).map((value) => ({ field, value })))
    const about = { tool, ...(kind && { kind }) }
    // The model chooses the lookups and can leave the real record out, so being the only one of a name proves nothing.
    const named = name && (isTrusted(policy.name) || isInside(record, policy, user)) ? { ...about, name } : about
    if (name) names.push([kind, name, own ?? parties.map(({ value }) => value).join(' ')])
    if (own && id) fields.push([subjectOf(own, kind), { ...named, field: id }])
    for (const { field, value } of parties)
      fields.push([subjectOf(value), { ...named, field, trusted: isTrusted(field) }])
    if (room <= 0) continue
    const text = textIn(record).slice(0, room)
    room -= text.length
    const inFields = new Set(parties.map(({ value }) => value))
    for (const { value } of identifiersIn(text))
      if (!inFields.has(value)) mentions.push([subjectOf(value), { ...about, ...(by && { by }) }])
  }
  return { readers: readersOf(records, policy), fields, mentions, names }
}
