// In CSV and Markdown tables, a heading is the cue for each cell below it. A table may stand in the middle of other
// text, and may itself be untidy, so each line is judged: is it a row, a line between rows, or past the table's end?
import type { Span } from '../base/span.ts'
import { type Cell, parseRow } from './cells.ts'
import { characterAt, LOWER, signSet, UPPER, unitAt } from './characters.ts'
import { type Column, columnUnder } from './column.ts'
import { clarify, type Labels } from './labels.ts'
import { here } from './pattern.ts'

const TITLE_CHARACTER = String.raw`[^\s,;|"=:@(){}[\]<>\x60]`
const REMARK = String.raw`\([^,;\t|()]{1,40}\)`
const TITLE_WORD = `(?:${TITLE_CHARACTER}{1,60}(?!${TITLE_CHARACTER})(?:${REMARK}${TITLE_CHARACTER}{0,20})?|${REMARK}):?`
const title = (words: number): string => `(?:"[^"]{0,200}"|${TITLE_WORD}(?: ${TITLE_WORD}){0,${words - 1}})`
/** Titles with a separator between. Prose also has a space after each comma, so such titles must be short or many. */
const HEADING = here`(?:
  (?:${title(8)} *)?([,;\t|])${title(8)} *(?:\1(?:${title(8)} *)?)*$|
  (?:${title(3)})? *([,;|]) +${title(3)}(?: *\2(?: *${title(3)})?)* *$(?<!!)|
  ${title(8)} *([,;|])(?: +${title(8)} *\3){3,} +${title(8)} *$)|
  \|.*\| *$`
const RULER = /^[ :|+-]+$/
/** Tabs are an indent only if they part no cells. */
const INDENT = /^ +|^\t+(?!.*\t)/
/** The lines with which database clients draw their tables. */
const ANY_DRAWN = /[\u2500-\u257f]/
const DRAWN = new RegExp(ANY_DRAWN, 'g')
const undrawn = (sign: string): string => ('│┃║'.includes(sign) ? '|' : '-')
const FENCE = /^\s*(?:```|~~~)/
/** Ends as a sentence or a line of code does, or holds an assignment. */
const PROSE_OR_CODE = /(?: \S+ \p{L}+[.?!]|[:{(]|\);?)$| =>? /u

const UNQUOTED = String.raw`[^"=@(){}[\]<>\x60\r\n]*`
/** Outside its quotes and remarks, a heading has none of the signs of code or JSON. Far quicker than `HEADING`. */
const NO_CODE = here`[ \t]*[|│┃║]|
  ${UNQUOTED}(?:(?:"[^"\r\n]{0,200}"(?![^ ,;\t|│┃║\r\n])|\([^,;\t|()\r\n]{1,40}\))${UNQUOTED})*(?![^\r\n])`
const SEPARATOR = /[,;\t|]/

const FIRST_SIGNS = signSet('"#_,;|\t')
const CODE_ENDINGS = signSet('{}[](=>')
const INDENTED_CODE_ENDINGS = signSet('{}[](=>,;')

/** A longer line is no heading and no key. Under a heading or a key, a line may have any length. */
export const LONGEST_HEADING = 16_384

/** Rules out most lines of code, data and logs, without cutting them out of the text. */
export function mayBeHeading(text: string, lineStart: number, lineEnd: number): boolean {
  const last = unitAt(text, lineEnd - 1)
  const endings = unitAt(text, lineStart) === 0x20 ? INDENTED_CODE_ENDINGS : CODE_ENDINGS
  if (endings[last] === 1) return false
  let start = lineStart
  while (start < lineEnd - 1 && unitAt(text, start) === 0x20) start++
  const unit = unitAt(text, start)
  const startsTitle = unit > 0x7f || (characterAt(text, start) & (LOWER | UPPER)) !== 0 || FIRST_SIGNS[unit] === 1
  if (!startsTitle || lineEnd - lineStart > LONGEST_HEADING) return false
  const isSentence = last === 0x2e && text.slice(start, lineEnd).includes(', ')
  return !isSentence && NO_CODE.test(text, start)
}

/** After so many lines in a row that are no rows, a table has ended. */
const MOST_OTHER_LINES = 20
/** A quote that stays open for longer was a stray one. */
const MOST_LINES_IN_CELL = 1000
/** A line may be a heading or a row of the table above, so several tables may be open at once. */
const MOST_TABLES = 4

/** A quoted cell that goes on in the next line. `type` is set if its last line was hidden. */
interface OpenCell {
  readonly column: number
  readonly type: string | undefined
  readonly lines: number
}

class Table {
  readonly heading: string
  /** Lines since the last row. */
  otherLines = 0
  hasEnded = false
  readonly #labels: Labels
  readonly #separator: string
  /** By column: its title if that is a cue, or else nothing. */
  readonly #cues: readonly string[]
  readonly #isMarkdown: boolean
  #rows = 0
  #openCell: OpenCell | undefined

  constructor(labels: Labels, heading: string, separator: string, cues: readonly string[]) {
    this.heading = heading
    this.#labels = labels
    this.#separator = separator
    this.#cues = cues
    this.#isMarkdown = heading.trimStart().startsWith('|')
  }

  /** Hides the line's cells if it is a row. Answers whether it is certainly one, and so no heading of another table. */
  read(line: string, start: number, afterBlank: boolean, spans: Span[]): boolean {
    if (line === this.heading) {
      this.otherLines = 0
      return true
    }
    if (this.#isMarkdown) return this.#readMarkdown(line, start, afterBlank, spans)
    const { cells, isUnclosed } = parseRow(line, this.#separator)
    const isFull = cells.length === this.#cues.length
    if (this.#openCell) {
      // If the quote was a stray one, this line is a row of its own.
      if (isFull) this.#hide(cells, start, spans)
      this.#readRestOfCell(this.#openCell, line, start, spans)
      return false
    }
    const follows = !afterBlank && this.otherLines === 0
    // After a gap, another number of titles likely starts a new table, whose rows are not this one's untidy rows.
    const isOtherHeading = !follows && !isFull && !/\d/.test(line) && HEADING.test(line)
    if (!this.#isRow(line, cells.length, follows) || (isOtherHeading && cells.length > this.#cues.length)) {
      this.otherLines++
      this.hasEnded = FENCE.test(line) || this.otherLines > (this.#rows > 0 ? MOST_OTHER_LINES : 1)
      return false
    }
    const type = this.#hide(cells, start, spans)
    if (isUnclosed) this.#openCell = { column: cells.length - 1, type, lines: 1 }
    this.otherLines = isOtherHeading ? 1 : 0
    return this.#rows++ > 0 && follows && isFull && !isUnclosed
  }

  /** A full row counts anywhere. One with too few or too many cells counts only if no other text has come between. */
  #isRow(line: string, width: number, follows: boolean): boolean {
    const isFull = width === this.#cues.length
    if (follows && isFull && (this.#rows > 0 || !this.heading.includes(', '))) return true
    if (!line.includes('"') && PROSE_OR_CODE.test(line.slice(-200))) return false
    if (width === 1) return follows && (line.startsWith('"') || (this.#rows > 0 && /^[\w+(]\S*$/.test(line)))
    // Under a heading with no space after its commas, a line with one after each is text.
    if (this.#separator === ',' && !this.heading.includes(', ') && !/,\S|,$/.test(line))
      return isFull && /\d/.test(line)
    return isFull || this.otherLines === 0
  }

  #readRestOfCell({ column, type, lines }: OpenCell, line: string, start: number, spans: Span[]): void {
    const { cells, isUnclosed } = parseRow(`"${line}`, this.#separator)
    const lastType = this.#hide(cells, start - 1, spans, column, type)
    const goesOn = isUnclosed && lines < MOST_LINES_IN_CELL
    this.#openCell = goesOn ? { column: column + cells.length - 1, type: lastType, lines: lines + 1 } : undefined
  }

  #readMarkdown(line: string, start: number, afterBlank: boolean, spans: Span[]): boolean {
    this.hasEnded = afterBlank || !(RULER.test(line) || (this.#rows > 0 && line.trimStart().startsWith('|')))
    this.#rows++
    // Quotes mean nothing in Markdown, and `\|` parts no cells.
    if (!this.hasEnded)
      this.#hide(parseRow(line.replaceAll('\\|', '\\/').replaceAll('"', "'"), '|').cells, start, spans)
    return !this.hasEnded
  }

  /** `first` is the column of the first cell, and `type` that of its line before. Gives the type that hides the last. */
  #hide(cells: readonly Cell[], lineStart: number, spans: Span[], first = 0, type?: string): string | undefined {
    let lastType: string | undefined
    cells.forEach(({ text, start }, index) => {
      const cue = this.#cues[first + index]
      const span = cue ? this.#labels.findInPart(cue, text, index === 0 ? type : undefined) : undefined
      if (span)
        spans.push({ type: span.type, start: lineStart + start + span.start, end: lineStart + start + span.end })
      lastType = span?.end === text.length ? span.type : undefined
    })
    return lastType
  }
}

export class Tables {
  readonly #labels: Labels
  #open: (Table | Column)[] = []

  constructor(labels: Labels) {
    this.#labels = labels
  }

  get isOpen(): boolean {
    return this.#open.length > 0
  }

  /** `mayOpen` is what `mayBeHeading` says of the line. */
  read(written: string, start: number, afterBlank: boolean, mayOpen: boolean, spans: Span[]): void {
    const line = ANY_DRAWN.test(written) ? written.replace(DRAWN, undrawn) : written
    let isRow = false
    if (this.isOpen) {
      for (const table of this.#open) isRow = table.read(line, start, afterBlank, spans) || isRow
      if (this.#open.some((table) => table.hasEnded)) this.#open = this.#open.filter((table) => !table.hasEnded)
    }
    const table = isRow || !mayOpen ? undefined : this.#tableUnder(line, start)
    if (!table) return
    if (this.#open.length === MOST_TABLES) this.#open.sort((a, b) => a.otherLines - b.otherLines).pop()
    this.#open.push(table)
  }

  /** The table that this line opens, if it is a heading with a cue. */
  #tableUnder(line: string, start: number): Table | Column | undefined {
    const bare = line.replace(INDENT, '')
    // An indented list of names is far more often code, unless it is written as tightly as an export.
    const isCode = bare !== line && /, |'|[,;]$/.test(line)
    const heading = !isCode && SEPARATOR.test(bare) && HEADING.exec(bare)
    if (!heading) return columnUnder(this.#labels, bare, start)
    const separator = heading[1] ?? heading[2] ?? heading[3] ?? '|'
    // A remark in brackets, as in "Password (temporary)", would part the cue from its value.
    const titles = parseRow(line, separator).cells.map(({ text }) => text.replace(/(?<=\S) ?\([^()]*\)$|[:*]$/, ''))
    const cues = titles.map((text) => (this.#labels.isCue(text) ? clarify(text, titles) : ''))
    return cues.some(Boolean) ? new Table(this.#labels, line, separator, cues) : undefined
  }
}
