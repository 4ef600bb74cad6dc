// The server that a client sees. It only translates: each request becomes a call on the session.
import {
  type Progress,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerCapabilities,
} from '@modelcontextprotocol/server'
import type { Json, JsonObject } from '../../base/json.ts'
import { Budget, MEGABYTE, sizeOf } from '../budget.ts'
import { type Asker, askingDirectly, type McpCaller, type Serve, serveDirectly, serveInRounds } from './caller.ts'
import { qualifiedName } from './config.ts'
import { LISTS, type List, listScreened, listTools, ownerOfName, ownerOfUri, serversOffering } from './lists.ts'
import {
  CLIENT_REQUESTS,
  type ClientRequestMethod,
  isReserved,
  SERVER_REQUESTS,
  type ServerRequestMethod,
} from './methods.ts'
import { fromDoor, maskingBreaks } from './results.ts'
import { type Forward, type ProxySession, protocolError } from './session.ts'
import type { Upstream, UpstreamListener } from './upstream.ts'

/** A result as the model may read it, and as it was. */
interface RelayedResult {
  readonly masked: JsonObject
  readonly real: JsonObject
}

const NO_LONGER_FITS =
  'The tool ran, but its result no longer fits its output schema once masked. The masked text follows.'
const BUSY = 'Nothing ran: too many requests are under way. Try again when some have ended.'

const text = (text: string): JsonObject => ({ type: 'text', text })
const failure = (message: string, ...more: Json[]): JsonObject => ({ isError: true, content: [text(message), ...more] })

function capabilitiesOf(session: ProxySession, modern: boolean): ServerCapabilities {
  const has = (method: ClientRequestMethod): boolean => serversOffering(session, method).length > 0
  const subscribe =
    !modern &&
    serversOffering(session, 'resources/subscribe').some(
      (server) => !server.modern && server.capabilities.resources?.subscribe,
    )
  return {
    tools: { listChanged: true },
    ...(has('resources/read') && { resources: { listChanged: true, subscribe } }),
    ...(has('prompts/get') && { prompts: { listChanged: true } }),
    ...(has('completion/complete') && { completions: {} }),
    ...(!modern && session.catalog.servers.some(({ capabilities }) => capabilities.logging) && { logging: {} }),
  }
}

export class ProxyServer implements UpstreamListener {
  readonly server: Server
  readonly #session: ProxySession
  readonly #modern: boolean
  readonly #serve: Serve
  /**
   * The client's requests that are under way at each server. When a server asks the client something, that is taken to
   * belong to the latest.
   */
  readonly #callers: ReadonlyMap<Upstream | undefined, Set<McpCaller>>
  readonly #requestBudget = new Budget(32 * MEGABYTE)
  readonly #noticeBudget = new Budget(4 * MEGABYTE)
  /** Notices take time to screen, and must keep their order and arrive before the result. */
  #notices: Promise<unknown> = Promise.resolve()

  constructor(session: ProxySession, modern: boolean) {
    const { catalog, options } = session
    const capabilities = capabilitiesOf(session, modern)
    this.server = new Server(
      { name: 'doorward', version: options.version },
      { capabilities, instructions: catalog.instructions },
    )
    this.#session = session
    this.#modern = modern
    this.#serve = modern ? serveInRounds(options.policy.approvals.expire) : serveDirectly(this.server)
    this.#callers = new Map(catalog.servers.map((server) => [server, new Set()]))
    session.onToolsChanged = () => void this.server.sendToolListChanged().catch(() => {})
    this.#handleAll(capabilities)
    const listen = (): void => {
      for (const server of catalog.servers) server.listen(this)
    }
    if (modern) listen()
    else this.server.oninitialized = listen
  }

  #handleAll({ resources, prompts, completions, logging }: ServerCapabilities): void {
    const session = this.#session
    const served: Record<ClientRequestMethod, unknown> = {
      'resources/read': resources,
      'resources/subscribe': resources?.subscribe,
      'resources/unsubscribe': resources?.subscribe,
      'prompts/get': prompts,
      'completion/complete': completions,
    }
    this.#handle('tools/list', (params) => listTools(session, params))
    this.#handle('tools/call', (params, caller) => this.#callTool(params, caller))
    for (const method of Object.keys(LISTS) as List[])
      if (served[LISTS[method][1]]) this.#handle(method, (params) => listScreened(session, method, params))
    for (const method of Object.keys(CLIENT_REQUESTS) as ClientRequestMethod[])
      if (served[method]) this.#handle(method, (params, caller) => this.#request(method, params, caller))
    if (logging) this.#handle('logging/setLevel', (params) => this.#setLevel(params))
  }

  #handle(method: string, work: (params: JsonObject, caller: McpCaller) => Promise<unknown>): void {
    this.server.setRequestHandler(method as 'tools/call', (request, { mcpReq }) => {
      const { _meta, task, ...params } = (request.params ?? {}) as JsonObject
      return this.#serve([method, params], mcpReq, async (caller) => {
        const release = this.#requestBudget.take(sizeOf(request))
        if (!release) throw protocolError(BUSY)
        return work(params, caller).finally(release)
      }) as never
    })
  }

  /**
   * Queues a notification. `params` count against the memory budget while it waits, and it is dropped if they do not
   * fit.
   */
  #notify(params: unknown, send: () => Promise<unknown>): void {
    const release = this.#noticeBudget.take(sizeOf(params))
    if (release) this.#notices = this.#notices.then(send).then(release, release)
  }

  async #setLevel(params: JsonObject): Promise<JsonObject> {
    const servers = this.#session.catalog.servers.filter(({ capabilities }) => capabilities.logging)
    await Promise.allSettled(servers.map((server) => server.request('logging/setLevel', params)))
    return {}
  }

  #onProgress(caller: McpCaller, { progress, total, message }: Progress): void {
    this.#notify(message, async () => {
      const said = message === undefined ? {} : await this.#session.screen({ message }).catch(() => ({}))
      const params = { progressToken: caller.request._meta?.progressToken, progress, total, ...said }
      await caller.request.notify({ method: 'notifications/progress', params })
    })
  }

  /** Gives the result, or what to say instead. An error of the server's keeps its code. */
  async #run(
    server: Upstream | undefined,
    tool: string,
    args: Json,
    caller: McpCaller,
  ): Promise<RelayedResult | string> {
    let thrown: unknown
    const wantsProgress = caller.request._meta?.progressToken !== undefined
    const extra = {
      onprogress: wantsProgress ? (progress: Progress) => this.#onProgress(caller, progress) : undefined,
      onerror: (error: unknown) => (thrown = error),
    }
    const callers = this.#callers.get(server)?.add(caller)
    const outcome = await this.#session.run(tool, args, extra, caller).finally(() => callers?.delete(caller))
    await this.#notices
    if (outcome.status === 'ran' && outcome.masked !== undefined) {
      const masked = fromDoor(outcome.masked, outcome.result) as JsonObject
      // The first line for the model says what a person changed.
      if (outcome.reasons.some(({ code }) => code === 'edited') && Array.isArray(masked.content))
        masked.content.unshift(text(outcome.forModel.split('\n', 1).join('')))
      return { masked, real: outcome.result as JsonObject }
    }
    if (thrown instanceof ProtocolError) throw protocolError(outcome.error ?? outcome.forModel, thrown.code)
    return this.#session.explain(outcome)
  }

  async #callTool({ name, arguments: args = {} }: JsonObject, caller: McpCaller): Promise<JsonObject> {
    const [server, own] = ownerOfName(this.#session, String(name))
    const tool = server ? qualifiedName(server.config, own) : own
    const schema = this.#session.catalog.offers.get(tool)?.definition.outputSchema as JsonObject | undefined
    // A reserved request is no tool. Under a name that no policy can list, the door refuses and records the try.
    const ran = await this.#run(server, server && !isReserved(own) ? tool : `tool ${tool}`, args, caller)
    if (typeof ran === 'string') return failure(ran)
    const { content, structuredContent = null } = ran.masked
    if (schema && maskingBreaks(schema, structuredContent, ran.real.structuredContent ?? null))
      return failure(NO_LONGER_FITS, ...(content as Json[]), text(JSON.stringify(structuredContent)))
    return this.server.projectCallToolResult(ran.masked as never, schema) as JsonObject
  }

  async #request(method: ClientRequestMethod, params: JsonObject, caller: McpCaller): Promise<JsonObject> {
    const subject = (params.ref ?? params) as JsonObject
    const [server, name] =
      'uri' in subject
        ? [await ownerOfUri(this.#session, String(subject.uri))]
        : ownerOfName(this.#session, String(subject.name))
    if (!server) throw protocolError('No server lists that, or more than one does.', ProtocolErrorCode.InvalidParams)
    const own = name === undefined ? subject : { ...subject, name }
    const args = params.ref ? { ...params, ref: own } : own
    const ran = await this.#run(server, qualifiedName(server.config, method), args, caller)
    if (typeof ran === 'string') throw protocolError(ran)
    return ran.masked
  }

  /** From 2026-07-28, a client can be asked only during a request of its own. */
  #askerFor(server: Upstream, signal: AbortSignal): Asker | undefined {
    if (!this.#modern) return askingDirectly(this.server, signal)
    const latest = [...(this.#callers.get(server) ?? [])].at(-1)
    return latest && { ...latest, signal }
  }

  /** A server's request to the client. */
  async ask(server: Upstream, method: ServerRequestMethod, params: JsonObject, signal: AbortSignal): Promise<Json> {
    const client = this.#askerFor(server, signal)
    if (!client?.capabilities[SERVER_REQUESTS[method]])
      throw protocolError(`The client does not take ${method}.`, ProtocolErrorCode.MethodNotFound)
    // The conversation and its tools are not the server's to use.
    const { includeContext, tools, toolChoice, task, ...args } = params
    const forward: Forward = (screened, until) => client.ask(method, screened, until)
    const outcome = await this.#session.run(qualifiedName(server.config, method), args, forward, client)
    if (outcome.status !== 'ran' || outcome.masked === undefined) throw protocolError(outcome.forModel)
    // What a person typed into a form is meant for the server. What a model wrote may hold anything.
    return method === 'sampling/createMessage' ? fromDoor(outcome.masked, outcome.result) : outcome.result
  }

  /** A server's notification. Any that is not known here is dropped. */
  notice(method: string, { _meta, ...params }: JsonObject): void {
    if (/^notifications\/(?:prompts|resources)\/list_changed$/.test(method))
      this.#notify(params, () => this.server.notification({ method }))
    else if (method === 'notifications/message' || method === 'notifications/resources/updated')
      this.#notify(params, async () => this.server.notification({ method, params: await this.#session.screen(params) }))
  }
}
