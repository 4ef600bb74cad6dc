// The kind of each character, and how words are hashed so that a lookup needs no string.
// Only the scanners import this. In a chunk that other parts share, their loops would reach it through getters.
import { LETTER } from './letters.ts'

export const LOWER = 1
export const UPPER = 2
export const DIGIT = 4
export const ALPHANUMERIC = LOWER | UPPER | DIGIT
export const SPACE = 8
const SIGN = 16
export const KINDS = ALPHANUMERIC | SPACE | SIGN
/** Needs no look of its own: anything but a capital, a digit, a combining accent and the first half of a pair. */
export const PLAIN = 32

/** By UTF-16 unit: its kind in the low byte, and above that the letter without its case and accent. 0 is not met yet. */
export const CHARACTERS: Int32Array = new Int32Array(0x10000)

const A_LETTER = new RegExp(`[${LETTER}]`)

function describe(unit: number): number {
  const char = String.fromCharCode(unit)
  if (char >= '0' && char <= '9') return DIGIT
  if (char >= 'a' && char <= 'z') return (unit << 8) | PLAIN | LOWER
  if (char >= '\u0300' && char <= '\u036f') return LOWER
  if (char >= '\ud800' && char <= '\udbff') return SIGN
  if (!A_LETTER.test(char)) return PLAIN | (char.trim() ? SIGN : SPACE)
  const lower = char.toLowerCase()
  return (lower.normalize('NFD').charCodeAt(0) << 8) | (lower === char ? PLAIN | LOWER : UPPER)
}

function learn(unit: number): number {
  CHARACTERS[unit] = describe(unit)
  return CHARACTERS[unit]
}

// Strings come in many inner shapes, and looking the method up on each is slow.
const { charCodeAt } = String.prototype

export const unitAt = (text: string, at: number): number => charCodeAt.call(text, at)

/** The entry in `CHARACTERS` for a place inside the text. */
export function characterAt(text: string, at: number): number {
  const unit = charCodeAt.call(text, at)
  return CHARACTERS[unit] || learn(unit)
}

/** By UTF-16 unit, 1 for each of these ASCII signs. */
export function signSet(signs: string): Uint8Array {
  const set = new Uint8Array(128)
  for (const sign of signs) set[sign.charCodeAt(0)] = 1
  return set
}

/** An odd number whose multiples spread over all the bits. */
export const SPREAD = 0x9e3779b1 | 0

/** Adds a character to a hash. Only letters count, so `api_key`, `API key` and `apiKey2` hash alike, and no letters give 0. */
export const mix = (hash: number, character: number): number =>
  character > 0xff ? Math.imul(hash ^ (character >> 8), SPREAD) : hash

export function hashOf(text: string, start = 0, end = text.length, seed = 0): number {
  let hash = seed
  for (let at = start; at < end; at++) hash = mix(hash, characterAt(text, at))
  return hash
}

/** Whether a word of plain letters starts here, with a space and a capital after it. */
export function isBeforeCapital(text: string, start: number): boolean {
  let end = start + 1
  while (end < text.length && characterAt(text, end) & LOWER) end++
  return end + 1 < text.length && unitAt(text, end) === 0x20 && (characterAt(text, end + 1) & UPPER) !== 0
}
