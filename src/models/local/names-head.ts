// Doorward's own head for names and places, on the token vectors of a multilingual encoder.
// scripts/names-head/train.ts writes the weights. The last number of each label's list is its bias.
import { dot } from '../../base/vectors.ts'
import HEAD from './names-head.json' with { type: 'json' }

export const HEAD_LABELS: readonly string[] = Object.keys(HEAD)
const WEIGHTS = Object.values(HEAD).map((weights) => Float32Array.from(weights))

/** The score of each label for one token's vector. */
export const headScores = (vector: Float32Array): Float32Array =>
  Float32Array.from(WEIGHTS, (weights) => dot(vector, weights) + (weights.at(-1) as number))
