import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { memory } from '../../../src/index.ts'
import { doorward, scratch, start } from '../../cli/run.ts'
import { provider } from '../../support/provider.ts'
import { AGENT, listen } from '../http/setup.ts'
import { APIS, agentAt, calling, doorWith, PROVIDER_KEY, serveGateway, setup, WAYS } from './setup.ts'

const [CHAT, RESPONSES, MESSAGES] = ['/openai/v1/chat/completions', '/openai/v1/responses', '/anthropic/v1/messages']
const HELLO = [{ role: 'user', content: 'Hello' }]
const refund = () => calling(['refund', { amount: 5 }])
const errorOf = async (response) => [response.status, (await response.json()).error.code]

test('unknown fields and headers pass both ways, and each key stays on its own side', async () => {
  const body = {
    id: 'x',
    novel: 1,
    choices: [{ novel: 2, message: { content: 'Hi', novel: 3 }, finish_reason: 'stop' }],
  }
  const { post, model } = await setup([{ body }, 'Hi'])
  const headers = { 'x-novel': '4', 'x-doorward-user': 'ana', cookie: 'a=b' }
  const response = await post(CHAT, { novel: 5, messages: [{ ...HELLO[0], novel: 6 }] }, { headers })
  expect(await response.json()).toMatchObject(body)
  await post(
    MESSAGES,
    { messages: HELLO },
    { headers: { authorization: '', 'x-api-key': AGENT, 'anthropic-beta': 'b' } },
  )

  const [openai, anthropic] = model.requests
  expect(openai.body).toMatchObject({ novel: 5, messages: [{}, { novel: 6 }] })
  expect(openai.headers).toMatchObject({ 'x-novel': '4', authorization: `Bearer ${PROVIDER_KEY}` })
  expect(anthropic.headers).toMatchObject({ 'anthropic-beta': 'b', 'x-api-key': PROVIDER_KEY })
  expect(JSON.stringify([openai.headers, anthropic.headers])).not.toMatch(new RegExp(`${AGENT}|doorward|cookie`))
})

test("a provider's error passes unchanged but for the key, and a redirect does not pass", async () => {
  const seen = []
  const upstream = await listen(({ url }, response) => {
    seen.push(url)
    if (url.includes('models')) return response.writeHead(307, { location: '/v1/elsewhere' }).end()
    response.writeHead(429, { 'retry-after': '7', 'x-seen': PROVIDER_KEY }).end(`Slow down, ${PROVIDER_KEY}.`)
  })
  const { url } = await serveGateway(doorWith(), upstream)
  const headers = { 'x-api-key': AGENT, 'content-type': 'application/json' }
  const body = JSON.stringify({ messages: HELLO, stream: true })
  const response = await fetch(`${url}${MESSAGES}?beta=true`, { method: 'POST', headers, body })
  expect([response.status, response.headers.get('retry-after'), await response.text()]).toEqual([
    429,
    '7',
    'Slow down, [KEY].',
  ])
  expect(response.headers.get('x-seen')).toBe('[KEY]')
  expect(await errorOf(await fetch(`${url}/openai/v1/models`, { headers }))).toEqual([502, 'bad-upstream'])
  expect(seen).toEqual(['/v1/messages?beta=true', '/v1/models'])
})

test('a connection that the provider has closed is replaced', async () => {
  const used = new WeakSet()
  const upstream = await listen(({ socket }, response) => {
    if (used.has(socket)) return socket.destroy()
    used.add(socket)
    response.end(JSON.stringify({ choices: [{ message: { content: 'Hi.' }, finish_reason: 'stop' }] }))
  })
  const app = agentAt((await serveGateway(doorWith(), upstream)).url, 'chat', { stream: false })
  expect([await app.say('One'), await app.say('Two')]).toEqual(['Hi.', 'Hi.'])
})

test.each([
  { 'x-doorward-session': '[1]' },
  { 'x-doorward-user': '{"name": "ana"}' },
  { 'x-doorward-user': '{"id": "ana", "roles": "manager"}' },
])('the header %j is refused', async (headers) => {
  const { post, model } = await setup([])
  expect([(await post(CHAT, { messages: HELLO }, { headers })).status, model.requests]).toEqual([400, []])
})

const withPart = (part) => ({ messages: [{ role: 'user', content: [part] }] })
test.each([
  [CHAT, { messages: HELLO, n: 2 }],
  [CHAT, { messages: HELLO, logprobs: true }],
  [CHAT, { messages: HELLO, prediction: { content: 'a' } }],
  [CHAT, { messages: HELLO, functions: [{ name: 'refund' }] }],
  [CHAT, { messages: [{ role: 'function', content: 'a' }] }],
  [CHAT, withPart({ type: 'file' })],
  [RESPONSES, { input: 'Hello', background: true }],
  [RESPONSES, { input: 'Hello', conversation: 'c' }],
  [RESPONSES, { input: [{ type: 'item_reference', id: 'a' }] }],
  [MESSAGES, { messages: HELLO, mcp_servers: [{}] }],
  [MESSAGES, withPart({ type: 'document' })],
])('%s refuses %j', async (path, body) => {
  const { post, model } = await setup([])
  expect([await errorOf(await post(path, body)), model.requests]).toEqual([[400, 'unguardable'], []])
})

test('observe mode passes what cannot be guarded, and logs that', async () => {
  const { post, log } = await setup(['Hi'], { policy: { mode: 'observe' } })
  expect((await (await post(CHAT, { messages: HELLO, n: 2 })).json()).choices[0].message.content).toBe('Hi')
  expect(await log()).toMatchObject([{ event: 'flagged', reasons: [{ code: 'would-block' }, { code: 'unguardable' }] }])
})

test('other routes, strangers and bad or large bodies reach no provider', async () => {
  const { post, model } = await setup([], { maxBody: 1000 })
  for (const path of [
    '/openai/v1/embeddings',
    `${RESPONSES}/compact`,
    `${MESSAGES}/count_tokens`,
    `${MESSAGES}/batches`,
  ])
    expect(await errorOf(await post(path, { messages: HELLO }))).toEqual([404, 'not-found'])
  expect(await errorOf(await post(`${RESPONSES}/resp_1`, undefined, { method: 'GET' }))).toEqual([404, 'not-found'])
  expect(await errorOf(await post(CHAT, {}, { headers: { authorization: 'Bearer x' } }))).toEqual([
    401,
    'unauthenticated',
  ])
  for (const body of [{}, { messages: [1] }, { messages: [{ role: 'user' }] }, { messages: HELLO, tools: 1 }])
    expect(await errorOf(await post(CHAT, body))).toEqual([400, 'bad-request'])
  expect(await errorOf(await post(CHAT, { messages: HELLO, more: 'a'.repeat(1000) }))).toEqual([413, 'too-large'])
  expect(model.requests).toEqual([])
})

test('tools that the provider would run are taken out, and one that is forced must be allowed', async () => {
  const { post, model } = await setup([() => 'Hi'])
  await post(RESPONSES, {
    input: 'Hello',
    tools: [{ type: 'web_search' }, { type: 'mcp', name: 'refund' }],
    tool_choice: 'auto',
  })
  await post(MESSAGES, {
    messages: HELLO,
    tools: [{ type: 'web_fetch_20250910', name: 'refund' }, { name: 'get_order' }],
  })
  expect(model.requests.map(({ body }) => [body.tools, body.tool_choice])).toEqual([
    [undefined, undefined],
    [[{ name: 'get_order' }], undefined],
  ])
  const forced = { messages: HELLO, tools: [{ name: 'wipe' }], tool_choice: { type: 'tool', name: 'wipe' } }
  expect(await errorOf(await post(MESSAGES, forced))).toEqual([400, 'unknown-tool'])
})

describe.each(APIS)('%s', (api) => {
  test('a stream that breaks off or fails is an error, and releases no call', async () => {
    const failure = { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } }
    const { agent, log } = await setup([
      { text: 'Well. So', ...calling(['get_order', { order: 'A' }]), keep: -1 },
      { events: [failure] },
    ])
    await expect(agent(api).send(HELLO)).rejects.toThrow(/before it was complete/)
    await expect(agent(api).send(HELLO)).rejects.toThrow(/Overloaded/)
    expect((await log()).filter(({ tool }) => tool)).toEqual([])
  })
})

test.each(WAYS)(
  '$api, streamed: $stream: a held request is kept alive in a way that the SDK takes',
  async ({ api, stream }) => {
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] })
    onTestFinished(() => vi.useRealTimers())
    const { door, api: served } = await setup([refund()])
    let written = () => 0
    const url = await listen((incoming, outgoing) => {
      written = () => incoming.socket.bytesWritten
      served.listener(incoming, outgoing)
    })
    const reply = agentAt(url, api, { stream }).send(HELLO)
    while ((await door.approvals()).length === 0) await sleep(10)
    await sleep(20)
    const before = written()
    await vi.advanceTimersByTimeAsync(31_000)
    await sleep(20)
    expect(written()).toBeGreaterThan(before)
    await door.approve((await door.approvals())[0].id, { by: 'eva' })
    expect((await reply).calls).toHaveLength(1)
  },
)

test('a client that does not read slows the provider down', async () => {
  const event = `data: ${JSON.stringify({ padding: 'x'.repeat(60_000), choices: [{ delta: { content: 'A word or two. ' } }] })}\n\n`
  let sent = 0
  const upstream = await listen(async (_, response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    for (; !response.destroyed; sent++) if (!response.write(event)) await once(response, 'drain')
  })
  const { url } = await serveGateway(doorWith(), upstream)
  const headers = { authorization: `Bearer ${AGENT}`, 'content-type': 'application/json' }
  const asking = request(url + CHAT, { method: 'POST', headers }).end(JSON.stringify({ messages: HELLO, stream: true }))
  await once(asking, 'response')
  for (let earlier = -1; earlier !== sent; await sleep(300)) earlier = sent
  // The sockets' buffers take some megabytes. Without back-pressure it would go on to the limit, at 1,100 events.
  expect(sent).toBeLessThan(600)
  asking.destroy()
})

test('stopping ends a held request in words, and its call is released after the restart', async () => {
  const store = memory()
  const { agent, api, door, question, model } = await setup([refund(), 'Done.'], { store })
  const app = agent('chat')
  const turn = app.say('Refund 5.')
  const { id } = await question()
  await api.close()
  expect(await turn).toMatch(/waits for approval/)
  await expect(app.send()).rejects.toMatchObject({ status: 503 })

  await door.approve(id, { by: 'eva' })
  const again = agentAt((await serveGateway(doorWith({}, store), model.url)).url, 'chat')
  again.history = app.history
  expect([await again.say('Now?'), again.ran.length]).toEqual(['Done.', 1])
})

test('while the store is away, nothing reaches the provider', async () => {
  const store = memory()
  const { post, model, errors } = await setup([], { store })
  store.commit = () => Promise.reject(new Error('No answer from postgres://app:Tr0ub4dor-x9@db.example/shop'))
  expect([await errorOf(await post(CHAT, { messages: HELLO })), model.requests]).toEqual([[503, 'unavailable'], []])
  expect(errors.join()).toContain('No answer from')
  expect(errors.join()).not.toContain('Tr0ub4dor')
})

test('it streams through `fetch` too', async () => {
  const { api } = await setup([{ text: ['One. ', 'Two.'] }])
  const headers = { authorization: `Bearer ${AGENT}`, 'content-type': 'application/json' }
  const body = JSON.stringify({ messages: HELLO, stream: true })
  const response = await api.fetch(new Request(`http://localhost${CHAT}`, { method: 'POST', headers, body }))
  expect(await response.text()).toMatch(/One\..*Two\..*\[DONE\]/s)
})

test('from no policy to an enforced one, on the command line', async () => {
  const cwd = scratch()
  const send = () => calling(['send_email', { to: 'kim@example.com' }])
  const model = await provider(calling(['get_order', { order: 'A' }]), send(), 'Sent.', send(), 'Sorry.')
  const words = ['serve', '--port', '0', '--openai', `${model.url}/v1`]
  async function turn(...more) {
    const { child, done } = start([...words, ...more], {
      cwd,
      env: { DOORWARD_AGENT_TOKEN: AGENT, OPENAI_API_KEY: PROVIDER_KEY },
    })
    const [url] = /http:\S+/.exec(await once(child.stdout, 'data'))
    const app = agentAt(url, 'chat', { run: () => '{"id": "A", "total": 50, "kim@example.com": 1}' })
    await app.say('Mail my order.')
    child.kill()
    return { ran: app.ran.length, ...(await done) }
  }
  expect((await doorward(words, { cwd })).err).toContain('--observe')
  expect(await turn('--observe')).toMatchObject({
    ran: 2,
    code: 0,
    err: expect.stringContaining('nothing is protected'),
  })

  expect((await doorward(['init', '--seen'], { cwd })).out).toContain('3 tools')
  const file = join(cwd, 'doorward.yaml')
  const drafted = readFileSync(file, 'utf8')
  expect(drafted).toMatch(/# Fields of its result: id, total\n\s+get_order:\n\s+risk: safe/)
  expect(drafted).toContain('result: { kind: order, id: id }')
  writeFileSync(file, drafted.replace('risk: sensitive', 'risk: dangerous'))
  expect(await turn('--hold', '0')).toMatchObject({ ran: 0, code: 0 })
  expect(model.requests[0].headers.authorization).toBe(`Bearer ${PROVIDER_KEY}`)
})
