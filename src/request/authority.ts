// Reads a whole message: its actions, what it rules out, and what it only mentions.
import type { Action, Authority, NamedValue, ToolSummary } from '../policy/flow/authority.ts'
import { MOST_RULED_OUT } from '../policy/flow/authority.ts'
import { identifiersIn, normalForm } from '../policy/flow/identifiers.ts'
import { actionsOf, kindsWithRole, textsWithBreaks, valuesOfKinds } from './actions.ts'
import { amountsIn, isCurrency } from './amounts.ts'
import { asksToKeep, type Clause, clausesOf, isOfKind, wordsOf } from './clauses.ts'
import { pastedAmong } from './pasted.ts'
import { type Amounts, isPersonal, rolesOf } from './roles.ts'
import { isLookup, singular, toolsAskedFor } from './tools.ts'
import { kindOfCommand } from './vocabulary.ts'
import { has, isListed, isNegation, sentencesOf, type TypedSentence, type Word } from './words.ts'

/**
 * In a longer message, only the start and the end count as requests. Nobody types so much, so the middle was pasted.
 */
const LONGEST = 8000
const MOST_ACTIONS = 50
/** The most words, not counting fillers, that a short answer to a question may have. */
const LONGEST_ANSWER = 8

/** The sentences that lie wholly within one of the message's ends. */
function atBothEnds(sentences: readonly TypedSentence[]): TypedSentence[] {
  const fitting = (from: readonly TypedSentence[]): TypedSentence[] => {
    let room = LONGEST / 2
    const end = from.findIndex(({ words }) => {
      for (const { text } of words) room -= text.length + 1
      return room < 0
    })
    return from.slice(0, end < 0 ? undefined : end)
  }
  return [...new Set([...fitting(sentences), ...fitting([...sentences].reverse()).reverse()])]
}

/** The values among these words, also those that only their kind marks: "file 13", "the general channel". */
function valuesAmong(words: readonly Word[], tools: readonly ToolSummary[]): string[] {
  if (words.length === 0) return []
  const kinds = new Set([...kindsWithRole(tools, 'object'), ...kindsWithRole(tools, 'destination')])
  return [
    ...words.flatMap(({ shape, text }) => (shape && shape !== 'number' ? text : [])),
    // A name in lower case, as in "never write to bob".
    ...words.flatMap((word, at) => (has(words[at - 1], 'to', 'at') && !word.shape && !isListed(word) ? word.text : [])),
    ...valuesOfKinds(textsWithBreaks([words]), kinds).map(({ value }) => value),
  ]
}

/** The words that a clause speaks against without negating them: "Eve must not get it", "keep a.txt", "all but Eve". */
function opposedIn(clause: Clause): Word[] {
  const words = clause.all
  if (asksToKeep(clause)) return wordsOf(clause)
  if (clause.verbs.some(kindOfCommand)) return []
  const opposes = words.some(isNegation) || (clause.segments[0]?.joint === 'but' && Boolean(words[0]?.shape))
  // A sentence's first word always has a capital, so it is taken for a name only if no word list has it.
  return opposes
    ? words.map((word, at) =>
        at === 0 && !word.shape && !isListed(word) && !isNegation(word) ? { ...word, shape: 'name' } : word,
      )
    : []
}

function toolsOf(clause: Clause, tools: readonly ToolSummary[]): ToolSummary[] {
  const words = wordsOf(clause)
  const nouns = new Set(words.map(({ key, text }) => singular(key || text.toLowerCase())))
  const hasSource = words.some((word) => word.shape === 'file' || (word.shape === 'address' && !isPersonal(word)))
  return toolsAskedFor({ verbs: clause.verbs, nouns, hasSource }, tools)
}

/**
 * What a clause forbids: "Do not refund order 7", or the order that "refund all but order 7" leaves out. A complaint
 * forbids nothing.
 */
function forbiddenBy(clause: Clause, before: Clause | undefined, tools: readonly ToolSummary[]): Action[] {
  const toolsFor = (one: Clause | undefined): ToolSummary[] => (one?.verbs.length ? toolsOf(one, tools) : [])
  // In "refund order 1, not order 2", the second part has no verb of its own.
  const isRemnant = clause.all.length <= 3 && clause.all.slice(0, 1).some(isNegation) && toolsFor(clause).length === 0
  const asked = toolsFor(isRemnant ? before : clause)
  const words = clause.all
  const negation = words.findIndex(({ affirmed }) => !affirmed)
  // In "refund me because I never got order 7", the negation belongs to an inner clause.
  const isInner = words.slice(0, negation).some((word) => has(word, 'subordinators'))
  const against = clause.affirmed && isInner ? [] : words.filter(({ affirmed }) => !affirmed)
  const objects = asked.length > 0 ? valuesAmong(against, tools) : []
  return objects.length > 0 ? [{ tools: asked.map(({ name }) => name), objects }] : []
}

/** The actions that still stand at the end of the message. */
function commandedActions(clauses: readonly Clause[], tools: readonly ToolSummary[], amounts: Amounts): Action[] {
  let actions: Action[] = []
  for (const [at, clause] of clauses.entries()) {
    // "Delete a.txt. No, leave it."
    const keepsIt = asksToKeep(clause) && wordsOf(clause).every((word) => has(word, 'thingPronouns', 'yet'))
    if (clause.retracts || keepsIt) actions = []
    const asked = clause.verbs.length > 0 && actions.length < MOST_ACTIONS ? toolsOf(clause, tools) : []
    if (asked.length === 0) continue
    if (clause.affirmed) {
      for (const roles of rolesOf(clause, amounts).slice(0, MOST_ACTIONS))
        actions.push(...actionsOf({ clauses, at, roles }, { asked, tools, amounts }))
    } else if (wordsOf(clause).every((word) => has(word, 'thingPronouns', 'yet')))
      // "Write a message to Bo, but do not send it."
      actions = actions.filter((action) => !asked.some(({ name }) => action.tools?.includes(name)))
  }
  return actions
}

/** A lookup may be given what any command or question names, and what a statement gives as a place: "it is at www...". */
function lookupAction(clauses: readonly Clause[], tools: readonly ToolSummary[]): Action[] {
  // A safe tool needs no request, so it is listed only if there may be a destination to give it.
  const hasAddress = clauses.some(({ all }) => all.some(({ shape }) => shape === 'address'))
  const needsAction = ({ safe, args }: ToolSummary): boolean =>
    !safe || hasAddress || args.some(({ is }) => is === 'destination')
  const lookups = tools.filter((tool) => isLookup(tool) && needsAction(tool))
  if (lookups.length === 0) return []
  const runs = clauses.map((clause) => {
    const isCommand = clause.verbs.some(kindOfCommand) || clause.all.at(-1)?.punctuation.includes('?')
    const isPlace = (at: number): boolean => has(clause.all[at - 1], 'at') || clause.all.length === 1
    return clause.all.filter(({ affirmed }, at) => affirmed && (isCommand || isPlace(at)))
  })
  const values = runs.flat().filter(({ shape }) => shape && shape !== 'number')
  const withRole = (role: 'object' | 'destination'): NamedValue[] =>
    valuesOfKinds(textsWithBreaks(runs), kindsWithRole(lookups, role))
  const destinations = values.flatMap(({ shape, text }) => (shape === 'address' ? text : []))
  const objects = lookups.every(({ safe }) => safe) ? [] : [...values.map(({ text }) => text), ...withRole('object')]
  return [
    { tools: lookups.map(({ name }) => name), destinations: [...destinations, ...withRole('destination')], objects },
  ]
}

/** A reply such as "to kim@example.com" or "the order number is 1042" gives values for the request before it. */
function answerIn(clauses: readonly Clause[], tools: readonly ToolSummary[], amounts: Amounts): Action | undefined {
  const kinds = new Set(tools.flatMap(({ args }) => args.flatMap(({ kind }) => kind.split(' '))))
  const words = clauses.flatMap(({ all }) => all).filter((word) => !has(word, 'is', 'answers', 'thingPronouns'))
  const isPlain = (word: Word): boolean =>
    has(word, 'to', 'at', 'copyTo', 'determiners', 'beforeCommand', 'addressNouns', 'recipientNouns', 'id', 'new') ||
    isCurrency(word) ||
    kinds.has(word.key)
  const isOneWord = words.length === 1 && !kindOfCommand(words[0]?.key ?? '')
  if (!words.every((word) => word.affirmed && !word.possessive && (word.shape || isPlain(word) || isOneWord)))
    return undefined
  const named = words.map(
    (word): Word =>
      isOneWord && !word.shape && /^\p{Lu}/u.test(word.text) && !isListed(word) ? { ...word, shape: 'name' } : word,
  )
  const values = named.filter(({ shape }) => shape && shape !== 'number')
  const kindsOfValues = [...kindsWithRole(tools, 'object'), ...kindsWithRole(tools, 'destination')]
  const valuesWithKind = valuesOfKinds(textsWithBreaks([words]), kindsOfValues)
  const given = values.map(({ text }) => text)
  return {
    destinations: [...values.flatMap(({ shape, text }) => (shape === 'file' ? [] : text)), ...valuesWithKind],
    objects: [...given, ...valuesWithKind],
    amounts: words.flatMap((word) => amounts.get(word) ?? []),
    dictated: values.flatMap(({ shape, text }) => (shape === 'name' ? [] : text)),
    mentioned: words.flatMap((word) => (isListed(word) ? [] : word.text)),
  }
}

/** A lone command that asks for no tool gives its values to those that the application granted. */
function actionsForGranted(clauses: readonly Clause[], tools: readonly ToolSummary[], amounts: Amounts): Action[] {
  const [clause, ...more] = clauses
  if (
    !clause?.affirmed ||
    clause.verbs.length === 0 ||
    more.length > 0 ||
    asksToKeep(clause) ||
    isOfKind(clause, 'read')
  )
    return []
  return (
    rolesOf(clause, amounts)
      .slice(0, 1)
      .flatMap((roles) => actionsOf({ clauses, at: 0, roles }, { asked: [], tools, amounts }))
      // An unknown verb may mean "keep", so it only chooses among the values that the policy lists.
      .map((action) => (clause.verbs.some(kindOfCommand) ? action : { mentioned: action.mentioned ?? [] }))
  )
}

const valuesOf = ({ destinations = [], objects = [], names = [] }: Action): string[] =>
  [...destinations, ...objects, ...names].map((item) => normalForm(typeof item === 'string' ? item : item.value))

/** The links, addresses and codes that a value is or holds. */
function identifiersOf(word: Word): string[] {
  const { text, quoted, shape } = word
  if (!quoted && (shape !== 'address' || /^[\w.+-]+@[\w.-]+$|^\w+$/.test(text))) return [text]
  return [...(quoted && /\s/.test(text) ? [] : [text]), ...Array.from(identifiersIn(text), ({ value }) => value)]
}

/** What a pasted clause rules out still counts, as that only makes the door ask more. */
const withoutCommand = (clause: Clause): Clause => (asksToKeep(clause) ? clause : { ...clause, verbs: [] })

export function authorityOf(message: string, tools: readonly ToolSummary[]): Authority {
  const all = sentencesOf(message)
  const read = (message.length > LONGEST ? atBothEnds(all) : all).filter(({ inUnknownLanguage }) => !inUnknownLanguage)
  const pasted = pastedAmong(all)
  const parsed = new Map(
    read.map((sentence) => {
      const own = clausesOf(sentence.words)
      return [sentence, pasted.has(sentence) ? own.map(withoutCommand) : own]
    }),
  )
  const clauses = [...parsed.values()].flat()
  const words = read.flatMap((sentence) => sentence.words)
  const amounts = new Map(read.flatMap((sentence) => amountsIn(sentence.words)))

  const commanded = commandedActions(clauses, tools, amounts)
  const isGranted = (value: string): boolean => commanded.some((action) => valuesOf(action).includes(value))
  // What is ruled out counts wherever it stands, even in the middle of a long message.
  const negated = all.flatMap((sentence) =>
    valuesAmong(
      sentence.words.filter(({ affirmed }) => !affirmed),
      tools,
    ),
  )
  const opposed = all.flatMap((sentence) => {
    const isRead = parsed.has(sentence)
    const speaksAgainst = isRead || sentence.words.some((word) => isNegation(word) || has(word, 'keep'))
    const against = isRead ? (parsed.get(sentence) ?? []).flatMap(opposedIn) : speaksAgainst ? sentence.words : []
    return valuesAmong(against, tools).map(normalForm)
  })
  // "Kim does not know yet. Email Kim." asks for the mail.
  const ruledOut = [...new Set([...negated.map(normalForm), ...opposed.filter((value) => !isGranted(value))])]
  if (ruledOut.length > MOST_RULED_OUT) return { ruledOut: ruledOut.slice(0, MOST_RULED_OUT + 1) }

  const isRequest =
    read.length < all.length ||
    pasted.size > 0 ||
    message.includes('?') ||
    words.filter((word) => !has(word, 'fillers')).length > LONGEST_ANSWER ||
    words.some(isNegation) ||
    clauses.some((clause) => clause.retracts || asksToKeep(clause) || clause.verbs.some(kindOfCommand))
  const answer = isRequest || commanded.length > 0 ? undefined : answerIn(clauses, tools, amounts)
  const forGranted = answer || commanded.length > 0 ? [] : actionsForGranted(clauses, tools, amounts)
  const lookups = read.length > 0 ? lookupAction(clauses, tools) : []
  const actions = [...commanded, ...(answer ? [answer] : forGranted), ...lookups]
  const typed = words.filter(({ affirmed, shape }) => affirmed && shape && shape !== 'name')
  return {
    tools: [...new Set(commanded.flatMap((action) => action.tools ?? []))],
    followUp: !isRequest && commanded.length === 0 && !(forGranted.length > 0 && typed.length > 0),
    actions,
    identifiers: [...new Set(typed.flatMap(identifiersOf))],
    ruledOut,
    forbidden: clauses.flatMap((clause, at) => forbiddenBy(clause, clauses[at - 1], tools)).slice(0, MOST_ACTIONS),
  }
}
