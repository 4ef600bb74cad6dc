// Approvals, kill switches and the log, without a door. Records are masked by the built-in redactor.
import type { CoreFor } from '../door/call/recheck.ts'
import { type Control, controlOf } from '../door/control.ts'
import { Ledger } from '../door/ledger.ts'
import { logMask } from '../door/mask/log.ts'
import { Upkeep } from '../door/upkeep.ts'
import type { Policy } from '../policy/index.ts'
import { createRedactor } from '../redact/index.ts'
import type { Store } from '../store/store.ts'

export interface ControlOptions {
  readonly store: Store
  readonly policy?: Policy | undefined
}

/** Approvals, switches and the log for a process that runs no tools. With a policy, tool names are checked. */
export function createControl({ store, policy }: ControlOptions): Control {
  const { patterns = {}, except = [] } = policy?.redact ?? {}
  const ledger = new Ledger(store, logMask(createRedactor({ patterns, except }).value, policy))
  const coreFor: CoreFor = async (waiting) =>
    (await import('./control-core.ts')).coreWithoutTools(store, policy, waiting)
  return controlOf(ledger, new Upkeep(ledger, undefined), coreFor, policy)
}
