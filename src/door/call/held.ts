// Calls that their caller runs. Between leave and report, the store holds what ending them takes.
import type { Sealed } from '../../store/seal.ts'
import type { Store } from '../../store/store.ts'
import type { Key, Transaction } from '../../store/transaction.ts'
import { secretNameOf } from '../names.ts'
import type { Who } from '../types.ts'
import type { Ending, Ticket } from './calls.ts'

/** A call that has started. */
export interface Started extends Pick<Ending, 'reasons' | 'restored' | 'editedTo'> {
  readonly ticket: Ticket
  /** Its caller was left to ask a person, so a report means that they agreed to these choices. */
  readonly asked?: { readonly by: string; readonly choices: readonly string[] } | undefined
}

export type HeldKey = Key<Sealed<Started[]>>

/** Calls that never ran leave their entry behind, so a handle that is used again and again keeps only the newest. */
const MOST_UNDER_A_HANDLE = 32

/** It is made from the conversation too, so no other can report on the call. */
export const heldKey = (store: Store, { user, conversation }: Who, handle: string): HeldKey =>
  `held:${secretNameOf(store, user, conversation, handle)}`

export function heldIn(tx: Transaction, key: HeldKey): Started[] {
  const sealed = tx.get(key)
  return sealed && !tx.isDue(key) ? tx.unseal(key, sealed) : []
}

/** It outlasts the tool's time-out: a late report is still the truth about the call. */
export function hold(tx: Transaction, key: HeldKey, started: Started, until: number): void {
  const all = [...heldIn(tx, key), started].slice(-MOST_UNDER_A_HANDLE)
  tx.set(key, tx.seal(key, all), until + started.ticket.keep)
}

/** Takes a call out, and says whether it was still there. Of all who report at once, one finds it. */
export function release(tx: Transaction, key: HeldKey, { call, keep }: Ticket): boolean {
  const all = heldIn(tx, key)
  const rest = all.filter(({ ticket }) => ticket.call !== call)
  if (rest.length > 0) tx.set(key, tx.seal(key, rest), tx.now + keep)
  else tx.delete(key)
  return rest.length < all.length
}
