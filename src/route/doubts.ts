// An embedding says what a request is about, and hardly whether it asks for that or against it: "don't cancel my order"
// and "unlock the door" lie right beside "cancel my order" and "lock the door". So the words get a say too.
import { lazy } from '../base/lazy.ts'
import { isUnknownLanguage } from '../lang/language.ts'
import { builtInList, FUNCTION_WORDS, split, wordListsOf } from './words.ts'

export type Doubt = 'negation' | 'opposite' | 'vague' | 'unknown-language'

const lists = lazy(() => ({
  ...wordListsOf({}),
  wishes: new Set(builtInList('wishes')),
  undoing: new Set(builtInList('undoing')),
  prefixes: builtInList('undoingPrefixes'),
  opposites: builtInList('opposites').flatMap((pair) => [pair.split('/'), pair.split('/').reverse()]),
}))

/** Shorter stems begin too many unrelated words. */
const SHORTEST_STEM = 4

interface Wording {
  /** Without courtesy. */
  readonly words: readonly string[]
  /** For each negation, the first word after it that has a meaning of its own, or '' if there is none. */
  readonly negated: readonly string[]
}

function wordingOf(text: string): Wording {
  const { courtesy, negations, wishes } = lists()
  const all = split(text)
  const skipped = courtesy.cover(all)
  const isNegation = negations.cover(all)
  const negated = all.flatMap((_, at) => {
    if (!isNegation[at]) return []
    const isObject = (word: string, place: number): boolean =>
      place > at && !skipped[place] && !isNegation[place] && !FUNCTION_WORDS.has(word) && !wishes.has(word)
    return all.find(isObject) ?? ''
  })
  return { words: skipped.includes(false) ? all.filter((_, at) => !skipped[at]) : all, negated }
}

/** The words of one intent's examples, with which a request for it is compared. */
export class IntentWords {
  readonly #words = new Set<string>()
  readonly #negated = new Set<string>()
  /** How many of the examples have a negation. */
  readonly #withNegation: number
  readonly #size: number
  readonly #hasSingleWord: boolean

  constructor(examples: readonly string[]) {
    const wordings = examples.map(wordingOf)
    for (const { words, negated } of wordings) {
      for (const word of words) this.#words.add(word)
      for (const word of negated) this.#negated.add(word)
    }
    this.#withNegation = wordings.filter(({ negated }) => negated.length > 0).length
    this.#size = wordings.length
    this.#hasSingleWord = wordings.some(({ words }) => words.length === 1)
  }

  /** Why the request may not mean this intent, however close its embedding is. */
  doubtAbout(text: string): Doubt | undefined {
    const { words, negated } = wordingOf(text)
    const strange = words.filter((word) => !this.#words.has(word))
    if (negated.some((word) => this.#isDenied(word))) return 'negation'
    if (strange.some((word) => this.#isReversedBy(word))) return 'opposite'
    if (words.length < 2 && !this.#hasSingleWord) return 'vague'
    // In a language with no word lists, any word that the examples lack may be a negation.
    if (strange.length > 0 && isUnknownLanguage(text) && isUnknownLanguage(strange.join(' '))) return 'unknown-language'
    return undefined
  }

  /** A complaint such as "my card does not work" is put with a negation, and then its examples have one too. */
  #isDenied(word: string): boolean {
    if (this.#negated.has(word) && word !== '') return false
    const isComplaint = 3 * this.#withNegation >= this.#size
    return this.#withNegation === 0 || (this.#words.has(word) && !isComplaint)
  }

  #isReversedBy(word: string): boolean {
    const { undoing, prefixes, opposites } = lists()
    if (undoing.has(word) && ![...undoing].some((other) => this.#words.has(other))) return true
    const undoes = (prefix: string): boolean =>
      (word.startsWith(prefix) &&
        word.length - prefix.length >= SHORTEST_STEM &&
        this.#words.has(word.slice(prefix.length))) ||
      (word.length >= SHORTEST_STEM && this.#words.has(prefix + word))
    return prefixes.some(undoes) || opposites.some(([one, other = '']) => one === word && this.#words.has(other))
  }
}
