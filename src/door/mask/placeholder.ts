// Makes and finds placeholders. `[EMAIL_k7bqd4mzt]` has a type, and a tag that is a keyed hash of the user, the
// conversation and the value.
import { TAG, TAG_PATTERN } from '../../base/tag.ts'

/** Models drop brackets, change case and add Markdown's backslashes. */
const NAME = String.raw`\b[a-z](?:\w|\\{1,2}_){0,63}\\{0,2}_${TAG_PATTERN}\b`
/** A bracket without its partner belongs to the text, as does the backslash in `C:\[NAME_k7bqd4mzt]`. */
const PLACEHOLDER = new RegExp(String.raw`\\\[${NAME}\\\]|\[${NAME}\\?\]|${NAME}`, 'gi')
const ANY_TAG = new RegExp(`_${TAG_PATTERN}\\b`, 'i')
/** No spelling of a placeholder is longer. */
export const LONGEST_PLACEHOLDER = 210

/** A placeholder, and where it stands in a text. */
export interface PlaceholderMatch {
  /** In its usual spelling, however the text spells it. */
  readonly placeholder: string
  readonly start: number
  readonly end: number
}

/** Whether a placeholder of this type could be found again in a text. */
export const isType = (type: unknown): boolean => typeof type === 'string' && /^[A-Z][A-Z\d_]{0,63}$/.test(type)

/** The number that four lowercase hex digits spell. `parseInt` on a slice takes several times as long. */
function fourHexDigits(hex: string, start: number): number {
  let number = 0
  for (let at = start; at < start + 4; at++) {
    const code = hex.charCodeAt(at)
    number = number * 16 + (code < 0x61 ? code - 0x30 : code - 0x61 + 10)
  }
  return number
}

export function placeholderFor(type: string, identity: string, keyedHash: (text: string) => string): string {
  const hash = keyedHash(JSON.stringify([type, identity]))
  let tag = ''
  for (const characters of TAG) tag += characters[fourHexDigits(hash, tag.length * 4) % characters.length]
  // `join` gives one flat string. A template would keep its pieces too, and a large result has very many placeholders.
  return ['[', type, '_', tag, ']'].join('')
}

export function placeholdersIn(text: string): PlaceholderMatch[] {
  if (!text.includes('_') || !ANY_TAG.test(text)) return []
  const matches: PlaceholderMatch[] = []
  // `matchAll` would copy the pattern first, which takes longer than searching a short text.
  PLACEHOLDER.lastIndex = 0
  for (let match = PLACEHOLDER.exec(text); match; match = PLACEHOLDER.exec(text)) {
    const { 0: written, index } = match
    const name = written.replace(/\W/g, '')
    matches.push({
      placeholder: `[${name.slice(0, -TAG.length).toUpperCase()}${name.slice(-TAG.length).toLowerCase()}]`,
      start: index,
      end: index + written.length,
    })
  }
  return matches
}

/** Rewrites each placeholder with `inside`, and the text between them with `outside`. */
export function replacePlaceholders(
  text: string,
  inside: (match: PlaceholderMatch) => string,
  outside: (text: string) => string = (between) => between,
): string {
  let [done, at] = ['', 0]
  for (const match of placeholdersIn(text)) {
    done += outside(text.slice(at, match.start)) + inside(match)
    at = match.end
  }
  return done + outside(text.slice(at))
}

/** Rewrites the text between placeholders, and leaves them as they were written. */
export const aroundPlaceholders = (text: string, outside: (text: string) => string): string =>
  replacePlaceholders(text, ({ start, end }) => text.slice(start, end), outside)

export const typeOf = (placeholder: string): string => placeholder.slice(1, placeholder.lastIndexOf('_'))

export const isSecret = (type: string): boolean => type === 'SECRET'

/** The different types among these placeholders and their values. */
export const typesOf = (entries: Iterable<readonly [placeholder: string, value: string]>): string[] =>
  [...new Set(Array.from(entries, ([placeholder]) => typeOf(placeholder)))].sort()
