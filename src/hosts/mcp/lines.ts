// Messages over a pair of streams, one a line. The SDK's own transports parse a line however many values it holds,
// queue output without end, and drop other lines in silence.
import type { Readable, Writable } from 'node:stream'
import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/client'
import { Budget, hasTooManyValues, MEGABYTE, MOST_VALUES } from '../budget.ts'

/** The longest message, in either direction. */
export const MOST_BYTES = 64 * MEGABYTE
export const TOO_LONG = `was cut off for sending a message of more than ${MOST_BYTES / MEGABYTE} MB`
export const TOO_MANY = `was cut off for sending a message of more than ${MOST_VALUES} values`
const NEWLINE = 0x0a

export class LineTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void
  onerror?: (error: Error) => void
  onclose?: () => void
  /** What went wrong with the other side, as the end of a sentence about it. */
  failure: string | undefined
  readonly #input: Readable
  readonly #output: Writable
  readonly #unread = new Budget(2 * MOST_BYTES)
  #line: Buffer[] = []
  #size = 0

  constructor(input: Readable, output: Writable) {
    this.#input = input
    this.#output = output
    // A broken pipe shows as the end of the input.
    for (const stream of [input, output]) stream.on('error', () => {})
  }

  async start(): Promise<void> {
    this.#input.on('data', (chunk: Buffer) => this.#read(chunk))
  }

  #read(chunk: Buffer): void {
    for (let start = 0; start < chunk.length && !this.#input.destroyed; ) {
      const end = chunk.indexOf(NEWLINE, start) + 1 || chunk.length
      this.#size += end - start
      this.#line.push(chunk.subarray(start, end))
      if (this.#size > MOST_BYTES) this.#cutOff(TOO_LONG)
      else if (chunk[end - 1] === NEWLINE) this.#deliver()
      start = end
    }
  }

  #deliver(): void {
    const line = Buffer.concat(this.#line).toString().trim()
    this.#line = []
    this.#size = 0
    try {
      if (hasTooManyValues(line)) this.#cutOff(TOO_MANY)
      else if (line) this.onmessage?.(JSON.parse(line))
    } catch (error) {
      this.onerror?.(error as Error)
    }
  }

  #cutOff(failure: string): void {
    this.failure ??= failure
    this.#line = []
    this.#input.destroy()
    void this.close()
  }

  /** Resolves once the system has taken the message. */
  async send(message: JSONRPCMessage): Promise<void> {
    const line = `${JSON.stringify(message)}\n`
    const release = this.#unread.take(line.length)
    if (!release) return this.#cutOff('was cut off for not reading its input')
    await new Promise((written) => this.#output.write(line, written))
    release()
  }

  async close(): Promise<void> {
    this.#input.destroy()
  }
}
