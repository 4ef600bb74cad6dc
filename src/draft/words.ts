// Splits names into words, and tests them against lists.

import { lazy } from '../base/lazy.ts'
import { draftPacks } from '../lang/generated/draft.ts'
import type { DraftWordLists } from '../lang/topics/draft.ts'

/** The words of a name or a sentence, in lower case: `getHTTPUrl_v2` is get, http, url, v, 2. */
export const wordsOf = (text: string): string[] =>
  (text.match(/\p{Lu}+s?(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{L}+|\p{N}+/gu) ?? []).map((word) => word.toLowerCase())

/** A test for these words, also with the ending of a plural or of "it deletes". */
export function anyOf(list: string): (word: string | undefined) => boolean {
  const forms = (word: string): string[] => [word, `${word}s`, `${word}es`, word.replace(/y$/, 'ies')]
  const words = lazy(() => new Set(list.trim().split(/\s+/).flatMap(forms)))
  return (word = '') => words().has(word)
}

/** One of the built-in lists, with the words of every language. */
export const listedWords = (name: keyof DraftWordLists): string[] =>
  Object.values(draftPacks).flatMap((pack) => pack[name]?.split(/\s+/) ?? [])

export const inList = (name: keyof DraftWordLists): ReturnType<typeof anyOf> => anyOf(listedWords(name).join(' '))
