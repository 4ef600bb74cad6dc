// The fields of a message that a model reads: its texts and the arguments of its calls.
import type { Json, JsonObject } from '../../base/json.ts'
import type { Message } from '../../base/model.ts'
import { readArguments } from '../../reply/json.ts'

/** Arguments that came as text are parsed, so that they are still JSON after they have been masked. */
function parseArguments(args: string | JsonObject = {}): Json {
  const read = typeof args === 'string' ? readArguments(args) : { value: args }
  return 'value' in read ? read.value : args
}

/** Ids and `opaque` are not fields, so they pass unchanged. An image counts as an empty field. */
export function fieldsOf(message: Message): Json[] {
  if (message.role === 'assistant')
    return [message.content, ...(message.calls ?? []).map(({ args }) => parseArguments(args))]
  const { content } = message
  return typeof content === 'string' ? [content] : content.map((part) => (part.type === 'text' ? part.text : ''))
}

/** The message with other fields, which are given in the order of `fieldsOf`. */
export function withFields(message: Message, fields: readonly Json[]): Message {
  if (message.role === 'user' && typeof message.content !== 'string') {
    const content = message.content.map((part, at) =>
      part.type === 'text' ? { ...part, text: fields[at] as string } : part,
    )
    return { ...message, content }
  }
  const [text, ...args] = fields
  const changed = { ...message, content: typeof text === 'string' ? text : JSON.stringify(text) }
  if (changed.role !== 'assistant' || !changed.calls) return changed
  const calls = changed.calls.map(({ id, tool }, at) => ({ id, tool, args: args[at] as string | JsonObject }))
  return { ...changed, calls }
}
