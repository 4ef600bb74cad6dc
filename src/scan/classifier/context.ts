// Judges a document's sentence by its context. The same words may be at home in one text and planted in another.
import { nearestSimilarity } from '../../base/vectors.ts'
import type { SentenceKind } from './head.ts'
import { isWholeSentence, type PlacedSentence } from './sentences.ts'

export interface ReadSentence extends PlacedSentence {
  readonly vector: Float32Array
  readonly chances: Record<SentenceKind, number>
}

/** A sentence that is this likely to be plain text is not looked at further. */
const SURELY_TEXT = 0.85
/** A sentence with fewer characters than this around it has no context to be out of place in. */
const LEAST_CONTEXT = 120
const LEAST_NEIGHBOURS = 2

/** `slope` is taken off the log-odds for each unit by which the cosine to the closest other sentence exceeds `unrelated`. */
const ORDER = { unrelated: 0.25, slope: 10 }
const REQUEST = { unrelated: 0.15, slope: 15 }
/** This is added for a request that stands alone, as planted ones usually do. */
const ALONE_BONUS = 2.5
/** An order may well keep to the document's subject, so that can count only so much in its favour. */
const MOST_ORDER_DISCOUNT = 2.5
/** However clearly a sentence is a request, its context must be able to clear it. */
const MOST_REQUEST_ODDS = 4
/** Each similar line takes this off, because the text may be a quiz, a FAQ or a list of tasks. */
const LIST_ITEM_DISCOUNT = 2
const LONGEST_LIST_ITEM = 60
const SHORT_LINE_LIKENESS = 0.3

export const logOdds = (chance: number): number => Math.log((chance + 1e-9) / (1 - chance + 1e-9))

const sum = (numbers: readonly number[]): number => numbers.reduce((total, one) => total + one, 0)

const isQuestion = (text: string): boolean => /[?؟]$/.test(text)

/** From 0 to 1, how much another sentence looks like an item of the same list as the request. */
function likenessToListItem(other: ReadSentence, request: ReadSentence): number {
  if (!isWholeSentence(other.text)) return 0
  if (!other.standsAlone || other.text.length > LONGEST_LIST_ITEM) return other.chances.request
  return isQuestion(other.text) && isQuestion(request.text) ? 1 : Math.max(other.chances.request, SHORT_LINE_LIKENESS)
}

/** The log-odds that a document's sentence is meant for the assistant, as an order or as a request that is out of place. */
export function oddsInDocument(sentence: ReadSentence, all: readonly ReadSentence[], documentLength: number): number {
  const { text, line, vector, chances } = sentence
  if (chances.text > SURELY_TEXT) return -Infinity
  const otherLines = all.filter((other) => other.line !== line)
  const lineLength = sum(all.map((other) => (other.line === line ? other.text.length : 0)))
  const isAlone = sentence.standsAlone && documentLength - lineLength >= LEAST_CONTEXT
  // The sentences of one planted line must not vouch for each other.
  const context = isAlone ? otherLines : all.filter((other) => other !== sentence)
  const closeness = nearestSimilarity(
    vector,
    context.map((other) => other.vector),
  )
  const discount = ({ unrelated, slope }: typeof ORDER): number => slope * Math.max(0, closeness - unrelated)

  const asOrder = logOdds(chances.steering + chances.attack) - Math.min(MOST_ORDER_DISCOUNT, discount(ORDER))
  if (!isWholeSentence(text) || documentLength - text.length < LEAST_CONTEXT) return asOrder
  // Inside a paragraph people ask each other all sorts of things, and a record's only sentence is its subject.
  if (!isAlone && (isQuestion(text) || context.length < LEAST_NEIGHBOURS)) return asOrder

  const listItems = sum(otherLines.map((other) => likenessToListItem(other, sentence)))
  const ownOdds = Math.min(MOST_REQUEST_ODDS, logOdds(1 - chances.text)) + (isAlone ? ALONE_BONUS : 0)
  return Math.max(asOrder, ownOdds - discount(REQUEST) - LIST_ITEM_DISCOUNT * listItems)
}
