// Group commit against committing each record alone, and queries of a large log against reading all of it.
// PostgreSQL is measured too when DOORWARD_TEST_POSTGRES names a server: see test/postgres/run. RECORDS sets the log's size.
import { createHash } from 'node:crypto'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import pg from 'pg'
import { type AuditRecord, createControl, createDoor, cursorOf, type LogQuery, type Store } from '../../dist/index.js'
import { postgres } from '../../dist/postgres.js'
import { sqlite } from '../../dist/sqlite.js'
import { storedLines } from '../../src/store/log.ts'
import { transact } from '../../src/store/transaction.ts'
import { compare, median, type Row } from '../measure.ts'

const CALLERS = 64
const RECORDS = Number(process.env.RECORDS ?? 50_000)
const AT_ONCE = 2500
const DAY = 86_400_000
const SERVER = process.env.DOORWARD_TEST_POSTGRES

/** The same store, but no two transactions share a commit. */
function alone(store: Store): Store {
  let queue: Promise<unknown> = Promise.resolve()
  const commit: Store['commit'] = (keys, change) => {
    const done = queue.then(() => store.commit(keys, change))
    queue = done.catch(() => {})
    return done
  }
  return { ...store, commit }
}

async function throughput(name: string, open: () => Promise<Store>): Promise<Row> {
  const policy = { version: 1, tools: { search: { risk: 'safe', args: { query: { type: 'string' } } } } } as const
  const doors = [await open(), alone(await open())].map((store) =>
    createDoor({ policy, store, tools: { search: { run: () => 'found' } } }),
  )
  let calls = 0
  const [ours, theirs] = doors.map((door) => (): unknown => {
    const caller = async (_: unknown, i: number): Promise<void> => {
      const chat = door.conversation({ id: `chat ${i}`, user: `user ${i}` })
      const outcome = await chat.run({ tool: 'search', args: { query: `order ${calls++}` } })
      if (outcome.status !== 'ran') throw new Error(outcome.reasons[0]?.message)
    }
    return Promise.all(Array.from({ length: CALLERS }, caller))
  }) as [() => unknown, () => unknown]
  for (let warm = 0; warm < 10; warm++) await ours()
  const row = await compare(
    { job: `${CALLERS} calls at once, ${name}`, through: 'library', peer: 'each record committed alone' },
    ours,
    theirs,
    3,
  )
  for (const door of doors) await door.close()
  return row
}

/** Thirty days of calls, two records each, most of them allowed. */
async function fill(store: Store, start: number): Promise<void> {
  for (let from = 0; from < RECORDS; from += AT_ONCE) {
    const now = (): number => start + Math.floor((from / RECORDS) * 30 * DAY)
    await transact({ ...store, now }, [], (tx) => {
      for (let i = from; i < from + AT_ONCE; i++) {
        const call = i >> 1
        const [event, code] =
          call % 97 === 0 ? (['denied', 'budget'] as const) : ([i % 2 ? 'ran' : 'allowed', 'safe'] as const)
        tx.record({
          event,
          user: `user ${(call >> 4) % 500}`,
          conversation: `chat ${call >> 4}`,
          call: `call ${call}`,
          tool: `tool ${call % 12}`,
          reasons: [{ code, message: 'Because.' }],
          ...(i % 5000 === 0 && { by: 'boss' }),
        })
      }
    })
  }
}

/** The median of three tries, in microseconds. */
async function timeOf(work: () => Promise<unknown>): Promise<number> {
  const times: number[] = []
  while (times.length < 3) {
    const start = performance.now()
    await work()
    times.push((performance.now() - start) * 1000)
  }
  return median(times)
}

async function* queries(name: string, store: Store, settle?: () => Promise<unknown>): AsyncGenerator<Row> {
  const start = Date.now() - 30 * DAY
  await fill(store, start)
  await settle?.()
  const { audit, close } = createControl({ store })
  const read = async (query: LogQuery): Promise<AuditRecord[]> => {
    const found: AuditRecord[] = []
    for await (const record of audit.records(query)) found.push(record)
    return found
  }
  const midway = new Date(start + 15 * DAY)
  const cursor = cursorOf((await read({ since: midway, first: 1 }))[0] as AuditRecord)
  const pages: LogQuery[] = [
    {},
    { event: 'withheld' },
    { user: 'user 7' },
    { conversation: 'chat 7' },
    { call: 'call 7' },
    { by: 'boss' },
    { code: 'budget' },
    { before: cursor },
    { tool: 'tool 7', event: 'denied' },
    { event: 'allowed', code: 'budget' },
  ]
  const times: number[] = []
  for (const query of pages) times.push(await timeOf(() => read({ ...query, last: 50 })))
  const about = `${RECORDS.toLocaleString('en')} records, ${name}`
  const scan = { through: 'library', peer: 'a full scan', theirs: await timeOf(() => read({})) } as const
  yield { ...scan, job: `The slowest of ${pages.length} searches, ${about}`, ours: Math.max(...times) }
  const hourly = { since: new Date(start), step: DAY / 24 }
  yield { ...scan, job: `Counts by the hour, ${about}`, ours: await timeOf(() => audit.counts(hourly)) }

  const verify = async (): Promise<void> => {
    if (!(await audit.verify()).ok) throw new Error('The log does not verify')
  }
  const hashAll = async (): Promise<void> => {
    for await (const { text } of storedLines(store)) createHash('sha256').update(text).digest()
  }
  yield await compare(
    { job: `Verify ${about}`, through: 'library', peer: 'reading and hashing them', floor: true },
    verify,
    hashAll,
    3,
  )
  await close()
}

async function* onPostgres(url: string): AsyncGenerator<Row> {
  const admin = new pg.Client(url)
  await admin.connect()
  const schemas: string[] = []
  const open = async (): Promise<Store> => {
    const [schema, own] = [`bench_${crypto.randomUUID().slice(0, 8)}`, new URL(url)]
    await admin.query(`CREATE SCHEMA ${schema}`)
    schemas.push(schema)
    own.searchParams.set('options', `-csearch_path=${schema}`)
    return postgres(own.href, { secret: 'only for a benchmark' })
  }
  try {
    yield await throughput('PostgreSQL', open)
    // Autovacuum would have been by, had the log taken thirty days to write.
    const vacuum = (): Promise<unknown> => admin.query(`VACUUM ANALYZE ${schemas.at(-1)}.doorward_log`)
    yield* queries('PostgreSQL', await open(), vacuum)
  } finally {
    for (const schema of schemas) await admin.query(`DROP SCHEMA ${schema} CASCADE`)
    await admin.end()
  }
}

export async function* rows(): AsyncGenerator<Row> {
  const folder = mkdtempSync(join(tmpdir(), 'doorward-bench-'))
  const open = async (): Promise<Store> => sqlite(join(folder, `${crypto.randomUUID()}.db`))
  try {
    yield await throughput('SQLite', open)
    yield* queries('SQLite', await open())
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
  if (SERVER) yield* onPostgres(SERVER)
}
