// What the stages of one model call share: its settings, its clock, its way to stop, and what the user has been shown.
import { LONGEST_WAIT, untilAborted, withTimeout } from '../../base/deadline.ts'
import type { ModelReply } from '../../base/model.ts'
import type { Reason } from '../../base/reason.ts'
import { eventOf } from '../../door/call/calls.ts'
import { findingOf, GUARD_TIMEOUT_MS, type GuardFinding, isScore } from '../../door/guards.ts'
import type { Vault } from '../../door/mask/vault.ts'
import { nameOf, nameOfWho } from '../../door/names.ts'
import type { Guard, GuardContext } from '../../door/parts.ts'
import type { Who } from '../../door/types.ts'
import type { DoorEvent } from '../../store/record.ts'
import type { Key } from '../../store/transaction.ts'
import type { FullCore } from '../full-core.ts'
import type { Pins } from './pins.ts'
import type { Plan } from './plan.ts'
import { Stop, why } from './reasons.ts'
import type { AskOptions, Stage } from './types.ts'

export class Generation {
  readonly core: FullCore
  readonly who: Who
  readonly plan: Plan
  readonly options: AskOptions
  readonly vault: Vault
  /** The row that lists the placeholders which answers have restored. */
  readonly restoredKey: Key<string[]>
  /** What the guards flagged or left out without stopping the call. */
  readonly findings = new Set<Reason>()
  readonly times: Record<Stage, number> = { redact: 0, input: 0, model: 0, output: 0 }
  /** The text that has been released so far. */
  shown = ''
  /** The `note` option, masked. */
  note: string | undefined
  /** The pins of the prompt, once it has passed the input guard. */
  pins: Pins | undefined
  /** Whether the conversation has read text from outside, this prompt included. The input guard finds out. */
  untrusted = true
  /** The model's reply as it came, before any guard. */
  rawReply: ModelReply | undefined
  readonly #controller = new AbortController()
  readonly signal: AbortSignal = this.#controller.signal
  readonly #id = nameOf(crypto.randomUUID())
  #stage: Stage = 'input'
  #since = performance.now()
  #runningGuards = 0

  constructor(core: FullCore, who: Who, plan: Plan, options: AskOptions) {
    this.core = core
    this.who = who
    this.plan = plan
    this.options = options
    this.vault = core.masker.vault(who)
    this.restoredKey = `shown:${nameOfWho(who)}`
  }

  /** Runs `work` until it ends, time is up or the caller cancels. Gives what stopped it, if anything did. */
  async run(work: () => Promise<void>): Promise<Stop | undefined> {
    const { timeout } = this.plan
    const { signal } = this.options
    const cancel = (): void => this.stop(new Stop('cancelled', why.cancelled))
    const late = (): void => this.stop(new Stop('failed', this.#runningGuards ? why.guardLate : why.timedOut(timeout)))
    const timer = setTimeout(late, Math.min(timeout, LONGEST_WAIT))
    if (signal?.aborted) cancel()
    signal?.addEventListener('abort', cancel)
    try {
      this.signal.throwIfAborted()
      await untilAborted(this.signal, work())
    } catch (error) {
      this.stop(error)
    }
    clearTimeout(timer)
    signal?.removeEventListener('abort', cancel)
    return this.signal.reason
  }

  /** Ends the call: whatever is still under way can release nothing more. Only the first cause is kept. */
  stop(cause: unknown): void {
    this.#controller.abort(cause instanceof Stop ? cause : new Stop('failed', why.checkFailed, cause))
  }

  /** Releases text that has passed every check. */
  show(text: string): void {
    if (!text) return
    this.shown += text
    const failed = (error: unknown): void => this.stop(new Stop('failed', why.listenerFailed, error))
    try {
      const returned = this.options.onText?.(text)
      if (returned instanceof Promise) returned.catch(failed)
    } catch (error) {
      failed(error)
    }
  }

  /** Runs a guard or the guard model. It gets a minute, and is told to stop sooner if the call ends. */
  async guard<T>(work: (signal: AbortSignal) => T | PromiseLike<T>): Promise<T> {
    this.#runningGuards++
    try {
      return await withTimeout(GUARD_TIMEOUT_MS, (deadline) => {
        const signal = AbortSignal.any([this.signal, deadline.signal])
        return untilAborted(signal, Promise.resolve(work(signal)))
      })
    } finally {
      this.#runningGuards--
    }
  }

  /** The first finding of these guards that blocks the text, or else the first that does not. Throws if a guard fails. */
  async finding(
    guards: readonly Guard[],
    text: string,
    channel: GuardContext['channel'],
  ): Promise<GuardFinding | undefined> {
    const settings = this.plan.feature
    let first: GuardFinding | undefined
    for (const guard of guards) {
      const answer = await this.guard((signal) =>
        guard(text, { ...this.who, feature: settings.feature, channel, signal }),
      )
      if (channel === 'model' && isScore(answer)) throw new TypeError('An output guard cannot return a score')
      const finding = findingOf(answer, settings)
      if (finding?.blocks) return finding
      first ??= finding
    }
    return first
  }

  /** Records a finding that does not stop the call. */
  flag(...reasons: Reason[]): Promise<void> {
    for (const reason of reasons) this.findings.add(reason)
    return this.core.ledger.record(this.event('flagged', reasons))
  }

  /** Starts timing a stage, and adds the time that has passed to the previous one. */
  enter(stage: Stage): void {
    const now = performance.now()
    this.times[this.#stage] += now - this.#since
    this.#stage = stage
    this.#since = now
  }

  event(
    event: DoorEvent['event'],
    reasons: readonly Reason[],
    call?: { id: string; tool: string },
  ): Omit<DoorEvent, 'at'> {
    const about = { ...this.who, ...call, call: this.#id, policy: this.core.policy.hash }
    return eventOf(event, about, { reasons, feature: this.plan.feature.feature })
  }
}
