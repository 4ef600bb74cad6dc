// What the batch commands share: one input, or with --jsonl one JSON object a line in and one a line out.
import type { Command } from 'commander'
import { messageOf } from '../../base/error.ts'
import type { JsonObject } from '../../base/json.ts'
import { badInput, linesOf, objectOf } from './input.ts'
import { printJson } from './output.ts'

export interface BatchFlags {
  readonly file?: string
  readonly jsonl?: boolean
}

export function batchCommand(program: Command, name: string, lineIn: string): Command {
  return program
    .command(name)
    .option('-f, --file <path>', 'take the input from a file instead of an argument or standard input')
    .option('--jsonl', `answer each line of ${lineIn} with one line of JSON`)
}

/** Answers each line as it arrives. In this mode a command's argument names the file. */
export async function answerLines(
  argument: string | undefined,
  { file }: BatchFlags,
  answer: (line: JsonObject) => object | Promise<object>,
): Promise<void> {
  if (argument !== undefined && file !== undefined) throw badInput('Two files are named. Give one.')
  for await (const line of linesOf(file ?? argument)) {
    let answered: object
    try {
      if (typeof line !== 'string') throw line
      if (!line.startsWith('{')) throw badInput('The line is not a JSON object. Write one whole object a line.')
      answered = await answer(objectOf(line, 'The line'))
    } catch (error) {
      answered = { error: messageOf(error) }
    }
    await printJson(answered)
  }
}

export function stringField(line: JsonObject, name: string): string {
  const value = line[name]
  if (typeof value === 'string') return value
  throw badInput(`The input needs "${name}", a string.`)
}
