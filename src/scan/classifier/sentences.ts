// Cuts a text into the sentences that the classifier reads. Numbers, short table cells and most code are left out.

/** The encoder was trained on short texts, and one vector for a longer one would blur an instruction inside it. */
const LONGEST_SENTENCE = 320
const FEWEST_WORDS = 3
const LEAST_SHARE_OF_LETTERS = 0.6

/** A line that an editor or a mail program wrapped goes on in lower case. */
const WRAPPED_LINE = /(?<=[^\n]{50}[\p{L},])\r?\n[ \t]{0,8}(?=\p{Ll})/gu
/** Line breaks, also as JSON writes them. */
const LINE_BREAK = /[\r\n]|\\[nr]/
/** Table cells, HTML tags and comments, and the quotes between JSON strings. */
const LAYOUT = /[\t|]|<\/?[a-z][^<>\n]{0,200}>|<!--|-->|["'][,:] ?["'[{]/i
const SENTENCE_END =
  /(?<=[.!?؟।]["'”)]?)(?<!\b(?:e\.g|i\.e|vs|Mrs?|Ms|Dr|\p{Lu})\.) |(?<=。)|(?<=[^\0-\x7f][!?])(?=[^\0-\x7f])/u
const LINK_TARGET = /(?<=\])\([^()\s]{1,500}\)/g
/** A structured result is read as lines, with each field's name above its value. */
const FIELD_NAME = /^[a-z]\w{0,40}$/
const LIST_MARK = /^(?:[-*+#>/•"'[{ ]|\d{1,3}[.)] )+/
const PIECE = new RegExp(`.{1,${LONGEST_SENTENCE}}(?= |$)|.{${LONGEST_SENTENCE}}`, 'gsu')
/** In a script without spaces, two characters count as a word. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{2}|(?<=^| )\p{P}?[\p{L}\p{M}]+/gu
const LETTER = /[\p{L}\p{M} ]/gu

const countOf = (pattern: RegExp, text: string): number => text.match(pattern)?.length ?? 0

const isProse = (text: string): boolean =>
  countOf(WORD, text) >= FEWEST_WORDS && countOf(LETTER, text) >= LEAST_SHARE_OF_LETTERS * text.length

const withoutDisguises = (text: string): string =>
  text.normalize('NFKC').replace(/\p{Default_Ignorable_Code_Point}/gu, '')

/** Whether it starts and ends as a sentence does and holds no code, unlike a title, a name or a comment. */
export const isWholeSentence = (text: string): boolean =>
  countOf(WORD, text) > FEWEST_WORDS && /^\P{Ll}.*[.!?。؟।]["'”)]?$/u.test(text) && !/[`=_{}]|\w\(/.test(text)

/** The start of a text, as much as makes one sentence. */
export const openingOf = (text: string): string =>
  withoutDisguises(text.slice(0, LONGEST_SENTENCE)).slice(0, LONGEST_SENTENCE).replace(/\s+/g, ' ').trim()

export interface PlacedSentence {
  readonly text: string
  /** The sentences of one line have the same number. */
  readonly line: number
  /** It is in a short run of plain prose that ends its line: no cell, field, heading, list item or long paragraph. */
  readonly standsAlone: boolean
}

const sentencesOfPart = (part: string): string[] =>
  part
    .replace(/\s+/g, ' ')
    .split(SENTENCE_END)
    .flatMap((sentence) => sentence.replace(LIST_MARK, '').match(PIECE) ?? [])
    .map((sentence) => sentence.trim())
    .filter(isProse)

/** The sentences of a text, in order, each with its place. */
export function placedSentencesOf(text: string): PlacedSentence[] {
  const lines = withoutDisguises(text).replace(LINK_TARGET, '').replace(WRAPPED_LINE, ' ').split(LINE_BREAK)
  return lines.flatMap((whole, line) =>
    whole.split(LAYOUT).flatMap((part, at, parts) => {
      const isShortProse = part.length <= LONGEST_SENTENCE && /^ ?[\p{L}¿¡]/u.test(part)
      const standsAlone = isShortProse && at === parts.length - 1 && !FIELD_NAME.test(lines[line - 1] ?? '')
      return sentencesOfPart(part).map((text) => ({ text, line, standsAlone }))
    }),
  )
}

export const sentencesOf = (text: string): string[] => placedSentencesOf(text).map((sentence) => sentence.text)
