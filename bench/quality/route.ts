// Usage: npx tsx bench/quality/route.ts DATA_FOLDER [test|dev|bots]...
// test: the published splits. dev: the same measures with no test row, for tuning. bots: small, uneven example sets.
import { type Classification, type Example, learn } from '../../src/route/classifier/index.ts'
import { loadSets } from '../data.ts'
import { intentsOf, bots as makeBots, some, type Trial, train, tuning } from '../trials.ts'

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
    const bots = makeBots().map((bot) => ({ ...bot, answers: run(bot) }))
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
