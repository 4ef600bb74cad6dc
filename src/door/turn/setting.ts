import type { Model } from '../../models/types.ts'
import type { Open, Routed } from '../../route/index.ts'
import type { Runner } from '../call/runner.ts'
import { hasOutsideParts, type Request, wordsIn } from '../flow/hear.ts'
import type { Rules } from '../rules.ts'
import type { Who } from '../types.ts'
import type { Progress } from './progress.ts'
import type { Transcript } from './transcript.ts'
import type { TurnOptions } from './types.ts'

export { type Request, wordsIn }

/** All that one turn works with. */
export interface Setting {
  readonly rules: Rules
  readonly runner: Runner
  readonly who: Who
  readonly model: Model | undefined
  readonly options: TurnOptions
  readonly signal: AbortSignal
  readonly progress: Progress
  readonly transcript: Transcript
  readonly route: (text: string, after: Open | undefined) => Promise<Routed>
}

/** The text to route. A request that comes with a picture or a document is about it, so it has none. */
export const routable = (request: Request): string => (hasOutsideParts(request) ? '' : wordsIn(request))
