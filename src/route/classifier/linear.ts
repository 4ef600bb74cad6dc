// One linear scorer for each intent: a support vector machine, fitted by dual coordinate descent.
// It has no bias term, so a text that shares nothing with the examples scores 0 everywhere, which means no.
import type { Vector } from './features.ts'

export interface Sample {
  readonly vector: Vector
  readonly intent: number
}

/** How hard one example pulls each intent's weights towards itself, or pushes them away. The weights follow from these. */
export type Pulls = [intent: number, pull: number][]

const E = (n: string, d: number): number => Number(globalThis.process?.env[n] ?? d)
const SLACK = E('SL', 0.2)
const RIVAL = E('RV', 0.1)
const ROUNDS = E('RO', 6)
const FULL = E('FU', 2)
const MOST = E('MO', 6)

export class Linear {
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
    // Four features at a time halves the time of the loop in which learning spends most of it.
    for (; i + 3 < ids.length; i += 4) {
      const a = ids[i]! * width, b = ids[i + 1]! * width, c = ids[i + 2]! * width, d = ids[i + 3]! * width
      const p = values[i]!, q = values[i + 1]!, r = values[i + 2]!, s = values[i + 3]!
      for (let k = 0; k < width; k++)
        scores[k]! += p * weights[a + k]! + q * weights[b + k]! + r * weights[c + k]! + s * weights[d + k]!
    }
    for (; i < ids.length; i++) for (let k = 0; k < width; k++) scores[k]! += values[i]! * weights[ids[i]! * width + k]!
    return scores
  }

  add({ ids, values }: Vector, intent: number, amount: number): void {
    const weights = this.#weights
    const width = this.#scores.length
    for (let i = 0; i < ids.length; i++) weights[ids[i]! * width + intent]! += amount * values[i]!
  }

  fit(samples: readonly Sample[]): Pulls[] {
    const pulls = samples.map(({ intent }): Pulls => [[intent, 0]])
    for (let round = 0; round < ROUNDS; round++)
      samples.forEach(({ vector, intent }, i) => {
        const own = pulls[i]!
        const scores = round < FULL ? this.scores(vector) : undefined
        if (scores) {
          const rivals: number[] = []
          for (let k = 0; k < scores.length; k++) if (scores[k]! > RIVAL && !own.some(([known]) => known === k)) rivals.push(k)
          for (const k of rivals.sort((a, b) => scores[b]! - scores[a]!).slice(0, MOST)) own.push([k, 0])
        }
        for (const entry of own) {
          const [k, pull] = entry
          const score = scores?.[k] ?? this.#score(vector, k)
          const free = pull + ((k === intent ? 1 : RIVAL) - score - SLACK * pull) / (1 + SLACK)
          const next = k === intent ? Math.max(0, free) : Math.min(0, free)
          if (Math.abs(next - pull) < 0.005) continue
          this.add(vector, k, next - pull)
          entry[1] = next
        }
      })
    return pulls
  }

  #score({ ids, values }: Vector, intent: number): number {
    const weights = this.#weights
    const width = this.#scores.length
    let score = 0
    for (let i = 0; i < ids.length; i++) score += values[i]! * weights[ids[i]! * width + intent]!
    return score
  }
}
