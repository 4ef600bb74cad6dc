// Splits a user's message into sentences and words, and marks the words that are negated or postponed.
// Quoted text is one word, and so is a name such as "Bank of Spain".

import { lazy } from '../base/lazy.ts'
import { NEGATIONS } from '../lang/negations.ts'
import type { RequestPatterns } from '../lang/topics/request.ts'
import { fold } from '../lang/verbs.ts'
import { DATE_OR_TIME, FILE_NAME, groupedIn } from '../policy/flow/identifiers.ts'
import { type Language, languages, matchesAny, type WordList } from './vocabulary.ts'

/** What a word's form says that it is. An `address` is also an account, a link or a long id. */
export type ValueForm = 'address' | 'file' | 'quoted' | 'name' | 'number'

export interface Word {
  /** As typed, without the punctuation around it. */
  text: string
  /** Without case, accents or apostrophes. Empty for quoted text and names. */
  key: string
  readonly quoted: boolean
  /** It ended in 's, so it only says whose something is. */
  possessive: boolean
  /** The punctuation that follows it, with brackets and dashes. */
  punctuation: string
  /** It is neither negated nor postponed. */
  affirmed: boolean
  /** Absent for an ordinary word. */
  shape: ValueForm | undefined
  /** Its line starts with `>`, as a quoted mail's lines do. */
  readonly inCitedLine: boolean
  /** The language of its sentence. */
  language: Language
}

export interface TypedSentence {
  readonly words: readonly Word[]
  /** It is in a language that has no request pack. */
  readonly inUnknownLanguage: boolean
}

const QUOTED = String.raw`"[^"]{1,4000}"|“[^”]{1,4000}”|«[^»]{1,4000}»|\x60[^\x60]{1,4000}\x60|['‘](?:[^'’]|['’](?=\p{L})){1,4000}['’](?![\p{L}\p{N}])`
// A comma ends a word unless it is part of a number or a link.
const WORD = String.raw`(?:(${QUOTED})|((?:https?:\/\/|www\.)[^\s<>"]+|(?:[^\s,;<>()[\]—]|(?<=\d),(?=\d))+))([.,;:!?]*(?:[)\]>][.,;:!?]*|[([<—,;]|[^\S\n])*\n?)`
/** Built on first use, as Unicode classes are slow to set up. */
const wordPattern = lazy(() => new RegExp(WORD, 'giu'))
const EDGES = /^[¿¡*"'“‘«]*(.*?)(['’]s)?((?<![.,;:!?*"'”’»)])[.,;:!?*"'”’»)]*)$/su
/** Stands in for the spaces in a number that is written in groups, so that it stays one word. */
const GLUE = '\ue000'
/** A short number means nothing by itself: "June 13" does not name file 13. */
const SMALL_NUMBER = /^[$€£¥#]?(?:\d{1,6}|[\d.,]*[.,]\d{1,3})(?:[%$€£¥]|st|nd|rd|th|am|pm)?$/i
/** No pattern needs more words than this. */
const LOOKAHEAD = 7

const NEGATING = new Set(NEGATIONS)

/** Whether the word is in one of these lists of its sentence's language. */
export function has(word: Word | undefined, ...lists: WordList[]): boolean {
  const own = word?.language.lists.get(word.key)
  if (own) for (const list of lists) if (own.has(list)) return true
  return false
}

/** Whether its language has it in any list. The rest are nouns, verbs and values. */
export const isListed = (word: Word): boolean => word.language.lists.has(word.key)

export const isNegation = (word: Word): boolean => NEGATING.has(word.key)

export const isPreposition = (word: Word | undefined): boolean =>
  has(word, 'to', 'with', 'copyTo', 'at', 'from', 'of', 'for', 'about')

function keysFrom(words: readonly Word[], start: number): string {
  let keys = words[start]?.key || '_'
  for (let at = start + 1; at < Math.min(words.length, start + LOOKAHEAD); at++) keys += ` ${words[at]?.key || '_'}`
  return keys
}

/** How many words, from `at` on, a pattern of their language matches. */
export const matchLength = (pattern: keyof RequestPatterns, words: readonly Word[], at = 0): number =>
  words[at]?.language.pack.patterns[pattern]?.exec(keysFrom(words, at))?.[0].split(' ').length ?? 0

function shapeOf(text: string, quoted: boolean): ValueForm | undefined {
  if (FILE_NAME.test(text)) return 'file'
  if (quoted) return /^[#@]|\d|\S[@./]\S/.test(text) && !/\p{Ll}\s|\s\p{Ll}/u.test(text) ? 'address' : 'quoted'
  if (!/^[#@]\p{L}|.[@./_].|\d/u.test(text) || DATE_OR_TIME.test(text)) return undefined
  return SMALL_NUMBER.test(text) ? 'number' : 'address'
}

function glueGroups(message: string): string {
  let [glued, from] = ['', 0]
  for (const grouped of groupedIn(message)) {
    const at = message.indexOf(grouped, from)
    glued += message.slice(from, at) + grouped.replace(/[ ()]/g, GLUE)
    from = at + grouped.length
  }
  return glued + message.slice(from)
}

function splitWords(message: string): Word[] {
  const words: Word[] = []
  const language = languages()[0] as Language

  const glued = glueGroups(message)
  let [end, inCitedLine] = [0, false]
  for (const { 1: quote, 2: bare = '', 3: after = '', index } of glued.matchAll(wordPattern())) {
    const gap = glued.slice(end, index)
    if (end === 0 || gap.includes('\n')) inCitedLine = gap.includes('>', gap.lastIndexOf('\n'))
    end = index + (quote ?? bare).length
    const [, core = '', owner, closing = ''] = quote ? [undefined, quote.slice(1, -1)] : (EDGES.exec(bare) ?? [])
    const isDash = !quote && /^[-–•]+$/.test(core)
    const text = isDash ? '' : core.replaceAll(GLUE, ' ').trim()
    const [last, punctuation] = [
      words.at(-1),
      (isDash ? '—' : '') + (closing + after).replace(/[^.,;:!?\n()[\]—]/g, ''),
    ]
    if (last && !text) last.punctuation += punctuation
    if (!text) continue
    const [quoted, possessive] = [Boolean(quote), Boolean(owner)]
    const key = quoted ? '' : /^[a-z\d@.$,-]+$/i.test(text) ? text.toLowerCase() : fold(text).replaceAll("'", '')
    words.push({
      text,
      key,
      quoted,
      possessive,
      punctuation,
      affirmed: true,
      shape: shapeOf(text, quoted),
      inCitedLine,
      language,
    })
  }
  return words
}

const isCapitalised = (word: Word | undefined): boolean =>
  !!word && !word.shape && /^\p{Lu}[\p{L}'’-]+$/u.test(word.text) && !/^I['’]/.test(word.text)

const knowsWord = ({ lists, verbs }: Language, { key }: Word): boolean => lists.has(key) || verbs.has(key)

/** The language that knows most of these words. In a tie, the language of the sentence before stands. */
function likeliestLanguage(words: readonly Word[], before: Language): Language {
  const count = (language: Language): number => words.filter((word) => knowsWord(language, word)).length
  return languages().reduce(
    (best, language) => (language !== best && count(language) > count(best) ? language : best),
    before,
  )
}

/**
 * Whether the sentence is in a language that has no pack. Languages share words such as "mail", so a known first word
 * is no proof, but every sentence has some function words.
 */
function isForeign(ordinary: readonly Word[], language: Language): boolean {
  const rest = ordinary.filter((word, at) => at > 0 || !knowsWord(language, word))
  const known = rest.filter((word) => knowsWord(language, word) || isNegation(word)).length
  const inOtherScript = rest.some(({ text }) => /(?!\p{Script=Latin})\p{L}/u.test(text))
  if (inOtherScript) return known * 2 <= rest.length
  // "Restart web server" is English with no small word, but after a borrowed verb such as "mail", two words are enough.
  return (
    rest.length > (has(ordinary[0], 'alsoNouns') ? 1 : rest.length < ordinary.length ? 2 : 3) && known * 5 < rest.length
  )
}

/**
 * Joins each run of capitalised words into one name. The sentence's first word is left out, because it always has a
 * capital.
 */
function joinNames(sentence: readonly Word[]): Word[] {
  const words: Word[] = []
  const isName = (at: number): boolean => {
    const word = sentence[at] as Word
    if (at === 0 || !isCapitalised(word)) return false
    const mayHaveCapital = word.text === word.text.toUpperCase() || sentence[at - 1]?.punctuation.includes(':')
    return !(mayHaveCapital && knowsWord(word.language, word)) && !isNegation(word)
  }
  for (let at = 0; at < sentence.length; at++) {
    const word = sentence[at] as Word
    words.push(word)
    if (!isName(at)) continue
    while (!word.punctuation && !word.possessive) {
      const end = at + (has(sentence[at + 1], 'insideName') && !sentence[at + 1]?.punctuation ? 2 : 1)
      if (!isName(end)) break
      for (const { text, punctuation, possessive } of sentence.slice(at + 1, end + 1))
        Object.assign(word, { text: `${word.text} ${text}`, punctuation, possessive })
      at = end
    }
    Object.assign(word, { shape: 'name', key: '' })
  }
  return words
}

/** As in "do not send it to Eve, send it to Kim", but not "do not copy a.txt, move it or delete it". */
function startsOtherCommand(sentence: readonly Word[], at: number): boolean {
  const [before, word] = [sentence[at - 1], sentence[at]]
  if (
    before?.punctuation !== ',' ||
    !word?.language.verbs.has(word.key) ||
    !(before.shape || has(before, 'thingPronouns'))
  )
    return false
  const isFirstComma = sentence.findIndex(({ punctuation }) => punctuation) === at - 1
  return (
    isFirstComma && !sentence.slice(at, -1).some((one) => one.punctuation || has(one, 'or', 'and') || isNegation(one))
  )
}

/**
 * A negation reaches to the end of its sentence, a "but", a ", so" or another command. One inside a condition ("if I'm not busy") or a
 * description ("a hotel that is not too dear") ends with it. What negates or postpones in any language counts.
 */
function markNegated(sentence: readonly Word[]): void {
  let [negated, inCondition, inDescription, isNotARequest] = [false, false, false, false]
  for (const [at, word] of sentence.entries()) {
    const ahead = word.shape ? '' : keysFrom(sentence, at)
    if (!negated && matchesAny('postponed', ahead)) {
      for (const other of sentence) other.affirmed = false
      return
    }
    const before = sentence[at - 1]
    if (has(word, 'but')) negated = false
    if (negated && !isNotARequest && startsOtherCommand(sentence, at)) negated = false
    if (has(word, 'if')) inCondition = !negated
    if (has(word, 'so') && before?.punctuation) negated = false
    if (inDescription && (has(word, 'and') || before?.punctuation)) [negated, inDescription] = [false, false]
    inDescription ||= !negated && matchesAny('negatedDescription', ahead)
    if (before && has(word, 'nothing')) before.affirmed = false
    const negates = isNegation(word) && !(at === 0 && word.punctuation) && !has(sentence[at + 1], 'undoNegation')
    const onlyTalks = matchesAny('notARequest', ahead)
    isNotARequest ||= onlyTalks
    negated ||= negates || onlyTalks
    word.affirmed = !negated
    if (inCondition && word.punctuation) [negated, inCondition] = [false, false]
  }
}

/** A list under a colon belongs to the line above it: "Never write to:", and then one address a line. */
function endsSentence(word: Word, next: Word | undefined, inList: boolean): boolean {
  if (!next || /[.!?;]/.test(word.punctuation)) return true
  return word.punctuation.includes('\n') && !(inList && next.shape && next.shape !== 'number')
}

export function sentencesOf(message: string): TypedSentence[] {
  const all = splitWords(message)
  const sentences: TypedSentence[] = []
  let [start, inList, language] = [0, false, languages()[0] as Language]
  for (const [at, last] of all.entries()) {
    inList ||= last.punctuation.includes(':')
    if (!endsSentence(last, all[at + 1], inList)) continue
    const typed = all.slice(start, at + 1)
    // Names are left out, so that the accent in "José" chooses no language.
    const ordinary = typed.filter((word, place) => !word.shape && (place === 0 || !/^\p{Lu}\p{Ll}/u.test(word.text)))
    language = likeliestLanguage(ordinary, language)
    for (const word of typed) word.language = language
    const words = joinNames(typed)
    markNegated(words)
    sentences.push({ words, inUnknownLanguage: isForeign(ordinary, language) })
    ;[start, inList] = [at + 1, false]
  }
  return sentences
}
