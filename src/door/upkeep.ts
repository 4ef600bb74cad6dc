import { LONGEST_WAIT } from '../base/deadline.ts'
import { DoorwardError } from '../base/error.ts'
import { type Head, headKey } from '../store/chain.ts'
import { headsOf, linksOf } from '../store/heads.ts'
import { idOf } from '../store/line.ts'
import { storedLines } from '../store/log.ts'
import { inTime } from '../store/store.ts'
import type { Transaction } from '../store/transaction.ts'
import { Walk } from '../store/verify.ts'
import { forgetResult, keysOf, standing } from './call/calls.ts'
import type { Ledger } from './ledger.ts'

const BATCH = 200
const PRUNE_BATCH = 20_000
const SWEEP_EVERY_MS = 1000

const callOf = (key: string): string | undefined => /^(?:approval|call):(.*)/.exec(key)?.[1]

function expire(tx: Transaction, key: string): void {
  // Another process may have dealt with the row since it was found.
  if (!tx.isDue(key)) return
  const call = callOf(key)
  if (call === undefined) tx.delete(key)
  else if (!forgetResult(tx, call)) standing(tx, call)
}

async function pruneLane(ledger: Ledger, head: Head, before: Date, by: string | undefined): Promise<number> {
  const { store } = ledger
  const { lane, pruned, last } = head
  let [through, dropped] = [pruned, pruned.seq]
  const drop = async (): Promise<void> => {
    const { seq, hash } = through
    if (seq === dropped) return
    const message = `Records up to ${seq}${lane ? ` of lane ${lane}` : ''} were dropped.`
    await ledger.update([headKey(lane)], (tx) => {
      tx.prune(lane, { seq, hash })
      tx.record({ event: 'pruned', by, reasons: [{ code: 'pruned', message }] })
    })
    dropped = seq
  }
  const walk = new Walk(store.auditKey, linksOf([head], 'pruned'))
  for await (const line of storedLines(store, idOf(lane, pruned.seq), idOf(lane + 1, 0))) {
    const record = walk.step(line)
    if ('ok' in record) {
      // The gap is no damage if another process has just pruned past this point.
      const moved = (await headsOf(store)).find((now) => now.lane === lane && now.pruned.seq > through.seq)
      if (moved) return dropped - pruned.seq + (await pruneLane(ledger, moved, before, by))
      throw new DoorwardError('damaged-log', `Pruning stopped at a damaged record. ${record.message}`)
    }
    if (record.seq > last.seq || !(new Date(record.at) < before)) break
    through = record
    if (through.seq - dropped >= PRUNE_BATCH) await drop()
  }
  await drop()
  return dropped - pruned.seq
}

/** Drops the records from before `before` and returns how many went. It stops at damage rather than erase the evidence. */
export async function prune(ledger: Ledger, before: Date, by?: string): Promise<number> {
  let dropped = 0
  for (const head of await headsOf(ledger.store)) dropped += await pruneLane(ledger, head, before, by)
  return dropped
}

/** Housekeeping that no decision relies on: it logs what has expired, and drops old arguments, results and records. */
export class Upkeep {
  readonly #ledger: Ledger
  readonly #keepLog: number | undefined
  #sweeping: Promise<void> = Promise.resolve()
  #nextSweep = 0
  #nextPrune = 0
  #alarm: { readonly at: number; readonly timer: ReturnType<typeof setTimeout> } | undefined

  constructor(ledger: Ledger, keepLog: number | undefined) {
    this.#ledger = ledger
    this.#keepLog = keepLog
  }

  /** Never fails: a store that is broken shows at the next call, and the next sweep tries again. */
  sweep(): Promise<void> {
    this.#nextSweep = Date.now() + SWEEP_EVERY_MS
    this.#sweeping = this.#sweeping.then(() => this.#sweep()).catch(() => {})
    return this.#sweeping
  }

  /** Sweeps in the background, unless it just has. */
  nudge(): void {
    if (Date.now() >= this.#nextSweep) void this.sweep()
  }

  async stop(): Promise<void> {
    await this.#sweeping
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

  async #sweep(): Promise<void> {
    const ledger = this.#ledger
    for (;;) {
      const soonest = await inTime(() => ledger.store.due(BATCH))
      const due = soonest.filter((row) => row.due <= ledger.store.now()).map((row) => row.key)
      const keys = due.flatMap((key) => {
        const call = callOf(key)
        return call === undefined ? key : keysOf(call)
      })
      if (due.length)
        await ledger.update(keys, (tx) => {
          for (const key of due) expire(tx, key)
        })
      const next = soonest[due.length]
      if (next) this.wakeAt(Math.max(next.due, ledger.store.now() + this.#nextSweep - Date.now()))
      if (due.length < BATCH) break
    }
    if (this.#keepLog === undefined || Date.now() < this.#nextPrune) return
    // Each pruning leaves a record of its own, so it is done in steps rather than at every sweep.
    this.#nextPrune = Date.now() + Math.min(this.#keepLog / 10, 3_600_000)
    await prune(ledger, new Date(ledger.store.now() - this.#keepLog))
  }
}
