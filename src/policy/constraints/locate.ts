// Where a path leads on this machine.
import { builtin } from '../../base/builtin.ts'

/** As many links as Linux follows in one path. */
const MOST_LINKS = 40

/** Where a path leads. Neither place has to exist. */
export interface Location {
  /** Its folders resolved, and its last part as named: what deleting or renaming acts on. */
  readonly named: string
  /** With that last part followed too: what reading or writing acts on. */
  readonly target: string
}

/**
 * Walks a path as the system does, a part at a time, so `link/..` is the parent of what the link points to.
 * `from` must hold no links itself. Throws on a loop, or on a folder that cannot be searched.
 */
export function locate(path: string, from: string): Location {
  const { dirname, join, parse, resolve, sep } = builtin('node:path')
  let links = 0
  const walk = (rest: string, start: string): Location => {
    const { root } = parse(rest)
    let target = root ? resolve(start, root) : start
    let named = target
    for (const part of rest.slice(root.length).split(sep === '/' ? '/' : /[\\/]/)) {
      named = join(target, part)
      const link = readLink(named)
      // A name that is not UTF-8 cannot be followed from here, although the system would follow it.
      if (link !== undefined && (++links > MOST_LINKS || link.includes('\uFFFD')))
        throw new Error('has a link that loops or cannot be followed.')
      target = link === undefined ? named : walk(link, dirname(named)).target
    }
    return { named, target }
  }
  return walk(path, from)
}

function readLink(path: string): string | undefined {
  const fs = builtin('node:fs')
  return fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? fs.readlinkSync(path) : undefined
}

/** The rest of `path` below `folder`, with forward slashes, or nothing if it lies elsewhere. */
export function pathBelow(folder: string, path: string): string | undefined {
  if (path === folder) return ''
  const { sep } = builtin('node:path')
  const prefix = folder.endsWith(sep) ? folder : folder + sep
  return path.startsWith(prefix) ? path.slice(prefix.length).replaceAll(sep, '/') : undefined
}

/**
 * One spelling for names that some file systems take as the same. Use it only to deny a path, and never to allow one.
 */
export const foldedPath = (path: string): string => path.toUpperCase().toLowerCase().normalize('NFC')
