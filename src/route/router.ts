// Stop, a shortcut, the catalog, an intent. What fits none of them is left to the model.
import { DoorwardError } from '../base/error.ts'
import type { JsonObject } from '../base/json.ts'
import { type RouteInput, type Routing, type SlotValue, STOP } from '../base/routes.ts'
import { quoted } from '../base/visible.ts'
import { languageOf } from '../text/language.ts'
import { type Classification, type Classifier, learn, learnCached } from './classifier/index.ts'
import { badRoute, barredFor, compile, courtesyIn, type Phrase, type Route, slotIn, termsOf } from './compile.ts'
import { byIntent, examplesOf } from './intent.ts'
import { fit, isOnlyAsking, type Request, type Values } from './read.ts'
import { type Match, miss, type Open, type Routed, resultOf } from './results.ts'
import { slotOf } from './slots.ts'
import { split, type WordLists, wordListsOf, YES } from './words.ts'

export interface RouteOptions {
  /** The live lists that slots name. One that throws counts as empty. */
  readonly lists?: Readonly<Record<string, () => readonly SlotValue[] | PromiseLike<readonly SlotValue[]>>> | undefined
  /** The `open` of the question that this text may answer. */
  readonly after?: Open | undefined
}

/** Anything longer is no routine request. */
const LONGEST_REQUEST = 500
const KIND_OF_STEP = { shortcut: 'say', catalog: 'patterns', intent: 'examples' } as const
/** The comma tells "no, para" (no, stop) from "no para" (it does not stop). */
const ALARM = /^[\s¡]*(?:(?:no|wait|whoa|espera)\s*[,.!]+[\s¡]*)+/i
/** "Para mí" is "for me". */
const FOR_WHOM = /^para (?:mi|el)(?: gracias| por favor)?$/

/** Picks a route for a request in plain code. Make one with `createRouter`. */
export class Router {
  /** The names of the live lists that its slots need. */
  readonly lists: readonly string[]
  readonly #wordLists: WordLists
  readonly #routes: readonly Route[]
  readonly #stop: Route
  readonly #known: ReadonlySet<string>
  /** Each phrase under its last word. One that is all slots is under `undefined`. */
  readonly #byLastWord = new Map<string | undefined, [Route, Phrase][]>()
  readonly #cache: string | undefined
  #classifier: Classifier | undefined

  constructor(routes: Readonly<Record<string, RouteInput>>, routing: Routing) {
    const { [STOP]: stop = {}, ...others } = routes
    this.#wordLists = wordListsOf(routing)
    this.#cache = routing.cache
    this.#stop = compile(STOP, stop, this.#wordLists)
    this.#routes = Object.entries(others).map(([name, input]) => compile(name, input, this.#wordLists))
    this.#known = new Set(this.#routes.flatMap(({ terms }) => [...terms]))
    this.lists = [...new Set(this.#routes.flatMap(({ specs }) => [...specs.values()].flatMap((spec) => spec.in ?? [])))]
    for (const { terms } of this.#stop.phrases) this.#wordLists.stop.add(terms, true)
    for (const route of this.#routes) for (const phrase of route.phrases) this.#file(route, phrase)
    this.#requireDistinct()
  }

  /** A match if the text is nothing but "stop". It needs no list and no classifier. */
  stop(text: string): Match | undefined {
    if (typeof text !== 'string') throw new DoorwardError('bad-input', 'The router takes the request as a string.')
    if (text.length > LONGEST_REQUEST) return undefined
    const all = split(text.replace(ALARM, ''))
    const { stop, courtesy } = this.#wordLists
    const skipped = courtesy.cover(all)
    const words = all.filter((_, at) => !skipped[at])
    if (words.length === 0 || stop.cover(words).includes(false) || FOR_WHOM.test(all.join(' '))) return undefined
    const said = this.#stop.phrases.find(({ terms }) => terms.join(' ') === words.join(' '))
    const routed = resultOf('stop', this.#stop, new Map(), {}, said?.language ?? languageOf(text))
    return routed.step === 'none' ? undefined : routed
  }

  /** Says which route a request takes, or why it takes none. It runs nothing. */
  async route(text: string, { lists, after }: RouteOptions = {}): Promise<Routed> {
    const stop = this.stop(text)
    if (stop) return stop
    const words = text.length > LONGEST_REQUEST ? [] : split(text)
    if (words.length === 0 || this.#routes.length === 0) return miss('no-match')
    const barred = barredFor(words, this.#wordLists)
    if (barred) return miss(barred)

    const skipped = courtesyIn(words, this.#wordLists)
    const bare: Request = { text, words, skipped, language: languageOf(text), slots: new Map() }
    const shortcut = this.#exact(bare, 'shortcut')
    if (shortcut && shortcut.step !== 'none') return shortcut
    const request = { ...bare, slots: await this.#slots(lists) }
    return (
      (after && this.#reply(request, after)) ??
      this.#exact(request, 'shortcut') ??
      this.#exact(request, 'catalog') ??
      this.#exact(request, 'intent') ??
      byIntent(request, this.#wordLists, this.#known, (terms) => this.#classify(terms))
    )
  }

  /** A match for a call that came from elsewhere, so that it is answered as the tool's route would be. */
  matchFor(tool: string, args: JsonObject, language: string): Match {
    const same = ({ input, specs }: Route): boolean =>
      input.tool === tool &&
      Object.entries(input.args ?? {}).every(([name, one]) => specs.has(name) || args[name] === one)
    const route = [...this.#routes, this.#stop].find(same)
    const routed = route && resultOf('catalog', route, route.slots, args as Values, language)
    return routed && routed.step !== 'none' ? routed : { step: 'catalog', route: '', tool, args, language }
  }

  #file(route: Route, phrase: Phrase): void {
    const word = phrase.terms.findLast((term) => !slotIn(term))
    if (!this.#byLastWord.has(word)) this.#byLastWord.set(word, [])
    this.#byLastWord.get(word)?.push([route, phrase])
  }

  #requireDistinct(): void {
    const owners = new Map<string, string>()
    for (const { name, phrases } of this.#routes)
      for (const { kind, text, terms } of phrases) {
        if (kind === 'examples' || terms.some(slotIn)) continue
        const owner = this.stop(text) ? STOP : (owners.get(terms.join(' ')) ?? name)
        if (owner !== name) throw badRoute(name, `${quoted(text)} already means the route ${quoted(owner)}. Reword it.`)
        owners.set(terms.join(' '), name)
      }
  }

  async #slots(lists: RouteOptions['lists']): Promise<Request['slots']> {
    const fetch = async (name: string): Promise<readonly SlotValue[]> => [...((await lists?.[name]?.()) ?? [])]
    const live = await Promise.all(this.lists.map((name) => fetch(name).catch(() => [])))
    return new Map(
      this.#routes.map((route) => {
        if (route.specs.size === 0) return [route, route.slots]
        const slots = new Map(route.slots)
        for (const [name, spec] of route.specs)
          if (spec.in) slots.set(name, slotOf(spec, live[this.lists.indexOf(spec.in)]))
        return [route, slots]
      }),
    )
  }

  /** The request is one of the declared phrases, word for word. */
  #exact(request: Request, step: keyof typeof KIND_OF_STEP): Routed | undefined {
    const { text, words, language } = request
    const fits = new Map<Route, { values: Values; phrase: Phrase }>()
    for (const [route, phrase] of this.#candidates(words)) {
      if (phrase.kind !== KIND_OF_STEP[step]) continue
      const values = fit(phrase, request, request.slots.get(route) ?? route.slots)
      // With no verb before it, "kitchen light on?" asks whether it is.
      if (!values || (slotIn(phrase.terms[0] ?? '') && isOnlyAsking(text, route))) continue
      const earlier = fits.get(route)
      if (!earlier || Object.keys(values).length > Object.keys(earlier.values).length)
        fits.set(route, { values, phrase })
    }
    const [first, second] = fits
    if (!first || second) return second && miss('ambiguous')
    const [route, { values, phrase }] = first
    return resultOf(step, route, request.slots.get(route) ?? route.slots, values, phrase.language ?? language)
  }

  /** The phrases that may fit these words, so that a request is not compared with every one. */
  #candidates(words: readonly string[]): [Route, Phrase][] {
    return [...new Set([undefined, ...words])].flatMap((word) => this.#byLastWord.get(word) ?? [])
  }

  /** The request answers the last question. */
  #reply({ words, skipped, slots: all }: Request, open: Open): Routed | undefined {
    const [route, slots] = [...all].find(([{ name }]) => name === open.route) ?? []
    if (!route || !slots) return undefined
    const { slot, language } = open
    if (slot === undefined) {
      const agreed = YES.cover(words).every((yes, at) => yes || skipped[at])
      return agreed ? resultOf('intent', route, slots, open.values, language) : undefined
    }
    const asked = new Map([...slots].filter(([name]) => name === slot))
    const { terms, values } = termsOf(words, asked, this.#wordLists)
    const idle = (term: string): boolean => term === 'one' || route.pairs.has(`{${slot}} ${term}`)
    if (values.length !== 1 || !terms.every((term) => slotIn(term) || idle(term))) return undefined
    return resultOf('intent', route, slots, { ...open.values, ...Object.fromEntries(values) }, language)
  }

  #classify(text: string): Classification {
    if (!this.#classifier) {
      const examples = this.#routes.flatMap(examplesOf)
      this.#classifier = this.#cache ? learnCached(examples, this.#cache) : learn(examples)
    }
    return this.#classifier.classify(text)
  }
}

/** Takes a policy, or any object with its `routes` and `routing`. */
export function createRouter(settings: {
  readonly routes: Readonly<Record<string, RouteInput>>
  readonly routing?: Routing | undefined
}): Router {
  return new Router(settings.routes, settings.routing ?? {})
}
