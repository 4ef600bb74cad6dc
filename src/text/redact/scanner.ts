// One pass over the words of a text. Table lookups pick the few rules worth trying at each; the first match wins.
import type { Span } from '../span.ts'
import { ALPHANUMERIC, characters, DIGIT, hashOf, LOWER, mix, SEED, SPACE, UPPER } from './letters.ts'
import { EVERYDAY, kindByHash } from './lexicon.ts'
import { CONTEXT, type Rule, SHAPE } from './rule.ts'
import { RULES } from './rules.ts'
import { GOES_ON, openingOf, skipPlain, type Triggers, triggersFor } from './triggers.ts'
import { unfinished } from './unfinished.ts'

/** Finds spans in one text, which may arrive in pieces. */
export interface Scanner {
  /**
   * Reads on, and adds what it finds to `spans`. `text` starts at `offset` of the whole, at least `CONTEXT` before
   * the last answer. Answers with the place before which no further span can start.
   */
  scan(text: string, offset: number, last: boolean, spans: Span[]): number
}

const LONGEST_GAP = 80
const LONGEST_MAILBOX = 70
const SHORT_TEXT = 1024
const WAIT = -1

// Worked out from constants on first use.
const unfinishedRules: RegExp[] = []

function matchEnd(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at
  return pattern.test(text) ? pattern.lastIndex : 0
}

export class RuleScanner implements Scanner {
  readonly #triggers: Triggers
  #text = ''
  #offset = 0
  #last = false
  #at = 0
  #words = 0
  /** The rules whose hint the text lacks. */
  #hopeless = 0
  /** The rules whose cue was heard, and for each where it ended and after how many words. */
  #armed = 0
  /** After this many words, every cue is out of reach. */
  #armedUntil = 0
  readonly #cues: { end: number; words: number }[] = []
  /** The hash of a phrase that the next word may go on with, and where it ended. */
  #phrase = 0
  #phraseEnd = -3

  constructor(enabled: number) {
    this.#triggers = triggersFor(enabled)
  }

  /** Whether a cue was heard, whose value may yet come. */
  get isCued(): boolean {
    return this.#armed !== 0
  }

  scan(text: string, offset: number, last: boolean, spans: Span[]): number {
    this.#text = text
    this.#offset = offset
    this.#last = last
    const { byShape, bySign, byOpening, notable, cued } = this.#triggers
    const chars = characters()
    const { length } = text
    let at = this.#at - offset
    const wantsNames = byShape[SHAPE.proper] !== 0
    const escapesAt = text.includes('%40', at) || text.includes('\\u0040', at)
    let nextAt = byShape[SHAPE.mailbox] === 0 ? length + LONGEST_MAILBOX + 1 : -1
    while (at < length) {
      if (this.#words > this.#armedUntil) this.#armed = 0
      if (this.#armed === 0 && offset + at - this.#phraseEnd > 2) {
        at = skipPlain(this.#triggers, text, at, Math.min(length, nextAt - LONGEST_MAILBOX))
        if (at === length) break
      }
      const code = text.charCodeAt(at)
      const first = chars[code] as number
      if (first === SPACE) {
        at++
        continue
      }
      let end = at + 1
      let shape: number = SHAPE.any
      let hash = mix(SEED, first)
      let rest = 0
      let rules = 0
      if (first !== 0) {
        let next = 0
        for (; end < length; end++) {
          next = text.charCodeAt(end)
          const entry = chars[next] as number
          if ((entry & ALPHANUMERIC) === 0) break
          rest |= entry
          hash = mix(hash, entry)
        }
        if (end === length && !last) break
        if (nextAt <= at) nextAt = nextAtSign(text, at, last, escapesAt)
        if (nextAt - at <= LONGEST_MAILBOX) shape |= SHAPE.mailbox
        if ((first | rest) & (UPPER | DIGIT)) {
          if (first & DIGIT) shape |= shapeOfNumber(text, at, end, next)
          else if (rest & DIGIT) shape |= SHAPE.code | SHAPE.numbered
          if (first & UPPER) shape |= SHAPE.capital
          if (wantsNames && first & UPPER && rest & LOWER && kindByHash(hash, first) !== EVERYDAY) shape |= SHAPE.proper
        }
        if (next === 0x3a && end - at <= 4) shape |= SHAPE.group
        if (end < length && first !== DIGIT) rules = byOpening.get(openingOf(text, at, end - at))
      } else if (code < 128) rules = bySign[code] as number
      else if (end === length && !last && code >> 10 === 0xd800 >> 10) break
      rules |= (byShape[shape] as number) & (this.#armed | ~cued)
      const matched = rules && this.#attempt(rules, at, spans)
      if (matched === WAIT) break
      if (first !== 0 && !matched) {
        this.#words++
        if (rest & UPPER && (rest | first) & LOWER) this.#hearHumps(at, end)
        else if (notable[hash >>> 16] !== 0 || offset + at - this.#phraseEnd <= 2) this.#hear(hash, at, end)
      }
      at = matched || end
    }
    this.#at = offset + at
    return this.#at
  }

  /** The end of the first rule's match, 0 if there is none, or WAIT if only more text can tell. */
  #attempt(rules: number, at: number, spans: Span[]): number {
    const text = this.#text
    for (let left = rules & ~this.#hopeless; left !== 0; left &= left - 1) {
      const index = 31 - Math.clz32(left & -left)
      const rule = RULES[index] as Rule
      if (rule.cue && !this.#follows(rule.cue, index, at)) continue
      if (rule.unless?.(text.slice(Math.max(0, at - 32), at))) continue
      if (rule.hint && this.#last && text.length < SHORT_TEXT && !rule.hint.test(text)) {
        this.#hopeless |= 1 << index
        continue
      }
      if (!this.#last) {
        unfinishedRules[index] ??= unfinished(rule.value)
        if (matchEnd(unfinishedRules[index], text, at)) return WAIT
      }
      let end = matchEnd(rule.value, text, at)
      if (end && rule.check) {
        const kept = rule.check(text.slice(at, end), text.slice(Math.max(0, at - CONTEXT), at), text.charAt(end))
        if (kept !== true) end = kept ? at + kept : 0
      }
      if (!end) continue
      if (rule.type !== undefined) {
        spans.push({ type: rule.type, start: this.#offset + at, end: this.#offset + end })
        this.#armed = 0
      }
      return end
    }
    return 0
  }

  #follows({ gap, words }: NonNullable<Rule['cue']>, index: number, at: number): boolean {
    const heard = this.#cues[index] as { end: number; words: number }
    const start = heard.end - this.#offset
    if (this.#words - heard.words <= words && at - start <= LONGEST_GAP) return gap.test(this.#text.slice(start, at))
    this.#armed &= ~(1 << index)
    return false
  }

  /** Arms the rules for which this word is a cue, or ends one. */
  #hear(hash: number, start: number, end: number): void {
    const { byPhrase } = this.#triggers
    let rules = byPhrase.get(hash)
    let phrase = hash
    if (this.#offset + start - this.#phraseEnd <= 2) {
      const longer = hashOf(this.#text, start, end, this.#phrase)
      const more = hash === SEED ? 0 : byPhrase.get(longer)
      if (more & GOES_ON) phrase = longer
      rules |= more
    }
    if (rules === 0) return
    if (rules & GOES_ON) {
      this.#phrase = phrase
      this.#phraseEnd = this.#offset + end
    }
    rules &= ~GOES_ON
    if (rules === 0) return
    this.#armed |= rules
    const heard = { end: this.#offset + end, words: this.#words }
    for (; rules !== 0; rules &= rules - 1) {
      const index = 31 - Math.clz32(rules & -rules)
      this.#cues[index] = heard
      this.#armedUntil = Math.max(this.#armedUntil, this.#words + (RULES[index]?.cue?.words ?? 0))
    }
  }

  /** Hears `dbPassword` as two words. */
  #hearHumps(start: number, end: number): void {
    const chars = characters()
    let from = start
    let hash = SEED
    let previous = UPPER
    for (let at = start; at < end; at++) {
      const entry = chars[this.#text.charCodeAt(at)] as number
      if (entry & UPPER && !(previous & UPPER)) {
        this.#hear(hash, from, at)
        from = at
        hash = SEED
      }
      hash = mix(hash, entry)
      previous = entry
    }
    this.#hear(hash, from, end)
  }
}

function shapeOfNumber(text: string, start: number, end: number, next: number): number {
  const shape = SHAPE.number | SHAPE.numbered | (next === 0x20 || next === 0x2c ? SHAPE.house : 0)
  // Logs are full of dates.
  if (next === 0x2d && end - start === 4 && text[end + 3] === '-' && text.startsWith('20', start)) return shape
  let figures = 0
  for (let at = start; figures < 7 && at < text.length; at++) {
    const code = text.charCodeAt(at)
    if (code === 0x2e || (code >= 0x30 && code <= 0x39)) figures++
    else if (at - start > 16 || !(code === 0x20 || code === 0x2d || code === 0x28 || code === 0x29 || code === 0xa0))
      return shape
  }
  return shape | SHAPE.figures
}

const AT_SIGN = /@|%40|\\u0040/g

/** In a stream, one may be just about to come. */
function nextAtSign(text: string, from: number, last: boolean, escaped: boolean): number {
  const end = escaped ? matchEnd(AT_SIGN, text, from) : text.indexOf('@', from) + 1
  return end || (last ? text.length + LONGEST_MAILBOX + 1 : text.length)
}
