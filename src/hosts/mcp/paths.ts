// Keeps Doorward's own files from every argument, also one that the policy has no `path` rule for.
import { realpathSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { JsonObject } from '../../base/json.ts'
import { mapStrings } from '../../door/mask/strings.ts'
import type { Objection } from '../../door/types.ts'
import { anyOf, wordsOf } from '../../policy/draft/words.ts'
import { protecting } from '../../policy/rules/files.ts'
import { locate } from '../../policy/rules/locate.ts'
import type { ServerConfig } from './upstream.ts'

const PATH_NAME = /path|file|dir|folder|source|src|dest|target|uri|url|location|^(?:from|to)$/i
/** Such a tool reaches all that a folder holds. */
const takesAlong = anyOf('move mv rename copy cp delete remove rm rmdir zip compress archive')
const LONGEST_PATH = 4096

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory()
  } catch {
    return false
  }
}

/** The folders that a server's command line names: most likely, those that it serves. */
export function foldersOf(config: ServerConfig): string[] {
  if ('url' in config) return []
  const named = config.args.filter(Boolean).map((arg) => resolve(config.cwd ?? '.', arg))
  return named.filter(isFolder).map((folder) => realpathSync(folder))
}

export function protect(config: ServerConfig, files: readonly string[], tool = ''): (args: JsonObject) => Objection {
  // Where a relative path starts is the server's choice, so each likely place is tried.
  const cwd = 'url' in config ? '.' : (config.cwd ?? '.')
  const bases = [...new Set([realpathSync(cwd), ...foldersOf(config)])]
  const isProtected = protecting(files)
  const access = wordsOf(tool).some(takesAlong) ? 'remove' : 'write'
  function reaches(text: string, base: string): boolean {
    try {
      const path = /^file:/i.test(text) ? fileURLToPath(text) : text.replace(/^~(?=$|[\\/])/, homedir())
      // Some servers drop `..` before they follow links, and some after.
      const places = [...new Set([path, resolve(base, path)])].map((spelt) => locate(spelt, base))
      return places.some(({ named, target }) => isProtected(named, access) || isProtected(target, access))
    } catch {
      return false
    }
  }
  return (args) => {
    let found = false
    mapStrings(args, (text, at) => {
      const isPath = text.length <= LONGEST_PATH && PATH_NAME.test(at.findLast((key) => typeof key === 'string') ?? '')
      found ||= isPath && bases.some((base) => reaches(text.trim(), base))
      return text
    })
    return found
      ? 'The call names a file that is off limits: the policy, its lock, its attestations or the store.'
      : undefined
  }
}
