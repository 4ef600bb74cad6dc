// Cuts long text into the overlapping windows that small classifiers read.
import { DoorwardError } from '../base/error.ts'

/** What BERT-sized models read at once, their own start and end marks included. */
export const WINDOW = 512
/** The longest text for a guard or NER model, in UTF-16 units. */
export const MAX_TEXT = 1_000_000

export interface Window {
  readonly start: number
  readonly end: number
}

export function checkLength(text: string): void {
  if (typeof text !== 'string')
    throw new DoorwardError('bad-input', 'A model reads only strings. Convert the value first.')
  if (text.length > MAX_TEXT)
    throw new DoorwardError(
      'too-long',
      `The text is over ${MAX_TEXT} characters, the most that a model checks. Split it.`,
    )
}

/**
 * Ranges over items that cost so many tokens each, none dearer than `size`. Neighbours share up to a quarter,
 * so a phrase that one window cuts is whole in the next.
 */
export function windows(costs: readonly number[], size: number): Window[] {
  const found: Window[] = []
  let start = 0
  let used = 0
  costs.forEach((cost, at) => {
    if (used + cost > size && at > start) {
      found.push({ start, end: at })
      while (start < at && (used > size / 4 || used + cost > size)) used -= costs[start++] as number
    }
    used += cost
  })
  return costs.length ? [...found, { start, end: costs.length }] : []
}

/** The highest score of any piece, with `concurrency` at work at once. One failure fails it and stops the rest. */
export async function highest<Piece>(
  pieces: readonly Piece[],
  score: (piece: Piece, signal: AbortSignal) => Promise<number>,
  { signal, concurrency }: { signal: AbortSignal; concurrency: number },
): Promise<number> {
  const rest = new AbortController()
  const shared = AbortSignal.any([signal, rest.signal])
  const queue = pieces.values()
  let top = 0
  const work = async (): Promise<void> => {
    for (const piece of queue) {
      shared.throwIfAborted()
      const value = await score(piece, shared)
      if (!(value >= 0 && value <= 1))
        throw new DoorwardError(
          'bad-guard-reply',
          'The guard model gave something other than a probability from 0 to 1. Check that it is a classifier.',
        )
      top = Math.max(top, value)
    }
  }
  try {
    await Promise.all(Array.from({ length: Math.min(concurrency, pieces.length) }, work))
    return top
  } finally {
    rest.abort()
  }
}
