// Keeps the value behind each placeholder, encrypted, in the store.
import type { Sealed } from '../../store/seal.ts'
import type { Key, Transaction } from '../../store/transaction.ts'
import type { Ledger } from '../ledger.ts'
import { nameOfWho } from '../names.ts'
import type { Who } from '../types.ts'
import type { Entry } from './known.ts'
import { aroundPlaceholders, placeholderFor } from './placeholder.ts'

interface Row {
  readonly check: string
  /** Gone once two values have shared the tag: restoring either could be wrong. */
  readonly value?: Sealed<string>
  readonly until: number
}

/** Use renews a row only once this share of its life has passed, so that a long history is not rewritten at each call. */
const RENEW_AFTER = 0.1
const CLASH = ''

/** One conversation's placeholders, for the length of one job. A name is given at once, and stands once it is saved. */
export class Vault {
  readonly #ledger: Ledger
  readonly #who: string
  readonly #life: number
  readonly #values = new Map<string, string>()
  readonly #named = new Map<string, string>()
  /** The check of each placeholder that was given out. */
  readonly #unsaved = new Map<string, string>()

  constructor(ledger: Ledger, who: Who, life: number) {
    this.#ledger = ledger
    this.#who = nameOfWho(who)
    this.#life = life
  }

  /** What was named or loaded so far. */
  get entries(): Entry[] {
    return [...this.#values]
  }

  get(placeholder: string): string | undefined {
    return this.#values.get(placeholder)
  }

  /** The placeholder for a value. A placeholder that a detector took for a value stays what it is. */
  readonly name = (type: string, value: string): string =>
    aroundPlaceholders(value, (part) => (part === value || /[\p{L}\p{N}]/u.test(part) ? this.#name(type, part) : part))

  #name(type: string, value: string): string {
    const known = this.#named.get(`${type} ${value}`)
    if (known) return known
    const { placeholder, check } = placeholderFor(type, this.#who + value, this.#ledger.store.secret())
    this.#named.set(`${type} ${value}`, placeholder)
    const clash = this.#unsaved.has(placeholder) || (this.#values.get(placeholder) ?? value) !== value
    this.#unsaved.set(placeholder, clash ? CLASH : check)
    this.#values.set(placeholder, value)
    return placeholder
  }

  #key(placeholder: string): Key<Row> {
    return `vault:${this.#who}:${placeholder}`
  }

  #keep(tx: Transaction, key: Key<Row>, row: Omit<Row, 'until'>): void {
    const until = tx.now + this.#life
    tx.set(key, { ...row, until }, until)
  }

  #read(tx: Transaction, key: Key<Row>): Row | undefined {
    const row = tx.get(key)
    if (!row || row.until <= tx.now) return undefined
    if (row.until < tx.now + this.#life * (1 - RENEW_AFTER)) this.#keep(tx, key, row)
    return row
  }

  /** Fetches the values behind placeholders. One that is unknown, expired or another conversation's stays unknown. */
  async load(placeholders: Iterable<string>): Promise<void> {
    const wanted = [...new Set(placeholders)].filter((placeholder) => !this.#values.has(placeholder))
    if (wanted.length === 0) return
    const found = await this.#ledger.update(
      wanted.map((placeholder) => this.#key(placeholder)),
      (tx) =>
        wanted.flatMap((placeholder): Entry[] => {
          const key = this.#key(placeholder)
          const sealed = this.#read(tx, key)?.value
          return sealed ? [[placeholder, tx.unseal(key, sealed)]] : []
        }),
    )
    for (const [placeholder, value] of found) this.#values.set(placeholder, value)
  }

  get unsaved(): boolean {
    return this.#unsaved.size > 0
  }

  /** Saves the new names, in one transaction with `work`. */
  async save(keys: readonly string[], work: (tx: Transaction) => void): Promise<void> {
    const fresh = [...this.#unsaved]
    const clashes = await this.#ledger.update([...keys, ...fresh.map(([name]) => this.#key(name))], (tx) => {
      work(tx)
      return fresh.filter(([placeholder, check]) => !this.#write(tx, placeholder, check))
    })
    for (const [placeholder] of fresh) this.#unsaved.delete(placeholder)
    for (const [placeholder] of clashes) this.#values.delete(placeholder)
  }

  /** Returns whether the placeholder stands for just this value. */
  #write(tx: Transaction, placeholder: string, check: string): boolean {
    const key = this.#key(placeholder)
    const row = this.#read(tx, key)
    const sound = check !== CLASH && (row?.check ?? check) === check
    if (!sound) this.#keep(tx, key, { check: CLASH })
    else if (!row) this.#keep(tx, key, { check, value: tx.seal(key, this.#values.get(placeholder) ?? '') })
    return sound
  }
}
