// The files that a command names.
import { builtin } from '../../base/builtin.ts'
import type { Access } from '../rules/files.ts'
import { type Location, locate } from '../rules/locate.ts'
import { Question } from '../rules/rule.ts'
import type { Findings } from './findings.ts'
import type { Invocation } from './invocation.ts'
import { FOUND, isKnown } from './marks.ts'
import { because } from './reasons.ts'

const STREAM = /^\/dev\/(?:null|zero|u?random|std(?:in|out|err)|fd\/(?:[012]|63))$/
const LONGEST_NAME = 255

export const isStream = (word: string): boolean => STREAM.test(word)

export function locateWord(word: string, cwd: string): Location | undefined {
  try {
    return isKnown(word) ? locate(word, cwd) : undefined
  } catch {
    return undefined
  }
}

export function judgePath(word: string, access: Access, cwd: string, findings: Findings): void {
  if (access !== 'remove' && isStream(word)) return
  if (word.length > LONGEST_NAME && !word.includes('/') && isKnown(word)) return
  findings.spend(1 + (word.length >> 6))
  const location = locateWord(word, cwd)
  if (location) findings.object(findings.files(location, access))
  // A later wildcard would turn such a name into a flag.
  if (!location || (access === 'write' && /\/-[^/]*$/.test(location.named))) findings.doubt()
}

/** Programs find a path in many a word: `HEAD:.env`, `if=.env`, `@.env`, `.env:/app/x`. */
function judgeParts(word: string, cwd: string, findings: Findings): void {
  if (!/[=:@,]/.test(word) || /^https?:/.test(word)) return
  for (const part of word.split(/[=:@,]/)) judgeGuess(part, cwd, findings)
}

/** For what may not be a file at all, and so can only deny. */
function judgeGuess(word: string, cwd: string, findings: Findings): void {
  findings.spend(1)
  const location = word && locateWord(word.replace(/^~(?=\/)/, builtin('node:os').homedir()), cwd)
  const objection = location ? findings.files(location, 'read') : undefined
  if (!(objection instanceof Question) && objection?.code !== 'path-outside-root') findings.object(objection)
}

/** Names that a pattern is after, such as `.env` for `.env*`. One that starts with `!` leaves files out. */
export const samplesOf = (pattern: string): string[] =>
  pattern.startsWith('!') ? [] : [...new Set(['', 'x'].map((text) => pattern.replace(/\*+\/|\*+/g, text)))]

/** `grep x *` means what `grep -r x .` does, and the policy lies in that folder. */
function sweepsPolicy(word: string, cwd: string, findings: Findings): boolean {
  if (!findings.swept.has(word) || !/^doorward\./.test(word)) return false
  return builtin('node:fs').lstatSync(`${cwd}/${word}`, { throwIfNoEntry: false })?.isFile() === true
}

export function judgeRead(word: string, cwd: string, findings: Findings): void {
  judgeParts(word, cwd, findings)
  judgePath(word, 'read', cwd, findings)
}

function isFolder(word: string, cwd: string): boolean {
  const target = locateWord(word, cwd)?.target
  return Boolean(target && builtin('node:fs').statSync(target, { throwIfNoEntry: false })?.isDirectory())
}

/** Judges every file, and gives the folder that the program works in. */
export function judgeFiles({ name, values, operands }: Invocation, start: string, findings: Findings): string {
  const backup = values.findLast(({ kind }) => kind === 'backup')?.word
  let cwd = start
  for (const { kind, word } of values) {
    if (kind !== 'folder') continue
    judgePath(word, 'list', cwd, findings)
    cwd = locateWord(word, cwd)?.target ?? cwd
  }
  const judge = (path: string, access: Access): void => judgePath(path, access, cwd, findings)
  for (const { kind, word } of values) {
    // Git's way to leave a file out.
    if (name[0] === 'git' && /^:[!^]/.test(word) && kind === 'read') continue
    if (kind === 'search' && sweepsPolicy(word, cwd, findings)) continue
    if (kind === 'names') for (const sample of samplesOf(word)) judgeGuess(sample, cwd, findings)
    else if (kind === 'list' || kind === 'search') {
      judge(word.endsWith(`/${FOUND}`) ? word.slice(0, -2) : word, kind === 'list' ? 'list' : 'read')
    } else if (kind === 'write' || kind === 'remove') judge(word, kind)
    else if (kind === 'read' && backup !== undefined) {
      if (/[/*]/.test(backup)) findings.doubt()
      for (const path of new Set([word, word + backup])) judge(path, 'write')
    } else if (['read', 'none', 'task', 'manifest', 'branch'].includes(kind)) {
      judgeRead(word, cwd, findings)
    } else if (kind === 'into') {
      if (operands.some(isStream)) findings.doubt(because.empties)
      if (!isFolder(word, cwd)) judge(word, 'remove')
      // The folder may be made earlier in the same line.
      if (isFolder(word, cwd) || !builtin('node:fs').existsSync(`${cwd}/${word}`))
        for (const source of operands.slice(0, -1)) judge(`${word}/${builtin('node:path').basename(source)}`, 'remove')
    }
  }
  return cwd
}
