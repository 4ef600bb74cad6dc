// What the owner's rules read of a conversation: the records that its results held, and its earlier calls.
// Only kinds and tools that some rule names are stored, each in one encrypted row.
import type { Json, JsonObject } from '../../base/json.ts'
import { recordsById } from '../../policy/flow/index.ts'
import type { Policy } from '../../policy/index.ts'
import { fail } from '../../policy/rules/functions.ts'
import type { RuleSources, SeenRecords } from '../../policy/rules/types.ts'
import type { Sealed } from '../../store/seal.ts'
import type { Key, Transaction } from '../../store/transaction.ts'
import type { FlowState } from '../flow/flow-state.ts'
import type { NotKept } from '../state.ts'
import type { Ending, Ticket } from './calls.ts'
import { dataIn, reportsError } from './result-data.ts'

/** A record under its id with the tool that returned it, or a call under its name. */
type HistoryEntry = readonly [key: string, value: Json, tool?: string]

interface HistoryList {
  /** Oldest first. */
  readonly entries: readonly HistoryEntry[]
  /** Some entries were dropped. A rule that needs them all then denies, so a limit never lets more through. */
  readonly incomplete: boolean
}

const MOST_ENTRIES = 10_000
/** The limit on the length of one list as JSON. */
const MOST_CHARACTERS = 2_000_000
/** Larger parts of a call are left out, so that a few long mails do not push out the calls before them. */
const LARGEST_ARGUMENT = 4000
const LARGEST_RESULT = 20_000
/** Stored in place of an argument that was left out. */
const TOO_LARGE = '\0too large'

/** A list as this process wrote it. It counts only while the row still has the text `stored`, so other processes may write too. */
interface WrittenList {
  readonly stored: string
  readonly texts: Map<string, string>
  readonly incomplete: boolean
}

/** The lists that were written last, by their rows. Decrypting, parsing and measuring one again is most of the cost of adding to it. */
const WRITTEN = new WeakMap<Policy, Map<string, WrittenList>>()
const MOST_WRITTEN = 16

const entryText = (...entry: HistoryEntry): string => JSON.stringify(entry)
const sizeOf = (value: unknown): number => JSON.stringify(value).length

/** Replaces each part of a stored call that was too large to keep with a getter that fails the rule that reads it. */
function withThrowingGaps(call: JsonObject): JsonObject {
  const gap = { enumerable: true, get: () => fail('it reads a part of an earlier call that was too large to keep') }
  for (const [name, value] of Object.entries(call.args as JsonObject))
    if (value === TOO_LARGE) Object.defineProperty(call.args, name, gap)
  return 'result' in call ? call : Object.defineProperty(call, 'result', gap)
}

/** One conversation's history. */
export class History {
  readonly #flowState: FlowState
  readonly #policy: Policy

  constructor(flowState: FlowState, policy: Policy) {
    this.#flowState = flowState
    this.#policy = policy
  }

  /** The list expires, since it holds personal data. The mark does not, so a list that has expired is known to be lost. */
  #rows(name: string): [list: Key<Sealed<HistoryList>>, mark: Key<true>] {
    const hash = this.#flowState.hash(name)
    return [`history:${hash}`, `has-history:${hash}`]
  }

  keys({ seen, calls }: Pick<RuleSources, 'seen' | 'calls'>): string[] {
    return [...seen.map((kind) => `seen ${kind}`), ...calls.map((tool) => `calls ${tool}`)].flatMap((name) =>
      this.#rows(name),
    )
  }

  /** The rows that `addCall` writes. */
  callKeys(tool: string): string[] {
    return this.#policy.rulesRead.calls.includes(tool) ? this.#rows(`calls ${tool}`) : []
  }

  /** The rows that `addEnding` writes. */
  endingKeys(tool: string): string[] {
    const { kind = '' } = this.#policy.tool(tool)?.result ?? {}
    return [...this.callKeys(tool), ...(this.#policy.rulesRead.seen.includes(kind) ? this.#rows(`seen ${kind}`) : [])]
  }

  #read(tx: Transaction, name: string): HistoryList {
    const [list, mark] = this.#rows(name)
    const sealed = tx.isDue(list) ? undefined : tx.get(list)
    return sealed ? tx.unseal(list, sealed) : { entries: [], incomplete: tx.has(mark) }
  }

  /** A copy of the list with each entry as JSON. It is decrypted only if this process did not write it last. */
  #readAsText(tx: Transaction, name: string): Omit<WrittenList, 'stored'> {
    const [list] = this.#rows(name)
    const last = this.#written.get(list)
    if (last && !tx.isDue(list) && tx.hasText(list, last.stored)) return { ...last, texts: new Map(last.texts) }
    const { entries, incomplete } = this.#read(tx, name)
    return { texts: new Map(entries.map((entry) => [entry[0], JSON.stringify(entry)])), incomplete }
  }

  /** `change` gets the entries as JSON, by their keys. Past the limits, the oldest go. */
  #change(tx: Transaction, name: string, change: (texts: Map<string, string>) => void): void {
    const [list, mark] = this.#rows(name)
    let { texts, incomplete } = this.#readAsText(tx, name)
    change(texts)
    let characters = 0
    for (const text of texts.values()) characters += text.length
    for (const [key, text] of texts) {
      if (texts.size <= MOST_ENTRIES && characters <= MOST_CHARACTERS) break
      texts.delete(key)
      characters -= text.length
      incomplete = true
    }
    const json = `{"entries":[${[...texts.values()].join()}],"incomplete":${incomplete}}`
    const stored = tx.setSealed(list, json, tx.now + this.#policy.redact.expire)
    if (!tx.has(mark)) tx.set(mark, true)
    if (this.#written.size >= MOST_WRITTEN && !this.#written.has(list)) this.#written.clear()
    this.#written.set(list, { stored, texts, incomplete })
  }

  get #written(): Map<string, WrittenList> {
    const written = WRITTEN.get(this.#policy) ?? new Map()
    WRITTEN.set(this.#policy, written)
    return written
  }

  seen(tx: Transaction, kind: string): SeenRecords {
    const { entries, incomplete } = this.#read(tx, `seen ${kind}`)
    // Which fields are trusted is declared for each tool, so a record counts only while its tool still declares the kind.
    const current = entries.filter(([, , tool = '']) => this.#policy.tool(tool)?.result.kind === kind)
    const missed = this.#notKept(tx).results.some((tool) => this.#policy.tool(tool)?.result.kind === kind)
    return { records: new Map(current.map(([id, record]) => [id, record])), incomplete: incomplete || missed }
  }

  calls(tx: Transaction, tool: string): Json[] | undefined {
    const { entries, incomplete } = this.#read(tx, `calls ${tool}`)
    if (incomplete || this.#notKept(tx).calls.includes(tool)) return undefined
    return entries.map(([, call]) => withThrowingGaps(call as JsonObject))
  }

  #notKept(tx: Transaction): NotKept {
    return this.#flowState.read(tx).notKept ?? { calls: [], results: [] }
  }

  /**
   * Records that this tool's calls or results were not stored, so that a rule added later does not assume that it
   * never ran.
   */
  #noteNotKept(tx: Transaction, tool: string): void {
    const { rulesRead } = this.#policy
    const { calls, results } = this.#notKept(tx)
    const addsCall = !rulesRead.calls.includes(tool) && !calls.includes(tool)
    const addsResult = !rulesRead.seen.includes(this.#policy.tool(tool)?.result.kind ?? '') && !results.includes(tool)
    if (!addsCall && !addsResult) return
    const notKept = { calls: addsCall ? [...calls, tool] : calls, results: addsResult ? [...results, tool] : results }
    this.#flowState.change(tx, { notKept })
  }

  /** A call counts from its start, in the transaction that lets it start. So two at once cannot both pass a rule on their sum. */
  addCall(tx: Transaction, { call, tool }: Ticket, args: JsonObject): void {
    this.#noteNotKept(tx, tool)
    if (!this.#policy.rulesRead.calls.includes(tool)) return
    const kept = Object.fromEntries(
      Object.entries(args).map(([name, value]) => [name, sizeOf(value) <= LARGEST_ARGUMENT ? value : TOO_LARGE]),
    )
    this.#change(tx, `calls ${tool}`, (calls) =>
      calls.set(call, entryText(call, { args: kept, result: null, status: 'unknown' })),
    )
  }

  /** `reported` is `unknown` for a call that timed out, since it may yet have its effect. */
  addEnding(tx: Transaction, { call, tool }: Ticket, { result: returned = null }: Ending, reported: string): void {
    if (this.endingKeys(tool).length === 0) return
    const result = dataIn(returned)
    const status = reportsError(returned) ? 'failed' : reported
    const { rulesRead } = this.#policy
    if (rulesRead.calls.includes(tool))
      this.#change(tx, `calls ${tool}`, (calls) => {
        const started = calls.get(call)
        if (!started) return
        const [, { args }]: [string, { args: JsonObject }] = JSON.parse(started)
        calls.set(call, entryText(call, { args, status, ...(sizeOf(result) <= LARGEST_RESULT && { result }) }))
      })
    const declared = this.#policy.tool(tool)?.result
    if (status !== 'ran' || !declared?.kind || !rulesRead.seen.includes(declared.kind)) return
    this.#change(tx, `seen ${declared.kind}`, (records) => {
      for (const [id, record] of recordsById(declared, result)) {
        records.delete(id)
        records.set(id, entryText(id, record, tool))
      }
    })
  }
}
