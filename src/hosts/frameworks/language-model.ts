// The AI SDK's model interface, versions 2 to 4, which Mastra shares.
import type { JsonObject } from '../../base/json.ts'
import type { ModelReply, Part as UserPart } from '../../base/model.ts'
import type { ReplyPiece } from '../held-reply.ts'
import { parseIfJson, type TextMapper, UNREADABLE_PART } from '../prompt-texts.ts'
import { cannotGate, unsupported } from './errors.ts'
import type { Gate } from './gate.ts'
import { type GuardedPiece, guardedReply } from './relay.ts'

/** The fields that are read, of any part of a prompt, a reply or a stream. */
interface SdkPart {
  readonly type: string
  readonly id?: string
  readonly text?: string
  readonly delta?: string
  readonly toolCallId?: string
  readonly toolName?: string
  readonly input?: unknown
  readonly output?: { readonly type: string; readonly value?: unknown; readonly reason?: string }
  readonly data?: { readonly type?: string; readonly text?: string }
  readonly providerExecuted?: boolean
  readonly providerOptions?: { readonly doorward?: { readonly untrusted?: boolean } }
  readonly providerMetadata?: object
  readonly finishReason?: string | { readonly unified: string }
  readonly usage?: { readonly inputTokens?: SdkTokens; readonly outputTokens?: SdkTokens }
  readonly error?: unknown
}

/** A number in version 2 of the model interface, and a breakdown after it. */
type SdkTokens = number | { readonly total?: number }

type PromptMessage =
  | { readonly role: 'system'; readonly content: string }
  | { readonly role: 'user' | 'assistant' | 'tool'; readonly content: SdkPart[] }

interface CallOptions {
  readonly prompt: PromptMessage[]
  readonly tools?: { readonly type: string; readonly name: string }[]
  readonly responseFormat?: { readonly type: string }
  readonly includeRawChunks?: boolean
  readonly abortSignal?: AbortSignal
}

interface LanguageModelResult extends Pick<SdkPart, 'finishReason' | 'usage'> {
  readonly content: SdkPart[]
  readonly stream: ReadableStream<SdkPart>
  readonly request?: object
  readonly response?: { readonly body?: unknown }
}

interface LanguageModel {
  doGenerate(options: CallOptions): PromiseLike<LanguageModelResult>
  doStream(options: CallOptions): PromiseLike<LanguageModelResult>
}

const STOPS: Record<string, ModelReply['stop']> = {
  stop: 'done',
  'tool-calls': 'done',
  length: 'length',
  'content-filter': 'refused',
}
/** The parts that are passed on unchanged. */
const UNCHANGED_PARTS =
  /^(?:reasoning(?:-start|-delta|-end|-file)?|text-start|text-end|file|source|custom|stream-start|response-metadata|finish)$/
/** The parts that are dropped. A call's arguments are not streamed, because the door must judge the whole call. */
const DROPPED_PARTS = /^(?:tool-input-(?:start|delta|end)|ping)$/

const totalOf = (tokens: SdkTokens | undefined): number | undefined =>
  typeof tokens === 'number' ? tokens : tokens?.total

const stopOf = ({ finishReason: reason, usage }: SdkPart): ReplyPiece<SdkPart> => ({
  usage: { input: totalOf(usage?.inputTokens), output: totalOf(usage?.outputTokens) },
  stop: STOPS[(typeof reason === 'object' ? reason.unified : reason) ?? ''] ?? 'incomplete',
})

function userPartOf({ type, text, data, providerOptions }: SdkPart): UserPart {
  if (type === 'text') return { type, text: text ?? '', untrusted: providerOptions?.doorward?.untrusted === true }
  return data?.type === 'text' ? { type: 'text', text: data.text ?? '', untrusted: true } : UNREADABLE_PART
}

function withText(part: SdkPart, text: string): SdkPart {
  if (part.type === 'text') return { ...part, text }
  return part.data?.type === 'text' ? { ...part, data: { ...part.data, text } } : part
}

function outputOf({ toolCallId = '', toolName = '', output }: SdkPart, mapper: TextMapper): SdkPart['output'] {
  const result = (text: string): string => mapper.result(toolCallId, toolName, text)
  const { type = '', value, reason } = output ?? {}
  if (type === 'execution-denied') return { ...output, type, reason: result(reason ?? 'A person declined this call.') }
  if (type === 'text' || type === 'error-text') return { ...output, type, value: result(String(value)) }
  // Early releases of version 6 pass on the error itself, whose fields are meant for a person and not for the model.
  if (value instanceof Error) return { ...output, type: 'error-text', value: result(value.message) }
  if (type === 'content')
    return {
      ...output,
      type,
      value: (value as SdkPart[]).map((part) => withText(part, result(part.text ?? part.data?.text ?? ''))),
    }
  if (type !== 'json' && type !== 'error-json')
    throw unsupported('A tool result is of a kind that the door cannot read.')
  const text = JSON.stringify(value ?? null)
  const masked = result(text)
  return { ...output, type, value: masked === text ? value : parseIfJson(masked) }
}

function mapPart(part: SdkPart, mapper: TextMapper): SdkPart {
  const { type, text = '', toolCallId: id = '', toolName: tool = '', input } = part
  if (type === 'text') return { ...part, text: mapper.assistant(text) }
  if (type === 'tool-call') return { ...part, input: mapper.call({ id, tool, args: input as JsonObject }) }
  // Mastra repeats the call's arguments on its result.
  return type === 'tool-result' ? { ...part, input: undefined, output: outputOf(part, mapper) } : part
}

function mapPrompt(prompt: PromptMessage[], mapper: TextMapper): PromptMessage[] {
  const opened: PromptMessage[] = prompt[0]?.role === 'system' ? prompt : [{ role: 'system', content: '' }, ...prompt]
  return opened.flatMap((turn): PromptMessage | [] => {
    if (turn.role === 'system') return { ...turn, content: mapper.system(turn.content) }
    if (turn.role !== 'user') return { ...turn, content: turn.content.map((part) => mapPart(part, mapper)) }
    const texts = mapper.user(turn.content.map(userPartOf))
    return texts ? { ...turn, content: turn.content.map((part, i) => withText(part, texts[i] ?? '')) } : []
  })
}

function* piecesOf(part: SdkPart): Generator<ReplyPiece<SdkPart>> {
  const { type, text, delta, toolCallId: id = '', toolName: tool = '', providerMetadata } = part
  if (type === 'error') throw part.error
  if (part.providerExecuted || type === 'tool-result' || type === 'tool-approval-request') throw cannotGate(tool)
  if (type === 'text' || type === 'text-delta') {
    if (type === 'text' || providerMetadata)
      yield { part: { ...part, type: 'text-start', text: undefined, delta: undefined } }
    yield { text: text ?? delta ?? '' }
  } else if (type === 'tool-call') yield { call: { id, tool, args: part.input as string }, part }
  else if (UNCHANGED_PARTS.test(type)) yield { part, aside: text ?? delta }
  else if (!DROPPED_PARTS.test(type))
    throw unsupported(`The model sent a part of the type "${type}", which the door does not know.`)
  if (type === 'finish') yield stopOf(part)
}

/**
 * Turns the guarded reply into the SDK's stream. All of its text is guarded together, so it goes out as one text
 * block, which gets the metadata of every original block.
 */
async function* partsOf(reply: AsyncIterable<GuardedPiece<SdkPart>>): AsyncGenerator<SdkPart> {
  let block: SdkPart = { type: '', id: 'text' }
  let open = false
  let recovered = false
  let finish: SdkPart | undefined
  for await (const passed of reply) {
    if ('text' in passed) {
      if (!open) yield { ...block, type: 'text-start' }
      open = true
      yield { type: 'text-delta', id: block.id, delta: passed.text }
    } else if ('call' in passed) {
      const { id, tool, args } = passed.call
      recovered ||= !passed.part
      yield { ...passed.part, type: 'tool-call', toolCallId: id, toolName: tool, input: args }
    } else if (passed.part.type.startsWith('text-')) {
      const { providerMetadata = block.providerMetadata, id = block.id } = passed.part
      block = { ...block, ...passed.part, providerMetadata, id: open ? block.id : id }
    } else if (passed.part.type === 'finish') finish = passed.part
    else yield passed.part
  }
  if (open) yield { ...block, type: 'text-end' }
  if (!finish) return
  const { finishReason: reason } = finish
  const called = typeof reason === 'object' ? { ...reason, unified: 'tool-calls' } : 'tool-calls'
  yield recovered ? { ...finish, finishReason: called } : finish
}

function guardedParts(
  gate: Gate,
  options: CallOptions,
  call: (options: CallOptions) => Promise<Iterable<SdkPart> | AsyncIterable<SdkPart>>,
): AsyncGenerator<SdkPart> {
  const { prompt, tools = [], responseFormat, includeRawChunks, abortSignal } = options
  if (includeRawChunks) throw unsupported('Raw chunks hold text that no guard has seen. Turn `includeRawChunks` off.')
  const reply = guardedReply<PromptMessage[], SdkPart>(gate, {
    walk: (mapper) => mapPrompt(prompt, mapper),
    tools,
    json: responseFormat?.type === 'json',
    signal: abortSignal,
    async *call(masked, signal) {
      for await (const part of await call({ ...options, prompt: masked, abortSignal: signal })) yield* piecesOf(part)
    },
  })
  return partsOf(reply)
}

/** The raw request holds the canary, and the raw response unguarded text. */
const withoutRaw = ({ request, stream, response, ...rest }: LanguageModelResult): object => ({
  ...rest,
  ...(response && { response: { ...response, body: undefined } }),
})

async function generate(gate: Gate, model: LanguageModel, options: CallOptions): Promise<object> {
  let result = {} as LanguageModelResult
  const parts = guardedParts(gate, options, async (masked) => {
    result = await model.doGenerate(masked)
    return [...result.content, { type: 'finish', finishReason: result.finishReason, usage: result.usage }]
  })
  const content: SdkPart[] = []
  const block = { type: 'text', text: '' }
  for await (const part of parts) {
    if (part.type === 'text-start') content.push(block)
    else if (part.type === 'text-delta') block.text += part.delta
    else if (part.type === 'text-end') Object.assign(block, { ...part, id: undefined }, { ...block })
    else if (part.type === 'finish') result = { ...result, finishReason: part.finishReason }
    else content.push(part)
  }
  return { ...withoutRaw(result), content }
}

async function stream(gate: Gate, model: LanguageModel, options: CallOptions): Promise<object> {
  let result = {} as LanguageModelResult
  const parts = guardedParts(gate, options, async (masked) => {
    result = await model.doStream(masked)
    return result.stream
  })
  // The framework retries a call that rejects, but not a stream that fails.
  let first: IteratorResult<SdkPart> | undefined = await parts.next()
  const guarded = new ReadableStream<SdkPart>({
    async pull(controller) {
      const next = first ?? (await parts.next().catch((error) => ({ done: false, value: { type: 'error', error } })))
      first = undefined
      if (next.done) controller.close()
      else controller.enqueue(next.value)
    },
    cancel: async () => void (await parts.return(undefined)),
  })
  return { ...withoutRaw(result), stream: guarded }
}

export function guardLanguageModel<Model extends object>(gate: Gate, model: Model): Model {
  const inner = model as LanguageModel & Record<string, unknown>
  if (typeof inner.doGenerate !== 'function' || !/^v[234]$/.test(String(inner.specificationVersion)))
    throw unsupported(
      '`model` must be a language model of the AI SDK, with version 2, 3 or 4 of its interface. For a newer one, update Doorward.',
    )
  const { specificationVersion, provider, modelId, supportedUrls, supportsStructuredOutputs } = inner
  return {
    ...{ specificationVersion, provider, modelId, supportedUrls, supportsStructuredOutputs },
    doGenerate: (options: CallOptions) => generate(gate, inner, options),
    doStream: (options: CallOptions) => stream(gate, inner, options),
  } as Model
}
