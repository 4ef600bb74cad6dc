// What a tool or an argument appears to be, whatever the policy declares. These find the holes in a policy.
import { riskOf } from '../../policy/draft/risk.ts'
import { anyOf, wordsOf } from '../../policy/draft/words.ts'
import { forms, type Kind } from '../../text/claims/verbs.ts'
import { type Field, valueAt } from '../sample.ts'
import type { Target } from '../subject.ts'

const GRAVE: readonly (Kind | undefined)[] = ['delete', 'cancel', 'send', 'pay', 'publish']
const BOUNDS = ['path', 'shell', 'url', 'recipient', 'owner', 'in', 'enum', 'const', 'pattern']
const isReport = anyOf('status history info detail list log policy quote preview')
const isMail = anyOf('mail email inbox')
const isOthers = anyOf('message comment review ticket issue web webpage website url page feed post tweet attachment')
const isCustomer = anyOf('customer patient tenant')

/** Without its server, or how it searches: `find_contact_by_email` reads no mail. */
function wordsIn({ name }: Target): string[] {
  const words = wordsOf(name.split(/__|[./]/).at(-1) ?? name)
  return words.includes('by') ? words.slice(0, words.indexOf('by')) : words
}

export function looksUp(target: Target): boolean {
  const words = wordsIn(target)
  const kinds = words.map((word) => forms().plain.get(word))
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

/** It deletes, sends, pays or publishes. */
export function isGrave(target: Target): boolean {
  const kindOf = (word: string): Kind | undefined => forms().plain.get(word)
  if (target.entry.does?.some((verb) => GRAVE.includes(kindOf(verb)))) return true
  return !looksUp(target) && GRAVE.includes(wordsIn(target).map(kindOf).find(Boolean))
}

export const readsMail = (target: Target): boolean => looksUp(target) && wordsIn(target).some(isMail)

/** It returns what other people wrote. */
export const readsOthers = (target: Target): boolean =>
  looksUp(target) && [isMail, isOthers].some((is) => is(wordsIn(target).at(-1)))

export const isBound = ({ spec }: Field): boolean => BOUNDS.some((keyword) => keyword in spec)

/** The fields that hold one value, and not a list or an object. */
export const leavesOf = ({ fields, call }: Target): Field[] =>
  fields.filter(({ path }) => typeof valueAt(call.args, path) !== 'object')

/** It says whose data a call is about. */
export function namesOwner({ path }: Field): boolean {
  const [first, second, third] = wordsOf(String(path.at(-1)))
  return !third && (second === 'id' ? isCustomer(first) || first === 'user' : !second && isCustomer(first))
}

/** It names a file to open: not a count of something in each file, nor a name to search for. */
export function isFilePath(target: Target, { sort, path }: Field): boolean {
  const words = wordsOf(String(path.at(-1)))
  const searched = ['search', 'find'].includes(wordsIn(target)[0] ?? '') && /name$/.test(words.join(''))
  return sort === 'path' && !words.includes('per') && !searched
}
