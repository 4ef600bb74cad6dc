// Turns a model's guess into the classifier's answer: an intent, suggestions, or nothing.
import { DoorwardError } from '../../base/error.ts'
import { LONGEST_TEXT, type TrainingSet } from './examples.ts'
import { wordsOf } from './features.ts'
import type { Guess } from './model.ts'

export interface Classification {
  /** `null` when the classifier abstains. */
  readonly intent: string | null
  /** The top guess, however weak. */
  readonly best: string
  /** The estimated chance that `best` is right, from 0 to 1. */
  readonly confidence: number
  /** For "did you mean": up to three intents. Empty unless it abstains on a request that is near. */
  readonly suggestions: string[]
}

/** It is asked only about a text that is not one of the examples. */
type Guesser = (words: readonly string[]) => Pick<Guess, 'ranked'> & { readonly confidence: number }

interface Answerer {
  readonly threshold: number
  answer(text: string, guess: Guesser): Classification
}

/** A request is near from this confidence up. */
const NEAR = 0.25
/** A runner-up is suggested too if it has this share of the best score. */
const CLOSE = 0.6

export function requireText(text: string): void {
  if (typeof text !== 'string') throw new DoorwardError('bad-input', 'classify takes the request as a string.')
}

export function answerer({ intents, exact }: TrainingSet, threshold: number): Answerer {
  if (!(threshold > 0 && threshold <= 1))
    throw new DoorwardError('bad-threshold', 'The threshold must be a number above 0 and at most 1, such as 0.9.')
  const namesOf = (places: readonly number[]): string[] =>
    places.map((place) => intents[place]).filter((name) => typeof name === 'string')

  function classification(candidates: readonly string[], confidence: number): Classification {
    const best = candidates[0] as string
    if (confidence >= threshold) return { intent: best, best, confidence, suggestions: [] }
    return { intent: null, best, confidence, suggestions: confidence >= NEAR ? candidates.slice(0, 3) : [] }
  }

  function answer(text: string, guess: Guesser): Classification {
    requireText(text)
    const whole = text.length <= LONGEST_TEXT
    const words = wordsOf(text.slice(0, LONGEST_TEXT))
    const listed = exact.get(words.join(' '))
    const names = namesOf(listed ?? [])
    if (whole && listed && names.length > 0) return classification(names, 1 / listed.length)

    const { ranked, confidence } = guess(words)
    const bestScore = ranked[0]?.score ?? 0
    const close = ranked.filter(({ score }, at) => at === 0 || score >= CLOSE * bestScore)
    const hopeless = !whole || listed || bestScore <= 0
    return classification(namesOf(close.map(({ intent }) => intent)), hopeless ? 0 : confidence)
  }

  return { threshold, answer }
}
