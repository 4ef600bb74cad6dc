import { DoorwardError } from '../../base/error.ts'
import type { Json } from '../../base/json.ts'
import type { Finder, Span } from '../span.ts'
import type { Filter } from '../stream.ts'
import { patternScanner, secretScanner } from './custom.ts'
import { redactingFilter } from './filter.ts'
import { keyScanner } from './keys.ts'
import { checkOptions, chosenTypes, exceptions, type RedactorOptions, TYPES } from './options.ts'
import { merge, type Namer, Numbering, replace } from './placeholders.ts'
import { HIDDEN, type Scanner } from './rule.ts'
import { RuleScanner } from './scanner.ts'
import { REFERENCE } from './secrets.ts'
import { tableScanner } from './tables.ts'
import { rulesWhere } from './triggers.ts'
import { rewriteValue } from './value.ts'

export interface Redacted {
  readonly text: string
  /** Where the hidden values stood in the input. */
  readonly spans: Span[]
}

export interface Redactor {
  /** Sorted, and not overlapping. */
  find(text: string): Span[]
  text(text: string, name?: Namer): Redacted
  /** A copy of the same shape. Keys are cues, and are redacted too. */
  value(value: Json, name?: Namer): Json
  /** For one stream. */
  filter(name?: Namer): Filter
  /** As `text`, also hiding what the finder finds. If it fails, so does this. */
  textWith(finder: Finder, text: string, name?: Namer): Promise<Redacted>
  /** As `value`, asking the finder once about each distinct string. */
  valueWith(finder: Finder, value: Json, name?: Namer): Promise<Json>
}

const LONGEST_KEY = 64

export function createRedactor(options: RedactorOptions = {}): Redactor {
  checkOptions(options)
  const { patterns = {}, except = [], secrets = [] } = options
  const types = chosenTypes(options)
  const known = new Set([...TYPES, ...Object.keys(patterns)])
  const rules = rulesWhere(({ type }) => !type || types.has(type))
  const isExcepted = exceptions(except)
  const custom = Object.entries(patterns).map(([type, source]) => patternScanner(type, source))
  const registered = secrets.length > 0 ? secretScanner(secrets) : undefined

  /** Only a placeholder of a known type shelters its inside from patterns and registered secrets. */
  const counts = (type: string, value: string): boolean =>
    type === HIDDEN
      ? known.has(value.slice(1, -1).replace(/_[a-z\d]+$/, ''))
      : except.length === 0 || !isExcepted(value)

  function createScanner(): Scanner {
    const sources = [new RuleScanner(rules), tableScanner(isCue, cuedBy), ...custom.map((create) => create())]
    if (types.has('SECRET')) sources.push(keyScanner())
    const secret = registered?.()
    return {
      scan(text, offset, last, spans) {
        let settled = secret?.scan(text, offset, last, spans) ?? offset + text.length
        for (const source of sources) {
          const found: Span[] = []
          settled = Math.min(settled, source.scan(text, offset, last, found))
          for (const span of found)
            if (counts(span.type, text.slice(span.start - offset, span.end - offset))) spans.push(span)
        }
        return settled
      },
    }
  }

  function find(text: string, extra: readonly Span[] = []): Span[] {
    if (typeof text !== 'string')
      throw new DoorwardError('bad-input', 'Redaction needs a string. For JSON, use value().')
    const spans: Span[] = []
    createScanner().scan(text, 0, true, spans)
    if (spans.length + extra.length === 0) return spans
    return merge(spans.concat(extra)).filter((span) => span.type !== HIDDEN)
  }

  function isCue(key: string): boolean {
    const scanner = new RuleScanner(rules)
    scanner.scan(key, 0, true, [])
    return scanner.isCued
  }

  /** What a key says about its value: the two are read as the line `key: "value"`. */
  function cuedBy(key: string, text: string): Span[] {
    if (key === '' || text === '') return []
    const label = `${key.slice(-LONGEST_KEY)}: "`
    const read = (value: string): Span | undefined => {
      const spans: Span[] = []
      new RuleScanner(rules).scan(`${label}${value}"`, 0, true, spans)
      return spans.find(({ start }) => start >= label.length)
    }
    // A key under which even one letter is a secret holds a password, whatever that looks like.
    const head = text.slice(0, 512)
    const isPassword = read('q')?.type === 'SECRET' && !REFERENCE.test(head)
    const span = isPassword ? { type: 'SECRET', start: label.length, end: label.length + head.length } : read(head)
    if (!span || span.type === HIDDEN || span.start - label.length > 'Bearer '.length) return []
    const start = span.start - label.length
    const reached = span.end - label.length
    // A quote or a line break ends a secret in text, but not in a field.
    const isCut =
      span.type === 'SECRET' && start === 0 && (reached >= head.length || /["\r\n]/.test(head.charAt(reached)))
    const end = isCut ? text.length : Math.min(reached, text.length)
    return start < end && counts(span.type, text.slice(start, end)) ? [{ type: span.type, start, end }] : []
  }

  function redactText(text: string, name?: Namer, extra?: readonly Span[]): Redacted {
    const spans = find(text, extra)
    return { text: spans.length > 0 ? replace(text, spans, name ?? new Numbering().avoid(text).name) : text, spans }
  }

  function redactValue(value: Json, name?: Namer, extra?: ReadonlyMap<string, Span[]>): Json {
    const numbering = new Numbering()
    if (!name) for (const text of stringsOf(value)) numbering.avoid(text)
    return rewriteValue(value, (text, key) => {
      const spans = cuedBy(key, text).concat(extra?.get(text) ?? [])
      return redactText(text, name ?? numbering.name, spans).text
    })
  }

  async function ask(finder: Finder, text: string): Promise<Span[]> {
    const spans = await finder(text)
    if (!spans.every(({ type, start, end }) => type && start >= 0 && start <= end && end <= text.length))
      throw new DoorwardError(
        'bad-span',
        'The finder gave a span with no type, or outside the text. Check its offsets.',
      )
    const isWanted = (type: string): boolean => types.has(type) || !options.only
    return spans.filter(({ type, start, end }) => start < end && isWanted(type) && counts(type, text.slice(start, end)))
  }

  return {
    find: (text) => find(text),
    text: (text, name) => redactText(text, name),
    value: (value, name) => redactValue(value, name),
    filter: (name) => redactingFilter(createScanner(), name),
    textWith: async (finder, text, name) => redactText(text, name, await ask(finder, text)),
    async valueWith(finder, value, name) {
      const extra = new Map<string, Span[]>()
      for (const text of stringsOf(value)) if (/\p{L}/u.test(text)) extra.set(text, await ask(finder, text))
      return redactValue(value, name, extra)
    },
  }
}

function stringsOf(value: Json): Set<string> {
  const strings = new Set<string>()
  rewriteValue(value, (text) => {
    strings.add(text)
    return text
  })
  return strings
}

let standard: Redactor | undefined

/** Hides everything built in, behind numbered placeholders. */
export function redact(text: string): Redacted {
  standard ??= createRedactor()
  return standard.text(text)
}
