// A tool's `check` that keeps Doorward's own files from every argument, also one that has no `path` rule.
import { homedir } from 'node:os'
import { isAbsolute, resolve, sep } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { JsonObject } from '../../base/json.ts'
import { mapStrings } from '../../door/mask/strings.ts'
import type { Objection } from '../../door/types.ts'
import { protectedPathTest } from '../../policy/constraints/files.ts'
import { locate } from '../../policy/constraints/locate.ts'
import { takesWholeFolders } from '../../policy/tool.ts'

const PATH_NAME = /path|file|dir|folder|source|src|dest|target|uri|url|location|^(?:from|to)$/i
/** No operating system opens a longer path. */
const LONGEST_PATH = 4096
const OFF_LIMITS =
  'The call names a file that is off limits: the policy, its lock, its attestations, the store or a sign-in.'

function pathIn(text: string): string {
  try {
    return /^file:/i.test(text) ? fileURLToPath(text) : text.replace(/^~(?=$|[\\/])/, () => homedir())
  } catch {
    return text
  }
}

/** Some tools drop `..` before they follow links and some after, so a path has two spellings from each base. */
function spellingsOf(path: string, bases: readonly string[]): string[] {
  const spellings = bases.flatMap((base) => [isAbsolute(path) ? path : base + sep + path, resolve(base, path)])
  return [...new Set(spellings)].filter(({ length }) => length <= LONGEST_PATH)
}

/**
 * The places that an absolute path leads to. If the system refuses to follow it there are none, since the tool cannot
 * follow it either.
 */
function placesOf(path: string): string[] {
  try {
    const { named, target } = locate(path, sep)
    return named === target ? [named] : [named, target]
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code) return []
    throw error
  }
}

/** `bases` are the folders in which the tool may start a relative path. */
export function ownFilesCheck(
  tool: string,
  files: readonly string[],
  bases: readonly string[],
): (args: JsonObject) => Objection {
  const isProtected = protectedPathTest(files)
  const access = takesWholeFolders(tool) ? 'remove' : 'write'
  return (args) => {
    const paths = new Set<string>()
    mapStrings(args, (text, at) => {
      if (PATH_NAME.test(at.findLast((key) => typeof key === 'string') ?? '')) paths.add(pathIn(text.trim()))
      return text
    })
    const places = [...paths].flatMap((path) => spellingsOf(path, bases)).flatMap(placesOf)
    return places.some((place) => isProtected(place, access)) ? OFF_LIMITS : undefined
  }
}
