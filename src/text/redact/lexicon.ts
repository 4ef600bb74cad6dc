import { characters, Flags, mix, SEED } from './letters.ts'
import words from './words.json' with { type: 'json' }

/** What a word is known as. It may be several: "Mark" is given, family and everyday. */
export const GIVEN = 1
export const FAMILY = 2
export const EVERYDAY = 4
/** A given name that is so seldom anything else that it counts with no family name. */
export const PERSONAL = 8

let lexicon: Flags | undefined

/** Each list is sorted, and a word is a digit (how many letters it shares with the one before) and its other letters. */
function decode(): Flags {
  const flags = new Flags(17)
  const chars = characters()
  for (const [kind, packed] of Object.entries(words)) {
    const hashes = [SEED]
    let length = 0
    for (let at = 1; at <= packed.length; at++) {
      const code = at < packed.length ? packed.charCodeAt(at) : 0x30
      if (code <= 0x39) {
        flags.add(hashes[length] as number, Number(kind))
        length = code - 0x30
      } else hashes[length + 1] = mix(hashes[length++] as number, chars[code] as number)
    }
  }
  return flags
}

export function kindOf(hash: number): number {
  lexicon ??= decode()
  return lexicon.get(hash)
}
