// The way out. A whole reply is a stream of one piece, so both go through the same filters.
import type { Json } from '../../base/json.ts'
import type { Reason } from '../../base/reason.ts'
import type { Message } from '../../models/types.ts'
import { lengthFilter, linkFilter, prefixFilter, urlsIn } from '../../text/output/index.ts'
import { restoreFilter } from '../../text/restore.ts'
import { type Filter, pipe } from '../../text/stream.ts'
import { rewrite, typeOf } from '../mask/placeholder.ts'
import { mapStrings, stringsIn } from '../mask/strings.ts'
import type { Exchange } from './exchange.ts'
import { why } from './reasons.ts'
import { Stop } from './types.ts'

/** Markup with none of these names no host. */
const MAY_POINT = /[a-z]:\S|tps?:|\\|\/\s*\/|&[#\w]|[^\s.]\.[^\s.]/i

export class Outlet {
  /** What has passed, for the user. */
  text = ''
  /** The same with its placeholders, for the history. */
  written = ''
  removed: Reason[] = []
  /** The placeholders that were restored. */
  readonly shown = new Set<string>()
  readonly #exchange: Exchange
  readonly #sent: readonly Message[]
  readonly #stream: Filter
  #untaken = ''
  #urls: Set<string> | undefined

  constructor(exchange: Exchange, sent: readonly Message[]) {
    const { rules, plan, vault } = exchange
    this.#exchange = exchange
    this.#sent = sent
    const keep: Filter = {
      push: (text) => {
        this.written += text
        return { text }
      },
    }
    const masks = rules.masker.only(plan.feature.output.redact).filter(vault.name)
    // Links are judged after restoring, as the reader will see them.
    this.#stream = pipe(rules.guards.canaryFilter(), masks, keep, this.#restorer(), this.#links(), ...this.#limits())
  }

  /** Throws a `Stop` at a match. What came before it is in `text`. */
  push(chunk: string, last: boolean): void {
    const { text, blocked, removed = [] } = this.#stream.push(chunk, last)
    this.text += text
    this.#untaken += text
    this.removed.push(...removed)
    if (blocked) throw new Stop('withheld', blocked)
  }

  /** What has passed since this was last called. */
  take(): string {
    const text = this.#untaken
    this.#untaken = ''
    return text
  }

  /** Takes the reply's place. Each string is filtered as it reads, so no escape hides a match and no value breaks the JSON. */
  replaceWith(value: Json): void {
    const { rules, plan, vault } = this.#exchange
    this.removed = []
    const masked = rules.masker.only(plan.feature.output.redact).value(value, vault.name)
    this.checkCanary(value)
    this.written = JSON.stringify(masked)
    const restorer = this.#restorer()
    const restored = mapStrings(masked, (text) => this.#whole(text, restorer))
    // A value with a disabled link in it would be wrong data, so it is refused whole.
    for (const text of stringsIn(restored)) {
      const [link] = (MAY_POINT.test(text) && this.#links().push(text, true).removed) || []
      if (link) throw new Stop('withheld', why.linkInValue(link))
    }
    this.text = JSON.stringify(restored)
  }

  /** Text that cannot be rewritten stops the reply if it holds the canary, a secret or an image that would load. */
  checkAside(text: string): void {
    const { rules, plan } = this.#exchange
    this.checkCanary(text)
    const removed = (MAY_POINT.test(text) && this.#links().push(text, true).removed) || []
    const hidden = rules.masker.only(plan.feature.output.redact).find(text)
    if (hidden.length > 0 || removed.some(({ code }) => code === 'unlisted-image'))
      throw new Stop('withheld', why.aside)
  }

  checkCanary(value: Json): void {
    this.#whole(stringsIn(value).join('\n'), this.#exchange.rules.guards.canaryFilter())
  }

  #whole(whole: string, filter: Filter): string {
    const { text, blocked } = filter.push(whole, true)
    if (blocked) throw new Stop('withheld', blocked)
    return text
  }

  #restorer(): Filter {
    const { plan, vault } = this.#exchange
    const { redact } = plan.feature.output
    const restorable = vault.entries.filter(([placeholder]) => !redact.includes(typeOf(placeholder)))
    return restoreFilter(restorable, (placeholder) => this.shown.add(placeholder))
  }

  #links(): Filter {
    return linkFilter({ hosts: this.#exchange.plan.feature.output.hosts, known: (url) => this.#givenUrls().has(url) })
  }

  #limits(): Filter[] {
    const { prefix, maxLength } = this.#exchange.plan.feature.output
    return [...(prefix ? [prefixFilter(prefix)] : []), ...(maxLength ? [lengthFilter(maxLength)] : [])]
  }

  /** A link that the model was given carries nothing new. One that it wrote earlier may. */
  #givenUrls(): Set<string> {
    const { vault } = this.#exchange
    this.#urls ??= new Set(
      this.#sent
        .filter(({ role }) => role !== 'assistant')
        .flatMap(({ content }) =>
          typeof content === 'string' ? content : content.flatMap((part) => (part.type === 'text' ? part.text : [])),
        )
        .flatMap((text) => urlsIn(rewrite(text, ({ placeholder }) => vault.get(placeholder) ?? placeholder))),
    )
    return this.#urls
  }
}
