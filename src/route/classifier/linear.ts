// Fits one linear scorer for each intent: a support vector machine, by dual coordinate descent.
// It has no bias term, so a text that shares nothing with the examples scores 0 everywhere, which means no.
// biome-ignore-all lint/style/noNonNullAssertion: every index is in range by construction
import { addScaled, dot } from '../../base/vectors.ts'
import type { WordVector } from './vocabulary.ts'

/** A text as the scorers read it. */
export interface TextVectors {
  readonly vector: WordVector
  /** Of unit length. Either all inputs have one, or none does. */
  readonly embedding?: Float32Array | undefined
}

export interface Sample extends TextVectors {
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

/** How much of the likeness of two texts comes from their embeddings, if they have them. The rest is from their words. */
const EMBEDDING_SHARE = 0.65

export class Linear {
  /** A row for each column of the word vectors, with a weight for each intent. */
  readonly #weights: Float32Array
  /** For each intent, a weight for each dimension of the embeddings. */
  readonly #directions: Float32Array[]
  readonly #wordShare: number
  readonly #scores: Float64Array

  constructor(columns: number, intents: number, dimensions = 0) {
    this.#weights = new Float32Array(columns * intents)
    this.#directions = Array.from({ length: dimensions && intents }, () => new Float32Array(dimensions))
    this.#wordShare = dimensions ? 1 - EMBEDDING_SHARE : 1
    this.#scores = new Float64Array(intents)
  }

  /** Near 1 for the text's own intent and near 0 for the others. The next call reuses the array. */
  scores({ vector: { ids, values }, embedding }: TextVectors): Float64Array {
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
    if (embedding) for (let k = 0; k < width; k++) scores[k]! += dot(embedding, this.#directions[k]!)
    return scores
  }

  fit(samples: readonly Sample[]): Pulls[] {
    const pulls = samples.map(({ intent }): Pulls => [[intent, 0]])
    // Each round takes the examples in another order, which settles sooner.
    for (let round = 0, stride = 1; round < ROUNDS; round++, stride = (stride * PRIME) % samples.length)
      for (let turn = 0; turn < samples.length; turn++) {
        const at = (turn * stride) % samples.length
        if (round < SEARCHING_ROUNDS) this.#addRivals(samples[at]!, pulls[at]!)
        this.#adjust(samples[at]!, pulls[at]!)
      }
    return pulls.map((own) => own.filter((entry) => entry[1] !== 0))
  }

  /** Also run after `fit`, whose rounding differs, so that a model from the cache gives the very same answers. */
  restore(samples: readonly Sample[], pulls: readonly Pulls[]): void {
    this.#weights.fill(0)
    for (const direction of this.#directions) direction.fill(0)
    samples.forEach((sample, at) => {
      for (const entry of pulls[at]!) this.#add(sample, entry[0], entry[1])
    })
  }

  #addRivals(sample: Sample, pulls: Pulls): void {
    const scores = this.scores(sample)
    for (const pull of pulls) scores[pull[0]] = 0
    for (let added = 0; added < NEW_RIVALS; added++) {
      const rival = highest(scores)
      if (scores[rival]! <= RIVAL) return
      pulls.push([rival, 0])
      scores[rival] = 0
    }
  }

  #adjust(sample: Sample, pulls: Pulls): void {
    const own = sample.intent
    for (const entry of pulls) {
      const intent = entry[0]
      const before = entry[1]
      const miss = (intent === own ? 1 : RIVAL) - this.#score(sample, intent)
      const free = Math.round((before + miss / STEP) / (1 + SLACK))
      entry[1] = (intent === own ? Math.max(0, free) : Math.min(0, free)) | 0
      if (entry[1] !== before) this.#add(sample, intent, entry[1] - before)
    }
  }

  #score({ vector: { ids, values }, embedding }: TextVectors, intent: number): number {
    const weights = this.#weights
    const width = this.#scores.length
    let score = embedding ? dot(embedding, this.#directions[intent]!) : 0
    for (let i = 0; i < ids.length; i++) score += values[i]! * weights[ids[i]! * width + intent]!
    return score
  }

  #add({ vector: { ids, values }, embedding }: TextVectors, intent: number, pull: number): void {
    const weights = this.#weights
    const width = this.#scores.length
    const step = pull * STEP * this.#wordShare
    for (let i = 0; i < ids.length; i++) weights[ids[i]! * width + intent]! += step * values[i]!
    if (embedding) addScaled(this.#directions[intent]!, embedding, pull * STEP * EMBEDDING_SHARE)
  }
}

/** The place of the highest score. */
export function highest(scores: Float64Array): number {
  let best = 0
  for (let at = 1; at < scores.length; at++) if (scores[at]! > scores[best]!) best = at
  return best
}
