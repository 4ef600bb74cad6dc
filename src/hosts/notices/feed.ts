// Tells a chat system of each call that waits, and of each change until it ends. It reads the store, so it also
// sees what other processes ask and answer. Servers that share the store take turns, so a change is sent once.
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '../../base/error.ts'
import { coreOf, type Door } from '../../chat/door.ts'
import { type Waiting, waitingCalls } from '../../door/call/calls.ts'
import { type Sealed, unseal } from '../../store/seal.ts'
import { type Key, valuesOf } from '../../store/transaction.ts'
import { type CallNotice, noticeOf } from './notice.ts'

export interface FeedOptions<Receipt> {
  /** Names the receiver in the store. Feeds of one name share the work. */
  readonly name: string
  readonly door: () => Door
  /** The address of the API, ending in a slash. */
  readonly publicUrl: URL | undefined
  /**
   * Sends a notice. `receipt` is what it returned for this call the last time. It must end within ten seconds, and is
   * tried again if it throws.
   */
  readonly send: (notice: CallNotice, receipt: Receipt | undefined) => Promise<Receipt>
  readonly onError: (message: string) => void
}

/** One call's row. */
interface Delivery<Receipt> {
  readonly id: string
  /** The state of the call that was last sent. */
  readonly version?: string
  readonly sent?: Sealed<{ readonly notice: CallNotice; readonly receipt: Receipt }>
  /** Until then, a server is sending, or the next try is not due. */
  readonly busyUntil: number
  readonly failures: number
  readonly keepUntil: number
}

const POLL_MS = 500
/** An expiry or a try that falls due writes no record, so every so often the feed looks although the log is unchanged. */
const RECHECK_MS = 2000
/** After this long, another server takes over from one that stopped while it was sending. */
const LEASE_MS = 60_000
const FIRST_PAUSE_MS = 1000
const LONGEST_PAUSE_MS = 300_000
/** How long after a call's expiry its outcome is still sent. */
const KEEP_MS = 86_400_000
const OPEN: readonly CallNotice['status'][] = ['waiting', 'approved', 'running']

const versionOf = ({ revision = 0, signatures = [], approvers = [], approved }: Waiting): string =>
  [revision, signatures.length, approvers.length, Boolean(approved)].join()

export class CallFeed<Receipt> {
  readonly #options: FeedOptions<Receipt>
  readonly #stopping = new AbortController()
  readonly #running: Promise<void>

  constructor(options: FeedOptions<Receipt>) {
    this.#options = options
    this.#running = this.#run()
  }

  /** Lets a message that is under way finish. What is left is sent by another server, or after the next start. */
  close(): Promise<void> {
    this.#stopping.abort()
    return this.#running
  }

  #key(id = ''): Key<Delivery<Receipt>> {
    return `notice:${this.#options.name}:${id}`
  }

  async #run(): Promise<void> {
    const { signal } = this.#stopping
    let seen = { head: '', at: 0 }
    let lastProblem: string | undefined
    while (await sleep(POLL_MS, true, { signal, ref: false }).catch(() => false)) {
      try {
        const head = await this.#options.door().audit.head()
        if (head === seen.head && performance.now() - seen.at < RECHECK_MS) continue
        seen = { head, at: performance.now() }
        if (await this.#sendChanges()) lastProblem = undefined
      } catch (error) {
        // An outage is reported once, and not at every try.
        if (messageOf(error) !== lastProblem) this.#options.onError(messageOf(error))
        lastProblem = messageOf(error)
      }
    }
  }

  /** Gives whether anything was sent. It stops at the first failure, so a receiver that is down is not flooded. */
  async #sendChanges(): Promise<boolean> {
    const { store } = coreOf(this.#options.door()).ledger
    const rows = new Map((await valuesOf(store, this.#key())).map((row) => [row.id, row]))
    const oldestFirst = (await waitingCalls(store)).sort((a, b) => a.askedAt - b.askedAt)
    const calls = new Map(oldestFirst.map((waiting) => [waiting.ticket.call, waiting]))
    let hasSent = false
    for (const id of new Set([...rows.keys(), ...calls.keys()])) {
      const [row, waiting] = [rows.get(id), calls.get(id)]
      if (this.#stopping.signal.aborted) break
      if (row ? row.busyUntil > store.now() : waiting?.approved) continue
      // Asking for the status of a waiting call runs its lookups, so its version is read from the row.
      const version = waiting ? versionOf(waiting) : (await this.#options.door().callStatus(id))?.status
      if (version === undefined || version !== row?.version) hasSent = (await this.#send(id, row, waiting)) || hasSent
    }
    return hasSent
  }

  /** Gives the row, unless another server is sending or has sent something since `seen` was read. */
  #claim(id: string, seen: Delivery<Receipt> | undefined, expiresAt = 0): Promise<Delivery<Receipt> | undefined> {
    const key = this.#key(id)
    return coreOf(this.#options.door()).ledger.update([key], (tx) => {
      const stored = tx.get(key)
      if (stored?.version !== seen?.version || (stored && stored.busyUntil > tx.now)) return undefined
      const row = stored ?? { id, busyUntil: 0, failures: 0, keepUntil: expiresAt + KEEP_MS }
      tx.set(key, { ...row, busyUntil: tx.now + LEASE_MS }, row.keepUntil)
      return row
    })
  }

  async #send(id: string, seen: Delivery<Receipt> | undefined, waiting: Waiting | undefined): Promise<boolean> {
    const row = await this.#claim(id, seen, waiting?.expiresAt)
    if (!row) return false
    const { door, publicUrl, send } = this.#options
    const core = coreOf(door())
    const key = this.#key(id)
    const forget = (): Promise<void> => core.ledger.update([key], (tx) => tx.delete(key))
    try {
      const earlier = row.sent && unseal(core.ledger.store, key, row.sent)
      const call = await door().callStatus(id)
      const source = waiting ?? earlier?.notice
      // A call that was answered before its first message needs none.
      if (!call || !source || (!earlier && call.status !== 'waiting')) return await forget().then(() => false)
      const notice = { ...noticeOf(core, call, source), link: publicUrl && `${publicUrl}console/#id=${id}` }
      const receipt = await send(notice, earlier?.receipt)
      if (!OPEN.includes(call.status)) return await forget().then(() => true)
      const version = waiting && call.approval ? versionOf(waiting) : call.status
      await core.ledger.update([key], (tx) => {
        const sent = tx.seal(key, { notice, receipt })
        tx.set(key, { ...row, version, sent, busyUntil: 0, failures: 0 }, row.keepUntil)
      })
      return true
    } catch (error) {
      const pause = Math.min(FIRST_PAUSE_MS * 2 ** row.failures, LONGEST_PAUSE_MS)
      await core.ledger.update([key], (tx) =>
        tx.set(key, { ...row, busyUntil: tx.now + pause, failures: row.failures + 1 }, row.keepUntil),
      )
      throw error
    }
  }
}
