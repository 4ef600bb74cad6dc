// Step 1 of a call's path: all that can be judged without the store. That is the tool's schema, the policy's `args`
// and the tool's own `check`.

import { type Deadline, withTimeout } from '../../base/deadline.ts'
import { messageOf } from '../../base/error.ts'
import { canonical, type JsonObject } from '../../base/json.ts'
import type { Reason } from '../../base/reason.ts'
import { finishNotes } from '../../policy/finish.ts'
import { type Flow, flowOf } from '../../policy/flow/index.ts'
import { checkArguments, type DecisionContext } from '../../policy/index.ts'
import { coerce, reasonFor } from '../../schema/index.ts'
import type { Core } from '../core.ts'
import { restoreArguments } from '../mask/arguments.ts'
import { because } from '../reasons.ts'
import type { BoundTool } from '../toolbox.ts'
import type { Objection, ToolContext, Who } from '../types.ts'
import { type Attempt, copyArguments, type ParsedCall } from './attempt.ts'
import { type Arguments, denied, type Ending, type Ticket, type Waiting } from './calls.ts'
import { contextOf } from './context.ts'

/** What a check gives, whether the call passed it or not. */
interface JudgedArguments extends Arguments {
  /** Set if these are the arguments that a person approved, checked again just before the run. */
  readonly approval?: (NonNullable<Waiting['approved']> & Pick<Waiting, 'signatures' | 'args'>) | undefined
}

export interface Passed extends JudgedArguments {
  readonly tool: BoundTool
  readonly profile: Who['profile']
  /** The call as the flow rules see it. */
  readonly flow: Flow
  /** Reasons to ask a person, whatever the tool's risk. */
  readonly asks: readonly Reason[]
  /** Changes to the arguments that the log should show. */
  readonly notes: readonly Reason[]
  /** In observe mode: why the check would have denied the call, and the arguments that the tool gets. */
  readonly refusals?: readonly Reason[]
  readonly asWritten?: JsonObject
}

export interface Refused extends JudgedArguments {
  readonly refusal: Ending
  /** The fault lies with this attempt and not with the call, so the call and its approval stay as they are. */
  readonly forNow?: boolean
  /** What the model wrote could not be read as a call. */
  readonly unreadable?: boolean
}

export type Checked = Passed | Refused

type Parsed = { readonly args: JsonObject } | { readonly refusal: Ending }

const refused = (given: JsonObject, refusal: Ending, restored: Arguments['restored'] = []): Refused => ({
  args: given,
  given,
  restored,
  refusal,
})

/**
 * How much of the tool's schema applies. Approved arguments have been through it, and a second pass could
 * transform them twice. Edited ones have not. `untyped` ones are a model's, in a format that has only text.
 */
type ArgumentSource = 'model' | 'untyped' | 'approved' | 'edited'

type Caller = Who & Pick<Ticket, 'cwd'>

/** The fields of an attempt that a check needs. */
type Checker = Pick<Attempt, 'core' | 'profile' | 'external' | 'skip' | 'needsApproval'> & { readonly ticket: Caller }

async function parse(tool: BoundTool, given: JsonObject): Promise<Parsed> {
  if (!tool.validate) return { args: given }
  const checked = await tool.validate(given)
  if ('problems' in checked) return { refusal: denied(...checked.problems.map(reasonFor)) }
  try {
    return { args: copyArguments(checked.value).args }
  } catch (error) {
    return { refusal: denied(because.schemaOutput(messageOf(error))) }
  }
}

function readObjection(objection: Objection, name: string): { asks: Reason[] } | { refusal: Ending } {
  if (objection === undefined) return { asks: [] }
  if (typeof objection === 'string') return { refusal: denied(because.objection(objection, name)) }
  if (typeof objection?.ask === 'string') return { asks: [because.objection(objection.ask, name)] }
  throw new TypeError('check() must return a sentence to deny, { ask: sentence } to ask, or nothing')
}

async function fetchLists({ lists }: BoundTool, context: ToolContext): Promise<DecisionContext['lists']> {
  const fetched = lists.map(async ([name, list]) => {
    const values = await list(context)
    if (Array.isArray(values)) return [name, values]
    throw new TypeError(`The list ${name} must be an array of strings or numbers`)
  })
  return Object.fromEntries(await Promise.all(fetched))
}

/** One check of one call. */
interface CheckState {
  readonly core: Core
  readonly tool: BoundTool
  readonly given: JsonObject
  readonly source: ArgumentSource
  readonly context: ToolContext
  readonly who: Caller
  /** Set as soon as it is known, since the message of a later error may quote these values. */
  restored: Arguments['restored']
  readonly notes: Reason[]
}

/** Reads quoted values as their types, restores placeholders, and applies the tool's schema. */
async function prepareArguments(checking: CheckState): Promise<Parsed> {
  const { core, tool, given, source, context, notes } = checking
  if (source === 'approved') return { args: given }
  const loose = source === 'untyped' || (source === 'model' && tool.entry.coerce)
  const coerced = loose ? coerce(tool.definition.parameters, given) : undefined
  if (coerced?.changed.length) notes.push(because.coerced(coerced.changed))
  const real = await restoreArguments(tool, (coerced?.value as JsonObject) ?? given, core.masker, context)
  if ('reasons' in real) return { refusal: denied(...real.reasons) }
  checking.restored = real.restored
  return parse(tool, real.args)
}

async function runChecks(checking: CheckState): Promise<Checked> {
  const { core, tool, given, source, context, who, notes } = checking
  const { policy, protectedPaths } = core
  const { name } = tool.entry
  const parsed = await prepareArguments(checking)
  const made = { given, restored: checking.restored }
  if ('refusal' in parsed) return refused(given, parsed.refusal, made.restored)

  const lists = tool.lists.length ? await fetchLists(tool, context) : undefined
  const facts = {
    user: who.user,
    roles: context.roles,
    lists,
    ownSchema: Boolean(tool.validate),
    protectedPaths,
    cwd: who.cwd,
  }
  const { args, reasons, asks } = checkArguments(policy, { tool: name, args: parsed.args }, facts)
  if (reasons.length) return { ...made, args, refusal: denied(...reasons) }
  // The policy may spell an edited path in full, which changes nothing. A schema's transform could change anything.
  const compared = source === 'edited' ? parsed.args : args
  if ((source === 'approved' || source === 'edited') && canonical(compared) !== canonical(given))
    return refused(given, denied(because.argumentsChanged), made.restored)

  const verdict = readObjection(await tool.code.check?.(structuredClone(args), context), name)
  if ('refusal' in verdict) return { ...made, args, ...verdict }
  notes.push(...finishNotes(policy, { tool: name, args }, facts))
  return {
    ...made,
    args,
    tool,
    profile: who.profile,
    flow: flowOf(tool.entry, args),
    notes,
    asks: [...asks, ...verdict.asks],
  }
}

async function check(
  core: Core,
  who: Caller,
  name: string,
  given: JsonObject,
  source: ArgumentSource,
): Promise<Checked> {
  const tool = core.tools.get(name)
  if (!tool) return refused(given, denied(...checkArguments(core.policy, { tool: name, args: given }).reasons))
  let checking: CheckState | undefined
  const steps = (deadline: Deadline): Promise<Checked> => {
    checking = { core, tool, given, source, context: contextOf(who, deadline), who, restored: [], notes: [] }
    return runChecks(checking)
  }
  // Only the application's own functions can hang. The store has a time limit of its own.
  const mayHang = tool.validate || tool.code.check || tool.lists.length > 0
  try {
    return await (mayHang ? withTimeout(tool.entry.timeout, steps) : steps(new AbortController()))
  } catch (error) {
    return refused(given, { ...denied(because.checkFailed), error: messageOf(error) }, checking?.restored)
  }
}

/** Why this process cannot run a listed tool, although another process or a later attempt might. */
function cannotRun({ core, external, skip }: Checker, name: string): Reason | undefined {
  const tool = core.tools.get(name)
  if (skip) return because.skipped
  const isKnown = (): boolean => core.policy.unlisted === 'ask' || core.policy.toolNames.includes(name)
  if (!tool) return isKnown() ? because.notProvided(name) : undefined
  return tool.code.external && !external ? because.external : undefined
}

const refusedForNow = (given: JsonObject, reason: Reason): Refused => ({
  ...refused(given, denied(reason)),
  forNow: true,
})

/** Checks a call as the model wrote it. */
export async function checkCall(checker: Checker, { tool, args, untyped, refusal }: ParsedCall): Promise<Checked> {
  const obstacle = cannotRun(checker, tool)
  if (obstacle) return refusedForNow(args, obstacle)
  if (refusal) return { ...refused({}, refusal), unreadable: true }
  const { core, ticket, profile, needsApproval } = checker
  const checked = await check(core, { ...ticket, profile }, tool, args, untyped ? 'untyped' : 'model')
  if ('refusal' in checked || !needsApproval) return checked
  // A refusal would be forgotten after `propose`, whereas a question is stored and holds the call back.
  const question = await withTimeout(checked.tool.entry.timeout, () =>
    needsApproval(structuredClone(checked.args)),
  ).then(
    (asks) => (asks ? "The tool's own code asks for approval." : undefined),
    () => "The tool's own rule for approval threw or timed out.",
  )
  return question ? { ...checked, asks: [...checked.asks, because.objection(question, tool)] } : checked
}

/**
 * The arguments with none of the policy's rewriting, for observe mode. The tool's own schema is part of the tool, so
 * it applies if they fit it. Placeholders from before the mode was switched are restored where they may be.
 */
export async function argumentsAsWritten(attempt: Attempt, tool: BoundTool, given: JsonObject): Promise<JsonObject> {
  const { core, ticket, untyped } = attempt
  const typed = untyped ? (coerce(tool.definition.parameters, given).value as JsonObject) : given
  const real = await restoreArguments(tool, typed, core.masker, ticket)
  const args = structuredClone('args' in real ? real.args : typed)
  const parsed = await withTimeout(tool.entry.timeout, () => parse(tool, args)).catch(() => ({ args }))
  return 'args' in parsed ? parsed.args : args
}

const hasOtherArguments = ({ refusal }: Refused): boolean =>
  refusal.reasons.some(({ code }) => code === 'unknown-argument' || code === 'missing-argument')

/** Checks an approved call again, just before it runs. */
export async function checkApproved(attempt: Attempt, waiting: Waiting): Promise<Checked> {
  const { core, ticket } = attempt
  const { args, given, restored, approved, signatures = [], entry } = waiting
  const approval = approved && { ...approved, signatures, args }
  // What the resuming conversation was opened with is fresher than what was stored.
  const profile = { ...waiting.profile, ...attempt.profile }
  const stored = { given, restored, approval }
  const obstacle = cannotRun(attempt, ticket.tool)
  if (obstacle) return { ...refusedForNow(args, obstacle), ...stored }
  const checked = await check(core, { ...ticket, profile }, ticket.tool, args, approval?.edited ? 'edited' : 'approved')
  const tool = core.tools.get(ticket.tool)
  const isSameTool = !tool || tool.hash === entry || tool.ownHash === entry
  // A tool that ran in place of the door's may have had a schema where the door's has none, and so have taken other arguments.
  const lacksSchema = waiting.ownSchema && tool && !tool.validate && 'refusal' in checked && hasOtherArguments(checked)
  if (isSameTool && !lacksSchema) return { ...checked, ...stored }
  // Under the same policy, only the schema differs. The process that asked has the right one, and can still run the call.
  if (waiting.ticket.policy === core.policy.hash) return { ...refusedForNow(args, because.otherSchema), ...stored }
  return { ...refused(args, 'refusal' in checked ? checked.refusal : denied(because.policyChanged)), ...stored }
}
