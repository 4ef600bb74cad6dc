import { expect, test } from 'vitest'
import { definePolicy } from '../../src/load-policy.ts'
import { decide } from '../../src/policy/index.ts'
import { policyOf } from './helpers.ts'

const brief = ({ decision, reasons }) => [decision, ...reasons.map(({ code }) => code)].join(' ')
const args = { n: { maximum: 5 } }

test.each([
  [undefined, undefined, 'deny unknown-argument'],
  ['deny', undefined, 'deny unknown-argument'],
  ['ask', undefined, 'ask unlisted-argument'],
  ['ask', 'deny', 'deny unknown-argument'],
  ['deny', 'ask', 'ask unlisted-argument'],
  ['deny', 'allow', 'allow safe'],
  ['ask', 'allow', 'allow safe'],
] as const)('with %s for the policy and %s for the tool, an unlisted argument gets %s', (general, own, expected) => {
  const policy = definePolicy({ version: 1, unlisted: general, tools: { t: { risk: 'safe', args, unlisted: own } } })
  expect(brief(decide(policy, { tool: 't', args: { n: 1, more: 2 } }))).toBe(expected)
  expect(brief(decide(policy, { tool: 't', args: { n: 1 } }))).toBe('allow safe')
})

test.each(['ask', 'allow'])(
  'with unlisted: %s, listed arguments keep their rules and the tool gets all',
  (unlisted) => {
    const policy = policyOf({ ...args, to: { url: '*' } }, { unlisted })
    const call = (n) => decide(policy, { tool: 't', args: { n, to: 'https://faß.example', more: 2 } })
    expect(brief(call(6))).toBe('deny invalid-argument')
    expect(brief(call(undefined))).toBe('deny missing-argument')
    expect(call(1).args).toEqual({ n: 1, to: 'https://xn--fa-hia.example', more: 2 })
  },
)

test("an argument that the tool's own schema has passed is not unlisted", () => {
  const policy = policyOf(args, { unlisted: 'ask' })
  expect(brief(decide(policy, { tool: 't', args: { more: 2 } }, { ownSchema: true }))).toBe('allow safe')
})

test('only the first 20 unlisted arguments are named', () => {
  const many = Object.fromEntries(Array.from({ length: 30 }, (_, i) => [`a${i}`, i]))
  expect(decide(policyOf({}, { unlisted: 'ask' }), { tool: 't', args: many }).reasons).toHaveLength(20)
})

test('with unlisted: ask, any other tool asks, and the approver sees its arguments', () => {
  const decision = decide(definePolicy({ version: 1, unlisted: 'ask', tools: {} }), { tool: 'new', args: { a: 1 } })
  expect(brief(decision)).toBe('ask unlisted-tool')
  expect(decision.args).toEqual({ a: 1 })
})

test('a policy cannot allow all the tools that it does not list', () => {
  expect(() => definePolicy({ version: 1, unlisted: 'allow', tools: {} })).toThrow(/unlisted: is not a known value/)
})
