// Finds the command in a run of words, however indirectly it is put: "send it", "would you mind sending it", "I need it sent".
import { verbForms } from '../lang/verbs.ts'
import { isCurrency } from './amounts.ts'
import { kindOfCommand } from './vocabulary.ts'
import { has, isListed, isPreposition, matchLength, type Word } from './words.ts'

/** The words with the gerund at their start as a plain verb, or nothing if they start with no known one. */
function withPlainVerb([gerund, ...rest]: readonly Word[]): Word[] | undefined {
  const key = gerund?.language.pack.verbsBehindGerund?.(gerund.key).find((verb) => gerund.language.verbs.has(verb))
  return gerund && key ? [{ ...gerund, key }, ...rest] : undefined
}

/**
 * The words without the "please" or "I would like you to" before them.
 * "Can I delete it?" may only ask whether that is safe, so "can I" goes only if a "please" follows it or `isPolite` is set.
 */
export function withoutLeadIn(words: readonly Word[], isPolite: boolean): readonly Word[] {
  let at = 0
  for (;;) {
    const beforeGerund = matchLength('beforeGerund', words, at)
    if (beforeGerund > 0) return withPlainVerb(words.slice(at + beforeGerund)) ?? words.slice(at)
    const mayI = matchLength('mayI', words, at)
    const length =
      (mayI > 0 && (isPolite || has(words[at + mayI], 'please')) && mayI) ||
      matchLength('leadIn', words, at) ||
      Number(has(words[at], 'beforeCommand'))
    if (length === 0) return words.slice(at)
    at += length
  }
}

/** Whether the words have a verb of their own, before any inner clause starts. */
export function statesSomething(words: readonly Word[]): boolean {
  const inner = words.findIndex((word, at) => at > 0 && has(word, 'subordinators'))
  return words.slice(0, inner < 0 ? undefined : inner).some((word) => has(word, 'statementVerbs', 'reporting'))
}

interface Command {
  readonly verbs: string[]
  readonly rest: readonly Word[]
}

/** As in "make a payment" and "can I get a refund". The noun says what is asked for, and "make" does not. */
function commandByNoun(words: readonly Word[]): Command | undefined {
  const start = matchLength('wish', words) || Number(has(words[0], 'lightVerbs'))
  for (let at = start; start > 0 && at < start + 4; at++) {
    const word = words[at]
    if (!word || isPreposition(word) || word.shape) break
    const kind = kindOfCommand(word.key)
    // "I need the refund policy" asks for no refund, so the noun must end its phrase.
    const next = words[at + 1]
    // In "I need order 1042", the noun only says what the number is.
    if (!has(words[0], 'lightVerbs') && has(word, 'numberedThings') && next?.shape) break
    const endsPhrase = !next || Boolean(next.shape) || isListed(next)
    const isIndefinite =
      start === 1 || words.slice(start, at).every((one) => !has(one, 'possessives', 'beforeNameAndKind'))
    if (kind && kind !== 'read' && kind !== 'write' && endsPhrase && isIndefinite && (start === 1 || kind !== 'send'))
      return { verbs: [word.key], rest: words.slice(at) }
  }
  return undefined
}

/** As in "I want $150 back". With a "from", someone else is to pay it, and no tool of ours. */
function commandToRefund(words: readonly Word[]): Command | undefined {
  const start = matchLength('wish', words)
  const rest = words.slice(start)
  const sum = rest.slice(0, 4).findIndex((word) => has(word, 'back'))
  const [first, ...others] = rest.slice(0, Math.max(sum, 0)).filter((word) => !has(word, 'ownPossessives'))
  const isMoney =
    first?.shape === 'number' && (/\p{Sc}/u.test(first.text) || others.length > 0) && others.every(isCurrency)
  return start > 0 && isMoney && !rest.some((word) => has(word, 'from')) ? { verbs: ['refund'], rest } : undefined
}

/** How many words the short subject at their start has: "a.txt", "my order 7". A longer one may hold someone else's opinion. */
function subjectLength(words: readonly Word[]): number {
  const length = words.findIndex((word) => word.shape) + 1
  return length > (has(words[0], 'determiners') ? 3 : 2) ? 0 : length
}

/** The command to do to `subject` what the participle at the start of the other words says. */
function commandByParticiple(subject: readonly Word[], [participle, ...rest]: readonly Word[]): Command | undefined {
  const kind = participle?.affirmed && verbForms().past.get(participle.key)
  if (subject.length === 0 || !kind) return undefined
  const verb = [...participle.language.verbs].find((one) => kindOfCommand(one) === kind)
  return verb ? { verbs: [verb], rest: [...subject, ...rest] } : undefined
}

/** As in "a.txt should be deleted". */
function commandByDuty(words: readonly Word[]): Command | undefined {
  const at = subjectLength(words)
  const length = matchLength('mustBe', words, at)
  return length > 0 ? commandByParticiple(words.slice(0, at), words.slice(at + length)) : undefined
}

/** As in "I need order 7 cancelled", but not "I need a.txt deleted today back", where the participle only describes. */
function commandByWish(words: readonly Word[]): Command | undefined {
  const start = matchLength('wish', words)
  if (start === 0) return undefined
  const wanted = words.slice(start)
  const at = subjectLength(wanted)
  const [subject, next] = [wanted.slice(0, at), wanted[at + 1]]
  const asksForSomethingElse = (word: Word, place: number): boolean =>
    place > at && (matchLength('pastTime', wanted, place) > 0 || has(word, 'back') || verbForms().past.has(word.key))
  const describes =
    subject.some(isPreposition) || (next && !has(next, 'to', 'beforeCommand')) || wanted.some(asksForSomethingElse)
  return describes ? undefined : commandByParticiple(subject, wanted.slice(at))
}

export function commandIn(words: readonly Word[]): Command | undefined {
  const [head, ...rest] = words
  if (!head) return undefined
  const indirect = commandByWish(words) ?? commandToRefund(words) ?? commandByNoun(words) ?? commandByDuty(words)
  if (indirect) return indirect
  if (has(head, 'inquiries')) return { verbs: [head.key], rest }
  if (matchLength('sendsMessage', words) > 0) return { verbs: ['send'], rest }
  const idiom = matchLength('deletes', words)
  if (idiom > 0) return { verbs: ['delete'], rest: words.slice(idiom) }
  if (head.shape || head.possessive || isPreposition(head)) return undefined
  const isKnown = head.language.verbs.has(head.key)
  if (!isKnown && has(head, 'fillers', 'determiners', 'subordinators', 'statementVerbs', 'answers')) return undefined
  // "Order 12 was late" and "Ana has left" are statements, and "Email Ana the meeting is off" is a command.
  const addressed = rest[0]?.shape === 'name' || Boolean(rest[0]?.text.includes('@'))
  if ((!isKnown || (has(head, 'alsoNouns') && !addressed)) && statesSomething(words)) return undefined
  // A form such as "sends", or a verb of another language than the sentence's.
  if (!isKnown && kindOfCommand(head.key)) return undefined
  const phrasal = matchLength('phrasalVerb', words) > 0 ? [head.key + rest[0]?.key] : []
  return { verbs: [head.key, ...phrasal], rest }
}
