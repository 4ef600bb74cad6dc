// What a way in needs to know before it puts a question to a person, and what it tells them afterwards.
import type { Approval } from '../door/types.ts'
import {
  describeRequirement,
  isSamePerson,
  qualifies,
  type Signature,
  unmetRequirements,
} from '../policy/rules/approvers.ts'

/** Whether this person's yes would count. The door has the last word: this only spares them a useless question. */
export const mayApprove = ({ approvers, approvedBy, user }: Approval, person: Signature): boolean =>
  !approvedBy.some((name) => isSamePerson(name, person.by)) &&
  (approvers.length === 0 || approvers.some((requirement) => qualifies(requirement, person, user)))

/** Who must still approve, in words, once these people have too. It is empty if nobody in particular must. */
export const stillNeeded = ({ approvers, user }: Approval, ...people: readonly Signature[]): string =>
  unmetRequirements(approvers, people, user).map(describeRequirement).join(', and ')

/** The start of a sentence for the model, which goes on with the command that approves. */
export function whoMustRun(approval: Approval): string {
  const needed = stillNeeded(approval)
  return needed ? `It needs ${needed}. Ask the user to have them run` : 'Ask the user to run'
}
