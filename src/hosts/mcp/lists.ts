// The servers' tools, prompts and resources as one client sees them, and which server each belongs to.

import { ProtocolError, ProtocolErrorCode, UriTemplate } from '@modelcontextprotocol/server'
import { messageOf } from '../../base/error.ts'
import type { JsonObject } from '../../base/json.ts'
import { observes } from '../../policy/mode.ts'
import type { Offer } from './catalog.ts'
import type { ClientRequestMethod } from './methods.ts'
import { offeredOutputSchema } from './results.ts'
import { type ProxySession, protocolError } from './session.ts'
import type { Upstream } from './upstream.ts'

/** For each list, the field that holds its items and the request that the policy must allow. */
export const LISTS = {
  'resources/list': ['resources', 'resources/read'],
  'resources/templates/list': ['resourceTemplates', 'resources/read'],
  'prompts/list': ['prompts', 'prompts/get'],
} as const
export type List = keyof typeof LISTS

/** Model providers refuse a slash in a tool's name. */
const prefixOf = ({ config }: Upstream): string => (config.name ? `${config.name}__` : '')

/** The servers that have a capability, and whose use of it the policy lists. */
export function serversOffering(session: ProxySession, method: ClientRequestMethod): Upstream[] {
  const capability =
    method === 'completion/complete' ? 'completions' : (method.split('/')[0] as 'resources' | 'prompts')
  return session.catalog.servers.filter((server) => server.capabilities[capability] && session.allows(server, method))
}

/** The server of a tool or a prompt, and its own name for it. */
export function ownerOfName({ catalog }: ProxySession, shown: string): [server: Upstream | undefined, own: string] {
  const server = catalog.servers.find((one) => shown.startsWith(prefixOf(one)))
  return [server, server ? shown.slice(prefixOf(server).length) : shown]
}

async function listsUri(server: Upstream, uri: string): Promise<boolean> {
  const resources = await server.all('resources/list', 'resources')
  if (resources.some((resource) => resource.uri === uri)) return true
  const templates = await server.all('resources/templates/list', 'resourceTemplates')
  return templates.some(({ uriTemplate }) => uriTemplate === uri || new UriTemplate(String(uriTemplate)).match(uri))
}

/** A URI does not say whose it is, so among several servers exactly one must list it. */
export async function ownerOfUri(session: ProxySession, uri: string): Promise<Upstream | undefined> {
  const servers = serversOffering(session, 'resources/read')
  if (servers.length < 2) return servers[0]
  const listed = await Promise.all(servers.map((server) => listsUri(server, uri).catch(() => false)))
  const owners = servers.filter((_, i) => listed[i])
  return owners.length === 1 ? owners[0] : undefined
}

function shownTool({ options }: ProxySession, { name, server, definition }: Offer): JsonObject {
  const { execution, outputSchema, description, ...rest } = definition
  return {
    ...rest,
    name: prefixOf(server) + definition.name,
    description: options.policy.tool(name)?.description ?? description,
    outputSchema: outputSchema && (observes(options.policy) ? outputSchema : offeredOutputSchema(outputSchema)),
  } as JsonObject
}

/** One server's pages and cursors pass as they are. Several servers' lists become one page. */
export async function listTools(session: ProxySession, { cursor }: JsonObject): Promise<JsonObject> {
  const { catalog } = session
  if (cursor === undefined) await catalog.refresh()
  const only = catalog.servers.length === 1 ? catalog.servers[0] : undefined
  const cursors = only ? catalog.cursorsOf(only) : []
  const place = cursors.indexOf(cursor as string | undefined)
  if (cursor !== undefined && place < 0)
    throw protocolError(
      'There is no such cursor. List the tools again from the start.',
      ProtocolErrorCode.InvalidParams,
    )
  const offers = [...catalog.offers.values()].filter(
    (offer) => session.has(offer.name) && (!only || offer.cursor === cursor),
  )
  return { tools: offers.map((offer) => shownTool(session, offer)), nextCursor: cursors[place + 1] } as JsonObject
}

/** The page that a lone server gives. Its error keeps its code, and is masked. */
async function pageOf(session: ProxySession, server: Upstream, method: List, params: JsonObject): Promise<JsonObject> {
  try {
    return await server.request(method, params)
  } catch (error) {
    const { message } = await session.screen({ message: messageOf(error) })
    throw protocolError(String(message), error instanceof ProtocolError ? error.code : ProtocolErrorCode.InternalError)
  }
}

/** A server that fails is left out. */
async function mergedPage(servers: readonly Upstream[], method: List): Promise<JsonObject> {
  const [key] = LISTS[method]
  const itemsOf = async (server: Upstream): Promise<JsonObject[]> => {
    const items = await server.all(method, key).catch(() => [])
    return key === 'prompts' ? items.map((item) => ({ ...item, name: prefixOf(server) + item.name })) : items
  }
  return { [key]: (await Promise.all(servers.map(itemsOf))).flat() }
}

/** An entry that the door refuses is left out, and the rest stay. */
export async function listScreened(session: ProxySession, method: List, params: JsonObject): Promise<JsonObject> {
  const [key, request] = LISTS[method]
  const servers = serversOffering(session, request)
  const [first] = servers
  const isAlone = first && !first.config.name
  const page = isAlone ? await pageOf(session, first, method, params) : await mergedPage(servers, method)
  const screened = await Promise.allSettled((page[key] as JsonObject[]).map((item) => session.screen(item)))
  const items = screened.flatMap((item) => (item.status === 'fulfilled' ? item.value : []))
  return { [key]: items, nextCursor: page.nextCursor } as JsonObject
}
