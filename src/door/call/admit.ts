// The transactions that let a call start. Each decides and writes in one step, so parallel calls cannot slip past it.
import { originsOf } from '../../policy/flow/index.ts'
import { type Key, SECRET_KEY, type Transaction } from '../../store/transaction.ts'
import { grant, noteApproved, spend } from '../flow/learn.ts'
import { because } from '../reasons.ts'
import { countRepeat } from '../state.ts'
import { type Attempt, askedKey, type ParsedCall } from './attempt.ts'
import {
  type Arguments,
  approvalKey,
  callKey,
  denied,
  end,
  eventOf,
  keysOf,
  type Running,
  type Standing,
  standing,
  type Waiting,
  wait,
} from './calls.ts'
import type { Checked, Passed, Refused } from './check.ts'
import { handleKey, hold } from './handles.ts'
import { Judge } from './judge.ts'
import { charge } from './limits.ts'

/** Permission to run a tool. It exists only once its record is durable. */
export interface Permit extends Pick<Passed, 'tool' | 'args'> {
  readonly running: Running
}

export type Step = Standing | Permit

/** Why a call may start, and with what. */
type Grounds = Arguments & Pick<Running, 'reasons' | 'asked'> & { readonly edited?: boolean; readonly by?: string }

/** Time for a tool's end to be written after its time-out, before the call counts as lost. */
const GRACE_MS = 30_000

const argumentsIn = ({ args, given, restored }: Arguments): Arguments => ({ args, given, restored })

const judgeFor = ({ core, ticket }: Attempt, checked: Checked): Judge | Refused =>
  'refusal' in checked ? checked : new Judge(core, ticket, checked)

function keysFor({ core, ticket, external, handle = ticket.call }: Attempt, judge: Judge | Refused): string[] {
  const keys = [...keysOf(ticket.call), SECRET_KEY]
  if ('refusal' in judge) return keys
  return [...keys, ...judge.keys, ...(external ? [handleKey(core, ticket, handle)] : [])]
}

function start(tx: Transaction, attempt: Attempt, judge: Judge, grounds: Grounds): Permit {
  const { core, ticket, external, handle = ticket.call } = attempt
  const { tool, args, flow } = judge.call
  const { restored, reasons, asked, edited, by } = grounds
  const known = judge.known(tx)
  const running = { ticket, reasons, restored, asked, ...(edited && { editedTo: structuredClone(args) }) }
  spend(tx, judge.memory, flow, known, known.untrusted && by === undefined && !asked)
  charge(tx, judge.meters, args)
  const until = tx.now + tool.entry.timeout + GRACE_MS + (asked ? core.policy.approvals.expire : 0)
  tx.delete(approvalKey(ticket.call))
  tx.set(callKey(ticket.call), { running: ticket, until }, until)
  if (external) hold(tx, handleKey(core, ticket, handle), running, until)
  tx.record(eventOf(asked ? 'asked' : 'allowed', ticket, grounds))
  return { tool, args, running }
}

function ask(tx: Transaction, { core, ticket }: Attempt, judge: Judge, grounds: Grounds): Standing {
  const waiting: Waiting = {
    ...grounds,
    ticket,
    fingerprint: judge.fingerprint,
    entry: judge.call.tool.hash,
    origins: originsOf(judge.call.flow, judge.known(tx)),
    choices: judge.choices,
    askedAt: tx.now,
    expiresAt: tx.now + core.policy.approvals.expire,
  }
  wait(tx, waiting)
  tx.record(eventOf('asked', ticket, grounds))
  return { waiting }
}

/** `waits` is the open question about this same call, if there is one. */
function actOnDecision(tx: Transaction, attempt: Attempt, judge: Judge, waits: Standing | undefined): Step {
  const { core, ticket, signal, proposed, asker } = attempt
  const { decision, reasons } = judge.decide(tx, signal)
  const grounds = { ...argumentsIn(judge.call), reasons }
  if (decision === 'deny') return end(tx, ticket, denied(...reasons), grounds)
  if (waits) return waits
  // Before any other write to the state, which would hide that it was lost.
  if (!tx.has(judge.memory.state)) judge.memory.change(tx, {})
  const { repeats } = core.policy
  if (countRepeat(tx, judge.memory.state, judge.fingerprint) > repeats)
    return end(tx, ticket, denied(because.repeated(repeats)), grounds)
  if (decision === 'allow') return start(tx, attempt, judge, grounds)
  if (proposed) return end(tx, ticket, denied(because.notAsked), grounds)
  if (asker) return start(tx, attempt, judge, { ...grounds, asked: { by: asker, choices: judge.choices } })
  return ask(tx, attempt, judge, grounds)
}

/** A retry says where it stands, but is never asked about again if it would now be denied. */
function takeIn(tx: Transaction, attempt: Attempt, judge: Judge | Refused, asked: Key<string>): Step {
  const { ticket } = attempt
  tx.requireSecret()
  const known = standing(tx, ticket.call)
  if (known && ('ended' in known || known.waiting.approved)) return known
  if ('refusal' in judge) return end(tx, ticket, judge.refusal, argumentsIn(judge))
  const step = actOnDecision(tx, attempt, judge, known)
  if ('waiting' in step) tx.set(asked, ticket.id, step.waiting.expiresAt)
  return step
}

/** Denies a call from the model, lets it start, or makes it wait for a person. */
export function admit(attempt: Attempt, input: ParsedCall, checked: Checked): Promise<Step> {
  const { core, ticket } = attempt
  const judge = judgeFor(attempt, checked)
  const asked = askedKey(core, ticket, input)
  return core.ledger.update([...keysFor(attempt, judge), asked], (tx) => takeIn(tx, attempt, judge, asked))
}

/** As `admit`, but a call that needs no person is left alone. */
export function admitToAsk(attempt: Attempt, input: ParsedCall, passed: Passed): Promise<Step | undefined> {
  const { core, ticket, signal } = attempt
  const judge = new Judge(core, ticket, passed)
  const asked = askedKey(core, ticket, input)
  return core.ledger.update([...keysFor(attempt, judge), asked], (tx) =>
    judge.decide(tx, signal).decision === 'ask' ? takeIn(tx, attempt, judge, asked) : undefined,
  )
}

/** Uses up an approval whose arguments were just checked again. Of all who try at once, one gets to start. */
export function claim(attempt: Attempt, checked: Checked): Promise<Step> {
  const { core, ticket, signal } = attempt
  const judge = judgeFor(attempt, checked)
  return core.ledger.update(keysFor(attempt, judge), (tx) => {
    const known = standing(tx, ticket.call)
    if (!known) return end(tx, ticket, denied(because.noApproval))
    if ('ended' in known || !known.waiting.approved) return known

    const { by, edited, grant: granted } = known.waiting.approved
    const approved = argumentsIn(known.waiting)
    if ('refusal' in judge) return end(tx, ticket, judge.refusal, approved)
    const obstacles =
      known.waiting.entry === judge.call.tool.hash ? judge.obstacles(tx, signal) : [because.policyChanged]
    if (obstacles.length > 0) return end(tx, ticket, denied(...obstacles), approved)
    noteApproved(tx, judge.memory, judge.choices, ticket.tool)
    if (granted) grant(tx, judge.memory, ticket.tool)
    const reasons = [edited ? because.edited : because.approved]
    return start(tx, attempt, judge, { ...approved, args: judge.call.args, reasons, edited, by })
  })
}
