// What becomes of a request when the store fails or the door is closed.
import { beforeClosing, type Core } from '../core.ts'
import { because } from '../reasons.ts'
import type { Outcome } from '../types.ts'
import { denied, type Ending, eventOf, type Ticket } from './calls.ts'
import { plainOutcome } from './outcome.ts'

/** The log cannot take this outcome, so the listener at least hears of it. */
export function unrecorded({ ledger, masker }: Core, ticket: Ticket, ending: Ending, error: unknown): Outcome {
  const reasons = [...ending.reasons, because.unrecorded(masker.error(error))]
  ledger.announce(eventOf(ending.status, ticket, { reasons }))
  return plainOutcome({ ...ticket, ending: { ...ending, reasons } })
}

/** Every request on a call goes through this. A failure becomes a denial, and closing the door waits for it. */
export async function failClosed<T>(core: Core, ticket: Ticket, work: () => Promise<T>): Promise<T | Outcome> {
  if (core.inFlight.closed) return plainOutcome({ ...ticket, ending: denied(because.closed) })
  core.upkeep.nudge()
  const request = work().catch((error) => unrecorded(core, ticket, denied(), error))
  return beforeClosing(core, request)
}
