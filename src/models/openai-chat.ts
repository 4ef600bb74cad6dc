// The adapter for Chat Completions.
import { isObject, type Json, type JsonObject } from '../base/json.ts'
import type { Message, Model, ModelReply, ModelRequest } from '../base/model.ts'
import { addReasoning, isBoundToPrefix, type Reasoning, type ReasoningDelta } from './chat-reasoning.ts'
import { formatOf, functionOf } from './openai.ts'
import {
  callReader,
  checkSetup,
  type Endpoint,
  extendPrefix,
  keptBy,
  type ProviderOptions,
  pastArguments,
  send,
  toReply,
  type WireCall,
  wireName,
  withSchemaNote,
} from './wire.ts'

export interface ChatClient {
  readonly chat: { readonly completions: Endpoint }
}

interface CallDelta {
  index?: number
  id?: string
  type?: string
  function?: { name?: string; arguments?: string | JsonObject | null }
  /** Gemini's signed reasoning. */
  extra_content?: Json
}

/** Mistral and some proxies give the content as a list of these. */
interface ContentPart {
  type?: string
  text?: unknown
  thinking?: ContentPart[]
}

interface Delta extends ReasoningDelta {
  content?: unknown
  refusal?: string | null
  tool_calls?: CallDelta[] | null
  function_call?: unknown
  audio?: unknown
}

interface Chunk {
  choices?: { index?: number; delta?: Delta; message?: Delta; finish_reason?: string | null }[]
  usage?: { prompt_tokens?: number; completion_tokens?: number; total_tokens?: number } | null
}

type PartialCall = WireCall & { signed?: Json }

/** What a reply with reasoning keeps in `opaque`. `prefix` is the hash of the prompt that it answered. */
type KeptReasoning = { model: string; prefix: string; reasoning: Reasoning }

export const CHAT_STOPS = new Map<unknown, ModelReply['stop']>([
  ['stop', 'done'],
  ['tool_calls', 'done'],
  // Together, and Hugging Face's Text Generation Inference.
  ['eos', 'done'],
  ['eos_token', 'done'],
  ['stop_sequence', 'done'],
  ['length', 'length'],
  // Mistral, at the end of the context window.
  ['model_length', 'length'],
  ['content_filter', 'refused'],
])

/** A model behind Chat Completions: OpenAI, DeepSeek, OpenRouter, Mistral, Groq, Ollama, llama.cpp and the like. */
export function openaiChat(client: ChatClient, options: ProviderOptions): Model {
  checkSetup('openaiChat', client?.chat?.completions, options)
  const { structured = true, ...parameters } = options
  return async (request) => {
    const { messages, tools = [], schema, onText, wantsUsage, signal } = request
    // Beside tools, Groq rejects a format and local servers let it rule out every call.
    const format = structured && !tools.length ? formatOf(schema) : undefined
    const offered = tools.map((tool) => ({ type: 'function', function: functionOf(tool, structured) }))
    const { history, prefix } = historyOf(withSchemaNote(schema, messages), options.model, offered)
    const body = {
      // Only for a limit on tokens, because some servers refuse the field.
      ...(onText && wantsUsage && { stream_options: { include_usage: true } }),
      ...parameters,
      messages: history,
      ...(tools.length && { tools: offered }),
      ...(format && { response_format: { type: 'json_schema', json_schema: format } }),
      ...(onText && { stream: true }),
    }
    return read(send(client.chat.completions, body, signal), request, { model: options.model, prefix })
  }
}

/** The messages in the API's form, and the hash of the whole prompt. */
function historyOf(
  messages: readonly Message[],
  model: string,
  tools: object[],
): { history: object[]; prefix: string } {
  let prefix = extendPrefix('', tools)
  let isReasoning = false
  const history = messages.map((message) => {
    const kept = keptBy('chatReasoning', message.opaque) as KeptReasoning | undefined
    // Servers that do not know these fields refuse them, so they go only to the model that wrote them.
    const isValid = kept?.model === model && (kept.prefix === prefix || !isBoundToPrefix(kept.reasoning))
    const reasoning = isValid ? kept.reasoning : {}
    // DeepSeek wants the field in each later reply too, such as one that the door wrote.
    isReasoning ||= reasoning.reasoning_content !== undefined
    const sent =
      message.role === 'assistant'
        ? replyOf(message, { ...(isReasoning && { reasoning_content: '' }), ...reasoning })
        : inputOf(message)
    prefix = extendPrefix(prefix, sent)
    return sent
  })
  return { history, prefix }
}

function replyOf(
  { content, calls, opaque }: Message & { role: 'assistant' },
  { thinking, ...fields }: Reasoning,
): object {
  const signed = keptBy('openaiChat', opaque)
  const tool_calls = calls?.length
    ? calls.map((call) => ({
        id: call.id,
        type: 'function',
        function: { name: wireName(call.tool), arguments: JSON.stringify(pastArguments(call)) },
        extra_content: isObject(signed) ? signed[call.id] : undefined,
      }))
    : undefined
  const asParts = (text: string): ContentPart[] => (text ? [{ type: 'text', text }] : [])
  const parts = thinking && [{ type: 'thinking', thinking: asParts(thinking) }, ...asParts(content)]
  return { role: 'assistant', content: parts || content || (tool_calls ? null : ''), ...fields, tool_calls }
}

function inputOf(message: Message): object {
  const { role, content } = message
  if (role === 'tool') return { role, tool_call_id: message.id, content }
  if (typeof content === 'string') return { role, content }
  const parts = content.map((part) =>
    part.type === 'text' ? { type: 'text', text: part.text } : { type: 'image_url', image_url: { url: part.url } },
  )
  return { role, content: parts }
}

/** Joins the pieces of streamed calls. */
export class CallAssembler {
  readonly all: PartialCall[] = []
  readonly #open = new Map<number, PartialCall>()
  #piecesFit = true

  /** Each piece fitted the call that it was added to. Pieces that end up with no name may be missing from another call. */
  get consistent(): boolean {
    return this.#piecesFit && this.all.every(({ name }) => name)
  }

  add({ index: given, id, type, function: part, extra_content }: CallDelta, whole: boolean): void {
    const index = given ?? 0
    let call = this.#open.get(index)
    // Some servers give every call index 0 or none: a new id starts a new call.
    if (!call || whole || (id && call.id && id !== call.id)) {
      call = { args: '' }
      this.all.push(call)
      this.#open.set(index, call)
    }
    if ((type && type !== 'function') || (part?.name && call.name && part.name !== call.name)) this.#piecesFit = false
    call.id ||= id
    call.name ||= part?.name
    call.signed ??= extra_content
    const args = part?.arguments ?? ''
    call.args += typeof args === 'string' ? args : JSON.stringify(args)
  }
}

const partsOf = (content: unknown): (ContentPart | null)[] =>
  Array.isArray(content) ? content : [{ type: 'text', text: content ?? '' }]

async function read(
  chunks: AsyncIterable<Chunk>,
  { tools, onText }: ModelRequest,
  origin: Omit<KeptReasoning, 'reasoning'>,
): Promise<ModelReply> {
  const callOf = callReader(tools)
  const assembler = new CallAssembler()
  const reasoning: Reasoning = {}
  let text = ''
  let finish: string | undefined
  let usage: Chunk['usage']
  let refused = false
  let understood = true

  for await (const { choices, usage: counted } of chunks) {
    usage = counted ?? usage
    const choice = choices?.find(({ index }) => !index)
    const delta = choice?.delta ?? choice?.message ?? {}
    const { content, refusal, tool_calls, function_call, audio } = delta
    // A clean stop counts only if nothing follows it.
    if (finish && (content || tool_calls?.length) && CHAT_STOPS.get(finish) === 'done') finish = undefined
    if (!finish || CHAT_STOPS.get(finish) === 'done') finish = choice?.finish_reason || finish
    refused ||= !!refusal
    if (function_call || audio) understood = false
    addReasoning(reasoning, delta, Boolean(choice?.delta))
    for (const part of partsOf(content)) {
      if (part?.type === 'thinking')
        reasoning.thinking =
          (reasoning.thinking ?? '') +
          partsOf(part.thinking)
            .map((one) => one?.text ?? '')
            .join('')
      else if (part?.type !== 'text' || typeof part.text !== 'string') understood = false
      else if (part.text) {
        text += part.text
        onText?.(part.text)
      }
    }
    for (const piece of tool_calls ?? []) assembler.add(piece, Boolean(choice?.message))
  }

  const { all, consistent } = assembler
  if (!consistent || (finish === 'tool_calls' && !all.length)) understood = false
  const calls = all.map(callOf)
  const signed = calls.flatMap(({ id }, at) => (all[at]?.signed ? [[id, all[at].signed]] : []))
  const opaque = {
    ...(signed.length > 0 && { openaiChat: Object.fromEntries(signed) }),
    ...(Object.keys(reasoning).length > 0 && { chatReasoning: { ...origin, reasoning } }),
  }
  const stop = refused ? 'refused' : (CHAT_STOPS.get(finish) ?? 'incomplete')
  const { prompt_tokens: input = 0, completion_tokens = 0, total_tokens = 0 } = usage ?? {}
  // Gemini and Grok count reasoning only in the total.
  const output = Math.max(completion_tokens, total_tokens - input)
  return toReply({ text, calls, stop, opaque, usage: { input, output } }, understood)
}
