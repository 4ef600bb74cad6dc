// Checks that the log has not been edited.
import { DoorwardError } from '../base/error.ts'
import { requireKnown } from '../base/misuse.ts'
import { CHAIN_START, type Link, parseSigned } from './chain.ts'
import { formatHead, headsOf, type Links, linksOf, parseHead } from './heads.ts'
import { COLUMNS, type LogLine, laneOf, lineOf } from './line.ts'
import { storedLines } from './log.ts'
import type { AuditRecord } from './record.ts'
import type { Store } from './store.ts'

export interface Damage {
  readonly ok: false
  readonly code: 'edited' | 'missing' | 'cut-off' | 'bad-index' | 'bad-head' | 'head-mismatch' | 'head-pruned'
  /** With `seq`, the first record that cannot be trusted. */
  readonly lane: number
  readonly seq: number
  readonly message: string
}

export interface Intact {
  readonly ok: true
  readonly records: number
  /** The last record of each lane. Keep it elsewhere, and give it to a later check. */
  readonly head: string
  /** How many records came before those checked. */
  readonly pruned: number
  readonly keyed: boolean
}

export type Verification = Intact | Damage

export interface Progress {
  readonly checked: number
  readonly total: number
}

export interface VerifyOptions {
  /** A head that was exported earlier. The log must still hold it. */
  readonly head?: string | undefined
  /** Called at the start, after every thousand records, and at the end. */
  readonly onProgress?: ((progress: Progress) => void) | undefined
}

const PROGRESS_EVERY = 1000

function damage(code: Damage['code'], lane: number, seq: number, message: string): Damage {
  return { ok: false, code, lane, seq, message: lane ? `Lane ${lane}: ${message}` : message }
}

const totalOf = (links: Links): number => [...links.values()].reduce((sum, { seq }) => sum + seq, 0)

/** Checks the chains line by line, remembering only where each starts and ends. Lines of different lanes may alternate. */
export class ChainVerifier {
  readonly last: Map<number, Link>
  readonly #first: Map<number, Link>
  readonly #key: string | undefined
  readonly #mayStartAnywhere: boolean
  readonly #heads: readonly Links[]
  #lane = 0

  /** Without `from`, a lane may start anywhere, as in an export. It must pass through each of `heads`. */
  constructor(key: string | undefined, from: Links | undefined, heads: readonly Links[] = []) {
    this.last = new Map(from)
    this.#first = new Map(from)
    this.#key = key
    this.#mayStartAnywhere = !from
    this.#heads = heads
  }

  /** Gives the line's record if its hash is right and it directly follows the last one of its lane, and otherwise the damage. */
  step(line: LogLine | string): AuditRecord | Damage {
    const stored = typeof line !== 'string'
    const record = parseSigned<AuditRecord>(stored ? line.text : line, this.#key)
    if (stored) this.#lane = laneOf(line.id)
    else if (record) this.#lane = record.lane ?? 0
    const lane = this.#lane
    if (record && this.#mayStartAnywhere && !this.last.has(lane))
      this.#first.set(lane, { seq: record.seq - 1, hash: record.prev })
    const last = this.last.get(lane) ?? this.#first.get(lane) ?? CHAIN_START
    const seq = last.seq + 1
    // Callers recognise damage by its `ok` field, so a forged record with that field could pass itself off as the verdict.
    if (!record || typeof record.seq !== 'number' || 'ok' in record)
      return damage('edited', lane, seq, `Record ${seq} was edited, or signed with another key.`)
    if (record.seq !== seq)
      return damage(
        'missing',
        lane,
        seq,
        `Record ${seq} was removed or moved: record ${record.seq} stands in its place.`,
      )
    if (record.prev !== last.hash) return damage('edited', lane, seq - 1, `Record ${seq - 1} or ${seq} was replaced.`)
    if (stored && !isIndexed(record, line))
      return damage('bad-index', lane, seq, `The index of record ${seq} was edited, so a search may miss it.`)
    const link = { seq, hash: record.hash }
    this.last.set(lane, link)
    return this.#headMismatch(lane, link) ?? record
  }

  #headMismatch(lane: number, { seq, hash }: Link): Damage | undefined {
    return this.#heads.some((head) => head.get(lane)?.seq === seq && head.get(lane)?.hash !== hash)
      ? damage('head-mismatch', lane, seq, `The log up to record ${seq} was rewritten: it does not match the head.`)
      : undefined
  }

  /** Follows all of `lines`, up to the first damage. */
  async verify(
    lines: AsyncIterable<LogLine | string> | Iterable<string>,
    report?: (checked: number) => void,
  ): Promise<Verification> {
    let checked = 0
    for await (const line of lines) {
      if (checked % PROGRESS_EVERY === 0) report?.(checked)
      const record = this.step(line)
      if ('ok' in record) return record
      checked++
    }
    report?.(checked)
    return this.#end()
  }

  #end(): Verification {
    for (const [lane, { seq }] of this.#heads.flatMap((head) => [...head])) {
      const [first, last] = [this.#first.get(lane) ?? CHAIN_START, this.last.get(lane) ?? CHAIN_START]
      if (seq > last.seq)
        return damage('cut-off', lane, last.seq + 1, `The log ends at record ${last.seq}, but it reached ${seq}.`)
      if (seq < first.seq)
        return damage(
          'head-pruned',
          lane,
          seq,
          `Record ${seq} was pruned, so this head proves nothing. Use a later one.`,
        )
      const mismatch = this.#headMismatch(lane, first)
      if (mismatch) return mismatch
    }
    const pruned = totalOf(this.#first)
    const records = totalOf(this.last) - pruned
    return { ok: true, records, head: formatHead(this.last), pruned, keyed: this.#key !== undefined }
  }
}

function isIndexed(record: AuditRecord, line: LogLine): boolean {
  const expected = lineOf(record, line.text)
  return COLUMNS.every((column) => line[column] === expected[column])
}

const parseGivenHead = (head: string | undefined): Links[] => (head === undefined ? [] : [parseHead(head)])

/** Checks the lines of an export. Only `head` can show that its end, or a whole lane, was cut off. */
export async function verifyLines(
  lines: AsyncIterable<string> | Iterable<string>,
  { head, auditKey }: Pick<VerifyOptions, 'head'> & { readonly auditKey?: string | undefined } = {},
): Promise<Verification> {
  return new ChainVerifier(auditKey, undefined, parseGivenHead(head)).verify(lines)
}

/** Checks a store's whole log in constant memory, while others go on writing to it. */
export async function verifyStore(store: Store, options: VerifyOptions = {}): Promise<Verification> {
  requireKnown(options, ['head', 'onProgress'], 'verify')
  const heads = parseGivenHead(options.head)
  try {
    await store.requireInPlace?.()
    const before = await headsOf(store)
    const [from, to] = [linksOf(before, 'pruned'), linksOf(before, 'last')]
    const verifier = new ChainVerifier(store.auditKey, from, [to, ...heads])
    const total = totalOf(to) - totalOf(from)
    const report = (checked: number): void => options.onProgress?.({ checked, total: Math.max(total, checked) })
    const found = await verifier.verify(storedLines(store), report)
    const after = await headsOf(store)
    // Records that another process pruned during the check look like a gap, so check again.
    if (!found.ok) return totalOf(linksOf(after, 'pruned')) > totalOf(from) ? await verifyStore(store, options) : found
    const ends = linksOf(after, 'last')
    for (const [lane, { seq }] of verifier.last) {
      const end = ends.get(lane)?.seq ?? 0
      if (seq > end)
        return damage('head-mismatch', lane, end + 1, `The head ends at record ${end}, but the log goes on.`)
    }
    return found
  } catch (error) {
    if (error instanceof DoorwardError && error.code === 'bad-head') return damage('bad-head', 0, 0, error.message)
    throw error
  }
}
