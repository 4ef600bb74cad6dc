// As much of Markdown as the link filter needs: where a stream may be cut, and what is code.

const OPENING_FENCE = /^( {0,3})(`{3,}|~{3,})[\w+#. -]*$/
// What may hide a fence or fake one: a fence in a quote or deep in a list, an HTML block, a formula.
const UNCLEAR_BLOCK = /```|~~~|^[^a-z<]*(?:<\/?[a-z][a-z\d-]*\/?>|\$\$)/i
// The label and title of a link definition may run over several lines, and swallow a fence.
const DEFINITION = /^[^a-z[]*\[(?:\\.|[^\]\\])*(?:\\?$|\]:)/is
const LONGEST_LINK_TEXT = 200
/** It always ends with a space or the line. A dot counts only at the end of a word. */
const PLAIN_WORDS = /(?! )(?:[A-Za-z\d,'"()*#;? -]|\.(?=[ \n])){0,1000}[ \n]| {1,1000}/y
const REST_OF_LINE = /[^\r\n]{0,200}[\r\n]/y
const [LINE_FEED, RETURN, SPACE, OPEN, CLOSE, TICK, TILDE] = [0x0a, 0x0d, 0x20, 0x5b, 0x5d, 0x60, 0x7e]

/** In scripts that are written without spaces, these marks end a sentence or a clause. */
const CLAUSE_ENDS = '。，、；：！？．｡､။၊។៕།་'
const UNSPACED_LETTER = /[\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]/
/** After one of these, a renderer may read on to the next space, so the text must be judged as one piece. */
const READS_ON = /[\\<&@]|[:./]\/|\.[^./]*[/?#]|www\.|\][(:]|[a-z]:/i
/** No label of a host name is this long, so a run of letters can be let out up to its last so many. */
const LONGEST_LABEL = 64
/** Past this length a piece is not searched for a place to cut, which keeps the search linear. */
const LONGEST_CLAUSE = 256

function lastOfPlainWords(text: string, start: number): number {
  PLAIN_WORDS.lastIndex = start
  return PLAIN_WORDS.test(text) ? PLAIN_WORDS.lastIndex - 1 : start
}

const mayCutAfter = (sign: string, length: number): boolean =>
  sign > '~' && length <= LONGEST_CLAUSE && (CLAUSE_ENDS.includes(sign) || length > LONGEST_LABEL + 16)

/** How much of a piece with no space in it can be judged already. */
function endWithoutSpace(piece: string): number {
  if (READS_ON.test(piece)) return 0
  if (CLAUSE_ENDS.includes(piece.slice(-1))) return piece.length
  const end = piece.length - LONGEST_LABEL
  const isInRun = UNSPACED_LETTER.test(piece.charAt(end - 1)) && !/[!-~]/.test(piece.slice(end))
  return isInRun ? end : 0
}

/**
 * Cuts a stream into pieces that can each be judged alone: a word and the space after it, or more when an image's
 * text or a code span is open. In a script without spaces it is a clause. No piece goes past the end of a line.
 */
export class PieceSplitter {
  #held = ''
  /** The last character of the chunks before. */
  #previous = ''
  #inImage = false
  #inSpan = false
  #chunk = ''
  #at = 0
  #last = false

  /** The length of the piece that is not finished yet. */
  get waiting(): number {
    return this.#held.length
  }

  /** Takes the next chunk, once `next` has given all the pieces of the one before. */
  append(chunk: string, last: boolean): void {
    this.#previous = this.#chunk.slice(-1) || this.#previous
    this.#chunk = chunk
    this.#at = 0
    this.#last = last
  }

  /** The next piece, or '' if no more are finished. */
  next(): string {
    const chunk = this.#chunk
    let start = this.#at
    // Words with no sign in them are judged alike together or apart, and together is quicker.
    for (let i = this.#held ? start : lastOfPlainWords(chunk, start); i < chunk.length; i++) {
      const unit = chunk.charCodeAt(i)
      if (unit > SPACE && unit <= TILDE && unit !== TICK && unit !== OPEN && unit !== CLOSE) continue
      const endsLine = unit === LINE_FEED || unit === RETURN
      if (unit === TICK) this.#inSpan = !this.#inSpan
      else if (unit === OPEN && (i > 0 ? chunk[i - 1] : this.#previous) === '!') this.#inImage = true
      else if (unit === CLOSE) this.#inImage = false
      else if (endsLine) this.#inImage = this.#inSpan = false
      if (this.#inImage || this.#inSpan) continue
      const isSpace = endsLine || unit === SPACE
      const length = this.#held.length + i + 1 - start
      if (!isSpace && !mayCutAfter(chunk.charAt(i), length)) continue
      const piece = this.#held + chunk.slice(start, i + 1)
      const end = isSpace ? length : endWithoutSpace(piece)
      this.#held = end === length ? '' : piece.slice(end)
      this.#at = start = i + 1
      if (end > 0) return end === length ? piece : piece.slice(0, end)
    }
    const rest = this.#held + chunk.slice(start)
    this.#at = chunk.length
    this.#held = this.#last ? '' : rest
    return this.#last ? rest : ''
  }

  /** The rest of the line as one piece, for code that needs no judging. It is '' if the line's end is not at hand. */
  restOfLine(): string {
    REST_OF_LINE.lastIndex = this.#at
    if (this.#held || !REST_OF_LINE.test(this.#chunk)) return ''
    const start = this.#at
    this.#at = REST_OF_LINE.lastIndex
    return this.#chunk.slice(start, this.#at)
  }
}

/**
 * Tracks the text that was released, to tell what every renderer will show as code. Where renderers could differ,
 * nothing counts as code.
 */
export class BlockTracker {
  #line = ''
  #lineEnd = ''
  #indent: number | undefined
  #afterReturn = false
  #fence: { readonly indent: string; readonly marker: string } | undefined
  #isUncertain = false
  #strayTick = false
  /** A strike-through or a formula may be open in this paragraph. It could end inside a code span. */
  hasTilde = false
  hasDollar = false

  get trustsSpans(): boolean {
    return !this.#isUncertain && !this.#strayTick
  }

  /** The last words that were released on this line. */
  get lineEnd(): string {
    return this.#lineEnd.slice(-LONGEST_LINK_TEXT)
  }

  /** Until the paragraph ends, backticks may not pair up as they seem to. */
  distrustSpans(): void {
    this.#strayTick = true
  }

  /** Whether the next piece is inside a fenced block. */
  isFenced(piece: string): boolean {
    if (this.#indent === undefined && /[^ \r\n]/.test(piece)) {
      this.#indent = this.#line.length
      // A line that steps out of a list item also ends the item's block.
      if (this.#indent < (this.#fence?.indent.length ?? 0)) this.#isUncertain = true
    }
    return this.#fence !== undefined && !this.#isUncertain
  }

  /** Whether the rest of this line is certainly inside a fenced block. */
  get isInFencedLine(): boolean {
    return this.#indent !== undefined && this.#fence !== undefined && !this.#isUncertain
  }

  add(piece: string): void {
    this.hasTilde ||= !this.#fence && piece.includes('~')
    const last = piece.charCodeAt(piece.length - 1)
    const endsLine = last === LINE_FEED || last === RETURN
    this.#lineEnd = endsLine
      ? ''
      : (this.#lineEnd.length > 2 * LONGEST_LINK_TEXT ? this.lineEnd : this.#lineEnd) + piece
    const restOfBreak = this.#afterReturn && piece === '\n'
    this.#afterReturn = last === RETURN
    if (restOfBreak || this.#isUncertain) return
    if (!endsLine) {
      this.#line += piece
      return
    }
    this.#endLine(this.#line + piece.slice(0, -1))
    this.#line = ''
    this.#indent = undefined
  }

  #endLine(line: string): void {
    if (this.#fence) {
      const { indent, marker } = this.#fence
      if (!line.trimStart().startsWith(marker)) return
      this.#isUncertain = !line.startsWith(indent + marker) || /[^ ]/.test(line.slice(indent.length + marker.length))
      this.#fence = undefined
      this.#strayTick = false
      return
    }
    const opening = line.length <= 200 && OPENING_FENCE.exec(line)
    if (opening) this.#fence = { indent: opening[1] as string, marker: opening[2] as string }
    else if (UNCLEAR_BLOCK.test(line) || DEFINITION.test(line)) this.#isUncertain = true
    else if (!/[^ ]/.test(line)) this.#strayTick = this.hasTilde = this.hasDollar = false
  }
}
