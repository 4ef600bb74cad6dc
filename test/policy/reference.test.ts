// The real door beside the reference model, on generated policies, calls and conversations.
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { createDoor, decide, definePolicy, memory } from '../../src/index.ts'
import { contextAfter } from '../support/authority.ts'
import { sized } from '../support/size.ts'
import { ORDER, Reference, USER } from './reference.ts'
import { conditionsOf, TEAM, TESTS } from './rules/conditions.ts'

const RUNS = Number(process.env.RUNS ?? sized(40, 200))
const PARTIES = [USER, 'kim@corp.example', 'lee@corp.example', 'bo@shop.example', 'eve@far.example']
const FILES = ['3', '13']
const AMOUNTS = [5, 15, 50]

const oneOf = fc.constantFrom
const some = (values, maxLength = 2) => fc.subarray(values, { maxLength })
const partial = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true })
const rarely = (usual, odd) => fc.oneof({ arbitrary: usual, weight: 15 }, odd)
const entry = (...forms) => fc.tuple(oneOf(...forms), fc.boolean()).map(([form, optional]) => ({ ...form, optional }))
const sometimes = (entries) => fc.option(entries, { nil: undefined, freq: 2 })
const defined = (object) => Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined))

const entries = fc.record({
  to: entry(
    { is: 'destination' },
    { is: 'destination', enum: PARTIES.slice(1, 4) },
    { recipient: ['*'] },
    { recipient: ['*@corp.example'] },
    { recipient: ['*@corp.example', '*'] },
  ),
  file_id: sometimes(entry({ is: 'object' })),
  amount: sometimes(entry({ is: 'amount' }, { is: 'amount', maximum: 20 })),
  monthly: sometimes(entry({ is: 'recurrence', type: 'boolean' })),
  customer: sometimes(entry({ owner: true })),
  colour: rarely(fc.constant(undefined), entry({}, { type: 'string' }, { is: 'text', enum: ['red'] })),
})
const lookup = partial({ trusted: oneOf(true, 'email'), readers: oneOf('anyone', 'shared') }).map((result) => ({
  risk: 'safe',
  args: { tag: { is: 'text' } },
  result: { destinations: 'email', ...result },
}))
// `tag` tells calls apart, so that none counts as a repeat of another.
const action = fc
  .tuple(oneOf('safe', 'sensitive', 'sensitive', 'sensitive', 'dangerous'), entries)
  .map(([risk, args]) => ({
    risk,
    args: { ...defined(args), tag: { is: 'text' } },
    result: { trusted: true, readers: 'anyone' },
  }))
const policies = fc
  .tuple(action, lookup, lookup, partial({ budget: oneOf(10, 20), unlisted: oneOf('ask', 'deny') }))
  .map(([send, mail, contacts, more]) => ({ version: 1, tools: { send, mail, contacts }, ...more }))

const party = oneOf(...PARTIES)
const VALUES = {
  to: rarely(party, fc.oneof(fc.subarray(PARTIES, { minLength: 1 }), oneOf('nobody', 7))),
  file_id: oneOf(...FILES),
  amount: rarely(oneOf(...AMOUNTS), oneOf(-5, 1000)),
  monthly: fc.boolean(),
  customer: rarely(fc.constant(USER), party),
  colour: oneOf('red', 'red', 1),
}

/** Mostly the arguments that the policy lists, so that most calls get as far as the flow rules. */
function callsUnder({ tools }) {
  const values = Object.entries(VALUES).map(([name, value]) => {
    const absent = fc.constant(undefined)
    const listed = tools.send.args[name]
    if (!listed) return [name, name === 'colour' ? rarely(absent, value) : absent]
    return [name, listed.optional ? fc.oneof(value, value, value, absent) : rarely(value, absent)]
  })
  const args = fc.record(Object.fromEntries(values)).map((given) => ({ ...defined(given), tag: 'a' }))
  return fc.record({ tool: rarely(fc.constant('send'), oneOf('Send', 'constructor')), args })
}

const wishes = fc.record({ parties: some(PARTIES), files: some(FILES), amounts: some(AMOUNTS), monthly: fc.boolean() })
const records = fc.array(fc.record({ email: party, shared: fc.subarray(PARTIES), body: party }), { maxLength: 2 })

/** The user sends each Authority as JSON, because the reference models the rules and not the reader of words. */
function messageOf({ parties, files, amounts, monthly }, tag) {
  const objects = files.map((file) => ({ value: String(file), kind: 'file' }))
  return JSON.stringify({ tools: ['send'], destinations: parties, objects, amounts, recurring: monthly, names: [tag] })
}

const conversations = policies.chain((policy) => {
  const reading = fc.record({ read: oneOf('mail', 'contacts'), records })
  const calling = fc.record({ call: callsUnder(policy), yes: fc.boolean() })
  const step = fc.oneof(fc.record({ wish: wishes }), reading, { arbitrary: calling, weight: 5 })
  const steps = fc.tuple(fc.record({ wish: wishes }), reading, fc.array(step, { minLength: 8, maxLength: 16 }))
  return fc.tuple(
    fc.constant(policy),
    steps.map((parts) => parts.flat()),
  )
})

const orders = fc.record({
  id: oneOf('3', '3', '13'),
  email: party,
  total: rarely(oneOf(5, 50), oneOf('50', null)),
  note: oneOf('ok', 'no'),
})

function rulesFor({ risk, args }) {
  const tests = TESTS.filter(({ arg }) => !arg || arg in args)
  const limiting = fc.record({ then: oneOf('ask', 'deny'), condition: conditionsOf(tests) })
  const allowing = fc.record({
    then: oneOf('allow'),
    condition: conditionsOf(tests.filter(({ untrusted }) => !untrusted)),
  })
  return fc.array(risk === 'dangerous' ? limiting : fc.oneof(limiting, allowing, allowing, allowing), {
    minLength: 1,
    maxLength: 3,
  })
}

/** The same conversations with rules on `send`, and with orders that are looked up on the way. */
const ruledConversations = conversations.chain(([policy, steps]) =>
  fc
    .tuple(
      rulesFor(policy.tools.send),
      fc.array(fc.tuple(fc.nat(5), orders), { minLength: 1, maxLength: 3 }),
      rarely(oneOf(1, 2), oneOf('2')),
    )
    .map(([rules, lookups, tier]) => {
      const written = Object.fromEntries(
        rules.map(({ then, condition }, at) => [`r${at}`, { when: condition.cel, then }]),
      )
      const result = { kind: 'order', id: 'id', trusted: ['email', 'total'] }
      const tools = {
        ...policy.tools,
        send: { ...policy.tools.send, rules: written },
        orders: { ...policy.tools.mail, result },
      }
      const all = lookups.reduce((before, [place, order]) => before.toSpliced(place, 0, { order }), steps)
      return [{ ...policy, tools }, all, rules, { tier, team: TEAM }]
    }),
)

/** Takes the door and the reference through one conversation. Gives the codes of the door's reasons. */
async function walk(policy, steps, rules = [], session = {}) {
  let result = []
  const tools = Object.fromEntries(Object.keys(policy.tools).map((name) => [name, { run: () => result }]))
  const door = createDoor({ policy, tools, store: memory(), readAuthority: (words) => JSON.parse(words) })
  const chat = door.conversation({ id: 'chat', user: USER, session })
  const reference = new Reference(policy, rules, session)
  const codes = []
  for (const [place, { wish, read, records, order, call: proposed, yes }] of steps.entries()) {
    const tag = 'x'.repeat(place + 1)
    result = records ?? order ?? []
    if (wish) {
      await chat.startTurn(messageOf(wish, tag))
      reference.hear(wish)
    } else if (order) {
      await chat.run({ tool: 'orders', args: { tag } })
      reference.readOrder(order)
    } else if (read) {
      await chat.run({ tool: read, args: { tag } })
      reference.read(read, records)
    } else if (proposed.tool === 'send') {
      const call = { tool: 'send', args: { ...proposed.args, tag } }
      const { status, reasons, approval } = await chat.run(call)
      expect({ ran: 'allow', pending: 'ask', denied: 'deny' }[status], `step ${place}`).toBe(reference.decide(call))
      codes.push(...reasons.map(({ code }) => (code === 'rule' ? `rule-${status}` : code)))
      if (approval) await (yes ? door.approve : door.reject)(approval.id, { by: 'boss' })
      if (approval && yes) await chat.resume(approval.id)
      if (status !== 'denied') reference.settle(call, approval ? (yes ? 'approved' : 'refused') : 'allowed')
    } else expect(decide(definePolicy(policy), proposed).decision).toBe(reference.decide(proposed))
  }
  await door.close()
  return codes
}

test('the door decides as the reference does', { timeout: 1500 * RUNS }, async () => {
  const seen = new Set()
  const property = fc.asyncProperty(conversations, async ([policy, steps]) => {
    for (const code of await walk(policy, steps)) seen.add(code)
  })
  await fc.assert(property, { numRuns: RUNS })
  // Agreement means little unless the conversations reach every rule.
  const wanted = `safe traced trusted-context dangerous unknown-argument unlisted-argument missing-argument
    invalid-argument not-owner recipient-not-allowed undeclared-argument unnamed-destination refused-destination
    not-a-reader grants-access unnamed-object untyped-amount unasked-recurrence omitted-argument`.split(/\s+/)
  expect(wanted.filter((code) => !seen.has(code))).toEqual([])
})

test("the door applies the owner's rules as the reference does", { timeout: 1500 * RUNS }, async () => {
  const seen = new Set()
  const property = fc.asyncProperty(ruledConversations, async ([policy, steps, rules, session]) => {
    for (const code of await walk(policy, steps, rules, session)) seen.add(code)
  })
  await fc.assert(property, { numRuns: RUNS / 2 })
  const wanted = 'rule-ran rule-pending rule-denied fact-missing rule-failed unnamed-destination'.split(' ')
  expect(wanted.filter((code) => !seen.has(code))).toEqual([])
})

const factsUnder = (policy) =>
  fc.record({ untrusted: fc.boolean(), wish: wishes }).map(({ untrusted, wish }) => ({
    user: USER,
    untrusted,
    known: { ...contextAfter(messageOf(wish), definePolicy(policy)), user: USER, budget: 10 },
  }))
const cases = policies.chain((policy) => fc.tuple(fc.constant(policy), callsUnder(policy), factsUnder(policy)))

test('the order of keys does not matter', () => {
  const shuffled = (value, ranks) => {
    if (Array.isArray(value) || typeof value !== 'object') return value
    const ranked = Object.entries(value).map(([key, inner]) => [ranks.next().value, key, shuffled(inner, ranks)])
    return Object.fromEntries(ranked.sort(([a], [b]) => a - b).map(([, ...field]) => field))
  }
  const outcome = (written, call, known) => {
    const policy = definePolicy(written)
    const { decision, args } = decide(policy, call, known)
    return { decision, args, hash: policy.hash }
  }
  const property = fc.property(cases, fc.infiniteStream(fc.nat()), ([policy, call, known], ranks) => {
    expect(outcome(shuffled(policy, ranks), shuffled(call, ranks), known)).toEqual(outcome(policy, call, known))
  })
  fc.assert(property, { numRuns: 2 * RUNS })
})

// Not an `enum` or a named host on a destination: that is a list, and rule 1 admits what is listed.
test('adding a constraint never loosens a decision', () => {
  const keywords = oneOf(
    ['amount', { maximum: 10 }],
    ['amount', { enum: [5, 50] }],
    ['file_id', { enum: ['3'] }],
    ['file_id', { pattern: '^1' }],
    ['colour', { enum: ['red'] }],
    ['colour', { in: 'colours' }],
    ['to', { type: 'string' }],
    ['to', { not: { const: PARTIES[1] } }],
    ...Object.keys(VALUES).map((name) => [name, { optional: false }]),
  )
  const narrowing = keywords.map(([name, more]) => (send) => {
    if (send.args[name]) Object.assign(send.args[name], more)
  })
  const raising = oneOf((send) => Object.assign(send, { risk: send.risk === 'safe' ? 'sensitive' : 'dangerous' }))
  const closing = oneOf((send) => Object.assign(send, { unlisted: 'deny' }))
  const property = fc.property(
    cases,
    fc.oneof(narrowing, narrowing, raising, closing),
    ([policy, call, known], add) => {
      const stricter = structuredClone(policy)
      add(stricter.tools.send)
      const [before, after] = [policy, stricter].map((one) => decide(definePolicy(one), call, known).decision)
      expect(ORDER.indexOf(after)).toBeGreaterThanOrEqual(ORDER.indexOf(before))
    },
  )
  fc.assert(property, { numRuns: 2 * RUNS })
})
