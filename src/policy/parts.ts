// What loading a policy needs from the code that reads text. src/load-policy.ts passes the defaults.

import type { ConstraintKeywords } from './constraints/constraint.ts'
import type { FilePreset } from './constraints/files.ts'
import type { ModelCheck } from './models.ts'
import type { CelLibrary } from './rules/engine.ts'

export interface PolicyParts {
  /** Gives the CEL library. It is called only for a policy that has rules. */
  readonly cel: () => CelLibrary
  /** Constraint keywords beyond the core's own, such as `shell`. */
  readonly constraints: ConstraintKeywords
  /** What `preset` may name in a `path` constraint. */
  readonly filePresets: Readonly<Record<string, FilePreset>>
  /** The types of value that these groups and types stand for, or all built-in types. It throws on an unknown name. */
  readonly maskedTypes: (choice: {
    readonly only?: readonly string[] | undefined
    readonly patterns?: Readonly<Record<string, string>>
  }) => Iterable<string>
  /** Throws if one of the policy's own patterns cannot be used for masking. */
  readonly checkPattern: (type: string, source: string) => void
  /** Throws if a phrase of the input guard cannot be searched for. */
  readonly checkPhrase: (phrase: string) => void
  readonly checkModel: ModelCheck
  /** The injection scores at which a text is refused and logged, unless the policy sets its own. */
  readonly injectionThresholds: { readonly refuse: number; readonly log: number }
}
