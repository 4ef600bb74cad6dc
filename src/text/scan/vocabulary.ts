// Gives each word of the lexicon and the rules a small number, so that matching is a look-up in an array.
import { LEXICON } from './lexicon.ts'
import { hashesOf, type Words } from './words.ts'

/** A text's words with their numbers, which are 0 for words outside the vocabulary. */
export interface Passage {
  readonly count: number
  readonly hashes: Int32Array
  readonly marks: Uint8Array
  readonly ids: Uint16Array
}

/** Some words and phrases. By word number, `opens` says if one starts so, and `tails` how each goes on. */
export interface Choice {
  readonly opens: Uint8Array
  readonly tails: Map<number, number[][]>
}

export const MOST_WORDS = 2048
const SLOTS = 1 << 14

function expand(entry: string): string[] {
  const [, head, choices, rest] = /^(.*?)\((.*?)\)(.*)$/.exec(entry) ?? []
  return choices === undefined ? [entry] : choices.split(',').flatMap((choice) => expand(head + choice + rest))
}

export function entriesOf(source: string): string[] {
  return source.split(/[|\s]+/).flatMap((part) => {
    if (!part.startsWith('@')) return part.includes('(') ? expand(part) : part
    const words = LEXICON[part.slice(1)]
    if (!words) throw new Error(`The lexicon has no ${part}.`)
    return entriesOf(words)
  })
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
  readonly #choices = new Map<string, Choice>()
  readonly #spellings = new Map<string, number[]>()
  readonly #ids = new Uint16Array(1 << 14)
  #size = 0

  has(hash: number): boolean {
    return this.#numbers[slotOf(this.#keys, hash)] !== 0
  }

  #enter(hash: number, id?: number): number {
    const slot = slotOf(this.#keys, hash)
    this.#keys[slot] = hash
    this.#numbers[slot] ||= id ?? ++this.#size
    if (this.#size >= MOST_WORDS) throw new Error('The lexicon has outgrown its tables.')
    return this.#numbers[slot] as number
  }

  spell(entry: string): number[] {
    let ids = this.#spellings.get(entry)
    if (ids) return ids
    ids = hashesOf(entry).map((hash) => this.#enter(hash))
    // A "1" is read as "i", but is as often written for "l".
    if (/^(?=.*l)[a-z]{3,}$/.test(entry)) this.#enter(hashesOf(entry.replaceAll('l', '1'))[0] as number, ids[0])
    this.#spellings.set(entry, ids)
    return ids
  }

  choice(source: string): Choice {
    let choice = this.#choices.get(source)
    if (choice) return choice
    choice = { opens: new Uint8Array(MOST_WORDS), tails: new Map() }
    for (const entry of entriesOf(source)) {
      const ids = this.spell(entry)
      const first = ids[0] as number
      const tails = [...(choice.tails.get(first) ?? []), ids.slice(1)]
      choice.opens[first] = 1
      choice.tails.set(first, tails.length > 1 ? tails.sort((a, b) => b.length - a.length) : tails)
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

function longest(ids: Uint16Array, tails: readonly number[][], from: number): number {
  for (const tail of tails) {
    let same = 0
    while (same < tail.length && ids[from + same] === tail[same]) same++
    if (same === tail.length) return from + same
  }
  return 0
}
