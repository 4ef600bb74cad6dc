// The store in memory.
import { idOf, type Line, laneOf } from './line.ts'
import { countWhile, MemoryIndex } from './memory-index.ts'
import { auditKeyOf, type Due, newSecret, type Row, type Store, type StoreOptions, secretOf } from './store.ts'

/** A store for tests and trials. It ends with the process, and so do its approvals and its log. */
export function memory(options: StoreOptions = {}): Store {
  const rows = new Map<string, Row>()
  let log: Line[] = []
  let secret = secretOf(options)
  // Built by the first query, so a log that nobody searches costs nothing to index.
  let index: MemoryIndex | undefined
  const indexed = (): MemoryIndex => (index ??= new MemoryIndex(log))
  const through = (id: number): number => countWhile(log, (line) => line.id <= id)
  return {
    auditKey: auditKeyOf(options),
    secret: () => (secret ??= newSecret()),
    now: () => Date.now(),
    lane: () => 0,
    async commit(keys, change) {
      const { put, remove, append, pruneThrough } = change(keys.flatMap((key) => rows.get(key) ?? []))
      for (const row of put) rows.set(row.key, row)
      for (const key of remove) rows.delete(key)
      for (const line of append) {
        log.splice(through(line.id), 0, line)
        index?.add(line)
      }
      if (!pruneThrough) return
      log = log.filter(({ id }) => id < idOf(laneOf(pruneThrough), 0) || id > pruneThrough)
      index = undefined
    },
    async rows(prefix) {
      return [...rows.values()].filter((row) => row.key.startsWith(prefix))
    },
    async due(limit) {
      const timed: Due[] = []
      for (const { key, value, due } of rows.values()) if (due !== null) timed.push({ key, due, size: value.length })
      return timed.sort((a, b) => a.due - b.due).slice(0, limit)
    },
    lines: async (after, limit) => log.slice(through(after), through(after) + limit),
    find: async (search) => indexed().find(search),
    codeSets: async () => indexed().codeSets(),
    count: async (event, spans) => spans.map(([from, to]) => indexed().count(event, from, to)),
    async close() {},
  }
}
