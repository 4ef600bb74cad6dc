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
import { LONGEST_WAIT, untilAborted } from '../../base/deadline.ts'
import type { JsonObject } from '../../base/json.ts'
import { inSteps, WaitingByToken, type WorkStep } from '../steps.ts'
import type { ServerRequestMethod } from './methods.ts'

type McpRequest = ServerContext['mcpReq']

/** A client, as far as it can be asked something. */
export interface Asker {
  readonly capabilities: ClientCapabilities
  readonly signal: AbortSignal
  ask(method: ServerRequestMethod, params: JsonObject, signal: AbortSignal): Promise<JsonObject>
}

export interface McpCaller extends Asker {
  /** The request that the client now waits on. */
  readonly request: McpRequest
}

type Work = (caller: McpCaller) => Promise<unknown>

/** `subject` is the same when a request is sent again. */
export type Serve = (subject: unknown, request: McpRequest, work: Work) => Promise<unknown>

/** In the protocol's revisions up to 2025, a server asks the client by sending it a request. */
export const askingDirectly = (server: Server, signal: AbortSignal): Asker => ({
  capabilities: server.getClientCapabilities() ?? {},
  signal,
  ask: (method, params, until) =>
    server.request({ method, params } as never, { signal: until, timeout: LONGEST_WAIT }) as never,
})

export const serveDirectly =
  (server: Server): Serve =>
  (_, request, work) =>
    work({ ...askingDirectly(server, request.signal), request })

type RequestToClient = { readonly method: ServerRequestMethod; readonly params: JsonObject }
type Round = WorkStep<RequestToClient, JsonObject, unknown>

/** One request, over all the times that it is sent. */
interface PendingRequest {
  readonly subject: unknown
  readonly controller: AbortController
  request: McpRequest
}

const STALE = 'This requestState is used, expired or for another request. Send the request again without it.'

function begin(pending: PendingRequest, work: Work): Promise<Round> {
  const envelope = pending.request.envelope as Record<string, ClientCapabilities> | undefined
  return inSteps((ask) =>
    work({
      capabilities: envelope?.[CLIENT_CAPABILITIES_META_KEY] ?? {},
      signal: pending.controller.signal,
      get request() {
        return pending.request
      },
      ask: (method, params, signal) => untilAborted(signal, ask({ method, params })),
    }),
  )
}

/**
 * From the revision 2026-07-28 on, a server returns its question as the result, and the client sends the request again
 * with the answer. The `requestState` that links the two is a token that works once.
 */
export function serveInRounds(timeout: number): Serve {
  const paused = new WaitingByToken<{
    pending: PendingRequest
    answer: (reply: JsonObject | Error) => Promise<Round>
  }>()

  async function follow(pending: PendingRequest, coming: Promise<Round>): Promise<unknown> {
    const abort = (): void => pending.controller.abort()
    pending.request.signal.addEventListener('abort', abort)
    const step = await coming
    if ('result' in step) return step.result
    const requestState = paused.keep({ pending, answer: step.answer }, timeout, abort)
    return inputRequired({ inputRequests: { answer: step.question as never }, requestState })
  }

  return async (subject, request, work) => {
    const token = request.requestState() as string | undefined
    if (token === undefined) {
      const pending = { subject, request, controller: new AbortController() }
      return follow(pending, begin(pending, work))
    }
    const kept = paused.take(token, ({ pending }) => isDeepStrictEqual(pending.subject, subject))
    if (!kept) throw new ProtocolError(ProtocolErrorCode.InvalidParams, STALE)
    kept.pending.request = request
    const reply = request.inputResponses?.answer as JsonObject | undefined
    return follow(kept.pending, kept.answer(reply || new Error('The client gave no answer.')))
  }
}
