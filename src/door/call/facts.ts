// Reads from the store all that a decision depends on, so that the decision itself can be a pure function.
import { memoized } from '../../base/lazy.ts'
import { allFactKeys, approvalFactKeys } from '../../policy/flow/index.ts'
import { userData } from '../../policy/rules/apply.ts'
import type { RuleData } from '../../policy/rules/types.ts'
import type { Transaction } from '../../store/transaction.ts'
import type { Core } from '../core.ts'
import { FlowState } from '../flow/flow-state.ts'
import { fingerprintOf, stateOf } from '../state.ts'
import { switchedOff, switchKeysOf } from '../switches.ts'
import type { Who } from '../types.ts'
import type { Ticket } from './calls.ts'
import type { Passed } from './check.ts'
import type { StoredFacts } from './decide.ts'
import { History } from './history.ts'
import { type Meter, metersOf, overLimits } from './limits.ts'
import { Lookups } from './lookups.ts'

/** The rows that bear on one call. A transaction must name its rows before it starts, and `keys` lists them. */
export class CallRows {
  readonly call: Passed
  readonly flowState: FlowState
  readonly meters: readonly Meter[]
  readonly history: History
  readonly lookups: Lookups
  readonly #keys: readonly string[]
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
    this.flowState = new FlowState(core, who)
    this.meters = metersOf(core.policy, who, call.tool.entry)
    this.#facts = new Set(allFactKeys(call.flow).map((subject) => this.flowState.factKey(subject)))
    this.history = new History(this.flowState, core.policy)
    this.lookups = new Lookups(core, { ...who, profile: call.profile }, call.tool.entry.timeout)
    const { rules } = call.tool.entry
    this.#keys = [
      ...(rules ? this.history.keys(rules.reads) : []),
      ...this.history.callKeys(this.#tool),
      ...this.flowState.keys,
      ...switchKeysOf(this.#tool),
      ...this.meters.map(({ key }) => key),
      ...this.#facts,
    ]
  }

  get keys(): string[] {
    return [...this.#keys, ...this.lookups.keys]
  }

  /** The same for every call with this tool and these arguments, whatever its id. */
  get fingerprint(): string {
    this.#fingerprint ??= fingerprintOf(this.#core.ledger.store, this.#tool, this.call.args)
    return this.#fingerprint
  }

  /** The rows of the call's destinations and objects, where a person's answer is noted. */
  get choices(): string[] {
    return approvalFactKeys(this.call.flow).map((choice) => this.flowState.factKey(choice))
  }

  /** A row is decrypted when a rule first reads it. */
  #ruleData(tx: Transaction): RuleData {
    const { args, profile = {} } = this.call
    return {
      args,
      ...userData(this.flowState.user, profile),
      now: tx.now,
      seen: memoized((kind) => this.history.seen(tx, kind)),
      calls: memoized((tool) => this.history.calls(tx, tool)),
      lookup: (kind, id) => this.lookups.get(kind, id),
    }
  }

  /** It writes nothing. */
  read(tx: Transaction): StoredFacts {
    const { rejected } = stateOf(tx, this.flowState.stateKey)
    return {
      rejectedEarlier: rejected.length > 0 && rejected.includes(this.fingerprint),
      switchedOff: switchedOff(tx, this.#tool),
      overLimits: overLimits(tx, this.meters, this.call.args),
      ruleData: this.call.tool.entry.rules && !this.call.refusals ? this.#ruleData(tx) : undefined,
      known: this.flowState.context(tx, this.#facts, this.#batch),
    }
  }
}
