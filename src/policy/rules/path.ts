import { builtin } from '../../base/builtin.ts'
import { isObject } from '../../base/json.ts'
import type { Place } from '../place.ts'
import { about, oneOrMore, refine, type Setting, section, text } from '../setting.ts'
import { glob } from './glob.ts'
import { below, folded, type Location, locate } from './locate.ts'
import { Refusal, type Rule } from './rule.ts'

const LONGEST_PATH = 4096

const MALFORMED = new Refusal(
  'invalid-path',
  `must be a plain file path of 1 to ${LONGEST_PATH} characters: no ~, URL or control character.`,
)
const UNRESOLVED = new Refusal(
  'invalid-path',
  'cannot be followed to a file.',
  'Look for a loop of links, a name that is too long, or a folder that cannot be read.',
)
const OUTSIDE = new Refusal(
  'path-outside-root',
  'leads outside the allowed folder. Use a path inside it.',
  'To allow another folder, add it as a root.',
)
const DENIED = new Refusal('path-denied', 'names a file that is off limits.', 'It matches a deny pattern.')
const PROTECTED = new Refusal(
  'path-protected',
  'names a file that is off limits.',
  'No tool may reach the policy or the store.',
)

const NOT_A_PATH = /^$|^~|^\s*file:|^[a-z][a-z\d+.-]+:\/\/|[\p{Cc}\p{Cs}]/iu
// Network shares, streams, short names, trailing dots and devices: on Windows, each names something else.
const WINDOWS_ALIAS =
  /^[\\/]{2}|..:|~\d|[^.\\/][. ]+(?:[\\/]|$)|(?:^|[\\/])(?:con|prn|aux|nul|com\d|lpt\d)(?:[.\\/]|$)/i
const JOURNAL = /-(?:wal|shm|journal)$/

const folders = oneOrMore(
  refine(text, (folder, at) => {
    if (NOT_A_PATH.test(folder) || /[*?]|\$\{|^\$/.test(folder))
      at.fail('must be a plain folder path: ~, wildcards and variables are not expanded.')
    const { file } = at.source
    return at.blame(() => {
      const base = file ? locate(builtin('node:path').dirname(file), process.cwd()).target : process.cwd()
      return locate(folder, base).target
    })
  }),
)
const longForm = section({ root: folders, deny: oneOrMore(glob) }, ['root'])

/** Looked up at each call, because a store's files come and go. */
export function isProtected({ named, target }: Location, guarded: readonly string[]): boolean {
  const reached = [named, target].map(folded).flatMap((path) => [path, path.replace(JOURNAL, '')])
  return guarded
    .flatMap((path) => Object.values(locate(path, process.cwd())).map(folded))
    .some((place) => reached.some((path) => below(place, path) !== undefined))
}

function read(setting: unknown, at: Place): Rule {
  const { root: roots, deny = [] } = isObject(setting)
    ? longForm.read(setting, at)
    : { root: folders.read(setting, at) }
  const own = at.source.file ? [at.source.file] : []
  const windows = builtin('node:path').sep === '\\'
  return {
    types: ['string'],
    resolved: { ...(isObject(setting) && setting), root: roots },
    judge(value: string, { protectedPaths = [] }) {
      if (value.length > LONGEST_PATH || NOT_A_PATH.test(value) || (windows && WINDOWS_ALIAS.test(value)))
        return MALFORMED
      let location: Location
      try {
        location = locate(value, roots[0] as string)
      } catch {
        return UNRESOLVED
      }
      for (const place of new Set([location.named, location.target])) {
        const inside = roots.flatMap((root) => below(root, place) ?? [])
        if (inside.length === 0) return OUTSIDE
        if (inside.some((rest) => deny.some((matches) => matches(rest)))) return DENIED
      }
      return isProtected(location, [...own, ...protectedPaths]) ? PROTECTED : location.named
    },
  }
}

export const path: Setting<Rule> = about(
  'The folder or folders that a file path must stay in, relative to this file.',
  {
    schema: { anyOf: [folders.schema, longForm.schema] },
    read,
  },
)
