// The parts that judge, approve, run and record a tool call. Model calls, turns and routes are built on top, in door.ts.
import { DoorwardError } from '../base/error.ts'
import { requireName } from '../base/misuse.ts'
import { definePolicy, type Guards, type Policy, type PolicyInput } from '../policy/index.ts'
import type { Store } from '../store/store.ts'
import type { Finder } from '../text/span.ts'
import { Feature } from './feature.ts'
import { Ledger, type Listener } from './ledger.ts'
import { logMask } from './mask/log.ts'
import { Masker } from './mask/masker.ts'
import { createToolbox, type Toolbox } from './toolbox.ts'
import type { Approver, LiveList, Outcome, Tool, Who } from './types.ts'
import { Upkeep } from './upkeep.ts'

export interface CoreOptions<Schemas = Record<string, unknown>> {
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
  /** Hears each decision once it is on record. */
  readonly onEvent?: Listener
}

/** What is under way in this process, by each call's name. */
interface Live {
  /** From the request to the outcome, which may include a wait for the approver. */
  readonly calls: Map<string, Promise<Outcome>>
  /** From the start of the tool to the outcome. */
  readonly tools: Map<string, Promise<Outcome>>
  closed: boolean
}

export interface Core {
  readonly policy: Policy
  readonly tools: Toolbox
  readonly ledger: Ledger
  readonly masker: Masker
  /** The default guard settings, which apply to what tools return. */
  readonly feature: Feature
  readonly approver: Approver | undefined
  /** What no path argument may reach, beside the policy's file. */
  readonly protectedPaths: readonly string[]
  readonly upkeep: Upkeep
  readonly live: Live
}

export function createCore<Schemas>(options: CoreOptions<Schemas>): Core {
  const { store, approver, lists, onEvent, secrets, redactByDefault, protectedPaths = [] } = options
  if (typeof store?.commit !== 'function')
    throw new DoorwardError(
      'no-store',
      "A door needs a `store`: sqlite() from 'doorward/sqlite', or memory() for tests.",
    )
  const policy = definePolicy(options.policy)
  const ledger = new Ledger(store, logMask(policy, secrets), onEvent)
  const only = redactByDefault && [...redactByDefault, ...Object.keys(policy.redact.patterns)]
  return {
    policy,
    tools: createToolbox(policy, (options.tools ?? {}) as Record<string, Tool>, lists),
    ledger,
    masker: new Masker(ledger, { ...(only && { only }), ...policy.redact }, options),
    feature: new Feature(policy.guards[0] as Guards, true),
    approver,
    protectedPaths: [...(store.files ?? []), ...protectedPaths],
    upkeep: new Upkeep(ledger, policy.retention.log),
    live: { calls: new Map(), tools: new Map(), closed: false },
  }
}

/** Takes no more calls, waits until the tools that are running have their ends on record, and closes the store. */
export async function closeCore({ live, upkeep, ledger }: Core): Promise<void> {
  live.closed = true
  await Promise.all(live.tools.values())
  await upkeep.stop()
  await ledger.store.close()
}

export interface Identity extends Pick<Who, 'user' | 'untrusted'> {
  /** The conversation's id. */
  readonly id: string
}

export function whoOf({ id, user, untrusted }: Identity): Who {
  return {
    user: requireName(user, "A conversation's `user`"),
    conversation: requireName(id, "A conversation's `id`"),
    ...(untrusted && { untrusted: true }),
  }
}
