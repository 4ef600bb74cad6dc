import { DoorwardError } from '../base/error.ts'
import { HEAD_KEY, type Head, type Link, ORIGIN, readHead, unsign } from './chain.ts'
import { readLines } from './log.ts'
import type { AuditRecord } from './record.ts'
import { inTime, type Store } from './store.ts'

export interface Damage {
  readonly ok: false
  readonly code: 'edited' | 'missing' | 'cut-off' | 'bad-head' | 'head-mismatch' | 'head-pruned'
  /** The first record that cannot be trusted. */
  readonly seq: number
  readonly message: string
}

export interface Intact {
  readonly ok: true
  readonly records: number
  /** The last record, as `seq:hash`. Keep it elsewhere, and give it to a later check. */
  readonly head: string
  /** How many records came before the first one checked. */
  readonly pruned: number
  readonly keyed: boolean
}

export type Verification = Intact | Damage

export interface VerifyOptions {
  /** A head that was exported earlier. The log must still hold it. */
  readonly head?: string | undefined
}

const damage = (code: Damage['code'], seq: number, message: string): Damage => ({ ok: false, code, seq, message })

export const spellLink = ({ seq, hash }: Link): string => `${seq}:${hash}`

function parseLink(text: string): Link {
  const [, seq, hash] = /^(\d{1,15}):([0-9a-f]{64})$/.exec(text.trim().toLowerCase()) ?? []
  if (hash) return { seq: Number(seq), hash }
  throw new DoorwardError(
    'bad-head',
    'A head is a number, a colon and 64 hex digits, as `doorward audit head` prints it.',
  )
}

/** The record that `text` holds, if it is whole and comes straight after `last`. */
export function follow(last: Link | undefined, text: string, key: string | undefined): AuditRecord | Damage {
  const seq = (last?.seq ?? 0) + 1
  const record = unsign<AuditRecord>(text, key)
  if (!record) return damage('edited', seq, `Record ${seq} was edited, or signed with another key.`)
  if (!last) return record
  if (record.seq !== seq)
    return damage('missing', seq, `Record ${seq} was removed or moved: record ${record.seq} stands in its place.`)
  return record.prev === last.hash ? record : damage('edited', seq - 1, `Record ${seq - 1} or ${seq} was replaced.`)
}

async function walk(
  lines: AsyncIterable<string> | Iterable<string>,
  key: string | undefined,
  from: Link | undefined,
  heads: readonly Link[],
): Promise<Verification> {
  const differs = (link: Link): Damage | undefined =>
    heads.some((head) => head.seq === link.seq && head.hash !== link.hash)
      ? damage('head-mismatch', link.seq, `The log up to record ${link.seq} was rewritten: it does not match the head.`)
      : undefined
  let [start, last] = [from, from]
  for await (const text of lines) {
    const record = follow(last, text, key)
    if ('ok' in record) return record
    start ??= { seq: record.seq - 1, hash: record.prev }
    last = record
    const mismatch = differs(record)
    if (mismatch) return mismatch
  }
  start ??= ORIGIN
  last ??= ORIGIN
  for (const { seq } of heads) {
    if (seq > last.seq)
      return damage('cut-off', last.seq + 1, `The log ends at record ${last.seq}, but it reached ${seq}.`)
    if (seq < start.seq)
      return damage('head-pruned', seq, `Record ${seq} was pruned, so this head proves nothing. Use a later one.`)
  }
  const records = last.seq - start.seq
  return differs(start) ?? { ok: true, records, head: spellLink(last), pruned: start.seq, keyed: key !== undefined }
}

/** Checks the lines of an export. Only `head` can show that its end was cut off. */
export function verifyLines(
  lines: AsyncIterable<string> | Iterable<string>,
  { head, auditKey }: VerifyOptions & { readonly auditKey?: string | undefined } = {},
): Promise<Verification> {
  return walk(lines, auditKey, undefined, head === undefined ? [] : [parseLink(head)])
}

export async function headOf(store: Store): Promise<Head> {
  const [row] = await inTime(() => store.rows(HEAD_KEY))
  return readHead(row?.value, store.auditKey)
}

/** Checks a store's whole log in flat memory, while others go on writing to it. */
export async function verifyStore(store: Store, options: VerifyOptions = {}): Promise<Verification> {
  const exported = options.head === undefined ? [] : [parseLink(options.head)]
  try {
    const before = await headOf(store)
    const found = await walk(readLines(store), store.auditKey, before.pruned, [before.last, ...exported])
    const after = await headOf(store)
    if (after.pruned.seq !== before.pruned.seq) return await verifyStore(store, options)
    if (found.ok && found.pruned + found.records > after.last.seq)
      return damage(
        'head-mismatch',
        after.last.seq + 1,
        `The head ends at record ${after.last.seq}, but the log goes on.`,
      )
    return found
  } catch (error) {
    if (error instanceof DoorwardError && error.code === 'bad-head') return damage('bad-head', 0, error.message)
    throw error
  }
}
