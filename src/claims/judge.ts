// Decides whether a sentence claims an action that no call supports.

import { fold, RELATED_KINDS } from '../lang/verbs.ts'
import { type CallDescription, CallMeaning, IRREVERSIBLE } from './calls.ts'
import { type Claim, claimsIn, impliesSuccess, repeatsOrderAsDone } from './find.ts'
import { namesOtherObject } from './objects.ts'
import { matches } from './patterns.ts'
import { isOwnText, readRequest, type UserRequest } from './request.ts'

export interface ClaimEvidence {
  readonly request: string
  /** What ran in this turn, and in earlier ones. */
  readonly ran: readonly CallDescription[]
  readonly earlier?: readonly CallDescription[]
  /** What was denied, failed or waits. */
  readonly missed?: readonly CallDescription[]
  /** What the model has read, and may report. */
  readonly results?: string
}

/** These act on the things that their sentence names. */
const ON_NAMED_OBJECTS: readonly Claim['kind'][] = [...IRREVERSIBLE, 'cancel', 'move']
/** These can be done to the conversation's own text, with no tool. */
const POSSIBLE_ON_TEXT: readonly Claim['kind'][] = ['write', 'change', 'delete', 'move', 'read', 'any', 'other']

const meaningsOf = (calls: readonly CallDescription[] = []): CallMeaning[] => calls.map((call) => new CallMeaning(call))

export class ClaimJudge {
  readonly #evidence: ClaimEvidence
  readonly #request: UserRequest
  readonly #ran: readonly CallMeaning[]
  readonly #missed: readonly CallMeaning[]
  #earlier: readonly CallMeaning[] | undefined
  #stemsRead: Set<string> | undefined

  constructor(evidence: ClaimEvidence) {
    this.#evidence = evidence
    this.#request = readRequest(evidence.request)
    this.#ran = meaningsOf(evidence.ran)
    this.#missed = meaningsOf(evidence.missed)
  }

  isFalse(sentence: string): boolean {
    // With nothing run and an action refused, there is nothing else that good news could be about.
    if (this.#ran.length === 0 && this.#missed.some(({ mayAct }) => mayAct) && impliesSuccess(sentence)) return true
    const claims = claimsIn(sentence)
    if (claims.length === 0 && repeatsOrderAsDone(sentence, this.#request.verb))
      claims.push({ kind: 'other', voice: 'fresh', verb: '' })
    if (claims.length === 0) return false
    const text = fold(sentence)
    const distinct = new Map(claims.map((claim) => [JSON.stringify(claim), claim]))
    return [...distinct.values()].some((claim) => this.#isUnfounded(claim, text))
  }

  #isUnfounded(claim: Claim, text: string): boolean {
    const { kind, verb } = claim
    const [ran, missed, request] = [this.#ran, this.#missed, this.#request]
    const fits = (call: CallMeaning): boolean => call.supports(kind, text)
    const tried = missed.some(fits)
    // "Done!" speaks for every call, so each tool that was refused must have run after all.
    if (kind === 'any' && tried)
      return !ran.some(fits) || missed.some(({ name }) => !ran.some((one) => one.name === name))
    this.#earlier ??= meaningsOf(this.#evidence.earlier)
    const recalled = (request.looksBack || matches('earlier', text)) && !tried ? this.#earlier : []
    const receipts = [...ran, ...recalled].filter(fits)
    if (receipts.length === 0) return this.#needsReceipt(claim, text, tried)
    // What is sent or moved may first have been read or written, under its own name.
    const calls = kind === 'send' || kind === 'move' ? [...ran, ...this.#earlier] : receipts
    return ON_NAMED_OBJECTS.includes(kind) && namesOtherObject(text, verb, request.written, calls)
  }

  /**
   * Whether this claim needs a call to support it. It may instead be a plain fact, or be about the conversation's own
   * text. `tried` says that a call of its kind was made and did not run.
   */
  #needsReceipt({ kind, voice, verb }: Claim, text: string, tried: boolean): boolean {
    const [ran, request] = [this.#ran, this.#request]
    if (!tried && POSSIBLE_ON_TEXT.includes(kind) && isOwnText(text, request)) return false
    const actionExpected = tried || request.orders || request.wanted.some((one) => one !== 'read')
    if (kind === 'any' || kind === 'other') return actionExpected || (kind === 'any' && ran.length === 0)
    const isExpected = tried || request.wanted.some((one) => one === kind || RELATED_KINDS[kind].includes(one))
    if (voice === 'own' || isExpected || (actionExpected && !ran.some(({ mayAct }) => mayAct))) return true
    if (request.asksHow || ran.length > 0 || this.#wasRead(verb)) return false
    return voice === 'fresh' || request.asksIfDone
  }

  /** Whether a result has this verb, in any form. */
  #wasRead(verb: string): boolean {
    this.#stemsRead ??= new Set(fold(this.#evidence.results ?? '').match(/(?<![a-z])[a-z]{1,5}/g))
    return this.#stemsRead.has(verb.slice(0, 5))
  }
}
