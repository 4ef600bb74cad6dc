// The whole door: checks, limits, records and the run. A run is two durable commits (the decision, then the
// outcome), so the floor beside it is two bare inserts that are just as durable.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import Database from 'libsql'
import { type Conversation, createDoor, decide, definePolicy, memory, type Store } from '../../dist/index.js'
import { sqlite } from '../../dist/sqlite.js'
import { compare, type Row } from '../measure.ts'

const policy = definePolicy({
  version: 1,
  tools: { search: { risk: 'safe', args: { query: { type: 'string', maxLength: 200 }, limit: { type: 'integer' } } } },
})

let calls = 0
const call = (): { tool: string; args: object } => ({ tool: 'search', args: { query: `order ${calls++}`, limit: 5 } })

async function run(chat: Conversation): Promise<void> {
  const outcome = await chat.run(call())
  if (outcome.status !== 'ran') throw new Error(outcome.reasons[0]?.message)
}

async function* rowsOf(folder: string): AsyncGenerator<Row> {
  const open = (store: Store): Conversation =>
    createDoor({ policy, store, tools: { search: { run: () => 'found' } } }).conversation({ id: 'chat', user: 'ana' })
  const [inMemory, onDisk] = [open(memory()), open(sqlite(join(folder, 'door.db')))]

  const bare = new Database(join(folder, 'bare.db'))
  bare.exec('PRAGMA journal_mode = TRUNCATE; PRAGMA synchronous = FULL; CREATE TABLE log (text TEXT)')
  const insert = bare.prepare('INSERT INTO log VALUES (?)')
  const inserts = (count: number) => (): void => {
    for (let i = 0; i < count; i++) insert.run([JSON.stringify(call())])
  }
  const decision = (): unknown => decide(policy, call())
  const together = (): unknown => Promise.all(Array.from({ length: 64 }, () => run(onDisk)))

  yield await compare('chat.check, memory', () => inMemory.check(call()), 'the decision alone', decision)
  yield await compare('chat.run, memory', () => run(inMemory), 'the decision alone', decision)
  yield await compare('chat.check, SQLite', () => onDisk.check(call()), 'the decision alone', decision)
  yield await compare('chat.run, SQLite', () => run(onDisk), '2 durable inserts', inserts(2))
  yield await compare('64 chat.run at once, SQLite', together, '128 durable inserts', inserts(128))
}

export async function* rows(): AsyncGenerator<Row> {
  const folder = mkdtempSync(join(tmpdir(), 'doorward-bench-'))
  try {
    yield* rowsOf(folder)
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}
