// What the gateway needs to know of one provider API. All else is shared, and sees only these types.
import { isObject, type Json, type JsonObject } from '../../base/json.ts'
import type { ModelReply, Part } from '../../base/model.ts'
import { quoted } from '../../base/visible.ts'
import type { ReplyPiece } from '../held-reply.ts'
import { HttpError } from '../http/error.ts'
import { type TextMapper, UNREADABLE_PART } from '../prompt-texts.ts'

/** `fields` are the other fields that the provider gave the text or the call. They pass unchanged. */
export type TextBlock = { readonly text: string; readonly fields?: JsonObject | undefined }
export type CallBlock = {
  readonly id: string
  readonly tool: string
  readonly args: JsonObject
  /** It was written as text, in a format that has no types. */
  readonly untyped?: boolean | undefined
  readonly fields?: JsonObject | undefined
}
/** One block of a reply. A `part` is what cannot be rewritten, such as signed reasoning. */
export type ReplyBlock = TextBlock | CallBlock | { readonly part: JsonObject }

/** Why a reply ends: with calls to run, where the model stopped, with the gateway's own words, or because of a guard. */
export type ReplyEnd = 'calls' | 'model' | 'gateway' | 'blocked'

export type WirePiece = ReplyPiece<JsonObject>

/** An event of a stream. A string is sent as it is. */
export type WireEvent = JsonObject | string

/** Clients skip it. */
export const SSE_COMMENT = ': keep-alive\n\n'

/** Reads one reply of the provider. */
export interface ReplyReader {
  /** The reply without its content: its id, usage, stop reason and unknown fields. */
  readonly envelope: JsonObject
  /** The other fields of the block that holds the text. */
  readonly textFields?: JsonObject | undefined
  /** A call has begun, or the reply has stopped. */
  readonly isPastText: boolean
  event(event: JsonObject): WirePiece[]
  whole(body: JsonObject): WirePiece[]
  /** The last pieces. Gives nothing if the reply broke off before it stopped. */
  end(): WirePiece[] | undefined
}

/** Writes one reply to the client. It numbers the blocks itself, because the SDKs cannot cope with a gap. */
export interface ReplyWriter {
  start(envelope: JsonObject): WireEvent[]
  add(block: ReplyBlock): WireEvent[]
  end(envelope: JsonObject, end: ReplyEnd): WireEvent[]
  /** Keeps a silent stream alive. */
  ping(): WireEvent
  error(body: JsonObject): WireEvent
  whole(envelope: JsonObject, blocks: readonly ReplyBlock[], end: ReplyEnd): JsonObject
}

/** A tool in a request. It has no `name` if the provider runs it, or if its calls have a form that is not known. */
export interface OfferedTool {
  readonly name?: string | undefined
  readonly description?: Json | undefined
  readonly parameters?: Json | undefined
}

/** An item is one entry of a history, in the API's own form. */
export interface Translator {
  /** The fields of a request that would carry text or calls past the guards. */
  unguardedFields(body: JsonObject): string[]
  wantsJson(body: JsonObject): boolean
  toolOf(tool: JsonObject): OfferedTool
  itemsOf(body: JsonObject): JsonObject[]
  isFromModel(item: JsonObject): boolean
  /** The item with each text replaced by the mapper's, or nothing if it must go. Throws at what cannot be guarded. */
  mapItem(item: JsonObject, mapper: TextMapper): JsonObject | undefined
  /** The request with its other texts mapped, and with these items. `notes` join the system prompt. */
  request(body: JsonObject, mapper: TextMapper, notes: string, mapItems: () => JsonObject[]): JsonObject
  replyItems(blocks: readonly ReplyBlock[]): JsonObject[]
  resultItem(call: CallBlock, text: string): JsonObject
  /** The ids of the calls that this item reports as failed. */
  failedCalls?(item: JsonObject): string[]
  /** The request, changed so that its reply counts the tokens. */
  withUsage?(body: JsonObject): JsonObject
  /** For a reply that no model wrote. */
  newEnvelope(body: JsonObject): JsonObject
  reader(): ReplyReader
  writer(body: JsonObject): ReplyWriter
}

/** For a field that should hold text. A missing one is empty, and any other value is written as JSON. */
export const asText = (value: Json | undefined): string =>
  typeof value === 'string' ? value : value === undefined || value === null ? '' : JSON.stringify(value)

export const unguardable = (what: string): HttpError =>
  new HttpError(400, 'unguardable', `Doorward cannot guard ${what}, so the request was not sent. Leave that out.`)

export const unknownKind = (what: string, kind: Json | undefined): HttpError =>
  unguardable(`${what} ${quoted(asText(kind))}`)

export function objectsIn(list: Json | undefined, name: string): JsonObject[] {
  if (Array.isArray(list) && list.every(isObject)) return list as JsonObject[]
  throw new HttpError(400, 'bad-request', `\`${name}\` must be a list of objects.`)
}

export function stringIn(value: Json | undefined, name: string): string {
  if (typeof value === 'string') return value
  throw new HttpError(400, 'bad-request', `\`${name}\` must be a string.`)
}

/** For a provider's reply, in which a list may be missing. */
export const listOf = (value: Json | undefined): JsonObject[] => (Array.isArray(value) ? value.map(objectOf) : [])

export const objectOf = (value: Json | undefined): JsonObject => (isObject(value) ? (value as JsonObject) : {})

/** Those of the named fields that are in use: not absent, null, false, zero or an empty list. */
export const fieldsInUse = (body: JsonObject, names: readonly string[]): string[] =>
  names.filter((name) => (Array.isArray(body[name]) ? body[name].length > 0 : body[name]))

export const randomId = (prefix: string): string => prefix + crypto.randomUUID().replaceAll('-', '')

export const textOfBlocks = (blocks: readonly ReplyBlock[]): string =>
  blocks.map((block) => ('text' in block ? block.text : '')).join('')

export const stopPiece = (stop: ModelReply['stop'] | undefined): WirePiece => ({ stop: stop ?? 'incomplete' })

// In all three APIs, a message's content is a string or a list of parts, and the parts differ only in their names.
const TEXT_PARTS = new Set<unknown>(['text', 'input_text', 'output_text'])
const IMAGE_PARTS = new Set<unknown>(['image', 'image_url', 'input_image'])

function isText(part: JsonObject): boolean {
  if (TEXT_PARTS.has(part.type) || IMAGE_PARTS.has(part.type)) return TEXT_PARTS.has(part.type)
  throw unknownKind('content of the type', part.type)
}

const textIn = (part: JsonObject): string => stringIn(part.text, 'text')

/** The SDKs' helpers add a parsed copy of an answer or of a call's arguments. It holds the real values, and no model reads it. */
export const withoutCopies = ({ parsed, parsed_output, parsed_arguments, ...own }: JsonObject): JsonObject => own

/** Maps a system prompt or an earlier answer. */
export function mapTexts(content: Json | undefined, map: (text: string) => string): Json {
  if (typeof content === 'string') return map(content)
  return objectsIn(content, 'content').map((part) => {
    if (part.type === 'refusal') return { ...part, refusal: map(stringIn(part.refusal, 'refusal')) }
    if (!TEXT_PARTS.has(part.type)) throw unknownKind('content of the type', part.type)
    return { ...withoutCopies(part), text: map(textIn(part)) }
  })
}

/** Gives nothing if the message must go. */
export function mapUserContent(content: Json | undefined, mapper: TextMapper): Json | undefined {
  if (typeof content === 'string') return mapper.user([{ type: 'text', text: content }])?.[0]
  const parts = objectsIn(content, 'content')
  const texts = mapper.user(
    parts.map((part): Part => (isText(part) ? { type: 'text', text: textIn(part) } : UNREADABLE_PART)),
  )
  return texts && parts.map((part, at) => (isText(part) ? { ...part, text: texts[at] as string } : part))
}

/** A result is judged as one text, which takes the place of its last text part. */
export function mapResult(id: Json | undefined, content: Json | undefined, mapper: TextMapper): Json {
  const map = (text: string): string => mapper.result(stringIn(id, "A result's call id"), '', text)
  if (typeof content === 'string' || content === undefined || content === null) return map(content ?? '')
  const parts = objectsIn(content, 'content')
  const texts = parts.filter(isText)
  const text = map(texts.map(textIn).join('\n'))
  if (texts.length === 0 && text) return text
  return parts.flatMap((part) => (part === texts.at(-1) ? { ...part, text } : isText(part) ? [] : part))
}

/** Maps a call whose arguments are JSON text. */
export function mapArguments(id: Json | undefined, call: JsonObject, mapper: TextMapper): JsonObject {
  const given = { id: stringIn(id, "A call's id"), tool: stringIn(call.name, 'name') }
  const args = mapper.call({ ...given, args: stringIn(call.arguments, 'arguments') })
  return { ...withoutCopies(call), arguments: typeof args === 'string' ? args : JSON.stringify(args) }
}

export const isSystem = (item: JsonObject | undefined): boolean => item?.role === 'system' || item?.role === 'developer'

/** Adds to the end of a system prompt, so that its start and its cache markers stay as they are. */
export function withText(content: Json | undefined, text: string, type = 'text'): Json {
  if (Array.isArray(content)) return [...content, { type, text }]
  return content ? `${content}\n\n${text}` : text
}
