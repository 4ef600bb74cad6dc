// Takes in a model's reply, piece by piece, and decides what of it may leave.
import type { Json } from '../../base/json.ts'
import type { Message, ModelReply } from '../../models/types.ts'
import { readJson } from '../../reply/index.ts'
import { CallHold, nativeCalls, type Proposed, writtenCalls } from './calls.ts'
import type { Exchange } from './exchange.ts'
import { objectionTo } from './guards.ts'
import { Outlet } from './outlet.ts'
import { isLabels } from './plan.ts'
import { why } from './reasons.ts'
import { Stop } from './types.ts'

const UNCLEAN = {
  length: new Stop('cut-off', why.tokenLimit),
  incomplete: new Stop('cut-off', why.incomplete),
  refused: new Stop('declined', why.declined),
}

/** Throws unless a model gave a reply. A stop that is not known is not clean. */
export function replyOf(given: ModelReply | string): ModelReply {
  if (typeof given === 'string') return { text: given, stop: 'done' }
  const { text, calls, stop, opaque } = given
  const sound = (calls ?? []).every((call) => typeof call.tool === 'string' && typeof (call.id ?? '') === 'string')
  if (typeof (text ?? '') !== 'string' || !sound || typeof stop !== 'string')
    throw new TypeError('A model returns a string, or { text, calls, stop }')
  const known = stop === 'done' || Object.hasOwn(UNCLEAN, stop)
  return { text: text ?? '', calls: calls ?? [], stop: known ? stop : 'incomplete', opaque }
}

export class Reception {
  readonly outlet: Outlet
  calls: Proposed[] = []
  opaque: Json | undefined
  /** The checks that need the whole reply have passed it, or there are none. */
  cleared: boolean
  readonly #exchange: Exchange
  readonly #offered: readonly string[]
  readonly #hold: CallHold
  #heard = ''

  constructor(exchange: Exchange, sent: readonly Message[]) {
    this.#exchange = exchange
    this.#offered = exchange.plan.tools.map(({ name }) => name)
    this.#hold = new CallHold(this.#offered)
    this.outlet = new Outlet(exchange, sent)
    this.cleared = exchange.plan.shape === undefined && exchange.rules.guards.output.length === 0
  }

  push(chunk: string): void {
    this.#heard += chunk
    this.outlet.push(this.#hold.push(chunk), false)
  }

  /** Throws a `Stop` unless this is an answer. `calls` is filled either way, since each needs a result. */
  async finish({ text, calls = [], stop, opaque }: ModelReply): Promise<void> {
    this.calls = nativeCalls(calls, this.#offered)
    this.opaque = opaque
    if (!text.startsWith(this.#heard))
      throw new Stop('failed', why.modelFailed, new Error('Its text is not what it streamed'))
    this.push(text.slice(this.#heard.length))
    // What the filters still hold may be the first part of a match, whose rest was cut off.
    if (stop === 'length' || stop === 'incomplete') throw UNCLEAN[stop]

    const recovered = stop === 'done' && this.calls.length === 0 && this.#recover(text)
    this.outlet.checkCanary(this.calls.map(({ tool, args }) => [tool, args]))
    if (!text.trim() && this.calls.length === 0) throw stop === 'done' ? new Stop('empty', why.empty) : UNCLEAN[stop]
    const prose = recovered ? text.slice(0, text.length - this.#hold.held.length) : text
    if (prose.trim()) await this.#flush(prose, recovered ? '' : this.#hold.held)
    if (stop !== 'done') throw UNCLEAN[stop]
  }

  /** Reads calls that were written as text. Returns whether there were any. */
  #recover(text: string): boolean {
    if (this.#offered.length === 0) return false
    const read = writtenCalls(text, this.#offered)
    if (Array.isArray(read)) this.calls = read
    // Prose that only talks of a tool is an answer. What opened like a call and cannot be read is not.
    else if (this.#hold.holding) throw new Stop('withheld', read)
    return this.calls.length > 0
  }

  async #flush(prose: string, rest: string): Promise<void> {
    const { plan, rules } = this.#exchange
    this.outlet.push(rest, true)
    const json = plan.shape === undefined || isLabels(plan.shape) ? undefined : readJson(prose)
    if (json && 'value' in json) this.outlet.replaceWith(json.value)
    const context = this.#exchange.contextFor('model')
    const objection = await objectionTo(this.outlet.written, rules.guards.output, context).catch((error) => {
      throw new Stop('withheld', why.guardFailed, error)
    })
    if (objection) throw new Stop('withheld', objection)
    this.cleared = plan.shape === undefined
  }
}
