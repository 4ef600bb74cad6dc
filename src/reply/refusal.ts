// Why a reply is refused, in words for a person and for the model.
import type { ReasonCode } from '../base/codes.ts'
import { MAX_DEPTH, MAX_LENGTH } from '../base/json.ts'
import type { Reason } from '../base/reason.ts'

/** For each code: what is wrong with the reply, and what the model should do about it. */
const FAULTS = {
  truncated: ['stops before it is complete', 'Send all of it again, shorter if need be.'],
  'no-json': ['holds no JSON', 'Send one JSON value and nothing else.'],
  'not-an-object': ['has arguments that are not an object', 'Send the arguments as one JSON object.'],
  'invalid-json': ['is not valid JSON', 'Send valid JSON, with no placeholders or expressions.'],
  'missing-comma': ['lacks a comma between two items', 'Put a comma between items.'],
  'ambiguous-quote': ['has a string whose end is unclear', 'Escape each quote inside a string with a backslash.'],
  'invalid-escape': ['has a backslash with no clear meaning', 'Write a literal backslash as two.'],
  'duplicate-key': ['gives a key twice', 'Give each key once.'],
  'forbidden-key': ['has a key named __proto__', 'Leave that key out.'],
  'conflicting-objects': ['holds several different JSON values', 'Send exactly one.'],
  'unsafe-integer': ['has an integer too large to keep exactly', 'Send it as a string.'],
  'inexact-number': ['has a number that would be rounded', 'Use at most 15 digits, or send it as a string.'],
  'number-overflow': ['has a number too large to hold', 'Send a smaller number, or send it as a string.'],
  'too-deep': [`is nested more than ${MAX_DEPTH} levels deep`, 'Send a flatter value.'],
  'too-large': [`is longer than ${MAX_LENGTH} characters`, 'Send a shorter reply.'],
  'unknown-tool': ['calls a tool that does not exist', 'Use only the listed tools, spelt exactly.'],
  'invalid-call': ['has a tool call in no known form', 'Send each call as a name and one object of arguments.'],
  'unnamed-argument': ['passes an argument without its name', 'Name every argument.'],
  'ambiguous-call': ['mixes a tool call with other text', 'To make the call, send it alone.'],
  'unknown-label': ['is not one of the labels', 'Send exactly one label and nothing else.'],
  'schema-mismatch': ['does not fit the schema', 'Send exactly the listed keys, with valid values.'],
  'check-failed': ['could not be checked', 'Try again.'],
  'no-answer': ['never came', 'Try again.'],
} as const

const OPENING = 'Your reply '

export type ReplyCode = keyof typeof FAULTS
export type RefusedReply<Code extends ReasonCode = ReplyCode> = { refused: Reason<Code> }

/** `detail` may name a key, a tool or a place, but never a value. */
export function reasonFor(code: ReplyCode, detail?: string): Reason<ReplyCode> {
  const [fault, advice] = FAULTS[code]
  const cause = detail ? `${fault} (${detail})` : fault
  const next = code === 'truncated' ? 'Ask again, or raise the limit on output tokens.' : 'Ask the model again.'
  return { code, message: `The reply ${cause}. ${next}`, forModel: `${OPENING}${cause}. ${advice}` }
}

/** Only what is wrong, such as "gives a key twice", for an error message about text that no model wrote. */
export function causeOf({ code, forModel }: Reason<ReplyCode>): string {
  return forModel.slice(OPENING.length, -`. ${FAULTS[code][1]}`.length)
}

/** Thrown inside the readers and caught by `catchFault`. It is no `Error`, because a stack trace costs more than the reading. */
export class ReadFault {
  readonly code: ReplyCode
  readonly detail: string | undefined

  constructor(code: ReplyCode, detail?: string) {
    this.code = code
    this.detail = detail
  }
}

/** Runs a reader within the size limit, and turns its fault into a value. */
export function catchFault<T>(text: string, read: () => T): T | RefusedReply {
  // Providers give null for a reply with no text.
  if (typeof text !== 'string') return { refused: reasonFor('no-answer') }
  if (text.length > MAX_LENGTH) return { refused: reasonFor('too-large') }
  try {
    return read()
  } catch (fault) {
    if (fault instanceof ReadFault) return { refused: reasonFor(fault.code, fault.detail) }
    throw fault
  }
}
