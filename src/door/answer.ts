// A person's answer to a waiting call. Only the application reaches this; nothing that a model writes does.

import { sleep } from '../base/deadline.ts'
import { messageOf } from '../base/error.ts'
import { canonical, type JsonObject } from '../base/json.ts'
import { requireKnown, requireName } from '../base/misuse.ts'
import type { Reason } from '../base/reason.ts'
import type { Origin } from '../policy/flow/index.ts'
import { describeRequirement, isSamePerson, qualifies, unmetRequirements } from '../policy/rules/approvers.ts'
import { readRoles } from '../policy/rules/profile.ts'
import type { ApproverRequirement } from '../policy/rules/types.ts'
import type { Sealed } from '../store/seal.ts'
import type { Key, Transaction } from '../store/transaction.ts'
import { copyArguments } from './call/attempt.ts'
import {
  approvalKey,
  approvalOf,
  callKeysOf,
  denied,
  endCall,
  eventOf,
  peekWaiting,
  readCallState,
  storeWaiting,
  type Waiting,
  waitingCalls,
} from './call/calls.ts'
import { type CoreFor, type Recheck, recheck } from './call/recheck.ts'
import { noteRefused } from './flow/learn.ts'
import type { Ledger } from './ledger.ts'
import { because, isTemporary } from './reasons.ts'
import { noteRejection, stateKey } from './state.ts'
import type { Answer, Answered, Approval, No, Yes } from './types.ts'

/** The parts of the latest answer that the log would mask. They are kept for as long as the call's result. */
type LastAnswer = Pick<Approval, 'summary'> & Pick<No, 'reason'> & { readonly editedTo?: JsonObject }

export const lastAnswerKey = (call: string): Key<Sealed<LastAnswer>> => `answer:${call}`

const LONGEST_REASON = 2000

function readYes(yes: Yes): Yes {
  requireName(yes?.by, '`by`, who approves,')
  requireKnown(yes, ['by', 'roles', 'revision', 'args', 'grant'], 'An approval')
  return { ...yes, roles: readRoles(yes.roles ?? []) }
}

export function readNo(no: No, verb: string): No {
  const by = requireName(no?.by, `\`by\`, who ${verb},`)
  return { by, reason: no.reason ? String(no.reason).slice(0, LONGEST_REASON) : undefined }
}

/** What an approver returned. Throws unless it is a clear yes or no. */
export function readAnswer(given: Answer | boolean): Answer {
  if (typeof given === 'boolean') return { approve: given, by: 'approver' }
  if (typeof given?.approve !== 'boolean')
    throw new TypeError('An approver returns true, false, nothing or { approve, by }')
  const { approve, ...answer } = given
  return approve ? { approve, ...readYes(answer) } : { approve, ...readNo(answer, 'rejects') }
}

async function answer(
  ledger: Ledger,
  id: string,
  work: (tx: Transaction, waiting: Waiting) => Answered,
): Promise<Answered> {
  const seen = await ledger.update([approvalKey(id)], (tx) => tx.get(approvalKey(id)))
  if (!seen) return { refused: because.noApproval }
  return ledger.update([...callKeysOf(id), lastAnswerKey(id), stateKey(seen.ticket), ...seen.choices], (tx) => {
    const known = readCallState(tx, id)
    if (known && 'waiting' in known) return work(tx, known.waiting)
    return {
      refused: known?.ended.ending.reasons[0]?.code === 'approval-expired' ? because.expired : because.noApproval,
    }
  })
}

const describeRequirements = (open: readonly ApproverRequirement[]): string =>
  open.map(describeRequirement).join(', and ')

function storeLastAnswer(tx: Transaction, waiting: Waiting, reason?: string): Answered {
  const approval = approvalOf(waiting)
  const key = lastAnswerKey(approval.id)
  tx.set(
    key,
    tx.seal(key, { summary: approval.summary, reason, ...(waiting.edited && { editedTo: waiting.args }) }),
    waiting.expiresAt + waiting.ticket.keep,
  )
  return { approval }
}

/** An approver's arguments, and what the door makes of them. */
interface Edit extends Recheck {
  readonly args: JsonObject
}

function refuseEdit(obstacles: readonly Reason[]): Answered | undefined {
  const problems = obstacles.filter((obstacle) => !isTemporary(obstacle))
  const message = `The edit is refused, and the call still waits. ${problems.map((one) => one.message).join(' ')}`
  return problems[0] && { refused: { ...problems[0], message }, problems }
}

async function readEdit(coreFor: CoreFor, waiting: Waiting | undefined, given: unknown): Promise<Edit | Answered> {
  let args: JsonObject
  try {
    args = copyArguments(given).args
  } catch (error) {
    const refused = because.notJson(messageOf(error))
    return { refused, problems: [refused] }
  }
  return { args, ...(waiting ? await recheck(coreFor, waiting, args) : { obstacles: [because.noApproval] }) }
}

/** An edit voids the earlier answers. It can add to those who must approve, and never takes any away. */
function withEdit(waiting: Waiting, { args, question }: Edit): Waiting {
  const { approvers = [], revision = 0 } = waiting
  const added = question?.approvers.filter(({ rule }) => !approvers.some((known) => known.rule === rule)) ?? []
  const isKept = ({ arg }: Origin): boolean => {
    const name = arg.replace(/[.[].*/s, '')
    return canonical(args[name] ?? null) === canonical(waiting.args[name] ?? null)
  }
  return {
    ...waiting,
    ...(question ?? { origins: waiting.origins.filter(isKept) }),
    args,
    given: args,
    approvers: [...approvers, ...added],
    signatures: [],
    edited: true,
    revision: revision + 1,
  }
}

/** The approval as it would be after this edit, or why `approve` would refuse the edit. It stores nothing. */
export async function checkEdit(ledger: Ledger, coreFor: CoreFor, id: string, args: JsonObject): Promise<Answered> {
  const waiting = await peekWaiting(ledger.store, id)
  if (!waiting) return { refused: because.noApproval }
  if (waiting.approved) return { refused: because.alreadyApproved }
  const edit = await readEdit(coreFor, waiting, args)
  if (!('args' in edit)) return edit
  if (canonical(edit.args) === canonical(waiting.args)) return { approval: approvalOf(waiting) }
  return refuseEdit(edit.obstacles) ?? { approval: approvalOf(withEdit(waiting, edit)) }
}

/** A yes counts only from someone whom the call's requirements name. Once they are all met, the call may run. */
export async function approve(ledger: Ledger, coreFor: CoreFor, id: string, yes: Yes): Promise<Answered> {
  const { by, roles = [], revision } = readYes(yes)
  const edit =
    yes.args === undefined ? undefined : await readEdit(coreFor, await peekWaiting(ledger.store, id), yes.args)
  if (edit && !('args' in edit)) return edit
  return answer(ledger, id, (tx, waiting) => {
    if (waiting.approved) return { refused: because.alreadyApproved }
    if (revision !== undefined && revision !== (waiting.revision ?? 0)) return { refused: because.editedMeanwhile }
    const changed = edit && canonical(edit.args) !== canonical(waiting.args) ? edit : undefined
    const current = changed ? withEdit(waiting, changed) : waiting
    const { ticket, signatures: earlier = [], edited = false } = current
    const open = unmetRequirements(waiting.approvers ?? [], earlier, ticket.user)
    if (earlier.some((one) => isSamePerson(one.by, by)))
      return { refused: because.approvedBefore(describeRequirements(open)) }
    if (open.length > 0 && !open.some((requirement) => qualifies(requirement, { by, roles }, ticket.user)))
      return { refused: because.notAnApprover(describeRequirements(open)) }
    const refusal = changed && refuseEdit(changed.obstacles)
    if (refusal) return refusal

    const signatures = [...earlier, { by, roles }]
    const stillOpen = unmetRequirements(current.approvers ?? [], signatures, ticket.user)
    const approved: Waiting = {
      ...current,
      signatures,
      approved: stillOpen.length === 0 ? { by, edited, grant: yes.grant === true } : undefined,
    }
    storeWaiting(tx, approved)
    // The original destinations are marked as refused. Those that the edit keeps are approved when the call starts.
    if (changed) noteRefused(tx, waiting.choices)
    const reasons = [
      changed ? because.edited : because.approved,
      ...(approved.approved?.grant ? [because.granted] : []),
    ]
    if (stillOpen.length > 0)
      reasons.splice(changed ? 1 : 0, 1, because.partlyApproved(describeRequirements(stillOpen)))
    tx.record(eventOf('approved', ticket, { by, reasons }))
    return storeLastAnswer(tx, approved)
  })
}

/** Also takes back an approval that has not been used yet. */
export async function reject(ledger: Ledger, id: string, no: No): Promise<Answered> {
  const { by, reason } = readNo(no, 'rejects')
  return answer(ledger, id, (tx, waiting) => {
    const { ticket, fingerprint, restored } = waiting
    endCall(tx, ticket, denied(because.rejected(reason)), { by, restored })
    // Asking wrote the state. If it is gone it was lost, and writing a fresh one would make the conversation trusted.
    if (tx.has(stateKey(ticket))) noteRejection(tx, stateKey(ticket), fingerprint)
    noteRefused(tx, waiting.choices)
    return storeLastAnswer(tx, waiting, reason)
  })
}

export interface WaitOptions {
  /** In milliseconds. Default: until the approval expires. */
  readonly timeout?: number | undefined
  readonly signal?: AbortSignal | undefined
}

const POLL_MS = 200

/** It polls, since a store has no way to call back. */
export async function answered(
  ledger: Ledger,
  id: string,
  { timeout = Infinity, signal }: WaitOptions = {},
): Promise<boolean> {
  const giveUp = performance.now() + timeout
  while (!signal?.aborted) {
    const waiting = await peekWaiting(ledger.store, id)
    if (!waiting || waiting.approved) return true
    if (performance.now() >= giveUp) break
    await sleep(Math.min(POLL_MS, giveUp - performance.now()))
  }
  return false
}

/** The calls that wait for an answer or, with `approved`, for their run. The oldest comes first. */
export async function listApprovals(ledger: Ledger, approved: boolean): Promise<Approval[]> {
  const open = (await waitingCalls(ledger.store)).filter((waiting) => Boolean(waiting.approved) === approved)
  return open.sort((a, b) => a.askedAt - b.askedAt).map(approvalOf)
}
