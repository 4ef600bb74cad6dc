// National identity numbers that need no cue: their forms, and their check digits.
import { ending, whole } from './pattern.ts'
import { anyOf } from './vocabulary.ts'

export const digitsOf = (value: string): string => value.replace(/\D+/g, '')

export function passesLuhn(digits: string): boolean {
  let sum = 0
  for (let place = 0; place < digits.length; place++) {
    const digit = (digits.charCodeAt(digits.length - 1 - place) - 48) << (place & 1)
    sum += digit > 9 ? digit - 9 : digit
  }
  return sum % 10 === 0
}

const weighted = (digits: string, weightAt: (place: number) => number): number =>
  [...digits].reduce((sum, digit, place) => sum + Number(digit) * weightAt(place), 0)

/** Adds up the digits of each product, as Germany's insurers do. A letter counts as its two-digit place in the alphabet. */
function hasGermanCheckDigit(id: string, weights: string): boolean {
  const digits = id.slice(0, -1).replace(/[A-Z]/, (letter) => `${letter.charCodeAt(0) - 64}`.padStart(2, '0'))
  const products = [...digits].map((digit, place) => Number(digit) * Number(weights[place])).join('')
  return weighted(products, () => 1) % 10 === Number(id.at(-1))
}

/** One of its first ten digits comes twice or three times, and no other is repeated. The check is ISO 7064 MOD 11,10. */
function isGermanTaxId(id: string): boolean {
  const digits = [...id.slice(0, 10)]
  if (new Set(digits.filter((digit, place) => digits.indexOf(digit) < place)).size !== 1) return false
  const product = digits.reduce((last, digit) => (2 * ((last + Number(digit)) % 10 || 10)) % 11, 10)
  return new Set(digits).size >= 8 && (11 - product) % 10 === Number(id[10])
}

const isCpf = (id: string): boolean =>
  new Set(id).size > 1 &&
  [9, 10].every((end) => ((10 * weighted(id.slice(0, end), (place) => end + 1 - place)) % 11) % 10 === Number(id[end]))

/** Luhn's check, with letters counted from 10. */
function isCitizenCard(id: string): boolean {
  const values = [...id].map((char, place) => Number.parseInt(char, 36) * (place % 2 ? 1 : 2))
  return values.reduce((sum, value, place) => sum + (place % 2 === 0 && value > 9 ? value - 9 : value), 0) % 10 === 0
}

function hasDniLetter(id: string): boolean {
  const number = Number(digitsOf(id.replace(/^[XYZ]/, (letter) => `${'XYZ'.indexOf(letter)}`)))
  return 'TRWAGMYFPDXBNJZSQVHLCKE'[number % 23] === id.at(-1)
}

/** Forms that other numbers share, each with its check. The check gets the number without spaces and signs. */
const CHECKED: readonly (readonly [form: string, passes: (id: string) => boolean])[] = [
  // Spain: DNI and NIE.
  [String.raw`(?:\d{8}|\d\d\.\d{3}\.\d{3}|[XYZ]-?\d{7})-?[A-Z]`, hasDniLetter],
  // China: resident number, which holds a date of birth.
  [
    String.raw`[1-8]\d{5}(?:19|20)\d\d[01]\d[0-3]\d{4}[\dX]`,
    (id) => [...id].reduce((sum, char) => (2 * sum + (char === 'X' ? 10 : Number(char))) % 11, 0) === 1,
  ],
  // Germany: tax ID, health insurance and pension insurance.
  [String.raw`[1-9]\d(?:\d{9}|(?: \d{3}){3})`, isGermanTaxId],
  [String.raw`[A-Z]\d{9}`, (id) => hasGermanCheckDigit(id, '1212121212')],
  [String.raw`\d\d[0-3]\d[01]\d{3}[A-Z]\d{3}`, (id) => hasGermanCheckDigit(id, '212571212121')],
  // Brazil: CPF with no dots. Portugal: citizen card. Italy: VAT number.
  [String.raw`\d{9}-?\d\d`, isCpf],
  [String.raw`\d{8} ?\d ?[A-Z]{2}\d`, isCitizenCard],
  [String.raw`IT\d{11}`, (id) => passesLuhn(id.slice(2))],
]

/** Forms that nothing else has, and so need no checksum. */
const DISTINCTIVE = [
  // United States: social security and taxpayer numbers.
  String.raw`(?!000)\d{3}-\d\d-\d{4}`,
  // Brazil: CPF and CNPJ. Chile: RUT. Argentina: CUIT.
  String.raw`\d{3}\.\d{3}\.\d{3}-\d\d|\d\d\.\d{3}\.\d{3}/\d{4}-\d\d|\d\d?\.\d{3}\.\d{3}-[\dkK]|(?:2[0347]|3[034])-\d{8}-\d`,
  // Mexico: CURP and RFC.
  String.raw`[A-Z]{4}\d\d[01]\d[0-3]\d(?:[HM][A-Z]{5}[A-Z\d]\d|[A-Z\d]{2}[\dA])`,
  // United Kingdom: national insurance. Italy: codice fiscale.
  String.raw`[A-CEGHJ-PR-TW-Z]{2}(?:\d{6}|\d\d \d\d \d\d )[A-D]|[A-Z]{6}\d\d[A-EHLMPRST]\d\d[A-Z]\d{3}[A-Z]`,
  // France: social security, in its groups.
  String.raw`[12][ .]\d\d[ .]\d\d[ .]\d[\dAB][ .]?\d{3}[ .]\d{3}(?:(?:[ .]| ?/ ?| cl[ée] )\d\d)?`,
  // Germany: pension insurance.
  String.raw`\d\d [0-3]\d[01]\d{3} [A-Z] \d{3}`,
  // A laboratory's specimen: a letter, a serial number and the year.
  String.raw`[A-Z]-?\d{4,6}/\d\d`,
  // India: PAN. Switzerland: AHV. Singapore: NRIC. Finland: HETU.
  String.raw`[A-Z]{3}[PCHFT][A-Z]\d{4}[A-Z]|756\.\d{4}\.\d{4}\.\d\d|[ST]\d{7}[A-JZ]|[0-3]\d[01]\d{3}[-A]\d{3}[A-Y]`,
].join('|')

/** France's social security number has 13 digits, of which the fourth and fifth are a month, and perhaps a key of two. */
const FRENCH = String.raw`[12](?:(?:[ ./-]|  )?\d){12}(?:(?:[ ./-]|  | / | cl[ée] )?\d ?\d)?`
const WHOLE_FRENCH = whole`${FRENCH}`
/** Parted only between its fields (sex, year, month, department, town, serial number, key), or into pairs. */
const FIELD_GROUPS = whole`\d\D*\d\d\D*\d\d\D*\d\d\D*\d{3}\D*\d{3}(?:\D*\d\d)?|\d(?: \d\d)+`
/** Any other grouping with a long group, but for a repeated one, as the owner and group in a listing of files. */
const LONG_GROUPS = whole`(?=.*\d{4})(?!.*\b(\d{3}\d*) \1\b)[\d ]+`
/** A row of readings looks the same. */
const EVEN_GROUPS = whole`\d(?: \d)+|(?:\d\d )+\d{1,3}|\d{3}(?: \d{3})+(?: \d)?`
/** Milliseconds since 1970, or a date and what follows it. */
const TIMESTAMP = /^1[4-9]\d{11}$|^20[0-3]\d\D?[01]\d\D?[0-3]\d/
const SPEAKS_OF_INSURANCE = ending`${anyOf('socialSecurityWords')}[^\d\n]*`
const SPEAKS_OF_CARD = ending`\b${anyOf('cardCues')}(?:\W{1,3}${anyOf('numberLinks')}){0,3}\W{1,3}`

/** With the right key it counts in any form. Without, it must be grouped as such a number is, or stand in a sentence. */
function isFrenchNumber(value: string, before: string): boolean {
  const id = digitsOf(value)
  // Where the month of birth is not known, a number from 20 up stands for it.
  if (/^\d{3}(?:00|1[3-9])/.test(id)) return false
  const hasMonth = id.charAt(3) < '2'
  if (hasMonth && id.length === 15 && 97 - (Number(id.slice(0, 13)) % 97) === Number(id.slice(13))) return true
  if (TIMESTAMP.test(value)) return SPEAKS_OF_INSURANCE.test(before)
  if (/^\d+\.\d+$/.test(value) || id.startsWith('000', 10) || new Set(id).size < 4) return false
  if (id !== value && FIELD_GROUPS.test(value)) return true
  if (EVEN_GROUPS.test(value)) return hasMonth && !/\d +$/.test(before.slice(-4))
  if (!LONG_GROUPS.test(value) || (value.length === 13 && !hasMonth)) return false
  return /\p{L}(?:[,°]? \(?| : )$/u.test(before.slice(-6)) && !SPEAKS_OF_CARD.test(before)
}

export const NATIONAL_ID: string = [DISTINCTIVE, ...CHECKED.map(([form]) => form), FRENCH].join('|')

const WHOLE_DISTINCTIVE = whole`${DISTINCTIVE}`
const WHOLE_CHECKED = CHECKED.map(([form, passes]) => ({ form: whole`${form}`, passes }))

/** For a match of `NATIONAL_ID`. Where the text calls it another kind of id, only a form with a letter counts. */
export const isNationalId = (value: string, before: string, isCalledOtherwise: boolean): boolean =>
  WHOLE_DISTINCTIVE.test(value) ||
  (!(isCalledOtherwise && /^[\d ]+X?$/.test(value)) &&
    (WHOLE_FRENCH.test(value)
      ? isFrenchNumber(value, before)
      : WHOLE_CHECKED.some(({ form, passes }) => form.test(value) && passes(value.replace(/[ .-]/g, '')))))
