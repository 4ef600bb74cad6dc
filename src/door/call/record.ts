// Step 5 of a call's path: records how the call ended, whether the door ran the tool or its caller did.

import { messageOf } from '../../base/error.ts'
import { MAX_LENGTH } from '../../base/json.ts'
import type { Transaction } from '../../store/transaction.ts'
import type { Core } from '../core.ts'
import { FlowState } from '../flow/flow-state.ts'
import { factsOfResult, noteApproved, type ResultFacts } from '../flow/learn.ts'
import { because } from '../reasons.ts'
import { UNTRUSTED_AND_PRIVATE } from '../state.ts'
import type { Outcome, Report, Who } from '../types.ts'
import { type Attempt, readCall, textOf, ticketOf } from './attempt.ts'
import {
  type CallState,
  callKeysOf,
  denied,
  type Ending,
  endCall,
  eventOf,
  type Running,
  type Ticket,
  UNKNOWN_ENDING,
} from './calls.ts'
import { failClosed, unrecorded } from './failure.ts'
import { handleKey, runningUnder, takeFromHandle } from './handles.ts'
import { History } from './history.ts'
import { storeLargeResult } from './large-result.ts'
import { unlock } from './lookups.ts'
import { maskOutcome, plainOutcome } from './outcome.ts'
import { readResult } from './result.ts'

export function endingOf({ result, error }: Report, running: Running): Ending {
  const { reasons, asked, restored = [], logged, editedTo } = running
  const read = readResult(result)
  const ending = { restored, logged, ...(editedTo && { editedTo }) }
  if (error !== undefined && error !== null) {
    const failure = { reasons: [because.toolFailed], error: messageOf(error).slice(0, MAX_LENGTH) }
    return { ...ending, status: 'failed', ...failure, ...(result !== undefined && 'result' in read && read) }
  }
  if ('dropped' in read) return { ...ending, status: 'ran', reasons: [read.dropped] }
  return { ...ending, status: 'ran', reasons: asked ? [because.approved] : reasons, ...read }
}

/** The rows and the work of the transaction that ends a running call. */
function endTransaction(core: Core, running: Running, ending: Ending): [string[], (tx: Transaction) => CallState] {
  const { ticket, asked, locks = [] } = running
  const flowState = new FlowState(core, ticket)
  const history = new History(flowState, core.policy)
  const mayStillRun = ending.reasons.some(({ code }) => code === 'timeout')
  const entry = core.policy.tool(ticket.tool)
  // A tool may have left the policy since its call started.
  const facts: ResultFacts = entry
    ? factsOfResult(flowState, entry, ending.result ?? null, ticket.batch)
    : { keys: flowState.keys, apply: (tx) => flowState.change(tx, UNTRUSTED_AND_PRIVATE) }
  const work = (tx: Transaction): CallState => {
    if (asked) {
      noteApproved(tx, flowState, asked.choices, ticket.tool)
      tx.record(eventOf('approved', ticket, { by: asked.by, reasons: [because.approved] }))
    }
    // In the same transaction as the result, so the model never reads one that the door has not counted.
    facts.apply(tx)
    history.addEnding(tx, ticket, ending, mayStillRun ? 'unknown' : ending.status)
    if (!mayStillRun) unlock(tx, locks, ticket.call)
    return endCall(tx, ticket, ending)
  }
  return [
    callKeysOf(ticket.call).concat(facts.keys, history.endingKeys(ticket.tool), locks, asked?.choices ?? []),
    work,
  ]
}

/** Records how a call that the door ran has ended, and gives its outcome. It never rejects. */
export async function recordEnd({ core, ticket }: Attempt, running: Running, ending: Ending): Promise<Outcome> {
  try {
    const stored = await storeLargeResult(core.ledger, ending, ticket.keep)
    return await maskOutcome(core, ticket, await core.ledger.update(...endTransaction(core, running, stored)))
  } catch (error) {
    return unrecorded(core, ticket, UNKNOWN_ENDING, error)
  }
}

/** The second half of `run`, for a caller that ran the tool itself. */
export function report(core: Core, who: Who, handle: string, reported: Report = {}): Promise<Outcome> {
  const about = { ...ticketOf(core, who, readCall(core.parts, { id: handle, tool: '' })), call: textOf(handle) }
  const key = handleKey(core, who, about.call)
  return failClosed(core, about, async () => {
    let ticket: Ticket = about
    try {
      // Another report may take the newest call first. An older one under the same handle is then next.
      for (;;) {
        const running = (await core.ledger.read([key], (tx) => runningUnder(tx, key))).at(-1)
        if (!running) return plainOutcome({ ...about, ending: denied(because.notStarted) })
        ticket = running.ticket
        const ending = await storeLargeResult(core.ledger, endingOf(reported, running), ticket.keep)
        const [keys, finish] = endTransaction(core, running, ending)
        const ended = await core.ledger.update([key, ...keys], (tx) => takeFromHandle(tx, key, ticket) && finish(tx))
        if (ended) return await maskOutcome(core, ticket, ended)
      }
    } catch (error) {
      // Never a denial: the caller has run the tool, so the model must not hear that nothing ran.
      return unrecorded(core, ticket, UNKNOWN_ENDING, error)
    }
  })
}
