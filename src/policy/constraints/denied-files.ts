// Finds the files that a policy denies, and reads them, so that a search or a diff cannot show what they hold.
import type { Dirent } from 'node:fs'
import { builtin } from '../../base/builtin.ts'

/** The folders nearest the top are searched first, since that is where secret files usually lie. */
const MOST_ENTRIES = 200_000
const LARGEST_FILE = 1024 * 1024
/** These are huge, and the keys in them are other people's test data. */
const SKIPPED = /^(?:node_modules|\.git|\.?venv|__pycache__|\.doorward)$/

function entriesIn(folder: string): Dirent[] {
  try {
    return builtin('node:fs').readdirSync(folder, { withFileTypes: true })
  } catch {
    // A tool that runs as the same user cannot read it either.
    return []
  }
}

/** The names in one folder that matter to the search, and how many it has in all. */
export interface Listing {
  readonly folders: readonly string[]
  readonly denied: readonly string[]
  readonly entries: number
}

function listingOf(prefix: string, isDenied: (path: string) => boolean): Listing {
  const all = entriesIn(prefix)
  const folders: string[] = []
  const denied: string[] = []
  for (const entry of all) {
    if (!entry.isDirectory() && isDenied(prefix + entry.name)) denied.push(entry.name)
    else if (entry.isDirectory() && !SKIPPED.test(entry.name)) folders.push(entry.name)
  }
  return { folders, denied, entries: all.length }
}

export interface DeniedFileList {
  readonly files: readonly string[]
  /** How many files and folders were looked at, and whether that was all of them. */
  readonly entries: number
  readonly isComplete: boolean
}

export function deniedFilesIn(
  tops: readonly string[],
  isDenied: (path: string) => boolean,
  cache?: { listingOf(folder: string, read: () => Listing): Listing },
): DeniedFileList {
  const { sep } = builtin('node:path')
  const folders = new Set(tops)
  const files: string[] = []
  let entries = 0
  for (const folder of folders) {
    if (entries > MOST_ENTRIES) return { files, entries, isComplete: false }
    const prefix = folder.endsWith(sep) ? folder : folder + sep
    const read = (): Listing => listingOf(prefix, isDenied)
    // Most secret files lie at the top, so that is always read afresh.
    const listing = cache && !tops.includes(folder) ? cache.listingOf(folder, read) : read()
    entries += listing.entries
    for (const name of listing.folders) folders.add(prefix + name)
    for (const name of listing.denied) files.push(prefix + name)
  }
  return { files, entries, isComplete: true }
}

/** The text of a regular file of up to 1 MB, in UTF-8 or in the UTF-16 that PowerShell writes. */
export function textOfFile(path: string): string | undefined {
  const fs = builtin('node:fs')
  try {
    const found = fs.statSync(path)
    if (!found.isFile() || found.size > LARGEST_FILE) return undefined
    const bytes = fs.readFileSync(path)
    return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8').decode(bytes)
  } catch {
    return undefined
  }
}
