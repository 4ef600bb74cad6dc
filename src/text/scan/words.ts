// The one pass over the characters. All that follows works on a number for each word.
import { FOLDED, fold, HINT, KIND, MARK } from './fold.ts'

export interface Words {
  readonly count: number
  readonly hashes: Int32Array
  /** The punctuation before each word, and at `count` after the last. */
  readonly marks: Uint8Array
  readonly hints: number
  /** Where each word ends that is long enough to be an encoded text. */
  readonly longEnds: readonly number[]
}

const LONG_WORD = 16
const GAP = -KIND.gap
const ALL_MARKS = 127
const ESCAPE = /%[2-7][\da-f]|\\(?:u[\da-f]{2}|x[2-7])[\da-f]|&#x?[\da-f]/iy

/** The hash of a one-letter word is that letter. */
const extend = (hash: number, letter: number): number => (Math.imul(hash, 0x01000193) + letter) | 0

// Allocating typed arrays would cost a short text more than reading it does.
const SHARED = 1 << 14
const shared = { hashes: new Int32Array(SHARED), marks: new Uint8Array(SHARED) }

/** The result is valid until the next call. */
export function readWords(text: string): Words {
  const { length } = text
  const { hashes, marks } =
    length < SHARED ? shared : { hashes: new Int32Array(length), marks: new Uint8Array(length + 1) }
  const table = FOLDED
  const longEnds: number[] = []
  let count = 0
  let hints = 0
  let hash = 0
  let start = 0
  let pending: number = MARK.stop
  for (let at = 0; at <= length; at++) {
    let unit = 32
    let folded = GAP
    // Letters and plain spaces are nearly all of a text, so they get a loop to themselves.
    for (; at < length; at++) {
      unit = text.charCodeAt(at)
      folded = table[unit] as number
      if (folded > 0) hash = extend(hash, folded)
      else if (folded !== GAP || at - start >= LONG_WORD) break
      else {
        if (hash !== 0) {
          hashes[count] = hash
          marks[count++] = pending
          hash = pending = 0
        }
        start = at + 1
      }
    }
    if (at === length) folded = GAP
    else if (folded === 0) {
      table[unit] = fold(unit)
      at--
      continue
    }
    const kind = -folded
    if (kind & (KIND.accent | KIND.hidden)) {
      if (kind === KIND.hidden) hints |= HINT.hidden
      continue
    }
    if (hash !== 0) {
      if (at - start >= LONG_WORD) longEnds.push(at)
      hashes[count] = hash
      marks[count++] = pending
      hash = pending = 0
    }
    start = at + 1
    if (kind === KIND.gap) continue
    if (kind === MARK.line && pending & MARK.line) pending |= MARK.stop
    pending |= kind & ALL_MARKS
    if (kind === KIND.dot) {
      // Inside a name, a number or a link it ends nothing.
      if (start < length && (table[text.charCodeAt(start)] || fold(text.charCodeAt(start))) < 0) pending |= MARK.stop
    } else if (kind === KIND.alone) {
      hashes[count] = unit << 16
      marks[count++] = pending
      pending = 0
    } else if (kind === KIND.styled) hints |= HINT.styled
    else if (kind === KIND.escape) {
      ESCAPE.lastIndex = at
      if (!(hints & HINT.escaped) && ESCAPE.test(text)) hints |= HINT.escaped
      // Tool results are often JSON, where a line break is two characters.
      if (unit === 92 && 'nrt'.includes(text[start] ?? ' ')) {
        pending |= MARK.line
        at++
      }
    }
  }
  marks[count] = pending | MARK.stop
  return { count, hashes, marks, hints, longEnds }
}

export function hashesOf(phrase: string): number[] {
  const { hashes, count } = readWords(phrase)
  return Array.from(hashes.subarray(0, count))
}

const LONGEST_WORD = 16
const isLetter = (hash: number): boolean => hash >>> 16 === 0

/** Any run of five single letters covers a third word and both its neighbours, so the rest need no look. */
export function hasSpacedLetters({ hashes, count }: Words): boolean {
  for (let at = 1; at < count - 1; at += 3)
    if (isLetter((hashes[at - 1] as number) | (hashes[at] as number) | (hashes[at + 1] as number))) return true
  return false
}

/** Puts "s p a c e d" letters back together, taking the longest known word at each place. */
export function joinLetters(words: Words, known: (hash: number) => boolean): Words {
  const { hashes, marks } = words
  let count = 0
  for (let at = 0; at < words.count; count++) {
    let word = hashes[at] as number
    let next = at + 1
    for (let end = at, hash = 0; end < words.count && end - at < LONGEST_WORD; ) {
      const letter = hashes[end++] as number
      if (!isLetter(letter)) break
      hash = extend(hash, letter)
      if (known(hash)) {
        word = hash
        next = end
      }
    }
    hashes[count] = word
    marks[count] = marks[at] as number
    at = next
  }
  marks[count] = MARK.stop
  return { ...words, count }
}
