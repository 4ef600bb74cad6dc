// Turns evidence into a chance of being right, by setting exams from the examples themselves.
// biome-ignore-all lint/style/noNonNullAssertion: every index is in range by construction
import type { Lesson } from './examples.ts'
import { type Exams, type Marked, sitExams } from './exams.ts'
import { chanceOf, fitLogistic, type Outcome } from './logistic.ts'
import type { Evidence } from './model.ts'

export interface Calibration {
  readonly weights: readonly number[]
  /** The least confidence at which few enough answers were wrong in the exams. */
  readonly threshold: number
}

const E = (n: string, d: number): number => Number(globalThis.process?.env[n] ?? d)
/** Each signal's usual value, and the weight that it starts from: a handful of examples cannot fit these alone. */
const SIGNALS: readonly [name: keyof Evidence, usual: number, weight: number][] = [
  ['score', 0.7, 10],
  ['rivalScore', 0.2, -2],
  ['nearest', 0.5, 2],
  ['rivalNearest', 0.25, -3],
  ['covered', 0.6, 1.5],
  ['known', 0.75, 0.5],
  ['words', 2, 0],
  ['ownExamples', 3, -1.8],
  ['examples', 5, 0.5],
  ['intents', 2, -0.7],
]
const START = [E('B', 1.5), ...SIGNALS.map(([, , weight]) => weight)]
const STIFFNESS = [
  E('S0', 5),
  ...SIGNALS.map(([name]) =>
    name === 'examples' || name === 'intents'
      ? 1e6
      : name === 'ownExamples' || name === 'words'
        ? E('S2', 20)
        : E('S1', 0.7),
  ),
]

const LOWEST_THRESHOLD = E('LT', 0.75)

const signalsOf = (evidence: Evidence): number[] => [1, ...SIGNALS.map(([name, usual]) => evidence[name] - usual)]

export function confidenceOf({ weights }: Calibration, evidence: Evidence): number {
  return chanceOf(weights, signalsOf(evidence))
}

/**
 * How many requests are taken to be about an unlisted, neighbouring intent, for each one that is in scope.
 * One, for a small bot. A larger set leaves fewer of its neighbours unlisted.
 */
function exposureOf({ intents, rows }: Lesson): number {
  return (Math.min(1, 60 / intents.length) * Math.min(1, 2400 / rows.length)) ** E('EX', 2)
}

function outcomesOf({ asked, standIns }: Exams, exposure: number, intents: number): Outcome[] {
  // With no outsider to learn from, the exams would only teach it to say yes.
  if (standIns.length === 0) return []
  // A few intents are a poor sample of all that people may ask.
  const trust = intents / (intents + E('TR', 10))
  const weigh = (answers: readonly Marked[], weight: number): Outcome[] =>
    answers.map(({ evidence, right }) => ({ signals: signalsOf(evidence), right, weight }))
  return [...weigh(asked, trust), ...weigh(standIns, (trust * exposure * asked.length) / standIns.length)]
}

/** Answers from the surest down, for as long as the share that is wrong stays within the budget. */
function thresholdOf(outcomes: readonly Outcome[], weights: readonly number[], budget: number): number {
  const marked = outcomes.map((outcome) => ({ ...outcome, chance: chanceOf(weights, outcome.signals) }))
  let [threshold, answers, wrong] = [E('HT', 0.97), 0, 0]
  for (const { chance, right, weight } of marked.sort((a, b) => b.chance - a.chance)) {
    answers += weight
    // Half the count, which is noisy, and half the forecast, which is smooth.
    wrong += weight * (1 - (chance + Number(right)) / 2)
    if (wrong <= budget * answers) threshold = Math.min(threshold, chance)
  }
  return threshold
}

export function calibrate(lesson: Lesson, ex?: Exams): Calibration {
  const exposure = exposureOf(lesson)
  const outcomes = outcomesOf(ex ?? sitExams(lesson, exposure), exposure, lesson.intents.length)
  const weights = fitLogistic(outcomes, START, STIFFNESS)
  const found = thresholdOf(outcomes, weights, E('BU', 0.022) + E('BX', 0.025) * exposure)
  const share = lesson.rows.length / (lesson.rows.length + E('SH', 1000))
  return { weights, threshold: Math.max(LOWEST_THRESHOLD, share * found + (1 - share) * E('T', 0.86)) }
}
