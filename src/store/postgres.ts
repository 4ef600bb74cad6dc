// The store in a PostgreSQL database.
import { DoorwardError } from '../base/error.ts'
import { requireKnown } from '../base/misuse.ts'
import { Batcher } from './batch.ts'
import type { FoundLine, LogLine } from './line.ts'
import { Database } from './postgres-pool.ts'
import { BATCH_KEYS, CLOCK, escapeKey, Writer, withUnescapedKey } from './postgres-write.ts'
import { codeSetsIn, searchIn } from './sql.ts'
import { auditKeyOf, type DueRow, type Row, type Store, type StoreOptions, secretOf } from './store.ts'

export interface PostgresOptions extends StoreOptions {
  /** The most connections that this process opens, one of which writes. At least 2. Default: 4. */
  readonly connections?: number | undefined
  /** With false, a database that holds no store is an error. Default: its tables are created. */
  readonly create?: boolean | undefined
}

const ROWS = 'SELECT * FROM doorward_state WHERE key >= $1 AND key < $2 ORDER BY key'
const DUE = `SELECT ${CLOCK} AS now, (SELECT coalesce(json_agg(soonest ORDER BY due), '[]') FROM (
  SELECT key, due, octet_length(value) AS size FROM doorward_state WHERE due IS NOT NULL ORDER BY due LIMIT $1) AS soonest) AS rows`
const COUNT = `SELECT (SELECT count(*) FROM doorward_log WHERE event = $1 AND at >= start AND at < stop) AS count
  FROM unnest($2::bigint[], $3::bigint[]) WITH ORDINALITY AS span (start, stop, place) ORDER BY place`

/** A store in a PostgreSQL database, which any number of servers may share. It connects on first use. */
export function postgres(url: string, options: PostgresOptions = {}): Store {
  requireKnown(options, ['auditKey', 'secret', 'connections', 'create'], 'A PostgreSQL store')
  const { connections = 4, create = true, ...common } = options
  if (!Number.isInteger(connections) || connections < 2)
    throw new DoorwardError('bad-store', '`connections` must be a whole number, 2 or more.')
  // Two pools, so that slow searches of the log never hold up a decision.
  const [writing, reading] = [new Database(url, 1, create), new Database(url, connections - 1, create)]
  const secret = secretOf(common)
  if (!secret)
    throw new DoorwardError(
      'no-secret',
      'A PostgreSQL store needs DOORWARD_SECRET, the same on every server. For a new store, make one with: openssl rand -hex 32',
    )
  const writer = new Writer(writing)
  const batcher = new Batcher((jobs) => writer.write(jobs), BATCH_KEYS)
  const query = <Result>(sql: string, ...parameters: unknown[]): Promise<Result[]> =>
    reading.use(async (client) => (await client.query(sql, parameters)).rows)

  return {
    auditKey: auditKeyOf(common),
    secret: () => secret,
    now: () => writer.now(),
    lane: () => writer.lane,
    commit: (keys, change) => batcher.commit(keys, change),
    rows: async (prefix) =>
      (await query<Row>(ROWS, escapeKey(prefix), `${escapeKey(prefix)}\u{10ffff}`)).map(withUnescapedKey),
    async due(limit) {
      const [found] = await query<{ now: number; rows: DueRow[] }>(DUE, limit)
      if (found) writer.setClock(found.now)
      return found?.rows.map(withUnescapedKey) ?? []
    },
    lines: (after, limit) =>
      query<LogLine>('SELECT * FROM doorward_log WHERE id > $1 ORDER BY id LIMIT $2', after, limit),
    find: (search) => query<FoundLine>(...searchIn('doorward_log', '$', search)),
    codeSets: async () => (await query<{ codes: string }>(codeSetsIn('doorward_log'))).map((row) => row.codes),
    async count(event, spans) {
      const ends = [0, 1].map((end) => spans.map((span) => span[end]))
      return (await query<{ count: number }>(COUNT, event, ...ends)).map((row) => row.count)
    },
    async close() {
      await batcher.idle()
      await Promise.all([writing.close(), reading.close()])
    },
  }
}
