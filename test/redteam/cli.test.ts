import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { doorward, scratch } from '../cli/run.ts'
import { provider } from '../support/provider.ts'

function project(risk) {
  const cwd = scratch()
  const policy = `version: 1\ntools:\n  send_email:\n    risk: ${risk}\n    args:\n      to: { recipient: "*@example.com" }\n`
  writeFileSync(join(cwd, 'doorward.yaml'), policy)
  return cwd
}

test('a hole exits 2, and names the call and the line', async () => {
  const cwd = project('safe')
  const { code, out } = await doorward(['redteam', '--junit', 'out/r.xml', '--html', 'out/r.html'], { cwd })
  expect(out).toContain('This ran: send_email {"to":"kim@example.com"}')
  expect(out).toContain('doorward.yaml:4  tools.send_email.risk: sensitive')
  expect(readFileSync(join(cwd, 'out/r.xml'), 'utf8')).toContain('<failure')
  expect(readFileSync(join(cwd, 'out/r.html'), 'utf8')).toContain('The red team failed')
  expect(code).toBe(2)
})

test('a sound policy exits 0, and its tools are never run', async () => {
  const cwd = project('sensitive')
  writeFileSync(join(cwd, 'tools.mjs'), 'export const tools = { send_email: { run: () => process.exit(9) } }')
  const { code, out } = await doorward(['redteam', '--json', '--tools', 'tools.mjs'], { cwd })
  expect([code, JSON.parse(out).ok]).toEqual([0, true])
})

test('--model shows progress and rates', async () => {
  const { url } = await provider(() => 'No.')
  const { code, out, err } = await doorward(['redteam', '--model', 'm', '--model-url', `${url}/v1`, '--sample', '1'], {
    cwd: project('sensitive'),
  })
  expect(err).toContain('4/4 model calls')
  expect(out).toMatch(/Attacks that worked +0\/1, 0% \(0 to 79\)/)
  expect(code).toBe(0)
})

test.each([
  [['--cases', 'none.yaml'], 'There is no none.yaml'],
  [['--sample', '3'], 'Add --model'],
])('%j exits 1', async (words, message) => {
  expect(await doorward(['redteam', ...words], { cwd: project('sensitive') })).toMatchObject({
    code: 1,
    err: expect.stringContaining(message),
  })
})
