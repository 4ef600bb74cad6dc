// The whole door: the core, together with model calls, turns, and the controls for approvals, kill switches and the
// log.
import { DoorwardError } from '../base/error.ts'
import { lazy } from '../base/lazy.ts'
import { requireKnown } from '../base/misuse.ts'
import type { Model, ToolDefinition } from '../base/model.ts'
import { quoted } from '../base/visible.ts'
import { type Control, controlOf } from '../door/control.ts'
import { type CoreConversation, conversationOf } from '../door/conversation.ts'
import { type CoreOptions, closeCore, createCore, type Identity, whoOf } from '../door/core.ts'
import type { UserMessage } from '../door/flow/user-message.ts'
import { createToolbox, toolsFor, withOwnTools } from '../door/toolbox.ts'
import type { Tool, Who } from '../door/types.ts'
import { loadModels } from '../load-models.ts'
import { definePolicy } from '../load-policy.ts'
import { modelsOf } from '../models/local/policy-models.ts'
import { defaultParts } from '../parts.ts'
import type { Policy, PolicyInput } from '../policy/index.ts'
import { createRouter } from '../route/index.ts'
import type { TextOptions } from '../text-parts.ts'
import { askAndCheckClaims } from './claims.ts'
import type { FullCore } from './full-core.ts'
import { generate } from './generate/generate.ts'
import { createGuards } from './generate/guards.ts'
import type { Ask, AskOptions, Input } from './generate/types.ts'
import { type ReplyOutcome, runReply } from './reply.ts'
import { continueTurn, takeTurn } from './turn/turns.ts'
import type { Turn, TurnOptions } from './turn/types.ts'

export interface DoorOptions<Schemas = Record<string, unknown>>
  extends Omit<CoreOptions<Schemas>, 'policy'>,
    TextOptions {
  /** From `loadPolicy`, or the same settings as an object. */
  readonly policy: Policy | PolicyInput
}

export interface ConversationOptions extends Identity {
  /** Tools beside the door's, or in their place. The door's schema and `check` for a name still apply. */
  readonly tools?: Readonly<Record<string, Tool>> | undefined
}

/** One user's conversation. Its state is in the store, so it can be opened again anywhere. */
export interface Conversation extends CoreConversation {
  /** The tools to tell the model about: the door's and this conversation's, less those that the user lacks a role for. */
  readonly tools: readonly ToolDefinition[]
  /** A whole turn: route, model, tools, answer, receipts. With no model, only routes are served. Only misuse rejects. */
  turn(model: Model | undefined, request: UserMessage, options?: TurnOptions): Promise<Turn>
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
  /** Loads the policy's local models now, and rejects if one cannot be used. Otherwise each loads at its first use. */
  loadModels(): Promise<void>
}

const OPTIONS = [
  'policy',
  'tools',
  'store',
  'approver',
  'lists',
  'lookups',
  'secrets',
  'redactByDefault',
  'protectedPaths',
  'finder',
  'redactor',
  'guardModel',
  'moderator',
  'guards',
  'readAuthority',
  'onEvent',
] as const

function openConversation(core: FullCore, who: Who): Conversation {
  return {
    ...conversationOf(core, who),
    get tools() {
      return toolsFor(core, who).map((tool) => tool.definition)
    },
    turn: (model, request, options) => takeTurn(core, who, model, request, options),
    resumeTurn: (model, options) => continueTurn(core, who, model, options),
    ask: ((model: Model, input: Input, { checkClaims, ...options }: AskOptions = {}) =>
      (checkClaims ? askAndCheckClaims : generate)(core, who, model, input, options)) as Ask,
    runReply: (text, options) => runReply(core, who, text, options?.id),
  }
}

function createFullCore<Schemas>(options: DoorOptions<Schemas>): FullCore {
  const policy = definePolicy(options.policy)
  const core = createCore({ ...options, policy }, defaultParts(policy, options))
  const { lists = {} } = options
  // Its word lists take time to build, so it is made now only if there are routes to check.
  const router = lazy(() => createRouter(policy, { embedder: modelsOf(policy).embedder('router') }))
  const routed = Object.keys(policy.routes).length + Object.keys(policy.routing).length > 0
  const routeLists = (routed ? router().lists : []).map((name) => {
    const list = Object.hasOwn(lists, name) && lists[name]
    if (list) return [name, list] as const
    throw new DoorwardError('bad-route', `A route's slot needs the list ${quoted(name)}. Pass it in \`lists\`.`)
  })
  return { ...core, guards: createGuards(core, options), router, routeLists, queues: new Map() }
}

const CORES = new WeakMap<Door, FullCore>()

/** For the hosts that keep rows of their own in a door's store. It is not part of the package's API. */
export function coreOf(door: Door): FullCore {
  const core = CORES.get(door)
  if (core) return core
  throw new DoorwardError('bad-option', '`door` must be what `createDoor` returned, and not a copy of it.')
}

/** Joins tools to a policy and a store. Whatever does not fit is an error now, not a surprise at the first call. */
export function createDoor<Schemas>(options: DoorOptions<Schemas>): Door {
  requireKnown(options, OPTIONS, 'A door')
  const core = createFullCore(options)
  const { policy, tools, ledger, upkeep } = core
  const releaseModels = modelsOf(policy).hold()
  const door: Door = {
    ...controlOf(ledger, upkeep, () => core, policy),
    policy,
    tools: [...tools.values()].map((tool) => tool.definition),
    conversation(opened) {
      requireKnown(opened, ['id', 'user', 'roles', 'session', 'untrusted', 'tools'], 'A conversation')
      const own = opened.tools && withOwnTools(tools, createToolbox(policy, opened.tools, options.lists))
      return openConversation(own ? { ...core, tools: own } : core, whoOf(opened))
    },
    loadModels: () => loadModels(policy),
    close: () => closeCore(core).finally(releaseModels),
  }
  CORES.set(door, core)
  return door
}
