import { expect, test } from 'vitest'
import { z } from 'zod'
import { readAs } from '../../src/reply/index.ts'

const LABELS = ['refund', 'other']
const Order = z.object({ id: z.number() })
const trail = ({ source, failures }) => [
  ...failures.map((failure) => `${failure.source}:${failure.reason.code}`),
  source,
]

test.each(['refund', ' "refund"\n', '<think>other?</think>refund', '```\nrefund\n```'])(
  'reads the label in %j',
  async (text) => {
    expect(await readAs(text, LABELS)).toEqual({ source: 'model', value: 'refund', failures: [] })
  },
)

test.each(['Refund', 'not refund', 'refund or other', 'refun', ''])('%j is no label', async (text) => {
  expect(trail(await readAs(text, LABELS))).toEqual(['model:unknown-label', 'none'])
})

test.each([Order, { type: 'object', properties: { id: { type: 'number' } }, required: ['id'] }])(
  'demands exactly the listed keys and types',
  async (schema) => {
    expect(await readAs('Here: {"id": 1}', schema)).toEqual({ source: 'model', value: { id: 1 }, failures: [] })
    for (const text of ['{"id":1,"admin":true}', '{"id":"1"}', '{}'])
      expect(trail(await readAs(text, schema))).toEqual(['model:schema-mismatch', 'none'])
  },
)

test.each([{ id: 2 }, '{"id": 2}'])('the fallback may answer %j', async (given) => {
  const answer = await readAs('{"id":', Order, { fallback: async () => given, default: { id: 0 } })
  expect([answer.value, ...trail(answer)]).toEqual([{ id: 2 }, 'model:truncated', 'fallback'])
})

test.each([
  ['answers wrongly', () => ({ id: 'x' }), 'schema-mismatch'],
  ['answers with no JSON value', () => new Map(), 'check-failed'],
  ['gives nothing', () => undefined, 'no-answer'],
  ['throws', () => Promise.reject(new Error('key sk-secret')), 'no-answer'],
  ['hangs', () => new Promise(() => {}), 'no-answer'],
])('the default follows a fallback that %s', async (_, fallback, code) => {
  const answer = await readAs('no', Order, { fallback, default: { id: 0 }, timeout: 20 })
  expect([answer.value, ...trail(answer)]).toEqual([{ id: 0 }, 'model:no-json', `fallback:${code}`, 'default'])
  expect(JSON.stringify(answer)).not.toContain('sk-secret')
})

test('the default passes the same check', async () => {
  expect(trail(await readAs('no', LABELS, { default: 'typo' }))).toEqual([
    'model:unknown-label',
    'default:unknown-label',
    'none',
  ])
})

test('a schema that throws is a failure', async () => {
  const broken = Order.refine(() => {
    throw new Error('down')
  })
  expect((await readAs('{"id":1}', broken)).source).toBe('none')
})

test("a provider's refusal goes straight to the fallback", async () => {
  const refused = { code: 'content-filter', message: 'Filtered.', forModel: 'Filtered.' }
  const answer = await readAs({ refused }, LABELS, { fallback: ({ reason }) => reason === refused && 'other' })
  expect(answer).toEqual({ source: 'fallback', value: 'other', failures: [{ source: 'model', reason: refused }] })
})
