// Fails if a check that passes directly does not pass through the proxy. The suite speaks only HTTP, so a relay
// that changes no message carries each of its sessions to a `doorward mcp` of its own.
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createServer as createHttpServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js'
import { createServer, TOOL_NAMES } from './server.mjs'

const here = (path) => join(import.meta.dirname, path)
const folder = mkdtempSync(join(tmpdir(), 'doorward-conformance-'))
const policy = join(folder, 'doorward.json')
const REQUESTS = `resources/read resources/subscribe resources/unsubscribe prompts/get completion/complete
  sampling/createMessage elicitation/create`.split(/\s+/)
const tools = Object.fromEntries([...TOOL_NAMES, ...REQUESTS].map((name) => [name, { risk: 'safe' }]))
writeFileSync(policy, JSON.stringify({ version: 1, tools }))

/** Gives the address. `attach` puts something behind each new session. */
async function listen(attach) {
  const sessions = new Map()
  const http = createHttpServer(async (request, response) => {
    if (!request.headers.host.startsWith('127.0.0.1:')) return response.writeHead(403).end()
    let transport = sessions.get(request.headers['mcp-session-id'])
    if (!transport) {
      transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (id) => sessions.set(id, transport),
      })
      await attach(transport)
    }
    await transport.handleRequest(request, response)
  }).listen(0, '127.0.0.1')
  await once(http, 'listening')
  return `http://127.0.0.1:${http.address().port}/mcp`
}

/** The suite leaves its sessions open, and uses one at a time. */
let current
const direct = await listen((transport) => createServer().connect(transport))
const proxied = await listen(async (outer) => {
  await current?.close()
  const args = [here('../../dist/cli.js'), 'mcp', '--policy', policy, '--by', 'suite', '--url', direct]
  const inner = new StdioClientTransport({ command: process.execPath, args })
  const open = new Set()
  outer.onmessage = (message) => {
    if ('method' in message && 'id' in message) open.add(message.id)
    inner.send(message)
  }
  inner.onmessage = (message) => {
    if (!('method' in message)) open.delete(message.id)
    outer.send(message, 'method' in message ? { relatedRequestId: [...open].at(-1) } : {}).catch(() => {})
  }
  current = inner
  await inner.start()
})

/** The ids of the checks that passed, and of those that failed. */
async function run(url, name) {
  const output = join(folder, name)
  const words = [
    here('node_modules/@modelcontextprotocol/conformance/dist/index.js'),
    'server',
    '--suite',
    'all',
    '--url',
    url,
    '-o',
    output,
  ]
  await once(spawn(process.execPath, words, { stdio: ['ignore', 'ignore', 'inherit'] }), 'close')
  const checks = readdirSync(output).flatMap((scenario) =>
    JSON.parse(readFileSync(join(output, scenario, 'checks.json'), 'utf8')),
  )
  const failed = checks.filter(({ status }) => status === 'FAILURE')
  const passed = checks.filter(({ status }) => status === 'SUCCESS').map(({ id }) => id)
  console.log(`${name}: ${passed.length} checks passed, ${failed.length} failed`)
  for (const { id, errorMessage } of failed) console.log(`  ${id}: ${errorMessage}`)
  return { passed, failed: failed.map(({ id }) => id) }
}

const [expected, got] = [await run(direct, 'direct'), await run(proxied, 'proxied')]
const lost = [
  ...expected.passed.filter((id) => !got.passed.includes(id)),
  ...got.failed.filter((id) => !expected.failed.includes(id)),
]
if (lost.length > 0) console.log(`Lost through the proxy: ${lost.join(', ')}`)
await current?.close()
rmSync(folder, { recursive: true })
process.exit(lost.length > 0 || expected.passed.length === 0 ? 1 : 0)
