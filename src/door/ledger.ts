// Every change that the door makes to its store goes through here, so that every record is masked and announced.
import { DoorwardError } from '../base/error.ts'
import type { DoorEvent } from '../store/record.ts'
import type { CommitOptions, Store } from '../store/store.ts'
import { type Mask, type Transaction, transact } from '../store/transaction.ts'

export type Listener = (event: DoorEvent) => unknown

/** The store and the application's listener. An event passes `mask` before it reaches either. */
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
  async update<Result>(
    keys: readonly string[],
    work: (tx: Transaction) => Result,
    options?: CommitOptions,
  ): Promise<Result> {
    const { result, records } = await transact(this.store, keys, work, this.#mask, options)
    for (const record of records) this.#notify(() => record)
    return result
  }

  /** `update` for work that seldom writes anything, which a store can do more cheaply. */
  read<Result>(keys: readonly string[], work: (tx: Transaction) => Result): Promise<Result> {
    return this.update(keys, work, { mostlyReads: true })
  }

  /** Adds to the log, and changes nothing else. */
  record(event: Omit<DoorEvent, 'at'>): Promise<void> {
    return this.update([], (tx) => tx.record(event))
  }

  /** A person's sentence as the log would keep it, for a row that must be readable without the store's secret. */
  maskSentence(message: string): string | undefined {
    return this.#mask({ event: 'disabled', at: '', reasons: [{ code: 'disabled', message }] }).reasons?.[0]?.message
  }

  /** Tells the listener alone. This is for a decision that the store failed to record. */
  announce(event: Omit<DoorEvent, 'at'>): void {
    this.#notify(() => this.#mask({ at: new Date().toISOString(), ...event }))
  }

  /** The listener gets a copy, and its errors are ignored: it must not be able to change or stop anything. */
  #notify(event: () => DoorEvent): void {
    const listener = this.#listener
    if (listener) (async () => listener(structuredClone(event())))().catch(() => {})
  }
}
