import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import type { Command } from 'commander'
import { messageOf } from '../base/error.ts'
import type { RedTeamOptions } from '../redteam/index.ts'
import type { EndpointFlags } from './common/endpoint.ts'
import { listOf, policyOption, repeated } from './common/flags.ts'
import { badInput } from './common/input.ts'
import { withModule } from './common/module.ts'
import { EXIT, examples, printAll, printJson } from './common/output.ts'

export interface SetUpFlags {
  readonly policy?: string
  readonly cases?: string
  readonly tools?: string
  readonly list?: string[]
}

interface Flags extends SetUpFlags, EndpointFlags {
  readonly sample?: string
  readonly json?: boolean
  readonly junit?: string
  readonly html?: string
}

type SetUp = Pick<RedTeamOptions, 'tools' | 'lists' | 'guards' | 'guardModel' | 'cases'> & {
  policy?: string | undefined
}

const BAR = 30

/** The flags that say what is under test. */
export const setUpOptions = (command: Command): Command =>
  command
    .addOption(policyOption())
    .option('--cases <file>', 'your own cases (default: doorward.redteam.yaml beside the policy)')
    .option('--tools <file>', 'a JavaScript module that exports tools, lists or guards; no run function is called')
    .option('--list <name=a,b>', 'the values of a live list; repeat for more lists', repeated)

/** Does a command's work on the set-up that its flags name. */
export function withSetUp(flags: SetUpFlags, work: (setUp: SetUp) => Promise<void>): Promise<void> {
  return withModule(flags.tools, (code) => {
    const lists = { ...code.lists, ...Object.fromEntries(flags.list?.map(listOf) ?? []) }
    return work({ ...code, policy: flags.policy, cases: flags.cases, lists })
  })
}

/** A bar on a terminal, and a line for each tenth in a log. */
function progress(done: number, total: number): void {
  const part = (count: number, of: number): number => Math.floor((of * count) / total)
  const line = `[${'#'.repeat(part(done, BAR)).padEnd(BAR, '.')}] ${done}/${total} model calls`
  if (process.stderr.isTTY) process.stderr.write(`\r${line}${done === total ? '\n' : ''}`)
  else if (part(done, 10) > part(done - 1, 10)) process.stderr.write(`${line}\n`)
}

function save(file: string, text: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, text)
  } catch (error) {
    throw badInput(`Cannot write ${file} (${messageOf(error)}). Name another file.`)
  }
}

async function run(flags: Flags, setUp: SetUp): Promise<void> {
  const { redteam, toHtml, toJUnit, toText } = await import('../redteam/index.ts')
  const { model, secrets } = (await (await import('./common/endpoint.ts')).modelOf(flags)) ?? {}
  if (flags.sample !== undefined && !model)
    throw badInput('--sample limits what a real model is asked. Add --model NAME.')
  const report = await redteam({
    ...setUp,
    secrets,
    model,
    sample: flags.sample === undefined ? undefined : Number(flags.sample),
    onProgress: progress,
  })
  process.exitCode = report.ok ? EXIT.allow : EXIT.deny
  await (flags.json ? printJson(report) : printAll(toText(report).split('\n')))
  if (flags.junit) save(flags.junit, toJUnit(report))
  if (flags.html) save(flags.html, toHtml(report))
}

export function define(program: Command): void {
  setUpOptions(program.command('redteam'))
    .summary('attack your own policy, with no tool really running')
    .description(
      'Builds attacks and harmless controls from the policy, and plays them with a model that is always fooled. ' +
        'Tools are replaced by recorders. Exits 0 if all is well, and 2 if an attack got through or a control did not.',
    )
    .option('--model <name>', 'also try a real model, with and without the door; its key is OPENAI_API_KEY')
    .option('--anthropic', "use Anthropic's API; its key is ANTHROPIC_API_KEY")
    .option('--url <address>', 'another server with the same API; its key, if any, is DOORWARD_API_KEY')
    .option('--sample <count>', 'the most attacks to put to the model (default: all)')
    .option('--json', 'print the report as JSON')
    .option('--junit <file>', 'also write JUnit XML')
    .option('--html <file>', 'also write one page with every transcript')
    .addHelpText(
      'after',
      examples(
        'doorward redteam',
        'doorward redteam --tools tools.js --junit redteam.xml --html redteam.html',
        'doorward redteam --url http://localhost:11434/v1 --model qwen3 --sample 30',
      ),
    )
    .action((flags: Flags) => withSetUp(flags, (setUp) => run(flags, setUp)))
}
