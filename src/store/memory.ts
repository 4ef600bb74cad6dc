// The store in memory.
import { memoized } from '../base/lazy.ts'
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

/** The part of a key up to and including its first colon, such as `approval:`. It is empty if there is none. */
const kindOf = (key: string): string => key.slice(0, key.indexOf(':') + 1)

/** The log in the orders that searches need. Each model call reads its conversation's lines, so those have lists of their own. */
class Lines {
  readonly byId: LogLine[] = []
  readonly byTime: LogLine[] = []
  readonly byConversation = new Map<LogLine['conversation'], LogLine[]>()

  add(line: LogLine): void {
    const ofConversation = this.byConversation.get(line.conversation) ?? []
    this.byConversation.set(line.conversation, ofConversation)
    insert(this.byId, line, (other) => other.id <= line.id)
    for (const lines of [this.byTime, ofConversation])
      insert(lines, line, (other) => comparePositions(other, line) <= 0)
  }
}

/** A store for tests and trials. It ends with the process, and so do its approvals and its log. */
export function memory(options: StoreOptions = {}): Store {
  let secret = secretOf(options)
  const rows = new Map<string, Row>()
  /** So that finding one approval does not read every row. */
  const keysByKind = memoized(() => new Set<string>())
  let log = new Lines()
  const through = (id: number): number => countWhile(log.byId, (line) => line.id <= id)
  const earlierThan = (at: number): number => countWhile(log.byTime, (line) => line.at < at)
  return {
    auditKey: auditKeyOf(options),
    // Made on first use: workers give no random values while a module loads.
    secret: () => (secret ??= newSecret()),
    now: () => Date.now(),
    lane: () => 0,
    async commit(keys, change) {
      const { put, remove, append, prune } = change(keys.map((key) => rows.get(key)).filter((row) => row !== undefined))
      for (const row of put) {
        if (!rows.has(row.key)) keysByKind(kindOf(row.key)).add(row.key)
        rows.set(row.key, row)
      }
      for (const key of remove) {
        keysByKind(kindOf(key)).delete(key)
        rows.delete(key)
      }
      for (const line of append) log.add(line)
      if (!prune) return
      const kept = log.byId.filter(({ id }) => id < prune.from || id > prune.through)
      log = new Lines()
      for (const line of kept) log.add(line)
    },
    async rows(prefix) {
      const keys = kindOf(prefix) ? keysByKind(kindOf(prefix)) : rows.keys()
      return [...keys].filter((key) => key.startsWith(prefix)).map((key) => rows.get(key) as Row)
    },
    async due(limit) {
      const timed: DueRow[] = []
      for (const { key, value, due } of rows.values()) if (due !== null) timed.push({ key, due, size: value.length })
      return timed.sort((a, b) => a.due - b.due).slice(0, limit)
    },
    lines: async (after, limit) => log.byId.slice(through(after), through(after) + limit),
    async find(search) {
      const { conversation } = search.terms
      return find(conversation === undefined ? log.byTime : (log.byConversation.get(conversation) ?? []), search)
    },
    codeSets: async () => [...new Set(log.byId.flatMap(({ codes }) => codes ?? []))],
    count: async (event, spans) =>
      spans.map(
        ([from, to]) =>
          log.byTime.slice(earlierThan(from), earlierThan(to)).filter((line) => line.event === event).length,
      ),
    async close() {},
  }
}
