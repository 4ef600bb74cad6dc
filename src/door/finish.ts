// Whether an agent may stop. The evidence is the log, never what the agent says.

import type { Reason } from '../base/reason.ts'
import { finishRuleOf } from '../policy/finish.ts'
import { observes, WOULD } from '../policy/mode.ts'
import { newestRecords } from '../store/log.ts'
import type { AuditRecord } from '../store/record.ts'
import type { Store } from '../store/store.ts'
import { eventOf } from './call/calls.ts'
import type { Core } from './core.ts'
import { hasReason, reason } from './reasons.ts'
import type { Who } from './types.ts'

/** `missing` are the steps that have not passed. With `mayStop`, the agent has used up its tries. */
export type Finish = { readonly mayStop: boolean; readonly missing: readonly Reason[] }

const FINISHED = reason('finished', 'Every step has passed since the last edit.')
const GAVE_UP = reason('gave-up', 'The agent was let go with steps missing.')

/** The conversation's records since the agent was last allowed to stop, newest first. */
async function sinceLastStop(store: Store, { user, conversation }: Who): Promise<AuditRecord[]> {
  const records: AuditRecord[] = []
  for await (const record of newestRecords(store, { user, conversation })) {
    if (hasReason(record, FINISHED.code) || hasReason(record, GAVE_UP.code)) break
    records.push(record)
  }
  return records
}

export async function checkFinish({ policy, ledger }: Core, who: Who): Promise<Finish> {
  if (!policy.finish) return { mayStop: true, missing: [] }
  const records = await sinceLastStop(ledger.store, who)
  // Not `seq`, which counts within one lane of the log.
  const places = new Map(records.map((record, i) => [record, records.length - i]))
  const placeOf = (record: AuditRecord): number => places.get(record) ?? 0
  const latest = new Map(records.toReversed().map((record) => [record.call, record]))
  const endOf = (record: AuditRecord): AuditRecord => latest.get(record.call) ?? record
  const starts = records.filter(({ event }) => event === 'allowed' || event === 'asked')
  const lastEdit = starts
    .filter((record) => hasReason(record, 'may-edit'))
    .map(endOf)
    .filter(({ event }) => event === 'allowed' || event === 'ran' || event === 'failed')
    .reduce((last, record) => Math.max(last, placeOf(record)), 0)
  const passed = (rule: string): boolean => {
    const run = starts.find((record) => hasReason(record, 'finish-step', rule))
    return run !== undefined && placeOf(run) > lastEdit && endOf(run).event === 'ran'
  }
  const missing = policy.finish.run.flatMap((step): Reason[] => {
    const rule = finishRuleOf(policy, step)
    if (lastEdit === 0 || passed(rule)) return []
    return [{ ...reason('unfinished', `\`${step}\` has not passed since the last edit.`), rule }]
  })
  if (missing.length > 0 && observes(policy)) {
    const reasons = [WOULD.sendBack, ...missing, GAVE_UP]
    await ledger.record(eventOf('answered', { ...who, policy: policy.hash }, { reasons }))
    return { mayStop: true, missing: [] }
  }
  const sentBack = records.filter((record) => record.event === 'refused' && hasReason(record, 'unfinished')).length
  const mayStop = missing.length === 0 || sentBack >= policy.finish.tries
  const reasons = mayStop ? [...missing, missing.length > 0 ? GAVE_UP : FINISHED] : missing
  await ledger.record(eventOf(mayStop ? 'answered' : 'refused', { ...who, policy: policy.hash }, { reasons }))
  return { mayStop, missing }
}
