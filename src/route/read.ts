// Reads a request as a free wording of one route.
import type { SlotValue } from '../base/routes.ts'
import { type Phrase, type Route, type Slots, slotIn, termsOf } from './compile.ts'
import { ASKING, corrected, FILLER, hasQuestionMark, STATING } from './words.ts'

export type Values = Readonly<Record<string, SlotValue>>

export interface Request {
  readonly text: string
  readonly words: readonly string[]
  /** Marks the courtesy words. */
  readonly skipped: readonly boolean[]
  /** A route's slots, with the live lists filled in. */
  slotsOf(route: Route): Slots
}

/** Such a route has no effect, so the classifier's confidence is enough. */
export const onlyAnswers = ({ input, specs }: Route): boolean => !input.tool && specs.size === 0

/** A question is no order. */
export const isOnlyAsking = (text: string, route: Route): boolean =>
  !route.isQuestion && !onlyAnswers(route) && hasQuestionMark(text)

export interface Reading {
  readonly route: Route
  readonly slots: Slots
  /** As a phrase's, with typos put right. */
  readonly terms: readonly string[]
  readonly values: Values
  /** The words that the route does not explain. */
  readonly leftover: readonly string[]
  /** It gives two values for one slot. */
  readonly twice: boolean
}

/** Reads a request as a free wording of a route. `known` are the words of all routes, which are never typos. */
export function read(route: Route, { words, skipped, slotsOf }: Request, known: ReadonlySet<string>): Reading {
  const slots = slotsOf(route)
  const follows = (before: string | undefined, term: string): boolean => route.pairs.has(`${before} ${term}`)
  const plain = (word: string): boolean => FILLER.has(word) || (route.isQuestion && ASKING.has(word))
  const found = termsOf(words, skipped, slots, follows)
  const terms = found.terms.map((term) => (known.has(term) || plain(term) ? term : corrected(term, route.terms)))
  const own = (term: string): boolean => route.terms.has(term) && (route.isQuestion || !STATING.has(term))
  // The word before a value gives its part: "to Paris" is not "from Paris".
  const explained = (term: string, at: number): boolean =>
    slotIn(term) ? follows(terms[at - 1], term) || (at === 0 && slots.size === 1) : own(term) || plain(term)
  return {
    route,
    slots,
    terms,
    values: found.values,
    leftover: terms.filter((term, at) => !explained(term, at)),
    twice: found.twice,
  }
}

/** Of the route's phrases, the one that the request says the most of, and how much from 0 to 1. */
export function nearestTo({ route, terms }: Reading): { phrase: Phrase; share: number } {
  const shares = route.phrases.map((phrase) => ({
    phrase,
    share: phrase.subject.filter((term) => terms.includes(term)).length / (phrase.subject.length || 1),
  }))
  return shares.reduce((a, b) => (b.share > a.share ? b : a))
}
