// `init --tools`, `--seen` and `--mcp`: a policy drafted from tool definitions.
import { existsSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import { digest } from '../base/digest.ts'
import { DoorwardError, messageOf } from '../base/error.ts'
import { type Draft, definitionOf, definitionsIn, draftPolicy } from '../draft/index.ts'
import { seenTools } from '../hosts/gateway/seen-tools.ts'
import { shellArguments } from '../hosts/hooks/always.ts'
import { cursor } from '../hosts/hooks/cursor.ts'
import { installedIn, userScope } from '../hosts/hooks/install.ts'
import type { ServerConfig } from '../hosts/mcp/config.ts'
import { withDraftedTools } from '../hosts/policy-edit.ts'
import { loadPolicy } from '../load-policy.ts'
import type { Policy } from '../policy/index.ts'
import { isSuspect } from '../scan/suspect.ts'
import { badInput, textOf } from './common/input.ts'
import { count, print, printJson } from './common/output.ts'
import { CLIENT_SETUP, catalogOptions, type ServerFlags, serversOf } from './common/servers.ts'
import { policyHere } from './common/settings.ts'
import { type StoreFlags, withStore } from './common/store.ts'
import { login } from './login.ts'

/** Writes the policy, and gives its file's name. */
export type Save = (text: string) => string

async function saveAndLoad({ text, risks }: Draft, save: Save): Promise<Policy> {
  const file = save(text)
  const policy = await loadPolicy(file).catch((error) => {
    rmSync(file)
    throw new DoorwardError(
      'bad-tools',
      `These tools give no policy that loads, so none was written.\n${messageOf(error)}`,
    )
  })
  await print(`Wrote ${file} with ${tallyOf(risks)}. Read it through before you rely on it.`)
  return policy
}

function tallyOf(risks: Draft['risks']): string {
  const each = ['safe', 'sensitive', 'dangerous'].map((risk) => `${risks.filter((one) => one === risk).length} ${risk}`)
  return `${count(risks.length, 'tool')}: ${each.join(', ')}`
}

/** Adds a draft to a policy. If the policy then does not load, the file is put back as it was. */
async function addToPolicy(policy: Policy, { entries, risks }: Draft): Promise<Policy> {
  const file = policy.file as string
  if (!entries) {
    await print(`There is no tool to add, so ${basename(file)} is unchanged.`)
    return policy
  }
  const text = readFileSync(file, 'utf8')
  writeFileSync(file, withDraftedTools(text, entries))
  const grown = await loadPolicy(file).catch((error) => {
    writeFileSync(file, text)
    throw new DoorwardError('bad-tools', `These tools do not fit the policy, so it is unchanged.\n${messageOf(error)}`)
  })
  await print(`Added ${tallyOf(risks)}. Read them through in ${basename(file)} before you rely on them.`)
  return grown
}

export async function draftFromFile(file: string, save: Save): Promise<void> {
  const text = await textOf(undefined, file)
  if (!text.trim()) throw badInput(`${file} is empty. Give a JSON list of tool definitions.`)
  let draft: Draft
  try {
    draft = draftPolicy(definitionsIn(JSON.parse(text), ['.']), { isSuspect })
  } catch (error) {
    if (error instanceof SyntaxError)
      throw badInput(
        `${file} is not JSON${/ at position \d+/.exec(error.message) ?? ''}. Look for a comment, a code fence or a trailing comma.`,
      )
    throw badInput(`${file}: ${messageOf(error)}`)
  }
  await saveAndLoad(draft, save)
}

export function draftFromSeen(flags: StoreFlags, save: Save): Promise<void> {
  return withStore(flags, async (_, store) => {
    const seen = await seenTools(store)
    if (seen.length === 0)
      throw badInput('The gateway has seen no tools. Run your agent through `doorward serve --observe` first.')
    const tools = seen.map(({ definition, resultFields }) => ({ ...definitionOf(definition, []), resultFields }))
    await saveAndLoad(draftPolicy(tools, { isSuspect }), save)
    await print(
      'A server that was started with --observe does not read it. Start that again without the flag.',
      'It will then enforce the policy. To try the policy first, add the line: mode: observe',
    )
  })
}

const USE_ENTRY = "in your client's settings, in place of the server's own entry. Keep any env that it has."

/** A coding agent's hook sees calls to MCP servers too, so there the proxy is not needed. */
function adviceOnEntry(policy: Policy | undefined, servers: readonly ServerConfig[]): string[] {
  const hosts = [...installedIn({ root: realpathSync('.') }), ...installedIn(userScope())]
  const hasHook = policy && shellArguments(policy).length > 0 && hosts.some((host) => host !== cursor)
  if (!hasHook) return [`Put this ${USE_ENTRY}`]
  const names = servers.flatMap(({ name }) => name ?? [])
  if (names.length === 0)
    return [
      "Your coding agent's hook cannot tell that these tools are this server's, and will ask about each call.",
      "To avoid that, take them out again and add --name, with the server's name in the agent's settings.",
      `Or put this ${USE_ENTRY}`,
    ]
  return [
    `Your coding agent's hook now judges its calls to: ${names.join(', ')}. The agent's settings need no change.`,
    '',
    'A hook sees only tool calls. To also pin the definitions of the tools, and guard resources and prompts,',
    `put this ${USE_ENTRY}`,
    'A call that needs approval then asks twice.',
  ]
}

/** Writes a policy for the servers, or adds them to the one in this folder. */
export async function draftFromServers(words: readonly string[], flags: ServerFlags, save: Save): Promise<void> {
  const servers = await serversOf(words, flags)
  const { draftFor } = await import('../hosts/mcp/index.ts')
  const existing = policyHere() ? await loadPolicy() : undefined
  let file = ''
  const draft = (): Promise<void> =>
    draftFor(servers, CLIENT_SETUP, existing && catalogOptions(existing), async (drafted) => {
      const policy = await (existing ? addToPolicy(existing, drafted) : saveAndLoad(drafted, save))
      file = policy.file as string
      return catalogOptions(policy)
    })
  await draft().catch(async (error) => {
    const [server] = servers
    // With no terminal, nobody may be there to sign in. The error then names the command.
    if (error.code !== 'sign-in-needed' || !process.stdin.isTTY || !server || !('url' in server)) throw error
    await login(server.url)
    await draft()
  })
  // A client starts it in another folder, and often with another PATH.
  const whole = (word: string, i: number): string =>
    existsSync(word) && (i > 0 || /[\\/]/.test(word)) ? resolve(word) : word
  const { url, header = [], servers: list, name } = flags
  const headers = header.flatMap((pair) => [
    '--header',
    pair.includes('${') ? pair : pair.replace(/=.*/s, '=YOUR_VALUE'),
  ])
  const target = list ? ['--servers', resolve(list)] : url ? ['--url', url, ...headers] : ['--', ...words.map(whole)]
  const args = [
    realpathSync(process.argv[1] as string),
    'mcp',
    '--policy',
    file,
    ...(name ? ['--name', name] : []),
    ...target,
  ]
  await print('', ...adviceOnEntry(existing, servers))
  if (list)
    await print(
      `The entry reads the servers from ${list}. If that file is your client's settings,`,
      'first move the servers to another file, and name that file after --servers.',
    )
  // A second entry must not replace the first. One that is read from a file of servers is the same entry again.
  const key = name ?? (existing && !list ? `doorward-${digest(target.join(' ')).slice(0, 6)}` : 'doorward')
  await printJson({ mcpServers: { [key]: { command: process.execPath, args } } }, 2)
}
