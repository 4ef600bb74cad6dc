// Puts a waiting call to the door's approver, who answers there and then.
import { Timeout, untilAborted, withTimeout } from '../../base/deadline.ts'
import { messageOf } from '../../base/error.ts'
import type { JsonObject } from '../../base/json.ts'
import { approve, checkEdit, readAnswer, reject } from '../answer.ts'
import { because } from '../reasons.ts'
import type { Answer, Approver } from '../types.ts'
import type { Attempt } from './attempt.ts'
import {
  approvalOf,
  type CallState,
  callKeysOf,
  denied,
  type Ending,
  endCall,
  readCallState,
  type Waiting,
} from './calls.ts'

/** Gives nothing if the approver leaves the call for later or the door closes, and an ending if asking failed. */
async function callApprover(
  { core, signal: cancel }: Attempt,
  approver: Approver,
  waiting: Waiting,
): Promise<Answer | Ending | undefined> {
  const closing = new AbortController()
  core.inFlight.questions.add(closing)
  try {
    const given = await withTimeout(waiting.expiresAt - core.ledger.store.now(), (expiry) => {
      const signal = AbortSignal.any([expiry.signal, closing.signal, ...(cancel ? [cancel] : [])])
      const context = {
        signal,
        checkEdit: (args: JsonObject) => checkEdit(core.ledger, () => core, waiting.ticket.call, args),
      }
      return untilAborted(signal, Promise.resolve(approver(approvalOf(waiting), context)))
    })
    return given === undefined ? undefined : readAnswer(given)
  } catch (error) {
    if (cancel?.aborted) return denied(because.cancelled)
    if (closing.signal.aborted) return undefined
    if (error instanceof Timeout) return denied(because.expired)
    return { ...denied(because.approverFailed), error: messageOf(error) }
  } finally {
    core.inFlight.questions.delete(closing)
  }
}

/** Gives an ending if the answer holds an edit that cannot be used. */
async function recordAnswer(
  { core, ticket }: Attempt,
  { approve: yes, ...answer }: Answer,
): Promise<Ending | undefined> {
  const done = await (yes
    ? approve(core.ledger, () => core, ticket.call, answer)
    : reject(core.ledger, ticket.call, answer))
  return 'refused' in done && done.problems ? denied(...done.problems) : undefined
}

/** Gives where the call stands afterwards. The store has the last word, since another process may have answered first. */
export async function askApprover(attempt: Attempt, waiting: Waiting): Promise<CallState> {
  const { approver, ledger, inFlight } = attempt.core
  if (!approver || waiting.approved || inFlight.closed) return { waiting }
  const answer = await callApprover(attempt, approver, waiting)
  const failure = answer && 'approve' in answer ? await recordAnswer(attempt, answer) : answer
  const { ticket, restored } = waiting
  return ledger.update(callKeysOf(ticket.call), (tx) => {
    const known = readCallState(tx, ticket.call)
    if (known && !(failure && 'waiting' in known)) return known
    return endCall(tx, ticket, { restored, ...(failure ?? denied(because.noApproval)) })
  })
}
