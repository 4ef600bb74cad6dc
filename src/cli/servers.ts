// Which MCP servers a command is to use: a command line, an address, or a file in the form that clients use.
import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Command } from 'commander'
import { isObject } from '../base/json.ts'
import { quoted } from '../base/visible.ts'
import type { DoorOptions } from '../door/door.ts'
import type { CatalogOptions } from '../hosts/mcp/catalog.ts'
import { secretsOf } from '../hosts/mcp/secrets.ts'
import type { ServerConfig, Setup } from '../hosts/mcp/upstream.ts'
import { lockOf, ownFilesOf } from '../policy/beside.ts'
import type { Policy } from '../policy/index.ts'
import type { Store } from '../store/store.ts'
import { pairOf, repeated } from './common/flags.ts'
import { badInput, objectOf, textOf } from './common/input.ts'
import { warn } from './common/output.ts'
import { VERSION } from './common/program.ts'

export interface ServerFlags {
  readonly url?: string
  readonly header?: string[]
  readonly servers?: string
}

const NAME = /^[a-z\d]+(?:[-_][a-z\d]+)*$/i

export const SETUP: Setup = { version: VERSION, warn }

export const serverOptions = (command: Command): Command =>
  command
    .argument('[server...]', "the server's command, after --")
    .option('--url <address>', 'a Streamable HTTP server, in place of a command')
    .option(
      '--header <name=value>',
      `a header for --url; \${NAME} is read from the environment; repeat for more`,
      repeated,
    )
    .option('--servers <file>', 'several servers, as {"mcpServers": {…}}')

/** What the client gave this process is for the server, but for the keys to the store. */
const inherited = (): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^DOORWARD_/i.test(name)))

function expanded(values: unknown, what: string): Record<string, string> {
  if (!isObject(values) || !Object.values(values).every((value) => typeof value === 'string'))
    throw badInput(`${what} must map names to strings.`)
  const fill = (_: string, name: string): string => {
    const value = process.env[name]
    if (value === undefined) throw badInput(`${what} needs the variable ${name}, which is not set.`)
    return value
  }
  return Object.fromEntries(
    Object.entries(values).map(([key, value]) => [key, String(value).replace(/\$\{(\w+)\}/g, fill)]),
  )
}

function configOf(entry: unknown, name?: string): ServerConfig {
  const what = name ? `The server ${quoted(name)}` : 'The server'
  const {
    command,
    args = [],
    env = {},
    cwd,
    url,
    headers = {},
  } = isObject(entry) ? entry : ({} as Record<string, unknown>)
  if (typeof url === 'string' && command === undefined) {
    if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
      throw badInput(`${what} needs an address that starts with https:// or http://.`)
    return { name, url, headers: expanded(headers, `${what}'s headers`) }
  }
  if (
    typeof command !== 'string' ||
    url !== undefined ||
    !Array.isArray(args) ||
    args.some((arg) => typeof arg !== 'string')
  )
    throw badInput(`${what} needs either a "command" with a list of "args", or a "url".`)
  if (cwd !== undefined && (typeof cwd !== 'string' || !existsSync(cwd)))
    throw badInput(`${what} has a "cwd" that does not exist.`)
  return { name, command, args, cwd, env: { ...inherited(), ...expanded(env, `${what}'s env`) } }
}

export async function serversIn(file: string): Promise<ServerConfig[]> {
  const read = objectOf(await textOf(undefined, file), file)
  const entries = read.mcpServers ?? read.servers
  const named = Object.entries(isObject(entries) ? entries : {}).filter(
    ([, entry]) => !(isObject(entry) && entry.disabled),
  )
  if (named.length === 0)
    throw badInput(`${file} names no server. Write {"mcpServers": {"NAME": {"command": "…", "args": []}}}.`)
  return named.map(([name, entry]) => {
    if (NAME.test(name)) return configOf(entry, name)
    throw badInput(`The server name ${quoted(name)} must be letters and digits, with single - or _ between them.`)
  })
}

export async function serversOf(
  [command, ...args]: readonly string[],
  { url, header = [], servers }: ServerFlags,
): Promise<ServerConfig[]> {
  if ([command, url, servers].filter((given) => given !== undefined).length !== 1)
    throw badInput('Name the server in one way: its command after --, or --url ADDRESS, or --servers FILE.')
  if (header.length > 0 && url === undefined) throw badInput('--header goes with --url.')
  if (servers !== undefined) return serversIn(servers)
  return [configOf({ command, args, url, headers: Object.fromEntries(header.map((pair) => pairOf(pair, '--header'))) })]
}

/** `others` are further files that no tool may reach. */
export function catalogOptions(policy: Policy, ...others: readonly string[]): CatalogOptions & Setup {
  const file = policy.file as string
  return { ...SETUP, policy, lock: lockOf(file), protectedPaths: [...ownFilesOf(file), ...others] }
}

type Lent = Pick<DoorOptions, 'tools' | 'secrets' | 'protectedPaths'> & { readonly close: () => Promise<void> }

/** The tools of the servers in a file, for a command's own door. `taken` are the names that it already has. */
export async function lend(file: string, policy: Policy, store: Store, taken: readonly string[]): Promise<Lent> {
  const servers = await serversIn(file)
  const clash = taken.find((tool) => servers.some(({ name }) => tool.startsWith(`${name}/`)))
  if (clash) throw badInput(`The tool ${quoted(clash)} is named as if it were a server's. Rename one of them.`)
  const options = catalogOptions(policy, resolve(file), ...(store.files ?? []))
  const { toolsOf } = await import('../hosts/mcp/index.ts')
  return { ...(await toolsOf(servers, options)), secrets: secretsOf(servers), protectedPaths: options.protectedPaths }
}
