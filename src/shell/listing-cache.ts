// Remembers which denied files each folder holds, so that only the folders which have changed are read again.
// A hook is a new process for every call, so a large project's listings are also kept in a file. They hold names and no content.
import { builtin } from '../base/builtin.ts'
import { isObject } from '../base/json.ts'
import type { Listing } from '../policy/constraints/denied-files.ts'

/** Some disks record a folder's change time only coarsely, so a second change this soon may not show in it. */
const CLOCK_STEP_MS = 2000
/** A few network and virtual disks never update that time. This limits how long a new file stays unseen there. */
const LIFETIME_MS = 5 * 60_000

type Entry = Listing & { readonly changed: number; readonly read: number }

const isNames = (value: unknown): boolean => Array.isArray(value) && value.every((name) => typeof name === 'string')
const isWellFormed = ({ folders, denied, entries }: Entry): boolean =>
  isNames(folders) && isNames(denied) && entries >= 0

function changeTime(folder: string): number {
  try {
    // Unlike the time of modification, no program can set this one back.
    return builtin('node:fs').statSync(folder).ctimeMs
  } catch {
    return Number.NaN
  }
}

export class ListingCache {
  readonly #file: string | undefined
  readonly #key: string
  #known: Record<string, Entry | undefined> = {}
  #used: Record<string, Entry> = {}
  #hasChanged = false

  /** `key` stands for all that decides which names are denied. */
  constructor(file: string | undefined, key: string) {
    this.#file = file
    this.#key = key
    try {
      const saved = file && JSON.parse(builtin('node:fs').readFileSync(file, 'utf8'))
      if (saved?.key === key && isObject(saved.folders)) this.#known = saved.folders
    } catch {
      // Without the file, every folder is read.
    }
  }

  listingOf(folder: string, read: () => Listing): Listing {
    const [now, changed, known] = [Date.now(), changeTime(folder), this.#known[folder]]
    const isCurrent = known?.changed === changed && Math.abs(now - known.read) < LIFETIME_MS && isWellFormed(known)
    const entry = isCurrent ? known : { ...read(), changed, read: now }
    if (now - changed > CLOCK_STEP_MS) {
      this.#used[folder] = entry
      this.#hasChanged ||= !isCurrent
    }
    return entry
  }

  /** Ends one search, and forgets the folders that it did not reach. */
  finish(isWorthSaving: boolean): void {
    const hasChanged = this.#hasChanged
    this.#known = this.#used
    this.#used = {}
    this.#hasChanged = false
    if (!this.#file || !hasChanged || !isWorthSaving) return
    const fs = builtin('node:fs')
    try {
      // A cloned repository could have put a link here, and writing must not follow it.
      fs.rmSync(this.#file, { force: true })
      fs.writeFileSync(this.#file, JSON.stringify({ key: this.#key, folders: this.#known }), {
        flag: 'wx',
        mode: 0o600,
      })
    } catch {
      // There is no store folder, or it is read-only. That costs only time, as does a half-written file.
    }
  }
}
