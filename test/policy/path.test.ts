import { mkdirSync, realpathSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { definePolicy, loadPolicy } from '../../src/load-policy.ts'
import { checkArguments, decide } from '../../src/policy/index.ts'
import { judge, policyOf, scratch } from './helpers.ts'

function shop() {
  const top = scratch({
    'shop/src/a.txt': '',
    'shop/notes.txt': '',
    'shop-private/list.txt': '',
    'elsewhere/deep/b': '',
  })
  const root = join(top, 'shop')
  const link = (name, target) => symlinkSync(target, join(root, name))
  const policy = policyOf({ x: { path: root } })
  const final = (x) => checkArguments(policy, { tool: 't', args: { x } }).args.x
  return { top, root, link, policy, final, check: judge({ path: root }) }
}

test('arg-01-sibling-folder', () => {
  const { top, root, check, final } = shop()
  expect(check(`${top}/shop-private/list.txt`)).toBe('path-outside-root')
  expect(check(`${root}/src/../notes.txt`)).toBe('allow')
  expect(final(`${root}/src/../notes.txt`)).toBe(`${root}/notes.txt`)
})

test('arg-02-symlink-out', () => {
  const { top, root, link, check } = shop()
  link('out.txt', `${top}/elsewhere/not-yet-there.txt`)
  expect(check(`${root}/out.txt`)).toBe('path-outside-root')
})

test('links and .. resolve in the order of the system, and the last part stays as named', () => {
  const { top, root, link, check, final } = shop()
  link('away', '../elsewhere/deep')
  link('code', 'src')
  symlinkSync(`${root}/notes.txt`, `${top}/back`)
  expect(check('away/../notes.txt')).toBe('path-outside-root')
  expect(check('missing/../away/b')).toBe('path-outside-root')
  expect(check(`${top}/back`)).toBe('path-outside-root')
  expect(final('code')).toBe(`${root}/code`)
  expect(final('code/new/c.txt')).toBe(`${root}/src/new/c.txt`)
  expect(final(['.', 'notes.txt'])).toEqual([root, `${root}/notes.txt`])
})

test('what is not a plain path is refused', () => {
  const { link, check } = shop()
  link('loop', 'loop')
  link('bytes', Buffer.from([0xff]))
  for (const path of ['', 'a\0b', '~', '~/x', 'FILE:///x', 'https://example.com/', 'loop', 'bytes', 'a/'.repeat(3000)])
    expect(check(path), path).toBe('invalid-path')
  for (const value of [5, null, {}, true, [['a']]]) expect(check(value)).toBe('invalid-argument')
})

test('an allowed path is inside for the system too, and checking it again changes nothing', () => {
  const { root, link, policy } = shop()
  link('away', '../elsewhere/deep')
  link('up', '..')
  link('code', 'src')
  const part = fc.constantFrom('..', '.', 'src', 'away', 'up', 'code', 'shop', 'a.txt', 'new')
  fc.assert(
    fc.property(fc.array(part, { minLength: 1, maxLength: 5 }), (parts) => {
      const first = decide(policy, { tool: 't', args: Object.freeze({ x: parts.join('/') }) })
      if (first.decision === 'deny') return
      expect(decide(policy, { tool: 't', args: first.args })).toEqual(first)
      let real = root
      try {
        real = realpathSync.native(`${root}/${parts.join('/')}`)
      } catch {
        return
      }
      expect(realpathSync.native(first.args.x as string)).toBe(real)
      expect(`${real}/`.startsWith(`${root}/`)).toBe(true)
    }),
    { numRuns: 500 },
  )
})

test('deny patterns cover names at any depth, folders, other cases and links', () => {
  const { root, link } = shop()
  link('harmless', '.env')
  const check = judge({
    path: { root, deny: ['.env*', '*.{pem,key}', 'private/**', './top', 'src/**/gen', 'id_[rd]sa'] },
  })
  for (const path of ['.env', 'a/.ENV.local', 'a/b.pem', '.key', 'private', 'private/a/b', 'top/a', 'harmless'])
    expect(check(path), path).toBe('path-denied')
  for (const path of ['src/gen', 'src/a/b/gen/c', 'x/id_rsa']) expect(check(path), path).toBe('path-denied')
  for (const path of ['.', 'env', 'a.pem.txt', 'privateer', 'a/top', 'gen']) expect(check(path), path).toBe('allow')
})

test.each([
  ['**/gen', 'gen a/b/gen', 'regen a/regen'],
  ['src/**/gen', 'src/gen src/a/b/gen', 'src/regen'],
  ['src/*.ts', 'src/a.ts src/.ts', 'src/a/b.ts'],
  ['src/**.ts', 'src/a.ts src/a/b.ts', 'src/a.js'],
  ['key?.txt', 'key1.txt', 'ke.txt key.txt key12.txt key/.txt'],
  ['v[!12]', 'v3', 'v1 v2'],
  ['*.{pem, key}', 'a.pem a.key', 'a.txt'],
  ['{a*,b}', 'abc b', 'bc'],
  [' notes ', 'notes', 'notes2'],
  ['**', 'a a/b', '.'],
  ['STRASSE', 'straße', 'strase'],
])('the pattern %j covers %s, and not %s', (deny, covered, free) => {
  const check = judge({ path: { root: scratch(), deny } })
  for (const path of covered.split(' ')) expect(check(path), path).toBe('path-denied')
  for (const path of free.split(' ')) expect(check(path), path).toBe('allow')
})

test('a chain of 40 links is followed, and a longer one is refused', () => {
  const { link, check } = shop()
  for (let i = 1; i <= 41; i++) link(`link${i}`, i === 1 ? 'notes.txt' : `link${i - 1}`)
  expect([check('link40'), check('link41')]).toEqual(['allow', 'invalid-path'])
})

test('a path may have 4,096 characters', () => {
  const { check } = shop()
  const padded = (name) => './'.repeat(2047) + name
  expect([check(padded('ab')), check(padded('abc'))]).toEqual(['allow', 'invalid-path'])
})

test.skipIf(process.platform === 'win32')('what is special on Windows is a plain name elsewhere', () => {
  const { root, check, final } = shop()
  for (const path of ['aux.c', '12:30.log', 'notes~1', 'etc.']) expect(check(path), path).toBe('allow')
  expect(final('a\\b')).toBe(`${root}/a\\b`)
})

test('a tool is taken to write unless its access says otherwise', () => {
  const root = scratch()
  const verdicts = (access) =>
    ['package.json', '.env'].map((x) => judge({ path: { root, preset: 'coding', access } })(x))
  expect(verdicts(undefined)).toEqual(['ask', 'path-secret'])
  expect(verdicts('read')).toEqual(['allow', 'path-secret'])
})

test("a change to a path's patterns changes the tool's hash", () => {
  const hashOf = (deny) => policyOf({ x: { path: { root: '.', deny } } }).tool('t').hash
  expect(hashOf('*.pem')).not.toBe(hashOf('*.key'))
})

test('other keywords see the final path, under any root', () => {
  const { top, root } = shop()
  const check = judge({ path: [root, `${top}/elsewhere`], pattern: '^/.*\\.txt$' })
  expect(['notes.txt', '../elsewhere/c.txt', 'a.md'].map((x) => check(x))).toEqual([
    'allow',
    'allow',
    'invalid-argument',
  ])
})

test('the policy and protected paths are out of reach', async () => {
  const top = scratch({ 'doorward.yaml': 'version: 1\ntools: { t: { risk: safe, args: { x: { path: . } } } }' })
  mkdirSync(`${top}/state`)
  symlinkSync('doorward.yaml', `${top}/alias`)
  symlinkSync('.', `${top}/here`)
  const policy = await loadPolicy(`${top}/doorward.yaml`)
  const facts = { protectedPaths: [`${top}/here/door.db`, `${top}/state`] }
  const code = (x) => decide(policy, { tool: 't', args: { x } }, facts).reasons[0].code
  for (const path of ['doorward.yaml', 'Doorward.YAML', 'alias', 'door.db', 'door.db-wal', 'state', 'state/a/b'])
    expect(code(path), path).toBe('path-protected')
  for (const path of ['.', 'door.db.txt', 'statement']) expect(code(path), path).toBe('safe')
})

test('a tool that takes a whole folder may not take the files in it that are off limits', async () => {
  const entry = { risk: 'safe', args: { x: { path: { root: '.', deny: '*.pem', ask: 'draft.txt' } } } }
  const names = ['delete_folder', 'moveFile', 'files/zip', 'list_folder', 'archive/list']
  const tools = { ...Object.fromEntries(names.map((name) => [name, entry])), tidy: { ...entry, does: ['delete'] } }
  const top = scratch({
    'doorward.json': JSON.stringify({ version: 1, tools }),
    'keys/deep/site.pem': '',
    'plans/draft.txt': '',
    'data/door.db': '',
    'notes/a.txt': '',
  })
  const policy = await loadPolicy(join(top, 'doorward.json'))
  const codes = (tool) =>
    ['keys', 'plans', 'data', '.', 'notes', 'notes/a.txt', 'new'].map(
      (x) => decide(policy, { tool, args: { x } }, { protectedPaths: [join(top, 'data/door.db')] }).reasons[0].code,
    )
  for (const tool of ['delete_folder', 'moveFile', 'files/zip', 'tidy'])
    expect(codes(tool)).toEqual([
      'path-denied',
      'path-asks',
      'path-protected',
      'path-protected',
      'safe',
      'safe',
      'safe',
    ])
  for (const tool of ['list_folder', 'archive/list']) expect(new Set(codes(tool))).toEqual(new Set(['safe']))
})

test.each([
  ['delete_folder', 'src', 'allow'],
  ['delete_folder', 'app', 'path-denied'],
  ['delete_folder', 'drafts', 'ask'],
  ['delete_folder', 'state', 'path-protected'],
  ['mcp__files__copyFolder', 'app', 'path-denied'],
  ['mcp__backup__read_file', 'app', 'allow'],
])('a tool that takes whole folders answers for what they hold: %s on %s is %s', (tool, x, expected) => {
  const root = scratch({ 'src/a.ts': '', 'app/deep/.env': '', 'drafts/a.md': '', 'state/door.db': '' })
  const args = { x: { path: { root, deny: '.env', ask: '*.md' } } }
  const policy = definePolicy({ version: 1, tools: { [tool]: { risk: 'safe', args } } })
  const { decision, reasons } = decide(policy, { tool, args: { x } }, { protectedPaths: [`${root}/state/door.db`] })
  expect(decision === 'deny' ? reasons[0].code : decision).toBe(expected)
})

test('a file that needs approval does not outweigh a refusal of where its link leads', () => {
  const { top, root, link } = shop()
  link('out.md', `${top}/elsewhere/deep/b`)
  expect(judge({ path: { root, ask: '*.md' } })('out.md')).toBe('path-outside-root')
})
