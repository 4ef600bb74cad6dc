// Which MCP servers a command is to use: a command line, an address, or a file in the form that clients use.
import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Command } from 'commander'
import { isObject } from '../../base/json.ts'
import { quoted } from '../../base/visible.ts'
import type { DoorOptions } from '../../chat/door.ts'
import { userFolder } from '../../hosts/home.ts'
import type { CatalogOptions } from '../../hosts/mcp/catalog.ts'
import { type ClientSetup, type ServerConfig, secretsOf, titleOf } from '../../hosts/mcp/config.ts'
import type { Policy } from '../../policy/index.ts'
import { lockOf, ownFilesOf } from '../../policy/own-files.ts'
import type { Store } from '../../store/store.ts'
import { pairOf, repeated } from './flags.ts'
import { badInput, objectOf, textOf } from './input.ts'
import { warn } from './output.ts'
import { VERSION } from './program.ts'

export interface ServerFlags {
  readonly url?: string
  readonly header?: string[]
  readonly servers?: string
  readonly name?: string
}

const NAME = /^[a-z\d]+(?:[-_][a-z\d]+)*$/i

/** Past this many, warnings are forgotten and may be said again. */
const MOST_WARNINGS = 1000

function onceEach(say: (message: string) => void): (message: string) => void {
  const said = new Set<string>()
  return (message) => {
    if (said.has(message)) return
    if (said.size === MOST_WARNINGS) said.clear()
    said.add(message)
    say(message)
  }
}

export const CLIENT_SETUP: ClientSetup = { version: VERSION, warnOnce: onceEach(warn) }

export const serverOptions = (command: Command): Command =>
  command
    .argument('[server...]', "the server's command, after --")
    .option('--url <address>', 'a Streamable HTTP server, in place of a command')
    .option(
      '--header <name=value>',
      `a header for --url; \${NAME} is read from the environment; repeat for more`,
      repeated,
    )
    .option('--name <name>', "put this before the server's tools, so that it can share a policy with another")
    .option('--servers <file>', 'several servers, as {"mcpServers": {…}}')

/**
 * A server inherits the environment that the client gave this process, except for Doorward's own variables, which hold
 * the keys to the store.
 */
const inheritedEnvironment = (): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^DOORWARD_/i.test(name)))

/** A NUL cannot be passed to a process or in a header. */
const isText = (value: unknown): value is string => typeof value === 'string' && !value.includes('\0')

function expand(text: string, what: string): string {
  return text.replace(/\$\{(\w+)\}/g, (_, name: string) => {
    const value = process.env[name]
    if (value === undefined) throw badInput(`${what} needs the variable ${name}, which is not set.`)
    return value
  })
}

function expandAll(values: unknown, what: string, field: string): Record<string, string> {
  if (!isObject(values) || !Object.entries(values).flat().every(isText))
    throw badInput(`${what} needs "${field}" to map names to strings.`)
  return Object.fromEntries(Object.entries(values).map(([key, value]) => [key, expand(String(value), what)]))
}

export function addressOf(written: string, what: string): string {
  const url = expand(written, what)
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw badInput(`${what} needs an address that starts with https:// or http://.`)
  const { username, password } = new URL(url)
  if (username || password) throw badInput(`${what} has a password in its address. Send it in an Authorization header.`)
  return url
}

function configOf(entry: Record<string, unknown>, name?: string): ServerConfig {
  if (name !== undefined && !NAME.test(name))
    throw badInput(`The server name ${quoted(name)} must be letters and digits, with single - or _ between them.`)
  const what = titleOf({ name })
  const { command, args = [], env = {}, cwd, url, headers = {} } = entry
  if (isText(url) && command === undefined)
    return { name, url: addressOf(url, what), headers: expandAll(headers, what, 'headers') }
  if (!isText(command) || !command || url !== undefined || !Array.isArray(args) || !args.every(isText))
    throw badInput(`${what} needs either a "command" with a list of "args", or a "url".`)
  if (cwd !== undefined && !(isText(cwd) && statSync(cwd, { throwIfNoEntry: false })?.isDirectory()))
    throw badInput(`${what} has a "cwd" that is not a folder.`)
  return { name, command, args, cwd, env: { ...inheritedEnvironment(), ...expandAll(env, what, 'env') } }
}

/** Whether this is the entry that `init --mcp --servers FILE` printed for the same file. */
function isProxyOf(file: string, config: ServerConfig): boolean {
  if ('url' in config || !config.args.includes('mcp')) return false
  const { args, cwd = '.' } = config
  return args.some((arg, i) => args[i - 1] === '--servers' && resolve(cwd, arg) === resolve(file))
}

async function serversIn(file: string): Promise<ServerConfig[]> {
  const read = objectOf(await textOf(undefined, file), file)
  const entries = read.mcpServers ?? read.servers
  const named = Object.entries(isObject(entries) ? entries : {}).filter(
    ([, entry]) => !(isObject(entry) && entry.disabled),
  )
  if (named.length === 0)
    throw badInput(`${file} names no server. Write {"mcpServers": {"NAME": {"command": "…", "args": []}}}.`)
  const configs = named.map(([name, entry]) => configOf(isObject(entry) ? entry : {}, name))
  const proxy = configs.find((config) => isProxyOf(file, config))
  if (proxy)
    throw badInput(
      `${titleOf(proxy)} in ${file} is a proxy for that same file, so it would start itself without end. ` +
        'Keep the real servers in a file of their own, and name that file after --servers.',
    )
  return configs
}

export async function serversOf(
  [command, ...args]: readonly string[],
  { url, header = [], servers, name }: ServerFlags,
): Promise<ServerConfig[]> {
  if ([command, url, servers].filter((given) => given !== undefined).length !== 1)
    throw badInput('Name the server in one way: its command after --, or --url ADDRESS, or --servers FILE.')
  if (header.length > 0 && url === undefined) throw badInput('--header goes with --url.')
  if (name !== undefined && servers !== undefined) throw badInput('--name is for one server. The file names its own.')
  if (servers !== undefined) return serversIn(servers)
  const headers = Object.fromEntries(header.map((pair) => pairOf(pair, '--header')))
  return [configOf({ command, args, url, headers }, name)]
}

/** `others` are further files that no tool may reach. */
export function catalogOptions(policy: Policy, ...others: readonly string[]): CatalogOptions {
  const file = policy.file as string
  return { ...CLIENT_SETUP, policy, lock: lockOf(file), protectedPaths: [...ownFilesOf(file), userFolder(), ...others] }
}

type ServerTools = Pick<DoorOptions, 'tools' | 'secrets' | 'protectedPaths'> & { readonly close: () => Promise<void> }

/** The tools of the servers in a file, for a command's own door. `taken` are the names that it already has. */
export async function toolsFromServers(
  file: string,
  policy: Policy,
  store: Store,
  taken: readonly string[],
): Promise<ServerTools> {
  const servers = await serversIn(file)
  const clash = taken.find((tool) => servers.some(({ name }) => tool.startsWith(`${name}/`)))
  if (clash) throw badInput(`The tool ${quoted(clash)} is named as if it were a server's. Rename one of them.`)
  const options = catalogOptions(policy, resolve(file), ...(store.files ?? []))
  const { toolsOf } = await import('../../hosts/mcp/index.ts')
  return { ...(await toolsOf(servers, options)), secrets: secretsOf(servers), protectedPaths: options.protectedPaths }
}
