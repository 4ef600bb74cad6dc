// With DATA set to the data folder this times CLINC150, which nlp.js takes minutes to learn. Otherwise, made-up intents.
import { ok } from 'node:assert'
import { createHash } from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { containerBootstrap } from '@nlpjs/core'
import { LangEn } from '@nlpjs/lang-en'
import { Nlp } from '@nlpjs/nlp'
import { type Example, learn } from '../../dist/route.js'
import { compare, type Row } from '../measure.ts'

const VERBS = ['show', 'cancel', 'change', 'renew', 'share']
const THINGS = ['order', 'booking', 'subscription', 'invoice', 'address', 'card']

function madeUp(openings: readonly string[], endings: readonly string[]): Example[] {
  const cores = VERBS.flatMap((verb) => THINGS.map((thing) => `${verb} my ${thing}`))
  return cores.flatMap((intent) =>
    openings.flatMap((opening) => endings.map((ending) => ({ text: `${opening} ${intent} ${ending}`, intent }))),
  )
}

function clinc(split: string): Example[] {
  const text = gunzipSync(readFileSync(`${process.env.DATA}/intents/clinc150.${split}.jsonl.gz`)).toString()
  return text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
}

function* sets(): Iterable<[name: string, examples: Example[], requests: Example[]]> {
  yield [
    '30 intents',
    madeUp(['please', 'can you', 'I want to', 'how do I'], ['now', 'today', 'for me', 'from last week']),
    madeUp(['could you', 'I need to'], ['right away']),
  ]
  if (process.env.DATA) yield ['CLINC150', clinc('train'), clinc('dev')]
}

/** With the time that it took to learn. A model that took long is kept in the temp folder, and so is that time. */
async function nlpjs(examples: readonly Example[]): Promise<[nlp: Nlp, micros: number]> {
  const container = await containerBootstrap()
  container.use(Nlp)
  container.use(LangEn)
  const nlp = container.get('nlp')
  nlp.settings.autoSave = false
  nlp.nluManager.settings.log = false
  const file = join(
    tmpdir(),
    `doorward-nlpjs-${createHash('sha256').update(JSON.stringify(examples)).digest('hex')}.json`,
  )
  if (existsSync(file)) {
    const { model, micros } = JSON.parse(readFileSync(file, 'utf8'))
    nlp.import(model)
    return [nlp, micros]
  }
  const [, micros] = await once(() => {
    nlp.addLanguage('en')
    for (const { text, intent } of examples) nlp.addDocument('en', text, intent ?? 'None')
    return nlp.train()
  })
  if (micros > 10e6) writeFileSync(file, JSON.stringify({ model: nlp.export(true), micros }))
  return [nlp, micros]
}

/** Once, in microseconds of processor time, which a busy machine does not stretch. */
async function once<T>(work: () => T | Promise<T>): Promise<[result: T, micros: number]> {
  const start = process.cpuUsage()
  const result = await work()
  const { user, system } = process.cpuUsage(start)
  return [result, user + system]
}

export async function* rows(): AsyncIterable<Row> {
  for (const [name, examples, requests] of sets()) {
    const [classifier, ours] = await once(() => learn(examples))
    const [nlp, theirs] = await nlpjs(examples)
    yield { job: `Learn ${name}`, ours, peer: 'nlp.js', theirs }

    const [{ text, intent }] = examples as [Example]
    ok(classifier.classify(text).best === intent && (await nlp.classify('en', text)).intent === intent)
    // Both sides are timed warm, as in a running server. Their examples warm them, so the requests stay unseen.
    for (const example of examples) {
      classifier.classify(example.text)
      await nlp.classify('en', example.text)
    }
    let turn = 0
    // A stride, so that each round sees all kinds of request.
    const next = (): string => requests[(++turn * 997) % requests.length]?.text ?? ''
    yield await compare(
      `Classify among ${name}`,
      () => classifier.classify(next()),
      'nlp.js',
      () => nlp.classify('en', next()),
    )
  }
}
