// A conversation's latest turns, stored masked and encrypted. A lock in the store lets one turn at a time use them, across processes.

import { sleep } from '../../base/deadline.ts'
import type { Json } from '../../base/json.ts'
import type { Message, ModelCall, Part } from '../../base/model.ts'
import { FlowState } from '../../door/flow/flow-state.ts'
import { typedText, type UserMessage } from '../../door/flow/user-message.ts'
import type { Vault } from '../../door/mask/vault.ts'
import { nameOfWho } from '../../door/names.ts'
import { NEW_TURN } from '../../door/state.ts'
import type { Outcome, Who } from '../../door/types.ts'
import { languageOf } from '../../lang/language.ts'
import { observes } from '../../policy/mode.ts'
import type { Match, Open } from '../../route/index.ts'
import type { Sealed } from '../../store/seal.ts'
import type { Key, Transaction } from '../../store/transaction.ts'
import type { FullCore } from '../full-core.ts'
import { newId } from '../generate/calls.ts'
import { Pins } from '../generate/pins.ts'

/** One turn. Every call in it has its result, so any run of whole entries is a valid history. */
export interface Entry {
  readonly id: string
  readonly language: string
  readonly messages: Message[]
  /** The ids of the calls that ran. No two calls of a transcript share one. */
  readonly ran: string[]
}

/** A call that waits for a person. */
export interface PausedCall {
  readonly approval: string
  readonly entry: string
  readonly call: ModelCall
  /** Set if a route is to answer, rather than the model. */
  readonly match?: Match | undefined
  /** The later calls of the same reply, which run after this one has run. */
  readonly rest?: readonly ModelCall[] | undefined
}

interface StoredTranscript {
  entries: Entry[]
  paused: PausedCall[]
  /** The router's last question. */
  open?: Open | undefined
}

interface Lock {
  readonly by: string
  readonly until: number
  readonly stopped?: true
}

const MAX_ENTRIES = 50
/** The latest turn is kept whatever its size. */
const MAX_CHARACTERS = 100_000
/** Dropping old turns changes the prompt's prefix, so several go at once and the next turns drop none. */
const SHARE_AFTER_TRIM = 0.8
const MAX_PAUSED = 100
/** If a process dies in a turn, its lock expires after this long. */
const LOCK_MS = 15_000
const RENEW_MS = 1000
const POLL_MS = 50

const lockKey = (who: Who): Key<Lock> => `turn:${nameOfWho(who)}`
const newEntry = (language: string): Entry => ({ id: newId(), language, messages: [], ran: [] })

/** The latest entries that fit in this share of the limits. */
function latest(entries: readonly Entry[], share: number): Entry[] {
  const recent: Entry[] = []
  let room = MAX_CHARACTERS * share
  for (const entry of entries.toReversed()) {
    room -= JSON.stringify(entry).length
    if (recent.length >= MAX_ENTRIES * share || (room < 0 && recent.length > 0)) break
    recent.unshift(entry)
  }
  return recent
}

function trimmed({ entries, paused, open }: StoredTranscript): StoredTranscript {
  const all = entries.filter(({ messages }) => messages.length > 0)
  const fits = latest(all, 1).length === all.length
  return { entries: fits ? all : latest(all, SHARE_AFTER_TRIM), paused: paused.slice(-MAX_PAUSED), open }
}

/** Tells a turn in another process to stop. It also forgets the recent calls, so that a second "stop" is not denied as a repeat. */
export function signalStop(core: FullCore, who: Who): Promise<void> {
  const [key, flowState] = [lockKey(who), new FlowState(core, who)]
  return core.ledger.update([key, ...flowState.keys], (tx) => {
    const lock = tx.get(key)
    if (lock) tx.set(key, { ...lock, stopped: true }, lock.until)
    flowState.change(tx, { recent: [] })
  })
}

export class Transcript {
  stored: StoredTranscript = { entries: [], paused: [] }
  /** The turn that is being written: the latest. */
  entry = newEntry('en')
  readonly vault: Vault
  readonly #core: FullCore
  readonly #who: Who
  readonly #key: Key<Sealed<StoredTranscript>>
  readonly #lockKey: Key<Lock>
  readonly #id = crypto.randomUUID()
  /** The user's message as it was given. The entry holds it masked and without its pictures. */
  #request: UserMessage | undefined
  #renewing: ReturnType<typeof setInterval> | undefined

  constructor(core: FullCore, who: Who) {
    this.#core = core
    this.#who = who
    this.#key = `transcript:${nameOfWho(who)}`
    this.#lockKey = lockKey(who)
    this.vault = core.masker.vault(who)
  }

  /**
   * Waits for the lock and reads the transcript. A `request` begins a new entry; without one, the latest goes on.
   * Returns false if `controller` aborted first, and aborts it later if the turn is told to stop.
   */
  async open(controller: AbortController, request: UserMessage | undefined): Promise<boolean> {
    const flowState = new FlowState(this.#core, this.#who)
    const take = (tx: Transaction): StoredTranscript | undefined => {
      if ((tx.get(this.#lockKey)?.until ?? 0) > tx.now) return undefined
      this.#lock(tx)
      if (request !== undefined) flowState.change(tx, NEW_TURN)
      const sealed = tx.get(this.#key)
      return sealed && !tx.isDue(this.#key) ? tx.unseal(this.#key, sealed) : this.stored
    }
    while (!controller.signal.aborted) {
      const stored = await this.#core.ledger.update([this.#lockKey, this.#key, ...flowState.keys], take)
      if (stored) {
        if (request !== undefined) stored.entries.push(newEntry(languageOf(typedText(request))))
        this.stored = stored
        this.entry = stored.entries.at(-1) ?? this.entry
        this.#request = request
        this.#renewing = setInterval(() => this.#renew().then((held) => held || controller.abort()), RENEW_MS)
        return true
      }
      await sleep(POLL_MS)
    }
    return false
  }

  /** The history for the next model call. */
  get messages(): Message[] {
    const [content, own] = [this.#request, this.entry.messages]
    const earlier = this.stored.entries.slice(0, -1).flatMap(({ messages }) => messages)
    return content === undefined ? [...earlier, ...own] : [...earlier, { role: 'user', content }, ...own.slice(1)]
  }

  /** Adds the user's message to the entry, once. Call it only after the input guard has let the message pass. */
  async addRequest(): Promise<void> {
    const request = this.#request
    if (this.entry.messages.length > 0 || request === undefined) return
    const masked = async (part: Part): Promise<Part> =>
      part.type === 'text' ? { ...part, text: await this.#mask(part.text) } : { type: 'text', text: '(a picture)' }
    const content = typeof request === 'string' ? await this.#mask(request) : await Promise.all(request.map(masked))
    // Later turns send the stored copy, which must reach the model just as the original did.
    const pins = new Pins(this.#core, this.#who, this.messages.slice(0, -1))
    const pinning = pins.addCopy({ role: 'user', content: request }, { role: 'user', content })
    await this.#core.ledger.update(pinning.keys, pinning.run)
    this.entry.messages.push({ role: 'user', content })
  }

  /** Adds an answer that the door wrote itself, unless the user's message was left out. */
  async addAnswer(text: string): Promise<void> {
    if (this.entry.messages.length > 0) this.entry.messages.push({ role: 'assistant', content: await this.#mask(text) })
  }

  /** Adds a call that is in no reply of the model, such as a route's, with its result. */
  async addCall({ tool, args }: Omit<ModelCall, 'id'>, outcome: Outcome, match: Match | undefined): Promise<void> {
    const call = { id: newId(), tool, args: await this.#mask(args) }
    this.entry.messages.push({ role: 'assistant', content: '', calls: [call] })
    this.addResult(call, outcome, match)
  }

  /** Adds a call's result. `rest` are the later calls of the same reply, which wait if this one does. */
  addResult(call: ModelCall, outcome: Outcome, match?: Match, rest?: readonly ModelCall[]): void {
    const { id: entry, ran } = this.entry
    this.#putResult(entry, call, outcome.forModel)
    if (outcome.status === 'ran') ran.push(call.id)
    if (outcome.status === 'pending')
      this.stored.paused.push({ approval: outcome.approval.id, entry, call, match, rest })
  }

  /** Says that a paused call will never run. Call it after `addRequest`. */
  addWithdrawal({ entry, call }: PausedCall, content: string): void {
    const before = this.stored.entries.slice(0, -1).findLast(({ messages }) => messages.length > 0)
    if (before?.id === entry) this.#putResult(entry, call, content)
    else {
      // The model may have read the call's notice in a later turn, so that stays and the call is repeated here.
      const again = { ...call, id: newId() }
      this.entry.messages.push({ role: 'assistant', content: '', calls: [again] })
      this.#putResult(this.entry.id, again, content)
    }
  }

  /** Writes a call's result into an entry, in the place of the notice that it had while it waited. */
  #putResult(entry: string, { id, tool }: ModelCall, content: string): void {
    const messages = this.stored.entries.find((one) => one.id === entry)?.messages ?? []
    const place = messages.findIndex((message) => message.role === 'tool' && message.id === id)
    messages[place < 0 ? messages.length : place] = { role: 'tool', id, tool, content }
  }

  /** Saves the transcript and releases the lock. */
  close(): Promise<void> {
    clearInterval(this.#renewing)
    return this.save(true)
  }

  async save(unlock = false): Promise<void> {
    const { redact, approvals } = this.#core.policy
    const stored = trimmed(this.stored)
    const life = Math.max(redact.expire, stored.paused.length > 0 ? approvals.expire : 0)
    await this.vault.save([this.#lockKey, this.#key], (tx) => {
      if (this.#isLost(tx.get(this.#lockKey))) throw new Error('Another turn has taken the conversation over')
      tx.set(this.#key, tx.seal(this.#key, stored), tx.now + life)
      if (unlock) tx.delete(this.#lockKey)
    })
  }

  async #mask<Value extends Json>(value: Value): Promise<Value> {
    // The model reads the transcript in later turns, so masking it would change the prompt.
    if (observes(this.#core.policy)) return value
    const [masked] = await this.#core.masker.mask<[Value]>([value], this.vault)
    return masked
  }

  #isLost(lock: Lock | undefined): boolean {
    return lock !== undefined && lock.by !== this.#id
  }

  #lock(tx: Transaction, stopped?: true): void {
    const until = tx.now + LOCK_MS
    tx.set(this.#lockKey, { by: this.#id, until, ...(stopped && { stopped }) }, until)
  }

  /** Extends the lock. Resolves to false if the lock was lost or the turn was told to stop. */
  #renew(): Promise<boolean> {
    const renew = (tx: Transaction): boolean => {
      const lock = tx.get(this.#lockKey)
      if (lock?.by === this.#id) this.#lock(tx, lock.stopped)
      return !this.#isLost(lock) && !lock?.stopped
    }
    return this.#core.ledger.update([this.#lockKey], renew).catch(() => false)
  }
}
