// A door's turns: one at a time in each conversation, and "stop" ahead of them all.
import { within } from '../../base/deadline.ts'
import { DoorwardError, messageOf } from '../../base/error.ts'
import { quoted } from '../../base/visible.ts'
import type { Model } from '../../models/types.ts'
import type { Match } from '../../route/index.ts'
import { reject } from '../answer.ts'
import { planOf } from '../ask/plan.ts'
import { why as asking } from '../ask/reasons.ts'
import type { Runner } from '../call/runner.ts'
import { nameOfWho } from '../names.ts'
import type { Rules } from '../rules.ts'
import type { LiveList, Who } from '../types.ts'
import { Progress } from './progress.ts'
import { sentence } from './sentences.ts'
import { type Request, routable, type Setting } from './setting.ts'
import { signalStop, Transcript } from './transcript.ts'
import { Taking } from './turn.ts'
import type { Turn, TurnOptions, TurnStatus } from './types.ts'

const OPTIONS = 'system feature tools onText signal timeout maxSteps calls fast clarify'.split(' ')
const LIST_TIMEOUT_MS = 5000

const misuse = (message: string): DoorwardError => new DoorwardError('bad-turn', message)

function check(rules: Rules, model: Model | undefined, request: Request, options: TurnOptions): void {
  const { system, feature, tools, timeout, maxSteps = 1, calls = 'native' } = options
  const stray = Object.keys(options).find((option) => !OPTIONS.includes(option))
  if (stray) throw misuse(`A turn has no option ${quoted(stray)}. It has: ${OPTIONS.join(', ')}.`)
  if (model !== undefined && typeof model !== 'function')
    throw misuse("The first argument is a model from 'doorward/models', or undefined to serve only the routes.")
  if (typeof request !== 'string' && !Array.isArray(request)) throw misuse('The request is a text, or a list of parts.')
  if (!Number.isInteger(maxSteps) || maxSteps < 1) throw misuse('`maxSteps` must be a whole number, 1 or more.')
  if (!['native', 'text', 'command'].includes(calls)) throw misuse("`calls` is 'native', 'text' or 'command'.")
  planOf(rules, [{ role: 'user', content: request }], { system, feature, tools, timeout })
}

/** The turns of one conversation in this process. */
interface Line {
  last: Promise<unknown>
  readonly waiting: Set<AbortController>
}

type Work = (setting: Setting) => Promise<TurnStatus>

export class Turns {
  readonly #rules: Rules
  readonly #runner: Runner
  readonly #lists: readonly (readonly [string, LiveList])[]
  #lines = new Map<string, Line>()
  #tidying = new Set<Promise<unknown>>()

  constructor(rules: Rules, runner: Runner, lists: Readonly<Record<string, LiveList>> = {}) {
    this.#rules = rules
    this.#runner = runner
    const named = Object.keys(rules.policy.routes).length > 0 ? rules.router.lists : []
    this.#lists = named.map((name) => {
      const list = Object.hasOwn(lists, name) && lists[name]
      if (list) return [name, list]
      throw new DoorwardError('bad-route', `A route's slot needs the list ${quoted(name)}. Pass it in \`lists\`.`)
    })
  }

  /** The same queues with other tools. */
  with(rules: Rules, runner: Runner): Turns {
    const twin = new Turns(rules, runner, Object.fromEntries(this.#lists))
    ;[twin.#lines, twin.#tidying] = [this.#lines, this.#tidying]
    return twin
  }

  async take(who: Who, model: Model | undefined, request: Request, options: TurnOptions = {}): Promise<Turn> {
    check(this.#rules, model, request, options)
    const stop = this.#rules.router.stop(routable(request))
    if (stop) return this.#stop(who, request, stop, options)
    return this.#queue(who, model, options, true, (setting) => new Taking(setting).start(request))
  }

  async resume(who: Who, model: Model | undefined, options: TurnOptions = {}): Promise<Turn> {
    check(this.#rules, model, '', options)
    return this.#queue(who, model, options, false, (setting) => new Taking(setting).resume())
  }

  /** Waits for what each "stop" left to be written. */
  async settle(): Promise<void> {
    await Promise.all(this.#tidying)
  }

  async #stop(who: Who, request: Request, match: Match, options: TurnOptions): Promise<Turn> {
    for (const controller of this.#lines.get(nameOfWho(who))?.waiting ?? []) controller.abort()
    const progress = new Progress(this.#rules, options, () => {})
    progress.path = 'stop'
    progress.route = match.route
    const { tool, args } = match
    const signalled = signalStop(this.#rules, who).catch(() => {})
    const running = tool ? signalled.then(() => this.#runner.run(who, { tool, args })) : undefined
    const tidy: Work = async (setting) => {
      const { kept } = setting.transcript
      const no = { by: who.user, reason: 'The user said stop.' }
      for (const { approval, call } of kept.paused.splice(0)) {
        if ('refused' in (await reject(this.#rules.ledger, approval, no))) continue
        const content = `Nothing ran. ${no.reason}`
        for (const entry of kept.entries)
          entry.messages = entry.messages.map((one) =>
            one.role === 'tool' && one.id === call.id ? { ...one, content } : one,
          )
      }
      const outcome = await running
      if (outcome) setting.progress.note(outcome, args)
      await new Taking(setting).stopped(request, match)
      return 'stopped'
    }
    const tidied = this.#queue(who, undefined, {}, true, tidy, signalled).catch(() => {})
    this.#tidying.add(tidied)
    void tidied.then(() => this.#tidying.delete(tidied))

    const outcome = running && (await progress.time('tools', () => running))
    if (outcome) progress.note(outcome, args)
    return progress.end(progress.tell(match, outcome).status)
  }

  /** `first` is what a stop's own work waits for. No later stop cancels that work. */
  #queue(
    who: Who,
    model: Model | undefined,
    options: TurnOptions,
    newTurn: boolean,
    work: Work,
    first?: Promise<void>,
  ): Promise<Turn> {
    const name = nameOfWho(who)
    const line = this.#lines.get(name) ?? { last: Promise.resolve(), waiting: new Set() }
    const controller = new AbortController()
    const cancel = (): void => controller.abort()
    if (!first) line.waiting.add(controller)
    if (options.signal?.aborted) cancel()
    options.signal?.addEventListener('abort', cancel)
    const turn = Promise.all([line.last, first]).then(() => this.#hold(who, model, options, controller, newTurn, work))
    const last: Promise<unknown> = turn
      .catch(() => {})
      .then(() => {
        options.signal?.removeEventListener('abort', cancel)
        line.waiting.delete(controller)
        if (line.last === last) this.#lines.delete(name)
      })
    line.last = last
    this.#lines.set(name, line)
    return turn
  }

  async #hold(
    who: Who,
    model: Model | undefined,
    options: TurnOptions,
    controller: AbortController,
    newTurn: boolean,
    work: Work,
  ): Promise<Turn> {
    const rules = this.#rules
    const { signal } = controller
    const transcript = new Transcript(rules, who)
    const progress: Progress = new Progress(rules, options, (error) => {
      progress.reasons.push(asking.listenerFailed)
      progress.error = rules.masker.plain(messageOf(error), transcript.vault)
      controller.abort()
    })
    const fetch = (list: LiveList) => () =>
      within(LIST_TIMEOUT_MS, (own) => list({ ...who, signal: AbortSignal.any([own, signal]) }))
    const lists = Object.fromEntries(this.#lists.map(([name, list]) => [name, fetch(list)]))
    const route: Setting['route'] = (text, after) => rules.router.route(text, { lists, after })
    try {
      if (!(await transcript.open(controller, newTurn))) return progress.end('cancelled')
      const setting = { rules, runner: this.#runner, who, model, options, signal, progress, transcript, route }
      return progress.end(await work(setting).finally(() => transcript.save(true)))
    } catch (error) {
      progress.error = rules.masker.plain(messageOf(error), transcript.vault)
      progress.reasons.push(asking.checkFailed)
      progress.say(sentence('failed', progress.language))
      return progress.end('failed')
    }
  }
}
