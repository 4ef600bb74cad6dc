// The gateway's routes: a provider's own API, with the door between the client and the provider.

import { DoorwardError } from '../../base/error.ts'
import type { JsonObject } from '../../base/json.ts'
import { requireKnown } from '../../base/misuse.ts'
import { quoted } from '../../base/visible.ts'
import { coreOf } from '../../chat/door.ts'
import { observes } from '../../policy/mode.ts'
import { HttpError } from '../http/error.ts'
import type { Service } from '../http/service.ts'
import { requireEnforceable } from '../unenforceable.ts'
import { withAgentContext } from './agent-context.ts'
import { anthropicMessages } from './apis/anthropic-messages.ts'
import { chatCompletions } from './apis/chat-completions.ts'
import { responses } from './apis/responses.ts'
import { ClientReply, errorResponse, type GatewayResponse } from './client-reply.ts'
import { type ClientRequest, Exchange } from './exchange.ts'
import { GuardedReply } from './guarded-reply.ts'
import { identityOf } from './identity.ts'
import { sendObserved, sendUnjudged } from './observed-reply.ts'
import { ProviderClient, ProviderError, type ProviderSettings } from './provider.ts'
import { SeenTools } from './seen-tools.ts'
import { storedHistory } from './stored-responses.ts'
import type { Translator } from './translator.ts'

/** The providers behind the gateway. Each one that is given is served under its name. */
export interface ModelGatewayOptions {
  readonly openai?: ProviderSettings | undefined
  readonly anthropic?: ProviderSettings | undefined
  /** How long a request waits for a person, in milliseconds. Default: four minutes. */
  readonly hold?: number | undefined
}

/** What the gateway takes from the server that it is part of. */
export interface GatewayServer {
  readonly service: Service
  /** Throws unless an agent sent the request. */
  admit(request: Request): Promise<unknown>
  /** Reads the body, which counts as held until `work` has ended. */
  withBody(request: Request, work: (body: JsonObject) => Promise<void>): Promise<void>
  /** What to tell the client of an error. */
  errorOf(error: unknown): HttpError
  warn(message: string): void
}

/** Where each provider is served, and its APIs by their paths under its base URL. */
const PROVIDERS = [
  {
    name: 'openai',
    prefix: '/openai/v1',
    models: '/models',
    apis: { '/chat/completions': chatCompletions, '/responses': responses },
  },
  { name: 'anthropic', prefix: '/anthropic', models: '/v1/models', apis: { '/v1/messages': anthropicMessages } },
] as const

/** Claude Code and Codex give up after five minutes without content. */
const HOLD_MS = 240_000
const MOST_WARNINGS = 1000

export class ModelGateway {
  readonly #server: GatewayServer
  readonly #upstreams = new Map<string, ProviderClient>()
  readonly #hold: number
  readonly #seen = new SeenTools()
  readonly #warnedOf = new Set<string>()

  constructor(options: ModelGatewayOptions, server: GatewayServer) {
    requireKnown(options, ['openai', 'anthropic', 'hold'], '`gateway`')
    for (const { name } of PROVIDERS)
      if (options[name]) this.#upstreams.set(name, new ProviderClient(name, options[name]))
    this.#server = server
    this.#hold = options.hold ?? HOLD_MS
    if (!(this.#hold >= 0)) throw new DoorwardError('bad-limit', '`hold` must be a number of milliseconds.')
    if (this.#upstreams.size > 0) requireEnforceable(server.service.door().policy, 'gateway')
  }

  /** Resolves as soon as the status is known. A body that is a stream goes on after that. */
  answer(request: Request): Promise<GatewayResponse> {
    return new Promise((respond) => {
      this.#route(request, respond).catch((error) => respond(errorResponse(this.#errorOf(error, request.signal))))
    })
  }

  async #route(request: Request, respond: (response: GatewayResponse) => void): Promise<void> {
    const { service, admit, withBody } = this.#server
    await admit(request)
    const { pathname } = new URL(request.url)
    const provider = PROVIDERS.find(({ prefix }) => pathname.startsWith(`${prefix}/`))
    const upstream = provider && this.#upstreams.get(provider.name)
    if (!upstream) throw new HttpError(404, 'not-found', NOT_SERVED)
    const path = pathname.slice(provider.prefix.length)
    if (request.method === 'GET' && path === provider.models) {
      const response = await upstream.send(path, request, undefined, request.signal)
      return respond({
        status: response.status,
        headers: response.headers,
        body: upstream.withoutKey(await response.text()),
      })
    }
    const api: Translator | undefined = Object.entries(provider.apis).find(([own]) => own === path)?.[1]
    if (!api || request.method !== 'POST')
      throw new HttpError(
        404,
        'not-found',
        `Doorward does not guard this route, so it is not served. It serves POST ${Object.keys(provider.apis).join(' and ')}.`,
      )

    await withBody(request, (body) =>
      service.run(async () => {
        const client = new ClientReply(api.writer(body), body.stream === true, api.newEnvelope(body), respond)
        const signal = AbortSignal.any([request.signal, client.clientLeft])
        try {
          const { door } = service
          const identity = identityOf(request.headers, body)
          const stored = api === responses ? await storedHistory(coreOf(door()), identity.user, body) : undefined
          const translator = identity.isCodingAgent ? withAgentContext(api) : api
          await this.#exchange({
            door,
            api: translator,
            upstream,
            path,
            request,
            body,
            identity,
            stored,
            client,
            signal,
          })
        } catch (error) {
          client.fail(this.#errorOf(error, signal))
        }
      }),
    )
  }

  async #exchange(from: ClientRequest): Promise<void> {
    const door = from.door()
    const isObserving = observes(door.policy)
    requireEnforceable(door.policy, 'gateway')
    let exchange: Exchange
    try {
      exchange = new Exchange(from)
    } catch (error) {
      if (isObserving && error instanceof HttpError && error.code === 'unguardable') return sendUnjudged(from, error)
      throw error
    }
    if (!isObserving) exchange.tools.requireChosen(from.body)
    await exchange.reportNewMessages()
    if (isObserving) await this.#seen.add(coreOf(door), exchange.tools.shown, exchange.history.newResults)
    // The kill switch works in observe mode too, and a call can be taken only out of a reply that is written anew.
    if (isObserving && (await door.disabled()).length === 0) return sendObserved(exchange)
    this.#warnOfHidden(exchange.tools.unlisted)
    let until: number | undefined
    const wait = (approval: string): Promise<boolean> => {
      until ??= performance.now() + this.#hold
      return this.#server.service.waitForAnswer(approval, until - performance.now(), from.signal)
    }
    await new GuardedReply(exchange, wait).send()
  }

  #warnOfHidden(names: readonly string[]): void {
    const fresh = names.filter((name) => this.#warnedOf.size < MOST_WARNINGS && !this.#warnedOf.has(name))
    for (const name of fresh) this.#warnedOf.add(name)
    if (fresh.length > 0)
      this.#server.warn(
        `The model is not told of these tools, because the policy does not list them or the client does not run them: ${fresh.map((name) => quoted(name)).join(', ')}.`,
      )
  }

  #errorOf(error: unknown, left: AbortSignal): HttpError | ProviderError {
    if (left.aborted) return new HttpError(400, 'cancelled', 'The client has left.')
    return error instanceof ProviderError ? error : this.#server.errorOf(error)
  }
}

const NOT_SERVED =
  'No provider is served here. Start the server with --openai URL or --anthropic URL, and end the base URL of the client in /openai/v1 or /anthropic.'
