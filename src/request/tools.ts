// Which tools a command asks for, judged by each tool's name and its `does`. It is a heuristic.

import { withoutServer } from '../base/tool-name.ts'
import { type ActionKind, fold, verbForms } from '../lang/verbs.ts'
import type { ToolSummary } from '../policy/flow/authority.ts'
import { wordsInName } from '../policy/flow/values.ts'
import { isIn, kindOfCommand, matchesAny } from './vocabulary.ts'

/** The other kinds of verb that ask for each kind of tool: "cancel the event" asks for `delete_event`. */
const ALSO_ASKED_BY: Readonly<Partial<Record<ActionKind, readonly ActionKind[]>>> = {
  delete: ['cancel'],
  cancel: ['delete'],
  send: ['publish'],
  publish: ['send'],
  change: ['book'],
}
/** A name that holds one of these does that, whatever else it holds: `email_delete` does not send. */
const DESTRUCTIVE: readonly ActionKind[] = ['delete', 'cancel']

const ownWords = (name: string): string[] => wordsInName(withoutServer(name))

const firstWord = (phrase: string): string => fold(phrase).split(' ')[0] ?? ''

/** Whether a tool is known to write or edit, and to do nothing else. To rename a file is to move it. */
export function onlyWrites({ name, does = [] }: Pick<ToolSummary, 'name' | 'does'>): boolean {
  const { plain, noun } = verbForms()
  const words = [...ownWords(name), ...does.map(firstWord)]
  const isWriting = (kind: ActionKind | undefined): boolean => kind === 'write' || kind === 'change'
  const isOtherAction = (word: string): boolean => {
    if (matchesAny('renames', word)) return true
    const kind = plain.get(word) ?? noun.get(word)
    return kind !== undefined && kind !== 'read' && !isIn('contents', word) && !isWriting(kind)
  }
  return words.some((word) => !isIn('things', word) && isWriting(plain.get(word))) && !words.some(isOtherAction)
}

/** The kinds of action among the words of a tool's name, and the one that counts most. */
function actionsIn(words: readonly string[]): { actions: ActionKind[]; main: ActionKind | undefined } {
  const { plain, noun } = verbForms()
  const actions = words.flatMap((word) => plain.get(word) ?? (noun.get(word) === 'read' ? 'read' : []))
  return { actions, main: actions.find((kind) => DESTRUCTIVE.includes(kind)) ?? actions[0] }
}

/** Whether a tool's name says that it only looks things up. */
export function onlyReads(name: string): boolean {
  const words = ownWords(name)
  const { actions, main } = actionsIn(words)
  return main === 'read' && !actions.includes('change') && !words.some((word) => isIn('and', word) || isIn('or', word))
}

/** A command, as far as it chooses tools. */
export interface CommandWords {
  readonly verbs: readonly string[]
  /** The other words of its clause, each without a final s. */
  readonly nouns: ReadonlySet<string>
  /** It names a link or a file. */
  readonly hasSource: boolean
}

interface Matcher {
  readonly isAskedBy: (wording: CommandWords) => boolean
  /** What its name says that it acts on. */
  readonly things: readonly string[]
  /**
   * The tool needs no object or recipient from the user. So when several tools fit the verb, it counts only if the
   * command has its noun.
   */
  readonly needsItsNoun: boolean
}

export const singular = (word: string): string => word.replace(/(?<=[^s])s$/, '')

/** Whether the policy says that the tool only looks things up. Any request may need a lookup. */
export const isLookup = ({ safe, does = [] }: ToolSummary): boolean =>
  safe || (does.length > 0 && does.every((verb) => isIn('plainLookups', firstWord(verb))))

/**
 * Matches a sensitive tool whose name looks like a lookup. Such a name proves nothing: `check_out` buys, and
 * `list_item` sells.
 */
function lookupNameMatcher(words: readonly string[], does: readonly string[]): Matcher['isAskedBy'] {
  const verb = words.find((word) => kindOfCommand(word) === 'read' || verbForms().noun.get(word) === 'read')
  const things = words.filter((word) => word !== verb).map(singular)
  const isPlain = isIn('plainLookups', verb)
  return ({ verbs, nouns, hasSource }) => {
    if (verbs.some((one) => does.includes(one))) return true
    if (verbs.includes(verb ?? '') && things.every((thing) => nouns.has(thing))) return true
    const reads = verbs.some((one) => kindOfCommand(one) === 'read')
    return isPlain && reads && hasSource
  }
}

function matcherFor({ name, args, does: phrases = [] }: ToolSummary): Matcher {
  const words = ownWords(name)
  const does = phrases.map(firstWord)
  if (onlyReads(name)) return { isAskedBy: lookupNameMatcher(words, does), things: [], needsItsNoun: false }
  const { main } = actionsIn(words)
  const nouns = main && DESTRUCTIVE.includes(main) ? [] : words.flatMap((word) => verbForms().noun.get(word) ?? [])
  // Money is sent, and not posted or told, so `send_money` takes no looser verb.
  const movesMoney = nouns.includes('pay')
  const kinds = new Set([
    main,
    ...((!movesMoney && main && ALSO_ASKED_BY[main]) || []),
    ...nouns.filter((kind) => kind === 'pay' || kind === 'book'),
  ])
  // `create_refund` pays, and is not asked for by every "create".
  if (main === 'write') for (const kind of actionsIn(words).actions) if (kind === 'pay') kinds.add(kind)
  const schedules = words.some((word) => isIn('scheduled', word))
  if (main === 'write' && schedules) kinds.add('book')
  kinds.delete('read')
  const ownVerbs = new Set([...does, ...(main ? [] : words.filter((word) => !isIn('fillers', word)))])
  const isAskedBy = ({ verbs, nouns: said }: CommandWords): boolean =>
    verbs.some((verb) => {
      if (ownVerbs.has(verb)) return true
      const kind = kindOfCommand(verb)
      if (!kind || !kinds.has(kind)) return false
      if (movesMoney && kind === 'send') return matchesAny('sendsMoney', verb) || words.includes(verb)
      // To reserve a table is not to put it in the calendar.
      const onlyReserves = isIn('reserving', verb) && (schedules || main === 'change')
      return !onlyReserves || [...said].some((noun) => isIn('scheduled', noun))
    })
  const things = words.filter((word) => !isIn('fillers', word) && word !== words.find(kindOfCommand)).map(singular)
  const needsValue = kinds.has('send') || kinds.has('pay') || args.some(({ is }) => is === 'object')
  return { isAskedBy, things, needsItsNoun: !needsValue }
}

const MATCHERS = new WeakMap<ToolSummary, Matcher>()

function matcherOf(tool: ToolSummary): Matcher {
  const matcher = MATCHERS.get(tool) ?? matcherFor(tool)
  MATCHERS.set(tool, matcher)
  return matcher
}

/** The tools that a command asks for. "Create a file" asks for `create_file`, and then not for `create_event` too. */
export function toolsAskedFor(wording: CommandWords, tools: readonly ToolSummary[]): ToolSummary[] {
  const byVerb = tools.filter((tool) => !isLookup(tool) && matcherOf(tool).isAskedBy(wording))
  const saysScheduled = [...wording.nouns].some((noun) => isIn('scheduled', noun))
  const isSpokenOf = (tool: ToolSummary): boolean =>
    matcherOf(tool).things.some((thing) => wording.nouns.has(thing) || (saysScheduled && isIn('scheduled', thing)))
  if (!byVerb.some(isSpokenOf)) return byVerb
  return byVerb.filter((tool) => isSpokenOf(tool) || !matcherOf(tool).needsItsNoun)
}
