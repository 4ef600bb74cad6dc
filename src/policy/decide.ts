// The decision on one call: a pure function of the policy, the call and what is known of the conversation.

import { isObject, type JsonObject } from '../base/json.ts'
import type { Reason } from '../base/reason.ts'
import { type Flow, flowOf } from './flow/call.ts'
import { EMPTY_CONTEXT } from './flow/context.ts'
import { NEEDS_APPROVAL } from './flow/reasons.ts'
import { applyFlowRules } from './flow/rules.ts'
import { applyRules, constrainedBy, NO_RULES, type RuleResults } from './rules/apply.ts'
import { dataOf } from './rules/given.ts'
import { hasAnyRole } from './rules/profile.ts'
import type { ApproverRequirement } from './rules/types.ts'
import type { CheckedArguments, Decision, DecisionContext, Policy, ProposedCall, ToolPolicy } from './types.ts'
import { unknownTool } from './unlisted.ts'

const refused = (reason: Reason): CheckedArguments => ({ args: {}, reasons: [reason], asks: [] })

// What was thrown may quote an argument, so it is left out.
const CHECK_FAILED: Reason = {
  code: 'check-failed',
  message: 'A check could not finish, so the call is denied. See that its arguments and facts are plain data.',
  forModel: 'The call could not be checked, so it did not run.',
}

/** What a tool's risk decides by itself. Each sentence follows "send_email is sensitive". */
const BY_RISK = {
  safe: ['allow', ', so it runs without asking.'],
  dangerous: ['ask', ', so a person must approve each call.'],
  'trusted-context': ['allow', ' and the conversation has read nothing untrusted, so it runs.'],
  'untrusted-context': ['ask', ' and the conversation has read untrusted text, so a person must approve.'],
  traced: ['allow', ' and traces to the user, so it runs.'],
} as const

interface RiskDecision {
  readonly decision: 'allow' | 'ask'
  readonly reasons: Reason[]
}

function byRisk({ name, risk }: ToolPolicy, code: keyof typeof BY_RISK): RiskDecision {
  const [decision, why] = BY_RISK[code]
  const forModel = decision === 'allow' ? 'The call is allowed.' : NEEDS_APPROVAL
  return { decision, reasons: [{ code, message: `${name} is ${risk}${why}`, forModel, rule: `tools.${name}.risk` }] }
}

/** Finds the tool and checks its arguments. Never throws, and never changes `call`. */
export function checkArguments(policy: Policy, call: ProposedCall, facts: DecisionContext = {}): CheckedArguments {
  try {
    const { tool: name, args = {} } = call
    const tool = policy.tool(name)
    if (!tool) return refused(unknownTool(name))
    if (!hasAnyRole(facts.roles, tool.roles)) {
      const message = `${tool.name} is only for users with the role ${tool.roles?.join(' or ')}.`
      return refused({ ...unknownTool(name), code: 'missing-role', message, rule: `tools.${name}.roles` })
    }
    if (isObject(args)) return tool.check(args as JsonObject, facts)
    const message = 'The arguments must be an object of names and values.'
    return refused({ code: 'invalid-argument', message, forModel: message, rule: `tools.${name}.args` })
  } catch {
    return refused(CHECK_FAILED)
  }
}

/** What the tool's risk and the flow rules say of a call. */
function weighRisk(flow: Flow, { untrusted, known = EMPTY_CONTEXT }: DecisionContext): RiskDecision {
  const { tool } = flow
  if (tool.risk !== 'safe' && tool.risk !== 'sensitive') return byRisk(tool, 'dangerous')
  const safe = tool.risk === 'safe'
  if (!untrusted) return byRisk(tool, safe ? 'safe' : 'trusted-context')
  const nothingAsked = known.authorities.length === 0 && !known.granted.includes(tool.name) && !flow.allowed
  if (!safe && nothingAsked) return byRisk(tool, 'untrusted-context')
  const reasons = applyFlowRules(flow, known)
  if (reasons.length > 0) return { decision: 'ask', reasons }
  return byRisk(tool, safe ? 'safe' : 'traced')
}

/**
 * Why the owner's rules stop a call. Missing records are reported only if no rule denies it, since a lookup would not
 * help then.
 */
export const ruleDenials = ({ denials, missing }: RuleResults): readonly Reason[] =>
  denials.length > 0 ? denials : missing

/** Who must approve a call that asks. With no requirement, anyone may. */
export const approversFor = ({ approvers }: ToolPolicy, { asking }: RuleResults): ApproverRequirement[] =>
  [approvers ?? [], ...asking.map((rule) => rule.approvers ?? [])].flat()

/** The owner's `args.amount <= 50` is also true of -5000, which moves money the other way and lowers every sum. */
function negativeAmounts({ tool, values }: Flow): Reason[] {
  const negative = values.find(({ is, given }) => is === 'amount' && /^\s*[-−]/.test(String(given)))
  if (!tool.rules || tool.risk === 'safe' || !negative) return []
  const { arg, setting } = negative
  const message = `${arg} is negative, which the rules may not foresee, so a person must approve.`
  return [{ code: 'negative-amount', message, forModel: NEEDS_APPROVAL, arg, rule: setting }]
}

/** Whether a call that nothing denies runs at once or needs a person. `asks` are the questions that its arguments raised. */
export function allowOrAsk(
  { flow, args, asks }: { readonly flow: Flow; readonly args: JsonObject; readonly asks: readonly Reason[] },
  { allowing, asking }: RuleResults,
  context: DecisionContext,
): RiskDecision {
  const risk = weighRisk(allowing.length > 0 ? { ...flow, allowed: constrainedBy(allowing, args) } : flow, context)
  const byRules = asking.map(({ reason }) => reason)
  // A tool that is not listed has no risk label to speak of.
  const byLabel = asks[0]?.code === 'unlisted-tool' ? [] : risk.reasons
  const reasons = [...byRules, ...asks, ...(risk.decision === 'ask' ? byLabel : negativeAmounts(flow))]
  if (reasons.length > 0) return { decision: 'ask', reasons }
  return allowing.length > 0 ? { decision: 'allow', reasons: allowing.map(({ reason }) => reason) } : risk
}

/** The policy's answer to one call. It runs nothing, records nothing and never throws. */
export function decide(policy: Policy, call: ProposedCall, context: DecisionContext = {}): Decision {
  try {
    // Read once, so that a getter cannot name one tool for the check and another for the risk.
    const proposed = { tool: call.tool, args: call.args }
    const { args, reasons, asks } = checkArguments(policy, proposed, context)
    const tool = policy.tool(proposed.tool)
    if (!tool || reasons.length > 0) return { decision: 'deny', reasons, args }
    const rules = tool.rules ? applyRules(tool.rules, dataOf(args, context)) : NO_RULES
    if (ruleDenials(rules).length > 0) return { decision: 'deny', reasons: ruleDenials(rules), args }
    // Values are traced only after untrusted text has been read. Until then they are needed only to check that an
    // amount under the owner's rules is not negative.
    const needsValues = context.untrusted || (tool.rules && tool.declares.includes('amount'))
    const flow = needsValues ? flowOf(tool, args) : { tool, values: [], identifiers: [] }
    const answer = allowOrAsk({ flow, args, asks }, rules, context)
    return { decision: answer.decision, reasons: answer.reasons, args }
  } catch {
    return { decision: 'deny', reasons: [CHECK_FAILED], args: {} }
  }
}
