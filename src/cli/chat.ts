import { type Command, Option } from 'commander'
import { visible } from '../base/visible.ts'
import { terminalApprover } from '../hosts/terminal.ts'
import { createDoor, loadPolicy, type Turn, type TurnOptions, type TurnStatus } from '../index.ts'
import { type EndpointFlags, modelOf } from './common/endpoint.ts'
import { policyOption } from './common/flags.ts'
import { badInput, linesOf } from './common/input.ts'
import { Keyboard } from './common/keyboard.ts'
import { type Code, withModule } from './common/module.ts'
import { EXIT, examples, printJson, warn } from './common/output.ts'
import { byOption, openStore, personOf, type StoreFlags, storeOption } from './common/store.ts'
import { lend } from './servers.ts'

interface Flags extends StoreFlags, EndpointFlags, Pick<TurnOptions, 'system' | 'calls'> {
  readonly policy?: string
  readonly tools?: string
  readonly mcp?: string
  readonly conversation?: string
  readonly resume?: boolean
  readonly json?: boolean
}

const NO_MODEL =
  "There is no model, so only the policy's routes are served. Add one with --model NAME, and --url or --anthropic if it is not OpenAI's."

const CODES: Partial<Record<TurnStatus, number>> = {
  failed: EXIT.broken,
  denied: EXIT.deny,
  refused: EXIT.deny,
  withheld: EXIT.deny,
  pending: EXIT.ask,
}

/** Line breaks and tabs are the only controls that an answer keeps. */
const show = (text: string): boolean => process.stdout.write(text.replaceAll('\r', '').replace(/[^\n\t]+/g, visible))

/** The answer has standard output to itself. How it came about goes to standard error. */
function report({ status, path, receipts, reasons, error, times }: Turn): void {
  const ran = receipts.length > 0 ? `ran ${receipts.map(({ tool }) => tool).join(', ')}` : 'nothing ran'
  const cause = status in CODES || error ? [error ?? reasons.at(-1)?.message] : []
  const lines = [`[${status}, ${path === 'none' ? 'no route' : path}, ${ran}, ${Math.round(times.total)} ms]`, ...cause]
  for (const line of lines) if (line) process.stderr.write(`  ${visible(line)}\n`)
}

/** Until Ctrl-D, or Ctrl-C with no turn under way. During one, Ctrl-C says stop. */
async function typed(keyboard: Keyboard, take: (text: string) => Promise<void>): Promise<void> {
  const turns = new Set<Promise<void>>()
  await new Promise<void>((end, fail) => {
    const line = (text: string): void => {
      const turn = (text.trim() ? take(text) : Promise.resolve()).then(() => {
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
}

async function run(words: string[], flags: Flags, code: Code): Promise<void> {
  if (flags.resume && !flags.conversation) throw badInput('--resume needs the --conversation that waits.')
  const policy = await loadPolicy(flags.policy)
  const endpoint = await modelOf(flags)
  const user = personOf(flags)
  const store = await openStore(flags.store)
  const lent = flags.mcp === undefined ? undefined : await lend(flags.mcp, policy, store, Object.keys(code.tools ?? {}))
  const keyboard = new Keyboard()
  const approver = terminalApprover({ by: user })
  const door = createDoor({
    ...code,
    tools: { ...code.tools, ...lent?.tools },
    policy,
    store,
    protectedPaths: lent?.protectedPaths,
    secrets: [...(endpoint?.secrets ?? []), ...(lent?.secrets ?? [])],
    approver: (approval, context) => keyboard.lend(() => approver(approval, context)),
  })
  const id = flags.conversation ?? `chat-${crypto.randomUUID().slice(0, 8)}`
  const chat = door.conversation({ id, user })
  const options = { system: flags.system, calls: flags.calls, onText: flags.json ? undefined : show }

  async function finish(turn: Turn): Promise<void> {
    if (flags.json) await printJson(turn)
    else if (turn.answer) show('\n')
    if (!flags.json) report(turn)
    for (const approval of turn.approvals)
      warn(`To go on: doorward approve ${approval.id.slice(0, 8)}, then chat with --conversation ${id} --resume`)
    process.exitCode ||= CODES[turn.status]
  }
  const take = async (text: string): Promise<void> => finish(await chat.turn(endpoint?.model, text, options))

  try {
    if (!endpoint) warn(NO_MODEL)
    if (!flags.tools && !lent && policy.toolNames.length > 0)
      warn('No tool can run until you give their code with --tools FILE, or their servers with --mcp FILE.')
    if (flags.resume) await finish(await chat.resumeTurn(endpoint?.model, options))
    if (words.length > 0) await take(words.join(' '))
    else if (flags.resume) return
    else if (process.stdin.isTTY) {
      await typed(keyboard, take)
      process.exitCode = EXIT.allow
    } else
      for await (const line of linesOf(undefined)) {
        if (typeof line !== 'string') throw line
        await take(line)
      }
  } finally {
    await door.close()
    await lent?.close()
  }
}

export function define(program: Command): void {
  program
    .command('chat')
    .summary('talk to a door: routes first, then a model')
    .description('Takes requests from the argument, the keyboard or a pipe (one a line) through a whole turn each.')
    .argument('[request...]', 'one request')
    .addOption(policyOption())
    .option('--tools <file>', 'a JavaScript module that exports tools, and any lists')
    .option('--mcp <file>', 'MCP servers whose tools to use, as {"mcpServers": {…}}')
    .option('--model <name>', 'the model; its key is OPENAI_API_KEY')
    .option('--anthropic', "use Anthropic's API; its key is ANTHROPIC_API_KEY")
    .option('--url <address>', 'another server with the same API; its key, if any, is DOORWARD_API_KEY')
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
        'doorward chat --tools tools.js --url http://localhost:11434/v1 --model qwen3',
        'echo "what time is it" | doorward chat --tools tools.js --json',
      ),
    )
    .action((words: string[], flags: Flags) => withModule(flags.tools, (code) => run(words, flags, code)))
}
