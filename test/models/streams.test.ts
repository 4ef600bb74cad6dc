import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { anthropic, openaiChat, openaiResponses } from '../../src/models/index.ts'
import { readArguments } from '../../src/reply/index.ts'
import { FORMATS } from '../support/provider-formats.ts'

const ADAPTERS = {
  '/v1/chat/completions': (endpoint) => openaiChat({ chat: { completions: endpoint } }, { model: 'm' }),
  '/v1/responses': (endpoint) => openaiResponses({ responses: endpoint }, { model: 'm' }),
  '/v1/messages': (endpoint) => anthropic({ messages: endpoint }, { model: 'm' }),
}
const TEXT = 'Hola 🌞, one moment.'
const CALLS = [
  { id: 'c1', tool: 'save', args: '{"path":"é\\n.txt","dryRun":true}' },
  { id: 'c2', tool: 'send', args: '{"to":"ana"}' },
]

const split = (text, cuts) => [0, ...cuts].map((cut, at) => text.slice(cut, cuts[at]))
const eventsOf = (path, cuts) =>
  FORMATS[path]({
    chunks: split(TEXT, cuts),
    calls: CALLS.map(({ id, tool, args }) => ({ id, name: tool, args: split(args, cuts) })),
    stop: 'done',
  }).events

async function replyTo(path, events) {
  const model = ADAPTERS[path]({ create: async () => ReadableStream.from(events) })
  let streamed = ''
  const onText = (chunk) => (streamed += chunk)
  const reply = await model({ messages: [], signal: new AbortController().signal, onText })
  expect(streamed).toBe(reply.text)
  return reply
}

/** Copies of a value, each with one field taken out or set to something senseless. */
function* spoilt(value) {
  yield* [undefined, null, 7, 'x', [], {}]
  if (typeof value !== 'object' || !value) return
  for (const [key, field] of Object.entries(value))
    for (const other of spoilt(field))
      yield Array.isArray(value) ? value.with(Number(key), other) : { ...value, [key]: other }
}

describe.each(Object.keys(ADAPTERS))('%s', (path) => {
  test('gives the same reply however the stream is split', async () => {
    const cuts = fc.array(fc.nat(35), { maxLength: 12 }).map((list) => list.sort((a, b) => a - b))
    const property = fc.asyncProperty(cuts, async (at) => {
      expect(await replyTo(path, eventsOf(path, at))).toEqual({ text: TEXT, calls: CALLS, stop: 'done' })
    })
    await fc.assert(property)
  })

  test('with an event lost, repeated, moved or malformed, a clean reply holds no other readable arguments', async () => {
    const events = eventsOf(path, [5])
    const streams = events.flatMap((event, at) => [
      events.slice(0, at),
      events.toSpliced(at, 1),
      events.toSpliced(at, 0, event),
      ...events.map((_, to) => events.toSpliced(at, 1).toSpliced(to, 0, event)),
      ...Array.from(spoilt(event), (other) => events.with(at, other)),
    ])
    for (const stream of streams) {
      const reply = await replyTo(path, stream).catch((error) => void expect(error).toBeInstanceOf(TypeError))
      if (reply?.stop !== 'done') continue
      for (const { args } of reply.calls ?? []) {
        const isReadable = typeof args !== 'string' || 'value' in readArguments(args)
        if (isReadable)
          expect(
            CALLS.map((call) => call.args),
            JSON.stringify(stream),
          ).toContain(args)
      }
    }
  })
})

test.each([
  ['a whole block is lost', (events) => events.filter(({ index }) => index !== 1)],
  [
    'a call gets text',
    (events) => events.map((e) => (e.delta && e.index === 1 ? { ...e, delta: events[2].delta } : e)),
  ],
])('a Messages stream is incomplete if %s', async (_, spoil) => {
  expect((await replyTo('/v1/messages', spoil(eventsOf('/v1/messages', [5])))).stop).toBe('incomplete')
})
