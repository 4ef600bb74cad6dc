// Which of the servers' tools exist: those that the policy lists, the lock has pinned, and the door can check.

import type { Tool as McpTool } from '@modelcontextprotocol/client'
import { messageOf } from '../../base/error.ts'
import type { Json, JsonObject } from '../../base/json.ts'
import { quoted } from '../../base/visible.ts'
import { createToolbox } from '../../door/toolbox.ts'
import type { Tool } from '../../door/types.ts'
import type { Policy } from '../../policy/index.ts'
import { observes } from '../../policy/mode.ts'
import { acceptCommand } from '../command.ts'
import { basesOf, type ClientSetup, qualifiedName } from './config.ts'
import { forEachServer } from './connect.ts'
import { type Definitions, INSTRUCTIONS, isSame, type LockFile, reconcile } from './lock.ts'
import { ANY_OBJECT, isReserved } from './methods.ts'
import type { Page } from './pages.ts'
import { ownFilesCheck } from './protect.ts'
import { toDoor } from './results.ts'
import type { SendOptions, Upstream } from './upstream.ts'

/** A tool that a server lists. */
export interface Offer {
  /** Its name in the policy. */
  readonly name: string
  readonly server: Upstream
  readonly definition: McpTool
  /** Of the page that it came on. */
  readonly cursor: string | undefined
}

/** What a host passes to `chat.run` as `extra`. */
export interface RelayCallbacks extends Pick<SendOptions, 'onprogress'> {
  /** Gets the error that the server threw. The door gives back only its masked message. */
  readonly onerror?: (error: unknown) => void
}

export interface CatalogOptions extends ClientSetup {
  readonly policy: Policy
  readonly lock: string
  /** The files that no path may reach. */
  readonly protectedPaths: readonly string[]
}

const WITHHELD = 'is new, has changed or failed the scan, and is withheld until a person accepts it'
const WOULD_BE_WITHHELD = 'is new, has changed or failed the scan. It is offered only because of observe mode'

/** A tool's `run` that sends its arguments to a server. */
export function relayingRun(
  policy: Policy,
  send: (args: JsonObject, sending: SendOptions) => Promise<Json>,
): Tool['run'] {
  return async (args, context) => {
    const { onprogress, onerror } = (context.extra ?? {}) as RelayCallbacks
    try {
      return toDoor(await send(args, { signal: context.signal, onprogress }), policy)
    } catch (error) {
      onerror?.(error)
      throw error
    }
  }
}

export class Catalog {
  readonly servers: readonly Upstream[]
  offers: ReadonlyMap<string, Offer> = new Map()
  /** The tools that the policy lists and that are not offered. */
  hidden: ReadonlySet<string> = new Set()
  instructions = ''
  /** Called when a refresh has changed the offers. */
  onChange = (): void => {}
  #options: CatalogOptions
  readonly #pages = new Map<Upstream, Page[]>()
  readonly #listings = new Map<Upstream, Promise<unknown>>()
  /** In observe mode: the definitions that are offered although their schema cannot be enforced. */
  readonly #unchecked = new WeakSet<McpTool>()
  #lock: LockFile | undefined
  /** The refresh that has not begun, and the end of the last one that was asked for. */
  #queued: Promise<void> | undefined
  #settled: Promise<unknown> = Promise.resolve()

  constructor(servers: readonly Upstream[], options: CatalogOptions) {
    this.servers = servers
    this.#options = options
    for (const server of servers) server.onToolsChanged = () => this.recheck()
  }

  /** Resolves when the offers follow every change that was announced so far. */
  get settled(): Promise<unknown> {
    return this.#settled
  }

  cursorsOf(server: Upstream): (string | undefined)[] {
    return this.#pages.get(server)?.map(({ cursor }) => cursor) ?? []
  }

  /** Lists the tools again, and compares them with the lock. However many ask during a listing, one more follows it. */
  refresh(): Promise<void> {
    this.#queued ??= this.#settled.then(async () => {
      this.#queued = undefined
      const servers = this.servers.filter(({ isConnected }) => isConnected)
      const update = (): void => this.#update()
      await forEachServer(servers, (server) => this.#list(server), this.#options, update)
      update()
    })
    this.#settled = this.#queued.catch(() => {})
    return this.#queued
  }

  /** Offers what another policy lists. */
  usePolicy(policy: Policy): void {
    this.#options = { ...this.#options, policy }
    this.#update()
  }

  /** `refresh` for a caller that does not wait. */
  recheck(): void {
    if (!this.#queued) this.refresh().catch((error) => this.#options.warnOnce(messageOf(error)))
  }

  /** A server that has stopped answering keeps its last list, so that a call to it says what went wrong. */
  #list(server: Upstream): Promise<unknown> {
    const list = (): Promise<unknown> =>
      server.toolPages().then(
        (pages) => this.#pages.set(server, pages),
        (error) => this.#pages.has(server) || Promise.reject(error),
      )
    // After the last one, so that a slow answer cannot replace a newer list.
    const listing = this.#listings.get(server)?.then(list, list) ?? list()
    this.#listings.set(server, listing)
    return listing
  }

  /** Makes the offers follow the servers' latest lists. */
  #update(): void {
    const offersOf = (server: Upstream): Offer[] =>
      (this.#pages.get(server) ?? []).flatMap(({ cursor, items }) =>
        (items as McpTool[]).map((definition) => {
          return { name: qualifiedName(server.config, definition.name), server, definition, cursor }
        }),
      )
    const before = this.offers
    this.#setOffers(this.servers.flatMap(offersOf))
    const isKept = ({ name, definition }: Offer): boolean => isSame(before.get(name)?.definition, definition)
    if (before.size !== this.offers.size || ![...this.offers.values()].every(isKept)) this.onChange()
  }

  #setOffers(listed: readonly Offer[]): void {
    const { policy, lock, warnOnce } = this.#options
    this.#warnOfNames(listed)
    const { definitions, hidden } = this.#usableDefinitions(listed)
    const instructionsByName = new Map<string, string>()
    for (const { config, instructions } of this.servers)
      if (instructions) instructionsByName.set(qualifiedName(config, INSTRUCTIONS), instructions)
    for (const [name, text] of instructionsByName) definitions.set(name, { text })

    // Nothing is on offer if the lock cannot be read.
    this.offers = new Map()
    this.#lock = reconcile(
      lock,
      definitions,
      (name) => instructionsByName.has(name) || Boolean(policy.tool(name)),
      this.#lock,
    )
    for (const name of this.#lock.waiting.keys()) {
      if (!definitions.has(name)) continue
      if (!observes(policy)) hidden.add(name)
      warnOnce(`${quoted(name)} ${observes(policy) ? WOULD_BE_WITHHELD : WITHHELD}. See: ${acceptCommand(policy.file)}`)
    }
    const offered = listed.filter(({ name }) => policy.tool(name) && !hidden.has(name))
    this.offers = new Map(offered.map((offer) => [offer.name, offer]))
    this.hidden = hidden
    this.instructions = [...instructionsByName].flatMap(([name, text]) => (hidden.has(name) ? [] : text)).join('\n\n')
  }

  /**
   * Gives the definitions that can be pinned, and the names of the policy's tools that cannot be used and are hidden.
   */
  #usableDefinitions(listed: readonly Offer[]): { definitions: Definitions; hidden: Set<string> } {
    const { policy, warnOnce } = this.#options
    const definitions: Definitions = new Map()
    const hidden = new Set<string>()
    for (const { name, definition } of listed) {
      try {
        if (isReserved(definition.name) || [INSTRUCTIONS, '__proto__'].includes(definition.name))
          throw new Error('Its name is reserved.')
        if (definitions.has(name)) throw new Error('Its server lists it twice.')
        definitions.set(name, definition as JsonObject)
        const entry = policy.tool(name)
        // Only the schema is checked here. The door that gets the tool has the real lists.
        const lists = Object.fromEntries(entry?.lists.map((list) => [list, () => []]) ?? [])
        if (entry)
          createToolbox(policy, { [name]: { args: definition.inputSchema as JsonObject, external: true } }, lists)
      } catch (error) {
        if (!policy.tool(name)) continue
        const staysOffered = observes(policy) && definitions.get(name) === definition
        if (staysOffered) this.#unchecked.add(definition)
        else hidden.add(name)
        warnOnce(`${quoted(name)} ${staysOffered ? 'would be' : 'is'} hidden. ${messageOf(error)}`)
      }
    }
    return { definitions, hidden }
  }

  #warnOfNames(listed: readonly Offer[]): void {
    const { policy, warnOnce } = this.#options
    const [example] = listed
    if (example && !listed.some(({ name }) => policy.tool(name)))
      warnOnce(`The policy lists none of these tools, so none is offered. One is ${quoted(example.name)}.`)
    const first = new Map<string, Offer>()
    for (const offer of listed) {
      const other = first.get(offer.definition.name) ?? offer
      first.set(offer.definition.name, other)
      if (other.server !== offer.server)
        warnOnce(`${quoted(other.name)} and ${quoted(offer.name)} share a name. Each is called only by its full one.`)
    }
  }

  /** The offers as a door's tools. `shape` rewrites each result. */
  tools(shape = (result: JsonObject): Json => result): Record<string, Tool> {
    const bases = new Map(this.servers.map((server) => [server, basesOf(server.config)]))
    const toolOf = ({ name, server, definition }: Offer): Tool => {
      const objectionTo = ownFilesCheck(definition.name, this.#options.protectedPaths, bases.get(server) ?? [])
      return {
        description: definition.description ?? '',
        args: this.#unchecked.has(definition) ? ANY_OBJECT : (definition.inputSchema as JsonObject),
        // It may have changed while the call waited for a person.
        check: (args) =>
          isSame(this.offers.get(name)?.definition, definition) ? objectionTo(args) : `This tool ${WITHHELD}.`,
        run: relayingRun(this.#options.policy, (args, sending) => server.call(definition, args, sending).then(shape)),
      }
    }
    return Object.fromEntries(Array.from(this.offers, ([name, offer]) => [name, toolOf(offer)]))
  }
}
