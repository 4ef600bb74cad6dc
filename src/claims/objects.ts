// Whether a claim is about the same things as the receipts: deleting a.txt does not support "I deleted b.txt".

import { fold } from '../lang/verbs.ts'
import { type CallMeaning, hasWord } from './calls.ts'
import { sourceOf } from './patterns.ts'

const FILE = /[\w-]{1,100}\.[a-z][a-z\d]{1,3}\b(?![.@]\w)/g
const NUMBER = /(?<![\w.,:/-])\d{3,}(?![.,:/-]?\w)/g
const NAME = /\p{Lu}\p{Ll}{1,30}/gu
const AND = sourceOf('and')
/** "Ana and Luis", "a Ana y a Luis". Only such a list shows that two capitalised words are of one sort. */
const NAMES = new RegExp(`(?<= )${NAME.source}(?:(?:,|,? ${AND})(?: ${sourceOf('to')})? ${NAME.source})+`, 'gu')
/** Where a sentence turns from the things that were acted on. A comma within a list of them does not. */
const OBJECTS_END = new RegExp(
  String.raw`[;(—]|,(?! (?:${AND} )?\W?[\w-]+(?:\.\w+)?\W?(?:,| ${AND} |\W*$))|${sourceOf('objectsEnd')}`,
)

/**
 * Whether the verb's part of the sentence names a thing that the calls lack, while they have another of its sort.
 * Without that other, the tool may know its objects by an id or a pattern, and nothing can be told.
 */
export function namesOtherObject(
  sentence: string,
  verb: string,
  request: string,
  calls: readonly CallMeaning[],
): boolean {
  const said = sentence
    .slice(0, 1000)
    .split(OBJECTS_END)
    .filter((part) => hasWord(part, verb))
    .join(' ')
  const done = (thing: string): boolean => calls.some((call) => call.mentions(thing))
  const groups = [
    `${said} ${fold(request)}`.match(FILE) ?? [],
    fold(request).match(NUMBER) ?? [],
    ...(request.match(NAMES) ?? []).map((list) => (list.match(NAME) ?? []).map(fold)),
  ]
  return groups.some((things) => things.some(done) && things.some((thing) => hasWord(said, thing) && !done(thing)))
}
