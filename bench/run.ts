// Usage: npm run bench [-- AREA...]. Each file in speed/ is one area, and yields its rows.
import { readdirSync } from 'node:fs'
import type { Row } from './measure.ts'

const known = readdirSync(new URL('speed', import.meta.url)).map((file) => file.replace(/\.ts$/, ''))
const asked = process.argv.slice(2)
if (asked.some((area) => !known.includes(area))) throw new Error(`Name some of: ${known.join(', ')}`)

const time = (micros: number): string =>
  micros < 1000 ? `${micros.toPrecision(3)} µs` : `${Number((micros / 1000).toPrecision(3))} ms`

console.log('| Job | Doorward | Peer | Its time | Times as fast |\n|---|---|---|---|---|')
for (const area of asked.length ? asked : known) {
  const { rows }: { rows: () => AsyncIterable<Row> } = await import(`./speed/${area}.ts`)
  for await (const { job, ours, peer, theirs } of rows())
    console.log(`| ${job} | ${time(ours)} | ${peer} | ${time(theirs)} | ${(theirs / ours).toFixed(1)} |`)
}
