// `doorward redact`: hides personal data and secrets in text.
import type { Command } from 'commander'
import type { Finder } from '../base/span.ts'
import { createRedactor, groups, type Redacted } from '../redact/index.ts'
import { answerLines, type BatchFlags, batchCommand, stringField } from './common/batch.ts'
import { commaList, policyOption } from './common/flags.ts'
import { textOf } from './common/input.ts'
import { examples, print, printJson, write } from './common/output.ts'
import { type PolicyFlags, policyIfAny } from './common/settings.ts'

interface Flags extends BatchFlags, PolicyFlags {
  readonly only?: string[]
  readonly except?: string[]
  readonly model?: string
}

const NUMBERED = /\[([A-Z]\w*_\d+)\]/g

/** In YAML a bracket opens a list, so a value that holds a placeholder needs quotes. */
async function quoteMaskedScalars(original: string, masked: string): Promise<string> {
  const { parseAllDocuments, visit } = await import('yaml')
  // Without the placeholders' brackets, it parses as the original did. A list such as [STAGE_1] is no placeholder.
  const lists = new Set(original.match(NUMBERED))
  const readable = masked.replace(NUMBERED, (written, name) => (lists.has(written) ? written : `_${name}_`))
  let quoted = ''
  let at = 0
  for (const document of parseAllDocuments(readable, { uniqueKeys: false }))
    visit(document, {
      Scalar(_, { type, range }) {
        const [start, end] = range ?? [0, 0]
        const value = masked.slice(start, end)
        if (type !== 'PLAIN' || value === readable.slice(start, end)) return
        quoted += `${masked.slice(at, start)}'${value.replaceAll("'", "''")}'`
        at = end
      },
    })
  return quoted + masked.slice(at)
}

/** The model is loaded first, so that one that is missing stops the command before it prints anything. */
async function finderOf(model: string): Promise<Finder> {
  const [{ checkModel }, { localNer }] = await Promise.all([
    import('../models/local/catalog.ts'),
    import('../models/local/index.ts'),
  ])
  checkModel(model, 'names')
  const finder = localNer({ model })
  await finder.load()
  return finder
}

async function run(argument: string | undefined, flags: Flags): Promise<void> {
  const policy = await policyIfAny(flags)
  const { only, patterns, except = [] } = policy?.redact ?? {}
  const redactor = createRedactor({ only: flags.only ?? only, patterns, except: [...except, ...(flags.except ?? [])] })
  const model = flags.model ?? policy?.models.names
  const finder = model === undefined ? undefined : await finderOf(model)
  const mask = (text: string): Redacted | Promise<Redacted> =>
    finder ? redactor.textWith(finder, text) : redactor.text(text)
  if (flags.jsonl) return answerLines(argument, flags, (line) => mask(stringField(line, 'text')))
  const original = await textOf(argument, flags.file)
  const masked = await mask(original)
  if (flags.json) return printJson(masked)
  const text = /\.ya?ml$/i.test(flags.file ?? '') ? await quoteMaskedScalars(original, masked.text) : masked.text
  // A file or a pipe gets the text as it was; a terminal gets no control characters.
  if (process.stdout.isTTY) for (const line of text.trimEnd().split(/\r?\n/)) await print(line.replaceAll('\t', '    '))
  else await write(argument === undefined || argument === '-' ? text : `${text}\n`)
}

export function define(program: Command): void {
  batchCommand(program, 'redact', '{text}')
    .summary('hide personal data and secrets in text')
    .description('Prints the text with placeholders, such as [EMAIL_1], in place of personal data and secrets.')
    .argument('[text]', 'the text (with --jsonl, a file)')
    .option(
      '--only <kinds>',
      `hide only these, with commas between: ${Object.keys(groups).join(', ')}, or a type`,
      commaList,
    )
    .option('--except <values>', 'leave these values, with commas between; * stands for any text', commaList)
    .option('--model <name>', "a local model that finds more names and places (default: the policy's models.names)")
    .addOption(policyOption())
    .option('--no-policy', "leave out the policy's settings")
    .option('--json', 'print the answer as --jsonl would')
    .addHelpText(
      'after',
      examples(
        'doorward redact "Mail ana@example.com about card 4242 4242 4242 4242"',
        'doorward redact --only secrets --file app.log > shared.log',
        'doorward redact --jsonl < prompts.jsonl',
      ),
    )
    .action(run)
}
