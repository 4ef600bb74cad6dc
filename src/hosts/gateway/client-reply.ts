// The reply on its way to the client, whole or streamed. Its HTTP status is not fixed until the first byte has to be
// sent.
import { once } from 'node:events'
import { PassThrough, type Readable } from 'node:stream'
import type { JsonObject } from '../../base/json.ts'
import type { HttpError } from '../http/error.ts'
import { ProviderError, type WireHeaders } from './provider.ts'
import { type ReplyBlock, type ReplyEnd, type ReplyWriter, SSE_COMMENT, type WireEvent } from './translator.ts'

export interface GatewayResponse {
  readonly status: number
  readonly headers: WireHeaders
  readonly body: string | Readable
}

/** Well under the minute after which load balancers close a silent connection. */
const PING_MS = 15_000
const JSON_TYPE = { 'content-type': 'application/json' }
const STREAM_TYPE = { 'content-type': 'text/event-stream', 'x-accel-buffering': 'no' }

/** In a form that the SDKs of both providers read. */
const errorBody = ({ code, message }: HttpError): JsonObject => ({
  type: 'error',
  error: { type: code, code, message },
})

export function errorResponse(error: HttpError | ProviderError): GatewayResponse {
  if (error instanceof ProviderError) return error
  return { status: error.status, headers: JSON_TYPE, body: JSON.stringify(errorBody(error)) }
}

function frame(event: WireEvent): string {
  if (typeof event === 'string') return event
  return `${typeof event.type === 'string' ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`
}

/** Neighbouring texts are joined. */
export function addBlock<Block extends object>(blocks: Block[], block: Block): void {
  const last = blocks.at(-1)
  if (last && 'text' in last && 'text' in block)
    blocks[blocks.length - 1] = { ...last, text: `${last.text}${block.text}` }
  else blocks.push(block)
}

export class ClientReply {
  /** All that the client has been given, with neighbouring texts joined. */
  readonly blocks: ReplyBlock[] = []
  /** The headers and the envelope of the provider's latest reply. */
  headers: WireHeaders = {}
  latestEnvelope: () => JsonObject = () => ({})
  /** The envelope's fields for when the provider leaves them out, or when no model was called. */
  readonly #defaults: JsonObject
  readonly #writer: ReplyWriter
  readonly #streams: boolean
  readonly #respond: (response: GatewayResponse) => void
  readonly #clientLeft = new AbortController()
  /** Aborts if the client stops reading the body. */
  readonly clientLeft: AbortSignal = this.#clientLeft.signal
  #body: PassThrough | undefined
  #hasEnded = false
  #pings: NodeJS.Timeout | undefined
  /** The id with which the stream began. */
  #id: JsonObject | undefined

  constructor(
    writer: ReplyWriter,
    streams: boolean,
    envelope: JsonObject,
    respond: (response: GatewayResponse) => void,
  ) {
    this.#writer = writer
    this.#streams = streams
    this.#defaults = envelope
    this.#respond = respond
  }

  get id(): string {
    return String(this.#id?.id ?? this.#envelope().id)
  }

  add(block: ReplyBlock): void {
    addBlock(this.blocks, block)
    if (this.#streams) this.#write([...this.#start(), ...this.#writer.add(block)])
  }

  /** Sends events as the provider wrote them. Use this or `add`, and not both. */
  addRaw(events: string): void {
    this.#id ??= {}
    this.#write([events])
  }

  /** From now on the connection is never silent for long. `isRaw` says that the events are the provider's own. */
  keepAlive(isRaw = false): void {
    if (this.#hasEnded) return
    const ping = (): WireEvent[] => {
      // JSON may begin with any number of spaces.
      if (!this.#streams) return [' ']
      return isRaw ? [SSE_COMMENT] : [...this.#start(), this.#writer.ping()]
    }
    this.#pings ??= setInterval(() => this.#body?.writableNeedDrain || this.#write(ping()), PING_MS)
  }

  /** Resolves once the client has taken what it was sent. */
  async drained(signal: AbortSignal): Promise<void> {
    if (this.#body?.writableNeedDrain) await once(this.#body, 'drain', { signal })
  }

  end(end: ReplyEnd): void {
    if (!this.#streams) this.endRaw(JSON.stringify(this.#writer.whole(this.#envelope(), this.blocks, end)))
    else
      this.endRaw(
        [...this.#start(), ...this.#writer.end({ ...this.#envelope(), ...this.#id }, end)].map(frame).join(''),
      )
  }

  endRaw(text: string): void {
    this.#stopPings()
    if (this.#body) this.#body.end(text)
    else this.#respond({ status: 200, headers: this.#allHeaders(), body: text })
  }

  fail(error: HttpError | ProviderError): void {
    this.#stopPings()
    const isEvent = error instanceof ProviderError && error.isEvent && this.#streams
    if (!this.#body && !isEvent) this.#respond(errorResponse(error))
    // A broken connection is the only error that is left, and the SDKs retry after it.
    else if (!this.#streams) this.#body?.destroy()
    else this.endRaw(frame(this.#writer.error(bodyOf(error))))
  }

  #stopPings(): void {
    this.#hasEnded = true
    clearInterval(this.#pings)
  }

  #envelope(): JsonObject {
    return { ...this.#defaults, ...this.latestEnvelope() }
  }

  #allHeaders(): WireHeaders {
    return { ...this.headers, ...(this.#streams ? STREAM_TYPE : JSON_TYPE), 'cache-control': 'no-store' }
  }

  #start(): WireEvent[] {
    if (this.#id) return []
    const envelope = this.#envelope()
    this.#id = { id: envelope.id ?? null }
    return this.#writer.start(envelope)
  }

  #write(events: readonly WireEvent[]): void {
    if (this.#hasEnded) return
    if (!this.#body) {
      this.#body = new PassThrough().on('close', () => this.#body?.writableEnded || this.#clientLeft.abort())
      this.#respond({ status: 200, headers: this.#allHeaders(), body: this.#body })
    }
    this.#pings?.refresh()
    this.#body.write(events.map(frame).join(''))
  }
}

function bodyOf(error: HttpError | ProviderError): JsonObject {
  if (!(error instanceof ProviderError)) return errorBody(error)
  try {
    const body = JSON.parse(error.body)
    if (body.error) return body
  } catch {
    // A proxy's error page is no use in an event.
  }
  return { error: { type: 'api_error', code: 'bad-upstream', message: error.message } }
}
