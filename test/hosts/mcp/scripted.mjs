// A server that does what the JSON file named by its argument says. It reads the file at each request, and logs each call.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, readFileSync } from 'node:fs'
import { createInterface } from 'node:readline'

const [file] = process.argv.slice(2)
const script = () => JSON.parse(readFileSync(file, 'utf8'))
const log = (entry) => appendFileSync(`${file}.log`, `${JSON.stringify(entry)}\n`)

const serverInfo = { name: 'scripted', version: '1' }
const capabilities = { tools: { listChanged: true }, logging: {} }

function listTools(params) {
  const { tools, pages = { '': { tools } }, endless, logLists } = script()
  if (endless) return { tools, nextCursor: crypto.randomUUID() }
  if (logLists) log({ listed: true })
  return pages[params?.cursor ?? '']
}

async function callTool(params, { id, signal }, announceChange) {
  log({ name: params.name, args: params.arguments })
  const { result = { content: [{ type: 'text', text: 'done' }] }, act, error, print = [] } = script()
  if (error) throw error
  // Raw output, as [text, times]. In the text, $ID is this request's id and $N counts the times.
  for (const [text, times = 1] of print)
    for (let n = 0; n < times; n++)
      if (!process.stdout.write(text.replaceAll('$ID', id).replaceAll('$N', n))) await once(process.stdout, 'drain')
  if (act === 'deaf') await new Promise(() => process.stdin.pause() && setInterval(() => {}, 1000))
  if (act === 'crash') process.exit(7)
  if (act === 'junk') console.log('Listening on port 3000\n{"not": "a message"}')
  if (act === 'env') return { content: [{ type: 'text', text: JSON.stringify(process.env) }] }
  if (act === 'announce') await announceChange()
  if (act === 'hang') {
    const helper = spawn(process.execPath, ['-e', 'setTimeout(() => {}, 60000)'], { stdio: 'ignore' })
    process.on('SIGTERM', () => {})
    log({ pids: [process.pid, helper.pid] })
    await once(signal, 'abort')
    log({ cancelled: true })
  }
  return result
}

/** The SDK takes eight times as long as Node to start, and hundreds of tests start this server. */
function serveWithoutSdk() {
  const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
  const running = new Map()
  const handlers = {
    initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities, serverInfo }),
    ping: () => ({}),
    'logging/setLevel': () => ({}),
    'tools/list': listTools,
    'tools/call': (params, request) =>
      callTool(params, request, () => send({ method: 'notifications/tools/list_changed' })),
  }
  createInterface(process.stdin).on('line', async (line) => {
    const { id, method, params } = JSON.parse(line)
    if (method === 'notifications/cancelled') running.get(params.requestId)?.abort()
    if (id === undefined || !method) return
    if (!handlers[method]) return send({ id, error: { code: -32601, message: 'Method not found' } })
    const { signal } = running.set(id, new AbortController()).get(id)
    try {
      const result = await handlers[method](params, { id, signal })
      if (!signal.aborted) send({ id, result })
    } catch ({ code, message }) {
      send({ id, error: { code, message } })
    }
  })
}

/** Speaks only the protocol of 2026-07-28. */
async function serveModern() {
  const { Server } = await import('@modelcontextprotocol/server')
  const { serveStdio } = await import('@modelcontextprotocol/server/stdio')
  function create() {
    const server = new Server(serverInfo, { capabilities })
    server.setRequestHandler('tools/list', ({ params }) => listTools(params))
    server.setRequestHandler('tools/call', ({ params }, { mcpReq }) =>
      callTool(params, mcpReq, () => server.sendToolListChanged()),
    )
    return server
  }
  serveStdio(create, { legacy: 'reject' })
}

if (script().modern) await serveModern()
else serveWithoutSdk()
