// Usage: npx tsx bench/quality/route.ts DATA_FOLDER [test|dev|bots|small]...
// test: the published splits. dev: the same measures with no test row, for tuning. bots: small, uneven example sets.
// small: the bots of small-bots.yaml. With MODEL set to a local model's name, the classifier uses that model.
import { type Classification, type Example, learn } from '../../src/route/classifier/index.ts'
import { learnWithEmbedder } from '../../src/route/semantic.ts'
import { loadSets } from '../data.ts'
import { embedderFor, intentsOf, bots as makeBots, some, type Trial, train, tuning } from '../trials.ts'
import { SMALL_BOTS } from './small-bots.ts'

const embedder = embedderFor(process.env.MODEL)

const share = (part: number, whole: number): string => (whole ? ((100 * part) / whole).toFixed(1) : '-')

type Answer = Classification & { readonly truth: string | null }

async function run({ examples, requests }: Trial): Promise<Answer[]> {
  await embedder?.(requests.map(({ text }) => text))
  const { classify } = embedder ? await learnWithEmbedder(examples, embedder) : learn(examples)
  return Promise.all(requests.map(async ({ text, intent: truth }) => ({ truth, ...(await classify(text)) })))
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

const PARTS: Record<string, () => Promise<void>> = {
  async test() {
    const sizes = { train, train10: loadSets<Example>('intents', 'train10') }
    for (const [source, requests] of loadSets<Example>('intents', 'test'))
      for (const [size, sets] of Object.entries(sizes)) {
        const examples = sets.get(source)
        if (examples) report(`${source}.${size}`, await run({ examples, requests }))
      }
  },
  async dev() {
    for (const [source, { examples, requests }] of tuning) {
      report(`${source}, dev`, await run({ examples, requests }))
      const ten = intentsOf(examples).flatMap((intent) => some(examples, intent, 10))
      report(`${source}, dev, 10 each`, await run({ examples: ten, requests }))
    }
  },
  async small() {
    const answers: Answer[] = []
    for (const { examples, requests, near, far, negated, vague } of SMALL_BOTS) {
      const outsiders = [...near, ...far, ...negated, ...vague].map((text) => ({ text, intent: null }))
      answers.push(...(await run({ examples, requests: [...requests, ...outsiders] })))
    }
    report('small bots', answers)
  },
  async bots() {
    const bots = await Promise.all(makeBots().map(async (bot) => ({ ...bot, answers: await run(bot) })))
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
  await PARTS[part]()
}
