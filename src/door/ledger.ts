// The one way in which the door writes to its store.
import { DoorwardError } from '../base/error.ts'
import type { DoorEvent } from '../store/record.ts'
import type { Store } from '../store/store.ts'
import { type Mask, type Transaction, transact } from '../store/transaction.ts'

export type Listener = (event: DoorEvent) => unknown

/** The store, and whoever listens to what is written to it. No event reaches either without passing `mask`. */
export class Ledger {
  readonly store: Store
  readonly #mask: Mask
  readonly #listener: Listener | undefined

  constructor(store: Store, mask: Mask, listener?: Listener) {
    if (typeof store?.commit !== 'function')
      throw new DoorwardError(
        'no-store',
        "A door needs a `store`: sqlite() from 'doorward/sqlite', or memory() for tests.",
      )
    this.store = store
    this.#mask = mask
    this.#listener = listener
  }

  /** One transaction on the rows under `keys`. It resolves once the change and its records are durable. */
  async update<Result>(keys: readonly string[], work: (tx: Transaction) => Result): Promise<Result> {
    const { result, records } = await transact(this.store, keys, work, this.#mask)
    for (const record of records) this.#notify(() => record)
    return result
  }

  /** Adds to the log, and changes nothing else. */
  record(event: Omit<DoorEvent, 'at'>): Promise<void> {
    return this.update([], (tx) => tx.record(event))
  }

  /** For a decision that the store could not take. */
  announce(event: Omit<DoorEvent, 'at'>): void {
    this.#notify(() => this.#mask({ at: new Date().toISOString(), ...event }))
  }

  /** A listener only watches: it gets a copy, and its failure changes nothing. The log is the record. */
  #notify(event: () => DoorEvent): void {
    const listener = this.#listener
    if (listener) (async () => listener(structuredClone(event())))().catch(() => {})
  }
}
