// A large result is kept for retries compressed and in pieces, each in a transaction of its own. In one row it would
// block this thread and every other writer of the store for as long as it takes to encrypt and write.
import type { Json } from '../../base/json.ts'
import { finishInSlices, type Steps } from '../../base/slices.ts'
import { sealBytes, unsealBytes } from '../../store/seal.ts'
import type { Key } from '../../store/transaction.ts'
import type { Ledger } from '../ledger.ts'
import { because } from '../reasons.ts'
import type { Ending } from './calls.ts'

/** A result whose JSON has at most this many characters stays in its call's row. */
const LONGEST_IN_ROW = 128 * 1024
const PIECE_BYTES = 256 * 1024

/** The result as JSON, unless it is small. Each of the two steps copies all of it, so there is a pause between them. */
function* largeJson(result: Json): Steps<Blob | undefined> {
  const json = JSON.stringify(result)
  if (json.length <= LONGEST_IN_ROW) return undefined
  yield
  return new Blob([json])
}

/** If the result is large, stores it for `keep` milliseconds and adds the keys of its pieces to the ending. */
export async function storeLargeResult(ledger: Ledger, ending: Ending, keep: number): Promise<Ending> {
  const json = await finishInSlices(largeJson(ending.result ?? null))
  if (!json) return ending
  const compressed = json.stream().pipeThrough(new CompressionStream('deflate'))
  const bytes = new Uint8Array(await new Response(compressed).arrayBuffer())
  // Two callers may report the same call at once. Each writes pieces of its own, and those of the loser expire unread.
  const id = crypto.randomUUID()
  const pieces: string[] = []
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
    const key: Key<string> = `result:${id}:${pieces.length}`
    const piece = sealBytes(ledger.store, key, bytes.subarray(at, at + PIECE_BYTES))
    await ledger.update([key], (tx) => tx.set(key, piece, tx.now + keep))
    pieces.push(key)
  }
  return { ...ending, pieces }
}

/** The ending with its result, which is read from its pieces unless the ending still holds it. */
export async function withLargeResult(ledger: Ledger, ending: Ending): Promise<Ending> {
  if (ending.result !== undefined) return ending
  const pieces: Uint8Array<ArrayBuffer>[] = []
  for (const key of (ending.pieces ?? []) as Key<string>[]) {
    const piece = await ledger.read([key], (tx) => tx.get(key))
    if (!piece) return { status: ending.status, reasons: [because.resultExpired] }
    pieces.push(new Uint8Array(unsealBytes(ledger.store, key, piece)))
  }
  const json = new Blob(pieces).stream().pipeThrough(new DecompressionStream('deflate'))
  return { ...ending, result: (await new Response(json).json()) as Json }
}
