import { setMaxListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Door } from '../../door/door.ts'
import { Exchanges } from './exchanges.ts'
import type { Metrics } from './metrics.ts'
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

const POLL_MS = 300
const HEARTBEAT_MS = 15_000
/** A feed then ends, so that its reader must show again who they are. */
const FEED_MS = 600_000

/** What the routes share. */
export class Service {
  readonly door: () => Door
  readonly metrics: Metrics | undefined
  readonly verifier = new Verifier()
  readonly exchanges = new Exchanges()
  readonly stopping = new AbortController()
  readonly #policyError: ServiceOptions['policyError']
  #head: Promise<string | undefined> = Promise.resolve(undefined)
  #headUntil = 0

  constructor({ door, metrics, policyError }: ServiceOptions) {
    this.door = typeof door === 'function' ? door : () => door
    this.metrics = metrics
    this.#policyError = policyError
    setMaxListeners(0, this.stopping.signal)
  }

  /** All who ask share one read of the store, so open pages and health checks cost it little. */
  async state(): Promise<State> {
    const { audit, policy } = this.door()
    if (performance.now() >= this.#headUntil) {
      this.#headUntil = Number.POSITIVE_INFINITY
      this.#head = audit
        .head()
        .catch(() => undefined)
        .finally(() => (this.#headUntil = performance.now() + POLL_MS / 2))
    }
    const head = await this.#head
    return { head, policy: { hash: policy.hash, error: this.#policyError?.() }, verification: this.verifier }
  }

  /** Server-sent events: the state now, and at each change. It polls, since other processes write to the store too. */
  feed(): ReadableStream<Uint8Array> {
    const until = performance.now() + FEED_MS
    let [sent, open] = ['', true]
    const next = async (): Promise<string | undefined> => {
      const beat = performance.now() + HEARTBEAT_MS
      while (open && !this.stopping.signal.aborted && performance.now() < until) {
        const state = JSON.stringify(await this.state())
        if (state !== sent) {
          sent = state
          return `event: state\ndata: ${state}\n\n`
        }
        if (performance.now() > beat) return ':\n\n'
        await sleep(POLL_MS)
      }
      return undefined
    }
    return new ReadableStream({
      async pull(stream) {
        if (sent) await sleep(POLL_MS)
        const text = await next()
        if (text) stream.enqueue(Buffer.from(text))
        else if (open) stream.close()
      },
      cancel() {
        open = false
      },
    })
  }
}
