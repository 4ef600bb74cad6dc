// The last step of routing: the classifier proposes a route, and the route's own phrases must confirm it.

import type { Embedder } from '../base/embedder.ts'
import { lazy, lazyRetried } from '../base/lazy.ts'
import { type Routing, SLOT } from '../base/routes.ts'
import { isUnknownLanguage, languageOf } from '../lang/language.ts'
import { type Classification, learn, learnCached } from './classifier/index.ts'
import { barredFor, type CompiledRoute, type Phrase, slotIn } from './compile.ts'
import { isOnlyAsking, nearestTo, onlyAnswers, type Reading, type RouteRequest, read } from './read.ts'
import { miss, modelFailed, question, type Routed, resultOf } from './results.ts'
import { learnSlotted } from './semantic.ts'
import type { Values } from './slots.ts'
import { isTypo, split, type WordLists } from './words.ts'

const CLAUSE_END = /[.?!;](?=\s)|[;\n]/
/** Stands for any slot in what the classifier reads. */
const ANY_SLOT = '¤'

const textOf = (terms: readonly string[]): string => terms.map((term) => (slotIn(term) ? ANY_SLOT : term)).join(' ')

/** A phrase as someone might say it: each slot holds its first value, or else its name. */
const sentenceOf = ({ slots }: CompiledRoute, { text }: Phrase): string =>
  text.replace(SLOT, (_, name: string) => String(slots.get(name)?.choices[0] ?? name))

/** `text` has the request's terms, and `sentence` is the request as it was said. */
type Classify = (text: string, sentence: string) => Classification | Promise<Classification>

/** The classifier is learned when a request first needs it. */
function classifierFor(routes: readonly CompiledRoute[], cache: string | undefined, embedder?: Embedder): Classify {
  const examples = lazy(() =>
    routes.flatMap((route) =>
      route.phrases.map((one) => ({ text: textOf(one.terms), sentence: sentenceOf(route, one), intent: route.name })),
    ),
  )
  if (!embedder) {
    const classifier = lazy(() => (cache ? learnCached(examples(), cache) : learn(examples())))
    return (text) => classifier().classify(text)
  }
  const classifier = lazyRetried(() => learnSlotted(examples(), embedder, { cache }))
  return async (text, sentence) => (await classifier()).classify(text, sentence)
}

function isCompound(text: string, terms: readonly string[], { courtesy, joiners }: WordLists): boolean {
  if (joiners.find(terms)) return true
  const parts = text.split(CLAUSE_END)
  return parts.length > 1 && parts.filter((part) => courtesy.cover(split(part)).includes(false)).length > 1
}

/** The words before a phrase's first slot hold its verb. "The red block" has none of them, and only names a thing. */
function saysWhatToDo({ terms }: Reading, phrase: Phrase): boolean {
  const opening = phrase.terms.slice(0, Math.max(0, phrase.terms.findIndex(slotIn)))
  return opening.length === 0 || opening.some((term) => terms.includes(term))
}

/** The phrase to show in "did you mean". It must show exactly the values that a yes would run with. */
function meaningOf({ route, values }: Reading, nearest: Phrase, wordLists: WordLists): string {
  const showsValues = ({ text, terms }: Phrase): boolean =>
    !barredFor(terms, wordLists) &&
    [...route.slots.keys()].every((slot) =>
      slot in values ? text.includes(`{${slot}}`) : !terms.includes(`{${slot}}`),
    )
  const sameLanguage = route.phrases.filter(({ language }) => language === nearest.language)
  const phrase = [nearest, ...sameLanguage, ...route.phrases].find(showsValues)
  if (!phrase) return [route.name, ...Object.values(values)].join(' ')
  return phrase.text.replace(SLOT, (_, slot) => String(values[slot]))
}

/** The reading that leaves the least unexplained. */
function fullestReading(request: RouteRequest, routes: readonly CompiledRoute[], typos: readonly string[]): Reading {
  const { words } = request
  const findsValue = ({ slots }: CompiledRoute): boolean =>
    slots.size > 0 && [...slots.values()].some((slot) => words.some((_, at) => slot.at(words, at).length > 0))
  // With no typo and no value, every route reads the same terms.
  const readers = typos.length > 0 || routes.some(findsValue) ? routes : routes.slice(0, 1)
  const unexplained = ({ leftover }: Reading): number => leftover.filter((term) => !slotIn(term)).length
  return readers.map((route) => read(route, request, typos)).reduce((a, b) => (unexplained(b) < unexplained(a) ? b : a))
}

export class Intents {
  readonly #wordLists: WordLists
  /** The words of all routes, which are never typos. */
  readonly #known: ReadonlySet<string>
  /** The same by their first letter, which a typo keeps. */
  readonly #byInitial = new Map<string | undefined, string[]>()
  /** The owner has listed the negations of a further language. */
  readonly #hasOwnNegations: boolean
  readonly #classify: Classify
  readonly #hasModel: boolean

  constructor(
    routes: readonly CompiledRoute[],
    wordLists: WordLists,
    { cache, negations = [] }: Routing,
    embedder?: Embedder,
  ) {
    this.#hasOwnNegations = negations.length > 0
    this.#wordLists = wordLists
    this.#known = new Set(routes.flatMap(({ terms }) => [...terms]))
    for (const word of this.#known) {
      const others = this.#byInitial.get(word[0]) ?? []
      others.push(word)
      this.#byInitial.set(word[0], others)
    }
    this.#classify = classifierFor(routes, cache, embedder)
    this.#hasModel = embedder !== undefined
  }

  match(request: RouteRequest, routes: ReadonlyMap<string, CompiledRoute>): Routed | Promise<Routed> {
    const { text, words } = request
    const typos = words.filter((word) => this.#mayBeTypo(word))
    const { terms, values } = fullestReading(request, [...routes.values()], typos)
    if (this.#cannotRead(text, terms)) return miss('unknown-language')
    if (isCompound(text, terms, this.#wordLists)) return miss('compound')

    const confirm = (found: Classification): Routed => this.#confirm(found, request, routes, typos, values)
    const found = this.#classify(textOf(terms), text)
    return found instanceof Promise ? found.then(confirm, modelFailed) : confirm(found)
  }

  #confirm(
    { intent, best, suggestions }: Classification,
    request: RouteRequest,
    routes: ReadonlyMap<string, CompiledRoute>,
    typos: readonly string[],
    values: Values,
  ): Routed {
    const { text } = request
    const route = routes.get(best) as CompiledRoute
    const reading = read(route, request, typos)
    if (reading.twice) return miss('compound')
    const { phrase, share } = nearestTo(reading)
    const language = (): string => languageOf(text)
    if (share > 0.5 && (intent || suggestions.length > 0 || reading.leftover.length <= 1)) {
      const sure = intent !== null && !isOnlyAsking(text, route) && saysWhatToDo(reading, phrase)
      return this.#matchOrAsk(reading, phrase, sure, phrase.language ?? language())
    }
    if (intent && onlyAnswers(route)) return resultOf('intent', route, {}, language())
    // The model knows wordings that share no word with the route's phrases, but only the person can confirm those.
    if (intent && this.#hasModel) return this.#matchOrAsk(reading, phrase, false, phrase.language ?? language())
    const named = Object.values(values).find((value) => typeof value === 'string')
    return named ? miss('vague', { question: question('vague', language(), named) }) : miss('no-match')
  }

  /** In a language with no pack, a word that the routes do not know may be a negation. */
  #cannotRead(text: string, terms: readonly string[]): boolean {
    if (this.#hasOwnNegations) return false
    const unknown = terms.filter((term) => !this.#known.has(term) && !slotIn(term))
    return unknown.length > 0 && isUnknownLanguage(text) && isUnknownLanguage(unknown.join(' '))
  }

  #mayBeTypo(word: string): boolean {
    return !this.#known.has(word) && (this.#byInitial.get(word[0]) ?? []).some((known) => isTypo(word, known))
  }

  /** A request with words that the route does not explain gets "did you mean", so that no word is silently ignored. */
  #matchOrAsk(reading: Reading, nearest: Phrase, sure: boolean, language: string): Routed {
    const { route, values, leftover } = reading
    const routed = resultOf('intent', route, values, language)
    if (routed.step === 'none' || (sure && (leftover.length === 0 || onlyAnswers(route)))) return routed
    return miss(leftover.length > 0 ? 'unexplained' : 'unsure', {
      question: question('mean', language, meaningOf(reading, nearest, this.#wordLists)),
      open: { route: route.name, values, language },
    })
  }
}
