// Which of the servers' tools exist: those that the policy lists, the lock has pinned, and the door can check.
import type { Tool as McpTool } from '@modelcontextprotocol/client'
import { messageOf } from '../../base/error.ts'
import { canonical, type Json, type JsonObject } from '../../base/json.ts'
import { quoted } from '../../base/visible.ts'
import { createToolbox } from '../../door/toolbox.ts'
import type { Tool } from '../../door/types.ts'
import type { Policy } from '../../policy/index.ts'
import { type Definitions, reconcile } from './lock.ts'
import { isReserved } from './methods.ts'
import { protect } from './paths.ts'
import { toDoor } from './results.ts'
import { type Page, qualified, type Sending, type Upstream } from './upstream.ts'

export interface Offer {
  /** Its name in the policy. */
  readonly name: string
  readonly server: Upstream
  readonly definition: McpTool
  /** Of the page that it came on. */
  readonly cursor: string | undefined
}

/** What a host passes to `chat.run` as `extra`. */
export interface Extra extends Pick<Sending, 'onprogress'> {
  /** Hears what the server threw. The door gives back only its masked message. */
  readonly onerror?: (error: unknown) => void
}

export interface CatalogOptions {
  readonly policy: Policy
  readonly lock: string
  /** The files that no path may reach. */
  readonly protectedPaths: readonly string[]
  readonly warn: (message: string) => void
}

/** A server's instructions reach the model as its descriptions do, and are pinned in the same way. */
const INSTRUCTIONS = '(instructions)'
const WITHHELD = 'is new, has changed or failed the scan, and is withheld until a person accepts it'

export function relaying(send: (args: JsonObject, sending: Sending) => Promise<Json>): Tool['run'] {
  return async (args, context) => {
    const { onprogress, onerror } = (context.extra ?? {}) as Extra
    try {
      return toDoor(await send(args, { signal: context.signal, onprogress }))
    } catch (error) {
      onerror?.(error)
      throw error
    }
  }
}

export class Catalog {
  readonly servers: readonly Upstream[]
  offers: ReadonlyMap<string, Offer> = new Map()
  /** Why a tool that the policy lists is not offered. */
  hidden: ReadonlyMap<string, string> = new Map()
  instructions = ''
  readonly #options: CatalogOptions
  readonly #pages = new Map<Upstream, Page[]>()
  readonly #warned = new Set<string>()

  constructor(servers: readonly Upstream[], options: CatalogOptions) {
    this.servers = servers
    this.#options = options
  }

  #warn(message: string): void {
    if (!this.#warned.has(message)) this.#options.warn(message)
    this.#warned.add(message)
  }

  /** The cursors of a server's pages. */
  cursors(server: Upstream): (string | undefined)[] {
    return this.#pages.get(server)?.map(({ cursor }) => cursor) ?? [undefined]
  }

  /** A server that has stopped answering keeps its last list, so that a call to it says what went wrong. */
  async #list(server: Upstream): Promise<Offer[]> {
    try {
      if (server.capabilities.tools) this.#pages.set(server, await server.pages('tools/list', 'tools'))
    } catch (error) {
      if (!this.#pages.has(server)) throw new Error(`${server.title} did not list its tools: ${messageOf(error)}`)
    }
    return (this.#pages.get(server) ?? []).flatMap(({ cursor, items }) =>
      (items as McpTool[]).map((definition) => ({
        name: qualified(server.config, definition.name),
        server,
        definition,
        cursor,
      })),
    )
  }

  /** Lists the tools again, and compares them with the lock. */
  async refresh(): Promise<void> {
    const { policy, lock } = this.#options
    const listed = (await Promise.all(this.servers.map((server) => this.#list(server)))).flat()
    this.#reportClashes(listed)
    const hidden = new Map<string, string>()
    const definitions: Definitions = new Map()
    for (const offer of listed) {
      const { name, definition } = offer
      try {
        const own = definition.name
        if (isReserved(own) || own === INSTRUCTIONS || own === '__proto__') throw new Error('Its name is reserved.')
        if (definitions.has(name)) throw new Error('Its server lists it twice.')
        canonical(definition)
        definitions.set(name, definition as JsonObject)
        if (policy.tool(name)) createToolbox(policy, { [name]: this.#toolOf(offer) })
      } catch (error) {
        if (policy.tool(name)) hidden.set(name, `is hidden. ${messageOf(error).replace(/\.$/, '')}`)
      }
    }
    const told = new Map(
      this.servers.flatMap(({ config, instructions }) =>
        instructions ? [[qualified(config, INSTRUCTIONS), instructions]] : [],
      ),
    )
    for (const [name, text] of told) definitions.set(name, { text })
    // Nothing is on offer if the lock cannot be read.
    this.offers = new Map()
    const withheld = reconcile(lock, definitions, (name) => told.has(name) || Boolean(policy.tool(name)))
    for (const name of withheld) hidden.set(name, `${WITHHELD}. See: doorward accept --policy ${policy.file}`)
    for (const [name, why] of hidden) this.#warn(`${quoted(name)} ${why}`)

    this.hidden = hidden
    this.offers = new Map(
      listed.filter(({ name }) => policy.tool(name) && !hidden.has(name)).map((one) => [one.name, one]),
    )
    this.instructions = [...told].flatMap(([name, text]) => (hidden.has(name) ? [] : text)).join('\n\n')
    if (listed.length > 0 && !listed.some(({ name }) => policy.tool(name)))
      this.#warn(`The policy lists none of these tools, so none is offered. One is ${quoted(listed[0]?.name ?? '')}.`)
  }

  #reportClashes(listed: readonly Offer[]): void {
    const first = new Map<string, Offer>()
    for (const offer of listed) {
      const other = first.get(offer.definition.name) ?? offer
      first.set(offer.definition.name, other)
      if (other.server !== offer.server)
        this.#warn(`${quoted(other.name)} and ${quoted(offer.name)} share a name. Each is called only by its full one.`)
    }
  }

  #toolOf({ name, server, definition }: Offer, shape = (result: JsonObject): Json => result): Tool {
    const objectionTo = protect(server.config, this.#options.protectedPaths, definition.name)
    const isCurrent = (now?: McpTool): boolean => now === definition || canonical(now ?? null) === canonical(definition)
    return {
      description: definition.description ?? '',
      args: definition.inputSchema as JsonObject,
      // It may have changed while the call waited for a person.
      check: (args) => (isCurrent(this.offers.get(name)?.definition) ? objectionTo(args) : `This tool ${WITHHELD}.`),
      run: relaying((args, sending) => server.call(definition, args, sending).then(shape)),
    }
  }

  /** What `createDoor` takes. `shape` rewrites each result. */
  tools(shape?: (result: JsonObject) => Json): Record<string, Tool> {
    return Object.fromEntries(Array.from(this.offers, ([name, offer]) => [name, this.#toolOf(offer, shape)]))
  }
}
