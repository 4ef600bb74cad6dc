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
/** No name is this long, so the tail of such a word can go. */
const WORD_TOKENS = 64
/** What may stand between two words of one name, as in "J. O'Neill-Díaz". */
const JOINT = /^(?:[ \u00a0]*|['’-])$/
/** The labels of a form look like names to a model. A speaker in a transcript stands there too, but leaves it sure. */
const LABEL = /^[\p{L} /]{1,24}:/gmu
const SURE = 0.9

/** Beside a word that is surely part of a name, this share of the threshold is enough: half a name is a leak. */
const BESIDE_A_NAME = 0.4

interface Word {
  readonly text: string
  readonly start: number
}

/** A word that may be part of a name or a place. */
interface Candidate extends Span {
  /** It counts even with no such word beside it. */
  readonly isSure: boolean
}

/** `threshold` is how sure the model must be of one word in a name or a place. */
export async function findNames(model: Network, text: string, threshold: number): Promise<Span[]> {
  const inLabel = new Uint8Array(text.length)
  for (const { 0: label, index } of text.matchAll(LABEL)) inLabel.fill(1, index, index + label.length)
  const found = new Map<number, Candidate>()
  const look = async (types: (string | undefined)[], spell?: (word: string) => string): Promise<void> => {
    for await (const { word, rows } of wordRows(model, text, spell)) {
      const { start } = word
      if (found.get(start)?.isSure || !/[\p{L}\p{N}]/u.test(word.text)) continue
      const { type, chance } = likeliest(softmax(meanOf(model.readsWholeWords ? rows : rows.slice(0, 1))), types)
      const isSure = chance >= (inLabel[start] ? Math.max(threshold, SURE) : threshold)
      if (type && chance >= threshold * BESIDE_A_NAME)
        found.set(start, { type, start, end: start + word.text.length, isSure })
    }
  }
  const types = typesOf(model)
  await look(types)
  if (isUncasedProse(text))
    await look(
      types.map((type) => (type === 'NAME' ? type : undefined)),
      capitalised,
    )
  return joined(
    [...found.values()].sort((a, b) => a.start - b.start),
    text,
  )
}

export const meanOf = (rows: readonly Float32Array[]): Float32Array =>
  (rows[0] as Float32Array).map((_, at) => rows.reduce((sum, row) => sum + (row[at] as number), 0) / rows.length)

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

/** Each word with the model's rows for its tokens. A word that two windows share comes twice. */
export async function* wordRows(
  model: Network,
  text: string,
  spell = (word: string): string => word,
): AsyncGenerator<{ word: Word; rows: Float32Array[] }> {
  const encoded = Array.from(text.matchAll(WORD), ({ 0: word, index }) => ({
    word: { text: word, start: index },
    // With a space, because byte-pair tokenizers spell a word differently after one.
    tokens: model.encode(` ${spell(word.normalize())}`).slice(0, WORD_TOKENS),
  })).filter(({ tokens }) => tokens.length)
  const costs = encoded.map(({ tokens }) => tokens.length)
  for (const { start, end } of windows(costs, model.room)) {
    const seen = encoded.slice(start, end)
    const [rows = []] = await model.run([seen.flatMap(({ tokens }) => tokens)])
    let at = model.firstRow
    for (const { word, tokens } of seen) {
      yield { word, rows: rows.slice(at, at + tokens.length) }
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

/** The likeliest type, with the chance of all types together: a word split between name and place is still private. */
function likeliest(row: number[], types: (string | undefined)[]): { type: string | undefined; chance: number } {
  const chances = row.map((chance, label) => (types[label] ? chance : 0))
  return { type: types[chances.indexOf(Math.max(...chances))], chance: chances.reduce((sum, one) => sum + one, 0) }
}

function areNeighbours(first: Span, second: Span, text: string): boolean {
  const afterInitial = /(?:^|[ .])\p{Lu}$/u.test(text.slice(Math.max(first.start, first.end - 2), first.end))
  const gap = text.slice(first.end, second.start)
  return JOINT.test(afterInitial ? gap.replace(/^\./, '') : gap)
}

/** Joins neighbours, unless both are sure and differ in type. A span takes the type of its sure words, and needs one. */
function joined(words: readonly Candidate[], text: string): Span[] {
  const spans: Candidate[] = []
  for (const word of words) {
    const last = spans.at(-1)
    const differs = last?.isSure && word.isSure && last.type !== word.type
    if (!last || differs || !areNeighbours(last, word, text)) spans.push(word)
    else spans[spans.length - 1] = { ...(last.isSure ? last : word), start: last.start, end: word.end }
  }
  return spans.filter(({ isSure }) => isSure).map(({ type, start, end }) => ({ type, start, end }))
}
