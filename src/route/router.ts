// Tries a request as a stop, a shortcut, a pattern and an intent, in that order. What fits none is left to the model.
import type { Embedder } from '../base/embedder.ts'
import { DoorwardError } from '../base/error.ts'
import type { JsonObject } from '../base/json.ts'
import { requireKnown } from '../base/misuse.ts'
import { type RouteInput, type Routing, type SlotValue, STOP } from '../base/routes.ts'
import { quoted } from '../base/visible.ts'
import { routePacks } from '../lang/generated/route.ts'
import { languageOf } from '../lang/language.ts'
import {
  badRoute,
  barredFor,
  type CompiledRoute,
  compile,
  courtesyIn,
  slotIn,
  withLists,
  wordingOf,
} from './compile.ts'
import { Phrasebook } from './exact.ts'
import { Intents } from './intent.ts'
import type { RouteRequest } from './read.ts'
import { type Match, miss, type Open, type Routed, resultOf } from './results.ts'
import type { Values } from './slots.ts'
import { builtInList, STAND_INS, split, type WordLists, wordListsOf, YES } from './words.ts'

export interface RouteOptions {
  /** The live lists that slots name. One that throws counts as empty. */
  readonly lists?: Readonly<Record<string, () => readonly SlotValue[] | PromiseLike<readonly SlotValue[]>>> | undefined
  /** The `open` of the question that this text may answer. */
  readonly after?: Open | undefined
}

/** Anything longer is no routine request. */
const LONGEST_REQUEST = 500
/** The comma tells "no, para" (no, stop) from "no para" (it does not stop). */
const ALARM = new RegExp(
  String.raw`^[\s¡]*(?:(?:${[...new Set(builtInList('alarms'))].join('|')})\s*[,.!]+[\s¡]*)+`,
  'i',
)
const isNotStop = (request: string): boolean => Object.values(routePacks).some(({ notStop }) => notStop?.test(request))

function wordsIn(text: string): string[] {
  if (typeof text !== 'string') throw new DoorwardError('bad-input', 'The router takes the request as a string.')
  return text.length > LONGEST_REQUEST ? [] : split(text)
}

/** The request as an answer to the last question, if it is one. */
function answerTo(
  { slot, values, language }: Open,
  route: CompiledRoute,
  { words, skipped }: RouteRequest,
): Routed | undefined {
  if (slot === undefined) {
    const agreed = words.every((word, at) => YES.has(word) || skipped[at])
    return agreed ? resultOf('intent', route, values, language) : undefined
  }
  const answer = wordingOf(words, skipped, new Map([...route.slots].filter(([name]) => name === slot)))
  // "The red one" and "the red block" say no more than "red".
  const fits = (term: string): boolean =>
    term === `{${slot}}` || STAND_INS.has(term) || route.pairs.has(`{${slot}} ${term}`)
  if (answer.twice || !Object.hasOwn(answer.values, slot) || !answer.terms.every(fits)) return undefined
  return resultOf('intent', route, { ...values, ...answer.values }, language)
}

/** Picks a route for a request in plain code. Make one with `createRouter`. */
export class Router {
  /** The names of the live lists that its slots need. */
  readonly lists: readonly string[]
  readonly #wordLists: WordLists
  readonly #routes: ReadonlyMap<string, CompiledRoute>
  readonly #stop: CompiledRoute
  readonly #phrasebook: Phrasebook
  readonly #intents: Intents

  constructor(routes: Readonly<Record<string, RouteInput>>, routing: Routing, embedder?: Embedder) {
    const { [STOP]: stop = {}, ...others } = routes
    this.#wordLists = wordListsOf(routing)
    this.#stop = compile(STOP, stop, this.#wordLists)
    const compiled = Object.entries(others).map(([name, input]) => compile(name, input, this.#wordLists))
    this.#routes = new Map(compiled.map((route) => [route.name, route]))
    this.#phrasebook = new Phrasebook(compiled)
    this.#intents = new Intents(compiled, this.#wordLists, routing, embedder)
    const slots = compiled.flatMap((route) => [...route.slots.values()])
    this.lists = [...new Set(slots.flatMap(({ input }) => input.in ?? []))]
    for (const { terms } of this.#stop.phrases) this.#wordLists.stop.add(terms, true)
    const taken = new Set(compiled.flatMap(({ phrases }) => phrases.map(({ terms }) => terms.join(' '))))
    for (const stop of builtInList('stop')) if (!taken.has(stop)) this.#wordLists.stop.add(split(stop), true)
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
    if (words.length === 0 || stop.cover(words).includes(false) || isNotStop(all.join(' '))) return undefined
    const said = this.#stop.phrases.find(({ terms }) => terms.join(' ') === words.join(' '))
    const routed = resultOf('stop', this.#stop, {}, said?.language ?? languageOf(text))
    return routed.step === 'none' ? undefined : routed
  }

  /** Says which route a request takes, or why it takes none. It runs nothing. */
  async route(text: string, { lists, after }: RouteOptions = {}): Promise<Routed> {
    const words = wordsIn(text)
    const stop = this.#stopIn(text, words)
    if (stop) return stop
    if (words.length === 0 || this.#routes.size === 0) return miss('no-match')
    const barred = barredFor(words, this.#wordLists)
    if (barred && this.#wordLists.reserved.find(words)) return miss(barred)

    const request = { text, words, skipped: courtesyIn(words, this.#wordLists) }
    let routes = this.#routes
    let exact = this.#phrasebook.match(request, routes)
    // Shortcuts are tried before the live lists are fetched, so a slow list cannot delay them.
    if (exact?.step === 'shortcut') return exact
    if (barred) return miss(barred)
    if (this.lists.length > 0) {
      routes = await this.#routesWith(lists)
      exact = this.#phrasebook.match(request, routes)
    }
    const asked = after && routes.get(after.route)
    return (asked && answerTo(after, asked, request)) ?? exact ?? this.#intents.match(request, routes)
  }

  /** A match for a call that came from elsewhere, so that it is answered as the tool's route would be. */
  matchFor(tool: string, args: JsonObject, language: string): Match {
    const same = ({ input, slots }: CompiledRoute): boolean =>
      input.tool === tool &&
      Object.entries(input.args ?? {}).every(([name, one]) => slots.has(name) || args[name] === one)
    const route = [...this.#routes.values(), this.#stop].find(same)
    const routed = route && resultOf('catalog', route, args as Values, language)
    return routed && routed.step !== 'none' ? routed : { step: 'catalog', route: '', tool, args, language }
  }

  #requireDistinct(): void {
    const owners = new Map<string, string>()
    for (const { name, phrases } of this.#routes.values())
      for (const { kind, text, terms } of phrases) {
        if (kind === 'examples' || terms.some(slotIn)) continue
        const owner = this.stop(text) ? STOP : (owners.get(terms.join(' ')) ?? name)
        if (owner !== name) throw badRoute(name, `${quoted(text)} already means the route ${quoted(owner)}. Reword it.`)
        owners.set(terms.join(' '), name)
      }
  }

  async #routesWith(lists: RouteOptions['lists']): Promise<ReadonlyMap<string, CompiledRoute>> {
    const load = async (name: string): Promise<SlotValue[]> => [...((await lists?.[name]?.()) ?? [])]
    const live = new Map(
      await Promise.all(this.lists.map(async (name) => [name, await load(name).catch(() => [])] as const)),
    )
    return new Map([...this.#routes].map(([name, route]) => [name, withLists(route, live)]))
  }
}

/** Takes a policy, or any object with its `routes` and `routing`. With an `embedder`, it also compares meanings. */
export function createRouter(
  settings: {
    readonly routes: Readonly<Record<string, RouteInput>>
    readonly routing?: Routing | undefined
    readonly models?: { readonly router?: string } | undefined
  },
  options: { readonly embedder?: Embedder | undefined } = {},
): Router {
  requireKnown(options, ['embedder'], 'createRouter()')
  if (settings.models?.router !== undefined && !options.embedder)
    throw new DoorwardError(
      'bad-option',
      'The policy names a model for the router. Pass { embedder: localEmbedder({ model: policy.models.router }) } too.',
    )
  return new Router(settings.routes, settings.routing ?? {}, options.embedder)
}
