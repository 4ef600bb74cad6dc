// The calls that two policies answer differently.
import { describeRequirement } from '../../policy/rules/approvers.ts'
import type { Replayed } from './replay.ts'

export interface ChangedCall {
  /** Counted from 1, among the conversation's calls that have a result. */
  readonly place: number
  readonly before: Replayed
  readonly after: Replayed
}

/**
 * The decision, with who must approve. Asking different people counts as a different answer, and a different reason
 * does not.
 */
export function answerOf({ decision, approvers = [] }: Replayed): string {
  const people = [...new Set(approvers.map(describeRequirement))].sort().join('; ')
  return people ? `${decision} (${people})` : decision
}

/** Both lists are replays of one conversation. */
export const changesBetween = (first: readonly Replayed[], second: readonly Replayed[]): ChangedCall[] =>
  second
    .map((after, at) => ({ place: at + 1, before: first[at] as Replayed, after }))
    .filter(({ before, after }) => answerOf(before) !== answerOf(after))
