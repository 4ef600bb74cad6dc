// OpenAI's Responses API. It repeats a reply's text in several events, so each event is written anew from the guarded text.
import type { Json, JsonObject } from '../../../base/json.ts'
import { RESPONSES_CUTS, RESPONSES_ENDINGS } from '../../../models/openai-responses.ts'
import type { TextMapper } from '../../prompt-texts.ts'
import {
  asText,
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
  stopPiece,
  stringIn,
  type TextBlock,
  type Translator,
  unknownKind,
  type WireEvent,
  type WirePiece,
  withText,
} from '../translator.ts'

/** A custom tool takes free text. The policy sees that as the one argument `input`. */
const CUSTOM_CALL = 'custom_tool_call'
const CUSTOM_ARGUMENTS = { type: 'object', properties: { input: { type: 'string' } }, required: ['input'] }

const isCall = ({ type }: JsonObject): boolean => type === 'function_call' || type === CUSTOM_CALL
const ofType = (items: JsonObject[], type: string): JsonObject[] => items.filter((item) => item.type === type)
const textsOf = (parts: Json | undefined): string[] => listOf(parts).map((part) => asText(part.text ?? part.refusal))

function mapMessage(item: JsonObject, mapper: TextMapper): JsonObject | undefined {
  if (isSystem(item)) return { ...item, content: mapTexts(item.content, mapper.system) }
  if (item.role === 'assistant') return { ...item, content: mapTexts(item.content, mapper.assistant) }
  if (item.role !== 'user') throw unknownKind('a message with the role', item.role)
  const content = mapUserContent(item.content, mapper)
  return content === undefined ? undefined : { ...item, content }
}

function mapItem(item: JsonObject, mapper: TextMapper): JsonObject | undefined {
  switch (item.type ?? 'message') {
    case 'message':
      return mapMessage(item, mapper)
    case 'reasoning':
      return item
    case 'function_call':
      return mapArguments(item.call_id, item, mapper)
    case CUSTOM_CALL: {
      const call = { id: stringIn(item.call_id, "A call's id"), tool: stringIn(item.name, 'name') }
      const { input = '' } = objectOf(mapper.call({ ...call, args: { input: stringIn(item.input, 'input') } }))
      return { ...item, input }
    }
    case 'function_call_output':
    case `${CUSTOM_CALL}_output`:
      return { ...item, output: mapResult(item.call_id, item.output, mapper) }
    default:
      throw unknownKind('an item of the type', item.type)
  }
}

const textPart = (text: string): JsonObject => ({ type: 'output_text', text, annotations: [] })

function wireItem(block: ReplyBlock): JsonObject {
  if ('part' in block) return block.part
  if ('text' in block) return { ...block.fields, type: 'message', role: 'assistant', content: [textPart(block.text)] }
  const { id, tool, args, fields } = block
  const call = { ...fields, call_id: id, name: tool }
  if (fields?.type === CUSTOM_CALL) return { ...call, input: args.input ?? '' }
  return { ...call, type: 'function_call', arguments: JSON.stringify(args) }
}

/** What the client gets has an id and a status, also if no model gave it one. */
const outputItem = (block: ReplyBlock): JsonObject =>
  'part' in block
    ? block.part
    : { id: randomId('text' in block ? 'msg_' : 'fc_'), ...wireItem(block), status: 'completed' }

class ResponsesReader implements ReplyReader {
  envelope: JsonObject = {}
  textFields: JsonObject | undefined
  isPastText = false
  /** The items that the stream has finished, by their events. Some servers leave such an event out, or send it twice. */
  readonly #finished = new Map<string, JsonObject>()
  /** The text that has been passed on, and the text of the finished messages. */
  #streamed = ''
  #written = ''
  #stop: 'done' | 'refused' | 'incomplete' = 'done'
  #hasEnded = false

  event({ type, delta, item, output_index, response }: JsonObject): WirePiece[] {
    if (type === 'response.output_text.delta' || type === 'response.refusal.delta') {
      this.#streamed += asText(delta)
      return [{ text: asText(delta) }]
    }
    if (RESPONSES_ENDINGS.has(type))
      return this.whole({ status: asText(type).split('.')[1] ?? '', ...objectOf(response) })
    if (response) this.envelope = { ...objectOf(response), output: [] }
    if (type === 'response.output_item.added') this.#begin(objectOf(item))
    if (type !== 'response.output_item.done') return []
    const key = asText([output_index ?? null, item ?? null])
    if (this.#finished.has(key)) return []
    this.#finished.set(key, objectOf(item))
    this.#begin(objectOf(item))
    return isCall(objectOf(item)) ? [] : this.#done(objectOf(item))
  }

  whole({ output, output_text, ...envelope }: JsonObject): WirePiece[] {
    this.envelope = { ...envelope, output: [] }
    if (this.#hasEnded) return []
    this.isPastText = true
    this.#hasEnded = envelope.status !== undefined || Array.isArray(output)
    // The last event lists the whole reply, except on servers that leave its list empty.
    const finished = [...this.#finished.values()]
    const items = listOf(output)
    const passed = new Set(
      ['reasoning', 'message'].flatMap((kind) => ofType(items, kind).slice(0, ofType(finished, kind).length)),
    )
    const unlisted = items.some(isCall) ? [] : finished.filter(isCall)
    return [...items.filter((item) => !passed.has(item)), ...unlisted].flatMap((item) => this.#done(item))
  }

  end(): WirePiece[] | undefined {
    if (!this.#hasEnded) return undefined
    const { reason } = objectOf(this.envelope.incomplete_details)
    return [stopPiece(this.envelope.status === 'completed' && !reason ? this.#stop : RESPONSES_CUTS.get(reason))]
  }

  #begin(item: JsonObject): void {
    const { content, ...fields } = item
    this.isPastText ||= isCall(item)
    if (item.type === 'message') this.textFields ??= { ...fields, status: 'completed' }
  }

  /** An item of another kind is dropped: only a tool that the model was not offered could have made it. */
  #done(item: JsonObject): WirePiece[] {
    this.#begin(item)
    if ((item.status ?? 'completed') !== 'completed') this.#stop = 'incomplete'
    if (item.type === 'reasoning')
      return [{ part: item, aside: [...textsOf(item.summary), ...textsOf(item.content)].join('\n') }]
    if (item.type === 'message') {
      this.#written += textsOf(item.content).join('')
      const rest = this.#written.startsWith(this.#streamed) ? this.#written.slice(this.#streamed.length) : ''
      this.#streamed += rest
      if (listOf(item.content).some(({ type }) => type === 'refusal')) this.#stop = 'refused'
      return [{ text: rest }]
    }
    if (!isCall(item)) return []
    // A namespace would make the client run another tool than the one that was judged.
    const { call_id, name, namespace, arguments: text, input, ...part } = item
    const args = item.type === CUSTOM_CALL ? { input: asText(input) } : asText(text)
    return [{ call: { id: asText(call_id), tool: asText(name), args }, part }]
  }
}

class ResponsesWriter implements ReplyWriter {
  readonly #output: JsonObject[] = []
  #response: JsonObject = {}
  #sequence = 0
  /** The message that is being streamed. */
  #message: { readonly item: JsonObject; text: string } | undefined
  /** A response repeats these fields of its request. The provider's copy has placeholders and the canary in it. */
  readonly #echoed: JsonObject

  constructor({ instructions = null, previous_response_id = null }: JsonObject) {
    this.#echoed = { instructions, previous_response_id }
  }

  start(envelope: JsonObject): WireEvent[] {
    this.#response = { ...envelope, ...this.#echoed, status: 'in_progress', output: [] }
    return [
      this.#event('created', { response: this.#response }),
      this.#event('in_progress', { response: this.#response }),
    ]
  }

  add(block: ReplyBlock): WireEvent[] {
    if ('text' in block) return this.#addText(block)
    const events = this.#endText()
    const item = outputItem(block)
    if ('part' in block) return [...events, this.#added(item), this.#done(item)]
    const [name, field] =
      item.type === CUSTOM_CALL ? [`${CUSTOM_CALL}_input`, 'input'] : ['function_call_arguments', 'arguments']
    const { [field]: text = '' } = item
    return [
      ...events,
      this.#added({ ...item, status: 'in_progress', [field]: '' }),
      this.#inItem(`${name}.delta`, item, { delta: text }),
      this.#inItem(`${name}.done`, item, { name: block.tool, [field]: text }),
      this.#done(item),
    ]
  }

  end(envelope: JsonObject, end: ReplyEnd): WireEvent[] {
    const events = this.#endText()
    const response = this.#responseOf(envelope, this.#output, end)
    return [...events, this.#event(response.status === 'completed' ? 'completed' : 'incomplete', { response })]
  }

  /** Codex ignores comments when it counts idle time, and the SDK's stream helper throws at `ping`. */
  ping = (): WireEvent => ({ type: 'keepalive', sequence_number: this.#sequence++ })

  error({ error = null }: JsonObject): WireEvent {
    return { ...this.#event('failed', { response: { ...this.#response, status: 'failed', error } }), error }
  }

  whole(envelope: JsonObject, blocks: readonly ReplyBlock[], end: ReplyEnd): JsonObject {
    return this.#responseOf(envelope, blocks.map(outputItem), end)
  }

  /** Clients retry a response that is not complete, so one that the gateway has ended counts as complete. */
  #responseOf(envelope: JsonObject, output: JsonObject[], end: ReplyEnd): JsonObject {
    return {
      ...envelope,
      ...this.#echoed,
      ...(end !== 'model' && { status: 'completed', incomplete_details: null }),
      output,
    }
  }

  #addText(block: TextBlock): WireEvent[] {
    const events: WireEvent[] = []
    if (!this.#message) {
      const item = outputItem(block)
      this.#message = { item, text: '' }
      events.push(
        this.#added({ ...item, status: 'in_progress', content: [] }),
        this.#inText('content_part.added', item, { part: textPart('') }),
      )
    }
    this.#message.text += block.text
    return [...events, this.#inText('output_text.delta', this.#message.item, { delta: block.text, logprobs: [] })]
  }

  #endText(): WireEvent[] {
    if (!this.#message) return []
    const { item, text } = this.#message
    this.#message = undefined
    return [
      this.#inText('output_text.done', item, { text, logprobs: [] }),
      this.#inText('content_part.done', item, { part: textPart(text) }),
      this.#done({ ...item, content: [textPart(text)] }),
    ]
  }

  #event(name: string, fields: JsonObject): JsonObject {
    return { type: `response.${name}`, sequence_number: this.#sequence++, ...fields }
  }

  #added = (item: JsonObject): WireEvent =>
    this.#event('output_item.added', { output_index: this.#output.length, item })

  #done = (item: JsonObject): WireEvent =>
    this.#event('output_item.done', { output_index: this.#output.push(item) - 1, item })

  #inItem = (name: string, { id = '' }: JsonObject, fields: JsonObject): WireEvent =>
    this.#event(name, { item_id: id, output_index: this.#output.length, ...fields })

  #inText = (name: string, item: JsonObject, fields: JsonObject): WireEvent =>
    this.#inItem(name, item, { content_index: 0, ...fields })
}

export const responses: Translator = {
  unguardedFields: (body) => fieldsInUse(body, ['background', 'conversation', 'prompt', 'top_logprobs']),
  wantsJson: ({ text }) => asText(objectOf(objectOf(text).format).type).startsWith('json'),
  toolOf: (tool) =>
    tool.type === 'function' ? tool : tool.type === 'custom' ? { ...tool, parameters: CUSTOM_ARGUMENTS } : {},
  itemsOf: ({ input = [] }) =>
    typeof input === 'string' ? [{ role: 'user', content: input }] : objectsIn(input, 'input'),
  isFromModel: (item) => item.role === 'assistant' || item.type === 'reasoning' || isCall(item),
  mapItem,
  // The items hold the whole history, also the part that `previous_response_id` stands for.
  request({ previous_response_id, instructions: given, ...body }, mapper, notes, mapItems) {
    const own = given ? mapper.system(stringIn(given, 'instructions')) : undefined
    const input = mapItems()
    const [first = {}] = input
    if (notes && !own && isSystem(first))
      return { ...body, input: input.with(0, { ...first, content: withText(first.content, notes, 'input_text') }) }
    const instructions = notes ? withText(own, notes) : own
    return { ...body, ...(instructions && { instructions }), input }
  },
  replyItems: (blocks) => blocks.map(wireItem),
  resultItem: ({ id, fields }, output) => ({ type: `${fields?.type ?? 'function_call'}_output`, call_id: id, output }),
  newEnvelope: ({ model = '' }) => ({
    id: randomId('resp_'),
    object: 'response',
    created_at: Math.floor(Date.now() / 1000),
    model,
    status: 'completed',
    error: null,
    tools: [],
    tool_choice: 'auto',
    parallel_tool_calls: true,
  }),
  reader: () => new ResponsesReader(),
  writer: (body) => new ResponsesWriter(body),
}
