// The one path that every call takes: check, decide, enforce, run, record. Each step has a file of that name.
// The functions in submit.ts are the ways onto this path. They differ only in where they stop.
import type { Outcome } from '../types.ts'
import { askApprover } from './approver.ts'
import type { Attempt } from './attempt.ts'
import { type CallState, UNKNOWN_ENDING } from './calls.ts'
import { type Checked, checkApproved } from './check.ts'
import { enforce, type Permit } from './enforce.ts'
import { maskOutcome } from './outcome.ts'
import { recordEnd } from './record.ts'
import { runTool } from './run.ts'

/** Decides on a checked call and enforces the decision. If that opens a question, the door's approver gets it. */
export async function admit(attempt: Attempt, checked: Checked): Promise<CallState | Permit> {
  let state = await enforce(attempt, checked)
  if ('waiting' in state && !attempt.proposed) state = await askApprover(attempt, state.waiting)
  if ('waiting' in state && !state.waiting.approved) attempt.core.upkeep.wakeAt(state.waiting.expiresAt)
  return attempt.questionOnly ? state : useApproval(attempt, state)
}

/** An approved call is checked and decided a second time, now with the arguments that the person approved. */
export async function useApproval(attempt: Attempt, state: CallState | Permit): Promise<CallState | Permit> {
  if (!('waiting' in state) || !state.waiting.approved) return state
  return enforce(attempt, await checkApproved(attempt, state.waiting))
}

/** Runs the tool and records its end if there is a permit. Otherwise it gives the outcome that the call already has. */
export function complete(attempt: Attempt, state: CallState | Permit): Promise<Outcome> {
  const { core, ticket } = attempt
  const { tools } = core.inFlight
  if (!('running' in state)) {
    // The store cannot say how a running call will end, but the process that runs it can wait and see.
    const isRunning = 'ended' in state && state.ended.ending === UNKNOWN_ENDING
    return (isRunning && tools.get(ticket.call)) || maskOutcome(core, ticket, state)
  }
  const outcome = runTool(attempt, state)
    .then((ending) => recordEnd(attempt, state.running, ending))
    .finally(() => tools.delete(ticket.call))
  tools.set(ticket.call, outcome)
  return outcome
}
