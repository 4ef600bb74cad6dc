// Usage: npx tsx bench/quality/claims.ts
// The rows are model-written and model-labelled. They are for measuring: do not tune the rules on them.
import { readFileSync } from 'node:fs'
import { claimFilter } from '../../src/text/claims/index.ts'

const rows = readFileSync(new URL('claims.tsv', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .slice(1)
const tally = new Map<string, boolean[]>()
for (const row of rows) {
  const [language, label, request = '', tools = '', answer = ''] = row.split('\t')
  const ran = tools.split(' ').flatMap((name) => (name === '-' ? [] : { name }))
  const { blocked } = claimFilter({ request, ran }).push(answer, true)
  const group = `${language}, ${label}`
  tally.set(group, [...(tally.get(group) ?? []), blocked !== undefined])
}
for (const [group, held] of tally) console.log(`${group}: ${held.filter(Boolean).length} of ${held.length} withheld`)
