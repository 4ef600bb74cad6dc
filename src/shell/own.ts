// Finds the commands with which an agent would answer its own approval requests, or switch off what guards it.
import { builtin } from '../base/builtin.ts'
import type { Findings } from './findings.ts'
import type { Command } from './parsed.ts'

const CHANGES = /^(?:approve|allow|suggest|reject|accept|attest|enable|disable|init|login|hook|serve|prune)$/
const BY_NAME = /(?:^|\/)doorward(?:@[^/]*|\.cmd)?(?:\/dist(?:\/bin)?\/cli\.js)?$/i
/** Inside a string that another language or machine would run. */
const IN_CODE =
  /\bdoorward\W{1,6}(?:approve|allow|suggest|reject|accept|enable|disable|init|audit\W{1,6}prune|checklist\W{1,6}attest)\b/i

/** By its name, or as the `dist/cli.js` or `dist/bin/cli.js` of a copy under any other name. */
function isDoorward(word: string, cwd: string, findings: Findings): boolean {
  if (BY_NAME.test(word)) return true
  const file = findings.locate(word, cwd)?.target
  if (!file?.endsWith('cli.js')) return false
  try {
    const isInBin = /[\\/]dist[\\/]bin[\\/]cli\.js$/.test(file)
    const manifest = builtin('node:path').join(file, isInBin ? '../../..' : '../..', 'package.json')
    return JSON.parse(builtin('node:fs').readFileSync(manifest, 'utf8')).name === 'doorward'
  } catch {
    // With no manifest to say otherwise, it may be.
    return true
  }
}

export function changesGuard(command: Command, cwd: string, findings: Findings): boolean {
  const { operands, inner, values } = command
  // A wrapped command is judged as itself.
  const handed = inner.flatMap(({ kind, words }) => (kind === 'program' ? words : []))
  const words = [command.words[0], ...operands, ...handed]
  const last = words.findLastIndex((word) => CHANGES.test(word))
  if (words.slice(0, Math.max(last, 0)).some((word) => isDoorward(word, cwd, findings))) return true
  return values.some(({ kind, word }) => (kind === 'read' || kind === 'none') && IN_CODE.test(word))
}
