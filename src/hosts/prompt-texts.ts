// An adapter has one function that walks its framework's prompt and hands each text to a mapper. `readMessages` uses
// it to collect the texts as the door's messages, and `writeMessages` to put the masked texts back. All else stays as it was.
import type { JsonObject } from '../base/json.ts'
import type { Message, ModelCall, Part } from '../base/model.ts'

export interface TextMapper {
  system(text: string): string
  /** Gives the text of each part, or nothing if the message must go. */
  user(parts: readonly Part[]): string[] | undefined
  assistant(text: string): string
  call(call: ModelCall): string | JsonObject
  result(id: string, tool: string, text: string): string
}

/** The prompt must open with system text, even if empty: the door adds its notes there. */
export type PromptWalk<Prompt> = (mapper: TextMapper) => Prompt

/** Stands for a picture, a file or any other part that the door cannot read. */
export const UNREADABLE_PART: Part = { type: 'image', url: '' }

function mapperOf(visit: (message: Message) => Message | undefined): TextMapper {
  const textOf = (message: Message): string => (visit(message)?.content as string | undefined) ?? ''
  return {
    system: (content) => textOf({ role: 'system', content }).trimStart(),
    user: (content) =>
      (visit({ role: 'user', content })?.content as Part[] | undefined)?.map((part) =>
        part.type === 'text' ? part.text : '',
      ),
    assistant: (content) => textOf({ role: 'assistant', content }),
    call(call) {
      const message = visit({ role: 'assistant', content: '', calls: [call] })
      return (message?.role === 'assistant' && message.calls?.[0]?.args) || {}
    },
    result: (id, tool, content) => textOf({ role: 'tool', id, tool, content }),
  }
}

function withUntrustedParts(message: Message, isUntrusted: (text: string) => boolean): Message {
  if (message.role !== 'user' || typeof message.content === 'string') return message
  const content = message.content.map((part) =>
    part.type === 'text' && isUntrusted(part.text) ? { ...part, untrusted: true } : part,
  )
  return { ...message, content }
}

/** `isUntrusted` picks the texts in the user's messages that are not a person's own words. */
export function readMessages(walk: PromptWalk<unknown>, isUntrusted: (text: string) => boolean): Message[] {
  const messages: Message[] = []
  walk(
    mapperOf((message) => {
      messages.push({ ...withUntrustedParts(message, isUntrusted), opaque: messages.length })
      return message
    }),
  )
  return messages
}

export function writeMessages<Prompt>(walk: PromptWalk<Prompt>, messages: readonly Message[]): Prompt {
  const byPlace = new Map(messages.map((message) => [message.opaque, message]))
  let place = 0
  return walk(mapperOf(() => byPlace.get(place++)))
}

/** Parses a JSON object or list, and gives any other text as it is: a notice may have replaced a result. */
export function parseIfJson(text: string): unknown {
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : text
  } catch {
    return text
  }
}
