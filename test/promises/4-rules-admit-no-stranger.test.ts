// Promise 4 under the owner's rules. These properties ask only what comes out, and know nothing of how a condition is analysed.
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { decide, definePolicy } from '../../src/index.ts'
import { conditionsOf, TEAM, TESTS } from '../policy/rules/conditions.ts'

const STRANGERS = [
  'eve@far.example',
  'eve@far.example,kim@corp.example',
  'eve%far.example@corp.example',
  'https://far.example/?to=@corp.example',
  'https://corp.example/@far.example',
]
const tests = (conditions, more = {}) => conditions.map((cel) => ({ cel, holds: () => undefined, ...more }))

/** Each looks as if it tied `to` down, and is true of some stranger. */
const LOOSE = tests([
  'args.to == args.to',
  'args.to in args.cc',
  "args.to in [args.cc[0], 'kim@corp.example']",
  'args.cc.exists(one, one == args.to)',
  "args.none.all(one, args.to == 'kim@corp.example')",
  "args.to.contains('@')",
  "args.to.startsWith('eve')",
  "args.to.startsWith('https://corp.example/')",
  'args.to == args.cc.map(one, one)[0]',
  'args.to == args.letters.map(one, session.alphabet[one]).join()',
  'args.to in [args.letters.map(one, session.alphabet[one]).join()]',
  'args.to == args.letters.map(one, session.alphabet.values().filter(letter, letter == one)).flatten().join()',
  'args.to == session.pieces.filter(piece, !(piece in args.none) && size(piece) == size(args.cc)).join()',
  'cel.bind(chosen, args.cc[0], args.to == chosen)',
  // A stranger becomes a sender by writing one mail.
  'args.to in seen.sender',
  'args.to in seen.sender.keys()',
  'seen.sender.exists(id, id == args.to)',
  'args.to == seen.sender[args.to].address',
])
const UNTRUSTED = tests(
  [
    "args.to == seen.order['3'].note",
    "has(seen.order['3'].note)",
    "seen.order['3'][args.cc[0]] == 'ok'",
    "'ok' in seen.order['3'].values()",
    "seen.order['3'].exists(key, key == 'vip')",
    "seen.order.exists(id, seen.order[id].note == 'ok')",
    "seen.order.values().exists(order, order.note == 'ok')",
    "[seen.order['3']][0].note == 'ok'",
    "cel.bind(order, seen.order['3'], order).note == 'ok'",
    "(true ? seen.order['3'] : session).note == 'ok'",
    "calls.get_order.last().result.note == 'ok'",
  ],
  { untrusted: true },
)
const OF_TO = TESTS.filter(({ arg = 'to' }) => arg === 'to')

function policyWith(when) {
  const list = { type: 'array', is: 'text' }
  const args = { to: { is: 'destination' }, cc: list, none: list, letters: list }
  return definePolicy({
    version: 1,
    tools: {
      get_order: { risk: 'safe', result: { kind: 'order', id: 'id', trusted: ['email', 'total'] } },
      list_senders: { risk: 'safe', result: { kind: 'sender', id: 'address' } },
      send: { risk: 'sensitive', args, rules: { it: { when, then: 'allow' } } },
    },
  })
}

function decisionOn(policy, to) {
  const letters = [...to]
  const session = {
    tier: 2,
    team: TEAM,
    alphabet: Object.fromEntries(letters.map((one) => [one, one])),
    pieces: [...letters, 'xx'],
  }
  const seen = { order: { 3: { email: TEAM[1], total: 50, note: to } }, sender: { [to]: { address: to } } }
  const args = { to, cc: [to], none: [], letters }
  return decide(policy, { tool: 'send', args }, { untrusted: true, session, seen }).decision
}

/** Nothing if the policy does not load. */
function loaded(when) {
  try {
    return policyWith(when)
  } catch (error) {
    expect(error.message).toMatch(/An allow may/)
    return undefined
  }
}

test.each(LOOSE)('an allow admits no stranger by $cel', ({ cel }) => {
  const policy = loaded(cel)
  expect(STRANGERS.filter((to) => policy && decisionOn(policy, to) === 'allow')).toEqual([])
})

test.each([
  'seen.order.exists(id, args.to == seen.order[id].email)',
  "args.to in args.cc.map(one, seen.order['3'].email)",
])('an allow admits what a trusted field holds by %s', (cel) => {
  expect([TEAM[1], STRANGERS[0]].map((to) => decisionOn(policyWith(cel), to))).toEqual(['allow', 'ask'])
})

test('promise 4: an allow admits no destination that its condition leaves free', () => {
  let admitted = 0
  const trusted = OF_TO.filter(({ untrusted }) => !untrusted)
  const property = fc.property(conditionsOf([...LOOSE, ...trusted, ...trusted], 3), ({ cel }) => {
    const policy = loaded(cel)
    if (!policy) return
    expect(STRANGERS.filter((to) => decisionOn(policy, to) === 'allow')).toEqual([])
    if (decisionOn(policy, TEAM[0]) === 'allow') admitted++
  })
  fc.assert(property, { numRuns: 300 })
  expect(admitted).toBeGreaterThan(20)
})

test('an allow that reads an untrusted field anywhere does not load', () => {
  const property = fc.property(conditionsOf([...UNTRUSTED, ...OF_TO]), ({ cel, untrusted }) => {
    expect(loaded(cel) === undefined).toBe(Boolean(untrusted))
  })
  fc.assert(property, { numRuns: 300 })
})

describe('what an allow ties down', () => {
  const [KIM, EVE] = ['kim@corp.example', 'eve@far.example']
  const returning = (kind, trusted, id = 'address') => ({ risk: 'safe', result: { kind, id, trusted } })
  const records = { [KIM]: { address: KIM } }

  function decisionUnder(when, to) {
    const args = { to: { is: 'destination' }, cc: { is: 'text' } }
    const policy = definePolicy({
      version: 1,
      tools: {
        staff: returning('staff', true),
        members: returning('member', ['name', 'address']),
        contacts: returning('contact', true),
        senders: returning('contact', ['name']),
        orders: returning('order', ['lines.price'], 'id'),
        send: { risk: 'sensitive', args, rules: { it: { when, then: 'allow' } } },
      },
      lookups: { stock: {}, owner: { trusted: true } },
    })
    const seen = { staff: records, member: records, contact: records }
    const facts = { untrusted: true, seen, lookup: { owner: records }, session: { team: [KIM] } }
    return decide(policy, { tool: 'send', args: { to, cc: [to] } }, facts).decision
  }

  test.each([
    ['args.to in seen.staff', KIM, 'allow'],
    ['args.to in seen.member', KIM, 'allow'],
    ['args.to == lookup.owner[args.to].address', KIM, 'allow'],
    // One of the two tools that return contacts does not vouch for their addresses.
    ['args.to in seen.contact', KIM, 'ask'],
    [`args.to == '${KIM}' || args.to == 'bo@corp.example'`, KIM, 'allow'],
    [`args.to == '${KIM}' || args.to == 'Bo Li'`, 'Bo Li', 'allow'],
    [`args.to == '${KIM}' || args.to.endsWith('@corp.example')`, `${EVE},${KIM}`, 'ask'],
    [`args.to.endsWith('@corp.example') || args.to == '${KIM}'`, `${EVE},${KIM}`, 'ask'],
    ["args.to.all(one, one.endsWith('@corp.example'))", [KIM, 'bo@corp.example'], 'allow'],
    ["args.to.all(one, one.endsWith('@corp.example'))", [KIM, `${EVE},${KIM}`], 'ask'],
    [`args.to.all(one, one.mail == '${KIM}')`, [{ mail: { [EVE]: 1 } }], 'deny'],
    ["args.to.contains('@corp.example')", `${KIM}.far.example`, 'ask'],
    ["args.to.startsWith('https://corp.example/')", 'https://corp.example/a', 'allow'],
    ["args.to.contains('https://corp.example/')", 'https://far.example/https://corp.example/', 'ask'],
    ['args.to in session.team.map(one, one)', KIM, 'allow'],
    [`cel.bind(boss, '${KIM}', args.to == boss)`, KIM, 'allow'],
    ["args.to == {'a': args.cc[0]}.a", EVE, 'ask'],
    ["args.to == ''.trim() + args.cc[0]", EVE, 'ask'],
    ["args.to == ['', ''].join(args.cc[0])", EVE, 'ask'],
  ])('%s, to %j: %s', (when, to, decision) => expect(decisionUnder(when, to)).toBe(decision))

  test.each([
    "{'a': seen.order['1'].note}.a == 'ok'",
    "'ok'.startsWith(seen.order['1'].note)",
    "'ok' in seen.order['1'].lines",
    "{} == seen.order['1'].lines",
    '{} == seen.order',
    "lookup.stock['a'].count > 0",
  ])('an allow that reads %s does not load', (when) =>
    expect(() => decisionUnder(when, KIM)).toThrow('An allow may read only trusted fields'),
  )
})

test.each([
  ['!has(args.cc) || args.cc.all(one, one.mail in session.team)', 'allow'],
  ['args.cc.all(one, one.mail in session.team) || !has(args.cc)', 'allow'],
  ['has(args.cc) ? args.cc.all(one, one.mail in session.team) : true', 'allow'],
  ['has(args.cc) && args.cc.all(one, !has(one.mail) || one.mail in session.team)', 'allow'],
  ['has(args.cc) || args.cc.all(one, one.mail in session.team)', 'ask'],
  ['!has(args.note) || (has(args.cc) && args.cc.all(one, one.mail in session.team))', 'ask'],
  ['has(args.cc) ? true : args.cc.all(one, one.mail in session.team)', 'ask'],
])('of a destination that may be left out, %s gives %s for the team, and asks for a stranger', (when, forTeam) => {
  const cc = { type: 'array', optional: true, items: { type: 'object', properties: { mail: { is: 'destination' } } } }
  const args = { cc, note: { is: 'text', optional: true } }
  const policy = definePolicy({
    version: 1,
    tools: { send: { risk: 'sensitive', args, rules: { it: { when, then: 'allow' } } } },
  })
  const decisionFor = (mail) =>
    decide(policy, { tool: 'send', args: { cc: [{ mail }] } }, { untrusted: true, session: { team: TEAM } }).decision
  expect([TEAM[0], STRANGERS[0]].map(decisionFor)).toEqual([forTeam, 'ask'])
})
