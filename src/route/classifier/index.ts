// Learns intents from example sentences, and abstains rather than guess.
import { requireKnown } from '../../base/misuse.ts'
import { answerer, type Classification } from './answer.ts'
import { readCache, writeCache } from './cache.ts'
import { type ConfidenceCalibration, calibrate, confidenceOf } from './calibrate.ts'
import { type Example, type TrainingSet, trainingSetOf } from './examples.ts'
import { type Guess, IntentModel } from './model.ts'
import { WORDS_PRIOR } from './priors.ts'

export type { Classification, Example }

/** What `learn` gives. */
export interface Classifier {
  /** The least confidence at which it answers. */
  readonly threshold: number
  classify(text: string): Classification
}

export interface LearnOptions {
  /** Above 0 and at most 1. By default it is worked out from the examples. */
  readonly threshold?: number | undefined
}

const FEW = 3

/** The same examples, in any order, give the same classifier. */
export function learn(examples: readonly Example[], options: LearnOptions = {}): Classifier {
  const trainingSet = trainingSetOf(examples)
  return classifierOf(trainingSet, calibrate(trainingSet, WORDS_PRIOR), new IntentModel(trainingSet), options)
}

/** Like `learn`, but keeps what it learned in a file. A stale or damaged file is learned and written again. */
export function learnCached(examples: readonly Example[], file: string, options: LearnOptions = {}): Classifier {
  const trainingSet = trainingSetOf(examples)
  const cached = readCache(file, trainingSet)
  const calibration = cached?.calibration ?? calibrate(trainingSet, WORDS_PRIOR)
  const model = new IntentModel(trainingSet, cached?.pulls)
  if (!cached) writeCache(file, trainingSet, { calibration, pulls: model.pulls })
  return classifierOf(trainingSet, calibration, model, options)
}

function classifierOf(
  trainingSet: TrainingSet,
  calibration: ConfidenceCalibration,
  model: IntentModel,
  options: LearnOptions,
): Classifier {
  requireKnown(options, ['threshold'], 'learn()')
  const { threshold: wanted = calibration.threshold } = options
  const { threshold, answer } = answerer(trainingSet, wanted)
  const guess = (words: readonly string[]): Pick<Guess, 'ranked'> & { confidence: number } => {
    const { ranked, evidence } = model.guess(words)
    const chance = confidenceOf(calibration, WORDS_PRIOR, evidence)
    // So few examples cannot show which of their words matter ("what time is it", "what day is it"), so stay close to them.
    const hasFew = evidence.ownExamples <= Math.log(FEW)
    return { ranked, confidence: hasFew ? Math.min(chance, Math.sqrt(evidence.covered)) : chance }
  }
  return { threshold, classify: (text) => answer(text, guess) }
}
