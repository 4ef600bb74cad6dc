// Judges the files that a command names.
import { builtin } from '../base/builtin.ts'
import { Question } from '../policy/constraints/constraint.ts'
import type { Access } from '../policy/constraints/files.ts'
import { samplesOf, withoutFound } from './find.ts'
import type { Findings } from './findings.ts'
import { folderAt, judgeLinks, judgeMoved } from './folders.ts'
import { isKnown, PIPE, UNKNOWN } from './marks.ts'
import type { Command, CommandValue } from './parsed.ts'
import { because } from './reasons.ts'
import type { Kind } from './usage.ts'

const SINK = /^\/dev\/(?:null|stdout|stderr|fd\/[12])$/
/** Streams that are harmless only to read: writing to one would reach the file that is open there. */
const SOURCE = /^\/dev\/(?:zero|u?random|stdin|fd\/0)$/
const LONGEST_NAME = 255
const NAMES_NO_FILE: readonly Kind[] = ['any', 'text', 'ldflags']
const MAY_BE_READ: readonly Kind[] = ['read', 'none', 'task', 'manifest', 'branch']

/** Whether the word names no file, but a stream that is harmless to use in this way. */
export function isStream(word: string, access: Access): boolean {
  if (access === 'remove') return false
  return SINK.test(word) || word === PIPE || (access !== 'write' && SOURCE.test(word))
}

export function judgePath(word: string, access: Access, cwd: string, findings: Findings): void {
  if (isStream(word, access)) return
  if (word.length > LONGEST_NAME && !word.includes('/') && isKnown(word)) return
  findings.spend(1 + (word.length >> 6))
  const location = findings.locate(word, cwd)
  if (location) findings.judgeFile(location, access)
  // A later wildcard would turn a name that starts with a dash into a flag.
  if (!location || (access === 'write' && /\/-[^/]*$/.test(location.named))) findings.applyDefault()
}

/** After one of these a path may start within a word: a sign, a flag, or the rest of a URL. */
const BEFORE_PATH = /:\/\/[^/][^\s,;]*|[=:@,;"'{]\s*|(?<![^\s=,])-[\w-]+\s*/

/** Programs find a path in many a word: `HEAD:.env`, `if=.env`, `@.env`, `html:~/x`, `-o /etc/x`, `{"dir":"/etc"}`. */
const pathsWithin = (word: string): string[] =>
  word
    .split(BEFORE_PATH)
    .filter((part) => part !== '')
    .map((part) => part.replace(/^~(?=\/|$)/, () => builtin('node:os').homedir()))

/** Judges a word that may not be a path at all. It can be denied as a forbidden file, but never causes a question. */
function judgePossiblePath(word: string, cwd: string, findings: Findings): void {
  findings.spend(1)
  const location = findings.locate(word, cwd)
  const objection = location && findings.files(location, 'read')
  if (!(objection instanceof Question) && objection?.code !== 'path-outside-root') findings.report(objection)
}

export function judgeRead(word: string, cwd: string, findings: Findings): void {
  for (const part of pathsWithin(word)) if (part !== word) judgePossiblePath(part, cwd, findings)
  judgePath(word, 'read', cwd, findings)
  const value = /^--[\w.-]+=(.+)/s.exec(word)?.[1]
  if (value) judgePath(value, 'read', cwd, findings)
}

/** A build tool has too many flags to list, so nothing in its words may lead outside. It may expand `~user` and `$NAME`. */
export function judgeToolWord(word: string, cwd: string, findings: Findings): void {
  for (const part of pathsWithin(word))
    judgePath(/^~[a-z]|^\$[A-Z{]/.test(part) ? UNKNOWN : part, 'pass', cwd, findings)
}

/** `grep x *` means what `grep -r x .` does, and the policy lies in that folder. */
function isPolicyMatchedByStar(word: string, cwd: string, findings: Findings): boolean {
  if (!findings.matchedByStar.has(word) || !word.startsWith('doorward.')) return false
  return builtin('node:fs').lstatSync(`${cwd}/${word}`, { throwIfNoEntry: false })?.isFile() === true
}

function judgeCopy(target: string, sources: string[], cwd: string, findings: Findings): void {
  const intoFolder = folderAt(target, cwd, findings)
  if (!intoFolder) judgePath(target, 'remove', cwd, findings)
  // The folder may be made earlier in the same line.
  const mayBeFolder = intoFolder || !builtin('node:fs').existsSync(`${cwd}/${target}`)
  for (const source of sources) {
    if (mayBeFolder) judgePath(`${target}/${builtin('node:path').basename(source)}`, 'remove', cwd, findings)
    if (isStream(source, 'read')) findings.applyDefault(because.empties)
  }
  judgeMoved(sources, cwd, findings)
}

function judgeInPlace(word: string, ending: string, cwd: string, findings: Findings): void {
  if (/[/*]/.test(ending)) findings.applyDefault()
  for (const path of new Set([word, word + ending])) judgePath(path, 'write', cwd, findings)
}

/** A server may hand out the project's own files, as in `localhost:8000/.env`, and curl also takes `file:` URLs. */
function judgeUrl(word: string, cwd: string, findings: Findings): void {
  const path = word
    .replace(/[?#].*/s, '')
    .replace(/%([0-7][\da-f])/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)))
  if (/^file:/i.test(word)) judgePath(path.replace(/^file:(?:\/\/[^/]*)?/i, ''), 'read', cwd, findings)
  else judgePossiblePath(path.replace(/^(?:\w+:\/\/)?[^/]*\/*/, ''), cwd, findings)
}

/** A request's field or header is text, unless it is `@file`, `name=@file`, `name@file` or `name=<file`. */
function judgeData(word: string, cwd: string, findings: Findings): void {
  const files = /^[\w.[\]-]*(?:=?@|=<)(.+)/s.exec(word)?.[1]
  if (files && files !== '-') judgeRead(files, cwd, findings)
}

function judgeValue({ kind, word }: CommandValue, cwd: string, findings: Findings): void {
  if (kind === 'names') for (const sample of samplesOf(word)) judgePossiblePath(sample, cwd, findings)
  else if (kind === 'url') judgeUrl(word, cwd, findings)
  else if (kind === 'data') judgeData(word, cwd, findings)
  else if (kind === 'list') judgePath(withoutFound(word), kind, cwd, findings)
  else if (kind === 'write' || kind === 'remove') judgePath(word, kind, cwd, findings)
  else if (MAY_BE_READ.includes(kind)) judgeRead(word, cwd, findings)
  else if (kind === 'search' && !isPolicyMatchedByStar(word, cwd, findings))
    judgePath(withoutFound(word), 'read', cwd, findings)
}

/** Git matches wildcards in a path itself, and `:!` before one leaves those files out. */
function judgePathspec(value: CommandValue, cwd: string, findings: Findings): void {
  if (/^:[!^]/.test(value.word)) return
  if (value.word.includes('*')) judgeValue({ kind: 'names', word: value.word }, cwd, findings)
  judgeValue(value, cwd, findings)
}

/** Follows flags such as `git -C`, and gives the folder that the program then works in. */
export function workingFolderOf(command: Command, findings: Findings): string {
  let { cwd } = command
  for (const { kind, word } of command.values) {
    if (kind !== 'folder') continue
    judgePath(word, 'list', cwd, findings)
    cwd = findings.locate(word, cwd)?.target ?? cwd
  }
  return cwd
}

const isBuildTool = ({ program }: Command): boolean => program?.group === 'building' || program?.group === 'packaged'

/** A scratch folder will do for most commands, but not for a build, which runs whatever code lies there. */
export function judgeWorkingFolder(command: Command, findings: Findings): void {
  const location = { named: command.cwd, target: command.cwd }
  if (isBuildTool(command) || findings.files(location, 'pass')) findings.judgeFile(location, 'work')
}

/** An empty folder makes CI run nothing, and git takes only a file for its HEAD. */
function isHarmlessFolder(word: string, cwd: string, findings: Findings): boolean {
  const location = findings.locate(word, cwd)
  if (!location || !/\/\.github(?:\/[\w-]+)*$|\/head$/i.test(location.target)) return false
  return findings.files(location, 'write')?.code === 'path-runs-later'
}

export function judgeFiles(command: Command, findings: Findings): void {
  const { name, values, operands, cwd } = command
  const isTool = isBuildTool(command)
  const removesFromProject = ({ kind, word }: CommandValue): boolean => {
    const location = kind === 'remove' && findings.locate(word, cwd)
    return location ? findings.files(location, 'work')?.code !== 'path-outside-root' : false
  }
  const ending = values.findLast(({ kind }) => kind === 'backup')?.word
  for (const value of values) {
    const { kind, word } = value
    // Moving a file out of the project deletes it there.
    if (kind === 'into' && values.some(removesFromProject)) judgePath(word, 'work', cwd, findings)
    if (kind === 'into') judgeCopy(word, operands.slice(0, -1), cwd, findings)
    else if (name[0] === 'mkdir' && isHarmlessFolder(word, cwd, findings)) judgePath(word, 'list', cwd, findings)
    else if (kind === 'read' && ending !== undefined) judgeInPlace(word, ending, cwd, findings)
    else if (name[0] === 'git' && (kind === 'read' || kind === 'search')) judgePathspec(value, cwd, findings)
    else judgeValue(value, cwd, findings)
    if (isTool && kind !== 'folder' && !NAMES_NO_FILE.includes(kind)) judgeToolWord(word, cwd, findings)
  }
  judgeLinks(command, cwd, findings)
}
