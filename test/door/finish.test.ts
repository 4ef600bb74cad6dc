import { expect, test } from 'vitest'
import { createDoor, definePolicy, memory } from '../../src/index.ts'

const tools = { Bash: { risk: 'safe', args: { command: { shell: { root: '.', preset: 'coding' } } } } } as const

function agent() {
  const policy = { version: 1, tools, finish: { run: 'npm test', tries: 2 } } as const
  const door = createDoor({ policy, store: memory(), tools: { Bash: { external: true } } })
  const chat = door.conversation({ id: 'c', user: 'u' })
  const start = (command: string, cwd?: string) =>
    chat.start({ tool: 'Bash', args: { command } }, { handle: command, asker: 'host', cwd })
  const run = async (command: string, error?: string) => {
    await start(command)
    await chat.report(command, { error })
  }
  return { chat, start, run, mayStop: async () => (await chat.checkFinish()).mayStop }
}

const EDIT = 'echo a > a.txt'

test.each([
  [['ls', 'git status'], true],
  [[EDIT], false],
  [[EDIT, 'npm test', 'git diff'], true],
  [[EDIT, 'npm test 2>&1'], true],
  [['npm test', EDIT], false],
  [[EDIT, 'npm test', 'sed -i s/a/b/ a.txt'], false],
  [[EDIT, 'npm test || true'], false],
  [[EDIT, 'npm test | tail'], false],
  [[EDIT, 'echo npm test'], false],
  [[EDIT, 'npm test', 'git checkout -b fix && git add -A && git commit -m x', 'cargo fmt -- --check'], true],
  [[EDIT, 'git stash', 'npm test', 'git stash pop'], false],
  [[EDIT, 'npm test', 'git pull'], false],
  [[EDIT, 'npm test', 'npx eslint --fix'], false],
  [[EDIT, 'npm test', 'npm run format'], false],
])('after %j, stopping is %s', async (commands, expected) => {
  const { run, mayStop } = agent()
  for (const command of commands) await run(command)
  expect(await mayStop()).toBe(expected)
})

test('a step does not count if it failed, ran elsewhere or overlapped an edit', async () => {
  const [failed, elsewhere, overlapped] = [agent(), agent(), agent()]
  for (const command of [EDIT, 'npm test']) await failed.run(command)
  await failed.run('npm test', 'exit 1')
  await elsewhere.run(EDIT)
  await elsewhere.start('npm test', 'docs')
  await elsewhere.chat.report('npm test')
  await overlapped.start(EDIT)
  await overlapped.run('npm test')
  await overlapped.chat.report(EDIT)
  expect(await Promise.all([failed, elsewhere, overlapped].map(({ mayStop }) => mayStop()))).toEqual([
    false,
    false,
    false,
  ])
})

test('it cannot loop: after its tries the agent may stop, and is not held for the same edit again', async () => {
  const { run, mayStop, chat } = agent()
  await run(EDIT)
  expect([await mayStop(), await mayStop()]).toEqual([false, false])
  expect(await chat.checkFinish()).toMatchObject({ mayStop: true, missing: [{ code: 'unfinished' }] })
  expect(await chat.checkFinish()).toEqual({ mayStop: true, missing: [] })
})

test('a step that could hide its own failure does not load', () => {
  expect(() => definePolicy({ version: 1, tools, finish: { run: 'npm test | tail' } })).toThrow('must fail')
})
