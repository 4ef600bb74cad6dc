// The API beside a service that a team would write by hand: Hono, casbin, and one durable SQLite row for each decision.
// That service checks no types, masks nothing, chains no records and knows no retries. The client shares this process.
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { Agent, createServer, type RequestListener, request } from 'node:http'
import { createRequire } from 'node:module'
import type { AddressInfo } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { getRequestListener } from '@hono/node-server'
import { Hono } from 'hono'
import { bearerAuth } from 'hono/bearer-auth'
import Database from 'libsql'
import { createApi } from '../../dist/http.js'
import { createDoor } from '../../dist/index.js'
import { sqlite } from '../../dist/sqlite.js'
import { compare, type Row } from '../measure.ts'

const { newEnforcer, newModelFromString }: typeof import('casbin') = createRequire(import.meta.url)('casbin')

const TOKEN = crypto.randomUUID()
const TOOLS = Array.from({ length: 20 }, (_, i) => `tool_${i}`)
const MODEL = `
[request_definition]
r = tool, value
[policy_definition]
p = tool, limit
[policy_effect]
e = some(where (p.eft == allow))
[matchers]
m = r.tool == p.tool && r.value <= p.limit`

async function byHand(file: string): Promise<RequestListener> {
  const enforcer = await newEnforcer(newModelFromString(MODEL))
  await enforcer.addPolicies(TOOLS.map((tool) => [tool, '200']))
  const db = new Database(file)
  db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE log (record TEXT)')
  const insert = db.prepare('INSERT INTO log VALUES (?)')
  const app = new Hono().use(bearerAuth({ token: TOKEN })).post('/v1/:route', async (c) => {
    const call = await c.req.json()
    const decision = enforcer.enforceSync(call.tool, call.args.value) ? 'allow' : 'deny'
    if (c.req.param('route') === 'check') return c.json({ decision })
    insert.run(JSON.stringify({ ...call, decision }))
    return c.json({ status: decision === 'allow' ? 'started' : 'denied' })
  })
  return getRequestListener(app.fetch, { overrideGlobalObjects: false })
}

async function clientOf(listener: RequestListener): Promise<(route: string, callers: number) => Promise<unknown>> {
  const server = createServer(listener).listen(0, '127.0.0.1').unref()
  server.on('connection', (socket) => socket.unref())
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  const headers = { authorization: `Bearer ${TOKEN}`, 'content-type': 'application/json' }
  const options = { host: '127.0.0.1', port, method: 'POST', headers, agent: new Agent({ keepAlive: true }) }
  let sent = 0
  async function post(route: string): Promise<void> {
    const id = String(++sent)
    const call = { user: 'ana', conversation: id, id, tool: TOOLS[sent % TOOLS.length], args: { value: 50 } }
    const [response] = await once(request({ ...options, path: `/v1/${route}` }).end(JSON.stringify(call)), 'response')
    const { decision, status } = JSON.parse(await text(response))
    if (decision !== 'allow' && status !== 'started') throw new Error('Wrong decision')
  }
  return (route, callers) => Promise.all(Array.from({ length: callers }, () => post(route)))
}

export async function* rows(): AsyncGenerator<Row> {
  const folder = mkdtempSync(join(tmpdir(), 'doorward-bench-'))
  const each = <const T>(value: T): Record<string, T> => Object.fromEntries(TOOLS.map((tool) => [tool, value]))
  const door = createDoor({
    policy: { version: 1, tools: each({ risk: 'safe', args: { value: { maximum: 200 } } }) },
    tools: each({ external: true }),
    store: sqlite(join(folder, 'door.db')),
  })
  const ours = await clientOf(createApi({ door, tokens: { agents: [TOKEN] }, rate: 1e6 }).listener)
  const theirs = await clientOf(await byHand(join(folder, 'peer.db')))
  try {
    for (const route of ['check', 'start'])
      for (const callers of [1, 64])
        yield await compare(
          `POST /v1/${route}, ${callers} at once`,
          () => ours(route, callers),
          route === 'check' ? 'Hono and casbin' : 'Hono, casbin and a SQLite row',
          () => theirs(route, callers),
        )
  } finally {
    await door.close()
    rmSync(folder, { recursive: true, force: true })
  }
}
