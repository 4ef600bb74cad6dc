// One linear scorer for each intent: a support vector machine, fitted by dual coordinate descent.
// biome-ignore-all lint/style/noNonNullAssertion: every index is in range by construction
// It has no bias term, so a text that shares nothing with the examples scores 0 everywhere, which means no.
import type { Sparse, Vector } from './features.ts'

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
const NEW_RIVALS = 6
/** Scoring every intent is the costly part, so only the first rounds look for rivals. */
const SEARCHING_ROUNDS = 3
const ROUNDS = 7
/** Pulls are whole numbers of this, so that they are saved briefly and exactly. */
const STEP = 1 / 128

export class Linear {
  readonly #weights: Float32Array
  readonly #scores: Float64Array

  constructor(features: number, intents: number) {
    this.#weights = new Float32Array(features * intents)
    this.#scores = new Float64Array(intents)
  }

  /** Near 1 for the text's own intent and near 0 for the others. The next call reuses the array. */
  scores({ ids, values }: Sparse): Float64Array {
    const weights = this.#weights
    const scores = this.#scores.fill(0)
    const width = scores.length
    let i = 0
    // Four features at a time halves the time of the loop in which learning spends most of it.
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

  /** Also run after `fit`, whose rounding differs, so that a model from the cache gives the very same answers. */
  restore(samples: readonly Sample[], pulls: readonly Pulls[]): void {
    this.#weights.fill(0)
    samples.forEach(({ vector }, at) => {
      for (const [intent, pull] of pulls[at]!) this.#add(vector, intent, pull)
    })
  }

  #add({ ids, values }: Vector, intent: number, pull: number): void {
    const weights = this.#weights
    const width = this.#scores.length
    for (let i = 0; i < ids.length; i++) weights[ids[i]! * width + intent]! += pull * STEP * values[i]!
  }

  fit(samples: readonly Sample[]): Pulls[] {
    const pulls = samples.map(({ intent }): Pulls => [[intent, 0]])
    for (let round = 0; round < ROUNDS; round++)
      samples.forEach(({ vector, intent }, i) => {
        const own = pulls[i]!
        const scores = round < SEARCHING_ROUNDS ? this.scores(vector) : undefined
        if (scores) {
          const rivals: number[] = []
          for (let k = 0; k < scores.length; k++)
            if (scores[k]! > RIVAL && !own.some(([known]) => known === k)) rivals.push(k)
          for (const k of rivals.sort((a, b) => scores[b]! - scores[a]!).slice(0, NEW_RIVALS)) own.push([k, 0])
        }
        for (const entry of own) {
          const [k, pull] = entry
          const score = scores?.[k] ?? this.#score(vector, k)
          const miss = (k === intent ? 1 : RIVAL) - score
          const free = Math.round((pull + miss / STEP) / (1 + SLACK))
          const next = k === intent ? Math.max(0, free) : Math.min(0, free)
          if (next === pull) continue
          this.#add(vector, k, next - pull)
          entry[1] = next
        }
      })
    return pulls.map((own) => own.filter(([, pull]) => pull !== 0))
  }

  #score({ ids, values }: Vector, intent: number): number {
    const weights = this.#weights
    const width = this.#scores.length
    let score = 0
    for (let i = 0; i < ids.length; i++) score += values[i]! * weights[ids[i]! * width + intent]!
    return score
  }
}
