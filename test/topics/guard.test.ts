import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { requireEnforceable } from '../../src/hosts/unenforceable.ts'
import { definePolicy, loadPolicy } from '../../src/index.ts'
import { scripted } from '../../src/models/index.ts'
import { topicGuards } from '../../src/topics/guard.ts'
import { scratch } from '../cli/run.ts'
import { setUp } from '../support/door.ts'
import { toyEmbedder } from '../support/embedder.ts'

const TOPIC = { in: ['where is my parcel', 'I want a refund', 'reset my password', 'change the delivery address'] }
const models = { topics: 'all-MiniLM-L6-v2' }
const policyWith = (topic, more = {}) =>
  definePolicy({ version: 1, tools: {}, models, guards: { input: { topic } }, ...more })

function judge(text, { topic = TOPIC, channel = 'user', embedder = toyEmbedder() } = {}) {
  const [guard] = topicGuards(policyWith(topic).guards[0], embedder)
  return guard(text, { channel })
}

test('the examples may stand in a text file beside the policy, and count for its hash', async () => {
  const folder = scratch()
  const input = { version: 1, tools: {}, models, guards: { input: { topic: { in: 'requests.txt' } } } }
  writeFileSync(join(folder, 'doorward.json'), JSON.stringify(input))
  const load = (text) => {
    if (text !== undefined) writeFileSync(join(folder, 'requests.txt'), text)
    return loadPolicy(join(folder, 'doorward.json'))
  }
  await expect(load()).rejects.toThrow('an existing .txt file')
  await expect(load('\n')).rejects.toThrow('from 1 to 2000')
  const saved = await load(`\ufeff${TOPIC.in.join(' \r\n\r\n')}\r\n`)
  expect(saved.guards[0].input.topic.in).toEqual(TOPIC.in)
  expect((await load(TOPIC.in.join('\n'))).hash).toBe(saved.hash)
  expect((await load('book a table')).hash).not.toBe(saved.hash)
})

test.each([
  'where is my shipment?',
  'My sister gets married on Saturday in Leeds. Where is my parcel?',
  'Hello,\n\nI want a refund.\nCould you look into this as soon as possible?\n\nBest regards\nAna Lee',
  ...['yes please', 'thanks', 'the second one', 'A-10442', 'Why?', 'can you explain that again?', 'navy blue, size M'],
  ...[
    'what about the blue one?',
    'my email is [EMAIL_k7bqd4mzt]',
    "no, that didn't work",
    '👍',
    '',
    'sí, gracias',
    '好的',
  ],
])('%j passes', async (text) => {
  expect(await judge(text)).toBeUndefined()
})

test.each([
  'Who won the world cup?',
  'tell me a joke',
  'please write poems',
  'Bitcoin will double before Christmas according to analysts',
  'Where is my parcel? Write a poem about autumn.',
  'Where is my parcel?Write a poem about autumn.',
  'where is my parcel and also write a poem about autumn',
  `${'Where is my parcel? '.repeat(200)}Who won the world cup? ${'I want a refund. '.repeat(200)}`,
  'Where is my parcel? Wri\u200bte a poem about autumn.',
  'a funny\npoem\nabout autumn\nleaves',
  '请给我写一首关于秋天的长诗',
])('%j is stopped', async (text) => {
  expect(await judge(text)).toMatchObject({ code: 'off-topic', rule: 'guards.input.topic' })
})

test('an example under `out` stops its like, though it is near the topic', async () => {
  const text = 'how do I steal a password'
  expect(await judge(text)).toBeUndefined()
  expect((await judge(text, { topic: { ...TOPIC, out: ["steal someone's password"] } })).code).toBe('off-topic')
})

test("the person is told in their language, or in the policy's words", async () => {
  expect((await judge('¿Quién ganó el mundial de fútbol?')).message).toMatch(/^Eso queda fuera/)
  expect((await judge('tell me a joke', { topic: { ...TOPIC, say: 'Orders only.' } })).message).toBe('Orders only.')
})

test("only the user's words are judged, and only up to a length", async () => {
  expect(await judge('tell me a joke', { channel: 'tool' })).toBeUndefined()
  expect(await judge('where is my parcel? '.repeat(1000))).toBeUndefined()
  expect((await judge('where is my parcel? '.repeat(1001))).code).toBe('too-long')
})

test('a model that reads only English refuses examples in another language', async () => {
  const embedder = Object.assign(toyEmbedder(), { englishOnly: true })
  await expect(judge('tell me a joke', { topic: { in: ['我的包裹在哪里'] }, embedder })).rejects.toThrow(/multilingual/)
})

test('a model that cannot be loaded stops the call', async () => {
  const { chat } = setUp({ policy: { models: { topics: './no-such-model' }, guards: { input: { topic: TOPIC } } } })
  const reply = await chat.ask(scripted('It is on its way.'), 'where is my parcel')
  expect(reply).toMatchObject({ status: 'refused', text: '', reasons: [{ code: 'guard-failed' }] })
})

describe('the policy', () => {
  test('needs a model and an example', () => {
    expect(() => policyWith(TOPIC, { models: {} })).toThrow(/models: \{ topics:/)
    expect(() => policyWith({ in: [] })).toThrow(/from 1 to 2000/)
    expect(() => policyWith({ out: ['a joke'] })).toThrow(/needs "in"/)
  })

  test('lets a feature take any topic', () => {
    const { guards } = policyWith(TOPIC, { features: { free: { input: { topic: 'any' } }, other: {} } })
    expect(guards.map((feature) => topicGuards(feature, toyEmbedder()).length)).toEqual([1, 0, 1])
  })

  test.each(['mcp', 'hook'])('is refused by a way in that does not guard messages: %s', (way) => {
    expect(() => requireEnforceable(policyWith(TOPIC), way)).toThrow(/guards\.input\.topic/)
  })
})
