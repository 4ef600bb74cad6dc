// A rule never takes what the door did not keep for something that did not happen.
import { expect, test } from 'vitest'
import { memory } from '../../src/index.ts'
import { brief, setUp } from '../support/door.ts'

const refund = (amount) => ({ tool: 'refund', args: { amount } })

function shop(when, store = memory()) {
  const tools = {
    get_order: { risk: 'safe', args: { id: {} }, result: { kind: 'order', id: 'id' } },
    refund: {
      risk: 'safe',
      args: { amount: { type: 'number' }, note: { optional: true } },
      ...(when && { rules: { limit: { when, then: 'deny' } } }),
    },
  }
  const code = { get_order: { run: ({ id }) => ({ id }) }, refund: { run: ({ note = '' }) => note.repeat(10) } }
  return setUp({ store, policy: { tools }, code })
}

test('a rule that is added does not take the earlier calls of a conversation for none', async () => {
  const store = memory()
  await shop(undefined, store).chat.run(refund(90))
  const { chat, door } = shop('args.amount + calls.refund.map(c, c.args.amount).sum() > 100', store)
  expect(brief(await chat.run(refund(80)))).toBe('denied rule-failed')
  expect(brief(await door.conversation({ id: 'new', user: 'ana' }).run(refund(80)))).toBe('ran safe')
})

test('a rule that is added has an earlier record looked up again', async () => {
  const store = memory()
  const lookUp = { tool: 'get_order', args: { id: 'held' } }
  await shop(undefined, store).chat.run(lookUp)
  const { chat } = shop('"held" in seen.order', store)
  expect(brief(await chat.run(refund(1)))).toBe('denied fact-missing')
  await chat.run(lookUp)
  expect(brief(await chat.run(refund(1)))).toBe('denied rule')
})

test.each([
  ['calls.refund.exists(c, has(c.args.note))', 'denied rule'],
  ['calls.refund.exists(c, has(c.result))', 'denied rule'],
  ['calls.refund.exists(c, has(c.args.note) && c.args.note.startsWith("x"))', 'denied rule-failed'],
  ['calls.refund.exists(c, c.args == args)', 'denied rule-failed'],
  ['calls.refund.exists(c, c.args.amount > 5)', 'ran safe'],
])('after a call too large to keep whole, %s gives %s', async (when, outcome) => {
  const { chat } = shop(when)
  const call = { tool: 'refund', args: { amount: 1, note: 'x'.repeat(5000) } }
  expect(brief(await chat.run(call))).toBe('ran safe')
  expect(brief(await chat.run(call))).toBe(outcome)
})
