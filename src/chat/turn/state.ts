// One turn under way: what it works with, and what it has said and done so far.
import type { Json, JsonObject } from '../../base/json.ts'
import type { ModelCall } from '../../base/model.ts'
import type { Reason } from '../../base/reason.ts'
import { runAll } from '../../door/call/submit.ts'
import type { Call, Outcome, Who } from '../../door/types.ts'
import { onlyReads } from '../../request/index.ts'
import { answerOf, type Match } from '../../route/index.ts'
import type { FullCore } from '../full-core.ts'
import { newId } from '../generate/calls.ts'
import { why } from '../generate/reasons.ts'
import { type Closing, closingText, sentence } from './sentences.ts'
import { Transcript } from './transcript.ts'
import type { Receipt, Turn, TurnOptions, TurnStatus } from './types.ts'

const PARAGRAPH = '\n\n'

export class TurnState {
  readonly core: FullCore
  readonly who: Who
  readonly options: TurnOptions
  readonly transcript: Transcript
  readonly controller = new AbortController()
  readonly signal: AbortSignal = this.controller.signal
  answer = ''
  path: Turn['path'] = 'none'
  route: string | undefined
  error: string | undefined
  readonly reasons = new Set<Reason>()
  readonly outcomes: Outcome[] = []
  readonly times = { route: 0, redact: 0, input: 0, model: 0, output: 0, tools: 0 }
  readonly #receipts: Receipt[] = []
  readonly #start = performance.now()
  /** White space waits for what comes after it, because a new paragraph would replace it. */
  #heldSpace = ''
  #startsParagraph = false

  constructor(core: FullCore, who: Who, options: TurnOptions) {
    this.core = core
    this.who = who
    this.options = options
    this.transcript = new Transcript(core, who)
  }

  /** Adds to the answer, byte for byte. Only the white space between two paragraphs is the turn's own. */
  write(text: string): void {
    const words = text.trimEnd()
    if (!words) {
      this.#heldSpace += text
      return
    }
    const piece = this.#heldSpace + words
    this.#append(this.#startsParagraph && this.answer ? PARAGRAPH + piece.replace(/^\s*\n/, '') : piece)
    this.#startsParagraph = false
    this.#heldSpace = text.slice(words.length)
  }

  /** Adds a paragraph to the answer. */
  say(text: string): void {
    this.#heldSpace = ''
    this.#startsParagraph = true
    this.write(text)
  }

  /** Lets out the white space that the model's last reply ended in. */
  finishText(): void {
    if (this.#heldSpace && !this.#startsParagraph) this.#append(this.#heldSpace)
    this.#heldSpace = ''
  }

  /** Cuts the answer back to `answer`, unless the rest has already been streamed to the user. */
  retract(answer: string): void {
    if (!this.options.onText) this.answer = answer
  }

  async time<T>(stage: 'route' | 'tools', work: () => Promise<T>): Promise<T> {
    const start = performance.now()
    const done = await work()
    this.times[stage] += performance.now() - start
    return done
  }

  /** Puts calls through the door. Each gets a new id, since one that has left the transcript could pass for a retry. */
  async run(calls: readonly Call[]): Promise<Outcome[]> {
    const { core, who, signal } = this
    const fresh = calls.map((call) => ({ ...call, id: newId() }))
    const outcomes = await this.time('tools', () => runAll(core, who, fresh, { signal }))
    for (const [at, outcome] of outcomes.entries()) this.addOutcome(outcome, calls[at]?.args as Json)
    return outcomes
  }

  /** Runs the calls of a reply that the transcript holds, and enters their results. */
  async runProposed(calls: readonly ModelCall[]): Promise<Outcome[]> {
    const outcomes = await this.run(calls)
    for (const [at, call] of calls.entries()) {
      const outcome = outcomes[at] as Outcome
      this.transcript.addResult(call, outcome, this.matchOf(call), calls.slice(at + 1))
    }
    return outcomes
  }

  /** A model that only gives commands writes no answer, so the tool's route does. */
  matchOf({ tool, args }: ModelCall): Match | undefined {
    if (this.options.calls !== 'command') return undefined
    return this.core.router().matchFor(tool, args as JsonObject, this.transcript.entry.language)
  }

  addOutcome(outcome: Outcome, args: Json): void {
    const { id, tool } = outcome
    this.outcomes.push(outcome)
    if (outcome.status === 'ran') this.#receipts.push({ id, tool, args, result: outcome.result })
    // Of a call that ran, only what kept its result from the model is a reason of the turn.
    for (const reason of outcome.reasons)
      if (outcome.status !== 'ran' || (outcome.masked === undefined && reason === outcome.reasons.at(-1)))
        this.reasons.add(reason)
    this.error = outcome.error ?? this.error
  }

  addError(reason: Reason, error: unknown): void {
    this.reasons.add(reason)
    this.error = this.core.masker.error(error, this.transcript.vault)
  }

  /** Ends with a route's own answer, given what came of its call. */
  async endWithRoute(match: Match, outcome: Outcome | undefined): Promise<TurnStatus> {
    if (this.signal.aborted) return 'cancelled'
    const { status, text } = this.routeAnswer(match, outcome)
    this.say(text)
    // An untrusted result must not come back to the model as its own words, which no guard reads.
    const quotes = outcome?.status === 'ran' && !this.core.tools.get(outcome.tool)?.entry.trustedResult
    if (!quotes && status !== 'pending') await this.transcript.addAnswer(text)
    return status
  }

  routeAnswer(match: Match, outcome: Outcome | undefined): { status: TurnStatus; text: string } {
    const { language, step } = match
    if (outcome && outcome.status !== 'ran') return { status: outcome.status, text: sentence(outcome.status, language) }
    const status = step === 'stop' ? 'stopped' : 'answered'
    const { guards } = this.core
    // The same types stay hidden as in a model's answer.
    const redactor = guards.outputRedactor(guards.feature(this.options.feature))
    const { text } = redactor.text(answerOf(match, outcome?.result), (type) => `[${type}]`)
    return { status, text: text.trim() || sentence(status, language) }
  }

  /** Ends with one of the turn's own sentences. */
  async endWith({ status, sentenceName = status, text: given }: Closing): Promise<TurnStatus> {
    const { language } = this.transcript.entry
    // The person who waits for a refund need not be told of a lookup. After a false claim, every call is named.
    const isLookup = (tool: string): boolean => this.core.policy.tool(tool)?.risk === 'safe' && onlyReads(tool)
    const isNamed = ({ tool }: { tool: string }): boolean => sentenceName === 'false-claim' || !isLookup(tool)
    const done = status === 'answered' ? [] : this.#receipts.filter(isNamed)
    const text = given ?? closingText(sentenceName, language, done)
    this.say(text)
    if (status !== 'pending') await this.transcript.addAnswer(text)
    return status
  }

  result(status: TurnStatus): Turn {
    const { answer, path, route, outcomes, error } = this
    return {
      status,
      answer,
      path,
      ...(route !== undefined && { route }),
      receipts: this.#receipts,
      outcomes,
      approvals: outcomes.flatMap((outcome) => (outcome.status === 'pending' ? outcome.approval : [])),
      reasons: [...this.reasons],
      ...(error !== undefined && { error }),
      times: { ...this.times, total: performance.now() - this.#start },
    }
  }

  #append(piece: string): void {
    this.answer += piece
    void this.#stream(piece)
  }

  async #stream(piece: string): Promise<void> {
    try {
      await this.options.onText?.(piece)
    } catch (error) {
      this.addError(why.listenerFailed, error)
      this.controller.abort()
    }
  }
}
