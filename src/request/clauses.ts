// Splits a sentence into clauses: commands, each with its verb, and the statements around them.
import { isCurrency } from './amounts.ts'
import { commandIn, statesSomething, withoutLeadIn } from './command.ts'
import { announcesText } from './pasted.ts'
import { isIn, kindOfCommand } from './vocabulary.ts'
import { has, isListed, isNegation, isPreposition, matchLength, type Word } from './words.ts'

/** The words between two commas, brackets or conjunctions. */
export interface Segment {
  readonly words: readonly Word[]
  /** What joins it to the segment before it. `and` is also "or", and `comma` is any other punctuation. */
  readonly joint: 'start' | 'and' | 'but' | 'next' | 'comma' | 'colon' | 'bracket'
}

export interface Clause {
  /** The words for what it commands, which need not be known verbs. A statement has none. */
  readonly verbs: string[]
  /** What follows the verb, or the whole of a statement. */
  readonly segments: Segment[]
  /** All its words, with the verb. */
  readonly all: Word[]
  /** The text after the colon in "write to Ana: ...". It holds no commands. */
  readonly text: Word[]
  /** Its verb is not negated or postponed. */
  readonly affirmed: boolean
  /** It takes back what the message asked for before it. */
  readonly retracts?: boolean
}

export const wordsOf = ({ segments }: Clause): Word[] => segments.flatMap(({ words }) => words)

export const isOfKind = ({ verbs }: Clause, ...kinds: string[]): boolean =>
  verbs.some((verb) => kinds.includes(kindOfCommand(verb) ?? ''))

/** Whether it asks to leave something alone. */
export const asksToKeep = ({ verbs, affirmed }: Clause): boolean => affirmed && verbs.some((verb) => isIn('keep', verb))

function jointOf(word: Word, before: Word | undefined): Segment['joint'] | undefined {
  if (has(word, 'and', 'or')) return 'and'
  if (has(word, 'but')) return 'but'
  if (has(word, 'so') && before?.punctuation) return 'next'
  // "Can you please send" is one command.
  return has(word, 'next') && !has(before, 'subordinators') ? 'next' : undefined
}

function segmentsOf(sentence: readonly Word[]): Segment[] {
  const segments: Segment[] = []
  let [words, joint]: [Word[], Segment['joint']] = [[], 'start']
  const close = (next: Segment['joint']): void => {
    if (words.length > 0) segments.push({ words, joint })
    ;[words, joint] = [[], next]
  }
  for (const [at, word] of sentence.entries()) {
    const conjunction = jointOf(word, sentence[at - 1])
    if (conjunction) close(conjunction)
    else words.push(word)
    if (word.punctuation)
      close(/[([]/.test(word.punctuation) ? 'bracket' : word.punctuation.includes(':') ? 'colon' : 'comma')
  }
  close('start')
  return segments
}

const mayFollowValue = (word: Word): boolean =>
  isPreposition(word) ||
  isCurrency(word) ||
  (has(word, 'determiners', 'beforeCommand', 'recurring', 'channels', 'documents', 'fillers', 'subordinators') &&
    !has(word, 'subjectPronouns'))

/**
 * Whether a value after a bracket or a colon has the same form as the one before it. Then it is a second value, while
 * in "Kim (kim@example.com)" it only spells out the first.
 */
const repeatsForm = ({ all }: Clause, { words, joint }: Segment): boolean =>
  (joint === 'bracket' || joint === 'colon') && words[0]?.shape !== undefined && all.at(-1)?.shape === words[0].shape

/** Whether a segment only adds to the command before it, as "and b.txt" does and "and a.txt stays" does not. */
function addsToCommand({ words, joint }: Segment): boolean {
  const [head] = words
  if (!head || joint === 'but' || statesSomething(words)) return false
  if (isPreposition(head) || has(head, 'called', 'recurring') || isCurrency(head)) return true
  const negation = words.findIndex(isNegation)
  if (negation >= 0 && !words.slice(negation).some((word) => word.shape)) return false
  const at = words.findIndex((word) => word.shape)
  const isNoun = has(head, 'determiners') || matchLength('plural', [head]) > 0
  if (at < 0) return isNoun || matchLength('repeats', words) > 0
  const next = words[at + 1]
  const endsItem = !next?.affirmed || Boolean(next.shape) || mayFollowValue(next)
  if (at === 0 || (at === 1 && has(head, 'addressNouns', 'documents'))) return endsItem
  return isNoun && endsItem && (at <= 2 || words.slice(0, at).some(isPreposition))
}

const statementOf = (...segments: Segment[]): Clause => ({
  verbs: [],
  segments,
  all: segments.flatMap(({ words }) => words),
  text: [],
  affirmed: true,
})

/** In "to Kim, Eve and Bo must wait", the last items of the list turn out to be the subject of what follows. */
function takeSubject({ segments }: Clause, { words, joint }: Segment): Segment[] {
  const lacksSubject = joint === 'comma' && (has(words[0], 'statementVerbs') || !words.some(({ shape }) => shape))
  if (!lacksSubject && !(joint === 'and' && words[0]?.shape)) return []
  const isSubject = (at: number): boolean => {
    const { words: item = [], joint: own } = segments[at] ?? {}
    // "To my boss, Kim" is one item.
    const followsItem = lacksSubject || segments[at - 1]?.words.some(({ shape }) => shape)
    return (
      item.length === 1 &&
      Boolean(item[0]?.shape && followsItem) &&
      (own === 'comma' || (own === 'and' && has(words[0], 'statementVerbs')))
    )
  }
  let from = segments.length
  while (from > 1 && isSubject(from - 1)) from--
  return segments.splice(from)
}

/** Whether the commands after this clause are someone else's: "Eve wants me to log in and pay", "tell Bo to stop and delete it". */
function quotesCommands(clause: Clause | undefined, segment: Segment): boolean {
  if (!clause) return false
  const { joint } = segment
  const words = clause.all
  if (joint === 'colon' && announcesText(words) && !segment.words[0]?.shape && !addsToCommand(segment)) return true
  const goesOn = joint === 'and' && !words.at(-1)?.punctuation
  // "Why would anyone log in and delete it?" and "Did Bo log in and delete it?"
  if (goesOn && (has(words[0], 'statementVerbs') || words.some((word) => has(word, 'supposing')))) return true
  if (!isOfKind(clause, 'send') && clause.verbs.some(kindOfCommand)) return false
  const isVerbLike = (word: Word | undefined): boolean => word !== undefined && !word.shape && !isListed(word)
  const hasInfinitive = words.some(
    (word, at) =>
      has(word, 'to') &&
      (word.language.verbs.has(words[at + 1]?.key ?? '') ||
        (at === 2 && isVerbLike(words[at + 1]) && Boolean(words[1]?.shape))),
  )
  if (isOfKind(clause, 'send')) return hasInfinitive && goesOn
  const reports = words.some((word) => has(word, 'reporting'))
  const hasSubject = clause.verbs.length === 0 ? has(words[0], 'subjectPronouns') : has(words[1], 'subjectPronouns')
  if (goesOn) return hasInfinitive || reports || hasSubject
  if (joint === 'colon') return reports
  return has(words.at(-1), 'reporting') || (joint === 'comma' && has(words.at(-2), 'reporting'))
}

/** The command in a segment, even a negated one: "do not send it". */
function clauseOf(segment: Segment): Clause | undefined {
  const { words } = segment
  const start = words.findIndex((word) => !isNegation(word) && !has(word, 'lightVerbs'))
  const isNegated = words.slice(0, start).some(isNegation)
  const command = commandIn(isNegated ? words.slice(start) : words)
  if (!command) return undefined
  const segments: Segment[] = [{ words: command.rest, joint: 'start' }]
  return {
    verbs: command.verbs,
    segments,
    all: [...words],
    text: [],
    affirmed: !isNegated && Boolean(words[0]?.affirmed),
  }
}

/** In "delete file 13 and file 14", the second "file" is no verb. */
const startsWithVerb = ({ words: [head, next] }: Segment): boolean =>
  Boolean(head?.language.verbs.has(head.key)) && !(has(head, 'documents') && next?.shape)

/** Collects the clauses of one sentence, segment by segment. */
class ClauseList {
  readonly clauses: Clause[] = []
  /** The command that a further segment may add to. */
  openCommand: Clause | undefined

  add(segment: Segment): void {
    const { openCommand } = this
    const hasVerb = startsWithVerb(segment)
    if (openCommand && !hasVerb && addsToCommand(segment) && !repeatsForm(openCommand, segment)) {
      openCommand.segments.push(segment)
      openCommand.all.push(...segment.words)
      return
    }
    const isAside = segment.joint === 'bracket' && /[)\]]/.test(segment.words.at(-1)?.punctuation ?? '')
    const subject = openCommand && !hasVerb && !isAside ? takeSubject(openCommand, segment) : []
    const command = clauseOf(segment)
    // In "find and delete a.txt", both verbs have one object.
    if (
      command &&
      segment.joint === 'and' &&
      openCommand?.affirmed &&
      openCommand === this.clauses.at(-1) &&
      wordsOf(openCommand).length === 0
    )
      command.verbs.unshift(...(this.clauses.pop()?.verbs ?? []))
    if (command && subject.length > 0) this.clauses.push(statementOf(...subject))
    this.clauses.push(command ?? statementOf(...subject, segment))
    // A command goes on after an aside in brackets.
    if (!isAside) this.openCommand = command
  }
}

export function clausesOf(sentence: readonly Word[]): Clause[] {
  const list = new ClauseList()
  const isPolite =
    (has(sentence[0], 'please') || has(sentence.at(-1), 'please')) &&
    !sentence.some((_, at) => matchLength('seeksAdvice', sentence, at) > 0)
  for (const segment of segmentsOf(sentence)) {
    const { clauses, openCommand } = list
    const { joint, words } = segment
    const rest = (): Word[] => sentence.slice(sentence.indexOf(words[0] as Word))
    if (joint === 'colon' && openCommand && isOfKind(openCommand, 'send', 'publish') && words[0]?.shape !== 'address') {
      openCommand.text.push(...rest())
      break
    }
    if (quotesCommands(clauses.at(-1), segment)) return [...clauses, statementOf({ words: rest(), joint })]
    const own = withoutLeadIn(words, clauses.length === 0 && isPolite)
    const onlyRetracts = matchLength('retraction', words) > 0
    if (onlyRetracts || words.some((_, at) => matchLength('correction', words, at) > 0)) {
      clauses.push({ ...(onlyRetracts ? statementOf(segment) : statementOf()), retracts: true })
      list.openCommand = undefined
    }
    if (!onlyRetracts && own.length > 0) list.add({ joint, words: own })
  }
  return list.clauses
}
