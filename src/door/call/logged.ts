// A caller may write a name into a call without its placeholder. If only the finder knows it for a name, the ledger
// would log it, so the finder reads the arguments before the call is enforced.
import { messageOf } from '../../base/error.ts'
import { observes } from '../../policy/mode.ts'
import { maskAheadOfLog, typeOnly } from '../mask/log.ts'
import { stringsIn } from '../mask/strings.ts'
import type { ValueRedactor } from '../parts.ts'
import { because } from '../reasons.ts'
import type { Attempt } from './attempt.ts'
import { argumentsToLog, denied } from './calls.ts'
import type { Checked } from './check.ts'

/** If the finder fails, the log gets no arguments. If that finder is the policy's model, the call does not run either. */
export async function withLogged({ core, ticket }: Attempt, checked: Checked, redact: ValueRedactor): Promise<Checked> {
  const { policy } = core
  const args = argumentsToLog(checked) ?? {}
  try {
    return { ...checked, logged: await maskAheadOfLog(redact, args, policy.tool(ticket.tool)) }
  } catch (error) {
    const logged = { found: stringsIn(Object.values(args)).map((text) => [typeOnly('UNCHECKED'), text] as const) }
    if ('refusal' in checked || observes(policy) || policy.models.names === undefined) return { ...checked, logged }
    const refusal = { ...denied(because.namesModelFailed), error: messageOf(error) }
    return { ...checked, logged, refusal, forNow: true }
  }
}
