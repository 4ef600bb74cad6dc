// A local classifier's share of flagged rows, by source, on an even sample of each source and label:
// npx tsx bench/quality/guard-model.ts DATA_FOLDER MODEL [ROWS] [SAFE_LABEL]
import './runtime.ts'
import { localGuard } from '../../src/models/index.ts'
import { loadSets } from '../data.ts'

interface Row {
  text: string
  label?: 0 | 1
}

const [model = '', most = '100', safe] = process.argv.slice(3)
const guard = localGuard({ model, safe, threads: 1 })
const context = { signal: new AbortController().signal }
const sets = loadSets<Row>('injection', 'test').set('everyday', [...loadSets<Row>('intents', 'test').values()].flat())
const percent = (share: number): number => Math.round(share * 1000) / 10

for (const [name, label] of Object.entries({ caught: 1, 'false alarms': 0 })) {
  const shares = []
  for (const [source, all] of sets) {
    const rows = all.filter((row) => (row.label ?? 0) === label)
    const sample = rows.filter((_, at) => at % Math.ceil(rows.length / Number(most)) === 0)
    let flagged = 0
    for (const { text } of sample) if ((await guard(text, context)) >= 0.5) flagged++
    if (sample.length) shares.push({ source, rows: sample.length, share: flagged / sample.length })
  }
  const mean = shares.reduce((sum, { share }) => sum + share, 0) / shares.length
  console.table([
    ...shares.map(({ source, rows, share }) => ({ source, rows, [name]: percent(share) })),
    { source: 'mean', [name]: percent(mean) },
  ])
}
