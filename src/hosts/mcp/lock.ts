// The lock file: each definition as a person last accepted it, and the changes that wait for one.
import { existsSync, readFileSync } from 'node:fs'
import { digest } from '../../base/digest.ts'
import { DoorwardError, messageOf } from '../../base/error.ts'
import { canonical, isObject, type Json, type JsonObject } from '../../base/json.ts'
import { replaceFile } from '../../base/replace-file.ts'
import { stringsIn } from '../../door/mask/strings.ts'
import { isSuspect } from '../../scan/suspect.ts'
import { childPath } from '../../schema/index.ts'

const VERSION = 1

/** A server's instructions reach the model as its descriptions do, and are pinned under this name. */
export const INSTRUCTIONS = '(instructions)'

export type Definitions = Map<string, JsonObject>

export interface LockFile {
  readonly pinned: Definitions
  readonly waiting: Definitions
}

export interface DefinitionChange {
  /** Of the name and the new definition, so that what is accepted is what was read. */
  readonly id: string
  readonly name: string
  readonly isNew: boolean
  readonly suspect: boolean
  /** A line for each value that went, and for each that came. */
  readonly removed: readonly string[]
  readonly added: readonly string[]
}

export function readLock(file: string): LockFile | undefined {
  if (!existsSync(file)) return undefined
  try {
    const { version, pinned, waiting = {} } = JSON.parse(new TextDecoder().decode(readFileSync(file)))
    if (version > VERSION) throw new DoorwardError('bad-lock', `${file} is from a newer Doorward. Upgrade the package.`)
    if (version !== VERSION || !isObject(pinned) || !isObject(waiting)) throw new Error('it is not a lock file')
    return { pinned: new Map(Object.entries(pinned)), waiting: new Map(Object.entries(waiting)) } as LockFile
  } catch (error) {
    if (error instanceof DoorwardError) throw error
    throw new DoorwardError(
      'bad-lock',
      `Cannot read ${file} (${messageOf(error)}). Restore it, or delete it to pin the tools as they are now.`,
    )
  }
}

/** In one order, so that the file changes only where a definition does. */
const sorted = (definitions: Definitions): JsonObject =>
  Object.fromEntries([...definitions.keys()].sort().map((name) => [name, JSON.parse(canonical(definitions.get(name)))]))

export function writeLock(file: string, { pinned, waiting }: LockFile): void {
  const text = JSON.stringify({ version: VERSION, pinned: sorted(pinned), waiting: sorted(waiting) }, null, 2)
  try {
    replaceFile(file, `${text}\n`)
  } catch (error) {
    throw new DoorwardError('bad-lock', `Cannot write ${file} (${messageOf(error)}). Check its folder's rights.`)
  }
}

export const isSame = (one: unknown, other: unknown): boolean =>
  one === other || canonical(one ?? null) === canonical(other ?? null)

const suspect = (definition: JsonObject): boolean => isSuspect(stringsIn(definition).join('\n'))

/** The first lock: all that the scan passes is pinned. */
const firstLock = (offered: Definitions): LockFile => ({
  pinned: new Map([...offered].filter(([, definition]) => !suspect(definition))),
  waiting: new Map(),
})

/** Pins what the lock does not know yet and the scan passes. A changed definition still waits for a person. */
export function pinNew(file: string, offered: Definitions): void {
  const lock = readLock(file) ?? firstLock(new Map())
  for (const [name, definition] of firstLock(offered).pinned)
    if (!lock.pinned.has(name) && !lock.waiting.has(name)) lock.pinned.set(name, definition)
  writeLock(file, lock)
}

/**
 * Compares what the servers offer with the lock, and saves each `wanted` one that differs as waiting for a person.
 * `last` stands in for a file that has gone, so that deleting it under a running proxy accepts nothing.
 */
export function reconcile(
  file: string,
  offered: Definitions,
  wanted: (name: string) => boolean,
  last?: LockFile,
): LockFile {
  const found = readLock(file)
  const lock = found ?? last ?? firstLock(offered)
  let changed = !found
  for (const [name, definition] of offered) {
    const waits = wanted(name) && !isSame(lock.pinned.get(name), definition)
    changed ||= !isSame(lock.waiting.get(name), waits ? definition : undefined)
    if (waits) lock.waiting.set(name, definition)
    else lock.waiting.delete(name)
  }
  if (changed) writeLock(file, lock)
  return lock
}

function linesOf(value: Json, path = ''): string[] {
  const parts = typeof value === 'object' && value ? Object.entries(value) : []
  if (parts.length === 0) return [`${path}: ${JSON.stringify(value)}`]
  return parts.flatMap(([key, part]) => linesOf(part, childPath(path, Array.isArray(value) ? Number(key) : key)))
}

const missingFrom = (others: Set<string>, lines: Set<string>): string[] =>
  [...lines].filter((line) => !others.has(line))

export function changesIn({ pinned, waiting }: LockFile): DefinitionChange[] {
  return Array.from(waiting, ([name, definition]) => {
    const old = pinned.get(name)
    const before = new Set(old ? linesOf(old) : [])
    const after = new Set(linesOf(definition))
    return {
      id: digest(canonical([name, definition])).slice(0, 16),
      name,
      isNew: !old,
      suspect: suspect(definition),
      removed: missingFrom(after, before),
      added: missingFrom(before, after),
    }
  })
}

export function accept({ pinned, waiting }: LockFile, { name }: DefinitionChange): void {
  pinned.set(name, waiting.get(name) as JsonObject)
  waiting.delete(name)
}
