// Text to a sparse vector of words, word pairs and runs of letters. Nothing here knows any language.
// biome-ignore-all lint/style/noNonNullAssertion: every index is in range by construction

/** Of unit length, counting the features that no example has: the stranger a text, the less of it is left. */
export interface Vector {
  readonly ids: Int32Array
  readonly values: Float32Array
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

interface Tally {
  readonly key: number
  count: number
  /** The last example that had it. */
  last: number
  id: number
}

/** Numbers the features of the examples, and weighs each by how rare it is among them. Keeps the `most` commonest. */
export class Vocabulary {
  readonly #ids = new Map<number, number>()
  readonly #weights: Float32Array
  readonly #rarest: number
  /** The vector of each example. */
  readonly vectors: Vector[]

  constructor(examples: readonly (readonly string[])[], most: number) {
    const seen = new Map<number, Tally>()
    const found = examples.map((words, example) => {
      const tallies: Tally[] = []
      for (const key of featuresOf(words)) {
        let tally = seen.get(key)
        if (tally?.last === example) continue
        if (!tally) {
          tally = { key, count: 0, last: example, id: -1 }
          seen.set(key, tally)
        }
        tally.last = example
        tally.count++
        tallies.push(tally)
      }
      return tallies
    })
    const rarity = (count: number): number => Math.sqrt(1 + Math.log((examples.length + 1) / count))
    const kept = [...seen.values()].sort((a, b) => b.count - a.count).slice(0, most)
    this.#rarest = rarity(1)
    this.#weights = new Float32Array(kept.length)
    kept.forEach((tally, id) => {
      tally.id = id
      this.#ids.set(tally.key, id)
      this.#weights[id] = rarity(tally.count) * WEIGHT_OF_KIND[tally.key & 3]!
    })
    this.vectors = found.map((tallies) =>
      this.#vector(
        tallies.map(({ id }) => id).filter((id) => id >= 0),
        0,
      ),
    )
  }

  get size(): number {
    return this.#ids.size
  }

  vectorOf(words: readonly string[]): Vector {
    const ids: number[] = []
    let unknown = 0
    for (const key of new Set(featuresOf(words))) {
      const id = this.#ids.get(key)
      if (id === undefined) unknown += (this.#rarest * WEIGHT_OF_KIND[key & 3]!) ** 2
      else ids.push(id)
    }
    return this.#vector(ids, unknown)
  }

  #vector(ids: readonly number[], unknown: number): Vector {
    let squares = unknown
    for (const id of ids) squares += this.#weights[id]! ** 2
    const values = new Float32Array(ids.length)
    const scale = 1 / Math.sqrt(squares)
    for (let i = 0; i < ids.length; i++) values[i] = this.#weights[ids[i]!]! * scale
    return { ids: new Int32Array(ids), values }
  }
}
