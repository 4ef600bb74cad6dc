// These tests run the built command, as users do. `npm test` builds it first.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { onTestFinished } from 'vitest'

export const CLI = resolve('dist/bin/cli.js')

export function scratch() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'doorward-test-')))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

/** Detached, so that the program has no terminal even when the tests do. */
export function launch(program, words, { cwd, env } = {}) {
  const child = spawn(program, words, { cwd, env: { PATH: process.env.PATH, TMPDIR: cwd, ...env }, detached: true })
  onTestFinished(() => void child.kill())
  const seen = { out: '', err: '' }
  child.stdout.setEncoding('utf8').on('data', (text) => (seen.out += text))
  child.stderr.setEncoding('utf8').on('data', (text) => (seen.err += text))
  child.stdin.on('error', () => {})
  const done = once(child, 'close').then(([code]) => ({ code, ...seen }))
  let read = 0
  /** Waits for text that comes after what was last waited for. */
  async function sees(text) {
    while (!seen.out.includes(text, read))
      if (!Array.isArray(await Promise.race([once(child.stdout, 'data'), done])))
        throw new Error(`It ended without "${text}":\n${seen.out}${seen.err}`)
    read = seen.out.indexOf(text, read) + text.length
  }
  return { child, done, sees }
}

/** With no home folder of the developer's, where a hook or a sign-in of theirs may be. */
export const start = (words, options) =>
  launch(process.execPath, [CLI, ...words], { ...options, env: { HOME: '/nonexistent', ...options?.env } })

export function doorward(words, options = {}) {
  const { child, done } = start(words, options)
  child.stdin.end(options.input)
  return done
}

export const jsonLines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
