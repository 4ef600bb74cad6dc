// The model interface of the OpenAI Agents SDK.
import type { ModelReply } from '../../base/model.ts'
import type { ReplyPiece } from '../held-reply.ts'
import { type TextMapper, UNREADABLE_PART } from '../prompt-texts.ts'
import { cannotGate, unsupported } from './errors.ts'
import type { Gate } from './gate.ts'
import { guardedReply } from './relay.ts'

interface AgentsContent {
  readonly type: string
  readonly text?: string
  readonly refusal?: string
}

interface AgentsItem {
  readonly type?: string
  readonly role?: string
  readonly status?: string
  readonly content?: string | AgentsContent[]
  readonly rawContent?: AgentsContent[]
  readonly callId?: string
  readonly name?: string
  readonly arguments?: string
  readonly output?: string | AgentsContent | AgentsContent[]
}

interface AgentsRequest {
  readonly systemInstructions?: string
  readonly input: string | AgentsItem[]
  readonly tools: { readonly type: string; readonly name: string }[]
  readonly handoffs: { readonly toolName: string }[]
  readonly outputType: unknown
  readonly signal?: AbortSignal
  readonly previousResponseId?: string
  readonly conversationId?: string
  readonly prompt?: unknown
}

/** Chat Completions says here how a reply ended. */
interface CompletionChoice {
  readonly finish_reason?: string | null
}

interface AgentsResponse {
  readonly output: AgentsItem[]
  readonly usage?: { readonly inputTokens?: number; readonly outputTokens?: number }
  readonly providerData?: { readonly status?: string; readonly choices?: CompletionChoice[] }
}

interface AgentsEvent {
  readonly type: string
  readonly delta?: string
  readonly response?: AgentsResponse
  /** The provider's raw event. */
  readonly event?: { readonly choices?: CompletionChoice[] }
}

export interface AgentsModel {
  getResponse(request: AgentsRequest): Promise<AgentsResponse>
  getStreamedResponse(request: AgentsRequest): AsyncIterable<AgentsEvent>
  getRetryAdvice?(about: unknown): unknown
}

const listOf = (content: AgentsItem['output']): AgentsContent[] =>
  typeof content === 'string' ? [{ type: 'input_text', text: content }] : [content ?? []].flat()

/** Gives the content in the shape that it came in. */
function mapTexts<Shape extends AgentsItem['output']>(
  content: Shape,
  map: (text: string, place: number) => string,
): Shape {
  const one = (part: AgentsContent, place: number): AgentsContent => {
    const text = map(part.text ?? '', place)
    return part.text === undefined ? part : { ...part, text }
  }
  if (typeof content === 'string') return map(content, 0) as Shape
  return (Array.isArray(content) ? content.map(one) : content && one(content, 0)) as Shape
}

function mapItem(item: AgentsItem, mapper: TextMapper): AgentsItem | [] {
  const { type, role, content, callId: id = '', name: tool = '' } = item
  if (role === 'system') return { ...item, content: mapTexts(content, mapper.system) }
  if (role === 'assistant') return { ...item, content: mapTexts(content, mapper.assistant) }
  if (role === 'user') {
    const texts = mapper.user(
      listOf(content).map(({ text }) => (text === undefined ? UNREADABLE_PART : { type: 'text', text })),
    )
    return texts ? { ...item, content: mapTexts(content, (_, place) => texts[place] ?? '') } : []
  }
  if (type === 'function_call') {
    const args = mapper.call({ id, tool, args: item.arguments ?? '' })
    return { ...item, arguments: typeof args === 'string' ? args : JSON.stringify(args) }
  }
  if (type === 'function_call_result')
    return { ...item, output: mapTexts(item.output, (text) => mapper.result(id, tool, text)) }
  if (type === 'reasoning') return item
  throw unsupported(`The input holds an item of the type "${type}", which the door cannot read.`)
}

function mapRequest(request: AgentsRequest, mapper: TextMapper): AgentsRequest {
  const { input, systemInstructions = '' } = request
  const items: AgentsItem[] = typeof input === 'string' ? [{ role: 'user', content: input }] : input
  return {
    ...request,
    systemInstructions: mapper.system(systemInstructions),
    input: items.flatMap((item) => mapItem(item, mapper)),
  }
}

function stopOf({ output, providerData }: AgentsResponse, streamed: CompletionChoice | undefined): ModelReply['stop'] {
  const choice = providerData?.choices?.[0] ?? streamed
  if (choice && !['stop', 'tool_calls'].includes(choice.finish_reason ?? '')) return 'incomplete'
  if ((providerData?.status ?? 'completed') !== 'completed' || output.some(({ status }) => status === 'incomplete'))
    return 'incomplete'
  return output.some(({ content }) => listOf(content).some(({ type }) => type === 'refusal')) ? 'refused' : 'done'
}

/** `streamedLength` is how much of the text has already been streamed. */
function* piecesOf(response: AgentsResponse, streamedLength: number): Generator<ReplyPiece<AgentsItem>> {
  const parts = response.output.flatMap((item) => (item.role === 'assistant' ? listOf(item.content) : []))
  const whole = parts.map(({ text = '' }) => text).join('')
  yield { text: whole.slice(streamedLength) }
  for (const item of response.output) {
    const { type, role, callId: id = '', name: tool = '' } = item
    const content = [...listOf(item.content), ...(item.rawContent ?? [])]
    if (type === 'function_call') yield { call: { id, tool, args: item.arguments ?? '' }, part: item }
    else if (role === 'assistant') yield { part: item, aside: content.map(({ refusal }) => refusal).join('') }
    else if (type === 'reasoning') yield { part: item, aside: content.map(({ text }) => text).join('\n') }
    else throw cannotGate(item.name ?? type)
  }
}

/** The text is guarded as one, so all of it goes into the last message, which is the one that the SDK answers with. */
function withText(items: AgentsItem[], text: string): AgentsItem[] {
  const isText = ({ type }: AgentsContent): boolean => type === 'output_text'
  const last = items.findLastIndex(({ content }) => listOf(content).some(isText))
  return items.map((item, place) => {
    if (item.role !== 'assistant') return item
    const at = place === last ? listOf(item.content).findLastIndex(isText) : -1
    return { ...item, content: mapTexts(item.content, (_, part) => (part === at ? text : '')) }
  })
}

/** The provider's raw events and raw response hold unguarded text, so they are not passed on. */
async function* respond(
  gate: Gate,
  request: AgentsRequest,
  call: AgentsModel['getStreamedResponse'],
): AsyncGenerator<AgentsEvent> {
  if (request.previousResponseId || request.conversationId || request.prompt)
    throw unsupported('The door cannot guard a history or a prompt that the provider keeps. Send it, or use a session.')
  let response: AgentsResponse | undefined
  const reply = guardedReply<AgentsRequest, AgentsItem>(gate, {
    walk: (mapper) => mapRequest(request, mapper),
    tools: [...request.tools, ...request.handoffs.map(({ toolName }) => ({ name: toolName }))],
    json: typeof request.outputType === 'object',
    signal: request.signal,
    async *call(masked, signal) {
      let streamedLength = 0
      // A streamed response leaves out how it ended, so that is read from the raw events.
      let choice: CompletionChoice | undefined
      for await (const { type, delta = '', response: whole, event } of call({ ...masked, signal })) {
        if (!choice?.finish_reason) choice = event?.choices?.[0] ?? choice
        if (type === 'output_text_delta') {
          streamedLength += delta.length
          yield { text: delta }
        } else if (type === 'response_done' && whole) {
          response = whole
          yield* piecesOf(whole, streamedLength)
          yield {
            stop: stopOf(whole, choice),
            usage: { input: whole.usage?.inputTokens, output: whole.usage?.outputTokens },
          }
        }
      }
    },
  })
  const items: AgentsItem[] = []
  let text = ''
  let started = false
  for await (const passed of reply) {
    if (!started) yield { type: 'response_started' }
    started = true
    if ('text' in passed) {
      text += passed.text
      yield { type: 'output_text_delta', delta: passed.text }
    } else if ('call' in passed) {
      const { id, tool, args } = passed.call
      items.push({ ...passed.part, type: 'function_call', callId: id, name: tool, arguments: args })
    } else items.push(passed.part)
  }
  if (response)
    yield { type: 'response_done', response: { ...response, providerData: undefined, output: withText(items, text) } }
}

export function guardModel(gate: Gate, model: AgentsModel): AgentsModel {
  async function* whole(request: AgentsRequest): AsyncGenerator<AgentsEvent> {
    yield { type: 'response_done', response: await model.getResponse(request) }
  }
  return {
    async getResponse(request) {
      let last: AgentsEvent | undefined
      for await (last of respond(gate, request, whole));
      return last?.response as AgentsResponse
    },
    getStreamedResponse: (request) => respond(gate, request, (masked) => model.getStreamedResponse(masked)),
    getRetryAdvice: (about) => model.getRetryAdvice?.(about),
  }
}
