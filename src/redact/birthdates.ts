// Dates of birth. Only a cue tells one from any other date.
import { LETTER, LOW, UP } from './letters.ts'
import { CLOSE, SIGNS } from './numbers.ts'
import { here, hereInAnyCase, later } from './pattern.ts'
import type { RedactionRule } from './rule.ts'
import { anyOf, anyOfCapitalizedToo, either, wordsOf } from './vocabulary.ts'

const MONTH = String.raw`${either([...new Set(wordsOf('months').flatMap((month) => [month, month.slice(0, 4), month.slice(0, 3)]))])}\.?`
const DAY = String.raw`[0-3]?\d(?:${anyOf('ordinalEndings')}|er|[.º°])?`
const YEAR = String.raw`(?:1[89]|20)\d\d`
const OF = `(?:${anyOf('ofWords')} )?`
const LINK = `${anyOfCapitalizedToo('dateLinks')}(?![${LETTER}])`
/** The place of birth may come first, as in "nata a Roma il". */
const PLACE = String.raw`(?: [${UP}][${LOW}]{1,20}){1,2}(?: \([A-Z]{2}\))?,? ${LINK}`
/** A form may say how to write the date: `(DD/MM/YYYY)`. */
const FORMAT = String.raw` ?\([A-Za-z./-]{6,10}\)`

export const BIRTHDATE: RedactionRule = {
  type: 'BIRTHDATE',
  on: ['number', 'capital'],
  cue: {
    phrases: () => wordsOf('birthCues'),
    gap: later(() => here`(?:${SIGNS}{0,3}${LINK}){0,3}(?:${PLACE}|${FORMAT})?${CLOSE}$`),
    words: 5,
  },
  value: later(
    () => hereInAnyCase`(?:
    [0-3]?\d(?:[./-] ?| )[0-3]?\d(?:[./-] ?| )(?:${YEAR}|\d\d)|${YEAR}[./-][01]?\d[./-][0-3]?\d|
    ${YEAR}[01]\d[0-3]\d|[0-3]\d[0-3]\d${YEAR}|
    ${DAY}[ /-]?${OF}${MONTH}[ ,/-]{0,2}${OF}${YEAR}|${MONTH} ${DAY},? ${YEAR}|
    ${YEAR} ?[年년] ?[01]?\d ?[月월] ?[0-3]?\d ?[日号일]?)(?!\d)`,
  ),
}
