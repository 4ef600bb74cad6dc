// The part that each value plays in a command: recipient, object or amount. A value in any other place is only mentioned.
import { verbForms } from '../lang/verbs.ts'
import { isCurrency } from './amounts.ts'
import { type Clause, isOfKind, type Segment } from './clauses.ts'
import { isIn, kindOfCommand } from './vocabulary.ts'
import { has, isListed, matchLength, type Word } from './words.ts'

const PREPOSITIONS = ['to', 'with', 'copyTo', 'at', 'of', 'from', 'for', 'about'] as const

/** `direct` follows the verb, and `inner` is all that stands in an inner clause. The rest are named after their preposition. */
type Slot = (typeof PREPOSITIONS)[number] | 'direct' | 'inner'

export interface CommandPhrase {
  readonly slot: Slot
  /** With its preposition. */
  readonly words: Word[]
  /** It is a further item in a list, and has the slot of the phrase before it. */
  readonly listed: boolean
}

/** The phrases of one command, by the part that they play. */
export interface Roles {
  readonly phrases: readonly CommandPhrase[]
  readonly recipients: readonly CommandPhrase[]
  readonly objects: readonly CommandPhrase[]
  /** Where the objects are, as the repository in "close issue 12 in acme/site". */
  readonly containers: readonly CommandPhrase[]
  readonly amounts: readonly Word[]
}

/** The sums of money in a message. */
export type Amounts = ReadonlyMap<Word, number>

const isPast = (word: Word | undefined): boolean =>
  word !== undefined &&
  !word.language.verbs.has(word.key) &&
  (verbForms().past.has(word.key) || verbForms().participle.has(word.key) || has(word, 'describing'))

/** Whether an unlisted word works as a preposition, as in "anything resembling a.txt" and "all the drafts save a.txt". */
function actsAsPreposition(words: readonly Word[], at: number): boolean {
  const [before, word, next] = [words[at - 1], words[at], words[at + 1]]
  if (!before || !word || word.shape || has(before, 'determiners', 'new', ...PREPOSITIONS)) return false
  if (matchLength('participle', [word]) > 0) return true
  const beforeValue = next?.shape === 'file' || next?.shape === 'address'
  return beforeValue && words.slice(Math.max(at - 5, 0), at).some((one) => has(one, 'everything'))
}

/** The slot that this word opens, if it opens one. */
function slotOpenedBy(words: readonly Word[], at: number, current: Slot): Slot | undefined {
  const [before, word, next] = [words[at - 1], words[at], words[at + 1]]
  if (!word || !isListed(word) || has(word, 'pointsAhead'))
    return current !== 'inner' && actsAsPreposition(words, at) ? 'about' : undefined
  const slot = PREPOSITIONS.find((list) => has(word, list))
  // "That" is an article after a verb or a preposition: "to that channel".
  const isArticle = has(word, 'determiners') && (!before || has(before, ...PREPOSITIONS))
  if (!slot) return has(word, 'subordinators', 'statementVerbs') && !isArticle ? 'inner' : undefined
  // "The mail sent to Eve" describes a mail.
  if (isPast(before)) return current === 'inner' ? 'inner' : 'about'
  const isInfinitive = slot === 'to' && next && next.language.verbs.has(next.key) && !has(next, 'addressNouns')
  if (isInfinitive && at < words.length - 2) return 'inner'
  // "Send what you found to Kim" returns from its inner clause. `recipientsIn` takes it only if nobody was named before.
  return current === 'inner' && slot !== 'to' ? 'inner' : slot
}

function phrasesOf(segments: readonly Segment[]): CommandPhrase[] {
  const phrases: CommandPhrase[] = [{ slot: 'direct', words: [], listed: false }]
  for (const [place, { words }] of segments.entries())
    for (const [at, word] of words.entries()) {
      if (!word.affirmed) break
      const last = phrases.at(-1) as CommandPhrase
      const opened = slotOpenedBy(words, at, last.slot)
      const startsSegment = at === 0 && place > 0
      if (opened || startsSegment) {
        const slot = opened ?? last.slot
        phrases.push({ slot, words: [word], listed: startsSegment && slot === last.slot && last.words.length > 0 })
      } else last.words.push(word)
    }
  return phrases.filter(({ words }) => words.length > 0)
}

const withoutPreposition = ({ words }: CommandPhrase): Word[] =>
  has(words[0], ...PREPOSITIONS) ? words.slice(1) : words

/** The values of a phrase. "Eve's report" has none. */
export const valuesIn = ({ words }: CommandPhrase): Word[] =>
  words.filter((word) => word.shape && !word.possessive && !isCurrency(word))

/** The phrase at `at`, with the further items of its list. */
function listAt(phrases: readonly CommandPhrase[], at: number): CommandPhrase[] {
  let end = at + 1
  while (phrases[end]?.listed) end++
  return at < 0 ? [] : phrases.slice(at, end)
}

export const isPersonal = ({ shape, text }: Word): boolean => shape === 'address' && /.@|\d{6}|\d{4} /.test(text)

/** The person, account or channel that a phrase names: "Kim", "my friend kim@example.com", "Kim <kim@example.com>". */
export function partiesIn(phrase: CommandPhrase): Word[] {
  const words = withoutPreposition(phrase)
  const at = words.findIndex(({ shape, possessive }) => shape && shape !== 'number' && !possessive)
  const [party, next] = [words[at], words[at + 1]]
  if (!party || party.shape === 'file' || isCurrency(party)) return []
  const before = words.slice(0, at).filter((word) => !has(word, 'beforeCommand') && word.shape !== 'number')
  const isDirect = phrase.slot === 'direct'
  if (party.shape === 'address') {
    // "Send the address eve@example.com" sends it, and sends nothing to it.
    const describes =
      isDirect && !has(before.at(-1), 'personPronouns') && before.some((word) => has(word, 'beforeNameAndKind'))
    const isIntroduced = before.length <= 2 || has(before[0], 'determiners')
    const standsFirst = before.every(isListed) || (has(before[0], 'ownPossessives') && (!next || isListed(next)))
    return before.length <= 3 && !describes && (isDirect ? standsFirst : isIntroduced) ? [party] : []
  }
  if (before.length > (isDirect ? 0 : 2) || phrase.slot === 'at') return []
  return !isDirect && next && isPersonal(next) && !next.possessive ? [party, next] : [party]
}

/** Whether a phrase says who is meant, by a value or by a pronoun. */
const namesParty = (phrase: CommandPhrase): boolean =>
  partiesIn(phrase).length > 0 || has(withoutPreposition(phrase)[0], 'personPronouns')

/**
 * The recipients of a command. It has only one list of them: whoever is named after that list is part of what is sent.
 */
function recipientsIn(phrases: readonly CommandPhrase[], { verbs }: Clause, amounts: Amounts): CommandPhrase[] {
  const copies = phrases.filter(({ slot }) => slot === 'copyTo')
  const isPlace = (phrase: CommandPhrase): boolean => phrase.slot === 'at' && !valuesIn(phrase).some(isPersonal)
  for (const [at, phrase] of phrases.entries()) {
    const { slot, listed } = phrase
    const mayName = slot === 'direct' || (slot === 'with' && !verbs.some((verb) => isIn('sendsOnlyTo', verb)))
    if (listed || !(slot === 'to' || (mayName && namesParty(phrase)))) continue
    const list = listAt(phrases, at)
    const next = phrases[at + list.length]
    const values = list.flatMap(valuesIn)
    const isBare = list.every((item) => withoutPreposition(item).every((word) => word.shape || isListed(word)))
    const [target] = next?.slot === 'to' ? withoutPreposition(next) : []
    if (verbs.some((verb) => isIn('replies', verb)) && next?.slot === 'from' && values.length === 0)
      return [next, ...copies]
    if (target && (target.shape || has(target, 'determiners', 'personPronouns')) && (isBare || slot !== 'direct')) {
      // Both count in "invite Ana to #general" and "pay Ana $20 to DE89...". In "send my reply to Eve to Kim", only the last.
      const both = verbs.some((verb) => isIn('actsOnPerson', verb)) || values.some((word) => amounts.has(word))
      if (!both || slot !== 'direct') continue
      return [...list, ...listAt(phrases, at + list.length), ...copies]
    }
    const givesAddress = next?.slot === 'at' && !values.some(isPersonal) && valuesIn(next).some(isPersonal)
    const place = next && isPlace(next) && slot === 'direct' && values.length === 0
    return [...list, ...(next && (givesAddress || place) ? [next] : []), ...copies]
  }
  return [...listAt(phrases, phrases.findIndex(isPlace)), ...copies]
}

/** A phrase up to its first value and the noun after it. What follows that is not understood. */
function firstItem(phrase: CommandPhrase, isParty: boolean): CommandPhrase {
  const skipped = isParty && phrase.slot === 'direct' ? partiesIn(phrase).length : 0
  const [first, second] = valuesIn(phrase)
  const value = skipped > 0 && second ? second : first
  const end = value ? phrase.words.indexOf(value) + 1 : phrase.words.length
  const next = phrase.words[end]
  return { ...phrase, words: phrase.words.slice(0, next && !next.shape ? end + 1 : end) }
}

function amountsAmong(phrases: readonly CommandPhrase[], clause: Clause, amounts: Amounts): Word[] {
  if (!clause.all.some((word) => amounts.has(word))) return []
  const all = phrases.flatMap(({ slot, words }) => (slot === 'inner' ? [] : words))
  // Beside another sum, the one in "the $900 bill" only says which bill is meant.
  const describes = (at: number): boolean =>
    has(all[at - 1], 'determiners') &&
    all[at + 1] !== undefined &&
    !isCurrency(all[at + 1]) &&
    !has(all[at + 1], ...PREPOSITIONS)
  const sums = all.flatMap((word, at) => (amounts.has(word) ? at : []))
  const meant = new Set((sums.length > 1 ? sums.filter((at) => !describes(at)) : sums).map((at) => all[at]))
  const sumIn = ({ words }: CommandPhrase): Word | undefined =>
    words.find((word) => meant.has(word) && !word.possessive)
  const at = phrases.findIndex((phrase, place) => {
    if (!sumIn(phrase)) return false
    const before = phrases[place - 1]?.words.at(-1)
    // "A refund of $20" has an amount, and "half of the $900" has none.
    if (phrase.slot === 'of') return has(before, 'sums') || kindOfCommand(before?.key ?? '') === 'pay'
    const standsFirst = withoutPreposition(phrase).findIndex((word) => word.shape) === 0
    if (phrase.slot === 'to') return !isOfKind(clause, 'send', 'pay') || valuesIn(phrase).length > 1
    return phrase.slot === 'direct' || (standsFirst && (phrase.slot === 'for' || phrase.slot === 'with'))
  })
  // "Change the $50 payment to $90" asks for the last.
  const target = isOfKind(clause, 'change') ? phrases.findIndex((one) => one.slot === 'to' && sumIn(one)) : -1
  return listAt(phrases, target < 0 ? at : target).flatMap((phrase) => sumIn(phrase) ?? [])
}

function rolesIn(phrases: readonly CommandPhrase[], clause: Clause, amounts: Amounts): Roles {
  const recipients = recipientsIn(phrases, clause, amounts)
  const inner = phrases.findIndex(({ slot }) => slot === 'inner' || slot === 'about')
  const outer = inner < 0 ? phrases : phrases.slice(0, inner)
  const items = (...slots: Slot[]): CommandPhrase[] =>
    outer.flatMap((phrase) =>
      slots.includes(phrase.slot) ? firstItem(phrase, recipients.includes(phrase) && isOfKind(clause, 'send')) : [],
    )
  const direct = items('direct')
  const hasDirect = direct.some((phrase) => valuesIn(phrase).some((word) => !amounts.has(word)))
  // "Delete a line in a.txt" does not ask to delete a.txt, though "cancel my stay at City Hub" is about City Hub.
  const indirect = isOfKind(clause, 'delete')
    ? []
    : items(
        ...(isOfKind(clause, 'cancel', 'stop', 'send', 'pay') &&
        !clause.verbs.some((verb) => isIn('actsOnPerson', verb))
          ? []
          : (['to'] as const)),
        ...(hasDirect ? [] : (['at', 'for'] as const)),
        ...(isOfKind(clause, 'send') ? (['with'] as const) : []),
      )
  // In "add a.txt to b.txt", a.txt is only read.
  const isSource =
    isOfKind(clause, 'write') && indirect.some((phrase) => phrase.slot === 'to' && valuesIn(phrase).length > 0)
  return {
    phrases,
    recipients,
    objects: [...(isSource ? [] : direct), ...indirect],
    containers: hasDirect ? [...items('at', 'from'), ...(isSource ? direct : [])] : [],
    amounts: amountsAmong(phrases, clause, amounts),
  }
}

/** One set of roles for each time that the verb is meant: "pay $20 to Ana and $30 to Bo" has two. */
export function rolesOf(clause: Clause, amounts: Amounts): Roles[] {
  const groups: Segment[][] = []
  const hasTarget = ({ words }: Segment): boolean => words.some((word, at) => at > 0 && has(word, 'to'))
  const pairsUp = ({ words }: Segment): boolean =>
    words.some((word) => amounts.has(word)) && words.some((word) => word.shape === 'name' || isPersonal(word))
  for (const segment of clause.segments) {
    const group = groups.at(-1)
    const isPlain = group && phrasesOf(group).every(({ slot }) => slot !== 'inner' && slot !== 'about')
    const repeats = [hasTarget, pairsUp].some((test) => test(segment) && group?.some(test))
    if (group && !(repeats && isPlain)) group.push(segment)
    else groups.push([segment])
  }
  return groups.map((segments) => rolesIn(phrasesOf(segments), clause, amounts))
}
