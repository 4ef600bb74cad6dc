// A tool call through the whole door: checks, limits, records and the run. On disk it is two durable commits, the
// decision and then the outcome, so the floor beside it is two bare commits that are just as durable.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Annotation, Command, interrupt, MemorySaver, START, StateGraph } from '@langchain/langgraph'
import { DatabaseSync, enhance } from '@photostructure/sqlite'
import {
  type Call,
  type Conversation,
  createDoor,
  decide,
  definePolicy,
  memory,
  type Outcome,
  type RunOptions,
  type Store,
} from '../../dist/index.js'
import { sqlite } from '../../dist/sqlite.js'
import { compare, compareWarm, type Match, type Row, SHORT_WARM_MS } from '../measure.ts'

const args = { query: { type: 'string', maxLength: 200 }, limit: { type: 'integer' } } as const
const policy = definePolicy({
  version: 1,
  tools: { search: { risk: 'safe', args }, download: { risk: 'safe', args }, refund: { risk: 'dangerous', args } },
})
const LARGE = Array.from({ length: 100_000 }, (_, i) => `Parcel ${i} left the warehouse and was signed for.`).join('\n')
const tools = { search: { run: () => 'found' }, download: { run: () => LARGE }, refund: { run: () => 'refunded' } }

let calls = 0
const call = (tool = 'search'): Call => ({ tool, args: { query: `order ${calls++}`, limit: 5 } })
const floor = (job: string, peer: string): Match => ({ job, through: 'library', peer, floor: true })
const open = (store: Store): Conversation => createDoor({ policy, store, tools }).conversation({ id: 'c', user: 'ana' })

function expectRan({ status, reasons }: Outcome): void {
  if (status !== 'ran') throw new Error(reasons[0]?.message)
}

const run = (chat: Conversation, tool?: string, options?: RunOptions): Promise<void> =>
  chat.run(call(tool), options).then(expectRan)

async function startAndReport(chat: Conversation): Promise<void> {
  const started = await chat.start(call())
  expectRan(started.status === 'started' ? await chat.report(started.handle, { result: 'found' }) : started)
}

function approval(): Promise<Row> {
  const door = createDoor({ policy, store: memory(), tools })
  const ours = async (): Promise<void> => {
    const chat = door.conversation({ id: `chat ${calls}`, user: 'ana' })
    const outcome = await chat.run(call('refund'))
    const id = outcome.status === 'pending' ? outcome.approval.id : ''
    await door.approve(id, { by: 'bo' })
    expectRan(await chat.resume(id))
  }
  const graph = new StateGraph(Annotation.Root({ call: Annotation<Call>(), result: Annotation<string>() }))
    .addNode('refund', (state) => ({ result: interrupt(state.call) ? tools.refund.run() : 'declined' }))
    .addEdge(START, 'refund')
    .compile({ checkpointer: new MemorySaver() })
  const theirs = async (): Promise<void> => {
    const config = { configurable: { thread_id: `chat ${calls}` } }
    await graph.invoke({ call: call('refund') }, config)
    const { result } = await graph.invoke(new Command({ resume: true }), config)
    if (result !== 'refunded') throw new Error('The graph did not resume')
  }
  const job = 'Pause a call, approve it and resume, in memory'
  return compareWarm({ job, through: 'library', peer: "LangGraph's interrupt" }, ours, theirs)
}

/** Gives work that commits `rows` calls, and then as many results. */
function bareStore(file: string): (rows?: number, result?: string) => () => void {
  const database = enhance(new DatabaseSync(file))
  database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE log (text TEXT)')
  const insert = database.prepare('INSERT INTO log VALUES (?)')
  const commit = database.transaction((rows: number, value: unknown) => {
    for (let row = 0; row < rows; row++) insert.run(JSON.stringify(value))
  })
  return (rows = 1, result = 'found') =>
    () => {
      commit(rows, call())
      commit(rows, result)
    }
}

async function* rowsIn(folder: string): AsyncGenerator<Row> {
  const [inMemory, onDisk] = [open(memory()), open(sqlite(join(folder, 'door.db')))]
  const bare = bareStore(join(folder, 'bare.db'))
  const decision = (): unknown => decide(policy, call())
  const together = (): unknown => Promise.all(Array.from({ length: 64 }, () => run(onDisk)))
  const commits = 'two durable commits'

  yield await compareWarm(
    floor('Check a call, in memory', 'the decision alone'),
    () => inMemory.check(call()),
    decision,
  )
  yield await compareWarm(floor('Run a call, in memory', 'the decision alone'), () => run(inMemory), decision)
  yield await compareWarm(floor('Run a call, on SQLite', commits), () => run(onDisk), bare())
  yield await compareWarm(
    floor('Start and report a call, on SQLite', commits),
    () => startAndReport(onDisk),
    bare(),
    SHORT_WARM_MS,
  )
  yield await compareWarm(floor('Run 64 calls at once, on SQLite', commits), together, bare(64), SHORT_WARM_MS)
  await Promise.all(Array.from({ length: 1000 }, () => onDisk.run(call('refund'))))
  const rejoin = (): unknown => run(onDisk, 'search', { rejoin: true })
  yield await compareWarm(floor('Run with `rejoin` while 1,000 calls wait', commits), rejoin, bare(), SHORT_WARM_MS)
  yield await compare(floor('Run a call that returns 5 MB', commits), () => run(onDisk, 'download'), bare(1, LARGE), 3)
  // Last, since LangGraph turns on async hooks, which slow every promise in the process.
  yield await approval()
}

export async function* rows(): AsyncGenerator<Row> {
  const folder = mkdtempSync(join(tmpdir(), 'doorward-bench-'))
  try {
    yield* rowsIn(folder)
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}
