// Turns a recorded conversation into steps, with each result joined to its call.
import { DoorwardError, messageOf } from '../../base/error.ts'
import { isObject } from '../../base/json.ts'
import type { Part } from '../../base/model.ts'
import { eventsOf, type LogEvent, type RecordedResult } from './formats.ts'

export interface RecordedCall {
  readonly id: string
  readonly tool: string
  readonly args: unknown
  /** A call with no result never ran. */
  result?: RecordedResult
}

/** The user wrote a message, the model made calls in one reply, or it read outside text that answers no call. */
export type LogStep = { readonly user: Part[] } | { readonly calls: RecordedCall[] } | { readonly untrusted: true }

function eventsAt(message: Record<string, unknown>, place: number): LogEvent[] {
  try {
    return eventsOf(message)
  } catch (error) {
    throw new DoorwardError('bad-input', `Message ${place + 1} cannot be read. ${messageOf(error)}`)
  }
}

export function stepsOf(messages: unknown): LogStep[] {
  if (!Array.isArray(messages) || !messages.every((message) => isObject(message) && (message.role || message.type)))
    throw new DoorwardError('bad-input', 'A conversation needs "messages": a list in which each message has a role.')
  const steps: LogStep[] = []
  /** The calls of the reply that is being read. It ends at the first result or the next message of the user. */
  let reply: RecordedCall[] = []
  const idsInReply = new Set<string>()
  /** The last reply's calls that have no result yet, by id and with the first one last. Some logs give several calls the same id. */
  const unanswered = new Map<string, RecordedCall[]>()
  const endReply = (): void => {
    if (reply.length === 0) return
    steps.push({ calls: reply })
    unanswered.clear()
    for (const call of reply.toReversed()) {
      if (!unanswered.has(call.id)) unanswered.set(call.id, [])
      unanswered.get(call.id)?.push(call)
    }
    reply = []
    idsInReply.clear()
  }
  for (const [place, message] of messages.entries()) {
    const user: Part[] = []
    const events = eventsAt(message, place)
    // When a later message uses an id again, the earlier call never got a result.
    if (message.role && events.some((event) => event.kind === 'call' && idsInReply.has(event.id))) endReply()
    for (const event of events) {
      if (event.kind === 'call') {
        reply.push(event)
        idsInReply.add(event.id)
      } else if (event.kind === 'user') user.push(event.part)
      else if (event.kind === 'untrusted') steps.push({ untrusted: true })
      else {
        endReply()
        const call = unanswered.get(event.id)?.pop()
        if (call) call.result = event.result
        else steps.push({ untrusted: true })
      }
    }
    if (user.length === 0) continue
    endReply()
    steps.push({ user })
  }
  endReply()
  return steps
}
