// The connection to one server, in whichever revision of the protocol it speaks.
import {
  Client,
  type Progress,
  ProtocolError,
  type RequestOptions,
  type ServerCapabilities,
  StreamableHTTPClientTransport,
  specTypeSchemas,
  type Tool,
} from '@modelcontextprotocol/client'
import { LONGEST_WAIT } from '../../base/deadline.ts'
import { DoorwardError, messageOf } from '../../base/error.ts'
import type { JsonObject } from '../../base/json.ts'
import { quoted } from '../../base/visible.ts'
import { mapStrings, type Path } from '../../door/mask/strings.ts'
import { createRedactor, type Redactor } from '../../text/redact/index.ts'
import { Child, type Launch } from './child.ts'
import { ASKS, type Ask } from './methods.ts'
import { secretsOf } from './secrets.ts'

/** A server has a name if it is one of several. */
export type ServerConfig = { readonly name?: string | undefined } & (
  | Launch
  | { readonly url: string; readonly headers: Readonly<Record<string, string>> }
)

export interface Setup {
  readonly version: string
  readonly warn: (message: string) => void
}

export interface Sending {
  readonly signal?: AbortSignal | undefined
  readonly onprogress?: ((progress: Progress) => void) | undefined
}

export interface Page {
  readonly cursor: string | undefined
  readonly items: readonly JsonObject[]
}

const START_MS = 30_000
const MOST_PAGES = 1000
const PROSE: readonly unknown[] = ['description', 'title', 'default']
const MODERN = '2026-07-28'

export const qualified = ({ name }: Pick<ServerConfig, 'name'>, own: string): string => (name ? `${name}/${own}` : own)

export class Upstream {
  readonly config: ServerConfig
  /** Set by whoever stands between this server and a client. */
  onAsk: (method: Ask, params: JsonObject, signal: AbortSignal) => Promise<unknown> = async () => {
    throw new Error('There is no client to ask.')
  }
  onNotice: (method: string, params: JsonObject) => void = () => {}
  readonly #setup: Setup
  readonly #asks: readonly Ask[]
  readonly #secrets: Redactor
  #client!: Client
  #child: Child | undefined
  #closing = false

  /** `asks` is what the server may ask of a client. */
  constructor(config: ServerConfig, asks: readonly Ask[], setup: Setup) {
    this.config = config
    this.#asks = asks
    this.#setup = setup
    this.#secrets = createRedactor({ only: ['secrets'], secrets: secretsOf([config]) })
  }

  get title(): string {
    return this.config.name ? `The server ${quoted(this.config.name)}` : 'The server'
  }

  get capabilities(): ServerCapabilities {
    return this.#client.getServerCapabilities() ?? {}
  }

  get instructions(): string | undefined {
    const text = this.#client.getInstructions()
    return text && this.#secrets.text(text).text
  }

  get modern(): boolean {
    return this.#client.getProtocolEra() === 'modern'
  }

  /** The 2025 handshake comes first: a probe for the newer revision makes some older servers exit. */
  async connect(): Promise<void> {
    try {
      await this.#connect(false).catch(async (error) => {
        if (!(error instanceof ProtocolError) && !('url' in this.config)) throw error
        await this.#client.close()
        await this.#connect(true).catch(() => Promise.reject(error))
      })
    } catch (error) {
      const cause = this.#child?.ending ?? `did not answer as an MCP server (${messageOf(error).slice(0, 200)})`
      await this.close()
      const next = 'url' in this.config ? 'Check its address and headers.' : 'Run its command alone to see why.'
      throw new DoorwardError('server-failed', `${this.title} ${cause}. ${next}`)
    }
    this.#client.onclose = () => this.#closing || this.#setup.warn(this.#gone())
    if (!this.modern) return
    const { tools, prompts, resources } = this.capabilities
    const changes = {
      toolsListChanged: tools?.listChanged,
      promptsListChanged: prompts?.listChanged,
      resourcesListChanged: resources?.listChanged,
    }
    // Without it, a change still shows at the next listing.
    if (Object.values(changes).some(Boolean)) await this.#client.listen(changes).catch(() => {})
  }

  async #connect(modern: boolean): Promise<void> {
    const { config } = this
    const client = new Client(
      { name: 'doorward', version: this.#setup.version },
      {
        capabilities: Object.fromEntries(this.#asks.map((method) => [ASKS[method], {}])),
        ...(modern && { versionNegotiation: { mode: { pin: MODERN } } }),
      },
    )
    for (const method of this.#asks)
      client.setRequestHandler(method, ({ params }, { mcpReq }) => {
        const { _meta, ...rest } = params ?? {}
        return this.onAsk(method, rest as JsonObject, mcpReq.signal) as never
      })
    client.fallbackNotificationHandler = async ({ method, params }) =>
      this.onNotice(method, (params ?? {}) as JsonObject)
    this.#client = client
    let warned = false
    const onJunk = (): void => {
      if (!warned) this.#setup.warn(`${this.title} prints lines that are not MCP messages. They are dropped.`)
      warned = true
    }
    const transport =
      'url' in config
        ? new StreamableHTTPClientTransport(new URL(config.url), { requestInit: { headers: config.headers } })
        : new Child(config, onJunk)
    this.#child = transport instanceof Child ? transport : undefined
    await client.connect(transport, { timeout: START_MS })
  }

  #gone(): string {
    return `${this.title} ${this.#child?.ending ?? 'closed the connection'}. Restart it from the client.`
  }

  /** The door keeps the time, and aborts the signal. */
  async #send(work: (options: RequestOptions) => Promise<unknown>, sending: Sending): Promise<JsonObject> {
    try {
      return (await work({ timeout: LONGEST_WAIT, ...sending })) as JsonObject
    } catch (error) {
      throw this.#client.transport ? error : new Error(this.#gone())
    }
  }

  request(
    method: string,
    params: JsonObject,
    sending: Sending = { signal: AbortSignal.timeout(START_MS) },
  ): Promise<JsonObject> {
    return this.#send((options) => this.#client.request({ method, params } as never, options), sending)
  }

  /** A task is waited for here, so that its result comes back like any other, through the door. */
  call({ outputSchema, ...tool }: Tool, args: JsonObject, sending: Sending): Promise<JsonObject> {
    const client = this.#client
    const params = { name: tool.name, arguments: args }
    return this.#send(async (options) => {
      if (this.modern) return client.callTool(params, { ...options, toolDefinition: tool })
      if (tool.execution?.taskSupport !== 'required') return client.request({ method: 'tools/call', params }, options)
      const begin = { method: 'tools/call', params: { ...params, task: {} } }
      const { taskId } = (await client.request(begin, specTypeSchemas.CreateTaskResult, options)).task
      const about = (method: string) => ({ method, params: { taskId } })
      return client.request(about('tasks/result'), specTypeSchemas.CallToolResult, options).catch((error) => {
        client.request(about('tasks/cancel'), specTypeSchemas.Result).catch(() => {})
        throw error
      })
    }, sending)
  }

  /** What a server says of its tools goes to the model, the draft and the lock, and may quote its own settings. */
  #withoutSecrets(tool: JsonObject): JsonObject {
    const mask = (text: string, path: Path): string =>
      PROSE.includes(path.at(-1)) ? this.#secrets.text(text).text : text
    return mapStrings(tool, mask, (key) => key)
  }

  /** Every page of a list. */
  async pages(method: string, key: string): Promise<Page[]> {
    const pages: Page[] = []
    let cursor: string | undefined
    do {
      const result = await this.request(method, cursor === undefined ? {} : { cursor })
      const items = result[key] as JsonObject[]
      pages.push({ cursor, items: key === 'tools' ? items.map((tool) => this.#withoutSecrets(tool)) : items })
      cursor = (result.nextCursor as string) || undefined
      if (pages.length > MOST_PAGES) throw new Error(`${this.title} lists more than ${MOST_PAGES} pages.`)
    } while (cursor !== undefined && !pages.some((page) => page.cursor === cursor))
    return pages
  }

  async all(method: string, key: string): Promise<JsonObject[]> {
    return (await this.pages(method, key)).flatMap(({ items }) => items)
  }

  async close(): Promise<void> {
    this.#closing = true
    const transport = this.#client?.transport
    if (transport instanceof StreamableHTTPClientTransport)
      await Promise.race([
        transport.terminateSession().catch(() => {}),
        new Promise((done) => setTimeout(done, 1000).unref()),
      ])
    await this.#client?.close()
    await this.#child?.close()
  }
}

/** Connects to all, or to none. `allows` is asked about the qualified name of each thing that a server may ask for. */
export async function connectAll(
  configs: readonly ServerConfig[],
  allows: (name: string) => boolean,
  setup: Setup,
  prepare?: (server: Upstream) => void,
): Promise<Upstream[]> {
  const asksOf = (config: ServerConfig): Ask[] =>
    (Object.keys(ASKS) as Ask[]).filter((method) => allows(qualified(config, method)))
  const servers = configs.map((config) => new Upstream(config, asksOf(config), setup))
  if (prepare) servers.forEach(prepare)
  const tries = await Promise.allSettled(servers.map((server) => server.connect()))
  const failed = tries.find((tried) => tried.status === 'rejected')
  if (!failed) return servers
  await closeAll(servers)
  throw failed.reason
}

export async function closeAll(servers: readonly Upstream[]): Promise<void> {
  await Promise.allSettled(servers.map((server) => server.close()))
}
