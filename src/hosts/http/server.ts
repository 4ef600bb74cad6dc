// `doorward serve`: the parts of this folder, around a door whose tools all run on the client's side.

import { once } from 'node:events'
import { createServer, type Server as HttpServer } from 'node:http'
import { createRequire } from 'node:module'
import type { AddressInfo } from 'node:net'
import { DoorwardError, messageOf } from '../../base/error.ts'
import { createDoor, type Door, type DoorOptions } from '../../chat/door.ts'
import { definePolicy } from '../../load-policy.ts'
import type { Policy } from '../../policy/index.ts'
import { OBSERVING, observes } from '../../policy/mode.ts'
import type { DoorEvent } from '../../store/record.ts'
import type { Store } from '../../store/store.ts'
import { type Followed, followPolicy } from '../reload.ts'
import { loadSlackSdk } from '../slack/slack.ts'
import { type Api, type ApiOptions, createApi } from './api.ts'
import { createMetrics } from './metrics.ts'
import { createSpans, type Tracer } from './spans.ts'
import { createWebhook, type Webhook } from './webhook.ts'

export interface ServerOptions
  extends Pick<ApiOptions, 'tokens' | 'hosts' | 'rate' | 'maxBody' | 'gateway' | 'publicUrl' | 'oidc' | 'slack'>,
    Pick<DoorOptions, 'store' | 'lists' | 'lookups'> {
  /** With no file, there is no policy: the door lists no tools, and only observes. */
  readonly file: string | undefined
  readonly host: string
  readonly port: number
  readonly webhook?: { readonly url: string; readonly secret: string; readonly details?: boolean } | undefined
  readonly warn: (message: string) => void
}

export interface Server {
  readonly port: number
  close(): Promise<void>
}

/** For a whole request to arrive. Node looks for late ones at intervals. */
const REQUEST_MS = 60_000
const CHECK_INTERVAL_MS = 1000
/** Longer than a load balancer keeps an idle connection, so that it never sends on one that is closing. */
const KEEP_ALIVE_MS = 75_000
const FLUSH_MS = 1000

const ONLY_OBSERVE = { version: 1, mode: 'observe', tools: {} } as const

const NO_POLICY =
  'There is no policy, so nothing is protected: every call passes, and is logged. ' +
  'Once your agent has run, `doorward init --seen` drafts a policy from the tools that it used.'

const withoutReloading = (door: Door): Followed => ({
  door: () => door,
  policyError: () => undefined,
  close: door.close,
})

/** From the copy of OpenTelemetry that is installed beside Doorward, if one is. */
function installedTracer(): Tracer | undefined {
  try {
    return createRequire(import.meta.url)('@opentelemetry/api').trace.getTracer('doorward')
  } catch {
    return undefined
  }
}

async function listen(api: Api, host: string, port: number): Promise<HttpServer> {
  const timeouts = {
    requestTimeout: REQUEST_MS,
    connectionsCheckingInterval: CHECK_INTERVAL_MS,
    keepAliveTimeout: KEEP_ALIVE_MS,
  }
  const server = createServer(timeouts, api.listener)
  await once(server.listen(port, host), 'listening').catch((error) => {
    throw new DoorwardError('cannot-listen', `Cannot listen there (${messageOf(error)}). Change --port or --host.`)
  })
  return server
}

async function stop(server: HttpServer, api: Api): Promise<void> {
  const closed = once(server.close(), 'close')
  await api.close()
  // Every request has been decided by now. The connections get a moment to send their responses, and are then closed.
  const closeIdle = setInterval(() => server.closeIdleConnections(), FLUSH_MS / 20)
  const closeAll = setTimeout(() => server.closeAllConnections(), FLUSH_MS)
  await closed
  clearInterval(closeIdle)
  clearTimeout(closeAll)
}

export async function serve(options: ServerOptions): Promise<Server> {
  const { file, store, lists, lookups, host, port, webhook: receiver, warn, ...access } = options
  const policy = (): Policy => followed.door().policy
  const metrics = createMetrics({ policy })
  const tracer = installedTracer()
  // A missing package should stop the start, and not show only when the first call waits.
  if (access.slack) await loadSlackSdk()
  let webhook: Webhook | undefined
  const listeners = [
    metrics.onEvent,
    (event: DoorEvent) => webhook?.onEvent(event),
    tracer && createSpans({ policy, tracer }),
  ]
  const onEvent = (event: DoorEvent): void => {
    for (const listener of listeners) listener?.(event)
  }
  const open = (policy: Policy, store: Store): Door => {
    if (observes(policy)) warn(file === undefined ? NO_POLICY : OBSERVING)
    const tools = Object.fromEntries(policy.toolNames.map((name) => [name, { external: true as const }]))
    return createDoor({ policy, store, tools, lists, lookups, onEvent })
  }
  const onChange = (error: string | undefined): void =>
    warn(error ? `THE CHANGED POLICY IS NOT IN FORCE. The last good one still is.\n${error}` : `Reloaded ${file}.`)
  const followed =
    file === undefined
      ? withoutReloading(open(definePolicy(ONLY_OBSERVE), store))
      : await followPolicy({ file, store, open, onChange })
  if (receiver) {
    const { url, secret, details } = receiver
    const door = details ? followed.door : undefined
    webhook = createWebhook({ url, secret, policy, door, publicUrl: access.publicUrl, onError: warn })
  }
  const api = createApi({ ...access, door: followed.door, policyError: followed.policyError, metrics, onError: warn })

  const server = await listen(api, host, port)
  return {
    port: (server.address() as AddressInfo).port,
    async close() {
      await stop(server, api)
      await webhook?.close()
      await followed.close()
    },
  }
}
