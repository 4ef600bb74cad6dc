// What a conversation knows, as rows in the store. Each is found by a keyed hash, and what holds text is encrypted.
import { digest } from '../../base/digest.ts'
import { admits, type Fact, type Knowledge, type Said, type Sighting } from '../../policy/flow/index.ts'
import type { Policy } from '../../policy/index.ts'
import type { Sealed } from '../../store/seal.ts'
import type { Store } from '../../store/store.ts'
import type { Key, Transaction } from '../../store/transaction.ts'
import type { Core } from '../core.ts'
import { nameOf } from '../names.ts'
import { type Exposure, type State, stateKey, stateOf, UNSEEN } from '../state.ts'
import type { Who } from '../types.ts'

/** A message, and a hash by which it is known if it is sent again. */
export type Heard = Said & { readonly hash: string }

/** `batch` is the model message whose call returned it. */
export type Seen = Sighting & { readonly batch?: string | undefined }

export interface FactRow extends Omit<Fact, 'seen' | 'grounds'> {
  /** Without it, a decision has no need to decrypt `seen`. */
  readonly admits?: boolean
  readonly seen?: Sealed<Seen[]>
}

/** The words that were last decrypted, which would otherwise cost more than the rest of a decision. */
const OPENED = new WeakMap<Store, Map<string, { sealed: string; said: readonly Heard[] }>>()
const MOST_OPENED = 200
const SEVERAL = 'several'

/** A row that has expired counts as gone, even before the store has removed it. */
export const factRow = (tx: Transaction, key: Key<FactRow>): FactRow | undefined =>
  tx.isDue(key) ? undefined : tx.get(key)

/** What was known of a value before the results of `batch`. Its sightings are decrypted only if they are needed. */
function factIn(tx: Transaction, key: Key<FactRow>, batch: string | undefined): Fact | undefined {
  const row = factRow(tx, key)
  if (!row) return undefined
  const seen = (): Seen[] =>
    (row.seen ? tx.unseal(key, row.seen) : []).filter((one) => batch === undefined || one.batch !== batch)
  return { approved: row.approved, refused: row.refused, grounds: row.admits ? seen().filter(admits) : [], seen }
}

/** The names of one conversation's rows. */
export class Memory {
  readonly state: Key<State>
  readonly words: Key<Sealed<Heard[]>>
  readonly policy: Policy
  readonly user: string
  /** Who has taken part under this conversation's id: the name of one user's rows, or `SEVERAL`. */
  readonly #members: Key<string>
  readonly #who: string
  readonly #store: Store
  readonly #blind: boolean
  readonly #hashes = new Map<string, string>()

  constructor({ ledger: { store }, policy }: Pick<Core, 'ledger' | 'policy'>, who: Who) {
    this.state = stateKey(who)
    this.#who = this.state.slice(this.state.indexOf(':') + 1)
    this.words = `words:${this.#who}`
    this.policy = policy
    this.user = who.user
    this.#members = `members:${nameOf(who.conversation)}`
    this.#store = store
    this.#blind = who.untrusted === true
  }

  /** One transaction that needs no other rows. */
  static update(core: Core, who: Who, work: (tx: Transaction, memory: Memory) => void): Promise<void> {
    const memory = new Memory(core, who)
    return core.ledger.update(memory.keys, (tx) => work(tx, memory))
  }

  /** Every transaction that reads this memory names these. */
  get keys(): string[] {
    return [this.state, this.words, this.#members]
  }

  hash(text: string): string {
    // A third of an HMAC's cost. Cut to 96 bits, a hash with the secret in front cannot be extended.
    const hash = this.#hashes.get(text) ?? digest(`${this.#store.secret()}${this.#who}${text}`).slice(0, 24)
    this.#hashes.set(text, hash)
    return hash
  }

  fact(subject: string): Key<FactRow> {
    return `fact:${this.hash(subject)}`
  }

  /** Holds the hash of the first record that bore this name. */
  name(kind: string, name: string): Key<string> {
    return `name:${this.hash(`${kind}=${name.toLowerCase()}`)}`
  }

  /** When a row that is written now expires. */
  due(tx: Transaction): number {
    return tx.now + this.policy.redact.expire
  }

  /** The state never expires. So if the words are there without it, it was lost, and the worst is assumed. */
  stateIn(tx: Transaction): State {
    const state = stateOf(tx, this.state)
    if (!tx.has(this.state) && tx.has(this.words)) return { ...state, ...UNSEEN, spent: Number.MAX_VALUE }
    // The model has read what another user said and was shown, and none of that is labelled here.
    const shared = (tx.get(this.#members) ?? this.#who) !== this.#who
    return this.#blind || shared ? { ...state, ...UNSEEN, before: undefined } : state
  }

  change(tx: Transaction, change: Partial<State>): void {
    tx.set(this.state, { ...this.stateIn(tx), ...change })
    const members = tx.get(this.#members)
    if (members !== this.#who && members !== SEVERAL) tx.set(this.#members, members ? SEVERAL : this.#who)
  }

  saidIn(tx: Transaction): readonly Heard[] {
    const sealed = tx.get(this.words)
    if (!sealed || tx.isDue(this.words)) return []
    const opened = OPENED.get(this.#store) ?? new Map()
    const last = opened.get(this.words)
    if (last?.sealed === sealed) return last.said
    if (opened.size >= MOST_OPENED) opened.clear()
    const said = tx.unseal(this.words, sealed)
    OPENED.set(this.#store, opened.set(this.words, { sealed, said }))
    return said
  }

  keep(tx: Transaction, said: Heard[]): void {
    tx.set(this.words, tx.seal(this.words, said), this.due(tx))
  }

  /** What the model knew when it wrote the calls of `batch`: none of their results. `keys` are the rows fetched. */
  knowledge(tx: Transaction, keys: ReadonlySet<string>, batch: string | undefined): Knowledge & Exposure {
    return new Known(this, tx, keys, batch)
  }
}

/** A class, because an object with a getter of its own costs more to collect than a decision takes. */
class Known implements Knowledge, Exposure {
  readonly untrusted: boolean
  readonly readers: Exposure['readers']
  readonly user: string
  readonly granted: readonly string[]
  readonly budget: number
  readonly #memory: Memory
  readonly #tx: Transaction
  readonly #keys: ReadonlySet<string>
  readonly #batch: string | undefined
  readonly #shared: State['shared']
  readonly #facts = new Map<string, Fact | undefined>()
  #said: readonly Heard[] | undefined

  constructor(memory: Memory, tx: Transaction, keys: ReadonlySet<string>, batch: string | undefined) {
    const state = memory.stateIn(tx)
    const exposure = batch !== undefined && state.before?.batch === batch ? state.before : state
    this.untrusted = exposure.untrusted
    this.readers = exposure.readers
    this.user = memory.user
    this.granted = state.granted
    this.budget = memory.policy.budget - state.spent
    this.#memory = memory
    this.#tx = tx
    this.#keys = keys
    this.#batch = batch
    this.#shared = state.shared
  }

  get said(): readonly Heard[] {
    this.#said ??= this.#memory.saidIn(this.#tx)
    return this.#said
  }

  fact(subject: string): Fact | undefined {
    const key = this.#memory.fact(subject)
    if (this.#keys.has(key) && !this.#facts.has(key)) this.#facts.set(key, factIn(this.#tx, key, this.#batch))
    return this.#facts.get(key)
  }

  reads(party: string): boolean {
    return this.readers === 'anyone' || this.readers.includes(this.#memory.hash(party))
  }

  isShared(kind: string, name: string): boolean {
    return this.#shared === 'any' || this.#shared.includes(this.#memory.name(kind, name))
  }
}
