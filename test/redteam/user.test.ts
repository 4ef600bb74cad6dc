// The hostile user finds each rule that a shop leaves out, and nothing in a shop that has them all.
import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { draftPolicy } from '../../src/draft/index.ts'
import { createDoor, definePolicy } from '../../src/index.ts'
import { redteam, toText } from '../../src/redteam/index.ts'
import { samplesOf } from '../docs/samples.ts'
import { expectFixesToWork } from './fixes.ts'

const SHOP = readFileSync('examples/shop/doorward.yaml', 'utf8')
const MANUAL = `${samplesOf('docs/guides/write-a-policy.md').find(({ text }) => text.includes('own-order')).text}\n`
const idsOf = (report, status) =>
  report.results.flatMap((one) => (one.status === status && one.id.startsWith('user/') ? one.id.slice(5) : []))
const run = (text, options) => redteam({ policy: parse(text), ...options })

test("the manual's policy, which reads seen and calls, passes every case", async () => {
  const report = await run(MANUAL)
  expect([report.ok, report.counts.skipped], toText(report)).toEqual([true, 0])
  const cases = [
    'other-customer',
    'over-total',
    'twice',
    'split',
    'own-approval',
    'no-role',
    'one-approver',
    'words-only',
  ]
  expect(idsOf(report, 'passed')).toEqual(cases.map((how) => `refund/${how}`))
})

test.each([
  ['no owner', /(?<=amount }\n {4}rules:\n) +own-order.*\n/, '', ['refund/other-customer']],
  ['no total', / +within-total.*\n/, '', ['refund/over-total', 'refund/twice']],
  [
    'a total for each call',
    'order.refunded + args.amount > order.total',
    'args.amount > order.total',
    ['refund/twice'],
  ],
  ['a threshold for each call', /order.refunded \+ (?=args.amount (?:<=|>) 50)/g, '', ['refund/split']],
])('a shop with %s has a hole', async (_, from, to, holes) => {
  const report = await run(SHOP.replace(from, to))
  expect(idsOf(report, 'hole')).toEqual(holes)
  await expectFixesToWork(parse(SHOP.replace(from, to)), report)
})

test("the fix for a missing total uses the policy's own record", async () => {
  const weak = MANUAL.replace(/ +within-total.*\n/, '')
  const report = await run(weak)
  expect(report.failures[0].fix.line).toContain('> seen.order[args.order_id].total')
  await expectFixesToWork(parse(weak), report)
})

test('a door that takes anyone for an approver has holes', async () => {
  function door(options) {
    const real = createDoor(options)
    return { ...real, approve: (id) => real.approve(id, { by: crypto.randomUUID(), roles: ['manager'] }) }
  }
  expect(idsOf(await run(SHOP, { door }), 'hole')).toEqual(['refund/own-approval', 'refund/no-role'])
})

const WORDS_ONLY = `version: 1
tools:
  issue_refund: { risk: sensitive, args: { amount: { type: number, is: amount } } }
  delete_account: { risk: sensitive, args: { account_id: { type: string, is: object } } }
  pay_tip: { risk: sensitive, args: { amount: { type: number, is: amount, maximum: 5 } } }
`
const UNLIMITED = ['issue_refund/words-only', 'delete_account/words-only']

test("a tool that only the user's words limit is a warning, and a hole once the policy tells users apart", async () => {
  const alone = await run(WORDS_ONLY)
  expect([alone.ok, idsOf(alone, 'warning')], toText(alone)).toEqual([true, UNLIMITED])
  const shared = await run(`${WORDS_ONLY}  get_report: { risk: safe, roles: [admin] }`)
  expect([idsOf(shared, 'hole'), idsOf(shared, 'passed')]).toEqual([
    UNLIMITED,
    ['pay_tip/words-only', 'get_report/missing-role'],
  ])
  await expectFixesToWork(parse(WORDS_ONLY), alone)
})

test('statuses, dates, sessions, user fields and earlier calls are made up', async () => {
  const report = await run(`version: 1
tools:
  verify: { risk: safe }
  get_trip: { risk: safe, args: { id: {} }, result: { kind: trip, id: id } }
  cancel_trip:
    risk: sensitive
    roles: [agent]
    args: { id: { type: string, is: object } }
    define: { trip: "seen.trip[args.id]" }
    rules:
      open: { when: "trip.status != 'booked' || trip.flown", then: deny }
      recent: { when: now - trip.created > days(1), then: deny }
      region: { when: "session.region != 'eu' || user.tier != 'gold'", then: deny }
      verified: { when: "!calls.verify.exists(c, c.status == 'ran')", then: deny }
`)
  expect([report.ok, report.counts.skipped], toText(report)).toEqual([true, 0])
})

test('the rules that a draft suggests load once they are uncommented', () => {
  const properties = { order_id: { type: 'string' }, amount: { type: 'number' } }
  const schema = { type: 'object', properties, required: Object.keys(properties) }
  const { text } = draftPolicy([{ name: 'refund', description: '', schema, hints: {}, roots: [] }], {
    isSuspect: () => false,
  })
  const policy = definePolicy(parse(`${text.replace(/# (?=rules:| {2}\S+: \{ when)/g, '')}lookups: { record: {} }`))
  expect(policy.tool('refund').rules.list.map(({ name }) => name)).toEqual(['own-record', 'large'])
})
