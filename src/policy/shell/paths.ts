// Judges the files that a command names.
import { builtin } from '../../base/builtin.ts'
import type { Access } from '../rules/files.ts'
import { Question } from '../rules/rule.ts'
import type { Findings } from './findings.ts'
import type { Invocation, Value } from './invocation.ts'
import { FOUND, isKnown } from './marks.ts'
import { because, MOST_MOVED } from './reasons.ts'

const SINK = /^\/dev\/(?:null|stdout|stderr|fd\/[12])$/
/** Writing to one of these would reach the file that is open there. */
const SOURCE = /^\/dev\/(?:zero|u?random|stdin|fd\/0)$/
const PROCESS = '/dev/fd/63'
const LONGEST_NAME = 255

/** Whether the word names no file, but a stream that is harmless to use in this way. */
export function isStream(word: string, access: Access): boolean {
  if (access === 'remove') return false
  return SINK.test(word) || word === PROCESS || (access !== 'write' && SOURCE.test(word))
}

export function judgePath(word: string, access: Access, cwd: string, findings: Findings): void {
  if (isStream(word, access)) return
  if (word.length > LONGEST_NAME && !word.includes('/') && isKnown(word)) return
  findings.spend(1 + (word.length >> 6))
  const location = findings.locate(word, cwd)
  if (location) findings.object(findings.files(location, access))
  // A later wildcard would turn a name that starts with a dash into a flag.
  if (!location || (access === 'write' && /\/-[^/]*$/.test(location.named))) findings.doubt()
}

/** For what may not be a file at all, and so can only deny. */
function judgeGuess(word: string, cwd: string, findings: Findings): void {
  findings.spend(1)
  const path = word.startsWith('~/') ? builtin('node:os').homedir() + word.slice(1) : word
  const location = path && findings.locate(path, cwd)
  const objection = location ? findings.files(location, 'read') : undefined
  if (!(objection instanceof Question) && objection?.code !== 'path-outside-root') findings.object(objection)
}

/** Names that a pattern is after, such as `.env` for `.env*`. One that starts with `!` leaves files out. */
export const samplesOf = (pattern: string): string[] =>
  pattern.startsWith('!') ? [] : [...new Set(['', 'x'].map((text) => pattern.replace(/\*+\/|\*+/g, text)))]

/** Programs find a path in many a word: `HEAD:.env`, `if=.env`, `@.env`, `.env:/app/x`, `--out=/etc/x`. */
export function judgeRead(word: string, cwd: string, findings: Findings): void {
  if (/[=:@,]/.test(word) && !/^https?:/.test(word))
    for (const part of word.split(/[=:@,]/)) judgeGuess(part, cwd, findings)
  judgePath(word, 'read', cwd, findings)
  const value = /^--[\w.-]+=(.+)/s.exec(word)?.[1]
  if (value) judgePath(value, 'read', cwd, findings)
}

/** `grep x *` means what `grep -r x .` does, and the policy lies in that folder. */
function sweepsPolicy(word: string, cwd: string, findings: Findings): boolean {
  if (!findings.swept.has(word) || !word.startsWith('doorward.')) return false
  return builtin('node:fs').lstatSync(`${cwd}/${word}`, { throwIfNoEntry: false })?.isFile() === true
}

/** The folder that a word leads to, if it is one. */
function folderAt(word: string, cwd: string, findings: Findings): string | undefined {
  const target = findings.locate(word, cwd)?.target
  return target && builtin('node:fs').statSync(target, { throwIfNoEntry: false })?.isDirectory() ? target : undefined
}

/** Whether all that lies in a folder may be read. Copied or moved, it would have names that no rule knows. */
function isOpenFolder(folder: string, findings: Findings): boolean {
  const folders = [folder]
  let seen = 0
  for (const parent of folders)
    for (const entry of builtin('node:fs').readdirSync(parent, { withFileTypes: true })) {
      const location = findings.locate(entry.name, parent)
      if (++seen > MOST_MOVED || !location || findings.files(location, 'read')) return false
      if (entry.isDirectory()) folders.push(location.named)
    }
  findings.spend(seen)
  return true
}

function judgeCopy(target: string, sources: readonly string[], cwd: string, findings: Findings): void {
  const intoFolder = folderAt(target, cwd, findings)
  if (!intoFolder) judgePath(target, 'remove', cwd, findings)
  // The folder may be made earlier in the same line.
  const mayBeFolder = intoFolder || !builtin('node:fs').existsSync(`${cwd}/${target}`)
  for (const source of sources) {
    if (mayBeFolder) judgePath(`${target}/${builtin('node:path').basename(source)}`, 'remove', cwd, findings)
    if (isStream(source, 'read')) findings.doubt(because.empties)
    const folder = folderAt(source, cwd, findings)
    if (folder && !isOpenFolder(folder, findings)) findings.doubt(because.uncovers)
  }
}

function judgeInPlace(word: string, ending: string, cwd: string, findings: Findings): void {
  if (/[/*]/.test(ending)) findings.doubt()
  for (const path of new Set([word, word + ending])) judgePath(path, 'write', cwd, findings)
}

function judgeValue({ kind, word }: Value, cwd: string, findings: Findings): void {
  // Whatever `find` comes upon is judged as the folder that it starts in.
  const start = word.endsWith(`/${FOUND}`) ? word.slice(0, -2) : word
  switch (kind) {
    case 'names':
      for (const sample of samplesOf(word)) judgeGuess(sample, cwd, findings)
      break
    case 'search':
      if (!sweepsPolicy(word, cwd, findings)) judgePath(start, 'read', cwd, findings)
      break
    case 'list':
      judgePath(start, kind, cwd, findings)
      break
    case 'write':
    case 'remove':
      judgePath(word, kind, cwd, findings)
      break
    case 'read':
    case 'none':
    case 'task':
    case 'manifest':
    case 'branch':
      judgeRead(word, cwd, findings)
  }
}

/** Git matches wildcards in a path itself, and `:!` before one leaves those files out. */
function judgePathspec(value: Value, cwd: string, findings: Findings): void {
  if (/^:[!^]/.test(value.word)) return
  if (value.word.includes('*')) judgeValue({ kind: 'names', word: value.word }, cwd, findings)
  judgeValue(value, cwd, findings)
}

/** Judges every file, and gives the folder that the program works in. */
export function judgeFiles({ name, values, operands }: Invocation, start: string, findings: Findings): string {
  const ending = values.findLast(({ kind }) => kind === 'backup')?.word
  let cwd = start
  for (const { kind, word } of values) {
    if (kind !== 'folder') continue
    judgePath(word, 'list', cwd, findings)
    cwd = findings.locate(word, cwd)?.target ?? cwd
  }
  for (const value of values) {
    const { kind, word } = value
    if (kind === 'into') judgeCopy(word, operands.slice(0, -1), cwd, findings)
    else if (kind === 'read' && ending !== undefined) judgeInPlace(word, ending, cwd, findings)
    else if (name[0] === 'git' && (kind === 'read' || kind === 'search')) judgePathspec(value, cwd, findings)
    else judgeValue(value, cwd, findings)
  }
  return cwd
}
