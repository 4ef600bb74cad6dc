// What a conversation knows, as rows in the store. Each is found by a keyed hash, and what holds text is encrypted.
import { digest } from '../../base/digest.ts'
import {
  type Fact,
  type FlowContext,
  isEvidence,
  type KeptAuthority,
  type Sighting,
  summariesOf,
  type ToolSummary,
} from '../../policy/flow/index.ts'
import type { Policy } from '../../policy/index.ts'
import type { Sealed } from '../../store/seal.ts'
import type { Store } from '../../store/store.ts'
import type { Key, Transaction } from '../../store/transaction.ts'
import type { Core } from '../core.ts'
import { nameOfConversation, nameOfWho } from '../names.ts'
import type { Parts } from '../parts.ts'
import { type ConversationState, type Exposure, stateKey, stateOf, UNTRUSTED_AND_PRIVATE } from '../state.ts'
import type { Who } from '../types.ts'

/** What is kept of one message of the user's. */
export interface StoredMessage {
  /** A hash of the message's text, by which it is recognised if it is sent again. */
  readonly hash: string
  /** Its first words, for approvers to read. No decision depends on them. */
  readonly start?: string
  /** How much of the conversation's limit on characters it takes. */
  readonly length: number
  readonly authority: KeptAuthority
}

/** Version 0.1.0 stored a parsed message, which only the request reader understands. */
interface OldMessage {
  readonly hash: string
  readonly text: string
}

/** `batch` is the model message whose call returned it. */
export type StoredSighting = Sighting & { readonly batch?: string | undefined }

export interface FactRow extends Omit<Fact, 'seen' | 'evidence'> {
  /** True if one of the sightings counts as evidence. Otherwise a decision need not decrypt `seen`. */
  readonly admits?: boolean
  readonly seen?: Sealed<StoredSighting[]>
}

/** The messages that were last decrypted. Decrypting them again would cost more than the rest of a decision. */
const DECRYPTED = new WeakMap<Store, Map<string, { sealed: string; messages: readonly StoredMessage[] }>>()
const MOST_DECRYPTED = 200
const SEVERAL = 'several'

/** A row that has expired counts as gone, even before the store has removed it. */
export const factRow = (tx: Transaction, key: Key<FactRow>): FactRow | undefined =>
  tx.isDue(key) ? undefined : tx.get(key)

/** What was known of a value before the results of `batch`. Its sightings are decrypted only if they are needed. */
function factIn(tx: Transaction, key: Key<FactRow>, batch: string | undefined): Fact | undefined {
  const row = factRow(tx, key)
  if (!row) return undefined
  const seen = (): StoredSighting[] =>
    (row.seen ? tx.unseal(key, row.seen) : []).filter((one) => batch === undefined || one.batch !== batch)
  return { approved: row.approved, refused: row.refused, evidence: row.admits ? seen().filter(isEvidence) : [], seen }
}

/** Reads and writes the rows that the flow rules keep for one user in one conversation. */
export class FlowState {
  readonly stateKey: Key<ConversationState>
  readonly policy: Policy
  readonly user: string
  readonly parts: Parts
  readonly #messagesKey: Key<Sealed<(StoredMessage | OldMessage)[]>>
  /** Who has taken part under this conversation's id: the name of one user's rows, or `SEVERAL`. */
  readonly #membersKey: Key<string>
  readonly #who: string
  readonly #store: Store
  readonly #alwaysUntrusted: boolean
  readonly #hashes = new Map<string, string>()

  constructor({ ledger: { store }, policy, parts }: Pick<Core, 'ledger' | 'policy' | 'parts'>, who: Who) {
    this.stateKey = stateKey(who)
    this.#who = nameOfWho(who)
    this.#messagesKey = `words:${this.#who}`
    this.policy = policy
    this.user = who.user
    this.parts = parts
    this.#membersKey = `members:${nameOfConversation(who.conversation)}`
    this.#store = store
    this.#alwaysUntrusted = who.untrusted === true
  }

  /** One transaction that needs no other rows. */
  static update(core: Core, who: Who, work: (tx: Transaction, flowState: FlowState) => void): Promise<void> {
    const flowState = new FlowState(core, who)
    return core.ledger.update(flowState.keys, (tx) => work(tx, flowState))
  }

  /** Every transaction that reads this state names these rows. */
  get keys(): string[] {
    return [this.stateKey, this.#messagesKey, this.#membersKey]
  }

  hash(text: string): string {
    // A third of an HMAC's cost. Cut to 96 bits, a hash with the secret in front cannot be extended.
    const hash = this.#hashes.get(text) ?? digest(`${this.#store.secret()}${this.#who}${text}`).slice(0, 24)
    this.#hashes.set(text, hash)
    return hash
  }

  factKey(subject: string): Key<FactRow> {
    return `fact:${this.hash(subject)}`
  }

  /** This row holds the hash of the first record that had this name. */
  nameKey(kind: string, name: string): Key<string> {
    return `name:${this.hash(`${kind}=${name.toLowerCase()}`)}`
  }

  /** Stands for every name of this kind. No record has an empty name. */
  everyNameKey(kind: string): Key<string> {
    return this.nameKey(kind, '')
  }

  /** When a row that is written now expires. */
  expiry(tx: Transaction): number {
    return tx.now + this.policy.redact.expire
  }

  /** The state never expires. So if the messages are there without it, it was lost, and the worst is assumed. */
  read(tx: Transaction): ConversationState {
    const state = stateOf(tx, this.stateKey)
    if (!tx.has(this.stateKey) && tx.has(this.#messagesKey))
      return { ...state, ...UNTRUSTED_AND_PRIVATE, spent: Number.MAX_VALUE }
    // The model has read what another user said and was shown, and none of that is labelled here.
    const shared = (tx.get(this.#membersKey) ?? this.#who) !== this.#who
    return this.#alwaysUntrusted || shared ? { ...state, ...UNTRUSTED_AND_PRIVATE, before: undefined } : state
  }

  change(tx: Transaction, change: Partial<ConversationState>): void {
    tx.set(this.stateKey, { ...this.read(tx), ...change })
    const members = tx.get(this.#membersKey)
    if (members !== this.#who && members !== SEVERAL) tx.set(this.#membersKey, members ? SEVERAL : this.#who)
  }

  /** The user's latest messages, oldest first. */
  messages(tx: Transaction): readonly StoredMessage[] {
    const key = this.#messagesKey
    const sealed = tx.get(key)
    if (!sealed || tx.isDue(key)) return []
    const cache = DECRYPTED.get(this.#store) ?? new Map()
    const last = cache.get(key)
    if (last?.sealed === sealed) return last.messages
    if (cache.size >= MOST_DECRYPTED) cache.clear()
    const messages = tx.unseal(key, sealed).map((one) => ('authority' in one ? one : this.#upgrade(one)))
    DECRYPTED.set(this.#store, cache.set(key, { sealed, messages }))
    return messages
  }

  #upgrade(old: OldMessage): StoredMessage {
    const authority = this.parts.upgradeMessage(old, summariesOf(this.policy))
    return { hash: old.hash, length: old.text.length, authority }
  }

  saveMessages(tx: Transaction, messages: StoredMessage[]): void {
    tx.set(this.#messagesKey, tx.seal(this.#messagesKey, messages), this.expiry(tx))
  }

  /** What the model knew when it wrote the calls of `batch`: none of their results. `keys` are the rows fetched. */
  context(tx: Transaction, keys: ReadonlySet<string>, batch: string | undefined): FlowContext & Exposure {
    return new StoredContext(this, tx, keys, batch)
  }
}

/** The flow rules' view of one transaction. It is a class, because an object with a getter of its own costs more to collect than a decision takes. */
class StoredContext implements FlowContext, Exposure {
  readonly untrusted: boolean
  readonly readers: Exposure['readers']
  readonly user: string
  readonly granted: readonly string[]
  readonly budget: number
  readonly #flowState: FlowState
  readonly #tx: Transaction
  readonly #keys: ReadonlySet<string>
  readonly #batch: string | undefined
  readonly #shared: ConversationState['shared']
  readonly #ruledOut: NonNullable<ConversationState['ruledOut']>
  readonly #facts = new Map<string, Fact | undefined>()
  #authorities: readonly KeptAuthority[] | undefined

  constructor(flowState: FlowState, tx: Transaction, keys: ReadonlySet<string>, batch: string | undefined) {
    const state = flowState.read(tx)
    const exposure = batch !== undefined && state.before?.batch === batch ? state.before : state
    this.untrusted = exposure.untrusted
    this.readers = exposure.readers
    this.user = flowState.user
    this.granted = state.granted
    this.budget = flowState.policy.budget - state.spent
    this.#flowState = flowState
    this.#tx = tx
    this.#keys = keys
    this.#batch = batch
    this.#shared = state.shared
    this.#ruledOut = state.ruledOut ?? []
  }

  get authorities(): readonly KeptAuthority[] {
    this.#authorities ??= this.#flowState.messages(this.#tx).map(({ authority }) => authority)
    return this.#authorities
  }

  fact(subject: string): Fact | undefined {
    const key = this.#flowState.factKey(subject)
    if (this.#keys.has(key) && !this.#facts.has(key)) this.#facts.set(key, factIn(this.#tx, key, this.#batch))
    return this.#facts.get(key)
  }

  wasRuledOut(text: string): boolean {
    const ruledOut = this.#ruledOut
    return ruledOut === 'any' || (ruledOut.length > 0 && ruledOut.includes(this.#flowState.hash(text)))
  }

  mayReadAll(party: string): boolean {
    return this.readers === 'anyone' || this.readers.includes(this.#flowState.hash(party))
  }

  onlyWrites(tool: Pick<ToolSummary, 'name' | 'does'>): boolean {
    return this.#flowState.parts.onlyWrites(tool)
  }

  isAmbiguous(kind: string, name: string): boolean {
    const keys = [this.#flowState.nameKey(kind, name), this.#flowState.everyNameKey(kind)]
    return this.#shared === 'any' || keys.some((key) => this.#shared.includes(key))
  }
}
