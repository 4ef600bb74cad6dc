// `doorward replay`: what a policy would have decided in recorded conversations.

import { type Command, Option } from 'commander'
import { messageOf } from '../base/error.ts'
import { isObject } from '../base/json.ts'
import { quoted } from '../base/visible.ts'
import { answerOf, type ChangedCall, changesBetween } from '../hosts/replay/compare.ts'
import { stepsOf } from '../hosts/replay/log.ts'
import type { Replayed } from '../hosts/replay/replay.ts'
import { loadModels } from '../load-models.ts'
import type { Policy } from '../policy/index.ts'
import { answerLines, type BatchFlags, batchCommand, inputFileOf } from './common/batch.ts'
import { listOption, listsOf, policyOption } from './common/flags.ts'
import { badInput, objectOf, textOf } from './common/input.ts'
import { count, EXIT, examples, printAll } from './common/output.ts'
import { type UserFlags, userOf, userOptions } from './common/people.ts'

interface Flags extends BatchFlags, UserFlags {
  readonly policy?: string
  readonly answer: 'yes' | 'no'
  readonly compare?: string
  readonly facts?: string
  readonly list?: string[]
  readonly ownSchema?: boolean
}

/** Replays one conversation of the log. */
type Replay = (log: unknown) => Promise<Replayed[]>

const messagesOf = (log: unknown): unknown => (isObject(log) ? (log.messages ?? log.input) : log)
const isMessage = (log: unknown): boolean => isObject(log) && !log.messages && Boolean(log.role || log.type)

/** One conversation as JSON, a list of them, or one on each line. */
function conversationsIn(text: string): unknown[] {
  let logs: unknown[]
  try {
    logs = [JSON.parse(text)].flat()
  } catch {
    logs = text.split(/\r\n?|\n/).flatMap((line, at) => {
      try {
        return line.trim() ? [JSON.parse(line)] : []
      } catch {
        throw badInput(`The log is not JSON, and nor is its line ${at + 1}. Give {"messages": [...]}, or one a line.`)
      }
    })
  }
  if (logs.length === 0) throw badInput('The log is empty. Give a conversation as {"messages": [...]}.')
  return logs.every(isMessage) ? [logs] : logs
}

function whyLines({ reasons, origins = [] }: Replayed): string[] {
  const why = [...reasons.map(({ message }) => message), ...origins.map(({ arg, message }) => `${arg}: ${message}`)]
  return why.map((line) => `        ${line}`)
}

const explain = (call: Replayed): string[] => [
  `  ${call.decision.padEnd(5)} ${quoted(call.tool)}`,
  ...(call.decision === 'allow' ? [] : whyLines(call)),
]

/** For a call that is now allowed, it says what used to stop it. */
const explainChange = ({ place, before, after }: ChangedCall): string[] => [
  `  Call ${place}, ${quoted(after.tool)}: was ${answerOf(before)}, now ${answerOf(after)}`,
  ...whyLines(after.decision === 'allow' ? before : after),
]

const inConversation =
  (place: number) =>
  (error: unknown): never => {
    throw badInput(`Conversation ${place + 1}: ${messageOf(error)}`)
  }

function exitBy({ ask, deny }: Record<Replayed['decision'], number>): void {
  if (deny > 0) process.exitCode = EXIT.deny
  else if (ask > 0) process.exitCode = EXIT.ask
}

const countUnanswered = (log: unknown): number =>
  stepsOf(messagesOf(log)).flatMap((step) => ('calls' in step ? step.calls.filter(({ result }) => !result) : [])).length

const skippedLines = (skipped: number): string[] =>
  skipped > 0 ? [`${count(skipped, 'call')} had no result in the log and could not be replayed.`] : []

/** Explains the conversations that would have stopped, or the only one, and sums them all up. */
async function summarise(conversations: unknown[], replay: Replay): Promise<void> {
  const totals = { allow: 0, ask: 0, deny: 0 }
  let [quiet, skipped] = [0, 0]
  for (const [place, log] of conversations.entries()) {
    const calls = await replay(log).catch(inConversation(place))
    for (const { decision } of calls) totals[decision]++
    const stopped = calls.some(({ decision }) => decision !== 'allow')
    // A log often ends at the very call that waited for a person, so such a conversation is no pass.
    const unanswered = countUnanswered(log)
    skipped += unanswered
    if (!stopped && unanswered === 0) quiet++
    if (stopped || conversations.length === 1)
      await printAll([`Conversation ${place + 1}`, ...calls.flatMap(explain), ''])
  }
  const { allow, ask, deny } = totals
  await printAll([
    `${count(allow + ask + deny, 'call')}: ${allow} allowed, ${ask} asked, ${deny} denied. Nothing was run.`,
    `${quiet} of ${count(conversations.length, 'conversation')} needed no person and met no denial.`,
    ...skippedLines(skipped),
  ])
  exitBy(totals)
}

async function listChanges(conversations: unknown[], first: Replay, second: Replay): Promise<void> {
  const totals = { allow: 0, ask: 0, deny: 0 }
  let [calls, skipped] = [0, 0]
  for (const [place, log] of conversations.entries()) {
    const [before, after] = await Promise.all([first(log), second(log)]).catch(inConversation(place))
    const changes = changesBetween(before, after)
    calls += after.length
    skipped += countUnanswered(log)
    for (const change of changes) totals[change.after.decision]++
    if (changes.length > 0) await printAll([`Conversation ${place + 1}`, ...changes.flatMap(explainChange), ''])
  }
  const { allow, ask, deny } = totals
  await printAll([
    `The answer changes for ${allow + ask + deny} of ${count(calls, 'call')}: ${allow} now allowed, ${ask} now asked, ${deny} now denied. Nothing was run.`,
    ...skippedLines(skipped),
  ])
  exitBy(totals)
}

/** Logs use these names for other things too, so beside "messages" they count only for a policy that could read them. */
const factsInLog = (policy: Policy): string[] =>
  policy.toolNames.some((name) => policy.tool(name)?.rules || policy.tool(name)?.roles)
    ? ['user', 'roles', 'session', 'now', 'lookup']
    : []

async function replayUnder(file: string | undefined, flags: Flags): Promise<Replay> {
  const { loadPolicy } = await import('../load-policy.ts')
  const { replay } = await import('../hosts/replay/replay.ts')
  const { readFacts } = await import('../policy/rules/given.ts')
  const { modelsOf } = await import('../models/local/policy-models.ts')
  const policy = await loadPolicy(file)
  // Each log gets a door of its own, and the models must outlast them all.
  modelsOf(policy).hold()
  await loadModels(policy)
  const shared = flags.facts === undefined ? {} : objectOf(flags.facts, '--facts')
  if (shared.seen || shared.calls) throw badInput('Replay takes seen and calls from the log. Remove them from --facts.')
  const user = userOf(flags)
  const options = { approve: flags.answer === 'yes', ownSchema: flags.ownSchema, lists: listsOf(flags.list) }
  const names = factsInLog(policy)
  return async (log) => {
    const own = isObject(log) ? Object.fromEntries(names.map((name) => [name, log[name]])) : {}
    return replay(policy, messagesOf(log), { ...options, facts: readFacts(shared, user, own) })
  }
}

async function run(file: string | undefined, flags: Flags): Promise<void> {
  const first = await replayUnder(flags.policy, flags)
  const second = flags.compare === undefined ? undefined : await replayUnder(flags.compare, flags)
  if (flags.jsonl)
    return answerLines(file, flags, async (line) => {
      const calls = await first(line)
      return { calls, ...(second && { changes: changesBetween(calls, await second(line)) }) }
    })
  const conversations = conversationsIn(await textOf(undefined, inputFileOf(file, flags)))
  return second ? listChanges(conversations, first, second) : summarise(conversations, first)
}

export function define(program: Command): void {
  userOptions(batchCommand(program, 'replay', '{messages}'), 'user')
    .summary('try a policy on recorded conversations')
    .description(
      'Shows what the policy would have allowed, asked (exit 3) or denied (2) in recorded conversations. ' +
        'It reads OpenAI, Anthropic, AI SDK and AgentDojo message logs. No tool runs, and nothing is stored.',
    )
    .argument('[file]', 'one conversation as JSON, or one a line (default: standard input)')
    .addOption(policyOption())
    .addOption(
      new Option('--answer <answer>', 'what the person says to every question').choices(['yes', 'no']).default('yes'),
    )
    .option('--compare <policy>', 'a second policy: list the calls whose answer it changes')
    .option('--facts <json>', "what rules read as now and lookup; a conversation may hold these and the user's too")
    .addOption(listOption())
    .option('--own-schema', 'the tools bring their own schemas, so the policy only narrows their arguments')
    .addHelpText(
      'after',
      examples(
        'doorward replay chat.json',
        'doorward replay chats.jsonl --compare new.yaml',
        'doorward replay --answer no --jsonl < runs.jsonl',
      ),
    )
    .action(run)
}
