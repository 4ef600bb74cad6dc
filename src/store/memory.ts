// The store in memory.
import { comparePositions, INDEXED_FIELDS, type LogLine, type LogPosition } from './line.ts'
import {
  auditKeyOf,
  type DueRow,
  type LogSearch,
  newSecret,
  type Row,
  type Store,
  type StoreOptions,
  secretOf,
} from './store.ts'

/** A binary search: how many lines at the start of the sorted list satisfy `isBefore`. */
function countWhile(lines: readonly LogLine[], isBefore: (line: LogLine) => boolean): number {
  let [low, high] = [0, lines.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if (isBefore(lines[middle] as LogLine)) low = middle + 1
    else high = middle
  }
  return low
}

/** Nearly every line belongs at the end, where it needs no search. */
function insert(lines: LogLine[], line: LogLine, isBefore: (line: LogLine) => boolean): void {
  const last = lines.at(-1)
  if (!last || isBefore(last)) lines.push(line)
  else lines.splice(countWhile(lines, isBefore), 0, line)
}

const countThrough = (lines: readonly LogLine[], place: LogPosition): number =>
  countWhile(lines, (line) => comparePositions(line, place) <= 0)

function find(byTime: readonly LogLine[], { terms, after, before, backward, limit }: LogSearch): LogLine[] {
  const given = INDEXED_FIELDS.filter((term) => term in terms)
  const [start, end] = [countThrough(byTime, after), countThrough(byTime, { at: before.at, id: before.id - 1 })]
  const found: LogLine[] = []
  for (let i = 0; i < end - start && found.length < limit; i++) {
    const line = byTime[backward ? end - 1 - i : start + i] as LogLine
    if (given.every((term) => line[term] === terms[term])) found.push(line)
  }
  return found
}

/** A store for tests and trials. It ends with the process, and so do its approvals and its log. */
export function memory(options: StoreOptions = {}): Store {
  let secret = secretOf(options)
  const rows = new Map<string, Row>()
  // The log, in both orders.
  let byId: LogLine[] = []
  let byTime: LogLine[] = []
  const through = (id: number): number => countWhile(byId, (line) => line.id <= id)
  const earlierThan = (at: number): number => countWhile(byTime, (line) => line.at < at)
  return {
    auditKey: auditKeyOf(options),
    // Made on first use: workers give no random values while a module loads.
    secret: () => (secret ??= newSecret()),
    now: () => Date.now(),
    lane: () => 0,
    async commit(keys, change) {
      const { put, remove, append, prune } = change(keys.map((key) => rows.get(key)).filter((row) => row !== undefined))
      for (const row of put) rows.set(row.key, row)
      for (const key of remove) rows.delete(key)
      for (const line of append) {
        insert(byId, line, (other) => other.id <= line.id)
        insert(byTime, line, (other) => comparePositions(other, line) <= 0)
      }
      if (!prune) return
      byId = byId.filter(({ id }) => id < prune.from || id > prune.through)
      byTime = byId.toSorted(comparePositions)
    },
    rows: async (prefix) => [...rows.values()].filter((row) => row.key.startsWith(prefix)),
    async due(limit) {
      const timed: DueRow[] = []
      for (const { key, value, due } of rows.values()) if (due !== null) timed.push({ key, due, size: value.length })
      return timed.sort((a, b) => a.due - b.due).slice(0, limit)
    },
    lines: async (after, limit) => byId.slice(through(after), through(after) + limit),
    find: async (search) => find(byTime, search),
    codeSets: async () => [...new Set(byId.flatMap(({ codes }) => codes ?? []))],
    count: async (event, spans) =>
      spans.map(
        ([from, to]) => byTime.slice(earlierThan(from), earlierThan(to)).filter((line) => line.event === event).length,
      ),
    async close() {},
  }
}
