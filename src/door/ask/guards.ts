import { within } from '../../base/deadline.ts'
import { DoorwardError } from '../../base/error.ts'
import type { Reason } from '../../base/reason.ts'
import { quoted } from '../../base/visible.ts'
import type { GuardModel } from '../../models/types.ts'
import type { Policy } from '../../policy/index.ts'
import type { Store } from '../../store/store.ts'
import { canaryFilters, makeCanary } from '../../text/output/canary.ts'
import type { Filter } from '../../text/stream.ts'
import { Feature } from '../feature.ts'
import { why } from './reasons.ts'
import type { Guard, GuardContext } from './types.ts'

const GUARD_TIMEOUT_MS = 60_000

export interface GuardOptions {
  readonly guardModel?: GuardModel | undefined
  readonly guards?: { readonly input?: readonly Guard[]; readonly output?: readonly Guard[] } | undefined
}

/** A door's guards: the policy's, for each feature, and the application's own. */
export class GuardSet {
  readonly model: GuardModel | undefined
  readonly input: readonly Guard[]
  readonly output: readonly Guard[]
  readonly #features: readonly Feature[]
  readonly #store: Store
  #canary: string | undefined
  #canaryFilters: (() => Filter) | undefined

  constructor(policy: Policy, store: Store, { guardModel, guards = {} }: GuardOptions) {
    const { input = [], output = [], ...stray } = guards
    const sound = (list: unknown): boolean => Array.isArray(list) && list.every((guard) => typeof guard === 'function')
    if (!sound(input) || !sound(output) || typeof guards !== 'object' || Object.keys(stray).length > 0)
      throw new DoorwardError('bad-guard', 'Give `guards` as { input: [function], output: [function] }.')
    if (guardModel !== undefined && typeof guardModel !== 'function')
      throw new DoorwardError(
        'bad-guard',
        '`guardModel` must be a function from a text to a probability. Did you await it?',
      )
    this.model = guardModel
    this.input = input
    this.output = output
    this.#features = policy.guards.map((settings, i) => new Feature(settings, i === 0))
    this.#store = store
  }

  /** One for the whole store, so that providers can cache the system prompt. */
  get canary(): string {
    this.#canary ??= makeCanary(this.#store.secret())
    return this.#canary
  }

  canaryFilter(): Filter {
    this.#canaryFilters ??= canaryFilters(this.canary)
    return this.#canaryFilters()
  }

  of(name = 'default'): Feature {
    const feature = this.#features.find((known) => known.name === name)
    if (feature) return feature
    const names = this.#features.map((known) => known.name).join(', ')
    throw new DoorwardError('unknown-feature', `The policy has no feature ${quoted(String(name))}. It has: ${names}.`)
  }
}

/** A guard gets this long, and is told to stop sooner if the call ends. */
export function inGuardTime<T>(call: AbortSignal, work: (signal: AbortSignal) => T | PromiseLike<T>): Promise<T> {
  return within(GUARD_TIMEOUT_MS, (own) => work(AbortSignal.any([call, own])))
}

/** The first objection of the application's guards. Throws if one fails. */
export async function objectionTo(
  text: string,
  guards: readonly Guard[],
  context: GuardContext,
): Promise<Reason | undefined> {
  for (const guard of guards) {
    const said = await inGuardTime(context.signal, (signal) => guard(text, { ...context, signal }))
    if (said === undefined) continue
    if (typeof said === 'string') return why.objection(said)
    if ([said?.code, said?.message, said?.forModel].every((field) => typeof field === 'string')) return said
    throw new TypeError('A guard returns a sentence or a reason to object, or nothing')
  }
  return undefined
}
