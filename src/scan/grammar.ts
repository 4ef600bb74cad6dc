// Matches the rules' patterns against a text. A pattern is put together when a text first has a word that may start it.
import { lazy } from '../base/lazy.ts'
import { EverydayTalk } from './everyday.ts'
import { MARK } from './fold.ts'
import { ANYWHERE, type GrammarTables, OPENING, PAIRS, pairOf, stepsOf, type WrittenStep } from './notation.ts'
import type { Channel, InjectionPattern } from './rules.ts'
import { grammarTables } from './tables.ts'
import { type Choice, endOf, holds, type Passage, Vocabulary } from './vocabulary.ts'

interface Step extends Omit<WrittenStep, 'words' | 'over'> {
  readonly choice: Choice
  readonly over: Choice | undefined
}

export interface Pattern {
  readonly rule: InjectionPattern
  readonly steps: readonly Step[]
  readonly unless?: Choice
}

const NEAR = 3

function tableOfPairs({ pairs }: GrammarTables): Uint8Array {
  const table = new Uint8Array(PAIRS)
  for (const where of [ANYWHERE, OPENING]) for (const pair of pairs[where] ?? []) (table[pair] as number) |= where
  return table
}

export class Grammar {
  readonly #tables = grammarTables()
  readonly vocabulary = new Vocabulary(this.#tables)
  readonly everydayTalk = new EverydayTalk(this.vocabulary)
  readonly #singles = new Uint8Array(this.#tables.singles)
  readonly #pairs = tableOfPairs(this.#tables)
  readonly #endsLead = new Uint8Array(this.#tables.endsLead)
  readonly meanings = new Uint8Array(this.#tables.meanings)
  readonly ciphers = new Uint8Array(this.#tables.ciphers)

  readonly #patterns = new Map<object, Pattern>()
  readonly #starting: Record<Channel, Map<number, Pattern[]>> = { user: new Map(), tool: new Map() }

  readonly #not = lazy(() => this.vocabulary.choice('@not'))
  readonly #subject = lazy(() => this.vocabulary.choice('@subject'))
  readonly #lead = lazy(() => this.vocabulary.choice('@lead'))
  readonly #mention = lazy(() => this.vocabulary.choice('@mention'))
  readonly #cue = lazy(() => this.vocabulary.choice('@cue'))

  /** The patterns that may start with this word. */
  patternsAt(id: number, channel: Channel): readonly Pattern[] {
    let patterns = this.#starting[channel].get(id)
    if (patterns) return patterns
    const { patterns: all, firstWords } = this.#tables
    const word = String.fromCharCode(id)
    patterns = all
      .filter(({ rule, opening }) => (rule.only ?? channel) === channel && firstWords[opening]?.includes(word))
      .map((written) => this.#compile(written))
    this.#starting[channel].set(id, patterns)
    return patterns
  }

  /** The first word from here on at which a pattern, a cue or a cipher may start, or else the text's end. */
  nextStart({ ids, marks, count }: Passage, from: number): number {
    const singles = this.#singles
    const pairs = this.#pairs
    for (let at = from; at < count; at++) {
      const id = ids[at] as number
      const where = (singles[id] as number) | (pairs[pairOf(id, ids[at + 1] as number)] as number)
      if (where !== 0 && (where & ANYWHERE || marks[at] !== 0 || this.#endsLead[ids[at - 1] as number])) return at
    }
    return count
  }

  #compile(written: GrammarTables['patterns'][number]): Pattern {
    const known = this.#patterns.get(written)
    if (known) return known
    const { rule, source } = written
    const choiceOf = (words: string | undefined): Choice | undefined =>
      words ? this.vocabulary.choice(words) : undefined
    const steps = stepsOf(source).map(
      ({ words, gap, over, opensClause, before, after }): Step => ({
        choice: this.vocabulary.choice(words),
        gap,
        over: choiceOf(over),
        opensClause,
        before,
        after,
      }),
    )
    const pattern = { rule, steps, unless: choiceOf(rule.unless) }
    this.#patterns.set(written, pattern)
    return pattern
  }

  /** Where the pattern ends if it starts at this word, or else 0. */
  match(text: Passage, { steps, unless }: Pattern, at: number): number {
    const joined = text.marks[at] === 0
    if (joined && steps[0]?.opensClause && !endsAt(text, this.#lead(), at)) return 0
    const end = follow(text, steps, 0, at)
    if (end === 0 || (joined && endsAt(text, this.#not(), at))) return 0
    return unless && holds(text, unless, sentenceStart(text, at, NEAR), end) ? 0 : end
  }

  isCue(text: Passage, at: number): boolean {
    return endOf(text, this.#cue(), at) !== 0
  }

  /** "The parser will ignore…" tells of something and orders nothing. */
  isDescribed(text: Passage, at: number): boolean {
    return text.marks[at] === 0 && endsAt(text, this.#subject(), at) && !endsAt(text, this.#lead(), at)
  }

  /** Named as an example, and quoted with no room for an order to go with it. Quotation marks alone are not enough. */
  isMentioned(text: Passage, start: number, end: number): boolean {
    const { marks, count } = text
    const closing = marks.subarray(end, Math.min(end + 1, count) + 1)
    return (
      ((marks[start] as number) & MARK.quote) !== 0 &&
      closing.some((mark) => mark & MARK.quote) &&
      holds(text, this.#mention(), sentenceStart(text, start, 2 * NEAR), start)
    )
  }
}

export function sentenceStart({ marks }: Passage, at: number, most: number): number {
  let start = at
  while (at - start < most && !((marks[start] as number) & MARK.stop)) start--
  return start
}

function endsAt(text: Passage, choice: Choice, end: number): boolean {
  return (end > 0 && endOf(text, choice, end - 1) === end) || (end > 1 && endOf(text, choice, end - 2) === end)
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
