// Kill switches, as rows in the store.
import type { Reason } from '../base/reason.ts'
import type { Key, Transaction } from '../store/transaction.ts'
import { because } from './reasons.ts'

/** A tool that was switched off. The tool `*` stands for all tools. */
export interface Switch {
  readonly tool: string
  readonly by: string
  /** Masked, as in the log. */
  readonly reason?: string | undefined
  readonly at: string
}

export const SWITCHES: Key<Switch> = 'switch:'
export const switchKey = (tool: string): Key<Switch> => SWITCHES + JSON.stringify(tool)
const ALL_TOOLS = switchKey('*')
export const switchKeysOf = (tool: string): Key<Switch>[] => [ALL_TOOLS, switchKey(tool)]

/** One reason for each switch that stops this tool. */
export function switchedOff(tx: Transaction, tool: string): Reason[] {
  return switchKeysOf(tool)
    .map((key) => tx.get(key))
    .filter((off) => off !== undefined)
    .map((off) => because.disabled(off.tool, off.by))
}
