// Keeps the value behind each placeholder, encrypted, in the store.
import { DoorwardError } from '../../base/error.ts'
import type { Transaction } from '../../store/transaction.ts'
import type { Ledger } from '../ledger.ts'
import { keyedHashOf, nameOfWho } from '../names.ts'
import type { Who } from '../types.ts'
import type { KnownValue } from './known.ts'
import { aroundPlaceholders, isType, placeholderFor } from './placeholder.ts'
import {
  readEntries,
  sharedKey,
  singleKey,
  tagEndOf,
  takeSingleEntry,
  type VaultEntry,
  writeEntries,
} from './vault-rows.ts'

/** Placeholders, grouped by the end of their tag, which names their row. */
type ByRow = Map<string, string[]>

/** Use renews an entry only once this share of its life has passed, so that a long history is not rewritten at each call. */
const RENEW_AFTER = 0.1
/** A transaction blocks this thread and every other writer of the store, so each is kept short. */
const PLACEHOLDERS_PER_TRANSACTION = 5000
const ROWS_PER_TRANSACTION = 40

function addByRow(rows: ByRow, placeholder: string): void {
  const tagEnd = tagEndOf(placeholder)
  const row = rows.get(tagEnd)
  if (row) row.push(placeholder)
  else rows.set(tagEnd, [placeholder])
}

/** Splits the rows into transactions. There is always at least one, which may be empty. */
function batchesOf(rows: ByRow): ByRow[] {
  let batch: ByRow = new Map()
  let size = 0
  const batches = [batch]
  // In the order of their keys, so that each transaction touches few pages of the database.
  for (const [tagEnd, placeholders] of [...rows].sort(([a], [b]) => (a < b ? -1 : 1))) {
    if (size >= PLACEHOLDERS_PER_TRANSACTION || batch.size >= ROWS_PER_TRANSACTION) {
      batch = new Map()
      size = 0
      batches.push(batch)
    }
    batch.set(tagEnd, placeholders)
    size += placeholders.length
  }
  return batches
}

/** One conversation's placeholders, for the length of one job. Other jobs can restore a new one once it is saved. */
export class Vault {
  readonly #ledger: Ledger
  readonly #owner: string
  readonly #lifetime: number
  /** The value behind each placeholder that was given out or loaded, or null if two values have it. */
  readonly #values = new Map<string, string | null>()
  /** For each type, the placeholder that each value was given. */
  readonly #given = new Map<string, Map<string, string>>()
  readonly #keyedHash = (text: string): string => keyedHashOf(this.#ledger.store, text)
  #unsaved: ByRow = new Map()

  constructor(ledger: Ledger, who: Who, life: number) {
    this.#ledger = ledger
    this.#owner = nameOfWho(who)
    this.#lifetime = life
  }

  /** The placeholders that were given out or loaded so far, each with its value. */
  *entries(): Iterable<KnownValue> {
    for (const [placeholder, value] of this.#values) if (value !== null) yield [placeholder, value]
  }

  get(placeholder: string): string | undefined {
    return this.#values.get(placeholder) ?? undefined
  }

  get hasUnsaved(): boolean {
    return this.#unsaved.size > 0
  }

  /** The placeholder for a value. If the value already holds placeholders, they stay and the text around them is masked. */
  readonly name = (type: string, value: string): string => {
    if (!value.includes('_')) return value && this.#name(type, value)
    return aroundPlaceholders(value, (part) =>
      part === value || /[\p{L}\p{N}]/u.test(part) ? this.#name(type, part) : part,
    )
  }

  #name(written: string, value: string): string {
    // A finder's model may say `name` or `B-PER`. Only the usual spelling is found again in a model's text.
    const type = this.#given.has(written) ? written : written.toUpperCase().replace(/\W/g, '_')
    const given = this.#givenFor(type)
    let placeholder = given.get(value)
    if (placeholder) return placeholder
    placeholder = placeholderFor(type, this.#owner + value, this.#keyedHash)
    given.set(value, placeholder)
    const earlier = this.#values.get(placeholder)
    this.#values.set(placeholder, earlier === undefined || earlier === value ? value : null)
    addByRow(this.#unsaved, placeholder)
    return placeholder
  }

  #givenFor(type: string): Map<string, string> {
    let given = this.#given.get(type)
    if (given) return given
    if (!isType(type))
      throw new DoorwardError('bad-span', "A placeholder's type must be a word of at most 64 letters, such as TICKET.")
    given = new Map()
    this.#given.set(type, given)
    return given
  }

  /** Fetches the values behind placeholders. One that is unknown, expired or another conversation's stays unknown. */
  async load(placeholders: Iterable<string>): Promise<void> {
    const wanted: ByRow = new Map()
    for (const placeholder of new Set(placeholders)) if (!this.#values.has(placeholder)) addByRow(wanted, placeholder)
    if (wanted.size === 0) return
    for (const batch of batchesOf(wanted)) {
      const singles = [...batch.values()].flat().map((placeholder) => singleKey(this.#owner, placeholder))
      await this.#update(batch, singles, (tx, placeholder, stored) => {
        const single = takeSingleEntry(tx, singleKey(this.#owner, placeholder))
        return single ? this.#merged(tx, stored, single.value) : stored && this.#merged(tx, stored, stored.value)
      })
    }
  }

  /** Saves the new placeholders, and does `work` in the last transaction: what `work` writes can count on all of them. */
  async save(keys: readonly string[], work: (tx: Transaction) => void): Promise<void> {
    const unsaved = this.#unsaved
    const batches = batchesOf(unsaved)
    const merge = (tx: Transaction, placeholder: string, stored: VaultEntry | undefined): VaultEntry =>
      this.#merged(tx, stored, this.#values.get(placeholder) ?? null)
    this.#unsaved = new Map()
    try {
      for (const batch of batches) {
        if (batch === batches.at(-1)) await this.#update(batch, keys, merge, work)
        else await this.#update(batch, [], merge)
      }
    } catch (error) {
      for (const placeholder of [...unsaved.values()].flat()) addByRow(this.#unsaved, placeholder)
      throw error
    }
  }

  /** What to store for a placeholder that is in use for `value`. It is `stored` itself if nothing needs writing. */
  #merged(tx: Transaction, stored: VaultEntry | undefined, value: string | null): VaultEntry {
    const until = tx.now + this.#lifetime
    if (!stored) return { value, until }
    if (stored.value !== null && stored.value !== value) return { value: null, until }
    return stored.until < until - this.#lifetime * RENEW_AFTER ? { value: stored.value, until } : stored
  }

  /** One transaction in which `next` says what each placeholder of the batch is to hold. This vault then holds the same. */
  async #update(
    batch: ByRow,
    otherKeys: readonly string[],
    next: (tx: Transaction, placeholder: string, stored: VaultEntry | undefined) => VaultEntry | undefined,
    work?: (tx: Transaction) => void,
  ): Promise<void> {
    const keys = Array.from(batch.keys(), (tagEnd) => sharedKey(this.#owner, tagEnd))
    const learned = await this.#ledger.update([...keys, ...otherKeys], (tx) => {
      work?.(tx)
      const news: [placeholder: string, value: string | null][] = []
      for (const [tagEnd, placeholders] of batch) {
        const key = sharedKey(this.#owner, tagEnd)
        const entries = readEntries(tx, key)
        let changed = false
        for (const placeholder of placeholders) {
          const stored = entries.get(placeholder)
          const entry = next(tx, placeholder, stored)
          if (!entry) continue
          entries.set(placeholder, entry)
          changed ||= entry !== stored
          if (entry.value !== this.#values.get(placeholder)) news.push([placeholder, entry.value])
        }
        if (changed) writeEntries(tx, key, entries)
      }
      return news
    })
    for (const [placeholder, value] of learned) this.#values.set(placeholder, value)
  }
}
