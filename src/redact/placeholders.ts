// Names the placeholders, and puts them into a text.

import type { Span } from '../base/span.ts'
import type { Namer } from '../base/tag.ts'
import { characterAt, UPPER } from './characters.ts'
import { here, PLACEHOLDER } from './pattern.ts'
import { CONTEXT, HIDDEN } from './rule.ts'

export type { Namer }

const A_PLACEHOLDER = here`${PLACEHOLDER}`

/** The default placeholders: `[EMAIL_1]`, `[EMAIL_2]`, with one number for each value. */
export class Numbering {
  readonly #taken = new Set<string>()
  readonly #given = new Map<string, Map<string, string>>()
  readonly #counts = new Map<string, number>()

  /** The placeholders in this text will not be given out. */
  avoid(text: string): this {
    for (let at = text.indexOf('['); at >= 0; at = text.indexOf('[', at + 1)) {
      const end = characterAt(text, Math.min(at + 1, text.length - 1)) & UPPER && A_PLACEHOLDER.end(text, at)
      if (end) this.#taken.add(text.slice(at, end))
    }
    return this
  }

  readonly name: Namer = (type, value) => {
    const given = this.#given.get(type) ?? new Map<string, string>()
    let placeholder = given.get(value)
    if (placeholder) return placeholder
    let count = this.#counts.get(type) ?? 0
    do placeholder = `[${type}_${++count}]`
    while (this.#taken.size > 0 && this.#taken.has(placeholder))
    this.#counts.set(type, count)
    this.#given.set(type, given.set(value, placeholder))
    return placeholder
  }
}

/** Sorted, with overlapping spans joined under the type of the first. What lies within a placeholder is dropped. */
export function merge(spans: readonly Span[]): Span[] {
  const merged: Span[] = []
  for (const span of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const open = merged.at(-1)
    if (!open || span.start >= open.end) merged.push(span)
    else if (span.end > open.end)
      merged[merged.length - 1] = {
        type: open.type === HIDDEN ? span.type : open.type,
        start: open.start,
        end: span.end,
      }
  }
  return merged
}

/** The text from `from` to `to` with placeholders in. `text` starts at `offset` of the whole. */
export function replace(
  text: string,
  spans: readonly Span[],
  name: Namer,
  offset = 0,
  from = 0,
  to = text.length,
): string {
  let result = ''
  let at = from - offset
  for (const span of spans) {
    const [start, end] = [span.start - offset, span.end - offset]
    const value = text.slice(start, end)
    const quote = quoteFor(text, start, value)
    result += text.slice(at, start) + quote + name(span.type, value) + quote
    at = end
  }
  return result + text.slice(at, to - offset)
}

/** A number in JSON gives way to a string, so that the JSON stays valid. */
function quoteFor(text: string, start: number, value: string): string {
  if (value.charCodeAt(0) > 0x39 || !/^\d+$/.test(value)) return ''
  return /[{,]\s*(\\?")[^"]+": ?(?:\[[\d,\s]*)?$/.exec(text.slice(Math.max(0, start - CONTEXT), start))?.[1] ?? ''
}
