// External calls, which the caller runs itself. Between `start` and `report`, they are stored under a handle.
import type { Sealed } from '../../store/seal.ts'
import type { Key, Transaction } from '../../store/transaction.ts'
import type { Core } from '../core.ts'
import { secretNameOf } from '../names.ts'
import type { Who } from '../types.ts'
import type { Running, Ticket } from './calls.ts'

type HandleKey = Key<Sealed<Running[]>>

/** Calls that never ran leave their entry behind, so a handle that is used again and again keeps only the newest. */
const MOST_CALLS_PER_HANDLE = 32

/** The key includes the conversation, so that no other conversation can report on the call. */
export const handleKey = ({ ledger }: Core, { user, conversation }: Who, handle: string): HandleKey =>
  `held:${secretNameOf(ledger.store, user, conversation, handle)}`

export function runningUnder(tx: Transaction, key: HandleKey): Running[] {
  const sealed = tx.get(key)
  return sealed && !tx.isDue(key) ? tx.unseal(key, sealed) : []
}

/** The entry is kept past the tool's time-out, because a late report still says how the call really ended. */
export function storeUnderHandle(tx: Transaction, key: HandleKey, running: Running, until: number): void {
  const all = [...runningUnder(tx, key), running].slice(-MOST_CALLS_PER_HANDLE)
  tx.set(key, tx.seal(key, all), until + running.ticket.keep)
}

/** Takes a call out, and says whether it was still there. Of all who report at once, one finds it. */
export function takeFromHandle(tx: Transaction, key: HandleKey, { call, keep }: Ticket): boolean {
  const all = runningUnder(tx, key)
  const rest = all.filter(({ ticket }) => ticket.call !== call)
  if (rest.length > 0) tx.set(key, tx.seal(key, rest), tx.now + keep)
  else tx.delete(key)
  return rest.length < all.length
}
