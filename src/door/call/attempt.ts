// One attempt at a call: parses what the application passed in, and derives the call's id.
import { messageOf } from '../../base/error.ts'
import { canonical, isObject, type JsonObject } from '../../base/json.ts'
import { type Sealed, unseal } from '../../store/seal.ts'
import { type Key, valuesOf } from '../../store/transaction.ts'
import type { Core } from '../core.ts'
import { secretNameOf } from '../names.ts'
import type { Parts } from '../parts.ts'
import { because } from '../reasons.ts'
import type { Call, RunOptions, StartOptions, Who } from '../types.ts'
import { denied, type Ending, peekWaiting, type Ticket } from './calls.ts'

/** Holds the id under which a tool and its arguments were last put to a person. Version 0.1.0 stored it in clear. */
type QuestionKey = Key<{ readonly id: Sealed<string> } | string>

/** A call that has been read. It may have been any JSON, since a model wrote most of it. */
export interface ParsedCall {
  readonly id: string
  readonly tool: string
  readonly args: JsonObject
  /** `args` as canonical JSON, or false if they could not be parsed. */
  readonly canonicalArgs: string | false
  readonly untyped?: boolean
  readonly refusal?: Ending
}

export interface AttemptOptions extends RunOptions, StartOptions {
  /** The same for the calls of one model message. */
  readonly batch?: string | undefined
  /** The caller runs the tool itself. */
  readonly external?: boolean
  /** For `propose`: only open a question if the call needs one. Any other call is left as it is, for a later attempt. */
  readonly questionOnly?: boolean
  /** An earlier call of the same message did not run, so this one must not. */
  readonly skip?: boolean
}

/** Each retry of a call is another attempt, with the same ticket. */
export interface Attempt extends AttemptOptions {
  readonly core: Core
  readonly ticket: Ticket
  /** It is kept apart from the ticket, which is stored in clear. */
  readonly profile: Who['profile']
  /** Where a question about the call is noted, so that a retry with no id can find it. */
  readonly questionKey?: QuestionKey
  /** The model wrote the arguments in a format that has only text. */
  readonly untyped?: boolean | undefined
}

/** A private copy, so that nobody who holds the original can change it after it was checked. Throws unless it is JSON. */
export function copyArguments(args: unknown): Pick<ParsedCall, 'args' | 'canonicalArgs'> {
  if (!isObject(args)) throw new TypeError('it is not an object')
  return { canonicalArgs: canonical(args), args: JSON.parse(JSON.stringify(args)) }
}

/** `String` would make `["pay"]` a tool's name, and throws on some objects. */
export const textOf = (value: unknown): string =>
  typeof value === 'string' || typeof value === 'number' ? String(value) : ''

export function readCall(parts: Pick<Parts, 'readArguments'>, call: Call): ParsedCall {
  const { id, tool, args, untyped, ...rest }: Partial<Call> = call ?? {}
  const unread = { id: textOf(id) || crypto.randomUUID(), tool: textOf(tool), args: {}, canonicalArgs: false } as const
  // Providers say `arguments` or `input`. Taking that for no arguments would drop a filter and widen the call.
  const [misnamed] = args === undefined ? Object.keys(rest) : []
  if (misnamed !== undefined) return { ...unread, refusal: denied(because.misnamed(misnamed)) }
  const read = typeof args === 'string' ? parts.readArguments(args) : { value: args === undefined ? {} : args }
  if ('refused' in read) return { ...unread, refusal: denied(read.refused) }
  try {
    return { ...unread, ...copyArguments(read.value), untyped: untyped === true }
  } catch (error) {
    return { ...unread, refusal: denied(because.notJson(messageOf(error))) }
  }
}

/** Doorward's id for a call is a hash of all that identifies it, so an approval cannot be moved to another call. */
export function ticketOf(core: Core, who: Who, input: ParsedCall, { cwd, batch }: AttemptOptions = {}): Ticket {
  const { user, conversation, untrusted } = who
  const { id, tool, canonicalArgs } = input
  const { hash, retention } = core.policy
  const call = secretNameOf(
    core.ledger.store,
    user,
    conversation,
    id,
    tool,
    canonicalArgs,
    ...(cwd === undefined ? [] : [cwd]),
  )
  return { user, conversation, untrusted, call, id, tool, policy: hash, keep: retention.results, cwd, batch }
}

const questionKeyOf = ({ ledger }: Core, { user, conversation, cwd }: Ticket, input: ParsedCall): QuestionKey =>
  `asked:${secretNameOf(ledger.store, user, conversation, input.tool, input.canonicalArgs, cwd)}`

export function attemptAt(core: Core, who: Who, input: ParsedCall, options: AttemptOptions): Attempt {
  const ticket = ticketOf(core, who, input, options)
  return {
    ...options,
    core,
    ticket,
    profile: who.profile,
    untyped: input.untyped,
    questionKey: questionKeyOf(core, ticket, input),
  }
}

/** If the same tool and arguments already wait for a person under another id, this is an attempt at that call. */
export async function rejoin(attempt: Attempt, input: ParsedCall): Promise<Attempt> {
  const { core, questionKey } = attempt
  const { store } = core.ledger
  const [question] = questionKey ? await valuesOf(store, questionKey) : []
  if (!questionKey || question === undefined) return attempt
  const id = typeof question === 'string' ? question : unseal(store, questionKey, question.id)
  const ticket = ticketOf(core, attempt.ticket, { ...input, id }, attempt)
  const waiting = await peekWaiting(store, ticket.call)
  // An approval that was given for another form of the tool could never be used here, so a new question is due.
  return waiting && waiting.entry === core.tools.get(ticket.tool)?.hash ? { ...attempt, ticket } : attempt
}
