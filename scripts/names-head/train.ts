// Trains the head that finds names and places on the multilingual encoder, and writes its weights.
// It needs the runtime and the fetched encoder: npx tsx scripts/names-head/train.ts
import { writeFileSync } from 'node:fs'
import { fakerBASE as random } from '@faker-js/faker'
import { dot } from '../../src/base/vectors.ts'
import { meanOf, wordRows } from '../../src/models/local/names.ts'
import { loadNetwork, softmax } from '../../src/models/local/network.ts'
import { labelledTexts } from './texts.ts'

const LABELS = ['O', 'PER', 'LOC', 'ADDRESS']
const ROUNDS = 20
const EPOCHS = 12
const RATE = 0.004
const DECAY = 0.003
/** The share of a vector's numbers that each step leaves out, so that the head leans on no few of them. */
const DROPOUT = 0.25

interface Sample {
  readonly vector: Float32Array
  readonly label: number
}

async function samples(): Promise<Sample[]> {
  process.env.ORT_DISABLE_TELEMETRY = '1'
  const encoder = await loadNetwork({ model: 'bert-base-multilingual-cased', task: 'Embedding' })
  const found: Sample[] = []
  for (const { text, spans } of labelledTexts(ROUNDS))
    for await (const { word, rows } of wordRows(encoder, text)) {
      if (!/[\p{L}\p{N}]/u.test(word.text)) continue
      const span = spans.find(({ start, end }) => start < word.start + word.text.length && word.start < end)
      found.push({ vector: meanOf(rows), label: LABELS.indexOf(span?.type ?? 'O') })
    }
  return found
}

/** Logistic regression by stochastic gradient descent. The last number of each label's weights is its bias. */
function fit(all: readonly Sample[]): Float32Array[] {
  const width = all[0]?.vector.length ?? 0
  const weights = LABELS.map(() => new Float32Array(width + 1))
  const masks = Array.from({ length: 997 }, () =>
    Float32Array.from({ length: width }, () => (random.datatype.boolean(DROPOUT) ? 0 : 1 / (1 - DROPOUT))),
  )
  const input = new Float32Array(width + 1).fill(1)
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    const rate = RATE * (1 - epoch / EPOCHS) ** 2
    for (const { vector, label } of random.helpers.shuffle(all)) {
      const mask = random.helpers.arrayElement(masks)
      for (let i = 0; i < width; i++) input[i] = (vector[i] as number) * (mask[i] as number)
      const chances = softmax(Float32Array.from(weights, (row) => dot(row, input)))
      for (const [at, row] of weights.entries()) {
        const error = (chances[at] as number) - Number(at === label)
        for (let i = 0; i <= width; i++)
          row[i] = (row[i] as number) * (1 - rate * DECAY) - rate * error * (input[i] as number)
      }
    }
  }
  return weights
}

const all = await samples()
random.seed(1)
const weights = fit(all)
const head = LABELS.map((label, at) => [label, Array.from(weights[at] ?? [], (weight) => Number(weight.toFixed(4)))])
writeFileSync(
  new URL('../../src/models/local/names-head.json', import.meta.url),
  `${JSON.stringify(Object.fromEntries(head))}\n`,
)
