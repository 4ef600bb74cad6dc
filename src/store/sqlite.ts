// The store in a SQLite file.
import { resolve } from 'node:path'
import { setImmediate, setTimeout } from 'node:timers/promises'
import { DoorwardError, messageOf } from '../base/error.ts'
import { Batcher, type BatchPlan, type Job, keysIn, planOf, writesNothing } from './batch.ts'
import { COLUMNS, type FoundLine, INDEXED_FIELDS, type LogLine } from './line.ts'
import { readOrCreateSecret } from './secret-file.ts'
import { codeSetsIn, LOG_COLUMNS, type Query, searchIn } from './sql.ts'
import { Connection, type Fault, faultOf } from './sqlite-connection.ts'
import { createPrivately } from './sqlite-file.ts'
import {
  auditKeyOf,
  DEFAULT_STORE,
  type DueRow,
  type LogSearch,
  type Row,
  type Store,
  type StoreOptions,
  secretOf,
} from './store.ts'

const LOCK_WAIT_MS = 10_000

const CHECK_DISK = 'See that the disk has room, and that this user may write to the file and its folder.'
const ADVICE: Readonly<Record<Fault, string>> = {
  busy: 'Another process has held its lock for too long. Let that one finish, or end it.',
  corrupt: 'Restore it from a backup, or move it aside to start a new store.',
  notADatabase: 'Give Doorward a file of its own, or restore this one from a backup.',
  readOnly: CHECK_DISK,
  other: CHECK_DISK,
}

/** A join, because `IN` would first build a table of the keys. */
const GET = 'SELECT state.* FROM json_each(?) AS named CROSS JOIN state ON state.key = named.value'
const PUT = 'INSERT INTO state VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET value = excluded.value, due = excluded.due'
const DUE = 'SELECT key, due, octet_length(value) AS size FROM state WHERE due IS NOT NULL ORDER BY due LIMIT ?'
const APPEND = `INSERT INTO log (${LOG_COLUMNS}) VALUES (${COLUMNS.map(() => '?').join()})`
const COUNT = `SELECT (SELECT count(*) FROM log WHERE event = ? AND at >= span.value ->> 0 AND at < span.value ->> 1) AS count
               FROM json_each(?) AS span`
/** Counting the lines that match a term stops here, since such a term is too common to be worth its index. */
const MOST_COUNTED = 20_000

/** A row is dropped when it is removed, or replaced once its time is up. */
const dropsData = (old: Row, row: Row | undefined): boolean => !row || (old.due !== null && old.due <= Date.now())

const rowsFor = (connection: Connection, jobs: readonly Job[]): Row[] =>
  connection.all<Row>(GET, JSON.stringify(keysIn(jobs)))

function apply(connection: Connection, jobs: readonly Job[]): BatchPlan['failures'] {
  const found = rowsFor(connection, jobs)
  const plan = planOf(jobs, found)
  // Reading goes on, so a retry still learns that its call ran. Opening the path anew would forget that.
  if (!writesNothing(plan)) connection.requireFilesInPlace()
  const { rows, changes, failures } = plan
  const stored = new Map(found.map((row) => [row.key, row]))
  for (const [key, row] of rows) {
    const old = stored.get(key)
    if (row && row.value === old?.value && row.due === old.due) continue
    if (old && dropsData(old, row)) connection.noteDroppedData()
    if (row) connection.run(PUT, key, row.value, row.due)
    else connection.run('DELETE FROM state WHERE key = ?', key)
  }
  for (const { append, prune } of changes) {
    for (const line of append) connection.run(APPEND, ...COLUMNS.map((column) => line[column]))
    if (!prune) continue
    connection.run('DELETE FROM log WHERE id BETWEEN ? AND ?', prune.from, prune.through)
    connection.noteDroppedData()
  }
  return failures
}

/** One statement reads one snapshot, so jobs that turn out to write nothing need not wait for the write lock. */
function commitBatch(connection: Connection, jobs: readonly Job[]): BatchPlan['failures'] {
  const plan = jobs.every((job) => job.mostlyReads) && planOf(jobs, rowsFor(connection, jobs))
  return plan && writesNothing(plan) ? plan.failures : connection.transaction(() => apply(connection, jobs))
}

/** Uses the index of the rarest term. SQLite has no statistics on this table, and would pick any index. */
function find(connection: Connection, search: LogSearch): FoundLine[] {
  const given = INDEXED_FIELDS.filter((term) => term in search.terms)
  let [rarest, fewest]: [string, number] = [given[0] ?? 'at', MOST_COUNTED]
  // Each count stops at the smallest so far. Every model call searches by conversation and user, and a user has many lines.
  for (const term of given.length > 1 ? given : []) {
    const sql = `SELECT count(*) AS size FROM (SELECT 1 FROM log WHERE "${term}" = ? LIMIT ?)`
    const size = connection.all<{ size: number }>(sql, search.terms[term] ?? null, fewest)[0]?.size ?? 0
    if (size < fewest) [rarest, fewest] = [term, size]
  }
  return connection.all<FoundLine>(...searchIn(`log INDEXED BY log_${rarest}`, '?', search))
}

/** A store in one private file, which any number of processes on the machine may share. It opens on first use. */
export function sqlite(path: string = DEFAULT_STORE, options: StoreOptions = {}): Store {
  if (path === '' || path === ':memory:')
    throw new DoorwardError('bad-store', 'sqlite() needs the path of a file. For a store in memory, use memory().')
  // As a path, a URL would start an empty store in a folder named after its password.
  if (/(?:^|[\\/])postgres(?:ql)?:/i.test(path))
    throw new DoorwardError('bad-store', 'A SQLite store needs the path of a file, but was given a PostgreSQL URL.')
  const file = resolve(path)
  const keyFile = `${file}.key`
  let secret = secretOf(options)
  let connection: Connection | undefined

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
        connection ??= new Connection(file)
        const result = work(connection)
        connection.checkpointIfDue()
        return result
      } catch (error) {
        if (error instanceof DoorwardError) throw error
        const fault = faultOf(error)
        // A connection that opened read-only stays so, even once the file can be written again.
        if (fault === 'readOnly') disconnect()
        const temporary = fault === 'busy' || (fault === 'readOnly' && reused)
        if (!temporary || performance.now() > giveUp) {
          const message = `${file} cannot be used (${messageOf(error)}). ${ADVICE[fault]}`
          throw new DoorwardError('store-failed', message, { cause: error })
        }
      } finally {
        if (connection?.archived) disconnect()
      }
      await setTimeout(1 + Math.random() * 8)
    }
  }

  const query = <Result>(...sql: Query): Promise<Result[]> => use((open) => open.all<Result>(...sql))
  // The driver is synchronous: without the pause, a long read of the log would hold up every call in the process.
  const page = <T>(work: (connection: Connection) => T): Promise<T> => setImmediate().then(() => use(work))
  const batcher = new Batcher((jobs) => use((open) => commitBatch(open, jobs)))

  return {
    auditKey: auditKeyOf(options),
    files: [file, keyFile],
    secret() {
      if (secret) return secret
      createPrivately(file)
      secret = readOrCreateSecret(keyFile)
      return secret
    },
    now: () => Date.now(),
    lane: () => 0,
    commit: (keys, change, hints) => batcher.commit(keys, change, hints),
    rows: (prefix) => query<Row>('SELECT * FROM state WHERE key >= ? AND key < ?', prefix, `${prefix}\u{10ffff}`),
    due: (limit) => query<DueRow>(DUE, limit),
    lines: (after, limit) =>
      page((open) => open.all<LogLine>('SELECT * FROM log WHERE id > ? ORDER BY id LIMIT ?', after, limit)),
    find: (search) => page((open) => find(open, search)),
    codeSets: async () => (await query<{ codes: string }>(codeSetsIn('log'))).map((row) => row.codes),
    count: async (event, spans) =>
      (await query<{ count: number }>(COUNT, event, JSON.stringify(spans))).map((row) => row.count),
    requireInPlace: () => use((open) => open.requireFilesInPlace()),
    async close() {
      await batcher.idle()
      disconnect()
    },
  }
}
