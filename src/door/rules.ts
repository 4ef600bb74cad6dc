import type { Policy } from '../policy/index.ts'
import type { Router } from '../route/index.ts'
import type { GuardSet } from './ask/guards.ts'
import type { Ledger } from './ledger.ts'
import type { Masker } from './mask/masker.ts'
import type { Toolbox } from './toolbox.ts'

/** All that one door works with. */
export interface Rules {
  readonly policy: Policy
  readonly tools: Toolbox
  readonly ledger: Ledger
  readonly masker: Masker
  readonly guards: GuardSet
  readonly router: Router
  /** What no path argument may reach, beside the policy's file. */
  readonly protectedPaths: readonly string[]
}
