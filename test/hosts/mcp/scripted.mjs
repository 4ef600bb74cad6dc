// A server that does what the JSON file named by its argument says. It reads the file at each request, and logs each call.
import { spawn } from 'node:child_process'
import { appendFileSync, readFileSync } from 'node:fs'
import { ProtocolError, Server } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'

const [file] = process.argv.slice(2)
const script = () => JSON.parse(readFileSync(file, 'utf8'))
const log = (entry) => appendFileSync(`${file}.log`, `${JSON.stringify(entry)}\n`)

function create() {
  const server = new Server({ name: 'scripted', version: '1' }, { capabilities: { tools: { listChanged: true } } })
  server.setRequestHandler('tools/list', ({ params }) => {
    const { tools, pages = { '': { tools } } } = script()
    return pages[params?.cursor ?? '']
  })
  server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
    log({ name: params.name, args: params.arguments })
    const { result = { content: [{ type: 'text', text: 'done' }] }, act, error } = script()
    if (error) throw new ProtocolError(error.code, error.message)
    if (act === 'crash') process.exit(7)
    if (act === 'junk') console.log('Listening on port 3000\n{"not": "a message"}')
    if (act === 'env') return { content: [{ type: 'text', text: JSON.stringify(process.env) }] }
    if (act === 'announce') await server.sendToolListChanged()
    if (act === 'hang') {
      const helper = spawn(process.execPath, ['-e', 'setTimeout(() => {}, 60000)'], { stdio: 'ignore' })
      process.on('SIGTERM', () => {})
      log({ pids: [process.pid, helper.pid] })
      await new Promise((resolve) => mcpReq.signal.addEventListener('abort', resolve))
      log({ cancelled: true })
    }
    return result
  })
  return server
}

serveStdio(create, { legacy: script().modern ? 'reject' : 'serve' })
