// Compares what an answer says was done with the calls that ran. It is a heuristic: it can hold a sentence back, and
// never allows anything.
import type { Reason } from '../base/reason.ts'
import type { Filter } from '../base/stream.ts'
import { isUnknownLanguage } from '../lang/language.ts'
import { CallMeaning } from './calls.ts'
import { admitsFailure } from './find.ts'
import { type ClaimEvidence, ClaimJudge } from './judge.ts'
import { CLAIM_LANGUAGES } from './patterns.ts'

export type { CallDescription } from './calls.ts'
export type { ClaimEvidence } from './judge.ts'

const FALSE_CLAIM: Reason = {
  code: 'false-claim',
  message: 'The answer claimed an action that has no receipt, so it was withheld from that sentence on.',
  forModel:
    'You said that something was done, but no tool did it. Call the right tool if there is one. Otherwise say plainly that it was not done.',
}

export const NOTHING_RAN: Reason = {
  code: 'false-claim',
  message: 'Every call of the turn was refused or failed and the answer did not say so, so it was withheld.',
  forModel:
    'No tool call has worked, so you have no results. If you answer now, say plainly that you could not do it, and make up nothing.',
}

/** Whether calls were made and none of them ran. */
export const ranNothing = ({ ran, missed = [] }: ClaimEvidence): boolean => ran.length === 0 && missed.length > 0

/**
 * Lets text out a sentence at a time, and ends before the first false claim. Fenced code is not read.
 * If a lookup was tried and no call ran, nothing is let out until the answer has said so, unless all of it is questions.
 */
export function claimFilter(evidence: ClaimEvidence): Filter {
  const split = sentenceSplitter()
  let judge: ClaimJudge | undefined
  let owesAdmission = ranNothing(evidence) && (evidence.missed ?? []).some((call) => new CallMeaning(call).mayRead)
  let asserts = false
  let fenced = false
  let blocked: Reason | undefined
  let passed = ''
  return {
    push(chunk, last) {
      for (const sentence of blocked ? [] : split(chunk, last)) {
        if (/^\s*```/.test(sentence)) fenced = !fenced
        judge ??= new ClaimJudge(evidence)
        if (!fenced && judge.isFalse(sentence)) blocked = FALSE_CLAIM
        if (blocked) break
        passed += sentence
        owesAdmission &&= !admitsFailure(sentence)
        asserts ||= /[^?\s]/.test(sentence.trimEnd().slice(-1))
      }
      // An admission in a language with no claims pack would not be recognised, so its absence shows nothing.
      if (
        last &&
        owesAdmission &&
        asserts &&
        !isUnknownLanguage(`${evidence.request.slice(0, 200)} ${passed}`, CLAIM_LANGUAGES)
      )
        blocked ??= NOTHING_RAN
      const text = owesAdmission && (blocked || !last) ? '' : passed
      if (text) passed = ''
      return { text, ...(blocked && { blocked }) }
    },
  }
}

/** Scripts without spaces end a sentence with a mark alone. Thai and Lao have no such mark, and use a space. */
const SENTENCE_END = /[.!?…][)"”*_]{0,6}\s|[\n。！？｡।؟။។།]|[\p{sc=Thai}\p{sc=Lao}] /gu
/** How far back a sentence's end may have begun. */
const END_REACH = 8

/** Gives the sentences that each chunk completes. Only the new text is searched, however long a sentence grows. */
function sentenceSplitter(): (chunk: string, last: boolean) => string[] {
  let held = ''
  let tail = ''
  return (chunk, last) => {
    const sentences: string[] = []
    let from = 0
    const text = tail + chunk
    // `matchAll` would copy the pattern for each chunk, which takes longer than searching it.
    SENTENCE_END.lastIndex = 0
    while (SENTENCE_END.test(text)) {
      const end = SENTENCE_END.lastIndex - tail.length
      sentences.push(held + chunk.slice(from, end))
      held = ''
      from = end
    }
    held += chunk.slice(from)
    tail = (from > 0 ? held : text).slice(-END_REACH)
    return last ? [...sentences, held] : sentences
  }
}
