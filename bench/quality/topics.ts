// Usage: npx tsx bench/quality/topics.ts DATA_FOLDER [dev|test] [MODEL]
// How much the topic guard stops: of requests that are in scope, and of CLINC150's out-of-scope requests.
import type { GuardContext } from '../../src/door/parts.ts'
import { definePolicy } from '../../src/index.ts'
import type { Guards } from '../../src/policy/index.ts'
import type { Example } from '../../src/route/index.ts'
import { topicGuards } from '../../src/topics/guard.ts'
import { loadSets } from '../data.ts'
import { embedderFor, intentsOf, some } from '../trials.ts'
import { SMALL_BOTS } from './small-bots.ts'

const [split = 'dev', model = 'all-MiniLM-L6-v2'] = process.argv.slice(3)
const embedder = embedderFor(model)
const clinc = (name: string): Example[] => loadSets<Example>('intents', name).get('clinc150') ?? []
const textsOf = (rows: readonly Example[]): string[] => rows.map(({ text }) => text)
const requests = clinc(split)
const outside = textsOf(requests.filter(({ intent }) => intent === null))

async function report(name: string, examples: readonly Example[], inside: string[]): Promise<void> {
  const topic = { in: textsOf(examples) }
  const { guards } = definePolicy({ version: 1, tools: {}, models: { topics: model }, guards: { input: { topic } } })
  const [guard] = topicGuards(guards[0] as Guards, embedder)
  const stopped = async (texts: string[]): Promise<string> => {
    await embedder?.(texts)
    let count = 0
    for (const text of texts) if (await guard?.(text, { channel: 'user' } as GuardContext)) count++
    return `${((100 * count) / texts.length).toFixed(1)} of ${texts.length}`
  }
  console.log(`| ${name} | ${examples.length} | ${await stopped(outside)} | ${await stopped(inside)} |`)
}

console.log('| Scope | Examples | Out of scope, % stopped | In scope, % stopped |\n|---|---|---|---|')
const ten = clinc('train10')
for (const each of [10, 2]) {
  const examples = intentsOf(ten).flatMap((intent) => some(ten, intent, each))
  await report('CLINC150', examples, textsOf(requests.filter(({ intent }) => intent !== null)))
}
for (const bot of SMALL_BOTS) await report(bot.name, bot.examples, [...textsOf(bot.requests), ...bot.near])
