// A hook judges a call to an MCP server by the entry that `init --mcp` wrote for that server, and by no other.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { project } from './project.ts'

const ENTRIES = `  notes/read: { risk: safe, args: { id: { type: string } } }
  notes/erase: { risk: dangerous }
`

async function withNotes(host) {
  const made = await project(host)
  made.editPolicy((text) => text + ENTRIES)
  return made
}

test('under each name that a host and the proxy give the tool', async () => {
  const { send, call, cli } = await withNotes('claude-code')
  const answer = async (tool, args = {}) => (await send('PreToolUse', call(tool, args)))?.hookSpecificOutput
  for (const tool of ['mcp__notes__read', 'mcp__notes__notes__read', 'mcp__doorward__notes__read'])
    expect(await answer(tool, { id: '7' }), tool).toBeUndefined()
  expect(await answer('mcp__notes__read', { id: 7 })).toMatchObject({ permissionDecision: 'deny' })
  expect((await answer('mcp__notes__erase')).permissionDecisionReason).toContain('notes/erase is dangerous')

  for (const tool of ['mcp__other__read', 'mcp__other__notes__read', 'mcp__doorward__TodoWrite']) {
    const { permissionDecision, permissionDecisionReason } = await answer(tool, { id: '7' })
    expect(permissionDecision, tool).toBe('ask')
    expect(permissionDecisionReason).toMatch(
      /lists no tool named "\w+"\. To list this server's tools, run: .*init --mcp/,
    )
  }
  expect(await cli('allow', 'mcp__other__read')).toMatchObject({ code: 1, err: expect.stringContaining('init --mcp') })
})

test('a relative path must pass wherever the server may start it', async () => {
  const env = { CLAUDE_PROJECT_DIR: '' }
  const { send, call, cwd, editPolicy } = await project('claude-code', { env })
  const entry = (name, root) =>
    `  ${name}/read: { risk: safe, args: { path: { path: { root: ${root}, deny: ./private } } } }\n`
  editPolicy((text) => text + entry('files', '.') + entry('notes', 'notes'))
  for (const folder of ['src', 'notes']) mkdirSync(join(cwd, folder))
  async function decision(server, path, started, shellFolder = started) {
    env.CLAUDE_PROJECT_DIR = join(cwd, started)
    const answer = await send('PreToolUse', { ...call(`mcp__${server}__read`, { path }), cwd: join(cwd, shellFolder) })
    return answer?.hookSpecificOutput.permissionDecision
  }
  expect(await decision('files', 'private/pay.csv', '.', 'src')).toBe('deny')
  expect(await decision('files', 'private/pay.csv', 'src')).toBe('deny')
  expect(await decision('notes', 'package.json', '.', 'notes')).toBe('deny')
  expect(await decision('files', 'README.md', '.', 'src')).toBeUndefined()
  expect(await decision('notes', 'notes/todo.md', '.', 'src')).toBeUndefined()
})

test('Gemini CLI names the server beside the tool', async () => {
  const { send, call } = await withNotes('gemini')
  const from = (server_name) =>
    send('BeforeTool', { ...call('mcp_notes_read', { id: '7' }), mcp_context: { server_name, tool_name: 'read' } })
  expect((await from('notes'))?.decision).toBeUndefined()
  expect((await from('other')).decision).toBe('deny')
})
