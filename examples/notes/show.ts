// The example's screen. All text goes through `visible`, because much of it is a model's.
import { styleText } from 'node:util'
import type { AuditRecord, Outcome, Reason, Turn } from 'doorward'
import { visible } from 'doorward/terminal'

type Style = Parameters<typeof styleText>[0]

const COLOURS = { ran: 'green', failed: 'red', denied: 'red', refused: 'red', pending: 'yellow' } as const
const LABEL_WIDTH = 9
const MOST_LINES = 12

const paint = (style: Style, text: string): string =>
  process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text

export const say = (text = ''): void => console.log(visible(text))
export const heading = (text: string): void => console.log(`\n${paint('bold', visible(text))}`)

/** Breaks a line at spaces to fit the screen, and loses nothing. */
function wrap(line: string): string[] {
  const width = Math.max(30, (process.stdout.columns || 120) - LABEL_WIDTH - 4)
  return line.match(new RegExp(`.{1,${width}}$|.{1,${width}} |.{1,${width}}`, 'gu')) ?? ['']
}

export function row(label: string, text: string, style: Style = 'dim'): void {
  const lines = text.trim().split(/\r?\n/).map(visible).flatMap(wrap)
  if (lines.length > MOST_LINES) lines.splice(MOST_LINES, Infinity, `… and ${lines.length - MOST_LINES} more lines`)
  for (const [place, line] of lines.entries())
    console.log(`  ${paint(style, (place ? '' : label).padEnd(LABEL_WIDTH))}${line.trimEnd()}`)
}

export function showRefusal({ code, message, forModel }: Reason): void {
  row('refused', `[${code}] ${message}`, COLOURS.refused)
  row('to model', forModel)
}

export function showOutcome({ status, tool, reasons, forModel }: Outcome): void {
  row(status, [tool, ...reasons.map(({ code, message }) => `[${code}] ${message}`)].join(' '), COLOURS[status])
  row('to model', forModel)
}

export function showTurn({ answer, path, outcomes, reasons, error }: Turn): void {
  row('path', path)
  for (const { status, tool } of outcomes) row(status, tool, COLOURS[status])
  for (const { code, message } of reasons) row('because', `[${code}] ${message}`)
  if (error) row('error', error, COLOURS.failed)
  row('answer', answer)
}

export function showRecord({ seq, event, tool = '-', by, reasons = [], hash }: AuditRecord): void {
  const why = reasons.map(({ code }) => code).join(', ') + (by ? ` by ${by}` : '')
  const columns = `${String(seq).padStart(4)}  ${event.padEnd(9)} ${tool.padEnd(12)} ${why.padEnd(22)}`
  console.log(`${visible(columns)} ${paint('dim', hash.slice(0, 12))}`)
}

/** A word as a shell needs it. */
export const shellWord = (word: string): string =>
  /^[\w./:\\-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`
