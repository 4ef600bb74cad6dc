// Each local model's load time, time per call and memory, on Linux: npx tsx bench/models.ts [NAME...]
// It needs a build, the fetched models, and the runtime that `npm run test:models` installs.
import './quality/runtime.ts'
import type { ChildProcess } from 'node:child_process'
import { subscribe } from 'node:diagnostics_channel'
import { readFileSync } from 'node:fs'
import { CATALOG, type CatalogModel, requireCatalogModel } from '../src/models/local/catalog.ts'
import { type Loadable, localEmbedder, localLabelScorer, localNer } from '../src/models/local/index.ts'

const SENTENCE = 'Could you move my appointment with Maria Lindqvist to next Tuesday? '
const PAGE = SENTENCE.repeat(30)
/** Linux counts a process's CPU time in hundredths of a second. */
const TICK_MS = 10

let worker: ChildProcess | undefined
subscribe('child_process', (message) => {
  worker = (message as { process: ChildProcess }).process
})

function workerCpuMs(): number {
  const [user, system] = readFileSync(`/proc/${worker?.pid}/stat`, 'utf8').split(') ')[1]?.split(' ').slice(11) ?? []
  return (Number(user) + Number(system)) * TICK_MS
}

const peakMegabytes = (): number =>
  Math.round(Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${worker?.pid}/status`, 'utf8'))?.[1]) / 1024)

function open({ name, uses }: CatalogModel): [Loadable, (text: string) => unknown] {
  const options = { model: name, threads: 1 }
  if (uses.includes('names') || uses.includes('moderation')) {
    const model = (uses.includes('names') ? localNer : localLabelScorer)(options)
    return [model, model]
  }
  const embed = localEmbedder(options)
  return [embed, (text) => embed([text])]
}

/** The worker's CPU time, which a busy machine changes far less than the time on the clock. */
async function cpuPerCall(calls: number, call: () => unknown): Promise<number> {
  const before = workerCpuMs()
  for (let done = 0; done < calls; done++) await call()
  return Math.round((workerCpuMs() - before) / calls)
}

const asked = process.argv.slice(2).map((name) => requireCatalogModel(name))
console.log('| Model | Load | A sentence | 2,000 characters | Memory |\n|---|---|---|---|---|')
for (const entry of asked.length > 0 ? asked : CATALOG) {
  const [model, call] = open(entry)
  await model.load()
  const load = (workerCpuMs() / 1000).toFixed(1)
  const [sentence, page] = [await cpuPerCall(30, () => call(SENTENCE)), await cpuPerCall(2, () => call(PAGE))]
  console.log(`| \`${entry.name}\` | ${load} s | ${sentence} ms | ${page} ms | ${peakMegabytes()} MB |`)
  model.unload()
}
