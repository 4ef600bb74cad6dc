// A call's life in the store: waiting (an approval), running, done. Each step writes its record in the same transaction.
import { digest } from '../base/digest.ts'
import type { Json, JsonObject } from '../base/json.ts'
import type { Reason } from '../base/reason.ts'
import { visible } from '../base/visible.ts'
import type { DoorEvent } from '../store/record.ts'
import type { Key, Transaction } from '../store/transaction.ts'
import { because } from './reasons.ts'
import type { Approval, Outcome, Who } from './types.ts'

/** One call, as its records name it. */
export interface Ticket extends Who {
  readonly call: string
  readonly id: string
  readonly tool: string
  readonly policy: string
  /** How long its outcome is kept for retries, in milliseconds. */
  readonly keep: number
}

/** The only place where raw arguments are stored. It goes as soon as the call starts or is refused. */
export interface Waiting {
  readonly ticket: Ticket
  readonly args: JsonObject
  /** Of what the model asked for, whatever a person has edited since. */
  readonly fingerprint: string
  /** The hash of the tool's policy entry when the question was put. */
  readonly entry: string
  readonly reasons: readonly Reason[]
  readonly askedAt: number
  readonly expiresAt: number
  readonly approved?: { readonly by: string; readonly edited: boolean }
}

/** How a call ended. */
export interface Ending {
  readonly status: 'ran' | 'failed' | 'denied'
  readonly reasons: readonly Reason[]
  readonly result?: Json
  readonly error?: string
  /** The arguments that ran, when a person changed them: the model must be told. */
  readonly editedTo?: JsonObject
}

type Stored =
  | { readonly running: Ticket; readonly until: number }
  | { readonly ending: Ending; readonly who: string; readonly id: string; readonly tool: string }

export const approvalKey = (call: string): Key<Waiting> => `approval:${call}`
export const callKey = (call: string): Key<Stored> => `call:${call}`
export const keysOf = (call: string): string[] => [approvalKey(call), callKey(call)]

/** A short, fixed-length name for a list of values. */
export const nameOf = (...parts: readonly unknown[]): string => digest(JSON.stringify(parts)).slice(0, 24)
export const nameOfWho = ({ user, conversation }: Who): string => nameOf(user, conversation)

/** A model chooses ids and the names of tools and arguments, and must not be able to flood the log with them. */
export const clipped = (name: string): string => name.slice(0, 200)

type Details = Pick<DoorEvent, 'args' | 'by'> & { readonly reasons: readonly Reason[] }

export function eventOf(event: DoorEvent['event'], about: Partial<Ticket>, details: Details): Omit<DoorEvent, 'at'> {
  const { user, conversation, policy } = about
  const [call, id, tool] = [about.call, about.id, about.tool].map((name) => name && clipped(name))
  const reasons = details.reasons.map(({ forModel, ...logged }) => logged)
  return { event, user, conversation, call, id, tool, ...details, reasons, policy }
}

function tellModel({ status, reasons, result, error, editedTo }: Ending): string {
  const why = reasons.map((reason) => reason.forModel).join(' ')
  if (status === 'denied') return `Nothing ran. ${why}`
  const edit = editedTo ? `A person changed the arguments to ${JSON.stringify(editedTo)}.\n` : ''
  if (result !== undefined) return edit + (typeof result === 'string' ? result : JSON.stringify(result))
  return edit + (error ? `${why} ${error}` : why)
}

export function outcomeOf({ id, tool }: Pick<Ticket, 'id' | 'tool'>, ending: Ending): Outcome {
  const { status, reasons, result = null, error } = ending
  const shared = { id, tool, reasons, forModel: tellModel(ending), ...(error !== undefined && { error }) }
  return status === 'ran' ? { status, ...shared, result } : { status, ...shared }
}

export function approvalOf({ ticket, args, reasons, askedAt, expiresAt }: Waiting): Approval {
  return {
    id: ticket.call,
    user: ticket.user,
    conversation: ticket.conversation,
    tool: ticket.tool,
    args,
    display: JSON.stringify(args, null, 2).split('\n').map(visible).join('\n'),
    reasons,
    askedAt: new Date(askedAt).toISOString(),
    expiresAt: new Date(expiresAt).toISOString(),
  }
}

export function pendingOutcome(waiting: Waiting): Outcome {
  const { id, tool } = waiting.ticket
  const forModel = 'Nothing ran yet: this call waits for a person to approve it. Do not send it again; tell the user.'
  return { status: 'pending', id, tool, reasons: waiting.reasons, forModel, approval: approvalOf(waiting) }
}

/** Gives a call its one result. */
export function end(tx: Transaction, ticket: Ticket, ending: Ending, details: Omit<Details, 'reasons'> = {}): Outcome {
  tx.delete(approvalKey(ticket.call))
  const stored = { ending, who: nameOfWho(ticket), id: ticket.id, tool: ticket.tool }
  tx.set(callKey(ticket.call), stored, tx.now + ticket.keep)
  tx.record(eventOf(ending.status, ticket, { ...details, reasons: ending.reasons }))
  return outcomeOf(ticket, ending)
}

export const denied = (...reasons: readonly Reason[]): Ending => ({ status: 'denied', reasons })
export const UNKNOWN: Ending = { status: 'failed', reasons: [because.unknown] }

/** Where a call that is already known stands. */
export type Standing = { readonly who: string } & ({ readonly outcome: Outcome } | { readonly waiting: Waiting })

/** Looks a call up, ending it if its time has run out: so no answer depends on a sweep having been by. */
export function standing(tx: Transaction, call: string): Standing | undefined {
  const waiting = tx.get(approvalKey(call))
  if (waiting) {
    const who = nameOfWho(waiting.ticket)
    return tx.now < waiting.expiresAt
      ? { who, waiting }
      : { who, outcome: end(tx, waiting.ticket, denied(because.expired)) }
  }
  const stored = tx.get(callKey(call))
  if (!stored) return undefined
  if ('ending' in stored) return { who: stored.who, outcome: outcomeOf(stored, stored.ending) }
  const { running, until } = stored
  return { who: nameOfWho(running), outcome: tx.now < until ? outcomeOf(running, UNKNOWN) : end(tx, running, UNKNOWN) }
}

/** Drops an old result. A call that started leaves a mark for good, so that it can never start again. */
export function forgetResult(tx: Transaction, call: string): boolean {
  const stored = tx.get(callKey(call))
  if (!stored || !('ending' in stored)) return false
  const { status } = stored.ending
  if (status === 'denied') tx.delete(callKey(call))
  else tx.set(callKey(call), { ...stored, ending: { status, reasons: [because.resultExpired] } })
  return true
}
