// Applies all of a tool's rules to one call. Their order does not matter, and a condition that fails is never a yes.
import { isObject, type Json } from '../../base/json.ts'
import type { Reason } from '../../base/reason.ts'
import { childPath } from '../../schema/index.ts'
import { ConditionError, MissingCall, MissingRecord } from './functions.ts'
import type { UserProfile } from './profile.ts'
import type { ConstrainedArgument, OwnerRule, RecordName, RuleData, RuleRecord, ToolRules, Trace } from './types.ts'

export interface RuleResults {
  readonly allowing: readonly OwnerRule[]
  readonly asking: readonly OwnerRule[]
  /** From the rules that deny, and from those whose condition failed. */
  readonly denials: readonly Reason[]
  /** From the rules that lack a record. The same call may pass once it has been looked up. */
  readonly missing: readonly Reason[]
  /** The lookups that those rules wait for. */
  readonly unfetched: readonly RecordName[]
  readonly read: readonly RuleRecord[]
}

/** The limit on work for all the conditions of one call together. It is about a tenth of a second. */
const MOST_STEPS = 1_000_000
const MOST_SHOWN = 10
const LARGEST_SHOWN = 20_000
/** One plain mail address or one URL, and nothing that could be read as both. */
const SINGLE_ADDRESS = /^(?:[\w.+'-]+@[\w.-]+|https?:\/\/[^\s,;<>"@]+)$/

export const NO_RULES: RuleResults = { allowing: [], asking: [], denials: [], missing: [], unfetched: [], read: [] }

export const newTrace = (): Trace => ({ steps: MOST_STEPS, read: [], unfetched: [] })

function missingReason(
  { name }: OwnerRule,
  { record: { from, kind }, field }: MissingRecord,
  rules: ToolRules,
): Reason {
  const lacking = field ? `The newest ${kind} record has no field ${field}` : `The ${kind} has not been looked up`
  const tools = rules.sourcesOf(kind).join(' or ')
  const [message, forModel] =
    from === 'lookup'
      ? [`The lookup found no such ${kind}.`, `There is no such ${kind}. Check its id with the user.`]
      : [`${lacking} in this conversation.`, `${lacking}. First call ${tools} for it, then make this call again.`]
  return { code: 'fact-missing', message: `${message} The rule ${name} needs it.`, forModel, rule: name }
}

const missingCallReason = ({ name }: OwnerRule, { tools }: MissingCall): Reason => ({
  code: 'fact-missing',
  message: `The rule ${name} needs a call of ${tools} that has not been made in this conversation.`,
  forModel: `First call ${tools} for the facts that this call depends on, then make this call again.`,
  rule: name,
})

const failureReason = ({ name }: OwnerRule, error: unknown): Reason => ({
  code: 'rule-failed',
  message: `The rule ${name} could not be evaluated${error instanceof ConditionError ? `: ${error.message}` : ''}.`,
  forModel: 'The call could not be checked against the rules. Tell the user.',
  rule: name,
})

export function applyRules(rules: ToolRules, data: RuleData): RuleResults {
  const trace = newTrace()
  const applying: Record<OwnerRule['decision'], OwnerRule[]> = { allow: [], ask: [], deny: [] }
  const failures: Reason[] = []
  const missing = new Map<string, Reason>()
  for (const rule of rules.list) {
    const unfetchedBefore = trace.unfetched.length
    try {
      if (rule.applies(data, trace)) applying[rule.decision].push(rule)
      // The condition had a result without the lookups that it asked for, so they are not needed.
      trace.unfetched.length = unfetchedBefore
    } catch (error) {
      const reason =
        error instanceof MissingRecord
          ? missingReason(rule, error, rules)
          : error instanceof MissingCall
            ? missingCallReason(rule, error)
            : failureReason(rule, error)
      if (reason.code === 'rule-failed') failures.push(reason)
      else if (!missing.has(reason.forModel)) missing.set(reason.forModel, reason)
    }
  }
  return {
    allowing: applying.allow,
    asking: applying.ask,
    denials: [...applying.deny.map(({ reason }) => reason), ...failures],
    missing: [...missing.values()],
    unfetched: trace.unfetched,
    read: trace.read,
  }
}

function valuesAt(value: Json | undefined, path: readonly string[]): (Json | undefined)[] {
  if (Array.isArray(value)) return value.flatMap((item) => valuesAt(item, path))
  const [key, ...rest] = path
  return key !== undefined && isObject(value) ? valuesAt((value as Record<string, Json>)[key], rest) : [value]
}

/** The names of the arguments that these `allow` rules constrain in this call, such as `to` or `payee.iban`. */
export function constrainedBy(allowing: readonly OwnerRule[], args: Json): string[] {
  // A loop over a mapping tests its keys and not its values. A test of the domain says nothing of a second address.
  const holds = ({ path, partly }: ConstrainedArgument): boolean =>
    valuesAt(args, path).every((value) => !isObject(value) && (!partly || SINGLE_ADDRESS.test(String(value))))
  return allowing.flatMap(({ constrains }) => constrains.filter(holds)).map(({ path }) => path.reduce(childPath, ''))
}

/** The conversation's part of what a condition reads. */
export const userData = (id: string | undefined, profile: UserProfile): Pick<RuleData, 'user' | 'session'> => ({
  user: { ...profile.attributes, ...(id !== undefined && { id }), roles: [...(profile.roles ?? [])] },
  session: profile.session ?? {},
})

/** The first few records that the rules read, each once, for the person who is asked. */
export function recordsToShow({ read }: RuleResults): RuleRecord[] {
  const distinct = new Map(read.map((one) => [`${one.from} ${one.kind} ${one.id}`, one]))
  return [...distinct.values()]
    .slice(0, MOST_SHOWN)
    .filter(({ record }) => JSON.stringify(record).length <= LARGEST_SHOWN)
}
