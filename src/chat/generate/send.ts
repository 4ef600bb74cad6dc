// The request to the model itself, within the policy's limits on tokens.
import { untilAborted } from '../../base/deadline.ts'
import type { Model, ModelReply, ModelRequest } from '../../base/model.ts'
import { reserveTokens } from '../../door/tokens.ts'
import type { Generation } from './context.ts'
import type { OutputGuard } from './output.ts'
import { Stop, why } from './reasons.ts'

type ReplyListener = Pick<OutputGuard, 'prompt' | 'onText' | 'onAside'>

/** Throws unless a model gave a reply. */
export function checkedReply(given: ModelReply | string): ModelReply {
  if (typeof given === 'string') return { text: given, stop: 'done' }
  const [text, calls] = [given?.text ?? '', given?.calls ?? []]
  const hasValidCalls = calls.every((call) => typeof call?.tool === 'string' && typeof (call.id ?? '') === 'string')
  if (typeof text !== 'string' || !hasValidCalls || typeof given?.stop !== 'string')
    throw new TypeError('A model returns a string, or { text, calls, stop }')
  return { text, calls, stop: given.stop, opaque: given.opaque, usage: given.usage }
}

export async function send(
  context: Generation,
  model: Model,
  output: ReplyListener,
  signal: AbortSignal,
): Promise<ModelReply> {
  const { tools, schema } = context.plan
  const wantsUsage = context.core.policy.tokenLimits.length > 0
  const request: ModelRequest = {
    messages: output.prompt,
    signal,
    onAside: (text) => output.onAside(text),
    ...(context.options.onText && { onText: (chunk) => output.onText(chunk) }),
    ...(tools.length > 0 && { tools }),
    ...(schema !== undefined && { schema }),
    ...(wantsUsage && { wantsUsage }),
  }
  return wantsUsage ? callCounted(context, model, request) : call(model, request)
}

/** A call that fails or is cancelled counts too, as far as it got. */
async function callCounted({ core, who }: Generation, model: Model, request: ModelRequest): Promise<ModelReply> {
  const { messages, tools, schema, signal, onText } = request
  // What is opaque is mostly signatures, which are not tokens.
  const tokens = await reserveTokens(core, who, [messages.map(({ opaque, ...read }) => read), tools, schema])
  if ('refused' in tokens) throw new Stop('refused', tokens.refused)
  let streamed = ''
  const noteText = (chunk: string): void => {
    if (!signal.aborted) streamed += chunk
    onText?.(chunk)
  }
  let reply: ModelReply | undefined
  try {
    signal.throwIfAborted()
    reply = await untilAborted(signal, call(model, { ...request, ...(onText && { onText: noteText }) }))
    return reply
  } finally {
    await tokens.settle(reply?.usage, reply ? [reply.text, reply.calls] : streamed)
  }
}

async function call(model: Model, request: ModelRequest): Promise<ModelReply> {
  try {
    return checkedReply(await model(request))
  } catch (error) {
    throw new Stop('failed', why.modelFailed, error)
  }
}
