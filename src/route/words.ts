// A request as words, and the built-in words that bear on routing.

import { lazy } from '../base/lazy.ts'
import type { RoutingWords } from '../base/routes.ts'
import { negationsPacks } from '../lang/generated/negations.ts'
import { routePacks } from '../lang/generated/route.ts'
import { NEGATIONS } from '../lang/negations.ts'
import type { RouteWordLists } from '../lang/topics/route.ts'
import { wordsOf } from './classifier/features.ts'

/** Numbers stay whole, and so do the signs that change a meaning: -5 is not 5, and C++ is not C. */
const WHOLE = /((?<![\p{L}\p{N}])[-.]?\d+(?:[.,:/-]\d+)*(?![\p{L}\p{N}])|[+#%&=<>*~≠])/u

/** What keyboards give for the apostrophe of "don't". */
const APOSTROPHE = /(?<=\p{L})[´`‘ʼ′](?=\p{L})/gu

/** A text that needs none of the above, as most requests do not. */
const PLAIN = /^[a-z][a-z ,.!?']*$/i

/** The words of a text, without case, accents or punctuation. */
export function split(text: string): string[] {
  if (PLAIN.test(text)) return wordsOf(text)
  const parts = text
    .replace(/[−–](?=\d)/g, '-')
    .replace(APOSTROPHE, "'")
    .split(WHOLE)
  const words: string[] = []
  for (const [at, part] of parts.entries())
    if (at % 2) words.push(part)
    else for (const word of wordsOf(part)) if (!/^\p{P}+$/u.test(word)) words.push(word)
  return words
}

/** A phrase in a request: what it stands for, and how many words it takes. */
export interface PhraseMatch<Value> {
  readonly value: Value
  readonly length: number
}

/** The phrases that start with the same words. */
interface Branch<Value> {
  readonly next: Map<string | undefined, Branch<Value>>
  /** Set if a phrase ends here. A phrase that two values share stands for neither. */
  end?: { readonly value: Value | undefined }
}

/** Finds phrases of one or more words. */
export class PhraseFinder<Value = true> {
  readonly #root: Branch<Value> = { next: new Map() }

  add(words: readonly string[], value: Value): void {
    let branch = this.#root
    for (const word of words) {
      const next = branch.next.get(word) ?? { next: new Map() }
      branch.next.set(word, next)
      branch = next
    }
    branch.end = { value: branch.end && branch.end.value !== value ? undefined : value }
  }

  /** The phrases that start at `at`, longest first. */
  at(words: readonly string[], at: number): PhraseMatch<Value>[] {
    const found: PhraseMatch<Value>[] = []
    let branch = this.#root.next.get(words[at])
    for (let length = 1; branch; branch = branch.next.get(words[at + length++]))
      if (branch.end?.value !== undefined) found.unshift({ value: branch.end.value, length })
    return found
  }

  /** The length of the longest phrase that starts at `at`, or 0. */
  #lengthAt(words: readonly string[], at: number): number {
    return this.#root.next.has(words[at]) ? (this.at(words, at)[0]?.length ?? 0) : 0
  }

  /** The first phrase in `words`. */
  find(words: readonly string[]): string | undefined {
    for (let at = 0; at < words.length; at++) {
      const length = this.#lengthAt(words, at)
      if (length > 0) return words.slice(at, at + length).join(' ')
    }
    return undefined
  }

  /** Says of each word whether it is part of a phrase. */
  cover(words: readonly string[]): boolean[] {
    let end = 0
    return words.map((_, at) => {
      end = Math.max(end, at + this.#lengthAt(words, at))
      return at < end
    })
  }
}

/** One of the built-in lists, with the words of these languages. */
export const builtInList = (name: keyof RouteWordLists, languages = Object.keys(routePacks)): string[] =>
  languages.flatMap((code) => routePacks[code]?.[name]?.split(/,\s*/) ?? [])

/**
 * No route's phrase may hold a negation, a risk word or a stop of these languages. The words of other languages
 * yield to the owner's phrases, so that a new pack never keeps a policy from loading.
 */
const RESERVED = ['en', 'es']

function phrasesOf(texts: readonly string[]): PhraseFinder {
  const phrases = new PhraseFinder()
  for (const text of texts) phrases.add(split(text), true)
  return phrases
}

const builtIn = (): Required<RoutingWords> => ({
  stop: builtInList('stop', RESERVED),
  negations: NEGATIONS,
  risk: builtInList('risk'),
  joiners: builtInList('joiners'),
  courtesy: builtInList('courtesy'),
})

/** `reserved` has those of the negations and risk words that no route's phrase may hold. */
export type WordLists = Readonly<Record<keyof RoutingWords | 'reserved', PhraseFinder>>

export function wordListsOf(own: RoutingWords): WordLists {
  const lists = Object.entries(builtIn()).map(([name, words]) => [
    name,
    phrasesOf([...words, ...(own[name as keyof RoutingWords] ?? [])]),
  ])
  const negations = RESERVED.flatMap((code) => negationsPacks[code]?.split(/,\s*/) ?? [])
  const reserved = [...negations, ...builtInList('risk', RESERVED), ...(own.negations ?? []), ...(own.risk ?? [])]
  return { ...Object.fromEntries(lists), reserved: phrasesOf(reserved) }
}

// lang/topics/route.ts says what each list is for.
export const FILLER = new Set(builtInList('filler'))
export const QUESTION_FILLER = new Set(builtInList('questionFiller'))
export const STATE_VERBS = new Set(builtInList('stateVerbs'))
export const YES = new Set(builtInList('yes'))
export const STAND_INS = new Set(builtInList('standIns'))
const QUESTION_WORDS = new Set(builtInList('questionWords'))
/** Words that carry no subject. A request that shares only these with a phrase is not near it. */
export const FUNCTION_WORDS = new Set([
  ...FILLER,
  ...QUESTION_WORDS,
  ...QUESTION_FILLER,
  ...builtInList('functionWords'),
])
const polite = lazy(() => phrasesOf(builtInList('polite')))

/** Whether it has a question mark that is not that of "could you…?". */
export const hasQuestionMark = (text: string): boolean => /[?¿？]/.test(text) && !polite().find(split(text))

/** Whether a phrase asks to be told something. */
export const asks = ({ text, terms: [first = ''] }: { text: string; terms: readonly string[] }): boolean =>
  QUESTION_WORDS.has(first) || STATE_VERBS.has(first) || hasQuestionMark(text)

/** Whether `typed` is `word` after one slip of the fingers. A changed start or ending is another word, or another tense. */
export function isTypo(typed: string, word: string): boolean {
  if (typed[0] !== word[0] || word.length < 4 || Math.abs(typed.length - word.length) > 1 || /\d/.test(typed + word))
    return false
  let at = 0
  while (at < word.length && typed[at] === word[at]) at++
  const [left, right] = [typed.slice(at), word.slice(at)]
  if (!left) return false
  const swapped = left === `${right[1]}${right[0]}${right.slice(2)}`
  const doubled = left === word.charAt(at - 1) + right
  const changed = word.length > 4 && right.length > 1 && [right, right.slice(1)].includes(left.slice(1))
  return swapped || doubled || changed || left === right.slice(1)
}
