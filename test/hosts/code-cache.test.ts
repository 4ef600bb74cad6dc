import { cpSync, readdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { readBundle, writeCache } from '../../src/hosts/code-cache.ts'
import { doorward, launch, scratch } from '../cli/run.ts'

const loadBundle = (file, use) => readBundle(file, use).compile()
const sourceOf = (answer) => `(function (exports) { exports.answer = '${answer}' })`

function answerOf(bundle) {
  const exports = {}
  bundle.run(exports, () => {})
  return exports.answer
}

function cachedBundle() {
  const file = join(scratch(), 'main.cjs')
  writeFileSync(file, sourceOf('old'))
  const first = loadBundle(file, 'use')
  expect([first.isCached, answerOf(first)]).toEqual([false, 'old'])
  first.saveCache()
  expect(loadBundle(file, 'use').isCached).toBe(true)
  return file
}

test('changed code runs, even if it keeps its length and its date', () => {
  const file = cachedBundle()
  const { atime, mtime } = statSync(file)
  writeFileSync(`${file}.new`, sourceOf('new'))
  utimesSync(`${file}.new`, atime, mtime)
  renameSync(`${file}.new`, file)
  const bundle = loadBundle(file, 'use')
  expect([bundle.isCached, answerOf(bundle)]).toEqual([false, 'new'])
})

test.each([0, 30, 200])('a cache that was cut to %i bytes does no harm', (length) => {
  const file = cachedBundle()
  writeFileSync(`${file}.use.v8`, readFileSync(`${file}.use.v8`).subarray(0, length))
  expect(answerOf(loadBundle(file, 'use'))).toBe('old')
})

test('a cache from another release of Node is not used', () => {
  const file = cachedBundle()
  const cache = readFileSync(`${file}.use.v8`, 'latin1')
  writeFileSync(`${file}.use.v8`, cache.replace(process.version, process.version.replace(/\d/g, '0')), 'latin1')
  expect(loadBundle(file, 'use').isCached).toBe(false)
})

test('a write that fails leaves no file behind', () => {
  const folder = scratch()
  writeCache(join(folder, 'cache'), () => {
    throw new Error('The disk is full')
  })
  expect(readdirSync(folder)).toEqual([])
})

test('a cache is named after a command, and never after a word that was typed', async () => {
  await doorward(['read', '{}'])
  await doorward(['--version', 'hunter2'])
  await doorward(['hunter2', '--version'])
  const caches = readdirSync('dist/commands').filter((name) => name.endsWith('.v8'))
  expect(caches).toContainEqual(expect.stringMatching(/\.read\.v8$/))
  expect(caches.join()).not.toContain('hunter2')
})

test("dist/cli.js, which MCP clients' settings name, is the same program", async () => {
  const { code, out } = await launch(process.execPath, [resolve('dist/cli.js'), 'read', '--json', '[1]']).done
  expect([code, JSON.parse(out).value]).toEqual([0, [1]])
})

test('a command that has run for a while outlives an upgrade that removes its files', async () => {
  const cwd = scratch()
  for (const folder of ['bin', 'commands'])
    cpSync(join('dist', folder), join(cwd, folder), { recursive: true, filter: (file) => !file.endsWith('.v8') })
  const { child, done } = launch(process.execPath, ['bin/cli.js', 'read', '--jsonl'], { cwd })
  // It reads the rest of its bundles when it first saves its caches.
  while (!readdirSync(join(cwd, 'commands')).some((name) => name.endsWith('.v8'))) await setTimeout(100)
  rmSync(join(cwd, 'commands'), { recursive: true, maxRetries: 5 })
  child.stdin.end('{"text": "[1]"}\n')
  expect(JSON.parse((await done).out).value).toEqual([1])
})
