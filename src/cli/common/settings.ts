// The policy, for commands that also work without one.
import { existsSync } from 'node:fs'
import type { Policy } from '../../policy/index.ts'
import { POLICY_FILE_NAMES } from '../../policy/own-files.ts'

export interface PolicyFlags {
  /** `false` for `--no-policy`. */
  readonly policy?: string | false
}

/** The policy file in this folder, if there is one. */
export const policyHere = (): string | undefined => POLICY_FILE_NAMES.find((name) => existsSync(name))

/** The policy that was named, or the one in this folder. A broken one is an error: its settings would be skipped unseen. */
export async function policyIfAny({ policy: path }: PolicyFlags): Promise<Policy | undefined> {
  if (path === false || (path === undefined && !policyHere())) return undefined
  const { loadPolicy } = await import('../../load-policy.ts')
  return loadPolicy(path)
}
