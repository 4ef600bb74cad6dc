import { Timeout, timed } from '../../base/deadline.ts'
import { messageOf } from '../../base/error.ts'
import { isObject, MAX_LENGTH } from '../../base/json.ts'
import type { Reason } from '../../base/reason.ts'
import { because } from '../reasons.ts'
import type { Report } from '../types.ts'
import type { Start } from './admit.ts'
import type { Ending } from './calls.ts'
import { contextOf } from './check.ts'
import type { Started } from './held.ts'

/** JSON would silently turn these into `{}`, or throw. */
function keepAsJson(_key: string, value: unknown): unknown {
  if (value instanceof Map) return Object.fromEntries(value)
  if (value instanceof Set) return [...value]
  if (typeof value === 'bigint') return String(value)
  const opaque = isObject(value) && Object.prototype.toString.call(value) !== '[object Object]'
  if (opaque && Object.keys(value).length === 0)
    throw new TypeError('A Response, an Error or a stream has no JSON form')
  return value
}

/** The result goes through JSON at once, so that the first caller and a later retry get the same thing. */
function ran(returned: unknown, reasons: readonly Reason[]): Ending {
  try {
    const text = JSON.stringify(returned, keepAsJson) ?? 'null'
    if (text.length <= MAX_LENGTH) return { status: 'ran', reasons, result: JSON.parse(text) }
    return { status: 'ran', reasons: [because.resultDropped(`it is longer than ${MAX_LENGTH} characters`)] }
  } catch {
    return {
      status: 'ran',
      reasons: [
        because.resultDropped('it cannot be written as JSON. Return plain data, such as the text of a response'),
      ],
    }
  }
}

/** The ending of a call that ran here or anywhere else. */
export function endingOf({ result, error }: Report, { reasons, asked, restored = [], editedTo }: Started): Ending {
  const origin = { restored, ...(editedTo && { editedTo }) }
  const done = ran(result, asked ? [because.approved] : reasons)
  if (error === undefined) return { ...done, ...origin }
  const failure = { reasons: [because.toolFailed], error: messageOf(error).slice(0, MAX_LENGTH) }
  return { ...(result !== undefined && done), status: 'failed', ...failure, ...origin }
}

/** The one place where a tool runs. It takes a `Start`, which exists only once the decision is on record. */
export async function execute({ tool, args, started }: Start, signal?: AbortSignal, extra?: unknown): Promise<Ending> {
  if (signal?.aborted) return { status: 'failed', reasons: [because.cancelled] }
  const { code, entry } = tool
  const { ticket } = started
  try {
    const result = await timed(entry.timeout, (deadline) =>
      code.run?.(args, Object.assign(contextOf(ticket, deadline, signal), { call: ticket.call, extra })),
    )
    return endingOf({ result }, started)
  } catch (error) {
    const { error: message, ...failed } = endingOf({ error: messageOf(error) }, started)
    return error instanceof Timeout
      ? { ...failed, reasons: [because.timedOut(entry.timeout)] }
      : { ...failed, error: message }
  }
}
