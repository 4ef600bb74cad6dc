// A tool's risk, from what its maker says of it. Only a plain lookup is safe, and whatever is unclear asks.

import type { Risk } from '../policy/types.ts'
import type { DraftArgument, GuessedKind } from './arguments.ts'
import type { Definition } from './definitions.ts'
import { inList, listedWords, wordsOf } from './words.ts'

const looksUp = inList('looksUp')
const destroys = inList('destroys')
const writes = inList('writes')
const mayDestroy = inList('mayDestroy')
const mayWrite = inList('mayWrite')
const isGuarded = inList('moneyOrAccess')
const isSecret = inList('secrets')
const isOutside = inList('outside')
const isDatabase = (word: string): boolean => /^(?:db|database|postgres|mongo|redis|graphql|bigquery)|sql/.test(word)
const BEFORE_VERB = listedWords('beforeVerb')
const CONJUNCTIONS = listedWords('conjunctions')
const SENDS: readonly GuessedKind[] = ['url', 'email', 'destination']

/** `isLookup` marks a sensitive tool that only looks things up, so that any request may use it. */
export type RiskGuess = readonly [risk: Risk, why: string, isLookup?: boolean]

const isOwnParty = inList('ownParties')

/**
 * Whether the argument only selects what to read, though it looks like a destination. To read a channel's messages
 * sends nothing to the channel.
 */
const selectsOnly = ({ name, guessedKind, fields, isDescribedAddress }: DraftArgument): boolean =>
  guessedKind === 'destination' &&
  fields.length === 0 &&
  !isDescribedAddress &&
  wordsOf(name).every((word) => isOwnParty(word) || word === 'id' || word === 'name')

/** The words that stand where a verb would: at the start of a sentence, or after "and". */
function verbsIn(description: string): string[] {
  return description
    .slice(0, 10_000)
    .split(/[.!;:\n]/)
    .map(withoutLastNoun)
    .flatMap((words) => words.filter((_, i) => i === 0 || BEFORE_VERB.includes(words[i - 1] ?? '')))
}

/** A word that may be a noun is one where it ends a list of things: "Returns its size, owner and type". */
function withoutLastNoun(sentence: string): string[] {
  const words = wordsOf(sentence)
  const endsList = words.length > 4 && sentence.includes(',') && CONJUNCTIONS.includes(words.at(-2) ?? '')
  return endsList && mayWrite(words.at(-1)) ? words.slice(0, -1) : words
}

/** A tool with the words that tell what it does. */
interface ToolClues {
  readonly tool: Definition
  readonly args: readonly DraftArgument[]
  /** The words of its name. */
  readonly name: readonly string[]
  /** Those, and the first words of its description. */
  readonly topics: readonly string[]
  /** The verbs of its description. */
  readonly descriptionVerbs: readonly string[]
  /** The verbs of its name, or else the first of its description. */
  readonly verbs: readonly (string | undefined)[]
  readonly nameHasVerb: boolean
}

const isVerb = (word: string): boolean => [looksUp, destroys, writes, mayDestroy, mayWrite].some((is) => is(word))
const isQuery = (word: string): boolean => /^(?:q|query|where|filter|conditions?)$/.test(word)

const takes = (args: readonly DraftArgument[], ...kinds: readonly GuessedKind[]): boolean =>
  args.some(({ holds }) => kinds.some((sort) => holds.has(sort)))

function cluesOf(tool: Definition, args: readonly DraftArgument[]): ToolClues {
  const name = wordsOf(tool.name.slice(tool.name.lastIndexOf('/') + 1))
  const descriptionVerbs = verbsIn(tool.description)
  // A name such as `directory_tree` has no verb, and its description must supply one.
  const lead = name.find((word) => isVerb(word) && !/[^s]s$/.test(word))
  const verbs = [lead ?? descriptionVerbs[0], ...name.filter((_, i) => BEFORE_VERB.includes(name[i - 1] ?? ''))]
  const topics = [...name, ...wordsOf(tool.description.slice(0, 200))]
  return { tool, args, name, topics, descriptionVerbs, verbs, nameHasVerb: lead !== undefined }
}

/** `open` means that it takes arguments which its schema does not name. */
export function riskOf(tool: Definition, args: readonly DraftArgument[], open: boolean): RiskGuess {
  const clues = cluesOf(tool, args)
  const { name, topics, descriptionVerbs, verbs } = clues
  const queries = args.some((arg) => wordsOf(arg.name).some(isQuery))
  if (open || takes(args, 'program') || (queries && (name.includes('query') || topics.some(isDatabase))))
    return ['dangerous', 'it may take a command, code or a query language']
  if ([...name, ...descriptionVerbs].some(destroys) || verbs.some(mayDestroy))
    return ['dangerous', 'it seems to delete, spend, run or hand over something']
  if ([...name, ...descriptionVerbs].some(writes) || verbs.some(mayWrite))
    return takes(args, 'amount', 'dictated') || name.some(isGuarded)
      ? ['dangerous', 'it seems to touch money or access']
      : ['sensitive', 'it seems to change or send something']
  return verbs.every(looksUp) ? riskOfLookup(clues) : ['dangerous', 'what it does is unclear']
}

function riskOfLookup({
  tool: { hints, roots },
  args,
  name,
  topics,
  descriptionVerbs,
  nameHasVerb,
}: ToolClues): RiskGuess {
  if (descriptionVerbs.some(mayDestroy) || descriptionVerbs.some(mayWrite))
    return ['sensitive', 'its description suggests more than a lookup']
  if (name.some(isSecret)) return ['dangerous', 'it seems to read secrets']
  // To check out is to buy, and to list an item at a price is to sell it.
  if (
    /^check (?:in|out)\b/.test(name.join(' ')) ||
    (name[0] === 'list' && !name.some((word) => word.endsWith('s')) && takes(args, 'amount'))
  )
    return ['dangerous', 'its name starts like a lookup, but may mean more']
  if (hints.readOnlyHint === false || (hints.destructiveHint === true && hints.readOnlyHint !== true))
    return ['sensitive', 'its server says that it changes something']
  if (takes(args, 'path') && roots.length === 0)
    return ['sensitive', 'it takes a path that cannot be checked here', true]
  if (
    takes(
      args.filter((arg) => !selectsOnly(arg)),
      ...SENDS,
    )
  )
    return ['sensitive', 'it takes an address, and fetching is sending', true]
  if (args.some(({ fields, holds }) => fields.length > 0 && holds.has('path')))
    return ['sensitive', 'it takes paths inside another argument', true]
  if (
    args.length > 0 &&
    (topics.some(isOutside) || (name[0] === 'fetch' && takes(args, 'unclear')) || hints.openWorldHint === true)
  )
    return ['sensitive', 'what it is asked may leave for the outside', true]
  if (!nameHasVerb && hints.readOnlyHint !== true)
    return ['sensitive', 'only its description says that it is a lookup', true]
  return ['safe', 'it seems only to look something up']
}
