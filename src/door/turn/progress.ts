// What a turn has said and done so far.
import type { Json } from '../../base/json.ts'
import type { Reason } from '../../base/reason.ts'
import { answerOf, type Match } from '../../route/index.ts'
import type { Rules } from '../rules.ts'
import type { Outcome } from '../types.ts'
import { sentence } from './sentences.ts'
import type { Receipt, Turn, TurnOptions, TurnStatus } from './types.ts'

export class Progress {
  path: Turn['path'] = 'none'
  route: string | undefined
  language = 'en'
  error: string | undefined
  readonly reasons: Reason[] = []
  readonly outcomes: Outcome[] = []
  readonly receipts: Receipt[] = []
  readonly times = { route: 0, redact: 0, input: 0, model: 0, output: 0, tools: 0 }
  answer = ''
  readonly #rules: Rules
  readonly #options: TurnOptions
  readonly #onFailure: (error: unknown) => void
  readonly #start = performance.now()
  #gap = ''

  constructor(rules: Rules, options: TurnOptions, onFailure: (error: unknown) => void) {
    this.#rules = rules
    this.#options = options
    this.#onFailure = onFailure
  }

  /** Adds to the answer. White space waits for the text after it, so none is left at either end. */
  write(text: string): void {
    const words = text.trimEnd()
    if (!words) {
      if (this.#gap !== '\n\n') this.#gap += text
      return
    }
    const piece = this.answer ? this.#gap + words : words.trimStart()
    this.#gap = text.slice(words.length)
    this.answer += piece
    ;(async () => this.#options.onText?.(piece))().catch(this.#onFailure)
  }

  /** Starts a new paragraph. */
  say(text = ''): string {
    this.#gap = '\n\n'
    this.write(text)
    return text
  }

  /** Takes back what followed `answer`, unless it has been shown. */
  retract(answer: string): void {
    if (!this.#options.onText) this.answer = answer
  }

  async time<T>(stage: 'route' | 'tools', work: () => Promise<T>): Promise<T> {
    const start = performance.now()
    const done = await work()
    this.times[stage] += performance.now() - start
    return done
  }

  note(outcome: Outcome, args: Json): void {
    const { id, tool } = outcome
    this.outcomes.push(outcome)
    if (outcome.status === 'ran') this.receipts.push({ id, tool, args, result: outcome.result })
    else this.reasons.push(...outcome.reasons)
    this.error = outcome.error ?? this.error
  }

  /** Plain code's answer to a match, given what came of its call. */
  tell(match: Match, outcome: Outcome | undefined): { status: TurnStatus; text: string } {
    const { language, step } = match
    if (outcome && outcome.status !== 'ran')
      return { status: outcome.status, text: this.say(sentence(outcome.status, language)) }
    const status = step === 'stop' ? 'stopped' : 'answered'
    const { masker, guards } = this.#rules
    // The same types stay hidden as in a model's answer.
    const redactor = masker.only(guards.of(this.#options.feature).output.redact)
    const { text } = redactor.text(answerOf(match, outcome?.result), (type) => `[${type}]`)
    return { status, text: this.say(text.trim() || sentence(status, language)) }
  }

  end(status: TurnStatus): Turn {
    const { answer, path, route, receipts, outcomes, reasons, error } = this
    return {
      status,
      answer,
      path,
      ...(route !== undefined && { route }),
      receipts,
      outcomes,
      approvals: outcomes.flatMap((outcome) => (outcome.status === 'pending' ? outcome.approval : [])),
      reasons: [...new Set(reasons)],
      ...(error !== undefined && { error }),
      times: { ...this.times, total: performance.now() - this.#start },
    }
  }
}
