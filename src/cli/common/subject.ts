// The subject of redteam and checklist: the policy, code and cases under test, as their flags name them.
import type { Command } from 'commander'
import type { RedTeamOptions } from '../../redteam/index.ts'
import { listOption, listsOf, policyOption } from './flags.ts'
import { type UserCode, withModule } from './module.ts'

export interface SubjectFlags {
  readonly policy?: string
  readonly cases?: string
  readonly tools?: string
  readonly list?: string[]
}

export type Subject = Omit<UserCode, 'lists'> & Pick<RedTeamOptions, 'lists' | 'cases'> & { policy: string | undefined }

export const subjectOptions = (command: Command): Command =>
  command
    .addOption(policyOption())
    .option('--cases <file>', 'your own cases (default: doorward.redteam.yaml beside the policy)')
    .option('--tools <file>', 'a JavaScript module that exports tools, lists or guards; no run function is called')
    .addOption(listOption())

/** Does a command's work on the subject that its flags name. */
export function withSubject(flags: SubjectFlags, work: (subject: Subject) => Promise<void>): Promise<void> {
  return withModule(flags.tools, (code) =>
    work({ ...code, policy: flags.policy, cases: flags.cases, lists: { ...code.lists, ...listsOf(flags.list) } }),
  )
}
