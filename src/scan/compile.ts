// Turns the lexicon and the rules into tables of word numbers. It takes longer than a short command does, so the build runs it.
import { CIPHERS } from './disguises.ts'
import { EVERYDAY_MEANINGS } from './everyday.ts'
import { MODEL_MEANINGS, wordsFor } from './lexicon.ts'
import { ANYWHERE, type GrammarTables, OPENING, PAIRS, pairOf, stepsOf } from './notation.ts'
import { allPatterns } from './rules.ts'
import { MOST_WORDS, type NumberedPhrase, PARTS } from './vocabulary.ts'
import { hashesOf } from './words.ts'

function expand(entry: string): string[] {
  const open = entry.indexOf('(')
  if (open < 0) return [entry]
  const close = entry.indexOf(')', open)
  const choices = entry.slice(open + 1, close).split(',')
  return choices.flatMap((choice) => expand(entry.slice(0, open) + choice + entry.slice(close + 1)))
}

export const entriesOf = (source: string): string[] =>
  source.split(PARTS).flatMap((part) => (part.startsWith('@') ? entriesOf(wordsFor(part.slice(1))) : expand(part)))

/** Gives each word a small number, in the order that they are met. */
class Speller {
  readonly numbersByHash = new Map<number, number>()
  readonly phrasesByPart = new Map<string, NumberedPhrase[]>()
  size = 0

  #enter(hash: number, id?: number): number {
    const number = this.numbersByHash.get(hash) ?? id ?? ++this.size
    this.numbersByHash.set(hash, number)
    if (this.size >= MOST_WORDS) throw new Error('The lexicon has outgrown its tables.')
    return number
  }

  spell(entry: string): NumberedPhrase {
    const ids = hashesOf(entry).map((hash) => this.#enter(hash))
    // A "1" is read as "i", but is as often written for "l".
    if (/^(?=.*l)[a-z]{3,}$/.test(entry)) this.#enter(hashesOf(entry.replaceAll('l', '1'))[0] as number, ids[0])
    return ids as NumberedPhrase
  }

  phrasesOf(source: string): NumberedPhrase[] {
    return source.split(PARTS).flatMap((part) => {
      const phrases = this.phrasesByPart.get(part) ?? entriesOf(part).map((entry) => this.spell(entry))
      this.phrasesByPart.set(part, phrases)
      return phrases
    })
  }
}

export function compileGrammar(): GrammarTables {
  const speller = new Speller()
  const perWord = (): Uint8Array => new Uint8Array(MOST_WORDS)
  const [singles, endsLead, meanings, ciphers] = [perWord(), perWord(), perWord(), perWord()]
  const pairs = new Uint8Array(PAIRS)
  const firstWordsOf = (source: string): number[] => [...new Set(speller.phrasesOf(source).map(([id]) => id))]

  function watch(source: string, where: number, next?: string): void {
    const following = next === undefined ? undefined : firstWordsOf(next)
    for (const [id, second] of speller.phrasesOf(source)) {
      const seconds = second === undefined ? following : [second]
      if (!seconds) (singles[id] as number) |= where
      else for (const one of seconds) (pairs[pairOf(id, one)] as number) |= where
    }
  }

  speller.phrasesOf(`${EVERYDAY_MEANINGS}|@not|@subject|@lead|@mention|@cue`)
  for (const [index, name] of MODEL_MEANINGS.entries())
    for (const phrase of speller.phrasesOf(`@${name}`)) if (phrase.length === 1) meanings[phrase[0]] ||= index + 1
  for (const [index, cipher] of CIPHERS.entries())
    for (const id of entriesOf('@telltale').flatMap((word) => speller.spell(cipher(word)))) {
      ciphers[id] = 1 << index
      singles[id] = ANYWHERE
    }
  for (const phrase of speller.phrasesOf('@lead')) endsLead[phrase.at(-1) as number] = 1
  watch('@cue', ANYWHERE)

  const firstWords: Record<string, string> = {}
  const watched = new Set<string>()
  const patterns = allPatterns().map(([{ patterns: _, ...rule }, source]) => {
    const steps = stepsOf(source)
    for (const words of [...steps.flatMap(({ words, over }) => [words, over]), rule.unless])
      if (words) speller.phrasesOf(words)
    const [first, second] = steps
    const where = first.opensClause || first.before ? OPENING : ANYWHERE
    const next = second?.gap === 0 ? second.words : undefined
    // Many patterns open alike.
    const opening = `${where} ${first.words} ${next}`
    if (!watched.has(opening)) watch(first.words, where, next)
    watched.add(opening)
    firstWords[first.words] ??= String.fromCharCode(...firstWordsOf(first.words))
    return { rule, source, opening: first.words }
  })

  const listOf = (table: Uint8Array): number[] => Array.from(table.subarray(0, speller.size + 1))
  return {
    hashes: [...speller.numbersByHash.keys()],
    numbers: [...speller.numbersByHash.values()],
    phrases: Object.fromEntries(Array.from(speller.phrasesByPart, ([part, all]) => [part, JSON.stringify(all)])),
    singles: listOf(singles),
    pairs: Object.fromEntries(
      [ANYWHERE, OPENING].map((where) => [where, [...pairs.keys()].filter((pair) => (pairs[pair] as number) & where)]),
    ),
    endsLead: listOf(endsLead),
    meanings: listOf(meanings),
    ciphers: listOf(ciphers),
    patterns,
    firstWords,
  }
}
