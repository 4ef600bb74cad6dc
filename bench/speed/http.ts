// `doorward serve` beside the same routes written by hand. Each server has a process of its own, and the client writes
// to bare sockets, so that it costs far less than either.
import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { connect } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { compare, isWanted, type Row, SHORT_WARM_MS, warmUp } from '../measure.ts'

const TOKENS = { agent: crypto.randomUUID(), approver: crypto.randomUUID() }
const TOOLS = Array.from({ length: 20 }, (_, i) => `tool_${i}`)
const CALLERS = 64
const NOTE = 'Write to kim@example.com: the harbour office opens at nine, and the ferry timetable changes in spring.\n'
const LONG = NOTE + 'The pilot boat leaves from the north quay, unless the wind has turned by noon.\n'.repeat(13_000)

/** Sends one request on an open connection. It gives the body, which must hold `expected`. */
type Send = (route: string, body: object | undefined, expected: string) => Promise<string>

function connection(port: number, approver: string): Send {
  const socket = connect({ host: '127.0.0.1', port, noDelay: true }).setEncoding('latin1').unref()
  let onBody = (_: string): void => {}
  let onError = (_: Error): void => {}
  let received = ''
  let length: number | undefined
  socket.on('error', (error) => onError(error)).on('close', () => onError(new Error('The server hung up.')))
  socket.on('data', (chunk: string) => {
    received += chunk
    if (length === undefined) {
      const end = received.indexOf('\r\n\r\n')
      if (end < 0) return
      length = Number(/content-length: (\d+)/i.exec(received)?.[1])
      received = received.slice(end + 4)
    }
    if (received.length < length) return
    onBody(received)
    received = ''
    length = undefined
  })
  return async (route, body, expected) => {
    const json = body ? JSON.stringify(body) : ''
    socket.write(
      `${body ? 'POST' : 'GET'} /v1/${route} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n` +
        `Authorization: Bearer ${body ? TOKENS.agent : approver}\r\nContent-Length: ${json.length}\r\n\r\n${json}`,
    )
    const answer = await new Promise<string>((resolve, reject) => {
      onBody = resolve
      onError = reject
    })
    if (answer.includes(expected)) return answer
    throw new Error(`/v1/${route} answered ${answer.slice(0, 300)}`)
  }
}

let calls = 0
function newCall(): { user: string; conversation: string; id: string; tool: string | undefined; args: object } {
  const id = String(++calls)
  return { user: 'ana', conversation: id, id, tool: TOOLS[calls % TOOLS.length], args: { value: 50 } }
}
const newTalk = (): object => ({ user: 'ana', conversation: String(++calls) })

const check = (send: Send): Promise<unknown> => send('check', newCall(), '"allow"')
const start = (send: Send): Promise<unknown> => send('start', newCall(), '"started"')
const screen = (value: string) => (send: Send) => send('screen', { ...newTalk(), value }, 'EMAIL')
const readLog = (send: Send): Promise<unknown> => send('log', undefined, '"records"')

async function startAndReport(send: Send): Promise<void> {
  const { user, conversation, ...call } = newCall()
  const { handle } = JSON.parse(await send('start', { user, conversation, ...call }, '"started"'))
  await send('report', { user, conversation, handle, result: NOTE }, 'EMAIL')
}

async function promptAndAnswer(send: Send): Promise<void> {
  const { handle } = JSON.parse(await send('prompt', { ...newTalk(), input: NOTE }, 'EMAIL'))
  await send('answer', { handle, text: 'I have noted the new times.', stop: 'done' }, '"answered"')
}

const GUARDED = 'Hono, Mastra, secretlint, aidefence'
const STATELESS = 'Hono, casbin, with no stored state'
const ONE_ROW = 'Hono, casbin, one unmasked SQLite row'
const KEEPING = `${GUARDED}, casbin, a chained log`

/** The first peer does the least that answers the request. The second also keeps state and records: see peers/ledger.ts. */
const JOBS: [job: string, callers: number, work: (send: Send) => Promise<unknown>, peer: string, keeping?: string][] = [
  ['Check a call', 1, check, STATELESS, 'Hono, casbin, state in SQLite'],
  ['Check a call', CALLERS, check, STATELESS, 'Hono, casbin, state in SQLite'],
  ['Start a call', 1, start, ONE_ROW, KEEPING],
  ['Start a call', CALLERS, start, ONE_ROW, KEEPING],
  ['Start and report', CALLERS, startAndReport, `${GUARDED}, casbin, unindexed SQLite rows`, KEEPING],
  ['Prompt and answer', CALLERS, promptAndAnswer, `${GUARDED}, unindexed SQLite rows`, KEEPING],
  ['Screen 100 B', CALLERS, screen(NOTE), `${GUARDED}, with nothing stored`, KEEPING],
  ['Screen 1 MB', 1, screen(LONG), `${GUARDED}, with nothing stored`],
  ['Read 100 records', 1, readLog, 'Hono, a query of short rows', 'Hono, a query of a chained log'],
]

function launch(args: string[]): ChildProcess {
  const env = { DOORWARD_AGENT_TOKEN: TOKENS.agent, DOORWARD_APPROVERS: `ana=${TOKENS.approver}` }
  return spawn(process.execPath, args, { env, stdio: ['ignore', 'pipe', 'inherit'] })
}

async function portOf({ stdout }: ChildProcess): Promise<number> {
  return Number(/127\.0\.0\.1:(\d+)/.exec(String(await once(stdout as NodeJS.ReadableStream, 'data')))?.[1])
}

/** Connections for one job: a server closes those that lie idle. */
function load(port: number, approver: string, callers: number, work: (send: Send) => unknown): () => Promise<unknown> {
  const connections = Array.from({ length: callers }, () => connection(port, approver))
  return () => Promise.all(connections.map(work))
}

export async function* rows(): AsyncGenerator<Row> {
  const folder = mkdtempSync(join(tmpdir(), 'doorward-bench-'))
  const policy = join(folder, 'doorward.json')
  const entry = { risk: 'safe', args: { value: { maximum: 200 } } }
  writeFileSync(policy, JSON.stringify({ version: 1, tools: Object.fromEntries(TOOLS.map((tool) => [tool, entry])) }))
  const flags = ['--policy', policy, '--store', join(folder, 'door.db'), '--port', '0', '--rate', '1000000']
  const servers = [
    launch(['dist/cli.js', 'serve', ...flags]),
    launch(['--import', 'tsx', 'bench/peers/hono.ts', folder, TOKENS.agent, ...TOOLS]),
    launch(['--import', 'tsx', 'bench/peers/hono-ledger.ts', folder, TOKENS.agent, ...TOOLS]),
  ]
  try {
    const [ourPort = 0, theirPort = 0, keepingPort = 0] = await Promise.all(servers.map(portOf))
    const warmed = new Set<unknown>()
    for (const [job, callers, work, peer, keeping] of JOBS) {
      const ours = load(ourPort, TOKENS.approver, callers, work)
      const match = { job: callers > 1 ? `${job}, ${callers} at once` : job, through: 'HTTP', peer } as const
      const peers = new Map([[peer, load(theirPort, TOKENS.agent, callers, work)]])
      if (keeping) peers.set(keeping, load(keepingPort, TOKENS.agent, callers, work))
      if (isWanted(match)) {
        await warmUp([ours, ...peers.values()], warmed.has(work) ? SHORT_WARM_MS : undefined)
        warmed.add(work)
      }
      for (const [name, side] of peers) yield await compare({ ...match, peer: name }, ours, side)
    }
  } finally {
    await Promise.all(servers.map((server) => server.kill() && once(server, 'close')))
    rmSync(folder, { recursive: true })
  }
}
