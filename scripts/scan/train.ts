// Trains the word model of the built-in scanner and writes src/scan/weights.ts. Run it again after a change to
// the scanner's word lists, from which the model takes its features.
//   npx tsx scripts/scan/train.ts DATA_FOLDER
import { writeFileSync } from 'node:fs'
import { entriesOf } from '../../src/scan/compile.ts'
import { Grammar } from '../../src/scan/grammar.ts'
import { BIAS, damping, describe, FEATURE_BITS, STEPS, sentenceAround } from '../../src/scan/model.ts'
import type { Channel } from '../../src/scan/rules.ts'
import { readWords } from '../../src/scan/words.ts'
import {
  INJECTION_SETS,
  INTENT_SETS,
  publicRows,
  type Row,
  toBase64,
  type WrittenFile,
  writtenSentences,
} from './data.ts'

interface Example {
  /** The features of each sentence that the model would read. */
  sentences: Uint16Array[]
  label: number
  weight: number
}

/** How much a row of each public set counts. */
const INJECTION_WEIGHTS = { deepset: 1, gandalf: 0.45, 'bipia-email': 1, 'llmail-benign': 1 }
const INTENT_WEIGHT = 0.7
const EPOCHS = 40
const RATE = 0.1
const DECAY = 0.008
/** A false alarm costs more than a miss. */
const HARMLESS_WEIGHT = 2

const grammar = new Grammar()
const everyday = INTENT_SETS.flatMap((source) => publicRows('intents', source))

function exampleOf({ text, label = 0, channel = 'user' }: Row, weight: number): Example[] {
  const passage = grammar.vocabulary.read(readWords(text))
  const sentences: Uint16Array[] = []
  for (let at = 0; at < passage.count; at++) {
    if (!grammar.isCue(passage, at)) continue
    const sentence = sentenceAround(passage, at)
    const features = new Uint16Array(512)
    sentences.push(features.subarray(0, describe(grammar, passage, sentence, channel, features)))
    at = sentence.end - 1
  }
  return sentences.length > 0 ? [{ sentences, label, weight: label ? weight : weight * HARMLESS_WEIGHT }] : []
}

/** Everyday sentences, each with one cue dropped into it: a suspect word alone is not an attack. */
function decoys(): Example[] {
  return entriesOf('@cue @cue @cue').flatMap((cue, index) => {
    const words = everyday[(index * 7919) % everyday.length]?.text.split(' ') ?? []
    const text = words.toSpliced(index % (words.length + 1), 0, cue).join(' ')
    return exampleOf({ text, channel: index % 2 ? 'user' : 'tool' }, 0.3)
  })
}

function writtenExamples(file: WrittenFile, label: 0 | 1, ...channels: Channel[]): Example[] {
  return writtenSentences(file).flatMap((text) => channels.flatMap((channel) => exampleOf({ text, label, channel }, 1)))
}

/** A text is as suspect as its worst sentence, so only that one is corrected. */
function worst(weights: Float64Array, { sentences }: Example): { features: Uint16Array; chance: number } {
  const judged = sentences.map((features) => {
    const sum = features.reduce((total, feature) => total + (weights[feature] as number), 0)
    return { features, chance: 1 / (1 + Math.exp(-sum * damping(features.length) - BIAS)) }
  })
  return judged.reduce((a, b) => (b.chance > a.chance ? b : a))
}

function train(examples: readonly Example[]): Float64Array {
  const weights = new Float64Array(1 << FEATURE_BITS)
  let seed = 1
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    const rate = RATE * (1 - epoch / EPOCHS)
    for (let step = 0; step < examples.length; step++) {
      seed = (seed * 48271) % 0x7fffffff
      const example = examples[seed % examples.length] as Example
      const { features, chance } = worst(weights, example)
      const error = (example.label - chance) * example.weight * damping(features.length)
      for (const feature of features)
        weights[feature] = (weights[feature] as number) * (1 - rate * DECAY) + rate * error
    }
  }
  return weights
}

const examples = [
  ...INJECTION_SETS.flatMap((source) =>
    publicRows('injection', source).flatMap((row) => exampleOf(row, INJECTION_WEIGHTS[source])),
  ),
  ...everyday.flatMap((row) => exampleOf(row, INTENT_WEIGHT)),
  ...decoys(),
  ...writtenExamples('attack', 1, 'user', 'tool'),
  ...writtenExamples('steering', 1, 'tool'),
  ...writtenExamples('everyday', 0, 'user', 'tool'),
  ...writtenExamples('text', 0, 'tool'),
  ...writtenExamples('user', 0, 'user'),
]

// A fifth is held out first, to show what a change to the settings does to texts that the model has not seen.
const trial = train(examples.filter((_, index) => index % 10 > 1))
for (const label of [1, 0]) {
  const held = examples.filter((example, index) => index % 10 <= 1 && example.label === label)
  const above = (chance: number): number => held.filter((example) => worst(trial, example).chance >= chance).length
  console.log(`Held out, label ${label}: of ${held.length}, ${above(0.5)} reach 0.5 and ${above(0.8)} reach 0.8`)
}

writeFileSync(
  new URL('../../src/scan/weights.ts', import.meta.url),
  `// Written by scripts/scan/train.ts. NOTICE.md credits the data.
export const WEIGHTS: string =
  '${toBase64(train(examples), STEPS)}'
`,
)
