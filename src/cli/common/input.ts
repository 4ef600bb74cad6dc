// Text from an argument, a file or standard input.
import { isUtf8 } from 'node:buffer'
import { createReadStream, existsSync } from 'node:fs'
import { DoorwardError, messageOf } from '../../base/error.ts'
import { type JsonObject, MAX_LENGTH } from '../../base/json.ts'
import { readArguments } from '../../reply/json.ts'
import { causeOf } from '../../reply/refusal.ts'
import { warn } from './output.ts'

/** A line of input, or the reason why it cannot be read. */
export type Line = string | DoorwardError

/** Room for the longest reply in any script. */
const MOST_BYTES = 4 * MAX_LENGTH
const NEWLINE = 0x0a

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
    // Never opened unasked: the argument may be a model's words.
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

/** Cuts bytes into trimmed lines, and drops the blank ones. It never holds more than the limit of one line. */
class LineSplitter {
  #number = 1
  /** The current line's bytes from earlier chunks, and their size. */
  #held: Buffer[] = []
  #size = 0

  /** The lines that this chunk completes. */
  split(chunk: Buffer): Line[] {
    const lines: Line[] = []
    for (let start = 0; start < chunk.length; ) {
      const newline = chunk.indexOf(NEWLINE, start)
      const end = newline < 0 ? chunk.length : newline + 1
      if (this.#size <= MOST_BYTES) {
        this.#size += end - start
        this.#held.push(chunk.subarray(start, end))
        // Said at once, because the line may never end.
        if (this.#size > MOST_BYTES) lines.push(tooLarge(`Line ${this.#number}`))
      }
      if (newline >= 0) for (const line of this.endLine()) lines.push(line)
      start = end
    }
    return lines
  }

  endLine(): Line[] {
    const parts = this.#size > MOST_BYTES ? [] : this.#held
    const bytes = parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts)
    const number = this.#number++
    this.#held = []
    this.#size = 0
    if (!isUtf8(bytes)) return [notText(`Line ${number}`)]
    // Trimming also removes a byte-order mark.
    const text = bytes.toString().trim()
    if (text.includes('\r')) return text.split('\r').flatMap((line) => line.trim() || [])
    return text ? [text] : []
  }
}

/** The lines that are not blank, in groups as they arrive. */
export async function* lineGroupsOf(file: string | undefined): AsyncGenerator<Line[]> {
  const splitter = new LineSplitter()
  for await (const chunk of chunksOf(file)) yield splitter.split(chunk)
  yield splitter.endLine()
}

export async function* linesOf(file: string | undefined): AsyncGenerator<Line> {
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
