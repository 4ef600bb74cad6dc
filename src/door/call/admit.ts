// The part of a decision that depends on the store. It runs in one transaction, so parallel calls cannot slip past it.
import type { JsonObject } from '../../base/json.ts'
import type { Reason } from '../../base/reason.ts'
import { choicesOf, type Flow, flowOf, originsOf, subjectsOf } from '../../policy/flow/index.ts'
import { type Decision, type Policy, weighRisk } from '../../policy/index.ts'
import { SECRET_KEY, type Transaction } from '../../store/transaction.ts'
import type { Core } from '../core.ts'
import { grant, noteApproved, spend } from '../flow/learn.ts'
import { Memory } from '../flow/memory.ts'
import { because } from '../reasons.ts'
import { countRepeat, fingerprintOf, stateOf } from '../state.ts'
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
import { type HeldKey, hold, type Started } from './held.ts'
import { charge, type Meter, metersOf, overLimits } from './limits.ts'

/** A call, and all the rows that bear on it. */
export interface Case {
  readonly policy: Policy
  readonly ticket: Ticket
  readonly memory: Memory
  readonly meters: readonly Meter[]
  readonly keys: readonly string[]
  /** The caller's. Once it aborts, the call does not start. */
  readonly signal?: AbortSignal | undefined
  /** The caller's too, for the tool. */
  readonly extra?: unknown
  /** No question may be opened. */
  readonly proposed?: boolean | undefined
  /** The caller runs the tool itself. */
  readonly outside?: { readonly handle: string; readonly key: HeldKey; readonly asker: string | undefined } | undefined
}

/** Leave to run. It exists only once its record is durable. */
export interface Start extends Arguments, Pick<Passed, 'tool'> {
  readonly started: Started
}

/** Why a call may start. */
type Grounds = Arguments & Pick<Started, 'reasons' | 'asked'> & { readonly edited?: boolean; readonly by?: string }

export type Step = { readonly ended: Ended } | { readonly waiting: Waiting } | { readonly start: Start }

/** Time for a tool's end to be written after its time-out, before the call counts as lost. */
const GRACE_MS = 30_000

export function caseOf(core: Core, ticket: Ticket, signal?: AbortSignal): Case {
  const { policy } = core
  const memory = new Memory(core, ticket)
  const meters = metersOf(policy, ticket)
  const keys = [
    ...keysOf(ticket.call),
    SECRET_KEY,
    ...memory.keys,
    ...switchKeysOf(ticket.tool),
    ...meters.map((meter) => meter.key),
  ]
  return { policy, ticket, memory, meters, keys, signal }
}

/** A call that passed its checks, as the flow rules see it, and the rows of what is known of its values. */
interface Traced extends Passed {
  readonly flow: Flow
  readonly facts: ReadonlySet<string>
}

type Judged = Traced | Exclude<Checked, Passed>

/** Adds to a checked call what its transaction needs, and gives the keys for that. */
export function prepare({ memory, keys, outside }: Case, checked: Checked): [keys: readonly string[], call: Judged] {
  if ('refusal' in checked) return [keys, checked]
  const flow = flowOf(checked.tool.entry, checked.args)
  const facts = new Set(subjectsOf(flow).map((subject) => memory.fact(subject)))
  return [[...keys, ...facts, ...(outside ? [outside.key] : [])], { ...checked, flow, facts }]
}

const knownOf = (tx: Transaction, { memory, ticket }: Case, { facts }: Traced): ReturnType<Memory['knowledge']> =>
  memory.knowledge(tx, facts, ticket.batch)

const choiceKeys = ({ memory }: Case, { flow }: Traced): string[] => choicesOf(flow).map((one) => memory.fact(one))

const argumentsIn = ({ args, given, restored }: Arguments): Arguments => ({ args, given, restored })

function obstacles(tx: Transaction, { ticket, meters, signal }: Case, args: JsonObject): Reason[] {
  if (signal?.aborted) return [because.cancelled]
  return [...switchedOff(tx, ticket.tool), ...overLimits(tx, meters, args)]
}

function start(tx: Transaction, at: Case, call: Traced, grounds: Grounds): Step {
  const { ticket, meters, memory, outside } = at
  const { args, restored, reasons, asked, edited, by } = grounds
  const known = knownOf(tx, at, call)
  const started = { ticket, reasons, restored, asked, ...(edited && { editedTo: structuredClone(args) }) }
  spend(tx, memory, call.flow, known, known.untrusted && by === undefined && !asked)
  charge(tx, meters, args)
  const until = tx.now + call.tool.entry.timeout + GRACE_MS + (asked ? at.policy.approvals.expire : 0)
  tx.delete(approvalKey(ticket.call))
  tx.set(callKey(ticket.call), { running: ticket, until }, until)
  if (outside) hold(tx, outside.key, started, until)
  tx.record(eventOf(asked ? 'asked' : 'allowed', ticket, grounds))
  return { start: { ...argumentsIn(grounds), tool: call.tool, started } }
}

/** What would happen to a call that passed its checks. It writes nothing. Denial comes before asking. */
export function judge(tx: Transaction, at: Case, call: Judged, fingerprint?: string): Decision {
  if ('refusal' in call) return { decision: 'deny', reasons: call.refusal.reasons, args: call.args }
  const { flow, args, asks, notes } = call
  const state = stateOf(tx, at.memory.state)
  const rejected =
    state.rejected.length > 0 && state.rejected.includes(fingerprint ?? fingerprintOf(at.ticket.tool, args))
  const stops = rejected ? [because.alreadyRejected] : obstacles(tx, at, args)
  if (stops.length) return { decision: 'deny', reasons: stops, args }
  const known = knownOf(tx, at, call)
  const risk = weighRisk(flow, { untrusted: known.untrusted, known })
  if (risk.decision === 'allow' && !asks.length)
    return { decision: 'allow', reasons: [...risk.reasons, ...notes], args }
  return { decision: 'ask', reasons: [...(risk.decision === 'ask' ? risk.reasons : []), ...asks, ...notes], args }
}

/** Takes in a call from the model. A retry says where it stands, but is never asked about again if it would now be denied. */
export function admit(tx: Transaction, at: Case, checked: Judged): Step {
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
  // Before any other write to the state, which would hide that it was lost.
  if (!tx.has(at.memory.state)) at.memory.change(tx, {})
  if (countRepeat(tx, at.memory.state, fingerprint) > policy.repeats)
    return { ended: end(tx, ticket, denied(because.repeated(policy.repeats)), details) }
  if (decision === 'allow') return start(tx, at, checked, { ...details, reasons })
  if (at.proposed) return { ended: end(tx, ticket, denied(because.notAsked), details) }
  const by = at.outside?.asker
  if (by) return start(tx, at, checked, { ...details, reasons, asked: { by, choices: choiceKeys(at, checked) } })

  const expiresAt = tx.now + policy.approvals.expire
  const waiting: Waiting = {
    ...details,
    ticket,
    fingerprint,
    entry: tool.hash,
    reasons,
    origins: originsOf(checked.flow, knownOf(tx, at, checked)),
    choices: choiceKeys(at, checked),
    askedAt: tx.now,
    expiresAt,
  }
  wait(tx, waiting)
  tx.record(eventOf('asked', ticket, { ...details, reasons }))
  return { waiting }
}

/** Uses up an approval whose arguments were just checked again. Of all who try at once, one gets to start. */
export function claim(tx: Transaction, at: Case, checked: Judged): Step {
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
  noteApproved(tx, at.memory, choiceKeys(at, checked), ticket.tool)
  if (approved.grant) grant(tx, at.memory, ticket.tool)
  return start(tx, at, checked, { ...details, args: checked.args, reasons, edited, by })
}
