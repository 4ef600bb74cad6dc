// All that the commands write goes through here, so nothing that a model wrote can steer the terminal.
import { once } from 'node:events'
import { visible } from '../../base/visible.ts'

export const EXIT = { allow: 0, broken: 1, deny: 2, ask: 3 } as const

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

export function printJson(value: unknown, indent?: number): Promise<void> {
  return printAll(JSON.stringify(value, null, indent).split('\n'))
}

export function warn(message: string): void {
  process.stderr.write(`doorward: ${message.split('\n').map(visible).join('\n')}\n`)
}

export const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? '' : 's'}`

/** The closing part of a command's help. */
export const examples = (...lines: readonly string[]): string => `\nExamples:\n  ${lines.join('\n  ')}`
