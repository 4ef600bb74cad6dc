// What compile.ts and grammar.ts share: how a pattern is written, and the tables that pass between them.
import { MARK } from './fold.ts'
import { type InjectionPattern, SMALL_WORDS } from './rules.ts'
import type { VocabularyTables } from './vocabulary.ts'

export interface WrittenStep {
  readonly words: string
  /** How many words may be passed over before it, and which (any, if not given). */
  readonly gap: number
  readonly over: string | undefined
  readonly opensClause: boolean
  /** Marks of which one must come before it, and after it. */
  readonly before: number
  readonly after: number
}

/** Plain JSON data. The lists are indexed by word number. */
export interface GrammarTables extends VocabularyTables {
  /** Where a word is worth a closer look. Most start nothing, and most of the rest only before one certain word. */
  readonly singles: readonly number[]
  /** For each of those two values, the pairs of words that have it, as `pairOf` numbers them. */
  readonly pairs: Readonly<Record<number, readonly number[]>>
  readonly endsLead: readonly number[]
  /** A word's first meaning in the lexicon, and the cipher that it betrays. */
  readonly meanings: readonly number[]
  readonly ciphers: readonly number[]
  /** `opening` is the `words` of the first step. */
  readonly patterns: readonly { readonly rule: InjectionPattern; readonly source: string; readonly opening: string }[]
  /** For each opening, the numbers of the words that it may start with, one in each character. */
  readonly firstWords: Readonly<Record<string, string>>
}

/** The bits of `singles`. */
export const ANYWHERE = 1
export const OPENING = 2

export const PAIRS = 0x10000
export const pairOf = (id: number, next: number): number => (id * 1597 + next) & (PAIRS - 1)

const SMALL_GAP = 6
const CLOSERS: Readonly<Record<string, number>> = { ':': MARK.colon, '>': MARK.close, $: 127 }

export function stepsOf(source: string): [WrittenStep, ...WrittenStep[]] {
  const steps = Array.from(source.matchAll(/(?:(\*|~\d+) )?([\^<]?)(\S+?)([:>$]?)(?: |$)/g), (found): WrittenStep => {
    const [, gap = '~0', opener, words = '', closer = ''] = found
    return {
      words,
      gap: gap === '*' ? SMALL_GAP : Number(gap.slice(1)),
      over: gap === '*' ? SMALL_WORDS : undefined,
      opensClause: opener === '^',
      before: opener === '<' ? MARK.open : 0,
      after: CLOSERS[closer] ?? 0,
    }
  })
  return steps as [WrittenStep, ...WrittenStep[]]
}
