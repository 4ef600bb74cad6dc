import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { Settings } from '../../../src/hosts/hooks/settings.ts'
import { doorward, scratch } from '../../cli/run.ts'

const OWN = `{
  // Mine.
  "theme": "dark", /* kept */
  "hooks": {
    "BeforeTool": [
      {
        "matcher": "a"
      }
    ]
  }
}
`

function folderWith(text) {
  const cwd = join(scratch(), "Ana's $app")
  mkdirSync(join(cwd, '.gemini'), { recursive: true })
  const file = join(cwd, '.gemini/settings.json')
  writeFileSync(file, text)
  return {
    cwd,
    file,
    read: () => readFileSync(file, 'utf8'),
    init: (...more) => doorward(['init', '--agent', 'gemini', ...more], { cwd }),
  }
}

test.each([
  ['comments', OWN],
  ['a byte-order mark, CRLF and tabs', `\ufeff${OWN.replaceAll('\n', '\r\n').replaceAll('  ', '\t')}`],
  ['no hooks yet', '{\n    "theme": "dark"\n    // Last.\n}\n'],
])('settings with %s are kept, a second run changes nothing, and undo gives them back', async (_, text) => {
  const { init, read, file } = folderWith(text)
  expect(await init()).toMatchObject({ code: 0, err: '' })
  const installed = read()
  expect(new Settings(file).entries).toHaveLength(4)
  expect(/[^\r]\n/.test(installed)).toBe(!text.includes('\r'))
  await init()
  expect(read()).toBe(installed)
  await init('--undo')
  expect(read()).toBe(text)
})

test("git cannot take the hook away, and undo gives the user's own ignore file back", async () => {
  const { init, cwd } = folderWith('{}')
  const git = (...words) => execFileSync('git', words, { cwd, encoding: 'utf8' })
  git('init', '-q')
  writeFileSync(join(cwd, '.gemini/.gitignore'), 'mine')
  await init()
  expect(git('ls-files', '--others', '--exclude-standard')).toBe('doorward.yaml\n')
  await init('--undo')
  expect(readFileSync(join(cwd, '.gemini/.gitignore'), 'utf8')).toBe('mine')
})

test('settings that cannot be read, or that lie elsewhere, leave nothing written', async () => {
  const { init, cwd } = folderWith('{\n"a": }')
  expect(await init()).toMatchObject({ code: 1, err: expect.stringContaining('is not JSON at line 2') })
  const elsewhere = scratch()
  symlinkSync(elsewhere, join(cwd, '.codex'))
  expect((await doorward(['init', '--agent', 'codex'], { cwd })).err).toContain('leads outside')
  expect([readdirSync(cwd).sort(), readdirSync(elsewhere)]).toEqual([['.codex', '.gemini'], []])
})

test('hosts share one policy, and undoing all of them leaves it and the log', async () => {
  const cwd = scratch()
  const hosts = ['cursor', 'claude-code', 'codex']
  for (const host of hosts) expect((await doorward(['init', '--agent', host], { cwd })).code).toBe(0)
  expect(await doorward(['doctor'], { cwd })).toMatchObject({ code: 0, out: expect.stringContaining('sandbox') })
  for (const host of hosts) await doorward(['init', '--agent', host, '--undo'], { cwd })
  expect([readdirSync(cwd).sort(), existsSync(join(cwd, '.doorward/hook'))]).toEqual([
    ['.doorward', 'doorward.yaml'],
    false,
  ])
  expect((await doorward(['doctor'], { cwd })).code).toBe(1)
})

test("an application's policy is left alone", async () => {
  const { init, cwd } = folderWith('')
  await doorward(['init'], { cwd })
  expect((await init()).err).toContain('--policy gemini.yaml')
  expect((await init('--policy', 'gemini.yaml')).code).toBe(0)
})
