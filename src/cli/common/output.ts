// All that the commands write goes through here, so nothing that a model wrote can steer the terminal.
import { once } from 'node:events'
import { visible } from '../../base/visible.ts'

export const EXIT = { allow: 0, broken: 1, deny: 2, ask: 3 } as const

const BAR_WIDTH = 30
const CLEAR_LINE = '\r\x1b[K'

/** Writes text as it is, and waits for a slow reader. */
export async function write(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain')
}

/** Each argument is one line: a line break inside it is spelled out, so it cannot forge another. */
export function print(...lines: readonly string[]): Promise<void> {
  return printAll(lines)
}

export function printAll(lines: readonly string[]): Promise<void> {
  return write(lines.map((line) => `${visible(line)}\n`).join(''))
}

export const jsonLine = (value: unknown): string => `${visible(JSON.stringify(value))}\n`

export function printJson(value: unknown, indent?: number): Promise<void> {
  return printAll(JSON.stringify(value, null, indent).split('\n'))
}

export function warn(message: string): void {
  process.stderr.write(`doorward: ${message.split('\n').map(visible).join('\n')}\n`)
}

export function progressBar(done: number, total: number, things: string): string {
  const filled = total ? Math.floor((BAR_WIDTH * done) / total) : BAR_WIDTH
  return `[${'#'.repeat(filled).padEnd(BAR_WIDTH, '.')}] ${done}/${total} ${things}`
}

/** Replaces the last line of a terminal's standard error, and writes nothing to a file or a pipe. */
export function showStatus(line: string): void {
  if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE + line)
}

export const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? '' : 's'}`

/** The closing part of a command's help. */
export const examples = (...lines: readonly string[]): string => `\nExamples:\n  ${lines.join('\n  ')}`
