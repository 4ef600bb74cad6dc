// The ways onto a call's path (path.ts). None of them decides anything.

import type { Reason } from '../../base/reason.ts'
import type { Decision } from '../../policy/index.ts'
import { observes, withWould } from '../../policy/mode.ts'
import type { Transaction } from '../../store/transaction.ts'
import type { Core } from '../core.ts'
import { isSecret, typeOf } from '../mask/placeholder.ts'
import { nameOfWho } from '../names.ts'
import { because } from '../reasons.ts'
import type { Call, Outcome, Proposal, RunAllOptions, RunOptions, Started, StartOptions, Who } from '../types.ts'
import {
  type Attempt,
  type AttemptOptions,
  attemptAt,
  type ParsedCall,
  readCall,
  rejoin,
  textOf,
  ticketOf,
} from './attempt.ts'
import { callKeysOf, denied, readCallState } from './calls.ts'
import { checkCall, type Passed } from './check.ts'
import { decideCall } from './decide.ts'
import { denyForNow, NO_QUESTION } from './enforce.ts'
import { CallRows } from './facts.ts'
import { failClosed } from './failure.ts'
import type { Unfetched } from './lookups.ts'
import { admit, complete, useApproval } from './path.ts'

const DENIED_IN_OBSERVE_MODE = ['disabled', 'closed', 'store-failed', 'invalid-call']

/** Reads and names a call, and hands it to `steps`. Whatever they throw becomes a denial. */
function submit<Result>(
  core: Core,
  who: Who,
  call: Call,
  options: AttemptOptions,
  steps: (attempt: Attempt, input: ParsedCall) => Promise<Result>,
): Promise<Result | Outcome> {
  const input = readCall(core.parts, call)
  const attempt = attemptAt(core, who, input, options)
  return failClosed(core, attempt.ticket, async () =>
    steps(options.rejoin ? await rejoin(attempt, input) : attempt, input),
  )
}

/** The whole path. A retry that arrives while the first attempt is under way in this process shares its outcome. */
export function run(core: Core, who: Who, call: Call, options: AttemptOptions = {}): Promise<Outcome> {
  const { calls } = core.inFlight
  return submit(core, who, call, options, (attempt, input) => {
    const name = attempt.ticket.call
    const outcome =
      calls.get(name) ??
      checkCall(attempt, input)
        .then(async (checked) => complete(attempt, await admit(attempt, checked)))
        .finally(() => calls.delete(name))
    calls.set(name, outcome)
    return outcome
  })
}

/** `run` for each call of one model message. A later call may count on an earlier one, as "delete it" does on "back it up". */
export async function runAll(
  core: Core,
  who: Who,
  calls: readonly Call[],
  { signal, independent }: RunAllOptions = {},
): Promise<Outcome[]> {
  const isSafe = (tool: unknown): boolean => core.policy.tool(textOf(tool))?.risk === 'safe'
  const batch = crypto.randomUUID()
  const outcomes: Outcome[] = []
  const missed: Outcome[] = []
  for (const call of calls) {
    // One lookup that went wrong stops no other lookup.
    const skip = missed.some(({ status, tool }) => status === 'pending' || !isSafe(tool) || !isSafe(call?.tool))
    const outcome = await run(core, who, call, { signal, batch, skip })
    outcomes.push(outcome)
    if (outcome.status !== 'ran' && !independent && !observes(core.policy)) missed.push(outcome)
  }
  return outcomes
}

/** Stops before the run, and hands the permit to the caller. Retries share nothing: only one caller may get the permit. */
export function start(core: Core, who: Who, call: Call, options: StartOptions): Promise<Started | Outcome> {
  return submit(core, who, call, { ...options, external: true }, async (attempt, input): Promise<Started | Outcome> => {
    const state = await admit(attempt, await checkCall(attempt, input))
    if (!('running' in state)) return complete(attempt, state)
    const { ticket, reasons, asked } = state.running
    const { handle = ticket.call } = attempt
    return { status: 'started', id: ticket.id, tool: ticket.tool, args: state.args, handle, reasons, mustAsk: !!asked }
  })
}

/** Joins the path at a stored call. `call` is what a client sent back with the approval, if it did. */
export function resume(core: Core, who: Who, approval: string, call?: Call, signal?: AbortSignal): Promise<Outcome> {
  const sent = ticketOf(core, who, readCall(core.parts, call ?? { id: approval, tool: '' }))
  const claimed = { core, signal, profile: who.profile, ticket: { ...sent, call: textOf(approval) } }
  const name = claimed.ticket.call
  return failClosed(core, claimed.ticket, async () => {
    const state = await core.ledger.read(callKeysOf(name), (tx) => {
      const stored = readCallState(tx, name)
      if (stored?.who === nameOfWho(who) && (!call || sent.call === name)) return stored
      // A forged message must not use up or cancel the real approval.
      return denyForNow(tx, claimed, denied(stored ? because.mismatch : because.noApproval))
    })
    const attempt =
      'waiting' in state ? { ...claimed, ticket: { ...state.waiting.ticket, policy: sent.policy } } : claimed
    return complete(attempt, await useApproval(attempt, state))
  })
}

/** Stops after the decision, so it stores and records nothing. In observe mode it still gives the policy's decision. */
export async function preview(core: Core, who: Who, call: Call): Promise<Decision> {
  const decided = await decideOnly(core, who, call)
  const stands = !observes(core.policy) || decided.reasons.some(({ code }) => DENIED_IN_OBSERVE_MODE.includes(code))
  return stands ? decided : { ...decided, reasons: withWould(decided.decision, decided.reasons) }
}

async function decideOnly(core: Core, who: Who, call: Call): Promise<Decision> {
  const checked = await checkCall(
    { core, ticket: who, profile: who.profile, external: true },
    readCall(core.parts, call),
  )
  const deny = (...reasons: readonly Reason[]): Decision => ({ decision: 'deny', reasons, args: checked.args })
  if (core.inFlight.closed) return deny(because.closed)
  if ('refusal' in checked) return deny(...checked.refusal.reasons)
  try {
    const rows = new CallRows(core, who, checked)
    const decide = (tx: Transaction): Decision | Unfetched => {
      const decided = decideCall(checked, rows.read(tx))
      return (
        rows.lookups.needed(tx, decided) ?? { decision: decided.decision, reasons: decided.reasons, args: decided.args }
      )
    }
    return await rows.lookups.untilFetched(
      () => core.ledger.read(rows.keys, decide),
      ({ reasons }) => deny(...reasons),
    )
  } catch (error) {
    return deny(because.storeFailed(core.masker.error(error)))
  }
}

/** Whether the final arguments hold a value that the host must not show. */
function holdsHiddenValue({ policy }: Core, { restored }: Passed): boolean {
  const types = restored.map(({ placeholder }) => typeOf(placeholder))
  return types.some((type) => isSecret(type) || policy.guards[0]?.output.redact.includes(type))
}

/** Stops at the question, if the call needs one. Whatever else is wrong with it, a broken store too, shows when it is run. */
export async function propose(
  core: Core,
  who: Who,
  call: Call,
  { signal, needsApproval }: RunOptions = {},
): Promise<Proposal> {
  const input = readCall(core.parts, call)
  const checked = await checkCall({ core, ticket: who, profile: who.profile, external: true, needsApproval }, input)
  const unasked = { call: { ...call, id: input.id, args: checked.given }, args: checked.args, waits: false }
  if ('refusal' in checked) return unasked
  // The approval goes by what the person is shown, so a change to that is another call.
  // A framework that applies its own rule already holds the call, so that one stays as it is.
  const shown =
    needsApproval || holdsHiddenValue(core, checked)
      ? unasked.call
      : { id: input.id, tool: input.tool, args: checked.args }
  const state = await submit(core, who, shown, { signal, questionOnly: true }, (attempt) => admit(attempt, checked))
  if ('status' in state || ('ended' in state && state.ended.ending === NO_QUESTION)) return unasked
  return { ...unasked, call: shown, waits: 'waiting' in state && !state.waiting.approved }
}
