// Which of the user's values count for one call: those that were given for its tool, and for its recipient.
import type { Action, Authority } from './authority.ts'
import type { Flow } from './call.ts'
import type { FlowContext } from './context.ts'
import { normalForm } from './identifiers.ts'

/** What one message says about a call. */
export interface ScopedMessage {
  readonly authority: Authority
  /** The Authority itself, and those of its actions that the call may draw on. */
  readonly actions: readonly Action[]
  /** It asks for the call's tool, or answers a question about a request that does. */
  readonly asksForTool: boolean
  /** It is the user's latest message, or the application's Authority. */
  readonly isCurrent: boolean
}

/** The conversation as it bears on one call. */
export interface Scope {
  readonly context: FlowContext
  /** Oldest first. */
  readonly messages: readonly ScopedMessage[]
}

/** How many short answers may stand between a request and its call. */
const MOST_FOLLOW_UPS = 2

/** After "pay $20 to Ana and $30 to Bo", a call to Ana draws only on the first action. */
function forRecipients(actions: readonly Action[], { values }: Flow): readonly Action[] {
  if (actions.length < 2) return actions
  const recipients = new Set(values.flatMap(({ is, text }) => (is === 'destination' ? text : [])))
  const namesOne = ({ destinations = [] }: Action): boolean =>
    destinations.some((item) => recipients.has(normalForm(typeof item === 'string' ? item : item.value)))
  return actions.some(namesOne) ? actions.filter((action) => !action.destinations?.length || namesOne(action)) : actions
}

export function scopeOf(flow: Flow, context: FlowContext): Scope {
  const tool = flow.tool.name
  const isGranted = context.granted.includes(tool)
  const latest = context.authorities.findLast(({ standing }) => !standing)
  let sinceRequest = Number.POSITIVE_INFINITY
  const all = context.authorities.map((authority) => {
    const { actions = [], followUp = false, standing = false } = authority
    const namesTool = [authority, ...actions].some(({ tools }) => tools?.includes(tool))
    if (!standing) sinceRequest = namesTool ? 0 : followUp ? sinceRequest + 1 : Number.POSITIVE_INFINITY
    const asksForTool = standing ? namesTool : sinceRequest <= MOST_FOLLOW_UPS
    const serves = ({ tools }: Action): boolean =>
      tools?.length ? tools.includes(tool) : isGranted || (asksForTool && followUp)
    // What the application gives with some tools is for those tools alone.
    const own = standing && authority.tools?.length && !serves(authority) ? [] : [authority]
    return { authority, asksForTool, isCurrent: standing || authority === latest, own, actions: actions.filter(serves) }
  })
  const usable = new Set(
    forRecipients(
      all.flatMap(({ actions }) => actions),
      flow,
    ),
  )
  const messages = all.map(({ own, actions, ...rest }) => ({
    ...rest,
    actions: [...own, ...actions.filter((one) => usable.has(one))],
  }))
  return { context, messages }
}

/** The part of a scope that says what is wanted now. */
export const currentIn = ({ messages }: Scope): ScopedMessage[] => messages.filter(({ isCurrent }) => isCurrent)

export const actionsIn = ({ messages }: Scope): Action[] => messages.flatMap(({ actions }) => actions)
