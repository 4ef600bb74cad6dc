// Housekeeping that no decision relies on: it logs what has expired, and drops old arguments, results and records.
import { LONGEST_WAIT } from '../base/deadline.ts'
import { type DueRow, withStoreTimeout } from '../store/store.ts'
import type { Transaction } from '../store/transaction.ts'
import { callKeysOf, forgetResult, readCallState } from './call/calls.ts'
import type { Ledger } from './ledger.ts'
import { dropExpiredValues, isVaultKey } from './mask/vault-rows.ts'
import { prune } from './prune.ts'

const BATCH_ROWS = 200
/** Rows are read in order to expire them, and one result may be many megabytes. */
const BATCH_BYTES = 4_000_000
const SWEEP_EVERY_MS = 1000
const PRUNE_EVERY_MS = 3_600_000

const callOf = (key: string): string | undefined => /^(?:approval|call):(.*)/.exec(key)?.[1]

function keysToExpire(key: string): string[] {
  const call = callOf(key)
  return call === undefined ? [key] : callKeysOf(call)
}

function expire(tx: Transaction, key: string): void {
  // Another process may have dealt with the row since it was found.
  if (!tx.isDue(key)) return
  const call = callOf(key)
  if (isVaultKey(key)) dropExpiredValues(tx, key)
  else if (call === undefined) tx.delete(key)
  else if (!forgetResult(tx, call)) readCallState(tx, call)
}

/** The keys of the first rows that are due, as many as one transaction should hold. */
function batchOf(soonest: readonly DueRow[], now: number): string[] {
  const keys: string[] = []
  let bytes = 0
  for (const { key, due, size } of soonest) {
    if (due > now || bytes > BATCH_BYTES) break
    keys.push(key)
    bytes += size
  }
  return keys
}

export class Upkeep {
  readonly #ledger: Ledger
  readonly #keepLog: number | undefined
  #latest: Promise<void> = Promise.resolve()
  /** The latest sweep has not begun. Callers share it, so a slow store cannot make sweeps pile up. */
  #queued = false
  #nextSweep = 0
  #prunedAt = Number.NEGATIVE_INFINITY
  #alarm: { readonly at: number; readonly timer: ReturnType<typeof setTimeout> } | undefined

  constructor(ledger: Ledger, keepLog: number | undefined) {
    this.#ledger = ledger
    this.#keepLog = keepLog
  }

  /** Never fails: a store that is broken shows at the next call, and the next sweep tries again. */
  sweep(): Promise<void> {
    this.#nextSweep = performance.now() + SWEEP_EVERY_MS
    if (this.#queued) return this.#latest
    this.#queued = true
    this.#latest = this.#latest
      .then(async () => {
        this.#queued = false
        await this.#expireRows()
        await this.#pruneLog()
      })
      .catch(() => {})
    return this.#latest
  }

  /** Sweeps in the background, unless it just has. */
  nudge(): void {
    if (performance.now() >= this.#nextSweep) void this.sweep()
  }

  async stop(): Promise<void> {
    await this.#latest
    clearTimeout(this.#alarm?.timer)
    this.#alarm = undefined
  }

  /** Sweeps at `at` too, so that an idle process still logs an expiry. The timer does not keep the process alive. */
  wakeAt(at: number): void {
    if (this.#alarm && this.#alarm.at <= at) return
    clearTimeout(this.#alarm?.timer)
    const ring = (): void => {
      this.#alarm = undefined
      void this.sweep()
    }
    this.#alarm = { at, timer: setTimeout(ring, Math.min(at - this.#ledger.store.now() + 1, LONGEST_WAIT)) }
    this.#alarm.timer.unref?.()
  }

  async #expireRows(): Promise<void> {
    const { store } = this.#ledger
    // Most sweeps find nothing due, and one row shows that.
    for (let limit = 1; ; limit = BATCH_ROWS) {
      const soonest = await withStoreTimeout(() => store.due(limit))
      const now = store.now()
      const batch = batchOf(soonest, now)
      if (batch.length > 0)
        await this.#ledger.update(batch.flatMap(keysToExpire), (tx) => {
          for (const key of batch) expire(tx, key)
        })
      const next = soonest[batch.length]
      if (next && next.due > now)
        return this.wakeAt(Math.max(next.due, store.now() + this.#nextSweep - performance.now()))
      if (!next && batch.length < limit) return
    }
  }

  async #pruneLog(): Promise<void> {
    if (this.#keepLog === undefined) return
    const now = this.#ledger.store.now()
    // Each pruning leaves a record of its own, so it is done in steps rather than at every sweep.
    // The distance counts in both directions, so a clock that was set back does not hold pruning up.
    if (Math.abs(now - this.#prunedAt) < Math.min(this.#keepLog / 10, PRUNE_EVERY_MS)) return
    this.#prunedAt = now
    await prune(this.#ledger, new Date(now - this.#keepLog))
  }
}
