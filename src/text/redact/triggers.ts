// Tables, worked out from the rules, that tell the scanner where each is worth trying.
import { characters, Flags, hashOf, LOWER, mix, SEED, SPACE } from './letters.ts'
import type { Rule } from './rule.ts'
import { RULES } from './rules.ts'

/** Sets of rules are bit masks over RULES. The top bit marks the first words of a longer phrase. */
export const GOES_ON = 1 << 31

export interface Triggers {
  readonly byShape: Int32Array
  readonly bySign: Int32Array
  readonly byOpening: Flags
  readonly byPhrase: Flags
  /** By the top of its hash, whether a word may be in `byPhrase` or be all the letters that an opening starts with. */
  readonly notable: Uint8Array
  readonly cued: number
}

export const rulesWhere = (test: (rule: Rule) => unknown): number =>
  RULES.reduce((mask, rule, index) => (test(rule) ? mask | (1 << index) : mask), 0)

export const openingOf = (text: string, at: number, length: number): number =>
  (text.charCodeAt(at) << 16) | (text.charCodeAt(at + 1) << 8) | (length > 1 ? text.charCodeAt(at + 2) : 0) | 0x202020

function indexRules(enabled: number): Triggers {
  if (RULES.length > 31) throw new RangeError('A mask holds 31 rules.')
  const [bySign, byOpening, byPhrase] = [new Int32Array(128), new Flags(12), new Flags(13)]
  const [byShape, notable] = [new Int32Array(1024), new Uint8Array(0x10000)]
  const addPhrase = (hash: number, rules: number): void => {
    byPhrase.add(hash, rules)
    notable[hash >>> 16] = 1
  }
  RULES.forEach(({ opens = [], cue }, index) => {
    if (!(enabled & (1 << index))) return
    for (const opening of opens) {
      const code = opening.charCodeAt(0)
      if (opening.length === 1) bySign[code] = (bySign[code] as number) | (1 << index)
      else byOpening.add(openingOf(opening, 0, opening.length - 1), 1 << index)
      if (opening.length > 1) notable[hashOf(opening, 0, opening.search(/[ -@_]|$/)) >>> 16] = 1
    }
    for (const phrase of cue?.phrases.split(/,\s*/) ?? []) {
      addPhrase(hashOf(phrase), 1 << index)
      for (let at = phrase.indexOf(' '); at > 0; at = phrase.indexOf(' ', at + 1))
        addPhrase(hashOf(phrase, 0, at), GOES_ON)
    }
  })
  for (let shape = 1; shape < byShape.length; shape++) {
    const bit = shape & -shape
    byShape[shape] =
      bit === shape
        ? rulesWhere(({ on = 0 }) => on & bit) & enabled
        : (byShape[bit] as number) | (byShape[shape ^ bit] as number)
  }
  return { byShape, bySign, byOpening, byPhrase, notable, cued: rulesWhere((rule) => rule.cue) }
}

const indexed = new Map<number, Triggers>()

export function triggersFor(enabled: number): Triggers {
  const triggers = indexed.get(enabled) ?? indexRules(enabled)
  indexed.set(enabled, triggers)
  return triggers
}

/** Steps over lower-case words and signs that start nothing. Most text is such, so this loop does little else. */
export function skipPlain({ notable, bySign }: Triggers, text: string, from: number, to: number): number {
  const chars = characters()
  let start = from
  let hash = SEED
  for (let at = from; at < to; at++) {
    const code = text.charCodeAt(at)
    const entry = chars[code] as number
    if (entry & LOWER) hash = mix(hash, entry)
    else {
      if (notable[hash >>> 16] !== 0) break
      // A colon may make the word before it a group of an IPv6 address.
      if (entry !== SPACE && (entry !== 0 || code >= 128 || (code === 0x3a && hash !== SEED))) break
      if (entry === 0 && bySign[code] !== 0) return at
      start = at + 1
      hash = SEED
    }
  }
  return start
}
