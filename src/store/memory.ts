import {
  auditKeyOf,
  type Due,
  type Line,
  newSecret,
  type Row,
  type Store,
  type StoreOptions,
  secretOf,
} from './store.ts'

/** A store for tests and trials. It ends with the process, and so do its approvals and its log. */
export function memory(options: StoreOptions = {}): Store {
  const rows = new Map<string, Row>()
  let log: Line[] = []
  let secret = secretOf(options)
  return {
    auditKey: auditKeyOf(options),
    secret: () => (secret ??= newSecret()),
    async commit(keys, change) {
      const { put, remove, append, pruneThrough } = change(keys.flatMap((key) => rows.get(key) ?? []))
      for (const row of put) rows.set(row.key, row)
      for (const key of remove) rows.delete(key)
      for (const line of append) log.push(line)
      if (pruneThrough) log = log.filter((line) => line.seq > pruneThrough)
    },
    async rows(prefix) {
      return [...rows.values()].filter((row) => row.key.startsWith(prefix))
    },
    async due(limit) {
      const timed = [...rows.values()].filter((row): row is Row & Due => row.due !== null)
      return timed.sort((a, b) => a.due - b.due).slice(0, limit)
    },
    async lines(seq, limit, backward) {
      const at = (wanted: number): number => Math.min(Math.max(wanted - (log[0]?.seq ?? 0), 0), log.length)
      if (!backward) return log.slice(at(seq + 1), at(seq + 1) + limit)
      return log.slice(Math.max(at(seq) - limit, 0), at(seq)).reverse()
    },
    async close() {},
  }
}
