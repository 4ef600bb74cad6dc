// A call's life in the store: waiting (an approval), running, done. Each step writes its record in the same transaction.

import type { Json, JsonObject } from '../../base/json.ts'
import type { Reason } from '../../base/reason.ts'
import { visible } from '../../base/visible.ts'
import type { Origin } from '../../policy/flow/index.ts'
import { type Signature, unmetRequirements } from '../../policy/rules/approvers.ts'
import type { ApproverRequirement, RuleRecord } from '../../policy/rules/types.ts'
import { type SummarySettings, summarize } from '../../policy/summary.ts'
import type { JsonSchema } from '../../schema/index.ts'
import type { DoorEvent } from '../../store/record.ts'
import { type Sealed, unseal } from '../../store/seal.ts'
import { CLOCK_TOLERANCE_MS, type Store } from '../../store/store.ts'
import { type Key, type Transaction, valuesOf } from '../../store/transaction.ts'
import { knownValuesOf, type Restored } from '../mask/arguments.ts'
import { knownMask } from '../mask/known.ts'
import type { LoggedArguments } from '../mask/log.ts'
import { mapStrings } from '../mask/strings.ts'
import { nameOfWho } from '../names.ts'
import { because } from '../reasons.ts'
import type { Approval, Who } from '../types.ts'
import { sealLabels, unsealLabels, type WithSealedLabels } from './labels.ts'

/** What identifies a call, in the store and in the log. */
export interface Ticket extends Omit<Who, 'profile'> {
  /** Doorward's id for the call, and for its approval. It is the same on every retry and server: see `ticketOf`. */
  readonly call: string
  /** The id that the model or the application gave it. */
  readonly id: string
  readonly tool: string
  /** The hash of the policy in force. */
  readonly policy: string
  /** How long its outcome is kept for retries, in milliseconds. */
  readonly keep: number
  /** The same for the calls of one model message, which were written before any of their results was read. */
  readonly batch?: string | undefined
  /** Where its caller will run it. */
  readonly cwd?: string | undefined
}

/** A call's final arguments, and what they were made from. */
export interface Arguments {
  readonly args: JsonObject
  /** As the model, or a person who edited them, wrote them: with their placeholders. */
  readonly given: JsonObject
  readonly restored: readonly Restored[]
  /** Set if the door has a finder. See logged.ts. */
  readonly logged?: LoggedArguments | undefined
}

/** The tool as the asking process has it, so that any other process can word the call and check an edit. */
interface Definition extends SummarySettings {
  /** The hash of its policy entry alone, and the file that holds it. */
  readonly entry: string
  readonly file?: string | undefined
  readonly schema: JsonSchema
  /** The schema is the tool's own, so the policy's `args` only narrows it. */
  readonly ownSchema: boolean
}

/** The only place where a call's arguments are stored. It goes as soon as the call starts or is refused. */
export interface Waiting extends Omit<Arguments, 'logged'> {
  readonly ticket: Ticket
  /** The fingerprint of the model's original call, even if a person has edited it since. */
  readonly fingerprint: string
  /** The hash of the tool's policy entry and schema when the question was put. */
  readonly entry: string
  /** The arguments were read with a schema of the tool's own, so the policy need not list them all. */
  readonly ownSchema?: boolean
  readonly reasons: readonly Reason[]
  readonly origins: readonly Origin[]
  /** The keys of the rows for its destinations and objects. A rejection is recorded in them. */
  readonly choices: readonly string[]
  readonly askedAt: number
  readonly expiresAt: number
  /** The user's roles and session when the call was made. The rules read them again just before the run. */
  readonly profile?: Who['profile']
  readonly records?: readonly RuleRecord[]
  /** Who must approve. With none, one yes from anyone is enough. */
  readonly approvers?: readonly ApproverRequirement[]
  /** Who has said yes to the arguments as they now are. */
  readonly signatures?: readonly Signature[]
  readonly definition?: Definition
  /** The user's latest words, for the approvers to read. */
  readonly request?: readonly string[]
  /** How often the arguments were edited. A yes that names another revision is refused. */
  readonly revision?: number
  /** An approver changed the arguments. */
  readonly edited?: boolean
  /** Set once everyone who must approve has done so. `by` is the last of them. */
  readonly approved?: { readonly by: string; readonly edited: boolean; readonly grant: boolean } | undefined
}

/** A call that has started. */
export interface Running extends Pick<Ending, 'reasons' | 'restored' | 'logged' | 'editedTo'> {
  readonly ticket: Ticket
  /**
   * Set if the caller asks a person itself. Its report then means that the person agreed to these destinations and
   * objects.
   */
  readonly asked?: { readonly by: string; readonly choices: readonly string[] } | undefined
  /** The rows of the records that it has locked. */
  readonly locks?: readonly string[]
}

/** How a call ended. */
export interface Ending {
  readonly status: 'ran' | 'failed' | 'denied'
  readonly reasons: readonly Reason[]
  readonly result?: Json
  /** The keys of the rows that hold a large result. The call's own row then leaves `result` out. */
  readonly pieces?: readonly string[]
  readonly error?: string | undefined
  /** The arguments that ran, when a person changed them: the model must be told. */
  readonly editedTo?: JsonObject
  /** The values that were restored into the arguments. The result or the error may repeat them. */
  readonly restored?: readonly Restored[]
  readonly logged?: Pick<LoggedArguments, 'found'> | undefined
}

/** An ending, under the id and tool name that the call came with. */
export interface Ended extends Pick<Ticket, 'id' | 'tool'> {
  readonly ending: Ending
}

/** The state of a call that is not about to run. */
export type CallState = { readonly ended: Ended } | { readonly waiting: Waiting }

/** The fields that expiry needs are not encrypted, so that the row can expire even if the secret is lost. */
interface StoredWaiting extends Pick<Waiting, 'expiresAt' | 'choices'> {
  readonly ticket: WithSealedLabels<Ticket>
  readonly sealed: Sealed<Waiting>
}

type StoredCall =
  | { readonly running: WithSealedLabels<Ticket>; readonly until: number }
  | WithSealedLabels<Pick<Ending, 'status'> & { readonly who: string; readonly sealed?: Sealed<Ending> }>

export const approvalKey = (call: string): Key<StoredWaiting> => `approval:${call}`
export const callKey = (call: string): Key<StoredCall> => `call:${call}`
export const callKeysOf = (call: string): string[] => [approvalKey(call), callKey(call)]

interface EventDetails extends Pick<DoorEvent, 'by' | 'feature'>, Partial<Arguments> {
  readonly reasons: readonly Reason[]
}

/**
 * The arguments to log. A restored value keeps its placeholder, since the log's redactor might not recognise it out of
 * context.
 */
export function argumentsToLog({ args, given, restored = [] }: Partial<Arguments>): JsonObject | undefined {
  return given && restored.length > 0 ? mapStrings(given, knownMask(knownValuesOf(restored))) : args
}

/** The ledger masks what it can recognise. Restored values, and those that the finder found, are masked here. */
export function eventOf(
  event: DoorEvent['event'],
  about: Partial<Ticket>,
  details: EventDetails,
): Omit<DoorEvent, 'at'> {
  const { user, conversation, call, id, tool, policy } = about
  const { by, feature, logged, restored = [] } = details
  const mask = knownMask(knownValuesOf(restored).concat(logged?.found ?? []))
  const args = logged ? logged.args : argumentsToLog(details)
  const reasons = details.reasons.map(({ forModel, ...logged }) => ({ ...logged, message: mask(logged.message) }))
  return { event, user, conversation, call, id, tool, feature, ...(args && { args }), reasons, by, policy }
}

export function approvalOf(waiting: Waiting): Approval {
  const { ticket, args, reasons, origins, askedAt, expiresAt, approved } = waiting
  const { records = [], approvers = [], signatures = approved ? [{ by: approved.by, roles: [] }] : [] } = waiting
  return {
    id: ticket.call,
    summary: summarize({ ...ticket, args, records }, waiting.definition),
    request: waiting.request ?? [],
    revision: waiting.revision ?? 0,
    user: ticket.user,
    conversation: ticket.conversation,
    tool: ticket.tool,
    args,
    display: JSON.stringify(args, null, 2).split('\n').map(visible).join('\n'),
    reasons,
    ...(ticket.cwd !== undefined && { cwd: ticket.cwd }),
    origins,
    records,
    approvers: unmetRequirements(approvers, signatures, ticket.user),
    approvedBy: signatures.map(({ by }) => by),
    approved: approved !== undefined,
    askedAt: new Date(askedAt).toISOString(),
    expiresAt: new Date(expiresAt).toISOString(),
  }
}

export function storeWaiting(tx: Transaction, waiting: Waiting): void {
  const { ticket, expiresAt, choices } = waiting
  const key = approvalKey(ticket.call)
  tx.set(
    key,
    { ticket: sealLabels(tx, ticket.call, ticket), expiresAt, choices, sealed: tx.seal(key, waiting) },
    expiresAt,
  )
}

/** Ends a call: stores its outcome for retries, deletes its approval and logs the end. */
export function endCall(
  tx: Transaction,
  ticket: Ticket,
  last: Ending,
  details: Omit<EventDetails, 'reasons'> = {},
): CallState {
  const { id, tool } = ticket
  const key = callKey(ticket.call)
  const { logged = details.logged, ...kept } = last
  const ending = { restored: details.restored ?? [], ...kept }
  const { status, reasons, restored } = ending
  tx.delete(approvalKey(ticket.call))
  const { result, ...withoutResult } = ending
  const sealed = tx.seal<Ending>(key, ending.pieces ? withoutResult : ending)
  tx.set(key, sealLabels(tx, ticket.call, { who: nameOfWho(ticket), id, tool, status, sealed }), tx.now + ticket.keep)
  tx.record(eventOf(status, ticket, { ...details, restored, logged, reasons }))
  return { ended: { id, tool, ending } }
}

export const denied = (...reasons: readonly Reason[]): Ending => ({ status: 'denied', reasons })
export const UNKNOWN_ENDING: Ending = { status: 'failed', reasons: [because.unknown] }

/** The waiting call, unless it has expired. An expired one is not decrypted, so that a lost secret leaves nothing stuck. */
function stillWaiting({ expiresAt }: StoredWaiting, now: number, decrypt: () => Waiting): Waiting | undefined {
  const waiting = now < expiresAt ? decrypt() : undefined
  // A question that was opened while the clock was far ahead would otherwise stay open for as long as the clock was wrong.
  return waiting && waiting.askedAt <= now + CLOCK_TOLERANCE_MS ? waiting : undefined
}

/** The calls that wait for a person or for their run, outside any transaction. With no `call`, it gives them all. */
export async function waitingCalls(store: Store, call = ''): Promise<Waiting[]> {
  const rows = await valuesOf(store, approvalKey(call))
  return rows.flatMap(
    (row) => stillWaiting(row, store.now(), () => unseal(store, approvalKey(row.ticket.call), row.sealed)) ?? [],
  )
}

export const peekWaiting = async (store: Store, call: string): Promise<Waiting | undefined> =>
  (await waitingCalls(store, call)).find(({ ticket }) => ticket.call === call)

/** Reads a call's state, and ends the call if it has expired. So no answer depends on when the last cleanup ran. */
export function readCallState(tx: Transaction, call: string): (CallState & { readonly who: string }) | undefined {
  const open = tx.get(approvalKey(call))
  if (open) {
    const who = nameOfWho(open.ticket)
    const waiting = stillWaiting(open, tx.now, () => tx.unseal(approvalKey(call), open.sealed))
    return waiting
      ? { who, waiting }
      : { who, ...endCall(tx, unsealLabels(tx, call, open.ticket), denied(because.expired)) }
  }
  const stored = tx.get(callKey(call))
  if (!stored) return undefined
  if ('running' in stored) {
    const [running, until] = [unsealLabels(tx, call, stored.running), stored.until]
    const who = nameOfWho(running)
    return tx.now < until
      ? { who, ended: { ...running, ending: UNKNOWN_ENDING } }
      : { who, ...endCall(tx, running, UNKNOWN_ENDING) }
  }
  const { who, id, tool, status, sealed } = unsealLabels(tx, call, stored)
  const ending = sealed ? tx.unseal(callKey(call), sealed) : { status, reasons: [because.resultExpired] }
  return { who, ended: { id, tool, ending } }
}

/** Drops an old result. A call that started leaves a mark for good, so that it can never start again. */
export function forgetResult(tx: Transaction, call: string): boolean {
  const stored = tx.get(callKey(call))
  if (!stored || 'running' in stored) return false
  const { sealed, ...mark } = stored
  if (mark.status === 'denied') tx.delete(callKey(call))
  else tx.set(callKey(call), mark)
  return true
}
