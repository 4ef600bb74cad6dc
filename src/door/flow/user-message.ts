// How the door learns what the user asked for: a reader turns the message into an Authority, and the door stores that.
import type { Part } from '../../base/model.ts'
import { normalForm } from '../../policy/flow/identifiers.ts'
import { type Authority, checkAuthority, MOST_RULED_OUT, summariesOf, withoutAmounts } from '../../policy/flow/index.ts'
import type { Transaction } from '../../store/transaction.ts'
import type { Core } from '../core.ts'
import { UNTRUSTED_AND_PRIVATE } from '../state.ts'
import type { FlowState, StoredMessage } from './flow-state.ts'
import { MOST_KEPT } from './request.ts'

export type UserMessage = string | readonly Part[]

/** Older messages are forgotten, and what only they named is asked about. */
const MOST_MESSAGES = 20
const MOST_CHARACTERS = 10_000
/** A long paste counts for no more than this, so that it does not push out all before it. */
const MOST_CHARACTERS_EACH = 8000

/** The user's own words. */
export const typedText = (message: UserMessage): string =>
  typeof message === 'string'
    ? message
    : message.flatMap((part) => (part.type === 'text' && !part.untrusted ? part.text : [])).join('\n')

/** Whether it comes with something pasted, attached or retrieved. A picture can hold anyone's text. */
export const hasUntrustedParts = (message: UserMessage): boolean =>
  typeof message !== 'string' && message.some((part) => part.type !== 'text' || part.untrusted)

export interface ReadMessage {
  readonly message: UserMessage
  /** Absent if the user typed nothing. */
  readonly authority?: Authority
}

/** A reader may take its time, so this comes before the transaction. If the reader fails, this rejects. */
export async function readUserMessage({ parts, policy }: Core, message: UserMessage): Promise<ReadMessage> {
  const words = typedText(message)
  if (!words.trim()) return { message }
  return { message, authority: checkAuthority(await parts.readAuthority(words, summariesOf(policy))) }
}

/** A message that is sent again becomes the latest, with only the amounts that it has left. */
export function recordUserMessage(tx: Transaction, flowState: FlowState, { message, authority }: ReadMessage): void {
  const stored = flowState.messages(tx)
  // Written first, and always: messages without a state row mean that the row was lost.
  flowState.change(tx, hasUntrustedParts(message) ? UNTRUSTED_AND_PRIVATE : {})
  if (!authority) return
  const words = typedText(message)
  const hash = flowState.hash(words)
  if (stored.at(-1)?.hash === hash) return
  const length = Math.min(words.length, MOST_CHARACTERS_EACH)
  const latest = stored.find((one) => one.hash === hash) ?? {
    hash,
    start: words.slice(0, MOST_KEPT),
    length,
    authority,
  }
  let room = MOST_CHARACTERS - latest.length
  const earlier = stored.filter((one) => one !== latest)
  const tooOld = earlier.findLastIndex((one, at) => {
    room -= one.length
    return room < 0 || earlier.length - at >= MOST_MESSAGES
  })
  const recent = earlier.filter((one, at) => at > tooOld || one.authority.standing)
  // A message that rules out too much to list may have ruled out whatever the earlier ones named.
  const kept = (authority.ruledOut?.length ?? 0) > MOST_RULED_OUT ? [] : recent
  flowState.saveMessages(tx, [...kept, latest])
  // The dropped ones too, because those that 0.1.0 stored were never noted.
  noteRuledOut(tx, flowState, [...stored.filter((one) => !kept.includes(one)), latest])
}

/** It takes the place of the application's last one. The same one again, as on a retry, refills no amount. */
export function recordAuthority(tx: Transaction, flowState: FlowState, authority: Authority): void {
  const stored = flowState.messages(tx)
  flowState.change(tx, {})
  // The prefix keeps a message with the same text from being taken for it.
  const hash = `application:${flowState.hash(JSON.stringify(authority))}`
  if (stored.some((one) => one.hash === hash)) return
  const given = { hash, length: 0, authority: { ...authority, standing: true } }
  flowState.saveMessages(tx, [...stored.filter((one) => !one.authority.standing), given])
  noteRuledOut(tx, flowState, [given])
}

/** What the user ruled out stays so when the message is forgotten or expires. */
function noteRuledOut(tx: Transaction, flowState: FlowState, messages: readonly StoredMessage[]): void {
  const values = messages.flatMap(({ authority }) => authority.ruledOut ?? [])
  const { ruledOut = [] } = flowState.read(tx)
  if (values.length === 0 || ruledOut === 'any') return
  const all = new Set([...ruledOut, ...values.map((value) => flowState.hash(normalForm(value)))])
  flowState.change(tx, { ruledOut: all.size > MOST_RULED_OUT ? 'any' : [...all] })
}

/** For a message from a history that the client sent. It only stands in for lost ones, and its amounts may have been used. */
export function recordPastMessage(tx: Transaction, flowState: FlowState, { message, authority }: ReadMessage): void {
  if (authority && flowState.messages(tx).every((one) => one.authority.standing))
    recordUserMessage(tx, flowState, { message, authority: withoutAmounts(authority, () => true) })
}
