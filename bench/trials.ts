// Example sets for the intent classifier, with requests that hold no test row. DATA is the script's first argument.
import type { Embedder } from '../src/base/embedder.ts'
import { localEmbedder } from '../src/models/index.ts'
import type { Example } from '../src/route/classifier/index.ts'
import { loadSets } from './data.ts'

export interface Trial {
  readonly examples: readonly Example[]
  readonly requests: readonly Example[]
}

let seed = Number(process.env.SEED ?? 1)
function random(): number {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0
  return seed / 2 ** 32
}

const shuffled = <T>(items: readonly T[]): T[] =>
  items
    .map((item) => ({ item, order: random() }))
    .sort((a, b) => a.order - b.order)
    .map(({ item }) => item)

export const intentsOf = (rows: readonly Example[]): string[] => [
  ...new Set(rows.flatMap(({ intent }) => intent ?? [])),
]
export const some = (rows: readonly Example[], intent: string, most: number): Example[] =>
  rows.filter((row) => row.intent === intent).slice(0, most)

export const train = loadSets<Example>('intents', 'train')
const dev = loadSets<Example>('intents', 'dev')
const outOfScope = [...train.values(), ...dev.values()].flat().filter(({ intent }) => intent === null)

/** Where a source has no dev split, a slice of its training rows stands in. */
export const tuning = [...train].map(([source, rows]): [string, Trial] => {
  const mixed = shuffled(rows)
  const own = dev.get(source)
  return [
    source,
    own ? { examples: mixed, requests: own } : { examples: mixed.slice(2000), requests: mixed.slice(0, 2000) },
  ]
})

/**
 * A bot with 2 to 40 examples for each intent, most of them nearer 2. Half of its traffic is about something else:
 * mostly the other intents of the same source, and a quarter from the out-of-scope rows, which are in English.
 */
function botOf({ examples, requests }: Trial, size: number, english: boolean): Trial {
  const intents = shuffled(intentsOf(examples)).slice(0, size)
  const [pool, traffic] = [shuffled(examples), shuffled(requests)]
  const inside = traffic.filter(({ intent }) => intent !== null && intents.includes(intent)).slice(0, 150)
  const far = english ? shuffled(outOfScope).slice(0, inside.length >> 2) : []
  const near = traffic.filter(({ intent }) => intent !== null && !intents.includes(intent))
  const outside = [...far, ...near].slice(0, inside.length).map(({ text }) => ({ text, intent: null }))
  return {
    examples: intents.flatMap((intent) => some(pool, intent, Math.round(2 * 20 ** random()))),
    requests: [...inside, ...outside],
  }
}

export const bots = (): (Trial & { source: string; size: number })[] =>
  tuning.flatMap(([source, trial]) =>
    [1, 2, 5, 10, 20, 40, 60]
      // Enough intents must be left over to be the outsiders.
      .filter((size) => size <= 0.8 * intentsOf(trial.examples).length)
      .flatMap((size) =>
        Array.from({ length: size < 10 ? 12 : size < 40 ? 5 : 2 }, () => ({
          source,
          size,
          ...botOf(trial, size, !source.endsWith('-es')),
        })),
      ),
  )

/** The local model of this name, if one is named. Trials share their sentences, so it embeds each only once. */
export function embedderFor(model: string | undefined): Embedder | undefined {
  if (!model) return undefined
  const embedder = localEmbedder({ model })
  const known = new Map<string, Float32Array | undefined>()
  const embed: Embedder = async (texts) => {
    const missing = texts.filter((text) => !known.has(text))
    for (const [at, vector] of (await embedder(missing)).entries()) known.set(missing[at] as string, vector)
    return texts.map((text) => known.get(text) as Float32Array)
  }
  return Object.assign(embed, embedder)
}
