// Text from an argument, a file or standard input.
import { isUtf8 } from 'node:buffer'
import { createReadStream, existsSync } from 'node:fs'
import { DoorwardError, messageOf } from '../../base/error.ts'
import { type JsonObject, MAX_LENGTH } from '../../base/json.ts'
import { readArguments } from '../../reply/json.ts'
import { causeOf } from '../../reply/refusal.ts'
import { warn } from './output.ts'

/** A line of input, or the reason why it cannot be read. */
export type InputLine = string | DoorwardError

/** Room for the longest reply in any script. */
const MOST_BYTES = 4 * MAX_LENGTH
const NEWLINE = 0x0a
const RETURN = 0x0d

export const badInput = (message: string): DoorwardError => new DoorwardError('bad-input', message)

const tooLarge = (subject: string): DoorwardError =>
  badInput(`${subject} is larger than ${MOST_BYTES >> 20} MB. Send less at a time.`)
const notText = (subject: string): DoorwardError => badInput(`${subject} is not UTF-8 text. Save it as UTF-8.`)

async function* chunksOf(file = '-'): AsyncGenerator<Buffer> {
  if (file === '-' && process.stdin.isTTY) warn('Type or paste the input, then press Ctrl-D on an empty line.')
  try {
    yield* file === '-' ? process.stdin : createReadStream(file)
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    if (code === 'ENOENT') throw badInput(`There is no file ${file}. Check the path.`)
    if (code === 'EISDIR') throw badInput(`${file} is a folder. Name a file.`)
    throw badInput(`Cannot read ${file} (${messageOf(error)}). Check the path.`)
  }
}

/** The argument if there is one, else all of the file or of standard input. */
export async function textOf(argument: string | undefined, file: string | undefined): Promise<string> {
  if (argument !== undefined && argument !== '-') {
    if (file !== undefined) throw badInput('The input is given both as an argument and with --file. Give one.')
    // A file of that name is not opened, because the argument may have been written by a model.
    if (existsSync(argument)) warn('The argument is read as text. To read the file of that name, use --file.')
    return argument
  }
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of chunksOf(file)) {
    size += chunk.length
    if (size > MOST_BYTES) throw tooLarge(file ?? 'The input')
    chunks.push(chunk)
  }
  const bytes = Buffer.concat(chunks)
  if (!isUtf8(bytes)) throw notText(file ?? 'The input')
  return new TextDecoder().decode(bytes)
}

/** A line that ends in a carriage return is then like any other, and CRLF only adds a blank one. */
function turnReturnsToNewlines(chunk: Buffer): void {
  for (let at = chunk.indexOf(RETURN); at >= 0; at = chunk.indexOf(RETURN, at + 1)) chunk[at] = NEWLINE
}

/** The trimmed lines that are not blank, in groups as they arrive. It never holds more than the limit of one line. */
export async function* lineGroupsOf(file: string | undefined): AsyncGenerator<InputLine[]> {
  let lines: InputLine[] = []
  let parts: Buffer[] = []
  let size = 0

  function add(part: Buffer): void {
    if (size > MOST_BYTES) return
    size += part.length
    parts.push(part)
    if (size <= MOST_BYTES) return
    // The error is given at once, because the line may never end.
    lines.push(tooLarge('A line'))
    parts = []
  }

  function endLine(): void {
    const bytes = parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts)
    // Trimming also removes a byte-order mark.
    const line = isUtf8(bytes) ? bytes.toString().trim() : notText('A line')
    if (line) lines.push(line)
    parts = []
    size = 0
  }

  /** Lines within one chunk, which is far below the limit. They are decoded together unless one of them is not text. */
  function addWholeLines(bytes: Buffer): void {
    if (isUtf8(bytes)) {
      for (const line of bytes.toString().split('\n')) if (line.trim()) lines.push(line.trim())
      return
    }
    for (let start = 0, end = bytes.indexOf(NEWLINE); end >= 0; start = end + 1, end = bytes.indexOf(NEWLINE, start)) {
      add(bytes.subarray(start, end))
      endLine()
    }
  }

  for await (const chunk of chunksOf(file)) {
    turnReturnsToNewlines(chunk)
    const [first, last] = [chunk.indexOf(NEWLINE), chunk.lastIndexOf(NEWLINE)]
    if (first >= 0) {
      add(chunk.subarray(0, first))
      endLine()
      addWholeLines(chunk.subarray(first + 1, last + 1))
    }
    add(chunk.subarray(last + 1))
    yield lines
    lines = []
  }
  endLine()
  yield lines
}

export async function* linesOf(file: string | undefined): AsyncGenerator<InputLine> {
  for await (const lines of lineGroupsOf(file)) yield* lines
}

/** Not JSON.parse, which silently drops a repeated key and rounds a long number. */
export function objectOf(text: string, subject: string): JsonObject {
  const read = readArguments(text)
  if ('value' in read) return read.value
  const { code } = read.refused
  if (code === 'not-an-object' || code === 'invalid-json' || code === 'no-json')
    throw badInput(`${subject} is not a JSON object. Write it as {"name": "value"}.`)
  throw badInput(`${subject} ${causeOf(read.refused)}. Correct it and try again.`)
}
