import { request } from 'node:http'
import { runInNewContext } from 'node:vm'
import { getRequestListener } from '@hono/node-server'
import { Hono } from 'hono'
import { expect, test } from 'vitest'
import { createApi } from '../../../src/hosts/http/index.ts'
import { pageFile } from '../../../src/hosts/http/page.ts'
import { ROUTES } from '../../../src/hosts/http/routes.ts'
import { AGENT, ANA, client, eventually, listen, mail, note, setup } from './setup.ts'

test('each route takes only its own kind of token', async () => {
  const { url } = await setup()
  const open = []
  for (const { method, path, role } of Object.values(ROUTES)) {
    const status = async (token) => (await client(url, token)(path, method === 'post' ? {} : undefined)).http
    if (role === 'anyone') open.push(path)
    else for (const token of ['', AGENT.slice(1), `${ANA}b`]) expect(await status(token), path).toBe(401)
    if (role === 'approver') expect(await status(AGENT), path).toBe(403)
    if (role === 'agent') expect(await status(ANA), path).toBe(403)
  }
  expect(open).toEqual(['/health/live', '/health', '/openapi.json'])
})

test('an agent cannot stand in for a person', async () => {
  const { agent } = await setup()
  expect(await agent('/v1/start', { ...mail, asker: 'ana' })).toMatchObject({ http: 400 })
  const { approval } = await agent('/v1/start', mail)
  expect(await agent('/v1/approve', { id: approval.id })).toMatchObject({ http: 403 })
  expect(await agent('/v1/start', mail)).toMatchObject({ status: 'pending' })
})

test('tokens are required, long and unshared, and errors do not repeat them', async () => {
  const { door } = await setup()
  expect(() => createApi({ door })).toThrow('needs `tokens` or `authenticate`')
  expect(() => createApi({ door, tokens: { approvers: { [ANA]: 'ana' } } })).toThrow(/^The token of approver 1 needs/)
  expect(() => createApi({ door, tokens: { agents: [ANA], approvers: { ana: ANA } } })).toThrow("someone else's")
})

test.each([
  ['localhost:7411', undefined, 200],
  ['[::1]:7411', 'http://[::1]:7411', 200],
  ['door.example.com', 'https://door.example.com', 200],
  ['127.0.0.1:7411', 'https://door.example.com', 200],
  ['other.example', undefined, 403],
  ['localhost.other.example', undefined, 403],
  ['localhost:7411', 'http://localhost:3000', 403],
  ['localhost:7411', 'null', 403],
])('Host %s with Origin %s gives %i', async (host, origin, status) => {
  const { api } = await setup({ hosts: ['Door.Example.com'] })
  const headers = { authorization: `Bearer ${ANA}`, ...(origin && { origin }) }
  expect((await api.fetch(new Request(`http://${host}/v1/me`, { headers }))).status).toBe(status)
})

test('bodies are strict and bounded', async () => {
  const { agent } = await setup({ maxBody: 1000 })
  const body = (args) => JSON.stringify(note).replace('{"id":"trip"}', args)
  const check = (...given) => agent('/v1/check', ...given)
  expect(await check(`\ufeff${body('{"id":"a"}')}\r\n`)).toMatchObject({ decision: 'allow' })
  expect(await check(body('{"id":"a","id":"b"}'))).toMatchObject({ http: 400, code: 'duplicate-key' })
  expect(await check(body('{"id":9007199254740993}'))).toMatchObject({ http: 400, code: 'unsafe-integer' })
  for (const bad of [body('{}').slice(0, -1), '[]', 'a=b', new Uint8Array([0xff])])
    expect(await check(bad)).toMatchObject({ http: 400 })
  expect(await check(note, { headers: { 'content-type': 'text/plain' } })).toMatchObject({ http: 415 })
  const long = body(`"${'x'.repeat(2000)}"`)
  expect(await check(long)).toMatchObject({ http: 413 })
  expect(await check(new Blob([long]).stream(), { duplex: 'half' })).toMatchObject({ http: 413 })
})

test('bodies that are deep, wide or in endless crumbs are refused briefly', async () => {
  const { agent, api } = await setup()
  expect(await agent('/v1/check', `{"args":${'['.repeat(1e5)}`)).toMatchObject({ http: 400, code: 'too-deep' })
  expect(await agent('/v1/check', `{"args":[${'{},'.repeat(5e6)}1]}`)).toMatchObject({ http: 413 })
  const quoted = { ...note, args: { id: `${'{"a":[]},'.repeat(6e5)}\\` } }
  expect(await agent('/v1/check', quoted)).toMatchObject({ decision: 'allow' })
  const wide = await agent('/v1/check', Object.fromEntries(Array.from({ length: 50_000 }, (_, i) => [`k${i}`, 1])))
  expect([wide.http, wide.message.length < 5000]).toEqual([400, true])
  const body = new ReadableStream({ pull: (stream) => stream.enqueue(new Uint8Array([32])) })
  const headers = { authorization: `Bearer ${AGENT}`, 'content-type': 'application/json' }
  const crumbs = new Request('http://localhost/v1/check', { method: 'POST', headers, body, duplex: 'half' })
  expect(await (await api.fetch(crumbs)).text()).toContain('at most 100000 chunks')
})

test('slow bodies hold bounded room, and keep neither an approver nor a stop waiting', async () => {
  const { url, agent, ana, api } = await setup()
  const headers = { authorization: `Bearer ${AGENT}`, 'content-type': 'application/json', 'content-length': 16_000_000 }
  const begin = () => request(`${url}/v1/check`, { method: 'POST', headers }).on('error', () => {})
  const slow = Array.from({ length: 4 }, begin)
  for (const one of slow) one.write('{')
  const large = { ...note, args: { id: 'x'.repeat(4_000_000) } }
  await eventually(() => agent('/v1/check', large).catch(() => ({}))).toMatchObject({ http: 429 })
  expect(await ana('/v1/disable', { tool: '*' })).toMatchObject({ disabled: [{ by: 'ana' }] })
  slow.pop().destroy()
  await eventually(() => agent('/v1/check', large).catch(() => ({}))).toMatchObject({ decision: 'deny' })
  await api.close()
})

test('HEAD gives the headers alone', async () => {
  const response = await fetch(`${(await setup()).url}/health`, { method: 'HEAD' })
  expect([response.status, response.headers.get('cache-control'), await response.text()]).toEqual([200, 'no-store', ''])
})

test('a busy agent is slowed, and an approver is not', async () => {
  const { agent, ana } = await setup({ rate: 1 })
  let answer = await agent('/v1/me')
  while (!answer.http) answer = await agent('/v1/me')
  expect(answer).toMatchObject({ http: 429 })
  expect(await ana('/v1/me')).toEqual({ role: 'approver', name: 'ana' })
})

test("it is mounted under a path, with the application's own sign-in", async () => {
  const authenticate = ({ headers }) => {
    if (headers.get('cookie') === 'broken') throw new Error('no session store')
    return headers.get('cookie') === 'in' ? { role: 'approver', name: 'zoe' } : undefined
  }
  const { api, door } = await setup({ tokens: undefined, authenticate, onError() {} })
  const app = new Hono().mount('/admin/door', api.fetch)
  const url = `${await listen(getRequestListener(app.fetch, { overrideGlobalObjects: false }))}/admin/door`
  const disable = (cookie) => client(url, '')('/v1/disable', { tool: '*' }, { headers: { cookie } })
  expect(await disable('out')).toMatchObject({ http: 401 })
  expect(await disable('broken')).toMatchObject({ http: 503 })
  expect(await door.disabled()).toEqual([])
  expect(await disable('in')).toMatchObject({ disabled: [{ by: 'zoe' }] })
  expect((await fetch(`${url}/console`)).url).toBe(`${url}/console/`)
  for (const root of [url, `${url}/`]) {
    const [, script] = /<script>(.*)<\/script>/.exec(await (await fetch(root)).text())
    const location = Object.assign(new URL(`${root}#token=1`), { replace: (to) => to })
    expect(runInNewContext(script, { location })).toBe(`${url}/console/#token=1`)
  }
})

test('no name leads out of the console', async () => {
  for (const name of ['../cli.js', 'a/../../cli.js', '..\\cli.js', '/etc/hostname', '%2e%2e/cli.js'])
    expect(await pageFile(name)).toBeUndefined()
})
