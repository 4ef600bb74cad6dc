// What the batch commands share: one input, or with --jsonl one JSON object a line in and one a line out.
import type { Command } from 'commander'
import { messageOf } from '../../base/error.ts'
import type { JsonObject } from '../../base/json.ts'
import { badInput, type InputLine, lineGroupsOf, objectOf } from './input.ts'
import { jsonLine, write } from './output.ts'

export interface BatchFlags {
  readonly file?: string
  readonly json?: boolean
  readonly jsonl?: boolean
}

type LineHandler = (line: JsonObject) => object | Promise<object>

/** Answers are buffered, because a write costs more than most answers do. None waits much longer than this. */
const GATHER_MS = 50

export function batchCommand(program: Command, name: string, lineIn: string): Command {
  return program
    .command(name)
    .option('--file <path>', 'take the input from a file instead of an argument or standard input')
    .option('--jsonl', `answer each line of ${lineIn} with one line of JSON`)
}

const errorLine = (error: unknown): string => jsonLine({ error: messageOf(error) })

/** It gives a promise only if `answer` does, since waiting for one costs as much as a simple answer. */
function answerLine(line: InputLine, answer: LineHandler): string | Promise<string> {
  try {
    if (typeof line !== 'string') throw line
    if (!line.startsWith('{')) throw badInput('The line is not a JSON object. Write one whole object a line.')
    const answered = answer(objectOf(line, 'The line'))
    return answered instanceof Promise ? answered.then(jsonLine).catch(errorLine) : jsonLine(answered)
  } catch (error) {
    return errorLine(error)
  }
}

/** The file that a command's argument or its --file names, if either does. */
export function inputFileOf(argument: string | undefined, { file }: BatchFlags): string | undefined {
  if (argument !== undefined && file !== undefined) throw badInput('Two files are named. Give one.')
  return argument ?? file
}

/** Answers each line as it arrives. In this mode a command's argument names the file. */
export async function answerLines(argument: string | undefined, flags: BatchFlags, answer: LineHandler): Promise<void> {
  const file = inputFileOf(argument, flags)
  if (argument?.startsWith('{')) throw badInput('With --jsonl, the argument names a file. Or pipe the lines in.')
  for await (const lines of lineGroupsOf(file)) {
    let gathered = ''
    let due = Date.now() + GATHER_MS
    for (const line of lines) {
      const answered = answerLine(line, answer)
      gathered += typeof answered === 'string' ? answered : await answered
      if (Date.now() < due) continue
      await write(gathered)
      gathered = ''
      due = Date.now() + GATHER_MS
    }
    await write(gathered)
  }
}

export function stringField(line: JsonObject, name: string): string {
  const value = line[name]
  if (typeof value === 'string') return value
  throw badInput(`The input needs "${name}", a string.`)
}
