// What counts as a letter, and how words are hashed so that a lookup needs no string.

/** For character classes. Latin Extended alternates its cases, so it stands in both. */
export const UP = `A-ZÀ-ÖØ-ÞĀ-ɏΆ-ΫЀ-Я`
export const LOW = String.raw`a-zß-öø-ɏά-ώа-џḀ-ỿ\u0300-\u036f`
export const LETTER = UP + LOW

export const LOWER = 1
export const UPPER = 2
export const DIGIT = 4
export const ALPHANUMERIC = LOWER | UPPER | DIGIT
export const SPACE = 8

let table: Uint32Array | undefined

/** For each UTF-16 unit, its kind in the low byte and above that the letter without its case and accent. */
export function characters(): Uint32Array {
  if (table) return table
  table = new Uint32Array(0x10000)
  const letter = new RegExp(`[${LETTER}]`)
  for (let code = 0; code < 0x1f00; code = code === 0x460 ? 0x1e00 : code + 1) {
    const char = String.fromCharCode(code)
    const lower = char.toLowerCase()
    const plain = code >= 0x300 && code < 0x370 ? 0 : lower.normalize('NFD').charCodeAt(0)
    if (letter.test(char)) table[code] = (plain << 8) | (lower === char ? LOWER : UPPER)
    else table[code] = /\d/.test(char) ? DIGIT : /\s/.test(char) ? SPACE : 0
  }
  return table
}

export const SEED = 0x811c9dc5 | 0

/** One step of FNV-1a. Only letters count, so `api_key`, `API key` and `apiKey2` hash alike. */
export const mix = (hash: number, entry: number): number =>
  entry > 0xff ? Math.imul(hash ^ (entry >> 8), 0x01000193) : hash

export function hashOf(text: string, start = 0, end = text.length, seed = SEED): number {
  const chars = characters()
  let hash = seed
  for (let at = start; at < end; at++) hash = mix(hash, chars[text.charCodeAt(at)] as number)
  return hash
}

/** Bit flags by hash. A Map is several times slower, and this is read for every word. */
export class Flags {
  readonly #slots: Int32Array
  readonly #shift: number

  /** It must stay well under `2 ** bits` entries. */
  constructor(bits: number) {
    this.#slots = new Int32Array(2 << bits)
    this.#shift = 32 - bits
  }

  #slot(hash: number): number {
    const slots = this.#slots
    let slot = (Math.imul(hash, 0x9e3779b1) >>> this.#shift) << 1
    while (slots[slot + 1] !== 0 && slots[slot] !== hash) slot = (slot + 2) & (slots.length - 1)
    return slot
  }

  get(hash: number): number {
    return this.#slots[this.#slot(hash) + 1] as number
  }

  add(hash: number, flags: number): void {
    const slot = this.#slot(hash)
    this.#slots[slot + 1] = this.get(hash) | flags
    this.#slots[slot] = hash
  }
}
