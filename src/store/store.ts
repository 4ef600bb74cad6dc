// What a store must do, and the settings that all stores share.
import { bytesToHex, randomBytes } from '@noble/ciphers/utils.js'
import { withTimeout } from '../base/deadline.ts'
import { DoorwardError } from '../base/error.ts'
import { requireKnown } from '../base/misuse.ts'
import type { FoundLine, LogLine, LogPosition, SearchTerms } from './line.ts'

/** A stored time that lies further ahead than this was written while the clock was wrong. */
export const CLOCK_TOLERANCE_MS = 300_000

const STORE_TIMEOUT_MS = 15_000

/** Every call to a store goes through this, so that one that hangs is a failure like any other. */
export const withStoreTimeout = <T>(work: () => Promise<T>): Promise<T> => withTimeout(STORE_TIMEOUT_MS, work)

/** A piece of state: an approval, a call's result, a counter, a switch. */
export interface Row {
  readonly key: string
  /** JSON text. */
  readonly value: string
  /** When the row next needs attention (it expires, say), in epoch milliseconds. */
  readonly due: number | null
}

/** A row that has a `due` time, without its value. */
export interface DueRow {
  readonly key: string
  readonly due: number
  /** About how many bytes its value has. */
  readonly size: number
}

/** Asks for up to `limit` lines that match all of `terms` and lie strictly between two positions. `backward` gives the newest first. */
export interface LogSearch {
  readonly terms: Partial<SearchTerms>
  readonly after: LogPosition
  readonly before: LogPosition
  readonly backward: boolean
  readonly limit: number
}

export interface Changes {
  readonly put: readonly Row[]
  readonly remove: readonly string[]
  readonly append: readonly LogLine[]
  /** The ids of the lines to drop. */
  readonly prune?: { readonly from: number; readonly through: number } | undefined
}

/** Given the rows under the keys that it asked for, says what to write. It may be called again on a retry. */
export type Change = (rows: readonly Row[]) => Changes

export interface CommitOptions {
  /** A hint that the change seldom writes anything. A store may first try it on a snapshot, without locking the rows. */
  readonly mostlyReads?: boolean
}

/**
 * Rows and an append-only log, changed atomically. A store knows nothing of approvals or limits:
 * that logic is written once, on top, so every store behaves alike.
 */
export interface Store {
  /** Signs the log, so that someone who can write to the store cannot rewrite it unseen. */
  readonly auditKey?: string | undefined
  /** The store's own files, which no path argument may reach. */
  readonly files?: readonly string[]
  /** The key material for placeholders and encryption. Every process that shares the store must have the same. */
  secret(): string
  /** The time in epoch milliseconds, from a clock that every process sharing the store agrees on. */
  now(): number
  /** Which of the log's chains (lanes) this process should append to. Sharing a lane with another process is correct but slower. */
  lane(): number
  /** Applies `change` whole or not at all, with no other writer of `keys` in between. Resolves once it is durable. */
  commit(keys: readonly string[], change: Change, options?: CommitOptions): Promise<void>
  /** The rows whose key starts with `prefix`. */
  rows(prefix: string): Promise<Row[]>
  /** The `limit` rows that fall due soonest, in that order. */
  due(limit: number): Promise<DueRow[]>
  /** Up to `limit` lines after the one with this id, by id. */
  lines(after: number, limit: number): Promise<LogLine[]>
  find(search: LogSearch): Promise<FoundLine[]>
  /** The distinct values of the `codes` column. */
  codeSets(): Promise<string[]>
  /** How many lines of this event lie in each span of time, from its start up to but not including its end. */
  count(event: string, spans: readonly (readonly [from: number, to: number])[]): Promise<number[]>
  /** Throws if the store's file was removed or replaced, so that what this process still reads is no longer the store. */
  requireInPlace?(): Promise<void>
  close(): Promise<void>
}

export interface StoreOptions {
  /** The key that signs the log. Default: the environment's `DOORWARD_AUDIT_KEY`, else none. */
  readonly auditKey?: string | undefined
  /** Encrypts the values that the store keeps. Default: the environment's `DOORWARD_SECRET`, else one of its own. */
  readonly secret?: string | undefined
}

export const DEFAULT_STORE = '.doorward/door.db'

export function auditKeyOf(options: StoreOptions): string | undefined {
  requireKnown(options, ['auditKey', 'secret'], 'A store')
  return options.auditKey || globalThis.process?.env?.DOORWARD_AUDIT_KEY || undefined
}

const SHORTEST_SECRET = 16

export const newSecret = (): string => bytesToHex(randomBytes(32))

/** White space around a secret is dropped, so that one copied from a file is the same secret. */
export function requireSecret(written: string, source: string): string {
  const secret = written.trim()
  if (secret.length >= SHORTEST_SECRET) return secret
  throw new DoorwardError(
    'weak-secret',
    `The secret in ${source} needs at least ${SHORTEST_SECRET} characters. Make one with: openssl rand -hex 32`,
  )
}

export function secretOf({ secret }: StoreOptions): string | undefined {
  const given = secret || globalThis.process?.env?.DOORWARD_SECRET
  return given ? requireSecret(given, secret ? "the store's options" : 'DOORWARD_SECRET') : undefined
}
