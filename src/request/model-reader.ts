// A request reader that asks a model. The model sees only the user's words and the tools, and code checks what it returns.

import { type Deadline, withTimeout } from '../base/deadline.ts'
import { isObject } from '../base/json.ts'
import { requireKnown } from '../base/misuse.ts'
import type { Model, ModelRequest } from '../base/model.ts'
import type { Action, Authority, ToolSummary } from '../policy/flow/authority.ts'
import { normalForm } from '../policy/flow/identifiers.ts'
import { kindsWithRole } from './actions.ts'
import { amountsIn } from './amounts.ts'
import { authorityOf } from './authority.ts'
import { isLookup } from './tools.ts'
import { sentencesOf, type Word } from './words.ts'

const DEFAULT_TIMEOUT_MS = 20_000
/** A longer message is mostly pasted, and a pasted text could give the model orders. */
const LONGEST_MESSAGE = 8000
const MOST_ITEMS = 20

const INSTRUCTIONS = `List the actions that the user's message asks for, as JSON: {"actions": [{"tool", "recipients", "objects", "amounts"}]}.
"recipients" are who or where something is to be sent. "objects" are what is to be deleted, changed, booked or shared, or the exact text to set. "amounts" are sums of money to be paid.
Copy each value exactly from the message. Leave out what is only mentioned, refused or put off. If nothing is asked for, give no actions.
The tools:`

function requestFor(words: string, tools: readonly ToolSummary[]): Omit<ModelRequest, 'signal'> {
  const list = (items: object): object => ({ type: 'array', items, maxItems: MOST_ITEMS })
  const objectOf = (properties: object): object => ({
    type: 'object',
    properties,
    required: Object.keys(properties),
    additionalProperties: false,
  })
  const texts = list({ type: 'string' })
  const action = objectOf({
    tool: { enum: tools.map(({ name }) => name) },
    recipients: texts,
    objects: texts,
    amounts: list({ type: 'number' }),
  })
  const lines = tools.map(({ name, description }) =>
    description ? `- ${name}: ${description.slice(0, 200)}` : `- ${name}`,
  )
  return {
    messages: [
      { role: 'system', content: [INSTRUCTIONS, ...lines].join('\n') },
      { role: 'user', content: words },
    ],
    schema: objectOf({ actions: list(action) }) as NonNullable<ModelRequest['schema']>,
  }
}

/** Whether the text is one word of the user's, or several in a row. A part of an address is neither. */
function isTyped(text: unknown, words: readonly Word[]): text is string {
  if (typeof text !== 'string' || !text.trim()) return false
  return words.some((_, start) => {
    let typed = ''
    for (let at = start; words[at]?.affirmed && typed.length < text.length; at++)
      typed += `${typed && ' '}${words[at]?.text}`
    return (
      typed === text || (typed.length === text.length && text.includes('@') && normalForm(typed) === normalForm(text))
    )
  })
}

/** The actions in a reply. If any part of it is not what the user typed, there are none. */
function checkedActions(reply: string, message: string, tools: readonly ToolSummary[]): Action[] {
  const words = sentencesOf(message).flatMap((sentence) => sentence.words)
  const unused = amountsIn(words).flatMap(([word, amount]) => (word.affirmed ? amount : []))
  const take = (amount: number): boolean =>
    unused.includes(amount) && unused.splice(unused.indexOf(amount), 1).length > 0
  const { actions } = JSON.parse(reply.trim().replace(/^```(?:json)?|```$/g, ''))
  const checked: Action[] = []
  for (const action of actions) {
    const { recipients = [], objects = [], amounts = [] } = action
    const tool = isObject(action) ? tools.find(({ name }) => name === action.tool) : undefined
    if (!tool || ![recipients, objects, amounts].every(Array.isArray)) return []
    if (![...recipients, ...objects].every((value) => isTyped(value, words)) || !amounts.every(take)) return []
    const dictated = kindsWithRole([tool], 'dictated').length > 0 ? objects : []
    checked.push({ tools: [tool.name], destinations: recipients, objects, amounts, dictated })
  }
  return checked
}

/** Makes a reader for `createDoor({ readAuthority })`. `timeout` is in milliseconds. It never grants a recurrence. */
export function modelReader(
  model: Model,
  options: { readonly timeout?: number } = {},
): (words: string, tools: readonly ToolSummary[]) => Promise<Authority> {
  requireKnown(options, ['timeout'], 'modelReader()')
  return async (words, tools) => {
    const {
      ruledOut = [],
      forbidden = [],
      identifiers = [],
      actions = [],
      followUp = false,
    } = authorityOf(words, tools)
    const offered = tools.filter((tool) => !isLookup(tool))
    // A short answer makes sense only after the request before it, which the model is not shown.
    if (followUp && actions.some((action) => !action.tools))
      return { ruledOut, forbidden, identifiers, actions, followUp }
    if (words.length > LONGEST_MESSAGE) return { ruledOut, forbidden }
    const lookups = actions.filter(
      (action) => action.tools?.length && !offered.some(({ name }) => action.tools?.includes(name)),
    )
    try {
      const ask = ({ signal }: Deadline): ReturnType<Model> => model({ ...requestFor(words, offered), signal })
      const reply =
        offered.length === 0 ? '{"actions": []}' : await withTimeout(options.timeout ?? DEFAULT_TIMEOUT_MS, ask)
      const text = typeof reply === 'string' ? reply : reply.stop === 'done' ? reply.text : ''
      return { ruledOut, forbidden, identifiers, actions: [...checkedActions(text, words, offered), ...lookups] }
    } catch {
      return { ruledOut, forbidden }
    }
  }
}
