// A server that is reached over Streamable HTTP, under the same limits on a message as one that runs here.
import { setTimeout } from 'node:timers/promises'
import {
  InsufficientScopeError,
  isJSONRPCRequest,
  SdkHttpError,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client'
import type { JsonObject } from '../../base/json.ts'
import { hasTooManyValues } from '../budget.ts'
import { eventReader } from '../event-stream.ts'
import type { UrlConfig } from './config.ts'
import { MOST_BYTES, TOO_LONG, TOO_MANY } from './lines.ts'
import { Bearer, mustSignIn } from './oauth/bearer.ts'

const TERMINATE_MS = 1000

type Body = ReadableStream<Uint8Array>
type CutOff = (failure: string) => never

/** The same bytes, each passed on once the events that it ends are found within the limits. */
function checkedEvents(body: Body, cutOff: CutOff): Body {
  const decoder = new TextDecoder()
  const feed = eventReader(
    {
      maxBufferSize: MOST_BYTES,
      onEvent: ({ data }) => hasTooManyValues(data) && cutOff(TOO_MANY),
      onError: ({ type }) => type === 'max-buffer-size-exceeded' && cutOff(TOO_LONG),
    },
    () => cutOff(TOO_MANY),
  )
  const checker = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      feed(decoder.decode(chunk, { stream: true }))
      stream.enqueue(chunk)
    },
  })
  return body.pipeThrough(checker)
}

async function checkedText(body: Body, cutOff: CutOff): Promise<string> {
  let text = ''
  for await (const piece of body.pipeThrough(new TextDecoderStream())) {
    text += piece
    if (text.length > MOST_BYTES) cutOff(TOO_LONG)
  }
  return hasTooManyValues(text) ? cutOff(TOO_MANY) : text
}

async function checked(response: Response, cutOff: CutOff): Promise<Response> {
  const { ok, headers, body } = response
  if (!body) return response
  const hasEvents = ok && /^text\/event-stream\s*(?:;|$)/i.test(headers.get('content-type') ?? '')
  return new Response(hasEvents ? checkedEvents(body, cutOff) : await checkedText(body, cutOff), response)
}

type Send = StreamableHTTPClientTransport['send']

/** Starts a new session with these parameters of `initialize`. */
type Handshake = (params: JsonObject) => Promise<void>

export class RemoteTransport extends StreamableHTTPClientTransport {
  /** What went wrong with the server, as the end of a sentence about it. */
  failure: string | undefined
  readonly #config: UrlConfig
  readonly #bearer: Bearer
  readonly #handshake: Handshake
  #initializeParams: JsonObject = {}
  #renewing: Promise<void> | undefined

  constructor(config: UrlConfig, handshake: Handshake) {
    const bearer = new Bearer(config)
    super(new URL(config.url), {
      requestInit: { headers: config.headers },
      fetch: async (url, init) => checked(await bearer.fetch(url, init), (failure) => this.#cutOff(failure)),
    })
    this.#config = config
    this.#bearer = bearer
    this.#handshake = handshake
  }

  /** Tokens change while the door runs, so it cannot be given them to mask. They are taken out here. */
  override start(): Promise<void> {
    const { onmessage } = this
    this.onmessage = (message) => onmessage?.(this.#bearer.conceal(message))
    return super.start()
  }

  override async send(...[message, options]: Parameters<Send>): Promise<void> {
    try {
      await this.#sendInSession(message, options)
    } catch (error) {
      if (error instanceof InsufficientScopeError) throw mustSignIn(this.#config, error.requiredScope)
      if (error instanceof Error) error.message = this.#bearer.conceal(error.message)
      throw error
    }
  }

  /** A server answers 404 to a session that it has forgotten. It has then run nothing, so the request is sent again. */
  async #sendInSession(...[message, options]: Parameters<Send>): Promise<void> {
    if (!isJSONRPCRequest(message)) return super.send(message, options)
    if (message.method === 'initialize') {
      this.#initializeParams = message.params as JsonObject
      return super.send(message, options)
    }
    await this.#renewing
    const session = this.sessionId
    try {
      await super.send(message, options)
    } catch (error) {
      if (!session || !(error instanceof SdkHttpError && error.status === 404)) throw error
      if (session === this.sessionId)
        this.#renewing ??= this.#handshake(this.#initializeParams).finally(() => (this.#renewing = undefined))
      await this.#renewing
      await super.send(message, options)
    }
  }

  #cutOff(failure: string): never {
    this.failure = failure
    void super.close()
    throw new Error(failure)
  }

  override async close(): Promise<void> {
    await Promise.race([this.terminateSession().catch(() => {}), setTimeout(TERMINATE_MS, undefined, { ref: false })])
    await super.close()
  }
}
