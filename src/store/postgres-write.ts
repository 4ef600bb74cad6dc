// Writes a batch to PostgreSQL in three steps:
// 1. Read the rows and compute the changes with no lock. That shows which keys are only read and which are written.
// 2. Lock the keys in a fixed order: shared for reading, exclusive for writing.
// 3. Read the rows again, compute the changes again if any differ, and commit.
// The locks are advisory locks on keys rather than row locks, so they also protect a row that does not exist yet.
import type { ClientBase } from 'pg'
import { type BatchPlan, type Job, keysIn, planOf, writesNothing } from './batch.ts'
import { headKey } from './chain.ts'
import { shortHash } from './line.ts'
import { type Database, sqlStateOf } from './postgres-pool.ts'
import { BEGIN } from './postgres-schema.ts'
import type { Row } from './store.ts'

const LANES = 32
/** The server's table of locks is small, so a batch is cut at this many keys. */
export const BATCH_KEYS = 512
/** A single transaction with more keys than this takes one lock, which all others wait for. */
const MAX_LOCKS = 2048
/** A plan that waited this long for its locks is made again: time has moved on, and its caller may have given up. */
const STALE_MS = 250

/** A server that stalls loses its locks before those who wait for them give up. A commit is always flushed. */
const SETTINGS = `SET LOCAL idle_in_transaction_session_timeout = '5s'; SET LOCAL lock_timeout = '8s';
  SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'`

/** Keeps our locks apart from those of another store or program in the database. */
const LOCK_NAMESPACE = "'doorward_state'::regclass::oid::int"
const WHOLE_STORE = 0
const lockOf = (key: string): number => 1 + (shortHash(key) >>> 2)

export const CLOCK = 'floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint'

const READ = `SELECT ${CLOCK} AS now,
  (SELECT coalesce(json_agg(state ORDER BY key), '[]')::text FROM doorward_state AS state WHERE key = ANY ($1)) AS rows`

const WRITE = `WITH
  put AS (
    INSERT INTO doorward_state SELECT * FROM json_populate_recordset(NULL::doorward_state, $1)
    ON CONFLICT (key) DO UPDATE SET value = excluded.value, due = excluded.due),
  removed AS (DELETE FROM doorward_state WHERE key = ANY ($2))
  INSERT INTO doorward_log SELECT * FROM json_populate_recordset(NULL::doorward_log, $3)`

/** PostgreSQL's text cannot hold NUL or half a surrogate pair, so keys are stored with JSON's escapes. */
export const escapeKey = (key: string): string => JSON.stringify(key).slice(1, -1)
export const withUnescapedKey = <Keyed extends Pick<Row, 'key'>>(row: Keyed): Keyed =>
  row.key.includes('\\') ? { ...row, key: JSON.parse(`"${row.key}"`) } : row

function lockStatement(keys: readonly string[], written: ReadonlySet<string>): string {
  const exclusive = new Map([[WHOLE_STORE, keys.length > MAX_LOCKS]])
  if (keys.length <= MAX_LOCKS) {
    for (const key of keys) exclusive.set(lockOf(key), false)
    for (const key of written) exclusive.set(lockOf(key), true)
  }
  const locks = [...exclusive].sort(([a], [b]) => a - b)
  return `SELECT count(CASE WHEN alone THEN pg_advisory_xact_lock(${LOCK_NAMESPACE}, id) ELSE pg_advisory_xact_lock_shared(${LOCK_NAMESPACE}, id) END)
    FROM unnest('{${locks.map(([id]) => id)}}'::int[], '{${locks.map(([, alone]) => alone)}}'::bool[]) AS lock (id, alone)`
}

async function apply(client: ClientBase, { rows, changes }: BatchPlan): Promise<void> {
  const put = [...rows.values()].flatMap((row) => (row ? { ...row, key: escapeKey(row.key) } : []))
  const removed = [...rows].flatMap(([key, row]) => (row ? [] : escapeKey(key)))
  await client.query(WRITE, [JSON.stringify(put), removed, JSON.stringify(changes.flatMap((change) => change.append))])
  for (const { prune } of changes)
    if (prune) await client.query('DELETE FROM doorward_log WHERE id BETWEEN $1 AND $2', [prune.from, prune.through])
}

const rowsIn = (json: string): Row[] => (JSON.parse(json) as Row[]).map(withUnescapedKey)

export class Writer {
  /** It starts in lane 0, and moves whenever it meets another writer, so servers settle in lanes of their own. */
  lane = 0
  readonly #database: Database
  #origin = Date.now() - performance.now()

  constructor(database: Database) {
    this.#database = database
  }

  /** The database's time. This machine's clock only measures how long ago it was last read. */
  now(): number {
    return Math.floor(this.#origin + performance.now())
  }

  setClock(now: number): void {
    this.#origin = now - performance.now()
  }

  async write(jobs: readonly Job[]): Promise<BatchPlan['failures']> {
    try {
      return await this.#database.use((client) => this.#transact(client, jobs))
    } catch (error) {
      // A value that the server refuses, such as an overlong key, must fail only its own job.
      if (jobs.length === 1 || !/^(22|54)/.test(sqlStateOf((error as Error).cause ?? {}) ?? '')) throw error
      const failures = new Map<Job, unknown>()
      for (const job of jobs)
        for (const [, failure] of await this.write([job]).catch((own) => [[job, own]])) failures.set(job, failure)
      return failures
    }
  }

  async #read(client: ClientBase, keys: readonly string[]): Promise<string> {
    const { now, rows } = (await client.query(READ, [keys.map(escapeKey)])).rows[0]
    this.setClock(now)
    return rows
  }

  #leaveLaneIfShared(before: string, after: string): void {
    const headIn = (json: string): string | undefined =>
      rowsIn(json).find(({ key }) => key === headKey(this.lane))?.value
    if (headIn(before) !== headIn(after)) this.lane = Math.floor(Math.random() * LANES)
  }

  async #transact(client: ClientBase, jobs: readonly Job[]): Promise<BatchPlan['failures']> {
    const keys = keysIn(jobs)
    let seen = await this.#read(client, keys)
    let plan = planOf(jobs, rowsIn(seen))
    // One statement saw the rows at one moment, which is all that a reader needs.
    if (writesNothing(plan)) return plan.failures

    // Each retry adds a key to `written`, so the loop ends.
    for (const written = new Set(plan.rows.keys()); ; ) {
      const planned = performance.now()
      await client.query(`${BEGIN}; ${SETTINGS}; ${lockStatement(keys, written)}`)
      const current = await this.#read(client, keys)
      if (current !== seen || performance.now() - planned > STALE_MS) {
        this.#leaveLaneIfShared(seen, current)
        seen = current
        plan = planOf(jobs, rowsIn(seen))
      }
      if ([...plan.rows.keys()].every((key) => written.has(key))) break
      // Upgrading a shared lock in place could deadlock.
      await client.query('ROLLBACK')
      for (const key of plan.rows.keys()) written.add(key)
    }
    await apply(client, plan)
    await this.#database.commit(client)
    return plan.failures
  }
}
