// Fits the starting weights of the classifier's confidence: npx tsx scripts/intents.ts DATA_FOLDER [MODEL]
// It prints them beside those in src/route/classifier/priors.ts. NOTICE.md credits the data.
import { bots, embedderFor } from '../bench/trials.ts'
import { signalsOf } from '../src/route/classifier/calibrate.ts'
import { trainingSetOf } from '../src/route/classifier/examples.ts'
import { wordsOf } from '../src/route/classifier/features.ts'
import { fitLogistic, type GradedGuess } from '../src/route/classifier/logistic.ts'
import { IntentModel } from '../src/route/classifier/model.ts'
import { EMBEDDINGS_PRIOR, WORDS_PRIOR } from '../src/route/classifier/priors.ts'

const embedder = embedderFor(process.argv[3])
const prior = embedder ? EMBEDDINGS_PRIOR : WORDS_PRIOR
const outcomes: GradedGuess[] = []
for (const { source, examples, requests } of bots()) {
  if (embedder?.englishOnly && source.endsWith('-es')) continue
  const { intents, rows } = trainingSetOf(examples)
  const known = await embedder?.(rows.map(({ sentence }) => sentence))
  const asked = await embedder?.(requests.map(({ text }) => text))
  const model = new IntentModel({ intents, rows: rows.map((row, at) => ({ ...row, embedding: known?.[at] })) })
  for (const [at, { text, intent }] of requests.entries()) {
    const { ranked, evidence } = model.guess(wordsOf(text), asked?.[at])
    outcomes.push({
      signals: signalsOf(prior, evidence),
      right: intents[ranked[0]?.intent ?? -1] === intent,
      weight: 1,
    })
  }
}

const zeros = [0, ...prior.signals.map(() => 0)]
const [usual = 0, ...weights] = fitLogistic(
  outcomes,
  zeros,
  zeros.map(() => 0.01),
)
console.log(`When every signal is as usual: ${usual.toFixed(1)}`)
console.table(
  prior.signals.map(([signal, , inUse], at) => ({ signal, inUse, fitted: Number(weights[at]?.toFixed(1)) })),
)
