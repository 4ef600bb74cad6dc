// Asks guards about a text, and turns their answers into findings under the policy's thresholds.
import { withTimeout } from '../base/deadline.ts'
import type { Reason } from '../base/reason.ts'
import type { Guards, Policy } from '../policy/index.ts'
import { observes, WOULD } from '../policy/mode.ts'
import { withSignal } from './call/context.ts'
import type { Guard, GuardAnswer, GuardContext, GuardScore } from './parts.ts'
import { because } from './reasons.ts'

export const GUARD_TIMEOUT_MS = 60_000

/** What a guard found in one text. */
export interface GuardFinding {
  /** Whether the text is withheld. If not, the finding is only logged. */
  readonly blocks: boolean
  readonly reason: Reason
}

export const reasonsToLog = (policy: Policy, { blocks, reason }: GuardFinding): Reason[] =>
  blocks && observes(policy) ? [WOULD.block, reason] : [reason]

/** Where a feature's guard settings stand in the policy. */
export const settingOf = ({ feature }: Guards): string => (feature === 'default' ? 'guards' : `features.${feature}`)

export const isScore = (answer: unknown): answer is GuardScore => {
  const { score } = Object(answer)
  return typeof score === 'number' && score >= 0 && score <= 1
}

/** What a guard's answer means. An answer that is none of those allowed throws, so that it never counts as a pass. */
export function findingOf(answer: GuardAnswer, settings: Guards): GuardFinding | undefined {
  if (answer === undefined) return undefined
  if (typeof answer === 'string') return { blocks: true, reason: because.guardObjected(answer) }
  const { code, message, forModel } = Object(answer)
  if ([code, message, forModel].every((field) => typeof field === 'string'))
    return { blocks: true, reason: answer as Reason }
  if (!isScore(answer)) throw new TypeError('A guard returns a sentence, a reason, a { score } from 0 to 1, or nothing')
  const { score, signals = ['guard'] } = answer
  if (score < settings.input.log) return undefined
  const found = `score ${Math.round(score * 100) / 100}: ${signals.join(', ')}`
  return score >= settings.input.refuse
    ? { blocks: true, reason: because.injection(found, `${settingOf(settings)}.input.refuse`) }
    : { blocks: false, reason: because.suspicious(found, `${settingOf(settings)}.input.log`) }
}

/** Asks each guard in turn, until one blocks the text. A guard that fails blocks it too. `score` is the highest given. */
export async function askGuards(
  guards: readonly Guard[],
  text: string,
  context: Omit<GuardContext, 'signal'>,
  settings: Guards,
): Promise<{ findings: GuardFinding[]; score?: number | undefined }> {
  const findings: GuardFinding[] = []
  let score: number | undefined
  try {
    for (const guard of guards) {
      const answer = await withTimeout(GUARD_TIMEOUT_MS, (deadline) => guard(text, withSignal(context, deadline)))
      const finding = findingOf(answer, settings)
      if (isScore(answer)) score = Math.max(score ?? 0, answer.score)
      if (finding) findings.push(finding)
      if (finding?.blocks) break
    }
  } catch {
    findings.push({ blocks: true, reason: because.resultGuardFailed })
  }
  return { findings, score }
}
