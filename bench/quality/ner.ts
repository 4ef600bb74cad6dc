// Redaction with and without a NER model, beside Presidio: npx tsx bench/quality/ner.ts DATA_FOLDER MODEL [PYTHON]
// PYTHON has presidio-analyzer and the spaCy models below. Without it, Presidio is left out.
import './runtime.ts'
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { localNer } from '../../src/models/index.ts'
import { createRedactor, type Span } from '../../src/redact/index.ts'
import { loadSets } from '../data.ts'
import { figures, type Row } from './pii.ts'

const ENGLISH = ['en_core_web_lg', 'en_core_web_trf']

/** A source in another language ends in that language's code. */
function spacyModelsFor(source: string): string[] {
  const [, language] = /-(es|de|fr)$/.exec(source) ?? []
  return language ? [`${language}_core_news_md`] : ENGLISH
}

const [model = '', python] = process.argv.slice(3)
const ner = localNer({ model, threads: 1 })
const redactor = createRedactor()

for (const [source, rows] of loadSets<Row>('pii', 'test')) {
  const texts = rows.map(({ text }) => text)
  const withModel: Span[][] = []
  for (const text of texts) withModel.push((await redactor.textWith(ner, text)).spans)
  const found: Record<string, Span[][]> = { Doorward: texts.map(redactor.find), 'Doorward with NER': withModel }
  if (python)
    for (const spacy of spacyModelsFor(source)) {
      const script = join(import.meta.dirname, 'presidio.py')
      const output = execFileSync(python, [script, spacy], { input: JSON.stringify(texts), maxBuffer: Infinity })
      found[`Presidio, ${spacy}`] = JSON.parse(output.toString())
    }
  console.log(source)
  console.table(Object.fromEntries(Object.entries(found).map(([name, spans]) => [name, figures(rows, spans)])))
}
