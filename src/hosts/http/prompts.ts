// A guarded model call in which the client calls the model. `ask` pauses where it would call one.
// The model's reply may reach any server, which hands it to the one that has the prompt.

import type { Model, ModelReply, ModelRequest } from '../../base/model.ts'
import type { Reply } from '../../chat/generate/types.ts'
import type { Ledger } from '../../door/ledger.ts'
import { Budget, MEGABYTE } from '../budget.ts'
import { inSteps, WaitingByToken, type WorkStep } from '../steps.ts'
import { HttpError } from './error.ts'
import { Mailbox } from './mailbox.ts'

/** The client's next job: call its model with this, or take the reply. */
type PromptStep = ({ status: 'prompted'; handle: string } & Omit<ModelRequest, 'signal' | 'onText'>) | Reply

/** The model's reply to the prompt under `token`. With an `error`, the model could not be called. */
interface PromptAnswer {
  readonly token: string
  readonly reply: ModelReply
  readonly error: string | undefined
}

/** Of the prompts that wait, in characters. */
const MOST_HELD = 128 * MEGABYTE
const KEEP_MS = 600_000
/** The address of a server, and the token of a prompt there. */
const HANDLE = /^([\da-f-]{36})\.([\da-f-]{36})$/
const UNKNOWN = 'No prompt waits under that handle: it has ended, or its server has stopped. Send the prompt again.'

export class Prompts {
  readonly #paused = new WaitingByToken<(reply: ModelReply | Error) => Promise<PromptStep>>()
  readonly #budget = new Budget(MOST_HELD)
  readonly #mailbox: Mailbox<PromptAnswer, PromptStep>

  constructor(ledger: () => Ledger, stopping: AbortSignal) {
    this.#mailbox = new Mailbox(ledger, (answer) => this.#resume(answer), stopping)
  }

  begin(size: number, ask: (model: Model) => Promise<Reply>): Promise<PromptStep> {
    const release = this.#budget.take(size)
    if (!release)
      throw new HttpError(429, 'too-many-prompts', 'Too many prompts wait for an answer. Send theirs, or an error.')
    return this.#nextStep(inSteps(ask), release)
  }

  async answer(handle: string, reply: ModelReply, error: string | undefined): Promise<PromptStep> {
    const [, server, token = ''] = HANDLE.exec(handle) ?? []
    const answer = { token, reply, error }
    const next = await (server && server !== this.#mailbox.address
      ? this.#mailbox.send(server, answer)
      : this.#resume(answer))
    if (next) return next
    throw new HttpError(404, 'unknown-prompt', UNKNOWN)
  }

  async #resume({ token, reply, error }: PromptAnswer): Promise<PromptStep | undefined> {
    return this.#paused.take(token)?.(error === undefined ? reply : new Error(error))
  }

  async #nextStep(
    pendingStep: Promise<WorkStep<ModelRequest, ModelReply, Reply>>,
    release: () => void,
  ): Promise<PromptStep> {
    let token: string | undefined
    try {
      const step = await pendingStep
      if ('result' in step) return step.result
      const { signal, ...request } = step.question
      const stopExpecting = this.#mailbox.expect()
      const resume = (reply: ModelReply | Error): Promise<PromptStep> => {
        stopExpecting()
        return this.#nextStep(step.answer(reply), release)
      }
      token = this.#paused.keep(resume, KEEP_MS, () => {
        stopExpecting()
        release()
      })
      return { status: 'prompted', handle: `${this.#mailbox.address}.${token}`, ...request }
    } finally {
      if (!token) release()
    }
  }
}
