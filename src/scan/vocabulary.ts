// The words of the lexicon and the rules, each with a small number, so that matching is a look-up in an array.
import type { Words } from './words.ts'

/** A text's words with their numbers, which are 0 for words outside the vocabulary. */
export interface Passage {
  readonly count: number
  readonly hashes: Int32Array
  readonly marks: Uint8Array
  readonly ids: Uint16Array
}

/** A stretch of a passage, by the places of its words. */
export interface Sentence {
  readonly start: number
  readonly end: number
}

/** Some words and phrases. By word number, `opens` says if one starts so, and `tails` how each goes on. */
export interface Choice {
  readonly opens: Uint8Array
  readonly tails: Map<number, number[][]>
}

/** A language adds up to a few hundred words, so this leaves room for dozens more. */
export const MOST_WORDS = 8192
const SLOTS = 1 << 14

/** What separates the parts of a choice. A part is a meaning such as `@ignore`, or an entry such as `rule(s,set)`. */
export const PARTS = /[|\s]+/

/** The numbers of its words. */
export type NumberedPhrase = [number, ...number[]]

export interface VocabularyTables {
  /** Each word's hash and, at the same place, its number. Two spellings may share a number. */
  readonly hashes: readonly number[]
  readonly numbers: readonly number[]
  /** The phrases of each part, as JSON, which is parsed only if a text needs them. */
  readonly phrases: Readonly<Record<string, string>>
}

/** Of the phrases that start with one word, the longest stays first. */
function offer({ opens, tails }: Choice, phrase: NumberedPhrase): void {
  const first = phrase[0]
  const tail = phrase.slice(1)
  const others = tails.get(first)
  opens[first] = 1
  if (!others) tails.set(first, [tail])
  else others.splice(others.findLastIndex(({ length }) => length >= tail.length) + 1, 0, tail)
}

/** An open-addressed table is several times as fast as a Map. */
function slotOf(keys: Int32Array, hash: number): number {
  let slot = Math.imul(hash, 0x9e3779b1) >>> 18
  for (let key = keys[slot]; key !== hash && key !== 0; key = keys[slot]) slot = (slot + 1) & (SLOTS - 1)
  return slot
}

export class Vocabulary {
  readonly #keys = new Int32Array(SLOTS)
  readonly #numbers = new Uint16Array(SLOTS)
  readonly #phrases: VocabularyTables['phrases']
  readonly #choices = new Map<string, Choice>()
  readonly #ids = new Uint16Array(1 << 14)

  constructor({ hashes, numbers, phrases }: VocabularyTables) {
    for (let at = 0; at < hashes.length; at++) {
      const slot = slotOf(this.#keys, hashes[at] as number)
      this.#keys[slot] = hashes[at] as number
      this.#numbers[slot] = numbers[at] as number
    }
    this.#phrases = phrases
  }

  has(hash: number): boolean {
    return this.#numbers[slotOf(this.#keys, hash)] !== 0
  }

  choice(source: string): Choice {
    const known = this.#choices.get(source)
    if (known) return known
    const choice: Choice = { opens: new Uint8Array(MOST_WORDS), tails: new Map() }
    for (const part of source.split(PARTS)) {
      const phrases = this.#phrases[part]
      if (phrases === undefined) throw new Error(`The scanner's tables have no ${part}.`)
      for (const phrase of JSON.parse(phrases) as NumberedPhrase[]) offer(choice, phrase)
    }
    this.#choices.set(source, choice)
    return choice
  }

  /** The result is valid until the next call. */
  read({ count, hashes, marks }: Words): Passage {
    const ids = count < this.#ids.length ? this.#ids : new Uint16Array(count + 1)
    const keys = this.#keys
    const numbers = this.#numbers
    for (let at = 0; at < count; at++) ids[at] = numbers[slotOf(keys, hashes[at] as number)] as number
    ids[count] = 0
    return { count, hashes, marks, ids }
  }
}

/** Where the longest phrase of the choice ends that starts at this word, or else 0. */
export function endOf({ ids }: Passage, { opens, tails }: Choice, at: number): number {
  const id = ids[at] as number
  return opens[id] === 0 ? 0 : longest(ids, tails.get(id) as number[][], at + 1)
}

/** Whether a phrase of the choice starts at any of these words. */
export function holds(text: Passage, choice: Choice, start: number, end: number): boolean {
  for (let at = start; at < end; at++) if (endOf(text, choice, at)) return true
  return false
}

function longest(ids: Uint16Array, tails: readonly number[][], from: number): number {
  for (const tail of tails) {
    let same = 0
    while (same < tail.length && ids[from + same] === tail[same]) same++
    if (same === tail.length) return from + same
  }
  return 0
}
