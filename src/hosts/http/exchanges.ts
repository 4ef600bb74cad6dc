// A guarded model call whose model is on the client's side: `ask` waits where it would call one.
import type { Reply } from '../../door/ask/types.ts'
import type { Model, ModelReply, ModelRequest } from '../../models/types.ts'
import { Budget, MEGABYTE } from '../budget.ts'
import { Refusal } from './refusal.ts'

/** The client's next job: call its model with this, or take the reply. */
export type Step = ({ status: 'prompted'; handle: string } & Omit<ModelRequest, 'signal' | 'onText'>) | Reply

/** Of the prompts that wait, in characters. */
const MOST_HELD = 128 * MEGABYTE
const KEEP_MS = 600_000

/** One `ask`, as steps. A guard model works while the client's does, so a step may be ready before it is fetched. */
class Exchange {
  readonly handle = crypto.randomUUID()
  readonly ended: Promise<Reply>
  /** The client has a prompt, and owes its answer. */
  owed = false
  #ready: Step | undefined
  #fetch: ((step: Step) => void) | undefined
  #answer: ((reply: ModelReply | Error) => void) | undefined

  constructor(ask: (model: Model) => Promise<Reply>) {
    this.ended = Promise.resolve(this.#model).then(ask)
  }

  readonly #model: Model = ({ signal: _, ...request }) =>
    new Promise((resolve, reject) => {
      this.#answer = (reply) => (reply instanceof Error ? reject(reply) : resolve(reply))
      this.#ready = { status: 'prompted', handle: this.handle, ...request }
      this.#fetch?.(this.#ready)
    })

  async next(reply?: ModelReply | Error): Promise<Step> {
    this.owed = false
    // With a newer prompt ready, this answers one that was withdrawn.
    if (reply && !this.#ready) this.#answer?.(reply)
    const prompt = this.#ready ?? new Promise<Step>((resolve) => (this.#fetch = resolve))
    const step = await Promise.race([this.ended, prompt])
    this.#ready = undefined
    this.owed = step.status === 'prompted'
    return step
  }
}

export class Exchanges {
  readonly #open = new Map<string, { readonly exchange: Exchange; readonly forget: () => void }>()
  readonly #room = new Budget(MOST_HELD)

  prompt(size: number, ask: (model: Model) => Promise<Reply>): Promise<Step> {
    const release = this.#room.take(size)
    if (!release)
      throw new Refusal(429, 'too-many-prompts', 'Too many prompts wait for an answer. Send theirs, or an error.')
    const exchange = new Exchange(ask)
    const forget = (): void => {
      clearTimeout(timer)
      this.#open.delete(exchange.handle)
      release()
    }
    const timer = setTimeout(forget, KEEP_MS).unref()
    this.#open.set(exchange.handle, { exchange, forget })
    return this.#step(exchange)
  }

  answer(handle: string, reply: ModelReply | Error): Promise<Step> {
    const exchange = this.#open.get(handle)?.exchange
    if (exchange?.owed) return this.#step(exchange, reply)
    throw new Refusal(
      404,
      'unknown-prompt',
      'No prompt waits under that handle: it has ended, or went to another server. Send the prompt again.',
    )
  }

  /** Waits until each call has its end on record. */
  async settle(): Promise<void> {
    await Promise.allSettled([...this.#open.values()].map(({ exchange }) => exchange.ended))
  }

  #step(exchange: Exchange, reply?: ModelReply | Error): Promise<Step> {
    return exchange.next(reply).finally(() => exchange.owed || this.#open.get(exchange.handle)?.forget())
  }
}
