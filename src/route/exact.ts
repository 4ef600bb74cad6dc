// Finds the declared phrases that a request is, word for word.
import { languageOf } from '../lang/language.ts'
import { type CompiledRoute, type Phrase, slotIn } from './compile.ts'
import { isOnlyAsking, type RouteRequest } from './read.ts'
import { miss, type Routed, resultOf } from './results.ts'
import type { Values } from './slots.ts'

interface RoutePhrase {
  readonly name: string
  readonly phrase: Phrase
}

/** In the order in which they are tried. */
const STEPS = [
  ['shortcut', 'say'],
  ['catalog', 'patterns'],
  ['intent', 'examples'],
] as const

const NONE: readonly RoutePhrase[] = []

/** The slots' values, if the request is this phrase and nothing more. */
function fit({ terms }: Phrase, { words, skipped }: RouteRequest, { slots }: CompiledRoute): Values | undefined {
  if (terms.some((term) => !slotIn(term) && !words.includes(term))) return undefined
  // A courtesy word can also be a value, so there are many ways to one place. Each dead end is tried only once.
  let deadEnds: Set<number> | undefined
  const from = (term: number, at: number): Values | undefined => {
    const wanted = terms[term]
    if (at === words.length) return wanted === undefined ? {} : undefined
    const place = term * words.length + at
    if (deadEnds?.has(place)) return undefined
    const name = slotIn(wanted ?? '') ?? ''
    for (const { length, value } of slots.get(name)?.at(words, at) ?? []) {
      const rest = from(term + 1, at + length)
      if (rest && (rest[name] ?? value) === value) return { [name]: value, ...rest }
    }
    const isWanted = words[at] === wanted
    const values = isWanted || skipped[at] ? from(isWanted ? term + 1 : term, at + 1) : undefined
    if (!values) deadEnds = (deadEnds ?? new Set()).add(place)
    return values
  }
  return from(0, 0)
}

export class Phrasebook {
  /** Each phrase under its first and last word, so that a request is compared with few. One that is all slots is under ''. */
  readonly #byEnds = new Map<string, Map<string, RoutePhrase[]>>()

  constructor(routes: Iterable<CompiledRoute>) {
    const added = new Set<string>()
    for (const { name, phrases } of routes)
      for (const phrase of phrases) {
        // Of phrases that differ only in courtesy, the first is always the one that matches.
        const key = JSON.stringify([name, phrase.kind, phrase.terms])
        if (added.has(key)) continue
        added.add(key)
        const words = phrase.terms.filter((term) => !slotIn(term))
        const [first = '', last = ''] = [words[0], words.at(-1)]
        const byLast = this.#byEnds.get(first) ?? new Map()
        if (!byLast.has(last)) byLast.set(last, [])
        byLast.get(last).push({ name, phrase })
        this.#byEnds.set(first, byLast)
      }
  }

  match(request: RouteRequest, routes: ReadonlyMap<string, CompiledRoute>): Routed | undefined {
    const fits: { route: CompiledRoute; phrase: Phrase; values: Values }[] = []
    for (const { name, phrase } of this.#candidates(request.words)) {
      const route = routes.get(name) as CompiledRoute
      const values = fit(phrase, request, route)
      // With no verb before it, "kitchen light on?" asks whether it is.
      if (values && !(slotIn(phrase.terms[0] ?? '') && isOnlyAsking(request.text, route)))
        fits.push({ route, phrase, values })
    }
    if (fits.length === 0) return undefined
    for (const [step, kind] of STEPS) {
      const own = fits.filter(({ phrase }) => phrase.kind === kind)
      const [fullest] = own.sort((a, b) => Object.keys(b.values).length - Object.keys(a.values).length)
      if (!fullest) continue
      const { route, phrase, values } = fullest
      if (own.some((other) => other.route !== route)) return miss('ambiguous')
      return resultOf(step, route, values, phrase.language ?? languageOf(request.text))
    }
    return undefined
  }

  #candidates(words: readonly string[]): RoutePhrase[] {
    const ends = [...words, ''].filter((word, at, all) => all.indexOf(word) === at)
    const found: RoutePhrase[] = []
    for (const first of ends) {
      const byLast = this.#byEnds.get(first)
      if (byLast) for (const last of ends) for (const phrase of byLast.get(last) ?? NONE) found.push(phrase)
    }
    return found
  }
}
