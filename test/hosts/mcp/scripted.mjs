// A server that does what the JSON file named by its argument says. It reads the file at each request, and logs each call.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, readFileSync } from 'node:fs'
import { ProtocolError, Server } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'

const [file] = process.argv.slice(2)
const script = () => JSON.parse(readFileSync(file, 'utf8'))
const log = (entry) => appendFileSync(`${file}.log`, `${JSON.stringify(entry)}\n`)

function create() {
  const server = new Server(
    { name: 'scripted', version: '1' },
    { capabilities: { tools: { listChanged: true }, logging: {} } },
  )
  server.setRequestHandler('tools/list', ({ params }) => {
    const { tools, pages = { '': { tools } }, endless } = script()
    if (endless) return { tools, nextCursor: crypto.randomUUID() }
    if (script().logLists) log({ listed: true })
    return pages[params?.cursor ?? '']
  })
  server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
    log({ name: params.name, args: params.arguments })
    const { result = { content: [{ type: 'text', text: 'done' }] }, act, error, print = [] } = script()
    if (error) throw new ProtocolError(error.code, error.message)
    // Raw output, as [text, times]. In the text, $ID is this request's id and $N counts the times.
    for (const [text, times = 1] of print)
      for (let n = 0; n < times; n++)
        if (!process.stdout.write(text.replaceAll('$ID', mcpReq.id).replaceAll('$N', n)))
          await once(process.stdout, 'drain')
    if (act === 'deaf') await new Promise(() => process.stdin.pause() && setInterval(() => {}, 1000))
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
