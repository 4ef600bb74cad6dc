// Sentence embeddings: the mean of a text's token vectors, scaled to length 1.
import { windows } from '../windows.ts'
import type { Network } from './network.ts'

/** The most tokens in one run. More is no faster, and takes more memory. */
const BATCH_TOKENS = 512

interface Piece {
  readonly text: number
  readonly tokens: readonly number[]
}

/** Pieces with the same number of tokens run together. With no padding, a text's vector does not depend on its batch. */
function* batches(pieces: readonly Piece[]): Generator<Piece[]> {
  let batch: Piece[] = []
  for (const piece of pieces.toSorted((a, b) => a.tokens.length - b.tokens.length)) {
    const { length } = piece.tokens
    if (batch[0] && (batch[0].tokens.length !== length || (batch.length + 1) * length > BATCH_TOKENS)) {
      yield batch
      batch = []
    }
    batch.push(piece)
  }
  if (batch.length > 0) yield batch
}

export async function embed(network: Network, texts: readonly string[]): Promise<Float32Array[]> {
  const pieces = texts.flatMap((written, text) => {
    const tokens = network.encode(written)
    if (tokens.length <= network.room) return { text, tokens }
    const ranges = windows(Array(tokens.length).fill(1), network.room)
    return ranges.map(({ start, end }) => ({ text, tokens: tokens.slice(start, end) }))
  })
  const sums: Float32Array[] = []
  for (const batch of batches(pieces)) {
    const results = await network.run(batch.map(({ tokens }) => tokens))
    for (const [at, { text }] of batch.entries())
      for (const row of results[at] ?? []) {
        sums[text] ??= new Float32Array(row.length)
        const sum = sums[text]
        for (let i = 0; i < row.length; i++) sum[i] = (sum[i] as number) + (row[i] as number)
      }
  }
  return sums.map((sum) => {
    const length = Math.hypot(...sum)
    return sum.map((value) => value / length)
  })
}
