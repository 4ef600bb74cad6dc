import { DoorwardError } from '../base/error.ts'
import { requireKnown, requireName } from '../base/misuse.ts'
import type { GuardModel, ToolDefinition } from '../models/types.ts'
import { definePolicy, type Policy, type PolicyInput } from '../policy/index.ts'
import { createRouter } from '../route/index.ts'
import type { Store } from '../store/store.ts'
import type { Finder } from '../text/span.ts'
import { GuardSet } from './ask/guards.ts'
import type { Guard } from './ask/types.ts'
import { Runner } from './call/runner.ts'
import { type Control, controlOf } from './control.ts'
import { type Conversation, conversationOf } from './conversation.ts'
import { Ledger, type Listener } from './ledger.ts'
import { logMask } from './mask/log.ts'
import { Masker } from './mask/masker.ts'
import { createToolbox } from './toolbox.ts'
import { Turns } from './turn/turns.ts'
import type { Approver, LiveList, Tool, Who } from './types.ts'
import { Upkeep } from './upkeep.ts'

export interface DoorOptions<Schemas = Record<string, unknown>> {
  readonly policy: Policy | PolicyInput
  readonly tools?: { readonly [Name in keyof Schemas]: Tool<Schemas[Name]> }
  /** `sqlite()` from `doorward/sqlite`, or `memory()` for tests. */
  readonly store: Store
  /** Asks there and then. Without one, a call that needs a person comes back `pending`. */
  readonly approver?: Approver | undefined
  /** The live lists that the policy's `in` rules name. */
  readonly lists?: Readonly<Record<string, LiveList>>
  /** Values that are masked wherever they stand, such as your own API keys. */
  readonly secrets?: readonly string[] | undefined
  /** The groups and types to mask if the policy has no `redact.only`. Default: all. */
  readonly redactByDefault?: readonly string[] | undefined
  /** Files and folders that no `path` argument may reach, beside the policy and the store. */
  readonly protectedPaths?: readonly string[] | undefined
  /** Finds names and places that have no cue. */
  readonly finder?: Finder | undefined
  /** One more opinion on each text that a model reads. */
  readonly guardModel?: GuardModel | undefined
  /** Your own guards on what a model reads and on what it answers. */
  readonly guards?: { readonly input?: readonly Guard[]; readonly output?: readonly Guard[] } | undefined
  /** Hears each decision once it is on record. */
  readonly onEvent?: Listener
}

export interface ConversationOptions extends Pick<Who, 'untrusted'> {
  readonly id: string
  readonly user: string
  /** Tools beside the door's, or in their place. Give the same ones whenever it is opened. */
  readonly tools?: Readonly<Record<string, Tool>> | undefined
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

export function createDoor<Schemas>(options: DoorOptions<Schemas>): Door {
  const { store, approver, lists, onEvent, secrets } = options
  if (typeof store?.commit !== 'function')
    throw new DoorwardError(
      'no-store',
      "A door needs a `store`: sqlite() from 'doorward/sqlite', or memory() for tests.",
    )
  requireKnown(options, OPTIONS, 'A door')
  requireKnown(options.guards ?? {}, ['input', 'output'], '`guards`')
  const policy = definePolicy(options.policy)
  const tools = createToolbox(policy, (options.tools ?? {}) as Record<string, Tool>, lists)
  const ledger = new Ledger(store, logMask(policy, secrets), onEvent)
  const only = options.redactByDefault && [...options.redactByDefault, ...Object.keys(policy.redact.patterns)]
  const masker = new Masker(ledger, { ...(only && { only }), ...policy.redact }, options)
  const routed = Object.keys(policy.routes).length + Object.keys(policy.routing).length > 0
  let router = routed ? createRouter(policy) : undefined
  const rules = {
    policy,
    tools,
    ledger,
    masker,
    guards: new GuardSet(policy, store, options),
    // On first use, unless there are routes to check: its word lists take time to build.
    get router() {
      router ??= createRouter(policy)
      return router
    },
    protectedPaths: [...(store.files ?? []), ...(options.protectedPaths ?? [])],
  }
  const upkeep = new Upkeep(ledger, policy.retention.log)
  const runner = new Runner(rules, upkeep, approver)
  const turns = new Turns(rules, runner, lists)
  const control = controlOf(ledger, upkeep, policy)
  return {
    ...control,
    async close() {
      await turns.settle()
      await runner.close()
      await control.close()
    },
    policy,
    tools: [...tools.values()].map((tool) => tool.definition),
    conversation(opened) {
      requireKnown(opened, ['id', 'user', 'untrusted', 'tools'], 'A conversation')
      const { id, user, untrusted } = opened
      const who = {
        user: requireName(user, "A conversation's `user`"),
        conversation: requireName(id, "A conversation's `id`"),
        ...(untrusted && { untrusted: true }),
      }
      if (!opened.tools) return conversationOf(who, rules, upkeep, runner, turns)
      const own = { ...rules, tools: new Map([...tools, ...createToolbox(policy, opened.tools, lists)]) }
      const ownRunner = runner.with(own)
      return conversationOf(who, own, upkeep, ownRunner, turns.with(own, ownRunner))
    },
  }
}
