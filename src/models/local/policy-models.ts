// The local models that a policy names. Policies that name the same ones share one loaded copy of each.
import type { Embedder } from '../../base/embedder.ts'
import { canonical } from '../../base/json.ts'
import { memoized } from '../../base/lazy.ts'
import type { Finder } from '../../base/span.ts'
import type { Policy } from '../../policy/index.ts'
import type { ModelChoices, ModelUse } from '../../policy/models.ts'
import { type LabelScorer, type Loadable, localEmbedder, localLabelScorer, localNer } from './index.ts'

export interface PolicyModels {
  /** The embedder for a job, if the policy names a model for it. */
  embedder(use: Exclude<ModelUse, 'names' | 'moderation'>): Embedder | undefined
  readonly finder: Finder | undefined
  readonly moderation: LabelScorer | undefined
  /** Loads them all now. It rejects if one cannot be used. */
  load(): Promise<void>
  /** Counts one more open door, until the function that it returns is called. After the last, the models are unloaded. */
  hold(): () => void
}

/** Some commands open one door after another. They find the models still loaded. */
const LINGER_MS = 2000
/** By what they name, so that a server that reloads its policy keeps its models. */
const SHARED = new Map<string, PolicyModels>()

function createModels(models: ModelChoices): PolicyModels {
  const { names, moderation, ...encoders } = models
  const embedderOf = memoized((model) => localEmbedder({ model }))
  const finder = names === undefined ? undefined : localNer({ model: names })
  const scorer = moderation === undefined ? undefined : localLabelScorer({ model: moderation })
  const all = new Set<Loadable>([...Object.values(encoders).map(embedderOf), finder ?? [], scorer ?? []].flat())
  const holders = new Set<object>()
  const unloadIfUnused = (): void => {
    if (holders.size === 0) for (const model of all) model.unload()
  }
  return {
    embedder: (use) => (encoders[use] === undefined ? undefined : embedderOf(encoders[use])),
    finder,
    moderation: scorer,
    async load() {
      const loading = Promise.all(Array.from(all, (model) => model.load()))
      // A door that has just been closed must not unload them meanwhile.
      holders.add(loading)
      try {
        await loading.finally(() => holders.delete(loading))
      } catch (error) {
        unloadIfUnused()
        throw error
      }
    },
    hold() {
      const holder = {}
      holders.add(holder)
      return () => {
        if (holders.delete(holder) && all.size > 0) setTimeout(unloadIfUnused, LINGER_MS).unref()
      }
    },
  }
}

/** Nothing is loaded until a model is first used. */
export function modelsOf(policy: Policy): PolicyModels {
  const key = canonical(policy.models)
  const models = SHARED.get(key) ?? createModels(policy.models)
  SHARED.set(key, models)
  return models
}
