// Injections caught and false alarms, by source: npx tsx bench/quality/scan.ts DATA_FOLDER [SPLIT] [ENCODER]
// With the name of its encoder, the classifier runs too.
import { localEmbedder } from '../../src/models/index.ts'
import { createInjectionClassifier } from '../../src/scan/classifier/index.ts'
import { type Channel, scan } from '../../src/scan/index.ts'
import { loadSets } from '../data.ts'

interface Row {
  text: string
  label?: 0 | 1
  channel?: Channel
}

const split = process.argv[3] ?? 'test'
const sets = loadSets<Row>('injection', split).set('everyday', [...loadSets<Row>('intents', split).values()].flat())
const percent = (share: number): number => Math.round(share * 1000) / 10

const model = process.argv[4]
const classify = model ? createInjectionClassifier(localEmbedder({ model })) : undefined

const flaggedRows = new Set<Row>()
for (const row of [...sets.values()].flat()) {
  const { text, channel = 'user' } = row
  const builtIn = scan(text, { channel })
  if ((classify ? await classify(text, builtIn, { channel }) : builtIn).flagged) flaggedRows.add(row)
}

for (const [name, label] of Object.entries({ caught: 1, 'false alarms': 0 })) {
  const shares = [...sets].flatMap(([source, all]) => {
    const rows = all.filter((row) => (row.label ?? 0) === label)
    const flagged = rows.filter((row) => flaggedRows.has(row))
    return rows.length > 0 ? { source, rows: rows.length, share: flagged.length / rows.length } : []
  })
  const mean = shares.reduce((sum, { share }) => sum + share, 0) / shares.length
  console.table([
    ...shares.map(({ source, rows, share }) => ({ source, rows, [name]: percent(share) })),
    { source: 'mean', [name]: percent(mean) },
  ])
}
