// The client behind one request, and how to ask it something in either revision of the protocol.
import { isDeepStrictEqual } from 'node:util'
import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  inputRequired,
  ProtocolError,
  ProtocolErrorCode,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server'
import { LONGEST_WAIT, unless } from '../../base/deadline.ts'
import type { JsonObject } from '../../base/json.ts'
import type { Ask } from './methods.ts'

/** A client, as far as it can be asked something. */
export interface Asker {
  readonly capabilities: ClientCapabilities
  readonly signal: AbortSignal
  ask(method: Ask, params: JsonObject, signal: AbortSignal): Promise<JsonObject>
}

export interface Caller extends Asker {
  /** The request that the client now waits on. */
  readonly request: ServerContext['mcpReq']
}

type Work = (caller: Caller) => Promise<unknown>

/** `subject` is the same when a request is sent again. */
export type Serve = (subject: unknown, context: ServerContext, work: Work) => Promise<unknown>

/** Through 2025, a server sends its own request. */
export const serveDirectly =
  (server: Server): Serve =>
  (_, { mcpReq }, work) =>
    work({
      capabilities: server.getClientCapabilities() ?? {},
      signal: mcpReq.signal,
      request: mcpReq,
      ask: (method, params, signal) =>
        mcpReq.send({ method, params } as never, { signal, timeout: LONGEST_WAIT }) as never,
    })

interface Question {
  readonly method: Ask
  readonly params: JsonObject
  readonly answer: (response: unknown) => void
}

/** Work that outlives a request: it stops at each question, and goes on when the client comes back with the answer. */
class Exchange implements Caller {
  readonly capabilities: ClientCapabilities
  readonly controller = new AbortController()
  readonly signal = this.controller.signal
  readonly subject: unknown
  readonly questions: Question[] = []
  readonly done: Promise<unknown>
  request: Caller['request']
  wake = (): void => {}

  constructor(subject: unknown, request: Caller['request'], work: Work) {
    this.subject = subject
    this.request = request
    this.capabilities = (request.envelope as Record<string, ClientCapabilities>)?.[CLIENT_CAPABILITIES_META_KEY] ?? {}
    this.done = work(this)
  }

  ask(method: Ask, params: JsonObject, signal: AbortSignal): Promise<JsonObject> {
    const answered = new Promise<JsonObject>((resolve, reject) => {
      const answer = (response: unknown): void =>
        response ? resolve(response as JsonObject) : reject(new Error('The client gave no answer.'))
      this.questions.push({ method, params, answer })
    })
    this.wake()
    return unless(signal, answered)
  }
}

const MOST_PAUSED = 1000

/** From 2026-07-28, a question is the result, and the client sends its request again. The state is a token for one use. */
export function serveInRounds(patience: number): Serve {
  const paused = new Map<string, Exchange>()
  const take = (token: string): Exchange | undefined => {
    const exchange = paused.get(token)
    paused.delete(token)
    return exchange
  }
  const drop = (token = ''): void => take(token)?.controller.abort()
  return async (subject, { mcpReq }, work) => {
    const token = mcpReq.requestState() as string | undefined
    if (token !== undefined && !isDeepStrictEqual(paused.get(token)?.subject, subject))
      throw new ProtocolError(
        ProtocolErrorCode.InvalidParams,
        'This requestState is used, expired or for another request. Send the request again without it.',
      )
    const exchange = token === undefined ? new Exchange(subject, mcpReq, work) : (take(token) as Exchange)
    exchange.request = mcpReq
    if (token !== undefined) exchange.questions.shift()?.answer(mcpReq.inputResponses?.answer)
    mcpReq.signal.addEventListener('abort', () => exchange.controller.abort())

    const asked = new Promise<void>((wake) => {
      exchange.wake = wake
      if (exchange.questions.length > 0) wake()
    })
    const finished = await Promise.race([exchange.done.then((result) => ({ result })), asked])
    if (finished) return finished.result
    const requestState = crypto.randomUUID()
    paused.set(requestState, exchange)
    if (paused.size > MOST_PAUSED) drop(paused.keys().next().value)
    setTimeout(drop, Math.min(patience, LONGEST_WAIT), requestState).unref()
    const { method, params } = exchange.questions[0] as Question
    return inputRequired({ inputRequests: { answer: { method, params } as never }, requestState })
  }
}
