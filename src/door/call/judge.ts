// The part of a decision that depends on the store: switches, limits, earlier rejections and the flow rules.
import type { Reason } from '../../base/reason.ts'
import { choicesOf, subjectsOf } from '../../policy/flow/index.ts'
import { type Decision, weighRisk } from '../../policy/index.ts'
import type { Transaction } from '../../store/transaction.ts'
import type { Core } from '../core.ts'
import { Memory } from '../flow/memory.ts'
import { because } from '../reasons.ts'
import { fingerprintOf, stateOf } from '../state.ts'
import { switchedOff, switchKeysOf } from '../switches.ts'
import type { Who } from '../types.ts'
import type { Ticket } from './calls.ts'
import type { Passed } from './check.ts'
import { type Meter, metersOf, overLimits } from './limits.ts'

/** Judges one call that has passed its checks. `keys` are the rows that bear on it, to be read in one transaction. */
export class Judge {
  readonly call: Passed
  readonly memory: Memory
  readonly meters: readonly Meter[]
  readonly keys: readonly string[]
  readonly #core: Core
  readonly #tool: string
  readonly #batch: string | undefined
  readonly #facts: ReadonlySet<string>
  #fingerprint: string | undefined

  constructor(core: Core, who: Who & Pick<Ticket, 'batch'>, call: Passed) {
    this.call = call
    this.#core = core
    this.#tool = call.tool.entry.name
    this.#batch = who.batch
    this.memory = new Memory(core, who)
    this.meters = metersOf(core.policy, who, call.tool.entry)
    this.#facts = new Set(subjectsOf(call.flow).map((subject) => this.memory.fact(subject)))
    this.keys = [...this.memory.keys, ...switchKeysOf(this.#tool), ...this.meters.map(({ key }) => key), ...this.#facts]
  }

  get fingerprint(): string {
    this.#fingerprint ??= fingerprintOf(this.#core.ledger.store, this.#tool, this.call.args)
    return this.#fingerprint
  }

  /** The rows of its destinations and objects, where a person's answer is noted. */
  get choices(): string[] {
    return choicesOf(this.call.flow).map((choice) => this.memory.fact(choice))
  }

  known(tx: Transaction): ReturnType<Memory['knowledge']> {
    return this.memory.knowledge(tx, this.#facts, this.#batch)
  }

  /** What stops even an approved call. */
  obstacles(tx: Transaction, signal?: AbortSignal): Reason[] {
    if (signal?.aborted) return [because.cancelled]
    return [...switchedOff(tx, this.#tool), ...overLimits(tx, this.meters, this.call.args)]
  }

  /** It writes nothing. Denial comes before asking. */
  decide(tx: Transaction, signal?: AbortSignal): Decision {
    const { flow, args, asks, notes } = this.call
    const { rejected } = stateOf(tx, this.memory.state)
    const wasRejected = rejected.length > 0 && rejected.includes(this.fingerprint)
    const obstacles = wasRejected ? [because.alreadyRejected] : this.obstacles(tx, signal)
    if (obstacles.length > 0) return { decision: 'deny', reasons: obstacles, args }
    const known = this.known(tx)
    const risk = weighRisk(flow, { untrusted: known.untrusted, known })
    if (risk.decision === 'ask') return { decision: 'ask', reasons: [...risk.reasons, ...asks, ...notes], args }
    if (asks.length > 0) return { decision: 'ask', reasons: [...asks, ...notes], args }
    return { decision: risk.decision, reasons: [...risk.reasons, ...notes], args }
  }
}
