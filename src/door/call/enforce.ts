// Step 3 of a call's path: one transaction reads the call's state, gets the decision, and stores what follows from it.
//
// This is why a call runs at most once. A tool runs only with a `Permit`, and only `startCall` below makes one. In the
// same transaction, it deletes the approval and marks the call as started. A store lets one transaction at a time change
// a row, on whichever server, so whoever comes second finds the mark and gets no permit. The mark is never removed. So
// after a crash between the permit and the tool's end, the call fails as `outcome-unknown` and does not run again.
//
// It is also the one place where `mode: observe` lets a call start that the decision would have stopped.

import { canonical } from '../../base/json.ts'
import { originsOf } from '../../policy/flow/index.ts'
import { observes, withWould } from '../../policy/mode.ts'
import { recordsToShow } from '../../policy/rules/apply.ts'
import { unmetRequirements } from '../../policy/rules/approvers.ts'
import { summarySettingsOf } from '../../policy/summary.ts'
import { SECRET_KEY, type Transaction } from '../../store/transaction.ts'
import { grant, noteApproved, spend } from '../flow/learn.ts'
import { latestRequest } from '../flow/request.ts'
import { because } from '../reasons.ts'
import { countRepeat } from '../state.ts'
import type { Attempt } from './attempt.ts'
import {
  type Arguments,
  approvalKey,
  type CallState,
  callKey,
  callKeysOf,
  denied,
  type Ending,
  endCall,
  eventOf,
  type Running,
  readCallState,
  storeWaiting,
  type Waiting,
} from './calls.ts'
import type { Checked, Passed, Refused } from './check.ts'
import { type CallDecision, decideCall, lacksOnlyRecords, type StoredFacts } from './decide.ts'
import { CallRows } from './facts.ts'
import { handleKey, storeUnderHandle } from './handles.ts'
import { sealLabels } from './labels.ts'
import { charge, resetFutureUses } from './limits.ts'
import { withLogged } from './logged.ts'
import type { Unfetched } from './lookups.ts'
import { asObserved } from './observe.ts'

/** Permission to run a tool once. The caller gets it only after its record is durable. */
export interface Permit extends Pick<Passed, 'tool' | 'args' | 'profile'> {
  readonly running: Running
}

/** A decision, with the rows that it was made from and what they held. */
interface Decided extends CallDecision {
  readonly rows: CallRows
  readonly facts: StoredFacts
}

/** The time that a tool's end may take to be written after its time-out, before the call counts as lost. */
const GRACE_MS = 30_000

/** What `questionOnly` gives for a call that needs no question. It is neither stored nor recorded. */
export const NO_QUESTION: Ending = denied()

const argumentsIn = ({ args, given, restored, logged }: Arguments): Arguments => ({ args, given, restored, logged })

/** `asked` is set when the caller will ask a person itself, and run the tool only if they agree. */
function startCall(tx: Transaction, attempt: Attempt, decided: Decided, asked?: Running['asked']): Permit {
  const { rows, facts, reasons, rules } = decided
  const { core, ticket, external, handle = ticket.call } = attempt
  const { tool, args, flow, restored, logged, approval, profile } = rows.call
  const until = tx.now + tool.entry.timeout + GRACE_MS + (asked ? core.policy.approvals.expire : 0)
  const locks = tool.entry.risk === 'safe' || observes(core.policy) ? [] : rows.lookups.lock(tx, ticket.call, until)
  const running = {
    ticket,
    reasons,
    restored,
    logged: logged && { found: logged.found },
    asked,
    locks,
    ...(approval?.edited && { editedTo: structuredClone(args) }),
  }
  tx.delete(approvalKey(ticket.call))
  tx.set(callKey(ticket.call), { running: sealLabels(tx, ticket.call, ticket), until }, until)
  if (external) storeUnderHandle(tx, handleKey(core, ticket, handle), running, until)

  if (approval) noteApproved(tx, rows.flowState, rows.choices, ticket.tool)
  if (approval?.grant) grant(tx, rows.flowState, ticket.tool)
  spend(
    tx,
    rows.flowState,
    flow,
    facts.known,
    facts.known.untrusted && !approval && decided.decision === 'allow' && rules.allowing.length === 0,
  )
  rows.history.addCall(tx, ticket, args)
  charge(tx, rows.meters, args)
  tx.record(eventOf(asked ? 'asked' : 'allowed', ticket, { ...argumentsIn(rows.call), reasons, by: approval?.by }))
  return { tool, args: rows.call.asWritten ?? args, profile, running }
}

/** Whether the user who asked can answer the question alone. */
const isForUser = ({ ticket: { user } }: Attempt, { rows, approvers }: Decided): boolean =>
  unmetRequirements(approvers, [{ by: user, roles: rows.call.profile?.roles ?? [] }], user).length === 0

/** `earlier` is an approval that no longer suffices. The people who gave it need not answer again. */
function openQuestion(tx: Transaction, attempt: Attempt, decided: Decided, earlier?: Waiting): CallState {
  const { core, ticket, questionKey } = attempt
  const { rows, facts, reasons, rules, approvers } = decided
  const { expire, expireForOthers } = core.policy.approvals
  const { tool, args, given, restored, logged } = rows.call
  const records = recordsToShow(rules)
  const waiting: Waiting = {
    args,
    given,
    restored,
    reasons,
    ticket,
    profile: rows.call.profile,
    records,
    approvers,
    signatures: earlier?.signatures ?? [],
    edited: earlier?.edited ?? false,
    revision: earlier?.revision ?? 0,
    request: earlier?.request ?? latestRequest(tx, rows.flowState),
    definition: {
      ...summarySettingsOf(tool.entry, args),
      entry: tool.entry.hash,
      file: core.policy.file,
      schema: tool.definition.parameters,
      ownSchema: tool.validate !== undefined,
    },
    fingerprint: earlier?.fingerprint ?? rows.fingerprint,
    entry: tool.hash,
    ownSchema: Boolean(rows.call.tool.validate),
    origins: originsOf(rows.call.flow, facts.known, { records, attributes: rows.call.profile?.attributes }),
    choices: rows.choices,
    askedAt: tx.now,
    expiresAt: tx.now + (isForUser(attempt, decided) ? expire : expireForOthers),
  }
  storeWaiting(tx, waiting)
  if (questionKey) tx.set(questionKey, { id: tx.seal(questionKey, ticket.id) }, waiting.expiresAt)
  tx.record(eventOf('asked', ticket, { ...waiting, logged }))
  return { waiting }
}

/** Denies this attempt and stores nothing but the record, so a later attempt can still run the call or use its approval. */
export function denyForNow(tx: Transaction, { ticket }: Attempt, ending: Ending, args?: Arguments): CallState {
  tx.record(eventOf('denied', ticket, { ...args, reasons: ending.reasons }))
  return { ended: { ...ticket, ending } }
}

/** Counts the call, and says whether the model has now made it too often in a row. */
function isLoop(tx: Transaction, { core }: Attempt, { flowState, fingerprint }: CallRows): boolean {
  // This comes before any other write to the state, which would hide that the state was lost.
  if (!tx.has(flowState.stateKey)) flowState.change(tx, {})
  return countRepeat(tx, flowState.stateKey, fingerprint) > core.policy.repeats
}

/**
 * Starts the call whatever the decision, which goes on record. Only an operator's switch stops it. Nobody is asked, so
 * nothing counts as approved if the policy is later enforced.
 */
function startObserved(tx: Transaction, attempt: Attempt, decided: Decided): CallState | Permit {
  const { core, ticket, signal, questionOnly } = attempt
  const { rows, facts } = decided
  if (questionOnly) return { ended: { ...ticket, ending: NO_QUESTION } }
  const obstacles = signal?.aborted ? [because.cancelled] : facts.switchedOff
  if (obstacles.length > 0) return endCall(tx, ticket, denied(...obstacles), argumentsIn(rows.call))
  const repeats = decided.decision !== 'deny' && isLoop(tx, attempt, rows)
  const decision = repeats ? 'deny' : decided.decision
  const reasons = repeats ? [because.repeated(core.policy.repeats)] : decided.reasons
  return startCall(tx, attempt, { ...decided, decision, reasons: withWould(decision, reasons) })
}

/** `waiting` is the open or approved question about this call, if there is one. */
function actOnDecision(
  tx: Transaction,
  attempt: Attempt,
  rows: CallRows,
  waiting?: Waiting,
): CallState | Permit | Unfetched {
  const { core, ticket, signal, proposed, asker, questionOnly } = attempt
  const deny = (...reasons: Ending['reasons']): CallState =>
    endCall(tx, ticket, denied(...reasons), argumentsIn(rows.call))
  resetFutureUses(tx, rows.meters)
  const facts = rows.read(tx)
  const decided = { rows, facts, ...decideCall(rows.call, facts) }
  const { decision, reasons } = decided
  const unfetched = rows.lookups.needed(tx, decided)
  if (unfetched) return unfetched

  // A question from before the mode was switched still gets its answer.
  if (observes(core.policy) && !waiting) return startObserved(tx, attempt, decided)
  if (questionOnly && (decision !== 'ask' || signal?.aborted)) return { ended: { ...ticket, ending: NO_QUESTION } }
  if (signal?.aborted) return deny(because.cancelled)
  if (lacksOnlyRecords(decided)) return denyForNow(tx, attempt, denied(...reasons), argumentsIn(rows.call))
  if (decision === 'deny') return deny(...reasons)
  if (rows.call.approval)
    return decision === 'allow' ? startCall(tx, attempt, decided) : openQuestion(tx, attempt, decided, waiting)
  if (waiting) return { waiting }
  if (isLoop(tx, attempt, rows)) return deny(because.repeated(core.policy.repeats))
  if (decision === 'allow') return startCall(tx, attempt, decided)
  if (proposed) return deny(because.notAsked)
  if (asker && isForUser(attempt, decided)) return startCall(tx, attempt, decided, { by: asker, choices: rows.choices })
  return openQuestion(tx, attempt, decided)
}

function keysFor({ core, ticket, external, questionKey, handle = ticket.call }: Attempt): string[] {
  const keys = [...callKeysOf(ticket.call), SECRET_KEY]
  if (external) keys.push(handleKey(core, ticket, handle))
  if (questionKey) keys.push(questionKey)
  return keys
}

/**
 * An approval covers the arguments that the approvers saw, so only a check of exactly those can use it. A retry's check
 * cannot, and nor can one that began before an approver edited them.
 */
function isCurrent({ approval }: Checked, { approved, args }: Waiting): boolean {
  return approval && approved ? canonical(approval.args) === canonical(args) : !approval && !approved
}

function transaction(attempt: Attempt, rows: CallRows | Refused): Promise<CallState | Permit | Unfetched> {
  const { core, ticket } = attempt
  const checked = 'refusal' in rows ? rows : rows.call
  return core.ledger.update([...keysFor(attempt), ...('keys' in rows ? rows.keys : [])], (tx) => {
    tx.requireSecret()
    const stored = readCallState(tx, ticket.call)
    // A call that has started or ended only ever gives its outcome again.
    if (stored && 'ended' in stored) return stored
    if ('refusal' in rows && rows.forNow) return denyForNow(tx, attempt, rows.refusal, argumentsIn(rows))

    const waiting = stored?.waiting
    if (checked.approval && !waiting) return endCall(tx, ticket, denied(because.noApproval))
    if (waiting && !isCurrent(checked, waiting)) return { waiting }

    if ('refusal' in rows) return endCall(tx, ticket, rows.refusal, argumentsIn(rows))
    return actOnDecision(tx, attempt, rows, waiting)
  })
}

/** Gives a permit, or else where the call stands: it has ended, or it waits for a person. */
export async function enforce(attempt: Attempt, given: Checked): Promise<CallState | Permit> {
  const { policy, parts } = attempt.core
  let checked = observes(policy) ? await asObserved(attempt, given) : given
  if (parts.redactForLogWithFinder) checked = await withLogged(attempt, checked, parts.redactForLogWithFinder)
  const refuse = (refused: Refused): Promise<CallState> => transaction(attempt, refused) as Promise<CallState>
  if ('refusal' in checked) return refuse(checked)
  const rows = new CallRows(attempt.core, attempt.ticket, checked)
  return rows.lookups.untilFetched(
    () => transaction(attempt, rows),
    (refusal) =>
      checked.asWritten ? enforce(attempt, { ...checked, refusal }) : refuse({ ...checked, refusal, forNow: true }),
  )
}
