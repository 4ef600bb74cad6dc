// Joins the claim patterns of every language. lang/topics/claims.ts says what each one finds.

import { memoized } from '../base/lazy.ts'
import { claimsPacks } from '../lang/generated/claims.ts'
import type { ClaimPatterns } from '../lang/topics/claims.ts'

const packs = Object.values(claimsPacks)

/** The codes of the languages in which claims are recognised. */
export const CLAIM_LANGUAGES: readonly string[] = Object.keys(claimsPacks)

/** One pattern of every language, as a group for use in a larger one. With no pattern, it matches nothing. */
export const sourceOf = (name: keyof ClaimPatterns): string =>
  `(?:${packs.flatMap((pack) => pack[name]?.source ?? []).join('|') || '(?!)'})`

export const patternOf: (name: keyof ClaimPatterns) => RegExp = memoized(
  (name) => new RegExp(sourceOf(name as keyof ClaimPatterns)),
)

export const matches = (name: keyof ClaimPatterns, text: string): boolean => patternOf(name).test(text)

export const rewrite = (which: 'answerRewrites' | 'requestRewrites', text: string): string =>
  packs.flatMap((pack) => pack[which] ?? []).reduce((result, [from, to]) => result.replace(from, to), text)
