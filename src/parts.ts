// The parts that a door uses unless the application passes its own.
import type { Finder } from './base/span.ts'
import type { Parts } from './door/parts.ts'
import { modelsOf } from './models/local/policy-models.ts'
import type { Policy } from './policy/index.ts'
import { readArguments } from './reply/json.ts'
import { onlyWrites, readAuthority, upgradeMessage } from './request/index.ts'
import { type TextOptions, textParts } from './text-parts.ts'

/** The policy's model for names works beside the application's finder, and turns names on where the default leaves them. */
function withNamesModel(policy: Policy, options: TextOptions): TextOptions {
  if (policy.models.names === undefined) return options
  const { finder: own = () => [], redactByDefault } = options
  const finder: Finder = async (text, deadline) => [
    ...((await modelsOf(policy).finder?.(text, deadline)) ?? []),
    ...(await own(text, deadline)),
  ]
  return { ...options, finder, redactByDefault: redactByDefault?.concat('names') }
}

export function defaultParts(policy: Policy, options: TextOptions): Parts {
  return {
    ...textParts(policy, withNamesModel(policy, options)),
    readArguments,
    readAuthority,
    upgradeMessage,
    onlyWrites,
  }
}
