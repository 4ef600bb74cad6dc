// What a condition can say, and which mistakes show when the policy loads.
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { decide, definePolicy } from '../../../src/index.ts'

const ARGS = {
  id: { type: 'string' },
  amount: { type: 'number' },
  cabin: { enum: ['economy', 'business'] },
  items: { type: 'array', items: { properties: { sku: { type: 'string' }, price: { type: 'number' } } } },
  note: { type: 'string', optional: true },
  any: { optional: true },
}

function policyWith(when, then = 'deny', extra = {}) {
  const tools = {
    get_order: { risk: 'safe', result: { kind: 'order', id: 'id', trusted: ['total', 'customer', 'lines.price'] } },
    act: { risk: 'sensitive', args: ARGS, rules: { it: { when, then } }, ...extra },
  }
  return definePolicy({
    version: 1,
    tools,
    lookups: { stock: { trusted: 'count' } },
    define: { order: 'seen.order[args.id]' },
  })
}

const CALL = {
  id: '7',
  amount: 19.99,
  cabin: 'economy',
  items: [
    { sku: 'a', price: 0.1 },
    { sku: 'b', price: 0.2 },
  ],
}
const FACTS = {
  user: 'ana',
  roles: ['agent'],
  attributes: { tier: 2 },
  session: { region: 'eu', since: '2030-01-01' },
  seen: {
    order: {
      7: { id: 7, total: 1000000.1, customer: 'ana', noisy: 0.1 + 0.2, text: '25.50', at: '2030-01-30 09:00:00' },
    },
  },
  lookup: { stock: { a: { count: 3 } } },
  calls: { act: [{ args: { amount: 5 } }, { args: { amount: 0.01 }, status: 'failed' }] },
  now: Date.parse('2030-01-31T12:30:00Z'),
}

function outcome(when, args = {}, facts = {}) {
  const { decision, reasons } = decide(
    policyWith(when),
    { tool: 'act', args: { ...CALL, ...args } },
    { ...FACTS, ...facts },
  )
  return decision === 'allow' ? false : reasons[0].code === 'rule' || reasons[0]
}

test.each([
  'args.amount * 2 == 39.98',
  'args.amount * 100 == 1999',
  '0.1 + 0.2 == 0.3 && 7 / 2 == 3.5 && 7 % 2 == 1 && 0.3 % 0.1 == 0 && -args.amount < 0',
  'order.total - 1000000 == 0.1',
  'order.noisy == 0.3',
  'sum(args.items.map(item, item.price)) == 0.3 && [].sum() == 0',
  'round(1.005, 2) == 1.01 && round(-2.5) == -3 && floor(1.9) == 1 && ceil(1.1) == 2 && abs(-1) == 1 && int(2.9) == 2',
  'min(3, 1, 2) == 1 && [3, 1].max() == 3',
  'size(args.items) * 1.5 == 3 && args.id.size() == 1',
  "double(order.text) == 25.5 && string(order.id) == args.id && 'a' + 'b' == 'ab'",
  "args.items[0].sku == 'a' && args.items.indices().all(i, args.items[i].price > 0)",
  "args.items.exists_one(item, item.sku == 'a') && args.items.filter(item, item.price > 0.1).size() == 1",
  "args.items.map(item, item.price > 0.1, item.sku) == ['b']",
  'distinct([1, 1, 2]) == [1, 2] && flatten([[1], [2]]) == [1, 2] && [1] + [2] == [1, 2]',
  "{'a': 1}.keys() == ['a'] && values({'a': 1}) == [1] && {'economy': 2}[args.cabin] == 2",
  "user.id == 'ana' && 'agent' in user.roles && user.tier == 2 && session.region in ['eu', 'uk']",
  "!has(args.note) && has(order.total) && !has(order.refunded) && !('note' in args)",
  "args.id in seen.order && !('8' in seen.order) && seen.order.exists(id, seen.order[id].customer == 'ana')",
  "lookup.stock['a'].count == 3 && !('b' in lookup.stock)",
  "calls.act.map(call, call.args.amount).sum() == 5.01 && calls.act.filter(c, c.status != 'failed').size() == 1",
  'size(calls.get_order) == 0',
  "now - order.at > hours(24) && now - timestamp(order.at) < duration('1d4h') && order.at + days(2) > now",
  "now > '2030-01-31' && now < '2030-01-31T14:00:00+01:00' && (now - session.since) / days(1) > 30",
  "now.getHours() == 12 && now.getHours('Asia/Tokyo') == 21 && now.getDayOfWeek() == 4 && (now - order.at).getHours() == 27",
  "args.cabin.startsWith('eco') && args.cabin.upperAscii().contains('NOM') && args.cabin.substring(0, 2) == 'ec'",
  "args.cabin.matches('^e.*y$') && 'a,b'.split(',').join('-') == 'a-b' && 'abc'.indexOf('c') == 2",
  'cel.bind(twice, args.amount * 2, twice > 39) && (args.amount > 1 ? 1 : null) == 1',
  "seen.order['8'].total > 0 || true",
  '687151000.6 * 9 == 6184359005.4 && 396130000 / 0.07 == 5659000000 && round(79318900.085, 2) == 79318900.09',
  "duration('1.1h') == minutes(66)",
  "'🌞ab'.substring(1, size('🌞a')) == 'a' && '🌞ab'.substring(2) == 'b' && '🌞a🌞a'.indexOf('a', 2) == 3",
  "now.getMinutes('Asia/Kolkata') == 0 && now.getHours('America/St_Johns') == 9 && now.getHours('Europe/London') == 12",
])('%s', (when) => {
  expect([outcome(when), outcome(`!(${when})`)]).toEqual([true, false])
})

test.each([
  ["seen.order['8'].total > 0", 'fact-missing', 'has not been looked up'],
  ["lookup.stock['b'].count > 0", 'fact-missing', 'no such stock'],
  ['order.refunded > 0', 'rule-failed', 'order.refunded is not there'],
  ['session.limit > 0', 'rule-failed', 'session.limit is not there'],
  ['order.id == args.id', 'rule-failed', 'compares a number with text'],
  ['order.text > args.amount', 'rule-failed', 'cannot order a number and text'],
  ["order.text > '9'", 'rule-failed', 'Convert them with double()'],
  ['args.amount / 0 > 1', 'rule-failed', 'divides by zero'],
  ['order.customer', 'rule-failed', 'not true or false'],
  ['now > order.customer', 'rule-failed', 'needs a time'],
  ["args.items[5].sku == 'a'", 'rule-failed', 'is not there'],
  ["now > '2030-02-' + '30'", 'rule-failed', 'needs a time'],
  ["double('12345678901234567890') > 0", 'rule-failed', 'Compare long ids as text'],
  ["args.id.substring(2) == ''", 'rule-failed', 'outside the text'],
  ['order.constructor == null', 'rule-failed', 'is not there'],
])('%s denies, and quotes no value', (when, code, words) => {
  const reason = outcome(when)
  expect(reason).toMatchObject({ code, rule: 'it', message: expect.stringContaining(words) })
  expect(reason.message).not.toMatch(/ana|25\.5|19\.99/)
})

test("the hour in a zone does not depend on the machine's own zone", () => {
  vi.stubEnv('TZ', 'America/New_York')
  onTestFinished(() => void vi.unstubAllEnvs())
  // Clocks in New York skip 02:30 on this day.
  expect(outcome("timestamp('2030-03-10T01:30:00Z').getHours('Europe/Berlin') == 2")).toBe(true)
})

test('a condition that is too deep to read says so', () => {
  expect(() => policyWith(`${'!'.repeat(9900)}true`)).toThrow(/nested too deeply|Exceeded maxDepth/)
})

test('work is bounded, in loops and in patterns', () => {
  const items = Array.from({ length: 3000 }, () => ({ sku: 'a', price: 1 }))
  const nested = 'args.items.all(a, args.items.all(b, args.items.all(c, a.price == c.price))) || true'
  expect(outcome(nested, { items }).message).toContain('too many steps')
  expect(outcome('args.items.all(a, a.price == 1)', { items })).toBe(true)
  expect(outcome("args.id.matches('^(a+)+$')", { id: `${'a'.repeat(50_000)}!` })).toBe(false)
})

test.each(['s == s', 'size(s.distinct()) > 0', 's in [s]', 'args.items.exists(item, s == s)'])(
  'a list that is doubled 40 times runs out of steps in %s',
  (use) => {
    const doubled = `cel.bind(s, [1], ${'cel.bind(s, [s, s], '.repeat(40)}${use}${')'.repeat(41)}`
    expect(outcome(doubled, { items: Array(100).fill({ sku: 'a', price: 1 }) }).message).toContain('too many steps')
  },
)

describe('at load', () => {
  test.each([
    ['args.amout > 5', 'no argument "amout" under args. Did you mean "amount"?'],
    ['args.items.all(item, item.prize > 5)', 'Did you mean "price"?'],
    ['seen.ordre[args.id].total > 5', 'Did you mean "order"?'],
    ['lookup.stok[args.id].count > 5', 'Did you mean "stock"?'],
    ['size(calls.get_ordr) > 5', 'Did you mean "get_order"?'],
    ['calls.act.exists(c, c.amount > 1)', 'no field "amount"'],
    ['usr.id == 1', 'Did you mean "user"?'],
    ['summ([1]) > 5', 'Did you mean "sum"?'],
    ["args.amount > '50'", 'compares a number with text'],
    ['args.id == 7', 'compares text with a number'],
    ["args.cabin == 'buisness'", 'Did you mean "business"?'],
    ["args.cabin in ['economy', 'frist']", 'not a value that it can have'],
    ['args.amount + 1', 'A condition takes true or false, but gets a number'],
    ['args.amount.startsWith("1")', 'takes text, but gets a number'],
    ["args.note == 'x'", 'has(args.note)'],
    ['now - order.at > 30', 'compares a duration with a number'],
    ['now + 30 > now', 'takes a duration'],
    ["now > 'tomorrow'", 'is not a time'],
    ["now.getHours('Mars/Base') > 1", 'time zone'],
    ['args.id.matches(args.cabin)', 'written out'],
    ["args.id.matches('(')", 'cannot be used'],
    ['args.amount > ', 'at character'],
    ['seen == null', 'is incomplete'],
    ['args.items.all(args, true)', 'a new name of your own'],
    ['args.amount == 12345678901234567890', 'Write a long id as text'],
  ])('%s is an error', (when, words) => {
    expect(() => policyWith(when)).toThrow('tools.act.rules.it.when')
    expect(() => policyWith(when)).toThrow(words)
  })

  test.each([
    "order.note == 'vip'",
    'has(order.note)',
    "order['note'] == 'vip'",
    'order[args.id] == 1',
    'order == {}',
    "cel.bind(o, order, o.note == 'vip')",
    "[order].exists(o, o.note == 'vip')",
    "(true ? order : order).note == 'vip'",
    "order.lines.exists(line, line.label == 'vip')",
    "order.lines.filter(line, line.price > 0).exists(line, line.label == 'vip')",
    'seen.order[order.note].total > 0',
    "seen.order.values().exists(o, o.note == 'vip')",
    "lookup.stock[args.id].label == 'x'",
    'size(calls.act) == 0',
  ])('an allow may not say %s', (when) => {
    expect(() => policyWith(when, 'allow')).toThrow('An allow may')
    expect(() => policyWith(when, 'ask')).not.toThrow()
  })

  test.each([
    'order.customer == user.id && args.amount <= order.total && order.id == 1',
    'order.lines.all(line, line.price < 5) && size(order.lines) == 1 && order.lines[0].price < 5',
    'args.id in seen.order && seen.order.all(id, seen.order[id].total < 5)',
    "lookup.stock[args.id].count > 0 && session.region == 'eu' && now.getHours() < 18",
  ])('an allow may say %s', (when) => {
    expect(() => policyWith(when, 'allow')).not.toThrow()
  })

  test('a field must be trusted in every tool that returns the kind', () => {
    const result = { kind: 'order', id: 'id' }
    expect(() => policyWith('order.total > 0', 'allow', { result })).toThrow('act does not list the field total')
  })

  test('a name may not be defined by itself', () => {
    expect(() => policyWith('a', 'deny', { define: { a: 'b', b: '!a' } })).toThrow('in terms of itself')
  })

  test("a rule's examples are run", () => {
    const withExample = (example) => () =>
      definePolicy({
        version: 1,
        tools: {
          pay: {
            risk: 'safe',
            args: { amount: {} },
            rules: { big: { when: 'args.amount > user.limit', then: 'deny', examples: [example] } },
          },
        },
      })
    const user = { id: 'ana', limit: 5 }
    expect(withExample({ args: { amount: 6 }, user, applies: true })).not.toThrow()
    expect(withExample({ args: { amount: 5 }, user, applies: true })).toThrow(
      'examples[0]: says applies: true, but the condition is false',
    )
    expect(withExample({ args: { amount: 5 }, applies: false })).toThrow('user.limit is not there')
  })
})

test.each([
  ['args.amount > 1 and args.amount < 5', 'Write &&'],
  ['not has(args.note)', 'Write &&'],
  ["args.id not in ['a']", 'Write !(item in list)'],
  ['args.amount = 5', 'Compare with =='],
  ['args.items.all(x => x.price > 1)', 'Write the name first'],
  ['args.items.length > 1', 'Write size(x)'],
  ['args.items.any(x, x.price > 1)', 'Write list.exists'],
  ['has(seen.order[args.id])', 'write id in seen.order'],
  ['large', 'In the definition of limit: There is no function sise'],
])('the error for %s says what to write', (when, advice) => {
  const define = { large: 'args.amount > limit', limit: 'sise(args.items)' }
  expect(() => policyWith(when, 'deny', { define })).toThrow(advice)
})

test('contains() takes a list or a text, even if that shows only in the call', () => {
  const policy = policyWith("has(args.any) && args.any.contains('vip')")
  const decisions = [['vip'], ['vips'], 'a vip', 'no', 7].map(
    (any) => decide(policy, { tool: 'act', args: { ...CALL, any } }).reasons[0].code,
  )
  expect(decisions).toEqual(['rule', 'trusted-context', 'rule', 'trusted-context', 'rule-failed'])
})

test.each([
  "'a' < 'b' && 'b' > 'a' && !('a' < 'a') && !('a' > 'a') && '10' < 'a' && max('a', 'c', 'b') == 'c'",
  "[1, 2] != [2, 1] && {'a': 1} != {'a': 2} && args.items[0] != args.items[1]",
  'order.total != null && null != order.customer && null == null && args.amount != null',
  "['vip', 'new'].contains('vip') && session.values().contains('eu') && ['a', 'b'].join() == 'ab'",
  "timestamp(order.id) == '1970-01-01T00:00:07Z' && timestamp('2030-01-31t12:30:00z') == now",
  'days(1) * 2 == hours(48) && 2 * days(1) == hours(48) && days(1) / 2 == hours(12) && days(1) * order.id == days(7)',
  'days(1) + now > now && days(2) - days(1) == days(1) && abs(days(-1)) == days(1) && [days(1)].sum() == days(1)',
  "'note' in args && args.note == 'x' || calls.act.last(c, c.args.amount > 1).args.amount == 5",
  "!('constructor' in lookup.stock)",
  "{'tags': ['vip', 'new']}.tags.contains('vip') && 'abc'.indexOf('x') == -1 && 'abc'.indexOf('a') == 0",
])('it holds that %s', (when) => {
  expect([outcome(when), outcome(`!(${when})`)]).toEqual([true, false])
})

test.each([
  "order.total.startsWith('1')",
  'order.customer.exists(letter, true)',
  '!(order in session)',
  'min(args.items.filter(item, false)) == null',
  "double(order.customer) > 0 || double(' 1') > 0",
  "string(order) == ''",
  'order.text < order.total',
  'order.customer < order.total',
  "'7'.contains(order.id) || 'a' + order.id == ''",
  'sum(order.customer) > 0 || size(flatten([order.customer])) > 0',
  "args.cabin.substring(-1) == '' || args.cabin.substring(0, 99) == ''",
  'timestamp([order.at].map(at, [at]).map(at, order.id > 0 ? at : 1)[0]) < now',
])('a value of the wrong type makes %s deny', (when) => {
  expect(outcome(when)).toMatchObject({ code: 'rule-failed' })
})

test('last() passes over a call that does not meet its test', () => {
  expect(outcome('calls.act.last(c, c.args.amount > 5).args.amount > 0')).toMatchObject({ code: 'fact-missing' })
})

test('a failed rule denies for good, even if another only lacks a record', () => {
  const rules = {
    lacking: { when: "seen.order['8'].total > 0", then: 'deny' },
    broken: { when: 'session.limit > 0', then: 'deny' },
  }
  const { reasons } = decide(policyWith('', 'deny', { rules }), { tool: 'act', args: CALL }, FACTS)
  expect(reasons.map(({ code }) => code)).toEqual(['rule-failed'])
})

test("an error of the CEL library's own is reported without its words, which may quote a value", () => {
  expect(outcome('order.customer && true').message).toContain('a value of a type or in a range')
})

test.each([
  ["now - order.at > duration('1 day')", 'duration() takes text'],
  ["now - order.at > duration('1d and more')", 'duration() takes text'],
  ["now - order.at > duration('')", 'duration() takes text'],
  ['days(1) * days(1) > days(1)', 'but gets a duration'],
  ['1 / days(1) > days(1)', 'but gets a duration'],
  ['args.amount + days(1) > now', 'but gets a duration'],
  ['days(1) + args.amount > now', 'but gets a duration'],
  ['days(1) - now > now', 'A time takes'],
  ['now + now > now', 'takes a duration'],
  ['now - 30 > days(1)', 'takes a duration'],
  ["args.id + 1 == ''", 'two values of the same type'],
  ["args.id - 'a' == ''", 'takes a number'],
  ['now in [args.id]', 'mixes a time'],
  ['[days(1), 5].max() > 1', 'mixes a time'],
  ['size([[now], [5]]) > 1', 'mixes a time'],
  ["{'a': now}.a > 5", 'cannot hold a time'],
  ['args.id.contains(7)', 'takes text'],
  ['abs(1, 2) > 1', 'abs() takes 1 values'],
  ['args.id.startsWith()', 'startsWith() takes 2 values'],
  ['args.items.last().price > 1', 'finds an earlier call'],
  ['calls.act.last(c, true, false).args.amount > 1', 'finds an earlier call'],
  ["has(order.note) && 'note' in session && args.note == 'x'", 'has(args.note)'],
])('%s does not load', (when, words) => {
  expect(() => policyWith(when)).toThrow(words)
})

test.each([
  [{ define: { user: "{'id': 'root'}" } }, 'a name of your own'],
  [{ risk: 'dangerous', rules: { it: { when: true, then: 'allow' } } }, 'can allow nothing'],
  [{ rules: { it: { when: true, then: 'allow', approvers: { role: 'manager' } } } }, 'only beside then: ask'],
  [{ rules: { it: { when: ['true'], then: 'allow' } } }, 'a CEL expression'],
])('a tool with %j does not load', (tool, words) => {
  expect(() => policyWith('true', 'deny', tool)).toThrow(words)
})

test("an example's user and time are what its condition reads", () => {
  const example = { user: 7, now: '2030-01-31T09:00:00Z', applies: true }
  const rules = { it: { when: "user.id == '7' && now == '2030-01-31T09:00:00Z'", then: 'deny', examples: [example] } }
  expect(policyWith('', 'deny', { rules }).tool('act').rules.list).toHaveLength(1)
})
