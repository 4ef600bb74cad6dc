// One client's use of the proxy. Whatever passes between the client and the servers is a call in one conversation of
// the door.
import { unwatchFile, watchFile } from 'node:fs'
import { ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server'
import type { Json, JsonObject } from '../../base/json.ts'
import { type Conversation, createDoor, type Door, type DoorOptions } from '../../chat/door.ts'
import type { Approval, Outcome, Tool } from '../../door/types.ts'
import type { Policy } from '../../policy/index.ts'
import { isHiddenFrom } from '../../policy/mode.ts'
import type { Signature } from '../../policy/rules/approvers.ts'
import { profileOf, type User, type UserInput, userIdOf } from '../../policy/rules/profile.ts'
import type { Store } from '../../store/store.ts'
import { mayApprove, whoMustRun } from '../approvers.ts'
import { acceptCommand } from '../command.ts'
import { type Followed, followPolicy } from '../reload.ts'
import { requireEnforceable } from '../unenforceable.ts'
import { elicit, takesForms } from './approval.ts'
import type { Asker } from './caller.ts'
import { type Catalog, type CatalogOptions, type RelayCallbacks, relayingRun } from './catalog.ts'
import { basesOf, qualifiedName, secretsOf } from './config.ts'
import { ANY_OBJECT, CLIENT_REQUESTS, SERVER_REQUESTS } from './methods.ts'
import { ownFilesCheck } from './protect.ts'
import { fromDoor, toDoor } from './results.ts'
import type { Upstream } from './upstream.ts'

export interface ProxySessionOptions extends CatalogOptions, UserInput {
  readonly store: Store
  /** The user's own code for what the servers send, and for the rules' lookups. */
  readonly guarding?: Pick<DoorOptions, 'guards' | 'guardModel' | 'redactor' | 'lookups'>
  /** From the operator's flags, like `roles` and `session`. Nothing that a client sends can change them. */
  readonly user: User
  readonly conversation: string
  /** How long a call waits for `doorward approve` when the client cannot ask, in milliseconds. */
  readonly wait: number
  /** The command that approves a call. */
  readonly approveWith: (id: string) => string
}

/** What a server's request to the client passes as `extra`. */
export type Forward = (params: JsonObject, signal: AbortSignal) => Promise<JsonObject>

/** The proxy never sees the answer, so it cannot put names and addresses back into it. */
const MASKED_BY_DEFAULT = ['secrets', 'cards', 'ids']
/** The proxy never sees the user's messages either, so a pause this long is taken for the start of a new turn. */
const TURN_PAUSE_MS = 60_000
const UNTIL_NEXT_TURN = ['rejected', 'already-rejected', 'repeated']

export const protocolError = (message: string, code: number = ProtocolErrorCode.InvalidRequest): ProtocolError =>
  new ProtocolError(code, message)

export class ProxySession {
  readonly catalog: Catalog
  options: ProxySessionOptions
  onToolsChanged = (): void => {}
  #followed!: Followed
  #door!: Door
  /** The person at the client. */
  readonly #person: Signature
  #chat!: Conversation
  /** When the last call came, once one has been refused until the next turn. */
  #stoppedAt: number | undefined

  private constructor(catalog: Catalog, options: ProxySessionOptions) {
    this.catalog = catalog
    this.options = options
    this.#person = { by: userIdOf(options.user) as string, roles: profileOf(options).roles ?? [] }
  }

  /** The catalog has been refreshed. The session follows edits to the policy's file. */
  static async open(catalog: Catalog, options: ProxySessionOptions): Promise<ProxySession> {
    const { policy, store, lock, warnOnce } = options
    const opened = new ProxySession(catalog, options)
    opened.#followed = await followPolicy({
      file: policy.file as string,
      store,
      first: policy,
      open: (next, lent) => opened.#enforce(next, lent),
      onChange: (error) =>
        warnOnce(
          error
            ? `The last good policy stays in force, because the new one cannot be used. ${error}`
            : `The changed policy is in force (${opened.options.policy.hash.slice(0, 8)}).`,
        ),
    })
    catalog.onChange = () => {
      opened.#chat = opened.#open()
      opened.onToolsChanged()
    }
    watchFile(lock, { persistent: false, interval: 1000 }, () => catalog.recheck())
    return opened
  }

  /** Puts a policy in force. If that fails, the one before it stays. */
  #enforce(policy: Policy, store: Store): Door {
    requireEnforceable(policy, 'mcp')
    const { catalog, options } = this
    const before = this.#door
    const use = (next: Policy, door: Door): void => {
      const isNew = next !== this.options.policy
      this.options = { ...options, policy: next }
      this.#door = door
      if (isNew) catalog.usePolicy(next)
      this.#chat = this.#open()
    }
    const door = createDoor({
      ...options.guarding,
      policy,
      store,
      tools: Object.fromEntries(catalog.servers.flatMap((server) => this.#reservedOf(server, policy))),
      secrets: secretsOf(catalog.servers.map(({ config }) => config)),
      protectedPaths: options.protectedPaths,
      redactByDefault: MASKED_BY_DEFAULT,
    })
    try {
      use(policy, door)
    } catch (error) {
      if (before) use(options.policy, before)
      throw error
    }
    return door
  }

  #open(): Conversation {
    const { conversation: id, user, roles, session } = this.options
    return this.#door.conversation({ id, user, roles, session, untrusted: true, tools: this.catalog.tools() })
  }

  /** Whether the policy lists this tool, and the user has a role for it. */
  has(tool: string, policy = this.options.policy): boolean {
    return policy.tool(tool) !== undefined && !isHiddenFrom(policy, tool, this.#person.roles)
  }

  allows(server: Upstream, method: string): boolean {
    return this.has(qualifiedName(server.config, method))
  }

  /** The requests other than tool calls, as tools. */
  #reservedOf(server: Upstream, policy: Policy): [string, Tool][] {
    const check = ownFilesCheck('', this.options.protectedPaths, basesOf(server.config))
    const toServer = Object.entries(CLIENT_REQUESTS).map(([method, args]): [string, Tool] => [
      method,
      { args, check, run: relayingRun(policy, (params, sending) => server.request(method, params, sending)) },
    ])
    const toClient = Object.keys(SERVER_REQUESTS).map((method): [string, Tool] => [
      method,
      {
        args: ANY_OBJECT,
        run: async (params, { extra, signal }) => (extra as Forward)(await this.screen(params), signal),
      },
    ])
    return [...toServer, ...toClient]
      .filter(([method]) => this.has(qualifiedName(server.config, method), policy))
      .map(([method, tool]) => [qualifiedName(server.config, method), tool])
  }

  /** Text from a server that is no call's result, masked and scanned. Throws if the door refuses it. */
  async screen(given: JsonObject): Promise<JsonObject> {
    const real = toDoor(given, this.options.policy)
    const screened = await this.#chat.screen(real)
    if ('refused' in screened) throw protocolError(screened.refused.forModel)
    return fromDoor(screened.masked, real) as JsonObject
  }

  /** Runs one call, and asks a person first if the call needs approval. */
  async run(tool: string, args: Json, extra: RelayCallbacks | Forward, caller: Asker): Promise<Outcome> {
    const { signal } = caller
    await this.catalog.settled
    if (this.#stoppedAt !== undefined && Date.now() - this.#stoppedAt > TURN_PAUSE_MS) {
      this.#stoppedAt = undefined
      await this.#chat.startTurn()
    }
    let outcome = await this.#chat.run({ tool, args }, { signal, extra, rejoin: true })
    if (outcome.status === 'pending') {
      await this.#waitForAnswer(outcome.approval, caller)
      // A client that gave up must find its approval unused when it tries again.
      if (!signal.aborted) outcome = await this.#chat.run({ id: outcome.id, tool, args }, { signal, extra })
    }
    if (this.#stoppedAt !== undefined || outcome.reasons.some(({ code }) => UNTIL_NEXT_TURN.includes(code)))
      this.#stoppedAt = Date.now()
    return outcome
  }

  /** Waits for whichever comes first: the client's form, or an answer from another process. */
  async #waitForAnswer(approval: Approval, caller: Asker): Promise<void> {
    const { wait, warnOnce, approveWith } = this.options
    const done = new AbortController()
    const signal = AbortSignal.any([caller.signal, done.signal])
    // If the store fails, the wait ends, and the door says what is wrong when the call is made again.
    const elsewhere = (): Promise<boolean> =>
      this.#door.answered(approval.id, { signal, timeout: wait }).catch(() => false)
    warnOnce(`${approval.tool} waits for a person: ${approveWith(approval.id)}`)
    try {
      if (takesForms(caller) && mayApprove(approval, this.#person)) {
        const form = elicit(this.#door, approval, caller, this.#person, signal).catch(elsewhere)
        // One failed look at the store is no reason to take the form away from the person.
        await Promise.race([form, this.#door.answered(approval.id, { signal }).catch(() => form)])
      } else await elsewhere()
    } finally {
      done.abort()
    }
  }

  /** What the model is told of a call that gave no result. */
  explain(outcome: Outcome): string {
    if (outcome.status === 'pending')
      return `Nothing ran yet: this call waits for a person. ${whoMustRun(outcome.approval)} this in their own terminal, and do not run it yourself: ${this.options.approveWith(outcome.approval.id)}\nOnce they have, send exactly the same call again.`
    if (outcome.status === 'denied' && this.catalog.hidden.has(outcome.tool))
      return `Nothing ran. This tool is withheld. Tell the user to look at the log of this server, and to run this in their own terminal: ${acceptCommand(this.options.policy.file)}`
    return outcome.forModel
  }

  async close(): Promise<void> {
    unwatchFile(this.options.lock)
    await this.#followed.close()
  }
}
