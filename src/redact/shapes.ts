// Quick looks at a word, which pick the rules worth trying there. At the end of a piece, what may yet come counts.
import { ALPHANUMERIC, characterAt, DIGIT, LOWER, UPPER, unitAt } from './characters.ts'
import { EVERYDAY, kindAt } from './lexicon.ts'
import { anywhere, here } from './pattern.ts'
import { BY_SHAPE, rulesByPrefix } from './triggers.ts'

const LONGEST_MAILBOX = 70
const SPACE = 0x20
const COMMA = 0x2c
const HYPHEN = 0x2d
const DOT = 0x2e
const SLASH = 0x2f
const COLON = 0x3a
const ANY_AT_SIGN = anywhere`@|%40|\\u0040`

/** Whether seven digits and dots start here, with at most the signs that part the groups of a phone number. */
function startsFigures(text: string, start: number): boolean {
  let figures = 0
  for (let at = start; figures < 7 && at < text.length; at++) {
    const unit = unitAt(text, at)
    if (unit === 0x2e || (unit >= 0x30 && unit <= 0x39)) figures++
    else if (at - start > 16 || !(unit === 0x20 || unit === 0x2d || unit === 0x28 || unit === 0x29 || unit === 0x2f))
      return false
  }
  return true
}

/** Whether three colons part short groups from here on. A time of day has only two. */
function startsGroups(text: string, start: number): boolean {
  let colons = 0
  for (let at = start; colons < 3 && at < text.length; at++) {
    if (unitAt(text, at) === COLON) colons++
    else if (at - start > 10 || !(characterAt(text, at) & ALPHANUMERIC)) return false
  }
  return true
}

/** Whether a short number is joined to another before it, as in `03-01` and `12:30`. */
function endsDateOrTime(text: string, start: number, end: number): boolean {
  const sign = start > 1 && end - start < 3 ? unitAt(text, start - 1) : 0
  return (sign === HYPHEN || sign === COLON) && characterAt(text, start - 2) === DIGIT
}

function rulesForNumber(text: string, start: number, end: number, next: number): number {
  const mayBeHouse = next === SPACE || next === COMMA || (next === HYPHEN && end - start < 4 && text[start - 1] !== '-')
  const isHouse = mayBeHouse && !endsDateOrTime(text, start, end)
  const rules = BY_SHAPE.number | BY_SHAPE.numbered | (isHouse ? BY_SHAPE.house : 0)
  // Logs are full of dates.
  const isDate = next === HYPHEN && end - start === 4 && text[end + 3] === '-' && text.startsWith('20', start)
  return !isDate && startsFigures(text, start) ? rules | BY_SHAPE.figures : rules
}

const mayBeCapital = (text: string, at: number): boolean => at >= text.length || (characterAt(text, at) & UPPER) !== 0

/** For a word that starts with a capital and has no digit: "High Street", "J. Dupont", "DUPONT Jean", "DUPONT, Jean". */
function rulesForCapital(text: string, end: number, next: number, rest: number): number {
  if (rest === 0) return next === DOT ? BY_SHAPE.capitals : 0
  if (rest & LOWER) return next === SPACE && mayBeCapital(text, end + 1) ? BY_SHAPE.beforeCapital : 0
  if (next !== SPACE && next !== COMMA && next !== HYPHEN) return 0
  return mayBeCapital(text, next === COMMA ? end + 2 : end + 1) ? BY_SHAPE.capitals : 0
}

/** As a whole key of Twilio, Mailchimp or Azure is, or the first part of a token: Discord's before a dot, Telegram's before a colon, Google's before a slash. */
const isLong = (length: number, next: number): boolean =>
  length < 8
    ? next === SLASH && length === 1
    : length === 32 || length >= 76 || next === COLON || (next === DOT && length >= 23)

/** `first` is the word's first character, and `rest` the kinds of its others. */
export function rulesForWord(text: string, start: number, end: number, first: number, rest: number): number {
  const length = end - start
  const next = end < text.length ? unitAt(text, end) : 0
  let rules = isLong(length, next) ? BY_SHAPE.long : 0
  if (next === COLON && (length === 4 || (length < 4 && startsGroups(text, end)))) rules |= BY_SHAPE.group
  if (first & DIGIT) return rules | rulesForNumber(text, start, end, next)
  if (end < text.length) rules |= rulesByPrefix(text, start, end)
  if (first & UPPER) rules |= BY_SHAPE.capital
  if (first & UPPER && !(rest & LOWER) && (next === SPACE || next === HYPHEN || next === DOT)) rules |= BY_SHAPE.series
  if (!(rest & DIGIT)) return first & UPPER ? rules | rulesForCapital(text, end, next, rest) : rules
  const isCode =
    first & UPPER || (length > 3 && characterAt(text, start + 1) !== DIGIT && characterAt(text, start + 2) === DIGIT)
  return rules | BY_SHAPE.numbered | (isCode ? BY_SHAPE.code : 0)
}

const AFTER_YEAR = here`-[01]\d-[0-3]\d[T ][0-2]\d:[0-5]\d:(?=[0-5]\d[^:\d])`

/** Logs are full of timestamps, inside which no rule can start. Gives the start of the seconds after a year, or else `end`. */
export const skipTimestamp = (text: string, start: number, end: number): number =>
  (end - start === 4 && unitAt(text, end) === HYPHEN && AFTER_YEAR.end(text, end)) || end

/** Whether a digit comes within a few characters. */
export function isBeforeNumber(text: string, from: number): boolean {
  for (let at = from; at < from + 14; at++) if (at === text.length || characterAt(text, at) === DIGIT) return true
  return false
}

export const isProper = (text: string, start: number, end: number, rest: number, hash: number): boolean =>
  (rest & (LOWER | DIGIT)) === LOWER && kindAt(text, start, end, hash) !== EVERYDAY

/** Finds the stretches of a text that could be the part of an e-mail address before its `@`. */
export class Mailboxes {
  start = 0
  end = 0
  readonly #text: string
  readonly #last: boolean
  readonly #hasEscapes: boolean

  constructor(text: string, from: number, last: boolean) {
    this.#text = text
    this.#last = last
    this.#hasEscapes = text.includes('%40', from) || text.includes('\\u0040', from)
    this.seek(from)
  }

  /** Moves to the first that ends after this place, or to the end of the text. */
  seek(from: number): void {
    const text = this.#text
    for (let at = from + 1; ; at = this.end + 1) {
      const sign = this.#hasEscapes ? (ANY_AT_SIGN.exec(text, at)?.index ?? -1) : text.indexOf('@', at)
      this.start = this.end = sign < 0 ? text.length : sign
      if (sign < 0 && this.#last) return
      const earliest = Math.max(from, this.end - LONGEST_MAILBOX)
      if (this.start > earliest && text[this.start - 1] === ' ') this.start--
      while (this.start > earliest && isInMailbox(text, this.start - 1)) this.start--
      if (this.start < this.end || sign < 0) return
    }
  }
}

const isInMailbox = (text: string, at: number): boolean =>
  (characterAt(text, at) & ALPHANUMERIC) !== 0 || "_.+-'’%\\".includes(text.charAt(at))
