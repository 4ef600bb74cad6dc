import { lazy } from './lazy.ts'

// Controls, direction marks, zero-width and filler characters, and spaces other than the plain one.
const HIDDEN = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u2800]|(?! )\p{Zs}/gu

const spelledOut = (character: string): string =>
  character
    .split('')
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
    .join('')

/** Spells out every character that could hide or reorder text on a screen. JSON stays valid JSON of the same value. */
export function visible(text: string): string {
  // Most texts are printable ASCII, and Unicode's tables are slow to load.
  if (!/[^ -~]/.test(text)) return text
  return text.replace(HIDDEN, spelledOut)
}

/** A name that a model chose (a tool, a key), made safe to put in a sentence. */
export function quoted(name: string): string {
  return visible(JSON.stringify(name.length > 64 ? `${name.slice(0, 64)}…` : name))
}

/** Scripts whose ordinary spelling puts a joiner or a non-joiner between two letters. */
const JOINING = ['Arab', 'Syrc', 'Deva', 'Beng', 'Guru', 'Gujr', 'Orya', 'Taml', 'Telu', 'Knda', 'Mlym', 'Sinh']
  .map((script) => `\\p{scx=${script}}`)
  .join('')
const harmless = lazy(
  () =>
    new RegExp(
      `(\\p{RGI_Emoji}|(?<=[${JOINING}])[\\u200c\\u200d](?=[${JOINING}])|[\\t\\r\\n\\u00a0\\u202f\\u3000])`,
      'v',
    ),
)

/** The Cyrillic and Greek letters that look like Latin ones. */
const LOOK_ALIKE = /[аеорсухіјѕԁһӏԛԝАВЕКМНОРСТХІЈЅονΑΒΕΖΗΙΚΜΝΟΡΤΥΧ]/u

/** Whether a word passes for one in Latin letters, as "paypal" does with a Cyrillic a. */
const isDisguised = (word: string): boolean => LOOK_ALIKE.test(word) && /[a-z]/i.test(word)

/** A piece of text, and whether it is a hidden character that was spelled out. */
export interface TextRun {
  readonly text: string
  readonly hidden: boolean
}

/**
 * Splits text for a page or a chat message. What belongs to ordinary writing stays as it is: line ends, tabs, no-break
 * spaces, whole emoji, and the joiners inside Persian and Indic words. Every other hidden character is spelled out,
 * and so is a look-alike letter in a Latin word.
 */
export function runsOf(text: string): TextRun[] {
  if (visible(text) === text && !isDisguised(text)) return [{ text, hidden: false }]
  const runs: { text: string; hidden: boolean }[] = []
  const add = (piece: string, hidden: boolean): void => {
    const last = runs.at(-1)
    if (last?.hidden === hidden) last.text += piece
    else if (piece) runs.push({ text: piece, hidden })
  }
  // With a group in its pattern, `split` gives the matches at the odd places.
  for (const [place, piece] of text.split(harmless()).entries()) {
    if (place % 2 === 1) add(piece, false)
    else
      for (const word of piece.split(/(\p{L}+)/u)) {
        const shown = isDisguised(word) ? (letter: string) => visible(letter.replace(LOOK_ALIKE, spelledOut)) : visible
        for (const character of word) add(shown(character), shown(character) !== character)
      }
  }
  return runs
}

/** The same as one text. */
export const readable = (text: string): string =>
  runsOf(text)
    .map((run) => run.text)
    .join('')
