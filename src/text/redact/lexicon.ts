import { characters, Flags, hashOf, mix, SEED } from './letters.ts'
import words from './words.json' with { type: 'json' }

/** What a word is known as. It may be several: "Mark" is given, family and everyday. */
export const GIVEN = 1
export const FAMILY = 2
export const EVERYDAY = 4
/** A given name that is so seldom anything else that it counts with no family name. */
export const PERSONAL = 8

let lexicon: Flags | undefined
const unpacked: boolean[] = []

/**
 * Each list is sorted, and a word is a digit (how many letters it shares with the one before) and its other letters.
 * Only the words with this first letter are read: a short text should not pay for them all.
 */
function unpack(flags: Flags, initial: number): void {
  const chars = characters()
  for (const [kind, packed] of Object.entries(words)) {
    const start = packed.indexOf(`0${String.fromCharCode(initial)}`)
    const hashes = [SEED]
    for (let at = start + 1, length = 0; start >= 0; at++) {
      const code = at < packed.length ? packed.charCodeAt(at) : 0x30
      if (code > 0x39) hashes[length + 1] = mix(hashes[length++] as number, chars[code] as number)
      else {
        flags.add(hashes[length] as number, Number(kind))
        length = code - 0x30
        if (length === 0) break
      }
    }
  }
}

/** `first` is the entry of the word's first letter in `characters()`. */
export function kindByHash(hash: number, first: number): number {
  lexicon ??= new Flags(17)
  const initial = first >> 8
  if (!unpacked[initial]) unpack(lexicon, initial)
  unpacked[initial] = true
  return lexicon.get(hash)
}

export function kindOf(word: string): number {
  const chars = characters()
  let at = 0
  while (at < word.length && (chars[word.charCodeAt(at)] as number) <= 0xff) at++
  return at < word.length ? kindByHash(hashOf(word), chars[word.charCodeAt(at)] as number) : 0
}
