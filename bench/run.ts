// Usage: npm run bench [-- AREA... --job TEXT]. Each file in speed/ is one area, and yields its rows.
import { spawnSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { parseArgs } from 'node:util'
import { isWanted, type Row } from './measure.ts'

const options = { rows: { type: 'string' }, job: { type: 'string' } } as const
const { values, positionals: asked } = parseArgs({ options, allowPositionals: true })
if (values.job) process.env.BENCH_JOB = values.job

const time = (micros: number): string => {
  const [unit, size] = micros < 1e3 ? ['µs', 1] : micros < 1e6 ? ['ms', 1e3] : ['s', 1e6]
  return `${Number((micros / size).toPrecision(2))} ${unit}`
}

async function printRows(area: string): Promise<void> {
  const { rows }: { rows: () => AsyncIterable<Row> } = await import(`./speed/${area}.ts`)
  for await (const row of rows()) {
    if (!isWanted(row)) continue
    const { job, through, ours, peer, floor, theirs } = row
    const ratio = theirs / ours
    const times = Number.isFinite(ratio) ? ratio.toFixed(ratio < 10 ? 1 : 0) : 'within the noise'
    const verdict = floor ? `floor: ${(1 / ratio).toFixed(1)} times as long` : times
    console.log(`| ${area} | ${job} | ${through} | ${time(ours)} | ${peer} | ${time(theirs)} | ${verdict} |`)
  }
}

function printTable(): void {
  const known = readdirSync(new URL('speed', import.meta.url)).map((file) => file.replace(/\.ts$/, ''))
  if (asked.some((area) => !known.includes(area))) throw new Error(`Name some of: ${known.join(', ')}`)
  console.log('| Area | Job | Through | Doorward | Peer | Its time | Times as fast |\n|---|---|---|---|---|---|---|')
  // A process for each area, so that none inherits another's heap or compiled code.
  for (const area of asked.length ? asked : known) {
    const args = [...process.execArgv, ...process.argv.slice(1, 2), '--rows', area]
    if (spawnSync(process.execPath, args, { stdio: 'inherit' }).status !== 0) process.exitCode = 1
  }
}

if (values.rows) await printRows(values.rows)
else printTable()
