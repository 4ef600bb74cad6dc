// Text to a sparse vector of words, word pairs and runs of letters. Nothing here knows any language.
// biome-ignore-all lint/style/noNonNullAssertion: every index is in range by construction
import { Table } from './table.ts'

export interface Sparse {
  readonly ids: readonly number[]
  readonly values: readonly number[]
}

/** Of unit length, counting the features that no example has: the stranger a text, the less of it is left. */
export interface Vector extends Sparse {
  /** What the weights of its features were multiplied by to reach that length. */
  readonly scale: number
  /** The share that is left. */
  readonly known: number
}

// Accents, the vowel points of Hebrew and Arabic, apostrophes and invisible characters: people leave them out.
const OPTIONAL = /[\u0300-\u036f]|[\u0591-\u05bd]|[\u064b-\u065f]|['’\u0640]|\p{Default_Ignorable_Code_Point}/gu
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`
// In a script without spaces each character stands as a word, and the pairs do the rest.
const WORD = new RegExp(String.raw`[${UNSPACED}]\p{M}*|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}])+|[\p{So}\p{Sc}]`, 'gu')

export function wordsOf(text: string): string[] {
  const plain = text.normalize('NFKD').toLowerCase().replace(OPTIONAL, '')
  return plain.match(WORD) ?? plain.match(/\S+/g) ?? []
}

// A feature is a hash whose last two bits give its kind.
const [LETTERS, WHOLE, PAIR, NEAR] = [0, 1, 2, 3]
const WEIGHT_OF_KIND = [0.6, 1, 0.7, 0.4]
const SHORTEST_RUN = 2
const LONGEST_RUN = 4
/** Words at most this far apart also count as a pair in either order. */
const REACH = 3
const EDGE = 0x20

const mix = (hash: number, unit: number): number => Math.imul(hash ^ (hash >>> 15) ^ unit, 0x9e3779b1)
const feature = (hash: number, kind: number): number => ((hash >> 3) << 2) | kind

export function hashOf(text: string): number {
  let hash = 1
  for (let at = 0; at < text.length; at++) hash = mix(hash, text.charCodeAt(at))
  return hash
}

function featuresOf(words: readonly string[]): number[] {
  const features: number[] = []
  const hashes = [EDGE]
  for (const word of words) {
    const whole = hashOf(word)
    for (let start = -1; start < word.length; start++) {
      let run = 1
      for (let at = start; at <= word.length && at < start + LONGEST_RUN; at++) {
        run = mix(run, at < 0 || at === word.length ? EDGE : word.charCodeAt(at))
        if (at - start + 1 >= SHORTEST_RUN) features.push(feature(run, LETTERS))
      }
    }
    features.push(feature(whole, WHOLE), feature(mix(mix(1, hashes.at(-1)!), whole), PAIR))
    for (let at = Math.max(1, hashes.length - REACH); at < hashes.length; at++)
      features.push(feature(hashes[at]! + whole, NEAR))
    hashes.push(whole)
  }
  if (words.length) features.push(feature(mix(mix(1, hashes.at(-1)!), EDGE), PAIR))
  return features
}

/** Numbers the features of the examples, and weighs each by how rare it is among them. Keeps the `most` commonest. */
export class Vocabulary {
  readonly #ids = new Table()
  readonly #weights: Float32Array
  readonly #rarest: number
  /** Marks the features of the text in hand, so that each counts once. All zero between calls. */
  readonly #taken: Uint8Array
  /** The vector of each example. */
  readonly vectors: Vector[]

  constructor(examples: readonly (readonly string[])[], most: number) {
    const found = examples.map(featuresOf)
    const seen = new Table()
    const tallies: { key: number; count: number; lastExample: number }[] = []
    found.forEach((keys, example) => {
      for (const key of keys) {
        const at = seen.add(key)
        tallies[at] ??= { key, count: 0, lastExample: -1 }
        const tally = tallies[at]
        if (tally.lastExample < example) tally.count++
        tally.lastExample = example
      }
    })
    const rarity = (count: number): number => Math.sqrt(1 + Math.log((examples.length + 1) / count))
    const kept = tallies.sort((a, b) => b.count - a.count).slice(0, most)
    this.#rarest = rarity(1)
    this.#weights = new Float32Array(kept.length)
    this.#taken = new Uint8Array(kept.length)
    for (const { key, count } of kept) this.#weights[this.#ids.add(key)] = rarity(count) * WEIGHT_OF_KIND[key & 3]!
    this.vectors = found.map((keys) => this.#vector(keys))
  }

  get size(): number {
    return this.#ids.size
  }

  vectorOf(words: readonly string[]): Vector {
    return this.#vector(featuresOf(words))
  }

  /** The features that a word brings to any text, or nothing if no example has the word. */
  vectorOfWord(word: string): Vector | undefined {
    if (this.#ids.find(feature(hashOf(word), WHOLE)) < 0) return undefined
    return this.#vector(featuresOf([word]).filter((key) => (key & 3) <= WHOLE))
  }

  #vector(keys: readonly number[]): Vector {
    const ids: number[] = []
    const values: number[] = []
    let known = 0
    let unknown = 0
    for (const key of keys) {
      const id = this.#ids.find(key)
      if (id < 0) unknown += (this.#rarest * WEIGHT_OF_KIND[key & 3]!) ** 2
      else if (!this.#taken[id]) {
        const weight = this.#weights[id]!
        this.#taken[id] = 1
        ids.push(id)
        values.push(weight)
        known += weight * weight
      }
    }
    const scale = 1 / Math.sqrt(known + unknown || 1)
    for (let i = 0; i < ids.length; i++) {
      this.#taken[ids[i]!] = 0
      values[i]! *= scale
    }
    return { ids, values, scale, known: known * scale * scale }
  }
}
