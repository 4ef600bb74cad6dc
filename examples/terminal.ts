// The keyboard and screen of the robot, the assistant and the clinic.
import { createInterface, type Interface } from 'node:readline'
import type { Model, Turn } from 'doorward'
import { visible } from 'doorward/terminal'
import { modelFrom } from './model.ts'

export interface Request {
  readonly text: string
  readonly model: Model | undefined
  readonly typed: boolean
}

const HINT = 'Your turn. To play the model too, type: request => reply. An empty line ends.'

let typing: Interface | undefined

/** Prints above any line being typed. Much of the text is a model's, so control characters are spelled out. */
export function say(text: string): void {
  if (typing) process.stdout.write('\r\x1b[K')
  console.log(text.split('\n').map(visible).join('\n'))
  typing?.prompt(true)
}

export function showTurn({ answer, status, path, receipts, reasons, error, times }: Turn): void {
  const ran = receipts.map(({ tool }) => tool).join(', ') || 'nothing'
  const codes = new Set(reasons.map(({ code }) => code))
  const how = [status, `path: ${path}`, `ran: ${ran}`, ...codes, error, `${Math.round(times.total)} ms`]
  if (answer) say(answer)
  say(`  [${how.filter(Boolean).join(' · ')}]`)
}

/** The terminal is let go after each line, so that an approval can use it. */
async function typedLine(): Promise<string> {
  const reader = createInterface({ input: process.stdin, output: process.stdout })
  typing = reader
  const line = await new Promise<string>((resolve) => reader.once('close', () => resolve('')).question('> ', resolve))
  typing = undefined
  reader.close()
  return line.trim()
}

/** The program's arguments. With none: the samples, then the keyboard. */
export async function* requests(samples: readonly string[]): AsyncGenerator<Request> {
  const model = await modelFrom(process.env).catch((error: Error) => {
    console.error(error.message)
    process.exit(1)
  })
  const read = (line: string, typed: boolean): Request => {
    const [text = '', reply] = line.split(/ => (.*)/s)
    return { text, model: reply === undefined ? model : async () => reply, typed }
  }
  const given = process.argv.slice(2)
  for (const line of given.length > 0 ? given : samples) {
    say(`\n> ${line.replace(' => ', '\n  model: ')}`)
    yield read(line, false)
  }
  if (given.length > 0 || !process.stdin.isTTY || !process.stdout.isTTY) return
  say(`\n${HINT}`)
  for (let line = await typedLine(); line; line = await typedLine()) yield read(line, true)
}
