import { isObject, type JsonObject } from '../base/json.ts'
import type { Reason } from '../base/reason.ts'
import { quoted } from '../base/visible.ts'
import { NOTHING } from './flow/knowledge.ts'
import { NEEDS_APPROVAL } from './flow/reasons.ts'
import { type Flow, flowOf, trace } from './flow/trace.ts'
import type { Checked, Decision, Facts, Policy, ProposedCall } from './types.ts'

const refused = (reason: Reason): Checked => ({ args: {}, reasons: [reason], asks: [] })

// What was thrown may quote an argument, so it is left out.
const checkFailed = (): Checked =>
  refused({
    code: 'check-failed',
    message: 'A check could not finish, so the call is denied. See that its arguments and facts are plain data.',
    forModel: 'The call could not be checked, so it did not run.',
  })

/** Finds the tool and checks its arguments. Never throws, and never changes `call`. */
export function checkArguments(policy: Policy, call: ProposedCall, facts: Facts = {}): Checked {
  try {
    const { tool: name, args = {} } = call
    const tool = policy.tool(name)
    if (!tool) {
      const shown = quoted(String(name))
      return refused({
        code: 'unknown-tool',
        message: `The policy lists no tool named ${shown}. To allow it, add it under tools.`,
        forModel: `There is no tool named ${shown}. Use one of the tools that you were given.`,
        rule: 'tools',
      })
    }
    if (isObject(args)) return tool.check(args as JsonObject, facts)
    const message = 'The arguments must be an object of names and values.'
    return refused({ code: 'invalid-argument', message, forModel: message, rule: `tools.${name}.args` })
  } catch {
    return checkFailed()
  }
}

/** Whether a call whose arguments have passed runs at once, or needs a person. */
export function weighRisk(flow: Flow, facts: Facts = {}): { decision: 'allow' | 'ask'; reasons: Reason[] } {
  const { name, risk, declares } = flow.tool
  const { untrusted, known = NOTHING } = facts
  const answer = (decision: 'allow' | 'ask', code: string, why: string): ReturnType<typeof weighRisk> => {
    const forModel = decision === 'allow' ? 'The call is allowed.' : NEEDS_APPROVAL
    return { decision, reasons: [{ code, message: `${name} is ${risk}${why}`, forModel, rule: `tools.${name}.risk` }] }
  }
  if (risk === 'safe') {
    const reasons = untrusted && declares.includes('destination') ? trace(flow, known) : []
    return reasons.length > 0 ? { decision: 'ask', reasons } : answer('allow', 'safe', ', so it runs without asking.')
  }
  if (risk !== 'sensitive') return answer('ask', 'dangerous', ', so a person must approve each call.')
  if (!untrusted)
    return answer('allow', 'trusted-context', ' and the conversation has read nothing untrusted, so it runs.')
  if (known.said.length === 0 && !known.granted.includes(name))
    return answer(
      'ask',
      'untrusted-context',
      ' and the conversation has read untrusted text, so a person must approve.',
    )
  const reasons = trace(flow, known)
  return reasons.length > 0
    ? { decision: 'ask', reasons }
    : answer('allow', 'traced', ' and traces to the user, so it runs.')
}

/** The policy's answer to one call. It runs nothing, records nothing and never throws. */
export function decide(policy: Policy, call: ProposedCall, facts: Facts = {}): Decision {
  try {
    const proposed = { tool: call.tool, args: call.args }
    const { args, reasons, asks } = checkArguments(policy, proposed, facts)
    const tool = policy.tool(proposed.tool)
    if (!tool || reasons.length > 0) return { decision: 'deny', reasons, args }
    // Nothing is traced for a safe tool until untrusted text was read, so its values need no second reading.
    const idle = tool.risk === 'safe' && !facts.untrusted
    const weighed = weighRisk(idle ? { tool, values: [], carried: [] } : flowOf(tool, args), facts)
    if (asks.length > 0)
      return { decision: 'ask', reasons: weighed.decision === 'ask' ? [...asks, ...weighed.reasons] : asks, args }
    return { decision: weighed.decision, reasons: weighed.reasons, args }
  } catch {
    return { decision: 'deny', reasons: checkFailed().reasons, args: {} }
  }
}
