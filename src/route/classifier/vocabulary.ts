// Numbers the features of the examples, and weighs each by how well it tells their intents apart.
// biome-ignore-all lint/style/noNonNullAssertion: every index is in range by construction
import { weightOfKind } from './features.ts'

/** Of unit length, counting the features that no example has: the stranger a text, the less of it is left. */
export interface WordVector {
  /** The columns that are not zero, and their values. */
  readonly ids: readonly number[]
  readonly values: readonly number[]
  /** What the weights were multiplied by to reach that length. */
  readonly scale: number
  /** The share that is left. */
  readonly known: number
}

interface Text {
  readonly features: Int32Array
  readonly intent: number
}

/** By feature: how often it occurs, in how many intents, and a fingerprint of the set of examples that have it. */
interface Counts {
  readonly uses: Int32Array
  readonly spread: Int32Array
  readonly prints: Float64Array
}

/** There is a weight for each feature and intent, which makes this 64 MB. */
const MOST_WEIGHTS = 2 ** 24
const MOST_FEATURES = 2 ** 19

/** The id of a feature that the vocabulary lacks. It is negative, and keeps the last two bits, which give the kind. */
const unknownId = (key: number): number => key | -4

/** The `most` commonest features. The count has a bound too, so that text with no repeats cannot fill the memory. */
function commonest(texts: readonly Text[], most: number): number[] {
  const counts = new Map<number, number>()
  for (const { features } of texts)
    for (const key of features)
      if (counts.size < 2 * MOST_FEATURES || counts.has(key)) counts.set(key, (counts.get(key) ?? 0) + 1)
  return [...counts]
    .sort((a, b) => b[1] - a[1])
    .slice(0, most)
    .map(([key]) => key)
}

/**
 * Features that occur in exactly the same examples, as the letter runs of one word mostly do, cannot be told apart by
 * learning. They share one column of the vector, which gives the same scores with a fraction of the work.
 */
export class FeatureVocabulary {
  /** The number of columns. */
  readonly size: number
  readonly #ids = new Map<number, number>()
  /** By feature: its column, and the square of its weight. */
  readonly #columns: Int32Array
  readonly #squares: Float64Array
  /** By column: the length of the vector of all its features. */
  readonly #lengths: Float64Array
  /** The rarity of a feature that no example has. */
  readonly #rarest: number
  /** One bit for each intent and feature, set if an example of the intent has the feature. */
  readonly #occurs: Uint8Array[]
  /** By column: one of its features. */
  readonly #members: number[] = []
  /** Marks the features of the text in hand, so that each counts once. */
  readonly #lastText: Float64Array
  #text = 0
  /** By column: the sum of the squares in the text in hand. All zero between calls. */
  readonly #sums: Float64Array

  /** It overwrites each text's features with their ids, as `numbered` does. */
  constructor(texts: readonly Text[], intents: number) {
    const most = Math.min(MOST_FEATURES, Math.floor(MOST_WEIGHTS / intents))
    const total = texts.reduce((sum, { features }) => sum + features.length, 0)
    if (total > most) for (const key of commonest(texts, most)) this.#ids.set(key, this.#ids.size)
    const room = Math.min(total, most)
    const counts = { uses: new Int32Array(room), spread: new Int32Array(room), prints: new Float64Array(room) }
    this.#occurs = Array.from({ length: intents }, () => new Uint8Array((room >> 3) + 1))
    this.#lastText = new Float64Array(room)
    for (const { features, intent } of texts) this.#count(features, this.#occurs[intent]!, counts)

    // A feature counts for more if few examples use it, and above all if few intents do.
    const rarity = (uses: number, spread: number): number =>
      (1 + Math.log(1 + texts.length / uses)) ** 0.35 * (1 + Math.log(intents / spread)) ** 0.6
    this.#rarest = rarity(1, 1)
    this.#columns = new Int32Array(this.#ids.size)
    this.#squares = new Float64Array(this.#ids.size)
    const squaredLengths: number[] = []
    const columnOfPrint = new Map<number, number>()
    this.#ids.forEach((id, key) => {
      let column = columnOfPrint.get(counts.prints[id]!)
      if (column === undefined) {
        column = this.#members.push(id) - 1
        columnOfPrint.set(counts.prints[id]!, column)
        squaredLengths.push(0)
      }
      this.#columns[id] = column
      this.#squares[id] = (rarity(counts.uses[id]!, counts.spread[id]!) * weightOfKind(key)) ** 2
      squaredLengths[column]! += this.#squares[id]!
    })
    this.size = squaredLengths.length
    this.#lengths = Float64Array.from(squaredLengths, Math.sqrt)
    this.#sums = new Float64Array(this.size)
  }

  #count(keys: Int32Array, occurs: Uint8Array, { uses, spread, prints }: Counts): void {
    const text = ++this.#text
    // No two sets of whole numbers have the same sum of sines, so the sum stands for the set.
    const print = Math.sin(text)
    for (let i = 0; i < keys.length; i++) {
      let id = this.#ids.get(keys[i]!)
      if (id === undefined) {
        id = this.#ids.size
        if (id === uses.length) {
          keys[i] = unknownId(keys[i]!)
          continue
        }
        this.#ids.set(keys[i]!, id)
      }
      keys[i] = id
      uses[id]!++
      if (this.#lastText[id] === text) continue
      this.#lastText[id] = text
      prints[id]! += print
      if (!(occurs[id >> 3]! & (1 << (id & 7)))) spread[id]!++
      occurs[id >> 3]! |= 1 << (id & 7)
    }
  }

  /** Overwrites each feature with its id. */
  numbered(keys: Int32Array): Int32Array {
    for (let i = 0; i < keys.length; i++) keys[i] = this.#ids.get(keys[i]!) ?? unknownId(keys[i]!)
    return keys
  }

  vectorOf(features: Int32Array): WordVector {
    const text = ++this.#text
    const sums = this.#sums
    const ids: number[] = []
    let known = 0
    let unknown = 0
    for (let i = 0; i < features.length; i++) {
      const id = features[i]!
      if (id < 0) unknown += (this.#rarest * weightOfKind(id)) ** 2
      else if (this.#lastText[id] !== text) {
        const column = this.#columns[id]!
        this.#lastText[id] = text
        if (sums[column] === 0) ids.push(column)
        sums[column]! += this.#squares[id]!
        known += this.#squares[id]!
      }
    }
    const scale = 1 / Math.sqrt(known + unknown)
    const values: number[] = []
    for (let i = 0; i < ids.length; i++) {
      values.push((sums[ids[i]!]! / this.#lengths[ids[i]!]!) * scale)
      sums[ids[i]!] = 0
    }
    return { ids, values, scale, known: known / (known + unknown) }
  }

  /** The share of a text, by weight, that occurs in the examples of an intent. */
  covered({ ids, values, scale }: WordVector, intent: number): number {
    const occurs = this.#occurs[intent]!
    let share = 0
    for (let i = 0; i < ids.length; i++) {
      const member = this.#members[ids[i]!]!
      share += ((occurs[member >> 3]! >> (member & 7)) & 1) * values[i]! * this.#lengths[ids[i]!]!
    }
    return share * scale
  }
}
