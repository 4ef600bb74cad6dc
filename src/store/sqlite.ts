import { resolve } from 'node:path'
import { setImmediate, setTimeout } from 'node:timers/promises'
import { DoorwardError } from '../base/error.ts'
import { type Connection, connect } from './sqlite-file.ts'
import {
  auditKeyOf,
  type Change,
  type Changes,
  type Due,
  type Line,
  type Row,
  type Store,
  type StoreOptions,
} from './store.ts'

export const DEFAULT_STORE = '.doorward/door.db'

const LOCK_WAIT_MS = 10_000

interface Job {
  readonly keys: readonly string[]
  readonly change: Change
}

/** What a job's `change` threw, if anything. One bad job must not fail the others in its batch. */
type JobFailure = { error: unknown } | undefined

function apply(connection: Connection, { keys, change }: Job): JobFailure {
  const found = connection.all<Row>(
    'SELECT * FROM state WHERE key IN (SELECT value FROM json_each(?))',
    JSON.stringify(keys),
  )
  let changes: Changes
  try {
    changes = change(found)
  } catch (error) {
    return { error }
  }
  for (const { key, value, due } of changes.put)
    connection.run('INSERT OR REPLACE INTO state VALUES (?, ?, ?)', key, value, due)
  for (const key of changes.remove) connection.run('DELETE FROM state WHERE key = ?', key)
  for (const { seq, text } of changes.append) connection.run('INSERT INTO log VALUES (?, ?)', seq, text)
  if (changes.pruneThrough) connection.run('DELETE FROM log WHERE seq <= ?', changes.pruneThrough)
  return undefined
}

/** A store in one private file, which any number of processes on the machine may share. It opens on first use. */
export function sqlite(path: string = DEFAULT_STORE, options: StoreOptions = {}): Store {
  if (path === '' || path === ':memory:')
    throw new DoorwardError('bad-store', 'sqlite() needs the path of a file. For a store in memory, use memory().')
  const file = resolve(path)
  let connection: Connection | undefined
  let batch: { jobs: Job[]; done: Promise<JobFailure[]> } | undefined

  // Waits for other processes here rather than inside SQLite, which would block the event loop.
  async function use<T>(work: (connection: Connection) => T): Promise<T> {
    const giveUp = performance.now() + LOCK_WAIT_MS
    for (;;) {
      try {
        connection ??= connect(file)
        return work(connection)
      } catch (error) {
        const busy = (error as { code?: string }).code === 'SQLITE_BUSY'
        if (!busy || performance.now() > giveUp) throw error
        await setTimeout(1 + Math.random() * 8)
      }
    }
  }

  // Everything asked for in one tick shares one transaction, and so one wait for the disk.
  async function flush(jobs: Job[]): Promise<JobFailure[]> {
    await setImmediate()
    batch = undefined
    return use((open) => open.exclusively(() => jobs.map((job) => apply(open, job))))
  }

  return {
    auditKey: auditKeyOf(options),
    files: [file],
    async commit(keys, change) {
      if (!batch) {
        const jobs: Job[] = []
        batch = { jobs, done: flush(jobs) }
      }
      const place = batch.jobs.push({ keys, change }) - 1
      const failure = (await batch.done)[place]
      if (failure) throw failure.error
    },
    rows: (prefix) =>
      use((open) => open.all<Row>('SELECT * FROM state WHERE key >= ? AND key < ?', prefix, `${prefix}\uffff`)),
    due: (limit) =>
      use((open) => open.all<Due>('SELECT key, due FROM state WHERE due IS NOT NULL ORDER BY due LIMIT ?', limit)),
    lines(seq, limit, backward) {
      const range = backward ? 'seq < ? ORDER BY seq DESC' : 'seq > ? ORDER BY seq'
      return use((open) => open.all<Line>(`SELECT seq, text FROM log WHERE ${range} LIMIT ?`, seq, limit))
    },
    async close() {
      await batch?.done.catch(() => {})
      connection?.close()
      connection = undefined
    },
  }
}
