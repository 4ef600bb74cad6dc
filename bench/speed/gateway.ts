// The latency that the gateway adds, beside LiteLLM and Portkey with a regex guard each. Doorward has masking, scanning, a
// rule and its durable log on. Neither peer stores anything, restores a value or scans.
// The provider is scripted, and the time that it takes alone is subtracted from both sides.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { isWanted, median, type Row, warmUp } from '../measure.ts'
import { litellm, portkey, type StartedGateway } from '../peers/gateways/start.ts'

type Target = Pick<StartedGateway, 'path' | 'headers'> & { readonly port: number }
/** Sends the next request of one client. */
type Client = () => Promise<unknown>

const TOKEN = crypto.randomUUID()
const POLICY = `version: 1
tools:
  refund:
    risk: sensitive
    args: { amount: { type: number, is: amount } }
    rules:
      large: { when: args.amount > 50, then: ask }
`
const TOOLS = [
  { type: 'function', function: { name: 'refund', parameters: { properties: { amount: { type: 'number' } } } } },
]
const PROSE = 'The pilot boat leaves from the north quay, unless the wind has turned by noon. '
const WORDS = PROSE.split(/(?<= )/)
const LAST = 'Goodbye.'
/** More would let the history of a fast side grow far beyond its size. */
const MOST_IN_ROUND = 10
const MOST_BEFORE_RENEWAL = 100
const OPEN_STREAMS = 1000
/** The sides take turns, so that a busy machine slows all alike. The first round is not counted. */
const [WARM_ROUNDS, ROUNDS, ROUND_MS] = [1, 10, 200]

/** The first job warms the code that all requests share. */
const [FIRST_WARM_MS, LATER_WARM_MS] = [20_000, 8000]

const HEAD = { id: 'chatcmpl-1', created: 1, model: 'm' }
const chunk = (delta: object, finish_reason: string | null = null): string =>
  `data: ${JSON.stringify({ ...HEAD, object: 'chat.completion.chunk', choices: [{ index: 0, delta, finish_reason }] })}\n\n`
const CHUNKS = Array.from({ length: 499 }, (_, at) => chunk({ content: WORDS[at % WORDS.length] }))
const END = `${chunk({ content: LAST })}${chunk({}, 'stop')}data: [DONE]\n\n`
const WHOLE = JSON.stringify({
  ...HEAD,
  object: 'chat.completion',
  choices: [{ index: 0, message: { role: 'assistant', content: LAST }, finish_reason: 'stop' }],
  usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 },
})

/** The streams that the provider keeps open. */
const open: ServerResponse[] = []
let sawAddress = false

async function answer(asked: IncomingMessage, response: ServerResponse): Promise<void> {
  const body = await text(asked)
  sawAddress = body.slice(-2000).includes('kim@')
  if (!/"stream": ?true/.test(body))
    return void response.writeHead(200, { 'content-type': 'application/json' }).end(WHOLE)
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  const staysOpen = body.includes('Stay open')
  for (const one of staysOpen ? CHUNKS.slice(0, 50) : CHUNKS) response.write(one)
  if (staysOpen) open.push(response)
  else response.end(END)
}

async function post({ port, path, headers }: Target, body: object): Promise<IncomingMessage> {
  const options = { method: 'POST', headers: { ...headers, 'content-type': 'application/json' } }
  const sent = request(`http://127.0.0.1:${port}${path}/chat/completions`, options)
  return (await once(sent.end(JSON.stringify({ model: 'm', tools: TOOLS, ...body })), 'response'))[0]
}

async function send(target: Target, body: object): Promise<void> {
  const reply = await text(await post(target, body))
  if (!reply.includes(LAST)) throw new Error(`Port ${target.port} answered ${reply.slice(0, 300)}`)
}

let questions = 0
const question = (): object => ({ role: 'user', content: `Question ${questions++}: when does kim@example.com sail?` })

/** A conversation of 200 messages, which grows by a question and its answer with each request. */
function longConversation(target: Target): Client {
  const messages: object[] = Array.from({ length: 200 }, (_, at) => ({
    role: at % 2 ? 'assistant' : 'user',
    content: `Note ${questions++}. ${PROSE.repeat(13)}`,
  }))
  return async () => {
    messages.push(question())
    await send(target, { messages })
    messages.push({ role: 'assistant', content: LAST })
  }
}

const JOBS: [job: string, clientOf: (target: Target) => Client][] = [
  ['Latency added to a small request', (target) => () => send(target, { messages: [question()] })],
  ['Latency added to a stream of 500 chunks', (target) => () => send(target, { messages: [question()], stream: true })],
  ['Latency added to a history of 200 KB', longConversation],
]

/** A client that starts again every few requests. */
function renewing(newClient: () => Client): Client {
  let [client, sent] = [newClient(), 0]
  return () => {
    if (++sent % MOST_BEFORE_RENEWAL === 0) client = newClient()
    return client()
  }
}

/** The median time of each client's request, in microseconds. */
async function timesOf(clients: readonly Client[]): Promise<number[]> {
  const times = clients.map((): number[] => [])
  for (let round = -WARM_ROUNDS; round < ROUNDS; round++)
    for (const [at, client] of clients.entries())
      for (
        let sent = 0, until = performance.now() + ROUND_MS;
        sent < MOST_IN_ROUND && performance.now() < until;
        sent++
      ) {
        const start = performance.now()
        await client()
        if (round >= 0) times[at]?.push((performance.now() - start) * 1000)
      }
  return times.map(median)
}

function doorward(port: number, provider: string, folder: string): StartedGateway {
  const policy = join(folder, 'doorward.yaml')
  writeFileSync(policy, POLICY)
  const flags = ['--policy', policy, '--store', join(folder, 'door.db'), '--port', String(port), '--openai', provider]
  const child = spawn(process.execPath, ['dist/cli.js', 'serve', ...flags], {
    env: { DOORWARD_AGENT_TOKEN: TOKEN },
    stdio: ['ignore', 'ignore', 'inherit'],
  })
  return { child, path: '/openai/v1', headers: { authorization: `Bearer ${TOKEN}` } }
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}

/** Waits until the gateway answers, and checks that its guard is on. */
async function requireMasking(target: Target & StartedGateway): Promise<void> {
  for (;;) {
    const error = await send(target, { messages: [question()] }).catch((thrown) => thrown)
    if (!error) break
    if (error.code !== 'ECONNREFUSED' || target.child.exitCode !== null) throw error
    await sleep(250)
  }
  if (sawAddress) throw new Error(`The gateway on port ${target.port} let an address through.`)
}

/** It is no race against a peer, so it is printed beside the table. It reads the memory from Linux's /proc. */
async function reportOpenStreams(target: Target & StartedGateway): Promise<void> {
  const resident = (): number =>
    Math.round(Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${target.child.pid}/status`, 'utf8'))?.[1]) / 1024)
  const before = resident()
  const replies: Promise<string>[] = []
  for (let at = 0; at < OPEN_STREAMS; at++)
    replies.push(text(await post(target, { messages: [{ role: 'user', content: `Stay open ${at}.` }], stream: true })))
  const during = resident()
  for (const response of open.splice(0)) response.end(END)
  const finished = (await Promise.all(replies)).filter((reply) => reply.includes(LAST)).length
  console.error(
    `${OPEN_STREAMS} open streams: ${before} MiB resident before, ${during} MiB with all open; ${finished} finished.`,
  )
}

export async function* rows(): AsyncGenerator<Row> {
  const folder = mkdtempSync(join(tmpdir(), 'doorward-bench-'))
  const provider = createServer(answer).listen(0, '127.0.0.1')
  await once(provider, 'listening')
  const direct = { port: (provider.address() as AddressInfo).port, path: '/v1', headers: {} }
  const jobs = JOBS.filter(([job]) => isWanted({ job, through: 'HTTP', peer: '' }))
  const started: (Target & StartedGateway)[] = []
  try {
    for (const start of jobs.length > 0 ? [doorward, litellm, portkey] : [doorward]) {
      const port = await freePort()
      started.push({ ...start(port, `http://127.0.0.1:${direct.port}/v1`, folder), port })
    }
    for (const target of started) await requireMasking(target)
    for (const [job, clientOf] of jobs) {
      // Each side warms up on conversations of its own, so that the timed ones start at their stated size.
      await warmUp(
        [direct, ...started].map((target) => renewing(() => clientOf(target))),
        job === jobs[0]?.[0] ? FIRST_WARM_MS : LATER_WARM_MS,
      )
      const [alone = 0, ours = 0, ...others] = await timesOf([direct, ...started].map(clientOf))
      for (const [at, peer] of ['LiteLLM, regex guard', 'Portkey, regex guard'].entries())
        yield { job, through: 'HTTP', peer, ours: ours - alone, theirs: (others[at] ?? 0) - alone }
    }
    if (started[0] && isWanted({ job: 'Open streams', through: 'HTTP', peer: '' })) await reportOpenStreams(started[0])
  } finally {
    await Promise.all(started.map(({ child }) => child.kill() && once(child, 'close')))
    provider.close().closeAllConnections()
    rmSync(folder, { recursive: true })
  }
}
