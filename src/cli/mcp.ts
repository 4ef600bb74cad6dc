// `doorward mcp`: the proxy between an MCP client and its servers.

import { dirname, resolve } from 'node:path'
import type { Command } from 'commander'
import { DoorwardError } from '../base/error.ts'
import { DOORWARD, shellWord } from '../hosts/command.ts'
import { loadPolicy } from '../load-policy.ts'
import type { Policy } from '../policy/index.ts'
import { isUrl } from '../store/postgres-url.ts'
import { DEFAULT_STORE } from '../store/store.ts'
import { policyOption } from './common/flags.ts'
import { badInput } from './common/input.ts'
import { loadGuards, loadLookups, lookupsOption, type UserCode, withModule } from './common/module.ts'
import { examples } from './common/output.ts'
import { type UserFlags, userOf, userOptions } from './common/people.ts'
import { catalogOptions, type ServerFlags, serverOptions, serversOf } from './common/servers.ts'
import { byOption, openStore, personOf, type StoreFlags, storeOption } from './common/store.ts'

interface Flags extends ServerFlags, UserFlags, StoreFlags {
  readonly policy?: string
  readonly conversation?: string
  readonly wait: string
  readonly guards?: string
  readonly lookups?: string
}

const NO_POLICY =
  'No tool is offered without one. Draft it with "doorward init --mcp -- SERVER...", and name it with --policy.'
/** Long enough to end the servers and record what was running. */
const STOP_MS = 3000

async function requirePolicy(file: string | undefined): Promise<Policy> {
  try {
    return await loadPolicy(file)
  } catch (error) {
    if (!(error instanceof DoorwardError && error.code === 'no-policy')) throw error
    throw new DoorwardError('no-policy', `There is no policy at ${resolve(file ?? 'doorward.yaml')}. ${NO_POLICY}`)
  }
}

function stopSignal(): AbortSignal {
  const stop = new AbortController()
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(signal, () => {
      stop.abort()
      setTimeout(() => process.exit(), STOP_MS).unref()
    })
  return stop.signal
}

async function run(words: string[], flags: Flags, command: Command, code: UserCode): Promise<void> {
  const wait = Number(flags.wait) * 1000
  if (!(wait >= 0)) throw badInput('--wait takes a number of seconds.')
  const asking = userOf(flags)
  const servers = await serversOf(words, flags)
  const policy = await requirePolicy(flags.policy)
  // A client starts its servers in a folder of its own choice.
  const base = command.getOptionValueSource('store') === 'default' ? dirname(policy.file as string) : '.'
  const place = isUrl(flags.store) ? flags.store : resolve(base, flags.store)
  const [{ serve }, store] = await Promise.all([import('../hosts/mcp/index.ts'), openStore(place)])
  const ownFiles = [
    ...(store.files ?? []),
    ...(flags.store === DEFAULT_STORE ? [dirname(place)] : []),
    ...[flags.servers, flags.guards, flags.lookups].flatMap((file) => (file ? resolve(file) : [])),
  ]
  // The model reads this, and a URL holds a password.
  const storeWord = isUrl(place) ? '"$DOORWARD_STORE"' : shellWord(place)
  const options = {
    ...catalogOptions(policy, ...ownFiles),
    store,
    guarding: code,
    wait,
    ...asking,
    user: asking.user ?? personOf(flags),
    conversation: flags.conversation ?? `mcp-${crypto.randomUUID()}`,
    approveWith: (id: string) => `${DOORWARD} approve ${id} --store ${storeWord}`,
  }
  await serve(servers, options, stopSignal())
}

export function define(program: Command): void {
  userOptions(serverOptions(program.command('mcp')), 'as --by')
    .summary('put the door in front of an MCP server')
    .description(
      'Serves an MCP client on standard input and output, and lets through to the server what the policy allows.',
    )
    .passThroughOptions()
    .addOption(policyOption())
    .addOption(storeOption("the door's SQLite file or postgres:// URL; the default is beside the policy"))
    .option('--conversation <id>', 'share this conversation with other proxies and later runs (default: a new one)')
    .option('--wait <seconds>', 'how long a call waits for "doorward approve" if the client cannot ask', '10')
    .option('--guards <file>', 'a module that exports your own guards, guardModel or redactor, for what servers send')
    .addOption(lookupsOption())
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
    .action((words: string[], flags: Flags, command: Command) =>
      withModule(
        flags.guards,
        (guards) =>
          withModule(flags.lookups, (lookups) => run(words, flags, command, { ...guards, ...lookups }), loadLookups),
        loadGuards,
      ),
    )
}
