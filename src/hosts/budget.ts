// Bounds on the memory that work under way may hold.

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

  /**
   * Reserves room for an item, and gives the function that releases it. Gives nothing if there is no room. An item
   * always fits while nothing else is held.
   */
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

/** Estimates the length of the value's JSON, without copying any text and at any depth. */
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

/** Once parsed, an empty object takes twenty times the room of its text. */
export const MOST_VALUES = 1_000_000

/** The place after the string that opens at `start`. */
function pastString(json: string, start: number): number {
  for (let end = json.indexOf('"', start + 1); end > 0; end = json.indexOf('"', end + 1)) {
    let slashes = 0
    while (json[end - slashes - 1] === '\\') slashes++
    if (slashes % 2 === 0) return end + 1
  }
  return json.length
}

/** Whether JSON text holds too many values to be parsed. It counts the commas and brackets outside strings. */
export function hasTooManyValues(json: string): boolean {
  if (json.length <= MOST_VALUES) return false
  const marks = /[",[{]/g
  let count = 0
  for (let mark = marks.exec(json); mark && count <= MOST_VALUES; mark = marks.exec(json)) {
    if (mark[0] === '"') marks.lastIndex = pastString(json, mark.index)
    else count++
  }
  return count > MOST_VALUES
}
