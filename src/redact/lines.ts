// Reads a text line by line, for values whose label stands on an earlier line: in a table, or in a block of YAML.
import type { Span } from '../base/span.ts'
import type { Labels } from './labels.ts'
import type { SpanScanner } from './rule.ts'
import { LONGEST_HEADING, mayBeHeading, Tables } from './tables.ts'
import { mayOpenBlock, YamlBlocks } from './yaml-blocks.ts'

function indexOrEnd(text: string, sign: string, from: number): number {
  const found = text.indexOf(sign, from)
  return found < 0 ? text.length : found
}

/** A stream is held for one line at a time, and only under a label that announces a value. */
export class LineScanner implements SpanScanner {
  readonly #tables: Tables
  readonly #blocks: YamlBlocks
  /** The line so far, where it starts, and how far the text has been read. */
  #line = ''
  #lineStart = 0
  #place = 0
  /** Since the last line with text. LF, CR LF, CR CR LF and CR each end just one line. */
  #feeds = 0
  #returns = 0

  constructor(labels: Labels) {
    this.#tables = new Tables(labels)
    this.#blocks = new YamlBlocks(labels)
  }

  scan(text: string, offset: number, last: boolean, spans: Span[]): number {
    // Each sign is searched for again only once it is passed, so a text that lacks one stays linear.
    let feed = -1
    let carriageReturn = -1
    let comment = -1
    for (let at = this.#place - offset; ; ) {
      if (feed < at) feed = indexOrEnd(text, '\n', at)
      if (carriageReturn < at) carriageReturn = indexOrEnd(text, '\r', at)
      const end = Math.min(feed, carriageReturn)
      if (comment < at) comment = indexOrEnd(text, '#', at)
      const isWhole = end < text.length && this.#line === ''
      if (isWhole && end > at) this.#readLine(text, at, end, comment < end, spans)
      else if (this.#isLineKept) this.#line += text.slice(at, end)
      if (end === text.length) break
      this.#endLine(spans)
      if (end === feed) this.#feeds++
      else this.#returns++
      at = end + 1
      this.#lineStart = offset + at
    }
    this.#place = offset + text.length
    if (last) this.#endLine(spans)
    return !last && this.#isUnderLabel ? this.#lineStart : this.#place
  }

  get #isUnderLabel(): boolean {
    return this.#tables.isOpen || this.#blocks.isOpen
  }

  get #isLineKept(): boolean {
    return this.#line.length <= LONGEST_HEADING || this.#isUnderLabel
  }

  #endLine(spans: Span[]): void {
    if (this.#line === '') return
    this.#readLine(this.#line, 0, this.#line.length, this.#line.includes('#'), spans)
    this.#line = ''
  }

  /** Most lines are ruled out where they stand, which spares cutting them out of the text. */
  #readLine(text: string, start: number, end: number, hasComment: boolean, spans: Span[]): void {
    if (end - start <= LONGEST_HEADING || this.#isUnderLabel) {
      const mayOpenTable = mayBeHeading(text, start, end)
      const afterBlank = (this.#feeds || this.#returns) > 1
      if (mayOpenTable || this.#tables.isOpen)
        this.#tables.read(text.slice(start, end), this.#lineStart, afterBlank, mayOpenTable, spans)
      if (hasComment || this.#blocks.isOpen || mayOpenBlock(text, start, end))
        this.#blocks.read(text.slice(start, end), this.#lineStart, spans)
    }
    this.#feeds = this.#returns = 0
  }
}
