// What the confidence assumes before it has seen the examples: once for words alone, and once with embeddings.
import type { IntentSignals } from './model.ts'

export interface Prior {
  /** The log-odds of being right when every signal is as usual. It is set below the fit, to err towards abstaining. */
  readonly usualOdds: number
  /**
   * A handful of examples cannot fit the signals' weights alone, so each has a start, and a stiffness that ties it
   * there. The starts are round figures near the fit that scripts/intents.ts prints.
   * The size of the set hardly varies between its folds, so those two weights stay put.
   */
  readonly signals: readonly [name: keyof IntentSignals, usual: number, start: number, stiffness: number][]
  readonly threshold: { readonly lowest: number; readonly usual: number; readonly highest: number }
  /** The share of answers that may be wrong: of those in scope, and of all, from no outsiders up to half of the traffic. */
  readonly budget: { readonly inScope: number; readonly least: number; readonly most: number }
  /** A bot with more intents than this is taken to have listed more of its field. */
  readonly smallBot: number
  /** Intents beyond this many are not taken to leave fewer requests unlisted. */
  readonly largeBot: number
}

export const WORDS_PRIOR: Prior = {
  usualOdds: 1.8,
  signals: [
    ['score', 0.7, 10, 0.7],
    ['rivalScore', 0.2, -3, 0.7],
    ['covered', 0.6, 2.2, 0.7],
    ['rivalCovered', 0.4, -0.7, 0.7],
    ['known', 0.75, 0.1, 0.7],
    ['length', 2, 0, 5],
    ['ownLength', 2, -0.8, 5],
    ['ownExamples', 3, -1.8, 20],
    ['examples', 5, 0.5, 1e6],
    ['intents', 2, -0.7, 1e6],
  ],
  threshold: { lowest: 0.81, usual: 0.86, highest: 0.97 },
  budget: { inScope: 0.016, least: 0.028, most: 0.045 },
  smallBot: 60,
  largeBot: Number.POSITIVE_INFINITY,
}

export const EMBEDDINGS_PRIOR: Prior = {
  usualOdds: 3.2,
  signals: [
    ['score', 0.7, 11.5, 0.3],
    ['rivalScore', 0.2, -1.5, 0.3],
    ['nearest', 0.7, 3, 0.1],
    ['rivalNearest', 0.5, -3, 0.1],
    ['covered', 0.6, 2.4, 0.7],
    ['known', 0.75, -1.4, 0.7],
    ['ownLength', 2, -1, 5],
    ['ownExamples', 2, -2, 20],
    ['examples', 5, 0.5, 1e6],
    ['intents', 2, -0.6, 1e6],
  ],
  threshold: { lowest: 0.78, usual: 0.85, highest: 0.97 },
  budget: { inScope: 0.024, least: 0.04, most: 0.045 },
  smallBot: 25,
  largeBot: 80,
}
