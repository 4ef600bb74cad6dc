// Trains the injection classifier's head and writes src/scan/classifier/weights.ts.
//   npm run build && npx doorward models fetch paraphrase-multilingual-MiniLM-L12-v2
//   npx tsx scripts/scan/train-classifier.ts DATA_FOLDER
import { writeFileSync } from 'node:fs'
import { localEmbedder } from '../../src/models/index.ts'
import { ENCODER, PROBE, STEPS } from '../../src/scan/classifier/head.ts'
import { allExamples, fit } from './classifier-fit.ts'
import { toBase64 } from './data.ts'

const embed = localEmbedder({ model: ENCODER, threads: 1 })
const [probe = []] = await embed([PROBE])
const weights = await fit(allExamples(), embed)
embed.unload()

writeFileSync(
  new URL('../../src/scan/classifier/weights.ts', import.meta.url),
  `// Written by scripts/scan/train-classifier.ts. NOTICE.md credits the data.
export const HEAD: string =
  '${toBase64(weights, STEPS)}'
export const PROBE_VECTOR: string =
  '${toBase64(probe, 500)}'
`,
)
