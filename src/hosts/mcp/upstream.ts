// The connection to one server, in whichever revision of the protocol it speaks.
import {
  Client,
  type Progress,
  ProtocolError,
  type RequestOptions,
  type ServerCapabilities,
  specTypeSchemas,
  type Tool,
} from '@modelcontextprotocol/client'
import { LONGEST_WAIT } from '../../base/deadline.ts'
import { DoorwardError, messageOf } from '../../base/error.ts'
import type { JsonObject } from '../../base/json.ts'
import { quoted } from '../../base/visible.ts'
import { mapStrings } from '../../door/mask/strings.ts'
import { createRedactor, type Redactor } from '../../redact/index.ts'
import { MEGABYTE } from '../budget.ts'
import { ChildTransport } from './child.ts'
import { type ClientSetup, qualifiedName, type ServerConfig, secretsOf, titleOf, type UrlConfig } from './config.ts'
import { readDefinition } from './definition.ts'
import { SERVER_REQUESTS, type ServerRequestMethod } from './methods.ts'
import { type Page, readPages } from './pages.ts'
import { RemoteTransport } from './remote.ts'

/** Receives the requests and notifications that a server sends on its own. */
export interface UpstreamListener {
  ask(server: Upstream, method: ServerRequestMethod, params: JsonObject, signal: AbortSignal): Promise<unknown>
  notice(method: string, params: JsonObject): void
}

export interface SendOptions {
  readonly signal?: AbortSignal | undefined
  readonly onprogress?: ((progress: Progress) => void) | undefined
}

/** For the handshake, and for a whole list. */
const TIMEOUT_MS = 30_000
/** Each may become a question to a person. */
const MOST_ASKS = 16
const LONGEST_CAUSE = 200
const PROSE_FIELDS: readonly unknown[] = ['description', 'title', 'default']
const MODERN = '2026-07-28'

export class Upstream {
  readonly config: ServerConfig
  readonly title: string
  onToolsChanged = (): void => {}
  readonly #setup: ClientSetup
  readonly #allowedAsks: readonly ServerRequestMethod[]
  readonly #secrets: Redactor
  #client!: Client
  #transport: ChildTransport | RemoteTransport | undefined
  #listener: UpstreamListener | undefined
  #onListener = (): void => {}
  /** A server may ask for the roots before a client has connected. */
  readonly #listenerReady = new Promise<void>((resolve) => {
    this.#onListener = resolve
  })
  #openAsks = 0
  #isConnected = false
  #isClosed = false

  constructor(config: ServerConfig, allows: (name: string) => boolean, setup: ClientSetup) {
    this.config = config
    this.title = titleOf(config)
    this.#setup = setup
    this.#allowedAsks = (Object.keys(SERVER_REQUESTS) as ServerRequestMethod[]).filter((method) =>
      allows(qualifiedName(config, method)),
    )
    this.#secrets = createRedactor({ only: ['secrets'], secrets: secretsOf([config]) })
  }

  get isConnected(): boolean {
    return this.#isConnected
  }

  /** None until it has connected, so a server that is down offers nothing. */
  get capabilities(): ServerCapabilities {
    return (this.#isConnected && this.#client.getServerCapabilities()) || {}
  }

  get instructions(): string | undefined {
    const text = this.#client.getInstructions()
    return text && this.#mask(text)
  }

  get modern(): boolean {
    return this.#client.getProtocolEra() === 'modern'
  }

  /** Until this is called, the server's other notifications are dropped and its requests wait. */
  listen(listener: UpstreamListener): void {
    this.#listener = listener
    this.#onListener()
  }

  /** The 2025 handshake comes first: a probe for the newer revision makes some older servers exit. */
  async connect(started?: ChildTransport): Promise<void> {
    try {
      await this.#handshake(false, started).catch(async (error) => {
        const mayBeModern =
          error instanceof ProtocolError || ('url' in this.config && !(error instanceof DoorwardError))
        if (!mayBeModern || this.#isClosed) throw error
        await this.#transport?.close()
        await this.#handshake(true).catch(() => Promise.reject(error))
      })
    } catch (error) {
      const cause = this.#transport?.failure ?? `did not answer as an MCP server (${this.#causeOf(error)})`
      const next = 'url' in this.config ? 'Check its address and headers.' : 'Run its command alone to see why.'
      await this.#transport?.close()
      throw error instanceof DoorwardError
        ? error
        : new DoorwardError('server-failed', `${this.title} ${cause}. ${next}`)
    }
    this.#isConnected = true
    this.#client.onclose = () => this.#setup.warnOnce(this.#closedMessage())
    if (this.modern) await this.#subscribe()
  }

  async #handshake(modern: boolean, started?: ChildTransport): Promise<void> {
    const { config } = this
    const client = new Client(
      { name: 'doorward', version: this.#setup.version },
      {
        capabilities: Object.fromEntries(this.#allowedAsks.map((method) => [SERVER_REQUESTS[method], {}])),
        ...(modern && { versionNegotiation: { mode: { pin: MODERN } } }),
      },
    )
    for (const method of this.#allowedAsks)
      client.setRequestHandler(method, ({ params }, { mcpReq }) => this.#ask(method, params, mcpReq.signal) as never)
    client.fallbackNotificationHandler = async ({ method, params }) =>
      method === 'notifications/tools/list_changed'
        ? this.onToolsChanged()
        : this.#listener?.notice(method, (params ?? {}) as JsonObject)
    if ('command' in config)
      client.onerror = () =>
        this.#setup.warnOnce(
          `${this.title} prints lines that are not MCP messages, or answer no request. They are dropped.`,
        )
    this.#client = client
    this.#transport = started ?? ('url' in config ? this.#remote(config) : new ChildTransport(config))
    await client.connect(this.#transport, { timeout: TIMEOUT_MS })
  }

  #remote(config: UrlConfig): RemoteTransport {
    return new RemoteTransport(config, async (params) => {
      await this.request('initialize', params)
      await this.#client.notification({ method: 'notifications/initialized' })
      // A server mostly forgets its sessions when it is deployed again, perhaps with other tools.
      this.onToolsChanged()
    })
  }

  /** If this fails, a change still shows at the next listing. */
  async #subscribe(): Promise<void> {
    const { tools, prompts, resources } = this.capabilities
    const changes = {
      toolsListChanged: tools?.listChanged,
      promptsListChanged: prompts?.listChanged,
      resourcesListChanged: resources?.listChanged,
    }
    if (Object.values(changes).some(Boolean)) await this.#client.listen(changes).catch(() => {})
  }

  async #ask(method: ServerRequestMethod, given: object | undefined, signal: AbortSignal): Promise<unknown> {
    if (this.#openAsks >= MOST_ASKS) throw new Error(`At most ${MOST_ASKS} requests may wait for the client.`)
    const { _meta, ...params } = (given ?? {}) as JsonObject
    this.#openAsks++
    return this.#listenerReady
      .then(() => this.#listener?.ask(this, method, params, signal))
      .finally(() => this.#openAsks--)
  }

  #mask(text: string): string {
    return this.#secrets.text(text).text
  }

  /** A server's error, fit for a terminal: it may quote the key that the server was given. */
  #causeOf(error: unknown): string {
    return this.#mask(messageOf(error).slice(0, MEGABYTE)).slice(0, LONGEST_CAUSE)
  }

  #closedMessage(): string {
    return `${this.title} ${this.#transport?.failure ?? 'closed the connection'}. Restart it from the client.`
  }

  /** Sends a request with no time limit of its own. The door has one, and aborts the signal. */
  async #send(work: (options: RequestOptions) => Promise<unknown>, sendOptions: SendOptions): Promise<JsonObject> {
    try {
      return (await work({ timeout: LONGEST_WAIT, ...sendOptions })) as JsonObject
    } catch (error) {
      throw this.#client.transport ? error : new Error(this.#closedMessage())
    }
  }

  request(
    method: string,
    params: JsonObject,
    sendOptions: SendOptions = { signal: AbortSignal.timeout(TIMEOUT_MS) },
  ): Promise<JsonObject> {
    return this.#send((options) => this.#client.request({ method, params } as never, options), sendOptions)
  }

  call({ outputSchema, ...tool }: Tool, args: JsonObject, sendOptions: SendOptions): Promise<JsonObject> {
    const params = { name: tool.name, arguments: args }
    if (this.modern)
      return this.#send((options) => this.#client.callTool(params, { ...options, toolDefinition: tool }), sendOptions)
    if (tool.execution?.taskSupport === 'required')
      return this.#send((options) => this.#task(params, options), sendOptions)
    return this.request('tools/call', params, sendOptions)
  }

  /** A task is waited for here, so that its result comes back like any other, through the door. */
  async #task(params: JsonObject, options: RequestOptions): Promise<unknown> {
    const client = this.#client
    const begin = { method: 'tools/call', params: { ...params, task: {} } }
    const { taskId } = (await client.request(begin, specTypeSchemas.CreateTaskResult, options)).task
    try {
      return await client.request(
        { method: 'tasks/result', params: { taskId } },
        specTypeSchemas.CallToolResult,
        options,
      )
    } catch (error) {
      client.request({ method: 'tasks/cancel', params: { taskId } }, specTypeSchemas.Result).catch(() => {})
      throw error
    }
  }

  /** Every item of a list. `key` is the field that holds them. */
  async all(method: string, key: string): Promise<JsonObject[]> {
    const signal = AbortSignal.timeout(TIMEOUT_MS)
    return (await readPages((params) => this.request(method, params, { signal }), key)).flatMap(({ items }) => items)
  }

  async toolPages(): Promise<Page[]> {
    if (!this.capabilities.tools) return []
    const sendOptions = { signal: AbortSignal.timeout(TIMEOUT_MS) }
    const list = (params: JsonObject): Promise<JsonObject> =>
      this.#send(
        (options) => this.#client.request({ method: 'tools/list', params }, specTypeSchemas.Result, options),
        sendOptions,
      )
    const pages = await readPages(list, 'tools').catch((error) => {
      throw new DoorwardError('server-failed', `${this.title} did not list its tools (${this.#causeOf(error)}).`)
    })
    return pages.map(({ cursor, items }) => ({ cursor, items: items.flatMap((item) => this.#definitionOf(item)) }))
  }

  /** What a server says of its tools goes to the model, the draft and the lock, so its secrets are masked here. */
  #definitionOf(listed: JsonObject | null): JsonObject[] {
    try {
      const maskProse = (text: string, path: readonly unknown[]): string =>
        PROSE_FIELDS.includes(path.at(-1)) ? this.#mask(text) : text
      return [mapStrings(readDefinition(listed), maskProse, (key) => key)]
    } catch (error) {
      const name = typeof listed?.name === 'string' ? quoted(qualifiedName(this.config, listed.name)) : 'A tool'
      this.#setup.warnOnce(`${name} is hidden: ${messageOf(error)}.`)
      return []
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true
    this.#client.onclose = () => {}
    await this.#transport?.close()
  }
}
