// What guards a model call: the policy's settings for each feature, the application's own guards, and the canary.
import { DoorwardError } from '../../base/error.ts'
import { lazy } from '../../base/lazy.ts'
import type { Moderator } from '../../base/moderator.ts'
import type { Filter } from '../../base/stream.ts'
import { quoted } from '../../base/visible.ts'
import type { Core } from '../../door/core.ts'
import type { Guard } from '../../door/parts.ts'
import { modelsOf } from '../../models/local/policy-models.ts'
import { moderationClient, openaiModerator } from '../../models/openai-moderation.ts'
import { moderationGuard } from '../../moderation/index.ts'
import { canaryFilters, makeCanary } from '../../output/canary.ts'
import type { Guards, Policy } from '../../policy/index.ts'
import { createRedactor, type Redactor } from '../../redact/index.ts'
import { guardOfModel, type TextOptions } from '../../text-parts.ts'
import { topicGuards } from '../../topics/guard.ts'

export interface GuardSet {
  /** The guard model. It is apart from the other input guards because it runs beside the main call. */
  readonly model: Guard | undefined
  /** The guards on a feature's prompts, and those on its whole answers. */
  input(feature: Guards): readonly Guard[]
  output(feature: Guards): readonly Guard[]
  /** There is one for the whole store, so that providers can cache the system prompt. */
  canary(): string
  canaryFilter(): Filter
  /** The settings of the feature with this name. */
  feature(name: string | undefined): Guards
  /** A redactor for the registered secrets, and for the types that stay masked in a feature's answers. */
  outputRedactor(feature: Guards): Redactor
}

function moderatorOf(policy: Policy): Moderator | undefined {
  const { moderation } = policy
  return moderation ? openaiModerator(moderationClient(moderation.url), moderation) : modelsOf(policy).moderation
}

export function createGuards({ policy, ledger }: Core, options: TextOptions): GuardSet {
  const { guardModel, guards, secrets = [], moderator = moderatorOf(policy) } = options
  const guardsOn = (side: 'input' | 'output', feature: Guards): Guard[] =>
    [...(guards?.[side] ?? []), moderationGuard(moderator, feature, side)].filter((guard) => guard !== undefined)
  const topicGuardOf = (feature: Guards): Guard[] => topicGuards(feature, modelsOf(policy).embedder('topics'))
  const canary = lazy(() => makeCanary(ledger.store.secret()))
  const filters = lazy(() => canaryFilters(canary()))
  const redactors = new Map<Guards, Redactor>()
  return {
    model: guardModel && guardOfModel(guardModel),
    // The topic guard is local, so it goes before guards that may be paid for.
    input: (feature) => [...topicGuardOf(feature), ...guardsOn('input', feature)],
    output: (feature) => guardsOn('output', feature),
    canary,
    canaryFilter: () => filters()(),
    feature(name = 'default') {
      const found = policy.guards.find(({ feature }) => feature === name)
      if (found) return found
      const names = policy.guards.map(({ feature }) => feature).join(', ')
      throw new DoorwardError('unknown-feature', `The policy has no feature ${quoted(String(name))}. It has: ${names}.`)
    },
    outputRedactor(feature) {
      let redactor = redactors.get(feature)
      if (redactor) return redactor
      const only = feature.output.redact
      const patterns = Object.entries(policy.redact.patterns).filter(([type]) => only.includes(type))
      redactor = createRedactor({ only, patterns: Object.fromEntries(patterns), except: policy.redact.except, secrets })
      redactors.set(feature, redactor)
      return redactor
    },
  }
}
