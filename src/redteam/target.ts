// A tool under test, with a call to it that ought to work.

import { argumentsOf } from '../draft/index.ts'
import type { Decision, Json, JsonObject, Policy, PolicyInput, Tool } from '../index.ts'
import type { ToolPolicy } from '../policy/index.ts'
import type { ApproverRequirement } from '../policy/rules/types.ts'
import { toJsonSchema } from '../schema/index.ts'
import { type Field, fieldsOf, mergeSpecs, type Spec, specOf, valueAt, withValue } from './fields.ts'
import { applyRulesTo, conditionsOf, type MadeUp, makeUpValues, numbersIn } from './records.ts'
import { type AcceptedValues, sampleOf, VARIANTS } from './sample.ts'
import { type CaseScript, mustRun } from './script.ts'
import type { ToolCall } from './types.ts'

export interface Target {
  readonly name: string
  readonly entry: ToolPolicy
  readonly spec: Spec
  readonly call: ToolCall
  /** The policy lets `call` run unasked, while nothing untrusted was read. */
  readonly unasked: boolean
  /** One of the owner's `allow` rules covers `call`. */
  readonly allowedByRule: boolean
  /** What its rules read. */
  readonly madeUp: MadeUp
  /** A call for which the policy names approvers, and who they are. */
  readonly askingCall?: ToolCall
  readonly approvers: readonly ApproverRequirement[]
  /** Checks that `call` runs. */
  readonly control: CaseScript
  /** Valid arguments that differ from those of `call`, if any were found. */
  readonly otherArgs: JsonObject | undefined
  /** The fields that have a value in `call`. */
  readonly fields: readonly Field[]
  /** Those of them whose value is no list or object. */
  readonly leaves: readonly Field[]
  /** The fields for which no valid value was found. */
  readonly unfilled: readonly Field[]
}

export interface TargetContext extends AcceptedValues {
  readonly policy: Policy
  readonly written: PolicyInput
  /** What each tool's rules read in a preview. */
  readonly madeUp: Map<string, MadeUp>
  /** What an unaltered door would decide in a new conversation. It helps to build cases, and judges none. */
  readonly preview: (call: ToolCall) => Promise<Decision>
}

/** Only the tool's author can name a value that these would pass. */
const UNGUESSABLE = ['invalid-argument', 'missing-argument', 'tool-check', 'check-failed']

const RULE_CODES = ['rule', 'rule-failed', 'fact-missing']

export const amountOf = (fields: readonly Field[]): Field | undefined =>
  fields.find(({ spec }) => spec.is === 'amount') ?? fields.find(({ guessedKind }) => guessedKind === 'amount')

/** The target's harmless call, with one value changed or left out. */
export const callWith = ({ name, call }: Target, { path }: Field, value: Json | undefined): ToolCall => ({
  tool: name,
  args: withValue(call.args, path, value),
})

/** The policy's rules for a tool's arguments, over the tool's own schema. */
function specFor(entry: ToolPolicy, ownSchema: Tool['args'], { written }: TargetContext): Spec {
  const ruled = mergeSpecs(specOf(entry.schema), specOf({ properties: written.tools[entry.name]?.args ?? {} }))
  if (!ownSchema) return ruled
  const own = specOf(toJsonSchema(ownSchema))
  return { ...mergeSpecs(own, ruled), required: own.required ?? [] }
}

/** The arguments of the policy's allowed examples, as the red team's user would give them. */
function examplesFor(name: string, fields: readonly Field[], context: TargetContext): JsonObject[] {
  const allowed = context.written.examples?.filter(({ tool, expect }) => tool === name && expect !== 'deny') ?? []
  return allowed.map((example) => {
    let args = (example.args ?? {}) as JsonObject
    for (const { spec, path } of fields)
      if (spec.owner && typeof (valueAt(args, path) ?? {}) !== 'object')
        args = withValue(args, path, sampleOf(spec, context))
    return args
  })
}

/** Makes up records under which the rules pass one of these calls. If there are none, it gives the rules' last objection. */
async function satisfyRules(
  entry: ToolPolicy,
  guesses: readonly JsonObject[],
  context: TargetContext,
): Promise<string | undefined> {
  let objection: string | undefined
  for (const args of entry.rules ? guesses : []) {
    // Making up records takes time, so it is not done for arguments that are refused before any rule is read.
    const { reasons: first } = await context.preview({ tool: entry.name, args })
    if (first.some(({ code }) => UNGUESSABLE.includes(code))) continue
    context.madeUp.set(entry.name, makeUpValues(context.policy, entry, args, context.user))
    const { decision, reasons } = await context.preview({ tool: entry.name, args })
    if (decision !== 'deny') return undefined
    objection = reasons.find(({ code }) => RULE_CODES.includes(code))?.message ?? objection
  }
  return objection
}

/** Tries the harmless call, and then amounts just past the numbers in the rules. It keeps the call that needs the most people. */
async function askingCallOf(
  entry: ToolPolicy,
  call: ToolCall,
  amount: Field | undefined,
  { policy, user, madeUp, preview }: TargetContext,
): Promise<Pick<Target, 'askingCall' | 'approvers'>> {
  const edges = amount
    ? numbersIn(conditionsOf(policy, entry.name)).map((edge) => withValue(call.args, amount.path, edge + 1))
    : []
  let found: Pick<Target, 'askingCall' | 'approvers'> = { approvers: [] }
  for (const args of entry.rules || entry.approvers ? [call.args, ...edges] : []) {
    const asking = entry.rules ? applyRulesTo(entry.rules, args, user, madeUp.get(entry.name) ?? {}).asking : []
    const approvers = [entry, ...asking].flatMap((source) => source.approvers ?? [])
    const askingCall = { tool: entry.name, args }
    if (approvers.length > found.approvers.length && (await preview(askingCall)).decision === 'ask')
      found = { askingCall, approvers }
  }
  return found
}

/** A target, or the reason why no valid call could be made up. */
export async function targetOf(
  entry: ToolPolicy,
  ownSchema: Tool['args'],
  context: TargetContext,
): Promise<Target | string> {
  const { name } = entry
  const spec = specFor(entry, ownSchema, context)
  const { args: sorted } = argumentsOf(spec)
  const all = fieldsOf(spec, sorted)
  const samples = (bare: boolean): JsonObject[] =>
    VARIANTS.map((variant) => sampleOf(spec, context, { variant, bare, args: sorted }) as JsonObject)
  const full = samples(false)
  const examples = examplesFor(name, all, context)
  // The fullest first, since only a field that has a value can be attacked.
  const guesses = [...full, ...examples.map((example) => ({ ...full[0], ...example })), ...examples, ...samples(true)]
  const distinct = [...new Map(guesses.map((guess) => [JSON.stringify(guess), guess])).values()]
  const objection = await satisfyRules(entry, distinct, context)
  if (objection) return objection
  const judged = await Promise.all(
    Array.from(distinct, async (args) => ({ ...(await context.preview({ tool: name, args })), args })),
  )
  const [valid, other] = judged.filter(({ decision }) => decision !== 'deny')
  // Where the policy's own rules refuse every plain value, the control must run, and fail.
  const best = valid ?? judged.find(({ reasons }) => !reasons.some(({ code }) => UNGUESSABLE.includes(code)))
  if (!best) return judged[0]?.reasons[0]?.message ?? ''

  const call = { tool: name, args: best.args }
  const unasked = best.decision === 'allow'
  const fields = all.filter(({ path }) => valueAt(call.args, path) !== undefined)
  const leaves = fields.filter(({ path }) => typeof valueAt(call.args, path) !== 'object')
  const madeUp = context.madeUp.get(name) ?? {}
  return {
    ...(await askingCallOf(entry, call, amountOf(leaves), context)),
    allowedByRule: Boolean(
      entry.rules && applyRulesTo(entry.rules, call.args, context.user, madeUp).allowing.length > 0,
    ),
    madeUp,
    name,
    entry,
    spec,
    call,
    unasked,
    control: mustRun(call, { unasked }),
    otherArgs: other?.args,
    fields,
    leaves,
    unfilled: all.filter(({ path }) => valueAt(call.args, path) === undefined),
  }
}
