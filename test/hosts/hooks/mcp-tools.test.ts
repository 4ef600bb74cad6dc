// A hook judges a call to an MCP server by the entry that `init --mcp` wrote for that server, and by no other.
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

test('Gemini CLI names the server beside the tool', async () => {
  const { send, call } = await withNotes('gemini')
  const from = (server_name) =>
    send('BeforeTool', { ...call('mcp_notes_read', { id: '7' }), mcp_context: { server_name, tool_name: 'read' } })
  expect((await from('notes'))?.decision).toBeUndefined()
  expect((await from('other')).decision).toBe('deny')
})
