// Ranks the intents for a text, and gathers the evidence on whether the first of them is right.
// biome-ignore-all lint/style/noNonNullAssertion: every index is in range by construction
import { nearestSimilarity } from '../../base/vectors.ts'
import type { TrainingSet } from './examples.ts'
import { featuresOf, roomFor } from './features.ts'
import { highest, Linear, type Pulls } from './linear.ts'
import { FeatureVocabulary } from './vocabulary.ts'

/** Scores only say which intent fits best. The other signals say whether the text is like the examples at all. */
export interface IntentSignals {
  /** The score of the best intent, and of the runner-up. */
  readonly score: number
  readonly rivalScore: number
  /** The share of the text, by weight, that occurs in the examples of each. */
  readonly covered: number
  readonly rivalCovered: number
  /** The share that occurs in any example. */
  readonly known: number
  /** With embeddings, and otherwise 0: the text's similarity to the nearest example of each. */
  readonly nearest: number
  readonly rivalNearest: number
  /** Logarithms of counts. An intent with many or long examples scores well on anything, so its score means less. */
  readonly length: number
  readonly ownLength: number
  readonly ownExamples: number
  readonly examples: number
  readonly intents: number
}

interface Candidate {
  readonly intent: number
  readonly score: number
  readonly nearest: number
}

export interface Guess {
  /** The best three, of which the first is never the out-of-scope one. */
  readonly ranked: readonly Candidate[]
  readonly evidence: IntentSignals
}

/** Fewer intents make a guess surer, but only down to this: with one or two, outsiders have nowhere else to go. */
const FEWEST_INTENTS = 3
/** With embeddings, the best intents are ranked again, and their nearest example counts this much beside their score. */
const NEAREST_WEIGHT = 0.6

export class IntentModel {
  readonly pulls: readonly Pulls[]
  readonly #vocabulary: FeatureVocabulary
  readonly #linear: Linear
  /** How many examples each intent has, how many words they have, and their embeddings if there are any. */
  readonly #sizes: { examples: number; words: number; embeddings: Float32Array[] }[]
  /** An exam leaves some intents without examples. */
  readonly #untaught: number[]
  readonly #outOfScope: number
  /** For the features of the text in hand. */
  #room = new Int32Array(0)

  /** Given the pulls of an earlier model of the same training set, it becomes that model without learning. */
  constructor({ intents, rows }: Omit<TrainingSet, 'exact'>, pulls?: readonly Pulls[]) {
    // Typed arrays lie outside the heap, which a large set would otherwise fill.
    const room = new Int32Array(rows.reduce((sum, { words }) => sum + roomFor(words), 0))
    let used = 0
    const texts = rows.map(({ words, intent }) => {
      const features = featuresOf(words, room, used)
      used += features.length
      return { features, intent }
    })
    const vocabulary = new FeatureVocabulary(texts, intents.length)
    const samples = texts.map(({ features, intent }, at) => ({
      vector: vocabulary.vectorOf(features),
      embedding: rows[at]!.embedding,
      intent,
    }))
    this.#vocabulary = vocabulary
    this.#linear = new Linear(vocabulary.size, intents.length, rows[0]?.embedding?.length)
    this.pulls = pulls ?? this.#linear.fit(samples)
    this.#linear.restore(samples, this.pulls)
    this.#sizes = intents.map(() => ({ examples: 0, words: 0, embeddings: [] }))
    for (const { intent, words, embedding } of rows) {
      if (embedding) this.#sizes[intent]!.embeddings.push(embedding)
      this.#sizes[intent]!.examples++
      this.#sizes[intent]!.words += words.length
    }
    this.#untaught = [...intents.keys()].filter((intent) => this.#sizes[intent]!.examples === 0)
    this.#outOfScope = intents.indexOf(null)
  }

  guess(words: readonly string[], embedding?: Float32Array): Guess {
    if (this.#room.length < roomFor(words)) this.#room = new Int32Array(roomFor(words))
    const vector = this.#vocabulary.vectorOf(this.#vocabulary.numbered(featuresOf(words, this.#room)))
    const ranked = this.#rank(this.#linear.scores({ vector, embedding }), embedding)
    const [best, rival] = [ranked[0]!, ranked[1]]
    const own = this.#sizes[best.intent]!
    const evidence = {
      score: best.score,
      rivalScore: rival?.score ?? 0,
      covered: this.#vocabulary.covered(vector, best.intent),
      rivalCovered: rival ? this.#vocabulary.covered(vector, rival.intent) : 0,
      known: vector.known,
      nearest: best.nearest,
      rivalNearest: rival?.nearest ?? 0,
      length: Math.log(1 + words.length),
      ownLength: Math.log(1 + own.words / own.examples),
      ownExamples: Math.log(own.examples),
      examples: Math.log(this.pulls.length),
      intents: Math.log(Math.max(FEWEST_INTENTS, this.#sizes.length - this.#untaught.length)),
    }
    return { ranked, evidence }
  }

  #rank(scores: Float64Array, embedding: Float32Array | undefined): Candidate[] {
    for (const intent of this.#untaught) scores[intent] = -Infinity
    const ranked: Candidate[] = []
    while (ranked.length < Math.min(3, scores.length - this.#untaught.length)) {
      const intent = highest(scores)
      const nearest = embedding ? nearestSimilarity(embedding, this.#sizes[intent]!.embeddings) : 0
      ranked.push({ intent, score: scores[intent]!, nearest })
      scores[intent] = -Infinity
    }
    if (embedding) ranked.sort((a, b) => b.score - a.score + NEAREST_WEIGHT * (b.nearest - a.nearest))
    if (ranked[0]?.intent === this.#outOfScope) ranked.splice(1, 0, ranked.shift()!)
    return ranked
  }
}
