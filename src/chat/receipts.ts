// Which calls ran, for a conversation whose history the application keeps. The log says so, and never the history.
import { callsIn } from '../base/messages.ts'
import type { Message, ModelCall } from '../base/model.ts'
import { conversationOf } from '../door/conversation.ts'
import type { Core } from '../door/core.ts'
import type { Who } from '../door/types.ts'
import { newestRecords } from '../store/log.ts'

export interface Receipts {
  /** The calls that ran since the user's last message, and those that ran before it. */
  readonly ran: readonly ModelCall[]
  readonly earlier: readonly ModelCall[]
  /** The calls since that message that were denied, have failed or still wait. */
  readonly missed: readonly ModelCall[]
}

interface LoggedCall extends ModelCall {
  /** The door's own name for the call. */
  readonly call: string
  readonly ran: boolean
}

/** About a hundred calls. Older ones are taken to have run, so that no true statement is withheld. */
const MOST_RECORDS = 500

/** The conversation's latest calls, newest first. */
async function loggedCalls({ ledger }: Core, { user, conversation }: Who): Promise<[LoggedCall[], isAll: boolean]> {
  const calls = new Map<string, LoggedCall>()
  let count = 0
  for await (const record of newestRecords(ledger.store, { user, conversation, last: MOST_RECORDS })) {
    const { call, id = '', tool, event, args } = record
    count++
    if (!call || !tool) continue
    const later = calls.get(call)
    calls.set(call, {
      call,
      id,
      tool,
      args: later?.args ?? (args as ModelCall['args']),
      ran: later?.ran || event === 'ran',
    })
  }
  return [[...calls.values()], count < MOST_RECORDS]
}

/** `ranByClient` counts only for a call of which the log has no record. */
export async function receiptsInLog(
  core: Core,
  who: Who,
  messages: readonly Message[],
  ranByClient?: ReadonlySet<string>,
): Promise<Receipts> {
  const [logged, isAll] = await loggedCalls(core, who)
  const { approvalId: nameOf } = conversationOf(core, who)
  const request = messages.findLastIndex(({ role }) => role === 'user')
  const [past, current] = [callsIn(messages.slice(0, request + 1)), callsIn(messages.slice(request + 1))]

  // The log may hold an id masked, and a framework may have changed the arguments, so either one finds the call.
  const byName = new Map(logged.map((one) => [one.call, one]))
  const byId = new Map(logged.toReversed().map((one) => [one.id, one]))
  const records = new Map([...past, ...current].map((call) => [call, byName.get(nameOf(call)) ?? byId.get(call.id)]))
  // The log never hears of a tool that the door does not run. It has no record of one of its own only if that never started.
  const ranNow = (call: ModelCall): boolean =>
    records.get(call)?.ran ?? (ranByClient?.has(call.id) || !(isAll && core.tools.has(call.tool)))

  // An application may drop old calls from the history, and the calls of an agent that this one called were never in it.
  const inHistory = new Set(records.values())
  const unseen = (calls: LoggedCall[]): LoggedCall[] => calls.filter((one) => one.ran && !inHistory.has(one))
  const ofTurn = new Set(current.map((call) => records.get(call)))
  const sinceRequest = logged.findLastIndex((one) => ofTurn.has(one)) + 1
  return {
    ran: [...current.filter(ranNow), ...unseen(logged.slice(0, sinceRequest))],
    earlier: [...past.filter((call) => records.get(call)?.ran ?? true), ...unseen(logged.slice(sinceRequest))],
    missed: current.filter((call) => !ranNow(call)),
  }
}
