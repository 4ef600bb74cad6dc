// A bound on the memory that work under way may hold.

/** What an item costs beyond its own text: the promises, timers and buffers around it. */
const OVERHEAD = 4096

export const MEGABYTE = 1024 * 1024

/** Counts what is held, in characters or bytes. */
export class Budget {
  readonly #most: number
  #held = 0

  constructor(most: number) {
    this.#most = most
  }

  /** Gives the function that returns the room, or nothing if there is none. An item that is alone always fits. */
  take(size: number): (() => void) | undefined {
    let cost = size + OVERHEAD
    if (this.#held > 0 && this.#held + cost > this.#most) return undefined
    this.#held += cost
    return () => {
      this.#held -= cost
      cost = 0
    }
  }
}

/** About as long as the value's JSON. It copies no text, and takes any depth. */
export function sizeOf(value: unknown): number {
  const unseen = [value]
  let size = 0
  while (unseen.length > 0) {
    const item = unseen.pop()
    size += typeof item === 'string' ? item.length + 2 : 8
    if (typeof item === 'object' && item) for (const [key, part] of Object.entries(item)) unseen.push(key, part)
  }
  return size
}
