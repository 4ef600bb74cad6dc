// Compares one request with one route.
import type { SlotValue } from '../base/routes.ts'
import { type Phrase, type Route, type Slots, slotIn, termsOf } from './compile.ts'
import { ASKING, FILLER, GRAMMAR, hasQuestionMark, isTypo, STATING, type WordLists } from './words.ts'

export type Values = Readonly<Record<string, SlotValue>>

export interface Request {
  readonly text: string
  readonly words: readonly string[]
  /** Marks the courtesy words. */
  readonly skipped: readonly boolean[]
  readonly language: string
  /** Each route's slots, with the live lists filled in. */
  readonly slots: ReadonlyMap<Route, Slots>
}

/** Such a route has no effect, so the classifier's confidence is enough. */
export const onlyAnswers = ({ input, specs }: Route): boolean => !input.tool && specs.size === 0

/** A question is no order. */
export const isOnlyAsking = (text: string, route: Route): boolean =>
  !route.isQuestion && !onlyAnswers(route) && hasQuestionMark(text)

/** The slots' values, if the request is this phrase and nothing more. */
export function fit({ terms }: Phrase, { words, skipped }: Request, slots: Slots): Values | undefined {
  if (terms.some((term) => !slotIn(term) && !words.includes(term))) return undefined
  // A courtesy word can also be a value, so there are many ways to one place. Each dead end is tried only once.
  const deadEnds = new Set<number>()
  const from = (term: number, at: number): Values | undefined => {
    const wanted = terms[term]
    if (at === words.length) return wanted === undefined ? {} : undefined
    const place = term * words.length + at
    if (deadEnds.has(place)) return undefined
    const name = slotIn(wanted ?? '') ?? ''
    for (const { length, value } of slots.get(name)?.at(words, at) ?? []) {
      const rest = from(term + 1, at + length)
      if (rest && (rest[name] ?? value) === value) return { [name]: value, ...rest }
    }
    const isWanted = words[at] === wanted
    const values = isWanted || skipped[at] ? from(isWanted ? term + 1 : term, at + 1) : undefined
    if (!values) deadEnds.add(place)
    return values
  }
  return from(0, 0)
}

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
export function read(
  route: Route,
  words: readonly string[],
  slots: Slots,
  wordLists: WordLists,
  known: ReadonlySet<string>,
): Reading {
  const follows = (before: string | undefined, term: string): boolean => route.pairs.has(`${before} ${term}`)
  const plain = (word: string): boolean => FILLER.has(word) || (route.isQuestion && ASKING.has(word))
  const found = termsOf(words, slots, wordLists, follows)
  const terms = found.terms.map((term) =>
    known.has(term) || plain(term) ? term : ([...route.terms].find((word) => isTypo(term, word)) ?? term),
  )
  const own = (term: string): boolean => route.terms.has(term) && (route.isQuestion || !STATING.has(term))
  // The word before a value gives its part: "to Paris" is not "from Paris".
  const explained = (term: string, at: number): boolean =>
    slotIn(term) ? follows(terms[at - 1], term) || (at === 0 && slots.size === 1) : own(term) || plain(term)
  const values = Object.fromEntries(found.values)
  return {
    route,
    slots,
    terms,
    values,
    leftover: terms.filter((term, at) => !explained(term, at)),
    twice: found.values.length > Object.keys(values).length,
  }
}

/** Of the route's phrases, the one that the request says the most of, and how much from 0 to 1. */
export function nearestTo({ route, terms }: Reading): { phrase: Phrase; share: number } {
  const shares = route.phrases.map((phrase) => {
    const all = phrase.terms.filter((term) => !slotIn(term))
    const subject = all.filter((term) => !GRAMMAR.has(term))
    const telling = subject.length > 0 ? subject : all
    return { phrase, share: telling.filter((term) => terms.includes(term)).length / (telling.length || 1) }
  })
  return shares.reduce((a, b) => (b.share > a.share ? b : a))
}
