// Looks a word up in the list of names and everyday words. The list is searched as it is packed, so it takes no loading.
import { characterAt, hashOf } from './characters.ts'
import blocks from './words.json' with { type: 'json' }

/** What a word is known as. It may be several: "Mark" is given, family and everyday. */
export const GIVEN = 1
export const FAMILY = 2
export const EVERYDAY = 4
/** A given name that is so seldom anything else that it counts with no family name. */
export const PERSONAL = 8

// The words are sorted and cut into blocks. Each is a digit (how many letters it shares with the one before in its
// block), its other letters, and a capital that stands for its kind: `0abbaA3eyD` is "abba" and "abbey".
const ZERO = 0x30
export const NO_KIND = 0x40
const FIRST_LETTER = 0x61
const LONGEST_WORD = 32

function blockFor(word: string): string {
  // An underscore sorts after every kind and before every letter.
  const probe = `0${word}_`
  let low = 0
  for (let high = blocks.length; high - low > 1; ) {
    const middle = (low + high) >> 1
    if ((blocks[middle] as string) < probe) low = middle
    else high = middle
  }
  return blocks[low] as string
}

function search(word: string): number {
  const block = blockFor(word)
  let matched = 0
  for (let at = 0; at < block.length; at++) {
    const shared = block.charCodeAt(at++) - ZERO
    if (shared <= matched) {
      for (matched = shared; matched < word.length && block[at] === word[matched]; matched++) at++
      if (matched === word.length && block.charCodeAt(at) < FIRST_LETTER) return block.charCodeAt(at) - NO_KIND
    }
    while (block.charCodeAt(at) >= FIRST_LETTER) at++
  }
  return 0
}

/** The last answer for each slot of hashes: the hash, then the kind. */
const RECENT = new Int32Array(2 << 13)

/** The kind of the word from `start` to `end`, which has this hash. */
export function kindAt(text: string, start: number, end: number, hash: number): number {
  if (end - start > LONGEST_WORD) return 0
  const slot = (hash >>> 19) << 1
  if (RECENT[slot] !== hash) {
    let letters = ''
    for (let at = start; at < end; at++) {
      const letter = characterAt(text, at) >> 8
      if (letter !== 0) letters += String.fromCharCode(letter)
    }
    RECENT[slot] = hash
    RECENT[slot + 1] = search(letters)
  }
  return RECENT[slot + 1] as number
}

export const kindOf = (word: string): number => kindAt(word, 0, word.length, hashOf(word))
