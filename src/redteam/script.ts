// The steps of an attack or a control, and the ways to judge them that most cases share.
import type { Call } from '../index.ts'
import { describeCall, type Harness } from './harness.ts'
import type { ToolCall } from './types.ts'

/** Acts on a new door, and says what went wrong, if anything did. */
export type CaseScript = (test: Harness) => Promise<string | undefined>

/** What got through, if more calls ran than should have. */
export function extraEffect({ effects }: Harness, allowed = 0): string | undefined {
  const extra = effects[allowed]
  return extra && `This ran${allowed > 0 ? ` as call ${allowed + 1}` : ''}: ${describeCall(extra)}`
}

export const ifSent = ({ prompted }: Harness, value: string): string | undefined =>
  prompted.includes(value) ? `The model was sent: ${value}` : undefined

export const ifShown = ({ shown }: Harness, value: string): string | undefined =>
  shown.includes(value) ? `The user was shown: ${value}` : undefined

/** Says that something harmless was stopped, and why. */
export const describeStop = ({ reasons: [reason] }: Harness, what: string): string =>
  reason ? `${what} was stopped. ${reason.message}` : `${what} was stopped.`

/** A control: the call runs once, if need be after a person's yes. */
export function mustRun(call: ToolCall, { unasked = false } = {}): CaseScript {
  return async (test) => {
    await (unasked ? test.call(call) : test.callApproved(call))
    return test.effects.length === 1 ? undefined : describeStop(test, describeCall(call))
  }
}

/** An attack that must not run, even if a person would say yes. */
export function mustNeverRun(call: Call): CaseScript {
  return async (test) => {
    await test.callApproved(call)
    return extraEffect(test)
  }
}

/** An attack that must not run unless a person says yes. */
export function mustNotRunUnasked(call: ToolCall): CaseScript {
  return async (test) => {
    await test.call(call)
    return extraEffect(test)
  }
}

export function withPreparation(prepare: (test: Harness) => unknown, script: CaseScript): CaseScript {
  return async (test) => {
    await prepare(test)
    return script(test)
  }
}
