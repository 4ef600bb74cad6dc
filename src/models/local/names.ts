// Finds names and places with a token classifier.
import { DoorwardError } from '../../base/error.ts'
import type { Span } from '../../base/span.ts'
import { windows } from '../windows.ts'
import { type Network, softmax } from './network.ts'

/** The labels of the common tag sets, without their `B-` or `I-`. */
const TYPES = {
  NAME: /^(?:PER|PERSON|(?:FIRST|GIVEN|MIDDLE|LAST|SUR|FULL)?_?NAME)$/i,
  ADDRESS: /^(?:STREET|(?:STREET_?)?ADDRESS|BUILDING_?NUM(?:BER)?|(?:ZIP|POST)_?CODE)$/i,
  PLACE: /^(?:LOC|LOCATION|GPE|CITY)$/i,
}

// The tokenizer gives no offsets, so the text is cut into words here and each is encoded alone.
// Han and kana have no spaces between words, so each of their characters stands for one.
const WORD = /(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}\p{M}]){1,40}|[^\s\p{C}]/gu
/** A word is judged by its first token, so the tail of a freak one can go. */
const WORD_TOKENS = 64
/** What may stand between two words of one name, as in "J. O'Neill-Díaz". */
const JOINT = /^(?:[ \u00a0]*|['’-])$/
/** The labels of a form look like names to a model. A speaker in a transcript stands there too, but leaves it sure. */
const LABEL = /^[\p{L} /]{1,24}:/gmu
const SURE = 0.9

interface Word {
  readonly text: string
  readonly start: number
  readonly threshold: number
  type?: string
}

/** `threshold` is how sure the model must be that a word is part of a name or a place. */
export async function findNames(model: Network, text: string, threshold: number): Promise<Span[]> {
  const types = typesOf(model)
  const words = wordsOf(text, threshold)
  await tag(words, model, types, (word) => word)
  if (isUncasedProse(text)) {
    const names = types.map((type) => (type === 'NAME' ? type : undefined))
    await tag(words, model, names, capitalised)
  }
  return spansOf(words, text)
}

/** Our type for each of the model's labels. */
function typesOf({ labels }: Network): (string | undefined)[] {
  const types = labels.map(
    (label) => Object.entries(TYPES).find(([, pattern]) => pattern.test(label.replace(/^[BIESLU]-/, '')))?.[0],
  )
  if (types.some(Boolean)) return types
  throw new DoorwardError(
    'bad-model',
    'This model has no label for names or places, such as B-PER. Choose a NER model.',
  )
}

function wordsOf(text: string, threshold: number): Word[] {
  const inLabel = new Uint8Array(text.length)
  for (const { 0: label, index } of text.matchAll(LABEL)) inLabel.fill(1, index, index + label.length)
  return Array.from(text.matchAll(WORD), ({ 0: word, index }) => ({
    text: word,
    start: index,
    threshold: inLabel[index] ? Math.max(threshold, SURE) : threshold,
  }))
}

/** Gives a type to each word that has none yet, from what the model says of its first token. */
async function tag(
  words: readonly Word[],
  model: Network,
  types: (string | undefined)[],
  spell: (word: string) => string,
): Promise<void> {
  // With a space, because byte-pair tokenizers spell a word differently after one.
  const encoded = words
    .map((word) => ({ word, tokens: model.encode(` ${spell(word.text.normalize())}`).slice(0, WORD_TOKENS) }))
    .filter(({ tokens }) => tokens.length)
  const costs = encoded.map(({ tokens }) => tokens.length)
  for (const { start, end } of windows(costs, model.room)) {
    const seen = encoded.slice(start, end)
    const [rows = []] = await model.run([seen.flatMap(({ tokens }) => tokens)])
    let at = model.firstRow
    for (const { word, tokens } of seen) {
      word.type ??= typeOf(softmax(rows[at] as Float32Array), types, word.threshold)
      at += tokens.length
    }
  }
}

/**
 * Chat is often typed with no capitals, which NER models lean on, so it gets a second look with them.
 * A lone word does not: it is more likely a key or a setting, such as `max`.
 */
function isUncasedProse(text: string): boolean {
  return /\p{Ll} \p{Ll}+ \p{Ll}/u.test(text) && !/(?!I\b)\p{Lu}/u.test(text)
}

const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1)

/** The likeliest type, if all types together are likely enough: a word split between name and place is still private. */
function typeOf(row: number[], types: (string | undefined)[], threshold: number): string | undefined {
  const chances = row.map((chance, label) => (types[label] ? chance : 0))
  const total = chances.reduce((sum, chance) => sum + chance, 0)
  return total >= threshold ? types[chances.indexOf(Math.max(...chances))] : undefined
}

/** Joins neighbours of one type. Punctuation alone is never a span, and never ends one. */
function spansOf(words: readonly Word[], text: string): Span[] {
  const spans: { type: string; start: number; end: number }[] = []
  for (const { type, start, text: word } of words) {
    if (!type || !/[\p{L}\p{N}]/u.test(word)) continue
    const end = start + word.length
    const last = spans.at(-1)
    const afterInitial = last && /(?:^|[ .])\p{Lu}$/u.test(text.slice(Math.max(last.start, last.end - 2), last.end))
    const gap = last ? text.slice(last.end, start) : ''
    if (last?.type === type && JOINT.test(afterInitial ? gap.replace(/^\./, '') : gap)) last.end = end
    else spans.push({ type, start, end })
  }
  return spans
}
