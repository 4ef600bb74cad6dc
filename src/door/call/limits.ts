// Rates and budgets: checked before a person is asked, and charged when a call starts.
import { add } from '../../base/decimal.ts'
import type { JsonObject } from '../../base/json.ts'
import type { Reason } from '../../base/reason.ts'
import type { Limit, Policy, ToolPolicy } from '../../policy/index.ts'
import { CLOCK_TOLERANCE_MS } from '../../store/store.ts'
import type { Key, Transaction } from '../../store/transaction.ts'
import { nameOf } from '../names.ts'
import { because } from '../reasons.ts'
import type { Who } from '../types.ts'

/** An amount that was used, and the time of its latest use. */
type Use = [at: number, amount: number]

/** A limit, and the row that counts toward it for one caller. */
export interface Meter {
  readonly limit: Limit
  readonly key: Key<Use[]>
  readonly countsTokens?: boolean
}

/** Uses within one slice of the window share an entry, which bounds the row. It can only refill late, never early. */
const SLICES = 60

/** `tool` is null for a limit of the whole policy. */
function meterOf(limit: Limit, tool: string | null, { user, conversation }: Who): Meter {
  const owners = { user: [user], conversation: [user, conversation], everyone: [] }
  // The key leaves `max` out, so that changing it in the policy does not forget what was spent.
  return { limit, key: `limit:${nameOf(tool, limit.per, limit.sum, owners[limit.by])}` }
}

export const metersOf = (policy: Policy, who: Who, tool: ToolPolicy): Meter[] => [
  ...policy.limits.map((limit) => meterOf(limit, null, who)),
  ...tool.limits.map((limit) => meterOf(limit, tool.name, who)),
]

export const tokenMetersOf = (policy: Policy, who: Who): Meter[] =>
  policy.tokenLimits.map((limit) => ({ ...meterOf(limit, null, who), countsTokens: true }))

/** Limits that differ only in `max` or their answer share a row, which must be changed once. */
const onePerRow = (meters: readonly Meter[]): Iterable<Meter> => new Map(meters.map((one) => [one.key, one])).values()

function usesOf(tx: Transaction, { limit, key }: Meter): Use[] {
  return (tx.get(key) ?? []).filter(([at]) => at > tx.now - (limit.per ?? Number.POSITIVE_INFINITY))
}

/** NaN for anything but a number that is zero or more: a negative or absent amount must not refill or dodge a budget. */
function amountOf({ sum }: Limit, args: JsonObject): number {
  const amount = sum === undefined ? 1 : args[sum]
  return typeof amount === 'number' && amount >= 0 ? amount : Number.NaN
}

/** The limits that a call would go over, by their answer. */
export type OverLimits = Readonly<Record<Limit['answer'], Reason[]>>

export function overLimits(tx: Transaction, meters: readonly Meter[], args: JsonObject): OverLimits {
  const over: OverLimits = { ask: [], deny: [] }
  for (const meter of meters) {
    const { limit } = meter
    const amount = amountOf(limit, args)
    if (limit.sum !== undefined && Number.isNaN(amount)) over.deny.push(because.badAmount(limit.sum, limit.rule))
    else if (usesOf(tx, meter).reduce((spent, [, used]) => add(spent, used), amount) > limit.max)
      over[limit.answer].push(meter.countsTokens ? because.overTokens(limit) : because.overLimit(limit))
  }
  return over
}

/** Uses that were counted while the clock was far ahead count as made now. Otherwise they would not refill until then. */
export function resetFutureUses(tx: Transaction, meters: readonly Meter[]): void {
  for (const meter of meters) {
    const { per } = meter.limit
    const uses = usesOf(tx, meter)
    if (!per || uses.every(([at]) => at <= tx.now + CLOCK_TOLERANCE_MS)) continue
    const reset = uses.map(([at, amount]): Use => [Math.min(at, tx.now), amount])
    tx.set(meter.key, reset, tx.now + per)
  }
}

export function charge(tx: Transaction, meters: readonly Meter[], args: JsonObject): void {
  for (const meter of onePerRow(meters)) {
    const { per } = meter.limit
    const slice = (at: number): number => (per ? Math.floor((at * SLICES) / per) : 0)
    const uses = usesOf(tx, meter)
    const latest = uses.at(-1)
    // In observe mode, a call starts even if its amount is no number.
    const amount = amountOf(meter.limit, args) || 0
    if (latest && slice(latest[0]) >= slice(tx.now))
      uses.splice(-1, 1, [Math.max(latest[0], tx.now), add(latest[1], amount)])
    else uses.push([tx.now, amount])
    tx.set(meter.key, uses, per ? tx.now + per : null)
  }
}

/** Takes back an amount that was charged at the time `chargedAt`, unless it has left the window. */
export function refund(tx: Transaction, meters: readonly Meter[], amount: number, chargedAt: number): void {
  for (const meter of onePerRow(meters)) {
    const { per } = meter.limit
    const uses = usesOf(tx, meter)
    const place = uses.findIndex(([at]) => at >= chargedAt)
    const use = uses[place]
    if (!use || (per && chargedAt <= tx.now - per)) continue
    tx.set(meter.key, uses.with(place, [use[0], Math.max(use[1] - amount, 0)]), per ? tx.now + per : null)
  }
}
