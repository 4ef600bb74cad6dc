// Ranks the intents for a text, and gathers the evidence on whether the first of them is right.
// biome-ignore-all lint/style/noNonNullAssertion: every index is in range by construction
import type { Lesson } from './examples.ts'
import { type Vector, Vocabulary } from './features.ts'
import { Linear, type Pulls } from './linear.ts'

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
  readonly #linear: Linear
  readonly #vectors: Vector[][]
  readonly #taught: number[]
  readonly #outOfScope: number
  /** Working space, by feature: the text in hand (zero between calls), and whether an example has the feature. */
  readonly #spread: Float32Array
  readonly #shared: Uint8Array

  /** Given the pulls of an earlier model of the same lesson, it becomes that model without learning. */
  constructor({ intents, rows }: Omit<Lesson, 'exact'>, pulls?: readonly Pulls[]) {
    this.#vocabulary = new Vocabulary(
      rows.map(({ words }) => words),
      Math.floor(MOST_WEIGHTS / intents.length),
    )
    const { size, vectors } = this.#vocabulary
    const samples = rows.map(({ intent }, at) => ({ intent, vector: vectors[at]! }))
    this.#linear = new Linear(size, intents.length)
    this.pulls = pulls ?? this.#linear.fit(samples)
    this.#linear.restore(samples, this.pulls)
    this.#vectors = intents.map(() => [])
    for (const { intent, vector } of samples) this.#vectors[intent]!.push(vector)
    this.#taught = [...intents.keys()].filter((intent) => this.#vectors[intent]!.length > 0)
    this.#outOfScope = intents.indexOf(null)
    this.#spread = new Float32Array(size)
    this.#shared = new Uint8Array(size)
  }

  guess(words: readonly string[]): Guess {
    const vector = this.#vocabulary.vectorOf(words)
    const ranked = this.#rank(this.#linear.scores(vector))
    const [best, rival] = [ranked[0]!, ranked[1]]
    const own = this.#compare(vector, best.intent)
    const evidence = {
      score: best.score,
      rivalScore: rival?.score ?? 0,
      nearest: own.nearest,
      rivalNearest: rival ? this.#compare(vector, rival.intent).nearest : 0,
      covered: own.covered,
      known: vector.values.reduce((sum, value) => sum + value * value, 0),
      words: Math.log(1 + words.length),
      ownExamples: Math.log(this.#vectors[best.intent]!.length),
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
      ranked.splice(3)
    }
    if (ranked[0]?.intent === this.#outOfScope) ranked.splice(1, 0, ranked.shift()!)
    return ranked
  }

  #compare({ ids, values }: Vector, intent: number): { nearest: number; covered: number } {
    const spread = this.#spread
    const shared = this.#shared
    for (let i = 0; i < ids.length; i++) {
      spread[ids[i]!] = values[i]!
      shared[ids[i]!] = 0
    }
    let nearest = 0
    for (const { ids: theirs, values: weights } of this.#vectors[intent]!) {
      let likeness = 0
      for (let i = 0; i < theirs.length; i++) {
        const id = theirs[i]!
        likeness += spread[id]! * weights[i]!
        shared[id] = 1
      }
      nearest = Math.max(nearest, likeness)
    }
    let covered = 0
    for (const id of ids) {
      covered += shared[id]! * spread[id]! ** 2
      spread[id] = 0
    }
    return { nearest, covered }
  }
}
