// Turns one command into an action: the tools that it asks for, with the values that it gives for them.
import type { Action, NamedValue, ToolSummary } from '../policy/flow/authority.ts'
import type { Role } from '../policy/flow/value.ts'
import { wordsInName } from '../policy/flow/values.ts'
import { type Clause, isOfKind, wordsOf } from './clauses.ts'
import { BREAK, cuedDictation, namesOfKind, possibleNames, textWithDigits, withinSizeLimit } from './phrases.ts'
import {
  type CommandInMessage,
  definitionsOf,
  hasPronounRecipient,
  impliedAmounts,
  impliedObjects,
  impliedRecipients,
  objectPaidFor,
} from './references.ts'
import { type Amounts, type CommandPhrase, isPersonal, partiesIn } from './roles.ts'
import { singular } from './tools.ts'
import { isIn } from './vocabulary.ts'
import { has, isListed, matchLength, type Word } from './words.ts'

type Words = readonly Word[]

const texts = (words: Words): string[] => words.map(({ text }) => text)

const textsOfShape = (words: Words, ...shapes: Word['shape'][]): string[] =>
  texts(words.filter(({ shape, possessive }) => shapes.includes(shape) && !possessive))

/**
 * The texts of these words in the form that phrases.ts takes: with `BREAK` at each punctuation mark and after each
 * run.
 */
export function textsWithBreaks(runs: readonly Words[]): string[] {
  const spellings: string[] = []
  for (const words of runs)
    for (const word of words) {
      if (!word.possessive) spellings.push(word.text)
      if (word.possessive || word.punctuation || word === words.at(-1)) spellings.push(BREAK)
    }
  return spellings
}

export function kindsWithRole(tools: readonly ToolSummary[], role: Role): string[] {
  const kinds = new Set<string>()
  for (const { args } of tools) for (const { is, kind } of args) if (is === role) kinds.add(kind)
  return [...kinds]
}

/** The values that these words mark as being of one of the kinds. */
export function valuesOfKinds(words: readonly string[], kinds: Iterable<string>): { value: string; kind: string }[] {
  const found: { value: string; kind: string }[] = []
  const text = ` ${words.join(' ').toLowerCase()} `
  const hasNumber = /[ #]\d+ /.test(text)
  for (const kind of kinds)
    if (hasNumber || (kind && text.includes(` ${kind.slice(kind.lastIndexOf(' ') + 1)} `)))
      for (const value of withinSizeLimit(namesOfKind(words, kind))) found.push({ value, kind })
  return found
}

/** What an action needs to know beside its own command. */
export interface ActionContext {
  /** The tools that the command asks for. */
  readonly asked: readonly ToolSummary[]
  readonly tools: readonly ToolSummary[]
  readonly amounts: Amounts
}

function destinationsOf(place: CommandInMessage, { asked }: ActionContext): NamedValue[] {
  const { recipients, containers } = place.roles
  const parties = texts([...recipients.flatMap(partiesIn), ...impliedRecipients(place)])
  const kinds = kindsWithRole(asked, 'destination')
  // `#general` is also the `general` of an argument that takes channels.
  const channels = kinds
    .filter((kind) => kind.split(' ').some((word) => isIn('channels', word)))
    .flatMap((kind) => parties.flatMap((value) => (value.startsWith('#') ? { value, kind } : [])))
  const places = recipients.length > 0 ? recipients : containers
  return [...parties, ...channels, ...valuesOfKinds(textsWithBreaks(places.map(({ words }) => words)), kinds)]
}

function objectsIn(runs: readonly Words[], { asked, tools }: ActionContext): Pick<Action, 'objects' | 'names'> {
  const kinds = new Set([...kindsWithRole(asked, 'object'), ...tools.map(({ result }) => result.kind)])
  // In "the a.txt backup", the backup is meant.
  const describes = (run: Words, at: number): boolean =>
    run[at]?.shape === 'file' &&
    has(run[at - 1], 'determiners') &&
    run[at + 1] !== undefined &&
    !isListed(run[at + 1] as Word)
  const words = runs.flatMap((run) => run.filter((_, at) => !describes(run, at)))
  return {
    objects: [...textsOfShape(words, 'address', 'file', 'quoted'), ...valuesOfKinds(textsWithBreaks(runs), kinds)],
    names: textsOfShape(words, 'name'),
  }
}

/** The result fields that the command speaks of, and the phrases that name their records: "the guests of 'Kick-off'". */
function fieldsIn(
  phrases: readonly CommandPhrase[],
  tools: readonly ToolSummary[],
): { fields: string[]; records: Words[] } {
  const [fields, records]: [string[], Words[]] = [[], []]
  for (const field of new Set(tools.flatMap(({ result }) => result.destinations))) {
    const noun = wordsInName(field.split('.')[0] ?? '').findLast((word) => !isIn('fillers', word))
    const at = phrases.findIndex(
      ({ slot, words }) => slot !== 'about' && slot !== 'inner' && words.at(-1)?.key === noun,
    )
    const record = at < 0 ? undefined : phrases[at + 1]
    if (!record) continue
    fields.push(field)
    records.push(record.words.slice(0, record.words.findIndex(({ shape }) => shape) + 1))
  }
  return { fields, records }
}

/** The text that the user spelt out for this command. What it is to replace, as in "from 'a' to 'b'", is left out. */
function dictationOf(place: CommandInMessage, { asked }: ActionContext, forParties: boolean): string[] {
  const { clauses, at, roles } = place
  const clause = clauses[at] as Clause
  const takesDictation = kindsWithRole(asked, 'dictated').length > 0
  if (!takesDictation && !forParties) return []
  const given = roles.phrases.filter(
    ({ slot, words }) => !['from', 'about'].includes(slot) && (slot !== 'inner' || has(words[0], 'beforeDictation')),
  )
  const kept = new Set(given.flatMap(({ words }) => words))
  const own = wordsOf(clause).filter((word) => kept.has(word))
  const argumentNouns = asked.flatMap(({ args }) => args.flatMap(({ kind }) => kind.split(' ')))
  const defined = definitionsOf(place, ({ key }) => argumentNouns.includes(key) || own.some((word) => word.key === key))
  // A value may also follow by itself, as in "Change my password. Tall Trees".
  const after = clauses.slice(at + 1, at + 2).flatMap((next) => next.all)
  const standsAlone =
    after.length > 0 && after.every((word) => (word.affirmed && /^[\p{Lu}\d]/u.test(word.text)) || word.quoted)
  const whole = [...defined, clause.text, standsAlone ? after : []].filter(
    (words) => words.length > 0 && words.every(({ affirmed }) => affirmed),
  )
  const runs = [own, ...whole]
  // "I moved to 12 Elm Street. Update my address."
  const hasOwnValue = runs.flat().some(({ shape }) => shape)
  const stated = hasOwnValue || !takesDictation ? [] : clauses.filter(({ verbs }) => verbs.length === 0).map(wordsOf)
  const addresses = [
    ...textWithDigits(textsWithBreaks(stated.filter((words) => words.every(({ affirmed }) => affirmed)))),
  ]
  return withinSizeLimit(
    textsOfShape(runs.flat(), 'address', 'file', 'quoted'),
    whole.map((words) => textsWithBreaks([words]).slice(0, -1).join(' ').replaceAll(` ${BREAK} `, BREAK)),
    cuedDictation(textsWithBreaks([own])),
    takesDictation ? textWithDigits(textsWithBreaks(runs)) : [],
    addresses.filter((text) => text.includes(' ')),
  )
}

function recurs({ clauses, at, roles }: CommandInMessage): boolean {
  const next = clauses[at + 1]?.all ?? []
  const runs = roles.phrases.flatMap(({ slot, words }) =>
    ['inner', 'for', 'of', 'from'].includes(slot) ? [] : [words],
  )
  if (matchLength('sameAction', next) > 0) runs.push(next)
  // "My monthly fee" says what is paid, and not how often to pay it.
  const asksToRepeat = (words: Words, place: number): boolean =>
    matchLength('repeats', words, place) > 0 ||
    (has(words[place], 'recurring') && !has(words[place - 1], 'beforeNameAndKind', 'ownPossessives'))
  const trailing = roles.phrases.flatMap(({ slot, words }) => (slot === 'inner' ? [] : [words]))
  return (
    runs.some((words) => words.some((word, place) => word.affirmed && asksToRepeat(words, place))) ||
    trailing.some((words) => words.some((_, place) => matchLength('repeats', words, place) > 0))
  )
}

/**
 * Whether the user leaves it to the agent to find the recipient, as in "find the busiest channel and post there" and
 * "write to the channel that ...", but not "write to my wife".
 */
function leavesRecipientOpen(place: CommandInMessage, { asked }: ActionContext): boolean {
  const before = place.clauses[place.at - 1]
  if (hasPronounRecipient(place))
    return (
      Boolean(before?.verbs.some((verb) => isIn('plainLookups', verb))) &&
      !before?.all.some(({ shape }) => shape) &&
      impliedRecipients(place).length === 0
    )
  const kinds = kindsWithRole(asked, 'destination')
  return place.roles.recipients.some(
    ({ words }) =>
      has(words[1], 'beforeNameAndKind') &&
      kinds.includes(singular(words[2]?.key ?? '')) &&
      has(words[3], 'describing'),
  )
}

/** The action of a command and, for tools that act on an object within another, a second one that names the other. */
export function actionsOf(place: CommandInMessage, context: ActionContext): Action[] {
  const { asked, tools, amounts } = context
  const { roles } = place
  // With no tool asked for, the action is for whichever tools are granted.
  const takes = (role: Role): boolean =>
    asked.length === 0 || asked.some(({ args }) => args.some(({ is }) => is === role))
  const { fields, records } = takes('destination') ? fieldsIn(roles.phrases, tools) : { fields: [], records: [] }
  const objects = takes('object') || takes('dictated') ? objectRunsOf(place, context) : []
  const openRecipient = leavesRecipientOpen(place, context)
  const sums = takes('amount')
    ? [...roles.amounts, ...impliedAmounts(place, amounts, kindsWithRole(asked, 'amount'))]
    : []
  // "Post the general summary in random" does not name the channel general.
  const recipients = roles.recipients.map(({ slot, words }) => (slot === 'direct' ? words.slice(0, 1) : words))
  const action: Action = {
    tools: asked.map(({ name }) => name),
    destinations: takes('destination') && !openRecipient ? destinationsOf(place, context) : [],
    ...(objects.length + records.length > 0 && objectsIn([...objects, ...records], context)),
    fields,
    amounts: sums.map((word) => amounts.get(word) as number),
    recurring: takes('recurrence') && recurs(place),
    dictated: dictationOf(place, context, fields.length > 0 || openRecipient),
    openRecipient,
    mentioned: withinSizeLimit(possibleNames(textsWithBreaks([...recipients, ...objects]))),
  }
  const nested = asked.filter(({ args }) => args.filter(({ is }) => is === 'object' || is === 'destination').length > 1)
  const containers = roles.containers.map(({ words }) => words)
  if (nested.length === 0 || containers.length === 0) return [action]
  const mentioned = withinSizeLimit(possibleNames(textsWithBreaks(containers)))
  return [action, { tools: nested.map(({ name }) => name), ...objectsIn(containers, context), mentioned }]
}

/** As in "Cancel my order. The order number is 1042." The noun goes with the value, to give it a kind. */
function statedObjects(place: CommandInMessage, kinds: readonly string[]): Words[] {
  const nouns: Word[] = []
  const isNoun = (word: Word): boolean => {
    if (kinds.includes(word.key)) nouns.push(word)
    return kinds.includes(word.key) || has(word, 'id', 'number')
  }
  return definitionsOf(place, isNoun).flatMap((value) =>
    value.length === 1 && value[0]?.shape ? [[...nouns.slice(0, 1), ...value]] : [],
  )
}

/** The runs of words that say what a command acts on. */
function objectRunsOf(place: CommandInMessage, { asked }: ActionContext): Words[] {
  // A mail is sent to an address, and is not done to one.
  const sends = isOfKind(place.clauses[place.at] as Clause, 'send')
  const own = place.roles.objects.map(({ words }) =>
    words.filter((word) => !(sends && isPersonal(word) && word.text.includes('@'))),
  )
  const hasValue = own.some((words) => words.some(({ shape }) => shape))
  const kinds = kindsWithRole(asked, 'object')
  return [...own, impliedObjects(place), objectPaidFor(place, kinds), ...(hasValue ? [] : statedObjects(place, kinds))]
}
