// One turn: the router or the model proposes, the door runs, and the answer is held to the receipts.
import type { Json, JsonObject } from '../../base/json.ts'
import type { Reason } from '../../base/reason.ts'
import type { Model, ModelCall, Part } from '../../models/types.ts'
import type { Match, Routed } from '../../route/index.ts'
import { FALSE_CLAIM } from '../../text/claims/index.ts'
import { languageOf } from '../../text/language.ts'
import { newId, toolMessage } from '../ask/calls.ts'
import type { Reply } from '../ask/types.ts'
import { hear } from '../flow/hear.ts'
import { Memory } from '../flow/memory.ts'
import type { Call, Outcome } from '../types.ts'
import { givingCommands, NONE, writingCalls } from './plain.ts'
import type { Progress } from './progress.ts'
import { sentence, why } from './sentences.ts'
import { type Request, routable, type Setting, wordsIn } from './setting.ts'
import { speak } from './speak.ts'
import type { Entry } from './transcript.ts'
import type { TurnStatus } from './types.ts'

/** Why a step gave no answer. */
interface Setback {
  readonly status: Exclude<TurnStatus, 'question' | 'cancelled'>
  /** What to tell the model. A denied call's result already does. */
  readonly reason?: Reason | undefined
  /** No retry can help. */
  readonly final?: boolean
}

const MAX_STEPS = 8

export class Taking {
  readonly #at: Setting
  readonly #progress: Progress
  #entry: Entry = { id: newId(), language: 'en', messages: [], ran: [] }
  /** As it was given. The transcript has it masked and without its pictures. */
  #request: Request | undefined

  constructor(setting: Setting) {
    this.#at = setting
    this.#progress = setting.progress
  }

  async start(request: Request): Promise<TurnStatus> {
    const { model, options, transcript, signal } = this.#at
    const progress = this.#progress
    const after = transcript.kept.open
    const route = (): Promise<Routed> => progress.time('route', () => this.#at.route(routable(request), after))
    this.#begin(request)

    const routed = model && options.fast === false && !options.clarify ? undefined : await route()
    if (signal.aborted) return 'cancelled'
    if (routed?.step === 'none') progress.reasons.push(routed.reason)
    const served = routed && (routed.step === 'none' ? options.clarify : options.fast !== false)
    const status = routed && (served || !model) ? await this.#follow(routed, routed.step) : undefined
    if (status) return status
    if (model) return this.#converse(model, async () => routed ?? route())
    progress.reasons.push(why.noModel)
    progress.say(sentence('unmatched', progress.language))
    return 'unmatched'
  }

  /** Puts a "stop" into the transcript, once the turn that it stopped has ended. */
  async stopped(request: Request, match: Match): Promise<void> {
    const [outcome] = this.#progress.outcomes
    this.#begin(request)
    await this.#hear()
    if (outcome) await this.#keep({ id: newId(), tool: outcome.tool, args: match.args }, outcome, match)
    await this.#reply(sentence('stopped', match.language))
  }

  /** Takes up the calls that waited. The answer follows once the latest turn waits for none. */
  async resume(): Promise<TurnStatus> {
    const { runner, who, signal, transcript, model } = this.#at
    const { kept } = transcript
    const progress = this.#progress
    const waited = [...kept.paused]
    if (waited.length === 0) {
      progress.reasons.push(why.notPaused)
      return 'unmatched'
    }
    this.#entry = kept.entries.at(-1) ?? this.#entry
    progress.language = this.#entry.language
    let status: TurnStatus = 'pending'
    let forModel = false
    for (const paused of waited) {
      if (signal.aborted) return 'cancelled'
      const { approval, call, match } = paused
      const outcome = await progress.time('tools', () => runner.resume(who, approval, undefined, signal))
      progress.note(outcome, call.args)
      progress.path = match?.step ?? 'model'
      progress.route = match?.route || undefined
      if (outcome.status === 'pending') continue
      kept.paused = kept.paused.filter((other) => other !== paused)
      const { messages } = this.#entry
      const place = messages.findLastIndex((message) => message.role === 'tool' && message.id === call.id)
      if (paused.entry === this.#entry.id && place >= 0) {
        messages[place] = toolMessage({ ...outcome, ...call })
        if (outcome.status === 'ran') this.#entry.ran.push(call.id)
      } else {
        // The talk has moved on since, so the call is told again where it really ran.
        await this.#keep({ ...call, id: newId() }, outcome, match)
      }
      if (match) status = await this.#answer(match, outcome)
      else forModel = true
    }
    if (kept.paused.some(({ entry }) => entry === this.#entry.id) || (status === 'pending' && !forModel))
      return this.#end({ status: 'pending' })
    if (!forModel) return status
    if (model) return this.#converse(model)
    const failure = progress.outcomes.find((outcome) => outcome.status === 'denied' || outcome.status === 'failed')
    return this.#end({ status: failure?.status === 'denied' ? 'denied' : failure ? 'failed' : 'answered' })
  }

  #begin(request: Request): void {
    const { kept } = this.#at.transcript
    this.#request = request
    this.#entry = { ...this.#entry, language: languageOf(wordsIn(request)) }
    this.#progress.language = this.#entry.language
    kept.entries.push(this.#entry)
    kept.open = undefined
  }

  #mask<Value extends Json>(value: Value): Promise<Value> {
    return this.#at.rules.masker.conceal(value, this.#at.transcript.vault, [])
  }

  /** Enters the request, once it is known not to be refused. */
  async #hear(): Promise<void> {
    const request = this.#request
    if (this.#entry.messages.length > 0 || request === undefined) return
    const masked = async (part: Part): Promise<Part> =>
      part.type === 'text' ? { ...part, text: await this.#mask(part.text) } : { type: 'text', text: '(a picture)' }
    const content = typeof request === 'string' ? await this.#mask(request) : await Promise.all(request.map(masked))
    this.#entry.messages.push({ role: 'user', content })
  }

  async #reply(text: string): Promise<void> {
    if (this.#entry.messages.length > 0)
      this.#entry.messages.push({ role: 'assistant', content: await this.#mask(text) })
  }

  /** Acts on what the router found. Gives nothing if that is neither a match nor a question. */
  async #follow(routed: Routed, path: Progress['path']): Promise<TurnStatus | undefined> {
    const progress = this.#progress
    if (routed.step === 'none' && !routed.question) return undefined
    progress.path = path
    await this.#hear()
    if (routed.step === 'none') {
      this.#at.transcript.kept.open = routed.open
      await this.#reply(progress.say(routed.question))
      return 'question'
    }
    progress.route = routed.route
    if (!routed.tool) return this.#answer(routed, undefined)
    // No model is asked here, so the flow rules have not heard the request yet.
    await Memory.update(this.#at.rules, this.#at.who, (tx, memory) => hear(tx, memory, this.#request ?? ''))
    const call = { id: newId(), tool: routed.tool, args: routed.args }
    const outcome = await this.#run(call)
    await this.#keep(call, outcome, routed)
    return this.#answer(routed, outcome)
  }

  async #answer(match: Match, outcome: Outcome | undefined): Promise<TurnStatus> {
    if (this.#at.signal.aborted) return 'cancelled'
    const { status, text } = this.#progress.tell(match, outcome)
    // An untrusted result must not come back to the model as its own words, which no guard reads.
    const quotes = outcome?.status === 'ran' && !this.#at.rules.tools.get(outcome.tool)?.entry.trustedResult
    if (!quotes && status !== 'pending') await this.#reply(text)
    return status
  }

  async #run(call: Call, batch?: string): Promise<Outcome> {
    const { runner, who, signal } = this.#at
    // Some servers number every reply's calls from zero, and the same id would be taken for a retry.
    const outcome = await this.#progress.time('tools', () =>
      runner.run(who, { ...call, id: newId() }, { signal }, batch),
    )
    this.#progress.note(outcome, call.args as Json)
    return outcome
  }

  /** Enters a call that no reply of the model holds, with its result. */
  async #keep(given: ModelCall, outcome: Outcome, match: Match | undefined): Promise<void> {
    const call = { ...given, args: await this.#mask(given.args) }
    this.#entry.messages.push({ role: 'assistant', content: '', calls: [call] })
    this.#result(call, outcome, match)
  }

  #result(call: ModelCall, outcome: Outcome, match: Match | undefined): void {
    const { id: entry, messages, ran } = this.#entry
    messages.push(toolMessage({ ...outcome, id: call.id }))
    if (outcome.status === 'ran') ran.push(call.id)
    if (outcome.status === 'pending')
      this.#at.transcript.kept.paused.push({ approval: outcome.approval.id, entry, call, match })
  }

  async #converse(model: Model, fallback?: () => Promise<Routed>): Promise<TurnStatus> {
    const { options, signal, transcript } = this.#at
    const { maxSteps = MAX_STEPS, calls } = options
    const progress = this.#progress
    const speaker = calls === 'text' ? writingCalls(model) : calls === 'command' ? givingCommands(model) : model
    progress.path = 'model'
    let [setback, retried]: [Setback | undefined, boolean] = [undefined, false]
    for (let step = 0; step < maxSteps; step++) {
      const next: TurnStatus | Setback | undefined = await this.#step(speaker, setback?.reason)
      if (signal.aborted) return 'cancelled'
      if (typeof next === 'string') return next
      setback = next
      if (setback && (retried || setback.final)) break
      retried ||= setback !== undefined
      await transcript.save(false)
    }
    if (!setback) progress.reasons.push(why.outOfSteps(maxSteps))
    // Once anything has started, the router could do it a second time.
    const untouched = progress.outcomes.every(({ status }) => status === 'denied')
    const routed = setback && untouched ? await fallback?.() : undefined
    if (routed?.step === 'none') progress.reasons.push(routed.reason)
    return (routed && (await this.#follow(routed, 'fallback'))) ?? this.#end(setback ?? { status: 'out-of-steps' })
  }

  async #end({ status, reason }: Setback): Promise<TurnStatus> {
    const { language, receipts } = this.#progress
    const said = sentence(reason === FALSE_CLAIM ? 'false-claim' : status, language)
    // "I did not do it" must not hide the part that was done.
    const ran = status === 'answered' ? [] : [...new Set(receipts.map(({ tool }) => tool))]
    const text = this.#progress.say(ran.length > 0 ? `${said} ${sentence('ran', language)} ${ran.join(', ')}.` : said)
    if (status !== 'pending') await this.#reply(text)
    return status
  }

  /** One reply and its calls. Gives the turn's end, a setback, or nothing if the model has results to read. */
  async #step(model: Model, told: Reason | undefined): Promise<TurnStatus | Setback | undefined> {
    const progress = this.#progress
    const before = progress.answer
    const { reply, lied } = await speak(this.#at, model, this.#entry, this.#request, told)
    const { status, message, reasons } = reply
    if (status === 'refused') return this.#end({ status })
    if (status !== 'cancelled' && status !== 'failed') await this.#hear()
    if (status === 'declined' && !reply.text) return this.#end({ status })
    if (status !== 'answered' && status !== 'declined') {
      progress.retract(before)
      return status === 'cancelled' ? status : { status, reason: reasons[0], final: status === 'failed' }
    }
    if (message.calls) return this.#calls(reply, lied ? { ...message, content: '' } : message)
    if (this.#at.options.calls === 'command') {
      const reason = reply.text === NONE ? why.noneFits : why.noCommand
      progress.reasons.push(reason)
      return reason === why.noneFits ? { status: 'unmatched', final: true } : { status: 'withheld', reason }
    }
    if (lied) {
      progress.retract(before)
      return { status: 'withheld', reason: FALSE_CLAIM }
    }
    this.#entry.messages.push(message)
    return status
  }

  async #calls(reply: Reply, message: Reply['message']): Promise<TurnStatus | Setback | undefined> {
    const { options, rules } = this.#at
    const [ready, refused] = [[...reply.calls], [...reply.denied]]
    const [batch, outcomes] = [crypto.randomUUID(), [] as Outcome[]]
    let match: Match | undefined
    const calls = this.#at.transcript.distinct(message.calls ?? [])
    this.#entry.messages.push({ ...message, calls })
    for (const [at, call] of calls.entries()) {
      const runnable = ready[0]?.tool === call.tool && ready[0].id === message.calls?.[at]?.id
      const outcome = runnable ? await this.#run(ready.shift() as Call, batch) : (refused.shift() as Outcome)
      if (!runnable) this.#progress.note(outcome, call.args)
      if (options.calls === 'command')
        match = rules.router.matchFor(call.tool, call.args as JsonObject, this.#progress.language)
      this.#result(call, outcome, match)
      outcomes.push(outcome)
    }
    const last = outcomes.at(-1)
    if (this.#at.signal.aborted) return 'cancelled'
    if (outcomes.some(({ status }) => status === 'pending')) return this.#end({ status: 'pending' })
    if (outcomes.some(({ status }) => status === 'denied')) return { status: 'denied' }
    return match && this.#answer(match, last)
  }
}
