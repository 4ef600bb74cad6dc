// OpenAI's Chat Completions, which most compatible servers speak.
import type { Json, JsonObject } from '../../../base/json.ts'
import { stringsIn } from '../../../door/mask/strings.ts'
import { addReasoning, type Reasoning } from '../../../models/chat-reasoning.ts'
import { CallAssembler, CHAT_STOPS } from '../../../models/openai-chat.ts'
import type { TextMapper } from '../../prompt-texts.ts'
import {
  asText,
  type CallBlock,
  fieldsInUse,
  isSystem,
  listOf,
  mapArguments,
  mapResult,
  mapTexts,
  mapUserContent,
  objectOf,
  objectsIn,
  type ReplyBlock,
  type ReplyEnd,
  type ReplyReader,
  type ReplyWriter,
  randomId,
  SSE_COMMENT,
  stopPiece,
  type Translator,
  textOfBlocks,
  unguardable,
  unknownKind,
  type WireEvent,
  type WirePiece,
  withoutCopies,
  withText,
} from '../translator.ts'

function mapReply(item: JsonObject, mapper: TextMapper): JsonObject {
  const [unguarded] = fieldsInUse(item, ['function_call', 'audio'])
  if (unguarded) throw unguardable(`\`${unguarded}\` in a message`)
  const mapped = withoutCopies(item)
  for (const field of ['content', 'refusal']) if (item[field]) mapped[field] = mapTexts(item[field], mapper.assistant)
  if (item.tool_calls)
    mapped.tool_calls = objectsIn(item.tool_calls, 'tool_calls').map((call) => {
      if (!call.function) throw unknownKind('a call of the type', call.type)
      return { ...call, function: mapArguments(call.id, objectOf(call.function), mapper) }
    })
  return mapped
}

const wireCall = ({ id, tool, args, fields }: CallBlock): JsonObject => ({
  ...fields,
  id,
  type: 'function',
  function: { name: tool, arguments: JSON.stringify(args) },
})

function messageOf(blocks: readonly ReplyBlock[]): JsonObject {
  const calls = blocks.filter((block) => 'tool' in block).map(wireCall)
  return {
    ...Object.assign({}, ...blocks.map((block) => ('part' in block ? block.part : {}))),
    role: 'assistant',
    content: textOfBlocks(blocks) || (calls.length > 0 ? null : ''),
    ...(calls.length > 0 && { tool_calls: calls }),
  }
}

/** The fields of a message that are read, or that would carry a copy of its text or a call past the guards. */
const KNOWN_FIELDS = new Set(['role', 'content', 'refusal', 'tool_calls', 'function_call', 'audio', 'annotations'])

class ChatReader implements ReplyReader {
  isPastText = false
  readonly #chunk: JsonObject = {}
  readonly #choice: JsonObject = {}
  readonly #calls = new CallAssembler()
  #reasoning: Reasoning = {}
  /** The message's other fields that have not been passed on yet. Servers put reasoning there, under several names. */
  #others: JsonObject | undefined
  #refused = false

  get envelope(): JsonObject {
    // Some servers repeat the text in these fields.
    const { delta, message, logprobs, text, token_ids, ...choice } = this.#choice
    const { __verbose, ...chunk } = this.#chunk
    return { ...chunk, choices: [choice] }
  }

  event(chunk: JsonObject): WirePiece[] {
    for (const name in chunk) this.#chunk[name] = chunk[name] ?? this.#chunk[name] ?? null
    const choice = listOf(chunk.choices).find(({ index }) => !index)
    if (!choice) return []
    const delta = objectOf(choice.delta ?? choice.message)
    const calls = listOf(delta.tool_calls)
    // Mistral gives the content as a list of parts.
    const parts = listOf(delta.content).flatMap(({ type, text }) => (type === 'text' ? [text] : []))
    const text = [delta.content, ...parts, delta.refusal].filter((one) => typeof one === 'string').join('')
    // A clean stop counts only if nothing follows it, and nothing undoes a cut.
    const earlier = this.#choice.finish_reason ?? null
    const isCut = earlier !== null && CHAT_STOPS.get(earlier) !== 'done'
    const kept = isCut || !(text || calls.length > 0) ? earlier : null
    Object.assign(this.#choice, choice, { finish_reason: isCut ? earlier : choice.finish_reason || kept })
    this.#refused ||= Boolean(delta.refusal)
    this.isPastText ||= calls.length > 0 || Boolean(choice.finish_reason)
    for (const call of calls) this.#calls.add(call, !choice.delta)
    for (const name in delta) if (!KNOWN_FIELDS.has(name) && delta[name]) this.#addOther(name, delta[name])
    return text ? [...this.#takeOthers(), { text }] : []
  }

  whole(body: JsonObject): WirePiece[] {
    return this.event(body)
  }

  end(): WirePiece[] | undefined {
    const { finish_reason } = this.#choice
    if (!finish_reason) return undefined
    const { all, consistent } = this.#calls
    const calls = all.map(({ id, name, args, signed }) => ({
      call: { id: asText(id), tool: asText(name), args },
      ...(signed && { part: { extra_content: signed } }),
    }))
    const stop = this.#refused ? 'refused' : consistent ? CHAT_STOPS.get(finish_reason) : undefined
    return [...this.#takeOthers(), ...calls, stopPiece(stop)]
  }

  #addOther(name: string, value: Json): void {
    this.#others ??= {}
    if (name === 'reasoning_details') addReasoning(this.#reasoning, { reasoning_details: listOf(value) }, true)
    else this.#others[name] = typeof value === 'string' ? `${this.#others[name] ?? ''}${value}` : value
  }

  #takeOthers(): WirePiece[] {
    if (!this.#others) return []
    const part = { ...this.#others, ...this.#reasoning }
    this.#others = undefined
    this.#reasoning = {}
    const readable = listOf(part.reasoning_details).map(({ text = '', summary = '' }) => [text, summary])
    return [{ part, aside: stringsIn({ ...part, reasoning_details: readable }).join('\n') }]
  }
}

function lastChoice({ choices }: JsonObject, end: ReplyEnd): JsonObject {
  const choice = listOf(choices)[0]
  const given = choice?.finish_reason === 'tool_calls' ? 'stop' : (choice?.finish_reason ?? 'stop')
  const finish_reason = { calls: 'tool_calls', model: given, gateway: 'stop', blocked: 'content_filter' }[end]
  return { ...choice, index: 0, finish_reason }
}

class ChatWriter implements ReplyWriter {
  #head: JsonObject = {}
  #calls = 0
  readonly #wantsUsage: boolean

  constructor({ stream_options }: JsonObject) {
    this.#wantsUsage = Boolean(objectOf(stream_options).include_usage)
  }

  start({ choices, usage, ...head }: JsonObject): WireEvent[] {
    this.#head = { ...head, object: 'chat.completion.chunk' }
    return [this.#chunk({ role: 'assistant', content: '' })]
  }

  add(block: ReplyBlock): WireEvent[] {
    if ('tool' in block) return [this.#chunk({ tool_calls: [{ index: this.#calls++, ...wireCall(block) }] })]
    return [this.#chunk('text' in block ? { content: block.text } : block.part)]
  }

  end(envelope: JsonObject, end: ReplyEnd): WireEvent[] {
    const { usage, ...others } = envelope
    const last = { ...others, ...this.#head }
    return [
      { ...last, choices: [{ ...lastChoice(envelope, end), delta: {} }] },
      // A client that did not ask for this chunk does not expect one with no choices.
      ...(usage && this.#wantsUsage ? [{ ...last, choices: [], usage }] : []),
      'data: [DONE]\n\n',
    ]
  }

  ping = (): WireEvent => SSE_COMMENT

  error = ({ error = null }: JsonObject): WireEvent => ({ error })

  whole(envelope: JsonObject, blocks: readonly ReplyBlock[], end: ReplyEnd): JsonObject {
    const message = { ...messageOf(blocks), refusal: null }
    return { ...envelope, choices: [{ ...lastChoice(envelope, end), message, logprobs: null }] }
  }

  #chunk(delta: JsonObject): JsonObject {
    return { ...this.#head, choices: [{ index: 0, delta, finish_reason: null }] }
  }
}

/** With these, OpenAI or a compatible server gives the model text that the gateway never sees, or does not mask. */
const PROVIDER_SOURCES = ['web_search_options', 'search_parameters', 'plugins', 'data_sources', 'documents']

export const chatCompletions: Translator = {
  unguardedFields: (body) => [
    ...fieldsInUse(body, ['functions', 'logprobs', 'prediction', 'audio', ...PROVIDER_SOURCES]),
    ...((body.n ?? 1) === 1 ? [] : ['n']),
  ],
  wantsJson: ({ response_format }) => asText(objectOf(response_format).type).startsWith('json'),
  toolOf: (tool) => (tool.type === 'function' ? objectOf(tool.function) : {}),
  itemsOf: ({ messages }) => objectsIn(messages, 'messages'),
  isFromModel: ({ role }) => role === 'assistant',
  mapItem(item, mapper) {
    if (isSystem(item)) return { ...item, content: mapTexts(item.content, mapper.system) }
    if (item.role === 'assistant') return mapReply(item, mapper)
    if (item.role === 'tool') return { ...item, content: mapResult(item.tool_call_id, item.content, mapper) }
    if (item.role !== 'user') throw unknownKind('a message with the role', item.role)
    const content = mapUserContent(item.content, mapper)
    return content === undefined ? undefined : { ...item, content }
  },
  request(body, _, notes, mapItems) {
    const messages = mapItems()
    const [first = {}] = messages
    // Many chat templates take only one system message.
    if (notes && isSystem(first)) messages[0] = { ...first, content: withText(first.content, notes) }
    else if (notes) messages.unshift({ role: 'system', content: notes })
    return { ...body, messages }
  },
  replyItems: (blocks) => [messageOf(blocks)],
  resultItem: ({ id }, content) => ({ role: 'tool', tool_call_id: id, content }),
  withUsage: (body) =>
    body.stream ? { ...body, stream_options: { ...objectOf(body.stream_options), include_usage: true } } : body,
  newEnvelope: ({ model = '' }) => ({
    id: randomId('chatcmpl-'),
    object: 'chat.completion',
    created: Math.floor(Date.now() / 1000),
    model,
  }),
  reader: () => new ChatReader(),
  writer: (body) => new ChatWriter(body),
}
