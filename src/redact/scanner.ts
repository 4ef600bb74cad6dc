// One pass over the words of a text. Table lookups pick the few rules worth trying at each; the first match wins.
import type { Span } from '../base/span.ts'
import { ALPHANUMERIC, characterAt, DIGIT, LOWER, mix, PLAIN, SPACE, UPPER } from './characters.ts'
import { Cues } from './cues.ts'
import { CONTEXT, type RedactionRule, type SpanScanner } from './rule.ts'
import { RULES } from './rules.ts'
import { isBeforeNumber, isProper, Mailboxes, rulesForWord, skipTimestamp } from './shapes.ts'
import {
  BY_SHAPE,
  CUED,
  firstOf,
  notability,
  prepareScriptsOf,
  prepareTriggers,
  rulesByPhrase,
  rulesBySign,
  rulesByType,
  signPhrasesAt,
  skipPlain,
} from './triggers.ts'

/** In place of where to go on: only more text can tell. */
const WAIT = -1

/** Where a cue ends that may have its number joined to it, as in `IPP8012345678`. */
function beforeJoinedNumber(text: string, start: number, end: number): number {
  let at = end
  while (at > start && characterAt(text, at - 1) & DIGIT) at--
  return end - at >= 8 && at - start >= 3 ? at : end
}

export class RuleScanner implements SpanScanner {
  readonly #enabled: number
  readonly #cues: Cues
  #settled = 0
  #text = ''
  #last = false
  #spans: Span[] = []
  #mailboxes: Mailboxes | undefined

  /** `enabled` is a set of rules. */
  constructor(enabled: number) {
    prepareTriggers(enabled)
    this.#enabled = enabled
    this.#cues = new Cues(enabled)
  }

  /** Whether a cue was read, whose value may yet come. */
  get isCued(): boolean {
    return this.#cues.armed !== 0
  }

  /** A whole text may be read in steps, each of which stops at the first word after `until`. */
  scan(text: string, offset: number, last: boolean, spans: Span[], until = text.length): number {
    // A whole text that is read in steps is looked through once.
    if (!(last && this.#last)) prepareScriptsOf(text)
    this.#text = text
    this.#last = last
    this.#spans = spans
    this.#cues.offset = offset
    let at = this.#settled - offset
    const mailbox = (last && this.#mailboxes) || new Mailboxes(text, at, last)
    if (last) this.#mailboxes = mailbox
    while (at < until) {
      if (at >= mailbox.end) mailbox.seek(at)
      if (!this.#cues.isWaiting(at)) at = skipPlain(text, at, mailbox.start)
      if (at === text.length) break
      const first = characterAt(text, at)
      let next = at + 1
      if (first & ALPHANUMERIC) next = this.#readWord(at, first, at >= mailbox.start ? BY_SHAPE.mailbox : 0)
      else if (!(first & SPACE)) next = this.#readSign(at, first)
      if (next === WAIT) break
      at = next
    }
    this.#settled = offset + at
    return this.#settled
  }

  /** A character outside the basic plane is never released by halves. */
  #readSign(at: number, sign: number): number {
    const isCut = !(sign & PLAIN) && at + 1 === this.#text.length && !this.#last
    return isCut ? WAIT : this.#attempt(rulesBySign(this.#text, at), at) || this.#readSignPhrase(at) || at + 1
  }

  /** The end of a cue in a script that is not read word by word, 0 if none starts here, or WAIT. */
  #readSignPhrase(at: number): number {
    const text = this.#text
    if (text.charCodeAt(at) < 0x80) return 0
    for (const { phrase, rule } of signPhrasesAt(text, at)) {
      if (!(rule & this.#enabled)) continue
      if (!this.#last && at + phrase.length > text.length && phrase.startsWith(text.slice(at))) return WAIT
      if (!text.startsWith(phrase, at)) continue
      this.#cues.arm(rule, at + phrase.length)
      return at + phrase.length
    }
    return 0
  }

  #readWord(start: number, first: number, rules: number): number {
    const text = this.#text
    let hash = mix(0, first)
    /** The hash of the current part of a word such as `dbPassword`, and whether an earlier part may be in a cue. */
    let part = hash
    let notable = 0
    let parts = 1
    let rest = 0
    let end = start + 1
    for (let previous = first; end < text.length; end++) {
      const character = characterAt(text, end)
      if (!(character & ALPHANUMERIC)) break
      if (character & ~previous & UPPER) {
        notable |= notability(part)
        part = 0
        parts++
      }
      rest |= character
      hash = mix(hash, character)
      part = mix(part, character)
      previous = character
    }
    if (end === text.length && !this.#last) return WAIT
    const proper = first & UPPER && this.#enabled & BY_SHAPE.proper && isProper(text, start, end, rest, hash)
    const matched = this.#attempt(
      rules | rulesForWord(text, start, end, first, rest) | (proper ? BY_SHAPE.proper : 0),
      start,
    )
    if (matched) return matched
    if ((first | rest) === DIGIT && !this.isCued && end < text.length) return skipTimestamp(text, start, end)
    if (rest & DIGIT && notability(hash) && rulesByPhrase(hash) & this.#enabled)
      end = beforeJoinedNumber(text, start, end)
    const isCamelCase = rest & UPPER && (rest | first) & LOWER
    // Base64 changes its case far more often than a name does, and its parts are no words.
    const isEncoded = parts > 4 && end - start < parts * 4.5 && rest & DIGIT
    if (isCamelCase && !isEncoded && (notable | notability(part) || this.#cues.isWaiting(start)))
      this.#cues.noteCamelCase(text, start, end)
    else this.#cues.noteWord(text, start, end, isCamelCase ? part : hash)
    return end
  }

  /** The end of the first rule's match, 0 if there is none, or WAIT. */
  #attempt(shaped: number, at: number): number {
    const { armed, offset } = this.#cues
    const needNoCue = ~CUED | this.#cues.inTopic(at)
    const anywhere = armed && BY_SHAPE.any | (this.#text[at - 1] === ':' ? BY_SHAPE.afterColon : 0)
    for (let left = (shaped | anywhere) & this.#enabled & (armed | needNoCue); left !== 0; left &= left - 1) {
      const index = firstOf(left)
      const rule = RULES[index] as RedactionRule
      if (!(needNoCue & (1 << index)) && !this.#cues.leadsTo(index, this.#text, at)) continue
      const end = this.#match(rule, at)
      if (end > 0 && rule.type !== undefined) {
        this.#spans.push({ type: rule.type, start: offset + at, end: offset + end })
        this.#cues.armed = 0
        if (isBeforeNumber(this.#text, end)) this.#cues.arm(rulesByType(rule.type), end)
      }
      if (end) return end
    }
    return 0
  }

  #match({ unless, hint, value, check }: RedactionRule, at: number): number {
    const text = this.#text
    if (unless?.(text.slice(Math.max(0, at - 32), at))) return 0
    if (!this.#last && value.undecided(text, at) !== undefined) return WAIT
    const end = !hint || hint(text, at) ? value.end(text, at) : 0
    if (!end || !check) return end
    const kept = check(text.slice(at, end), text.slice(Math.max(0, at - CONTEXT), at), text.charAt(end))
    if (!kept) return 0
    return kept === true ? end : at + kept
  }
}
