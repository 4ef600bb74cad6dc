// doorward chat: takes requests through whole turns.

import { type Command, Option } from 'commander'
import { visible } from '../base/visible.ts'
import { terminalApprover } from '../hosts/terminal.ts'
import { createDoor, type Door, loadPolicy, type Turn, type TurnOptions, type TurnStatus } from '../index.ts'
import { OBSERVING, observes } from '../policy/mode.ts'
import { type EndpointFlags, endpointOptions, modelOf } from './common/endpoint.ts'
import { policyOption } from './common/flags.ts'
import { badInput, linesOf } from './common/input.ts'
import { Keyboard } from './common/keyboard.ts'
import { type UserCode, withModule } from './common/module.ts'
import { EXIT, examples, printJson, warn } from './common/output.ts'
import { approverRoles, type UserFlags, userOf, userOptions } from './common/people.ts'
import { toolsFromServers } from './common/servers.ts'
import { byOption, openStore, personOf, type StoreFlags, storeOption } from './common/store.ts'

interface Flags extends UserFlags, StoreFlags, EndpointFlags, Pick<TurnOptions, 'system' | 'calls'> {
  readonly policy?: string
  readonly tools?: string
  readonly servers?: string
  readonly conversation?: string
  readonly resume?: boolean
  readonly json?: boolean
}

/** Takes one request through a turn, and shows the result. */
type TakeTurn = (text: string) => Promise<void>

const NO_TOOLS = 'No tool can run until you give their code with --tools FILE, or their servers with --servers FILE.'
const NO_MODEL =
  "There is no model, so only the policy's routes are served. Add one with --model NAME, and --model-url or --anthropic if it is not OpenAI's."

const EXIT_CODES: Partial<Record<TurnStatus, number>> = {
  failed: EXIT.broken,
  denied: EXIT.deny,
  refused: EXIT.deny,
  withheld: EXIT.deny,
  pending: EXIT.ask,
}

/** Line breaks and tabs are the only controls that an answer keeps. */
const show = (text: string): boolean => process.stdout.write(text.replaceAll('\r', '').replace(/[^\n\t]+/g, visible))

/** The answer has standard output to itself. How it came about goes to standard error. */
function report({ answer, status, path, receipts, reasons, error, times }: Turn): void {
  if (answer) show('\n')
  const ran = receipts.length > 0 ? `ran ${receipts.map(({ tool }) => tool).join(', ')}` : 'nothing ran'
  const cause = status in EXIT_CODES || error ? [error ?? reasons.at(-1)?.message] : []
  const lines = [`[${status}, ${path === 'none' ? 'no route' : path}, ${ran}, ${Math.round(times.total)} ms]`, ...cause]
  for (const line of lines) if (line) process.stderr.write(`  ${visible(line)}\n`)
}

/**
 * Takes requests from the keyboard until Ctrl-D, or Ctrl-C between turns. During a turn, Ctrl-C sends the request
 * "stop".
 */
async function readKeyboard(keyboard: Keyboard, takeTurn: TakeTurn): Promise<void> {
  const turns = new Set<Promise<void>>()
  await new Promise<void>((end, fail) => {
    const line = (text: string): void => {
      const turn = (text.trim() ? takeTurn(text) : Promise.resolve()).then(() => {
        turns.delete(turn)
        if (turns.size === 0) keyboard.prompt()
      }, fail)
      turns.add(turn)
    }
    keyboard.open({ line, end, interrupt: () => (turns.size > 0 ? line('stop') : end()) })
    keyboard.prompt()
  }).finally(() => keyboard.close())
  await Promise.all(turns)
  show('\n')
  // The person has seen how each turn went, and has left on purpose.
  process.exitCode = EXIT.allow
}

async function showTurn(turn: Turn, conversation: string, { json }: Flags): Promise<void> {
  if (json) await printJson(turn)
  else report(turn)
  for (const { id } of turn.approvals)
    warn(`To go on: doorward approve ${id.slice(0, 8)}, then chat with --conversation ${conversation} --resume`)
  process.exitCode ||= EXIT_CODES[turn.status]
}

async function readPipe(takeTurn: TakeTurn): Promise<void> {
  for await (const line of linesOf(undefined)) {
    if (typeof line !== 'string') throw line
    await takeTurn(line)
  }
}

/** The door, with the tools of the module and of any MCP servers. It asks for approvals on the terminal. */
async function openDoor(flags: Flags, code: UserCode, secrets: string[], keyboard: Keyboard): Promise<Door> {
  const policy = await loadPolicy(flags.policy)
  const approver = terminalApprover({ by: personOf(flags), roles: approverRoles(personOf(flags)) })
  const store = await openStore(flags.store)
  const fromServers = flags.servers
    ? await toolsFromServers(flags.servers, policy, store, Object.keys(code.tools ?? {}))
    : undefined
  const door = createDoor({
    ...code,
    tools: { ...code.tools, ...fromServers?.tools },
    policy,
    store,
    protectedPaths: fromServers?.protectedPaths,
    secrets: [...secrets, ...(fromServers?.secrets ?? [])],
    approver: (approval, context) => keyboard.pauseDuring(() => approver(approval, context)),
  })
  if (!flags.tools && !fromServers && policy.toolNames.length > 0) warn(NO_TOOLS)
  return { ...door, close: () => door.close().finally(fromServers?.close) }
}

async function run(words: string[], flags: Flags, code: UserCode): Promise<void> {
  if (flags.resume && !flags.conversation) throw badInput('--resume needs the --conversation that waits.')
  const { model, secrets = [] } = (await modelOf(flags)) ?? {}
  const asking = userOf(flags)
  const keyboard = new Keyboard()
  const door = await openDoor(flags, code, secrets, keyboard)
  if (observes(door.policy)) warn(OBSERVING)
  if (!model) warn(NO_MODEL)
  try {
    await door.loadModels()
    const id = flags.conversation ?? `chat-${crypto.randomUUID().slice(0, 8)}`
    const chat = door.conversation({ id, ...asking, user: asking.user ?? personOf(flags) })
    const options = { system: flags.system, calls: flags.calls, onText: flags.json ? undefined : show }
    const takeTurn: TakeTurn = async (text) => showTurn(await chat.turn(model, text, options), id, flags)
    if (flags.resume) {
      const turn = await chat.resumeTurn(model, options)
      if (turn.status === 'unmatched') throw badInput('No turn waits there. Check --conversation, --by and --store.')
      await showTurn(turn, id, flags)
    }
    if (words.length > 0) await takeTurn(words.join(' '))
    else if (!flags.resume) await (process.stdin.isTTY ? readKeyboard(keyboard, takeTurn) : readPipe(takeTurn))
  } finally {
    await door.close()
  }
}

export function define(program: Command): void {
  endpointOptions(userOptions(program.command('chat'), 'as --by'), 'the model')
    .summary('talk to a door: routes first, then a model')
    .description('Takes requests from the argument, the keyboard or a pipe (one a line) through a whole turn each.')
    .argument('[request...]', 'one request')
    .addOption(policyOption())
    .option('--tools <file>', 'a JavaScript module that exports tools, and any lists and lookups')
    .option('--servers <file>', 'MCP servers whose tools to use, as {"mcpServers": {…}}')
    .option('--system <text>', "the model's instructions")
    .addOption(new Option('--calls <way>', 'how the model calls tools').choices(['native', 'text', 'command']))
    .option('--conversation <id>', 'go on with this conversation (default: a new one)')
    .option('--resume', 'go on with its turn that waited for approval')
    .option('--json', 'print each turn as one line of JSON')
    .addOption(storeOption())
    .addOption(byOption())
    .addHelpText(
      'after',
      examples(
        'doorward chat --tools tools.js',
        'doorward chat --tools tools.js --model qwen3 --model-url http://localhost:11434/v1',
        'echo "what time is it" | doorward chat --tools tools.js --json',
      ),
    )
    .action((words: string[], flags: Flags) => withModule(flags.tools, (code) => run(words, flags, code)))
}
