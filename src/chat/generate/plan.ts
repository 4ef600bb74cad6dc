// Checks what `ask` was given. Misuse is thrown from here, before anything is read or recorded.

import { DoorwardError } from '../../base/error.ts'
import { isObject } from '../../base/json.ts'
import { requireKnown } from '../../base/misuse.ts'
import type { Message, ToolDefinition } from '../../base/model.ts'
import { quoted } from '../../base/visible.ts'
import { settingOf } from '../../door/guards.ts'
import type { Guards } from '../../policy/index.ts'
import { observes } from '../../policy/mode.ts'
import { isLabels, type Shape } from '../../reply/as.ts'
import { compileSchema, type JsonSchema, type Schema, toJsonSchema } from '../../schema/index.ts'
import type { FullCore } from '../full-core.ts'
import type { AskOptions, Input } from './types.ts'

export interface Plan {
  readonly messages: readonly Message[]
  readonly feature: Guards
  readonly tools: readonly ToolDefinition[]
  readonly shape: Shape | undefined
  /** The shape as JSON Schema, for the provider. */
  readonly schema: JsonSchema | undefined
  readonly timeout: number
}

const OPTIONS = [
  'system',
  'note',
  'feature',
  'tools',
  'schema',
  'labels',
  'fallback',
  'default',
  'onText',
  'signal',
  'timeout',
] as const
const TIMEOUT_MS = 600_000

const misuse = (message: string): DoorwardError => new DoorwardError('bad-ask', message)

export function requireModel(model: unknown): void {
  if (typeof model !== 'function')
    throw misuse("A model is a function. Wrap a provider's client with an adapter from 'doorward/models'.")
}

const isText = (value: unknown): value is string => typeof value === 'string'

const isPart = (part: unknown): boolean =>
  isObject(part) && (part.type === 'text' ? isText(part.text) : part.type === 'image' && isText(part.url))

/** Copies only the known fields, because any other would reach the model unmasked. */
function checkedMessage(message: Message, place: number): Message {
  const kept = message?.opaque === undefined ? {} : { opaque: message.opaque }
  switch (message?.role) {
    case 'system':
    case 'user': {
      const { role, content } = message
      if (isText(content)) return { role, content, ...kept }
      if (role === 'user' && Array.isArray(content) && content.every(isPart)) return { role, content, ...kept }
      break
    }
    case 'assistant': {
      const { role, content, calls } = message
      const hasValidCalls =
        !calls || (Array.isArray(calls) && calls.every((call) => isText(call?.id) && isText(call.tool)))
      if (isText(content) && hasValidCalls && !('tool_calls' in message))
        return { role, content, ...(calls?.length && { calls }), ...kept }
      break
    }
    case 'tool': {
      const { role, id, tool, content } = message
      if ([id, tool, content].every(isText)) return { role, id, tool, content, ...kept }
    }
  }
  throw misuse(
    `messages[${place}] is not a message. Give { role: 'system' | 'user', content }, a reply's message, or toolMessage(outcome).`,
  )
}

function shapeOf({ schema, labels, fallback, default: last }: AskOptions, feature: Guards): Shape | undefined {
  const [shape, second] = [schema, labels, feature.output.shape].filter((given) => given !== undefined)
  if (second)
    throw misuse(`Give one of \`schema\` and \`labels\`, here or under ${settingOf(feature)}.output but not in both.`)
  if (shape === undefined && (fallback || last !== undefined))
    throw misuse('`fallback` and `default` need a `schema` or `labels` to be checked against.')
  if (labels && !(Array.isArray(labels) && labels.length > 0 && labels.every(isText)))
    throw misuse('`labels` must be a list of one or more strings.')
  if (schema) compileSchema(schema)
  return shape
}

export const labelNotes = ({ shape }: Plan): string[] =>
  isLabels(shape) ? [`Reply with exactly one of these, and nothing else: ${shape.join(', ')}`] : []

export function planOf({ tools, guards, policy }: FullCore, input: Input, options: AskOptions): Plan {
  requireKnown(options, OPTIONS, 'ask()')
  const { system, note, timeout = TIMEOUT_MS, onText } = options
  if (onText !== undefined && typeof onText !== 'function') throw misuse('`onText` must be a function.')
  if (!(timeout > 0)) throw misuse('`timeout` must be a number of milliseconds, above zero.')
  if (system !== undefined && !isText(system)) throw misuse('`system` must be a string.')
  if (note !== undefined && !isText(note)) throw misuse('`note` must be a string.')
  if (!isText(input) && !(Array.isArray(input) && input.length > 0))
    throw misuse('ask() needs a text, or a list of one or more messages.')
  const given: readonly Message[] = isText(input) ? [{ role: 'user', content: input }] : input.map(checkedMessage)

  const feature = guards.feature(options.feature)
  const wanted = shapeOf(options, feature)
  // The policy's shape is a guard, and is only observed. The caller's own is how it reads the reply.
  const shape = observes(policy) && wanted === feature.output.shape ? undefined : wanted
  const offered = options.tools ?? (shape ? [] : [...tools.keys()])
  if (!Array.isArray(offered)) throw misuse("`tools` must be a list of names of the door's tools.")
  return {
    messages: system ? [{ role: 'system', content: system }, ...given] : given,
    feature,
    tools: offered.map((name) => {
      if (typeof name === 'object' && isText(name?.name)) return name
      const tool = tools.get(name as string)
      if (tool) return tool.definition
      throw misuse(`The door has no tool ${quoted(String(name))} to offer. It has: ${[...tools.keys()].join(', ')}.`)
    }),
    shape,
    schema: shape === undefined || isLabels(shape) ? undefined : toJsonSchema(shape as Schema),
    timeout,
  }
}
