// `mode: observe` decides and logs, but stops and changes nothing. This file has the reasons that it logs.
import type { ReasonCode } from '../base/codes.ts'
import type { Reason } from '../base/reason.ts'
import { hasAnyRole } from './rules/profile.ts'
import type { Policy, Verdict } from './types.ts'

export const observes = ({ mode }: Pick<Policy, 'mode'>): boolean => mode === 'observe'

/** For start-up messages and reports. */
export const OBSERVING =
  'The policy has mode: observe, so nothing is protected. Calls that it would ask about or deny run anyway, and ' +
  'nothing is masked or withheld. `doorward report` shows what would have happened.'

const note = (code: ReasonCode, message: string): Reason => ({
  code,
  message: `Observe mode: ${message}`,
  forModel: '',
  rule: 'mode',
})

/** Each comes first in a list of reasons. Those after it are what an enforcing door would have given. */
export const WOULD = {
  ask: note('would-ask', 'this call would have waited for a person, and was let through.'),
  deny: note('would-deny', 'this call would have been denied, and was let through.'),
  block: note('would-block', 'this text would have been stopped or changed, and was let through as it is.'),
  refuse: note('would-block', 'this model call would have been refused, and was let through.'),
  sendBack: note('would-block', 'the agent would have been sent back to work, and was let go.'),
} as const

export const withWould = (decision: Verdict, reasons: readonly Reason[]): readonly Reason[] =>
  decision === 'allow' ? reasons : [WOULD[decision], ...reasons]

export const wouldMask = (types: readonly string[]): Reason => ({
  ...note('would-mask', `values of these types would have been masked, and were let through: ${types.join(', ')}.`),
  rule: 'redact',
})

/** Whether a model is kept from knowing of a tool, because its user has none of the tool's roles. */
export const isHiddenFrom = (policy: Policy, tool: string, roles: readonly string[] | undefined): boolean =>
  !observes(policy) && !hasAnyRole(roles, policy.tool(tool)?.roles)
