// The three uses of MCP servers: serving them to a client, drafting a policy for them, and lending their tools to a door.

import type { Tool } from '../../door/types.ts'
import { loadModels } from '../../load-models.ts'
import { OBSERVING, observes } from '../../policy/mode.ts'
import { requireEnforceable } from '../unenforceable.ts'
import { Catalog, type CatalogOptions } from './catalog.ts'
import type { ServerConfig } from './config.ts'
import { closeAll, connectAll } from './connect.ts'
import { plainResult } from './results.ts'
import type { ProxySessionOptions } from './session.ts'

export { draftFor } from './draft.ts'

/** Clients give up on a server after 30 seconds or so, and the start and the first listing both count. */
const SLOW_SERVER_WAIT_MS = 8000

/** Connects to the servers and lists their tools. If no server gets that far, none is left running. */
async function openCatalog(
  configs: readonly ServerConfig[],
  allows: (name: string) => boolean,
  options: CatalogOptions,
): Promise<Catalog> {
  if (observes(options.policy)) options.warnOnce(OBSERVING)
  const catalog = new Catalog(await connectAll(configs, allows, options), options)
  try {
    await catalog.refresh()
    return catalog
  } catch (error) {
    await closeAll(catalog.servers)
    throw error
  }
}

/** Serves one client on standard input and output, until it leaves or `signal` aborts. */
export async function serve(
  configs: readonly ServerConfig[],
  options: ProxySessionOptions,
  signal: AbortSignal,
): Promise<void> {
  requireEnforceable(options.policy, 'mcp')
  await loadModels(options.policy)
  const [catalog, { serveClient }] = await Promise.all([
    openCatalog(configs, (name) => Boolean(options.policy.tool(name)), {
      ...options,
      slowServerWait: SLOW_SERVER_WAIT_MS,
    }),
    import('./stdio.ts'),
  ])
  await serveClient(catalog, options, signal).finally(() => closeAll(catalog.servers))
}

/** The servers' tools, for a door of your own. */
export async function toolsOf(
  configs: readonly ServerConfig[],
  options: CatalogOptions,
): Promise<{ tools: Record<string, Tool>; close: () => Promise<void> }> {
  const catalog = await openCatalog(configs, () => false, options)
  return { tools: catalog.tools(plainResult), close: () => closeAll(catalog.servers) }
}
