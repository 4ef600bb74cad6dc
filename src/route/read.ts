// Compares one request with one route.
import type { SlotValue } from '../base/routes.ts'
import { abstract, type Phrase, type Route, type Slots, slotIn } from './compile.ts'
import { ASKING, GRAMMAR, IDLE, isSlip, STATING, type Vocabulary } from './words.ts'

export type Values = Readonly<Record<string, SlotValue>>

/** The slots' values, if the request is this phrase and nothing more. `skipped` marks the courtesy words. */
export function fit(
  { terms }: Phrase,
  words: readonly string[],
  skipped: readonly boolean[],
  slots: Slots,
): Values | undefined {
  const from = (term: number, at: number): Values | undefined => {
    const wanted = terms[term]
    if (at === words.length) return wanted === undefined ? {} : undefined
    const name = slotIn(wanted ?? '') ?? ''
    for (const { length, value } of slots.get(name)?.at(words, at) ?? []) {
      const rest = from(term + 1, at + length)
      if (rest && (rest[name] ?? value) === value) return { [name]: value, ...rest }
    }
    if (words[at] === wanted) return from(term + 1, at + 1)
    return skipped[at] ? from(term, at + 1) : undefined
  }
  return from(0, 0)
}

export interface Reading {
  /** As a phrase's, with slips put right. */
  readonly terms: readonly string[]
  readonly values: Values
  /** The words that the route does not explain. */
  readonly leftover: readonly string[]
  /** It gives two values for one slot. */
  readonly twice: boolean
  /** Of the route's phrases, the one that it says the most of, and how much from 0 to 1. */
  readonly nearest: Phrase
  readonly share: number
}

/** Reads a request as a free wording of a route. `known` are the words of all routes, which are never slips. */
export function read(
  route: Route,
  words: readonly string[],
  slots: Slots,
  vocabulary: Vocabulary,
  known: ReadonlySet<string>,
): Reading {
  const follows = (before: string | undefined, term: string): boolean => route.pairs.has(`${before} ${term}`)
  const plain = (word: string): boolean => IDLE.has(word) || (route.isQuestion && ASKING.has(word))
  const found = abstract(words, slots, vocabulary, follows)
  const terms = found.terms.map((term) =>
    known.has(term) || plain(term) ? term : ([...route.terms].find((word) => isSlip(term, word)) ?? term),
  )
  const own = (term: string): boolean => route.terms.has(term) && (route.isQuestion || !STATING.has(term))
  // The word before a value gives its part: "to Paris" is not "from Paris".
  const explained = (term: string, at: number): boolean =>
    slotIn(term) ? follows(terms[at - 1], term) || (at === 0 && slots.size === 1) : own(term) || plain(term)
  const shares = route.phrases.map((phrase) => {
    const all = phrase.terms.filter((term) => !slotIn(term))
    const subject = all.filter((term) => !GRAMMAR.has(term))
    const telling = subject.length > 0 ? subject : all
    return telling.filter((term) => terms.includes(term)).length / (telling.length || 1)
  })
  const share = shares.reduce((a, b) => Math.max(a, b))
  const values = Object.fromEntries(found.values)
  return {
    terms,
    values,
    leftover: terms.filter((term, at) => !explained(term, at)),
    twice: found.values.length > Object.keys(values).length,
    nearest: route.phrases[shares.indexOf(share)] as Phrase,
    share,
  }
}
