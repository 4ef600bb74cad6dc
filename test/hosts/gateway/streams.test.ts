// What the gateway makes of replies that a provider has damaged, or has written in an unusual way.
import { describe, expect, test } from 'vitest'
import { FORMATS } from '../../support/provider-formats.ts'
import { sized } from '../../support/size.ts'
import { listen } from '../http/setup.ts'
import { agentAt, doorWith, serveGateway } from './setup.ts'

const PATHS = { chat: '/v1/chat/completions', responses: '/v1/responses', anthropic: '/v1/messages' }
const ORDERS = [{ order: 'A' }, { order: 'B' }]

const replyOf = (api) =>
  FORMATS[PATHS[api]]({
    chunks: ['One ', 'moment.'],
    calls: ORDERS.map((args, at) => ({ id: `call_${at}`, name: 'get_order', args: JSON.stringify(args) })),
    stop: 'done',
  })
const framed = (events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('')

/** Gives a function that has the provider send this text once. It resolves to what the client gets. */
async function gatewayFor(api) {
  const answers = []
  const upstream = await listen((request, response) => {
    const { text = '', type = 'text/event-stream' } = answers.shift() ?? {}
    request.resume().on('end', () => response.writeHead(200, { 'content-type': type }).end(text))
  })
  const agent = agentAt((await serveGateway(doorWith(), upstream)).url, api, { stream: false })
  return (text, type?) => {
    answers.push({ text, type })
    return agent.send([{ role: 'user', content: 'Get my orders.' }]).then(
      ({ text, calls }) => ({ text, orders: calls.map(({ args }) => args) }),
      ({ status }) => ({ status, orders: [] }),
    )
  }
}

describe.each(Object.keys(PATHS))('%s', (api) => {
  test('with an event lost, repeated or moved, no call is released twice or with other arguments', async () => {
    const send = await gatewayFor(api)
    const { events } = replyOf(api)
    const streams = events.flatMap((event, at) => [
      events.toSpliced(at, 1),
      events.toSpliced(at, 0, event),
      ...sized([], [...events.keys()]).map((to) => events.toSpliced(at, 1).toSpliced(to, 0, event)),
    ])
    for (const stream of streams) {
      const { orders, status = 200 } = await send(framed(stream))
      expect([200, 502]).toContain(status)
      expect(['', 'A', 'B', 'A,B'], framed(stream)).toContain(
        orders
          .map(({ order = '?' }) => order)
          .sort()
          .join(),
      )
    }
  })

  test('unusual framing gives the same reply', async () => {
    const send = await gatewayFor(api)
    const text = framed(replyOf(api).events)
    const whole = { text: 'One moment.', orders: ORDERS }
    for (const unusual of [text.trimEnd(), text.replaceAll('\n', '\r'), `data:\n\n${text}data: [DONE] \n\n`])
      expect(await send(unusual)).toEqual(whole)
    expect(await send(text, 'Text/Event-Stream')).toEqual(whole)
  })

  test("a body that is no reply is the provider's error", async () => {
    const send = await gatewayFor(api)
    expect(await send('{"content": 7}', 'application/json')).toEqual({ status: 502, orders: [] })
  })
})

test('a Responses stream needs each call only once: in an event of its own, or in the last one', async () => {
  const send = await gatewayFor('responses')
  const { events, body } = replyOf('responses')
  const unlisted = events.with(-1, { type: 'response.completed', response: { ...body, output: [] } })
  for (const stream of [
    unlisted,
    events.filter(({ item }) => item?.type !== 'message'),
    events.filter(({ item }) => !item),
  ])
    expect(await send(framed(stream))).toEqual({ text: 'One moment.', orders: ORDERS })
})

test('a call whose arguments came under another index is not released without them', async () => {
  const send = await gatewayFor('chat')
  const text = framed(replyOf('chat').events).replaceAll('"index":0,"function"', '"index":7,"function"')
  expect((await send(text)).orders).toEqual([])
})

test('a Messages call whose input is no object is not released with no arguments', async () => {
  const send = await gatewayFor('anthropic')
  const text = JSON.stringify(replyOf('anthropic').body).replace('{"order":"A"}', '7')
  expect((await send(text, 'application/json')).orders).toEqual([])
})

test('a reply that would take too much memory once it is read is refused', async () => {
  const send = await gatewayFor('chat')
  const { body, events } = replyOf('chat')
  const padded = JSON.stringify({ ...body, padding: Array(1_100_000).fill([]) })
  expect(await send(padded, 'application/json')).toEqual({ status: 502, orders: [] })
  expect(await send('data:\n'.repeat(1_100_000) + framed(events))).toEqual({ status: 502, orders: [] })
})
