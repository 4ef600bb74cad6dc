// Text from an argument, a file or standard input.
import { createReadStream, existsSync } from 'node:fs'
import { DoorwardError, messageOf } from '../../base/error.ts'
import { type JsonObject, MAX_LENGTH } from '../../base/json.ts'
import { readArguments } from '../../reply/json.ts'
import { causeOf } from '../../reply/refusal.ts'
import { warn } from './output.ts'

/** Room for the longest reply in any script. */
const MOST_BYTES = 4 * MAX_LENGTH
const NEWLINE = 0x0a
const UTF8 = new TextDecoder('utf-8', { fatal: true })

export const badInput = (message: string): DoorwardError => new DoorwardError('bad-input', message)

async function* chunksOf(file = '-'): AsyncGenerator<Buffer> {
  if (file === '-' && process.stdin.isTTY) warn('Type or paste the input, then press Ctrl-D on an empty line.')
  try {
    yield* file === '-' ? process.stdin : createReadStream(file)
  } catch (error) {
    const missing = (error as NodeJS.ErrnoException).code === 'ENOENT'
    throw badInput(
      `${missing ? `There is no file ${file}` : `Cannot read ${file} (${messageOf(error)})`}. Check the path.`,
    )
  }
}

/** Bytes on their way to becoming one text. Past the limit they are only counted, so memory stays flat. */
class Bytes {
  readonly #parts: Buffer[] = []
  size = 0

  add(part: Buffer): void {
    this.size += part.length
    if (this.size <= MOST_BYTES) this.#parts.push(part)
  }

  decode(subject: string): string | DoorwardError {
    if (this.size > MOST_BYTES)
      return badInput(`${subject} is larger than ${MOST_BYTES >> 20} MB. Send less at a time.`)
    try {
      return UTF8.decode(Buffer.concat(this.#parts))
    } catch {
      return badInput(`${subject} is not UTF-8 text. Save it as UTF-8.`)
    }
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
  const bytes = new Bytes()
  for await (const chunk of chunksOf(file)) {
    bytes.add(chunk)
    if (bytes.size > MOST_BYTES) break
  }
  const text = bytes.decode(file ?? 'The input')
  if (typeof text !== 'string') throw text
  return text
}

/** The lines that are not blank, as they arrive. One that cannot be read is an error in its place. */
export async function* linesOf(file: string | undefined): AsyncGenerator<string | DoorwardError> {
  let bytes = new Bytes()
  let number = 0
  function* finish(): Generator<string | DoorwardError> {
    const line = bytes.decode(`Line ${++number}`)
    bytes = new Bytes()
    if (typeof line !== 'string') yield line
    else for (const part of line.split('\r')) if (part.trim()) yield part.trim()
  }
  for await (const chunk of chunksOf(file)) {
    let start = 0
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      bytes.add(chunk.subarray(start, end))
      start = end + 1
      yield* finish()
    }
    bytes.add(chunk.subarray(start))
  }
  yield* finish()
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
