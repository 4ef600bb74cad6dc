// Usage: node passthrough.mjs SERVER FOLDER [--guard | --ledger]. Civic's proxy in front of the filesystem server.
// With --guard, which needs tsx, a hook checks each call's tool and path, logs it twice, and screens its result.
// With --ledger, the hook keeps its state and records in ledger.ts.
import { realpathSync } from 'node:fs'
import { join, sep } from 'node:path'
import { AbstractHook, PassthroughContext } from '@civic/passthrough-mcp-server'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'

const [server, folder, guarded] = process.argv.slice(2)
const { openLog, screen } = guarded ? await import('./guards.ts') : {}
const ledger = guarded === '--ledger' && (await import('./ledger.ts')).openLedger(join(folder, 'ledger.db'))
const log = !ledger && openLog?.(join(folder, 'peer.db'))
/** The call that each request under way has started. */
const started = new Map()

class Guard extends AbstractHook {
  name = 'guard'

  async processCallToolRequest(request, { requestId }) {
    const { name, arguments: args } = request.params
    if (name !== 'read_text_file' || !realpathSync(args.path).startsWith(folder + sep)) throw new Error('Denied')
    const call = { user: 'ana', conversation: 'mcp', id: String(requestId), tool: name, args }
    if (ledger) started.set(requestId, [call, await ledger.start(call)])
    else log.write({ name, args })
    return { resultType: 'continue', request }
  }

  async processCallToolResult({ content }, { params }, { requestId }) {
    if (ledger) ledger.end(...started.get(requestId), content)
    else log.write({ name: params.name })
    started.delete(requestId)
    // The server gives its text twice, and it is screened once.
    const text = await screen(content[0].text)
    return {
      resultType: 'continue',
      response: { content: [{ type: 'text', text }], structuredContent: { content: text } },
    }
  }
}

// Its debugging lines would go to standard output.
console.log = () => {}
await new PassthroughContext(guarded ? [new Guard()] : []).connect(
  new StdioServerTransport(),
  new StdioClientTransport({ command: process.execPath, args: [server, folder], maxBufferSize: 2 ** 26 }),
)
process.stdin.on('end', () => process.exit())
