// The whole door: the core, with model calls, turns and the people's side on top.
import { requireKnown } from '../base/misuse.ts'
import type { GuardModel, Model, ToolDefinition } from '../models/types.ts'
import type { Policy } from '../policy/index.ts'
import { createRouter } from '../route/index.ts'
import { ask } from './ask/ask.ts'
import { GuardSet } from './ask/guards.ts'
import type { Ask, AskOptions, Guard, Input } from './ask/types.ts'
import { type Control, controlOf } from './control.ts'
import { type CoreConversation, conversationOf } from './conversation.ts'
import { type CoreOptions, closeCore, createCore, type Identity, whoOf } from './core.ts'
import type { Request } from './flow/hear.ts'
import { type ReplyOutcome, runReply } from './reply.ts'
import type { Rules } from './rules.ts'
import { createToolbox, type Toolbox } from './toolbox.ts'
import { Turns } from './turn/turns.ts'
import type { Turn, TurnOptions } from './turn/types.ts'
import type { Tool, Who } from './types.ts'

export interface DoorOptions<Schemas = Record<string, unknown>> extends CoreOptions<Schemas> {
  /** One more opinion on each text that a model reads. */
  readonly guardModel?: GuardModel | undefined
  /** Your own guards on what a model reads and on what it answers. */
  readonly guards?: { readonly input?: readonly Guard[]; readonly output?: readonly Guard[] } | undefined
}

export interface ConversationOptions extends Identity {
  /** Tools beside the door's, or in their place. Give the same ones whenever it is opened. */
  readonly tools?: Readonly<Record<string, Tool>> | undefined
}

/** One user's conversation. Its state is in the store, so it can be opened again anywhere. */
export interface Conversation extends CoreConversation {
  /** A whole turn: route, model, tools, answer, receipts. With no model, only routes are served. Only misuse rejects. */
  turn(model: Model | undefined, request: Request, options?: TurnOptions): Promise<Turn>
  /** Goes on with a turn that came back `pending`, in any process. */
  resumeTurn(model: Model | undefined, options?: TurnOptions): Promise<Turn>
  /** One guarded model call, whole or streamed. It rejects only on misuse: whatever else happens is the answer. */
  readonly ask: Ask
  /** Reads the calls in a model's raw text and runs them as `runAll` does. With an `id`, sending it again is a retry. */
  runReply(text: string, options?: { readonly id?: string }): Promise<ReplyOutcome>
}

export interface Door extends Control {
  readonly policy: Policy
  /** The tools to tell the model about. */
  readonly tools: readonly ToolDefinition[]
  /** Opens a conversation, new or known. Take `user` from your own sign-in, never from the model. */
  conversation(options: ConversationOptions): Conversation
}

const OPTIONS = [
  'policy',
  'tools',
  'store',
  'approver',
  'lists',
  'secrets',
  'redactByDefault',
  'protectedPaths',
  'finder',
  'guardModel',
  'guards',
  'onEvent',
] as const

function converse(rules: Rules, who: Who, turns: Turns): Conversation {
  return {
    ...conversationOf(rules, who),
    turn: (model, request, options) => {
      rules.upkeep.nudge()
      return turns.take(rules, who, model, request, options)
    },
    resumeTurn: (model, options) => turns.resume(rules, who, model, options),
    ask: ((model: Model, input: Input, options?: AskOptions) => {
      rules.upkeep.nudge()
      return ask(rules, who, model, input, options)
    }) as Ask,
    runReply: (text, options) => runReply(rules, who, text, options?.id),
  }
}

/** Joins tools to a policy and a store. Whatever does not fit is an error now, not a surprise at the first call. */
export function createDoor<Schemas>(options: DoorOptions<Schemas>): Door {
  requireKnown(options, OPTIONS, 'A door')
  requireKnown(options.guards ?? {}, ['input', 'output'], '`guards`')
  const core = createCore(options)
  const { policy, tools, ledger, upkeep } = core
  const routed = Object.keys(policy.routes).length + Object.keys(policy.routing).length > 0
  let router = routed ? createRouter(policy) : undefined
  const guards = new GuardSet(policy, ledger.store, options)
  const rulesWith = (toolbox: Toolbox): Rules => ({
    ...core,
    tools: toolbox,
    guards,
    // On first use, unless there are routes to check: its word lists take time to build.
    get router() {
      router ??= createRouter(policy)
      return router
    },
  })
  const rules = rulesWith(tools)
  const turns = new Turns(rules, options.lists)
  return {
    ...controlOf(ledger, upkeep, policy),
    policy,
    tools: [...tools.values()].map((tool) => tool.definition),
    conversation(opened) {
      requireKnown(opened, ['id', 'user', 'untrusted', 'tools'], 'A conversation')
      const own = opened.tools && new Map([...tools, ...createToolbox(policy, opened.tools, options.lists)])
      return converse(own ? rulesWith(own) : rules, whoOf(opened), turns)
    },
    async close() {
      await turns.settle()
      await closeCore(core)
    },
  }
}
