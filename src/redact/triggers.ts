// Tables that tell the scanner where each rule is worth trying. A set of rules is a bit mask over RULES.
import {
  ALPHANUMERIC,
  CHARACTERS,
  characterAt,
  hashOf,
  KINDS,
  LOWER,
  mix,
  PLAIN,
  SPACE,
  SPREAD,
  unitAt,
} from './characters.ts'
import { list } from './pattern.ts'
import type { RedactionRule, WordShape } from './rule.ts'
import { RULES } from './rules.ts'

export const rulesWhere = (test: (rule: RedactionRule) => unknown): number =>
  RULES.reduce((mask, rule, index) => (test(rule) ? mask | (1 << index) : mask), 0)

/** The index of the first rule in a set. */
export const firstOf = (rules: number): number => 31 - Math.clz32(rules & -rules)

export const BY_SHAPE = Object.fromEntries(
  RULES.flatMap(({ on = [] }) => on).map((shape) => [shape, rulesWhere(({ on }) => on?.includes(shape))]),
) as Readonly<Record<WordShape, number>>
export const CUED: number = rulesWhere((rule) => rule.cue)
export const BY_TOPIC: number = rulesWhere((rule) => rule.cue?.topics)
/** By the hash of a phrase, and by the first three characters of a prefix. */
const BY_PHRASE = new Map<number, number>()
/** By the hash of the first words of a longer phrase. */
const BY_PHRASE_START = new Map<number, number>()
const BY_TYPE = new Map<string, number>()
const BY_PREFIX = new Map<number, number>()
/** Most words start no prefix, which this tells sooner than the map. */
const MAYBE_PREFIX = new Uint8Array(0x2000)
const slotOf = (key: number): number => Math.imul(key, SPREAD) >>> 19
const BY_SIGN = new Int32Array(128)
/** By the top of a word's hash: the kinds of character before which it may be in a phrase, or be a prefix's letters. */
const NOTABLE = new Uint8Array(0x10000)
/** By UTF-16 unit, the kinds of character before which a rule may start at it. */
const OPENERS = new Uint8Array(0x10000)

interface SignPhrase {
  readonly phrase: string
  readonly rule: number
}

/** Cues in scripts that are not read word by word, such as Chinese. By their first unit, and the longest first. */
const SIGN_PHRASES = new Map<number, SignPhrase[]>()
const NO_PHRASES: readonly SignPhrase[] = []

export const signPhrasesAt = (text: string, at: number): readonly SignPhrase[] =>
  SIGN_PHRASES.get(text.charCodeAt(at)) ?? NO_PHRASES

const COLON = 0x3a

const prefixKey = (text: string, at: number, letters: number): number =>
  (unitAt(text, at) << 16) | (unitAt(text, at + 1) << 8) | (letters > 1 ? unitAt(text, at + 2) : 0) | 0x202020

const ANY_END = KINDS & ~LOWER

/** Not 0 if a word with this hash may be part of a cue or a prefix. */
export const notability = (hash: number): number => NOTABLE[hash >>> 16] as number

export const isNotable = (hash: number, text: string, end: number): boolean =>
  NOTABLE[hash >>> 16] !== 0 &&
  (end === text.length || ((NOTABLE[hash >>> 16] as number) & characterAt(text, end)) !== 0)

/** Whether a rule may start at this sign, given the character after it or that none has come. */
const opens = (text: string, at: number, unit: number): boolean =>
  OPENERS[unit] !== 0 && (at + 1 === text.length || ((OPENERS[unit] as number) & characterAt(text, at + 1)) !== 0)

/** The rules for a word that something follows. */
export function rulesByPrefix(text: string, start: number, end: number): number {
  const key = prefixKey(text, start, end - start)
  return MAYBE_PREFIX[slotOf(key)] === 0 ? 0 : (BY_PREFIX.get(key) ?? 0)
}

export const rulesByPhrase = (hash: number): number => BY_PHRASE.get(hash) ?? 0

export const rulesByPhraseStart = (hash: number): number => BY_PHRASE_START.get(hash) ?? 0

/** The rules for which a hidden value of this type is a cue. */
export const rulesByType = (type: string): number => BY_TYPE.get(type) ?? 0

export function rulesBySign(text: string, at: number): number {
  const unit = unitAt(text, at)
  return unit < BY_SIGN.length && opens(text, at, unit) ? (BY_SIGN[unit] as number) : 0
}

/** This runs for over a thousand phrases before the first text is read, so it calls nothing for each character. */
function addPhrase(phrase: string, rule: number): void {
  let hash = 0
  for (let at = 0; at < phrase.length; at++) {
    const unit = phrase.charCodeAt(at)
    if (unit >= 0x61 && unit <= 0x7a) hash = Math.imul(hash ^ unit, SPREAD)
    else if (unit !== 0x20) hash = mix(hash, characterAt(phrase, at))
    else {
      BY_PHRASE_START.set(hash, rulesByPhraseStart(hash) | rule)
      NOTABLE[hash >>> 16] = ANY_END
    }
  }
  BY_PHRASE.set(hash, (BY_PHRASE.get(hash) ?? 0) | rule)
  ;(NOTABLE[hash >>> 16] as number) |= phrase.endsWith(':') ? ANY_END & ~SPACE : ANY_END
}

function addSignPhrase(phrase: string, rule: number): void {
  const phrases = [...signPhrasesAt(phrase, 0), { phrase, rule }]
  phrases.sort((a, b) => b.phrase.length - a.phrase.length || firstOf(a.rule) - firstOf(b.rule))
  SIGN_PHRASES.set(phrase.charCodeAt(0), phrases)
  OPENERS[phrase.charCodeAt(0)] = KINDS
}

const BEYOND_LATIN = /[^\0-\u036f]/
/** Phrases that start in another script wait here until a text has such a character. */
let waiting: SignPhrase[] = []

/** Makes the tables ready for this text. */
export function prepareScriptsOf(text: string): void {
  if (waiting.length === 0 || !BEYOND_LATIN.test(text)) return
  for (const { phrase, rule } of waiting)
    (characterAt(phrase, 0) & ALPHANUMERIC ? addPhrase : addSignPhrase)(phrase, rule)
  waiting = []
}

/** Gives the prefix's first word. */
function addPrefix(written: string, rule: number): string {
  const prefix = `${written} `
  const end = prefix.search(/[ ./_~-]/)
  const key = prefixKey(prefix, 0, end)
  BY_PREFIX.set(key, (BY_PREFIX.get(key) ?? 0) | rule)
  MAYBE_PREFIX[slotOf(key)] = 1
  return prefix.slice(0, end)
}

function addRule({ prefixes, capitalPrefixes, signs = [], cue }: RedactionRule, index: number): void {
  const rule = 1 << index
  for (const sign of signs) {
    ;(BY_SIGN[sign.charCodeAt(0)] as number) |= rule
    ;(OPENERS[sign.charCodeAt(0)] as number) |= characterAt(sign, 1) & KINDS
  }
  for (const prefix of capitalPrefixes ? list(capitalPrefixes()) : []) addPrefix(prefix, rule)
  for (const prefix of prefixes ? list(prefixes()) : []) {
    const word = addPrefix(prefix, rule)
    // A word with a capital or a digit is never skipped.
    if (!/\d/.test(word)) NOTABLE[hashOf(word) >>> 16] = ANY_END
  }
  for (const phrase of (cue?.topics ?? cue?.phrases)?.() ?? [])
    if (phrase.charCodeAt(0) > 0x36f) waiting.push({ phrase, rule })
    else addPhrase(phrase, rule)
  for (const type of cue?.types ?? []) BY_TYPE.set(type, rulesByType(type) | rule)
}

/** The rules that are in the tables. */
let prepared = 0

/** Adds these rules to the tables. One that no redactor wants costs no time. */
export function prepareTriggers(rules: number): void {
  if (RULES.length > 32) throw new RangeError('A mask holds 32 rules.')
  for (let left = rules & ~prepared; left !== 0; left &= left - 1)
    addRule(RULES[firstOf(left)] as RedactionRule, firstOf(left))
  prepared |= rules
  // A colon may make the word before it a group of an IPv6 address.
  OPENERS[COLON] = KINDS & ~SPACE
}

/**
 * Steps over lower-case words and signs that start nothing, and gives the start of the first that may. Most text is
 * such, so the loop takes no branch at the end of a word: that alone makes it twice as fast.
 */
export function skipPlain(text: string, from: number, to: number): number {
  let hash = 0
  let at = from
  for (; at < to; at++) {
    const unit = unitAt(text, at)
    const character = CHARACTERS[unit] as number
    if ((character & PLAIN) === 0 || ((NOTABLE[hash >>> 16] as number) & character) !== 0) break
    if (opens(text, at, unit)) {
      if (unit !== COLON) return at
      if (hash !== 0) break
    }
    // The mask is all ones inside a word, and zero between two.
    hash = Math.imul(hash ^ (character >> 8), SPREAD) & -(character & LOWER)
  }
  while (at > from && characterAt(text, at - 1) & LOWER) at--
  return at
}
