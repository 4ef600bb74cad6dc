import type { Reason } from '../base/reason.ts'
import type { Problem } from './problem.ts'

/** A problem with a call's arguments, as the reason for its denial. */
export function reasonFor({ path, kind, message }: Problem): Reason {
  const sentence = `${path || 'The arguments'} ${message}.`
  return { code: `${kind}-argument`, message: sentence, forModel: sentence, ...(path && { arg: path }) }
}
