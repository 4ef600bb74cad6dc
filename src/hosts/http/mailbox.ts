// Lets a server hand a request to another that shares its store, and wait for the response. Stores cannot call back, so both poll.
import { setTimeout as sleep } from 'node:timers/promises'
import type { Ledger } from '../../door/ledger.ts'
import type { Sealed } from '../../store/seal.ts'
import { type Key, valuesOf } from '../../store/transaction.ts'

type LetterKey<Message> = Key<{ readonly id: string; readonly sealed: Sealed<Message> }>

const POLL_MS = 50
/** A server that has not fetched a request in this time is taken to be gone. */
const FETCH_MS = 5000
/** Long enough for guards that each take their full minute. */
const RESPONSE_MS = 300_000

const letterKey = <Message>(server: string, id = ''): LetterKey<Message> => `mail:${server}:${id}`
const responseKey = <Result>(id: string): Key<Sealed<{ told?: Result | undefined }>> => `mail-response:${id}`

export class Mailbox<Message, Result> {
  /** This server's address. */
  readonly address = crypto.randomUUID()
  readonly #ledger: () => Ledger
  readonly #respond: (message: Message) => Promise<Result | undefined>
  readonly #stopping: AbortSignal
  #expected = 0
  #isPolling = false

  constructor(ledger: () => Ledger, respond: (message: Message) => Promise<Result | undefined>, stopping: AbortSignal) {
    this.#ledger = ledger
    this.#respond = respond
    this.#stopping = stopping
  }

  /** Starts polling for requests. Call the function that it gives, once, when none is expected any more. */
  expect(): () => void {
    this.#expected++
    if (!this.#isPolling) void this.#poll()
    return () => void this.#expected--
  }

  /** Gives nothing if that server is gone, or had nothing to say. */
  async send(server: string, message: Message): Promise<Result | undefined> {
    const id = crypto.randomUUID()
    const [letter, response] = [letterKey<Message>(server, id), responseKey<Result>(id)]
    await this.#ledger().update([letter], (tx) =>
      tx.set(letter, { id, sealed: tx.seal(letter, message) }, tx.now + RESPONSE_MS),
    )
    const sentAt = performance.now()
    for (;;) {
      await sleep(POLL_MS)
      const waited = performance.now() - sentAt
      const ended = await this.#ledger().update([letter, response], (tx) => {
        const sealed = tx.get(response)
        if (!sealed && waited < (tx.has(letter) ? FETCH_MS : RESPONSE_MS)) return undefined
        for (const key of [letter, response]) tx.delete(key)
        return sealed ? tx.unseal(response, sealed) : {}
      })
      if (ended) return ended.told
    }
  }

  /** It never rejects. While the store is down, no other server can send a request either. */
  async #poll(): Promise<void> {
    this.#isPolling = true
    for (;;) {
      await sleep(POLL_MS, undefined, { ref: false })
      if (this.#expected === 0 || this.#stopping.aborted) break
      const letters = await this.#letters().catch(() => [])
      for (const { id } of letters) this.#deliver(id).catch(() => {})
    }
    this.#isPolling = false
  }

  async #letters(): Promise<{ readonly id: string }[]> {
    return valuesOf(this.#ledger().store, letterKey<Message>(this.address))
  }

  async #deliver(id: string): Promise<void> {
    const [letter, response] = [letterKey<Message>(this.address, id), responseKey<Result>(id)]
    const message = await this.#ledger().update([letter], (tx) => {
      const row = tx.get(letter)
      tx.delete(letter)
      return row && tx.unseal(letter, row.sealed)
    })
    if (message === undefined) return
    const told = await this.#respond(message)
    await this.#ledger().update([response], (tx) => tx.set(response, tx.seal(response, { told }), tx.now + RESPONSE_MS))
  }
}
