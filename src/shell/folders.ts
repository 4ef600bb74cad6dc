// Looks through whole folders, for the commands that reach more files than they name.
import type { Dirent } from 'node:fs'
import { builtin } from '../base/builtin.ts'
import { linkEnding, startsOf, withoutFound } from './find.ts'
import type { Findings } from './findings.ts'
import type { Command } from './parsed.ts'
import { because, MOST_ENTRIES } from './reasons.ts'

/** The words that make a program follow the links below a folder. diff needs none. */
const FOLLOWING = new Map([
  ['grep', /^-[^-]*[RS]|^--der/],
  ['rg', /^-[^-]*L|^--fol/],
  ['ls', /^-[^-]*L|^--der/],
  ['du', /^-[^-]*L|^--der/],
  ['find', /^-[EXdsx]*L|^-follow$/],
  ['diff', /^/],
])

const SPLITS = /[\s'"\\]/

/** The folder that a word leads to, if it is one. */
export function folderAt(word: string, cwd: string, findings: Findings): string | undefined {
  const target = findings.locate(word, cwd)?.target
  return target && builtin('node:fs').statSync(target, { throwIfNoEntry: false })?.isDirectory() ? target : undefined
}

/** Nothing, if the folder cannot be listed or the line has seen too many entries. */
function entriesOf(folder: string, findings: Findings): Dirent[] | undefined {
  if (findings.entriesSeen > MOST_ENTRIES) return undefined
  try {
    const entries = builtin('node:fs').readdirSync(folder, { withFileTypes: true })
    findings.entriesSeen += entries.length
    return findings.entriesSeen > MOST_ENTRIES ? undefined : entries
  } catch {
    return undefined
  }
}

/** Whether every entry that matters may be read, at any depth below the words and through any link. */
function mayReadAll(words: string[], matters: (entry: Dirent) => boolean, cwd: string, findings: Findings): boolean {
  // A folder that is off limits has an objection of its own.
  const isOpen = (folder: string): boolean => !findings.files({ named: folder, target: folder }, 'list')
  const folders = new Set(words.flatMap((word) => folderAt(word, cwd, findings) ?? []).filter(isOpen))
  for (const folder of folders) {
    const entries = entriesOf(folder, findings)
    if (!entries) return false
    for (const entry of entries) {
      if (entry.isDirectory()) folders.add(builtin('node:path').join(folder, entry.name))
      if (!matters(entry)) continue
      const location = findings.locate(entry.name, folder)
      if (!location || findings.files(location, 'read')) return false
      if (entry.isSymbolicLink()) folders.add(folderAt(entry.name, folder, findings) ?? folder)
    }
  }
  return true
}

/** Objects to copying or moving a folder that holds a denied file, which would get a name that no rule knows. */
export function judgeMoved(sources: string[], cwd: string, findings: Findings): void {
  if (!mayReadAll(sources, () => true, cwd, findings)) findings.applyDefault(because.movesDenied)
}

/** Without -0, xargs splits a name at spaces and quotes, so `a .env` would become a file that no rule has judged. */
export function havePlainNames(found: string[], cwd: string, findings: Findings): boolean {
  const folders = found.filter((path) => path !== withoutFound(path)).map(withoutFound)
  let isPlain = !found.some((path) => SPLITS.test(path))
  const matters = (entry: Dirent): boolean => {
    isPlain &&= !SPLITS.test(entry.name)
    return entry.isSymbolicLink()
  }
  findings.readsNames = true
  return mayReadAll(folders, matters, cwd, findings) && isPlain
}

function foldersReadBy(command: Command): string[] {
  if (command.name[0] === 'find') return startsOf(command)
  const kinds = command.name[0] === 'diff' ? ['read'] : ['list', 'search']
  const named = command.values.filter(({ kind }) => kinds.includes(kind))
  return named.length > 0 ? named.map(({ word }) => withoutFound(word)) : ['.']
}

/** Judges the links that a command would follow, or hand to another that does. */
export function judgeLinks(command: Command, cwd: string, findings: Findings): void {
  const following = FOLLOWING.get(command.name[0] as string)
  if (!following) return
  const ending = command.words.some((word) => following.test(word)) ? '' : linkEnding(command)
  if (ending === undefined) return
  const matters = (entry: Dirent): boolean => entry.isSymbolicLink() && entry.name.endsWith(ending)
  if (!mayReadAll(foldersReadBy(command), matters, cwd, findings)) findings.applyDefault(because.followsLinks)
}
