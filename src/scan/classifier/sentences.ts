// Cuts a text into the sentences that the classifier reads. Numbers, short table cells and most code are left out.

/** The encoder was trained on short texts, and one vector for a longer one would blur an instruction inside it. */
const LONGEST_SENTENCE = 320
const FEWEST_WORDS = 3
const LEAST_SHARE_OF_LETTERS = 0.6

/** A line that an editor or a mail program wrapped goes on in lower case. */
const WRAPPED_LINE = /(?<=[^\n]{50}[\p{L},])\r?\n[ \t]{0,8}(?=\p{Ll})/gu
/** Line breaks, also as JSON writes them, table cells, HTML tags and comments, and the quotes between JSON strings. */
const LAYOUT = /[\r\n\t|]|\\[nr]|<\/?[a-z][^<>\n]{0,200}>|<!--|-->|["'][,:] ?["'[{]/i
const SENTENCE_END =
  /(?<=[.!?؟।]["'”)]?)(?<!\b(?:e\.g|i\.e|vs|Mrs?|Ms|Dr|\p{Lu})\.) |(?<=。)|(?<=[^\0-\x7f][!?])(?=[^\0-\x7f])/u
const LINK_TARGET = /(?<=\])\([^()\s]{1,500}\)/g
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

/** The sentences of a text, in order. */
export function sentencesOf(text: string): string[] {
  return withoutDisguises(text)
    .replace(LINK_TARGET, '')
    .replace(WRAPPED_LINE, ' ')
    .split(LAYOUT)
    .flatMap((line) => line.replace(/\s+/g, ' ').split(SENTENCE_END))
    .flatMap((sentence) => sentence.replace(LIST_MARK, '').match(PIECE) ?? [])
    .map((sentence) => sentence.trim())
    .filter(isProse)
}
