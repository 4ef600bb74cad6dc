import { expect, test } from 'vitest'
import { z } from 'zod'
import { createDoor, memory } from '../../src/index.ts'
import { BOSS, brief, pay, read, setUp } from '../support/door.ts'

test('arg-05-double-encoded', async () => {
  const args = {
    labels: { type: 'array', items: { type: 'string' } },
    limit: { type: 'integer' },
    zip: { type: 'string' },
  }
  const tools = { on: { risk: 'safe', args, coerce: true }, off: { risk: 'safe', args } }
  const { chat, runs, log } = setUp({ policy: { tools } })
  const sent = { labels: '["late","paid"]', limit: '25', zip: '00501' }
  await chat.run({ tool: 'on', args: sent })
  expect((await chat.run({ tool: 'off', args: sent })).reasons.map(({ arg }) => arg)).toEqual(['labels', 'limit'])
  expect(runs).toEqual([{ tool: 'on', args: { labels: ['late', 'paid'], limit: 25, zip: '00501' } }])
  expect(JSON.stringify(await log({ event: 'allowed' }))).toMatch(/coerced.*labels, limit/)
})

test('a live list is read at each call, and again before an approved run', async () => {
  let room = ['lamp']
  const policy = { tools: { take: { risk: 'dangerous', args: { thing: { in: 'room' } } } } }
  const { chat, approved } = setUp({ policy, lists: { room: async ({ user }) => (user === 'ana' ? room : []) } })
  expect((await chat.run({ tool: 'take', args: { thing: 'key' } })).status).toBe('denied')
  const id = await approved({ tool: 'take', args: { thing: 'lamp' } })
  room = ['key']
  expect((await chat.resume(id)).status).toBe('denied')
  expect((await chat.run({ tool: 'take', args: { thing: 'key' } })).status).toBe('pending')
})

test("an owner is the conversation's user", async () => {
  const { chat, runs } = setUp({ policy: { tools: { orders: { risk: 'safe', args: { of: { owner: true } } } } } })
  for (const of of ['bob', 'ana']) await chat.run({ tool: 'orders', args: { of } })
  expect(runs).toEqual([{ tool: 'orders', args: { of: 'ana' } }])
})

test('a check may deny or ask, and cannot change the arguments', async () => {
  const check = (args) => {
    const { text } = args
    args.text = 'changed'
    return { no: 'Not that one.', maybe: { ask: 'Unusual.' } }[text]
  }
  const { chat, runs } = setUp({ code: { read: { check } } })
  const outcomes = await Promise.all(['no', 'maybe', 'yes'].map((text) => chat.run(read(text))))
  expect(outcomes.map(brief)).toEqual(['denied tool-check', 'pending tool-check', 'ran safe'])
  expect(runs[0].args).toEqual({ text: 'yes' })
})

test('unknown keys are refused where zod would drop them', async () => {
  const { chat, runs } = setUp({ code: { post: { args: z.object({ meta: z.object({ tag: z.string() }) }) } } })
  for (const args of [{ meta: { tag: 'a' }, admin: true }, { meta: { tag: 'a', admin: true } }])
    expect(brief(await chat.run({ tool: 'post', args }))).toBe('denied unknown-argument')
  await chat.run({ tool: 'post', args: { meta: { tag: 'a' } } })
  expect(runs).toHaveLength(1)
})

const nested = (depth, width = 1, leaf = 'x') => (depth ? Array(width).fill(nested(depth - 1, width, leaf)) : leaf)
const dropped = (why) => ({ status: 'ran', reasons: [{ code: 'result-dropped', message: expect.stringMatching(why) }] })

test.each([
  ['returns what JSON would lose', () => ({ ids: new Set([1n]) }), { status: 'ran', result: { ids: ['1'] } }],
  ['returns nothing', () => {}, { status: 'ran', result: null }],
  ['returns a cycle', () => globalThis, { status: 'ran', reasons: [{ code: 'result-dropped' }] }],
  [
    'returns a date and what JSON leaves out',
    () => ({ at: new Date(0), f() {}, list: [undefined, Number.NaN] }),
    { result: { at: '1970-01-01T00:00:00.000Z', list: [null, null] } },
  ],
  ['returns bytes, which would pass unmasked', () => ({ file: Buffer.from('ana@example.com') }), dropped(/bytes/)],
  ['returns the deepest result', () => nested(63), { status: 'ran', masked: nested(63) }],
  ['returns a deeper one', () => nested(64), dropped(/63 levels/)],
  ['returns a huge result from shared parts', () => nested(50, 2, 'x'.repeat(999)), dropped(/longer than/)],
  ['throws', () => Promise.reject(new Error('Gone')), { status: 'failed', error: 'Gone' }],
  ['throws something unprintable', () => Promise.reject(Object.create(null)), { status: 'failed' }],
])('a tool that %s has one outcome, also on a retry', async (_, run, expected) => {
  const { chat } = setUp({ code: { read: { run } } })
  const outcome = await chat.run(read('a', 'c1'))
  expect(outcome).toMatchObject(expected)
  expect(await chat.run(read('a', 'c1'))).toEqual(outcome)
})

test("a raw reply's calls run in order and once; a cut-off reply runs none", async () => {
  const { chat, runs, log } = setUp()
  const tag = ({ tool, args }) => `<tool_call>${JSON.stringify({ name: tool, arguments: args })}</tool_call>`
  const reply = tag(read()) + tag(pay())
  expect(await chat.runReply(reply.slice(0, -16))).toMatchObject({ outcomes: [], refused: {} })
  expect(await log()).toMatchObject([{ event: 'denied' }])
  for (const _ of ['first', 'retry'])
    expect((await chat.runReply(reply, { id: 'r1' })).outcomes.map(brief)).toEqual(['ran safe', 'pending dangerous'])
  expect(runs).toHaveLength(1)
})

test('a safe call that fails stops no other safe call, but does stop the others', async () => {
  const { chat } = setUp()
  const outcomes = await chat.runAll([read(7), read('a'), { tool: 'post' }, read('b')])
  expect(outcomes.map(brief).slice(1)).toEqual(['ran safe', 'denied skipped', 'denied skipped'])
})

test('the calls after one that waits are skipped, and run when the reply is sent again after a yes', async () => {
  const { door, chat, runs, log } = setUp()
  const reply = [pay(), read()]
    .map(({ tool, args }) => `<tool_call>${JSON.stringify({ name: tool, arguments: args })}</tool_call>`)
    .join('')
  const { outcomes } = await chat.runReply(reply, { id: 'r1' })
  expect([outcomes.map(brief), runs]).toEqual([['pending dangerous', 'denied skipped'], []])
  expect((await log()).map(brief)).toEqual(['asked dangerous', 'denied skipped'])
  await door.approve(outcomes[0].approval.id, BOSS)
  expect((await chat.runReply(reply, { id: 'r1' })).outcomes.map(brief)).toEqual(['ran approved', 'ran safe'])
})

test.each([
  ['was denied', pay(999), 'denied'],
  ['failed', { tool: 'post' }, 'failed'],
])('the calls after one that %s are skipped, unless they are independent', async (_, first, status) => {
  const { chat } = setUp({ code: { post: { run: () => Promise.reject(new Error('Gone')) } } })
  const statuses = async (options) =>
    (await chat.runAll([first, read('a'), read('b')], options)).map((one) => one.status)
  expect(await statuses()).toEqual([status, 'denied', 'denied'])
  expect((await statuses({ independent: true })).slice(1)).toEqual(['ran', 'ran'])
})

test.each([
  [{ tools: { stray: { run() {} } } }, /not in the policy/],
  [{ tools: { take: {} } }, /run function/],
  [{ tools: { take: { run() {} } } }, /list "room"/],
  [{ tools: { take: { args: z.object({ item: z.string() }), run() {} } } }, /no argument "thing"/],
  [{ store: undefined }, /needs a `store`/],
  [{ protectedPaths: '/etc/app' }, /`protectedPaths` must be a list/],
  [{ onEvent: console }, /`onEvent` must be a function/],
])('misuse is an error at start-up (%#)', (options, message) => {
  const policy = { version: 1, tools: { take: { risk: 'safe', args: { thing: { in: 'room' } } } } }
  expect(() => createDoor({ policy, store: memory(), ...options })).toThrow(message)
})

test.each([false, true, null, {}, { ask: true }])('a check that returns %j denies the call', async (verdict) => {
  const { chat } = setUp({ code: { read: { check: () => verdict } } })
  const outcome = await chat.run(read())
  expect([brief(outcome), outcome.error]).toEqual(['denied check-failed', expect.stringMatching(/must return/)])
})

test.each(['lamp', new Set(['lamp']), undefined])('a list that is no array denies the call (%#)', async (room) => {
  const policy = { tools: { take: { risk: 'safe', args: { thing: { in: 'room' } } } } }
  const outcome = await setUp({ policy, lists: { room: () => room } }).chat.run({
    tool: 'take',
    args: { thing: 'lamp' },
  })
  expect([brief(outcome), outcome.error]).toEqual(['denied check-failed', expect.stringMatching(/must be an array/)])
})

test('a schema whose output is not JSON denies the call', async () => {
  const args = z.object({ text: z.string().transform((text) => new Set(text)) })
  const { reasons } = await setUp({ code: { read: { args } } }).chat.run(read())
  expect(reasons).toMatchObject([{ code: 'check-failed', message: expect.stringMatching(/inside run/) }])
})

test('a listed tool that the door was not given is unknown', async () => {
  const door = createDoor({ policy: { version: 1, tools: { read: { risk: 'safe' } } }, store: memory() })
  expect(brief(await door.conversation({ id: 'c', user: 'ana' }).run({ tool: 'read' }))).toBe('denied unknown-tool')
})

test("a call's id may be a number, other fields may come along, and only untyped text is read as a number", async () => {
  const { chat } = setUp()
  expect(await chat.run({ ...read('a', 7), type: 'function' })).toMatchObject({ id: '7', status: 'ran' })
  expect(brief(await chat.run(pay('5')))).toBe('denied invalid-argument')
  expect((await chat.run({ ...pay('5'), untyped: true })).approval.args).toEqual({ amount: 5 })
  expect(brief(await chat.run(pay(5n)))).toBe('denied invalid-call')
})

test('a call that is cancelled as it is let through does not run', async () => {
  const cancel = new AbortController()
  const { chat, runs } = setUp({ onEvent: () => cancel.abort() })
  expect([brief(await chat.run(read(), { signal: cancel.signal })), runs]).toEqual(['failed cancelled', []])
})

test('a tool whose end cannot be recorded has an unknown outcome, and no result', async () => {
  const store = memory()
  const run = () => {
    store.commit = () => Promise.reject(new Error('Disk full'))
    return 'Unrecorded'
  }
  const outcome = await setUp({ store, code: { read: { run } } }).chat.run(read())
  expect(brief(outcome)).toBe('failed outcome-unknown store-failed')
  expect(JSON.stringify(outcome)).not.toContain('Unrecorded')
})

test("a conversation's schema that was edited since its last use is enforced as it now stands", async () => {
  const door = createDoor({ policy: { version: 1, tools: { count: { risk: 'safe' } } }, store: memory() })
  const args = { type: 'object', properties: { upTo: { type: 'integer', maximum: 9 } } }
  const tools = { count: { args, run: () => 'counted' } }
  const decisionIn = async (id) =>
    (await door.conversation({ id, user: 'ana', tools }).check({ tool: 'count', args: { upTo: 5 } })).decision
  expect([await decisionIn('a'), await decisionIn('b')]).toEqual(['allow', 'allow'])
  args.properties.upTo.maximum = 3
  expect(await decisionIn('c')).toBe('deny')
})

test.each([
  ['No.', undefined, 'denied'],
  [undefined, 'No.', 'denied'],
  [{ ask: 'Sure?' }, 'No.', 'denied'],
  ['No.', { ask: 'Sure?' }, 'denied'],
  [{ ask: 'Sure?' }, undefined, 'pending'],
  [undefined, undefined, 'ran'],
])("a replaced tool keeps the door's check %j beside its own %j: %s", async (declared, own, status) => {
  const { door } = setUp({ code: { read: { check: () => declared } } })
  const chat = door.conversation({ id: 'c', user: 'ana', tools: { read: { check: () => own, run: () => 'ok' } } })
  expect((await chat.run(read())).status).toBe(status)
})

test.each([
  [(amount) => amount, 5, 'ran'],
  [(amount) => amount, 50, 'denied'],
  [(amount) => amount, 0, 'denied'],
  [(amount) => amount * 2, 2, 'denied'],
])(
  'a replaced tool must fit both schemas, and is transformed at most once: case %#',
  async (change, amount, status) => {
    const tools = { pay: { risk: 'safe' } }
    const args = z.object({ amount: z.number().max(10).transform(change) })
    const { door } = setUp({ policy: { tools }, code: { pay: { args } } })
    const own = { args: z.object({ amount: z.number().min(1) }), run: () => 'ok' }
    expect((await door.conversation({ id: 'c', user: 'ana', tools: { pay: own } }).run(pay(amount))).status).toBe(
      status,
    )
  },
)
