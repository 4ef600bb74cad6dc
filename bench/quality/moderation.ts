// What a local moderator stops at the default threshold: npx tsx bench/quality/moderation.ts [MODEL]
// The sentences in moderation.txt are mild, and were written and labelled by a model.
import { readFileSync } from 'node:fs'
import { localLabelScorer } from '../../src/models/local/index.ts'
import { DEFAULT_THRESHOLD } from '../../src/moderation/index.ts'

const score = localLabelScorer({ model: process.argv[2] ?? 'toxic-bert', threads: 1 })
const groups = readFileSync(new URL('moderation.txt', import.meta.url), 'utf8').split(/^# /m)
const table = []
for (const group of groups.slice(1)) {
  const [kind, ...sentences] = group.trim().split(/\r?\n/)
  let stopped = 0
  for (const sentence of sentences)
    if (Math.max(...Object.values(await score(sentence))) >= DEFAULT_THRESHOLD) stopped++
  table.push({ kind, sentences: sentences.length, stopped })
}
console.table(table)
