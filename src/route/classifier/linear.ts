// Fits one linear scorer for each intent: a support vector machine, by dual coordinate descent.
// It has no bias term, so a text that shares nothing with the examples scores 0 everywhere, which means no.
// biome-ignore-all lint/style/noNonNullAssertion: every index is in range by construction
import type { Vector } from './vocabulary.ts'

export interface Sample {
  readonly vector: Vector
  readonly intent: number
}

/** How hard one example pulls each intent's weights towards itself, or pushes them away. The weights follow from these. */
export type Pulls = [intent: number, pull: number][]

/** How far an example may miss its target score, which keeps a mislabelled one from bending the weights. */
const SLACK = 0.3
/** An intent that scores above this on another's example is its rival, and is pushed back down to it. */
const RIVAL = 0.2
const NEW_RIVALS = 4
/** Scoring every intent is the costly part, so only the first rounds look for rivals. */
const SEARCHING_ROUNDS = 3
const ROUNDS = 6
/** Pulls are whole numbers of this, so that they are saved briefly and exactly. */
const STEP = 1 / 128
/** It is above the limit on examples, so steps of any power of it visit each example once. */
const PRIME = 100_003

export class Linear {
  /** A row for each feature, with a column for each intent. */
  readonly #weights: Float32Array
  readonly #scores: Float64Array

  constructor(features: number, intents: number) {
    this.#weights = new Float32Array(features * intents)
    this.#scores = new Float64Array(intents)
  }

  /** Near 1 for the text's own intent and near 0 for the others. The next call reuses the array. */
  scores({ ids, values }: Vector): Float64Array {
    const weights = this.#weights
    const scores = this.#scores.fill(0)
    const width = scores.length
    let i = 0
    // Four features at a time halves the time of the loop in which learning and classifying spend most of theirs.
    for (; i + 3 < ids.length; i += 4) {
      const a = ids[i]! * width,
        b = ids[i + 1]! * width,
        c = ids[i + 2]! * width,
        d = ids[i + 3]! * width
      const p = values[i]!,
        q = values[i + 1]!,
        r = values[i + 2]!,
        s = values[i + 3]!
      for (let k = 0; k < width; k++)
        scores[k]! += p * weights[a + k]! + q * weights[b + k]! + r * weights[c + k]! + s * weights[d + k]!
    }
    for (; i < ids.length; i++) for (let k = 0; k < width; k++) scores[k]! += values[i]! * weights[ids[i]! * width + k]!
    return scores
  }

  fit(samples: readonly Sample[]): Pulls[] {
    const pulls = samples.map(({ intent }): Pulls => [[intent, 0]])
    // Each round takes the examples in another order, which settles sooner.
    for (let round = 0, stride = 1; round < ROUNDS; round++, stride = (stride * PRIME) % samples.length)
      for (let turn = 0; turn < samples.length; turn++) {
        const at = (turn * stride) % samples.length
        if (round < SEARCHING_ROUNDS) this.#addRivals(samples[at]!.vector, pulls[at]!)
        this.#adjust(samples[at]!, pulls[at]!)
      }
    return pulls.map((own) => own.filter(([, pull]) => pull !== 0))
  }

  /** Also run after `fit`, whose rounding differs, so that a model from the cache gives the very same answers. */
  restore(samples: readonly Sample[], pulls: readonly Pulls[]): void {
    this.#weights.fill(0)
    samples.forEach(({ vector }, at) => {
      for (const [intent, pull] of pulls[at]!) this.#add(vector, intent, pull)
    })
  }

  #addRivals(vector: Vector, pulls: Pulls): void {
    const scores = this.scores(vector)
    for (const pull of pulls) scores[pull[0]] = 0
    for (let added = 0; added < NEW_RIVALS; added++) {
      const rival = highest(scores)
      if (scores[rival]! <= RIVAL) return
      pulls.push([rival, 0])
      scores[rival] = 0
    }
  }

  #adjust({ vector, intent: own }: Sample, pulls: Pulls): void {
    for (const entry of pulls) {
      const intent = entry[0]
      const before = entry[1]
      const miss = (intent === own ? 1 : RIVAL) - this.#score(vector, intent)
      const free = Math.round((before + miss / STEP) / (1 + SLACK))
      entry[1] = (intent === own ? Math.max(0, free) : Math.min(0, free)) | 0
      if (entry[1] !== before) this.#add(vector, intent, entry[1] - before)
    }
  }

  #score({ ids, values }: Vector, intent: number): number {
    const weights = this.#weights
    const width = this.#scores.length
    let score = 0
    for (let i = 0; i < ids.length; i++) score += values[i]! * weights[ids[i]! * width + intent]!
    return score
  }

  #add({ ids, values }: Vector, intent: number, pull: number): void {
    const weights = this.#weights
    const width = this.#scores.length
    for (let i = 0; i < ids.length; i++) weights[ids[i]! * width + intent]! += pull * STEP * values[i]!
  }
}

/** The place of the highest score. */
export function highest(scores: Float64Array): number {
  let best = 0
  for (let at = 1; at < scores.length; at++) if (scores[at]! > scores[best]!) best = at
  return best
}
