// biome-ignore-all lint/style/noNonNullAssertion: every index is in range by construction

/** Numbers 31-bit keys from 0, in the order they come. A flat hash table: with a Map, lookups are most of the work. */
export class Table {
  size = 0
  /** Pairs of a key and its number. A free slot has the number -1. */
  #slots = new Int32Array(64).fill(-1)

  /** The key's number, or -1. */
  find(key: number): number {
    return this.#slots[this.#slotOf(key) + 1]!
  }

  add(key: number): number {
    const known = this.find(key)
    if (known >= 0) return known
    if (4 * this.size >= this.#slots.length) {
      const old = this.#slots
      this.#slots = new Int32Array(2 * old.length).fill(-1)
      for (let at = 0; at < old.length; at += 2) if (old[at + 1]! >= 0) this.#put(old[at]!, old[at + 1]!)
    }
    this.#put(key, this.size)
    return this.size++
  }

  #put(key: number, number: number): void {
    const at = this.#slotOf(key)
    this.#slots[at] = key
    this.#slots[at + 1] = number
  }

  #slotOf(key: number): number {
    const slots = this.#slots
    const mask = slots.length - 2
    let at = (Math.imul(key, 0x9e3779b1) >>> 6) & mask
    while (slots[at + 1]! >= 0 && slots[at] !== key) at = (at + 2) & mask
    return at
  }
}
