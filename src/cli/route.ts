// doorward route: the classifier alone, on a file of examples.
import type { Command } from 'commander'
import { checkModel } from '../models/local/catalog.ts'
import { localEmbedder } from '../models/local/index.ts'
import { faultOf } from '../route/classifier/examples.ts'
import { type Classification, type Classifier, type Example, learn, learnCached } from '../route/classifier/index.ts'
import { learnWithEmbedder, type SemanticClassifier } from '../route/semantic.ts'
import { answerLines, type BatchFlags, batchCommand, stringField } from './common/batch.ts'
import { badInput, textOf } from './common/input.ts'
import { EXIT, examples, print, printJson } from './common/output.ts'
import { normalized, readRows } from './common/rows.ts'

interface Flags extends BatchFlags {
  readonly examples: string
  readonly cache?: string
  readonly model?: string
  readonly threshold?: number
}

/** A blank cell is not taken for null: it is as likely to be a forgotten label. */
function intentOf(cell: unknown): unknown {
  if (typeof cell !== 'string' && typeof cell !== 'number') return cell
  return normalized(cell) === 'null' ? null : String(cell).trim()
}

async function readExamples(file: string): Promise<Example[]> {
  const spellings = new Map<string, { intent: unknown; place: string }>()
  return (await readRows(file, ['text', 'intent'])).map(([place, { text, intent: cell }]) => {
    const intent = intentOf(cell)
    const fault = faultOf({ text, intent })
    if (fault) throw badInput(`${place} of the examples ${fault}`)
    const key = normalized(intent).normalize('NFKC').replace(/\.$/, '')
    const first = spellings.get(key) ?? { intent, place }
    if (first.intent !== intent)
      throw badInput(`${place} and ${first.place.toLowerCase()} spell one intent in two ways. Pick one.`)
    spellings.set(key, first)
    return { text, intent } as Example
  })
}

function describe({ intent, best, confidence, suggestions }: Classification): string {
  const sure = `confidence ${confidence.toFixed(2)}`
  if (intent !== null) return `${intent} (${sure})`
  if (suggestions.length > 0) return `Not sure (${sure}). Did you mean ${suggestions.join(' or ')}?`
  return `No intent fits. The nearest is ${best} (${sure}).`
}

async function classifierFor({ examples, model, cache, threshold }: Flags): Promise<Classifier | SemanticClassifier> {
  const known = await readExamples(examples)
  if (model === undefined)
    return cache === undefined ? learn(known, { threshold }) : learnCached(known, cache, { threshold })
  checkModel(model, 'router')
  return learnWithEmbedder(known, localEmbedder({ model }), { threshold, cache })
}

async function run(argument: string | undefined, flags: Flags): Promise<void> {
  const { classify } = await classifierFor(flags)
  if (flags.jsonl) return answerLines(argument, flags, (line) => classify(stringField(line, 'text')))
  const answer = await classify(await textOf(argument, flags.file))
  if (answer.intent === null) process.exitCode = EXIT.deny
  await (flags.json ? printJson(answer) : print(describe(answer)))
}

export function define(program: Command): void {
  batchCommand(program, 'route', '{text}')
    .summary('recognise the intent of a request, or abstain')
    .description('Learns intents from example sentences and names the one a request has. Exits with 2 if it abstains.')
    .argument('[text]', 'the request (with --jsonl, a file)')
    .requiredOption('--examples <path>', 'JSON lines of {text, intent}, or CSV with those two columns')
    .option('--model <name>', 'also compare meanings, with this local model or folder (see "doorward models")')
    .option('--cache <path>', 'keep what was learned in this file, for a quicker start')
    .option(
      '--threshold <confidence>',
      'answer from this confidence up (default: worked out from the examples)',
      Number,
    )
    .option('--json', 'print the answer as JSON')
    .addHelpText(
      'after',
      examples(
        'doorward route --examples intents.csv "wat time is it"',
        'doorward route --examples intents.csv --model all-MiniLM-L6-v2 "any news on my shipment?"',
        'doorward route --examples intents.jsonl --cache .doorward/intents --jsonl < requests.jsonl',
      ),
    )
    .action(run)
}
