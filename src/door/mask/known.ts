// Masks values that were found once, wherever else they stand.
import { aroundPlaceholders } from './placeholder.ts'

/** A placeholder and the value behind it. */
export type Entry = readonly [placeholder: string, value: string]

const HEAD = 3
const WORDLIKE = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{N}]/u
/** An outsider who writes "password: not" must not get that word taken out of what the user says. */
const SHORT_WORD = /^\p{Ll}{1,5}$/u

/** Image data is bound to spell a short name somewhere. */
const LONGEST_TOKEN = 4096
const NOT_BASE64 = /[^\w+/=-]/

const splitsWord = (text: string, at: number): boolean =>
  WORDLIKE.test(text.charAt(at - 1)) && WORDLIKE.test(text.charAt(at))

const headAt = (text: string, at: number): number =>
  (text.charCodeAt(at) << 14) ^ (text.charCodeAt(at + 1) << 7) ^ text.charCodeAt(at + 2)

/** Masks values that are already known wherever they stand whole, with or without the cue that first gave them away. */
export function knownMask(entries: Iterable<Entry>): (text: string) => string {
  const placeholders = new Map<string, string>()
  const lengthsByHead = new Map<number, number[]>()
  for (const [placeholder, value] of entries) {
    if (value.length < HEAD || SHORT_WORD.test(value) || placeholders.has(value)) continue
    placeholders.set(value, placeholder)
    const lengths = lengthsByHead.get(headAt(value, 0)) ?? []
    if (!lengths.includes(value.length))
      lengthsByHead.set(
        headAt(value, 0),
        [...lengths, value.length].sort((a, b) => b - a),
      )
  }
  if (placeholders.size === 0) return (text) => text

  function mask(text: string): string {
    let [done, copied] = ['', 0]
    for (let at = 0; at + HEAD <= text.length; at++) {
      const lengths = lengthsByHead.get(headAt(text, at))
      if (!lengths || splitsWord(text, at)) continue
      const length = lengths.find((size) => placeholders.has(text.slice(at, at + size)) && !splitsWord(text, at + size))
      if (!length) continue
      done += text.slice(copied, at) + placeholders.get(text.slice(at, at + length))
      copied = at + length
      at = copied - 1
    }
    return done + text.slice(copied)
  }
  return (text) => (text.length > LONGEST_TOKEN && !NOT_BASE64.test(text) ? text : aroundPlaceholders(text, mask))
}
