// A transaction on any store: typed rows, sealed values and new records.
import { digest } from '../base/digest.ts'
import {
  CHAIN_START,
  chainRecord,
  type Head,
  headKey,
  LANES_KEY,
  type Link,
  readHead,
  readLanes,
  writeHead,
  writeLanes,
} from './chain.ts'
import { idOf, type LogLine, lineOf } from './line.ts'
import type { AuditRecord, DoorEvent } from './record.ts'
import { type Sealed, seal, sealJson, unseal, wrongSecret } from './seal.ts'
import { type Changes, type CommitOptions, type Row, type Store, withStoreTimeout } from './store.ts'

/** A row's key, carrying the type of its value. */
export type Key<Value> = string & { readonly value?: Value }

export const SECRET_KEY: Key<string> = 'secret'

/** A keyed hash of each store's secret, to compare with the one in the row `secret`. */
const proofs = new WeakMap<Store, string>()

/** The head that this process last wrote. While the row still has that text, its signature needs no second check. */
const lastHeads = new WeakMap<Store, { readonly text: string; readonly head: Head }>()

/** Removes personal data and secrets from an event before it is logged. */
export type Mask = (event: DoorEvent) => DoorEvent

/** A row within a transaction. One that was fetched has its text, and its value once it is read. One that was set has only its value. */
interface Slot {
  readonly text: string | undefined
  value: unknown
  readonly due: number | null
}

/** Reads and writes on keys that were named up front, so that a store can lock and fetch them in one go. */
export class Transaction {
  /** One moment for the whole transaction, by the store's clock. */
  readonly now: number
  readonly records: AuditRecord[] = []
  readonly #store: Store
  /** Every key that was named, with its row as it now stands, or null if it has none. */
  readonly #slots = new Map<string, Slot | null>()
  readonly #written = new Set<string>()
  readonly #events: DoorEvent[] = []
  #pruned: Changes['prune']

  constructor(store: Store, keys: readonly string[], rows: readonly Row[]) {
    this.now = store.now()
    this.#store = store
    for (const key of keys) this.#slots.set(key, null)
    for (const { key, value, due } of rows) this.#slots.set(key, { text: value, value: undefined, due })
  }

  #slot(key: string): Slot | null {
    const slot = this.#slots.get(key)
    if (slot === undefined) throw new Error(`The transaction did not name the key ${key}`)
    return slot
  }

  /** A row is parsed once, so do not change what this gives unless you `set` it. */
  get<Value>(key: Key<Value>): Value | undefined {
    const slot = this.#slot(key)
    if (slot?.text !== undefined && slot.value === undefined) slot.value = JSON.parse(slot.text)
    return slot?.value as Value | undefined
  }

  /** Throws unless this process has the store's original secret. Call ids depend on it, so under another a retry would run again. */
  requireSecret(): void {
    if (!proofs.has(this.#store)) proofs.set(this.#store, digest('proof', this.#store.secret()))
    const proof = proofs.get(this.#store) as string
    const kept = this.get(SECRET_KEY)
    if (kept === undefined) this.set(SECRET_KEY, proof)
    else if (kept !== proof) throw wrongSecret()
  }

  has(key: string): boolean {
    return this.#slot(key) !== null
  }

  isDue(key: string): boolean {
    return (this.#slot(key)?.due ?? Number.POSITIVE_INFINITY) <= this.now
  }

  /** `due` is when the row expires, in epoch milliseconds. The value becomes JSON when the transaction ends. */
  set<Value>(key: Key<Value>, value: NoInfer<Value>, due: number | null = null): void {
    this.#write(key, { text: undefined, value, due })
  }

  /**
   * `set` for a row that is one long sealed value, given as JSON. Base64 needs no escapes, so the row's text is made
   * without reading it again. Gives that text, for `hasText`.
   */
  setSealed<Value>(key: Key<Sealed<Value>>, json: string, due: number): string {
    const text = `"${sealJson(this.#store, key, json)}"`
    this.#write(key, { text, value: undefined, due })
    return text
  }

  /** Whether the row is stored as exactly this text. It is not parsed. */
  hasText(key: string, text: string): boolean {
    return this.#slot(key)?.text === text
  }

  delete(key: string): void {
    if (this.has(key)) this.#write(key, null)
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

  /** Drops a lane's records up to `through`. The transaction must have named the lane's head. */
  prune(lane: number, through: Link): void {
    const head = this.#head(lane)
    if (through.seq > head.pruned.seq)
      this.#put(headKey(lane), writeHead({ ...head, pruned: through }, this.#store.auditKey))
    this.#pruned = { from: idOf(lane, 0), through: idOf(lane, through.seq) }
  }

  #write(key: string, slot: Slot | null): void {
    this.#slot(key)
    this.#slots.set(key, slot)
    this.#written.add(key)
  }

  /** Writes a signed text, which must be stored exactly as it is. */
  #put(key: string, text: string): void {
    this.#write(key, { text, value: undefined, due: null })
  }

  /** Creates the head of a new lane. If an existing lane's head is missing it throws, since a new one would hide the loss. */
  #head(lane: number): Head {
    const { auditKey } = this.#store
    const text = this.#slot(headKey(lane))?.text
    const known = lastHeads.get(this.#store)
    if (known && known.text === text && known.head.lane === lane) return known.head
    if (text === undefined) {
      const lanes = readLanes(this.#slot(LANES_KEY)?.text, auditKey)
      if (!lanes.includes(lane)) {
        this.#put(LANES_KEY, writeLanes([...lanes, lane], auditKey))
        return { lane, pruned: CHAIN_START, last: CHAIN_START }
      }
    }
    return readHead(lane, text, auditKey)
  }

  #append(lane: number, mask: Mask): LogLine[] {
    const { auditKey } = this.#store
    let { pruned, last } = this.#head(lane)
    const lines = this.#events.map((event) => {
      const { text, record } = chainRecord(mask(event), { lane, last }, auditKey)
      this.records.push(record)
      last = { seq: record.seq, hash: record.hash }
      return lineOf(record, text)
    })
    const head = { lane, pruned, last }
    const text = writeHead(head, auditKey)
    lastHeads.set(this.#store, { text, head })
    this.#put(headKey(lane), text)
    return lines
  }

  changes(lane: number, mask: Mask): Changes {
    const append = this.#events.length ? this.#append(lane, mask) : []
    const [put, remove]: [Row[], string[]] = [[], []]
    for (const key of this.#written) {
      const slot = this.#slot(key)
      if (slot) put.push({ key, value: slot.text ?? JSON.stringify(slot.value), due: slot.due })
      else remove.push(key)
    }
    return { put, remove, append, prune: this.#pruned }
  }
}

/** Runs `work` as one transaction. It must have no effect but through its argument: a store may run it again. */
export async function transact<Result>(
  store: Store,
  keys: readonly string[],
  work: (tx: Transaction) => Result,
  mask: Mask = (event) => event,
  options?: CommitOptions,
): Promise<{ result: Result; records: AuditRecord[] }> {
  const lane = store.lane()
  const named = [...new Set(keys).add(headKey(lane)).add(LANES_KEY)]
  let done: { result: Result; records: AuditRecord[] } | undefined
  let abandoned = false
  const change = (rows: readonly Row[]): Changes => {
    // The caller has been told that this failed, so it must not happen after all.
    if (abandoned) throw new Error('The transaction was given up')
    done = undefined
    const tx = new Transaction(store, named, rows)
    const result = work(tx)
    const changes = tx.changes(lane, mask)
    done = { result, records: tx.records }
    return changes
  }
  try {
    await withStoreTimeout(() => store.commit(named, change, options))
  } finally {
    abandoned = true
  }
  if (!done) throw new Error('The store reported a commit that it never made')
  return done
}

/** The values of the rows whose key starts with `prefix`, outside any transaction. */
export async function valuesOf<Value>(store: Store, prefix: Key<Value>): Promise<Value[]> {
  const rows = await withStoreTimeout(() => store.rows(prefix))
  return rows.map((row): Value => JSON.parse(row.value))
}
