// Keeps track of the phrases, such as "passport number", whose value may come next.
import { characterAt, hashOf, mix, UPPER } from './characters.ts'
import type { Cue } from './rule.ts'
import { RULES } from './rules.ts'
import { BY_TOPIC, firstOf, isNotable, rulesByPhrase, rulesByPhraseStart } from './triggers.ts'

const LONGEST_GAP = 80
/** The most characters between two words of a phrase. */
const PHRASE_GAP = 2

/** For how many characters a topic holds. */
const TOPIC_REACH = 3000

const cueOf = (index: number): Cue => RULES[index]?.cue as Cue

/** Places are given in the piece of text at hand, which starts at `offset` of the whole. */
export class Cues {
  offset = 0
  /** The rules whose cue is within reach. */
  armed = 0
  readonly #enabled: number
  /** How many words were read, and after how many every cue is out of reach. */
  #words = 0
  #reach = 0
  /** By rule: where its cue ended, and after how many words. */
  readonly #seen: { end: number; words: number }[] = []
  /** The hash of a phrase that the next word may go on with, and where it ended. */
  #phrase = 0
  #phraseEnd = -1 - PHRASE_GAP
  #topicEnd = 0

  constructor(enabled: number) {
    this.#enabled = enabled
  }

  #inPhrase(at: number): boolean {
    return this.offset + at - this.#phraseEnd <= PHRASE_GAP
  }

  /** Whether a plain word at this place could matter. */
  isWaiting(at: number): boolean {
    if (this.#words > this.#reach) this.armed = 0
    return this.armed !== 0 || this.#inPhrase(at)
  }

  /** The rules whose topic holds at this place. */
  inTopic(at: number): number {
    return this.offset + at < this.#topicEnd ? BY_TOPIC : 0
  }

  /** Whether this place follows the cue of an armed rule as its value should. */
  leadsTo(index: number, text: string, at: number): boolean {
    const { gap, words } = cueOf(index)
    const seen = this.#seen[index] as { end: number; words: number }
    const start = seen.end - this.offset
    if (this.#words - seen.words <= words && at - start <= LONGEST_GAP) return gap.test(text.slice(start, at))
    this.armed &= ~(1 << index)
    return false
  }

  noteWord(text: string, start: number, end: number, hash: number): void {
    this.#words++
    this.#note(text, start, end, hash)
  }

  /** Reads `dbPassword` as two parts of one word. */
  noteCamelCase(text: string, start: number, end: number): void {
    this.#words++
    let from = start
    let hash = 0
    let previous = UPPER
    for (let at = start; at < end; at++) {
      const character = characterAt(text, at)
      if (character & ~previous & UPPER) {
        this.#note(text, from, at, hash)
        from = at
        hash = 0
      }
      hash = mix(hash, character)
      previous = character
    }
    this.#note(text, from, end, hash)
  }

  /** Arms the rules for which this word is a cue, or ends one. */
  #note(text: string, start: number, end: number, hash: number): void {
    const notable = isNotable(hash, text, end)
    let rules = notable ? rulesByPhrase(hash) : 0
    let phrase = notable && rulesByPhraseStart(hash) & this.#enabled ? hash : 0
    if (hash !== 0 && this.#inPhrase(start)) {
      const longer = hashOf(text, start, end, this.#phrase)
      if (rulesByPhraseStart(longer) & this.#enabled) phrase = longer
      rules |= rulesByPhrase(longer)
    }
    if (phrase !== 0) {
      this.#phrase = phrase
      this.#phraseEnd = this.offset + end
    }
    if (rules & BY_TOPIC) this.#topicEnd = this.offset + end + TOPIC_REACH
    if (rules & ~BY_TOPIC & this.#enabled) this.arm(rules & ~BY_TOPIC, end)
  }

  /** A cue of these rules ends here. */
  arm(cued: number, end: number): void {
    const rules = cued & this.#enabled
    this.armed |= rules
    const seen = { end: this.offset + end, words: this.#words }
    for (let left = rules; left !== 0; left &= left - 1) {
      this.#seen[firstOf(left)] = seen
      this.#reach = Math.max(this.#reach, this.#words + cueOf(firstOf(left)).words)
    }
  }
}
