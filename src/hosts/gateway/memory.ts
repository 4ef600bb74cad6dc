// What the gateway remembers from one request to the next. It is all in the store, so any server can take any request.
import { setTimeout as sleep } from 'node:timers/promises'
import type { JsonObject } from '../../base/json.ts'
import type { Core } from '../../door/core.ts'
import { FlowState } from '../../door/flow/flow-state.ts'
import { nameOf, secretNameOf } from '../../door/names.ts'
import type { Sealed } from '../../store/seal.ts'
import type { Key, Transaction } from '../../store/transaction.ts'
import type { ClientHistory } from './client-history.ts'
import type { ClientIdentity } from './identity.ts'
import { keysOfReply, textsWithQuotes } from './quoted-replies.ts'
import { type CallBlock, type ReplyBlock, randomId } from './translator.ts'

/** A reply that is not finished. */
export interface DraftReply {
  /** What the client has been given. */
  readonly shown: readonly ReplyBlock[]
  /** The model's earlier tries, each with the denial that answered it. */
  readonly tries: readonly JsonObject[]
  /** The model's latest try, without its calls. */
  readonly latest: readonly ReplyBlock[]
}

/** A call that waits for a person, and the calls that followed it in the same reply. */
export interface HeldCalls {
  readonly approval: string
  readonly expiresAt: number
  readonly calls: readonly CallBlock[]
  /** The request that waits or waited for it. Absent if earlier calls of the reply were released first. */
  readonly retry?: (DraftReply & { readonly request: string }) | undefined
}

interface ConversationRow {
  readonly held: readonly HeldCalls[]
  /** By call id, what the model reads in place of the client's result. */
  readonly results: readonly (readonly [id: string, text: string])[]
  /** The call ids that have been used, if the provider counts them from zero. */
  readonly usedIds: readonly string[]
  /** The hashes of the texts that quote a reply which was written after untrusted text had been read. */
  readonly quotes?: readonly string[]
}

/** A row that links a reply, a call or a waiting request to its conversation. */
interface LinkRow {
  /** Absent if several conversations have come this way. */
  readonly conversation?: string | undefined
  /** The hash of the history with which it was first continued. */
  readonly next?: string
  /**
   * Set on a waiting request whose client has not left. The same request from an anonymous user is then someone
   * else's, and no retry.
   */
  readonly isTaken?: boolean
  /** The reply as the model must see it again, if that is not how the client saw it. */
  readonly forModel?: Sealed<JsonObject[]> | undefined
}

export interface FinishedReply {
  readonly hash: string
  /** All the text that the client is given. */
  readonly text: string
  readonly forModel: JsonObject[] | undefined
  readonly callIds: readonly string[]
  /** The approvals that no longer wait. */
  readonly settled: readonly HeldCalls[]
}

const EMPTY_ROW: ConversationRow = { held: [], results: [], usedIds: [] }
const MOST_RESULTS = 50
const MOST_IDS = 500
const MOST_QUOTES = 50
/** How long a server may take to note that a client has left. Its retry can arrive sooner. */
const LEAVING_MS = 500

/** Whether a call id looks random. Only such an id can tell one conversation from all others. */
const isRandomId = (id: string): boolean => /[a-z\d]{16}/i.test(id)

export class GatewayMemory {
  conversation = ''
  /** The conversation began with this request. */
  isNew = false
  /** The history is not one that the gateway has seen grow: it was edited, shortened or begun elsewhere. */
  isForeign = false
  /** The history for the model. */
  items: JsonObject[] = []
  state: ConversationRow = EMPTY_ROW
  readonly #core: Core
  readonly #identity: ClientIdentity
  readonly #history: ClientHistory

  constructor(core: Core, identity: ClientIdentity, history: ClientHistory) {
    this.#core = core
    this.#identity = identity
    this.#history = history
  }

  async load(): Promise<void> {
    const { replies, calls, requestHash } = this.#history
    const { ledger } = this.#core
    const ofReplies = replies.map(({ hash }) => this.#link(hash))
    const lastCall = [...calls.keys()].findLast(isRandomId)
    const ofCall = lastCall ? this.#link(lastCall) : undefined
    const ofRequest = this.#link(requestHash)
    const keys = [...ofReplies, ofRequest, ...(ofCall ? [ofCall] : [])]
    const find = (tx: Transaction): void => {
      const found = this.#identity.conversation ?? this.#retried(tx, ofRequest) ?? this.#follow(tx, ofReplies, ofCall)
      this.isNew = found === undefined
      this.conversation = found ?? randomId('gateway-')
      const rows = ofReplies.map((key) => (found && tx.get(key)?.conversation === found ? tx.get(key) : undefined))
      this.isForeign = replies.length > 0 && !rows.at(-1)
      this.items = this.#itemsForModel(
        rows.map((row, at) => row?.forModel && tx.unseal(ofReplies[at] as string, row.forModel)),
      )
    }
    // Following a history writes to the store only for an anonymous user, whose reply is then marked as continued.
    const mostlyReads = replies.length === 0 || !this.#isUnidentified()
    const isTaken = await ledger.update(keys, (tx) => this.#isTaken(tx, ofRequest) || find(tx), { mostlyReads })
    if (isTaken) await sleep(LEAVING_MS).then(() => ledger.update(keys, find))
    if (!this.isNew) this.state = await ledger.read([this.#key], (tx) => this.#read(tx))
  }

  /** Looks for a summary in a history that begins anew or was changed. Gives whether it holds one. */
  async findQuotes(): Promise<boolean> {
    const { replies, prompts, lastUserTexts } = this.#history
    // A changed history is untrusted already. There it matters only whose words the last message holds.
    const texts = replies.length === 0 ? prompts : this.isForeign ? lastUserTexts : []
    const found = await textsWithQuotes(this.#core, this.#identity.user, texts)
    const fresh = found.filter((text) => !this.isQuote(text)).map((text) => nameOf(text))
    if (fresh.length > 0)
      await this.#change([], ({ quotes = [] }) => ({ quotes: [...quotes, ...fresh].slice(-MOST_QUOTES) }))
    return found.length > 0
  }

  isQuote(text: string): boolean {
    return Boolean(this.state.quotes?.includes(nameOf(text)))
  }

  replaceResult(id: string, text: string): Promise<void> {
    return this.#change([], ({ results }) => ({ results: [...results, [id, text] as const].slice(-MOST_RESULTS) }))
  }

  hold(calls: HeldCalls): Promise<void> {
    const link = calls.retry && this.#link(calls.retry.request)
    return this.#change(link ? [link] : [], ({ held, usedIds }, tx) => {
      if (link) tx.set(link, { conversation: this.conversation, isTaken: this.#isUnidentified() }, calls.expiresAt)
      return {
        held: [...held.filter(({ approval }) => approval !== calls.approval), calls],
        usedIds: withIds(
          usedIds,
          calls.calls.map(({ id }) => id),
        ),
      }
    })
  }

  /** Call it when the client has left while its request waited. The next such request is then taken for its retry. */
  async awaitRetry({ expiresAt }: HeldCalls): Promise<void> {
    if (!this.#isUnidentified()) return
    const link = this.#link(this.#history.requestHash)
    await this.#core.ledger.update([link], (tx) => tx.set(link, { conversation: this.conversation }, expiresAt))
  }

  /** Call it before the client gets the end of the reply, because its next request may follow at once. */
  finish({ hash, text, forModel, callIds, settled }: FinishedReply): Promise<void> {
    const { conversation } = this
    const ofReply = this.#link(hash)
    const ofCalls = callIds.filter(isRandomId).map((id) => this.#link(id))
    const ofRequests = settled.flatMap(({ retry }) => (retry ? this.#link(retry.request) : []))
    const { user, isCodingAgent } = this.#identity
    const ofQuotes = keysOfReply(this.#core, user, text, this.#history.prompts)
    const flowState = new FlowState(this.#core, { user, conversation, untrusted: isCodingAgent })
    const keys = [ofReply, ...ofCalls, ...ofRequests, ...ofQuotes, ...flowState.keys]
    return this.#change(keys, ({ held, usedIds }, tx) => {
      if (flowState.read(tx).untrusted) for (const key of ofQuotes) tx.set(key, true, this.#expiry(tx))
      const other = tx.get(ofReply)
      // Two people who both say hello may get the same answer. Whoever goes on cannot be told from the other.
      const isShared =
        this.#isUnidentified() && ofCalls.length === 0 && other && !other.next && other.conversation !== conversation
      tx.set(
        ofReply,
        isShared ? {} : { conversation, forModel: forModel && tx.seal(ofReply, forModel) },
        this.#expiry(tx),
      )
      for (const key of ofCalls) tx.set(key, { conversation }, this.#expiry(tx))
      for (const key of ofRequests) tx.delete(key)
      if (settled.length === 0 && callIds.every(isRandomId)) return undefined
      return {
        held: held.filter(({ approval }) => !settled.some((one) => one.approval === approval)),
        usedIds: withIds(usedIds, callIds),
      }
    })
  }

  #isUnidentified(): boolean {
    return this.#identity.isAnonymous && !this.#identity.conversation
  }

  #isTaken(tx: Transaction, key: Key<LinkRow>): boolean {
    return Boolean(tx.get(key)?.isTaken) && !this.#identity.isRetry
  }

  /** The conversation in which this very request waits or waited for a person. */
  #retried(tx: Transaction, key: Key<LinkRow>): string | undefined {
    const row = tx.get(key)
    if (!row || this.#isTaken(tx, key)) return undefined
    if (this.#isUnidentified()) tx.set(key, { ...row, isTaken: true }, this.#expiry(tx))
    return row.conversation
  }

  /**
   * The conversation of the latest reply that is known, or of the last call if the history has lost its beginning.
   * If nothing names the user, only one history may continue a reply.
   */
  #follow(tx: Transaction, keys: readonly Key<LinkRow>[], ofCall: Key<LinkRow> | undefined): string | undefined {
    const at = keys.findLastIndex((key) => tx.has(key))
    const [key, reply] = [keys[at], this.#history.replies[at]]
    const row = key && tx.get(key)
    const byCall = ofCall && tx.get(ofCall)?.conversation
    if (!key || !reply || !row?.conversation) return byCall
    if (!this.#isUnidentified()) return byCall ?? row.conversation
    if (!row.next) tx.set(key, { ...row, next: reply.nextHash }, this.#expiry(tx))
    return (row.next ?? reply.nextHash) === reply.nextHash ? row.conversation : undefined
  }

  #itemsForModel(versions: readonly (JsonObject[] | undefined)[]): JsonObject[] {
    const { items, replies } = this.#history
    let copied = 0
    const parts = replies.flatMap(({ start, end }, at) => {
      const before = items.slice(copied, start)
      copied = end
      return [before, versions[at] ?? items.slice(start, end)]
    })
    return [...parts, items.slice(copied)].flat()
  }

  #link(name: string): Key<LinkRow> {
    const { user, conversation } = this.#identity
    return `gateway-link:${secretNameOf(this.#core.ledger.store, user, conversation, name)}`
  }

  get #key(): Key<Sealed<ConversationRow>> {
    return `gateway:${secretNameOf(this.#core.ledger.store, this.#identity.user, this.conversation)}`
  }

  #expiry(tx: Transaction): number {
    return tx.now + this.#core.policy.redact.expire
  }

  #read(tx: Transaction): ConversationRow {
    const key = this.#key
    const sealed = tx.get(key)
    const row = sealed ? tx.unseal(key, sealed) : EMPTY_ROW
    return { ...row, held: row.held.filter(({ expiresAt }) => expiresAt > tx.now) }
  }

  async #change(
    keys: readonly string[],
    change: (row: ConversationRow, tx: Transaction) => Partial<ConversationRow> | undefined,
  ): Promise<void> {
    const key = this.#key
    this.state = await this.#core.ledger.update([key, ...keys], (tx) => {
      const row = this.#read(tx)
      const changes = change(row, tx)
      if (changes) tx.set(key, tx.seal(key, { ...row, ...changes }), this.#expiry(tx))
      return { ...row, ...changes }
    })
  }
}

const withIds = (used: readonly string[], ids: readonly string[]): string[] =>
  [...new Set([...used, ...ids.filter((id) => !isRandomId(id))])].slice(-MOST_IDS)
