import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { doorward, scratch, start } from './run.ts'

test.each([
  [['redact', '--password=hunter2'], 'put -- before it'],
  [['redact', '-----BEGIN hunter2'], 'put -- before it'],
  [['redact', '- hunter2'], 'put -- before it'],
  [['redact', '--jsonl', '{"text": "hunter2"}'], 'names a file'],
  [['audit', '--since', 'hunter2'], 'Give an age'],
])('the error for %j does not repeat what was typed', async (words, advice) => {
  const { code, err } = await doorward(words, { cwd: scratch() })
  expect([code, err]).toEqual([1, expect.stringContaining(advice)])
  expect(err).not.toContain('hunter2')
})

test.each([
  [['chek'], 'Did you mean check?'],
  [['read', '--fil', 'a'], "'--fil' (Did you mean --file?)"],
  [['read', '--file', '.'], '. is a folder'],
  [['audit', '--json', 'verify'], 'Right after audit'],
  [['scan', '--policy', '', 'Hello'], '--policy is empty'],
  [['audit', 'head', '--store', ''], '--store is empty'],
  [['disable', '--all', '--by', ''], '--by is empty'],
])('%j names its cause', async (words, cause) => {
  expect(await doorward(words, { cwd: scratch() })).toEqual({ code: 1, out: '', err: expect.stringContaining(cause) })
})

test('a hook with an empty flag still blocks', async () => {
  expect((await doorward(['hook', 'claude-code', '--root', ''], { cwd: scratch() })).code).toBe(2)
})

test('the exit code stands when nobody reads the output', async () => {
  const { child, done } = start(['read', '{"a": 1'])
  child.stdout.destroy()
  child.stderr.destroy()
  expect((await done).code).toBe(2)
})

test('a report never replaces a file of another kind', async () => {
  const cwd = scratch()
  await doorward(['init'], { cwd })
  const policy = readFileSync(join(cwd, 'doorward.yaml'), 'utf8')
  expect((await doorward(['redteam', '--junit', 'r.xml', '--html', 'doorward.yaml'], { cwd })).code).toBe(1)
  expect([readFileSync(join(cwd, 'doorward.yaml'), 'utf8'), existsSync(join(cwd, 'r.xml'))]).toEqual([policy, false])
})

test('--version gives that of the package', async () => {
  expect((await doorward(['--version'])).out).toBe(`${JSON.parse(readFileSync('package.json', 'utf8')).version}\n`)
})

test('every command in the help has help of its own, with examples', { timeout: 120_000 }, async () => {
  const names = (await doorward(['--help'])).out.match(/(?<=^ {2})(?!help )[a-z]+(?= {2})/gm)
  expect(names.length).toBeGreaterThan(20)
  for (const name of names)
    expect((await doorward([name, '--help'])).out).toMatch(new RegExp(`Examples:.*doorward ${name}`, 's'))
})
