// Prints the mutants that no test has caught so far, and the counts.
import { isChosen, readBuild, readRows } from './saved.mjs'

const short = (code) => code.replace(/\s+/g, ' ').slice(0, 90)
const results = readRows('results.jsonl')
const counts = {}
for (const { key, file, line, original, replacement } of readBuild().mutants.filter(isChosen)) {
  const { status = 'not run', tried, untried = 0 } = results.get(key) ?? {}
  counts[status] = (counts[status] ?? 0) + 1
  if (!tried || status === 'static') continue
  const tests = `${tried.length} of ${tried.length + untried} tests`
  console.log(`${file}:${line} ${status} (${tests}): ${short(original)} => ${short(replacement)}`)
}
console.log(counts)
