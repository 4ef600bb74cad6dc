import type { Reason } from '../../base/reason.ts'
import type { DoorEvent } from '../../store/record.ts'
import type { Key } from '../../store/transaction.ts'
import { eventOf } from '../call/calls.ts'
import type { Vault } from '../mask/vault.ts'
import { nameOf, nameOfWho } from '../names.ts'
import type { Rules } from '../rules.ts'
import type { Who } from '../types.ts'
import type { Plan } from './plan.ts'
import type { GuardContext, Stage } from './types.ts'

/** What the stages of one model call share. */
export class Exchange {
  readonly rules: Rules
  readonly who: Who
  readonly plan: Plan
  readonly signal: AbortSignal
  readonly vault: Vault
  /** The row that lists the placeholders which answers have restored. */
  readonly shownKey: Key<string[]>
  /** What the guards flagged or left out without stopping the call. */
  readonly findings = new Set<Reason>()
  readonly times: Record<Stage, number> = { redact: 0, input: 0, model: 0, output: 0 }
  readonly #id = nameOf(crypto.randomUUID())
  #stage: Stage = 'input'
  #since = performance.now()

  constructor(rules: Rules, who: Who, plan: Plan, signal: AbortSignal) {
    this.rules = rules
    this.who = who
    this.plan = plan
    this.signal = signal
    this.vault = rules.masker.vault(who)
    this.shownKey = `shown:${nameOfWho(who)}`
  }

  /** Charges the time since the last change to the stage that ends. */
  enter(stage: Stage): void {
    const now = performance.now()
    this.times[this.#stage] += now - this.#since
    ;[this.#stage, this.#since] = [stage, now]
  }

  event(
    event: DoorEvent['event'],
    reasons: readonly Reason[],
    call?: { id: string; tool: string },
  ): Omit<DoorEvent, 'at'> {
    const about = { ...this.who, ...call, call: this.#id, policy: this.rules.policy.hash }
    return eventOf(event, about, { reasons, feature: this.plan.feature.name })
  }

  contextFor(channel: GuardContext['channel']): GuardContext {
    return { ...this.who, feature: this.plan.feature.name, channel, signal: this.signal }
  }
}
