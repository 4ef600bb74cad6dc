// Group commit against committing each record alone, and queries of a large log against reading all of it.
// PostgreSQL is measured too when DOORWARD_TEST_POSTGRES names a server: see test/postgres/run. RECORDS sets the log's size.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import pg from 'pg'
import {
  type AuditRecord,
  createControl,
  createDoor,
  cursorOf,
  type LogQuery,
  memory,
  type Store,
} from '../../dist/index.js'
import { postgres } from '../../dist/postgres.js'
import { sqlite } from '../../dist/sqlite.js'
import { transact } from '../../src/store/transaction.ts'
import { compare, type Row } from '../measure.ts'

const CALLERS = 64
const RECORDS = Number(process.env.RECORDS ?? 1_000_000)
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
  for (let warm = 0; warm < 30; warm++) await ours()
  const row = await compare(`${CALLERS} callers of chat.run, ${name}`, ours, 'each record committed alone', theirs)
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

async function timeOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now()
  await work()
  return (performance.now() - start) * 1000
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
  const theirs = await timeOf(async () => {
    for await (const _ of audit.records());
  })
  const pages: LogQuery[] = [
    {},
    { event: 'denied' },
    { event: 'withheld' },
    { user: 'user 7' },
    { conversation: 'chat 7' },
    { call: 'call 7' },
    { tool: 'tool 7' },
    { by: 'boss' },
    { code: 'budget' },
    { until: midway },
    { before: cursor },
    { tool: 'tool 7', event: 'denied' },
    { event: 'allowed', code: 'budget' },
  ]
  const jobs = new Map<string, () => Promise<unknown>>([
    ...pages.map((query) => [`page of 50 ${JSON.stringify(query)}`, () => read({ ...query, last: 50 })] as const),
    ['page of 50 after a cursor', () => read({ after: cursor, first: 50 })],
    ['counts for 30 days by the hour', () => audit.counts({ since: new Date(start), step: DAY / 24 })],
  ])
  for (const [job, work] of jobs) {
    const [, ours = 0] = [await timeOf(work), await timeOf(work), await timeOf(work)].sort((a, b) => a - b)
    yield { job: `${job}, ${RECORDS} records, ${name}`, ours, peer: 'a full scan', theirs }
  }

  setFlagsFromString('--expose-gc')
  const [collect, used] = [runInNewContext('gc'), [] as string[]]
  const onProgress = ({ checked }: { checked: number }): void => {
    if (checked % (RECORDS / 4)) return
    collect()
    const { heapUsed, rss } = process.memoryUsage()
    used.push(`${heapUsed >>> 20}/${Math.round(rss / 2 ** 20)}`)
  }
  if (!(await audit.verify({ onProgress })).ok) throw new Error('The log does not verify')
  console.error(`verify, ${name}: MB of heap/resident at each quarter: ${used.join(', ')}`)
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
    if (RECORDS) yield* queries('PostgreSQL', await open(), vacuum)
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
    if (RECORDS) yield* queries('SQLite', await open())
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
  if (SERVER) yield* onPostgres(SERVER)
  if (RECORDS) yield* queries('memory', memory())
}
