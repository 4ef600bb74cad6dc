// Turns a text into words, and words into features: the words themselves, pairs of them, and runs of their letters.
// biome-ignore-all lint/style/noNonNullAssertion: every index is in range by construction
import { lazy } from '../../base/lazy.ts'

// Accents, the vowel points of Hebrew and Arabic, apostrophes and invisible characters: people leave them out.
const OPTIONAL = /[\u0300-\u036f]|[\u0591-\u05bd]|[\u064b-\u065f]|['’\u0640]|\p{Default_Ignorable_Code_Point}/gu
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`
// In a script without spaces each character stands as a word, and the pairs do the rest.
const WORD = String.raw`[${UNSPACED}]\p{M}*|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}])+|[\p{So}\p{Sc}]`
const wordPattern = lazy(() => new RegExp(WORD, 'gu'))
const ASCII_WORD = /[a-z0-9]+|\$/g

const isAscii = (text: string): boolean => !/[\u0080-\uffff]/.test(text)

/** Without case, accents or punctuation. */
export function wordsOf(text: string): string[] {
  // Most texts are ASCII, for which this gives the same words several times sooner.
  const ascii = isAscii(text) && text.toLowerCase().replaceAll("'", '').match(ASCII_WORD)
  if (ascii) return ascii
  const plain = text.normalize('NFKD').toLowerCase().replace(OPTIONAL, '')
  return plain.match(wordPattern()) ?? plain.match(/\S+/g) ?? []
}

// A feature is a hash whose last two bits give its kind. A word's start counts as much as the whole, since endings vary.
const [LETTERS, WORD_OR_START, PAIR, NEAR] = [0, 1, 2, 3]
const WEIGHT_OF_KIND = [0.5, 1, 0.7, 0.45]
const EDGE = 0x20

const mix = (hash: number, unit: number): number => Math.imul(hash ^ (hash >>> 15) ^ unit, 0x9e3779b1)
const feature = (hash: number, kind: number): number => ((hash >> 3) << 2) | kind

export const weightOfKind = (key: number): number => WEIGHT_OF_KIND[key & 3]!

export function hashOf(text: string): number {
  let hash = 1
  for (let at = 0; at < text.length; at++) hash = mix(hash, text.charCodeAt(at))
  return hash
}

/** Writes each run of three and of four letters from `end` on, and gives the new end. Spaces around the word count. */
function addRuns(features: Int32Array, end: number, word: string): number {
  let first = EDGE
  let second = word.charCodeAt(0)
  let third = word.length > 1 ? word.charCodeAt(1) : EDGE
  let filled = end
  for (let at = 0; at < word.length; at++) {
    const kind = at === 0 ? WORD_OR_START : LETTERS
    const fourth = at + 2 < word.length ? word.charCodeAt(at + 2) : EDGE
    const three = mix(mix(mix(2, first), second), third)
    features[filled++] = feature(three, kind)
    if (at < word.length - 1) features[filled++] = feature(mix(three, fourth), kind)
    first = second
    second = third
    third = fourth
  }
  return filled
}

/** The most features that these words can have: two runs for each letter, and the word itself with its pairs. */
export const roomFor = (words: readonly string[]): number => words.reduce((sum, word) => sum + 2 * word.length + 3, 1)

/** Writes the features into `room` from `start` on, since a new array for each text would cost more than filling it. */
export function featuresOf(words: readonly string[], room: Int32Array, start = 0): Int32Array {
  let end = start
  let last = EDGE
  let beforeLast = EDGE
  for (let at = 0; at < words.length; at++) {
    const whole = hashOf(words[at]!)
    end = addRuns(room, end, words[at]!)
    room[end++] = feature(whole, WORD_OR_START)
    room[end++] = feature(mix(mix(1, last), whole), PAIR)
    // A sum is the same in either order.
    if (last !== EDGE) room[end++] = feature(last + whole, NEAR)
    if (beforeLast !== EDGE) room[end++] = feature(beforeLast + whole, NEAR)
    beforeLast = last
    last = whole
  }
  room[end++] = feature(mix(mix(1, last), EDGE), PAIR)
  return room.subarray(start, end)
}
