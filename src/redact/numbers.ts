// Cards, accounts and identity numbers: known by their checksum or form, or else by the words before them.
import { digitsOf, isNationalId, NATIONAL_ID, passesLuhn } from './checksums.ts'
import { DICTATED, isDictated } from './dictated.ts'
import { CASELESS, LETTER } from './letters.ts'
import { ALONE, anywhere, ENDS, ending, here, hereInAnyCase, later, NEWLINE, oneOf, whole } from './pattern.ts'
import type { RedactionRule } from './rule.ts'
import { anyOf, wordsOf } from './vocabulary.ts'

/** The longest run of whole groups that passes: what follows a number may look like more of it. */
function longest(value: string, passes: (compact: string) => boolean): number {
  for (let end = value.length; end > 0; end = value.lastIndexOf(' ', end - 1))
    if (passes(value.slice(0, end).replace(/[ -]/g, ''))) return end
  return 0
}

/** Networks by first digits and length. Timestamps start with 1, or with 20 and a year. */
const ISSUED = /^(?:(?:4\d|5[0-8]|2[2-7]|35|6\d)\d{14}|3[47]\d{13}|3[0689]\d{12})$/
const CARD_NUMBER = String.raw`(?:\d{12,19}|\d{4}(?:[ -]\d{3,6}){2,4})${ENDS}`
export const ANOTHER_ID = /(?:id|Id|ID|seed|hash|time|size|nonce)["']?\s?[:=]\s?["']?$/

function isIban(compact: string): boolean {
  if (compact.length < 15 || compact.length > 34) return false
  let rest = 0
  for (const char of compact.slice(4) + compact.slice(0, 4)) {
    const value = Number.parseInt(char, 36)
    rest = (rest * (value > 9 ? 100 : 10) + value) % 97
  }
  return rest === 1
}

const IBAN_COUNTRIES =
  oneOf(`A[DELTZ] B[AEGHRY] C[HRYZ] D[EKO] E[EGS] F[IOR] G[BEILRT] H[RU] I[ELQST] JO K[WZ] L[BCITUVY]
  M[CDEKRTU] N[ILO] P[KLST] QA R[OSU] S[ACEIKMTV] T[LNR] UA V[AG] XK`)

export const NUMBERS: readonly RedactionRule[] = [
  {
    type: 'CARD',
    on: ['figures'],
    value: later(() => here`${ALONE}(?=[2-6])${CARD_NUMBER}`),
    check: (value, before) =>
      !ANOTHER_ID.test(before.slice(-12)) &&
      longest(
        value,
        (digits) =>
          ISSUED.test(digits.length === 19 && value.length > 19 ? digits.slice(0, 16) : digits) && passesLuhn(digits),
      ),
  },
  {
    type: 'IBAN',
    on: ['code'],
    value: later(
      () =>
        hereInAnyCase`${IBAN_COUNTRIES}\d\d(?:[a-z\d]{11,30}|(?:[ -][a-z\d]{4}){2,7}(?:[ -][a-z\d]{1,4})?)(?![a-z\d])`,
    ),
    // Written in capitals with a long row of digits, it is an account even if mistyped.
    check: (value) => longest(value, isIban) || /^[A-Z]{2}\d\d(?:[A-Z]{4})?\d{12,26}$/.test(value),
  },
  {
    type: 'ID',
    on: ['figures', 'code'],
    value: later(() => here`${ALONE}(?:${NATIONAL_ID})(?![\w+]|[-./:]\d)`),
    check: (value, before) => isNationalId(value, before, ANOTHER_ID.test(before.slice(-12))),
  },
]

export const isDateOrAmount = (value: string): boolean =>
  /^(?:(?:19|20)\d\d([-./])[01]?\d\1[0-3]?\d|[0-3]?\d([-./])[0-3]?\d\2(?:19|20)\d\d)(?!\d)|^[+-]?\d+\.\d+$|^(?:19|20)\d\d[-/](?:19|20)\d\d$/.test(
    value,
  )

export const SIGNS = String.raw`(?:[ \t:=#№.,º°'"*(\[>|_–-]|\\"|</?t[dh]>|</?(?:b|strong)>)`
/** Words that make the number after them something else: "account balance 12000". */
const OTHER = anyOf('otherNumbers')
const LINKS = anyOf('numberLinks')
export const CLOSE = String.raw`(?:${SIGNS}{0,12}|\.?:[ \t]{12,40})(?:${NEWLINE}[ \t]{0,8})?`

const ANY_WORD = `(?<![${LETTER}])(?!${OTHER}(?![${LETTER}\\d_]))[${LETTER}]{1,14}|(?:(?!${OTHER})[${CASELESS}]){1,10}(?![${CASELESS}])`

/** A few words may stand between the cue and the value. */
export const NEAR = whole`(?:${SIGNS}{0,3}(?:${LINKS}|${ANY_WORD})(?![${LETTER}])){0,5}${CLOSE}(?<!\. |\w\.${NEWLINE}|^${NEWLINE}|\w-)|\. |[ _.-]{0,2}n[or]o?\. `
/** Only words such as "number is" may. */
const ONLY_LINKS = `(?:${SIGNS}{0,3}${LINKS}(?![${LETTER}])){0,5}${CLOSE}(?<!^${NEWLINE}|^[-_.])|: ?[a-z]{2,4}[-/ ]`
const NEXT = whole`${ONLY_LINKS}`
export const NUMBER_SIGN = `${anyOf('numberSigns')}[.: ]{0,4}`
/** Other words and a date may too, if the number is then called one: "séjour du 12/03/2021 n° 1234567". */
const NEXT_OR_NUMBERED = whole`${ONLY_LINKS}|(?:${SIGNS}{1,3}(?:${ANY_WORD}|\d[\d./]{7,9})){0,4}${SIGNS}{1,3}${NUMBER_SIGN}`
const AFTER_NUMBER_SIGN = ending`${NUMBER_SIGN}`
/** A month, a day or a reading such as 120/80. After an everyday word, these are far more likely than an identifier. */
const DATE_OR_READING =
  /^(?:[A-Z]{1,5} )?(?:[01]?\d[./](?:19|20)\d\d|\d{1,3}\/\d{1,3}(?:\/\d\d)?)(?!\d)|^[0-3]?\d\.[01]?\d\./

const REFERENCE_NUMBER = String.raw`(?:[A-Z]{1,5}[ -](?=\d)|[A-Z]{1,5}[-.])?(?=[A-Za-z]{0,12}\d)[A-Za-z\d]{1,34}
  (?:(?:[-./]| (?=\d{2}|\d(?! ?[a-z])|[A-Z](?![\w'’])|[A-Z]{1,3}\d)| ?[-/] (?=\d))(?:[A-Z]{0,12}\d[A-Za-z\d]{0,20}|[A-Z]{1,5})(?![${LETTER}\d])){0,14}
  (?![${LETTER}\d_(%]|[-:][a-z\d]|,\d{3}(?!\d))`

/** An Indian payment address, such as `name@bank`. With no dot after the `@`, it is no e-mail address. */
const UPI_ADDRESS = String.raw`[\w.-]{2,64}@[a-z]{2,24}(?!\w|[.-]\w)`

const isReference = (least: number) => (value: string) =>
  digitsOf(value).length >= 3 &&
  value.length >= least &&
  !isDateOrAmount(value) &&
  !/^[a-z]{3}|^0x|^v?\d\d?\.\d\d?\.\d\d?(?:-|$)|^(?=.*[a-f])[\da-f]{20,}$/.test(value)

const NOT_A_CUE = anywhere`${anyOf('notIdCues')}[ ,.()]+$`
const NOT_A_CUE_NEARBY = anywhere`\b${anyOf('notIdCues')} (?:[${LETTER}]+ ){0,4}[${LETTER}°º]+[.: ]{0,4}$`

export const CUED_NUMBERS: readonly RedactionRule[] = [
  {
    type: 'CARD',
    on: ['any'],
    cue: {
      phrases: () => wordsOf('cardCues'),
      gap: whole`[^\d\n]*\n?`,
      words: 6,
    },
    value: later(() => here`${ALONE}${CARD_NUMBER}|${DICTATED}`),
    // Unless it is a time in milliseconds, a mistyped card is still a card.
    check: (value) => isDictated(value) || (digitsOf(value).length >= 12 && !/^1\d{12}$/.test(value)),
  },
  {
    type: 'ACCOUNT',
    on: ['numbered', 'series', 'mailbox'],
    cue: {
      phrases: () => wordsOf('accountCues'),
      gap: later(() => NEXT),
      words: 5,
    },
    value: later(() => here`${UPI_ADDRESS}|${REFERENCE_NUMBER}`),
    check: (value, before) =>
      value.includes('@') || (isReference(6)(value) && !/(?:_id|Id)\W+$/.test(before.slice(-12))),
  },
  {
    type: 'ID',
    on: ['any'],
    cue: {
      phrases: () => wordsOf('idCues'),
      gap: later(() => NEAR),
      words: 5,
    },
    value: later(() => here`${REFERENCE_NUMBER}|${DICTATED}`),
    check: (value, before) =>
      isDictated(value) || isReference(AFTER_NUMBER_SIGN.test(before.slice(-12)) ? 3 : 5)(value),
  },
  {
    type: 'ID',
    on: ['numbered', 'series'],
    // These are also everyday words or abbreviations, so the number must follow at once.
    cue: {
      phrases: () => wordsOf('weakIdCues'),
      gap: later(() => NEXT_OR_NUMBERED),
      words: 6,
    },
    value: later(() => here`${REFERENCE_NUMBER}`),
    check: (value, before) =>
      AFTER_NUMBER_SIGN.test(before.slice(-12))
        ? isReference(4)(value) && !NOT_A_CUE_NEARBY.test(before.slice(-64))
        : isReference(6)(value) && !DATE_OR_READING.test(value) && !NOT_A_CUE.test(before.slice(-8)),
  },
]
