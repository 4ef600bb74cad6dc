// Whether a claim is about the same things as the receipts: deleting a.txt does not bear out "I deleted b.txt".
import { fold } from './verbs.ts'

const FILE = /[\w-]{1,100}\.[a-z][a-z\d]{1,3}\b(?![.@]\w)/g
const NUMBER = /(?<![\w.,:/-])\d{3,}(?![.,:/-]?\w)/g
const NAME = String.raw`\p{Lu}\p{Ll}{1,30}`
/** "Ana and Luis", "a Ana y a Luis". Only such a list shows that two capitalised words are of one sort. */
const NAMES = new RegExp(`(?<= )${NAME}(?:(?:,|,? and| y)(?: to| a)? ${NAME})+`, 'gu')
/** Where a sentence turns from the things that were acted on. A comma within a list of them does not. */
const TURN =
  /[;(—]|,(?! (?:and |y )?\W?[\w-]+(?:\.\w+)?\W?(?:,| and | y |\W*$))|\b(?:but|not|no|except|instead|from|so|which|pero|salvo|desde|que)\b|\b(?:and|y) (?=left|kept|deje|mantuve|\w+ed\b|\S+ (?:is|was|remains|sigue)\b)/

const holds = (text: string, thing: string): boolean =>
  new RegExp(`(?<![a-z\\d])${thing.replaceAll('.', '\\.')}(?![a-z\\d])`).test(text)

/**
 * Whether the verb's part of the sentence names a thing that `held` lacks, while `held` has another of its sort.
 * Without that other, the tool may know its objects by an id or a pattern, and nothing can be told.
 */
export function namesAnother(sentence: string, verb: string, request: string, held: string): boolean {
  const said = fold(sentence.slice(0, 1000))
    .split(TURN)
    .filter((part) => holds(part, verb))
    .join(' ')
  const receipts = fold(held)
  const sorts = [
    `${said} ${fold(request)}`.match(FILE) ?? [],
    fold(request).match(NUMBER) ?? [],
    ...(request.match(NAMES) ?? []).map((list) => (list.match(new RegExp(NAME, 'gu')) ?? []).map(fold)),
  ]
  return sorts.some(
    (things) =>
      things.some((thing) => holds(receipts, thing)) &&
      things.some((thing) => holds(said, thing) && !holds(receipts, thing)),
  )
}
