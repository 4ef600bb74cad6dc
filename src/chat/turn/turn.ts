// The course of one turn: the router first, then the model, then the router as the fallback. Also its resuming and stopping.

import { withTimeout } from '../../base/deadline.ts'
import type { Model } from '../../base/model.ts'
import { reject } from '../../door/answer.ts'
import { contextOf } from '../../door/call/context.ts'
import { resume } from '../../door/call/submit.ts'
import { FlowState } from '../../door/flow/flow-state.ts'
import { readUserMessage, recordUserMessage, type UserMessage } from '../../door/flow/user-message.ts'
import type { LiveList, Outcome } from '../../door/types.ts'
import type { Match, Open, Routed } from '../../route/index.ts'
import { why } from '../generate/reasons.ts'
import { sentence } from './sentences.ts'
import type { TurnState } from './state.ts'
import { runSteps } from './steps.ts'
import type { PausedCall } from './transcript.ts'
import type { Turn, TurnStatus } from './types.ts'

const LIST_TIMEOUT_MS = 5000

/** `after` is the router's last question, which the text may answer. */
async function route(turn: TurnState, text: string, after: Open | undefined): Promise<Routed> {
  const { core, who, signal } = turn
  const fetch = (list: LiveList) => () =>
    withTimeout(LIST_TIMEOUT_MS, (deadline) => list(contextOf(who, deadline, signal)))
  const lists = Object.fromEntries(core.routeLists.map(([name, list]) => [name, fetch(list)]))
  const routed = await turn.time('route', () => core.router().route(text, { lists, after }))
  if (routed.step === 'none' && Object.keys(core.policy.routes).length > 0) turn.reasons.add(routed.reason)
  return routed
}

/** `text` is the part of the request that may be routed. */
export async function startTurn(
  turn: TurnState,
  model: Model | undefined,
  request: UserMessage,
  text: string,
): Promise<TurnStatus> {
  const { fast = true, clarify } = turn.options
  const { stored, entry } = turn.transcript
  const asked = stored.open
  stored.open = undefined

  const routed = !model || fast || clarify ? await route(turn, text, asked) : undefined
  if (turn.signal.aborted) return 'cancelled'
  if (routed && (!model || (routed.step === 'none' ? clarify : fast))) {
    const status = await followRoute(turn, request, routed, routed.step)
    if (status) return status
  }
  if (!model) {
    turn.reasons.add(why.noModel)
    turn.say(sentence('unmatched', entry.language))
    return 'unmatched'
  }

  const end = await runSteps(turn, model)
  if (typeof end === 'string') return end
  // Once anything has started, the router could do it a second time.
  const mayFallBack = end.fallback && turn.outcomes.every(({ status }) => status === 'denied')
  const fallback = mayFallBack && (routed ?? (await route(turn, text, asked)))
  return (fallback && (await followRoute(turn, request, fallback, 'fallback'))) || turn.endWith(end)
}

/** Acts on what the router found. Gives nothing if that is neither a match nor a question. */
async function followRoute(
  turn: TurnState,
  request: UserMessage,
  routed: Routed,
  path: Turn['path'],
): Promise<TurnStatus | undefined> {
  const { core, who, transcript } = turn
  if (routed.step === 'none' && !routed.question) return undefined
  turn.path = path
  await transcript.addRequest()
  if (routed.step === 'none') {
    const { question = '', open } = routed
    transcript.stored.open = open
    turn.say(question)
    await transcript.addAnswer(question)
    return 'question'
  }
  turn.route = routed.route
  if (!routed.tool) return turn.endWithRoute(routed, undefined)
  // No model is called here, so the flow rules have not been given the request yet.
  const read = await readUserMessage(core, request)
  await FlowState.update(core, who, (tx, flowState) => recordUserMessage(tx, flowState, read))
  const call = { tool: routed.tool, args: routed.args }
  const [outcome] = (await turn.run([call])) as [Outcome]
  await transcript.addCall(call, outcome, routed)
  return turn.endWithRoute(routed, outcome)
}

/** Takes up the calls that waited. The answer follows once the latest turn waits for none. */
export async function resumeTurn(turn: TurnState, model: Model | undefined): Promise<TurnStatus> {
  const { stored, entry } = turn.transcript
  if (stored.paused.length === 0) {
    turn.reasons.add(why.notPaused)
    return 'unmatched'
  }
  let status: TurnStatus | undefined
  let modelHasNews = false
  for (const paused of stored.paused) {
    if (turn.signal.aborted) return 'cancelled'
    const outcome = await resumeCall(turn, paused)
    if (outcome.status === 'pending') continue
    if (paused.match) status = await turn.endWithRoute(paused.match, outcome)
    else modelHasNews = true
  }
  if (stored.paused.some((paused) => paused.entry === entry.id)) return turn.endWith({ status: 'pending' })
  if (!modelHasNews) return status ?? turn.endWith({ status: 'pending' })
  if (!model) {
    const failures = turn.outcomes.flatMap(({ status }) => (status === 'denied' || status === 'failed' ? status : []))
    return turn.endWith({ status: failures[0] ?? 'answered' })
  }
  const end = await runSteps(turn, model)
  return typeof end === 'string' ? end : turn.endWith(end)
}

async function resumeCall(turn: TurnState, paused: PausedCall): Promise<Outcome> {
  const { core, who, signal, transcript } = turn
  const { approval, call, match, rest = [] } = paused
  const outcome = await turn.time('tools', () => resume(core, who, approval, undefined, signal))
  turn.addOutcome(outcome, call.args)
  turn.path = match?.step ?? 'model'
  turn.route = match?.route || undefined
  if (outcome.status === 'pending') return outcome
  transcript.stored.paused = transcript.stored.paused.filter((other) => other !== paused)
  if (paused.entry !== transcript.entry.id) {
    // A later turn has begun, so the call is added again to the turn in which it really ran. The calls that followed
    // it do not run, because the model may have made them again.
    await transcript.addCall(call, outcome, match)
    return outcome
  }
  transcript.addResult(call, outcome)
  if (outcome.status === 'ran') await turn.runProposed(rest)
  return outcome
}

/**
 * Withdraws the calls that wait for approval, and adds the "stop" to the transcript. It runs once the cancelled turn
 * has ended.
 */
export async function recordStop(
  { core, who, transcript }: TurnState,
  match: Match,
  running: Promise<Outcome> | undefined,
): Promise<TurnStatus> {
  const no = { by: who.user, reason: 'The user said stop.' }
  const withdrawn: PausedCall[] = []
  for (const paused of transcript.stored.paused.splice(0)) {
    const answer = await reject(core.ledger, paused.approval, no)
    if (!('refused' in answer)) withdrawn.push(paused)
  }
  transcript.stored.open = undefined
  const outcome = await running
  await transcript.addRequest()
  for (const paused of withdrawn) transcript.addWithdrawal(paused, `Nothing ran. ${no.reason}`)
  if (outcome) await transcript.addCall({ tool: outcome.tool, args: match.args }, outcome, match)
  await transcript.addAnswer(sentence('stopped', match.language))
  return 'stopped'
}
