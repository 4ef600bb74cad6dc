// What operators and approvers use: approvals, kill switches and the log.
import { DoorwardError } from '../base/error.ts'
import type { JsonObject } from '../base/json.ts'
import { requireDate, requireName } from '../base/misuse.ts'
import { quoted } from '../base/visible.ts'
import type { Policy } from '../policy/index.ts'
import { type Count, type CountQuery, countRecords, type Tally, tallyRecords } from '../store/counts.ts'
import { formatHead, headsOf, linksOf } from '../store/heads.ts'
import { followRecords, type LogQuery, readRecords } from '../store/log.ts'
import type { AuditRecord } from '../store/record.ts'
import { valuesOf } from '../store/transaction.ts'
import { type Verification, type VerifyOptions, verifyStore } from '../store/verify.ts'
import { answered, approve, checkEdit, listApprovals, readNo, reject, type WaitOptions } from './answer.ts'
import type { CoreFor } from './call/recheck.ts'
import type { Ledger } from './ledger.ts'
import { prune } from './prune.ts'
import { type CallStatus, callStatus } from './status.ts'
import { SWITCHES, type Switch, switchKey } from './switches.ts'
import type { Answered, Approval, No, Yes } from './types.ts'
import type { Upkeep } from './upkeep.ts'

interface ReadOptions {
  /** Called for each record that cannot be read, which is then left out. Without it, such a record is an error. */
  readonly onDamaged?: (() => void) | undefined
}

export interface Audit {
  /** The records that match, oldest first. */
  records(query?: LogQuery, options?: ReadOptions): AsyncIterable<AuditRecord>
  /** The same, and then each new match that any process writes, until `signal` aborts. `last: 0` gives only those. */
  follow(query?: LogQuery, options?: { readonly signal?: AbortSignal | undefined }): AsyncIterable<AuditRecord>
  /** How many were allowed, asked, denied and withheld in each interval. */
  counts(query: CountQuery): Promise<Count[]>
  /** How many records match, and the reasons, rules and tools that occur most in them. */
  tally(query?: LogQuery): Promise<Tally>
  verify(options?: VerifyOptions): Promise<Verification>
  /** The last record of each lane. Keep it where the store's writers cannot reach. */
  head(): Promise<string>
  /** Drops the records from before a time, and returns how many. The rest still verifies. */
  prune(before: Date, options: { readonly by: string }): Promise<number>
}

/** What operators and approvers use. It needs only the store, so it works from any process. */
export interface Control {
  /** The calls that wait for an answer. With `approved`, those that have it and wait to be resumed. */
  approvals(options?: { readonly approved?: boolean }): Promise<Approval[]>
  /** Lets the call run once, when its conversation resumes or retries it. */
  approve(id: string, answer: Yes): Promise<Answered>
  reject(id: string, answer: No): Promise<Answered>
  /** The approval as it would be after this edit, or why `approve` would refuse the edit. It stores nothing. */
  checkEdit(id: string, args: JsonObject): Promise<Answered>
  /** Where a call stands: who answered and why, how it ended, or what would stop it now. `id` is that of its approval. */
  callStatus(id: string): Promise<CallStatus | undefined>
  /** Waits until a call is approved, rejected or expired, in any process. Gives false if it still waits. */
  answered(id: string, options?: WaitOptions): Promise<boolean>
  /** The kill switch for one tool or, with `*`, for all. Every process obeys it at its next call. */
  disable(tool: string, options: No): Promise<void>
  /** Returns whether that switch was off. `*` undoes `disable('*')` and leaves single tools as they are. */
  enable(tool: string, options: { readonly by: string }): Promise<boolean>
  disabled(): Promise<Switch[]>
  readonly audit: Audit
  /** Closes the store. */
  close(): Promise<void>
}

export function controlOf(ledger: Ledger, upkeep: Upkeep, coreFor: CoreFor, policy?: Policy): Control {
  const { store } = ledger
  return {
    async approvals({ approved = false } = {}) {
      await upkeep.sweep()
      return listApprovals(ledger, approved)
    },
    approve: (id, answer) => approve(ledger, coreFor, id, answer),
    checkEdit: (id, args) => checkEdit(ledger, coreFor, id, args),
    callStatus: (id) => callStatus(ledger, coreFor, id),
    reject: (id, answer) => reject(ledger, id, answer),
    answered: (id, options) => answered(ledger, id, options),
    async disable(tool, options) {
      const { by, reason } = readNo(options, 'disables')
      // A misspelt name would leave the real tool running while everyone believes that it is off.
      if (requireName(tool, 'The tool') !== '*' && policy && !policy.tool(tool))
        throw new DoorwardError(
          'unknown-tool',
          `The policy has no tool ${quoted(tool)}, so nothing was switched off. It has: ${policy.toolNames.join(', ')}.`,
        )
      const masked = reason && ledger.maskSentence(reason)
      await ledger.update([switchKey(tool)], (tx) => {
        tx.set(switchKey(tool), { tool, by, reason: masked, at: new Date(tx.now).toISOString() })
        tx.record({ event: 'disabled', tool, by, reasons: reason ? [{ code: 'disabled', message: reason }] : [] })
      })
    },
    async enable(tool, options) {
      const by = requireName(options?.by, '`by`, who enables,')
      return ledger.update([switchKey(tool)], (tx) => {
        if (!tx.get(switchKey(tool))) return false
        tx.delete(switchKey(tool))
        tx.record({ event: 'enabled', tool, by })
        return true
      })
    },
    disabled: () => valuesOf(store, SWITCHES),
    audit: {
      async *records(query, options) {
        await upkeep.sweep()
        yield* readRecords(store, query, options?.onDamaged)
      },
      async *follow(query = {}, options = {}) {
        await upkeep.sweep()
        yield* followRecords(store, query, options.signal)
      },
      async counts(query) {
        await upkeep.sweep()
        return countRecords(store, query)
      },
      tally: (query) => tallyRecords(store, query),
      verify: (options) => verifyStore(store, options),
      async head() {
        await store.requireInPlace?.()
        return formatHead(linksOf(await headsOf(store), 'last'))
      },
      async prune(before, options) {
        requireDate(before, 'The time to prune before')
        return prune(ledger, before, requireName(options?.by, '`by`, who prunes,'))
      },
    },
    async close() {
      await upkeep.stop()
      await store.close()
    },
  }
}
