// Stop, a shortcut, the catalog, an intent. What fits none of them is left to the model.
import type { JsonObject } from '../base/json.ts'
import { type RouteInput, type Routing, SLOT, type SlotValue, STOP } from '../base/routes.ts'
import { quoted } from '../base/visible.ts'
import { languageOf } from '../text/language.ts'
import { type Classifier, learn, learnCached } from './classifier/index.ts'
import { abstract, badRoute, bar, compile, courtesyIn, type Route, type Slots, slotIn } from './compile.ts'
import { fit, type Reading, read, type Values } from './read.ts'
import { type Match, miss, type Open, question, type Routed, resultOf } from './results.ts'
import { slotOf } from './slots.ts'
import { split, type Vocabulary, vocabularyOf, wonders, YES } from './words.ts'

export interface RouteOptions {
  /** The live lists that slots name. One that throws counts as empty. */
  readonly lists?: Readonly<Record<string, () => readonly SlotValue[] | PromiseLike<readonly SlotValue[]>>> | undefined
  /** The `open` of the question that this text may answer. */
  readonly after?: Open | undefined
}

interface Request {
  readonly text: string
  readonly words: readonly string[]
  readonly skipped: readonly boolean[]
  readonly language: string
  readonly slots: ReadonlyMap<Route, Slots>
}

/** Anything longer is no routine request. */
const LONGEST_REQUEST = 500
const CLAUSE_END = /[.?!;](?=\s)|[;\n]/
/** The comma tells "no, para" (no, stop) from "no para" (it does not stop). */
const ALARM = /^[\s¡]*(?:(?:no|wait|whoa|espera)\s*[,.!]+[\s¡]*)+/i
/** "Para mí" is "for me". */
const FOR_WHOM = /^para (?:mi|el)(?: gracias| por favor)?$/
/** Stands for any slot in what the classifier reads. */
const ANY_SLOT = '¤'

const lessonText = (terms: readonly string[]): string => terms.map((term) => (slotIn(term) ? ANY_SLOT : term)).join(' ')

export class Router {
  /** The names of the live lists that its slots need. */
  readonly lists: readonly string[]
  readonly #vocabulary: Vocabulary
  readonly #routes: readonly Route[]
  readonly #stop: Route
  readonly #known: ReadonlySet<string>
  readonly #cache: string | undefined
  #classifier: Classifier | undefined

  constructor(routes: Readonly<Record<string, RouteInput>>, routing: Routing) {
    const { [STOP]: stop = {}, ...others } = routes
    this.#vocabulary = vocabularyOf(routing)
    this.#cache = routing.cache
    this.#stop = compile(STOP, stop, this.#vocabulary)
    this.#routes = Object.entries(others).map(([name, input]) => compile(name, input, this.#vocabulary))
    this.#known = new Set(this.#routes.flatMap(({ terms }) => [...terms]))
    this.lists = [...new Set(this.#routes.flatMap(({ specs }) => [...specs.values()].flatMap((spec) => spec.in ?? [])))]
    for (const { terms } of this.#stop.phrases) this.#vocabulary.stop.add(terms, true)
    this.#requireDistinct()
  }

  /** A match if the text is nothing but "stop". It needs no list and no classifier. */
  stop(text: string): Match | undefined {
    if (text.length > LONGEST_REQUEST) return undefined
    const all = split(text.replace(ALARM, ''))
    const { stop, courtesy } = this.#vocabulary
    const skipped = courtesy.cover(all)
    const words = all.filter((_, at) => !skipped[at])
    if (words.length === 0 || stop.cover(words).includes(false) || FOR_WHOM.test(all.join(' '))) return undefined
    const said = this.#stop.phrases.find(({ terms }) => terms.join(' ') === words.join(' '))
    const routed = resultOf('stop', this.#stop, new Map(), {}, said?.language ?? languageOf(text))
    return routed.step === 'none' ? undefined : routed
  }

  async route(text: string, { lists, after }: RouteOptions = {}): Promise<Routed> {
    const stop = this.stop(text)
    if (stop) return stop
    const words = text.length > LONGEST_REQUEST ? [] : split(text)
    if (words.length === 0 || this.#routes.length === 0) return miss('no-match')
    const barred = bar(words, this.#vocabulary)
    if (barred) return miss(barred)

    const skipped = courtesyIn(words, this.#vocabulary)
    const bare: Request = { text, words, skipped, language: languageOf(text), slots: new Map() }
    const shortcut = this.#exact(bare, 'shortcut')
    if (shortcut && shortcut.step !== 'none') return shortcut
    const request = { ...bare, slots: await this.#slots(lists) }
    return (
      (after && this.#reply(request, after)) ??
      this.#exact(request, 'shortcut') ??
      this.#exact(request, 'catalog') ??
      this.#exact(request, 'intent') ??
      this.#intent(request)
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
        const slots = new Map(route.slots)
        for (const [name, spec] of route.specs)
          if (spec.in) slots.set(name, slotOf(spec, live[this.lists.indexOf(spec.in)]))
        return [route, slots]
      }),
    )
  }

  /** The request is one of the declared phrases, word for word. */
  #exact(
    { text, words, skipped, language, slots: all }: Request,
    step: Exclude<Match['step'], 'stop'>,
  ): Routed | undefined {
    const kind = { shortcut: 'say', catalog: 'patterns', intent: 'examples' }[step]
    const [first, second] = this.#routes.flatMap((route) => {
      const slots = all.get(route) ?? route.slots
      const fits = route.phrases.flatMap((phrase) => {
        const values = phrase.kind === kind && fit(phrase, words, skipped, slots)
        // With no verb before it, "kitchen light on?" asks whether it is.
        return values && !(slotIn(phrase.terms[0] ?? '') && doubts(text, route)) ? { values, phrase } : []
      })
      const [best] = fits.sort((a, b) => Object.keys(b.values).length - Object.keys(a.values).length)
      return best ? resultOf(step, route, slots, best.values, best.phrase.language ?? language) : []
    })
    return second ? miss('ambiguous') : first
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
    const { terms, values } = abstract(words, asked, this.#vocabulary)
    const idle = (term: string): boolean => term === 'one' || route.pairs.has(`{${slot}} ${term}`)
    if (values.length !== 1 || !terms.every((term) => slotIn(term) || idle(term))) return undefined
    return resultOf('intent', route, slots, { ...open.values, ...Object.fromEntries(values) }, language)
  }

  #intent(request: Request): Routed {
    const { text, words, slots: all } = request
    const readings = [...all].map(([route, slots]) => ({
      route,
      slots,
      ...read(route, words, slots, this.#vocabulary, this.#known),
    }))
    // The classifier reads the wording that leaves the least unexplained.
    const strange = ({ leftover }: Reading): number => leftover.filter((term) => !slotIn(term)).length
    const { terms, values } = readings.reduce((a, b) => (strange(b) < strange(a) ? b : a))
    const clauses = text
      .split(CLAUSE_END)
      .filter((part) => this.#vocabulary.courtesy.cover(split(part)).includes(false))
    if (clauses.length > 1 || this.#vocabulary.joiners.find(terms)) return miss('compound')

    const { intent, best, suggestions } = this.#classify(lessonText(terms))
    const reading = readings.find(({ route }) => route.name === best)
    if (reading?.twice) return miss('compound')
    if (reading && reading.share > 0.5 && (intent || suggestions.length > 0 || reading.leftover.length <= 1))
      return this.#weigh(
        reading,
        intent !== null && !doubts(text, reading.route),
        reading.nearest.language ?? request.language,
      )
    if (reading && intent && isTalk(reading.route))
      return resultOf('intent', reading.route, reading.slots, {}, request.language)
    const named = Object.values(values).find((value) => typeof value === 'string')
    return named ? miss('vague', { question: question('vague', request.language, named) }) : miss('no-match')
  }

  /** Words are never dropped on the way to an action: what is left over makes it a question. */
  #weigh(reading: Reading & { route: Route; slots: Slots }, sure: boolean, language: string): Routed {
    const { route, slots, values, leftover, nearest } = reading
    const routed = resultOf('intent', route, slots, values, language)
    if (routed.step === 'none' || (sure && (leftover.length === 0 || isTalk(route)))) return routed
    const shown = (_: string, slot: string): string => String(routed.args[slot] ?? '…')
    // The phrase that is put to the person must show the values that "yes" would run with.
    const honest = route.phrases.filter(({ text, terms }) =>
      [...route.specs.keys()].every((slot) =>
        slot in values ? text.includes(`{${slot}}`) : !terms.includes(`{${slot}}`),
      ),
    )
    const phrase = [nearest, ...honest.filter((one) => one.language === nearest.language), ...honest].find(
      (one) => honest.includes(one) && !bar(one.terms, this.#vocabulary),
    )
    const meant = phrase?.text.replace(SLOT, shown) ?? [route.name, ...Object.values(values)].join(' ')
    return miss(leftover.length > 0 ? 'unexplained' : 'unsure', {
      question: question('mean', language, meant),
      open: { route: route.name, values, language },
    })
  }

  #classify(text: string): ReturnType<Classifier['classify']> {
    if (!this.#classifier) {
      const examples = this.#routes.flatMap(({ name, phrases }) =>
        phrases.map(({ terms }) => ({ text: lessonText(terms), intent: name })),
      )
      this.#classifier = this.#cache ? learnCached(examples, this.#cache) : learn(examples)
    }
    return this.#classifier.classify(text)
  }
}

/** It only answers, so the classifier's confidence is enough. */
const isTalk = ({ input, specs }: Route): boolean => !input.tool && specs.size === 0

/** A question is no order. */
const doubts = (text: string, route: Route): boolean => !route.isQuestion && !isTalk(route) && wonders(text)

/** Takes a policy, or any object with its `routes` and `routing`. */
export function createRouter(settings: {
  readonly routes: Readonly<Record<string, RouteInput>>
  readonly routing?: Routing | undefined
}): Router {
  return new Router(settings.routes, settings.routing ?? {})
}
