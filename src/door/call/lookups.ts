// Records that the owner's rules fetch from the application, fresh for each decision.
//
// A lookup happens outside the transaction that decides, so its answer could be out of date by then: two refunds could
// both read that nothing was refunded yet. So a call that may change a record locks it while it runs, in every
// conversation, and a decision counts only if no such call has started since its lookups were made.

import { sleep, withTimeout } from '../../base/deadline.ts'
import { messageOf } from '../../base/error.ts'
import type { Json } from '../../base/json.ts'
import type { RecordName } from '../../policy/rules/types.ts'
import { type Key, type Transaction, valuesOf } from '../../store/transaction.ts'
import type { Core } from '../core.ts'
import { secretNameOf } from '../names.ts'
import { because } from '../reasons.ts'
import type { Who } from '../types.ts'
import { denied, type Ending } from './calls.ts'
import { contextOf } from './context.ts'
import { type CallDecision, lacksOnlyRecords } from './decide.ts'
import { readResult } from './result.ts'

/** The latest call that started on a record. It holds the lock until `until`, or until its end clears that. */
interface RecordLock {
  readonly call: string
  readonly until: number
}

/**
 * The decision must wait for these lookups. If the list is empty, the records have changed and must all be fetched
 * again.
 */
export interface Unfetched {
  readonly unfetched: readonly RecordName[]
}

const MOST_LOOKUPS = 100
const POLL_MS = 25
/** A lock's row outlives any lookup that began before it was written. */
const LOCK_ROW_MS = 86_400_000

/**
 * A database may find one record under `a7`, ` A7` and `A-07`, and a model chooses the spelling. So all of them share
 * a lock. Two records that share one by chance only take turns.
 */
function lockName(id: string): string {
  const text = id.normalize('NFKD').toLowerCase()
  return String(Number(text) || text)
    .replace(/[^\p{L}\p{N}]/gu, '')
    .replace(/(?<!\d)0+/g, '')
}

/** A lookup's answer, and the call that had last held its lock when it was fetched. */
interface Fetched {
  readonly record: Json
  readonly lock: Key<RecordLock>
  readonly lastCall: string | undefined
}

const nameOfRecord = (kind: string, id: string): string => JSON.stringify([kind, id])

/** The lookups of one attempt at one call. */
export class Lookups {
  readonly #core: Core
  readonly #who: Who
  readonly #answers = new Map<string, Fetched>()
  readonly #lockWaitMs: number
  #giveUpAt: number | undefined

  /** `patience` is how long to wait for another call's lock, in milliseconds. */
  constructor(core: Core, who: Who, patience: number) {
    this.#core = core
    this.#who = who
    this.#lockWaitMs = patience
  }

  get keys(): Key<RecordLock>[] {
    return [...new Set(Array.from(this.#answers.values(), ({ lock }) => lock))]
  }

  get(kind: string, id: string): Json | undefined {
    return this.#answers.get(nameOfRecord(kind, id))?.record
  }

  /** What must be fetched before this decision can count, if anything. */
  needed(tx: Transaction, decision: CallDecision): Unfetched | undefined {
    const isStale = [...this.#answers.values()].some(({ lock, lastCall }) => tx.get(lock)?.call !== lastCall)
    if (isStale) return { unfetched: [] }
    const { unfetched } = decision.rules
    return unfetched.length > 0 && lacksOnlyRecords(decision) ? { unfetched } : undefined
  }

  /** Repeats `decide` until it has the lookups that it needs. A condition may need one record to find the next. */
  async untilFetched<Result extends object>(
    decide: () => Promise<Result | Unfetched>,
    onFailure: (denial: Ending) => Result | Promise<Result>,
  ): Promise<Result> {
    for (;;) {
      const result = await decide()
      if (!('unfetched' in result)) return result
      const denial = await this.#fetch(result as Unfetched)
      if (denial) return onFailure(denial)
    }
  }

  lock(tx: Transaction, call: string, until: number): string[] {
    for (const key of this.keys) tx.set(key, { call, until }, until + LOCK_ROW_MS)
    return this.keys
  }

  /** Gives a denial if a lookup fails, or if the records stay locked. */
  async #fetch({ unfetched }: Unfetched): Promise<Ending | undefined> {
    this.#giveUpAt ??= performance.now() + this.#lockWaitMs
    if (performance.now() > this.#giveUpAt) return denied(because.recordBusy)
    if (unfetched.length === 0) this.#answers.clear()
    const wanted = new Map(unfetched.map((name) => [nameOfRecord(name.kind, name.id), name]))
    if (this.#answers.size + wanted.size > MOST_LOOKUPS) return denied(because.tooManyLookups(MOST_LOOKUPS))
    const failures = await Promise.all(Array.from(wanted.values(), (name) => this.#fetchOne(name)))
    return failures.find(Boolean)
  }

  /** If the record is locked, it only waits a moment. The decision then asks for it again. */
  async #fetchOne({ kind, id }: RecordName): Promise<Ending | undefined> {
    const { ledger, policy, lookups } = this.#core
    const key: Key<RecordLock> = `lock:${secretNameOf(ledger.store, kind, lockName(id))}`
    const [lock] = await valuesOf(ledger.store, key)
    if (lock && ledger.store.now() < lock.until) return sleep(POLL_MS)
    try {
      const timeout = policy.lookups.get(kind)?.timeout ?? 0
      const read = readResult(
        await withTimeout(timeout, (deadline) => lookups[kind]?.(id, contextOf(this.#who, deadline))),
      )
      if ('dropped' in read) throw new TypeError('A lookup must return plain JSON data, or nothing')
      this.#answers.set(nameOfRecord(kind, id), { record: read.result, lock: key, lastCall: lock?.call })
      return undefined
    } catch (error) {
      return { ...denied(because.lookupFailed(kind)), error: messageOf(error) }
    }
  }
}

export function unlock(tx: Transaction, keys: readonly Key<RecordLock>[], call: string): void {
  for (const key of keys) if (tx.get(key)?.call === call) tx.set(key, { call, until: 0 }, tx.now + LOCK_ROW_MS)
}
