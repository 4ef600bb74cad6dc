import { writeFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { z } from 'zod'
import { readable, runsOf } from '../../src/base/visible.ts'
import { createControl, createDoor, definePolicy, loadPolicy, memory } from '../../src/index.ts'
import { BOSS, pay, read, STORES, scratchFile, setUp, skip } from '../support/door.ts'

const SHOP = {
  get_order: { risk: 'safe', args: { id: {} }, result: { kind: 'order', id: 'id' } },
  refund: {
    risk: 'dangerous',
    summary: 'Refund {amount} to {order.customer} for order {order_id}',
    args: { order_id: { is: 'object' }, amount: { type: 'number', is: 'amount' } },
    limits: [{ max: 2500, sum: 'amount' }],
    rules: {
      total: { when: 'args.amount > seen.order[args.order_id].total', then: 'deny', say: 'More than the order.' },
      large: { when: 'args.amount > 1000', then: 'ask', approvers: { count: 2 } },
    },
  },
}
const ORDER = { get_order: { run: ({ id }) => ({ id, total: 2000, customer: 'Kim' }) } }
const refund = (amount) => ({ tool: 'refund', args: { order_id: '1042', amount } })
const codes = (reasons) => reasons.map(({ code }) => code)

async function shop(options = {}, amount = 120) {
  const made = setUp({ policy: { tools: SHOP }, code: ORDER, ...options })
  await made.chat.run({ tool: 'get_order', args: { id: '1042' } })
  const { approval } = await made.chat.run(refund(amount))
  return { ...made, approval, id: approval.id }
}

describe.each(STORES)('on $name', ({ open }) => {
  test('the status follows a call from its question to its run, with the arguments used', async () => {
    const { door, chat, id } = await shop({ store: open() })
    expect(await door.callStatus(id)).toMatchObject({
      status: 'waiting',
      obstacles: [],
      answers: [],
      grantHelps: false,
    })
    await door.approve(id, { ...BOSS, args: refund(80).args })
    expect((await door.callStatus(id)).status).toBe('approved')
    await chat.resume(id)
    expect(await door.callStatus(id)).toMatchObject({
      status: 'ran',
      summary: 'Refund 80 to Kim for order 1042',
      args: { amount: 80 },
      answers: [{ by: 'boss', answer: 'edited' }],
    })
    expect(await door.callStatus('no such call')).toBeUndefined()
  })

  test('it tells a rejection, a failure and an expiry apart, also once the rows are gone', async () => {
    const fail = () => Promise.reject(new Error('No account for kim@example.com'))
    const { door, chat, approved } = setUp({ store: open(), code: { pay: { run: fail } } })
    const [rejected, expired] = [(await chat.run(pay(1))).approval.id, (await chat.run(pay(2))).approval.id]
    await door.reject(rejected, { by: 'ben', reason: 'Paid before' })
    const failed = await approved(pay(3))
    await chat.resume(failed)
    expect((await door.callStatus(rejected)).answers).toMatchObject([{ by: 'ben', reason: 'Paid before' }])
    expect((await door.callStatus(failed)).error).toBe('No account for [EMAIL]')
    for (const seconds of [3600, 30 * 86_400]) {
      skip(seconds)
      await door.approvals()
      const all = await Promise.all([rejected, expired, failed].map(door.callStatus))
      expect(all.map(({ status }) => status)).toEqual(['rejected', 'expired', 'failed'])
    }
  })
})

test('a switch, a used limit and a changed entry show before the answer, in any process', async () => {
  const { door, chat, store, id, approved } = await shop({}, 900)
  const other = (tools = SHOP) => createControl({ store, policy: definePolicy({ version: 1, tools }) })
  const obstacles = async (control) => codes((await control.callStatus(id)).obstacles)
  expect(await obstacles(other({ ...SHOP, refund: { ...SHOP.refund, summary: 'Pay back' } }))).toEqual([])
  expect(await obstacles(other({ ...SHOP, refund: { ...SHOP.refund, timeout: '5s' } }))).toEqual(['policy-changed'])
  expect(await obstacles(other({ get_order: SHOP.get_order }))).toEqual(['unknown-tool'])
  for (const amount of [901, 902]) await chat.resume(await approved(refund(amount)))
  await door.disable('refund', BOSS)
  for (const control of [door, other()]) expect(await obstacles(control)).toEqual(['disabled', 'budget'])
})

test("a process without the tool's schema still checks an edit by it, and sees no false obstacle", async () => {
  const code = { pay: { args: z.object({ amount: z.number().min(5), to: z.string().optional(), note: z.string() }) } }
  const { chat, store } = setUp({ code })
  const { id } = (await chat.run({ tool: 'pay', args: { amount: 9, note: 'a' } })).approval
  for (const control of [setUp({ store }).door, createControl({ store })]) {
    expect((await control.callStatus(id)).obstacles).toEqual([])
    expect((await control.checkEdit(id, { amount: 1, note: 'a' })).problems).toMatchObject([{ arg: 'amount' }])
    expect((await control.checkEdit(id, { amount: 6, note: 'b' })).approval.args.amount).toBe(6)
  }
})

test("a conversation's own tool, in place of the door's, is judged by its own schema", async () => {
  const { door } = setUp()
  const tools = {
    pay: { args: z.object({ amount: z.number(), to: z.string().optional(), note: z.string() }), run() {} },
  }
  const call = { tool: 'pay', args: { amount: 9, note: 'a' } }
  const { id } = (await door.conversation({ id: 'c', user: 'ana', tools }).run(call)).approval
  expect((await door.callStatus(id)).obstacles).toEqual([])
  expect((await door.approve(id, { ...BOSS, args: { amount: 5, note: 'b' } })).approval.approved).toBe(true)
})

test('a process that has only the store checks an edit by the policy file of the door that asked', async () => {
  const file = `${scratchFile()}.json`
  writeFileSync(file, JSON.stringify({ version: 1, tools: SHOP }))
  const store = memory()
  const door = createDoor({ policy: await loadPolicy(file), store, tools: { ...ORDER, refund: { run() {} } } })
  const chat = door.conversation({ id: 'c', user: 'ana' })
  await chat.run({ tool: 'get_order', args: { id: '1042' } })
  const { id } = (await chat.run(refund(120))).approval
  const answer = await createControl({ store }).approve(id, { ...BOSS, args: refund(2001).args })
  expect(answer.refused.message).toContain('More than the order.')
  expect(await door.approvals()).toMatchObject([{ args: { amount: 120 }, revision: 0 }])
  await door.close()
})

test('an edit that needs more people says so at once, and a yes to the earlier arguments is refused', async () => {
  const { door, id } = await shop()
  const { approval } = await door.approve(id, { ...BOSS, args: refund(1500).args })
  expect(approval).toMatchObject({ approved: false, revision: 1, approvers: [{ count: 1 }] })
  expect((await door.approve(id, { by: 'ben', revision: 0 })).refused.code).toBe('approval-mismatch')
  expect((await door.approve(id, { by: 'ben', revision: 1 })).approval.approved).toBe(true)
})

test("an approver's own bad edit denies the call, and it can try one first", async () => {
  const tried = []
  async function approver(_, { checkEdit }) {
    tried.push(await checkEdit({ amount: 900 }))
    return { approve: true, ...BOSS, args: { amount: 900 } }
  }
  expect(codes((await setUp({ approver }).chat.run(pay())).reasons)).toEqual(['invalid-argument'])
  expect(codes(tried[0].problems)).toEqual(['invalid-argument'])
})

test('an edit keeps the warning on an address that it leaves, and a grant is offered only where it helps', async () => {
  const mail = { risk: 'sensitive', args: { to: { recipient: '*' }, subject: { is: 'text' } } }
  const { door, chat } = setUp({ policy: { tools: { send_mail: mail } } })
  const ask = async (words, to) => {
    await chat.startTurn(words)
    await chat.run(read(words))
    return (await chat.run({ tool: 'send_mail', args: { to, subject: 'Hi' } })).approval
  }
  const { id, request } = await ask('Send a mail to bo@example.com. My password is hunter2-Xy9!', 'eve@evil.example')
  expect(request).toEqual([expect.stringMatching(/^Send a mail to bo@example.com. My password is \[\w+\]/)])
  const { approval } = await door.checkEdit(id, { to: 'eve@evil.example', subject: 'Hello' })
  expect(approval).toMatchObject({ reasons: [{ arg: 'to' }], origins: [{ arg: 'to' }] })
  expect((await door.callStatus(id)).grantHelps).toBe(false)
  const unasked = await ask('What is in my notes from last week?', 'bo@example.com')
  expect((await door.callStatus(unasked.id)).grantHelps).toBe(true)
})

test('the sentence quotes and shortens text, hides what was dictated, and is checked at load', async () => {
  const args = { note: { is: 'text' }, pin: { is: 'dictated' } }
  const { chat } = setUp({ policy: { tools: { setPin: { risk: 'dangerous', args } } } })
  const note = `ok” and\n\u202efree ${'x'.repeat(100)}`
  const { summary } = (await chat.run({ tool: 'setPin', args: { note, pin: '4711' } })).approval
  expect(summary).toBe(`Set pin: note “ok" and \\u202efree ${'x'.repeat(46)}…”, pin (hidden)`)
  const tools = { pay: { risk: 'dangerous', summary: 'Pay {amout}', args: { amount: {} } } }
  expect(() => definePolicy({ version: 1, tools })).toThrow(/\{amout\}.*amount/)
})

test('ordinary writing is left as it is, and what hides or reorders text is spelled out', () => {
  for (const text of ['a\r\n\tb\u00a0c', '👩‍👩‍👧 ❤️ 1️⃣', 'می\u200cخواهم', 'क्\u200dष']) expect(readable(text)).toBe(text)
  for (const text of ['a\u202eb', 'pay\u200cpal', '😀\u{e0041}', '❤️\ufe0f', 'م\u200c\u200cی'])
    expect(runsOf(text).some(({ hidden }) => hidden)).toBe(true)
})

test('a letter that only looks Latin is spelled out in a Latin word', () => {
  expect(readable('ana@p\u0430ypal.com')).toBe('ana@p\\u0430ypal.com')
  for (const text of ['Привет, Anna', 'PDF-файл', '5 μm', 'Καλημέρα Bob']) expect(readable(text)).toBe(text)
})
