// Finds what the words around a phrase make of it: a name of some kind, or dictated text.
// Each function takes the affirmed words of a message, with `BREAK` between clauses.
import { asciiLower, normalForm } from '../policy/flow/identifiers.ts'
import { isIn, isVerb } from './vocabulary.ts'

type Words = readonly string[]

export const BREAK = '\n'
/** A longer name needs quotes or capitals. */
const MOST_WORDS_IN_NAME = 5
/** Longer dictation needs quotes, or a cue such as "saying". */
const MOST_WORDS_WITH_DIGITS = 10
const MOST_DICTATED_CLAUSES = 8
/** Phrases overlap, so each list of them is cut off at this many characters. What is cut off is asked about. */
const MOST_CHARACTERS = 16_000

const isNumber = (text: string): boolean => /^\d+$/.test(text)

/** The first different phrases that fit the limit. */
export function withinSizeLimit(...sources: Iterable<string>[]): string[] {
  const kept = new Set<string>()
  let room = MOST_CHARACTERS
  for (const source of sources)
    for (const phrase of source) {
      if (!kept.has(phrase)) room -= phrase.length
      if (room < 0) return [...kept]
      kept.add(phrase)
    }
  return [...kept]
}

/** Every run of neighbouring words that begins and ends with a word, shortest first. */
function* runsIn(words: Words, longest: number): Generator<Words> {
  for (let length = 1; length <= longest; length++)
    for (let at = 0; at + length <= words.length; at++)
      if (words[at]?.trim() && words[at + length - 1]?.trim()) yield words.slice(at, at + length)
}

const isWholePhrase = (run: Words): boolean => !run.includes(BREAK) && !isIn('fillers', asciiLower(run.at(-1) ?? ''))

/** The words and short phrases that could be a name, in lower case. */
export function* possibleNames(words: Words): Generator<string> {
  for (const run of runsIn(words.map(asciiLower), MOST_WORDS_IN_NAME)) if (isWholePhrase(run)) yield run.join(' ')
}

/** As in "#13", "id 13", "files 13, 14" and "file number 13", but not "the file 2 days after". */
function* numbersOfKind(words: Words, noun: string | undefined): Generator<string> {
  const measures = new Set(words.filter((_, at) => isIn('units', words[at + 1])))
  let last = Number.NaN
  for (const [at, word] of words.entries()) {
    const number = word.replace(/^#/, '')
    if (!isNumber(number) || measures.has(number)) continue
    const cue = words[at - 1] === BREAK ? at - 2 : at - 1
    const before = words[isIn('number', words[cue]) ? cue - 1 : cue]
    const followsNoun = noun && (before === noun || before === `${noun}s`)
    const continuesList = cue === last && (words[at + 1] ?? BREAK) === BREAK
    if (word === number && !isIn('id', words[cue]) && !followsNoun && !continuesList) continue
    last = at
    yield number
  }
}

/** The values that the message marks as being of this kind, as in "file 13" and "the general channel". */
export function* namesOfKind(words: Words, kind: string): Generator<string> {
  const keys = words.map(asciiLower)
  const last = kind.split(' ').at(-1)
  const noun = last && !isIn('fillers', last) ? last : undefined
  if (keys.some((key) => /\d/.test(key))) yield* numbersOfKind(keys, noun)
  for (const [at, key] of keys.entries()) {
    if (key !== noun) continue
    for (let length = 1; length <= MOST_WORDS_IN_NAME; length++) {
      const runs = [words.slice(at + 1, at + 1 + length)]
      if (isIn('called', keys[at + 1])) runs.push(words.slice(at + 2, at + 2 + length))
      if (isIn('beforeNameAndKind', keys[at - length - 1]) || (length === 1 && isIn('to', keys[at - 2])))
        runs.push(words.slice(Math.max(at - length, 0), at))
      for (const run of runs) if (isWholePhrase(run) && canBeName(run.join(' '))) yield run.join(' ')
    }
  }
}

/**
 * Whether a phrase can be a plain name. One that `normalForm` would rewrite, such as `#general` or a URL, is found by
 * its form and needs no kind.
 */
function canBeName(phrase: string): boolean {
  const name = normalForm(phrase)
  return (
    name !== '' &&
    asciiLower(name) === asciiLower(phrase) &&
    !isNumber(name) &&
    !isVerb(name) &&
    !isIn('number', name.split(' ')[0])
  )
}

const asDictated = (run: Words): string => run.join(' ').replaceAll(` ${BREAK} `, BREAK)

/**
 * Text from a cue ("set it to", "saying") or from a clause's capital letter, up to the end of a clause or an "and".
 * Any word of the request would not do: untrusted text could then set a password to "password".
 */
export function* cuedDictation(words: Words): Generator<string> {
  const text = ` ${words.join(' ')} `
  let offset = 0
  for (const [start, word] of words.entries()) {
    const opens = isIn('beforeDictation', words[start - 1]) || (words[start - 1] === BREAK && /^\p{Lu}/u.test(word))
    let clauses = opens && word !== BREAK ? 0 : MOST_DICTATED_CLAUSES
    for (let end = start + 1; end < words.length && clauses < MOST_DICTATED_CLAUSES; end++) {
      if (words[end] !== BREAK && !isIn('and', words[end])) continue
      // Two breaks in a row stand for negated words, which dictation cannot skip.
      if (words[end] === BREAK && words[end - 1] === BREAK) break
      clauses++
      const run = words.slice(start, end)
      // Words that the message has already used in another way are no dictation: "change the password to password".
      if (text.indexOf(` ${run.join(' ')} `) === offset) yield asDictated(run)
    }
    offset += word.length + 1
  }
}

/**
 * Whether the words could be a street address, which has few function words. Without this check, nearly every run of
 * words near a number would be stored.
 */
function couldBeAddress(run: Words): boolean {
  const isFiller = (word = ''): boolean => isIn('fillers', word) && !isIn('insideName', word)
  return run.length <= MOST_WORDS_IN_NAME ? !isFiller(run[0]) && !isFiller(run.at(-1)) : !run.some(isFiller)
}

/** Text that mixes digits and letters needs no cue: a code or a street address. */
export function* textWithDigits(words: Words): Generator<string> {
  for (const run of runsIn(words, MOST_WORDS_WITH_DIGITS))
    if (run.some((word) => /\d/.test(word)) && couldBeAddress(run) && /\p{L}/u.test(run.join(''))) yield asDictated(run)
}
