import { digest } from '../base/digest.ts'
import { DoorwardError } from '../base/error.ts'
import type { AuditRecord, DoorEvent } from './record.ts'

/** A place in the log. Its hash depends on every record up to it. */
export interface Link {
  readonly seq: number
  readonly hash: string
}

/** Where the log starts and ends, kept apart from it so that a cut at either end shows. */
export interface Head {
  readonly pruned: Link
  readonly last: Link
}

export const HEAD_KEY = 'head'
export const ORIGIN: Link = { seq: 0, hash: '0'.repeat(64) }

/** A line is a record's JSON with its hash added as the last field. Checking the text itself leaves nothing to reparse. */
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

export function chain(event: DoorEvent, last: Link, key: string | undefined): { text: string; record: AuditRecord } {
  const body = { v: 1, seq: last.seq + 1, ...event, prev: last.hash } as const
  const { text, hash } = signed(JSON.stringify(body), key)
  return { text, record: { ...body, hash } }
}

export function writeHead({ pruned, last }: Head, key: string | undefined): string {
  return signed(JSON.stringify({ pruned, last }), key).text
}

/** Throws on a head that this key did not sign: writing on top of it would make a forgery look sound. */
export function readHead(text: string | undefined, key: string | undefined): Head {
  if (text === undefined) return { pruned: ORIGIN, last: ORIGIN }
  const head = unsign<Head>(text, key)
  if (head?.last && head.pruned) return head
  throw new DoorwardError(
    'bad-head',
    `The log's head does not match ${key ? 'this audit key' : 'its hash'}. Either it was edited, or the log was started ` +
      `with ${key ? 'another key or none' : 'a key'}. Set DOORWARD_AUDIT_KEY as it was then, or start a new store.`,
  )
}
