// The last step of routing: the classifier proposes a route, and the route's own phrases must bear it out.
import { SLOT } from '../base/routes.ts'
import { languageOf } from '../text/language.ts'
import { type Classification, type Classifier, type Example, learn, learnCached } from './classifier/index.ts'
import { barredFor, type Phrase, type Route, slotIn } from './compile.ts'
import { isOnlyAsking, nearestTo, onlyAnswers, type Reading, type Request, read } from './read.ts'
import { miss, question, type Routed, resultOf } from './results.ts'
import { split, type WordLists } from './words.ts'

const CLAUSE_END = /[.?!;](?=\s)|[;\n]/
/** Stands for any slot in what the classifier reads. */
const ANY_SLOT = '¤'

const textOf = (terms: readonly string[]): string => terms.map((term) => (slotIn(term) ? ANY_SLOT : term)).join(' ')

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

/** The request as "did you mean" puts it. The phrase must show the values that a yes would run with. */
function meaningOf(
  { route, values }: Reading,
  nearest: Phrase,
  args: Readonly<Record<string, unknown>>,
  wordLists: WordLists,
): string {
  const slots = [...route.specs.keys()]
  const honest = route.phrases.filter(
    ({ text, terms }) =>
      !barredFor(terms, wordLists) &&
      slots.every((slot) => (slot in values ? text.includes(`{${slot}}`) : !terms.includes(`{${slot}}`))),
  )
  const phrase = honest.includes(nearest)
    ? nearest
    : (honest.find(({ language }) => language === nearest.language) ?? honest[0])
  return (
    phrase?.text.replace(SLOT, (_, slot) => String(args[slot] ?? '…')) ??
    [route.name, ...Object.values(values)].join(' ')
  )
}

/** Words are never dropped on the way to an action: what is left over makes it a question. */
function matchOrAsk(reading: Reading, nearest: Phrase, sure: boolean, spoken: string, wordLists: WordLists): Routed {
  const language = nearest.language ?? spoken
  const { route, slots, values, leftover } = reading
  const routed = resultOf('intent', route, slots, values, language)
  if (routed.step === 'none' || (sure && (leftover.length === 0 || onlyAnswers(route)))) return routed
  return miss(leftover.length > 0 ? 'unexplained' : 'unsure', {
    question: question('mean', language, meaningOf(reading, nearest, routed.args, wordLists)),
    open: { route: route.name, values, language },
  })
}

export interface Intents {
  readonly routes: readonly Route[]
  /** The words of all routes. */
  readonly known: ReadonlySet<string>
  classify(text: string): Classification
}

/** The classifier is learned when a request first needs it. */
export function intentsOf(routes: readonly Route[], cache: string | undefined): Intents {
  let classifier: Classifier | undefined
  const examples = (): Example[] =>
    routes.flatMap(({ name, phrases }) => phrases.map(({ terms }) => ({ text: textOf(terms), intent: name })))
  return {
    routes,
    known: new Set(routes.flatMap(({ terms }) => [...terms])),
    classify(text) {
      classifier ??= cache ? learnCached(examples(), cache) : learn(examples())
      return classifier.classify(text)
    },
  }
}

export function byIntent(request: Request, { routes, known, classify }: Intents, wordLists: WordLists): Routed {
  const { text } = request
  const language = languageOf(text)
  const readings = routes.map((route) => read(route, request, known))
  // The classifier reads the wording that leaves the least unexplained.
  const unexplained = ({ leftover }: Reading): number => leftover.filter((term) => !slotIn(term)).length
  const { terms, values } = readings.reduce((a, b) => (unexplained(b) < unexplained(a) ? b : a))
  if (isCompound(text, terms, wordLists)) return miss('compound')

  const { intent, best, suggestions } = classify(textOf(terms))
  const reading = readings.find(({ route }) => route.name === best) as Reading
  if (reading.twice) return miss('compound')
  const { route, slots, leftover } = reading
  const { phrase, share } = nearestTo(reading)
  if (share > 0.5 && (intent || suggestions.length > 0 || leftover.length <= 1)) {
    const sure = intent !== null && !isOnlyAsking(text, route) && saysWhatToDo(reading, phrase)
    return matchOrAsk(reading, phrase, sure, language, wordLists)
  }
  if (intent && onlyAnswers(route)) return resultOf('intent', route, slots, {}, language)
  const named = Object.values(values).find((value) => typeof value === 'string')
  return named ? miss('vague', { question: question('vague', language, named) }) : miss('no-match')
}
