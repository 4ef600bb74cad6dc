// Numbers with no label. Beside a person, or in a text about someone's health, a long number nearly always identifies them.
import { digitsOf } from './checksums.ts'
import { LETTER } from './letters.ts'
import { isDateOrAmount, NUMBER_SIGN } from './numbers.ts'
import { ending, here, later, whole } from './pattern.ts'
import type { RedactionRule } from './rule.ts'
import { anyOf, wordsOf } from './vocabulary.ts'

/** A unit or a currency makes a number a measurement. */
const UNIT = String.raw` ?(?:[%€$£]|/ ?[a-zµμ]|(?:[mµμnk]?[glL]|[cm]m|[IU]\.?[EIU]|U|EUR|USD|CHF|[Ee]uros?|[ck]opie[sn]|copies)(?![${LETTER}'’]))`
/** In data, the key says what a value is, and so only a label counts there. */
const IN_PROSE = String.raw`(?<![^\s(\[|°º*:#«;]|["'=]:? ?|\d:)`

const CALLED_OTHERWISE = ending`(?<![${LETTER}])${anyOf('impersonalNumbers')}[${LETTER}]{0,8}
  (?:\W{1,3}(?:${NUMBER_SIGN}|${anyOf('numberLinks')})){0,3}\W{0,4}`
/** Also two-digit years, times, ranges of days, and eight digits that read as a date. */
const DATE =
  /^[0-3]?\d[./ -][01]?\d[./ -](?:19|20)?\d\d(?!\d|[./ -]\d\d[./ -]?\d*$)|^[01]?\d[./](?:19|20)\d\d(?!\d)|^(?:19|20)\d\d(?:[01]\d[0-3]\d$|[./-]\d\d?$)/

/** Readings in a row also have spaces between them, so spaced digits must be grouped as no readings are. */
function isOneNumber(value: string, digits: string): boolean {
  if (/^\d\d?(?:[.-]\d\d){3,4}$|^\d(?: \d\d){4}$/.test(value)) return true
  if (!/[ .]/.test(value)) return /\d{4}/.test(value)
  if (/^(\d)\d\d(?: \1\d\d)+$|^\d{1,3}(?:[ .]\d{3}){1,3}$/.test(value)) return false
  if (digits.length >= 9 && /(?!19|20|\d{3}0)\d{4}/.test(value)) return true
  return /\d{5}|^(?:\d ){7}|^\d\d(?:[ .]\d\d){3,4}$(?<=0\d.*)/.test(value) || /^[12]\d{12}(?:\d\d)?$/.test(digits)
}

function isIdentifier(value: string, before: string): boolean {
  const digits = digitsOf(value)
  if (digits.length < (/^[\d .]+$/.test(value) ? 7 : 6) || digits.length > 20) return false
  // A round number is an amount or a dose.
  if (/000(?:$|[-/])|^\d+00[-/]\d*0$/.test(value) || isDateOrAmount(value)) return false
  return (
    !(DATE.test(value) && digits.length < 13) && isOneNumber(value, digits) && !CALLED_OTHERWISE.test(before.slice(-40))
  )
}

export const UNLABELLED_NUMBER: RedactionRule = {
  type: 'ID',
  on: ['numbered'],
  cue: {
    topics: () => wordsOf('healthWords'),
    types: ['NAME', 'BIRTHDATE', 'ID'],
    gap: later(() => whole`(?:,? \(?| [/–-] )(?:${NUMBER_SIGN})?`),
    words: 1,
  },
  value: later(
    () => here`${IN_PROSE}(?<!\d )[A-Z]{0,4}\d{1,20}(?:(?:[ ./-]|-?[A-Z]{1,3}-?)\d{1,13}){0,14}[A-Z]?
    (?![${LETTER}\d_]|[-.,/: ]\d|-[\da-f]{4}-|${UNIT})|${IN_PROSE}[A-Z]{0,2}\d{7,15}(?![${LETTER}\d_]|[-.,/:]\d|-[\da-f]{4}-|${UNIT})`,
  ),
  check: isIdentifier,
}
