// The hash chain of the log: how a record and a lane's head are signed and read.
import { digest } from '../base/digest.ts'
import { DoorwardError } from '../base/error.ts'
import type { AuditRecord, DoorEvent } from './record.ts'

/** A place in a lane. Its hash depends on every record of the lane up to it. */
export interface Link {
  readonly seq: number
  readonly hash: string
}

/** Where a lane starts and ends, kept apart from it so that a cut at either end shows. */
export interface Head {
  readonly lane: number
  readonly pruned: Link
  readonly last: Link
}

export const HEADS = 'head'
export const headKey = (lane: number): string => `${HEADS}:${lane}`
/** Lists the lanes that were ever started, so that the removal of one shows, head and all. */
export const LANES_KEY = `${HEADS}s`
export const ORIGIN: Link = { seq: 0, hash: '0'.repeat(64) }

/** A line is a value's JSON with its hash added as the last field. Checking the text itself leaves nothing to reparse. */
function signed(body: string, key: string | undefined): { text: string; hash: string } {
  const hash = digest(body, key)
  return { text: `${body.slice(0, -1)},"hash":"${hash}"}`, hash }
}

const HASH_FIELD_LENGTH = ',"hash":""}'.length + ORIGIN.hash.length

/** The line's value, if its hash is right. */
export function unsign<T>(text: string, key: string | undefined): T | undefined {
  const whole = signed(`${text.slice(0, -HASH_FIELD_LENGTH)}}`, key).text === text
  try {
    return whole ? JSON.parse(text) : undefined
  } catch {
    return undefined
  }
}

export function chain(
  event: DoorEvent,
  { lane, last }: Pick<Head, 'lane' | 'last'>,
  key: string | undefined,
): { text: string; record: AuditRecord } {
  const body = { v: 1, ...(lane > 0 && { lane }), seq: last.seq + 1, ...event, prev: last.hash } as const
  const { text, hash } = signed(JSON.stringify(body), key)
  return { text, record: Object.assign(body, { hash }) }
}

export const writeHead = ({ lane, pruned, last }: Head, key: string | undefined): string =>
  signed(JSON.stringify({ lane, pruned, last }), key).text

export const writeLanes = (lanes: readonly number[], key: string | undefined): string =>
  signed(JSON.stringify({ lanes }), key).text

const badHead = (key: string | undefined): DoorwardError =>
  new DoorwardError(
    'bad-head',
    `The log's head does not match ${key ? 'this audit key' : 'its hash'}. Either it was edited, or the log was started ` +
      `with ${key ? 'another key or none' : 'a key'}. Set DOORWARD_AUDIT_KEY as it was then, or start a new store.`,
  )

export const lostHead = (what: string): DoorwardError =>
  new DoorwardError('bad-head', `${what} was removed from the log. Restore a backup, or start a new store.`)

/** Throws on a head that this key did not sign: writing on top of it would make a forgery look sound. */
export function readHead(lane: number, text: string | undefined, key: string | undefined): Head {
  if (text === undefined) throw lostHead(`The head of lane ${lane}`)
  const head = unsign<Head>(text, key)
  if (head?.lane === lane && head.last && head.pruned) return head
  throw badHead(key)
}

export function readLanes(text: string | undefined, key: string | undefined): readonly number[] {
  const lanes = text === undefined ? [] : unsign<{ lanes?: number[] }>(text, key)?.lanes
  if (Array.isArray(lanes)) return lanes
  throw badHead(key)
}
