// Finds the text in a message that is someone else's, such as a pasted mail. Its commands are not the user's.
import { isIn, kindOfCommand } from './vocabulary.ts'
import { has, type TypedSentence, type Word } from './words.ts'

/** A greeting, or a short heading such as "Quick question". A name alone is neither, as it may be a speaker's. */
function isLabel(lead: readonly Word[]): boolean {
  if (lead.every((word, at) => has(word, 'beforeCommand') || (at > 0 && word.shape === 'name'))) return true
  const isCommand = lead.length > 1 && kindOfCommand(lead[0]?.key ?? '') !== undefined
  return lead.length <= 3 && !isCommand && isIn('labels', lead.at(-1)?.text.toLowerCase())
}

/** What follows a colon is text, unless the words before it are a mere label ("Urgent:") or announce tasks ("do these:"). */
export function announcesText(lead: readonly Word[]): boolean {
  const handlesText = (word: Word): boolean =>
    has(word, 'reporting', 'inquiries') || ['send', 'write'].includes(kindOfCommand(word.key) ?? '')
  return !isLabel(lead) && (!lead.some((word) => has(word, 'tasks')) || lead.some(handlesText))
}

/**
 * Whether the sentence announces a pasted text, as in "Here is what it says.", "Is this a scam?" and, with the text on
 * the next line, "Summarise this mail."
 */
function pointsToText(words: readonly Word[]): boolean {
  const [first, last] = [words[0], words.at(-1)]
  if (!first || !last) return false
  if (has(last, 'reporting')) return !first.language.verbs.has(first.key) && !has(words.at(-2), 'subjectPronouns')
  if (has(first, 'is') && has(words[1], 'pointsAhead')) return true
  const inquires = last.punctuation.includes('?') || words.some((word) => has(word, 'inquiries'))
  return inquires && last.punctuation.includes('\n') && words.slice(-4).some((word) => has(word, 'pointsAhead'))
}

function startsPaste(words: readonly Word[]): boolean {
  const colon = words.findIndex(({ punctuation }) => punctuation.includes(':'))
  if (colon < 0) return pointsToText(words)
  const next = words[colon + 1]
  // Quotes show where the text ends, and a link or a file is no text. The sender after "From:" does start a mail.
  const isValue = next?.shape !== undefined && next.shape !== 'name' && !has(words[0], 'from')
  return !isValue && announcesText(words.slice(0, colon + 1))
}

/**
 * The sentences that were pasted. Nothing shows where a paste ends, so it reaches to the end of the message, unless
 * its lines start with `>`.
 */
export function pastedAmong(sentences: readonly TypedSentence[]): Set<TypedSentence> {
  const isCited = (sentence: TypedSentence | undefined): boolean =>
    Boolean(sentence?.words.some(({ inCitedLine }) => inCitedLine))
  const start = sentences.findIndex((one, at) => !isCited(one) && !isCited(sentences[at + 1]) && startsPaste(one.words))
  return new Set(sentences.filter((sentence, at) => isCited(sentence) || (start >= 0 && at > start)))
}
