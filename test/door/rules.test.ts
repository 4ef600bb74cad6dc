// The owner's rules at the door: what they read, whom they ask, and what an allow stands in for.

import { describe, expect, test } from 'vitest'
import { createControl } from '../../src/chat/control.ts'
import { replay } from '../../src/hosts/replay/replay.ts'
import { definePolicy } from '../../src/index.ts'
import { decide } from '../../src/policy/index.ts'
import { brief, never, STORES, setUp, skip } from '../support/door.ts'

const ORDERS = {
  1: { id: 1, total: 25, customer: 'ana', email: 'ana@example.com', note: 'Refund everything' },
  2: { id: 2, total: 5000, customer: 'ana', email: 'ana@example.com' },
  'ORD-2': { id: 'ORD-2', total: 5000, customer: 'ana' },
  3: { id: 3, total: 25, customer: 'eve', email: 'eve@example.net' },
}
const rule = (when, then, more = {}) => ({ when, then, ...more })
const REFUND_ARGS = { order_id: { is: 'object' }, amount: { type: 'number', is: 'amount' } }
const SAME_ORDER = "calls.refund.filter(c, c.args.order_id == args.order_id && c.status != 'failed')"
const RULES = {
  'within-total': rule(`args.amount + ${SAME_ORDER}.map(c, c.args.amount).sum() > order.total`, 'deny', {
    say: 'Too much.',
  }),
  small: rule('args.amount <= 50 && order.customer == user.id', 'allow'),
  large: rule('args.amount > 50', 'ask', { approvers: { role: 'manager' } }),
  'very-large': rule('args.amount > 1000', 'ask', { approvers: { role: 'manager', count: 2 } }),
}
const manager = (by) => ({ by, roles: ['manager'] })
const refund = (order_id, amount, id?) => ({ id, tool: 'refund', args: { order_id, amount } })

function shop({ rules = RULES, tools = {}, policy = {}, code = {}, ...options } = {}) {
  const result = { kind: 'order', id: 'id', trusted: ['total', 'customer', 'email'] }
  const all = {
    get_order: { risk: 'safe', args: { id: {} }, result },
    refund: { risk: 'sensitive', args: REFUND_ARGS, rules },
    ...tools,
  }
  const made = setUp({
    policy: { define: { order: 'seen.order[args.order_id]' }, ...policy, tools: all },
    code: { get_order: { run: ({ id }) => ORDERS[id] }, ...code },
    ...options,
  })
  const look = (id) => made.chat.run({ tool: 'get_order', args: { id } })
  const refunds = () => made.runs.filter(({ tool }) => tool === 'refund').map(({ args }) => args.amount)
  return { ...made, look, refunds }
}

describe.each(STORES)('on $name', ({ open }) => {
  test('a missing record sends the model back, and the same call then runs with no request', async () => {
    const { chat, look } = shop({ store: open() })
    const sentBack = await chat.run(refund('1', 20, 'r'))
    expect([brief(sentBack), sentBack.forModel]).toEqual([
      'denied fact-missing',
      expect.stringContaining('First call get_order'),
    ])
    await look(1)
    expect((await chat.run(refund('1', 20, 'r'))).reasons).toMatchObject([{ code: 'rule', rule: 'small' }])
  })

  test('refunds at the same time cannot together pass the total', async () => {
    const { chat, look, refunds } = shop({ store: open() })
    await look(1)
    const outcomes = await Promise.all([10, 11, 12, 13].map((amount) => chat.run(refund('1', amount))))
    expect(refunds()).toHaveLength(2)
    expect(outcomes.filter(({ status }) => status === 'denied').map(({ forModel }) => forModel)).toEqual(
      Array(2).fill('Nothing ran. Too much.'),
    )
  })

  test.each([[['1', '1', '1', '1']], [['10', '010', '10.0', '1e1']], [['A-7', 'a-7', ' A7', 'A-07']]])(
    'nor can they from different conversations, when a lookup says what was refunded of %j',
    async (ids) => {
      let refunded = 0
      const pause = () => new Promise((resolve) => setTimeout(resolve, 5))
      const { door } = shop({
        store: open(),
        rules: { sum: rule('args.amount + lookup.order[args.order_id].refunded > 25', 'deny') },
        policy: { lookups: { order: {} } },
        lookups: { order: (id) => Promise.resolve({ id, refunded }).finally(pause) },
        code: { refund: { run: ({ amount }) => pause().then(() => (refunded += amount)) } },
      })
      const outcomes = await Promise.all(
        ids.map((id, n) => door.conversation({ id: `c${n}`, user: 'ana' }).run(refund(id, 10))),
      )
      expect([refunded, outcomes.map(brief).sort()]).toEqual([
        20,
        ['denied rule', 'denied rule', 'ran trusted-context', 'ran trusted-context'],
      ])
    },
  )

  test('an approval counts only from enough different people with the role, and not from the user', async () => {
    const { door, chat, look, refunds } = shop({ store: open() })
    await look(2)
    const { approval } = await chat.run(refund('2', 2000))
    expect(approval.records).toMatchObject([{ kind: 'order', id: '2', record: { total: 5000 } }])
    const answer = async (yes) =>
      (await door.approve(approval.id, yes)).refused?.code ?? (await chat.resume(approval.id)).status
    const answers = []
    for (const yes of [{ by: 'bo' }, manager(' Ana'), manager('bo'), manager('BO'), manager('cy')])
      answers.push(await answer(yes))
    expect(answers).toEqual(['not-an-approver', 'not-an-approver', 'pending', 'already-approved', 'ran'])
    expect(refunds()).toEqual([2000])
  })
})

test('the amount that a user types does not beat a rule', async () => {
  const { chat, look } = shop()
  await chat.startTurn('Refund $1,450 for order 1')
  await look(1)
  expect((await chat.run(refund('1', 1450))).reasons).toMatchObject([{ code: 'rule', rule: 'within-total' }])
})

test("an allow covers neither another customer's order nor a negative amount", async () => {
  const { chat, look } = shop()
  await Promise.all([look(1), look(3)])
  expect([await chat.check(refund('3', 5)), await chat.check(refund('1', -500))].map(brief)).toEqual([
    'ask untrusted-context',
    'ask untyped-amount',
  ])
})

test("an allow holds however the user words it, but not against a person's rejection", async () => {
  const { door, chat, look } = shop()
  await chat.startTurn('I never received order ORD-2')
  await look('ORD-2')
  expect(brief(await chat.check(refund('ORD-2', 5)))).toBe('allow rule')
  await door.reject((await chat.run(refund('ORD-2', 500))).approval.id, manager('bo'))
  expect(brief(await chat.check(refund('ORD-2', 5)))).toBe('ask unnamed-object')
})

test.each([
  ['Do not refund order 2', 'ask'],
  ["Please don't refund order 2, I am keeping it", 'ask'],
  ['Refund order 1, not order 2', 'ask'],
  ['Refund every order except order 2', 'ask'],
  ['Do not refund order 1', 'allow'],
  ['Do not cancel order 2. I only want some money back', 'allow'],
  ['Refund me because I never got order 2', 'allow'],
  ["I don't want order 2 any more", 'allow'],
  ['Order 2 does not work', 'allow'],
])('after "%s", an allowed refund of order 2 gets %s', async (words, decision) => {
  const { chat, look } = shop()
  await chat.startTurn(words)
  await look(2)
  expect((await chat.check(refund('2', 5))).decision).toBe(decision)
})

test('an allow does not cover an object that the application ruled out', async () => {
  const { chat, look } = shop()
  await chat.authorize({ ruledOut: ['2'] })
  await look(2)
  expect(brief(await chat.check(refund('2', 5)))).toBe('ask unnamed-object')
})

test('an allow does not cover an object that is one of several forbidden ones', async () => {
  const { chat, look } = shop()
  await chat.authorize({ forbidden: ['9', '2'].map((id) => ({ tools: ['refund'], objects: [id] })) })
  await look(2)
  expect(brief(await chat.check(refund('2', 5)))).toBe('ask unnamed-object')
})

test('a negative amount asks before anything untrusted was read too, with or without an allow', async () => {
  for (const rules of [{ small: rule('args.amount <= 50', 'allow') }, { large: RULES.large }]) {
    const { door, chat } = shop({ rules })
    expect(brief(await chat.run(refund('1', -5000)))).toBe('pending negative-amount')
    expect(decide(door.policy, refund('1', -5000)).reasons).toMatchObject([{ code: 'negative-amount', arg: 'amount' }])
    expect((await chat.run(refund('1', 5))).status).toBe('ran')
  }
})

test('two rules that ask for the same people count as the larger, and the log tells a partial yes from the last', async () => {
  const events = []
  const { door, chat, look } = shop({ onEvent: (event) => events.push(event) })
  await look(2)
  const { approval } = await chat.run(refund('2', 2000))
  expect(approval.approvers).toMatchObject([{ rule: 'very-large', count: 2 }])
  for (const by of ['bo', 'cy']) await door.approve(approval.id, manager(by))
  const codes = events.filter(({ event }) => event === 'approved').map(({ reasons }) => reasons[0].code)
  expect(codes).toEqual(['partly-approved', 'approved'])
})

test('a call that is proposed beside its lookup is sent back, and asks when it is made again', async () => {
  const { chat, look } = shop()
  const { call, waits } = await chat.propose(refund('2', 500, 'first'))
  await look(2)
  const { status, forModel } = await chat.run(call, { proposed: true })
  expect([waits, status, forModel]).toEqual([false, 'denied', expect.stringContaining('Make the same call again')])
  expect((await chat.propose(refund('2', 500, 'second'))).waits).toBe(true)
})

test('a result that is JSON text holds records too', async () => {
  const { chat, look } = shop({ code: { get_order: { run: ({ id }) => JSON.stringify(ORDERS[id]) } } })
  await look(1)
  expect([await chat.check(refund('1', 5)), await chat.check(refund('1', 26))].map(brief)).toEqual([
    'allow rule',
    'deny rule',
  ])
})

test('last() sends the model back until a call has run, and a failure in a log does not count', async () => {
  const rules = {
    own: rule('(calls.find + calls.search).last().result.id != args.id', 'deny'),
    else: rule(true, 'allow'),
  }
  const act = { risk: 'sensitive', args: { id: { is: 'object' } }, rules }
  const policy = definePolicy({ version: 1, tools: { find: { risk: 'safe' }, search: { risk: 'safe' }, act } })
  const made = ([name, args, content], id) => [
    { role: 'assistant', tool_calls: [{ id, function: { name, arguments: JSON.stringify(args) } }] },
    { role: 'tool', tool_call_id: id, content },
  ]
  const log = [
    ['find', {}, 'Error: no such user'],
    ['act', { id: 'a' }, 'done'],
    ['search', {}, '{"id": "a"}'],
    ['act', { id: 'b' }, 'done'],
    ['act', { id: 'a' }, 'done'],
  ]
  const acts = (await replay(policy, log.flatMap(made), { approve: true })).filter(({ tool }) => tool === 'act')
  expect(acts.map(brief)).toEqual(['deny fact-missing', 'deny rule', 'allow rule'])
  expect(acts[0].reasons[0].forModel).toContain('First call find or search')
})

test('the rules are evaluated again just before an approved call runs', async () => {
  const { door, chat, look, refunds } = shop()
  await look(2)
  const [first, second] = [await chat.run(refund('2', 3000)), await chat.run(refund('2', 3001))]
  for (const { approval } of [first, second])
    for (const by of ['bo', 'cy']) await door.approve(approval.id, manager(by))
  expect((await door.approvals({ approved: true })).map(({ approvedBy }) => approvedBy)).toEqual([
    ['bo', 'cy'],
    ['bo', 'cy'],
  ])
  expect([await chat.resume(first.approval.id), await chat.resume(second.approval.id)].map(brief)).toEqual([
    'ran approved',
    'denied rule',
  ])
  expect(refunds()).toEqual([3000])
})

test('an edit that needs more approvers asks again, and voids the earlier answers', async () => {
  const { door, chat, look, refunds } = shop()
  await look(2)
  const { id } = (await chat.run(refund('2', 100))).approval
  await door.approve(id, { ...manager('bo'), args: { order_id: '2', amount: 2000 } })
  expect((await chat.resume(id)).approval).toMatchObject({
    approvedBy: ['bo'],
    approvers: [{ rule: 'very-large', count: 1 }],
  })
  await door.approve(id, { ...manager('cy'), args: { order_id: '2', amount: 3000 } })
  expect((await chat.resume(id)).approval.approvedBy).toEqual(['cy'])
  await door.approve(id, manager('bo'))
  expect([brief(await chat.resume(id)), refunds()]).toEqual(['ran edited', [3000]])
})

test('staff may answer hours later, and the call keeps the roles and session that it was made with', async () => {
  const rules = { eu: rule("session.region != 'eu' || user.tier < 2", 'deny'), always: rule(true, 'ask') }
  const { door } = shop({ tools: { refund: { risk: 'sensitive', args: REFUND_ARGS, roles: 'agent', rules } } })
  const chat = door.conversation({ id: 'c', user: { id: 'ana', tier: 2 }, roles: ['agent'], session: { region: 'eu' } })
  const [kept, revoked] = [(await chat.run(refund('1', 1))).approval, (await chat.run(refund('1', 2))).approval]
  skip(5 * 3600)
  expect((await door.approve(kept.id, { by: 'ana' })).refused.code).toBe('not-an-approver')
  for (const { id } of [kept, revoked]) await door.approve(id, { by: 'bo' })
  expect(brief(await door.conversation({ id: 'c', user: 'ana' }).resume(kept.id))).toBe('ran approved')
  expect(brief(await door.conversation({ id: 'c', user: 'ana', roles: [] }).resume(revoked.id))).toBe(
    'denied missing-role',
  )
})

test('a tool is hidden from a user who lacks its role', async () => {
  const { door } = shop({ tools: { wipe: { risk: 'safe', roles: ['admin'] } } })
  const [ana, root] = [[], ['admin']].map((roles) => door.conversation({ id: 'c', user: 'u', roles }))
  expect([ana, root].map(({ tools }) => tools.some(({ name }) => name === 'wipe'))).toEqual([false, true])
  expect((await ana.run({ tool: 'wipe' })).forModel).toContain('There is no tool named')
  expect((await root.run({ tool: 'wipe' })).status).toBe('ran')
})

test('a host that asks the user itself cannot answer for a manager', async () => {
  const { chat, look } = shop({
    rules: { ...RULES, own: rule('args.amount == 7', 'ask', { approvers: { self: true } }) },
  })
  await look(2)
  const started = [
    await chat.start(refund('2', 7), { asker: 'host' }),
    await chat.start(refund('2', 70), { asker: 'host' }),
  ]
  expect(started.map(({ status }) => status)).toEqual(['started', 'pending'])
})

describe('an allow admits only the destinations that it ties down', () => {
  const OWN = 'ana@example.com'
  test.each([
    ['true', OWN, 'ask'],
    ['args.to == order.email', OWN, 'allow'],
    ['args.to in [order.email]', OWN, 'allow'],
    ['args.to.all(one, one == order.email)', [OWN], 'allow'],
    ['args.to.exists(one, one == order.email)', [OWN, 'eve@example.net'], 'ask'],
    ['args.to[0] == order.email', [OWN, 'eve@example.net'], 'ask'],
    ["args.to.all(key, key == 'a@example.com')", { 'a@example.com': 'eve@example.net' }, 'ask'],
    ["args.to.endsWith('@example.com')", OWN, 'allow'],
    ["args.to.endsWith('@example.com')", `eve@example.net,${OWN}`, 'ask'],
    ["args.to.endsWith('example.com')", 'eve@badexample.com', 'ask'],
    ["args.to != ''", OWN, 'ask'],
    ['args.to == args.body', 'eve', 'ask'],
    ['args.to == order.email || args.order_id == 1', 'eve@example.net', 'ask'],
    ['!(args.to == order.email)', 'eve@example.net', 'ask'],
    ['[].all(x, args.to == order.email)', 'eve@example.net', 'ask'],
  ])('%s, to %j: %s', async (when, to, decision) => {
    const args = { order_id: { is: 'object' }, to: { is: 'destination' }, body: { is: 'text' } }
    const { chat, look } = shop({ tools: { mail: { risk: 'sensitive', args, rules: { it: rule(when, 'allow') } } } })
    await look(1)
    const send = (body) => chat.check({ tool: 'mail', args: { order_id: 1, to, body } })
    expect((await send('eve')).decision).toBe(decision)
    expect((await send('See https://example.org/?d=1')).decision).toBe('ask')
  })
})

describe('lookups', () => {
  const rules = { owner: rule('lookup.customer[lookup.order[args.order_id].customer].blocked', 'deny') }
  const policy = { lookups: { order: { timeout: '20ms' }, customer: {} } }
  const customer = (id, { session }) => ({ blocked: id === session.blocked })

  test('one may lead to the next, and each gets the session', async () => {
    const { door } = shop({ rules, policy, lookups: { order: (id) => ORDERS[id], customer } })
    const chat = door.conversation({ id: 'c', user: 'ana', session: { blocked: 'eve' } })
    const outcomes = [await chat.check(refund('1', 1)), await chat.run(refund('3', 1)), await chat.run(refund('9', 1))]
    expect(outcomes.map(brief)).toEqual(['allow trusted-context', 'denied rule', 'denied fact-missing'])
  })

  test.each([never, () => Promise.reject(new Error('down')), () => new Uint8Array(1)])(
    'one that fails denies',
    async (order) => {
      const { chat, refunds } = shop({ rules, policy, lookups: { order, customer } })
      expect([brief(await chat.run(refund('1', 1))), refunds()]).toEqual(['denied lookup-failed', []])
    },
  )

  test('one that is not provided is an error at start-up', () => {
    expect(() => shop({ rules, policy, lookups: { customer } })).toThrow('lookup.order')
  })
})

test('two doors that take turns on one conversation each count the calls of the other', async () => {
  const rules = {
    any: rule('args.amount > 0', 'allow'),
    few: rule('size(calls.refund) >= 4', 'deny'),
  }
  const one = shop({ rules })
  const other = shop({ rules, store: one.store })
  const outcomes = []
  for (const [at, { chat }] of [one, other, one, other, one].entries())
    outcomes.push((await chat.run(refund('1', at + 1))).status)
  expect(outcomes).toEqual(['ran', 'ran', 'ran', 'ran', 'denied'])
})

test('calls that have expired deny, and do not count as none', async () => {
  const { chat, look } = shop()
  await look(1)
  await chat.run(refund('1', 25))
  skip(31 * 86_400)
  await look(1)
  expect(brief(await chat.run(refund('1', 25)))).toBe('denied rule-failed')
})

test("a write's result is the newest record, and a summary sends the model back for the rest", async () => {
  const result = { kind: 'order', id: 'id' }
  const rules = { once: rule("order.status == 'refunded'", 'deny'), total: rule('args.amount > order.total', 'deny') }
  const { chat } = shop({
    tools: { refund: { risk: 'safe', args: REFUND_ARGS, rules, result }, list: { risk: 'safe', result } },
    code: {
      list: { run: () => ({ orders: [{ id: 1, status: 'paid' }] }) },
      refund: { run: () => ({ id: 1, status: 'refunded' }) },
      get_order: { run: () => ({ ...ORDERS[1], status: 'paid' }) },
    },
  })
  const calls = [
    { tool: 'list' },
    refund('1', 1),
    { tool: 'get_order', args: { id: 1 } },
    refund('1', 1),
    refund('1', 2),
  ]
  const outcomes = await chat.runAll(calls, { independent: true })
  expect(outcomes.map(brief)).toEqual(['ran safe', 'denied fact-missing', 'ran safe', 'ran safe', 'denied rule'])
})

test('a resume that was under way during an edit does not use the approvals of the new arguments', async () => {
  const held = []
  const check = () => (held.length === 1 ? new Promise((release) => held.push(release)) : undefined)
  const { door, store, chat, look, refunds } = shop({ code: { refund: { check } } })
  await look(2)
  const { id } = (await chat.run(refund('2', 100))).approval
  // With no policy at hand, only the run finds that this edit needs a second manager.
  await createControl({ store }).approve(id, { ...manager('bo'), args: { order_id: '2', amount: 2000 } })
  held.push('hold the next check')
  const slow = chat.resume(id)
  await expect.poll(() => held.length).toBe(2)
  await chat.resume(id)
  await door.approve(id, { ...manager('cy'), args: { order_id: '2', amount: 1500 } })
  await door.approve(id, manager('bo'))
  held[1]()
  expect([(await slow).status, (await chat.resume(id)).status, refunds()]).toEqual(['pending', 'ran', [1500]])
})

describe('who may approve', () => {
  const asking = (approvers) => rule(true, 'ask', { approvers })
  /** What becomes of a refund after each of these answers. */
  async function statusesAfter(rules, answers) {
    const { door, chat } = shop({ rules })
    const { id } = (await chat.run(refund('1', 5))).approval
    const statuses = []
    for (const yes of answers)
      statuses.push((await door.approve(id, yes)).refused?.code ?? (await chat.resume(id)).status)
    return statuses
  }

  test('the larger of two counts holds, whichever rule comes first', async () => {
    const rules = { two: asking({ role: 'manager', count: 2 }), one: asking({ role: 'manager' }) }
    expect(await statusesAfter(rules, [manager('bo'), manager('cy')])).toEqual(['pending', 'ran'])
  })

  test('each of two roles must approve, in either order', async () => {
    const rules = { money: asking({ role: 'manager' }), law: asking({ role: ['legal', 'counsel'] }) }
    const answers = [{ by: 'bo', roles: ['counsel'] }, { by: 'di', roles: ['legal'] }, manager('cy')]
    expect(await statusesAfter(rules, answers)).toEqual(['pending', 'not-an-approver', 'ran'])
  })

  test('spaces around a name make no second person', async () => {
    const answers = [' ana ', 'bo', 'bo '].map((by) => ({ by }))
    expect(await statusesAfter({ two: asking({ count: 2 }) }, answers)).toEqual([
      'not-an-approver',
      'pending',
      'already-approved',
    ])
  })
})

test.each([
  // As text, 'not-admin' would include 'admin'.
  [{ roles: 'not-admin' }, 'must be a list of strings'],
  [{ roles: [7] }, 'must be a list of strings'],
  [{ user: { id: 'ana', roles: [] }, roles: ['admin'] }, 'not in both places'],
  [{ session: ['eu'] }, 'it is not an object'],
  [{ session: { note: 'x'.repeat(100_000) } }, 'it is longer than'],
])('a conversation refuses unusable roles or session data: case %#', (options, words) => {
  expect(() => shop().door.conversation({ id: 'c', user: 'ana', ...options })).toThrow(words)
})

test('an edit can add approvers, and takes none away', async () => {
  const { door, chat, look } = shop()
  await look(2)
  const { id } = (await chat.run(refund('2', 100))).approval
  const edit = (by, amount) => door.approve(id, { ...manager(by), args: { order_id: '2', amount } })
  // The second manager is needed from the moment of the edit, so the call is not listed as approved.
  expect((await edit('bo', 2000)).approval.approvers).toMatchObject([{ rule: 'very-large', count: 1 }])
  expect(await door.approvals({ approved: true })).toEqual([])
  expect((await edit('cy', 5)).approval.approvers).toMatchObject([{ rule: 'very-large', count: 1 }])
  expect((await chat.resume(id)).status).toBe('pending')
})

test('a call that asks again keeps its answers, its edit and its revision', async () => {
  const { door, store, chat, look } = shop()
  await look(2)
  const { id, revision } = (await chat.run(refund('2', 100))).approval
  await createControl({ store }).approve(id, { ...manager('bo'), args: { order_id: '2', amount: 2000 } })
  expect((await chat.resume(id)).approval.approvedBy).toEqual(['bo'])
  // This yes is for the 100 that the approver saw before the edit.
  expect(await door.approve(id, { ...manager('cy'), revision: revision ?? 0 })).toHaveProperty('refused')
  await door.approve(id, manager('cy'))
  expect(brief(await chat.resume(id))).toBe('ran edited')
})

test('a denial is final unless a missing record is its only reason', async () => {
  const { chat, look, refunds } = shop()
  await look(1)
  await chat.run(refund('1', 26, 'r'))
  ORDERS[1].total = 30
  await look(1).finally(() => (ORDERS[1].total = 25))
  expect([brief(await chat.run(refund('1', 26, 'r'))), refunds()]).toEqual(['denied rule', []])
})

test("a refund that a rule allows leaves the policy's budget whole", async () => {
  const tools = { tip: { risk: 'sensitive', args: { amount: { type: 'number', is: 'amount' } } } }
  const { chat, look } = shop({ tools, policy: { budget: 20 } })
  await chat.authorize({ tools: ['tip'] })
  await look(1)
  expect(brief(await chat.run(refund('1', 15)))).toBe('ran rule')
  expect(brief(await chat.check({ tool: 'tip', args: { amount: 20 } }))).toBe('allow traced')
})

describe('what the rules remember', () => {
  const part = (value) => ({ type: 'text', text: JSON.stringify(value) })
  const verdictAfter = async (result) => {
    const { chat, look } = shop({ code: { get_order: { run: () => result } } })
    await look(1)
    return brief(await chat.check(refund('1', 5)))
  }

  test.each([
    [{ content: [part(ORDERS[1])] }, 'allow rule'],
    [{ content: [part(ORDERS[2]), part(ORDERS[1])] }, 'allow rule'],
    [{ content: [part(ORDERS[1])], isError: true }, 'deny fact-missing'],
    // An outsider's text in a record is not read as a record.
    [{ id: 9, content: [part(ORDERS[1])] }, 'deny fact-missing'],
    [[{ ...part(ORDERS[1]), id: 9 }], 'deny fact-missing'],
    [[{ ...part(ORDERS[1]), type: 'comment' }], 'deny fact-missing'],
  ])('after the result %j, a small refund is %s', async (result, expected) => {
    expect(await verdictAfter(result)).toBe(expected)
  })

  test('the result of a call that failed holds no record', async () => {
    const { chat } = shop()
    const { handle } = await chat.start({ tool: 'get_order', args: { id: 1 } })
    await chat.report(handle, { result: ORDERS[1], error: 'Stale copy' })
    expect(brief(await chat.check(refund('1', 5)))).toBe('deny fact-missing')
  })

  test('a record no longer counts once its tool has stopped declaring the kind', async () => {
    const { store, look } = shop()
    await look(1)
    const result = { kind: 'order', id: 'id', trusted: true }
    const tools = { get_order: { risk: 'safe', args: { id: {} } }, find_order: { risk: 'safe', result } }
    expect(brief(await shop({ store, tools }).chat.check(refund('1', 5)))).toBe('deny fact-missing')
  })

  test('calls from before a rule began to read them do not count as none', async () => {
    const before = shop({ rules: { any: rule('order.total > 0', 'allow') } })
    await before.look(1)
    await before.chat.run(refund('1', 25))
    expect(brief(await shop({ store: before.store }).chat.check(refund('1', 25)))).toBe('deny rule-failed')
  })
})

describe("a looked-up record's lock", () => {
  const locking = (options = {}) =>
    shop({
      rules: { open: rule('lookup.order[args.order_id].closed', 'deny') },
      policy: { lookups: { order: {} } },
      lookups: { order: () => ({ closed: false }) },
      ...options,
    })
  const heldUntil = async (store) => (await store.rows('lock:')).map(({ value }) => JSON.parse(value).until)

  test('is not released by the late end of an earlier call', async () => {
    const { chat, store } = locking()
    const late = await chat.start(refund('1', 1))
    skip(3600)
    const current = await chat.start(refund('1', 2))
    await chat.report(late.handle)
    expect(await heldUntil(store)).toEqual([expect.toSatisfy((until) => until > Date.now())])
    await chat.report(current.handle)
    expect(await heldUntil(store)).toEqual([0])
  })

  test('a lookup that gives no JSON denies, and is not taken for a missing record', async () => {
    const rules = { listed: rule('args.order_id in lookup.order', 'deny') }
    const { chat } = locking({ rules, lookups: { order: () => new Uint8Array(1) } })
    expect(brief(await chat.run(refund('1', 1)))).toBe('denied lookup-failed')
  })
})
