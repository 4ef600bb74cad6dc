// The classifier's examples, and the fit of its head to them.
import type { Embedder } from '../../src/base/embedder.ts'
import {
  chancesOf,
  embeddingFeatures,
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
}
const EPOCHS = 30
const RATE = 0.006
const DECAY = 0.001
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

/** Stochastic gradient descent with a fixed seed. */
export async function fit(examples: readonly Example[], embed: Embedder): Promise<Float64Array> {
  const vectors = await embed(examples.map(({ text }) => text))
  const prepared = examples.map((example, at) => {
    const embedding = embeddingFeatures(vectors[at] as Float32Array)
    return { ...example, embedding, all: [...embedding, ...wordFeatures(example.text)] }
  })
  const weights = new Float64Array(KINDS.length * INPUTS)
  let seed = 1
  const random = (): number => {
    seed = (seed * 48271) % 0x7fffffff
    return seed / 0x7fffffff
  }
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    const rate = RATE * (1 - epoch / EPOCHS)
    const shuffled = prepared.map((example) => ({ example, place: random() })).sort((a, b) => a.place - b.place)
    for (const { example } of shuffled) {
      const features = random() < WITHOUT_WORDS ? example.embedding : example.all
      const chances = chancesOf(features, weights)
      const right = example.kinds.reduce((sum, kind) => sum + chances[kind], 0)
      for (const [index, kind] of KINDS.entries()) {
        const target = example.kinds.includes(kind) ? chances[kind] / right : 0
        const step = rate * example.weight * (target - chances[kind])
        for (const [input, value] of features) {
          const at = index * INPUTS + input
          weights[at] = (weights[at] as number) * (1 - rate * DECAY) + step * value
        }
      }
    }
  }
  return weights
}
