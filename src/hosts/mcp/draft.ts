// Drafts policy entries for some servers, and pins the definitions that they were drafted from.
import { DoorwardError, messageOf } from '../../base/error.ts'
import { quoted } from '../../base/visible.ts'
import { type Definition, type Draft, definitionOf, draftPolicy } from '../../draft/index.ts'
import { isSuspect } from '../../scan/suspect.ts'
import { Catalog, type CatalogOptions } from './catalog.ts'
import { type ClientSetup, portableFoldersOf, qualifiedName, type ServerConfig } from './config.ts'
import { closeAll, connectAll, forEachServer } from './connect.ts'
import { type Definitions, INSTRUCTIONS, isSame, pinNew, readLock } from './lock.ts'
import { isReserved } from './methods.ts'
import type { Upstream } from './upstream.ts'

const SETTINGS = `
timeout: 5m
retention: { results: 10m }

# Secrets, card numbers and government ids are masked. To mask contact details and names too:
# redact: { only: [secrets, cards, ids, contact, names] }
`

function requestsOf({ config, capabilities: { resources, prompts, completions } }: Upstream): string {
  const byUri = '{ risk: sensitive, args: { uri: { is: destination } } }'
  const entries = [
    [resources, 'resources/read', `${byUri} # a URI can name any file or site`],
    [resources?.subscribe, 'resources/subscribe', byUri],
    [resources?.subscribe, 'resources/unsubscribe', byUri],
    [prompts, 'prompts/get', '{ risk: safe }'],
    [completions, 'completion/complete', '{ risk: safe }'],
    [true, 'elicitation/create', '{ risk: safe } # the server asks you something'],
    [true, 'sampling/createMessage', "{ risk: dangerous } # the server uses the client's model"],
  ] as const
  const lines = entries.map(([has, method, entry]) => (has ? `  ${qualifiedName(config, method)}: ${entry}\n` : ''))
  return `\n  # Requests other than tool calls. One that is not listed is refused.\n${lines.join('')}`
}

/** What the lock would pin of a server, under the policy's names. */
async function definitionsOf(server: Upstream): Promise<Definitions> {
  const { config, instructions } = server
  const tools = (await server.toolPages()).flatMap(({ items }) => items)
  const usable = tools.filter(({ name }) => !isReserved(String(name)) && name !== INSTRUCTIONS)
  const definitions = new Map(usable.map((tool) => [qualifiedName(config, String(tool.name)), tool]))
  return instructions ? definitions.set(qualifiedName(config, INSTRUCTIONS), { text: instructions }) : definitions
}

function toolsToDraft(config: ServerConfig, definitions: Definitions, { warnOnce }: ClientSetup): Definition[] {
  const served = portableFoldersOf(config)
  const roots = 'url' in config || served.length > 0 ? served : ['.']
  return [...definitions].flatMap(([name, tool]) => {
    try {
      return name === qualifiedName(config, INSTRUCTIONS) ? [] : definitionOf({ ...tool, name }, roots)
    } catch (error) {
      warnOnce(`${messageOf(error)} It is left out.`)
      return []
    }
  })
}

/**
 * The definitions that are new to a policy. One that is pinned but not listed was left out on purpose, and is not new.
 */
function unknownTo({ policy, lock }: CatalogOptions, config: ServerConfig, offered: Definitions): Definitions {
  const pinned = readLock(lock)?.pinned ?? new Map()
  const known = new Set([...policy.toolNames, ...pinned.keys()])
  const shared = [...offered.keys()].filter((name) => known.has(name))
  const isSameServer = config.name || shared.some((name) => isSame(pinned.get(name), offered.get(name)))
  if (shared[0] !== undefined && !isSameServer)
    throw new DoorwardError(
      'exists',
      `The policy already has ${quoted(shared[0])}, and is unchanged. If this is another server, add --name NAME.`,
    )
  return new Map([...offered].filter(([name]) => !known.has(name)))
}

/** A server's other requests are drafted once. With no name, its entries would also apply to the policy's first server. */
const isNewTo = ({ policy }: CatalogOptions, { name }: ServerConfig): boolean =>
  name !== undefined && !policy.toolNames.some((tool) => tool.startsWith(`${name}/`))

/** With `existing`, the draft holds only what that policy lacks. `save` gives the policy as it then is. */
export async function draftFor(
  configs: readonly ServerConfig[],
  setup: ClientSetup,
  existing: CatalogOptions | undefined,
  save: (draft: Draft) => Promise<CatalogOptions>,
): Promise<void> {
  // A server may offer other tools to a client that can do more, so this one can do what the draft allows.
  const servers = await connectAll(configs, (name) => !name.endsWith('roots/list'), setup)
  try {
    const offered = new Map<Upstream, Definitions>()
    const connected = servers.filter(({ isConnected }) => isConnected)
    await forEachServer(connected, async (server) => offered.set(server, await definitionsOf(server)), setup)
    const listed = servers.filter((server) => offered.has(server))
    const added = listed.map((server) => {
      const all = offered.get(server) as Definitions
      return { server, definitions: existing ? unknownTo(existing, server.config, all) : all }
    })
    const tools = added.flatMap(({ server, definitions }) => toolsToDraft(server.config, definitions, setup))
    const requests = listed.filter(({ config }) => !existing || isNewTo(existing, config)).map(requestsOf)
    const options = await save(draftPolicy(tools, { isSuspect, more: requests.join('') + (existing ? '' : SETTINGS) }))
    if (existing) pinNew(options.lock, new Map(added.flatMap(({ definitions }) => [...definitions])))
    await new Catalog(listed, options).refresh()
  } finally {
    await closeAll(servers)
  }
}
