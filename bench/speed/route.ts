// With DATA set to the data folder this also times CLINC150, which nlp.js takes minutes to learn.
import { equal } from 'node:assert'
import { createHash } from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { containerBootstrap } from '@nlpjs/core'
import { LangEn } from '@nlpjs/lang-en'
import { Nlp } from '@nlpjs/nlp'
import { createRouter, type Example, learn } from '../../dist/route.js'
import { loadSets } from '../data.ts'
import { compare, type Match, type Row } from '../measure.ts'

const VERBS = ['show', 'cancel', 'change', 'renew', 'share']
const THINGS = ['order', 'booking', 'subscription', 'invoice', 'address', 'card']

const matchOf = (job: string): Match => ({ job, through: 'library', peer: 'nlp.js' })

function madeUp(openings: readonly string[], endings: readonly string[]): Example[] {
  const cores = VERBS.flatMap((verb) => THINGS.map((thing) => `${verb} my ${thing}`))
  return cores.flatMap((intent) =>
    openings.flatMap((opening) => endings.map((ending) => ({ text: `${opening} ${intent} ${ending}`, intent }))),
  )
}

/** Goes through the requests in strides, so that each round sees all kinds. */
function cycle(requests: readonly Example[]): () => string {
  let turn = 0
  return () => requests[(++turn * 997) % requests.length]?.text ?? ''
}

/** Once, in microseconds of processor time, which a busy machine does not stretch. */
async function once<T>(work: () => T | Promise<T>): Promise<[result: T, micros: number]> {
  const start = process.cpuUsage()
  const result = await work()
  const { user, system } = process.cpuUsage(start)
  return [result, user + system]
}

async function newNlp(): Promise<Nlp> {
  const container = await containerBootstrap()
  container.use(Nlp)
  container.use(LangEn)
  const nlp = container.get('nlp')
  nlp.settings.autoSave = false
  nlp.nluManager.settings.log = false
  return nlp
}

function teach(nlp: Nlp, examples: readonly Example[]): Promise<unknown> {
  nlp.addLanguage('en')
  for (const { text, intent } of examples) nlp.addDocument('en', text, intent ?? 'None')
  return nlp.train()
}

/** With the time that it took to learn. A model that took long is kept in the temp folder, and so is that time. */
async function taughtNlp(examples: readonly Example[]): Promise<[nlp: Nlp, micros: number]> {
  const nlp = await newNlp()
  const hash = createHash('sha256').update(JSON.stringify(examples)).digest('hex')
  const file = join(tmpdir(), `doorward-nlpjs-${hash}.json`)
  if (existsSync(file)) {
    const { model, micros } = JSON.parse(readFileSync(file, 'utf8'))
    nlp.import(model)
    return [nlp, micros]
  }
  const [, micros] = await once(() => teach(nlp, examples))
  if (micros > 10e6) writeFileSync(file, JSON.stringify({ model: nlp.export(true), micros }))
  return [nlp, micros]
}

async function* classifierRows(name: string, examples: Example[], requests: Example[]): AsyncIterable<Row> {
  const [classifier, ours] = await once(() => learn(examples))
  const [nlp, theirs] = await taughtNlp(examples)
  yield { ...matchOf(`Learn ${name} at start-up`), ours, theirs }

  const [{ text, intent }] = examples as [Example]
  equal(classifier.classify(text).best, intent)
  equal((await nlp.classify('en', text)).intent, intent)
  // Both sides are timed warm, as in a running server. Their examples warm them, so the requests stay unseen.
  for (const example of examples) {
    classifier.classify(`so ${example.text}`)
    await nlp.classify('en', `so ${example.text}`)
  }
  const next = cycle(requests)
  yield await compare(
    matchOf(`Classify among ${name}`),
    () => classifier.classify(next()),
    () => nlp.classify('en', next()),
  )
}

/** The whole way from a request to a route with its slots, which nlp.js calls `process`. */
async function* routerRows(examples: Example[]): AsyncIterable<Row> {
  const textsOf = (name: string | null): string[] =>
    examples.flatMap(({ text, intent }) => (intent === name ? text : []))
  const routes = Object.fromEntries(examples.map(({ intent }) => [intent, { tool: 'tool', examples: textsOf(intent) }]))
  const router = createRouter({ routes })
  const [nlp] = await taughtNlp(examples)
  equal((await router.route(examples[0]?.text ?? '')).step, 'intent')
  const kinds = { 'a declared phrase': examples, 'a free wording': madeUp(['time to', 'we should'], ['right away']) }
  for (const [kind, requests] of Object.entries(kinds)) {
    const next = cycle(requests)
    yield await compare(
      matchOf(`Route ${kind} among 30 routes`),
      () => router.route(next()),
      () => nlp.process('en', next()),
    )
  }
}

export async function* rows(): AsyncIterable<Row> {
  const examples = madeUp(['please', 'can you', 'I want to', 'how do I'], ['now', 'today', 'for me', 'from last week'])
  yield* classifierRows('30 intents', examples, madeUp(['could you', 'I need to'], ['right away']))
  yield await compare(
    matchOf('Learn 30 intents again'),
    () => learn(examples),
    async () => teach(await newNlp(), examples),
  )
  yield* routerRows(examples)
  const { DATA } = process.env
  const clinc = (split: string): Example[] => loadSets<Example>('intents', split, DATA).get('clinc150') ?? []
  if (DATA) yield* classifierRows('CLINC150', clinc('train'), clinc('dev'))
}
