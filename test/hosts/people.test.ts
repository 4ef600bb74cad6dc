// Who is asking and who may approve, where a way in has its own means to say so. The shared part is in test/scenes.
import { writeFileSync } from 'node:fs'
import { userInfo } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { dataIn } from '../../src/door/call/result-data.ts'
import { createControl, createDoor, memory } from '../../src/index.ts'
import { sqlite } from '../../src/store/sqlite.ts'
import { doorward, jsonLines, scratch } from '../cli/run.ts'
import { project } from './hooks/project.ts'
import { AGENT, ANA, BEN, setup, who } from './http/setup.ts'
import { proxied, textOf, tool } from './mcp/clients.ts'

const ME = userInfo().username
const policy = {
  version: 1,
  tools: {
    refund: { risk: 'dangerous', approvers: { role: 'manager', count: 2 } },
    wipe: { risk: 'safe', roles: ['admin'] },
  },
}
const running = { refund: { run: () => 'OK' }, wipe: { run: () => 'OK' } }
const namesOf = ({ tools }) => tools.map(({ name }) => name)

test.each([
  [[], ['refund']],
  [['admin'], ['refund', 'wipe']],
])('with the roles %j, ask, turn and runReply know the tools %j', async (roles, names) => {
  const chat = createDoor({ policy, tools: running, store: memory() }).conversation({ id: 'c', user: 'uma', roles })
  const offered = []
  const model = (request) => offered.push(namesOf(request)) && 'Hello.'
  await chat.ask(model, 'Hi')
  await chat.ask(model, 'Hi', { tools: ['refund', 'wipe'] })
  await chat.turn(model, 'Hi')
  expect(offered).toEqual([names, names, names])
  const { outcomes } = await chat.runReply('<tool_call>{"name": "wipe", "arguments": {}}</tool_call>')
  expect(outcomes).toHaveLength(roles.length)
})

test("the text in a record's own `content` is not read as a result", () => {
  const record = { id: 1, content: [{ type: 'text', text: '{"id": 2}' }] }
  expect(dataIn(record)).toEqual(record)
  expect(dataIn('{"id": 9007199254740993}')).toEqual({ id: null })
})

test("HTTP hides tools, and takes an approver's roles from the token alone", async () => {
  const tokens = { agents: [AGENT], approvers: { ana: { token: ANA, roles: ['manager'] }, ben: BEN } }
  const tools = { refund: { external: true }, wipe: { external: true } }
  const { agent, ana, ben } = await setup({ door: { policy, tools }, tokens })
  expect(namesOf(await agent('/v1/tools'))).toEqual(['refund'])
  expect(namesOf(await agent('/v1/tools?roles=clerk,admin'))).toEqual(['refund', 'wipe'])
  const { id } = (await agent('/v1/start', { ...who, tool: 'refund' })).approval
  expect(await ben('/v1/approve', { id })).toMatchObject({ http: 403, code: 'not-an-approver' })
  expect(await ben('/v1/approve', { id, roles: ['manager'] })).toMatchObject({ http: 400 })
  expect((await ana('/v1/approve', { id })).approval).toMatchObject({ approved: false, approvers: [{ count: 1 }] })
  expect((await ana('/v1/approvals?approved=true')).total).toBe(0)
})

test('approve takes the name from the account and the roles from the environment', async () => {
  const cwd = scratch()
  const door = createDoor({ policy, tools: running, store: sqlite(join(cwd, '.doorward/door.db')) })
  onTestFinished(() => door.close())
  const { id } = (await door.conversation({ id: 'c', user: 'uma' }).run({ tool: 'refund' })).approval
  const env = { DOORWARD_APPROVER_ROLES: `bo=manager, ${ME}=clerk+manager` }
  expect((await doorward(['approve', id], { cwd })).err).toMatch(/does not count.*DOORWARD_APPROVER_ROLES=\S+=manager/s)
  expect((await doorward(['approve', id, '--by', 'bo'], { cwd, env })).err).toMatch(/Leave out --by/)
  const { code, out } = await doorward(['approve', id], { cwd, env })
  expect([code, out]).toEqual([3, expect.stringMatching(/still waits for 1 person with the role manager/)])
  expect(out).not.toMatch(/approved/i)
})

test("a name after --by brings no roles, so an edit cannot borrow a manager's yes", async () => {
  const cwd = scratch()
  const rules = { large: { when: 'args.amount > 50', then: 'ask', approvers: { role: 'manager' } } }
  const refund = { risk: 'dangerous', args: { amount: { type: 'number' } }, rules }
  const store = sqlite(join(cwd, '.doorward/door.db'))
  const door = createDoor({ policy: { version: 1, tools: { refund } }, tools: { refund: running.refund }, store })
  onTestFinished(() => door.close())
  const chat = door.conversation({ id: 'c', user: 'uma' })
  const { id } = (await chat.run({ tool: 'refund', args: { amount: 5 } })).approval
  const env = { DOORWARD_APPROVER_ROLES: 'bo=manager' }
  expect((await doorward(['approve', id, '--by', 'bo', '--set', 'amount=500'], { cwd, env })).code).toBe(0)
  expect(await chat.resume(id)).toMatchObject({ status: 'pending', approval: { approvers: [{ roles: ['manager'] }] } })
})

test("check reads the user and the records from flags, and a line's own in their place", async () => {
  const cwd = scratch()
  const tools = `
  get: { risk: safe, result: { kind: order, id: id } }
  refund:
    risk: safe
    roles: [agent]
    rules: { own: { when: "seen.order['7'].customer != user.id || !session.open", then: deny } }`
  writeFileSync(join(cwd, 'doorward.yaml'), `version: 1\ntools:${tools}`)
  const lines = [{}, { user: { id: 'bo' } }, { roles: [] }, { seen: {} }, { seen: 7 }]
  const input = lines.map((line) => JSON.stringify({ tool: 'refund', ...line })).join('\n')
  const facts = JSON.stringify({ seen: { order: { 7: { customer: 'ana' } } } })
  const flags = ['--user', 'ana', '--roles', 'agent', '--session', '{"open": true}', '--facts', facts]
  const answers = jsonLines((await doorward(['check', '--jsonl', ...flags], { cwd, input })).out)
  const codes = answers.map(({ error, decision, reasons }) =>
    error ? 'error' : decision === 'deny' && reasons[0].code,
  )
  expect(codes).toEqual([false, 'rule', 'missing-role', 'fact-missing', 'error'])
})

test('the MCP proxy hides a tool, and shows no form to a user whose yes would not count', async () => {
  const forms = []
  const elicit = (form) => forms.push(form) && { action: 'accept', content: {} }
  const words = ['--wait', '0', '--roles', 'manager']
  const { client, server } = await proxied({ tools: [tool('refund'), tool('wipe')] }, policy.tools, { elicit, words })
  expect(namesOf(await client.listTools())).toEqual(['refund'])
  await client.callTool({ name: 'wipe', arguments: {}, _meta: { roles: ['admin'] } })
  expect(textOf(await client.call('refund', {}))).toMatch(/needs 2 people with the role manager/)
  expect([forms, server.log()]).toEqual([[], []])
})

test("a user who may confirm does so in the MCP client's form, with the roles of the proxy's flags", async () => {
  const refund = { risk: 'dangerous', approvers: { role: 'manager', self: true } }
  const options = { elicit: () => ({ action: 'accept', content: {} }), words: ['--roles', 'manager'] }
  const { client, server } = await proxied({ tools: [tool('refund')] }, { refund }, options)
  await client.call('refund', {})
  expect(server.log()).toHaveLength(1)
})

test("the person at a coding agent's keyboard cannot approve a call that needs someone else", async () => {
  const agent = await project()
  agent.editPolicy(() => JSON.stringify({ version: 1, tools: { refund: { risk: 'dangerous', approvers: {} } } }))
  const { hookSpecificOutput } = await agent.send('PreToolUse', agent.call('refund', {}))
  expect(hookSpecificOutput.permissionDecision).toBe('deny')
  const control = createControl({ store: sqlite(join(agent.cwd, '.doorward/door.db')) })
  onTestFinished(() => control.close())
  const [{ id }] = await control.approvals()
  expect((await agent.cli('approve', id)).err).toMatch(/other than the user who asked/)
})
