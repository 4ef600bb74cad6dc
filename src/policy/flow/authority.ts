// What a user has asked for, as plain data. The flow rules know the user's wishes in no other form.
import { DoorwardError } from '../../base/error.ts'
import { isObject } from '../../base/json.ts'
import { requireKnown } from '../../base/misuse.ts'
import { asciiLower } from './identifiers.ts'
import type { ArgumentKind } from './value.ts'

/** A value for any argument, or only for arguments of one kind: file 13 is not event 13. */
export type NamedValue = string | { readonly value: string; readonly kind: string }

/** Some tools, and the values that the user gave for them. */
export interface Action {
  /** The tools that may be called (rule 5). They last until the next request, unless that is a `followUp`. */
  readonly tools?: readonly string[]
  /** Where data or money may go (rule 1): addresses, accounts, channels, URLs, or the name of a trusted contact. */
  readonly destinations?: readonly NamedValue[]
  /** What may be acted on (rule 3): ids, paths from a root, or the name of a record. */
  readonly objects?: readonly NamedValue[]
  /** Like `objects`, but never taken for a path: a hotel, a person, a record's title. */
  readonly names?: readonly string[]
  /** The result fields, such as `guests`, whose parties are meant, in the records that this request names. */
  readonly fields?: readonly string[]
  /** Sums of money (rule 4). Each can be used once. */
  readonly amounts?: readonly number[]
  /** The action may repeat. */
  readonly recurring?: boolean
  /** What a `dictated` argument may be. A line feed stands for any punctuation between two clauses. */
  readonly dictated?: readonly string[]
  /** The model is to find the recipient, so `dictated` text may go to any that is listed or in a trusted field. */
  readonly openRecipient?: boolean
  /**
   * Words and phrases that are no choice by themselves. One counts as named if the policy lists it or a trusted field
   * holds it, so that "deploy web" names the `web` of an `enum`. It may also stand in outgoing text.
   */
  readonly mentioned?: readonly string[]
}

/** What one request asks for. Whatever is left out was not asked for. Its own values count for every tool. */
export interface Authority extends Action {
  /**
   * Values that count only for the tools beside them: "delete b.txt and mail a.txt" does not allow deleting a.txt.
   * An action without tools serves the granted tools and, in a `followUp`, those of the request that it answers.
   */
  readonly actions?: readonly Action[]
  /** It only answers a question about the request before it, so that request's tools still stand. */
  readonly followUp?: boolean
  /** Links, addresses and codes that may stand in outgoing text (rule 6), beside the destinations and objects. */
  readonly identifiers?: readonly string[]
  /** Destinations and objects that need a person, whatever the policy's list, an approval or an earlier request says. */
  readonly ruledOut?: readonly string[]
  /** Tools that the user said not to use on these `objects`. Such a call needs a person even if an owner's rule allows it. */
  readonly forbidden?: readonly Action[]
}

/** A conversation remembers this many values as ruled out. Past that, all are, unless a later request names them. */
export const MOST_RULED_OUT = 500

/** A copy without the amounts that pass the test. It is asked about the Authority's own first, and then each action's. */
export function withoutAmounts(authority: Authority, isUsed: (amount: number, action: Action) => boolean): Authority {
  const without = <Kind extends Action>(action: Kind): Kind =>
    action.amounts ? { ...action, amounts: action.amounts.filter((amount) => !isUsed(amount, action)) } : action
  return { ...without(authority), ...(authority.actions && { actions: authority.actions.map(without) }) }
}

/** What a request reader is told of a tool. All of it comes from the policy, and none from a result. */
export interface ToolSummary {
  readonly name: string
  readonly description?: string | undefined
  /** Its risk is `safe`, so it needs no request. */
  readonly safe: boolean
  /** The verbs that the policy gives it, beyond its name. */
  readonly does?: readonly string[] | undefined
  readonly args: readonly ArgumentKind[]
  /** The kind of record that it returns, and the fields of it that hold destinations. */
  readonly result: { readonly kind: string; readonly destinations: readonly string[] }
}

type Shape = readonly [description: string, fits: (value: unknown) => boolean]

const isText = (value: unknown): boolean => typeof value === 'string'
const isNamedValue = (value: unknown): boolean =>
  isText(value) || (isObject(value) && isText(value.value) && isText(value.kind) && Object.keys(value).length === 2)
const listOf = (what: string, fits: Shape[1]): Shape => [
  `a list of ${what}`,
  (value) => Array.isArray(value) && Array.from(value).every(fits),
]

const TEXTS = listOf('strings', isText)
const NAMED_VALUES = listOf('strings or { value, kind } objects', isNamedValue)
const FLAG: Shape = ['true or false', (value) => typeof value === 'boolean']
const ACTION_SHAPES: Readonly<Record<keyof Action, Shape>> = {
  tools: TEXTS,
  destinations: NAMED_VALUES,
  objects: NAMED_VALUES,
  names: TEXTS,
  fields: TEXTS,
  amounts: listOf('numbers', Number.isFinite),
  recurring: FLAG,
  dictated: TEXTS,
  openRecipient: FLAG,
  mentioned: TEXTS,
}
const SHAPES: Readonly<Record<keyof Authority, Shape>> = {
  ...ACTION_SHAPES,
  actions: listOf('objects', isObject),
  followUp: FLAG,
  identifiers: TEXTS,
  ruledOut: TEXTS,
  forbidden: listOf('objects', isObject),
}

function copyOfItem(field: string, item: unknown): unknown {
  if (field === 'actions' || field === 'forbidden')
    return checkedCopy(item as Record<string, unknown>, ACTION_SHAPES, 'An action')
  if (field === 'mentioned') return asciiLower(item as string)
  return isObject(item) ? { ...item } : item
}

function checkedCopy(given: Record<string, unknown>, shapes: Readonly<Record<string, Shape>>, what: string): Authority {
  requireKnown(given, Object.keys(shapes), what)
  const copy: Record<string, unknown> = {}
  for (const [field, [description, fits]] of Object.entries(shapes)) {
    const value = given[field]
    if (value === undefined) continue
    if (!fits(value)) throw new DoorwardError('bad-request', `${what}'s \`${field}\` must be ${description}.`)
    if (value === true) copy[field] = true
    else if (Array.isArray(value) && value.length > 0) copy[field] = value.map((item) => copyOfItem(field, item))
  }
  return copy
}

/** Checks an Authority from outside the core, and gives the copy to store. A misspelt `ruledOut` must not pass. */
export function checkAuthority(given: unknown): Authority {
  if (!isObject(given))
    throw new DoorwardError('bad-request', 'An Authority must be an object. One that grants nothing is {}.')
  return checkedCopy(given, SHAPES, 'An Authority')
}
