// The parts that judge, approve, run and record a tool call. Model calls, turns and routes are built on top, in door.ts.

import { DoorwardError } from '../base/error.ts'
import { requireName } from '../base/misuse.ts'
import type { Policy } from '../policy/index.ts'
import { profileOf, type User, type UserInput, userIdOf } from '../policy/rules/profile.ts'
import { type Store, withStoreTimeout } from '../store/store.ts'
import { Ledger, type Listener } from './ledger.ts'
import { logMask } from './mask/log.ts'
import { Masker } from './mask/masker.ts'
import type { AuthorityReader, Parts } from './parts.ts'
import { createToolbox, type Toolbox } from './toolbox.ts'
import type { Approver, LiveList, Lookup, Outcome, Tool, Who } from './types.ts'
import { Upkeep } from './upkeep.ts'

export interface CoreOptions<Schemas = Record<string, unknown>> {
  readonly policy: Policy
  readonly tools?: { readonly [Name in keyof Schemas]: Tool<Schemas[Name]> }
  /** `sqlite()` from `doorward/sqlite`, or `memory()` for tests. */
  readonly store: Store
  /** Asks a person while the call waits. Without one, a call that needs a person comes back `pending`. */
  readonly approver?: Approver | undefined
  /** The live lists that the policy's `in` rules name. */
  readonly lists?: Readonly<Record<string, LiveList>>
  /** A function for each kind of record under the policy's `lookups`. */
  readonly lookups?: Readonly<Record<string, Lookup>> | undefined
  /** Files and folders that no `path` argument may reach, beside the policy and the store. */
  readonly protectedPaths?: readonly string[] | undefined
  /** Reads the user's words into an Authority, in place of the built-in reader. */
  readonly readAuthority?: AuthorityReader | undefined
  /** Called with each decision once it is in the log. */
  readonly onEvent?: Listener
}

/** What is under way in this process. */
interface InFlight {
  /** All that closing must wait for. */
  readonly requests: Set<Promise<unknown>>
  /** One controller for each open question to the approver. Aborting it ends the wait. */
  readonly questions: Set<AbortController>
  /** The outcome of each call that `run` has taken in, by its name. */
  readonly calls: Map<string, Promise<Outcome>>
  /** The same, for each call whose tool is running. */
  readonly tools: Map<string, Promise<Outcome>>
  closed: boolean
}

export interface Core {
  readonly policy: Policy
  readonly tools: Toolbox
  readonly parts: Parts
  readonly ledger: Ledger
  readonly masker: Masker
  readonly approver: Approver | undefined
  readonly lookups: Readonly<Record<string, Lookup>>
  /** What no path argument may reach, beside the policy's file. */
  readonly protectedPaths: readonly string[]
  readonly upkeep: Upkeep
  readonly inFlight: InFlight
}

/** JavaScript callers have no types, and a setting of the wrong type would silently protect nothing. */
function checkOptions(options: CoreOptions<unknown>): void {
  for (const name of ['approver', 'readAuthority', 'onEvent'] as const)
    if (options[name] !== undefined && typeof options[name] !== 'function')
      throw new DoorwardError('bad-option', `\`${name}\` must be a function. If a promise gives it, await that first.`)
  if (options.protectedPaths !== undefined && !Array.isArray(options.protectedPaths))
    throw new DoorwardError('bad-option', '`protectedPaths` must be a list of strings.')
  const missing = options.policy.rulesRead.lookups.find((kind) => typeof options.lookups?.[kind] !== 'function')
  if (missing !== undefined)
    throw new DoorwardError(
      'bad-option',
      `The policy's rules read lookup.${missing}. Pass a function for it in \`lookups\`. ` +
        'For doorward serve or doorward mcp, name a module that exports `lookups` with --lookups FILE.',
    )
}

export function createCore<Schemas>(options: CoreOptions<Schemas>, parts: Parts): Core {
  checkOptions(options)
  const { policy, store, approver, lists, onEvent, protectedPaths = [] } = options
  const ledger = new Ledger(store, logMask(parts.redactForLog, policy), onEvent)
  return {
    policy,
    tools: createToolbox(policy, (options.tools ?? {}) as Record<string, Tool>, lists),
    parts: { ...parts, readAuthority: options.readAuthority ?? parts.readAuthority },
    ledger,
    masker: new Masker(ledger, parts, policy.redact.expire),
    approver,
    lookups: options.lookups ?? {},
    protectedPaths: [...(store.files ?? []), ...protectedPaths],
    upkeep: new Upkeep(ledger, policy.retention.log),
    inFlight: { requests: new Set(), questions: new Set(), calls: new Map(), tools: new Map(), closed: false },
  }
}

/** Makes closing wait for `work`, which must not reject. */
export function beforeClosing<T>({ inFlight }: Core, work: Promise<T>): Promise<T> {
  inFlight.requests.add(work)
  return work.finally(() => inFlight.requests.delete(work))
}

/** Takes no more calls, leaves unanswered ones pending, waits until the others are on record, and closes the store. */
export async function closeCore({ inFlight, upkeep, ledger }: Core): Promise<void> {
  inFlight.closed = true
  for (const question of inFlight.questions) question.abort()
  await Promise.all(inFlight.requests)
  await upkeep.stop()
  await withStoreTimeout(() => ledger.store.close())
}

export interface Identity extends UserInput, Pick<Who, 'untrusted'> {
  /** The conversation's id. */
  readonly id: string
  readonly user: User
}

export function whoOf(identity: Identity): Who {
  return {
    user: requireName(userIdOf(identity.user), "A conversation's `user`"),
    conversation: requireName(identity.id, "A conversation's `id`"),
    profile: profileOf(identity),
    ...(identity.untrusted && { untrusted: true }),
  }
}
