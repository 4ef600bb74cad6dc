// The client's side of the proxy: standard input and output.
import { finished } from 'node:stream/promises'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import { DoorwardError } from '../../base/error.ts'
import type { Catalog } from './catalog.ts'
import { closeAll } from './connect.ts'
import { LineTransport } from './lines.ts'
import { ProxyServer } from './proxy.ts'
import { ProxySession, type ProxySessionOptions } from './session.ts'

/** Serves one client, until it leaves or `signal` aborts. */
export async function serveClient(catalog: Catalog, options: ProxySessionOptions, signal: AbortSignal): Promise<void> {
  const session = await ProxySession.open(catalog, options)
  const transport = new LineTransport(process.stdin, process.stdout)
  const handle = serveStdio(({ era }) => new ProxyServer(session, era === 'modern').server, {
    transport,
    onerror: () => options.warnOnce('The client sends lines that are not valid MCP messages. They are dropped.'),
  })
  await finished(process.stdin, { signal, writable: false }).catch(() => {})
  await handle.close()
  // Together: the door waits for the calls under way, which end when their servers do.
  await Promise.all([closeAll(catalog.servers), session.close()])
  if (transport.failure) throw new DoorwardError('client-failed', `The client ${transport.failure}.`)
}
