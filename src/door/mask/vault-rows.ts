// How the vault lies in the store. A large result has hundreds of thousands of placeholders, so they share rows.
import { TAG } from '../../base/tag.ts'
import type { Sealed } from '../../store/seal.ts'
import type { Key, Transaction } from '../../store/transaction.ts'

export interface VaultEntry {
  /** Null once two values have had the same placeholder: restoring either could be wrong. */
  readonly value: string | null
  readonly until: number
}

/** For each type, its entries. Each is the rest of the tag and then the value, or the rest alone for a null value. */
type Packed = Record<string, string[]>

/** Entries are grouped by when they expire. The time is readable, so that expiry needs no secret. */
type SharedRow = { readonly until: number; readonly sealed: Sealed<Packed> }[]

/** Version 0.1.0 gave each placeholder a row of its own. */
interface SingleRow {
  readonly value?: Sealed<string>
  readonly until: number
}

/**
 * Placeholders whose tags end in the same two letters share a row, so a conversation has at most 400 rows. With more,
 * half-empty pages would double the size of the database. With fewer, each lookup would decrypt too much.
 */
const TAG_END_LENGTH = 2
const TAG_START_LENGTH = TAG.length - TAG_END_LENGTH
const PREFIX = 'placeholders:'

export const tagEndOf = (placeholder: string): string => placeholder.slice(-TAG_END_LENGTH - 1, -1)

export const sharedKey = (owner: string, tagEnd: string): Key<SharedRow> => `${PREFIX}${owner}:${tagEnd}`
export const singleKey = (owner: string, placeholder: string): Key<SingleRow> => `vault:${owner}:${placeholder}`
export const isVaultKey = (key: string): boolean => key.startsWith(PREFIX)

const unexpired = (tx: Transaction, key: Key<SharedRow>): SharedRow =>
  (tx.get(key) ?? []).filter(({ until }) => until > tx.now)

/** The row falls due when its first group expires. */
function setRow(tx: Transaction, key: Key<SharedRow>, row: SharedRow): void {
  if (row.length === 0) tx.delete(key)
  else tx.set(key, row, Math.min(...row.map(({ until }) => until)))
}

export const dropExpiredValues = (tx: Transaction, key: Key<SharedRow>): void => setRow(tx, key, unexpired(tx, key))

/** The entries of a row, by placeholder. */
export function readEntries(tx: Transaction, key: Key<SharedRow>): Map<string, VaultEntry> {
  const tagEnd = key.slice(-TAG_END_LENGTH)
  const entries = new Map<string, VaultEntry>()
  for (const { until, sealed } of unexpired(tx, key))
    for (const [type, packed] of Object.entries(tx.unseal(key, sealed)))
      for (const entry of packed)
        entries.set(`[${type}_${entry.slice(0, TAG_START_LENGTH)}${tagEnd}]`, {
          value: entry.slice(TAG_START_LENGTH) || null,
          until,
        })
  return entries
}

export function writeEntries(tx: Transaction, key: Key<SharedRow>, entries: ReadonlyMap<string, VaultEntry>): void {
  const groups = new Map<number, Packed>()
  for (const [placeholder, { value, until }] of entries) {
    const type = placeholder.slice(1, -TAG.length - 2)
    const group = groups.get(until) ?? {}
    group[type] ??= []
    group[type].push(placeholder.slice(-TAG.length - 1, -TAG_END_LENGTH - 1) + (value ?? ''))
    groups.set(until, group)
  }
  setRow(
    tx,
    key,
    Array.from(groups, ([until, group]) => ({ until, sealed: tx.seal(key, group) })),
  )
}

/** Reads a row of version 0.1.0 and deletes it. The caller moves its entry into a shared row. */
export function takeSingleEntry(tx: Transaction, key: Key<SingleRow>): VaultEntry | undefined {
  const row = tx.get(key)
  if (!row || row.until <= tx.now) return undefined
  tx.delete(key)
  return { value: row.value ? tx.unseal(key, row.value) : null, until: row.until }
}
