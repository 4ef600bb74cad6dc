// Whose approval counts for a call, and whose is still missing.
import { hasAnyRole } from './profile.ts'
import type { ApproverRequirement } from './types.ts'

/** A person who said yes, with the roles that the application vouched for. */
export interface Signature {
  readonly by: string
  readonly roles: readonly string[]
}

const plainName = (name: string): string => name.normalize('NFKC').trim().toLowerCase()

/** "Bo" and "bo " are one person, so another spelling neither makes a second approver nor hides the user who asked. */
export const isSamePerson = (a: string, b: string): boolean => plainName(a) === plainName(b)

/** Whether this person's approval counts toward the requirement. `user` is the one who asked for the call. */
export const qualifies = (
  { roles, self }: ApproverRequirement,
  { by, roles: held }: Signature,
  user: string,
): boolean => hasAnyRole(held, roles) && (self || !isSamePerson(by, user))

const groupKey = ({ roles, self }: ApproverRequirement): string => JSON.stringify([roles.toSorted(), self])

/**
 * The requirements that are not met yet, each with the number of people who are still missing. One person may meet
 * several, so of those for the same people only the largest is given: one manager and two managers are not three.
 */
export function unmetRequirements(
  requirements: readonly ApproverRequirement[],
  signatures: readonly Signature[],
  user: string,
): ApproverRequirement[] {
  const largest = new Map<string, ApproverRequirement>()
  for (const one of requirements)
    if (one.count > (largest.get(groupKey(one))?.count ?? 0)) largest.set(groupKey(one), one)
  return [...largest.values()].flatMap((requirement) => {
    const count = requirement.count - signatures.filter((signature) => qualifies(requirement, signature, user)).length
    return count > 0 ? { ...requirement, count } : []
  })
}

/** Such as "2 people with the role manager, other than the user who asked". */
export function describeRequirement({ roles, count, self }: ApproverRequirement): string {
  const people = count === 1 ? '1 person' : `${count} people`
  return `${people}${roles.length > 0 ? ` with the role ${roles.join(' or ')}` : ''}${self ? '' : ', other than the user who asked'}`
}
