// `doorward serve`: the HTTP API, the gateway and the console.
import { randomBytes } from 'node:crypto'
import type { Command } from 'commander'
import type { ModelGatewayOptions } from '../hosts/gateway/gateway.ts'
import type { Tokens } from '../hosts/http/access.ts'
import { findPolicy } from '../policy/load.ts'
import { oidcSettings, slackSettings } from './common/approver-settings.ts'
import {
  commaList,
  listOption,
  listsOf,
  pairOf,
  policyOption,
  repeated,
  variableList,
  wholeNumber,
} from './common/flags.ts'
import { badInput } from './common/input.ts'
import { loadLookups, lookupsOption } from './common/module.ts'
import { EXIT, examples, print, warn } from './common/output.ts'
import { APPROVER_ROLES_HELP, approverRoles } from './common/people.ts'
import { policyHere } from './common/settings.ts'
import { byOption, openStore, personOf, type StoreFlags, storeOption } from './common/store.ts'

interface Flags extends StoreFlags {
  readonly policy?: string
  readonly host: string
  readonly port: number
  readonly allowHost?: string[]
  readonly publicUrl?: string
  readonly list?: string[]
  readonly lookups?: string
  readonly rate?: number
  readonly maxBody?: number
  readonly openai?: string
  readonly anthropic?: string
  readonly hold?: number
  readonly observe?: boolean
}

/** Less than the 30 seconds after which an orchestrator kills a process. */
const STOP_MS = 25_000

const newToken = (): string => randomBytes(24).toString('hex')

function approversOf(text: string): Record<string, string> {
  const pairs = variableList(text).map((entry) => pairOf(entry, 'DOORWARD_APPROVERS'))
  const approvers = Object.fromEntries(pairs.map(([name, token]) => [name.trim(), token.trim()]))
  if (Object.keys(approvers).length < pairs.length) throw badInput('DOORWARD_APPROVERS has a name twice. Keep one.')
  return approvers
}

const withRoles = (tokens: Record<string, string>): Tokens['approvers'] =>
  Object.fromEntries(Object.entries(tokens).map(([name, token]) => [name, { token, roles: approverRoles(name) }]))

function gatewayOf({ openai, anthropic, hold }: Flags): ModelGatewayOptions {
  const { OPENAI_API_KEY, ANTHROPIC_API_KEY } = process.env
  return {
    openai: openai === undefined ? undefined : { url: openai, key: OPENAI_API_KEY },
    anthropic: anthropic === undefined ? undefined : { url: anthropic, key: ANTHROPIC_API_KEY },
    hold: hold === undefined ? undefined : hold * 1000,
  }
}

/** Starting with no policy takes a flag, or a server that is started in the wrong folder would protect nothing. */
function policyFileOf({ policy, observe, openai, anthropic }: Flags): string | undefined {
  const file = policy ?? policyHere()
  if (observe && file)
    throw badInput(
      `--observe is for starting with no policy. To try out ${file}, write \`mode: observe\` in it, and leave out the flag.`,
    )
  if (!observe && !file && (openai || anthropic))
    throw badInput(
      'There is no doorward.yaml in this folder. Name one with --policy, or start without one: add --observe.',
    )
  return observe ? undefined : (policy ?? findPolicy())
}

function stopOnSignal(close: () => Promise<void>): void {
  let stopping = false
  const giveUp = (): never => process.exit(EXIT.broken)
  for (const signal of ['SIGINT', 'SIGTERM'])
    process.on(signal, () => {
      // npx passes on a Ctrl-C that this process has already had from the terminal.
      if (stopping) return
      stopping = true
      setTimeout(giveUp, STOP_MS).unref()
      close().then(() => process.exit(), giveUp)
    })
}

async function run(flags: Flags): Promise<void> {
  const { host, port, allowHost, publicUrl, rate, maxBody } = flags
  const { DOORWARD_AGENT_TOKEN: agents, DOORWARD_APPROVERS: approvers } = process.env
  const { DOORWARD_WEBHOOK_URL: url, DOORWARD_WEBHOOK_SECRET: secret = '' } = process.env
  if (!host.trim()) throw badInput('--host takes an address, such as 127.0.0.1.')
  const { serve } = await import('../hosts/http/server.ts')
  const oidc = oidcSettings()
  // Where people sign in, a token that nobody asked for would be a way round that.
  const needsToken = !approvers && !oidc
  const made = { agent: newToken(), approver: newToken() }
  const server = await serve({
    file: policyFileOf(flags),
    store: await openStore(flags.store),
    lists: Object.fromEntries(Object.entries(listsOf(flags.list)).map(([name, values]) => [name, () => values])),
    lookups: flags.lookups === undefined ? undefined : (await loadLookups(flags.lookups)).lookups,
    tokens: {
      agents: agents ? commaList(agents) : [made.agent],
      approvers: withRoles(needsToken ? { [personOf(flags)]: made.approver } : approversOf(approvers ?? '')),
    },
    hosts: [...(allowHost ?? []).flatMap(commaList), ...(host.includes(':') ? [] : [`${host}:${port}`])],
    webhook: url
      ? { url, secret, details: /^(?:1|true)$/i.test(process.env.DOORWARD_WEBHOOK_DETAILS ?? '') }
      : undefined,
    slack: slackSettings(),
    oidc,
    publicUrl,
    gateway: gatewayOf(flags),
    warn,
    host,
    port,
    rate,
    maxBody,
  })
  stopOnSignal(server.close)
  const address = `http://${host.includes(':') ? `[${host}]` : host}:${server.port}`
  await print(
    `Listening on ${address}`,
    // A browser never sends the fragment, so the token reaches no log on the way.
    needsToken
      ? `Console for ${personOf(flags)}: ${address}/console/#token=${made.approver}`
      : `Console: ${publicUrl?.replace(/\/$/, '') ?? address}/console/`,
    ...(flags.openai ? [`Base URL for OpenAI's clients: ${address}/openai/v1`] : []),
    ...(flags.anthropic ? [`Base URL for Anthropic's clients: ${address}/anthropic`] : []),
    ...(agents ? [] : [`Token for agents: ${made.agent}`]),
  )
}

const ENVIRONMENT = `
Environment:
  DOORWARD_AGENT_TOKEN     the agents' token (default: a new one, printed once)
  DOORWARD_APPROVERS       ana=TOKEN,ben=TOKEN (default: a new one for you, printed once)
  ${APPROVER_ROLES_HELP}
  DOORWARD_WEBHOOK_URL     hears of new approvals, canary hits and surges of denials
  DOORWARD_WEBHOOK_SECRET  signs what is sent there
  DOORWARD_WEBHOOK_DETAILS set to 1, it also sends what a chat needs to show a call
  DOORWARD_SLACK_*         approvals in Slack: TOKEN, SIGNING_SECRET, CHANNEL and USERS (ana=U012AB3CD)
  DOORWARD_OIDC_*          sign-in to the console: ISSUER, CLIENT_ID, CLIENT_SECRET and GROUPS (leads=manager)
  OPENAI_API_KEY           what the gateway sends to --openai
  ANTHROPIC_API_KEY        what the gateway sends to --anthropic
`

export function define(program: Command): void {
  program
    .command('serve')
    .summary('serve the door over HTTP, with a console for approvals')
    .description('Serves an HTTP API for programs in any language, and a console. It reloads a policy that changes.')
    .addOption(policyOption())
    .addOption(storeOption())
    .option('--host <address>', 'where to listen', '127.0.0.1')
    .option('--port <number>', 'the port; 0 picks a free one', wholeNumber, 7411)
    .option('--allow-host <name>', 'a name under which it is reached; repeat for more', repeated)
    .option('--public-url <url>', 'the address at which browsers and Slack reach it')
    .addOption(listOption())
    .addOption(lookupsOption())
    .option('--rate <number>', 'requests a second for each token (default: 5000)', wholeNumber)
    .option('--max-body <bytes>', 'the largest body (default: 16 MiB)', wholeNumber)
    .option('--openai <url>', "also be a gateway to this base URL of OpenAI's API, or of a compatible one")
    .option('--anthropic <url>', "the same, for Anthropic's API")
    .option('--hold <seconds>', 'how long a gateway request waits for an approver (default: 240)', wholeNumber)
    .option('--observe', 'start with no policy: log what happens, and stop nothing')
    .addOption(byOption())
    .addHelpText(
      'after',
      ENVIRONMENT +
        examples(
          'doorward serve',
          'doorward serve --openai https://api.openai.com/v1 --observe',
          'doorward serve --host 0.0.0.0 --allow-host door.example.com',
        ),
    )
    .action(run)
}
