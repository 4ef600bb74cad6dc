// The three uses of MCP servers: serving them to a client, drafting a policy for them, and lending their tools to a door.
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio'
import type { Tool } from '../../door/types.ts'
import { Catalog, type CatalogOptions } from './catalog.ts'
import { MOST_BYTES } from './child.ts'
import { Gateway, type GatewayOptions } from './gateway.ts'
import { ProxyServer } from './proxy.ts'
import { plainly } from './results.ts'
import { closeAll, connectAll, type ServerConfig, type Setup } from './upstream.ts'

export { draftFor } from './draft.ts'

/** Serves one client on standard input and output, until it leaves or `signal` aborts. */
export async function serve(
  configs: readonly ServerConfig[],
  options: GatewayOptions & Setup,
  signal: AbortSignal,
): Promise<void> {
  let proxy: ProxyServer | undefined
  let onReady = (): void => {}
  const ready = new Promise<void>((resolve) => {
    onReady = resolve
  })
  const servers = await connectAll(
    configs,
    (name) => Boolean(options.policy.tool(name)),
    options,
    (server) => {
      server.onNotice = (method, params) => proxy?.notice(method, params)
      // A server may ask for the roots before the client has connected.
      server.onAsk = (...request) => ready.then(() => proxy?.ask(server, ...request))
    },
  )
  const gateway = new Gateway(servers, options)
  try {
    await gateway.open()
    const transport = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: MOST_BYTES })
    const handle = serveStdio(
      ({ era }) => {
        proxy = new ProxyServer(gateway, options.version, era === 'modern')
        if (era === 'modern') onReady()
        else proxy.server.oninitialized = onReady
        return proxy.server
      },
      { transport },
    )
    await new Promise<void>((end) => {
      const { onclose } = transport
      transport.onclose = () => {
        onclose?.()
        end()
      }
      if (signal.aborted) end()
      signal.addEventListener('abort', () => end())
    })
    await handle.close()
  } finally {
    await Promise.all([closeAll(servers), gateway.close()])
  }
}

/** The servers' tools, for a door of your own. */
export async function toolsOf(
  configs: readonly ServerConfig[],
  options: CatalogOptions & Setup,
): Promise<{ tools: Record<string, Tool>; close: () => Promise<void> }> {
  const servers = await connectAll(configs, () => false, options)
  const close = (): Promise<void> => closeAll(servers)
  const catalog = new Catalog(servers, options)
  await catalog.refresh().catch((error) => close().then(() => Promise.reject(error)))
  for (const server of servers)
    server.onNotice = (method) =>
      void (method === 'notifications/tools/list_changed' && catalog.refresh().catch(() => {}))
  return { tools: catalog.tools(plainly), close }
}
