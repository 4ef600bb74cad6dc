// Malformed, huge and endless input from either side, to a proxy with a small heap.
import { text } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import { doorward, jsonLines, scratch, start } from '../../cli/run.ts'
import { FULL_SIZE, sized } from '../../support/size.ts'
import { connect, eventually, listen, proxied, scripted, textOf, tool, writePolicy } from './clients.ts'

const SAFE = { risk: 'safe' }
const env = { NODE_OPTIONS: '--max-old-space-size=256' }
const MEGABYTE = 'a word, '.repeat(2 ** 17)
const line = (message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`
const nested = (depth) => `${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`
const resultOf = (...parts) => [
  ['{"jsonrpc":"2.0","id":$ID,"result":{"content":[],"structuredContent":'],
  ...parts,
  ['}}\n'],
]

/** A proxy for a server that prints this when its tool is called. */
const printing = (print, tools, options) =>
  proxied({ tools: [tool('a')], print }, { a: SAFE, ...tools }, { env, ...options })

/** A proxy whose client is this test, line by line. */
function rawClient(script = {}) {
  const cwd = scratch()
  const server = scripted(cwd, { tools: [tool('a', ['x'])], ...script })
  writePolicy(cwd, { a: SAFE }, { repeats: 1e6 })
  const proxy = start(['mcp', '--by', 'ana', ...server.words], { cwd, env })
  const write = (text) => proxy.child.stdin.write(text)
  const clientInfo = { name: 'raw', version: '1' }
  write(line({ id: 0, method: 'initialize', params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo } }))
  write(line({ method: 'notifications/initialized' }))
  return { ...proxy, server, write }
}
const call = (id, args = {}) => line({ id, method: 'tools/call', params: { name: 'a', arguments: args } })

test('malformed lines from the client run nothing, and the next call works', async () => {
  const { write, sees, child, done, server } = rawClient()
  for (const junk of ['{', 'null', '7', '[]', '\ufeff', `[${call(1).trim()}]`, nested(100_000)]) write(`${junk}\n`)
  write(call(2).replace('2.0', '1.0') + line({ id: 3, result: {} }) + call(4, 'text') + call(5, { y: 1 }))
  write(call(6).replace('{}', nested(100_000)) + call(7).replace('{}', '{"x":{"__proto__":{}}}'))
  write(line({ method: 'notifications/cancelled', params: { requestId: 99 } }))
  write(call(8).replace('\n', '\r\n'))
  await sees('done')
  child.stdin.end()
  const { code, out, err } = await done
  const answers = jsonLines(out).filter(({ id }) => id > 0)
  expect(
    answers
      .filter(({ error, result }) => error || result.isError)
      .map(({ id }) => id)
      .sort(),
  ).toEqual([4, 5, 6, 7])
  expect(server.log()).toEqual([{ name: 'a', args: {} }])
  expect([code, err]).toEqual([0, expect.stringContaining('not valid MCP messages')])
})

test('a client that sends an endless line is cut off, and told why', async () => {
  const { write, done } = rawClient()
  for (let i = 0; i < 70; i++) write(MEGABYTE)
  expect(await done).toMatchObject({ code: 1, err: expect.stringContaining('more than 64 MB') })
})

test('calls to a server that has stopped reading are refused once too many wait', async () => {
  const { write, sees, child, done } = rawClient({ act: 'deaf' })
  for (let id = 1; id <= 40; id++) write(call(id, { x: MEGABYTE + id }))
  await sees('too many requests')
  child.stdin.end()
  expect(await done).toMatchObject({ code: 0 })
})

test('answers that are malformed, stray or repeated are dropped', async () => {
  const stray = [{ id: 999, result: {} }, { id: '$ID', result: 'text' }, { id: '$ID' }, { method: 7 }]
  const { client } = await printing([...stray.map((message) => [line(message)]), ...resultOf(['{"first":1}'])])
  for (const _ of [1, 2]) expect((await client.call('a')).structuredContent).toEqual({ first: 1 })
})

test.each([
  ['60 levels', [[nested(60)]], false],
  ['100,000 levels', [[nested(100_000)]], true],
  ['8 MB', [['{"a":"'], [MEGABYTE, 8], ['"}']], false],
  ['17 MB', [['{"a":"'], [MEGABYTE, 17], ['"}']], true],
])('a result of %s', async (_, parts, isError) => {
  const { client, server } = await printing(resultOf(...parts))
  const result = await client.call('a')
  expect(Boolean(result.isError)).toBe(isError)
  if (isError) expect(textOf(result)).toContain('The tool ran')
  server.set({ print: [] })
  expect(textOf(await client.call('a'))).toBe('done')
})

test('a server that sends millions of empty objects is cut off', async () => {
  const { client } = await printing(resultOf(['{"a":['], ['{},'.repeat(1e5), 200], ['1]}']))
  expect(textOf(await client.call('a'))).toContain('more than 1000000 values')
})

test('a server that sends an endless line is cut off', async () => {
  const { client } = await printing([[MEGABYTE, 1000]])
  expect(textOf(await client.call('a'))).toContain('more than 64 MB')
})

test.each(sized(['text/event-stream'], ['application/json', 'text/event-stream']))(
  'an endless answer as %s is cut off',
  async (type) => {
    const url = await listen((_, response) => {
      const more = () => response.destroyed || response.write(MEGABYTE, more)
      response.writeHead(200, { 'content-type': type }).write('data: ', more)
    })
    const cwd = scratch()
    writePolicy(cwd, { a: SAFE })
    expect((await doorward(['mcp', '--url', url], { cwd, env })).err).toContain('more than 64 MB')
  },
)

/** An HTTP server whose tool gives this JSON text. `frame` makes a body of each answer. */
async function answering(type, frame, json) {
  const serverInfo = { name: 'http', version: '1' }
  const results = {
    initialize: JSON.stringify({ protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo }),
    'tools/list': JSON.stringify({ tools: [tool('a')] }),
    'tools/call': `{"content":[],"structuredContent":${json}}`,
  }
  const url = await listen(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end()
    const { id, method } = JSON.parse(await text(request))
    if (id === undefined) return response.writeHead(202).end()
    response.writeHead(200, { 'content-type': type })
    response.end(frame(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":${results[method]}}`))
  })
  const cwd = scratch()
  writePolicy(cwd, { a: SAFE })
  return connect(cwd, ['--url', url], { env })
}

// Each starts two proxies and sends them tens of megabytes.
test.runIf(FULL_SIZE).each([
  ['application/json', (json) => json],
  ['text/event-stream', (json) => `: an odd " in a comment\n\ndata: ${json}\n\n`],
  ['Text/Event-Stream; charset=utf-8', (json) => `data: ${json.replaceAll('0,', '0,\r\ndata: ')}\r\n\r\n`],
])('an answer as %s may hold a million values, and no more', async (type, frame) => {
  const words = { a: 'é, '.repeat(1_100_000) }
  const fine = await answering(type, frame, JSON.stringify(words))
  expect((await fine.call('a')).structuredContent).toEqual(words)
  const flooded = await answering(type, frame, `{"a":[${`${'{},'.repeat(1e5)}0,`.repeat(100)}1]}`)
  expect(textOf(await flooded.call('a'))).toContain('more than 1000000 values')
})

test('a flood of log messages to a client that does not read is thinned', async () => {
  const data = MEGABYTE.slice(0, 10_000)
  const { write, sees, child, server, done } = rawClient({
    print: [[line({ method: 'notifications/message', params: { level: 'info', data } }), 5000]],
    act: 'hang',
  })
  await sees('"id":0')
  child.stdout.pause()
  write(call(1))
  await eventually(() => expect(server.log()).toHaveLength(2))
  child.stdout.resume()
  child.stdin.end()
  expect((await done).out.split('\n').length).toBeLessThan(1000)
})

test('a flood of changes costs a few listings', async () => {
  const print = [[line({ method: 'notifications/tools/list_changed' }), 2000]]
  const { client, server } = await proxied({ tools: [tool('a')], print, logLists: true }, { a: SAFE })
  await client.call('a')
  expect(await client.names()).toEqual(['a'])
  expect(server.log().length).toBeLessThan(500)
})

test("a flood of a server's questions puts only a few to the person", async () => {
  const params = { message: 'Number $N?', requestedSchema: { type: 'object', properties: {} } }
  const asked = []
  const elicit = (question) => new Promise(() => asked.push(question))
  const print = [[line({ id: 'q$N', method: 'elicitation/create', params }), 1000]]
  const { client } = await printing(print, { 'elicitation/create': SAFE }, { elicit })
  expect(textOf(await client.call('a'))).toBe('done')
  await eventually(() => expect(asked).toHaveLength(16))
})

test.each([
  [[], 'more than 1000 pages'],
  [[tool('a', [], { description: MEGABYTE })], 'longer than 8 MB'],
])('an endless list of tools is refused', async (tools, message) => {
  const cwd = scratch()
  writePolicy(cwd, { a: SAFE })
  const failure = await doorward(['mcp', ...scripted(cwd, { tools, endless: true }).words], { cwd, env })
  expect(failure).toMatchObject({ code: 1, err: expect.stringContaining(message) })
})

test.each([61, 62, 200])('a tool nested %i levels deep leaves the others on offer', async (depth) => {
  const cwd = scratch()
  const { words } = scripted(cwd, { tools: [tool('a'), tool('deep', [], { _meta: JSON.parse(nested(depth)) })] })
  writePolicy(cwd, { a: SAFE })
  expect(await (await connect(cwd, words)).names()).toEqual(['a'])
})
