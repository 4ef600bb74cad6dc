// Makes a framework's model call through the door, so that its prompt and its reply are guarded.

import { callsIn } from '../../base/messages.ts'
import type { Message, ModelCall, ModelReply, ModelRequest } from '../../base/model.ts'
import type { Reply } from '../../chat/generate/types.ts'
import { HeldReply, type ReplyPiece } from '../held-reply.ts'
import { type PromptWalk, readMessages, writeMessages } from '../prompt-texts.ts'
import { Refusal, requireRunsHere } from './errors.ts'
import type { Gate } from './gate.ts'

/** What the door lets out. A call's arguments are JSON, and one that was written as text has no part. */
export type GuardedPiece<Part> =
  | { readonly text: string }
  | { readonly call: ModelCall & { readonly args: string }; readonly part?: Part | undefined }
  | { readonly part: Part }

/** One model call, in the framework's own types. */
interface FrameworkModelCall<Prompt, Part> {
  readonly walk: PromptWalk<Prompt>
  readonly tools: readonly { readonly name: string; readonly type?: string | undefined }[]
  /** The reply is one JSON value. */
  readonly json: boolean
  readonly signal: AbortSignal | undefined
  call(prompt: Prompt, signal: AbortSignal): AsyncIterable<ReplyPiece<Part>>
}

const PASSING_STATUSES = ['answered', 'cut-off', 'declined', 'empty']
const MOST_TRIES = 3
const RETRY_NOTE = 'Your last reply called a tool that does not exist, or had unreadable arguments. Nothing ran.'

/** Tells the door what has happened since the model last spoke: a new request, or calls that the framework refused. */
async function reportNewMessages(gate: Gate, messages: readonly Message[]): Promise<void> {
  const history = messages.filter(({ role }) => role !== 'system')
  const since = history.slice(history.findLastIndex(({ role }) => role === 'assistant') + 1)
  const calls = callsIn(history)
  for (const message of since) {
    const call = message.role === 'tool' && calls.findLast(({ id }) => id === message.id)
    if (call) await gate.rejectIfNotRun(call, message.content)
  }
  if (since.at(-1)?.role === 'user') await gate.chat.startTurn()
}

/** Whether the model made calls, and every one of them was denied. */
const hasOnlyDeniedCalls = ({ status, calls, denied }: Reply): boolean =>
  status === 'answered' && calls.length === 0 && denied.length > 0

function requirePassed(reply: Reply): void {
  const { status, reasons } = hasOnlyDeniedCalls(reply)
    ? { status: 'withheld', reasons: reply.denied.flatMap((outcome) => outcome.reasons) }
    : reply
  // After a false claim the text already says that the action did not run, which tells a user more than an error.
  if (!PASSING_STATUSES.includes(status) && reasons[0]?.code !== 'false-claim')
    throw new Refusal(reasons[0]?.message ?? status, { status, reasons })
}

/** Throws a `Refusal` if a guard stops the call, and the model's own error if it fails, for the framework to retry. */
async function relay<Prompt, Part>(
  gate: Gate,
  { walk, tools, json, signal, call }: FrameworkModelCall<Prompt, Part>,
  emit: (passed: GuardedPiece<Part>) => void,
): Promise<void> {
  const { feature, untrusted } = gate.options
  requireRunsHere(tools)
  const offered = tools.map(({ name }) => gate.offeredTool(name))
  const messages = readMessages(walk, () => Boolean(untrusted))
  await reportNewMessages(gate, messages)

  let held = new HeldReply<Part>()
  const model = (request: ModelRequest): Promise<ModelReply> => {
    held = new HeldReply<Part>()
    return held.collect(call(writeMessages(walk, request.messages), request.signal), request)
  }
  const releaseBeforeText = (): void => {
    for (const part of held.beforeText.splice(0)) emit({ part })
  }
  const onText = (text: string): void => {
    releaseBeforeText()
    emit({ text })
  }
  const options = {
    feature,
    tools: offered,
    signal,
    onText,
    timeout: Infinity,
    checkClaims: true,
    ...(json && { schema: {} }),
  }
  let reply = await gate.chat.ask(model, messages, options)
  // The framework is never given a call that cannot run, so it would not ask the model again. That is done here.
  for (let tries = 1; hasOnlyDeniedCalls(reply) && !reply.text && tries < MOST_TRIES; tries++)
    reply = await gate.chat.ask(model, messages, { ...options, note: RETRY_NOTE })

  signal?.throwIfAborted()
  if (reply.reasons[0]?.code === 'model-failed' && held.error) throw held.error
  requirePassed(reply)

  const calls = new Map<string, ModelCall & { args: string }>()
  for (const made of reply.calls) {
    const { tool, args } = await gate.propose(made, signal)
    const id = String(made.id)
    calls.set(id, { id, tool, args: JSON.stringify(args) })
  }
  releaseBeforeText()
  for (const { call: written, part } of held.afterText) {
    if (!written) emit({ part: part as Part })
    const made = written && calls.get(written.id)
    if (made && calls.delete(made.id)) emit({ call: made, part })
  }
  for (const recovered of calls.values()) emit({ call: recovered })
}

/**
 * Yields the guarded reply piece by piece. The pieces that passed before a failure are still yielded. If the reader
 * stops early, the model call is cancelled.
 */
export async function* guardedReply<Prompt, Part>(
  gate: Gate,
  modelCall: FrameworkModelCall<Prompt, Part>,
): AsyncGenerator<GuardedPiece<Part>> {
  const cancelled = new AbortController()
  const signal = modelCall.signal ? AbortSignal.any([modelCall.signal, cancelled.signal]) : cancelled.signal
  const queue: GuardedPiece<Part>[] = []
  let ended = false
  let wake = (): void => {}
  const work = relay(gate, { ...modelCall, signal }, (passed) => {
    queue.push(passed)
    wake()
  })
  const end = (): void => {
    ended = true
    wake()
  }
  work.then(end, end)
  try {
    while (!ended || queue.length > 0) {
      if (queue.length > 0) yield* queue.splice(0)
      else await new Promise<void>((resolve) => (wake = resolve))
    }
    await work
  } finally {
    if (!ended) cancelled.abort()
  }
}
