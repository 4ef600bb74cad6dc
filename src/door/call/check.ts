// Everything about a call that can be judged without the store: its schema, the policy's rules, the tool's own check.
import { type Deadline, timed } from '../../base/deadline.ts'
import { messageOf } from '../../base/error.ts'
import { canonical, type JsonObject } from '../../base/json.ts'
import type { Reason } from '../../base/reason.ts'
import { finishNotes } from '../../policy/finish.ts'
import { type Flow, flowOf } from '../../policy/flow/index.ts'
import { checkArguments, type Facts } from '../../policy/index.ts'
import { coerce, reasonFor } from '../../schema/index.ts'
import type { Core } from '../core.ts'
import { restoreArguments } from '../mask/arguments.ts'
import { because } from '../reasons.ts'
import type { BoundTool } from '../toolbox.ts'
import type { Objection, ToolContext, Who } from '../types.ts'
import { copyArguments, type Input } from './attempt.ts'
import { type Arguments, denied, type Ending, type Ticket, type Waiting } from './calls.ts'

export interface Passed extends Arguments {
  readonly tool: BoundTool
  /** The call as the flow rules see it. */
  readonly flow: Flow
  /** Reasons to ask a person, whatever the tool's risk. */
  readonly asks: readonly Reason[]
  /** Changes to the arguments that the log should show. */
  readonly notes: readonly Reason[]
}

export type Checked = Passed | ({ readonly refusal: Ending } & Arguments)

/**
 * How much of the tool's schema applies. Approved arguments have been through it, and a second pass could
 * transform them twice. Edited ones have not. `untyped` ones are a model's, in a format that has only text.
 */
type Source = 'model' | 'untyped' | 'approved' | 'edited'

type Caller = Who & Pick<Ticket, 'cwd'>

export function contextOf({ user, conversation }: Who, deadline: Deadline, cancel?: AbortSignal): ToolContext {
  return {
    user,
    conversation,
    get signal() {
      return cancel ? AbortSignal.any([deadline.signal, cancel]) : deadline.signal
    },
  }
}

async function parse(tool: BoundTool, given: JsonObject): Promise<{ args: JsonObject } | { refusal: Ending }> {
  if (!tool.validate) return { args: given }
  const checked = await tool.validate(given)
  if ('problems' in checked) return { refusal: denied(...checked.problems.map(reasonFor)) }
  try {
    return { args: copyArguments(checked.value).args }
  } catch (error) {
    return { refusal: denied(because.schemaOutput(messageOf(error))) }
  }
}

function weigh(objection: Objection, name: string): { asks: Reason[] } | { refusal: Ending } {
  if (objection === undefined) return { asks: [] }
  if (typeof objection === 'string') return { refusal: denied(because.objection(objection, name)) }
  if (typeof objection?.ask === 'string') return { asks: [because.objection(objection.ask, name)] }
  throw new TypeError('check() must return a sentence to deny, { ask: sentence } to ask, or nothing')
}

async function fetchLists({ lists }: BoundTool, context: ToolContext): Promise<Facts['lists']> {
  const fetched = lists.map(async ([name, list]) => {
    const values = await list(context)
    if (Array.isArray(values)) return [name, values]
    throw new TypeError(`The list ${name} must be an array of strings or numbers`)
  })
  return Object.fromEntries(await Promise.all(fetched))
}

/** `seen` is kept up to date, so that whoever catches a throw knows which values its message may quote. */
async function inspect(
  { policy, protectedPaths, masker }: Core,
  tool: BoundTool,
  seen: { -readonly [Key in keyof Arguments]: Arguments[Key] },
  source: Source,
  context: ToolContext,
  cwd: string | undefined,
): Promise<Checked> {
  const { name } = tool.entry
  const { given } = seen
  const fromModel = source === 'model' || source === 'untyped'
  const loose = source === 'untyped' || (fromModel && tool.entry.coerce)
  const coerced = loose ? coerce(tool.definition.parameters, given) : undefined
  const notes = coerced?.changed.length ? [because.coerced(coerced.changed)] : []

  let parsed: Awaited<ReturnType<typeof parse>> = { args: given }
  if (source !== 'approved') {
    const real = await restoreArguments(tool, (coerced?.value as JsonObject) ?? given, masker, context)
    if ('reasons' in real) return { ...seen, refusal: denied(...real.reasons) }
    seen.restored = real.restored
    parsed = await parse(tool, real.args)
  }
  if ('refusal' in parsed) return { ...seen, ...parsed }

  const lists = tool.lists.length ? await fetchLists(tool, context) : undefined
  const facts = { user: context.user, lists, ownSchema: Boolean(tool.validate), protectedPaths, cwd }
  const { args, reasons, asks } = checkArguments(policy, { tool: name, args: parsed.args }, facts)
  if (reasons.length) return { ...seen, args, refusal: denied(...reasons) }
  // The policy may spell an edited path in full, which changes nothing. A schema's transform could change anything.
  const settled = source === 'edited' ? parsed.args : args
  if (!fromModel && canonical(settled) !== canonical(given))
    return { ...seen, refusal: denied(because.argumentsChanged) }

  const verdict = weigh(await tool.code.check?.(structuredClone(args), context), name)
  if ('refusal' in verdict) return { ...seen, args, ...verdict }
  notes.push(...finishNotes(policy, { tool: name, args }, facts))
  return { ...seen, tool, args, flow: flowOf(tool.entry, args), notes, asks: [...asks, ...verdict.asks] }
}

async function check(core: Core, who: Caller, name: string, given: JsonObject, source: Source): Promise<Checked> {
  const tool = core.tools.get(name)
  const seen = { args: given, given, restored: [] }
  if (!tool) {
    const unlisted = core.policy.tool(name) ? undefined : checkArguments(core.policy, { tool: name, args: given }, {})
    return { ...seen, refusal: denied(...(unlisted?.reasons ?? [because.notProvided(name)])) }
  }
  try {
    return await timed(tool.entry.timeout, (deadline) =>
      inspect(core, tool, seen, source, contextOf(who, deadline), who.cwd),
    )
  } catch (error) {
    return { ...seen, refusal: { ...denied(because.checkFailed), error: messageOf(error) } }
  }
}

/** Checks a call from the model. */
export async function checkInput(core: Core, who: Caller, { tool, args, untyped, refusal }: Input): Promise<Checked> {
  return refusal
    ? { args: {}, given: {}, restored: [], refusal }
    : check(core, who, tool, args, untyped ? 'untyped' : 'model')
}

/** Checks an approved call again, just before it runs. */
export const checkApproved = (core: Core, ticket: Ticket, { args, approved }: Waiting): Promise<Checked> =>
  check(core, ticket, ticket.tool, args, approved?.edited ? 'edited' : 'approved')
