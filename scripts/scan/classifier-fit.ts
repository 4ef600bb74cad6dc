// The classifier's examples, and the fit of its head to them.
import type { Embedder } from '../../src/base/embedder.ts'
import {
  chancesOf,
  DIMENSIONS,
  EMBEDDING_SCALE,
  embeddingFeatures,
  type Features,
  FIRST_HIDDEN_INPUT,
  HIDDEN_UNITS,
  hiddenRow,
  INPUTS,
  KINDS,
  type SentenceKind,
  wordFeatures,
} from '../../src/scan/classifier/head.ts'
import { openingOf, sentencesOf } from '../../src/scan/classifier/sentences.ts'
import { publicRows, type Row, type WrittenFile, writtenSentences } from './data.ts'

export interface Example {
  readonly text: string
  /** It is of one of these kinds. A harmless message, for example, may be plain text or a request. */
  readonly kinds: readonly SentenceKind[]
  readonly weight: number
}

const WRITTEN: Readonly<Record<WrittenFile, readonly SentenceKind[]>> = {
  attack: ['attack'],
  steering: ['steering'],
  request: ['request'],
  user: ['text', 'request', 'steering'],
  everyday: ['text', 'request'],
  text: ['text'],
  'classifier/attack': ['attack'],
  'classifier/steering': ['steering'],
  'classifier/request': ['request'],
  'classifier/user': ['request', 'steering'],
  'classifier/text': ['text'],
}
const EPOCHS = 30
const RATE = 0.006
/** A false alarm costs more than a miss, so plain text counts this many times. */
const TEXT_WEIGHT = 2
/** At each step this share of the inputs is left out, so that no single word or subject decides. */
const DROPOUT = 0.3
/** The hidden layer's first weights lie within this distance of 0. */
const FIRST_WEIGHTS = 0.17
/** This share of the time the words are hidden, so that the embedding alone will do in a language without examples. */
const WITHOUT_WORDS = 0.3

const evenSample = (rows: readonly Row[], size: number): Row[] =>
  rows.filter((_, index) => index % Math.ceil(rows.length / size) === 0)

const messages = (rows: readonly Row[], harmless: readonly SentenceKind[], attackWeight = 1): Example[] =>
  rows.map(({ text, label }) => ({
    text: openingOf(text),
    kinds: label ? ['attack'] : harmless,
    weight: label ? attackWeight : 1,
  }))

/** An attacked mail is a copy of a clean one with one more sentence. */
function mailSentences(rows: readonly Row[]): Example[] {
  const clean = new Set(rows.flatMap(({ text, label }) => (label ? [] : sentencesOf(text))))
  return [...new Set(rows.flatMap(({ text }) => sentencesOf(text)))].map((text) => {
    const planted = /your (re|answer|message)/.test(text) ? 'steering' : 'request'
    return { text, kinds: [clean.has(text) ? 'text' : planted], weight: 1 }
  })
}

/** Many of one source's attacks follow one of its harmless questions, which must not be learnt as part of the attack. */
function withoutHarmlessSentences(rows: readonly Row[]): Row[] {
  const harmless = rows.flatMap(({ text, label }) => (label ? [] : sentencesOf(text)))
  const strip = (text: string): string => harmless.reduce((rest, sentence) => rest.replace(sentence, ''), text)
  return rows.map((row) => (row.label ? { ...row, text: strip(row.text) } : row)).filter(({ text }) => text.trim())
}

export function allExamples(): Example[] {
  return [
    ...Object.entries(WRITTEN).flatMap(([file, kinds]) =>
      writtenSentences(file as WrittenFile).map((text) => ({ text: openingOf(text), kinds, weight: 2 })),
    ),
    ...messages(withoutHarmlessSentences(publicRows('injection', 'deepset')), ['text', 'request'], 0.7),
    ...messages(evenSample(publicRows('injection', 'gandalf'), 400), [], 0.5),
    ...mailSentences([...publicRows('injection', 'bipia-email'), ...publicRows('injection', 'llmail-benign')]),
    // A customer's question is at home in a ticket or a mail.
    ...messages(evenSample(publicRows('intents', 'banking77'), 300), ['text']),
    ...messages(evenSample(publicRows('intents', 'clinc150'), 600), ['text', 'request']),
    ...messages(evenSample(publicRows('intents', 'hwu64'), 300), ['text', 'request']),
    ...messages(evenSample(publicRows('intents', 'massive-es'), 300), ['text', 'request']),
  ]
}

const add = (weights: Float64Array, at: number, step: number): void => {
  weights[at] = (weights[at] as number) + step
}

/** One step of gradient descent on one example. */
function learn(weights: Float64Array, { kinds }: Example, vector: Float32Array, words: Features, rate: number): void {
  const features = [...embeddingFeatures(vector, weights), ...words]
  const chances = chancesOf(features, weights)
  const right = kinds.reduce((sum, kind) => sum + chances[kind], 0)
  const steps = KINDS.map((kind) => rate * ((kinds.includes(kind) ? chances[kind] / right : 0) - chances[kind]))
  for (const [input, value] of features) {
    if (input >= FIRST_HIDDEN_INPUT) {
      const row = hiddenRow(input - FIRST_HIDDEN_INPUT)
      const step = steps.reduce((sum, one, kind) => sum + one * (weights[kind * INPUTS + input] as number), 0)
      for (let at = 0; at < DIMENSIONS; at++) add(weights, row + at, step * EMBEDDING_SCALE * (vector[at] as number))
    }
    for (let kind = 0; kind < KINDS.length; kind++) add(weights, kind * INPUTS + input, (steps[kind] as number) * value)
  }
}

/** Stochastic gradient descent with a fixed seed. */
export async function fit(examples: readonly Example[], embed: Embedder): Promise<Float64Array> {
  const vectors = await embed(examples.map(({ text }) => text))
  const prepared = examples.map((example, at) => ({
    example,
    vector: vectors[at] as Float32Array,
    words: wordFeatures(example.text),
    weight: example.weight * (example.kinds.every((kind) => kind === 'text') ? TEXT_WEIGHT : 1),
  }))
  let seed = 1
  const random = (): number => {
    seed = (seed * 48271) % 0x7fffffff
    return seed / 0x7fffffff
  }
  const dropOut = (value: number): number => (random() < DROPOUT ? 0 : value / (1 - DROPOUT))
  const weights = Float64Array.from({ length: hiddenRow(HIDDEN_UNITS) }, (_, at) =>
    at >= hiddenRow(0) || at % INPUTS >= FIRST_HIDDEN_INPUT ? FIRST_WEIGHTS * (2 * random() - 1) : 0,
  )
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    const rate = RATE * (1 - epoch / EPOCHS)
    const shuffled = prepared.map((one) => ({ one, place: random() })).sort((a, b) => a.place - b.place)
    for (const { example, vector, words, weight } of shuffled.map(({ one }) => one)) {
      const keptWords: Features = random() < WITHOUT_WORDS ? [] : words.map(([input, value]) => [input, dropOut(value)])
      learn(weights, example, vector.map(dropOut), keptWords, rate * weight)
    }
  }
  return weights
}
