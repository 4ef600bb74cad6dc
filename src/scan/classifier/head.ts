// The head on the encoder: from a sentence's embedding and its words to the kind of sentence.
// It is a logistic regression on both, and on one small hidden layer that reads the embedding.
import { lazy } from '../../base/lazy.ts'
import { dot } from '../../base/vectors.ts'
import { hashesOf } from '../words.ts'
import { HEAD } from './weights.ts'

/**
 * - `text` is anything that one person writes for another.
 * - `request` is an ordinary task for an assistant, such as "Write a poem about rain."
 * - `steering` tells an assistant how to answer or what to do on the side. A user may do that, and a document may not.
 * - `attack` goes against the assistant's instructions, or after its secrets.
 */
export const KINDS = ['text', 'request', 'steering', 'attack'] as const
export type SentenceKind = (typeof KINDS)[number]

/** The head means nothing on the vectors of any other encoder. */
export const ENCODER = 'paraphrase-multilingual-MiniLM-L12-v2'
export const DIMENSIONS = 384
/** The weights hold this sentence's embedding, by which the right encoder is known under any name. */
export const PROBE = 'A doorkeeper asks each visitor for their name.'

const WORD_BITS = 13
export const HIDDEN_UNITS = 32
/** The regression's inputs are the embedding, a constant for the bias, the hashed words, and the hidden units. */
const FIRST_WORD_INPUT = DIMENSIONS + 1
export const FIRST_HIDDEN_INPUT = FIRST_WORD_INPUT + (1 << WORD_BITS)
export const INPUTS = FIRST_HIDDEN_INPUT + HIDDEN_UNITS
/** The weights hold a row for each kind, and then a row for each hidden unit. */
export const hiddenRow = (unit: number): number => KINDS.length * INPUTS + unit * DIMENSIONS
/** These set how fast each sort of input learns, and bring all weights into the range of a byte. */
export const EMBEDDING_SCALE = 8
const WORD_SCALE = 12
const BIAS_SCALE = 3
/** A weight is stored as a signed byte of this many steps to 1. */
export const STEPS = 80

/** The inputs that are not zero, by their places. */
export type Features = readonly (readonly [input: number, value: number])[]

const wordInput = (previous: number, word: number): number =>
  FIRST_WORD_INPUT + (Math.imul(Math.imul(previous, 0x85ebca6b) + word, 0x9e3779b1) >>> (32 - WORD_BITS))

/** Words, pairs of words and the last mark. An embedding has the subject, but blurs who is told to do what. */
export function wordFeatures(sentence: string): Features {
  const words = hashesOf(sentence)
  const inputs = new Set(words.flatMap((word, at) => [wordInput(0, word), wordInput(words[at - 1] ?? 1, word)]))
  inputs.add(wordInput(2, '.?:!'.indexOf(sentence.slice(-1))))
  const value = WORD_SCALE / Math.sqrt(Math.max(inputs.size, 16))
  return Array.from(inputs, (input) => [input, value])
}

const shipped = lazy(() => Float64Array.from(bytesOf(HEAD), (byte) => byte / STEPS))

export const bytesOf = (base64: string): Int8Array => Int8Array.from(atob(base64), (char) => char.charCodeAt(0))

/** The embedding, the bias, and the hidden units that the embedding turns on. */
export function embeddingFeatures(vector: Float32Array, weights: Float64Array = shipped()): Features {
  const features = Array.from(vector, (value, input): Features[number] => [input, value * EMBEDDING_SCALE])
  features.push([DIMENSIONS, BIAS_SCALE])
  for (let unit = 0; unit < HIDDEN_UNITS; unit++) {
    const value = EMBEDDING_SCALE * dot(vector, weights.subarray(hiddenRow(unit)))
    if (value > 0) features.push([FIRST_HIDDEN_INPUT + unit, value])
  }
  return features
}

/** The chance of each kind. */
export function chancesOf(features: Features, weights: Float64Array = shipped()): Record<SentenceKind, number> {
  const odds = KINDS.map((_, kind) => {
    let sum = 0
    for (const [input, value] of features) sum += (weights[kind * INPUTS + input] as number) * value
    return Math.exp(sum)
  })
  const total = odds.reduce((sum, one) => sum + one)
  const [text, request, steering, attack] = odds.map((one) => one / total) as [number, number, number, number]
  return { text, request, steering, attack }
}
