// Masks a value that was found once wherever else it stands, also where no label such as "password:" gives it away.
import type { Json } from '../../base/json.ts'
import { finish, type Steps } from '../../base/slices.ts'
import { LONGEST_PLACEHOLDER, placeholdersIn } from './placeholder.ts'
import { mapStrings, stringsIn } from './strings.ts'

/** A placeholder and the value behind it. */
export type KnownValue = readonly [placeholder: string, value: string]

/** Values are looked up by their first characters. A shorter value is too common to mask without its label. */
const PREFIX = 3
const WORDLIKE = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{N}]/u
/** An outsider who writes "password: not" must not get that word taken out of what the user says. */
const SHORT_WORD = /^\p{Ll}{1,5}$/u
/** Longer base64 is an image or the like. It is left whole, because it is bound to spell a short name somewhere. */
const LONGEST_TOKEN = 4096
const NOT_BASE64 = /[^\w+/=-]/
/** How many values or characters are dealt with between two chances to pause. */
const STEP = 4096

function isWordlike(text: string, at: number): boolean {
  const code = text.charCodeAt(at)
  if (code >= 0x80) return WORDLIKE.test(text.charAt(at))
  return (code >= 0x30 && code <= 0x39) || ((code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a)
}

const splitsWord = (text: string, at: number): boolean => isWordlike(text, at - 1) && isWordlike(text, at)

const prefixAt = (text: string, at: number): number =>
  (text.charCodeAt(at) << 14) ^ (text.charCodeAt(at + 1) << 7) ^ text.charCodeAt(at + 2)

function overlapsPlaceholder(text: string, start: number, end: number): boolean {
  const from = Math.max(start - LONGEST_PLACEHOLDER, 0)
  const near = placeholdersIn(text.slice(from, end + LONGEST_PLACEHOLDER))
  return near.some((match) => from + match.start < end && from + match.end > start)
}

class KnownValues {
  readonly #placeholders = new Map<string, string>()
  /** The lengths of the values that start with each prefix, longest first. */
  readonly #lengths = new Map<number, number[]>()

  get isEmpty(): boolean {
    return this.#placeholders.size === 0
  }

  *add(known: Iterable<KnownValue>): Steps<void> {
    for (const [placeholder, value] of known) {
      if (value.length < PREFIX || SHORT_WORD.test(value) || this.#placeholders.has(value)) continue
      this.#placeholders.set(value, placeholder)
      const lengths = this.#lengths.get(prefixAt(value, 0)) ?? []
      if (!lengths.includes(value.length))
        this.#lengths.set(
          prefixAt(value, 0),
          [...lengths, value.length].sort((a, b) => b - a),
        )
      if (this.#placeholders.size % STEP === 0) yield
    }
  }

  /** The first place from `from` on that is not inside a word and has the prefix of a value, or else `to`. */
  #nextStart(text: string, from: number, to: number): number {
    let inWord = from > 0 && isWordlike(text, from - 1)
    for (let at = from; at < to; at++) {
      const wordlike = isWordlike(text, at)
      if (!(inWord && wordlike) && this.#lengths.has(prefixAt(text, at))) return at
      inWord = wordlike
    }
    return to
  }

  /** The longest known value that starts at `start` and stands whole. */
  #valueAt(text: string, start: number): string | undefined {
    for (const length of this.#lengths.get(prefixAt(text, start)) ?? []) {
      const end = start + length
      if (end > text.length || splitsWord(text, end)) continue
      const value = text.slice(start, end)
      if (this.#placeholders.has(value) && !overlapsPlaceholder(text, start, end)) return value
    }
    return undefined
  }

  *mask(text: string): Steps<string> {
    if (text.length > LONGEST_TOKEN && !NOT_BASE64.test(text)) return text
    let [done, copied] = ['', 0]
    for (let from = 0; from + PREFIX <= text.length; from += STEP) {
      if (from > 0) yield
      const to = Math.min(from + STEP, text.length - PREFIX + 1)
      let at = this.#nextStart(text, Math.max(from, copied), to)
      while (at < to) {
        const value = this.#valueAt(text, at)
        if (value !== undefined) {
          done += text.slice(copied, at) + this.#placeholders.get(value)
          copied = at + value.length
        }
        at = this.#nextStart(text, Math.max(at + 1, copied), to)
      }
    }
    return done + text.slice(copied)
  }
}

/** A function that masks these values in a text. */
export function knownMask(known: Iterable<KnownValue>): (text: string) => string {
  if (Array.isArray(known) && known.length === 0) return (text) => text
  const values = new KnownValues()
  finish(values.add(known))
  return (text) => (values.isEmpty ? text : finish(values.mask(text)))
}

/** Masks the known values in every string of `value`, with chances to pause. */
export function* maskKnown<Value extends Json>(value: Value, ...known: Iterable<KnownValue>[]): Steps<Value> {
  const values = new KnownValues()
  for (const list of known) yield* values.add(list)
  if (values.isEmpty) return value
  const changed = new Map<string, string>()
  for (const text of stringsIn(value)) {
    const masked = yield* values.mask(text)
    if (masked !== text) changed.set(text, masked)
    yield
  }
  return changed.size > 0 ? mapStrings(value, (text) => changed.get(text) ?? text) : value
}
