// In YAML a value may stand on the lines below its key: after `|` or `>`, or just further indented.
import type { Span } from '../base/span.ts'
import { signSet, unitAt } from './characters.ts'
import type { Labels } from './labels.ts'
import { here } from './pattern.ts'

/** The indent, the key, and the sign that opens a block if there is one. A tag or an anchor may stand before the sign. */
const OPENING = here`([ -]*)["']?([\wÀ-ɏ][\wÀ-ɏ.-]{0,63})["']?:(?: +(?:(?:!![a-z]+|&\w+) +)?([|>])[\d+-]{0,2})? *(?: #.*)?$`
/** The first of two fields that name a setting and give its value. */
const SETTING_NAME = here`[ -]*(?:name|key): ["']?([\w.-]{1,64})["']? *$`
/** A field, an item of a list, a comment or code, rather than the plain value of the key above. */
const NESTED = /^[-#[{]|:(?: |$)/

/** Most lines of code, JSON and prose end in one of these, and no line that opens a block or names a setting does. */
const OTHER_ENDINGS = signSet(',;.{}()[]/*')
const OPENING_ENDINGS = signSet(':|>+- 123456789')

/** For a line with no comment. */
export const mayOpenBlock = (text: string, start: number, end: number): boolean =>
  end > start && OTHER_ENDINGS[unitAt(text, end - 1)] !== 1

interface Block {
  readonly label: string
  /** Of the key. The value's lines are indented further. */
  readonly indent: number
  /** Whether `|` or `>` opened it. Without one, the lines below may also be fields, code or prose. */
  readonly isMarked: boolean
  /** Once a line is hidden to its end, so are the lines that go on from it. */
  type?: string | undefined
}

export class YamlBlocks {
  readonly #labels: Labels
  #block: Block | undefined
  #previous = ''

  constructor(labels: Labels) {
    this.#labels = labels
  }

  get isOpen(): boolean {
    return this.#block !== undefined
  }

  /** Each line of a value gets a span of its own, so that the indents stay and the YAML remains valid. */
  read(line: string, start: number, spans: Span[]): void {
    if (!this.#block || !this.#readValue(this.#block, line, start, spans)) this.#block = this.#open(line)
    // The other lines are not always read, and must not make a stream differ from the whole text.
    if (mayOpenBlock(line, 0, line.length)) this.#previous = line
  }

  /** Whether the line belongs to the block. */
  #readValue(block: Block, line: string, start: number, spans: Span[]): boolean {
    const value = line.trim()
    if (value === '') return true
    const indent = line.search(/\S/)
    if (indent <= block.indent || (!block.isMarked && NESTED.test(value))) return false
    const { label, type, isMarked } = block
    const span = this.#labels.findInPart(label, value, type, isMarked)
    if (span) spans.push({ type: span.type, start: start + indent + span.start, end: start + indent + span.end })
    block.type = span?.end === value.length ? span.type : undefined
    return isMarked || block.type !== undefined
  }

  #open(line: string): Block | undefined {
    const opening = (OPENING_ENDINGS[unitAt(line, line.length - 1)] === 1 || line.includes('#')) && OPENING.exec(line)
    if (!opening) return undefined
    const [, indent = '', key = '', sign] = opening
    const label = key === 'value' ? (SETTING_NAME.exec(this.#previous)?.[1] ?? key) : key
    return this.#labels.isCue(label) ? { label, indent: indent.length, isMarked: sign !== undefined } : undefined
  }
}
