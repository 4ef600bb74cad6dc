import { text } from 'node:stream/consumers'
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-base'
import { Webhook } from 'standardwebhooks'
import { expect, test } from 'vitest'
import { createMetrics, createSpans, createWebhook } from '../../../src/hosts/http/index.ts'
import { definePolicy } from '../../../src/index.ts'
import { AGENT, eventually, listen, mail, note, setup, who, policy as written } from './setup.ts'

const policy = definePolicy(written)
const secret = `whsec_${Buffer.alloc(32, 7).toString('base64')}`
const PERSONAL = /uma|talk-77|kim|trip/

/** A call that runs, one that asks, two with names that a model made up, and a leaked canary. */
async function work(agent) {
  await agent('/v1/report', { ...who, handle: (await agent('/v1/start', note)).handle, result: 'kim' })
  await agent('/v1/start', mail)
  for (const tool of ['tell_kim', 'kim"}\n']) await agent('/v1/start', { ...note, tool })
  const { handle, messages } = await agent('/v1/prompt', { ...who, input: 'Greet kim' })
  await agent('/v1/answer', { handle, text: messages[0].content, stop: 'done' })
}

async function receiver(respond) {
  const got = []
  const url = await listen(async (request, response) => {
    const body = await text(request)
    got.push({ id: request.headers['webhook-id'], ...new Webhook(secret).verify(body, request.headers) })
    respond(response, got.length)
  })
  return { got, url }
}

test('metrics count decisions and name nobody', async () => {
  const metrics = createMetrics({ policy })
  const { agent, url } = await setup({ metrics, door: { onEvent: metrics.onEvent } })
  await work(agent)
  await agent('/kim')
  const page = await (await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${AGENT}` } })).text()
  expect(page.split('\n')).toEqual(
    expect.arrayContaining([
      'doorward_events_total{event="ran",tool="read_note"} 1',
      'doorward_events_total{event="denied",tool="(unlisted)"} 2',
      'doorward_reasons_total{event="withheld",code="canary"} 1',
      'doorward_http_request_duration_seconds_count{route="/v1/start"} 4',
      'doorward_approvals_pending 1',
    ]),
  )
  expect(page).not.toMatch(PERSONAL)
})

test('a duration counts in each bucket that holds it', () => {
  const metrics = createMetrics({ policy })
  for (const seconds of [0.25, 100]) metrics.onRequest('/a', 200, seconds)
  const values = metrics.text().match(/(?<=^doorward_http_request_duration_seconds_\S+ ).*/gm)
  // The buckets from 0.001 to +Inf, the sum and the count.
  expect(values.map(Number)).toEqual([0, 0, 0, 0, 1, 1, 1, 1, 2, 100.25, 2])
})

test('the number of series has a bound', () => {
  const metrics = createMetrics({ policy })
  for (let i = 0; i < 6000; i++) metrics.onEvent({ event: 'refused', reasons: [{ code: `own-${i}` }] })
  expect(metrics.text()).toContain('doorward_reasons_total{overflow="true"} 1000\n')
})

test('spans reach a real exporter and name nobody', async () => {
  const exporter = new InMemorySpanExporter()
  const tracer = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).getTracer('test')
  const onEvent = createSpans({ policy, tracer })
  await work((await setup({ door: { onEvent } })).agent)
  onEvent({ event: 'allowed', call: 'x', tool: 'read_note', at: '2027-01-01T00:00:00Z' })
  onEvent({ event: 'failed', call: 'x', tool: 'read_note', at: '2027-01-01T00:00:03Z' })
  const spans = exporter.getFinishedSpans()
  expect(spans.map(({ name }) => name).join()).toBe(
    'execute_tool read_note,doorward asked,doorward denied,doorward denied,doorward ask,execute_tool read_note',
  )
  expect(spans.at(-1)).toMatchObject({ duration: [3, 0], status: { code: 2 } })
  expect(JSON.stringify(spans.map(({ attributes }) => attributes))).not.toMatch(PERSONAL)
})

test("webhooks pass the standard's own check and name nobody", async () => {
  const { got, url } = await receiver((response) => response.end())
  const webhook = createWebhook({ policy, url, secret, surge: 2 })
  const { agent, door } = await setup({ door: { onEvent: webhook.onEvent } })
  await work(agent)
  for (const tool of 'abc') await agent('/v1/start', { ...note, tool })
  await webhook.close()
  expect(got.sort((a, b) => a.type.localeCompare(b.type))).toMatchObject([
    { type: 'approval.requested', data: { approval: (await door.approvals())[0].id, tool: 'send_email' } },
    { type: 'canary.hit' },
    { type: 'denials.surge', data: { denials: 2 } },
  ])
  expect(JSON.stringify(got)).not.toMatch(PERSONAL)
})

test('a receiver that hangs holds up no call, and is tried again under the same id', async () => {
  const { got, url } = await receiver((response, nth) => nth > 1 && response.end())
  const webhook = createWebhook({ policy, url, secret })
  const { agent } = await setup({ door: { onEvent: webhook.onEvent } })
  expect(await agent('/v1/start', mail)).toMatchObject({ status: 'pending' })
  expect(got.length).toBeLessThan(2)
  await eventually(() => got.length).toBe(2)
  expect(got[1]).toEqual(got[0])
}, 30_000)

test('a redirect is not followed, and giving up is said without the URL', async () => {
  const { got, url } = await receiver((response) => response.writeHead(307, { location: '/moved' }).end())
  const errors = []
  const webhook = createWebhook({ policy, url, secret, onError: (message) => errors.push(message) })
  webhook.onEvent({ event: 'asked', at: new Date().toISOString() })
  await webhook.close()
  expect(got).toHaveLength(1)
  expect(errors).toEqual(['The webhook approval.requested was given up: the receiver answered 307.'])
  expect(() => createWebhook({ policy, url, secret: 'short' })).toThrow('24 bytes')
})
