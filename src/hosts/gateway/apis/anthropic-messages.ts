// Anthropic's Messages API.
import { isObject, type Json, type JsonObject } from '../../../base/json.ts'
import { ANTHROPIC_DELTAS, ANTHROPIC_STOPS, isThinking } from '../../../models/anthropic.ts'
import type { TextMapper } from '../../prompt-texts.ts'
import {
  asText,
  fieldsInUse,
  listOf,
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
  stopPiece,
  stringIn,
  type Translator,
  unknownKind,
  type WireEvent,
  type WirePiece,
  withoutCopies,
  withText,
} from '../translator.ts'

/** The tools that the client runs. Their calls are all `tool_use` blocks. */
const CLIENT_TOOL = /^(?:custom$|bash_|text_editor_|computer_|memory_)/

const isResult = ({ type }: JsonObject): boolean => type === 'tool_result'
const blocksOf = (content: Json | undefined): JsonObject[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : objectsIn(content, 'content')

function mapReplyBlock(block: JsonObject, mapper: TextMapper): JsonObject {
  if (isThinking(block)) return block
  if (block.type === 'text') return { ...withoutCopies(block), text: mapper.assistant(stringIn(block.text, 'text')) }
  if (block.type !== 'tool_use') throw unknownKind('content of the type', block.type)
  const call = { id: stringIn(block.id, "A call's id"), tool: stringIn(block.name, 'name') }
  return { ...block, input: mapper.call({ ...call, args: objectOf(block.input) }) }
}

/** A user's message holds the results of calls first, and then what the user says. */
function mapInput(content: Json | undefined, mapper: TextMapper): Json | undefined {
  if (typeof content === 'string') return mapUserContent(content, mapper)
  const blocks = blocksOf(content)
  const results = blocks
    .filter(isResult)
    .map((block) => ({ ...block, content: mapResult(block.tool_use_id, block.content, mapper) }))
  const said = blocks.filter((block) => !isResult(block))
  const mapped = [...results, ...((said.length > 0 && (mapUserContent(said, mapper) as Json[] | undefined)) || [])]
  return mapped.length > 0 ? mapped : undefined
}

/** All results of one reply must be in one message, also when the gateway gave some and the client the others. */
function withResultsJoined(messages: readonly JsonObject[]): JsonObject[] {
  const joined: JsonObject[] = []
  for (const message of messages) {
    const last = joined.at(-1)
    if (message.role === 'user' && last?.role === 'user' && blocksOf(last.content).every(isResult))
      joined[joined.length - 1] = { ...message, content: [...blocksOf(last.content), ...blocksOf(message.content)] }
    else joined.push(message)
  }
  return joined
}

function wireBlock(block: ReplyBlock): JsonObject {
  if ('part' in block) return block.part
  if ('text' in block) return { type: 'text', text: block.text }
  return { ...block.fields, type: 'tool_use', id: block.id, name: block.tool, input: block.args }
}

/** A block of another kind is dropped: only a tool that the provider runs could have made it. */
function piecesOf(block: JsonObject): WirePiece[] {
  if (isThinking(block)) return [{ part: block, aside: asText(block.thinking) }]
  if (block.type !== 'tool_use') return []
  const { id, name, input, partial_json, ...part } = block
  const args = asText(partial_json) || (isObject(input) ? objectOf(input) : asText(input))
  return [{ call: { id: asText(id), tool: asText(name), args }, part }]
}

class MessagesReader implements ReplyReader {
  envelope: JsonObject = {}
  isPastText = false
  readonly #open = new Map<Json | undefined, JsonObject>()
  #started = 0
  #isSound = true
  #hasEnded = false

  event({ type, index, message, content_block, delta, usage, ...others }: JsonObject): WirePiece[] {
    if (type === 'content_block_start') return this.#start(index, { ...objectOf(content_block) })
    if (type === 'content_block_delta') return this.#add(index, objectOf(delta))
    if (type === 'message_start') this.envelope = { ...objectOf(message), content: [] }
    if (type === 'message_stop') this.#hasEnded = true
    if (type === 'message_delta') {
      const counts = Object.entries(objectOf(usage)).filter(([, count]) => count !== null)
      const total = { ...objectOf(this.envelope.usage), ...Object.fromEntries(counts) }
      this.envelope = { ...this.envelope, ...others, ...objectOf(delta), usage: total }
      this.isPastText = true
    }
    const stopped = type === 'content_block_stop' && this.#open.get(index)
    if (!stopped) return []
    this.#open.delete(index)
    return piecesOf(stopped)
  }

  whole(body: JsonObject): WirePiece[] {
    this.envelope = { ...body, content: [] }
    const { content } = body
    this.#hasEnded = typeof content === 'string' || Array.isArray(content)
    if (typeof content === 'string') return [{ text: content }]
    return listOf(content).flatMap((one) => (one.type === 'text' ? { text: asText(one.text) } : piecesOf(one)))
  }

  end(): WirePiece[] | undefined {
    const isWhole = this.#isSound && this.#open.size === 0
    return this.#hasEnded
      ? [stopPiece(isWhole ? ANTHROPIC_STOPS.get(this.envelope.stop_reason) : undefined)]
      : undefined
  }

  #start(index: Json | undefined, block: JsonObject): WirePiece[] {
    // Blocks are numbered from zero, so one that was lost or repeated shows.
    if (index !== this.#started++) this.#isSound = false
    this.#open.set(index, block)
    this.isPastText ||= block.type === 'tool_use'
    return block.type === 'text' ? [{ text: asText(block.text) }] : []
  }

  #add(index: Json | undefined, delta: JsonObject): WirePiece[] {
    const block = this.#open.get(index)
    const [, field] = ANTHROPIC_DELTAS.get(delta.type) ?? []
    if (!block) this.#isSound = false
    if (!block || !field) return []
    if (block.type === 'text') return [{ text: asText(delta.text) }]
    block[field] = asText(block[field]) + asText(delta[field])
    return []
  }
}

function stopOf({ stop_reason, stop_sequence = null }: JsonObject, end: ReplyEnd): JsonObject {
  const given = stop_reason === 'tool_use' ? 'end_turn' : (stop_reason ?? 'end_turn')
  return {
    stop_reason: { calls: 'tool_use', model: given, gateway: 'end_turn', blocked: 'refusal' }[end],
    stop_sequence,
  }
}

class MessagesWriter implements ReplyWriter {
  #index = 0
  #isInText = false

  start(envelope: JsonObject): WireEvent[] {
    return [{ type: 'message_start', message: { ...envelope, content: [], stop_reason: null } }]
  }

  add(block: ReplyBlock): WireEvent[] {
    if ('text' in block) {
      const opening = this.#isInText ? [] : [this.#start({ type: 'text', text: '' })]
      this.#isInText = true
      return [...opening, this.#delta({ type: 'text_delta', text: block.text })]
    }
    return [...this.#endText(), ...this.#content(wireBlock(block)), this.#stop()]
  }

  end(envelope: JsonObject, end: ReplyEnd): WireEvent[] {
    const { id, type, role, model, content, usage = {}, stop_details = null, ...others } = envelope
    const { stop_reason, stop_sequence, ...unknown } = others
    const delta = { ...stopOf(envelope, end), stop_details }
    return [...this.#endText(), { ...unknown, type: 'message_delta', delta, usage }, { type: 'message_stop' }]
  }

  ping = (): WireEvent => ({ type: 'ping' })

  error = (body: JsonObject): WireEvent => ({ ...body, type: 'error' })

  whole(envelope: JsonObject, blocks: readonly ReplyBlock[], end: ReplyEnd): JsonObject {
    return { ...envelope, content: blocks.map(wireBlock), ...stopOf(envelope, end) }
  }

  /** Clients read a block's content from its deltas, and ignore any that its start holds. */
  #content(block: JsonObject): WireEvent[] {
    const { type, input, thinking = '', signature = '' } = block
    if (type === 'tool_use')
      return [
        this.#start({ ...block, input: {} }),
        this.#delta({ type: 'input_json_delta', partial_json: JSON.stringify(input) }),
      ]
    if (type !== 'thinking') return [this.#start(block)]
    return [
      this.#start({ ...block, thinking: '', signature: '' }),
      this.#delta({ type: 'thinking_delta', thinking }),
      this.#delta({ type: 'signature_delta', signature }),
    ]
  }

  #endText(): WireEvent[] {
    const events = this.#isInText ? [this.#stop()] : []
    this.#isInText = false
    return events
  }

  #start = (content_block: JsonObject): WireEvent => ({
    type: 'content_block_start',
    index: this.#index,
    content_block,
  })
  #delta = (delta: JsonObject): WireEvent => ({ type: 'content_block_delta', index: this.#index, delta })
  #stop = (): WireEvent => ({ type: 'content_block_stop', index: this.#index++ })
}

export const anthropicMessages: Translator = {
  unguardedFields: (body) => fieldsInUse(body, ['mcp_servers', 'container']),
  wantsJson: (body) => Boolean(objectOf(body.output_config).format ?? body.output_format),
  toolOf: ({ type, name, description, input_schema }) =>
    CLIENT_TOOL.test(asText(type ?? 'custom')) ? { name: name as string, description, parameters: input_schema } : {},
  itemsOf: ({ messages }) => objectsIn(messages, 'messages'),
  isFromModel: ({ role }) => role === 'assistant',
  mapItem(item, mapper) {
    const { role, content } = item
    if (role === 'system') return { ...item, content: mapTexts(content, mapper.system) }
    if (role === 'assistant') return { ...item, content: blocksOf(content).map((one) => mapReplyBlock(one, mapper)) }
    if (role !== 'user') throw unknownKind('a message with the role', role)
    const mapped = mapInput(content, mapper)
    return mapped === undefined ? undefined : { ...item, content: mapped }
  },
  request(body, mapper, notes, mapItems) {
    const own = body.system ? mapTexts(body.system, mapper.system) : undefined
    const system = notes ? withText(own, notes) : own
    return { ...body, ...(system && { system }), messages: withResultsJoined(mapItems()) }
  },
  replyItems: (blocks) => [{ role: 'assistant', content: blocks.map(wireBlock) }],
  resultItem: ({ id }, content) => ({
    role: 'user',
    content: [{ type: 'tool_result', tool_use_id: id, content, is_error: true }],
  }),
  failedCalls: ({ content }) =>
    blocksOf(content).flatMap((block) => (isResult(block) && block.is_error ? asText(block.tool_use_id) : [])),
  newEnvelope: ({ model = '' }) => ({
    id: randomId('msg_'),
    type: 'message',
    role: 'assistant',
    model,
    usage: { input_tokens: 0, output_tokens: 0 },
  }),
  reader: () => new MessagesReader(),
  writer: () => new MessagesWriter(),
}
