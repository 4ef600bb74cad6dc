// `doorward allow`: writes the narrowest rule that lets a shell command pass. `approve --always` does the same.
import { relative } from 'node:path'
import type { Command } from 'commander'
import { visible } from '../base/visible.ts'
import { Question } from '../policy/constraints/constraint.ts'
import { policyOption } from './common/flags.ts'
import { badInput, textOf } from './common/input.ts'
import { examples, printAll } from './common/output.ts'

interface Flags {
  readonly policy?: string
  readonly tool?: string
  readonly dryRun?: boolean
}

/** What an edit of the policy adds, in lines to print, and the function that makes it. */
export interface PreparedRules {
  readonly lines: string[]
  write(): void
}

/** `commandIn` gives the command for the name of a shell argument. Throws if no rule can let it pass. */
export async function prepareRules(
  commandIn: (arg: string) => string,
  cwd: string | undefined,
  flags: Flags,
): Promise<PreparedRules> {
  const { policy, file } = await (await import('./common/agent-policy.ts')).agentPolicy(flags.policy)
  const { allowAlways, shellArguments } = await import('../hosts/hooks/always.ts')
  const { preparePolicyEdit } = await import('../hosts/policy-edit.ts')
  const targets = shellArguments(policy).filter(({ tool }) => tool === (flags.tool ?? tool))
  if (targets.length === 0)
    throw badInput(`The policy has no shell rule${flags.tool ? ' for that tool' : ''}. See: doorward init --agent`)
  const additions = targets.flatMap((target) => {
    const answer = allowAlways(target, commandIn(target.arg), cwd === undefined ? {} : { cwd })
    if ('additions' in answer) return answer.additions
    const faults = answer.objections.map(({ fault }) => `  It ${fault}`)
    const next = answer.objections.every((one) => one instanceof Question)
      ? 'Approve it each time, spell out its files or branch, or put it in a script and allow that. Wildcards go in the policy by hand.'
      : 'The policy denies it, and an allow rule lifts no denial.'
    throw badInput(['No narrow rule covers this command, so the policy is unchanged.', ...faults, next].join('\n'))
  })
  if (additions.length === 0) return { lines: ['The shell rule already allows this command.'], write: () => {} }
  const entries = additions.map(({ list, add }) => `  ${list.join('.')}: ${visible(add)}`)
  const lines = [`${flags.dryRun ? 'Would add' : 'Added'} to ${relative('.', file)}:`, ...entries]
  return { lines, write: await preparePolicyEdit(file, additions) }
}

/** After the command's first word, such an option could be meant for either program. A guess could widen the policy. */
function refuseLateOptions(words: readonly string[]): void {
  const option = words.slice(1).find((word) => /^--(?:dry-run|tool|policy)(?:=|$)/.test(word))
  if (option === undefined) return
  throw badInput(
    `The policy is unchanged. If ${option.split('=')[0]} is meant for doorward allow, put it before the command. ` +
      'If it is part of the command, put the whole command in quotes.',
  )
}

async function run(words: string[], flags: Flags): Promise<void> {
  refuseLateOptions(words)
  const { shellWord } = await import('../hosts/command.ts')
  // One word is a whole command line in quotes. Several have been split by the user's shell.
  const line = words.length === 1 ? await textOf(words[0], undefined) : words.map(shellWord).join(' ')
  if (line.trim() === '') throw badInput('Give the command to allow, as in: doorward allow npm run dev')
  if (/^mcp__\S+$/.test(line))
    throw badInput("That is an MCP tool, and no shell command. To list its server's tools: doorward init --mcp --help")
  const { lines, write } = await prepareRules(() => line, undefined, flags)
  if (!flags.dryRun) write()
  await printAll(lines)
}

export function define(program: Command): void {
  program
    .command('allow')
    .summary('stop asking about a shell command')
    .description('Adds the narrowest rule that lets a shell command pass to the policy, and shows it. Nothing runs.')
    .argument('<command...>', "the command as it would run in the project's top folder, or - for standard input")
    .option('--tool <name>', 'only for this tool; the default is every tool with a shell rule')
    .option('--dry-run', 'show the rule, and change nothing')
    .addOption(policyOption())
    .passThroughOptions()
    .addHelpText(
      'after',
      examples(
        'doorward allow npm run dev',
        'doorward allow --dry-run npm run dev',
        "doorward allow 'rm -rf dist && git push origin docs'",
      ),
    )
    .action(run)
}
