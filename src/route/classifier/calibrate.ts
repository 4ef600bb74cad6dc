// Turns a guess's signals into its chance of being right, by cross-validation on the examples. One fold is called an
// exam, and a request that belongs to no listed intent is called an outsider.
import type { TrainingSet } from './examples.ts'
import { type Marked, sitExams } from './exams.ts'
import { chanceOf, fitLogistic, type GradedGuess } from './logistic.ts'
import type { IntentSignals } from './model.ts'
import type { Prior } from './priors.ts'

export interface ConfidenceCalibration {
  readonly weights: readonly number[]
  /** The least confidence at which few enough answers were wrong in the exams. */
  readonly threshold: number
}

/** An exam's model knows fewer examples than the real one, so outsiders fool it less often. */
const STAND_IN_MARKUP = 1.25
/** With fewer examples than this, exams take most of the time and hardly move the weights. */
const ENOUGH_FOR_EXAMS = 500
/** With this many examples, the threshold that the exams find counts as much as the usual one. */
const HALF_TRUSTED = 1000
const USUAL_ODDS_STIFFNESS = 5

export const signalsOf = ({ signals }: Prior, evidence: IntentSignals): number[] => [
  1,
  ...signals.map((signal) => evidence[signal[0]] - signal[1]),
]

export const confidenceOf = ({ weights }: ConfidenceCalibration, prior: Prior, evidence: IntentSignals): number =>
  chanceOf(weights, signalsOf(prior, evidence))

/**
 * How many requests are taken to be about an unlisted, neighbouring intent, for each one that is in scope.
 * One, for a small bot. A larger set leaves fewer of its neighbours unlisted.
 */
function exposureOf({ intents, rows }: TrainingSet, { smallBot, largeBot }: Prior): number {
  const listed = Math.min(intents.length, largeBot)
  return Math.max(0.05, (Math.min(1, smallBot / listed) * Math.min(1, 2400 / rows.length)) ** 2)
}

/** The answers as the regression takes them, with weights that add up to `total`. */
function outcomesOf(answers: readonly Marked[], prior: Prior, total: number): GradedGuess[] {
  const scale = total / answers.reduce((sum, { weight }) => sum + weight, 0)
  return answers.map(({ evidence, right, weight }) => ({
    signals: signalsOf(prior, evidence),
    right,
    weight: weight * scale,
  }))
}

/** Answers from the surest down, for as long as the share that is wrong stays within the budget. */
function thresholdOf(
  outcomes: readonly GradedGuess[],
  weights: readonly number[],
  budget: number,
  forecast: number,
): number {
  const marked = outcomes.map((outcome) => ({ ...outcome, chance: chanceOf(weights, outcome.signals) }))
  let [threshold, answers, wrong] = [1, 0, 0]
  for (const { chance, right, weight } of marked.sort((a, b) => b.chance - a.chance)) {
    answers += weight
    // The count of errors is noisy and the forecast is smooth, so `forecast` says how much of it to mix in.
    wrong += weight * (1 - forecast * chance - (1 - forecast) * Number(right))
    if (wrong <= budget * answers) threshold = Math.min(threshold, chance)
  }
  return threshold
}

export function calibrate(trainingSet: TrainingSet, prior: Prior): ConfidenceCalibration {
  const { threshold, budget } = prior
  const start = [prior.usualOdds, ...prior.signals.map((signal) => signal[2])]
  const stiffness = [USUAL_ODDS_STIFFNESS, ...prior.signals.map((signal) => signal[3])]
  if (trainingSet.rows.length < ENOUGH_FOR_EXAMS) return { weights: start, threshold: threshold.usual }
  const exposure = exposureOf(trainingSet, prior)
  const { asked, standIns } = sitExams(trainingSet, exposure)
  // With no outsider to learn from, the exams would only teach it to say yes.
  if (standIns.length === 0) return { weights: start, threshold: threshold.usual }
  // A few intents are a poor sample of all that people may ask.
  const total = (asked.length * trainingSet.intents.length) / (trainingSet.intents.length + 10)
  const inScope = outcomesOf(asked, prior, total)
  const all = [...inScope, ...outcomesOf(standIns, prior, total * STAND_IN_MARKUP * exposure)]
  const weights = fitLogistic(all, start, stiffness)
  const needed = Math.max(
    thresholdOf(inScope, weights, budget.inScope, 0),
    thresholdOf(all, weights, budget.least + (budget.most - budget.least) * exposure, 0.5),
  )
  const found = Math.min(threshold.highest, needed)
  // A threshold found on few answers is mostly luck.
  const share = trainingSet.rows.length / (trainingSet.rows.length + HALF_TRUSTED)
  return { weights, threshold: Math.max(threshold.lowest, share * found + (1 - share) * threshold.usual) }
}
