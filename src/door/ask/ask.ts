// The one place where a model is called: mask, guard the input, call, guard the output, record, release.
import { LONGEST_WAIT, unless } from '../../base/deadline.ts'
import { DoorwardError } from '../../base/error.ts'
import type { Message, Model, ModelReply, ModelRequest } from '../../models/types.ts'
import type { Rules } from '../rules.ts'
import type { Who } from '../types.ts'
import { conclude, type Result, readValue, unrecorded } from './conclude.ts'
import { Exchange } from './exchange.ts'
import { Inlet } from './inlet.ts'
import { planOf } from './plan.ts'
import { why } from './reasons.ts'
import { Reception, replyOf } from './reception.ts'
import { type AskOptions, type Reply, Stop } from './types.ts'

const stopFor = (error: unknown): Stop => (error instanceof Stop ? error : new Stop('failed', why.checkFailed, error))

class Asking {
  readonly #model: Model
  readonly #options: AskOptions
  readonly #controller = new AbortController()
  readonly #exchange: Exchange
  /** Set once the guard model has passed the prompt. Nothing of a reply leaves before. */
  #reception: Reception | undefined
  #streamed = ''

  constructor(rules: Rules, who: Who, model: Model, input: string | readonly Message[], options: AskOptions) {
    this.#model = model
    this.#options = options
    this.#exchange = new Exchange(rules, who, planOf(rules, input, options), this.#controller.signal)
  }

  async run(): Promise<Reply> {
    const exchange = this.#exchange
    const { timeout } = exchange.plan
    const { signal } = this.#options
    const cancel = (): void => this.#controller.abort(new Stop('cancelled', why.cancelled))
    const late = (): void => this.#controller.abort(new Stop('failed', why.timedOut(timeout)))
    const timer = setTimeout(late, Math.min(timeout, LONGEST_WAIT))
    if (signal?.aborted) cancel()
    signal?.addEventListener('abort', cancel)
    let stop: Stop | undefined
    try {
      exchange.signal.throwIfAborted()
      await unless(exchange.signal, this.#converse())
    } catch (error) {
      stop = stopFor(exchange.signal.aborted ? exchange.signal.reason : error)
    }
    clearTimeout(timer)
    signal?.removeEventListener('abort', cancel)
    // Whatever is still under way stops here, and can release nothing more.
    if (stop) this.#controller.abort(stop)
    exchange.enter('output')
    return this.#release({ stop, reception: this.#reception, streamed: this.#streamed })
  }

  async #converse(): Promise<void> {
    // A text that the guard model blocks is remembered, so the second prompt is without it and needs no review.
    if (!(await this.#attempt()) && !(await this.#attempt())) throw new Stop('refused', why.guardFailed)
  }

  /** Returns false if the model was sent a text that the guard model then blocked. Its reply is thrown away. */
  async #attempt(): Promise<boolean> {
    const exchange = this.#exchange
    const inlet = new Inlet(exchange)
    const messages = await inlet.open()
    exchange.signal.throwIfAborted()
    const reception = new Reception(exchange, messages)
    const review = inlet.review()
    const withdrawn = new AbortController()
    const early: string[] = []
    let hear = (chunk: string): void => void early.push(chunk)
    const pass = (): void => {
      this.#reception = reception
      hear = (chunk) => this.#hear(reception, chunk)
      for (const chunk of early.splice(0)) hear(chunk)
    }
    if (!review) pass()

    exchange.enter('model')
    const signal = AbortSignal.any([exchange.signal, withdrawn.signal])
    const onAside = (text: string): void => this.#hearAside(reception, text)
    const reply = this.#call({ messages, signal, onAside }, (chunk) => hear(chunk))
    // A failure that comes before the verdict is dealt with after it.
    reply.catch(() => {})
    if (review && !(await review)) {
      withdrawn.abort()
      exchange.enter('input')
      return false
    }
    pass()
    const whole = await reply
    hear = () => {}
    exchange.signal.throwIfAborted()
    exchange.enter('output')
    await reception.finish(whole)
    return true
  }

  async #call(given: ModelRequest, onText: (chunk: string) => void): Promise<ModelReply> {
    const { tools, schema } = this.#exchange.plan
    const model = this.#model
    try {
      const request = { ...given, ...(tools.length > 0 && { tools }), ...(schema !== undefined && { schema }) }
      return replyOf(await model(this.#options.onText ? { ...request, onText } : request))
    } catch (error) {
      throw new Stop('failed', why.modelFailed, error)
    }
  }

  /** Never throws into the model's own code, which might swallow it and go on. */
  #hear(reception: Reception, chunk: string): void {
    if (this.#exchange.signal.aborted) return
    let stop: Stop | undefined
    try {
      reception.push(chunk)
    } catch (error) {
      stop = stopFor(error)
    }
    const fresh = reception.cleared ? reception.outlet.take() : ''
    this.#streamed += fresh
    this.#emit(fresh)
    if (stop) this.#controller.abort(stop)
  }

  #hearAside({ outlet }: Reception, text: string): void {
    try {
      outlet.checkAside(text)
    } catch (error) {
      this.#controller.abort(stopFor(error))
    }
  }

  #emit(text: string): void {
    const failed = (error: unknown): void => this.#controller.abort(new Stop('failed', why.listenerFailed, error))
    try {
      if (text) Promise.resolve(this.#options.onText?.(text)).catch(failed)
    } catch (error) {
      failed(error)
    }
  }

  async #release(result: Result): Promise<Reply> {
    const exchange = this.#exchange
    const reply = await readValue(exchange, result, this.#options)
      .then((read) => conclude(exchange, read))
      .catch((error) => unrecorded(exchange, result, error))
    this.#emit(reply.text.slice(result.streamed.length))
    exchange.enter('output')
    return { ...reply, times: { ...exchange.times } }
  }
}

export async function ask(
  rules: Rules,
  who: Who,
  model: Model,
  input: string | readonly Message[],
  options: AskOptions = {},
): Promise<Reply> {
  if (typeof model !== 'function')
    throw new DoorwardError(
      'bad-ask',
      "A model is a function. Wrap a provider's client with an adapter from 'doorward/models'.",
    )
  return new Asking(rules, who, model, input, options).run()
}
