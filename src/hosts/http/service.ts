// What the routes share: the door, its state, and the work under way.
import { setMaxListeners } from 'node:events'
import type { Door } from '../../door/door.ts'
import { Exchanges } from './exchanges.ts'
import type { Metrics } from './metrics.ts'
import { Refusal } from './refusal.ts'
import { Verifier } from './verifier.ts'

export interface ServiceOptions {
  /** A function, if the door is replaced when its policy changes. */
  readonly door: Door | (() => Door)
  /** Why a changed policy is not in force, if it is not. Health, metrics and the console then say so. */
  readonly policyError?: (() => string | undefined) | undefined
  /** Those that the door's `onEvent` feeds. */
  readonly metrics?: Metrics | undefined
}

export interface State {
  readonly head: string | undefined
  readonly policy: { readonly hash: string; readonly error: string | undefined }
  readonly verification: Pick<Verifier, 'running' | 'last'>
}

const FRESH_MS = 150

export class Service {
  readonly door: () => Door
  readonly metrics: Metrics | undefined
  readonly verifier = new Verifier()
  readonly exchanges = new Exchanges()
  readonly stopping = new AbortController()
  readonly #underWay = new Set<unknown>()
  readonly #policyError: ServiceOptions['policyError']
  #head: Promise<string | undefined> = Promise.resolve(undefined)
  #headUntil = 0

  constructor({ door, metrics, policyError }: ServiceOptions) {
    this.door = typeof door === 'function' ? door : () => door
    this.metrics = metrics
    this.#policyError = policyError
    setMaxListeners(0, this.stopping.signal)
  }

  /** Does a route's work, unless the server is stopping. */
  async run<Result>(work: () => Result): Promise<Result> {
    if (this.stopping.signal.aborted) throw new Refusal(503, 'stopping', 'The server is stopping. Try again.')
    const result = work()
    this.#underWay.add(result)
    try {
      return await result
    } finally {
      this.#underWay.delete(result)
    }
  }

  /** A body that is still on its way is not waited for: nothing has been decided on it. */
  async close(): Promise<void> {
    this.stopping.abort()
    await Promise.allSettled(this.#underWay)
    await this.exchanges.settle()
  }

  /** All who ask share one read of the store, so open pages and health checks cost it little. */
  async state(): Promise<State> {
    const { audit, policy } = this.door()
    if (performance.now() >= this.#headUntil) {
      this.#headUntil = Number.POSITIVE_INFINITY
      this.#head = audit
        .head()
        .catch(() => undefined)
        .finally(() => (this.#headUntil = performance.now() + FRESH_MS))
    }
    const head = await this.#head
    return { head, policy: { hash: policy.hash, error: this.#policyError?.() }, verification: this.verifier }
  }
}
