// Cross-validation. Each exam hides a fifth of every intent's examples, and some intents altogether.
import type { TrainingSet } from './examples.ts'
import { IntentModel, type IntentSignals } from './model.ts'

export interface Marked {
  readonly evidence: IntentSignals
  readonly right: boolean
  /** Having few examples says little about how often an intent is asked for, so each of its examples counts for more. */
  readonly weight: number
}

export interface Exams {
  /** The answers to hidden examples of the intents that were taught. */
  readonly asked: readonly Marked[]
  /** The answers to examples of hidden intents, which stand in for requests about something else. */
  readonly standIns: readonly Marked[]
}

const FOLDS = 5
/** Exams stop once they have asked this many questions, so a large set needs fewer of them. */
const ENOUGH = 5000
const MANY = 30

export function sitExams({ intents, rows }: TrainingSet, exposure: number): Exams {
  const counts = intents.map(() => 0)
  const dealt = rows.map((row) => {
    const earlier = counts[row.intent] ?? 0
    counts[row.intent] = earlier + 1
    return { ...row, fold: (row.intent + earlier) % FOLDS }
  })
  // Hiding intents makes the rest easier to tell apart, so hide fewer where outsiders count for little.
  const period = FOLDS * Math.ceil(Math.min(4, 0.25 / exposure))
  const asked: Marked[] = []
  const standIns: Marked[] = []
  for (let exam = 0; exam < FOLDS && asked.length < ENOUGH; exam++) {
    const hidden = (intent: number): boolean => intents[intent] !== null && intent % period === exam
    const taught = dealt.filter(({ intent, fold }) => fold !== exam && !hidden(intent))
    if (taught.every(({ intent }) => intents[intent] === null)) continue
    const model = new IntentModel({ intents, rows: taught })
    for (const { words, embedding, intent, fold } of dealt) {
      if (fold !== exam && !hidden(intent)) continue
      const { ranked, evidence } = model.guess(words, embedding)
      const answers = hidden(intent) ? standIns : asked
      answers.push({ evidence, right: ranked[0]?.intent === intent, weight: 1 / Math.min(counts[intent] ?? 1, MANY) })
    }
  }
  return { asked, standIns }
}
