// The part of a decision that depends on the store. It runs in one transaction, so parallel calls cannot slip past it.
import type { JsonObject } from '../../base/json.ts'
import type { Reason } from '../../base/reason.ts'
import { type Decision, type Policy, weighRisk } from '../../policy/index.ts'
import { type Key, SECRET_KEY, type Transaction } from '../../store/transaction.ts'
import { because } from '../reasons.ts'
import { countRepeat, fingerprintOf, type State, stateKey, stateOf } from '../state.ts'
import { switchedOff, switchKeysOf } from '../switches.ts'
import {
  type Arguments,
  approvalKey,
  callKey,
  denied,
  type Ended,
  end,
  eventOf,
  keysOf,
  standing,
  type Ticket,
  type Waiting,
  wait,
} from './calls.ts'
import type { Checked, Passed } from './check.ts'
import { charge, type Meter, metersOf, overLimits } from './limits.ts'

/** A call, and all the rows that bear on it. */
export interface Case {
  readonly policy: Policy
  readonly ticket: Ticket
  readonly state: Key<State>
  readonly meters: readonly Meter[]
  readonly keys: readonly string[]
  /** The caller's. Once it aborts, the call does not start. */
  readonly signal?: AbortSignal | undefined
}

/** Leave to run. It exists only once its record is durable. */
export interface Start extends Arguments, Pick<Passed, 'tool'> {
  readonly reasons: readonly Reason[]
  readonly edited: boolean
}

export type Step = { readonly ended: Ended } | { readonly waiting: Waiting } | { readonly start: Start }

/** Time for a tool's end to be written after its time-out, before the call counts as lost. */
const GRACE_MS = 30_000

export function caseOf(policy: Policy, ticket: Ticket, signal?: AbortSignal): Case {
  const state = stateKey(ticket)
  const meters = metersOf(policy, ticket)
  const keys = [
    ...keysOf(ticket.call),
    SECRET_KEY,
    state,
    ...switchKeysOf(ticket.tool),
    ...meters.map((meter) => meter.key),
  ]
  return { policy, ticket, state, meters, keys, signal }
}

const argumentsIn = ({ args, given, restored }: Arguments): Arguments => ({ args, given, restored })

function obstacles(tx: Transaction, { ticket, meters, signal }: Case, args: JsonObject): Reason[] {
  if (signal?.aborted) return [because.cancelled]
  return [...switchedOff(tx, ticket.tool), ...overLimits(tx, meters, args)]
}

function start(tx: Transaction, { ticket, meters }: Case, leave: Start, by?: string): Step {
  charge(tx, meters, leave.args)
  const until = tx.now + leave.tool.entry.timeout + GRACE_MS
  tx.delete(approvalKey(ticket.call))
  tx.set(callKey(ticket.call), { running: ticket, until }, until)
  tx.record(eventOf('allowed', ticket, { ...leave, by }))
  return { start: leave }
}

/** What would happen to a call that passed its checks. It writes nothing. Denial comes before asking. */
export function judge(tx: Transaction, at: Case, { tool, args, asks, notes }: Passed, fingerprint: string): Decision {
  const state = stateOf(tx, at.state)
  const stops = state.rejected.includes(fingerprint) ? [because.alreadyRejected] : obstacles(tx, at, args)
  if (stops.length) return { decision: 'deny', reasons: stops, args }
  const risk = weighRisk(tool.entry, { untrusted: state.untrusted })
  if (risk.decision === 'allow' && !asks.length)
    return { decision: 'allow', reasons: [...risk.reasons, ...notes], args }
  return { decision: 'ask', reasons: [...(risk.decision === 'ask' ? risk.reasons : []), ...asks, ...notes], args }
}

/** Takes in a call from the model. A retry says where it stands, but is never asked about again if it would now be denied. */
export function admit(tx: Transaction, at: Case, checked: Checked): Step {
  const { ticket, policy } = at
  tx.requireSecret()
  const known = standing(tx, ticket.call)
  if (known && ('ended' in known || known.waiting.approved)) return known
  const details = argumentsIn(checked)
  if ('refusal' in checked) return { ended: end(tx, ticket, checked.refusal, details) }

  const { tool, args } = checked
  const fingerprint = fingerprintOf(ticket.tool, args)
  const { decision, reasons } = judge(tx, at, checked, fingerprint)
  if (decision === 'deny') return { ended: end(tx, ticket, denied(...reasons), details) }
  if (known) return known
  if (countRepeat(tx, at.state, fingerprint) > policy.repeats)
    return { ended: end(tx, ticket, denied(because.repeated(policy.repeats)), details) }
  if (decision === 'allow') return start(tx, at, { ...details, tool, reasons, edited: false })

  const expiresAt = tx.now + policy.approvals.expire
  const waiting: Waiting = {
    ...details,
    ticket,
    fingerprint,
    entry: tool.hash,
    reasons,
    askedAt: tx.now,
    expiresAt,
  }
  wait(tx, waiting)
  tx.record(eventOf('asked', ticket, { ...details, reasons }))
  return { waiting }
}

/** Uses up an approval whose arguments were just checked again. Of all who try at once, one gets to start. */
export function claim(tx: Transaction, at: Case, checked: Checked): Step {
  const { ticket } = at
  const known = standing(tx, ticket.call)
  if (!known || !('waiting' in known)) return known ?? { ended: end(tx, ticket, denied(because.noApproval)) }
  const { approved, entry, args } = known.waiting
  if (!approved) return known

  const details = argumentsIn(known.waiting)
  if ('refusal' in checked) return { ended: end(tx, ticket, checked.refusal, details) }
  const stops = entry === checked.tool.hash ? obstacles(tx, at, args) : [because.policyChanged]
  if (stops.length) return { ended: end(tx, ticket, denied(...stops), details) }
  const { by, edited } = approved
  const reasons = [edited ? because.edited : because.approved]
  return start(tx, at, { ...details, tool: checked.tool, args: checked.args, reasons, edited }, by)
}
