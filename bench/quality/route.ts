// Usage: npx tsx bench/quality/route.ts DATA_FOLDER [test|dev|bots]...
// test: the published splits. dev: the same measures with no test row, for tuning. bots: small, uneven example sets.
import { type Classification, type Example, learn } from '../../src/route/classifier/index.ts'
import { loadSets } from '../data.ts'

interface Trial {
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

const intentsOf = (rows: readonly Example[]): string[] => [...new Set(rows.flatMap(({ intent }) => intent ?? []))]
const some = (rows: readonly Example[], intent: string, most: number): Example[] =>
  rows.filter((row) => row.intent === intent).slice(0, most)

const share = (part: number, whole: number): string => (whole ? ((100 * part) / whole).toFixed(1) : '-')

type Answer = Classification & { readonly truth: string | null }

function run({ examples, requests }: Trial): Answer[] {
  const classifier = learn(examples)
  return requests.map(({ text, intent: truth }) => ({ truth, ...classifier.classify(text) }))
}

function report(name: string, answers: readonly Answer[]): void {
  const inScope = answers.filter(({ truth }) => truth !== null)
  const answered = answers.filter(({ intent }) => intent !== null).length
  const right = inScope.filter(({ truth, intent }) => intent === truth).length
  const figures = [
    share(inScope.filter(({ truth, best }) => best === truth).length, inScope.length),
    share(right, inScope.length),
    share(answered - right, answered),
    share(inScope.filter(({ truth, suggestions }) => suggestions.includes(truth ?? '')).length, inScope.length),
  ]
  console.log(`| ${name} | ${figures.join(' | ')} |`)
}

const train = loadSets<Example>('intents', 'train')
const dev = loadSets<Example>('intents', 'dev')
const outOfScope = [...train.values(), ...dev.values()].flat().filter(({ intent }) => intent === null)

/** Where a source has no dev split, a slice of its training rows stands in. */
const tuning = [...train].map(([source, rows]): [string, Trial] => {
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

const PARTS: Record<string, () => void> = {
  test() {
    const sizes = { train, train10: loadSets<Example>('intents', 'train10') }
    for (const [source, requests] of loadSets<Example>('intents', 'test'))
      for (const [size, sets] of Object.entries(sizes)) {
        const examples = sets.get(source)
        if (examples) report(`${source}.${size}`, run({ examples, requests }))
      }
  },
  dev() {
    for (const [source, { examples, requests }] of tuning) {
      report(`${source}, dev`, run({ examples, requests }))
      const ten = intentsOf(examples).flatMap((intent) => some(examples, intent, 10))
      report(`${source}, dev, 10 each`, run({ examples: ten, requests }))
    }
  },
  bots() {
    const bots = tuning.flatMap(([source, trial]) =>
      [1, 2, 5, 10, 20, 40, 60]
        // Enough intents must be left over to be the outsiders.
        .filter((size) => size <= 0.8 * intentsOf(trial.examples).length)
        .flatMap((size) =>
          Array.from({ length: size < 10 ? 12 : size < 40 ? 5 : 2 }, () => ({
            source,
            size,
            answers: run(botOf(trial, size, !source.endsWith('-es'))),
          })),
        ),
    )
    for (const size of new Set(bots.map((bot) => bot.size)))
      report(
        `bots with ${size} intents`,
        bots.flatMap((bot) => (bot.size === size ? bot.answers : [])),
      )
    for (const [source] of tuning)
      report(
        `bots from ${source}`,
        bots.flatMap((bot) => (bot.source === source ? bot.answers : [])),
      )
    report(
      'all bots',
      bots.flatMap((bot) => bot.answers),
    )
  },
}

console.log('| Set | Accuracy | Served | Wrong | Suggested rightly |\n|---|---|---|---|---|')
for (const part of process.argv.length > 3 ? process.argv.slice(3) : ['test', 'bots']) {
  if (!PARTS[part]) throw new Error(`Name some of: ${Object.keys(PARTS).join(', ')}`)
  PARTS[part]()
}
