// Gets a policy's local models ready, so that no request waits for them and a wrong set-up shows at start-up.
import { modelsOf } from './models/local/policy-models.ts'
import type { Policy } from './policy/index.ts'
import { scopeOf } from './topics/guard.ts'

/** Loads each model, and embeds the examples of each topic. It rejects if a model cannot be used. */
export async function loadModels(policy: Policy): Promise<void> {
  const models = modelsOf(policy)
  await models.load()
  const embedder = models.embedder('topics')
  for (const { input } of policy.guards)
    if (embedder && typeof input.topic === 'object') await scopeOf(input.topic, embedder)
}
