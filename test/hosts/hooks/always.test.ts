import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { allowAlways } from '../../../src/hosts/hooks/always.ts'
import { withAddition } from '../../../src/hosts/policy-edit.ts'
import { scratch } from '../../policy/helpers.ts'
import { project } from './project.ts'

function added(command) {
  const root = scratch({
    '.git/HEAD': 'ref: refs/heads/menu\n',
    'site/.git/HEAD': 'ref: refs/heads/main\n',
    'web/a.ts': '',
  })
  const answer = allowAlways({ tool: 't', arg: 'x', file: undefined, written: { root, preset: 'coding' } }, command, {})
  return 'additions' in answer ? answer.additions.map(({ list, add }) => `${list.at(-1)}: ${add}`) : undefined
}

test.each([
  ['npm test', []],
  ['npm run dev 2>&1 | tail -5', ['allow: npm run dev']],
  ['cd web && rm -rf dist', ['allow: rm -rf web/dist']],
  ['rtk git push -u', ['allow: git push origin menu']],
  ['git push -f origin HEAD:main', ['allow: git push -f origin main']],
  ['STAGE=a ./scripts/seed.sh', ['allow: ./scripts/seed.sh ""', 'env: STAGE']],
  ['npx knip --fix', ['allow: npx knip --fix']],
  ['git commit --no-verify -m "Fix it"', ['allow: git commit --no-verify ""']],
  ['gh pr create --title "A b" --body c', ['allow: gh pr create']],
  ['gh api repos/a/b/issues/7/comments -f body=Done', ['allow: gh api repos/a/b/issues/{number}/comments -X POST']],
  ['gh api -X DELETE repos/a/b/issues/comments/7', ['allow: gh api repos/a/b/issues/comments/7 -X DELETE']],
  ['gh pr merge 7', ['allow: gh pr merge 7']],
  ['cd /opt/shared && cat a.txt', ['readable: /opt/shared']],
  ['cd /opt/shared && npm test', ['root: /opt/shared']],
])('"always" for %s adds %j', (command, entries) => expect(added(command)).toEqual(entries))

test.each([
  'cat .env',
  'git -C site push origin',
  'python3 -c "import os"',
  'echo 1 | python3 -u',
  'echo ls | bash /dev/stdin',
  'rm -rf missing/*',
  'rm $(ls)',
  'ls ~',
  'ls /',
  'echo x > ~/.bashrc',
  'cd ~/.ssh && git add .',
  'echo x > package.json',
  'LD_PRELOAD=a.so ls',
  'echo $API_TOKEN',
  'gh api graphql -f query=mutation',
])('no rule is written for %s', (command) => expect(added(command)).toBeUndefined())

test.each([
  'a:\n  b: 1 # one\n  # two\nc: 2\n',
  'a:\r\n  list:\r\n    - x # one\r\n  # two\r\n',
  'a:\n  list:\n  - x # one\n  b: { c: 1 } # two',
  'a: { list: [x,] } # one # two\n',
  'a:\n  list: [] # one # two\n',
  'a:\n  list: x # one # two\n',
  'z: &shared\n  b:\n    c: 1 # one # two\na: *shared\n',
])('an entry is added to %j, and its comments stay', (text) => {
  const edited = withAddition(text, { list: ['a', 'list'], add: 'tool: #1 ""' })
  expect(parse(edited).a).toEqual({ ...parse(text).a, list: [...[parse(text).a.list ?? []].flat(), 'tool: #1 ""'] })
  expect(edited).toMatch(/# one[\s\S]*# two/)
  expect(/(?<!\r)\n/.test(edited)).toBe(/(?<!\r)\n/.test(text))
})

test.each([
  'base: &base { rules: { deny: [rm], list: [ls] } }\na:\n  <<: *base\n',
  'x: &x { y: 1 }\nbase: &base { deny: [rm], list: ls }\na:\n  rules:\n    <<: [*x, *base]\n',
])('an addition keeps what a mapping has through <<: %j', (text) => {
  const edited = withAddition(text, { list: ['a', 'rules', 'list'], add: 'x' })
  expect(parse(edited, { merge: true }).a.rules).toMatchObject({ deny: ['rm'], list: ['ls', 'x'] })
})

test('an addition that would change another setting is refused', () => {
  expect(() => withAddition('note: |+\n  text\n\n', { list: ['list'], add: 'x' })).toThrow('Add it by hand')
})

test('a JSON policy stays JSON', () => {
  const edited = withAddition('{\n  "a": { "b": 1 }\n}', { list: ['a', 'files', 'list'], add: 'x' })
  expect(JSON.parse(edited)).toEqual({ a: { b: 1, files: { list: ['x'] } } })
})

test('doorward allow makes a question the last, and changes nothing else', async () => {
  const { cwd, cli, send, shell } = await project()
  const policy = () => readFileSync(`${cwd}/doorward.yaml`, 'utf8')
  const before = policy()
  expect(JSON.stringify(await send('PreToolUse', shell('rm -rf dist')))).toContain('doorward allow')
  expect((await cli('allow', 'cat .env')).code).toBe(1)
  expect((await cli('allow', '--dry-run', 'rm -rf dist')).out).toContain('Would add')
  for (const words of [
    ['rm -rf dist', '--dry-run'],
    ['rm', '-rf', 'dist', '--policy=other.yaml'],
  ])
    expect(await cli('allow', ...words)).toMatchObject({ code: 1, err: expect.stringContaining('before the command') })
  expect((await cli('allow', '--dry-run', 'teamtool --dry-run')).out).toContain('allow: teamtool --dry-run')
  expect(policy()).toBe(before)
  expect((await cli('allow', 'rm', '-rf', 'dist')).out).toContain('tools.Bash.args.command.shell.allow: rm -rf dist')
  expect(policy().replace(/\n +allow:\n +- rm -rf dist/g, '')).toBe(before)
  expect(await send('PreToolUse', shell('rm -rf dist'))).toBeUndefined()
  expect(await send('PreToolUse', shell('rm -rf dist src'))).toBeDefined()
})

test('approve --always writes the rule for the folder that the call was made in', async () => {
  const { cwd, cli, send, shell } = await project('codex')
  mkdirSync(`${cwd}/web`)
  const remove = () => send('PreToolUse', { ...shell('rm -rf dist'), cwd: `${cwd}/web` })
  const [, id] = /approve (\w+)/.exec(JSON.stringify(await remove()))
  expect((await cli('approve', id, '--always')).out).toContain('allow: rm -rf web/dist')
  expect([await remove(), await remove()]).toEqual([undefined, undefined])
})

test("the hook keeps a denied file's content out of any tool's output", async () => {
  const { cwd, send, call, shell } = await project()
  writeFileSync(`${cwd}/.env`, 'K=plum-tree-77\n')
  for (const one of [shell('npm test'), call('mcp__git__git_show', { revision: 'HEAD' })]) {
    await send('PreToolUse', one)
    const reply = await send('PostToolUse', { ...one, tool_response: { stdout: 'K=plum-tree-77' } })
    expect(reply.hookSpecificOutput.updatedToolOutput.stdout).toMatch(/^K=.SECRET/)
  }
})
