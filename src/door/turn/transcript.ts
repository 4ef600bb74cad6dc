// A conversation's past turns: masked, sealed and bounded. One turn at a time holds it, in whichever process.
import type { Message, ModelCall } from '../../models/types.ts'
import type { Match, Open } from '../../route/index.ts'
import type { Sealed } from '../../store/seal.ts'
import type { Key, Transaction } from '../../store/transaction.ts'
import { newId } from '../ask/calls.ts'
import { Memory } from '../flow/memory.ts'
import type { Vault } from '../mask/vault.ts'
import { nameOfWho } from '../names.ts'
import type { Rules } from '../rules.ts'
import { NEW_TURN } from '../state.ts'
import type { Who } from '../types.ts'

/** One turn. Every call in it has its result, so any run of whole entries is a valid history. */
export interface Entry {
  readonly id: string
  readonly language: string
  messages: Message[]
  /** The ids of the calls that ran. No two calls of a transcript share one. */
  readonly ran: string[]
}

/** A call that waits for a person. */
export interface Paused {
  readonly approval: string
  readonly entry: string
  readonly call: ModelCall
  /** Set if plain code is to answer, rather than the model. */
  readonly match?: Match | undefined
}

interface Kept {
  entries: Entry[]
  paused: Paused[]
  /** The router's last question. */
  open?: Open | undefined
}

interface Hold {
  readonly by: string
  readonly until: number
  readonly stopped?: true
}

const MOST_ENTRIES = 50
/** In characters. The latest turn is kept whatever its size. */
const ROOM = 100_000
const MOST_PAUSED = 100
/** A hold outlives a process that died by this long. */
const HOLD_MS = 15_000
const RENEW_MS = 1000
const POLL_MS = 50

const holdKey = (who: Who): Key<Hold> => `turn:${nameOfWho(who)}`
const keptKey = (who: Who): Key<Sealed<Kept>> => `transcript:${nameOfWho(who)}`

export const callsOf = ({ messages }: Entry): ModelCall[] =>
  messages.flatMap((message) => (message.role === 'assistant' && message.calls) || [])

function bounded({ entries, paused, open }: Kept): Kept {
  const recent: Entry[] = []
  let room = ROOM
  for (const entry of entries.filter(({ messages }) => messages.length > 0).toReversed()) {
    room -= JSON.stringify(entry).length
    if (recent.length === MOST_ENTRIES || (room < 0 && recent.length > 0)) break
    recent.unshift(entry)
  }
  return { entries: recent, paused: paused.slice(-MOST_PAUSED), open }
}

/** Tells a turn in another process to stop. It also starts a turn, so that no "stop" counts as a repeat. */
export function signalStop(rules: Rules, who: Who): Promise<void> {
  const memory = new Memory(rules, who)
  return rules.ledger.update([holdKey(who), ...memory.keys], (tx) => {
    const hold = tx.get(holdKey(who))
    if (hold) tx.set(holdKey(who), { ...hold, stopped: true }, hold.until)
    memory.change(tx, { recent: [] })
  })
}

export class Transcript {
  kept: Kept = { entries: [], paused: [] }
  readonly vault: Vault
  readonly #rules: Rules
  readonly #who: Who
  readonly #id = crypto.randomUUID()
  #renewing: ReturnType<typeof setInterval> | undefined

  constructor(rules: Rules, who: Who) {
    this.#rules = rules
    this.#who = who
    this.vault = rules.masker.vault(who)
  }

  /** Waits for the conversation and reads it. Returns false if `controller` aborted first, and aborts it on a stop. */
  async open(controller: AbortController, newTurn: boolean): Promise<boolean> {
    const { ledger } = this.#rules
    const [hold, key, memory] = [holdKey(this.#who), keptKey(this.#who), new Memory(this.#rules, this.#who)]
    const take = (tx: Transaction): Kept | undefined => {
      if ((tx.get(hold)?.until ?? 0) > tx.now) return undefined
      this.#hold(tx)
      if (newTurn) memory.change(tx, NEW_TURN)
      const sealed = tx.get(key)
      return sealed && !tx.isDue(key) ? tx.unseal(key, sealed) : this.kept
    }
    while (!controller.signal.aborted) {
      const kept = await ledger.update([hold, key, ...memory.keys], take)
      if (kept) {
        this.kept = kept
        this.#renewing = setInterval(() => this.#renew().then((held) => held || controller.abort()), RENEW_MS)
        return true
      }
      await new Promise((resolve) => setTimeout(resolve, POLL_MS))
    }
    return false
  }

  /** Gives a new id to each call whose own is taken, so that no result is put down to another call. */
  distinct(calls: readonly ModelCall[]): ModelCall[] {
    const { entries, paused } = this.kept
    const taken = new Set([...entries.flatMap(callsOf), ...paused.map(({ call }) => call)].map(({ id }) => id))
    return calls.map((call) => {
      const id = taken.has(call.id) ? newId() : call.id
      taken.add(id)
      return { ...call, id }
    })
  }

  /** Saves it and, if `last`, lets the next turn in. */
  async save(last: boolean): Promise<void> {
    if (last) clearInterval(this.#renewing)
    const { redact, approvals } = this.#rules.policy
    const [hold, key, kept] = [holdKey(this.#who), keptKey(this.#who), bounded(this.kept)]
    const life = Math.max(redact.expire, kept.paused.length > 0 ? approvals.expire : 0)
    await this.vault.save([hold, key], (tx) => {
      if (this.#isLost(tx.get(hold))) throw new Error('Another turn has taken the conversation over')
      tx.set(key, tx.seal(key, kept), tx.now + life)
      if (last) tx.delete(hold)
    })
  }

  #isLost(hold: Hold | undefined): boolean {
    return hold !== undefined && hold.by !== this.#id
  }

  #hold(tx: Transaction, stopped?: true): void {
    const until = tx.now + HOLD_MS
    tx.set(holdKey(this.#who), { by: this.#id, until, ...(stopped && { stopped }) }, until)
  }

  /** Whether the turn may go on. */
  #renew(): Promise<boolean> {
    const renew = (tx: Transaction): boolean => {
      const hold = tx.get(holdKey(this.#who))
      if (hold?.by === this.#id) this.#hold(tx, hold.stopped)
      return !this.#isLost(hold) && !hold?.stopped
    }
    return this.#rules.ledger.update([holdKey(this.#who)], renew).catch(() => false)
  }
}
