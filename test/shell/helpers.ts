import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { afterAll } from 'vitest'
import { decide } from '../../src/policy/index.ts'
import { policyOf } from '../policy/helpers.ts'

// Every command in these tests is only judged, never run.

/** A small project for one test file, and judges of commands in it. */
export function shellProject() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'doorward-')))
  afterAll(() => rmSync(root, { recursive: true }))

  for (const name of [
    '.env',
    '.env.example',
    'a.txt',
    'src/app.ts',
    'src/deep/b.ts',
    'keys/site.pem',
    'package.json',
  ]) {
    mkdirSync(dirname(join(root, name)), { recursive: true })
    writeFileSync(join(root, name), '')
  }
  symlinkSync('../../.env', join(root, 'src/deep/innocent'))
  symlinkSync('src/deep', join(root, 'down'))
  symlinkSync(tmpdir(), join(root, 'keys/out'))

  function shell(settings) {
    const policy = policyOf({ x: { shell: { root, ...settings } } })
    const full = (x, facts?) => decide(policy, { tool: 't', args: { x } }, facts)
    const codes = (x, facts?) => full(x, facts).reasons.map(({ code }) => code)
    return Object.assign((x, facts?) => full(x, facts).decision, { full, codes })
  }

  return { root, shell, coding: shell({ preset: 'coding' }) }
}

/** One command a line, where ␤ is a line break, ´ a backtick and § a dollar sign. */
export const lines = (text: TemplateStringsArray) =>
  text.raw[0]
    .trim()
    .split(/\n\s*/)
    .map((line) => line.replaceAll('␤', '\n').replaceAll('´', '`').replaceAll('§', '$'))
