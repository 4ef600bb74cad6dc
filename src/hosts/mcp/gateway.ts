// The servers behind one door. Whatever passes between them and a client is a call on one conversation.
import { unwatchFile, watchFile } from 'node:fs'
import { ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server'
import { messageOf } from '../../base/error.ts'
import { canonical, type Json, type JsonObject } from '../../base/json.ts'
import type { Conversation } from '../../door/door.ts'
import { createDoor, type Door } from '../../door/door.ts'
import type { Outcome, Tool } from '../../door/types.ts'
import type { Store } from '../../store/store.ts'
import { elicit, takesForms } from './approval.ts'
import type { Caller } from './caller.ts'
import { Catalog, type CatalogOptions, type Extra, relaying } from './catalog.ts'
import { ASKS, OPEN, REQUESTS } from './methods.ts'
import { protect } from './paths.ts'
import { fromDoor, toDoor } from './results.ts'
import { qualified, type Upstream } from './upstream.ts'

export interface GatewayOptions extends CatalogOptions {
  readonly store: Store
  readonly user: string
  readonly conversation: string
  readonly secrets: readonly string[]
  /** How long a call waits for `doorward approve` when the client cannot ask, in milliseconds. */
  readonly wait: number
  /** The command that approves a call. */
  readonly approveWith: (id: string) => string
}

/** What a server's request to the client passes as `extra`. */
export interface Forward {
  readonly forward: (params: JsonObject, signal: AbortSignal) => Promise<JsonObject>
}

/** The proxy never sees the answer, so it cannot put names and addresses back into it. */
const MASKED = ['secrets', 'cards', 'ids']
/** Nor does it see the user speak. A pause this long stands for that. */
const TURN_PAUSE_MS = 60_000
const UNTIL_NEXT_TURN = ['rejected', 'already-rejected', 'repeated']

export const refusal = (message: string, code: number = ProtocolErrorCode.InvalidRequest): ProtocolError =>
  new ProtocolError(code, message)

export class Gateway {
  readonly catalog: Catalog
  readonly options: GatewayOptions
  onToolsChanged = (): void => {}
  #door!: Door
  #chat!: Conversation
  #offered: string | undefined
  #refreshed: Promise<void> = Promise.resolve()
  #retired: Promise<void> = Promise.resolve()
  #stoppedAt: number | undefined

  constructor(servers: readonly Upstream[], options: GatewayOptions) {
    this.catalog = new Catalog(servers, options)
    this.options = options
  }

  async open(): Promise<void> {
    await this.refresh()
    watchFile(this.options.lock, { persistent: false, interval: 1000 }, () => this.recheck())
  }

  allows(server: Upstream, method: string): boolean {
    return Boolean(this.options.policy.tool(qualified(server.config, method)))
  }

  /** A door's tools are fixed, so other tools get a new door on the same store. Calls wait for it. */
  refresh(): Promise<void> {
    const refreshed = this.#refreshed.then(async () => {
      await this.catalog.refresh()
      const offered = canonical(Array.from(this.catalog.offers, ([name, { definition }]) => [name, definition]))
      if (offered === this.#offered) return
      // The store outlives each door.
      const store = { ...this.options.store, close: async (): Promise<void> => {} }
      const { policy, secrets, conversation: id, user, protectedPaths } = this.options
      const tools = { ...this.catalog.tools(), ...this.#reserved() }
      const old: Door | undefined = this.#door
      this.#door = createDoor({ policy, tools, store, secrets, protectedPaths, redactByDefault: MASKED })
      this.#chat = this.#door.conversation({ id, user, untrusted: true })
      this.#offered = offered
      if (!old) return
      this.#retired = Promise.all([this.#retired, old.close()]).then(() => {})
      this.onToolsChanged()
    })
    this.#refreshed = refreshed.catch(() => {})
    return refreshed
  }

  recheck(): void {
    this.refresh().catch((error) => this.options.warn(messageOf(error)))
  }

  #reserved(): Record<string, Tool> {
    const tools: Record<string, Tool> = {}
    for (const server of this.catalog.servers) {
      const add = (method: string, tool: Tool): void => {
        if (this.allows(server, method)) tools[qualified(server.config, method)] = tool
      }
      const check = protect(server.config, this.options.protectedPaths)
      for (const [method, args] of Object.entries(REQUESTS))
        add(method, { args, check, run: relaying((params, sending) => server.request(method, params, sending)) })
      for (const method of Object.keys(ASKS))
        add(method, {
          args: OPEN,
          run: async (params, { extra, signal }) => (extra as Forward).forward(await this.screen(params), signal),
        })
    }
    return tools
  }

  /** Text from a server that is no call's result, masked and scanned. Throws if the door refuses it. */
  async screen(given: JsonObject): Promise<JsonObject> {
    const real = toDoor(given)
    const screened = await this.#chat.screen(real)
    if ('refused' in screened) throw refusal(screened.refused.forModel)
    return fromDoor(screened.masked, real) as JsonObject
  }

  /** One call, with the asking that it needs. */
  async run(tool: string, args: Json, extra: Extra | Forward, caller: Omit<Caller, 'request'>): Promise<Outcome> {
    await this.#refreshed
    if (this.#stoppedAt !== undefined && Date.now() - this.#stoppedAt > TURN_PAUSE_MS) {
      this.#stoppedAt = undefined
      await this.#chat.startTurn()
    }
    const { signal } = caller
    const forms = takesForms(caller)
    const { wait, user, warn, approveWith } = this.options
    let outcome = await this.#chat.run({ tool, args }, { signal, extra, rejoin: true })
    if (outcome.status === 'pending') {
      const [door, { approval }] = [this.#door, outcome]
      const over = new AbortController()
      const until = AbortSignal.any([signal, over.signal])
      const elsewhere = (timeout?: number): Promise<boolean> => door.answered(approval.id, { signal: until, timeout })
      warn(`${tool} waits for a person: ${approveWith(approval.id)}`)
      // Whichever comes first: the client's form, or an answer from another process.
      await (forms
        ? Promise.race([elicit(door, approval, caller, user, until).catch(() => elsewhere(wait)), elsewhere()])
        : elsewhere(wait))
      over.abort()
      // A client that gave up must find its approval unused when it tries again.
      if (!signal.aborted) outcome = await this.#chat.run({ id: outcome.id, tool, args }, { signal, extra })
    }
    if (this.#stoppedAt !== undefined || outcome.reasons.some(({ code }) => UNTIL_NEXT_TURN.includes(code)))
      this.#stoppedAt = Date.now()
    return outcome
  }

  /** What the model is told of a call that gave no result. */
  explain(outcome: Outcome): string {
    if (outcome.status === 'pending')
      return `Nothing ran yet: this call waits for a person. Ask the user to run this in their own terminal, and do not run it yourself: ${this.options.approveWith(outcome.approval.id)}\nOnce they have, send exactly the same call again.`
    const hidden = this.catalog.hidden.has(outcome.tool)
    return hidden
      ? `Nothing ran. This tool is withheld. Tell the user to look at the log of this server, and to run this in their own terminal: doorward accept --policy ${this.options.policy.file}`
      : outcome.forModel
  }

  async close(): Promise<void> {
    unwatchFile(this.options.lock)
    await Promise.all([this.#door?.close(), this.#retired])
    await this.options.store.close()
  }
}
