// How a built-in detector is written, and what every scanner promises.
import type { Span } from '../base/span.ts'
import type { LazyPattern } from './pattern.ts'

/** The farthest that a rule may look back. A stream keeps this much. */
export const CONTEXT = 128

/** About so many characters of a large value are read between two chances for other work to run. */
export const STEP = 16_384

/** The type of a span that is a placeholder already. */
export const HIDDEN = ''

/** Finds spans in one text, which may arrive in pieces. */
export interface SpanScanner {
  /**
   * Reads on, and adds what it finds to `spans`. `text` starts at `offset` of the whole, at least `CONTEXT` before
   * the last answer. Answers with the place before which no further span can start.
   */
  scan(text: string, offset: number, last: boolean, spans: Span[]): number
  /** Whether what it finds is hidden even if `except` lists it. */
  readonly ignoresExceptions?: boolean
}

/** What a word looks like. A rule is tried only where it has a chance. */
export type WordShape =
  /** Any word, and any sign between words. */
  | 'any'
  /** A word or a sign just after a colon. */
  | 'afterColon'
  /** Starts with a digit. */
  | 'number'
  /** Holds a digit. */
  | 'numbered'
  /** Starts with a capital. */
  | 'capital'
  /** An initial, or a word in capitals before a capitalised one. */
  | 'capitals'
  /** A few capitals that may start a reference, as in `AB-1234`. */
  | 'series'
  /** Capitalised, and followed by a word with a capital. */
  | 'beforeCapital'
  /** Capitalised, and not just an everyday word. */
  | 'proper'
  /** Joined to an `@` that follows. */
  | 'mailbox'
  /** Holds a digit, and starts with a capital or with just two letters. */
  | 'code'
  /** Followed by a colon, and short enough to be a group of an IPv6 address. */
  | 'group'
  /** Starts seven or more digits and dots, perhaps in groups. */
  | 'figures'
  /** As long as a key, or the first part of one. */
  | 'long'
  /** A number before a space or a comma. */
  | 'house'

/** Words that announce a value, such as "passport". */
export interface Cue {
  /** Written as the language packs describe. */
  readonly phrases?: () => readonly string[]
  /** A hidden value of one of these types counts as a phrase. */
  readonly types?: readonly string[]
  /** In place of those, phrases that say what a text is about. For about a page after one, the rule needs no other cue. */
  readonly topics?: () => readonly string[]
  /** All the text between the phrase and the value. */
  readonly gap: LazyPattern
  /** The most words in the gap. */
  readonly words: number
}

export interface RedactionRule {
  /** With no type, the match is stepped over and stays whole. */
  readonly type?: string
  /** For a rule with no type: it is needed only when this type is looked for. */
  readonly exceptionTo?: string
  /** What it reads must be bounded, unless a long match is always accepted: that keeps the scan linear. */
  readonly value: LazyPattern
  /** It is tried at words of these shapes. */
  readonly on?: readonly WordShape[]
  /** Given a cue, it is tried only soon after one. */
  readonly cue?: Cue
  /** It is also tried at words that start with the same three characters as one of these, which have spaces between. */
  readonly prefixes?: () => string
  /** The same, for words that count only with a capital. In lower case they may be frequent, and cost no time. */
  readonly capitalPrefixes?: () => string
  /** It is also tried at these signs. Each comes with the character after it, which stands for any of its kind: `+1`. */
  readonly signs?: readonly string[]
  /** True wherever `value` matches. It spares most texts the cost of compiling a large pattern. */
  readonly hint?: (text: string, at: number) => boolean
  /** Rules the place out by what comes before, without reading a value that may be long. */
  readonly unless?: (before: string) => boolean
  /** Accepts the match, refuses it, or gives the length to keep. `next` is the one character after it. */
  readonly check?: (value: string, before: string, next: string) => boolean | number
}
