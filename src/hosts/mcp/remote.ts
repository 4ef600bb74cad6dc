// A server that is reached over Streamable HTTP, under the same limit on a message as one that runs here.
import { setTimeout } from 'node:timers/promises'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import type { UrlConfig } from './config.ts'
import { MOST_BYTES, TOO_LONG } from './lines.ts'

const GOODBYE_MS = 1000
const EVENT_END = /\n\r?\n/

/** The same response, which fails once its body, or one event in it, is too long. */
function limited(response: Response, onTooLong: () => void): Response {
  const hasEvents = response.ok && response.headers.get('content-type')?.startsWith('text/event-stream')
  let size = 0
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      size = hasEvents && EVENT_END.test(Buffer.from(chunk).toString('latin1')) ? 0 : size + chunk.length
      if (size <= MOST_BYTES) return stream.enqueue(chunk)
      onTooLong()
      stream.error(new Error(TOO_LONG))
    },
  })
  return response.body ? new Response(response.body.pipeThrough(counter), response) : response
}

export class Remote extends StreamableHTTPClientTransport {
  /** What went wrong with the server, as the end of a sentence about it. */
  ending: string | undefined

  constructor({ url, headers }: UrlConfig) {
    super(new URL(url), {
      requestInit: { headers },
      fetch: async (...request) => limited(await fetch(...request), () => this.#cutOff()),
    })
  }

  #cutOff(): void {
    this.ending = TOO_LONG
    void super.close()
  }

  override async close(): Promise<void> {
    await Promise.race([this.terminateSession().catch(() => {}), setTimeout(GOODBYE_MS, undefined, { ref: false })])
    await super.close()
  }
}
