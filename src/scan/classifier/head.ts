// The head on the encoder: a logistic regression from a sentence's embedding and its words to the kind of sentence.
import { lazy } from '../../base/lazy.ts'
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
/** The inputs are the embedding, a constant for the bias, and the hashed words. */
const FIRST_WORD_INPUT = DIMENSIONS + 1
export const INPUTS = FIRST_WORD_INPUT + (1 << WORD_BITS)
/** These set how fast each sort of input learns, and bring all weights into the range of a byte. */
const EMBEDDING_SCALE = 8
const WORD_SCALE = 8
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

export const embeddingFeatures = (vector: Float32Array): Features => [
  ...Array.from(vector, (value, input) => [input, value * EMBEDDING_SCALE] as const),
  [DIMENSIONS, BIAS_SCALE],
]

const shipped = lazy(() => Float64Array.from(bytesOf(HEAD), (byte) => byte / STEPS))

export const bytesOf = (base64: string): Int8Array => Int8Array.from(atob(base64), (char) => char.charCodeAt(0))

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
