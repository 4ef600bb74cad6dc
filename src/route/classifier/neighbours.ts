// Compares a text with the examples of one intent, touching only the features that they share.
// biome-ignore-all lint/style/noNonNullAssertion: every index is in range by construction
import type { Vector } from './features.ts'
import { Table } from './table.ts'

export interface Likeness {
  /** The cosine to the nearest example. */
  readonly nearest: number
  /** The share of the text, by weight, that occurs in any example. */
  readonly covered: number
}

export class Neighbours {
  readonly #features = new Table()
  /** Where each feature's entries start. They end where the next one's start. */
  readonly #starts: Int32Array
  /** An entry says that an example has a feature, and with what value. */
  readonly #examples: Int32Array
  readonly #values: Float32Array
  readonly #cosines: Float64Array

  constructor(vectors: readonly Vector[]) {
    const counts: number[] = []
    for (const { ids } of vectors)
      for (const id of ids) {
        const feature = this.#features.add(id)
        counts[feature] = (counts[feature] ?? 0) + 1
      }
    let entries = 0
    // Each holds its feature's end at first, and is counted down as the entries are filled in.
    this.#starts = new Int32Array([...counts, 0].map((count) => (entries += count)))
    this.#examples = new Int32Array(entries)
    this.#values = new Float32Array(entries)
    this.#cosines = new Float64Array(vectors.length)
    vectors.forEach(({ ids, values }, example) => {
      for (let i = 0; i < ids.length; i++) {
        const at = --this.#starts[this.#features.find(ids[i]!)]!
        this.#examples[at] = example
        this.#values[at] = values[i]!
      }
    })
  }

  get size(): number {
    return this.#cosines.length
  }

  likeness({ ids, values }: Vector): Likeness {
    const starts = this.#starts
    const examples = this.#examples
    const theirs = this.#values
    const cosines = this.#cosines.fill(0)
    let covered = 0
    for (let i = 0; i < ids.length; i++) {
      const feature = this.#features.find(ids[i]!)
      if (feature < 0) continue
      const value = values[i]!
      covered += value * value
      for (let at = starts[feature]!, end = starts[feature + 1]!; at < end; at++)
        cosines[examples[at]!]! += value * theirs[at]!
    }
    let nearest = 0
    for (let i = 0; i < cosines.length; i++) if (cosines[i]! > nearest) nearest = cosines[i]!
    return { nearest, covered }
  }
}
