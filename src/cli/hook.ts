// `doorward hook`: the hook without its installed copy.
import { resolve } from 'node:path'
import { Argument, type Command } from 'commander'
import { messageOf } from '../base/error.ts'
import { HOST_NAMES, hostNamed } from '../hosts/hooks/hosts.ts'
import { policyOption } from './common/flags.ts'
import { EXIT, examples, warn, write } from './common/output.ts'

interface Flags {
  readonly root?: string
  readonly policy?: string
}

async function run(name: string, flags: Flags): Promise<void> {
  const { CLAUDE_PROJECT_DIR, GEMINI_PROJECT_DIR, CURSOR_PROJECT_DIR } = process.env
  const root = resolve(flags.root ?? CLAUDE_PROJECT_DIR ?? GEMINI_PROJECT_DIR ?? CURSOR_PROJECT_DIR ?? '.')
  try {
    const { answerHook } = await import('../hosts/hooks/answer.ts')
    const { findPolicy } = await import('../policy/load.ts')
    const { loadPolicy } = await import('../load-policy.ts')
    const { projectAt } = await import('../hosts/hooks/projects.ts')
    const printed = await answerHook({
      host: hostNamed(name),
      project: () => projectAt(root, resolve(root, flags.policy ?? findPolicy(root))),
      policy: ({ policyFile }) => loadPolicy(policyFile),
      cursorSettings: resolve(root, hostNamed('cursor').settings),
    })
    await write(printed)
  } catch (error) {
    warn(messageOf(error))
    process.exit(EXIT.deny)
  }
}

export function define(program: Command): void {
  program
    .command('hook')
    .summary("answer one message from a coding agent's hooks")
    .description(
      "Reads one hook message on standard input and answers in the host's own form. It prints nothing if it has no objection. " +
        '`doorward init --agent` installs a faster copy of it.',
    )
    .addArgument(new Argument('<host>', 'the coding agent').choices(HOST_NAMES))
    .option('--root <folder>', "the project (default: the host's project folder, or else this one)")
    .addOption(policyOption())
    // Hosts run the tool after any other failure.
    .exitOverride(({ exitCode }) => process.exit(exitCode && EXIT.deny))
    .addHelpText('after', examples('doorward hook claude-code --root /path/to/project < message.json'))
    .action(run)
}
