// A server that is reached over Streamable HTTP, under the same limits on a message as one that runs here.
import { setTimeout } from 'node:timers/promises'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { createParser } from 'eventsource-parser'
import { hasTooManyValues } from '../budget.ts'
import type { UrlConfig } from './config.ts'
import { MOST_BYTES, TOO_LONG, TOO_MANY } from './lines.ts'

const GOODBYE_MS = 1000

type Body = ReadableStream<Uint8Array>
type CutOff = (failure: string) => never

/** The same bytes, each passed on once the events that it ends are found within the limits. */
function checkedEvents(body: Body, cutOff: CutOff): Body {
  const decoder = new TextDecoder()
  const parser = createParser({
    maxBufferSize: MOST_BYTES,
    onEvent: ({ data }) => hasTooManyValues(data) && cutOff(TOO_MANY),
    onError: ({ type }) => type === 'max-buffer-size-exceeded' && cutOff(TOO_LONG),
  })
  const checker = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      parser.feed(decoder.decode(chunk, { stream: true }))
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

export class RemoteTransport extends StreamableHTTPClientTransport {
  /** What went wrong with the server, as the end of a sentence about it. */
  failure: string | undefined

  constructor({ url, headers }: UrlConfig) {
    super(new URL(url), {
      requestInit: { headers },
      fetch: async (...request) => checked(await fetch(...request), (failure) => this.#cutOff(failure)),
    })
  }

  #cutOff(failure: string): never {
    this.failure = failure
    void super.close()
    throw new Error(failure)
  }

  override async close(): Promise<void> {
    await Promise.race([this.terminateSession().catch(() => {}), setTimeout(GOODBYE_MS, undefined, { ref: false })])
    await super.close()
  }
}
