// A guarded model call whose model is on the client's side: `ask` waits where it would call one.
import type { Reply } from '../../door/ask/types.ts'
import type { Model, ModelReply, ModelRequest } from '../../models/types.ts'
import { Refusal } from './route.ts'

/** The client's next job: call its model with this, or take the reply. */
export type Step = ({ status: 'prompted'; handle: string } & Omit<ModelRequest, 'signal' | 'onText'>) | Reply

type Answer = (reply: ModelReply | Error) => Promise<Step>

const MOST_OPEN = 10_000
/** Of the prompts that wait, in characters. */
const MOST_HELD = 256 * 1024 * 1024

export class Exchanges {
  readonly #open = new Map<string, Answer>()
  readonly #asking = new Set<Promise<unknown>>()
  #held = 0

  prompt(size: number, ask: (model: Model) => Promise<Reply>): Promise<Step> {
    if (this.#asking.size >= MOST_OPEN || this.#held + size > MOST_HELD)
      throw new Refusal(429, 'too-many-prompts', 'Too many prompts wait for an answer. Send theirs, or an error.')
    let handle = ''
    let arrive: (step: Step) => void
    const next = (): Promise<Step> => Promise.race([new Promise<Step>((resolve) => (arrive = resolve)), asking])
    // It is called a second time if a guard model blocks part of the first prompt. The client's answer to that is void.
    const model: Model = ({ signal: _, ...request }) =>
      new Promise((resolve, reject) => {
        handle ||= crypto.randomUUID()
        const step: Step = { status: 'prompted', handle, ...request }
        const answer: Answer = (reply) => {
          this.#open.delete(handle)
          if (reply instanceof Error) reject(reply)
          else resolve(reply)
          return next()
        }
        const announce: Answer = async () => {
          this.#open.set(handle, answer)
          return step
        }
        if (!this.#open.has(handle)) arrive(step)
        this.#open.set(handle, this.#open.has(handle) ? announce : answer)
      })
    const asking = Promise.resolve(model)
      .then(ask)
      .finally(() => {
        this.#open.delete(handle)
        this.#asking.delete(asking)
        this.#held -= size
      })
    this.#asking.add(asking)
    this.#held += size
    return next()
  }

  answer(handle: string, reply: ModelReply | Error): Promise<Step> {
    const answer = this.#open.get(handle)
    if (answer) return answer(reply)
    throw new Refusal(
      404,
      'unknown-prompt',
      'No prompt waits under that handle: it has ended, or went to another server. Send the prompt again.',
    )
  }

  /** Waits until each call has its end on record. */
  async settle(): Promise<void> {
    await Promise.allSettled(this.#asking)
  }
}
