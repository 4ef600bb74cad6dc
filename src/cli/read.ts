// `doorward read`: finds the JSON or the tool calls in a model's reply.
import type { Command } from 'commander'
import type { Json } from '../base/json.ts'
import { type CallsReading, readCalls } from '../reply/calls.ts'
import { type JsonReading, readJson } from '../reply/json.ts'
import { answerLines, type BatchFlags, batchCommand, stringField } from './common/batch.ts'
import { commaList } from './common/flags.ts'
import { badInput, textOf } from './common/input.ts'
import { EXIT, examples, printJson, warn } from './common/output.ts'

interface Flags extends BatchFlags {
  readonly tools?: string[]
}

function read(text: string, tools: Json | undefined): JsonReading | CallsReading {
  if (tools === undefined) return readJson(text)
  if (Array.isArray(tools) && tools.every((tool) => typeof tool === 'string')) return readCalls(text, tools)
  throw badInput('"tools" must be a list of names, such as ["read_note"].')
}

function answerOf(found: JsonReading | CallsReading): object {
  if ('calls' in found) return { ...found, calls: found.calls.map(({ untyped, ...call }) => call) }
  if (!('refused' in found)) return found
  const { code, message, forModel } = found.refused
  return { refused: code, message, forModel }
}

async function run(argument: string | undefined, flags: Flags): Promise<void> {
  if (flags.jsonl)
    return answerLines(argument, flags, (line) => answerOf(read(stringField(line, 'text'), line.tools ?? flags.tools)))
  const found = read(await textOf(argument, flags.file), flags.tools)
  if ('refused' in found) process.exitCode = EXIT.deny
  if (flags.json) return printJson(answerOf(found))
  if ('refused' in found) return warn(`refused (${found.refused.code}): ${found.refused.message}`)
  await printJson('calls' in found ? found.calls : found.value, 2)
}

export function define(program: Command): void {
  batchCommand(program, 'read', '{text, tools?}')
    .summary("find the JSON or the tool calls in a model's reply")
    .description(
      "Prints the JSON, or the tool calls, in a model's reply. A cut-off or ambiguous one is refused (exit 2).",
    )
    .argument('[text]', 'the reply (with --jsonl, a file)')
    .option('--tools <names>', 'read tool calls; the tools that exist, with commas between', commaList)
    .option('--json', 'print the answer as --jsonl would')
    .addHelpText(
      'after',
      examples(
        `doorward read "Sure! {'mood': 'happy',}"`,
        'doorward read --tools read_note,delete_note --file reply.txt',
        'doorward read --jsonl < replies.jsonl',
      ),
    )
    .action(run)
}
