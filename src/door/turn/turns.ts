// A door's turns: one at a time in each conversation, and "stop" ahead of them all.
import { within } from '../../base/deadline.ts'
import { DoorwardError } from '../../base/error.ts'
import { requireKnown } from '../../base/misuse.ts'
import { quoted } from '../../base/visible.ts'
import type { Model } from '../../models/types.ts'
import type { Match, Open, Routed } from '../../route/index.ts'
import { planOf } from '../ask/plan.ts'
import { why } from '../ask/reasons.ts'
import { run } from '../call/run.ts'
import { hasOutsideParts, type Request, wordsIn } from '../flow/hear.ts'
import { nameOfWho } from '../names.ts'
import type { Rules } from '../rules.ts'
import type { LiveList, Who } from '../types.ts'
import { sentence } from './sentences.ts'
import { TurnState } from './state.ts'
import { signalStop } from './transcript.ts'
import { recordStop, resumeTurn, startTurn } from './turn.ts'
import type { Turn, TurnOptions, TurnStatus } from './types.ts'

/** The turns of one conversation in this process. */
interface Queue {
  last: Promise<unknown>
  readonly cancellable: Set<AbortController>
}

const ASK_OPTIONS = ['system', 'feature', 'tools', 'onText', 'signal', 'timeout'] as const
const LIST_TIMEOUT_MS = 5000

export class Turns {
  readonly #lists: readonly (readonly [string, LiveList])[]
  readonly #queues = new Map<string, Queue>()
  /** Each "stop" that has been answered and is still being written. */
  readonly #stops = new Set<Promise<unknown>>()

  constructor(rules: Rules, lists: Readonly<Record<string, LiveList>> = {}) {
    const named = Object.keys(rules.policy.routes).length > 0 ? rules.router.lists : []
    this.#lists = named.map((name) => {
      const list = Object.hasOwn(lists, name) && lists[name]
      if (list) return [name, list]
      throw new DoorwardError('bad-route', `A route's slot needs the list ${quoted(name)}. Pass it in \`lists\`.`)
    })
  }

  async take(
    rules: Rules,
    who: Who,
    model: Model | undefined,
    request: Request,
    options: TurnOptions = {},
  ): Promise<Turn> {
    checkUse(rules, model, request, options)
    const turn = new TurnState(rules, who, options)
    // A request that comes with a picture or a document is about it, so it has no text to route.
    const text = hasOutsideParts(request) ? '' : wordsIn(request)
    const stop = rules.router.stop(text)
    if (stop) return this.#stop(turn, request, stop)
    const work = (): Promise<TurnStatus> => startTurn(turn, model, request, (after) => this.#route(turn, text, after))
    return this.#cancellable(turn, () => withTranscript(turn, request, work))
  }

  async resume(rules: Rules, who: Who, model: Model | undefined, options: TurnOptions = {}): Promise<Turn> {
    checkUse(rules, model, '', options)
    const turn = new TurnState(rules, who, options)
    return this.#cancellable(turn, () => withTranscript(turn, undefined, () => resumeTurn(turn, model)))
  }

  /** Waits for what each "stop" left to be written. */
  async settle(): Promise<void> {
    await Promise.all(this.#stops)
  }

  #route({ rules, who, signal }: TurnState, text: string, after: Open | undefined): Promise<Routed> {
    const fetch = (list: LiveList) => () =>
      within(LIST_TIMEOUT_MS, (own) => list({ ...who, signal: AbortSignal.any([own, signal]) }))
    const lists = Object.fromEntries(this.#lists.map(([name, list]) => [name, fetch(list)]))
    return rules.router.route(text, { lists, after })
  }

  /** Answers at once. The transcript is written later, in its place in the queue, and no further stop cancels that. */
  async #stop(turn: TurnState, request: Request, match: Match): Promise<Turn> {
    const { rules, who } = turn
    const { tool, args } = match
    for (const controller of this.#queues.get(nameOfWho(who))?.cancellable ?? []) controller.abort()
    const signalled = signalStop(rules, who).catch(() => {})
    const running = tool ? signalled.then(() => run(rules, who, { tool, args })) : undefined

    const later = new TurnState(rules, who, {})
    const write = (): Promise<Turn> => withTranscript(later, request, () => recordStop(later, match, running))
    const writing = this.#enqueue(who, () => signalled.then(write))
    this.#stops.add(writing)
    void writing.then(() => this.#stops.delete(writing))

    turn.path = 'stop'
    turn.route = match.route
    const outcome = running && (await turn.time('tools', () => running))
    if (outcome) turn.addOutcome(outcome, args)
    const { status, text } = turn.routeAnswer(match, outcome)
    turn.say(text)
    return turn.result(status)
  }

  /** Queues a turn that its caller's signal, or a "stop", can cancel. */
  async #cancellable({ who, options, controller }: TurnState, work: () => Promise<Turn>): Promise<Turn> {
    const { cancellable } = this.#queueOf(who)
    const cancel = (): void => controller.abort()
    if (options.signal?.aborted) cancel()
    options.signal?.addEventListener('abort', cancel)
    cancellable.add(controller)
    try {
      return await this.#enqueue(who, work)
    } finally {
      cancellable.delete(controller)
      options.signal?.removeEventListener('abort', cancel)
    }
  }

  #enqueue(who: Who, work: () => Promise<Turn>): Promise<Turn> {
    const queue = this.#queueOf(who)
    const done: Promise<Turn> = queue.last.then(work, work).finally(() => {
      if (queue.last === done) this.#queues.delete(nameOfWho(who))
    })
    queue.last = done
    return done
  }

  #queueOf(who: Who): Queue {
    const name = nameOfWho(who)
    const queue = this.#queues.get(name) ?? { last: Promise.resolve(), cancellable: new Set() }
    this.#queues.set(name, queue)
    return queue
  }
}

/** Does `work` while the turn has the transcript to itself. Whatever is thrown becomes a failed turn. */
async function withTranscript(
  turn: TurnState,
  request: Request | undefined,
  work: () => Promise<TurnStatus>,
): Promise<Turn> {
  const { transcript } = turn
  try {
    if (!(await transcript.open(turn.controller, request))) return turn.result('cancelled')
    return turn.result(await work().finally(() => transcript.close()))
  } catch (error) {
    turn.addError(why.checkFailed, error)
    turn.say(sentence('failed', transcript.entry.language))
    return turn.result('failed')
  }
}

function checkUse(rules: Rules, model: Model | undefined, request: Request, options: TurnOptions): void {
  const misuse = (message: string): DoorwardError => new DoorwardError('bad-turn', message)
  requireKnown(options, [...ASK_OPTIONS, 'maxSteps', 'calls', 'fast', 'clarify'], 'A turn')
  const { maxSteps = 1, calls = 'native', fast, clarify, ...forAsk } = options
  if (model !== undefined && typeof model !== 'function')
    throw misuse("The first argument is a model from 'doorward/models', or undefined to serve only the routes.")
  if (typeof request !== 'string' && !Array.isArray(request)) throw misuse('The request is a text, or a list of parts.')
  if (!Number.isInteger(maxSteps) || maxSteps < 1) throw misuse('`maxSteps` must be a whole number, 1 or more.')
  if (!['native', 'text', 'command'].includes(calls)) throw misuse("`calls` is 'native', 'text' or 'command'.")
  planOf(rules, [{ role: 'user', content: request }], forAsk)
}
