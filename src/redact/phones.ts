// Phone numbers: in any grouping after a cue, and without one in the forms that other numbers seldom have.
import { digitsOf } from './checksums.ts'
import { DICTATED, isDictated } from './dictated.ts'
import { LETTER } from './letters.ts'
import { ANOTHER_ID, isDateOrAmount, NEAR } from './numbers.ts'
import { ALONE, ending, here, later } from './pattern.ts'
import type { RedactionRule } from './rule.ts'
import { anyOf, anyOfCapitalizedToo, wordsOf } from './vocabulary.ts'

const EXTENSION = String.raw`(?: ?(?:x|ext\.? ?)\d{1,6})?(?!\w|[-./:]\d)`
const GROUPS = String.raw`(?:\(\d{1,5}\)[ .-]?)?\d{1,15}(?:(?:[ .-]| ?\(\d{1,4}\) ?)\d{1,10}){0,6}`
/** Where it is clear that a phone number is meant: `(02 21) 4 78 - 12 34`, `+43/316/385-12`, `0 1 4 2 1 6 0 0 0 0`. */
const LOOSE_GROUPS = String.raw`(?:\(\+?\d[\d ]{0,6}\)[ .-]?|(?<=\(\+)\d{1,3}\) ?)?\d{1,15}
  (?:(?:[ .]| ?[/-] ?| \. | / ?-| ?\(\d{1,4}\) ?)\d{1,10}){0,13}`

/** France's five pairs are distinctive enough to count beside other numbers. */
const FIVE_PAIRS = String.raw`(?<![\w.,])0[1-9](?:(?:[ .-]{1,2}\d\d){4}|(?: [./-] \d\d){4}|(?:/\d\d){4}(?!/\d))(?!\d|[.-]\d)`
const NORTH_AMERICAN = String.raw`(?:(?:00)?1[ .-])?(?:\(\d{3}\) ?\d{3}[ .-]|\d{3}-\d{3}-|\d{3}\.\d{3}\.)\d{4}`
const AREA_IN_BRACKETS = String.raw`(?<!\w)\((?:0?\d{2,4}\) ?\d{3,5}[ -]\d{3,4}|
  0\d{2,4}\) ?(?:\d{6,8}|\d{2,6}(?:-| - )\d{1,5})|(?:0[1-9]\)|33\) ?0?\d)(?:[ .]?\d\d){4})`
/** A country's code after 00 or with no prefix at all. */
const INTERNATIONAL = String.raw`00 ?[1-9]\d[ /-](?:\(0\) ?)?\d{1,4}(?:[ ./-]\d{2,8}){1,4}|00(?:3[1-49]|4[1349])[1-9]\d{8,10}|
  33[ .]?(?:\(0\) ?)?[1-9](?:[ .]\d\d){4}`
/** An area code with its 0, and then the groups of France, Germany or Britain. */
const NATIONAL = String.raw`0[1-9]\d{0,3}(?:[ -]\d{3,4}[ -]?\d{3,4}|(?:[ .]\d\d){3,4}|[ .]?\d\d[ .]\d{3}[ .]\d{3}| \d{2,6}-\d{2,5}| \d{3} \d\d \d\d)|
  0 ?[1-9] ?\d ?\d{0,2}(?: ?/ ?| - )(?:\d{5,8}|\d{2,6}(?:[ -]| - )\d{1,5}|\d\d \d\d \d\d)|
  07\d{9}|01[5-7]\d{8,9}|(?!\d\d \d\d (?:19|20)\d\d|0 \d\d? \d\d? \d\d\b)0 ?[1-9](?: ?\d){8}`
/** Spain's numbers have no 0, and people leave out France's, or its whole first pair. */
const WITHOUT_PREFIX = String.raw`[6-9]\d\d(?: \d\d){3}|6\d\d \d{3} \d{3}|[1-9](?:\.\d\d){4}|
  (?<=\b${anyOfCapitalizedToo('phoneLinks')} )(?:[1-9] )?\d\d(?:[ .-]\d\d){3}`

const MOST_DIGITS = 15
/** The first of two numbers in a row, where a sign or the pairs show its end. */
const FIRST_OF_TWO = /^0\d(?:[ .-]\d\d){4}(?!\d)|^(?:\D*\d){9,15}?(?= ?\/ ?[0(]| [/-] )/

/** How much of the value is a phone number of at least so many digits, or 0. */
function phoneLength(value: string, least: number): number {
  const number = value.replace(/ ?(?:x|ext).*/, '')
  const { length } = digitsOf(number)
  if (length <= MOST_DIGITS) return length >= least && !isDateOrAmount(number) ? value.length : 0
  const first = FIRST_OF_TWO.exec(number)?.[0] ?? number.replace(/[ /-]* [^ ]*$/, '')
  return first === number ? 0 : phoneLength(first, least)
}

/** A local number before a word such as "(mobile)" may be short. A plus and a row of digits is often a count. */
function leastDigits(value: string, next: string): number {
  if (/[-( ]/.test(next) && !/^[+0]/.test(value)) return 7
  if (/^\+\d+$/.test(value)) return 11
  return /^\d\d(?:\D\d\d){3}$|^0\d{2,4} ?\//.test(value) ? 8 : 9
}

/** A place may stand between, as in "Telefon (Pforte):". */
const AFTER_EXTENSION_CUE = ending`(?<![${LETTER}])${anyOf('extensionCues')}
  (?:[. -]{0,2}${anyOf('numberSigns')}| \(?[${LETTER}]{3,16}\)?(?=:))?[.: -]{1,4}`
const YEAR_OR_DATE =
  /^(?:19|20)\d\d$|^\d\d?\/\d\d?(?:\/\d\d)?(?: ?- ?\d\d?\/[\d/]+)?$|^\d\d?(?:\.\d\d)? ?- ?\d\d?(?:\.\d\d)?$/

export const PHONES: readonly RedactionRule[] = [
  {
    type: 'PHONE',
    on: ['any'],
    cue: {
      phrases: () => wordsOf('phoneCues'),
      gap: later(() => NEAR),
      words: 5,
    },
    value: later(() => here`(?=[+(\d])\+?${LOOSE_GROUPS}${EXTENSION}|${DICTATED}`),
    check: (value, before) =>
      isDictated(value) ||
      (!YEAR_OR_DATE.test(value) && phoneLength(value, AFTER_EXTENSION_CUE.test(before.slice(-32)) ? 4 : 7)),
  },
  {
    type: 'PHONE',
    on: ['figures'],
    signs: ['+1', '+(', '(1'],
    value: later(
      () => here`(?<![\w)+=])\+(?=[1-9(])${LOOSE_GROUPS}${EXTENSION}|
      ${FIVE_PAIRS}|
      ${ALONE}(?:${NORTH_AMERICAN}|${AREA_IN_BRACKETS}|(?<!\d )(?:${INTERNATIONAL}|${NATIONAL}|${WITHOUT_PREFIX})(?! \d))${EXTENSION}|
      ${ALONE}(?=[(\d])${GROUPS}(?=(?:-| ?\()${anyOfCapitalizedToo('phoneKinds')}\b)`,
    ),
    check: (value, before, next) =>
      !(/^\d+$/.test(value) && ANOTHER_ID.test(before.slice(-12))) && phoneLength(value, leastDigits(value, next)),
  },
]
