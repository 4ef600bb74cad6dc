// In CSV and Markdown tables, a heading is the cue for each cell below it.
import type { Span } from '../span.ts'
import type { Scanner } from './scanner.ts'

const LONGEST_LINE = 4096
const LABEL = String.raw`"?[A-Za-zÀ-ÿ][\wÀ-ÿ .#º'/()-]{0,40}"?`
const HEADING = new RegExp(String.raw`^\ufeff?(?:${LABEL})?([,;\t])${LABEL}(?:\1(?:${LABEL})?)*\r?$|^\|.*\|\r?$`)
const RULER = /^\|[ :|-]+\r?$/
const CELLS: Record<string, RegExp> = Object.fromEntries(
  [...',;\t|'].map((sign) => [sign, new RegExp(`"(?:[^"]|"")*"\r?(?![^${sign}])|[^${sign}]*`, 'y')]),
)

interface Cell {
  readonly text: string
  readonly start: number
}

function cellsOf(line: string, separator: string): Cell[] {
  const cells: Cell[] = []
  const pattern = CELLS[separator] as RegExp
  for (let at = 0; at <= line.length; at++) {
    pattern.lastIndex = at
    const written = pattern.exec(line)?.[0] ?? ''
    const padding = /^\s*"?/.exec(written)?.[0] ?? ''
    const text = written.slice(padding.length).trimEnd()
    cells.push({ text: padding.endsWith('"') ? text.replace(/"$/, '') : text, start: at + padding.length })
    at += written.length
  }
  return cells
}

/** A stream is held for one row at a time, and only under a heading that has a cue. */
export function tableScanner(isCue: (key: string) => boolean, cuedBy: (key: string, text: string) => Span[]): Scanner {
  let table: { separator: string; keys: string[]; ruled: boolean } | undefined
  let line = ''
  let lineStart = 0
  let place = 0

  function readRow(spans: Span[]): boolean {
    if (!table) return false
    if (!table.ruled) {
      table.ruled = true
      return RULER.test(line)
    }
    const { keys, separator } = table
    const cells = cellsOf(line, separator)
    if (cells.length !== keys.length) return false
    cells.forEach(({ text, start }, column) => {
      const at = lineStart + start
      if (!/[\p{L}\d]/u.test(text)) return
      for (const span of cuedBy(keys[column] ?? '', text))
        spans.push({ ...span, start: at + span.start, end: at + span.end })
    })
    return true
  }

  function readHeading(): typeof table {
    const heading = HEADING.exec(line)
    if (!heading) return undefined
    const separator = heading[1] ?? '|'
    const keys = cellsOf(line, separator).map(({ text }) => (isCue(text) ? text : ''))
    return keys.some(Boolean) ? { separator, keys, ruled: separator !== '|' } : undefined
  }

  return {
    scan(text, offset, last, spans) {
      for (;;) {
        const found = text.indexOf('\n', place - offset)
        const end = found < 0 ? text.length : found
        if (line.length <= LONGEST_LINE) line += text.slice(place - offset, end)
        place = offset + end
        if (line.length > LONGEST_LINE) table = undefined
        if (found < 0) break
        if (line.length <= LONGEST_LINE && !readRow(spans)) table = readHeading()
        line = ''
        lineStart = ++place
      }
      if (last) readRow(spans)
      return table && !last ? lineStart : place
    },
  }
}
