// The model's part of a turn: call the model, run its tool calls, and call it again. Its text joins the answer only as
// far as the calls that ran support it.

import { callsIn } from '../../base/messages.ts'
import type { Message, Model, ModelCall } from '../../base/model.ts'
import type { Reason } from '../../base/reason.ts'
import type { ClaimEvidence } from '../../claims/index.ts'
import { evidenceOf, generateAndCheckClaims, isReported, noteFor, sentenceFor } from '../claims.ts'
import { generate } from '../generate/generate.ts'
import { isBroken, why } from '../generate/reasons.ts'
import type { Reply } from '../generate/types.ts'
import { type Closing, textForPerson } from './sentences.ts'
import type { TurnState } from './state.ts'
import { NO_COMMAND, withJsonCommands, withTextCalls } from './text-calls.ts'
import type { Entry } from './transcript.ts'
import type { TurnStatus } from './types.ts'

/** Why the model gave no answer. */
interface StepFailure extends Closing {
  /** What to tell the model. A denied call's result already does. */
  readonly reason?: Reason | undefined
  /** Another try may help. */
  readonly retry?: boolean
  /** The router may take over. */
  readonly fallback?: boolean
}

/** The turn's end, a setback, or nothing if the model has results to read. */
type StepResult = TurnStatus | StepFailure | undefined

const MAX_STEPS = 8
const RECOVERABLE = { retry: true, fallback: true }

export async function runSteps(turn: TurnState, given: Model): Promise<TurnStatus | StepFailure> {
  const { maxSteps = MAX_STEPS, calls = 'native' } = turn.options
  const model = calls === 'native' ? given : { text: withTextCalls, command: withJsonCommands }[calls](given)
  turn.path = 'model'
  let failure: StepFailure | undefined
  let retried = false
  for (let count = 0; count < maxSteps; count++) {
    const next: StepResult = await step(turn, model, failure?.reason)
    if (turn.signal.aborted) return 'cancelled'
    if (typeof next === 'string') return next
    failure = next
    if (failure && (retried || !failure.retry)) break
    retried ||= failure !== undefined
    await turn.transcript.save()
  }
  if (!failure) turn.reasons.add(why.outOfSteps(maxSteps))
  return failure ?? { status: 'out-of-steps' }
}

/** Gets one reply and runs its calls. `retryReason` is why the last reply was not used. */
async function step(turn: TurnState, model: Model, retryReason: Reason | undefined): Promise<StepResult> {
  const before = turn.answer
  const { reply, falseClaim } = await callModel(turn, model, retryReason)
  const { status, message, reasons } = reply
  if (status === 'cancelled') return status
  if (status === 'refused') return { status, text: textForPerson(reasons[0]) }
  if (status !== 'failed') await turn.transcript.addRequest()
  if (status === 'declined' && !reply.text) return { status }
  if (status !== 'answered' && status !== 'declined') {
    turn.retract(before)
    // After a check that broke, nothing may run: not on a second try, and not by a route.
    if (reasons.some(isBroken)) return { status }
    return { status, reason: reasons[0], retry: status !== 'failed', fallback: true }
  }
  if (message.calls) return runCalls(turn, reply, falseClaim ? { ...message, content: '' } : message)
  if (turn.options.calls === 'command') {
    const noneFits = reply.text === NO_COMMAND
    turn.reasons.add(noneFits ? why.noneFits : why.noCommand)
    return noneFits
      ? { status: 'unmatched', fallback: true }
      : { status: 'withheld', reason: why.noCommand, ...RECOVERABLE }
  }
  if (falseClaim) {
    turn.retract(before)
    return { status: 'withheld', sentenceName: sentenceFor(falseClaim), reason: falseClaim, ...RECOVERABLE }
  }
  turn.finishText()
  turn.transcript.entry.messages.push(message)
  return status
}

/**
 * Calls the model once. `falseClaim` is set if some of its text was held back because it claims an action that did not
 * run.
 */
async function callModel(
  turn: TurnState,
  model: Model,
  retryReason: Reason | undefined,
): Promise<{ reply: Reply; falseClaim: Reason | undefined }> {
  const { core, who, signal, options } = turn
  const { system, feature, tools, timeout } = options
  const { messages } = turn.transcript
  const evidence = evidenceIn(turn, messages)
  const forPerson = options.calls !== 'command'
  const note = noteFor(core, forPerson ? evidence : undefined, retryReason)

  turn.say('')
  const settings = { system, note, feature, tools, timeout, signal }
  const check = { evidence, streams: Boolean(options.onText), show: (text: string) => turn.write(text) }
  const { reply, falseClaim } = forPerson
    ? await generateAndCheckClaims(core, who, model, messages, settings, check)
    : { reply: await generate(core, who, model, messages, settings), falseClaim: undefined }

  for (const stage of ['redact', 'input', 'model', 'output'] as const) turn.times[stage] += reply.times[stage]
  for (const reason of reply.reasons) turn.reasons.add(reason)
  turn.error = reply.error ?? turn.error
  if (falseClaim && isReported(falseClaim, reply)) turn.reasons.add(falseClaim)
  return { reply, falseClaim }
}

async function runCalls(turn: TurnState, reply: Reply, message: Reply['message']): Promise<StepResult> {
  const { transcript } = turn
  transcript.entry.messages.push(message)
  // The calls that were denied with the reply all come after those that are ready.
  const outcomes = [...(await turn.runProposed(reply.calls)), ...reply.denied]
  for (const refusal of reply.denied) {
    turn.addOutcome(refusal, {})
    transcript.addResult({ ...refusal, args: {} }, refusal)
  }
  if (outcomes.some(({ status }) => status === 'pending')) return { status: 'pending' }
  // After a guard that broke on a result, nothing more may run.
  if (outcomes.some(({ reasons }) => reasons.some(({ code }) => code === 'guard-failed'))) return { status: 'failed' }
  if (outcomes.find(({ status }) => status !== 'ran')?.status === 'denied') return { status: 'denied', ...RECOVERABLE }
  const last = reply.calls.at(-1)
  const match = last && turn.matchOf(last)
  return match && turn.endWithRoute(match, outcomes.at(-1))
}

function evidenceIn({ core, transcript }: TurnState, messages: readonly Message[]): ClaimEvidence {
  const calls = (entry: Entry, ran: boolean): ModelCall[] =>
    callsIn(entry.messages).filter(({ id }) => entry.ran.includes(id) === ran)
  return evidenceOf(core, messages, {
    ran: calls(transcript.entry, true),
    earlier: transcript.stored.entries.flatMap((entry) => calls(entry, true)),
    missed: calls(transcript.entry, false),
  })
}
