// Answers a request under an enforcing policy. The client gets guarded text, and only the calls that have been allowed.
import { canonical, type JsonObject } from '../../base/json.ts'
import type { Reason } from '../../base/reason.ts'
import type { Reply } from '../../chat/generate/types.ts'
import { sentence, textForPerson } from '../../chat/turn/sentences.ts'
import type { Approval, Outcome, Started } from '../../door/types.ts'
import { languageOf } from '../../lang/language.ts'
import { addBlock } from './client-reply.ts'
import type { Exchange } from './exchange.ts'
import type { HeldCalls } from './memory.ts'
import { type CallBlock, type ReplyBlock, type ReplyEnd, textOfBlocks } from './translator.ts'

/** Waits for a person as long as a request may be held. Gives false if they have not answered. */
export type WaitForAnswer = (approval: string) => Promise<boolean>

/** How often the model is asked in one request. Each try but the last ends in a denial, which the next one reads. */
const MOST_TRIES = 4

export class GuardedReply {
  readonly #exchange: Exchange
  readonly #wait: WaitForAnswer
  /** The model's earlier tries, each with the denial that answered it. The client never sees their calls. */
  #tries: JsonObject[] = []
  /** The model's latest try, without its calls. */
  #latest: ReplyBlock[] = []
  readonly #callIds: string[] = []
  /** The questions that this request has dealt with, by approval. */
  readonly #settled = new Map<string, HeldCalls>()
  /** The outcomes of the calls that could not be read, by id. */
  #unreadable = new Map<string, Outcome>()

  constructor(exchange: Exchange, wait: WaitForAnswer) {
    this.#exchange = exchange
    this.#wait = wait
  }

  async send(): Promise<void> {
    let calls = await this.#resume()
    for (let tries = 0; ; calls = []) {
      if (calls.length === 0) {
        if (tries++ === MOST_TRIES) return this.#endWith('nothing-ran', 'gateway')
        const { reply, calls: made } = await this.#callModel()
        if (reply.status !== 'answered' || made.length === 0) return this.#endWithoutCalls(reply)
        calls = made
      }
      if (await this.#release(calls)) return
    }
  }

  /** Gives the calls that waited for a person and that this request continues with, in place of asking the model. */
  async #resume(): Promise<readonly CallBlock[]> {
    const { memory, history, tools, from } = this.#exchange
    const usable = memory.state.held.filter(({ calls }) => calls.every(({ tool }) => tools.shown.has(tool)))
    const retried = usable.find(({ retry }) => retry?.request === history.requestHash)
    if (retried?.retry) {
      for (const block of retried.retry.shown) from.client.add(block)
      this.#tries = [...retried.retry.tries]
      this.#latest = [...retried.retry.latest]
      this.#settled.set(retried.approval, retried)
      return retried.calls
    }
    for (const held of usable) {
      // A call that the user has been told of does not hold up what they ask next.
      if (held.retry && !(await from.door().answered(held.approval, { timeout: 0 }))) continue
      this.#settled.set(held.approval, held)
      // An item's id binds it to the reasoning that came before it, which this reply does not have.
      return held.calls.map(({ fields: { id, ...fields } = {}, ...call }) => ({ ...call, fields }))
    }
    return []
  }

  async #callModel(): Promise<{ reply: Reply; calls: CallBlock[] }> {
    const { reply, parts, calls } = await this.#exchange.ask({ tries: this.#tries, show: (block) => this.#show(block) })
    if (reply.status !== 'withheld' && reply.status !== 'refused') for (const part of parts) this.#show(part)
    this.#unreadable = new Map(reply.denied.map((outcome) => [outcome.id, outcome]))
    const untyped = new Set(reply.calls.filter((call) => call.untyped).map(({ id }) => id))
    return { reply, calls: calls.map((call) => (untyped.has(call.id) ? { ...call, untyped: true } : call)) }
  }

  /**
   * Starts calls in order, up to the first that may not run: those after it may count on it. Returns whether that
   * ended the reply. If not, the model is to try again.
   */
  async #release(calls: readonly CallBlock[]): Promise<boolean> {
    const { api, client } = this.#exchange.from
    const [written, released]: [CallBlock[], CallBlock[]] = [[], []]
    const denials: JsonObject[] = []
    for (const [at, call] of calls.entries()) {
      const outcome =
        this.#unreadable.get(call.id) ?? (await this.#start(call, calls.slice(at + 1), released.length === 0))
      if (outcome.status === 'pending') {
        if (released.length > 0) break
        await this.#endWith('pending', 'gateway')
        return true
      }
      written.push({ ...call, id: outcome.id })
      this.#callIds.push(outcome.id)
      if (outcome.status !== 'started') {
        denials.push(api.resultItem({ ...call, id: outcome.id }, outcome.forModel))
        break
      }
      released.push({ ...call, id: outcome.id, args: outcome.args })
    }
    this.#tries.push(...api.replyItems([...this.#latest.splice(0), ...written]), ...denials)
    if (released.length === 0) return false
    await this.#exchange.finish([...client.blocks, ...released], this.#finished(this.#tries))
    for (const call of released) client.add(call)
    client.end('calls')
    return true
  }

  /**
   * Starts one call. If it needs approval and `mayWait` is false, it is left for the next request to wait for, so that
   * the calls before it can run meanwhile.
   */
  async #start(given: CallBlock, later: readonly CallBlock[], mayWait: boolean): Promise<Started | Outcome> {
    const { memory, from } = this.#exchange
    // If the same call already waits, this one takes its id.
    const waiting = memory.state.held.find(({ calls }) => isSameCall(calls[0], given))
    let call = { ...given, id: waiting?.calls[0]?.id ?? given.id }
    if (waiting) this.#settled.set(waiting.approval, waiting)
    for (;;) {
      const outcome = await this.#exchange.start(call)
      if (outcome.status !== 'pending') return { ...outcome, id: call.id }
      call = { ...call, id: outcome.id }
      const held = this.#held(outcome.approval, [call, ...later.filter(({ id }) => !this.#unreadable.has(id))], mayWait)
      this.#settled.delete(held.approval)
      await memory.hold(held)
      if (!mayWait) return outcome
      from.client.keepAlive()
      const isAnswered = await this.#wait(held.approval).finally(() => from.signal.aborted && memory.awaitRetry(held))
      if (!isAnswered) return outcome
      this.#settled.set(held.approval, held)
    }
  }

  #held({ id, expiresAt }: Approval, calls: CallBlock[], isWaitedFor: boolean): HeldCalls {
    const { history, from } = this.#exchange
    const retry = {
      request: history.requestHash,
      shown: from.client.blocks,
      tries: this.#tries,
      latest: this.#latest,
    }
    return { approval: id, expiresAt: Date.parse(expiresAt), calls, retry: isWaitedFor ? retry : undefined }
  }

  #show(block: ReplyBlock): void {
    const { client } = this.#exchange.from
    const opensText = 'text' in block && !textOfBlocks(this.#latest) && textOfBlocks(client.blocks)
    client.add(opensText ? { ...block, text: `\n\n${block.text}` } : block)
    addBlock(this.#latest, block)
  }

  #endWithoutCalls({ status, reasons: [reason], text }: Reply): Promise<void> {
    // After a false claim, the text already says that the action did not run.
    if (reason?.code === 'false-claim' && status === 'withheld') return this.#end('gateway')
    if (status === 'refused' || status === 'withheld') return this.#endWith(status, 'blocked', reason)
    return status === 'cut-off' && !text ? this.#endWith(status, 'model', reason) : this.#end('model')
  }

  /** Ends the reply with a sentence of the door's own, in the user's language. */
  #endWith(name: Parameters<typeof sentence>[0], end: ReplyEnd, reason?: Reason): Promise<void> {
    const { history } = this.#exchange
    const said = textForPerson(reason) ?? sentence(name, languageOf(history.lastUserTexts.at(-1) ?? ''))
    const text = said + (reason ? ` (${reason.code})` : '')
    const hasText = Boolean(textOfBlocks(this.#latest))
    // Reasoning is valid only together with what it led to.
    if (!hasText) this.#latest = []
    this.#show({ text: hasText ? `\n\n${text}` : text })
    // A refused message is left out of later prompts, so the answer to it must go too.
    if (name === 'refused') this.#latest = []
    return this.#end(end, true)
  }

  async #end(end: ReplyEnd, isRewritten = this.#tries.length > 0): Promise<void> {
    const { api, client, signal } = this.#exchange.from
    signal.throwIfAborted()
    const forModel = [...this.#tries, ...(this.#latest.length > 0 ? api.replyItems(this.#latest) : [])]
    await this.#exchange.finish(client.blocks, this.#finished(isRewritten ? forModel : undefined))
    client.end(end)
  }

  #finished(forModel: JsonObject[] | undefined): Parameters<Exchange['finish']>[1] {
    return { forModel, callIds: this.#callIds, settled: [...this.#settled.values()] }
  }
}

const isSameCall = (one: CallBlock | undefined, other: CallBlock): boolean =>
  one?.tool === other.tool && canonical(one.args) === canonical(other.args)
