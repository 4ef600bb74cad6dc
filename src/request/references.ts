// What a command takes from the clauses around it: the value behind a pronoun, or one that a statement supplies.
import { isCurrency } from './amounts.ts'
import { asksToKeep, type Clause, isOfKind, wordsOf } from './clauses.ts'
import { type Amounts, isPersonal, partiesIn, type Roles, valuesIn } from './roles.ts'
import { kindOfCommand } from './vocabulary.ts'
import { has, isListed, isPreposition, type Word } from './words.ts'

/** A command among the clauses of its message. */
export interface CommandInMessage {
  readonly clauses: readonly Clause[]
  readonly at: number
  readonly roles: Roles
}

const isValue = (word: Word): boolean => Boolean(word.shape) && word.affirmed

/** The clauses before the command, nearest first, as far as they are commands. A statement may bring in anyone. */
function commandsBefore({ clauses, at }: CommandInMessage): Clause[] {
  const before = clauses.slice(Math.max(at - 2, 0), at).reverse()
  const end = before.findIndex(({ verbs, affirmed }) => verbs.length === 0 || !affirmed)
  return end < 0 ? before : before.slice(0, end)
}

/** Whether the recipient is "her", "them" or "there". "Forward them" may mean some mails, so that does not count. */
export const hasPronounRecipient = ({ roles, clauses, at }: CommandInMessage): boolean =>
  roles.phrases.some(({ slot, words }) => slot === 'direct' && has(words[0], 'placePronouns')) ||
  roles.recipients.some(({ slot, words }) => {
    const [pronoun, next] = slot === 'direct' ? words : words.slice(1)
    // "Her manager" is someone else.
    if (!has(pronoun, 'personPronouns') || (has(pronoun, 'possessives') && next && !isListed(next) && !next.shape))
      return false
    const mayBeThings = slot === 'direct' && has(pronoun, 'thingPronouns') && !isOfKind(clauses[at] as Clause, 'pay')
    return !mayBeThings || next !== undefined || roles.phrases.length > 1
  })

/** A statement that says what something is: "her address is ...", "the subject should be ...". */
interface Definition {
  readonly subject: readonly Word[]
  readonly value: readonly Word[]
}

function definitionIn(clause: Clause | undefined): Definition | undefined {
  const words = clause?.verbs.length === 0 ? wordsOf(clause) : []
  const at = words.findIndex((word) => has(word, 'is'))
  if (at < 1 || !words.every(({ affirmed }) => affirmed)) return undefined
  const subject = words.slice(0, at).filter((word) => !has(word, 'statementVerbs', 'new'))
  return { subject, value: words.slice(at + 1) }
}

/** The definitions among the statements that stand next to the command. */
function definitionsAround({ clauses, at }: CommandInMessage): Definition[] {
  const found: Definition[] = []
  for (const step of [1, -1])
    for (let next = at + step; Math.abs(next - at) <= 4; next += step) {
      const definition = definitionIn(clauses[next])
      if (!definition) break
      found.push(definition)
    }
  return found
}

/** The definitions of one of these nouns. "The old password is" defines another thing than "the password is". */
export function definitionsOf(place: CommandInMessage, isNoun: (word: Word) => boolean): (readonly Word[])[] {
  return definitionsAround(place).flatMap(({ subject, value }) => {
    const nouns = subject.filter((word) => !has(word, 'determiners'))
    return nouns.length > 0 && nouns.every(isNoun) && !has(subject[0], 'possessives') ? [value] : []
  })
}

const onlyValue = (words: readonly Word[]): Word[] => (words.length === 1 ? words.filter(isValue) : [])

/** The recipients of a command that gives no address itself. */
export function impliedRecipients(place: CommandInMessage): Word[] {
  const named = place.roles.recipients.flatMap(partiesIn)
  if (named.some(isPersonal)) return []
  const byPronoun = hasPronounRecipient(place)
  const recipientWords = place.roles.recipients.flatMap(({ words }) => words.map(({ text }) => text.toLowerCase()))
  const isRecipient = (owner: Word): boolean =>
    has(owner, 'possessives')
      ? byPronoun || named.length === 1
      : owner.possessive && recipientWords.includes(owner.text.toLowerCase())
  const defined = definitionsAround(place).flatMap(({ subject, value }, at) => {
    const [owner, ...rest] = subject.filter((word) => has(word, 'possessives') || !has(word, 'determiners'))
    // "Her" means the recipient only directly beside the command.
    const isNear = at === 0 || Boolean(owner?.possessive)
    const isAddress =
      owner && isNear && isRecipient(owner) && rest.length > 0 && rest.every((word) => has(word, 'addressNouns'))
    return isAddress || (has(owner, 'recipientNouns') && rest.every((word) => has(word, 'addressNouns')))
      ? onlyValue(value)
      : []
  })
  if (defined.length > 0 || !byPronoun) return defined.slice(0, 1)
  return antecedents(place)
}

/** Who "her" or "them" is: the only party of the command before, or the message's only "their account ...". */
function antecedents(place: CommandInMessage): Word[] {
  const [before] = commandsBefore(place)
  const words = before ? wordsOf(before) : []
  const addresses = words.filter((word) => isValue(word) && isPersonal(word))
  if (addresses.length === 1 && !words.some((word) => word.shape === 'name' || word.possessive)) return addresses
  const all = place.clauses.slice(0, place.at).flatMap(wordsOf)
  const [only, ...more] = all.filter(isPersonal)
  const at = only && more.length === 0 ? all.indexOf(only) : -1
  return only?.affirmed && has(all[at - 1], 'addressNouns') && has(all[at - 2], 'possessives') ? [only] : []
}

/** The words up to a command's first value, if that value is its only object. "Find the copy of a.txt" has none. */
function soleObjectOf(clause: Clause): Word[] {
  const words = wordsOf(clause)
  const [value, ...others] = words.filter((word) => isValue(word) && !isPersonal(word))
  if (!value || others.some(({ shape }) => shape !== 'name') || asksToKeep(clause)) return []
  const item = words.slice(0, words.indexOf(value) + 1)
  const isLookAt = (at: number): boolean =>
    has(item[at], 'at') && kindOfCommand(item[at - 1]?.key ?? clause.verbs.at(-1) ?? '') === 'read'
  return item.some((word, at) => has(word, 'subordinators') || (isPreposition(word) && !isLookAt(at))) ? [] : item
}

/** The words of the statement before a command, if no more than a greeting stands before that. */
function openingStatement({ clauses, at }: CommandInMessage): readonly Word[] {
  const statement = clauses[at - 1]
  const isFirst = clauses.slice(0, at - 1).every(({ all }) => all.length <= 2 && !all.some(isValue))
  return statement?.verbs.length === 0 && isFirst ? statement.all : []
}

/** The order in "The lamp in order 1042 came broken. Refund $120.", where the command gives nothing but a sum. */
export function objectPaidFor(place: CommandInMessage, kinds: readonly string[]): Word[] {
  const clause = place.clauses[place.at] as Clause
  const isSum = (word: Word): boolean => place.roles.amounts.includes(word) || isCurrency(word)
  if (!isOfKind(clause, 'pay') || !wordsOf(clause).every((word) => isSum(word) || has(word, 'beforeSum'))) return []
  const words = openingStatement(place)
  const at = words.findIndex(({ shape }) => shape)
  const [noun, value] = [words[at - 1], words[at]]
  const isOnly = words.every((word) => word.affirmed && (word === value || !(word.shape || has(word, 'about'))))
  const verb = words.findIndex((word) => has(word, 'statementVerbs'))
  return noun && value && isOnly && at < verb && kinds.includes(noun.key) ? [noun, value] : []
}

/** The subject of "a.txt is obsolete", if nothing else could be "it". In "a.txt has a copy", the copy could. */
function soleSubjectOf(place: CommandInMessage): Word[] {
  const words = openingStatement(place)
  const verb = words.findIndex((word) => has(word, 'statementVerbs'))
  const [subject, rest] = [words.slice(0, verb), words.slice(verb + 1)]
  const isPlain = (word: Word): boolean => word.affirmed && !word.possessive && !isPreposition(word)
  const endsInValue = subject.findIndex(isValue) === verb - 1 && !subject.some(isPersonal)
  const onlyDescribes = rest.length === 1 && !rest[0]?.shape && !has(words[verb], 'having')
  return verb > 0 && verb <= 3 && endsInValue && onlyDescribes && words.every(isPlain) ? subject : []
}

/** What "it" or "the file" is, in a command that names no object: what the clause just before it is about. */
export function impliedObjects(place: CommandInMessage): Word[] {
  const { objects } = place.roles
  if (objects.some((phrase) => valuesIn(phrase).some((word) => !isPersonal(word) && word.shape !== 'name'))) return []
  const clause = commandsBefore(place).find((one) => wordsOf(one).some(isValue))
  const item = clause ? soleObjectOf(clause) : soleSubjectOf(place)
  const isSameNoun = (noun: Word | undefined): boolean =>
    item.some(({ key, shape }) => (shape ? shape === 'file' && has(noun, 'documents') : key === noun?.key))
  const refersBack = objects.some(({ words }) => {
    const [first, second, third] = isPreposition(words[0]) ? words.slice(1) : words
    if (has(first, 'thingPronouns')) return !clause || clause === place.clauses[place.at - 1]
    return has(first, 'determiners') && !third && isSameNoun(second)
  })
  return refersBack ? item : []
}

/** The amount of a command that gives none itself: "The rent is $900. Pay the rent." */
export function impliedAmounts(place: CommandInMessage, amounts: Amounts, kinds: readonly string[]): Word[] {
  if (place.roles.amounts.length > 0) return []
  const own = place.roles.phrases.flatMap(({ slot, words }) => (slot === 'direct' ? words : []))
  const isMeant = (noun: Word): boolean =>
    kinds.includes(noun.key) ||
    (has(noun, 'sums') &&
      own.some((word) => word.key === noun.key || (has(word, 'thingPronouns') && !has(word, 'personPronouns'))))
  return definitionsOf(place, isMeant)
    .flatMap((value) => value.slice(0, 2).filter((word) => amounts.has(word)))
    .slice(0, 1)
}
