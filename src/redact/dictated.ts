// Numbers that are written as words, as in the transcript of a call: "my card is four two four two, four two…".
import { LETTER } from './letters.ts'
import { anyOf, anyOfCapitalizedToo } from './vocabulary.ts'

const NUMBER_WORD = `${anyOfCapitalizedToo('numberWords')}(?![${LETTER}])`
const NEXT_PART = String.raw`[ ,-]{1,3}(?:${anyOf('numberJoiners')}[ -])?(?:${NUMBER_WORD}|\d{1,6}(?!\w))`

/**
 * Six parts are the fewest, because an ordinary amount such as "two hundred forty five" has up to five.
 * Counting aloud looks the same, so only a rule that has a cue may use this.
 */
export const DICTATED = `${NUMBER_WORD}(?:${NEXT_PART}){5,40}`

/** No number in figures starts with a word of several small letters and a break. */
export const isDictated = (value: string): boolean => /^\p{L}\p{Ll}+[ ,-]/u.test(value)
