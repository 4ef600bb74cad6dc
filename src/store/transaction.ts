import { digest } from '../base/digest.ts'
import { chain, HEAD_KEY, type Link, readHead, writeHead } from './chain.ts'
import type { AuditRecord, DoorEvent } from './record.ts'
import { type Sealed, seal, unseal, wrongSecret } from './seal.ts'
import { type Changes, inTime, type Line, type Row, type Store } from './store.ts'

/** A row's key, carrying the type of its value. */
export type Key<Value> = string & { readonly value?: Value }

export const SECRET_KEY: Key<string> = 'secret'

/** What an event goes through on its way into the log. */
export type Mask = (event: DoorEvent) => DoorEvent

/** Reads and writes on keys that were named up front, so that a store can lock and fetch them in one go. */
export class Transaction {
  /** One moment for the whole transaction, taken once the lock is held. */
  readonly now: number = Date.now()
  readonly records: AuditRecord[] = []
  readonly #store: Store
  readonly #keys: ReadonlySet<string>
  readonly #rows: Map<string, Row>
  readonly #written = new Set<string>()
  readonly #events: DoorEvent[] = []
  #pruned: Link | undefined

  constructor(store: Store, keys: ReadonlySet<string>, rows: readonly Row[]) {
    this.#store = store
    this.#keys = keys
    this.#rows = new Map(rows.map((row) => [row.key, row]))
  }

  #named(key: string): string {
    if (!this.#keys.has(key)) throw new Error(`The transaction did not name the key ${key}`)
    return key
  }

  get<Value>(key: Key<Value>): Value | undefined {
    const row = this.#rows.get(this.#named(key))
    return row && JSON.parse(row.value)
  }

  /** Throws unless this process has the secret that the store began with. Under another, a retry would look new. */
  requireSecret(): void {
    const proof = digest('proof', this.#store.secret())
    const kept = this.get(SECRET_KEY)
    if (kept === undefined) this.set(SECRET_KEY, proof)
    else if (kept !== proof) throw wrongSecret()
  }

  has(key: string): boolean {
    return this.#rows.has(this.#named(key))
  }

  isDue(key: string): boolean {
    return (this.#rows.get(this.#named(key))?.due ?? Number.POSITIVE_INFINITY) <= this.now
  }

  set<Value>(key: Key<Value>, value: NoInfer<Value>, due: number | null = null): void {
    this.#written.add(this.#named(key))
    this.#rows.set(key, { key, value: JSON.stringify(value), due })
  }

  delete(key: string): void {
    if (this.#rows.delete(this.#named(key))) this.#written.add(key)
  }

  /** Encrypts a part of the row under `key`. Whatever may hold personal data or a secret goes through this. */
  seal<Value>(key: string, value: Value): Sealed<Value> {
    return seal(this.#store, key, value)
  }

  unseal<Value>(key: string, sealed: Sealed<Value>): Value {
    return unseal(this.#store, key, sealed)
  }

  /** Adds to the log. The record and the change that it describes land together or not at all. */
  record(event: Omit<DoorEvent, 'at'>): void {
    this.#events.push({ at: new Date(this.now).toISOString(), ...event })
  }

  prune(through: Link): void {
    this.#pruned = through
  }

  changes(mask: Mask): Changes {
    const { auditKey } = this.#store
    const put = [...this.#written].flatMap((key) => this.#rows.get(key) ?? [])
    const remove = [...this.#written].filter((key) => !this.#rows.has(key))
    const append: Line[] = []
    if (!this.#events.length) return { put, remove, append }

    let { pruned, last } = readHead(this.#rows.get(HEAD_KEY)?.value, auditKey)
    for (const event of this.#events) {
      const { text, record } = chain(mask(event), last, auditKey)
      append.push({ seq: record.seq, text })
      this.records.push(record)
      last = { seq: record.seq, hash: record.hash }
    }
    if (this.#pruned && this.#pruned.seq > pruned.seq) pruned = this.#pruned
    put.push({ key: HEAD_KEY, value: writeHead({ pruned, last }, auditKey), due: null })
    return { put, remove, append, pruneThrough: this.#pruned?.seq }
  }
}

/** Runs `work` as one transaction. It must have no effect but through its argument: a store may run it again. */
export async function transact<Result>(
  store: Store,
  keys: readonly string[],
  work: (tx: Transaction) => Result,
  mask: Mask = (event) => event,
): Promise<{ result: Result; records: AuditRecord[] }> {
  const named = new Set(keys)
  let done: { result: Result; records: AuditRecord[] } | undefined
  let over = false
  const change = (rows: readonly Row[]): Changes => {
    // The caller has been told that this failed, so it must not happen after all.
    if (over) throw new Error('The transaction was given up')
    done = undefined
    const tx = new Transaction(store, named, rows)
    const result = work(tx)
    const changes = tx.changes(mask)
    done = { result, records: tx.records }
    return changes
  }
  try {
    await inTime(() => store.commit([...named, HEAD_KEY], change))
  } finally {
    over = true
  }
  if (!done) throw new Error('The store reported a commit that it never made')
  return done
}

/** The values of the rows whose key starts with `prefix`, outside any transaction. */
export async function valuesOf<Value>(store: Store, prefix: Key<Value>): Promise<Value[]> {
  const rows = await inTime(() => store.rows(prefix))
  return rows.map((row): Value => JSON.parse(row.value))
}
