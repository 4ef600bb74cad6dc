// `doorward check`: what the policy says about a call.

import { resolve } from 'node:path'
import type { Command } from 'commander'
import type { JsonObject } from '../base/json.ts'
import { lazy } from '../base/lazy.ts'
import { quoted } from '../base/visible.ts'
import type { Decision, DecisionContext, ProposedCall } from '../policy/index.ts'
import { observes, withWould } from '../policy/mode.ts'
import { answerLines, type BatchFlags, batchCommand, stringField } from './common/batch.ts'
import { listOption, listsOf, policyOption } from './common/flags.ts'
import { badInput, objectOf, textOf } from './common/input.ts'
import { EXIT, examples, printAll, printJson } from './common/output.ts'
import { type UserFlags, userOf, userOptions } from './common/people.ts'
import { storeOption } from './common/store.ts'

interface Flags extends BatchFlags, UserFlags {
  readonly policy?: string
  readonly store: string
  readonly facts?: string
  readonly untrusted?: boolean
  readonly list?: string[]
  readonly ownSchema?: boolean
}

const MEANING = { allow: 'would run', ask: 'would wait for a person', deny: 'would not run' } as const

function callOf(line: JsonObject): ProposedCall {
  const tool = stringField(line, 'tool')
  // Judging {tool, arguments} as a call with no arguments would answer a question that nobody asked.
  const stray = Object.keys(line).find((key) => key !== 'args' && /^(arg(s|uments)|param(s|eters)|input)$/i.test(key))
  if (stray) throw badInput(`The arguments go under "args", not ${quoted(stray)}.`)
  return { tool, args: line.args }
}

async function oneCall(tool: string | undefined, args: string | undefined, { file }: Flags): Promise<JsonObject> {
  if (tool === undefined || tool === '-' || tool.trimStart().startsWith('{')) {
    if (args !== undefined) throw badInput('Give a tool and its arguments, or one whole call, but not both.')
    return objectOf(await textOf(tool, file), 'The call')
  }
  if (args === undefined && file === undefined) return { tool }
  return { tool, args: objectOf(await textOf(args, file), 'The text of the arguments') }
}

function explain(tool: string, { decision, reasons, args }: Decision, { ownSchema, user }: Flags): string[] {
  const lines = [
    `${decision}: ${quoted(tool)} ${MEANING[decision]}${reasons[0]?.rule === 'mode' ? ', if the policy were enforced' : ''}`,
  ]
  for (const { code, message, rule } of reasons) lines.push(`  ${message}`, `    ${code}${rule ? `, by ${rule}` : ''}`)
  if (!ownSchema && reasons.some(({ code }) => code === 'unknown-argument'))
    lines.push('  If the tool brings its own schema, add --own-schema.')
  if (reasons.some(({ code }) => code === 'fact-missing'))
    lines.push('  This command runs no tool and no lookup. Give the records with --facts: see doorward check --help.')
  if (user === undefined && reasons.some(({ code, message }) => code === 'rule-failed' && message.includes('user.')))
    lines.push('  To say who is asking, add --user.')
  return decision === 'deny' ? lines : [...lines, `  The tool would get: ${JSON.stringify(args)}`]
}

async function run(first: string | undefined, second: string | undefined, flags: Flags): Promise<void> {
  const { decide } = await import('../policy/index.ts')
  const { loadPolicy } = await import('../load-policy.ts')
  const policy = await loadPolicy(flags.policy)
  const { givenFields, readFacts } = await import('../policy/rules/given.ts')
  const { untrusted, ownSchema } = flags
  const lists = listsOf(flags.list)
  const fixed = { untrusted, ownSchema, lists, protectedPaths: [resolve(flags.store)] }
  const shared = [flags.facts === undefined ? {} : objectOf(flags.facts, '--facts'), userOf(flags)]

  const factNames = Object.keys(givenFields)
  const contextWith = (own: object): DecisionContext => ({ ...fixed, ...readFacts(...shared, own) })
  const usualContext = lazy(() => contextWith({}))

  /** A line's own user, records and earlier calls take the place of those in the flags. */
  function contextOf(line: JsonObject): DecisionContext {
    const own = Object.keys(line).filter((key) => factNames.includes(key))
    return own.length > 0 ? contextWith(Object.fromEntries(own.map((key) => [key, line[key]]))) : usualContext()
  }
  function answerTo(line: JsonObject): Decision {
    const decided = decide(policy, callOf(line), contextOf(line))
    return observes(policy) ? { ...decided, reasons: withWould(decided.decision, decided.reasons) } : decided
  }
  if (flags.jsonl) return answerLines(first, flags, answerTo)
  const line = await oneCall(first, second, flags)
  const call = callOf(line)
  const decided = answerTo(line)
  process.exitCode = EXIT[decided.decision]
  await (flags.json ? printJson(decided) : printAll(explain(call.tool, decided, flags)))
}

export function define(program: Command): void {
  userOptions(batchCommand(program, 'check', '{tool, args}'), 'nobody')
    .summary('explain what the policy says about a call')
    .description(
      'Explains what the policy says about a call: allow (exit 0), deny (2) or ask (3). Nothing runs or is recorded. ' +
        "Limits, switches and a tool's own schema belong to a running door, and are not consulted.",
    )
    .argument('[tool]', 'the tool, or a whole call as {"tool", "args"} (with --jsonl, a file)')
    .argument('[args]', 'its arguments as JSON, or - for standard input')
    .addOption(policyOption())
    .option(
      '--facts <json>',
      "what rules read as seen, calls, lookup and now; a whole call may hold these and the user's too",
    )
    .option('--untrusted', 'the conversation has read untrusted text')
    .addOption(listOption())
    .option('--own-schema', 'the tool brings its own schema, so the policy only narrows its arguments')
    .addOption(storeOption('the store that no path may reach; it is not opened'))
    .option('--json', 'print the decision as JSON')
    .addHelpText(
      'after',
      examples(
        `doorward check read_note '{"path": "ideas.md"}'`,
        `doorward check write_note '{"path": "ideas.md", "text": "Hi"}' --untrusted`,
        `doorward check pick_up '{"object": "cup"}' --list objects=cup,key`,
        `doorward check refund '{"id": "7"}' --user ana --facts '{"lookup": {"order": {"7": {"customer": "ana"}}}}'`,
        'doorward check --jsonl < calls.jsonl',
      ),
    )
    .action(run)
}
