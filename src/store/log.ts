// Reads and searches the log.

import { sleep } from '../base/deadline.ts'
import { DoorwardError } from '../base/error.ts'
import { isObject } from '../base/json.ts'
import { requireDate, requireKnown } from '../base/misuse.ts'
import { headsOf, linksOf } from './heads.ts'
import {
  comparePositions,
  type FoundLine,
  HASHED_FIELDS,
  idOf,
  type LogLine,
  type LogPosition,
  positionOf,
  shortHash,
} from './line.ts'
import type { AuditRecord } from './record.ts'
import { type LogSearch, type Store, withStoreTimeout } from './store.ts'

const PAGE = 500
const POLL_MS = 250
const MATCHED = ['event', 'id', ...HASHED_FIELDS] as const

export type LogQuery = { readonly [Field in (typeof MATCHED)[number]]?: AuditRecord[Field] | undefined } & {
  /** The code of any one of its reasons. */
  readonly code?: string | undefined
  /** The rule or setting behind any one of its reasons. Like `id`, it has no index, so the search reads each record. */
  readonly rule?: string | undefined
  readonly since?: Date | undefined
  readonly until?: Date | undefined
  /** Only records after the one with this cursor: see `cursorOf`. */
  readonly after?: string | undefined
  readonly before?: string | undefined
  /** Only the oldest so many that match. */
  readonly first?: number | undefined
  /** Only the newest so many that match. */
  readonly last?: number | undefined
}

export const badQuery = (message: string): DoorwardError => new DoorwardError('bad-query', message)

/** A record's position, for `before` and `after`. It is safe in a URL, and still works once the record is pruned. */
export function cursorOf(record: AuditRecord): string {
  const { at, id } = positionOf(record)
  return `${at}-${id}`
}

function parseCursor(cursor: string): LogPosition {
  const [, at, id] = /^(\d{1,16})-(\d{1,16})$/.exec(cursor) ?? []
  if (id === undefined) throw badQuery('`before` and `after` take what cursorOf(record) gives.')
  return { at: Number(at), id: Number(id) }
}

/** The log's lines between two ids, a page at a time: lane after lane, each in the order of its chain. */
export async function* storedLines(
  store: Store,
  after = Number.MIN_SAFE_INTEGER,
  through = Number.MAX_SAFE_INTEGER,
): AsyncGenerator<LogLine> {
  for (let from: number | undefined = after; from !== undefined && from < through; ) {
    const start: number = from
    const page = await withStoreTimeout(() => store.lines(start, Math.min(PAGE, through - start)))
    for (const line of page) if (line.id <= through) yield line
    from = page[PAGE - 1]?.id
  }
}

/** Whether it has the fields that a search and its callers read without looking. */
const isRecord = (value: Partial<AuditRecord> | null): value is AuditRecord =>
  typeof value?.event === 'string' &&
  typeof value.at === 'string' &&
  (value.reasons === undefined || (Array.isArray(value.reasons) && value.reasons.every(isObject)))

/** A damaged record is an error, unless `onDamaged` is there to be told. */
function parse({ text }: FoundLine, onDamaged?: () => void): AuditRecord | undefined {
  try {
    const record = JSON.parse(text)
    if (isRecord(record)) return record
  } catch {
    // Text that is not JSON is reported below, like JSON that is no record.
  }
  if (!onDamaged)
    throw new DoorwardError('damaged-log', 'The log holds a record that cannot be read. Run `doorward audit verify`.')
  onDamaged()
  return undefined
}

/** The index holds short hashes, which can collide, so each record that it finds is compared with the query. */
function matches(record: AuditRecord, query: LogQuery): boolean {
  return (
    MATCHED.every((field) => query[field] === undefined || query[field] === record[field]) &&
    (query.code === undefined || (record.reasons ?? []).some(({ code }) => code === query.code)) &&
    (query.rule === undefined || (record.reasons ?? []).some(({ rule }) => rule === query.rule)) &&
    (!query.since || new Date(record.at) >= query.since) &&
    (!query.until || new Date(record.at) < query.until)
  )
}

export function requireValidQuery(query: LogQuery): void {
  const { since, until, first, last } = query
  requireKnown(
    query,
    [...MATCHED, 'code', 'rule', 'since', 'until', 'after', 'before', 'first', 'last'],
    'A query of the log',
  )
  for (const field of [...MATCHED, 'code', 'rule'] as const)
    if (query[field] !== undefined && typeof query[field] !== 'string') throw badQuery(`\`${field}\` must be a string.`)
  for (const time of [since, until]) if (time !== undefined) requireDate(time, '`since` or `until`')
  for (const count of [first, last])
    if (count !== undefined && !(Number.isInteger(count) && count >= 0))
      throw badQuery('`first` and `last` take a whole number.')
  if (first !== undefined && last !== undefined) throw badQuery('Give `first` or `last`, not both.')
}

function rangeOf({ since, until, after, before }: LogQuery): Pick<LogSearch, 'after' | 'before'> {
  // No line has the id 0, so that position comes just before a millisecond.
  const range = {
    after: { at: since?.getTime() ?? Number.MIN_SAFE_INTEGER, id: 0 },
    before: { at: until?.getTime() ?? Number.MAX_SAFE_INTEGER, id: 0 },
  }
  if (after !== undefined && comparePositions(parseCursor(after), range.after) > 0) range.after = parseCursor(after)
  if (before !== undefined && comparePositions(parseCursor(before), range.before) < 0)
    range.before = parseCursor(before)
  return range
}

/** What to look up. A code takes one search for each set of codes that it occurs in. */
async function termsOf(store: Store, query: LogQuery): Promise<LogSearch['terms'][]> {
  const hashes = HASHED_FIELDS.flatMap((field) =>
    query[field] === undefined ? [] : [[field, shortHash(query[field])]],
  )
  // JSON escapes the characters that a database would refuse, such as NUL. No real event name has one.
  const event = query.event !== undefined && { event: JSON.stringify(query.event).slice(1, -1) }
  const terms = { ...Object.fromEntries(hashes), ...event }
  if (query.code === undefined) return [terms]
  const wanted = String(shortHash(query.code))
  const sets = await withStoreTimeout(() => store.codeSets())
  return sets.filter((codes) => codes.split(' ').includes(wanted)).map((codes) => ({ ...terms, codes }))
}

async function* search(
  store: Store,
  query: LogQuery,
  backward: boolean,
  onDamaged?: () => void,
): AsyncGenerator<AuditRecord> {
  let range = rangeOf(query)
  const searches = await termsOf(store, query)
  for (let wanted = query.first ?? query.last ?? Number.POSITIVE_INFINITY; wanted > 0; ) {
    const limit = (query.id ?? query.rule) === undefined ? Math.min(wanted, PAGE) : PAGE
    const found: FoundLine[] = []
    for (const terms of searches)
      found.push(...(await withStoreTimeout(() => store.find({ terms, ...range, backward, limit }))))
    const page = found.sort((a, b) => (backward ? comparePositions(b, a) : comparePositions(a, b))).slice(0, limit)
    const records = page
      .flatMap((line) => parse(line, onDamaged) ?? [])
      .filter((record) => matches(record, query))
      .slice(0, wanted)
    yield* records
    wanted -= records.length
    const end = page[limit - 1]
    if (!end) return
    range = { ...range, [backward ? 'before' : 'after']: end }
  }
}

/** The records that match, newest first, read only as far as the caller goes. */
export const newestRecords = (store: Store, query: LogQuery, onDamaged?: () => void): AsyncGenerator<AuditRecord> =>
  search(store, query, true, onDamaged)

/** The records that match, oldest first. */
export async function* readRecords(
  store: Store,
  query: LogQuery = {},
  onDamaged?: () => void,
): AsyncGenerator<AuditRecord> {
  requireValidQuery(query)
  if (query.last === undefined) return yield* search(store, query, false, onDamaged)
  const newest: AuditRecord[] = []
  for await (const record of newestRecords(store, query, onDamaged)) newest.push(record)
  yield* newest.reverse()
}

/** `readRecords`, then each new match once. It follows each lane's head, because polling by time would miss a slow commit. */
export async function* followRecords(store: Store, query: LogQuery, signal?: AbortSignal): AsyncGenerator<AuditRecord> {
  let seen = linksOf(await headsOf(store), 'last')
  for await (const record of readRecords(store, query))
    if (record.seq <= (seen.get(record.lane ?? 0)?.seq ?? 0)) yield record
  while (!signal?.aborted) {
    const ends = linksOf(await headsOf(store), 'last')
    for (const [lane, { seq }] of ends)
      for await (const line of storedLines(store, idOf(lane, seen.get(lane)?.seq ?? 0), idOf(lane, seq))) {
        const record = parse(line)
        if (record && matches(record, query)) yield record
      }
    seen = ends
    await sleep(POLL_MS)
  }
}
