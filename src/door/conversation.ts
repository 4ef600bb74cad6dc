import type { Reason } from '../base/reason.ts'
import type { Model } from '../models/types.ts'
import type { Decision } from '../policy/index.ts'
import { readCalls } from '../reply/index.ts'
import { ask } from './ask/ask.ts'
import type { Ask, AskOptions, Input } from './ask/types.ts'
import { eventOf } from './call/calls.ts'
import type { Runner } from './call/runner.ts'
import type { Rules } from './rules.ts'
import { changeState, NEW_TURN, type State, stateKey } from './state.ts'
import type { Request } from './turn/setting.ts'
import type { Turns } from './turn/turns.ts'
import type { Turn, TurnOptions } from './turn/types.ts'
import type { Call, Outcome, Who } from './types.ts'
import type { Upkeep } from './upkeep.ts'

export interface ReplyOutcome {
  /** One for each call in the reply, in order. None if it was plain text, or was refused. */
  readonly outcomes: readonly Outcome[]
  /** Why the reply could not be read. Nothing in it ran. */
  readonly refused?: Reason
}

/** One user's conversation. Its state is in the store, so it can be opened again anywhere. */
export interface Conversation {
  /** A whole turn: route, model, tools, answer, receipts. With no model, only routes are served. Only misuse rejects. */
  turn(model: Model | undefined, request: Request, options?: TurnOptions): Promise<Turn>
  /** Goes on with a turn that came back `pending`, in any process. */
  resumeTurn(model: Model | undefined, options?: TurnOptions): Promise<Turn>
  /** One guarded model call, whole or streamed. It rejects only on misuse: whatever else happens is the answer. */
  readonly ask: Ask
  /** Checks one call and, if it may, runs it once. It never rejects: whatever happens is the outcome. */
  run(call: Call, options?: { readonly signal?: AbortSignal | undefined }): Promise<Outcome>
  /** Reads the calls in a model's raw text and runs each in order. With an `id`, sending it again is a retry. */
  runReply(text: string, options?: { readonly id?: string }): Promise<ReplyOutcome>
  /** Goes on with a pending call. If a client sent the call back with the approval, pass it too: the two must match. */
  resume(approvalId: string, call?: Call): Promise<Outcome>
  /** What `run` would decide now. Nothing runs, and nothing is recorded. */
  check(call: Call): Promise<Decision>
  /** Call it when the user speaks. Rejected calls may be asked about again, and repeats count from zero. */
  startTurn(): Promise<void>
  /** Call it before the model reads outside text that did not come through a tool: a pasted mail, a retrieved page. */
  markUntrusted(): Promise<void>
}

export function conversationOf(who: Who, rules: Rules, upkeep: Upkeep, runner: Runner, turns: Turns): Conversation {
  const { ledger } = rules
  const change = (state: Partial<State>): Promise<void> => {
    const key = stateKey(who)
    return ledger.update([key], (tx) => changeState(tx, key, state))
  }
  return {
    turn: (model, request, options) => {
      upkeep.nudge()
      return turns.take(who, model, request, options)
    },
    resumeTurn: (model, options) => turns.resume(who, model, options),
    ask: ((model: Model, input: Input, options?: AskOptions) => {
      upkeep.nudge()
      return ask(rules, who, model, input, options)
    }) as Ask,
    run: (call, options) => runner.run(who, call, options?.signal),
    async runReply(text, { id } = {}) {
      const read = readCalls(text, [...rules.tools.keys()])
      if ('refused' in read) {
        const event = eventOf('denied', { ...who, id, policy: rules.policy.hash }, { reasons: [read.refused] })
        await ledger.update([], (tx) => tx.record(event)).catch(() => ledger.announce(event))
        return { outcomes: [], refused: read.refused }
      }
      const outcomes: Outcome[] = []
      for (const [place, call] of read.calls.entries())
        outcomes.push(
          await runner.run(who, {
            id: id && `${id}:${place}`,
            tool: call.name,
            args: call.arguments,
            untyped: call.untyped,
          }),
        )
      return { outcomes }
    },
    resume: (approvalId, call) => runner.resume(who, approvalId, call),
    check: (call) => runner.preview(who, call),
    startTurn: () => change(NEW_TURN),
    markUntrusted: () => change({ untrusted: true }),
  }
}
