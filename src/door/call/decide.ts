// Step 2 of a call's path: allow, ask or deny. It is a pure function of the checked call and the stored facts.
// A new reason to deny or ask that depends on the store is a field of `StoredFacts`, weighed here. For any other, see
// policy/index.ts. The `decide` in policy/ uses the same functions to answer with no store, for `doorward check`.

import type { Reason } from '../../base/reason.ts'
import type { FlowContext } from '../../policy/flow/index.ts'
import { allowOrAsk, approversFor, type Decision, ruleDenials } from '../../policy/index.ts'
import { applyRules, NO_RULES, type RuleResults } from '../../policy/rules/apply.ts'
import { unmetRequirements } from '../../policy/rules/approvers.ts'
import type { ApproverRequirement, RuleData } from '../../policy/rules/types.ts'
import { because } from '../reasons.ts'
import type { Passed } from './check.ts'
import type { OverLimits } from './limits.ts'

/** What the store says about a call, at the moment of the decision. facts.ts reads it. */
export interface StoredFacts {
  /** A person has rejected the same tool and arguments in this turn. */
  readonly rejectedEarlier: boolean
  readonly switchedOff: readonly Reason[]
  readonly overLimits: OverLimits
  /** What the owner's rules may read. Only a tool that has rules has it. */
  readonly ruleData: RuleData | undefined
  /** What the flow rules know of the conversation. */
  readonly known: FlowContext & { readonly untrusted: boolean }
}

export interface CallDecision extends Decision {
  readonly rules: RuleResults
  /** Who must approve, if it asks. */
  readonly approvers: readonly ApproverRequirement[]
}

/** The reasons to deny. They hold for an approved call too, since the facts may have changed while it waited. */
function denials({ approval, refusals }: Passed, facts: StoredFacts, rules: RuleResults): readonly Reason[] {
  if (refusals) return refusals
  if (facts.rejectedEarlier && !approval) return [because.alreadyRejected]
  const obstacles = [...facts.switchedOff, ...facts.overLimits.deny]
  return obstacles.length > 0 ? [...obstacles, ...rules.denials] : ruleDenials(rules)
}

/**
 * The strictest answer wins: deny, then ask, then allow. An approval answers every question and no denial.
 * If the facts or an edit now call for more approvers than have said yes, the call asks again.
 */
export function decideCall(call: Passed, facts: StoredFacts): CallDecision {
  const { tool, args, notes, approval } = call
  const { known, ruleData } = facts
  const rules = tool.entry.rules && ruleData ? applyRules(tool.entry.rules, ruleData) : NO_RULES
  const approvers = approversFor(tool.entry, rules)
  const answer = (decision: Decision['decision'], reasons: readonly Reason[]): CallDecision => ({
    decision,
    reasons,
    args,
    rules,
    approvers,
  })

  const denied = denials(call, facts, rules)
  if (denied.length > 0) return answer('deny', denied)
  if (approval && unmetRequirements(approvers, approval.signatures ?? [], known.user).length === 0)
    return answer('allow', [approval.edited ? because.edited : because.approved])
  const asks = [...call.asks, ...facts.overLimits.ask]
  const { decision, reasons } = allowOrAsk({ ...call, asks }, rules, { untrusted: known.untrusted, known })
  return answer(decision, [...reasons, ...notes])
}

/** Such a call may pass once the records have been looked up. */
export const lacksOnlyRecords = ({ decision, reasons }: Decision): boolean =>
  decision === 'deny' && reasons.every(({ code }) => code === 'fact-missing')
