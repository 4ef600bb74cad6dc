// What the routes share: the door, its state, and the work under way.
import { setMaxListeners } from 'node:events'
import type { z } from 'zod'
import { coreOf, type Door } from '../../chat/door.ts'
import type { Progress } from '../../store/verify.ts'
import { HttpError } from './error.ts'
import type { Metrics } from './metrics.ts'
import { Prompts } from './prompts.ts'
import type * as shapes from './shapes.ts'

export interface ServiceOptions {
  /** A function, if the door is replaced when its policy changes. */
  readonly door: Door | (() => Door)
  /** Why a changed policy is not in force, if it is not. Health, metrics and the console then say so. */
  readonly policyError?: (() => string | undefined) | undefined
  /** Those that the door's `onEvent` feeds. */
  readonly metrics?: Metrics | undefined
}

type State = z.infer<typeof shapes.State>

const HEAD_CACHE_MS = 150

export class Service {
  readonly door: () => Door
  readonly metrics: Metrics | undefined
  readonly stopping = new AbortController()
  readonly prompts = new Prompts(() => coreOf(this.door()).ledger, this.stopping.signal)
  readonly #underWay = new Set<unknown>()
  readonly #policyError: ServiceOptions['policyError']
  #verification: State['verification'] = {}
  /** Where the log ended when it was last found intact. Without a key, nothing else shows a log that was cut and signed anew. */
  #verifiedHead: string | undefined
  #head: Promise<Pick<State, 'head' | 'storeError'>> = Promise.resolve({})
  #headUntil = 0

  constructor({ door, metrics, policyError }: ServiceOptions) {
    this.door = typeof door === 'function' ? door : () => door
    this.metrics = metrics
    this.#policyError = policyError
    setMaxListeners(0, this.stopping.signal)
  }

  requireRunning(): void {
    if (this.stopping.signal.aborted) throw new HttpError(503, 'stopping', 'The server is stopping. Try again.')
  }

  /** Does some work, which `close` then waits for. It is refused if the server is already stopping. */
  async run<Result>(work: () => Result): Promise<Awaited<Result>> {
    this.requireRunning()
    const result = work()
    this.#underWay.add(result)
    try {
      return await result
    } finally {
      this.#underWay.delete(result)
    }
  }

  /**
   * Waits for a person's answer. Gives false once the client has left or the server is stopping, because a call starts
   * only once and must not start with nobody there to run it.
   */
  async waitForAnswer(approval: string, timeout: number, clientSignal: AbortSignal): Promise<boolean> {
    const stopping = this.stopping.signal
    const over = new AbortController()
    // AbortSignal.any would leave a trace of each request on the server's own signal.
    const end = (): void => over.abort()
    if (clientSignal.aborted || stopping.aborted) return false
    for (const signal of [clientSignal, stopping]) signal.addEventListener('abort', end)
    try {
      return (await this.door().answered(approval, { timeout, signal: over.signal })) && !over.signal.aborted
    } finally {
      stopping.removeEventListener('abort', end)
    }
  }

  /** A body that is still on its way is not waited for: nothing has been decided on it. */
  async close(): Promise<void> {
    this.stopping.abort()
    await Promise.allSettled(this.#underWay)
  }

  /** Callers share one recent read of the store, so open consoles and health checks put little load on it. */
  async state(): Promise<State> {
    const { audit, policy } = this.door()
    if (performance.now() >= this.#headUntil) {
      this.#headUntil = Number.POSITIVE_INFINITY
      this.#head = audit
        .head()
        .then(
          (head) => ({ head }),
          (error) => ({ storeError: this.causeOf(error) }),
        )
        .finally(() => (this.#headUntil = performance.now() + HEAD_CACHE_MS))
    }
    return {
      ...(await this.#head),
      policy: { hash: policy.hash, mode: policy.mode, error: this.#policyError?.() },
      verification: this.#verification,
    }
  }

  /** Checks the log in the background, one scan at a time, and keeps the last verdict. */
  verify(): State['verification'] {
    if (!this.#verification.running) void this.#scan()
    return this.#verification
  }

  /** An error's message, masked: a store's own error may quote its password. */
  causeOf(error: unknown): string {
    return coreOf(this.door()).masker.error(error)
  }

  async #scan(): Promise<void> {
    this.#verification.running = { checked: 0, total: 0 }
    const onProgress = (progress: Progress): void => {
      this.stopping.signal.throwIfAborted()
      this.#verification.running = progress
    }
    const { audit } = this.door()
    const verdict = await audit
      .verify({ onProgress, head: this.#verifiedHead })
      .then((found) => (!found.ok && found.code === 'head-pruned' ? audit.verify({ onProgress }) : found))
      .catch((error) => {
        return {
          ok: false,
          code: 'store-failed',
          message: `The log could not be read: ${this.causeOf(error)}`,
        } as const
      })
    if (verdict.ok) this.#verifiedHead = verdict.head
    this.#verification = { last: { at: new Date().toISOString(), ...verdict } }
  }
}
