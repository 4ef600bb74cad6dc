// Tells which language a text is in, from its first characters.
import { detectionPacks } from './generated/detection.ts'

const SAMPLE_LENGTH = 1000
/** In fewer than eight words, the lack of a distinctive one shows nothing. */
const HAS_ENOUGH_WORDS = /^\S*(?:\s+\S+){6}\s/

/** The code of the likeliest language that has a detection pack. English wins a tie. */
export function languageOf(text: string): string {
  const sample = text.slice(0, SAMPLE_LENGTH)
  let best = { code: 'en', matches: 0 }
  for (const [code, { common }] of Object.entries(detectionPacks)) {
    const matches = sample.match(common)?.length ?? 0
    if (matches > best.matches) best = { code, matches }
  }
  return best.code
}

/** Whether the text is plainly in none of these languages. Pass the codes of the packs that you can read it with. */
export function isUnknownLanguage(text: string, known: readonly string[] = Object.keys(detectionPacks)): boolean {
  const sample = text.slice(0, SAMPLE_LENGTH)
  if (known.some((code) => detectionPacks[code]?.distinctive.test(sample))) return false
  if (HAS_ENOUGH_WORDS.test(sample)) return true
  return (
    /\P{ASCII}/u.test(sample) &&
    new RegExp(`(?![${known.map((code) => detectionPacks[code]?.letters).join('')}])\\p{L}`, 'iu').test(sample)
  )
}

/** Whether nothing in the text shows it to be in another language than English. */
export const isEnglish = (text: string): boolean =>
  languageOf(text) === 'en' && !/(?!\p{sc=Latin})\p{L}/u.test(text.slice(0, SAMPLE_LENGTH))

/** A language's pack for one topic, or the English one if the language leaves that topic out. */
export const packFor = <Pack>(packs: Readonly<Record<string, Pack>>, language: string): Pack =>
  packs[Object.hasOwn(packs, language) ? language : 'en'] as Pack
