// Run by test/package/install: drafts a policy with the command that its argument names, and makes one call through the printed entry.
import { match } from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { mkdtempSync, writeFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'

const server = fileURLToPath(import.meta.resolve('@modelcontextprotocol/server-filesystem/dist/index.js'))
const cwd = mkdtempSync('mcp-')
writeFileSync(`${cwd}/app.conf`, 'password: correct-horse-42\n')
const printed = execFileSync(process.argv[2], ['init', '--mcp', '--', process.execPath, server, '.'], {
  cwd,
  encoding: 'utf8',
})

const client = new Client({ name: 'installed', version: '1' })
await client.connect(new StdioClientTransport(JSON.parse(printed.slice(printed.indexOf('{'))).mcpServers.doorward))
const { content } = await client.callTool({ name: 'read_text_file', arguments: { path: 'app.conf' } })
await client.close()
match(content[0].text, /^password: \[SECRET_\w+\]\n$/)
