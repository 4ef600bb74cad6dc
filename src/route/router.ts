// Stop, a shortcut, the catalog, an intent. What fits none of them is left to the model.
import { DoorwardError } from '../base/error.ts'
import type { JsonObject } from '../base/json.ts'
import { type RouteInput, type Routing, type SlotValue, STOP } from '../base/routes.ts'
import { quoted } from '../base/visible.ts'
import { languageOf } from '../text/language.ts'
import { badRoute, barredFor, compile, courtesyIn, type Route, type Slots, slotIn, termsOf } from './compile.ts'
import { Phrasebook } from './exact.ts'
import { byIntent, type Intents, intentsOf } from './intent.ts'
import type { Request, Values } from './read.ts'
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
/** The comma tells "no, para" (no, stop) from "no para" (it does not stop). */
const ALARM = /^[\s¡]*(?:(?:no|wait|whoa|espera)\s*[,.!]+[\s¡]*)+/i
/** "Para mí" is "for me". */
const FOR_WHOM = /^para (?:mi|el)(?: gracias| por favor)?$/

function wordsIn(text: string): string[] {
  if (typeof text !== 'string') throw new DoorwardError('bad-input', 'The router takes the request as a string.')
  return text.length > LONGEST_REQUEST ? [] : split(text)
}

/** Picks a route for a request in plain code. Make one with `createRouter`. */
export class Router {
  /** The names of the live lists that its slots need. */
  readonly lists: readonly string[]
  readonly #wordLists: WordLists
  readonly #routes: readonly Route[]
  readonly #stop: Route
  readonly #phrasebook: Phrasebook
  readonly #intents: Intents

  constructor(routes: Readonly<Record<string, RouteInput>>, routing: Routing) {
    const { [STOP]: stop = {}, ...others } = routes
    this.#wordLists = wordListsOf(routing)
    this.#stop = compile(STOP, stop, this.#wordLists)
    this.#routes = Object.entries(others).map(([name, input]) => compile(name, input, this.#wordLists))
    this.#phrasebook = new Phrasebook(this.#routes)
    this.#intents = intentsOf(this.#routes, routing.cache)
    this.lists = [...new Set(this.#routes.flatMap(({ specs }) => [...specs.values()].flatMap((spec) => spec.in ?? [])))]
    for (const { terms } of this.#stop.phrases) this.#wordLists.stop.add(terms, true)
    this.#requireDistinct()
  }

  /** A match if the text is nothing but "stop". It needs no list and no classifier. */
  stop(text: string): Match | undefined {
    return this.#stopIn(text, wordsIn(text))
  }

  #stopIn(text: string, spoken: readonly string[]): Match | undefined {
    if (spoken.length === 0) return undefined
    const alarm = ALARM.exec(text)?.[0]
    const all = alarm ? spoken.slice(split(alarm).length) : spoken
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
    const words = wordsIn(text)
    const stop = this.#stopIn(text, words)
    if (stop) return stop
    if (words.length === 0 || this.#routes.length === 0) return miss('no-match')
    const barred = barredFor(words, this.#wordLists)
    if (barred) return miss(barred)

    let request: Request = { text, words, skipped: courtesyIn(words, this.#wordLists), slotsOf: ({ slots }) => slots }
    let exact = this.#phrasebook.match(request)
    // A shortcut waits for no list.
    if (exact?.step === 'shortcut') return exact
    if (this.lists.length > 0) {
      request = { ...request, slotsOf: await this.#liveSlots(lists) }
      exact = this.#phrasebook.match(request)
    }
    return (after && this.#reply(request, after)) ?? exact ?? byIntent(request, this.#intents, this.#wordLists)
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

  async #liveSlots(lists: RouteOptions['lists']): Promise<Request['slotsOf']> {
    const fetch = async (name: string): Promise<readonly SlotValue[]> => [...((await lists?.[name]?.()) ?? [])]
    const live = await Promise.all(this.lists.map((name) => fetch(name).catch(() => [])))
    const filled = new Map<Route, Slots>()
    for (const route of this.#routes)
      for (const [name, spec] of route.specs)
        if (spec.in)
          filled.set(
            route,
            new Map(filled.get(route) ?? route.slots).set(name, slotOf(spec, live[this.lists.indexOf(spec.in)])),
          )
    return (route) => filled.get(route) ?? route.slots
  }

  /** The request answers the last question. */
  #reply({ words, skipped, slotsOf }: Request, open: Open): Routed | undefined {
    const route = this.#routes.find(({ name }) => name === open.route)
    if (!route) return undefined
    const slots = slotsOf(route)
    const { slot, language } = open
    if (slot === undefined) {
      const agreed = YES.cover(words).every((yes, at) => yes || skipped[at])
      return agreed ? resultOf('intent', route, slots, open.values, language) : undefined
    }
    const asked = new Map([...slots].filter(([name]) => name === slot))
    const { terms, values, twice } = termsOf(words, skipped, asked)
    const idle = (term: string): boolean => term === 'one' || route.pairs.has(`{${slot}} ${term}`)
    if (twice || !Object.hasOwn(values, slot) || !terms.every((term) => slotIn(term) || idle(term))) return undefined
    return resultOf('intent', route, slots, { ...open.values, ...values }, language)
  }
}

/** Takes a policy, or any object with its `routes` and `routing`. */
export function createRouter(settings: {
  readonly routes: Readonly<Record<string, RouteInput>>
  readonly routing?: Routing | undefined
}): Router {
  return new Router(settings.routes, settings.routing ?? {})
}
