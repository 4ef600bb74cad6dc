// A person's answer to a waiting call. Only the application reaches this; nothing that a model writes does.
import { DoorwardError, messageOf } from '../base/error.ts'
import { canonical, type JsonObject } from '../base/json.ts'
import type { Reason } from '../base/reason.ts'
import { unseal } from '../store/seal.ts'
import { type Transaction, valuesOf } from '../store/transaction.ts'
import { approvalKey, approvalOf, denied, end, eventOf, keysOf, standing, type Waiting, wait } from './call/calls.ts'
import { copyArguments } from './call/check.ts'
import type { Ledger } from './ledger.ts'
import { because } from './reasons.ts'
import { noteRejection, stateKey } from './state.ts'
import type { Approval, No, Yes } from './types.ts'

export type Answered = { readonly approval: Approval } | { readonly refused: Reason }

export function requireName(value: unknown, what: string): string {
  if (typeof value === 'string' && value.trim() && value.length <= 1000) return value
  throw new DoorwardError('bad-name', `${what} must be a string of 1 to 1,000 characters.`)
}

async function answer(
  ledger: Ledger,
  id: string,
  work: (tx: Transaction, waiting: Waiting) => Answered,
): Promise<Answered> {
  const seen = await ledger.update([approvalKey(id)], (tx) => tx.get(approvalKey(id)))
  if (!seen) return { refused: because.noApproval }
  return ledger.update([...keysOf(id), stateKey(seen.ticket)], (tx) => {
    const known = standing(tx, id)
    if (known && 'waiting' in known) return work(tx, known.waiting)
    return { refused: tx.now < seen.expiresAt ? because.noApproval : because.expired }
  })
}

export async function approve(ledger: Ledger, id: string, yes: Yes): Promise<Answered> {
  const by = requireName(yes?.by, '`by`, who approves,')
  let edit: JsonObject | undefined
  try {
    if (yes.args !== undefined) edit = copyArguments(yes.args)
  } catch (error) {
    return { refused: because.notJson(messageOf(error)) }
  }
  return answer(ledger, id, (tx, waiting) => {
    if (waiting.approved) return { refused: because.alreadyApproved }
    const changed = edit && canonical(edit) !== canonical(waiting.args) ? edit : undefined
    const approved: Waiting = {
      ...waiting,
      ...(changed && { args: changed, given: changed }),
      approved: { by, edited: Boolean(changed) },
    }
    wait(tx, approved)
    tx.record(eventOf('approved', waiting.ticket, { by, reasons: [changed ? because.edited : because.approved] }))
    return { approval: approvalOf(approved) }
  })
}

/** Also takes back an approval that has not been used yet. */
export async function reject(ledger: Ledger, id: string, no: No): Promise<Answered> {
  const by = requireName(no?.by, '`by`, who rejects,')
  return answer(ledger, id, (tx, waiting) => {
    const { ticket, fingerprint, restored } = waiting
    end(tx, ticket, denied(because.rejected(no.reason)), { by, restored })
    noteRejection(tx, stateKey(ticket), fingerprint)
    return { approval: approvalOf(waiting) }
  })
}

/** The calls that wait for an answer, oldest first. */
export async function unanswered(ledger: Ledger): Promise<Approval[]> {
  const all = await valuesOf(ledger.store, approvalKey(''))
  const open = all
    .filter(({ expiresAt }) => Date.now() < expiresAt)
    .map(({ ticket, sealed }) => unseal(ledger.store, approvalKey(ticket.call), sealed))
    .filter((waiting) => !waiting.approved)
  return open.sort((a, b) => a.askedAt - b.askedAt).map(approvalOf)
}
