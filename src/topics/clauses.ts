// Splits a message into the clauses that have a subject of their own. "Yes please" and "the second one" have none:
// they are about whatever the conversation is about.
import { lazy } from '../base/lazy.ts'
import { TAG_PATTERN } from '../base/tag.ts'
import { conversationPacks } from '../lang/generated/conversation.ts'
import { routePacks } from '../lang/generated/route.ts'

export interface TopicClause {
  readonly text: string
  /** It is a question or an order, rather than a statement. */
  readonly isRequest: boolean
}

function wordsIn<Pack>(packs: Readonly<Record<string, Pack>>, ...lists: (keyof Pack)[]): string[] {
  return Object.values(packs).flatMap((pack) => lists.flatMap((list) => String(pack[list] ?? '').match(/\w+/g) ?? []))
}

const vocabulary = lazy(() => {
  const links = wordsIn(conversationPacks, 'links')
  const pointers = wordsIn(conversationPacks, 'pointers')
  const questionWords = wordsIn(routePacks, 'questionWords')
  const general = wordsIn(
    routePacks,
    'courtesy',
    'filler',
    'questionFiller',
    'stateVerbs',
    'functionWords',
    'yes',
    'stop',
  )
  return {
    links: new Set(links),
    pointers: new Set(pointers),
    openers: new Set([...wordsIn(conversationPacks, 'openers'), ...questionWords]),
    greetings: new Set(wordsIn(routePacks, 'courtesy', 'yes', 'alarms')),
    talk: new Set([...wordsIn(conversationPacks, 'talk'), ...links, ...pointers, ...questionWords, ...general]),
  }
})

/** A statement with so few words of its own is taken for an answer: a name, a colour, a date. */
const LONGEST_ANSWER = 3
/** A request that points back may add this many: "is it in stock?". */
const LONGEST_ADDITION = 2

const PLACEHOLDER = new RegExp(String.raw`\[[A-Z_]{1,40}_(?:${TAG_PATTERN}|\d{1,9})\]`, 'g')
const SENTENCE_END = /(?<=[.!?;؟।])\s+|(?<=[。！？；\n])|(?<=[!?])(?=\p{L})|(?<=\p{Ll}{2}\.)(?=\p{Lu})/u
/** Scripts without spaces have about two characters to a word. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,2}|\p{sc=Thai}{1,5}|[\p{L}\p{M}\p{N}]+/gu

const wordsOf = (text: string): string[] =>
  text
    .normalize('NFD')
    .toLowerCase()
    .replace(/[\u0300-\u036f]|['’]/g, '')
    .normalize('NFC')
    .match(WORD) ?? []

/** "Where is my order, and write me a poem" has two clauses: the second opens after a comma or a linking word. */
function clausesIn(sentence: string): string[] {
  const { links, openers } = vocabulary()
  const clauses: string[][] = []
  let mayOpen = false
  for (const token of sentence.split(/\s+/)) {
    const [word = ''] = wordsOf(token)
    if (clauses.length === 0 || (mayOpen && openers.has(word))) clauses.push([])
    clauses.at(-1)?.push(token)
    mayOpen = links.has(word) || /[,:–—-]$/.test(token)
  }
  return clauses.map((tokens) => tokens.join(' '))
}

/** Nothing, if the clause only follows up on what was said before. */
function clauseOf(text: string): TopicClause[] {
  const { talk, pointers, openers, greetings, links } = vocabulary()
  const words = wordsOf(text)
  const opening = words.find((word) => openers.has(word) || !(greetings.has(word) || links.has(word)))
  const isRequest = /[?？؟¿]/.test(text) || openers.has(opening ?? '')
  // A word with a digit is a code, a date or an amount. A long one may be a sentence with its spaces left out.
  const own = words.filter((word) => !talk.has(word) && !(/\p{N}/u.test(word) && word.length <= 40))
  // A lone letter, such as a size or an initial, counts half.
  const count = Math.floor(own.reduce((sum, word) => sum + (word.length > 1 ? 1 : 0.5), 0))
  const pointsBack = links.has(words[0] ?? '') || words.some((word) => pointers.has(word))
  const mayHave = isRequest ? (pointsBack ? LONGEST_ADDITION : 0) : LONGEST_ANSWER
  return count > mayHave ? [{ text, isRequest }] : []
}

/** Without placeholders and invisible characters, and with look-alike letters in their plain form. */
export const readable = (message: string): string =>
  message
    .normalize('NFKC')
    .replace(PLACEHOLDER, '')
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .trim()

export function clausesOf(message: string): TopicClause[] {
  const found = message.split(SENTENCE_END).flatMap((sentence) => clausesIn(sentence.trim()).flatMap(clauseOf))
  // A request that is broken into short lines is a request all the same.
  return found.length > 0 || !message.includes('\n') ? found : clauseOf(message.replace(/\s+/g, ' '))
}
