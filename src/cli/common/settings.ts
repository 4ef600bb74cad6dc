import { DoorwardError } from '../../base/error.ts'
import type { Policy } from '../../policy/index.ts'

export interface PolicyFlags {
  /** `false` for `--no-policy`. */
  readonly policy?: string | false
}

/** The policy that was named, or the one in this folder. A broken one is an error: its settings would be skipped unseen. */
export async function policyIfAny({ policy: path }: PolicyFlags): Promise<Policy | undefined> {
  if (path === false) return undefined
  const { loadPolicy } = await import('../../policy/index.ts')
  return loadPolicy(path).catch((error) => {
    if (path === undefined && error instanceof DoorwardError && error.code === 'no-policy') return undefined
    throw error
  })
}
