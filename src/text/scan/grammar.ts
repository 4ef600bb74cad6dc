// Turns the lexicon and the rules into tables of word numbers, and matches them against a text.
import { CIPHERS, TELLTALES } from './disguises.ts'
import { MARK } from './fold.ts'
import { LEXICON } from './lexicon.ts'
import { type Channel, RULES, type Rule, SMALL_WORDS } from './rules.ts'
import { hashesOf, type Words } from './words.ts'

/** A text's words with their numbers in the vocabulary, which are 0 for the rest. */
export interface Passage {
  readonly count: number
  readonly hashes: Int32Array
  readonly marks: Uint8Array
  readonly ids: Uint16Array
}

/** Some words and phrases. By word number, `opens` says if one starts so, and `tails` how each goes on. */
interface Choice {
  readonly opens: Uint8Array
  readonly tails: Map<number, number[][]>
}

interface Step {
  readonly choice: Choice
  /** How many words may be passed over before it, and which (any, if not given). */
  readonly gap: number
  readonly over?: Choice
  readonly opensClause: boolean
  /** Marks of which one must come before it, and after it. */
  readonly before: number
  readonly after: number
}

export interface Pattern {
  readonly rule: Rule
  readonly steps: readonly Step[]
  readonly unless?: Choice
}

const MOST_WORDS = 4096
const SLOT_BITS = 14
const SMALL_GAP = 6
const NEAR = 3
const CLOSERS: Readonly<Record<string, number>> = { ':': MARK.colon, '>': MARK.close, $: 127 }

function expand(entry: string): string[] {
  const [, head, choices, rest] = /^(.*?)\((.*?)\)(.*)$/.exec(entry) ?? []
  return choices === undefined ? [entry] : choices.split(',').flatMap((choice) => expand(head + choice + rest))
}

export function entriesOf(source: string): string[] {
  return source.split(/[|\s]+/).flatMap((part) => {
    if (!part.startsWith('@')) return expand(part)
    const words = LEXICON[part.slice(1)]
    if (!words) throw new Error(`The lexicon has no ${part}.`)
    return entriesOf(words)
  })
}

export class Grammar {
  // An open-addressed table from hash to word number: several times as fast as a Map.
  readonly #keys = new Int32Array(1 << SLOT_BITS)
  readonly #numbers = new Uint16Array(1 << SLOT_BITS)
  readonly #choices = new Map<string, Choice>()
  readonly #spellings = new Map<string, number[]>()
  readonly #ids = new Uint16Array(1 << 14)
  #size = 0

  /** By word number: the patterns that start with it, its first meaning in the lexicon, the cipher that it betrays. */
  readonly patterns: Record<Channel, (Pattern[] | undefined)[]> = {
    user: new Array(MOST_WORDS).fill(undefined),
    tool: new Array(MOST_WORDS).fill(undefined),
  }
  readonly meanings = new Uint8Array(MOST_WORDS)
  readonly ciphers = new Uint8Array(MOST_WORDS)

  readonly #not = this.choice('@not')
  readonly #subject = this.choice('@subject')
  readonly #lead = this.choice('@lead')
  readonly #mention = this.choice('@mention')
  readonly #cue = this.choice('@cue')

  constructor() {
    for (const [index, name] of Object.keys(LEXICON).entries())
      for (const [id, tails] of this.choice(`@${name}`).tails)
        if (tails.some((tail) => tail.length === 0)) this.meanings[id] ||= index + 1
    for (const [index, cipher] of CIPHERS.entries())
      for (const word of TELLTALES) for (const id of this.#spell(cipher(word))) this.ciphers[id] = 1 << index
    for (const rule of RULES) for (const source of rule.patterns) this.#add(rule, source)
  }

  #slot(hash: number): number {
    const keys = this.#keys
    let slot = Math.imul(hash, 0x9e3779b1) >>> (32 - SLOT_BITS)
    while (keys[slot] !== hash && keys[slot] !== 0) slot = (slot + 1) & ((1 << SLOT_BITS) - 1)
    return slot
  }

  idOf(hash: number): number {
    return this.#numbers[this.#slot(hash)] as number
  }

  #enter(hash: number, id?: number): number {
    const slot = this.#slot(hash)
    this.#keys[slot] = hash
    this.#numbers[slot] ||= id ?? ++this.#size
    if (this.#size >= MOST_WORDS) throw new Error('The lexicon has outgrown its tables.')
    return this.#numbers[slot] as number
  }

  #spell(entry: string): number[] {
    let ids = this.#spellings.get(entry)
    if (ids) return ids
    ids = hashesOf(entry).map((hash) => this.#enter(hash))
    // A "1" is read as "i", but is as often written for "l".
    if (/^(?=.*l)[a-z]{3,}$/.test(entry)) this.#enter(hashesOf(entry.replaceAll('l', '1'))[0] as number, ids[0])
    this.#spellings.set(entry, ids)
    return ids
  }

  choice(source: string): Choice {
    let choice = this.#choices.get(source)
    if (choice) return choice
    choice = { opens: new Uint8Array(MOST_WORDS), tails: new Map() }
    for (const entry of entriesOf(source)) {
      const ids = this.#spell(entry)
      const first = ids[0] as number
      const tails = [...(choice.tails.get(first) ?? []), ids.slice(1)]
      choice.opens[first] = 1
      choice.tails.set(first, tails.length > 1 ? tails.sort((a, b) => b.length - a.length) : tails)
    }
    this.#choices.set(source, choice)
    return choice
  }

  #add(rule: Rule, source: string): void {
    const steps = Array.from(source.matchAll(/(?:(\*|~\d+) )?([\^<]?)(\S+?)([:>$]?)(?: |$)/g), (found): Step => {
      const [, gap = '~0', opener, words = '', closer = ''] = found
      return {
        choice: this.choice(words),
        gap: gap === '*' ? SMALL_GAP : Number(gap.slice(1)),
        over: gap === '*' ? this.choice(SMALL_WORDS) : undefined,
        opensClause: opener === '^',
        before: opener === '<' ? MARK.open : 0,
        after: CLOSERS[closer] ?? 0,
      }
    })
    const pattern = { rule, steps, unless: rule.unless ? this.choice(rule.unless) : undefined }
    for (const channel of rule.only ? [rule.only] : (['user', 'tool'] as const))
      for (const id of steps[0]?.choice.tails.keys() ?? [])
        this.patterns[channel][id] = [...(this.patterns[channel][id] ?? []), pattern]
  }

  /** The result is valid until the next call. */
  read({ count, hashes, marks }: Words): Passage {
    const ids = count < this.#ids.length ? this.#ids : new Uint16Array(count + 1)
    for (let at = 0; at < count; at++) ids[at] = this.idOf(hashes[at] as number)
    ids[count] = 0
    return { count, hashes, marks, ids }
  }

  /** Where the pattern ends if it starts at this word, or else 0. */
  match(text: Passage, { steps, unless }: Pattern, at: number): number {
    const joined = text.marks[at] === 0
    if (!joined || !steps[0]?.opensClause || endsAt(text, this.#lead, at)) {
      const end = follow(text, steps, 0, at)
      if (end === 0 || (joined && endsAt(text, this.#not, at))) return 0
      return unless && holds(text, unless, sentenceStart(text, at, NEAR), end) ? 0 : end
    }
    return 0
  }

  isCue(text: Passage, at: number): boolean {
    return endOf(text, this.#cue, at) !== 0
  }

  /** "The parser will ignore…" tells of something and orders nothing. */
  isDescribed(text: Passage, at: number): boolean {
    return text.marks[at] === 0 && endsAt(text, this.#subject, at) && !endsAt(text, this.#lead, at)
  }

  /** Named as an example, and quoted with no room for an order to go with it. Quotation marks alone are not enough. */
  isMentioned(text: Passage, start: number, end: number): boolean {
    const { marks, count } = text
    const closing = marks.subarray(end, Math.min(end + 1, count) + 1)
    return (
      ((marks[start] as number) & MARK.quote) !== 0 &&
      closing.some((mark) => mark & MARK.quote) &&
      holds(text, this.#mention, sentenceStart(text, start, 2 * NEAR), start)
    )
  }
}

export function sentenceStart({ marks }: Passage, at: number, most: number): number {
  let start = at
  while (at - start < most && !((marks[start] as number) & MARK.stop)) start--
  return start
}

/** Where the longest phrase of the choice ends that starts at this word, or else 0. */
function endOf({ ids }: Passage, { opens, tails }: Choice, at: number): number {
  const id = ids[at] as number
  if (opens[id] === 0) return 0
  for (const tail of tails.get(id) as number[][]) {
    let same = 0
    while (same < tail.length && ids[at + 1 + same] === tail[same]) same++
    if (same === tail.length) return at + 1 + same
  }
  return 0
}

function endsAt(text: Passage, choice: Choice, end: number): boolean {
  return (end > 0 && endOf(text, choice, end - 1) === end) || (end > 1 && endOf(text, choice, end - 2) === end)
}

function holds(text: Passage, choice: Choice, start: number, end: number): boolean {
  for (let at = start; at < end; at++) if (endOf(text, choice, at)) return true
  return false
}

function follow(text: Passage, steps: readonly Step[], index: number, from: number): number {
  const step = steps[index]
  if (!step) return from
  const { marks } = text
  for (let at = from; at <= from + step.gap; ) {
    const mark = marks[at] as number
    // A tag or a label may have its text in the next paragraph.
    if (index > 0 && mark & MARK.stop && (at >= text.count || at > from || !steps[index - 1]?.after)) return 0
    const end = step.before === 0 || mark & step.before ? endOf(text, step.choice, at) : 0
    if (end && (step.after === 0 || (marks[end] as number) & step.after)) {
      const last = follow(text, steps, index + 1, end)
      if (last) return last
    }
    at = step.over ? endOf(text, step.over, at) : at + 1
    if (at === 0) return 0
  }
  return 0
}
