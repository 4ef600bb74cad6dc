// The sums of money in a sentence. A house number, a year or an invoice's number is not one.
import { kindOfCommand } from './vocabulary.ts'
import { has, matchLength, type Word } from './words.ts'

const NUMBER = /^([$€£¥]|[a-z]{3})?(\d{1,3}(?:[.,]\d{3})+(?:[.,]\d\d?)?|\d+(?:[.,]\d\d?)?)([$€£¥]|[a-z]{3})?$/
const CURRENCY_SIGN = /^(?:[$€£¥]|usd|eur|gbp|chf|jpy|cad|aud|mxn|inr)$/

/** With a capital, as German writes "Euro", the word was taken for a name and has no key. */
export function isCurrency(word: Word | undefined): boolean {
  const key = word?.key || (word?.text.toLowerCase() ?? '')
  return CURRENCY_SIGN.test(key) || (word !== undefined && has({ ...word, key }, 'currencies'))
}

/** `1,200` is a thousand and more in English, and a little over one in Spanish. */
function numberOf(written: string, thousandsSeparator: string): number {
  const marks = written.match(/[.,]/g) ?? []
  const whole = /[.,]\d{3}$/.test(written) && (marks.length > 1 || marks[0] === thousandsSeparator)
  const point = whole ? -1 : written.search(/[.,]\d*$/)
  const digits = (part: string): string => part.replace(/\D/g, '')
  return Number(point < 0 ? digits(written) : `${digits(written.slice(0, point))}.${digits(written.slice(point))}`)
}

const pays = (word: Word | undefined): boolean =>
  word !== undefined && (kindOfCommand(word.key) === 'pay' || matchLength('sendsMoney', [word]) > 0)

/**
 * Whether a number with no currency stands where a sum of money would, as in "pay 50", "send Ana 50" and "the rent is
 * 900".
 */
function standsAsAmount(words: readonly Word[], at: number): boolean {
  const [before, last, next] = [words[at - 2], words[at - 1], words[at + 1]]
  const ends = !next || words[at]?.punctuation || has(next, 'afterSum')
  if (!last || !ends) return false
  if (pays(last) || has(last, 'sums')) return !has(last, 'numberedThings')
  if (has(last, 'sumIs')) return has(before, 'sums')
  const payee = has(last, 'beforeSum') || last.shape === 'name' || /@|\d{6}/.test(last.text)
  return payee && !last.language.pack.patterns.month?.test(last.text.toLowerCase()) && pays(before)
}

/** The words of a sentence that are sums of money, each with its value. */
export function amountsIn(words: readonly Word[]): [Word, number][] {
  return words.flatMap((word, at): [Word, number][] => {
    const [, prefix, written, suffix] = (word.shape && NUMBER.exec(word.key)) || []
    if (!written || [prefix, suffix].some((unit) => unit && !CURRENCY_SIGN.test(unit))) return []
    if (matchLength('difference', words, at + 1) > 0) return []
    const besideUnit =
      (!words[at - 1]?.punctuation && isCurrency(words[at - 1])) || (!word.punctuation && isCurrency(words[at + 1]))
    const isSum = prefix || suffix || besideUnit || /^[\d,]+\.\d\d$/.test(written) || standsAsAmount(words, at)
    return isSum ? [[word, numberOf(written, word.language.pack.thousandsSeparator)]] : []
  })
}
