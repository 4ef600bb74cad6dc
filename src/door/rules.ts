import type { Router } from '../route/index.ts'
import type { GuardSet } from './ask/guards.ts'
import type { Core } from './core.ts'

/** What a model call and a turn work with: the core, and the parts that only they need. */
export interface Rules extends Core {
  readonly guards: GuardSet
  readonly router: Router
}
