import { spawnSync } from 'node:child_process'
import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ACCOUNT, provider } from '../support/provider.ts'
import { CLI, doorward, jsonLines, launch, scratch } from './run.ts'

const hasScript = /util-linux/.test(spawnSync('script', ['--version'], { encoding: 'utf8' }).stdout ?? '')
const CHAT = ['chat', '--tools', 'tools.mjs', '--by', 'ana']

function project() {
  const cwd = scratch()
  const tools = { clock: { risk: 'safe' }, ring: { risk: 'dangerous' } }
  const routes = {
    time: { tool: 'clock', say: ['time', 'qué hora es'] },
    ring: { tool: 'ring', say: ['ring'], answer: 'Rang.' },
  }
  writeFileSync(join(cwd, 'doorward.json'), JSON.stringify({ version: 1, tools, routes }))
  writeFileSync(
    join(cwd, 'tools.mjs'),
    `import { writeFileSync } from 'node:fs'
     export const tools = { clock: { run: () => 'noon' }, ring: { run: () => writeFileSync('rang', '') } }`,
  )
  return cwd
}

test('with no model it serves the routes from a pipe, and says how to add one', async () => {
  const { code, out, err } = await doorward(CHAT, { cwd: project(), input: '\ufefftime\r\n\r\nQUE HORA ES\r\nsing' })
  expect([code, out]).toEqual([0, 'noon\nnoon\nI have no way to handle that request.\n'])
  expect(err).toContain('--model NAME')
})

test('with no terminal a call waits, and goes on once it is approved', async () => {
  const cwd = project()
  const words = [...CHAT, '--conversation', 'c1']
  const paused = await doorward([...words, '--json', 'ring'], { cwd })
  expect([paused.code, existsSync(join(cwd, 'rang'))]).toEqual([3, false])
  await doorward(['approve', jsonLines(paused.out)[0].approvals[0].id, '--by', 'boss'], { cwd })
  expect(await doorward([...words, '--resume'], { cwd })).toMatchObject({ code: 0, out: 'Rang.\n' })
  expect(existsSync(join(cwd, 'rang'))).toBe(true)
})

test.each([
  ['/v1', []],
  ['', ['--anthropic']],
])('a model at %s %s calls tools, and its text stays text', async (path, flags) => {
  const { url } = await provider(
    { calls: [{ id: 'c', name: 'clock', args: '{}' }] },
    { text: ['It is ', 'noon.\x1b[2J'] },
  )
  const { out, err } = await doorward([...CHAT, '--model-url', url + path, '--model', 'm', ...flags, 'Am I late?'], {
    cwd: project(),
  })
  expect(out).toBe('It is noon.\\u001b[2J\n')
  expect(err).toContain('answered, model, ran clock')
})

test.each([
  ['/v1', []],
  ['', ['--anthropic']],
])("a server of your own at %s %s gets its key, and nothing of a provider's account", async (path, flags) => {
  const { url, requests } = await provider('Hello.')
  const env = { ...ACCOUNT, DOORWARD_API_KEY: 'own-key' }
  await doorward([...CHAT, '--model-url', url + path, '--model', 'm', ...flags, 'Hi'], { cwd: project(), env })
  expect(JSON.stringify(requests[0].headers)).not.toContain('of-the-account')
  expect(JSON.stringify(requests[0].headers)).toContain('own-key')
})

test.each([
  [['--model-url', 'http://127.0.0.1'], '--model NAME'],
  [['--model', 'm'], 'OPENAI_API_KEY'],
  [['--model', 'm', '--model-url', 'localhost:1'], 'a whole address'],
  [['--tools', 'gone.js'], 'no file gone.js'],
  [['--resume', '--conversation', 'c9'], 'No turn waits'],
])('%j is explained', async (flags, message) => {
  const { code, err } = await doorward([...CHAT, ...flags], { cwd: project() })
  expect([code, err]).toEqual([1, expect.stringContaining(message)])
})

test.skipIf(!hasScript)('on a terminal it asks for approval, and hears stop during a turn', async () => {
  const { url } = await provider({ text: ['Thinking. ', 'More'], hang: true, keep: 3 })
  const command = `"$NODE" "$CLI" ${CHAT.join(' ')} --model-url ${url}/v1 --model m`
  const env = { NODE: process.execPath, CLI }
  const { child, sees, done } = launch('script', ['-qec', command, '/dev/null'], { cwd: project(), env })
  const steps = [
    ['> ', 'ring\r'],
    ['Run it?', 'y\r'],
    ['Rang.', 'ponder\r'],
    ['Thinking.', 'stop\r'],
    ['cancelled', '\x04'],
  ]
  for (const [text, keys] of steps) {
    await sees(text)
    child.stdin.write(keys)
  }
  expect((await done).code).toBe(0)
})
