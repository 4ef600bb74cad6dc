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

/** A feature has one weight in all texts, so a cosine needs only which examples have it, and each one's scale. */
export class Neighbours {
  readonly #features = new Table()
  /** Where each feature's entries start. They end where the next one's start. */
  readonly #starts: Int32Array
  /** The examples that have the feature or, if most do, those that lack it. */
  readonly #entries: Uint16Array | Uint32Array
  readonly #common: Uint8Array
  readonly #scales: Float64Array
  readonly #sums: Float64Array

  constructor(vectors: readonly Vector[]) {
    const having: number[][] = []
    vectors.forEach(({ ids }, example) => {
      for (const id of ids) {
        const feature = this.#features.add(id)
        having[feature] ??= []
        having[feature].push(example)
      }
    })
    this.#common = Uint8Array.from(having, ({ length }) => Number(2 * length > vectors.length))
    const lacking = (some: Set<number>): number[] => [...vectors.keys()].filter((example) => !some.has(example))
    const lists = having.map((list, feature) => (this.#common[feature] ? lacking(new Set(list)) : list))
    let end = 0
    this.#starts = Int32Array.from([[], ...lists], ({ length }) => (end += length))
    this.#entries = new (vectors.length > 2 ** 16 ? Uint32Array : Uint16Array)(end)
    for (const [feature, list] of lists.entries()) this.#entries.set(list, this.#starts[feature])
    this.#scales = Float64Array.from(vectors, ({ scale }) => scale)
    this.#sums = new Float64Array(vectors.length)
  }

  get size(): number {
    return this.#sums.length
  }

  likeness({ ids, values, scale }: Vector): Likeness {
    const starts = this.#starts
    const entries = this.#entries
    const sums = this.#sums.fill(0)
    let covered = 0
    let shared = 0
    for (let i = 0; i < ids.length; i++) {
      const feature = this.#features.find(ids[i]!)
      if (feature < 0) continue
      let square = values[i]! * values[i]!
      covered += square
      if (this.#common[feature]) {
        shared += square
        square = -square
      }
      for (let at = starts[feature]!, end = starts[feature + 1]!; at < end; at++) sums[entries[at]!]! += square
    }
    let nearest = 0
    for (let i = 0; i < sums.length; i++) nearest = Math.max(nearest, (shared + sums[i]!) * this.#scales[i]!)
    return { nearest: nearest / scale, covered }
  }
}
