// How a built-in detector is written. The scanner derives both its triggers and its streaming form from this.
import { LETTER } from './letters.ts'
import { TAG_PATTERN } from './tag.ts'

/** What a word, or a sign between words, looks like. A rule is tried only where it has a chance. */
export const SHAPE = {
  any: 1,
  /** Starts with a digit. */
  number: 2,
  /** Holds a digit. */
  numbered: 4,
  /** Starts with a capital. */
  capital: 8,
  /** Capitalised, and not just an everyday word. */
  proper: 16,
  /** An `@` follows closely enough to make it a mailbox. */
  mailbox: 32,
  /** Letters, then digits. */
  code: 64,
  /** Followed by a colon, and short enough to be a group of an IPv6 address. */
  group: 128,
  /** Starts seven or more digits and dots, perhaps in groups. */
  figures: 256,
  /** A number before a space or a comma. */
  house: 512,
} as const

/** Words that announce a value, such as "passport". */
export interface Cue {
  /** With commas between. Case, accents and separators do not count: `api key` is also `apiKey`. */
  readonly phrases: string
  /** All the text between the phrase and the value. */
  readonly gap: RegExp
  /** The most words in the gap. */
  readonly words: number
}

/** The farthest that a rule may look back. A stream keeps this much. */
export const CONTEXT = 128

export interface Rule {
  /** With no type, the match is stepped over and stays whole. */
  readonly type?: string
  /** Sticky. What it reads must be bounded, unless a long match is always accepted: that keeps the scan linear. */
  readonly value: RegExp
  /** It is tried at these shapes... */
  readonly on?: number
  /** ...but, given a cue, only soon after one. */
  readonly cue?: Cue
  /** It is also tried at these signs, and at words that start with the same three characters as one of these. */
  readonly opens?: readonly string[]
  /** Found somewhere in every text that `value` matches in. It spares most short texts the cost of compiling a large pattern. */
  readonly hint?: RegExp
  /** Rules the place out by what comes before, without reading a value that may be long. */
  readonly unless?: (before: string) => boolean
  /** Accepts the match, refuses it, or gives the length to keep. `next` is the one character after it. */
  readonly check?: (value: string, before: string, next: string) => boolean | number
}

type Tag = (parts: TemplateStringsArray, ...inserts: string[]) => RegExp

/** The engine runs `x{8,}` on a stack that megabytes overflow, and `x{8}x*` on none. */
const AT_LEAST = /((?<!\\)\[(?:\\.|[^\]\\])*\]|\\w)\{(\d+),\}/g

/** Patterns may run over several lines: a line break and the indent after it do not count. */
const tag =
  (flags: string): Tag =>
  (parts, ...inserts) =>
    new RegExp(
      String.raw(parts, ...inserts)
        .replace(/\n */g, '')
        .replace(AT_LEAST, '$1{$2}$1*'),
      flags,
    )

export const pattern: Tag = tag('y')
export const anyCase: Tag = tag('iy')
export const anywhere: Tag = tag('')
export const whole: Tag = (parts, ...inserts) => new RegExp(`^(?:${pattern(parts, ...inserts).source})$`, 'i')

export const list = (words: string): string[] => words.trim().split(/\s+/)
export const oneOf = (words: string): string => `(?:${list(words).join('|')})`
export const digitsOf = (value: string): string => value.replace(/\D/g, '')

/** Also as JSON spells it. */
export const NEWLINE = String.raw`(?:\r?\n|(?:\\r)?\\n)`
export const WORD_END = String.raw`(?![${LETTER}\d_])`
/** A number that is not part of a longer one, an id, a version or a path. */
export const ALONE = String.raw`(?<![_$€£]|\w[-/]|\d[.,:](?!\d{3}[-. ]|\d{9}))(?<!\d\.)`
export const ENDS = String.raw`(?!\w|[-./:]\d)`
/** What follows a key or a form's label: `": "`, ` = '`, `:** `, `>`. */
export const ASSIGN = String.raw`(?:\\?["']\]?|\*\*)?[ \t]*(?::=|=>|[:=>])(?:\*\*)?[ \t]*(?:\\?["'\x60])?`

export const TYPE = '[A-Z][A-Z0-9_]{0,39}'
/** `[SECRET]`, `[EMAIL_1]` or `[EMAIL_k7bqd4mzt]`. Narrow, so that brackets cannot shelter a key or a card number. */
export const PLACEHOLDER = String.raw`\[(?:[A-Z_]{2,16}|${TYPE}_(?:\d{1,7}|${TAG_PATTERN}))\]`
