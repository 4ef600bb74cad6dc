import { DoorwardError } from '../base/error.ts'
import { requireDate, requireKnown } from '../base/misuse.ts'
import type { AuditRecord } from './record.ts'
import { inTime, type Store } from './store.ts'

const PAGE = 500
const MATCHED = ['event', 'user', 'conversation', 'call', 'tool', 'by'] as const

export type LogQuery = { readonly [Field in (typeof MATCHED)[number]]?: AuditRecord[Field] | undefined } & {
  readonly since?: Date | undefined
  readonly until?: Date | undefined
  /** Only records after this `seq`. */
  readonly after?: number | undefined
  /** Only the newest so many that match. */
  readonly last?: number | undefined
}

/** The log's lines, a page at a time, after `seq` or, going backward, before it. */
export async function* readLines(
  store: Store,
  seq = Number.MIN_SAFE_INTEGER,
  backward = false,
): AsyncGenerator<string> {
  for (let from: number | undefined = seq; from !== undefined; ) {
    const start: number = from
    const page = await inTime(() => store.lines(start, PAGE, backward))
    for (const line of page) yield line.text
    from = page[PAGE - 1]?.seq
  }
}

function parse(text: string): AuditRecord {
  try {
    return JSON.parse(text)
  } catch {
    throw new DoorwardError('damaged-log', 'The log holds a record that is not JSON. Run `doorward audit verify`.')
  }
}

function matches(record: AuditRecord, query: LogQuery): boolean {
  return (
    MATCHED.every((field) => query[field] === undefined || query[field] === record[field]) &&
    (!query.since || new Date(record.at) >= query.since) &&
    (!query.until || new Date(record.at) < query.until)
  )
}

/** The records that match, oldest first. */
export async function* readRecords(store: Store, query: LogQuery = {}): AsyncGenerator<AuditRecord> {
  requireKnown(query, [...MATCHED, 'since', 'until', 'after', 'last'], 'A query of the log')
  for (const time of [query.since, query.until]) if (time !== undefined) requireDate(time, '`since` or `until`')
  const { after, last } = query
  if (last === undefined) {
    for await (const text of readLines(store, after)) {
      const record = parse(text)
      if (matches(record, query)) yield record
    }
    return
  }
  const newest: AuditRecord[] = []
  for await (const text of readLines(store, Number.MAX_SAFE_INTEGER, true)) {
    const record = parse(text)
    if (newest.length >= last || record.seq <= (after ?? 0)) break
    if (matches(record, query)) newest.push(record)
  }
  yield* newest.reverse()
}
