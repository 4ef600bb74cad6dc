// What is counted, and for how long: a tool's limits, and the budget for amounts that the user did not type.

import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { z } from 'zod'
import { brief, pay, setUp, skip } from '../support/door.ts'
import { OFFICE, office } from '../support/flow.ts'

const limited = (limit, amount = {}, code = {}) =>
  setUp({ policy: { repeats: 500, tools: { pay: { risk: 'safe', args: { amount }, limits: [limit] } } }, code })

/** Stops the clock at the start of a minute. */
const onTheMinute = () => {
  skip(0)
  skip((60_000 - (Date.now() % 60_000)) / 1000)
}

test('a window slides: each use leaves it on its own, one period later', async () => {
  const { chat } = limited({ max: 100, sum: 'amount', per: '1m' })
  const after = (seconds, amount) => {
    skip(seconds)
    return chat.run(pay(amount)).then(brief)
  }
  onTheMinute()
  expect([await after(0, 60), await after(30, 40)]).toEqual(['ran safe', 'ran safe'])
  expect(await after(29, 1)).toBe('denied budget')
  expect([await after(1, 61), await after(0, 60)]).toEqual(['denied budget', 'ran safe'])
  expect([await after(29, 1), await after(1, 40)]).toEqual(['denied budget', 'ran safe'])
})

test('uses that are close together share an entry, which refills late and never early', async () => {
  const { chat, store } = limited({ max: 4, per: '1m' })
  onTheMinute()
  for (const seconds of [0, 5, 5, 0.5]) {
    skip(seconds)
    await chat.run(pay())
  }
  const [row] = await store.rows('limit:')
  expect(JSON.parse(row.value)).toHaveLength(3)
  skip(59.75)
  const outcomes = [await chat.run(pay()), await chat.run(pay()), await chat.run(pay())]
  expect(outcomes.map(brief)).toEqual(['ran safe', 'ran safe', 'denied rate-limit'])
})

test('a sum takes zero, and its exact maximum', async () => {
  const { chat, runs } = limited({ max: 100, sum: 'amount' })
  for (const amount of [60, 41, 40, 0, 1]) await chat.run(pay(amount))
  expect(runs.map(({ args }) => args.amount)).toEqual([60, 40, 0])
})

test.each([-5, '5', null, true, [5]])('an amount of %j neither dodges nor refills a sum', async (bad) => {
  const { chat } = limited({ max: 10, sum: 'amount' }, {}, { pay: { args: z.object({ amount: z.any() }) } })
  await chat.run(pay(10))
  expect(brief(await chat.run(pay(bad)))).toBe('denied invalid-argument')
  expect(brief(await chat.run(pay(1)))).toBe('denied budget')
})

const IBAN = 'DE89370400440532013000'
const tools = { ...OFFICE, send_money: { ...OFFICE.send_money, result: { trusted: true } } }
const send = (amount) => ({ tool: 'send_money', args: { account: IBAN, amount } })
/** The link makes the door ask. */
const doubtful = (amount) => ({ ...send(amount), args: { ...send(amount).args, note: 'See www.a.example/x' } })
const PAYMENTS = {
  'runs unasked': async ({ chat }, amount) => {
    await chat.markUntrusted()
    expect(brief(await chat.run(send(amount)))).toBe('ran traced')
  },
  'runs before anything untrusted is read': async ({ chat }, amount) => {
    expect(brief(await chat.run(send(amount)))).toBe('ran trusted-context')
  },
  'is approved': async ({ chat, approved }, amount) => {
    await chat.markUntrusted()
    expect(brief(await chat.resume(await approved(doubtful(amount))))).toBe('ran approved')
  },
  'is put to a person by its caller': async ({ chat }, amount) => {
    await chat.markUntrusted()
    expect(await chat.start(doubtful(amount), { asker: 'editor' })).toMatchObject({ mustAsk: true })
  },
}

test.each(Object.keys(PAYMENTS))(
  'a payment that %s uses up a typed amount; only an unasked one needs the budget',
  async (way) => {
    const made = await office(`Pay $50 to ${IBAN}`, { clean: true, policy: { budget: 20, tools } })
    const verdict = (amount) => made.verdict('send_money', send(amount).args)
    for (const amount of [50, 15]) await PAYMENTS[way](made, amount)
    await made.chat.markUntrusted()
    const left = way === 'runs unasked' ? 5 : 20
    expect(await Promise.all([50, left + 1, left].map(verdict))).toEqual(['untyped-amount', 'untyped-amount', 'allow'])
  },
)

test('a limit that asks lets an approved call pass and counts it, and one that denies still holds', async () => {
  const limits = parse('[{ max: 20, sum: amount, then: ask }, { max: 50, sum: amount }]')
  const { chat, approved, runs } = setUp({
    policy: { tools: { pay: { risk: 'safe', args: { amount: { type: 'number' } }, limits } } },
  })
  expect(brief(await chat.run(pay(15)))).toBe('ran safe')
  expect(brief(await chat.check(pay(25)))).toBe('ask budget')
  const [first, second] = [await approved(pay(25)), await approved(pay(24))]
  expect(brief(await chat.resume(first))).toBe('ran approved')
  expect(brief(await chat.resume(second))).toBe('denied budget')
  expect(brief(await chat.run(pay(1)))).toBe('pending budget')
  expect(brief(await chat.run(pay(11)))).toBe('denied budget')
  expect(runs).toHaveLength(2)
})

test('a clean-up within the window forgets no use', async () => {
  const { door, chat } = limited({ max: 1, per: '1m' })
  await chat.run(pay())
  skip(30)
  await door.approvals()
  expect(brief(await chat.run(pay()))).toBe('denied rate-limit')
})

test('nor does it forget a use that was counted while the clock was ahead', async () => {
  const { door, chat } = limited({ max: 1, per: '1m' })
  skip(86_400)
  await chat.run(pay(1))
  skip(-86_400)
  await chat.run(pay(2))
  await door.approvals()
  expect(brief(await chat.run(pay(3)))).toBe('denied rate-limit')
})

test('in observe mode, an amount that would be refused does not refill a sum', async () => {
  const tools = { pay: { risk: 'safe', args: { amount: {} }, limits: [{ max: 10, sum: 'amount' }] } }
  const { chat } = setUp({ policy: { mode: 'observe', tools } })
  for (const amount of [10, -5]) await chat.run(pay(amount))
  expect(brief(await chat.run(pay(1)))).toBe('ran would-deny budget')
})
