import type { DoorEvent } from '../store/record.ts'
import type { Store } from '../store/store.ts'
import { type Transaction, transact } from '../store/transaction.ts'

export type Listener = (event: DoorEvent) => unknown

/** The store, and whoever listens to what is written to it. */
export class Ledger {
  readonly store: Store
  readonly #listener: Listener | undefined

  constructor(store: Store, listener?: Listener) {
    this.store = store
    this.#listener = listener
  }

  async update<Result>(keys: readonly string[], work: (tx: Transaction) => Result): Promise<Result> {
    const { result, records } = await transact(this.store, keys, work)
    for (const record of records) this.announce(record)
    return result
  }

  /** A listener only watches: it gets a copy, and its failure changes nothing. The log is the record. */
  announce(event: Omit<DoorEvent, 'at'>): void {
    const listener = this.#listener
    if (listener) (async () => listener({ at: new Date().toISOString(), ...structuredClone(event) }))().catch(() => {})
  }
}
