// Which files a tool may reach. The path constraint and the shell constraint share these settings and this judgement.
import { builtin } from '../../base/builtin.ts'
import { ownFilesOf } from '../own-files.ts'
import { about, choice, oneOrMore, refine, type Setting, text } from '../setting.ts'
import type { SettingPath } from '../setting-path.ts'
import { type ConstraintContext, Question, Violation } from './constraint.ts'
import { glob } from './glob.ts'
import { foldedPath, type Location, locate, pathBelow } from './locate.ts'

/** `remove` deletes, moves or replaces a folder with all that is in it. */
export type ContentAccess = 'read' | 'write' | 'remove'
/**
 * For these three, only a file's place matters and not its name: `list` sees names and sizes, `pass` hands the path
 * to a build tool, which may write there, and `work` builds or commits in a folder, or moves the project's files to it.
 */
export type Access = ContentAccess | 'list' | 'pass' | 'work'

const touchesContent = (access: Access): access is ContentAccess =>
  access === 'read' || access === 'write' || access === 'remove'

/** What may be done in each kind of place. */
const ALLOWED_IN = {
  project: ['list', 'read', 'write', 'remove', 'pass', 'work'],
  scratch: ['list', 'read', 'write', 'remove', 'pass'],
  readable: ['list', 'read'],
  listable: ['list'],
}

/** A place that a tool may use, and a path's name below it. */
export interface Place {
  readonly kind: keyof typeof ALLOWED_IN
  readonly name: string
}

export const UNRESOLVED = new Violation(
  'invalid-path',
  'cannot be followed to a file.',
  'Look for a loop of links, a name that is too long, or a folder that cannot be read.',
)
const ADD_ROOT = 'To allow another folder, add it as a root, or list it under readable.'
const OUTSIDE = {
  deny: new Violation('path-outside-root', 'leads outside the allowed folder. Use a path inside it.', ADD_ROOT),
  ask: new Question('path-outside-root', 'leads outside the allowed folder.', ADD_ROOT),
}
export const OFF_LIMITS = 'names a file that is off limits.'
const DENIED = new Violation('path-denied', OFF_LIMITS, 'It matches a deny pattern.')
export const PROTECTED = new Violation(
  'path-protected',
  OFF_LIMITS,
  "No tool may reach the policy, the store or a host's hooks.",
)
const READ_ONLY = new Violation('path-denied', 'would change a file, and none may be changed.')
const ASKED = new Question('path-asks', 'names a file that needs approval.', 'It matches an ask pattern.')

export const NOT_A_PATH = /^$|^~|^\s*file:|^[a-z][a-z\d+.-]+:\/\/|[\p{Cc}\p{Cs}]/iu
const JOURNAL = /-(?:wal|shm|journal)$/

export const folders = oneOrMore(
  refine(text, (folder, at) => {
    if (NOT_A_PATH.test(folder) || /[*?]|\$\{|^\$/.test(folder))
      at.fail('must be a plain folder path: ~, wildcards and variables are not expanded.')
    const { file } = at.source
    return at.orFail(() => {
      const base = file ? locate(builtin('node:path').dirname(file), process.cwd()).target : process.cwd()
      return locate(folder, base).target
    })
  }),
)

/** Built-in knowledge of files. */
export interface FilePreset {
  /** It gets a path in lower case with forward slashes, below the root if it lies there. */
  objection(path: string, access: ContentAccess): Violation | undefined
  /** Finds the places outside the roots that need no question, such as the temporary folder. */
  placesAround(roots: readonly string[]): (path: string) => Place | undefined
}

export const presetSetting = (presets: Readonly<Record<string, FilePreset>>): Setting<FilePreset | undefined> =>
  about(
    'The defaults for a coding agent. docs/reference/shell.md lists them.',
    refine(choice(...Object.keys(presets)), (name) => presets[name]),
  )

export const PATTERNS = {
  deny: about('Files below the root that are off limits.', oneOrMore(glob)),
  ask: about('Files below the root that need approval.', oneOrMore(glob)),
  readable: about('Files and folders outside the root that may be read, but not changed.', folders),
  outside: about('What happens to a path outside the root.', choice('ask', 'deny')),
}

type Matches = (path: string) => boolean

export interface FileSettings {
  readonly root: readonly string[]
  readonly preset?: FilePreset | undefined
  readonly deny?: readonly Matches[]
  readonly ask?: readonly Matches[]
  readonly readable?: readonly string[]
  readonly outside?: 'ask' | 'deny'
}

/** The strictest objection to one use of a file, if there is any. */
export type FileJudge = (location: Location, access: Access) => Violation | undefined

/** A path with its folders' links resolved and, if it is a link itself, its target too. Both are in lower case. */
function placesOf(path: string): string[] {
  const { named, target } = locate(path, process.cwd())
  return named === target ? [foldedPath(named)] : [foldedPath(named), foldedPath(target)]
}

/** Makes a test of whether a file is one of these paths, lies in one, or is a folder whose removal would remove one. */
export function protectedPathTest(paths: readonly string[]): (place: string, access: Access) => boolean {
  let guarded: string[] | undefined
  return (place, access) => {
    guarded ??= [...new Set(paths)].flatMap(placesOf)
    if (guarded.length === 0) return false
    const path = foldedPath(place)
    const database = path.replace(JOURNAL, '')
    const holds = (outer: string, inner: string): boolean =>
      inner.startsWith(outer) && pathBelow(outer, inner) !== undefined
    return guarded.some((kept) => holds(kept, path) || kept === database || (access === 'remove' && holds(path, kept)))
  }
}

/** A refusal outweighs a question, and otherwise the first objection stands. */
export function stricter(first: Violation | undefined, second: Violation | undefined): Violation | undefined {
  return !first || (first instanceof Question && second && !(second instanceof Question)) ? second : first
}

/** Gives a function that makes a fresh judge for each call, because links and a store's files come and go. */
export function compileFiles(settings: FileSettings, at: SettingPath): (context: ConstraintContext) => FileJudge {
  const { root: roots, preset, deny = [], ask = [], readable = [], outside = preset ? 'ask' : 'deny' } = settings
  const own = at.source.file ? ownFilesOf(at.source.file) : []

  function byName(place: string, access: Access, around: (path: string) => Place | undefined): Violation | undefined {
    const inside = roots.flatMap((root) => pathBelow(root, place) ?? [])
    const other = inside.length === 0 ? around(place) : undefined
    if (other?.kind === 'project') inside.push(other.name)
    const listed = (patterns: readonly Matches[]): boolean => patterns.some((matches) => inside.some(matches))
    if (listed(deny)) return DENIED
    const isOpen =
      inside.length > 0 ||
      (other && ALLOWED_IN[other.kind].includes(access)) ||
      (ALLOWED_IN.readable.includes(access) && readable.some((folder) => pathBelow(folder, place) !== undefined))
    let found = isOpen ? undefined : OUTSIDE[outside]
    if (preset && touchesContent(access)) {
      const whole = place.replaceAll('\\', '/').replace(/^\//, '')
      const names = inside.length > 0 ? inside : [other?.kind === 'scratch' ? other.name : whole]
      for (const name of names) found = stricter(found, preset.objection(foldedPath(name), access))
    }
    return found ?? (listed(ask) ? ASKED : undefined)
  }

  return ({ protectedPaths = [], readOnly }) => {
    const isProtected = protectedPathTest([...own, ...protectedPaths])
    let places: ((path: string) => Place | undefined) | undefined
    // An owner who denies all that is outside the roots means the preset's places too.
    const around = (path: string): Place | undefined => {
      if (outside === 'ask') places ??= preset?.placesAround(roots)
      return places?.(path)
    }
    const judge = (place: string, access: Access): Violation | undefined =>
      stricter(
        byName(place, access, around),
        touchesContent(access) && isProtected(place, access) ? PROTECTED : undefined,
      )
    return ({ named, target }, access) => {
      if (readOnly && (access === 'write' || access === 'remove')) return READ_ONLY
      return stricter(judge(named, access), named === target ? undefined : judge(target, access))
    }
  }
}

/** Where relative paths start: the host's working folder, or else the first root. */
export function workingFolder({ root }: FileSettings, { cwd }: ConstraintContext): string {
  return cwd === undefined ? (root[0] as string) : locate(cwd, root[0] as string).target
}
