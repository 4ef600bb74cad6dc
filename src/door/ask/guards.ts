// A door's guards: the policy's settings for each feature, the application's own guards, and the canary.
import { DoorwardError } from '../../base/error.ts'
import { quoted } from '../../base/visible.ts'
import type { GuardModel } from '../../models/types.ts'
import type { Policy } from '../../policy/index.ts'
import type { Store } from '../../store/store.ts'
import { canaryFilters, makeCanary } from '../../text/output/canary.ts'
import type { Filter } from '../../text/stream.ts'
import { Feature } from '../feature.ts'
import type { Guard } from './types.ts'

interface GuardOptions {
  readonly guardModel?: GuardModel | undefined
  readonly guards?: { readonly input?: readonly Guard[]; readonly output?: readonly Guard[] } | undefined
}

export class GuardSet {
  readonly model: GuardModel | undefined
  readonly input: readonly Guard[]
  readonly output: readonly Guard[]
  readonly #features: readonly Feature[]
  readonly #store: Store
  #canary: string | undefined
  #canaryFilters: (() => Filter) | undefined

  constructor(policy: Policy, store: Store, { guardModel, guards = {} }: GuardOptions) {
    const { input = [], output = [] } = guards
    const sound = (list: unknown): boolean => Array.isArray(list) && list.every((guard) => typeof guard === 'function')
    if (!sound(input) || !sound(output) || typeof guards !== 'object')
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
