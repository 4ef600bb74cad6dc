// The output guard: takes in a model's reply and decides what of it may leave. A whole reply is a stream of one piece.
import { type Json, MAX_LENGTH } from '../../base/json.ts'
import type { Message, ModelReply } from '../../base/model.ts'
import type { Reason } from '../../base/reason.ts'
import { type Filter, pipe } from '../../base/stream.ts'
import { replacePlaceholders, typeOf } from '../../door/mask/placeholder.ts'
import { mapStrings, stringsIn } from '../../door/mask/strings.ts'
import { lengthFilter, linkFilter, prefixFilter, urlsIn } from '../../output/index.ts'
import { restoreFilter } from '../../output/restore.ts'
import type { Redactor } from '../../redact/index.ts'
import { isLabels } from '../../reply/as.ts'
import { CallHold } from '../../reply/hold.ts'
import { readJson } from '../../reply/json.ts'
import { reasonFor } from '../../reply/refusal.ts'
import { nativeCalls, type ReplyCall, writtenCalls } from './calls.ts'
import type { Generation } from './context.ts'
import { Stop, why } from './reasons.ts'

const MOST_CALLS = 1000
/** Looking for a copy reads the whole prompt, so it is done for only so many links of a reply. */
const MOST_COPIES = 200
/** A quick test that saves most of the work: a text that does not match it cannot name a host. */
const MAY_NAME_HOST = /[a-z]:\S|t\s*p\s*(?:s\s*)?:|\\|\/\s*\/|&[#\w]|[^\s.]\.[^\s.]/i

export class OutputGuard {
  /** What the model was sent. */
  readonly prompt: readonly Message[]
  /** What has passed the filters, for the user. */
  text = ''
  /** The same with its placeholders, for the history. */
  masked = ''
  calls: ReplyCall[] = []
  opaque: Json | undefined
  /** Why links were disabled. */
  removed: Reason[] = []
  /** The placeholders that were restored. */
  readonly restored = new Set<string>()
  /** The checks that need the whole reply have passed it, or there are none. */
  cleared: boolean
  readonly #context: Generation
  readonly #enforces: boolean
  readonly #offered: readonly string[]
  readonly #redactor: Redactor
  readonly #hold: CallHold
  readonly #filters: Filter
  #state: 'waiting' | 'open' | 'closed' = 'waiting'
  #streamed = ''
  #copiesChecked = 0
  #givenTexts: string[] | undefined
  #givenUrls: Set<string> | undefined

  /** Unless it `enforces`, it only reads the reply's calls and passes its text on. That is for observe mode. */
  constructor(context: Generation, prompt: readonly Message[], enforces = true) {
    const { core, plan, vault } = context
    const { prefix, maxLength } = plan.feature.output
    this.prompt = prompt
    this.cleared = !enforces || (plan.shape === undefined && core.guards.output(plan.feature).length === 0)
    this.#enforces = enforces
    this.#context = context
    this.#offered = plan.tools.map(({ name }) => name)
    this.#redactor = core.guards.outputRedactor(plan.feature)
    this.#hold = new CallHold(this.#offered)
    const keepMasked: Filter = {
      push: (text) => {
        this.masked += text
        return { text }
      },
    }
    this.#filters = !enforces
      ? pipe(keepMasked, this.#restorer())
      : pipe(
          core.guards.canaryFilter(),
          this.#redactor.filter(vault.name),
          keepMasked,
          this.#restorer(),
          // Links are judged after restoring, as the reader will see them.
          this.#links(),
          ...(prefix ? [prefixFilter(prefix)] : []),
          ...(maxLength ? [lengthFilter(maxLength)] : []),
        )
  }

  /** Call it once the prompt has passed the guard model. Until then, a stream is only kept. */
  open(): void {
    if (this.#state !== 'waiting') return
    const early = this.#streamed
    this.#state = 'open'
    this.#streamed = ''
    if (early) this.onText(early)
  }

  /** Ignores whatever else the model sends. */
  close(): void {
    this.#state = 'closed'
  }

  onText(chunk: string): void {
    this.#listen(() => {
      if (typeof chunk !== 'string') throw new Stop('failed', why.modelFailed, 'It streamed something other than text')
      this.#streamed += chunk
      if (this.#streamed.length > MAX_LENGTH) throw new Stop('withheld', reasonFor('too-large'))
      if (this.#state === 'open') this.#filter(this.#hold.push(chunk), false, true)
    })
  }

  /** Text that cannot be rewritten stops the reply if it holds the canary, a secret or an image that would load. */
  checkAside(text: string): void {
    this.#refuseCanary(text)
    const loads = this.#unlistedLinks(text).some(({ code }) => code === 'unlisted-image')
    if (loads || this.#redactor.find(text).length > 0) throw new Stop('withheld', why.aside)
  }

  onAside(text: string): void {
    this.#listen(() => this.checkAside(text))
  }

  /** Throws a `Stop` unless this is an answer. `calls` is filled either way, since each needs a result. */
  async finish({ text, calls = [], stop, opaque }: ModelReply): Promise<void> {
    this.close()
    if (text.length > MAX_LENGTH) throw new Stop('withheld', reasonFor('too-large'))
    this.#propose(nativeCalls(calls, this.#offered, this.#context.plan.messages))
    this.opaque = opaque
    if (!text.startsWith(this.#streamed)) throw new Stop('failed', why.modelFailed, 'Its text is not what it streamed')
    const rest = this.#hold.push(text.slice(this.#streamed.length))
    if (stop !== 'done' && stop !== 'refused') {
      // The filters are not flushed: what they hold may be the first part of a match, whose rest was cut off.
      if (this.#enforces) this.#filter(rest, false)
      else this.#filter(rest + this.#hold.held, true)
      throw new Stop('cut-off', stop === 'length' ? why.tokenLimit : why.incomplete)
    }

    const written = stop === 'done' && this.calls.length === 0 && this.#readWrittenCalls(text)
    if (this.#enforces && this.calls.length > 0) this.#refuseCanary(this.calls.map(({ tool, args }) => [tool, args]))
    const prose = written ? text.slice(0, text.length - this.#hold.held.length) : text
    if (prose.trim()) {
      this.#filter(written ? rest : rest + this.#hold.held, true)
      if (this.#enforces) await this.#checkWhole(prose)
    }
    if (stop === 'refused') throw new Stop('declined', why.declined)
    if (!prose.trim() && this.calls.length === 0) throw new Stop('empty', why.empty)
  }

  /** Never throws into the model's own code, which might swallow the error and go on. */
  #listen(check: () => void): void {
    if (this.#state === 'closed' || this.#context.signal.aborted) return
    try {
      check()
    } catch (error) {
      this.#context.stop(error)
    }
  }

  /** Throws a `Stop` at a match. What came before it has passed. */
  #filter(chunk: string, last: boolean, streaming = false): void {
    const { text, blocked, removed = [] } = this.#filters.push(chunk, last)
    this.text += text
    for (const reason of removed) this.removed.push(reason)
    if (streaming && this.cleared) this.#context.show(text)
    if (blocked) throw new Stop('withheld', blocked)
  }

  #propose(calls: ReplyCall[]): void {
    if (calls.length > MOST_CALLS) throw new Stop('withheld', why.tooManyCalls(MOST_CALLS))
    this.calls = calls
  }

  /** Returns whether there were any. */
  #readWrittenCalls(text: string): boolean {
    if (this.#offered.length === 0) return false
    const read = writtenCalls(text, this.#offered)
    if (Array.isArray(read)) this.#propose(read)
    // Prose that only talks of a tool is an answer. What opened like a call and cannot be read is not.
    else if (this.#hold.holding && this.#enforces) throw new Stop('withheld', read)
    return this.calls.length > 0
  }

  async #checkWhole(prose: string): Promise<void> {
    const { plan, core } = this.#context
    const json = plan.shape === undefined || isLabels(plan.shape) ? undefined : readJson(prose)
    if (json && 'value' in json) this.#replaceWith(json.value)
    const finding = await this.#context
      .finding(core.guards.output(plan.feature), this.masked, 'model')
      .catch((error) => {
        throw new Stop('withheld', why.guardFailed, error)
      })
    if (finding) throw new Stop('withheld', finding.reason)
    this.cleared = plan.shape === undefined
  }

  /** Each string is filtered as it reads, so that no escape hides a match and no restored value breaks the JSON. */
  #replaceWith(value: Json): void {
    this.removed = []
    this.#refuseCanary(value)
    const masked = this.#redactor.value(value, this.#context.vault.name)
    const restorer = this.#restorer()
    const restored = mapStrings(masked, (text) => restorer.push(text, true).text)
    // A value with a disabled link in it would be wrong data, so it is refused whole.
    const [link] = stringsIn(restored).flatMap((text) => this.#unlistedLinks(text))
    if (link) throw new Stop('withheld', why.linkInValue(link))
    this.masked = JSON.stringify(masked)
    this.text = JSON.stringify(restored)
  }

  #refuseCanary(value: Json): void {
    const { blocked } = this.#context.core.guards.canaryFilter().push(stringsIn(value).join('\n'), true)
    if (blocked) throw new Stop('withheld', blocked)
  }

  #restorer(): Filter {
    const { plan, vault } = this.#context
    const restorable = [...vault.entries()].filter(([name]) => !plan.feature.output.redact.includes(typeOf(name)))
    return restoreFilter(restorable, (placeholder) => this.restored.add(placeholder))
  }

  #links(): Filter {
    return linkFilter({
      mayRunOn: (link, following) => this.#mayRunOn(link + following),
      hosts: this.#context.plan.feature.output.hosts,
      known: (url) => this.#wasGiven(url),
    })
  }

  #unlistedLinks(text: string): readonly Reason[] {
    return (MAY_NAME_HOST.test(text) && this.#links().push(text, true).removed) || []
  }

  /**
   * Whether the prompt holds this link, which then carries no new data. A link that the model itself wrote earlier
   * does not count.
   */
  #wasGiven(url: string): boolean {
    this.#givenUrls ??= new Set(this.#promptTexts().flatMap(urlsIn))
    return this.#givenUrls.has(url)
  }

  /**
   * Whether a link may be followed directly by this text. Only untrusted text could have told the model to put data
   * there, and a plain copy from the prompt adds none.
   */
  #mayRunOn(written: string): boolean {
    if (!this.#context.untrusted) return true
    return this.#copiesChecked++ < MOST_COPIES && this.#promptTexts().some((text) => text.includes(written))
  }

  /** What the model read and did not write itself, with the values of its placeholders. */
  #promptTexts(): string[] {
    const { vault } = this.#context
    this.#givenTexts ??= this.prompt
      .filter(({ role }) => role !== 'assistant')
      .flatMap(({ content }) =>
        typeof content === 'string' ? content : content.flatMap((part) => (part.type === 'text' ? part.text : [])),
      )
      .map((text) => replacePlaceholders(text, ({ placeholder }) => vault.get(placeholder) ?? placeholder))
    return this.#givenTexts
  }
}
