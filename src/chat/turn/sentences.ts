// What the turn itself says to the person.
import type { Reason } from '../../base/reason.ts'
import { sentencesPacks } from '../../lang/generated/sentences.ts'
import { packFor } from '../../lang/language.ts'
import type { TurnStatus } from './types.ts'

type ClosingStatus = Exclude<TurnStatus, 'question' | 'cancelled'>
type SentenceName = ClosingStatus | 'false-claim' | 'nothing-ran' | 'ran'

export interface Closing {
  readonly status: ClosingStatus
  /** The sentence to end with, if not that of the status. */
  readonly sentenceName?: SentenceName
  /** Or a text to end with, such as the policy's own sentence. */
  readonly text?: string | undefined
}

export function sentence(name: SentenceName, language: string): string {
  const isUnusable = name === 'withheld' || name === 'empty' || name === 'cut-off'
  return packFor(sentencesPacks, language)[isUnusable ? 'unusable' : name]
}

/** The topic guard's reason is written for the person who sent the message. Other reasons are for the application. */
export const textForPerson = (reason: Reason | undefined): string | undefined =>
  reason?.code === 'off-topic' ? reason.message : undefined

/** A closing sentence. "I did not do it" must not hide the part that was done, so it names the tools that ran. */
export function closingText(name: SentenceName, language: string, ran: readonly { readonly tool: string }[]): string {
  const tools = [...new Set(ran.map(({ tool }) => tool))]
  return sentence(name, language) + (tools.length > 0 ? ` ${sentence('ran', language)} ${tools.join(', ')}.` : '')
}
