import { resolve } from 'node:path'
import { setImmediate, setTimeout } from 'node:timers/promises'
import { DoorwardError, messageOf } from '../base/error.ts'
import { secretIn } from './secret-file.ts'
import { type Connection, connect, createPrivately } from './sqlite-file.ts'
import {
  auditKeyOf,
  type Change,
  type Changes,
  DEFAULT_STORE,
  type Due,
  type Line,
  type Row,
  type Store,
  type StoreOptions,
  secretOf,
} from './store.ts'

const LOCK_WAIT_MS = 10_000

/** What to do about SQLite's errors, by their primary result code. */
const [BUSY, READ_ONLY, CORRUPT, NOT_A_DATABASE] = [5, 8, 11, 26]
const FILE_MOVED = 1032
const ADVICE: Readonly<Record<number, string>> = {
  [BUSY]: 'Another process has held its lock for too long. Let that one finish, or end it.',
  [CORRUPT]: 'Restore it from a backup, or move it aside to start a new store.',
  [NOT_A_DATABASE]: 'Give Doorward a file of its own, or restore this one from a backup.',
}
const GENERAL_ADVICE = 'See that the disk has room, and that this user may write to the file and its folder.'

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
  const keyFile = `${file}.key`
  let secret = secretOf(options)
  let connection: Connection | undefined
  let batch: { jobs: Job[]; done: Promise<JobFailure[]> } | undefined

  function disconnect(): void {
    connection?.close()
    connection = undefined
  }

  // Waits for other processes here rather than inside SQLite, which would block the event loop.
  async function use<T>(work: (connection: Connection) => T): Promise<T> {
    const giveUp = performance.now() + LOCK_WAIT_MS
    for (;;) {
      const reused = connection !== undefined
      try {
        connection ??= connect(file)
        return work(connection)
      } catch (error) {
        if (error instanceof DoorwardError) throw error
        const { rawCode = 0 } = error as { rawCode?: number }
        // Opening it anew would forget the kill switch and which calls have run.
        if (rawCode === FILE_MOVED)
          throw new DoorwardError(
            'store-failed',
            `${file} was removed or replaced while in use. Put it back, or restart.`,
          )
        const code = rawCode & 0xff
        // A connection that opened read-only stays so, even once the file can be written again.
        if (code === READ_ONLY) disconnect()
        const passing = code === BUSY || (code === READ_ONLY && reused)
        if (!passing || performance.now() > giveUp) {
          const message = `${file} cannot be used (${messageOf(error)}). ${ADVICE[code] ?? GENERAL_ADVICE}`
          throw new DoorwardError('store-failed', message, { cause: error })
        }
        await setTimeout(1 + Math.random() * 8)
      }
    }
  }

  const query = <Result>(sql: string, ...parameters: (string | number)[]): Promise<Result[]> =>
    use((open) => open.reading(() => open.all<Result>(sql, ...parameters)))

  // Everything asked for in one tick shares one transaction, and so one wait for the disk.
  async function flush(jobs: Job[]): Promise<JobFailure[]> {
    await setImmediate()
    batch = undefined
    return use((open) => open.exclusively(() => jobs.map((job) => apply(open, job))))
  }

  return {
    auditKey: auditKeyOf(options),
    files: [file, keyFile],
    secret() {
      if (secret) return secret
      createPrivately(file)
      secret = secretIn(keyFile)
      return secret
    },
    async commit(keys, change) {
      if (!batch) {
        const jobs: Job[] = []
        batch = { jobs, done: flush(jobs) }
      }
      const place = batch.jobs.push({ keys, change }) - 1
      const failure = (await batch.done)[place]
      if (failure) throw failure.error
    },
    rows: (prefix) => query<Row>('SELECT * FROM state WHERE key >= ? AND key < ?', prefix, `${prefix}\u{10ffff}`),
    due: (limit) => query<Due>('SELECT key, due FROM state WHERE due IS NOT NULL ORDER BY due LIMIT ?', limit),
    lines(seq, limit, backward) {
      const range = backward ? 'seq < ? ORDER BY seq DESC' : 'seq > ? ORDER BY seq'
      return query<Line>(`SELECT seq, text FROM log WHERE ${range} LIMIT ?`, seq, limit)
    },
    async close() {
      await batch?.done.catch(() => {})
      disconnect()
    },
  }
}
