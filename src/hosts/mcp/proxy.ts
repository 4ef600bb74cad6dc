// The server that a client sees. It only translates: each request becomes a call on the gateway.
import {
  type Progress,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerCapabilities,
  UriTemplate,
} from '@modelcontextprotocol/server'
import { LONGEST_WAIT } from '../../base/deadline.ts'
import type { Json, JsonObject } from '../../base/json.ts'
import { type Caller, type Serve, serveDirectly, serveInRounds } from './caller.ts'
import type { Offer } from './catalog.ts'
import { type Gateway, refusal } from './gateway.ts'
import { ASKS, type Ask, isReserved, type Relayed } from './methods.ts'
import { breaks, fromDoor, loosened } from './results.ts'
import { qualified, type Upstream } from './upstream.ts'

/** Model providers refuse a slash in a tool's name. */
const JOIN = '__'
const LISTS = {
  'resources/list': ['resources', 'resources/read'],
  'resources/templates/list': ['resourceTemplates', 'resources/read'],
  'prompts/list': ['prompts', 'prompts/get'],
} as const
const UNFIT = 'The tool ran, but its result no longer fits its output schema once masked. The masked text follows.'

const shown = ({ config }: Upstream, own: string): string => (config.name ? config.name + JOIN + own : own)
const failure = (text: string, ...more: Json[]): JsonObject => ({
  isError: true,
  content: [{ type: 'text', text }, ...more],
})
const invalid = (message: string): ProtocolError => refusal(message, ProtocolErrorCode.InvalidParams)

export class ProxyServer {
  readonly server: Server
  readonly #gateway: Gateway
  readonly #servers: readonly Upstream[]
  readonly #modern: boolean
  readonly #serve: Serve
  /** The requests under way at each server: a question of its own belongs to the latest. */
  readonly #callers = new Map<Upstream, Set<Caller>>()
  /** Notices take time to screen, and must keep their order and arrive before the result. */
  #notices: Promise<unknown> = Promise.resolve()

  constructor(gateway: Gateway, version: string, modern: boolean) {
    this.#gateway = gateway
    this.#servers = gateway.catalog.servers
    this.#modern = modern
    for (const server of this.#servers) this.#callers.set(server, new Set())
    const capabilities = this.#capabilities()
    this.server = new Server(
      { name: 'doorward', version },
      { capabilities, instructions: gateway.catalog.instructions },
    )
    this.#serve = modern ? serveInRounds(gateway.options.policy.approvals.expire) : serveDirectly(this.server)
    gateway.onToolsChanged = () => this.#notify(() => this.server.sendToolListChanged())

    const { resources, prompts, completions, logging } = capabilities
    this.#handle('tools/list', (params) => this.#listTools(params))
    this.#handle('tools/call', (params, caller) => this.#callTool(params, caller))
    for (const method of Object.keys(LISTS) as (keyof typeof LISTS)[])
      if (method === 'prompts/list' ? prompts : resources) this.#handle(method, (params) => this.#list(method, params))
    const relay = (method: Relayed): void =>
      this.#handle(method, (params, caller) => this.#request(method, params, caller))
    if (resources) relay('resources/read')
    if (resources?.subscribe)
      for (const method of ['resources/subscribe', 'resources/unsubscribe'] as const) relay(method)
    if (prompts) relay('prompts/get')
    if (completions) relay('completion/complete')
    if (logging)
      this.#handle('logging/setLevel', async (params) => {
        const logs = this.#servers.filter(({ capabilities }) => capabilities.logging)
        await Promise.allSettled(logs.map((server) => server.request('logging/setLevel', params)))
        return {}
      })
  }

  /** The servers that have a capability, and whose use of it the policy lists. */
  #offering(method: Relayed): Upstream[] {
    const capability =
      method === 'completion/complete' ? 'completions' : (method.split('/')[0] as 'resources' | 'prompts')
    return this.#servers.filter((server) => server.capabilities[capability] && this.#gateway.allows(server, method))
  }

  #capabilities(): ServerCapabilities {
    const has = (method: Relayed): boolean => this.#offering(method).length > 0
    const subscribe =
      !this.#modern &&
      this.#offering('resources/subscribe').some((server) => !server.modern && server.capabilities.resources?.subscribe)
    return {
      tools: { listChanged: true },
      ...(has('resources/read') && { resources: { listChanged: true, subscribe } }),
      ...(has('prompts/get') && { prompts: { listChanged: true } }),
      ...(has('completion/complete') && { completions: {} }),
      ...(!this.#modern && this.#servers.some(({ capabilities }) => capabilities.logging) && { logging: {} }),
    }
  }

  #handle(method: string, work: (params: JsonObject, caller: Caller) => Promise<unknown>): void {
    this.server.setRequestHandler(method as 'tools/call', (request, context) => {
      const { _meta, task, ...params } = (request.params ?? {}) as JsonObject
      return this.#serve([method, params], context, (caller) => work(params, caller)) as never
    })
  }

  #notify(send: () => Promise<unknown>): void {
    this.#notices = this.#notices.then(send).catch(() => {})
  }

  #definitionOf({ name, server, definition }: Offer): JsonObject {
    const { execution, outputSchema, description, ...rest } = definition
    return {
      ...rest,
      name: shown(server, definition.name),
      description: this.#gateway.options.policy.tool(name)?.description ?? description,
      ...(outputSchema && { outputSchema: loosened(outputSchema) }),
    } as JsonObject
  }

  /** One server's pages and cursors pass as they are. Several servers' lists become one page. */
  async #listTools({ cursor }: JsonObject): Promise<JsonObject> {
    const { catalog } = this.#gateway
    if (cursor === undefined) await this.#gateway.refresh()
    const [only, ...others] = this.#servers as [Upstream]
    const cursors = others.length > 0 ? [undefined] : catalog.cursors(only)
    const place = cursors.indexOf(cursor as string | undefined)
    if (place < 0) throw invalid('There is no such cursor. List the tools again from the start.')
    const offers = [...catalog.offers.values()].filter((offer) => others.length > 0 || offer.cursor === cursor)
    const nextCursor = cursors[place + 1]
    return { tools: offers.map((offer) => this.#definitionOf(offer)), ...(nextCursor !== undefined && { nextCursor }) }
  }

  async #list(method: keyof typeof LISTS, params: JsonObject): Promise<JsonObject> {
    const [key, guard] = LISTS[method]
    const servers = this.#offering(guard)
    const list = async (server: Upstream): Promise<JsonObject[]> =>
      (await server.all(method, key).catch(() => [])).map((item) =>
        key === 'prompts' ? { ...item, name: shown(server, item.name as string) } : item,
      )
    const [only] = servers
    const page =
      only && !only.config.name
        ? await only.request(method, params).catch((error) => this.#rethrow(error))
        : { [key]: (await Promise.all(servers.map(list))).flat() }
    const { nextCursor } = page
    // One entry that the door refuses is left out, and the rest stay.
    const screened = await Promise.allSettled((page[key] as JsonObject[]).map((item) => this.#gateway.screen(item)))
    const items = screened.flatMap((item) => (item.status === 'fulfilled' ? item.value : []))
    return { [key]: items, ...(nextCursor !== undefined && { nextCursor }) }
  }

  async #rethrow(error: unknown): Promise<never> {
    const { message } = await this.#gateway.screen({ message: (error as Error).message })
    throw refusal(String(message), error instanceof ProtocolError ? error.code : ProtocolErrorCode.InternalError)
  }

  /** The server of a tool or a prompt, and its own name for it. */
  #named(name: string): [Upstream | undefined, string] {
    const server = this.#servers.find((one) => name.startsWith(shown(one, '')))
    return [server, server ? name.slice(shown(server, '').length) : name]
  }

  /** A URI does not say whose it is, so among several servers exactly one must list it. */
  async #ownerOf(uri: string): Promise<Upstream | undefined> {
    const servers = this.#offering('resources/read')
    if (servers.length < 2) return servers[0]
    const claims = async (server: Upstream): Promise<boolean> =>
      (await server.all('resources/list', 'resources')).some((listed) => listed.uri === uri) ||
      (await server.all('resources/templates/list', 'resourceTemplates')).some(
        ({ uriTemplate }) => uriTemplate === uri || new UriTemplate(String(uriTemplate)).match(uri),
      )
    const claimed = await Promise.all(servers.map((server) => claims(server).catch(() => false)))
    const owners = servers.filter((_, i) => claimed[i])
    return owners.length === 1 ? owners[0] : undefined
  }

  /** Gives the masked result and the real one, or what to say instead. An error of the server's keeps its code. */
  async #run(
    server: Upstream | undefined,
    tool: string,
    args: Json,
    caller: Caller,
  ): Promise<{ masked: JsonObject; real: JsonObject } | string> {
    const progressToken = caller.request._meta?.progressToken
    const onprogress = ({ progress, total, message }: Progress): void =>
      this.#notify(async () => {
        const said = message === undefined ? {} : await this.#gateway.screen({ message }).catch(() => ({}))
        const params = { progressToken: caller.request._meta?.progressToken, progress, total, ...said }
        await caller.request.notify({ method: 'notifications/progress', params })
      })
    let thrown: unknown
    const extra = {
      onprogress: progressToken === undefined ? undefined : onprogress,
      onerror: (error: unknown) => (thrown = error),
    }
    const callers = server && this.#callers.get(server)
    callers?.add(caller)
    const outcome = await this.#gateway.run(tool, args, extra, caller).finally(() => callers?.delete(caller))
    await this.#notices
    if (outcome.status === 'ran' && outcome.masked !== undefined) {
      const masked = fromDoor(outcome.masked, outcome.result) as JsonObject
      // The first line for the model says what a person changed.
      if (outcome.reasons.some(({ code }) => code === 'edited') && Array.isArray(masked.content))
        masked.content.unshift({ type: 'text', text: outcome.forModel.split('\n', 1).join('') })
      return { masked, real: outcome.result as JsonObject }
    }
    if (thrown instanceof ProtocolError) throw refusal(outcome.error ?? outcome.forModel, thrown.code)
    return this.#gateway.explain(outcome)
  }

  async #callTool({ name, arguments: args = {} }: JsonObject, caller: Caller): Promise<JsonObject> {
    const [server, own] = this.#named(String(name))
    const tool = server ? qualified(server.config, own) : own
    const offer = this.#gateway.catalog.offers.get(tool)
    // A reserved request is no tool. Under a name that no policy can list, the door refuses and records the try.
    const told = await this.#run(server, server && !isReserved(own) ? tool : `tool ${tool}`, args, caller)
    if (typeof told === 'string') return failure(told)
    const { masked, real } = told
    const schema = offer?.definition.outputSchema as JsonObject | undefined
    if (schema && breaks(schema, masked.structuredContent ?? null, real.structuredContent ?? null))
      return failure(UNFIT, ...(masked.content as Json[]), {
        type: 'text',
        text: JSON.stringify(masked.structuredContent),
      })
    return this.server.projectCallToolResult(masked as never, schema) as JsonObject
  }

  async #request(method: Relayed, params: JsonObject, caller: Caller): Promise<JsonObject> {
    const subject = (params.ref ?? params) as JsonObject
    const [server, name] =
      'uri' in subject ? [await this.#ownerOf(String(subject.uri))] : this.#named(String(subject.name))
    if (!server) throw invalid('No server lists that, or more than one does.')
    const own = name === undefined ? subject : { ...subject, name }
    const told = await this.#run(
      server,
      qualified(server.config, method),
      params.ref ? { ...params, ref: own } : own,
      caller,
    )
    if (typeof told === 'string') throw refusal(told)
    return told.masked
  }

  /** A server's request to the client. */
  async ask(server: Upstream, method: Ask, params: JsonObject, signal: AbortSignal): Promise<Json> {
    const during = [...(this.#callers.get(server) ?? [])].at(-1)
    const capabilities = during?.capabilities ?? (this.#modern ? {} : (this.server.getClientCapabilities() ?? {}))
    if (!capabilities[ASKS[method]])
      throw refusal(`The client does not take ${method}.`, ProtocolErrorCode.MethodNotFound)
    const ask: Caller['ask'] = (asked, given, until) =>
      during && this.#modern
        ? during.ask(asked, given, until)
        : (this.server.request({ method: asked, params: given } as never, {
            signal: until,
            timeout: LONGEST_WAIT,
          }) as never)
    // The conversation and its tools are not the server's to use.
    const { includeContext, tools, toolChoice, task, ...args } = params
    const forward = (screened: JsonObject, until: AbortSignal): Promise<JsonObject> => ask(method, screened, until)
    const outcome = await this.#gateway.run(
      qualified(server.config, method),
      args,
      { forward },
      { capabilities, signal, ask },
    )
    if (outcome.status !== 'ran' || outcome.masked === undefined) throw refusal(outcome.forModel)
    // What a person typed into a form is meant for the server. What a model wrote may hold anything.
    return method === 'sampling/createMessage' ? fromDoor(outcome.masked, outcome.result) : outcome.result
  }

  /** A server's notification. Any that is not known here is dropped. */
  notice(method: string, { _meta, ...params }: JsonObject): void {
    if (method === 'notifications/tools/list_changed') this.#gateway.recheck()
    else if (/^notifications\/(?:prompts|resources)\/list_changed$/.test(method))
      this.#notify(() => this.server.notification({ method }))
    else if (method === 'notifications/message' || method === 'notifications/resources/updated')
      this.#notify(async () => this.server.notification({ method, params: await this.#gateway.screen(params) }))
  }
}
