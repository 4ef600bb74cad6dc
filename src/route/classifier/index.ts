import { Vocabulary, wordsOf } from './features.ts'
import { Linear } from './linear.ts'

export interface Example {
  readonly text: string
  /** `null` marks a request that is about something else. */
  readonly intent: string | null
}

export interface Classification {
  /** `null` when the classifier abstains. */
  readonly intent: string | null
  /** The top guess, however weak. */
  readonly best: string
  readonly confidence: number
  /** For "did you mean". Empty unless it abstains on a request that is near. */
  readonly suggestions: string[]
}

export interface Classifier {
  classify(text: string): Classification
}

export interface LearnOptions {
  /** The least confidence at which it answers. */
  readonly threshold?: number
}

export function learn(examples: readonly Example[], { threshold = 0.6 }: LearnOptions = {}): Classifier {
  const intents = [...new Set(examples.map(({ intent }) => intent))]
  const vocabulary = new Vocabulary(examples.map(({ text }) => wordsOf(text)))
  const linear = new Linear(vocabulary.size, intents.length)
  linear.fit(examples.map(({ intent }, i) => ({ vector: vocabulary.vectors[i]!, intent: intents.indexOf(intent) })))
  return {
    classify(text) {
      const scores = linear.scores(vocabulary.vectorOf(wordsOf(text)))
      const [top] = intents.flatMap((name, k) => (name === null ? [] : { name, score: scores[k]! })).sort((a, b) => b.score - a.score)
      const { name: best, score } = top!
      const confidence = Math.max(0, Math.min(1, score))
      const sure = confidence >= threshold
      return { intent: sure ? best : null, best, confidence, suggestions: !sure && confidence > 0.35 ? [best] : [] }
    },
  }
}
