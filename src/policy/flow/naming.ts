// Looks a value up in what the user asked for: directly, or through the record that it belongs to.
// Of two messages about one value the later counts, and within one message `ruledOut` wins.
import type { Action, Authority } from './authority.ts'
import type { Fact, Sighting } from './context.ts'
import { asciiLower, normalForm } from './identifiers.ts'
import { actionsIn, type Scope } from './scope.ts'
import type { Value } from './value.ts'

const LISTS = ['destinations', 'objects', 'names', 'identifiers', 'ruledOut'] as const

/** One item in one of an action's lists. */
interface Listing {
  readonly list: (typeof LISTS)[number]
  readonly spelling: string
  readonly kind?: string | undefined
}

const INDEXES = new WeakMap<Action, ReadonlyMap<string, readonly Listing[]>>()

/** Where an action lists the value that has this normal spelling. */
function listingsIn(action: Authority, text: string): readonly Listing[] {
  const cached = INDEXES.get(action)
  if (cached) return cached.get(text) ?? []
  const index = new Map<string, Listing[]>()
  for (const list of LISTS)
    for (const item of action[list] ?? []) {
      const { value, kind } = typeof item === 'string' ? { value: item, kind: undefined } : item
      const key = normalForm(value)
      index.set(key, [...(index.get(key) ?? []), { list, spelling: value.trim(), kind }])
    }
  INDEXES.set(action, index)
  return index.get(text) ?? []
}

/** The place of the latest message that rules this value out, or -1. */
const ruledOutAt = ({ messages }: Scope, text: string): number =>
  messages.findLastIndex(({ authority }) => listingsIn(authority, text).some(({ list }) => list === 'ruledOut'))

/** The actions of the messages since this value was last ruled out. */
const actionsSince = (scope: Scope, text: string): Action[] =>
  scope.messages.slice(ruledOutAt(scope, text) + 1).flatMap(({ actions }) => actions)

const listingsOf = (scope: Scope, text: string): Listing[] =>
  actionsSince(scope, text).flatMap((action) => listingsIn(action, text))

const isMentioned = (scope: Scope, text: string): boolean =>
  actionsSince(scope, normalForm(text)).some(({ mentioned }) => mentioned?.includes(asciiLower(text)))

/**
 * Whether the user mentioned this name, which is enough for a value that the policy lists or a trusted field holds. A
 * number never counts: "June 13" names no file.
 */
export const isMentionedName = (scope: Scope, name: string): boolean => !/^\d+$/.test(name) && isMentioned(scope, name)

/** Whether the user gave this link, address or code, for whatever use. */
export const isGiven = (scope: Scope, identifier: string): boolean =>
  listingsOf(scope, identifier).length > 0 || isMentioned(scope, identifier)

/** A path as it is spelt from each root. `a.md` does not name `uploads/a.md`, which may be an outsider's. */
function relativeTo(roots: readonly string[], path: string): string[] {
  return roots.flatMap((root) => {
    const rest = path.startsWith(root) && /^[\\/](.+)/s.exec(path.slice(root.replace(/[\\/]$/, '').length))?.[1]
    return rest ? [rest, `./${rest}`, ...(root.includes('\\') ? [rest.replaceAll('\\', '/')] : [])] : []
  })
}

/** Whether the user ever ruled out this destination or object, by a path from any root or by its record's name. */
export function isRuledOut(scope: Scope, { text, given, roots = [] }: Value, fact: Fact | undefined): boolean {
  const names = fact?.evidence?.flatMap(({ name }) => name ?? []) ?? []
  const spellings = [text, ...relativeTo(roots, String(given).trim()).map(normalForm), ...names]
  return spellings.some((one) => ruledOutAt(scope, one) >= 0 || scope.context.wasRuledOut(one))
}

/** Whether the user said not to use this tool on this object, or the application ruled the object out. */
export function isForbidden({ context }: Scope, tool: string, { text }: Value): boolean {
  const lists = (action: Action, list: Listing['list']): boolean =>
    listingsIn(action, text).some((one) => one.list === list)
  return context.authorities.some(
    (authority) =>
      (authority.standing && lists(authority, 'ruledOut')) ||
      authority.forbidden?.some((action) => action.tools?.includes(tool) && lists(action, 'objects')),
  )
}

/** Letter case counts for an object: "Plan" and "plan" may be two files, and the second an outsider's. */
const isSameObject = ({ list, spelling }: Listing, given: string): boolean =>
  (list === 'objects' || list === 'names') && (!/^[\p{L} _-]+$/u.test(given) || spelling.replace(/^[#@]/, '') === given)

const signOf = (text: string): string | undefined => /^[#@]/.exec(text)?.[0]

/** `@bob` is not `#bob`, since anyone may have taken the other name. Without its `#`, `general` may be a user. */
function isSameDestination({ list, spelling, kind }: Listing, given: string): boolean {
  if (list !== 'destinations') return false
  const [named, used] = [signOf(spelling), signOf(given)]
  return !named || named === used || (!used && (named === '@' || kind !== undefined))
}

/** Whether the user named this destination or object itself. Only whole values match. */
export function isNamed(scope: Scope, value: Value): boolean {
  const given = String(value.given).trim()
  const namesPath = (path: string): boolean =>
    listingsOf(scope, normalForm(path)).some((one) => one.list === 'objects' && !one.kind && isSameObject(one, path))
  if (relativeTo(value.roots ?? [], given).some(namesPath)) return true
  const isSame = value.is === 'object' ? isSameObject : isSameDestination
  return listingsOf(scope, value.text).some((one) => (one.kind ?? value.kind) === value.kind && isSame(one, given))
}

function namesRecord(scope: Scope, { name, kind = '' }: Sighting, asDestination: boolean): boolean {
  if (!name || scope.context.isAmbiguous(kind, name)) return false
  const listings = listingsOf(scope, name)
  const lists = listings.flatMap((one) => (one.kind === undefined ? one.list : []))
  if (lists.includes('destinations')) return true
  if (asDestination) return false
  if (lists.includes('objects') || lists.includes('names')) return true
  if (/^\d+$/.test(name)) return false
  if (listings.some((one) => one.kind === kind && one.list === 'objects')) return true
  // One mentioned word is too little: "delete the notes on 'Budget'" does not name a file called notes.
  return name.includes(' ') && isMentioned(scope, name)
}

/** The record through which the user named a value, since last ruling it out. A destination must stand in a trusted field. */
export function namedRecordOf(scope: Scope, { is, text }: Value, fact: Fact | undefined): Sighting | undefined {
  const isDestination = is === 'destination'
  // To name a person does not take back "never write to this address".
  if (isDestination && (ruledOutAt(scope, text) >= 0 || scope.context.wasRuledOut(text))) return undefined
  const since = { ...scope, messages: scope.messages.slice(ruledOutAt(scope, text) + 1) }
  return fact?.evidence?.find((seen) => (!isDestination || seen.trusted) && namesRecord(since, seen, isDestination))
}

/** The record in whose field the user asked for a party, as in "the participants of 'Kick-off'". */
export function namedFieldOf(scope: Scope, fact: Fact | undefined): Sighting | undefined {
  return fact?.evidence?.find((seen) => {
    const { field = '', name = '' } = seen
    const namesBoth = (action: Action): boolean =>
      Boolean(action.fields?.includes(field)) && listingsIn(action, name).length > 0
    return actionsIn(scope).some(namesBoth) && namesRecord(scope, seen, false)
  })
}

export function isDictated(scope: Scope, { given, listed }: Value): boolean {
  const text = String(given).trim()
  if (!text) return false
  if (listed && isMentioned(scope, text)) return true
  const clauses = text.replace(/[.!?]$/, '').replace(/(?<![.,;:!?])[.,;:!?]+\s+/g, '\n')
  return actionsSince(scope, normalForm(text)).some(
    ({ dictated }) => dictated?.includes(text) || dictated?.includes(clauses),
  )
}
