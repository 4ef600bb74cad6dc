// All text from a call or from outside reaches a model through this file: it is masked, and then shown to the guards.
// A retry passes here again, because only the unmasked result is stored. In observe mode the text passes as it is.
// A retry passes here again, because only the unmasked result is stored. In observe mode the text passes as it is.

import type { Json, JsonObject } from '../../base/json.ts'
import type { Reason } from '../../base/reason.ts'
import type { Guards } from '../../policy/index.ts'
import { observes, WOULD, wouldMask } from '../../policy/mode.ts'
import type { DoorEvent } from '../../store/record.ts'
import type { Transaction } from '../../store/transaction.ts'
import type { Core } from '../core.ts'
import { FlowState } from '../flow/flow-state.ts'
import { askGuards, type GuardFinding, reasonsToLog } from '../guards.ts'
import { knownValuesOf } from '../mask/arguments.ts'
import { knownMask } from '../mask/known.ts'
import { LONGEST_ERROR } from '../mask/masker.ts'
import { typesOf } from '../mask/placeholder.ts'
import type { Vault } from '../mask/vault.ts'
import { because } from '../reasons.ts'
import { remember, seenKey } from '../seen.ts'
import { UNTRUSTED_AND_PRIVATE } from '../state.ts'
import type { Outcome, Screened, Who } from '../types.ts'
import { approvalOf, type CallState, type Ended, type Ending, eventOf, type Ticket } from './calls.ts'
import { withLargeResult } from './large-result.ts'

/** The parts of a call's ending that a model reads. */
type Content = Pick<Ending, 'reasons' | 'result' | 'error' | 'editedTo'>

/** What the guards said of a text, and how to put that on record. */
interface Review {
  readonly blocked: GuardFinding | undefined
  readonly keys: readonly string[]
  /** Absent if there is nothing to write. */
  readonly write?: ((tx: Transaction) => void) | undefined
}

const NOT_REVIEWED: Review = { blocked: undefined, keys: [] }
const PENDING = 'Nothing ran yet: this call waits for a person to approve it. Do not send it again; tell the user.'
/** The reasons that quote a person or the application. The others are the door's own words. */
const QUOTING_CODES = ['tool-check', 'rejected']

const asText = (value: Json): string => (typeof value === 'string' ? value : JSON.stringify(value))

function textForModel(status: Ending['status'], { reasons, result, error, editedTo }: Content): string {
  const why = reasons.map((reason) => reason.forModel).join(' ')
  if (status === 'denied') return `Nothing ran. ${why}`
  const edit = editedTo ? `A person changed the arguments to ${JSON.stringify(editedTo)}.\n` : ''
  if (result !== undefined) return edit + asText(result)
  return edit + (error ? `${why} ${error}` : why)
}

function outcomeOf(state: CallState, content: Content, notice?: string): Outcome {
  const { reasons, error } = content
  if ('waiting' in state) {
    const { id, tool } = state.waiting.ticket
    return { status: 'pending', id, tool, reasons, forModel: PENDING, approval: approvalOf(state.waiting) }
  }
  const { id, tool, ending } = state.ended
  const { status, result = null } = ending
  const forModel = notice ?? textForModel(status, content)
  const shared = { id, tool, reasons, forModel, ...(error !== undefined && { error }) }
  const masked = content.result !== undefined && { masked: content.result }
  return status === 'ran' ? { status, ...shared, result, ...masked } : { status, ...shared, ...masked }
}

/** An outcome that holds nothing but the door's own reasons. */
export const plainOutcome = (ended: Ended): Outcome => outcomeOf({ ended }, { reasons: ended.ending.reasons })

async function maskContent({ masker }: Core, vault: Vault, state: CallState): Promise<Content> {
  const source: Content & Pick<Ending, 'restored'> = 'waiting' in state ? state.waiting : state.ended.ending
  const known = knownValuesOf(source.restored ?? [])
  const quotes = source.reasons.map(({ code, forModel }) => (QUOTING_CODES.includes(code) ? forModel : null))
  const [result, error, editedTo, ...sentences] = await masker.mask<
    [Json, string | null, JsonObject | null, ...(string | null)[]]
  >([source.result ?? null, source.error ?? null, source.editedTo ?? null, ...quotes], vault, known)
  const maskRestored = knownMask(known)
  return {
    reasons: source.reasons.map((reason, i) => ({
      ...reason,
      forModel: sentences[i] ?? maskRestored(reason.forModel),
    })),
    ...(source.result !== undefined && { result }),
    ...(error !== null && { error: error.slice(0, LONGEST_ERROR) }),
    ...(editedTo && { editedTo }),
  }
}

/**
 * Shows an outsider's masked text to the built-in guard, and then to the application's. Those may be slow or paid for,
 * so a text that they let through is remembered: neither a retry nor a prompt that holds it asks them again.
 */
async function review(core: Core, about: Who & Partial<Ticket>, text: string, value: Json): Promise<Review> {
  const { parts, policy, ledger } = core
  const settings = policy.guards[0] as Guards
  const { user, conversation } = about
  const context = { user, conversation, feature: settings.feature, channel: 'tool', value } as const
  const { findings } = await askGuards([parts.scan], text, context, settings)
  const recordFindings = (tx: Transaction): void => {
    for (const finding of findings) tx.record(eventOf('flagged', about, { reasons: reasonsToLog(policy, finding) }))
  }
  const blocking = (): GuardFinding | undefined => findings.find(({ blocks }) => blocks)

  if (parts.guards.length > 0 && !blocking()) {
    const key = seenKey(ledger.store, about, 'tool', text)
    if (!(await ledger.read([key], (tx) => tx.get(key)?.passed))) {
      const { findings: more, score } = await askGuards(parts.guards, text, context, settings)
      findings.push(...more)
      const write = (tx: Transaction): void => {
        recordFindings(tx)
        if (!blocking()) remember(tx, key, { passed: true, score }, policy.redact.expire)
      }
      return { blocked: blocking(), keys: [key], write }
    }
  }
  return { blocked: blocking(), keys: [], write: findings.length > 0 ? recordFindings : undefined }
}

/** For observe mode: records what masking and the guards would have done to a value. If they fail, the value still passes. */
async function observeValue(core: Core, about: Who & Partial<Ticket>, value: Json, scan: boolean): Promise<void> {
  const { masker, ledger } = core
  const flagged = (...reasons: Reason[]): Omit<DoorEvent, 'at'> => eventOf('flagged', about, { reasons })
  try {
    const vault = masker.vault(about)
    const [masked] = await masker.mask<[Json]>([value], vault)
    const { keys, write } = scan ? await review(core, about, asText(masked), masked) : NOT_REVIEWED
    const types = typesOf(vault.entries())
    if (write || types.length > 0)
      await ledger.update(keys, (tx) => {
        if (types.length > 0) tx.record(flagged(wouldMask(types)))
        write?.(tx)
      })
  } catch {
    const event = flagged(WOULD.block, because.notMasked)
    await ledger.record(event).catch(() => ledger.announce(event))
  }
}

async function checkedOutcome(core: Core, ticket: Ticket, state: CallState): Promise<Outcome> {
  const { masker, ledger, policy } = core
  if (observes(policy) && 'ended' in state && state.ended.ending.status !== 'denied') {
    const { tool, ending } = state.ended
    const { result = null, error } = ending
    const value = error === undefined ? result : [result, error]
    await observeValue(core, { ...ticket, tool }, value, !policy.tool(tool)?.trustedResult)
    return outcomeOf(state, ending)
  }
  const vault = masker.vault(ticket)
  const content = await maskContent(core, vault, state)
  const outcome = outcomeOf(state, content)
  const { status, tool, forModel } = outcome
  const started = status === 'ran' || status === 'failed'
  const { result = null, error } = content
  const { blocked, keys, write }: Review =
    started && !policy.tool(tool)?.trustedResult
      ? await review(core, { ...ticket, tool }, forModel, error === undefined ? result : [result, error])
      : NOT_REVIEWED
  const given = blocked
    ? outcomeOf(state, { reasons: [...content.reasons, blocked.reason] }, blocked.reason.forModel)
    : outcome

  // The door wrote a denial or a notice itself. When it comes back in a history, it must not count as an outsider's text.
  const own = started && !blocked ? [] : [seenKey(ledger.store, ticket, 'tool', given.forModel)]
  if (write || own.length > 0 || vault.hasUnsaved)
    await vault.save([...keys, ...own], (tx) => {
      write?.(tx)
      for (const key of own) remember(tx, key, { own: true }, policy.redact.expire)
    })
  return given
}

/** A call's outcome, as a model may read it. It never rejects: if a step fails, the status stands and the text is withheld. */
export async function maskOutcome(core: Core, ticket: Ticket, stored: CallState): Promise<Outcome> {
  let state = stored
  try {
    if ('ended' in stored && stored.ended.ending.pieces)
      state = { ended: { ...stored.ended, ending: await withLargeResult(core.ledger, stored.ended.ending) } }
    return await checkedOutcome(core, ticket, state)
  } catch {
    return outcomeOf(state, { reasons: [because.notMasked] })
  }
}

/** Treats a value that came through no tool as an untrusted result. It never rejects. */
export async function screen(core: Core, who: Who, value: Json): Promise<Screened> {
  const { masker, policy } = core
  try {
    if (observes(policy)) {
      await FlowState.update(core, who, (tx, flowState) => flowState.change(tx, UNTRUSTED_AND_PRIVATE))
      await observeValue(core, { ...who, policy: policy.hash }, value, true)
      return { masked: value }
    }
    const [vault, flowState] = [masker.vault(who), new FlowState(core, who)]
    const [masked] = await masker.mask<[Json]>([value], vault)
    const { blocked, keys, write } = await review(core, { ...who, policy: policy.hash }, asText(masked), masked)
    if (write || vault.hasUnsaved || !who.untrusted)
      await vault.save([...flowState.keys, ...keys], (tx) => {
        flowState.change(tx, UNTRUSTED_AND_PRIVATE)
        write?.(tx)
      })
    return blocked ? { refused: blocked.reason } : { masked }
  } catch {
    return { refused: because.notMasked }
  }
}
