// Ranks the intents for a text, and gathers the evidence on whether the first of them is right.
// biome-ignore-all lint/style/noNonNullAssertion: every index is in range by construction
import type { Lesson } from './examples.ts'
import { type Vector, Vocabulary } from './features.ts'
import { Linear, type Pulls } from './linear.ts'
import { Neighbours } from './neighbours.ts'
import { Scorer } from './scorer.ts'

/** Scores only say which intent fits best. The other signals say whether the text is like the examples at all. */
export interface Evidence {
  /** The score of the best intent, and of the runner-up. */
  readonly score: number
  readonly rivalScore: number
  /** The likeness to the nearest example of each. */
  readonly nearest: number
  readonly rivalNearest: number
  /** The share of the text, by weight, that occurs in the best intent's examples, and in any example. */
  readonly covered: number
  readonly known: number
  /** Logarithms of counts. An intent with many examples scores well on anything, so its score means less. */
  readonly words: number
  readonly ownExamples: number
  readonly examples: number
  readonly intents: number
}

export interface Guess {
  /** The best three, of which the first is never the out-of-scope one. */
  readonly ranked: readonly { readonly intent: number; readonly score: number }[]
  readonly evidence: Evidence
}

/** 64 MB. Past it the rarest features are left out. */
const MOST_WEIGHTS = 2 ** 24

export class Model {
  readonly pulls: readonly Pulls[]
  readonly #vocabulary: Vocabulary
  readonly #scorer: Scorer
  readonly #neighbours: Neighbours[]
  readonly #taught: number[]
  readonly #outOfScope: number

  /** Given the pulls of an earlier model of the same lesson, it becomes that model without learning. */
  constructor({ intents, rows }: Omit<Lesson, 'exact'>, pulls?: readonly Pulls[]) {
    this.#vocabulary = new Vocabulary(
      rows.map(({ words }) => words),
      Math.floor(MOST_WEIGHTS / intents.length),
    )
    const { size, vectors } = this.#vocabulary
    const samples = rows.map(({ intent }, at) => ({ intent, vector: vectors[at]! }))
    const linear = new Linear(size, intents.length)
    this.pulls = pulls ?? linear.fit(samples)
    linear.restore(samples, this.pulls)
    this.#scorer = new Scorer(this.#vocabulary, linear)
    const grouped = intents.map((): Vector[] => [])
    for (const { intent, vector } of samples) grouped[intent]!.push(vector)
    this.#taught = [...intents.keys()].filter((intent) => grouped[intent]!.length > 0)
    this.#outOfScope = intents.indexOf(null)
    this.#neighbours = grouped.map((own) => new Neighbours(own))
  }

  guess(words: readonly string[]): Guess {
    const vector = this.#vocabulary.vectorOf(words)
    const ranked = this.#rank(this.#scorer.scores(words, vector))
    const [best, rival] = [ranked[0]!, ranked[1]]
    const own = this.#neighbours[best.intent]!.likeness(vector)
    const evidence = {
      score: best.score,
      rivalScore: rival?.score ?? 0,
      nearest: own.nearest,
      rivalNearest: rival ? this.#neighbours[rival.intent]!.likeness(vector).nearest : 0,
      covered: own.covered,
      known: vector.known,
      words: Math.log(1 + words.length),
      ownExamples: Math.log(this.#neighbours[best.intent]!.size),
      examples: Math.log(this.pulls.length),
      intents: Math.log(this.#taught.length),
    }
    return { ranked, evidence }
  }

  #rank(scores: Float64Array): Guess['ranked'] {
    const ranked: { intent: number; score: number }[] = []
    for (const intent of this.#taught) {
      const score = scores[intent]!
      if (ranked[2] && score <= ranked[2].score) continue
      ranked.splice(ranked.findLastIndex((other) => other.score >= score) + 1, 0, { intent, score })
      if (ranked.length > 3) ranked.pop()
    }
    if (ranked[0]?.intent === this.#outOfScope) ranked.splice(1, 0, ranked.shift()!)
    return ranked
  }
}
