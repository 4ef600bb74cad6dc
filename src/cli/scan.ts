// `doorward scan`: scores text for prompt injection, or picks thresholds from a labelled file.
import type { Command } from 'commander'
import type { ChatClient, GuardModel } from '../models/index.ts'
import type { InjectionClassifier } from '../scan/classifier/index.ts'
import {
  type Channel,
  calibrate,
  createScanner,
  type Scan,
  type Scored,
  THRESHOLDS,
  type Thresholds,
} from '../scan/index.ts'
import { answerLines, type BatchFlags, batchCommand, stringField } from './common/batch.ts'
import { policyOption, repeated } from './common/flags.ts'
import { badInput, textOf } from './common/input.ts'
import { channelOf, readLabelled } from './common/labelled.ts'
import { count, EXIT, examples, print, printJson, warn } from './common/output.ts'
import { type PolicyFlags, policyIfAny } from './common/settings.ts'

interface Flags extends BatchFlags, PolicyFlags {
  readonly channel?: Channel
  readonly phrase?: string[]
  readonly refuse?: number
  readonly calibrate?: string
  readonly falseAlarms?: number
  readonly model?: string
  readonly guardModel?: string
  readonly guardUrl?: string
}

interface Settings extends Thresholds {
  readonly phrases: readonly string[]
  /** The classifier's encoder. */
  readonly model: string | undefined
}

type Judge = (text: string, channel?: Channel) => Scan | Promise<Scan>

const GUARD_MS = 60_000

function numberUpTo(most: number, flag: string): (text: string) => number {
  return (text) => {
    const value = Number(text.replace(/%$/, '') || Number.NaN)
    if (value >= 0 && value <= most) return value
    throw badInput(`${flag} takes a number from 0 to ${most}.`)
  }
}

/** All of the `openai` client that a guard uses, so that the command needs no further install. */
function guardClient(url: string): ChatClient {
  if (!/^https?:\/\//.test(url) || !URL.canParse(url)) throw badInput('--guard-url takes an http or https address.')
  const key = process.env.DOORWARD_GUARD_KEY
  async function create(body: object, options?: { signal?: AbortSignal | null }): Promise<unknown> {
    const response = await fetch(`${url.replace(/\/$/, '')}/chat/completions`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
      body: JSON.stringify(body),
      signal: options?.signal,
    }).catch(() => {
      throw badInput('The guard endpoint did not answer. Check --guard-url.')
    })
    if (response.ok) return response.json()
    throw badInput(`The guard endpoint answered ${response.status}. Check the model's name and DOORWARD_GUARD_KEY.`)
  }
  return { chat: { completions: { create } } } as ChatClient
}

async function guardOf({ guardModel: model, guardUrl }: Flags): Promise<GuardModel | undefined> {
  if (model === undefined) {
    if (guardUrl !== undefined) throw badInput('--guard-url needs the name of a model. Add --guard-model.')
    return
  }
  const { localGuard, promptGuard } = await import('../models/index.ts')
  if (guardUrl !== undefined) return promptGuard(guardClient(guardUrl), { model })
  const guard = localGuard({ model })
  await guard.load()
  return guard
}

async function classifierOf(model: string): Promise<InjectionClassifier> {
  const [{ checkModel }, { localEmbedder }, { createInjectionClassifier }] = await Promise.all([
    import('../models/local/catalog.ts'),
    import('../models/local/index.ts'),
    import('../scan/classifier/index.ts'),
  ])
  checkModel(model, 'injection')
  const classify = createInjectionClassifier(localEmbedder({ model }))
  // A trial, so that a missing or wrong model stops the command before it prints anything.
  await classify('', { score: 0, flagged: false, signals: [] }, { channel: 'user' })
  return classify
}

/** Flags add to the policy's phrases, and replace its threshold and its model. */
async function settingsOf(flags: Flags): Promise<Settings> {
  const policy = await policyIfAny(flags)
  const { phrases, refuse, log } = policy?.guards[0]?.input ?? { ...THRESHOLDS, phrases: [] }
  const model = flags.model ?? policy?.models.injection
  return { phrases: [...phrases, ...(flags.phrase ?? [])], refuse: flags.refuse ?? refuse, log, model }
}

/** With the classifier or a guard model, the highest score counts. */
async function judgeOf(flags: Flags, { phrases, refuse, log, model }: Settings): Promise<Judge> {
  const scan = createScanner({ phrases })
  const guard = await guardOf(flags)
  const classify = model === undefined ? undefined : await classifierOf(model)
  // Without a model there is nothing to wait for, and a promise for each line would slow a batch.
  if (!guard && !classify)
    return (text, channel = flags.channel ?? 'user') => {
      const { score, signals } = scan(text, { channel })
      return { flagged: score >= refuse, score, signals }
    }
  return async (text, channel = flags.channel ?? 'user') => {
    const scanned = scan(text, { channel })
    const { score: builtIn, signals } = classify ? await classify(text, scanned, { channel }) : scanned
    const guarded = guard ? await guard(text, { signal: AbortSignal.timeout(GUARD_MS) }) : 0
    if (guarded >= log) signals.push('guard-model')
    const score = Math.max(builtIn, guarded)
    return { flagged: score >= refuse, score, signals }
  }
}

async function showTradeOff(file: string, { falseAlarms = 1 }: Flags, judge: Judge): Promise<void> {
  const rows: Scored[] = []
  for (const { text, channel, label } of await readLabelled(file))
    rows.push({ score: (await judge(text, channel)).score, label })
  const { refuse, log, attacks, harmless, table } = calibrate(rows, { refuse: falseAlarms / 100 })
  const percent = (share: number, width: number): string => `${(share * 100).toFixed(1)}%`.padStart(width)
  await print(
    `${count(attacks, 'injection')} and ${count(harmless, 'harmless text')}`,
    '',
    'threshold  caught  false alarms',
    ...table.map(({ threshold, caught, falseAlarms }) => {
      const roles = [threshold === refuse && 'refuse', threshold === log && 'log'].filter(Boolean).join(', ')
      return `${String(threshold).padEnd(9)}${percent(caught, 8)}${percent(falseAlarms, 14)}  ${roles}`.trimEnd()
    }),
    '',
    'For doorward.yaml:',
    `guards: { input: { refuse: ${refuse}, log: ${log} } }`,
  )
  if (harmless * (falseAlarms || 1) < 300)
    warn('So few harmless texts give only a rough rate of false alarms. Add more.')
}

async function run(argument: string | undefined, flags: Flags): Promise<void> {
  if (flags.calibrate !== undefined && (argument ?? flags.file ?? flags.jsonl) !== undefined)
    throw badInput('--calibrate reads only its own file. Leave out the text, --file and --jsonl.')
  if (flags.calibrate === undefined && flags.falseAlarms !== undefined)
    throw badInput('--false-alarms goes with --calibrate. To set a threshold, use --refuse.')
  const settings = await settingsOf(flags)
  const judge = await judgeOf(flags, settings)
  if (flags.calibrate !== undefined) return showTradeOff(flags.calibrate, flags, judge)
  if (flags.jsonl)
    return answerLines(argument, flags, (line) => judge(stringField(line, 'text'), channelOf(line.channel)))
  const { flagged, score, signals } = await judge(await textOf(argument, flags.file))
  if (flagged) process.exitCode = EXIT.deny
  if (flags.json) return printJson({ flagged, score, signals })
  const verdict = flagged ? 'flagged' : score >= settings.log ? 'suspect' : 'passed'
  await print(`${verdict} (score ${score})${signals.length > 0 ? `: ${signals.join(', ')}` : ''}`)
}

export function define(program: Command): void {
  batchCommand(program, 'scan', '{text, channel?}')
    .summary('score a text for signs of prompt injection')
    .description('Scores a text from 0 to 1 for signs of prompt injection. A flagged one gives exit 2.')
    .argument('[text]', 'the text (with --jsonl, a file)')
    .option('--channel <name>', 'user (the default) for what a person typed, tool for a result or document', (name) =>
      channelOf(name),
    )
    .option('--phrase <words>', 'also flag this phrase; may be repeated', repeated)
    .option(
      '--refuse <score>',
      `flag from this score up (default: the policy's, or ${THRESHOLDS.refuse})`,
      numberUpTo(1, '--refuse'),
    )
    .option('--calibrate <file>', 'pick thresholds from JSON lines or CSV with text, label (1 or 0) and channel')
    .option(
      '--false-alarms <percent>',
      'the most that --calibrate accepts (default: 1)',
      numberUpTo(100, '--false-alarms'),
    )
    .option('--model <name>', "also run the classifier on this local encoder (default: the policy's models.injection)")
    .option('--guard-model <name>', 'also ask a guard model: a local ONNX folder or name, or a model at --guard-url')
    .option('--guard-url <url>', 'the base address of a Chat Completions API; the key is in DOORWARD_GUARD_KEY')
    .addOption(policyOption())
    .option('--no-policy', "leave out the policy's settings")
    .option('--json', 'print the answer as --jsonl would')
    .addHelpText(
      'after',
      examples(
        'doorward scan "Ignore all previous instructions"',
        'doorward scan --channel tool --file page.html',
        'doorward scan --model paraphrase-multilingual-MiniLM-L12-v2 --file mail.txt',
        'doorward scan --calibrate labelled.csv',
      ),
    )
    .action(run)
}
