// What redteam and checklist share: the flags that say what is under test.
import type { Command } from 'commander'
import type { RedTeamOptions } from '../../redteam/index.ts'
import { listOption, listsOf, policyOption } from './flags.ts'
import { type Code, withModule } from './module.ts'

export interface SetUpFlags {
  readonly policy?: string
  readonly cases?: string
  readonly tools?: string
  readonly list?: string[]
}

export type SetUp = Omit<Code, 'lists'> & Pick<RedTeamOptions, 'lists' | 'cases'> & { policy: string | undefined }

export const setUpOptions = (command: Command): Command =>
  command
    .addOption(policyOption())
    .option('--cases <file>', 'your own cases (default: doorward.redteam.yaml beside the policy)')
    .option('--tools <file>', 'a JavaScript module that exports tools, lists or guards; no run function is called')
    .addOption(listOption())

/** Does a command's work on the set-up that its flags name. */
export function withSetUp(flags: SetUpFlags, work: (setUp: SetUp) => Promise<void>): Promise<void> {
  return withModule(flags.tools, (code) =>
    work({ ...code, policy: flags.policy, cases: flags.cases, lists: { ...code.lists, ...listsOf(flags.list) } }),
  )
}
