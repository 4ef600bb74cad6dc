// Checks the examples, and puts them in the one form that learning needs.
// biome-ignore-all lint/style/noNonNullAssertion: every index is in range by construction
import { DoorwardError } from '../../base/error.ts'
import { hashOf, wordsOf } from './features.ts'

/** A sentence, and what it asks for. */
export interface Example {
  readonly text: string
  /** `null` marks a request that is about something else. */
  readonly intent: string | null
}

const MOST_EXAMPLES = 100_000
const MOST_CHARACTERS = 4_000_000
const MOST_INTENTS = 1000
/** In UTF-16 units, of an example and of a request. */
export const LONGEST_TEXT = 2000

export interface TrainingExample {
  readonly words: readonly string[]
  /** A place in the list of intents. */
  readonly intent: number
  /** The example as it was written, which is what is embedded. */
  readonly sentence: string
  readonly embedding?: Float32Array | undefined
}

export interface TrainingSet {
  /** Sorted. If there are out-of-scope examples, `null` comes last. */
  readonly intents: readonly (string | null)[]
  readonly rows: readonly TrainingExample[]
  /** The intents of each example, by its words with spaces between. */
  readonly exact: ReadonlyMap<string, readonly number[]>
}

const bad = (message: string): DoorwardError => new DoorwardError('bad-examples', message)

/** What is wrong with an example, as the end of a sentence. */
export function faultOf({ text, intent }: { text?: unknown; intent?: unknown }): string | undefined {
  if (typeof text !== 'string' || !text.trim()) return 'needs "text", a sentence.'
  if (text.length > LONGEST_TEXT) return `is longer than ${LONGEST_TEXT} characters. Shorten it.`
  if (intent !== null && (typeof intent !== 'string' || !intent.trim()))
    return 'needs "intent": a name, or null if it is out of scope.'
}

/** Neither the order of the examples nor a repeated one changes the training set. */
export function trainingSetOf(examples: readonly (Example & { readonly sentence?: string })[]): TrainingSet {
  if (!Array.isArray(examples)) throw bad('The examples must be a list of { text, intent }.')
  if (examples.length > MOST_EXAMPLES) throw bad(`There are more than ${MOST_EXAMPLES} examples. Give fewer.`)
  for (const [at, example] of examples.entries()) {
    const fault = faultOf(example ?? {})
    if (fault) throw bad(`Example ${at + 1} ${fault}`)
  }
  if (examples.reduce((sum, { text }) => sum + text.normalize('NFKD').length, 0) > MOST_CHARACTERS)
    throw bad(`The examples have more than ${MOST_CHARACTERS} characters in all. Give fewer.`)
  const names = new Set<string | null>(examples.map(({ intent }) => intent))
  const outOfScope = names.delete(null)
  if (names.size === 0) throw bad('No example has an intent. Give at least one.')
  if (names.size > MOST_INTENTS) throw bad(`There are more than ${MOST_INTENTS} intents. Merge some.`)
  const intents = [...names].sort().concat(outOfScope ? [null] : [])
  const places = new Map(intents.map((name, place) => [name, place]))

  const exact = new Map<string, number[]>()
  const rows = new Map<string, TrainingExample & { order: number }>()
  for (const [at, example] of examples.entries()) {
    const words = wordsOf(example.text)
    const key = words.join(' ')
    const intent = places.get(example.intent)!
    const known = exact.get(key) ?? []
    if (words.length === 0) throw bad(`Example ${at + 1} has no word in it.`)
    const { text, sentence = text } = example
    // Of two spellings of one example, the same one is kept in whichever order they come.
    const id = `${intent} ${key}`
    const twin = rows.get(id)
    if (!twin || sentence < twin.sentence) rows.set(id, { words, intent, sentence, order: hashOf(key) })
    if (!twin) exact.set(key, known.length > 0 ? [...known, intent].sort((a, b) => a - b) : [intent])
  }
  // Learning needs the intents well mixed.
  return { intents, exact, rows: [...rows.values()].sort((a, b) => a.order - b.order || a.intent - b.intent) }
}
