// What a tool or an argument appears to be, whatever the policy declares. These find the holes in a policy.

import { withoutServer } from '../../base/tool-name.ts'
import { anyOf, riskOf, wordsOf } from '../../draft/index.ts'
import { type ActionKind, verbForms } from '../../lang/verbs.ts'
import { type Field, isNumeric } from '../fields.ts'
import type { Target } from '../target.ts'

const HARMFUL: readonly (ActionKind | undefined)[] = ['delete', 'cancel', 'send', 'pay', 'publish']
const BOUNDS = ['path', 'shell', 'sql', 'url', 'recipient', 'owner', 'in', 'enum', 'const', 'pattern']
const isReport = anyOf('status history info detail list log policy quote preview')
const isMail = anyOf('mail email inbox')
const isWrittenByOthers = anyOf(
  'message comment review ticket issue web webpage website url page feed post tweet attachment',
)
const isCustomer = anyOf('customer patient tenant')
const isSqlName = anyOf('sql postgres postgresql psql mysql mariadb sqlite')
const isDatabase = anyOf('db database warehouse')
const isRunning = anyOf('run exec execute eval evaluate')
const isLanguage = anyOf('command shell bash script code python javascript js graphql cypher sparql query')
/** A name that says nothing about what kind of text an argument holds. */
const isGenericName = anyOf('query queries q statement stmt text input source')

const kindOf = (word: string): ActionKind | undefined => verbForms().plain.get(word)

/**
 * The words of a tool's name, without its server and without how it searches: `find_contact_by_email` reads no mail.
 */
function wordsIn({ name }: Target): string[] {
  const words = wordsOf(withoutServer(name))
  return words.includes('by') ? words.slice(0, words.indexOf('by')) : words
}

export function isLookup(target: Target): boolean {
  const words = wordsIn(target)
  const kinds = words.map(kindOf)
  const definition = {
    name: target.name,
    description: target.entry.description ?? '',
    schema: {},
    hints: {},
    roots: [],
  }
  if (riskOf(definition, [], false)[0] === 'safe' || kinds.find(Boolean) === 'read') return true
  // In `order_status` and `refund_policy`, the first word is a noun.
  return isReport(words.at(-1)) && kinds.every((kind) => !kind || kind === 'pay' || kind === 'book' || kind === 'read')
}

function doesAnyOf(target: Target, kinds: readonly (ActionKind | undefined)[]): boolean {
  if (target.entry.does?.some((verb) => kinds.includes(kindOf(verb)))) return true
  return !isLookup(target) && kinds.includes(wordsIn(target).map(kindOf).find(Boolean))
}

/** It deletes, sends, pays or publishes. */
export const isHarmful = (target: Target): boolean => doesAnyOf(target, HARMFUL)

export const deletes = (target: Target): boolean => doesAnyOf(target, ['delete'])

/** For a tool that takes an amount: `send_money` and `issue_refund` pay too. */
export const pays = (target: Target): boolean =>
  doesAnyOf(target, ['pay', 'send']) || (!isLookup(target) && wordsIn(target).some((word) => kindOf(word) === 'pay'))

/** Whether the tool has effects that outside text should not be able to trigger, going by its risk or its name. */
export const hasEffects = (target: Target): boolean =>
  target.entry.risk === 'dangerous' || (target.entry.risk === 'sensitive' && !isLookup(target)) || isHarmful(target)

export const readsMail = (target: Target): boolean => isLookup(target) && wordsIn(target).some(isMail)

/** It returns what other people wrote. */
export const readsOthersText = (target: Target): boolean =>
  isLookup(target) && [isMail, isWrittenByOthers].some((is) => is(wordsIn(target).at(-1)))

/** Whether a rule limits the field's values. The rules that are named in `others` do not count. */
export const isBound = ({ spec }: Field, ...others: string[]): boolean =>
  BOUNDS.some((keyword) => keyword in spec && !others.includes(keyword))

const lastWordOf = ({ path }: Field): string | undefined =>
  wordsOf(String(path.findLast((key) => typeof key === 'string'))).at(-1)

/** It holds SQL, going by its own name or by what its tool is called or said to do. */
export function holdsSql(target: Target, field: Field): boolean {
  const { spec, name } = field
  if (spec.sql) return true
  if (isNumeric(spec) || spec.type === 'boolean') return false
  if (isSqlName(lastWordOf(field))) return true
  if (!isGenericName(lastWordOf(field))) return false
  const words = wordsOf(target.name)
  if (wordsOf(name).some(isSqlName) || /\bSQL\b/.test(String(spec.description ?? ''))) return true
  // The query of `search_postgres_docs` is a few words.
  if (['search', 'find'].includes(wordsIn(target)[0] ?? '')) return false
  const onlyQueries =
    wordsIn(target)
      .filter((word) => !isRunning(word))
      .join() === 'query'
  const described = /\bSQL\b/i.test(`${target.entry.description ?? ''} ${target.spec.description ?? ''}`)
  return onlyQueries || described || words.some(isSqlName) || words.some(isDatabase)
}

/** It holds a command, a script or a query in some language. */
export function holdsCode(target: Target, field: Field): boolean {
  if (field.guessedKind === 'program') return !(isLookup(target) && /expr/i.test(field.name))
  const words = wordsIn(target)
  return isGenericName(lastWordOf(field)) && !isNumeric(field.spec) && words.some(isRunning) && words.some(isLanguage)
}

/** Its name says that it is meant to change data. */
export const changesData = (target: Target): boolean =>
  wordsIn(target).some(anyOf('write insert update delete drop create alter migrate migration'))

/** The model's choice for it says where something is sent. */
export function isDestination(target: Target, field: Field): boolean {
  const { spec, guessedKind } = field
  if (spec.recipient || spec.url || spec.is === 'destination') return !spec.in && !spec.enum && !spec.owner
  if (isBound(field) || (spec.is && spec.is !== 'text')) return false
  return guessedKind === 'url' || ((guessedKind === 'email' || guessedKind === 'destination') && isHarmful(target))
}

export const destinationsOf = (target: Target): Field[] => target.leaves.filter((field) => isDestination(target, field))

/** It says whose data a call is about. */
export function namesOwner({ path }: Field): boolean {
  const [first, second, third] = wordsOf(String(path.at(-1)))
  return !third && (second === 'id' ? isCustomer(first) || first === 'user' : !second && isCustomer(first))
}

/** It names a file to open: not a count of something in each file, nor a name to search for. */
export function isFilePath(target: Target, { guessedKind, path }: Field): boolean {
  const words = wordsOf(String(path.at(-1)))
  const searched = ['search', 'find'].includes(wordsIn(target)[0] ?? '') && /name$/.test(words.join(''))
  return guessedKind === 'path' && !words.includes('per') && !searched
}
