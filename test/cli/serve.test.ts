import { spawnSync } from 'node:child_process'
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { AGENT, ANA, client, eventually, mail, note, policy } from '../hosts/http/setup.ts'
import { doorward, launch, scratch, start } from './run.ts'

vi.setConfig({ testTimeout: 60_000 })

const TOKENS = { DOORWARD_AGENT_TOKEN: AGENT, DOORWARD_APPROVERS: ` ana = ${ANA}\n` }

function folder() {
  const cwd = scratch()
  const save = (text) => {
    writeFileSync(join(cwd, 'next'), text)
    renameSync(join(cwd, 'next'), join(cwd, 'doorward.yaml'))
  }
  save(JSON.stringify(policy))
  return { cwd, save }
}

async function serve(cwd, env = TOKENS) {
  const server = start(['serve', '--port', '0', '--by', 'zoe'], { cwd, env })
  let out = ''
  server.child.stdout.on('data', (text) => (out += text))
  await server.sees('/console/')
  const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(out)
  return { ...server, out, url, agent: client(url, AGENT), ana: client(url, ANA) }
}

test('with no tokens set, it makes and shows new ones', async () => {
  const { out, url } = await serve(folder().cwd, {})
  const me = (pattern) => client(url, pattern.exec(out)[1])('/v1/me')
  expect(await me(/\/console\/#token=(\w+)/)).toEqual({ role: 'approver', name: 'zoe' })
  expect(await me(/agents: (\w+)/)).toMatchObject({ role: 'agent' })
})

test("the console's files come under a strict policy", async () => {
  const { url } = await serve(folder().cwd)
  const { headers } = await fetch(`${url}/console/`)
  expect(headers.get('content-type')).toMatch(/^text\/html/)
  expect(headers.get('content-security-policy')).toMatch(
    /^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/,
  )
  expect((await fetch(`${url}/console/..%2fcli.js`)).status).toBe(404)
})

test('two servers share a store, and a stop loses nothing', async () => {
  const { cwd } = folder()
  const [one, two] = [await serve(cwd), await serve(cwd)]
  expect(one.out).not.toMatch(/aaaa|bbbb/)
  const waiting = one.agent('/v1/start', { ...mail, wait: 300 })
  await eventually(async () => JSON.stringify(await two.ana('/v1/approvals'))).toContain(mail.tool)
  one.child.kill('SIGTERM')
  const { approval } = await waiting
  expect(await one.done).toMatchObject({ code: 0, err: '' })
  await two.ana('/v1/approve', { id: approval.id })
  expect(await two.agent('/v1/start', mail)).toMatchObject({ status: 'started' })
})

test('a changed policy is picked up, and a broken one leaves the last good one', async () => {
  const { cwd, save } = folder()
  const { agent, ana, url, child, done } = await serve(cwd)
  const decision = async () => (await agent('/v1/check', note)).decision
  const { handle } = await agent('/v1/start', note)
  const strict = JSON.stringify(policy).replace('"safe"', '"dangerous"')
  save(strict)
  await eventually(decision).toBe('ask')
  for (const spoil of [() => save(strict.replace('"risk"', '"rsk"')), () => rmSync(join(cwd, 'doorward.yaml'))]) {
    spoil()
    await eventually(() => agent('/health')).toEqual({ status: 'degraded', policy: 'broken' })
    expect(await decision()).toBe('ask')
    expect((await ana('/v1/state')).policy.error).toContain('doorward.yaml')
    const metrics = await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${AGENT}` } })
    expect(await metrics.text()).toContain('doorward_policy_broken 1\n')
    save(strict)
    await eventually(() => agent('/health')).toMatchObject({ status: 'ok' })
  }
  const { user, conversation } = note
  expect(await agent('/v1/report', { user, conversation, handle })).toMatchObject({ status: 'ran' })
  child.kill('SIGINT')
  expect((await done).err).toMatch(/NOT IN FORCE[\s\S]*rsk/)
})

test.each([
  [{ DOORWARD_AGENT_TOKEN: 'hunter2' }, 'agent 1 needs 24'],
  [{ DOORWARD_APPROVERS: 'hunter2' }, 'NAME=VALUE'],
  [{ DOORWARD_WEBHOOK_URL: 'http://127.0.0.1:1/hunter2' }, 'needs a secret'],
])('it does not start with %j', async (env, message) => {
  const { code, err } = await doorward(['serve', '--port', '0'], { cwd: folder().cwd, env })
  expect([code, err]).toEqual([1, expect.stringContaining(message)])
  expect(err).not.toContain('hunter2')
})

test.skipIf(spawnSync('python3', ['-V']).status !== 0)("the manual's Python runs", async () => {
  const cwd = scratch()
  await doorward(['init'], { cwd })
  const { url } = await serve(cwd)
  const blocks = [...readFileSync('docs/reference/server.md', 'utf8').matchAll(/```python\n(.*?)```/gs)].map(
    ([, code]) => code,
  )
  const program = ['my_model = lambda messages: messages[-1]["content"]', ...blocks].join('\n')
  const { done } = launch('python3', ['-c', program], { cwd, env: { ...TOKENS, DOORWARD_URL: url } })
  expect(await done).toEqual({
    code: 0,
    err: '',
    out: 'Leave at nine.\nanswered Mail ana@example.com that I am late\n',
  })
})
