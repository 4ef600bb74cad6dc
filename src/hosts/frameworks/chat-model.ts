// LangChain's chat model. Its tokens reach the user through callbacks, so the real model is called with none.
import { BaseChatModel } from '@langchain/core/language_models/chat_models'
import {
  AIMessage,
  AIMessageChunk,
  type BaseMessage,
  type Block,
  type Fields,
  HumanMessage,
  SystemMessage,
  ToolMessage,
} from '@langchain/core/messages'
import { ChatGenerationChunk } from '@langchain/core/outputs'
import type { JsonObject } from '../../base/json.ts'
import type { ModelReply } from '../../base/model.ts'
import type { ReplyPiece } from '../held-reply.ts'
import { type TextMapper, UNREADABLE_PART } from '../prompt-texts.ts'
import { cannotGate, unsupported } from './errors.ts'
import type { Gate } from './gate.ts'
import { guardedReply } from './relay.ts'

interface ChatOptions {
  readonly signal?: AbortSignal | undefined
  readonly tools?: readonly OfferedTool[]
  readonly response_format?: { readonly type?: string }
  readonly callbacks?: []
}

interface OfferedTool {
  readonly type?: string
  readonly name?: string
  readonly function?: { readonly name: string }
}

interface CallbackRun {
  handleLLMNewToken(token: string, ...more: unknown[]): Promise<void>
}

export interface ChatModel {
  readonly profile?: object
  invoke(messages: BaseMessage[], options: ChatOptions): Promise<BaseMessage>
  stream(messages: BaseMessage[], options: ChatOptions): Promise<AsyncIterable<BaseMessage>>
  bindTools(tools: readonly OfferedTool[], options: ChatOptions): ChatModel
}

const CALL = /^(?:tool_use|tool_call|tool_call_chunk|invalid_tool_call|input_json_delta|functionCall|function_call)$/
const SERVER_CALL = /server_tool|_tool_result$|^mcp_/
const ENDING_FIELDS = ['finish_reason', 'stop_reason', 'stopReason', 'finishReason', 'done_reason', 'status']
/** A stream of these providers that does not say how it ended was cut off. */
const PROVIDERS_THAT_REPORT_ENDING = ['openai', 'anthropic']
const CLEAN_ENDING = /^(?:stop|end_turn|stop_sequence|tool_calls|tool_use|function_call|completed?|tool_call)$/i

const blocksOf = ({ content }: Fields): Block[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content
const isText = ({ type, text }: Block): boolean =>
  typeof text === 'string' && /^(?:text|text_delta|text-plain|input_text)$/.test(type)

/** Providers keep second copies of a reply's text and calls. Those would get round the guards, in either direction. */
function fieldsOf(message: BaseMessage): Fields {
  const { id, name, usage_metadata, tool_call_id, status, artifact } = message
  const { tool_calls, function_call, parsed, __raw_response, ...additional_kwargs } = message.additional_kwargs ?? {}
  const { output, logprobs, ...response_metadata } = message.response_metadata ?? {}
  const content =
    typeof message.content === 'string' ? message.content : message.content.filter(({ type }) => !CALL.test(type))
  return { id, name, content, usage_metadata, tool_call_id, status, artifact, additional_kwargs, response_metadata }
}

function mapTexts(fields: Fields, map: (text: string, place: number) => string): Fields {
  if (typeof fields.content === 'string') return { ...fields, content: map(fields.content, 0) }
  const content = fields.content.map((block, place) => {
    const text = map(isText(block) ? (block.text as string) : '', place)
    return isText(block) ? { ...block, text } : block
  })
  return { ...fields, content }
}

function mapMessages(messages: BaseMessage[], mapper: TextMapper): BaseMessage[] {
  const opened = messages[0]?.type === 'system' ? messages : [new SystemMessage({ content: '' }), ...messages]
  // A result is known by its call, since its own name is optional.
  const names = new Map<unknown, string>()
  return opened.flatMap((message) => {
    const fields = fieldsOf(message)
    const { type, tool_call_id: id = '' } = message
    if (type === 'system') return new SystemMessage(mapTexts(fields, mapper.system))
    if (type === 'tool')
      return new ToolMessage(mapTexts(fields, (text) => mapper.result(id, names.get(id) ?? '', text)))
    if (type === 'human') {
      const texts = mapper.user(
        blocksOf(fields).map((block) =>
          isText(block)
            ? { type: 'text', text: block.text as string, untrusted: block.type === 'text-plain' }
            : UNREADABLE_PART,
        ),
      )
      return texts ? new HumanMessage(mapTexts(fields, (_, place) => texts[place] ?? '')) : []
    }
    if (type !== 'ai') throw unsupported(`The input holds a message of the type "${type}", which the door cannot read.`)
    const said = mapTexts(fields, mapper.assistant)
    const tool_calls = message.tool_calls?.map((call) => {
      names.set(call.id, call.name)
      return { ...call, args: mapper.call({ id: call.id ?? '', tool: call.name, args: call.args as JsonObject }) }
    })
    return new AIMessage({ ...said, tool_calls })
  })
}

/** LangChain has no common field for how a reply ended, and some models never say. */
function stopAfter(chunk: BaseMessage, before: ModelReply['stop'] | undefined): ModelReply['stop'] | undefined {
  const metadata = { ...chunk.additional_kwargs, ...chunk.response_metadata }
  const ending = ENDING_FIELDS.map((field) => metadata[field]).find(Boolean)
  if (ending) return CLEAN_ENDING.test(String(ending)) ? 'done' : 'incomplete'
  return before ?? (PROVIDERS_THAT_REPORT_ENDING.includes(String(metadata.model_provider)) ? 'incomplete' : undefined)
}

/** The text in a chunk, other than the reply's own, that a person may be shown. */
function asideOf({ additional_kwargs = {} }: Fields, blocks: readonly Block[]): string {
  const { reasoning_content, reasoning, refusal } = additional_kwargs
  const summary = (reasoning as { summary?: Block[] } | undefined)?.summary?.map(({ text }) => text)
  const inBlocks = blocks.map((block) => [block.thinking, block.reasoning, block.text])
  return [reasoning_content, refusal, summary, inBlocks].flat(2).join('')
}

/** The arguments as the model wrote them, where those are known: LangChain completes JSON that was cut off. */
function callsOf(chunk: BaseMessage): { index?: number; id?: string; name?: string; args?: unknown }[] {
  if (chunk.tool_call_chunks?.length) return chunk.tool_call_chunks
  const valid = (chunk.tool_calls ?? []).map((call) => ({ ...call, args: JSON.stringify(call.args) }))
  return [...valid, ...(chunk.invalid_tool_calls ?? [])]
}

/** Whether a chunk has nothing beside its text that adds up over a stream. */
const isOnlyText = (fields: Fields): boolean =>
  blocksOf(fields).every(isText) && !fields.usage_metadata && Object.keys(fields.additional_kwargs ?? {}).length === 0

/** What a chunk of plain text says of itself. It is empty for any other chunk. */
function headerOf(chunk: BaseMessage): string {
  const { id, name, content, response_metadata } = chunk
  const isPlain = typeof content === 'string' && isOnlyText(chunk) && callsOf(chunk).length === 0
  return isPlain ? JSON.stringify([id, name, response_metadata]) : ''
}

/** Splits each chunk into its text and all the rest. `place` learns which block the text belongs in. */
async function* piecesOf(
  chunks: () => Promise<AsyncIterable<BaseMessage> | BaseMessage[]>,
  place: { index?: number },
): AsyncGenerator<ReplyPiece<Fields>> {
  const calls = new Map<unknown, { id: string; tool: string; args: string }>()
  let stop: ModelReply['stop'] | undefined
  let last = ''
  const usage = { input: 0, output: 0 }
  let lastHeader = ''
  for await (const chunk of await chunks()) {
    // Nearly every chunk is plain text with the header of the one before, and needs no more reading.
    const header = headerOf(chunk)
    if (header && header === lastHeader) {
      yield { text: chunk.content as string }
      continue
    }
    lastHeader = header
    // LangChain adds up the counts of a stream's chunks.
    usage.input += chunk.usage_metadata?.input_tokens ?? 0
    usage.output += chunk.usage_metadata?.output_tokens ?? 0
    const fields = fieldsOf(chunk)
    const blocks = typeof fields.content === 'string' ? [] : fields.content.map((block, index) => ({ index, ...block }))
    const hosted = blocks.find(({ type }) => SERVER_CALL.test(type))
    if (hosted) throw cannotGate(hosted.type)
    const rest = blocks.map((block) => {
      if (!isText(block)) return block
      place.index ??= block.index
      return { ...block, type: 'text', text: '', index: place.index }
    })
    const part = { ...fields, content: rest.length > 0 ? rest : '' }
    // Most chunks differ only in their text. Passing on the rest of each would double the stream.
    const serialized = isOnlyText(part) ? JSON.stringify(part) : ''
    if (!serialized || serialized !== last) yield { part, aside: asideOf(fields, rest) }
    last = serialized
    for (const block of blocksOf(fields)) if (isText(block)) yield { text: block.text as string }
    for (const [i, { index, id, name, args }] of callsOf(chunk).entries()) {
      const key = index ?? (id || `${calls.size}:${i}`)
      const { id: known = '', tool = '', args: sofar = '' } = calls.get(key) ?? {}
      calls.set(key, { id: known || (id ?? ''), tool: tool || (name ?? ''), args: sofar + (args ?? '') })
    }
    stop = stopAfter(chunk, stop)
  }
  for (const call of calls.values()) yield { call }
  yield { stop: stop ?? 'done', usage }
}

export class GuardedChatModel extends BaseChatModel {
  readonly #gate: Gate
  readonly #model: ChatModel
  readonly #bound: ChatOptions

  constructor(gate: Gate, model: ChatModel, bound: ChatOptions = {}) {
    super({})
    this.#gate = gate
    this.#model = model
    this.#bound = bound
  }

  get profile(): object {
    return this.#model.profile ?? {}
  }

  _llmType(): string {
    return 'doorward'
  }

  bindTools(tools: readonly OfferedTool[], options: ChatOptions = {}): GuardedChatModel {
    return new GuardedChatModel(this.#gate, this.#model, { ...this.#bound, ...options, tools })
  }

  async _generate(messages: BaseMessage[], options: ChatOptions): Promise<object> {
    let whole = new AIMessageChunk({ content: '' })
    for await (const chunk of this.#reply(messages, options, false)) whole = whole.concat(chunk)
    const { content, ...fields } = fieldsOf(whole)
    const unnumbered = typeof content === 'string' ? content : content.map(({ index, ...block }) => block)
    const message = new AIMessage({ ...fields, content: unnumbered, tool_calls: whole.tool_calls })
    return { generations: [{ text: message.text, message }] }
  }

  async *_streamResponseChunks(
    messages: BaseMessage[],
    options: ChatOptions,
    run?: CallbackRun,
  ): AsyncGenerator<ChatGenerationChunk> {
    for await (const message of this.#reply(messages, options, true)) {
      const chunk = new ChatGenerationChunk({ text: message.text, message })
      yield chunk
      await run?.handleLLMNewToken(chunk.text, undefined, undefined, undefined, undefined, { chunk })
    }
  }

  async *#reply(messages: BaseMessage[], options: ChatOptions, streams: boolean): AsyncGenerator<AIMessageChunk> {
    const { tools = [], ...settings } = { ...this.#bound, ...options }
    const model = this.#bound.tools || tools.length > 0 ? this.#model.bindTools(tools, settings) : this.#model
    const place: { index?: number } = {}
    const reply = guardedReply<BaseMessage[], Fields>(this.#gate, {
      walk: (mapper) => mapMessages(messages, mapper),
      tools: tools.map((tool) => ({ type: tool.type, name: String(tool.function?.name ?? tool.name ?? tool.type) })),
      json: Boolean(settings.response_format?.type?.startsWith('json')),
      signal: options.signal,
      call(masked, signal) {
        const withoutCallbacks = { ...options, signal, callbacks: [] as [] }
        return piecesOf(
          async () =>
            streams ? await model.stream(masked, withoutCallbacks) : [await model.invoke(masked, withoutCallbacks)],
          place,
        )
      },
    })
    let calls = 0
    for await (const passed of reply) {
      if ('text' in passed) {
        const { text } = passed
        yield new AIMessageChunk({ content: place.index === undefined ? text : [{ type: 'text', text, ...place }] })
      } else if ('call' in passed) {
        const { id, tool, args } = passed.call
        yield new AIMessageChunk({ content: '', tool_call_chunks: [{ id, name: tool, args, index: calls++ }] })
      } else yield new AIMessageChunk(passed.part)
    }
  }
}
