import { expect, test } from 'vitest'
import { createDoor, memory } from '../../src/index.ts'
import { scripted } from '../../src/models/scripted.ts'

const policy = {
  version: 1,
  tools: {
    look: { risk: 'safe' },
    send: {
      risk: 'dangerous',
      args: { to: { recipient: '*' }, key: { type: 'string', restore: ['SECRET'], optional: true } },
    },
  },
}

function open() {
  const ran = []
  const door = createDoor({ policy, store: memory() })
  const tools = { look: { run: () => ran.push('look') }, send: { run: (args) => ran.push(args) } }
  return { door, ran, chat: door.conversation({ id: 'c', user: 'u', tools }) }
}

test("a conversation's tools are its own, and close with the door", async () => {
  const { door, chat, ran } = open()
  expect((await chat.run({ tool: 'look' })).status).toBe('ran')
  expect((await door.conversation({ id: 'c', user: 'u' }).run({ tool: 'look' })).status).toBe('denied')
  await door.close()
  expect((await chat.run({ tool: 'look' })).reasons[0].code).toBe('closed')
  expect(ran).toEqual(['look'])
})

test('propose runs nothing, and asks under the final arguments', async () => {
  const { door, chat, ran } = open()
  expect(await chat.propose({ id: '1', tool: 'look' })).toMatchObject({ waits: false })
  const { masked: to } = await chat.screen('kim@example.com')
  const { call, waits } = await chat.propose({ id: '2', tool: 'send', args: { to } })
  expect([call.args, waits, ran]).toEqual([{ to: 'kim@example.com' }, true, []])
  await door.approve(chat.approvalId(call), { by: 'max' })
  await chat.run(call, { proposed: true })
  expect(ran).toEqual([{ to: 'kim@example.com' }])
})

test('propose shows no secret', async () => {
  const { chat } = open()
  const { masked } = await chat.screen({ password: 'tr0ub4dor' })
  const { call, waits } = await chat.propose({ tool: 'send', args: { to: 'a@example.com', key: masked.password } })
  expect([call.args.key, waits]).toEqual([masked.password, true])
})

test('a call that was not proposed opens no question', async () => {
  const { door, chat } = open()
  const { reasons } = await chat.run({ tool: 'send', args: { to: 'a@example.com' } }, { proposed: true })
  expect([reasons[0].code, await door.approvals()]).toEqual(['not-asked', []])
})

test.each([
  ['throws', () => Promise.reject(new Error('broken'))],
  ['hangs', () => new Promise(() => {})],
])('a call waits for a person if its own rule for approval %s', async (_, needsApproval) => {
  const ran = []
  const tools = { look: { run: () => ran.push('look') } }
  const door = createDoor({
    policy: { version: 1, tools: { look: { risk: 'safe', timeout: '1s' } } },
    tools,
    store: memory(),
  })
  const chat = door.conversation({ id: 'c', user: 'u' })
  const { call, waits } = await chat.propose({ tool: 'look' }, { needsApproval })
  expect([waits, (await chat.run(call, { proposed: true })).status, ran]).toEqual([true, 'pending', []])
})

test('a result in JSON is masked as a value', async () => {
  const model = scripted('Fine.')
  await open().chat.ask(model, [{ role: 'tool', id: '1', tool: 'look', content: '{"phone":{"number":"5551234567"}}' }])
  expect(JSON.parse(model.requests[0].messages[1].content).phone.number).toMatch(/^\[PHONE_/)
})

test('propose leaves a call that needs nobody to be run', async () => {
  const { chat, ran } = open()
  const { call } = await chat.propose({ tool: 'look' })
  expect([(await chat.run(call, { proposed: true })).status, ran]).toEqual(['ran', ['look']])
})

test('propose shows no secret beside a value that it may show', async () => {
  const { chat } = open()
  const { masked } = await chat.screen({ password: 'tr0ub4dor', to: 'kim@example.com' })
  const { call } = await chat.propose({ tool: 'send', args: { to: masked.to, key: masked.password } })
  expect(call.args).toEqual({ to: masked.to, key: masked.password })
})
