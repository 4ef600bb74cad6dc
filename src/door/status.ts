// The current status of a call, for its approvers. The store's rows say how far it has got, and the log says who
// answered.
import { isObject, type JsonObject } from '../base/json.ts'
import type { Reason } from '../base/reason.ts'
import { summarize } from '../policy/summary.ts'
import type { JsonSchema } from '../schema/index.ts'
import { readRecords } from '../store/log.ts'
import type { AuditRecord } from '../store/record.ts'
import { lastAnswerKey } from './answer.ts'
import { approvalOf, callKey, callKeysOf, readCallState } from './call/calls.ts'
import { type CoreFor, recheck } from './call/recheck.ts'
import type { Ledger } from './ledger.ts'
import { hasReason } from './reasons.ts'
import type { Approval } from './types.ts'

/** One person's answer. `edited` is a yes to arguments that they changed, which voids the answers before it. */
export interface GivenAnswer {
  readonly by: string
  readonly at: string
  readonly answer: 'approved' | 'edited' | 'rejected'
  /** Why they rejected it, if they said. */
  readonly reason?: string | undefined
}

export interface CallStatus extends Pick<Approval, 'id' | 'user' | 'conversation' | 'tool' | 'summary'> {
  /** `approved` has every yes and has not started. `denied` was stopped by the policy, a limit or a switch. */
  readonly status: 'waiting' | 'approved' | 'running' | 'ran' | 'failed' | 'rejected' | 'expired' | 'denied'
  /** What the tool gets or got. Once the call has started or ended, unedited ones are the log's: masked and clipped. */
  readonly args: JsonObject
  /** Oldest first. */
  readonly answers: readonly GivenAnswer[]
  /** Why it was denied or failed. */
  readonly reasons: readonly Omit<Reason, 'forModel'>[]
  /** What the tool threw, masked as in the log. */
  readonly error?: string | undefined
  /** What would stop the call if it ran now. */
  readonly obstacles: readonly Reason[]
  /** With a grant, a later call like this one would raise fewer questions. */
  readonly grantHelps: boolean
  /** Until the call starts or ends. */
  readonly approval?: Approval
  /** The JSON Schema of the arguments, for an edit. */
  readonly schema?: JsonSchema | undefined
}

/** A call that is tried again and again leaves a record each time. */
const MOST_RECORDS = 200

function answerIn(record: AuditRecord, reason: string | undefined): GivenAnswer[] {
  const { event, by, at } = record
  if (by === undefined) return []
  if (event === 'approved') return [{ by, at, answer: hasReason(record, 'edited') ? 'edited' : 'approved' }]
  return event === 'denied' && hasReason(record, 'rejected') ? [{ by, at, answer: 'rejected', reason }] : []
}

function statusOfEnd(event: string, ending: Pick<AuditRecord, 'reasons'>): CallStatus['status'] {
  if (event === 'ran' || event === 'failed') return event
  if (hasReason(ending, 'rejected')) return 'rejected'
  return hasReason(ending, 'approval-expired') ? 'expired' : 'denied'
}

/** Gives nothing if neither the rows nor the log know the call. */
export async function callStatus(ledger: Ledger, coreFor: CoreFor, id: string): Promise<CallStatus | undefined> {
  const { state, running, last } = await ledger.update([...callKeysOf(id), lastAnswerKey(id)], (tx) => {
    const state = readCallState(tx, id)
    const sealed = tx.get(lastAnswerKey(id))
    return {
      state,
      running: 'running' in (tx.get(callKey(id)) ?? {}),
      last: sealed && tx.unseal(lastAnswerKey(id), sealed),
    }
  })
  const records: AuditRecord[] = []
  // A damaged record must not keep anyone from answering. Verifying the log reports it.
  for await (const record of readRecords(ledger.store, { call: id, last: MOST_RECORDS }, () => {})) records.push(record)
  const answers = records.flatMap((record) => answerIn(record, last?.reason))

  if (state && 'waiting' in state) {
    const approval = approvalOf(state.waiting)
    const { user, conversation, tool, summary, args, approved } = approval
    const { obstacles, grantHelps = false } = await recheck(coreFor, state.waiting)
    const open = { answers, reasons: [], obstacles, grantHelps, approval, schema: state.waiting.definition?.schema }
    return { id, status: approved ? 'approved' : 'waiting', user, conversation, tool, summary, args, ...open }
  }

  const logged = records.findLast(({ event }) => event === 'ran' || event === 'failed' || event === 'denied')
  const ending = state?.ended.ending ?? (logged && { status: logged.event, reasons: logged.reasons ?? [] })
  if (!ending) return undefined
  const { user = '', conversation = '', tool = state?.ended.tool ?? '' } = records[0] ?? {}
  const error = state?.ended.ending.error
  const loggedArgs = records.findLast(({ args }) => args !== undefined)?.args
  const args = last?.editedTo ?? (isObject(loggedArgs) ? (loggedArgs as JsonObject) : {})
  const status = running ? 'running' : statusOfEnd(ending.status, ending)
  // The log's sentences are masked, and outlive the call's row.
  const reasons = status === 'denied' || status === 'failed' ? (logged?.reasons ?? []) : []
  const summary = last?.summary ?? summarize({ tool, user, args })
  const ended = { answers, reasons, error: error && ledger.maskSentence(error), obstacles: [], grantHelps: false }
  return { id, status, user, conversation, tool, summary, args, ...ended }
}
