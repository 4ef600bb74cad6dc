// The linear scores, sooner. Most of a text's features lie inside its words, so each known word is scored only once.
// biome-ignore-all lint/style/noNonNullAssertion: every index is in range by construction
import type { Vector, Vocabulary } from './features.ts'
import type { Linear } from './linear.ts'

interface Scored {
  readonly vector: Vector
  readonly scores: Float64Array
}

export class Scorer {
  readonly #vocabulary: Vocabulary
  readonly #linear: Linear
  /** Only words of the examples, so requests cannot grow it without bound. */
  readonly #words = new Map<string, Scored>()
  /** How many of the text's known words have each feature. All zero between calls. */
  readonly #counted: Int32Array

  constructor(vocabulary: Vocabulary, linear: Linear) {
    this.#vocabulary = vocabulary
    this.#linear = linear
    this.#counted = new Int32Array(vocabulary.size)
  }

  /** The next call reuses the array. */
  scores(words: readonly string[], { ids, values, scale }: Vector): Float64Array {
    const counted = this.#counted
    const known = words.map((word) => this.#scored(word)).filter((word) => word !== undefined)
    for (const { vector } of known) for (const id of vector.ids) counted[id]!++
    // Each feature must count once: add those that no known word has, and take off those that several have.
    const rest = { ids: [] as number[], values: [] as number[] }
    for (let i = 0; i < ids.length; i++) {
      const id = ids[i]!
      if (counted[id] !== 1) {
        rest.ids.push(id)
        rest.values.push(values[i]! * (1 - counted[id]!))
      }
      counted[id] = 0
    }
    const total = this.#linear.scores(rest)
    for (const { vector, scores } of known) {
      const factor = scale / vector.scale
      for (let k = 0; k < total.length; k++) total[k]! += factor * scores[k]!
    }
    return total
  }

  #scored(word: string): Scored | undefined {
    if (!this.#words.has(word)) {
      const vector = this.#vocabulary.vectorOfWord(word)
      if (vector) this.#words.set(word, { vector, scores: this.#linear.scores(vector).slice() })
    }
    return this.#words.get(word)
  }
}
