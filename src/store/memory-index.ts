// The memory store's index of its log.
import { byPlace, type Line, type Place, TERMS } from './line.ts'
import type { Search } from './store.ts'

/** How many of the sorted `items` pass `early`. */
export function countWhile<Item>(items: readonly Item[], early: (item: Item) => boolean): number {
  let [low, high] = [0, items.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if (early(items[middle] as Item)) low = middle + 1
    else high = middle
  }
  return low
}

const rank = (lines: readonly Line[], place: Place): number => countWhile(lines, (line) => byPlace(line, place) < 0)

function insert(lines: Line[], line: Line): void {
  if (byPlace(lines.at(-1) ?? line, line) <= 0) lines.push(line)
  else lines.splice(rank(lines, line), 0, line)
}

/** Lines by time: all of them, and those with each value of each term. */
export class MemoryIndex {
  readonly #all: Line[] = []
  readonly #lists = new Map<string, Map<unknown, Line[]>>(TERMS.map((term) => [term, new Map()]))

  constructor(lines: readonly Line[]) {
    for (const line of lines.toSorted(byPlace)) this.add(line)
  }

  add(line: Line): void {
    insert(this.#all, line)
    for (const term of TERMS) {
      if (line[term] === null) continue
      const lists = this.#lists.get(term)
      const list = lists?.get(line[term])
      if (list) insert(list, line)
      else lists?.set(line[term], [line])
    }
  }

  #with(term: string, value: unknown): readonly Line[] {
    return this.#lists.get(term)?.get(value) ?? []
  }

  find({ terms, after, before, backward, limit }: Search): Line[] {
    const given = TERMS.filter((term) => term in terms)
    const [lines = this.#all] = given.map((term) => this.#with(term, terms[term])).sort((a, b) => a.length - b.length)
    const [start, end] = [rank(lines, { at: after.at, id: after.id + 1 }), rank(lines, before)]
    const found: Line[] = []
    for (let i = 0; i < end - start && found.length < limit; i++) {
      const line = lines[backward ? end - 1 - i : start + i] as Line
      if (given.every((term) => line[term] === terms[term])) found.push(line)
    }
    return found
  }

  count(event: string, from: number, to: number): number {
    const lines = this.#with('event', event)
    return rank(lines, { at: to, id: 0 }) - rank(lines, { at: from, id: 0 })
  }

  codeSets(): string[] {
    return [...(this.#lists.get('codes')?.keys() ?? [])].map(String)
  }
}
