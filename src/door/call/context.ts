// What the application's own functions are told about the conversation that they serve.
import type { Deadline } from '../../base/deadline.ts'
import type { ToolContext, Who } from '../types.ts'

/** A signal costs more to make than a whole decision, and most functions never read theirs. */
class LazySignal {
  readonly #deadline: Deadline
  readonly #cancel: AbortSignal | undefined
  declare readonly signal: AbortSignal

  /** An own field, so that a copy made with `...` has it too. All share one getter, which keeps V8 on its fast path. */
  static readonly #field: PropertyDescriptor = {
    enumerable: true,
    configurable: true,
    get(this: LazySignal): AbortSignal {
      return this.#cancel ? AbortSignal.any([this.#deadline.signal, this.#cancel]) : this.#deadline.signal
    },
  }

  constructor(deadline: Deadline, cancel: AbortSignal | undefined) {
    this.#deadline = deadline
    this.#cancel = cancel
    Object.defineProperty(this, 'signal', LazySignal.#field)
  }
}

/** These fields, and a `signal` that aborts at the deadline or with `cancel`. */
export const withSignal = <Fields extends object>(
  fields: Fields,
  deadline: Deadline,
  cancel?: AbortSignal,
): Fields & Deadline => Object.assign(new LazySignal(deadline, cancel), fields)

export function contextOf({ user, conversation, profile }: Who, deadline: Deadline, cancel?: AbortSignal): ToolContext {
  return withSignal(
    { user, conversation, roles: profile?.roles ?? [], session: profile?.session ?? {} },
    deadline,
    cancel,
  )
}
