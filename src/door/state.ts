// What the door remembers of a conversation. It is small and bounded, and holds no text.
import { canonical, type JsonObject } from '../base/json.ts'
import type { Store } from '../store/store.ts'
import type { Key, Transaction } from '../store/transaction.ts'
import { nameOfWho, secretNameOf } from './names.ts'
import type { Who } from './types.ts'

/** What a conversation has read. */
export interface Exposure {
  /** It has read text that an outsider could have written. */
  readonly untrusted: boolean
  /** The hashes of those who may read all of it. */
  readonly readers: readonly string[] | 'anyone'
}

/** The tools that ran while no rule read their calls, or their results. */
export type NotKept = Readonly<Record<'calls' | 'results', readonly string[]>>

export interface ConversationState extends Exposure {
  /** The exposure as it was when the model wrote its latest batch of calls. */
  readonly before?: (Exposure & { readonly batch: string }) | undefined
  /** The tools that need no request from the user. */
  readonly granted: readonly string[]
  /** How much of the policy's budget is used. */
  readonly spent: number
  /** The hashes of the names that several records bear, or `any` once there are too many to list. */
  readonly shared: readonly string[] | 'any'
  /** How many rows its results have filled since `factsSince`. */
  readonly facts: number
  readonly factsSince?: number
  /** The hashes of the values that the user ruled out, or `any` once there are too many to list. They outlast the messages. */
  readonly ruledOut?: readonly string[] | 'any'
  readonly notKept?: NotKept
  /** The calls that a person rejected in this turn. */
  readonly rejected: readonly string[]
  /** The latest different calls, and how often each was made since the last new one. */
  readonly recent: readonly (readonly [fingerprint: string, times: number])[]
  readonly lastCallAt: number
}

/** The exposure after reading something that the door did not label: anyone may have written it, and nobody else may read it. */
export const UNTRUSTED_AND_PRIVATE: Exposure = { untrusted: true, readers: [] }
const INITIAL_STATE: ConversationState = {
  untrusted: false,
  readers: 'anyone',
  granted: [],
  spent: 0,
  shared: [],
  facts: 0,
  rejected: [],
  recent: [],
  lastCallAt: 0,
}
/** When the user speaks, rejected calls may be asked about again and repeats count from zero. */
export const NEW_TURN: Partial<ConversationState> = { rejected: [], recent: [] }
const REJECTIONS_KEPT = 1000
/** Loops of up to this many different calls are caught. */
const LONGEST_LOOP = 8
/** After a pause this long, the same call is polling rather than a loop. */
const LOOP_PAUSE_MS = 5 * 60_000

export const stateKey = (who: Who): Key<ConversationState> => `conversation:${nameOfWho(who)}`

/** The same for the same tool and arguments, whatever the call's id. */
export const fingerprintOf = (store: Store, tool: string, args: JsonObject): string =>
  secretNameOf(store, tool, canonical(args))

export function stateOf(tx: Transaction, key: Key<ConversationState>): ConversationState {
  return tx.get(key) ?? INITIAL_STATE
}

function changeState(tx: Transaction, key: Key<ConversationState>, change: Partial<ConversationState>): void {
  tx.set(key, { ...stateOf(tx, key), ...change })
}

export function noteRejection(tx: Transaction, key: Key<ConversationState>, fingerprint: string): void {
  changeState(tx, key, { rejected: [...stateOf(tx, key).rejected, fingerprint].slice(-REJECTIONS_KEPT) })
}

/** Counts this call, and returns how often it has now been made with nothing new in between. */
export function countRepeat(tx: Transaction, key: Key<ConversationState>, fingerprint: string): number {
  const state = stateOf(tx, key)
  const recent = new Map(tx.now - state.lastCallAt < LOOP_PAUSE_MS ? state.recent : [])
  // Something new is progress: running the tests after each edit is not a loop.
  if (!recent.has(fingerprint)) for (const other of recent.keys()) recent.set(other, 0)
  const times = (recent.get(fingerprint) ?? 0) + 1
  recent.delete(fingerprint)
  recent.set(fingerprint, times)
  changeState(tx, key, { recent: [...recent].slice(-LONGEST_LOOP), lastCallAt: tx.now })
  return times
}
