// Asks before a search of a whole folder would print lines of a denied file.
// Masking alone is not enough: some hosts cannot mask a command's output, and a pipe can encode it.
import type { Violation } from '../policy/constraints/constraint.ts'
import { type DeniedFileList, deniedFilesIn, textOfFile } from '../policy/constraints/denied-files.ts'
import { withoutFound } from './find.ts'
import type { Findings } from './findings.ts'
import { folderAt } from './folders.ts'
import { isKnown } from './marks.ts'
import { type Command, flagValues } from './parsed.ts'
import { because } from './reasons.ts'
import { mayBeTracked } from './repository.ts'
import { anyTextTest } from './wildcard.ts'

/** The policy and the hook's settings are denied only so that they are not changed: they hold no secret. */
const hidesContent = (objection: Violation | undefined): boolean =>
  objection?.code === 'path-secret' || objection?.code === 'path-denied'

const hasAny = ({ flags }: Command, ...names: string[]): boolean => names.some((name) => flags.has(name))
const hasPrefix = ({ flags }: Command, prefix: RegExp): boolean => [...flags].some((flag) => prefix.test(flag))

/** The folders and files that a command searches or compares. */
function searchedBy(command: Command, piped: boolean): string[] {
  const name = command.program?.name
  if (name === 'diff') return command.operands
  if ((name !== 'grep' && name !== 'rg' && name !== 'git grep') || hasAny(command, '--files')) return []
  const named = command.values.filter(({ kind }) => kind === 'search').map(({ word }) => word)
  const descends = name !== 'grep' || hasAny(command, '-r', '-d') || hasPrefix(command, /^--di/)
  if (named.length > 0) return named.filter((word) => descends || word !== withoutFound(word)).map(withoutFound)
  return descends && !(name === 'rg' && piped) ? ['.'] : []
}

/** Whether the command's filters leave out a file, given by its path below the searched folder. */
function skips(command: Command, path: string): boolean {
  const parts = path.split('/')
  const name = parts.at(-1) as string
  const isPlain = (glob: string): boolean => isKnown(glob) && !/[?[\\/]/.test(glob)
  const choices = (glob: string): string[] => {
    const [, start = glob, inner = '', end = ''] = /^([^{]*)\{([^{}]*)\}([^{]*)$/.exec(glob) ?? []
    return inner.split(',').map((choice) => start + choice + end)
  }
  const matches = (glob: string, text = name): boolean => choices(glob).some((one) => anyTextTest(one)(text))
  const mayMatch = (glob: string): boolean => !isPlain(glob) || matches(glob)
  if (command.name[0] === 'rg') {
    const globs = flagValues(command, '-g').map((glob) => glob.replace(/^(!?)\*\*\//, '$1'))
    const wanted = globs.filter((glob) => !glob.startsWith('!'))
    if (hasAny(command, '--iglob', '--glob-case-insensitive', '--type-add', '--ignore-file')) return false
    // A glob that matches a file overrides all else, unless a later one excludes it.
    const last = globs.findLast((glob) => (glob.startsWith('!') ? matches(glob.slice(1)) : mayMatch(glob)))
    if (last !== undefined) return last.startsWith('!')
    const showsHidden =
      hasPrefix(command, /^(?:-u|-\.|-t$|--hidden|--unrestricted)/) ||
      command.words.some((word) => /^-\w*\./.test(word))
    const isCodeOnly = hasAny(command, '-t') && flagValues(command, '-t').every((type) => CODE_TYPE.test(type))
    return (
      wanted.length > 0 ||
      (isCodeOnly && !CODE_FILE.test(name)) ||
      (!showsHidden && parts.some((part) => part[0] === '.'))
    )
  }
  const [wanted, unwanted] = [flagValues(command, '--include'), flagValues(command, '--exclude')]
  if (flagValues(command, '--exclude-dir').some((glob) => parts.slice(0, -1).some((part) => matches(glob, part))))
    return true
  if (wanted.some(mayMatch) || hasPrefix(command, /^--inc(?!lude(?:=|$))/)) return false
  // GNU grep searches a file that no filter matches, unless the first filter is --include.
  const first = [...command.flags].find((flag) => flag === '--include' || flag === '--exclude')
  return first === '--include' || unwanted.some((glob) => matches(glob))
}

const isLeftOutByGit = (command: Command, file: string): boolean =>
  command.name[0] === 'git' && !hasPrefix(command, /^--(?:unt|no-i)/) && !mayBeTracked(file)

const CODE_TYPE = /^(?:ts|js|py|go|rust|java|kotlin|ruby|php|c|cpp|cs|swift|css|html|md)$/
const CODE_FILE = /\.(?:[cm]?[jt]sx?|vue|pyi?|go|rs|java|kts?|rb|php|[ch]|[ch]pp|cc|cs|swift|s?css|html|mdx?)$/

/** Texts of which every matching line must hold one. An empty text stands for a pattern that may match anything. */
function requiredTexts(pattern: string, isFixed: boolean): string[] {
  if (!isKnown(pattern)) return ['']
  if (isFixed) return pattern.split('\n')
  // A group may be optional, and a bar or a bracket inside brackets would be misread below.
  if (/\)\\?[?*{]|\(\?|\[\^?\]|\[[^\]]*[|[\\]|\\[xpPuUoNQcgk\d]/.test(pattern)) return ['']
  return pattern.split(/\\?\||\n/).map((choice) => {
    const runs = choice
      .replace(/\[[^\]]*\]|\\?\{[^}]*\}|\\[^?]/g, (token) => (/^\\?\{/.test(token) ? '?' : '.'))
      .replace(/.\\?[?*+]+/g, '.')
      .split(/[^\w =:/-]/)
    return runs.reduce((longest, run) => (run.length > longest.length ? run : longest))
  })
}

function mayShow(command: Command, text: string): boolean {
  if (command.name[0] === 'diff' || hasAny(command, '-v', '-f') || hasPrefix(command, /^--(?:inv|pass|not|reg)/))
    return true
  const given = flagValues(command, '-e')
  const patterns = command.flags.has('-e') ? given : command.operands.slice(0, 1)
  const fold = (one: string): string => (hasPrefix(command, /^(?:-[iyS]$|--ig|--smart)/) ? one.toLowerCase() : one)
  // To list the files that mention a setting's name gives away nothing, but a search for its value would.
  const namesOnly = hasAny(command, '-l') && patterns.every((pattern) => /^\w+$/.test(pattern))
  const searched = fold(namesOnly ? text.replace(/^(?:export )?\w+=/gm, '') : text)
  const isFixed = hasAny(command, '-F') || command.words[0] === 'fgrep'
  const required = patterns.flatMap((pattern) => requiredTexts(pattern, isFixed))
  return command.words.includes('') || required.some((one) => searched.includes(fold(one)))
}

function listDenied(folder: string, findings: Findings): DeniedFileList {
  const list = deniedFilesIn([folder], (path) => hidesContent(findings.files({ named: path, target: path }, 'read')))
  findings.spend(list.entries >> 6)
  findings.deniedFiles.set(folder, list)
  return list
}

/** `piped` says whether the command's standard input comes from another command. */
export function judgeSearch(command: Command, piped: boolean, findings: Findings): void {
  for (const word of searchedBy(command, piped)) {
    const folder = folderAt(word, command.cwd, findings)
    if (!folder) continue
    // A search that names no folder reads the working one, which has only been judged as a place to be in.
    const location = { named: folder, target: folder }
    findings.judgeFile(location, 'read')
    if (findings.files(location, 'read')) continue
    const { files, isComplete } = findings.deniedFiles.get(folder) ?? listDenied(folder, findings)
    findings.spend(files.length >> 6)
    const reached = files.filter(
      (file) => !skips(command, file.slice(folder.length + 1)) && !isLeftOutByGit(command, file),
    )
    if (!isComplete || reached.some((file) => textOfFile(file) !== '' && mayShow(command, textOfFile(file) ?? '')))
      findings.applyDefault(because.searchesDenied)
  }
}
