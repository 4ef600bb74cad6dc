import { dirname, resolve } from 'node:path'
import type { Command } from 'commander'
import { DoorwardError } from '../base/error.ts'
import { secretsOf } from '../hosts/mcp/secrets.ts'
import { loadPolicy } from '../policy/index.ts'
import { isUrl } from '../store/postgres-url.ts'
import { DEFAULT_STORE } from '../store/store.ts'
import { policyOption } from './common/flags.ts'
import { badInput } from './common/input.ts'
import { examples } from './common/output.ts'
import { byOption, openStore, personOf, type StoreFlags, storeOption } from './common/store.ts'
import { catalogOptions, type ServerFlags, serverOptions, serversOf } from './servers.ts'

interface Flags extends ServerFlags, StoreFlags {
  readonly policy?: string
  readonly conversation?: string
  readonly wait: string
}

const NO_POLICY =
  'No tool is offered without one. Draft it with "doorward init --mcp -- SERVER...", and name it with --policy.'
/** Long enough to end the servers and record what was running. */
const STOP_MS = 3000

const forShell = (word: string): string => (/^[\w./:@-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)

async function run(words: string[], flags: Flags, command: Command): Promise<void> {
  const wait = Number(flags.wait) * 1000
  if (!(wait >= 0)) throw badInput('--wait takes a number of seconds.')
  const servers = await serversOf(words, flags)
  const policy = await loadPolicy(flags.policy).catch((error) => {
    if (error?.code !== 'no-policy') throw error
    throw new DoorwardError(
      'no-policy',
      `There is no policy at ${resolve(flags.policy ?? 'doorward.yaml')}. ${NO_POLICY}`,
    )
  })
  // A client starts its servers in a folder of its own choice.
  const base = command.getOptionValueSource('store') === 'default' ? dirname(policy.file as string) : '.'
  const place = isUrl(flags.store) ? flags.store : resolve(base, flags.store)
  const [{ serve }, store] = await Promise.all([import('../hosts/mcp/index.ts'), openStore(place)])
  const own = [
    ...(store.files ?? []),
    ...(flags.store === DEFAULT_STORE ? [dirname(place)] : []),
    ...(flags.servers ? [resolve(flags.servers)] : []),
  ]

  const stop = new AbortController()
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(signal, () => {
      stop.abort()
      setTimeout(() => process.exit(), STOP_MS).unref()
    })
  const options = {
    ...catalogOptions(policy, ...own),
    store,
    wait,
    user: personOf(flags),
    conversation: flags.conversation ?? `mcp-${crypto.randomUUID()}`,
    secrets: secretsOf(servers),
    // The model reads this, and a URL holds a password.
    approveWith: (id: string) =>
      `doorward approve ${id} --store ${isUrl(place) ? '"$DOORWARD_STORE"' : forShell(place)}`,
  }
  await serve(servers, options, stop.signal)
  process.stdin.destroy()
}

export function define(program: Command): void {
  serverOptions(program.command('mcp'))
    .summary('put the door in front of an MCP server')
    .description(
      'Serves an MCP client on standard input and output, and lets through to the server what the policy allows.',
    )
    .passThroughOptions()
    .addOption(policyOption())
    .addOption(storeOption("the door's SQLite file or postgres:// URL; the default is beside the policy"))
    .option('--conversation <id>', 'share this conversation with other proxies and later runs (default: a new one)')
    .option('--wait <seconds>', 'how long a call waits for "doorward approve" if the client cannot ask', '10')
    .addOption(byOption())
    .addHelpText(
      'after',
      examples(
        'doorward init --mcp -- npx -y @modelcontextprotocol/server-filesystem ~/notes',
        'doorward mcp -- npx -y @modelcontextprotocol/server-filesystem ~/notes',
        'doorward mcp --url https://mcp.example.com/mcp',
        'doorward mcp --servers servers.json',
      ),
    )
    .action(run)
}
