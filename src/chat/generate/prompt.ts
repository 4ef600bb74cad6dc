// The messages on their way to a model: split into passages to judge, then masked.
import type { Json } from '../../base/json.ts'
import type { Message, Part } from '../../base/model.ts'
import { knownMask } from '../../door/mask/known.ts'
import type { Masker } from '../../door/mask/masker.ts'
import { isSecret, placeholdersIn, typeOf } from '../../door/mask/placeholder.ts'
import { mapStrings, stringsIn } from '../../door/mask/strings.ts'
import type { Vault } from '../../door/mask/vault.ts'
import { NOTICE } from '../../door/reasons.ts'
import { readJson } from '../../reply/json.ts'
import type { Channel } from '../../scan/index.ts'
import { fieldsOf, withFields } from './fields.ts'

/** A stretch of the prompt that is judged as one: a user's own words, one untrusted part, or one tool result. */
export interface PromptPassage {
  readonly channel: Channel
  readonly message: number
  readonly part?: number
  /** The tool that the message names. */
  readonly tool?: string
}

export const placeholdersAmong = (value: Json): string[] =>
  stringsIn(value)
    .filter((text) => text.includes('_'))
    .flatMap((text) => placeholdersIn(text).map(({ placeholder }) => placeholder))

const isUntrusted = (part: Part): boolean => part.type === 'text' && Boolean(part.untrusted)

const STRING_OR_SPACE = /("[^"\\]*(?:\\.[^"\\]*)*")|\s+/g

/** Valid JSON without the white space between its values. */
const compact = (json: string): string => json.replace(STRING_OR_SPACE, '$1')

/**
 * A result in JSON is masked as a value, because a key such as "password" shows what its value is. Apart from its
 * layout, the text must be what `JSON.stringify` gives for that value, so that parsing it hides nothing and changes nothing.
 */
function parsedResult(text: string): Json {
  const read = /^\s*[[{]/.test(text) ? readJson(text) : undefined
  if (!read || !('value' in read)) return text
  const spelled = JSON.stringify(read.value)
  return spelled === text || spelled === compact(text) ? read.value : text
}

const fieldsToMask = (message: Message): Json[] =>
  message.role === 'tool' ? [parsedResult(message.content)] : fieldsOf(message)

/** A user's message is removed whole. Any other text is replaced by a notice, because every call needs a result. */
function without(message: Message | undefined, { channel, part }: PromptPassage, notice: string): Message | undefined {
  if (channel === 'user') return undefined
  if (message?.role === 'tool') return { ...message, content: notice }
  if (message?.role !== 'user' || typeof message.content === 'string' || part === undefined) return message
  return { ...message, content: message.content.with(part, { type: 'text', text: notice }) }
}

/** A removed message leaves a gap in the list, so that a passage keeps its index at every stage. */
export class Prompt {
  #messages: (Message | undefined)[]
  readonly #unmasked: (Message | undefined)[]
  readonly #latest: number

  constructor(messages: readonly Message[]) {
    this.#latest = messages.findLastIndex(({ role }) => role !== 'system')
    // An answer that was withheld leaves an empty message, which providers refuse.
    this.#messages = messages.map((message) =>
      message.role === 'assistant' && !message.content && !message.calls ? undefined : message,
    )
    this.#unmasked = [...this.#messages]
  }

  get messages(): Message[] {
    return this.#messages.filter((message) => message !== undefined)
  }

  /** The same messages before masking. Every notice is the same here, so that its pin is found whatever its wording. */
  get unmasked(): Message[] {
    return this.#unmasked.filter((message) => message !== undefined)
  }

  /** The texts to judge. The developer's system text and the model's own replies are not judged. */
  passages(): PromptPassage[] {
    return this.#messages.flatMap((found, message): PromptPassage[] => {
      if (found?.role === 'tool') return [{ channel: 'tool', message, tool: found.tool }]
      if (found?.role !== 'user') return []
      const parts = typeof found.content === 'string' ? [] : found.content
      const pasted = parts.flatMap((one, part): PromptPassage[] =>
        isUntrusted(one) ? [{ channel: 'tool', message, part }] : [],
      )
      return [...pasted, { channel: 'user', message }]
    })
  }

  /** Whether this is the user's latest message, which the model is about to answer. */
  isCurrent({ channel, message }: PromptPassage): boolean {
    return channel === 'user' && message === this.#latest
  }

  textOf({ message, part }: PromptPassage): string {
    const content = this.#messages[message]?.content ?? ''
    if (typeof content === 'string') return content
    const parts = part === undefined ? content.filter((one) => !isUntrusted(one)) : content.slice(part, part + 1)
    return parts
      .filter((one) => one.type === 'text')
      .map(({ text }) => text)
      .join('\n')
  }

  remove(passage: PromptPassage, notice: string): void {
    const place = passage.message
    this.#messages[place] = without(this.#messages[place], passage, notice)
    this.#unmasked[place] = without(this.#unmasked[place], passage, NOTICE)
  }

  /**
   * Masks what is new. `sent` has the form in which each of `messages` was sent before, if it was, so a growing history is
   * searched only once. `restored` are the placeholders that were restored in earlier answers, which may be in the history.
   */
  async mask(
    masker: Masker,
    vault: Vault,
    restored: readonly string[],
    sent: readonly (Message | undefined)[],
  ): Promise<void> {
    const fields = this.messages.filter((_, at) => !sent[at]).map(fieldsToMask)
    const earlier = sent.map((message) => (message ? fieldsOf(message) : []))
    await vault.load([...placeholdersAmong([fields, earlier]), ...restored])
    const detected = await masker.redact(fields.flat(), vault)

    const everything = knownMask(vault.entries())
    // An outsider can label any sentence as a password, and must not get it masked in the developer's system text that way.
    const butSecrets = knownMask([...vault.entries()].filter(([placeholder]) => !isSecret(typeOf(placeholder))))
    const originals = fields.values()
    let place = 0
    this.#messages = this.#messages.map((message) => {
      const mask = message?.role === 'system' ? butSecrets : everything
      const before = message && sent[place++]
      if (!message || before) return before
      const own = originals.next().value as Json[]
      const masked = withFields(message, mapStrings(detected.splice(0, own.length), mask))
      // A result with nothing to mask keeps its layout.
      return message.role === 'tool' && masked.content === JSON.stringify(own[0]) ? message : masked
    })
  }
}
