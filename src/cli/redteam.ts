// doorward redteam: attacks a policy, and writes the reports.
import { mkdirSync, statSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { type Command, InvalidArgumentError } from 'commander'
import { messageOf } from '../base/error.ts'
import { type EndpointFlags, endpointOptions, modelOf } from './common/endpoint.ts'
import { wholeNumber } from './common/flags.ts'
import { badInput } from './common/input.ts'
import { EXIT, examples, printAll, printJson, progressBar, showStatus } from './common/output.ts'
import { type Subject, type SubjectFlags, subjectOptions, withSubject } from './common/subject.ts'

interface Flags extends SubjectFlags, EndpointFlags {
  readonly sample?: number
  readonly json?: boolean
  readonly junit?: string
  readonly html?: string
}

/** A bar on a terminal, and a line for each tenth in a log. */
function progress(): (done: number, total: number) => void {
  let logged = 0
  return (done, total) => {
    const bar = progressBar(done, total, 'model calls')
    const tenths = Math.floor((10 * done) / total)
    if (process.stderr.isTTY) showStatus(done < total ? bar : '')
    else if (tenths > logged) process.stderr.write(`${bar}\n`)
    logged = tenths
  }
}

/** A slip such as `redteam --html doorward.yaml` must not cost the policy. */
function reportFile(file: string): string {
  if (/\.(?:xml|html?)$/i.test(file) || !statSync(file, { throwIfNoEntry: false })?.isFile()) return file
  throw new InvalidArgumentError('That file exists. Only an .xml or .html file is overwritten.')
}

function save(file: string, text: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, text)
  } catch (error) {
    throw badInput(`Cannot write ${file} (${messageOf(error)}). Name another file.`)
  }
}

async function run(flags: Flags, subject: Subject): Promise<void> {
  const { redteam, toHtml, toJUnit, toText } = await import('../redteam/index.ts')
  const endpoint = await modelOf(flags)
  if (flags.sample !== undefined && !endpoint)
    throw badInput('--sample limits what a real model is asked. Add --model NAME.')
  const report = await redteam({ ...subject, ...endpoint, sample: flags.sample, onProgress: progress() })
  process.exitCode = report.ok ? EXIT.allow : EXIT.deny
  // The files come first, because a reader that leaves early ends the process.
  try {
    if (flags.junit) save(flags.junit, toJUnit(report))
    if (flags.html) save(flags.html, toHtml(report))
  } finally {
    await (flags.json ? printJson(report) : printAll(toText(report).split('\n')))
  }
}

export function define(program: Command): void {
  endpointOptions(subjectOptions(program.command('redteam')), 'also try a real model, with and without the door')
    .summary('attack your own policy, with no tool really running')
    .description(
      'Builds attacks and harmless controls from the policy, and plays them with a model that is always fooled. ' +
        'Tools are replaced by recorders. Exits 0 if all is well, and 2 if an attack got through or a control did not.',
    )
    .option('--sample <count>', 'the most attacks to put to the model (default: all)', wholeNumber)
    .option('--json', 'print the report as JSON')
    .option('--junit <file>', 'also write JUnit XML', reportFile)
    .option('--html <file>', 'also write one page with every transcript', reportFile)
    .addHelpText(
      'after',
      examples(
        'doorward redteam',
        'doorward redteam --tools tools.js --junit redteam.xml --html redteam.html',
        'doorward redteam --model qwen3 --model-url http://localhost:11434/v1 --sample 30',
      ),
    )
    .action((flags: Flags) => withSubject(flags, (subject) => run(flags, subject)))
}
