// The request to the provider. Its address and key come from the server's settings, and never from a client.
import { once } from 'node:events'
import { request as httpRequest, type IncomingMessage } from 'node:http'
import { request as httpsRequest } from 'node:https'
import type { EventSourceMessage } from 'eventsource-parser'
import { DoorwardError } from '../../base/error.ts'
import { isObject, type JsonObject } from '../../base/json.ts'
import { hasTooManyValues, MEGABYTE, MOST_VALUES } from '../budget.ts'
import { eventReader } from '../event-stream.ts'
import { HttpError } from '../http/error.ts'

/** Where a provider is, and the server's key for it. */
export interface ProviderSettings {
  /** The base URL that the provider's SDK would use. */
  readonly url: string
  readonly key?: string | undefined
}

export type WireHeaders = Record<string, string>

/** One event of a stream, parsed and as it came. `[DONE]` and an empty event have no `data`. */
export interface ReceivedEvent {
  readonly data: JsonObject | undefined
  readonly raw: string
}

/** The provider's own error, which passes to the client unchanged. */
export class ProviderError extends Error {
  readonly status: number
  readonly headers: WireHeaders
  readonly body: string
  /** It came in a stream that had begun well. */
  readonly isEvent: boolean

  constructor(status: number, headers: WireHeaders, body: string, isEvent = false) {
    super(`The provider answered with an error (${status}).`)
    this.status = status
    this.headers = headers
    this.body = body
    this.isEvent = isEvent
  }
}

/** Of a whole reply, or of all events of a stream. Each few characters of text come in an event of their own. */
const LARGEST_REPLY = 64 * MEGABYTE
const OF_THE_CONNECTION =
  'connection|keep-alive|te|trailer|transfer-encoding|upgrade|proxy-.*|content-(?:length|encoding)'
const NOT_FOR_PROVIDER = new RegExp(
  `^(?:${OF_THE_CONNECTION}|host|expect|accept-encoding|authorization|(?:x-)?api-key|cookie|x-doorward-.*|(?:x-)?forwarded.*)$`,
)
const NOT_FOR_CLIENT = new RegExp(
  `^(?:${OF_THE_CONNECTION}|set-cookie|alt-svc|strict-transport-security|access-control-.*)$`,
)

export const badReply = (problem: string): HttpError => new HttpError(502, 'bad-upstream', `The provider ${problem}.`)

function tooManyValues(): never {
  throw badReply(`sent more than ${MOST_VALUES} values at once`)
}

export function parseReply(text: string): JsonObject {
  if (hasTooManyValues(text)) tooManyValues()
  try {
    const value = JSON.parse(text)
    if (isObject(value)) return value as JsonObject
  } catch {
    // The parser's message would quote text that no guard has seen.
  }
  throw badReply('sent something other than a JSON object')
}

export class ProviderResponse {
  readonly status: number
  readonly headers: WireHeaders
  readonly #message: IncomingMessage

  constructor(message: IncomingMessage, withoutKey: (text: string) => string) {
    const passed = Object.entries(message.headers)
      .filter(([name]) => !NOT_FOR_CLIENT.test(name))
      .map(([name, value]) => [name, withoutKey(String(value))])
    this.status = message.statusCode ?? 502
    this.headers = Object.fromEntries(passed) as WireHeaders
    this.#message = message.setEncoding('utf8')
  }

  get isStream(): boolean {
    return Boolean(this.headers['content-type']?.toLowerCase().startsWith('text/event-stream'))
  }

  async text(): Promise<string> {
    let text = ''
    for await (const chunk of this.chunks()) text += chunk
    return text
  }

  /** The events, in the groups in which they arrive. Nothing more is read until the next group is asked for. */
  async *events(): AsyncGenerator<ReceivedEvent[]> {
    const events: ReceivedEvent[] = []
    const onEvent = ({ event, data }: EventSourceMessage): void => {
      const raw = `${event ? `event: ${event}\n` : ''}data: ${data.replaceAll('\n', '\ndata: ')}\n\n`
      events.push({ data: ['[DONE]', ''].includes(data.trim()) ? undefined : parseReply(data), raw })
    }
    const feed = eventReader({ onEvent }, tooManyValues)
    for await (const chunk of this.chunks()) {
      feed(chunk)
      yield events.splice(0)
    }
    // Some servers close the stream without the blank line that ends its last event.
    feed('\n\n')
    yield events
  }

  async *chunks(): AsyncGenerator<string> {
    let size = 0
    try {
      for await (const chunk of this.#message) {
        size += chunk.length
        if (size > LARGEST_REPLY) break
        yield chunk
      }
    } catch {
      throw badReply('closed the connection before its reply was complete')
    }
    if (size > LARGEST_REPLY) throw badReply(`sent more than ${LARGEST_REPLY} characters`)
  }
}

export class ProviderClient {
  readonly #base: URL
  readonly #key: string | undefined
  readonly #signIn: WireHeaders

  constructor(name: 'openai' | 'anthropic', { url, key: given }: ProviderSettings) {
    const base = URL.canParse(url) ? new URL(url) : undefined
    if (!base || !/^https?:$/.test(base.protocol) || base.username || base.password)
      throw new DoorwardError('bad-option', `The ${name} address must be an http or https URL with no password in it.`)
    const key = given?.trim()
    if (key && !/^[!-~]+$/.test(key))
      throw new DoorwardError('bad-option', `The ${name} key holds a space or another character that no key has.`)
    this.#base = base
    this.#key = key
    this.#signIn = !key ? {} : name === 'openai' ? { authorization: `Bearer ${key}` } : { 'x-api-key': key }
  }

  /** Sends on the client's request, to `path` under the base URL. Throws unless the provider answers with success. */
  async send(
    path: string,
    from: Request,
    body: JsonObject | undefined,
    signal: AbortSignal,
  ): Promise<ProviderResponse> {
    const url = new URL(this.#base)
    url.pathname = url.pathname.replace(/\/$/, '') + path
    for (const [name, value] of new URL(from.url).searchParams)
      if (!this.#base.searchParams.has(name)) url.searchParams.append(name, value)
    const passed = Object.fromEntries([...from.headers].filter(([name]) => !NOT_FOR_PROVIDER.test(name)))
    const options = { method: from.method, headers: { ...passed, ...this.#signIn } }
    signal.throwIfAborted()
    const sent = (url.protocol === 'https:' ? httpsRequest : httpRequest)(url, options)
    // Node's own `signal` option can raise its error on a socket that nothing listens to any more, which ends the process.
    const hangUp = (): void => void sent.destroy()
    signal.addEventListener('abort', hangUp)
    sent.on('close', () => signal.removeEventListener('abort', hangUp))
    // A later error also ends the response, and is dealt with there.
    sent.on('error', () => {}).end(body && JSON.stringify(body))
    const [message] = await once(sent, 'response').catch((error) => {
      // Servers close an idle connection at any time, and llama.cpp closes one after each stream.
      if (sent.reusedSocket && ['ECONNRESET', 'EPIPE'].includes(error.code)) return []
      throw badReply(`cannot be reached (${error.code ?? error.name})`)
    })
    if (!message) return this.send(path, from, body, signal)
    const response = new ProviderResponse(message, (text) => this.withoutKey(text))
    if (response.status < 300) return response
    const text = await response.text()
    // An SDK would follow a redirect, and send the unmasked prompt there.
    if (response.status < 400) throw badReply('answered with a redirect. Give the gateway its final address')
    throw new ProviderError(response.status, response.headers, this.withoutKey(text))
  }

  /** Some servers quote the key in an error or a header. */
  withoutKey(text: string): string {
    return this.#key && this.#key.length >= 8 ? text.replaceAll(this.#key, '[KEY]') : text
  }
}
