// Starts and ends a set of servers. It imports no SDK, so that they can start while that loads.
import { setTimeout } from 'node:timers/promises'
import { DoorwardError, messageOf } from '../../base/error.ts'
import { ChildTransport } from './child.ts'
import type { ClientSetup, ServerConfig } from './config.ts'
import type { Upstream } from './upstream.ts'

/**
 * Waits for each server's work, and throws only if all of it fails. Once one has done it and `slowServerWait` ms
 * have passed, the slow ones are left to finish by themselves, and `onLate` is called for each that does.
 */
export async function forEachServer(
  servers: readonly Upstream[],
  work: (server: Upstream) => Promise<unknown>,
  { warnOnce, slowServerWait }: ClientSetup,
  onLate?: (server: Upstream) => void,
): Promise<void> {
  const tries = servers.map(work)
  const waited = slowServerWait === undefined ? [] : [setTimeout(slowServerWait, undefined, { ref: false })]
  await Promise.any(tries).catch(({ errors }: AggregateError) => {
    throw errors.length === 1 ? errors[0] : new DoorwardError('server-failed', errors.map(messageOf).join('\n'))
  })
  let isLate = false
  const ends = servers.map((server, i) =>
    tries[i]
      ?.then(() => isLate && onLate?.(server))
      .catch((error) => warnOnce(`${messageOf(error)} The other servers go on.`)),
  )
  await Promise.race([Promise.all(ends), ...waited])
  isLate = true
}

/** `allows` is asked about the qualified name of each thing that a server may ask for. */
export async function connectAll(
  configs: readonly ServerConfig[],
  allows: (name: string) => boolean,
  setup: ClientSetup,
): Promise<Upstream[]> {
  const children = new Map(configs.map((config) => [config, 'url' in config ? undefined : new ChildTransport(config)]))
  const { Upstream } = await import('./upstream.ts')
  const servers = configs.map((config) => new Upstream(config, allows, setup))
  const connect = (server: Upstream): Promise<void> => server.connect(children.get(server.config))
  await forEachServer(servers, connect, setup, (server) => server.onToolsChanged())
  return servers
}

export async function closeAll(servers: readonly Upstream[]): Promise<void> {
  await Promise.allSettled(servers.map((server) => server.close()))
}
