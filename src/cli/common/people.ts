// Who is asking and who may approve, as the operator's flags and environment say.
import { userInfo } from 'node:os'
import type { Command } from 'commander'
import { isSamePerson } from '../../policy/rules/approvers.ts'
import { profileOf, type User, type UserInput } from '../../policy/rules/profile.ts'
import { commaList, pairOf, roleList, variableList } from './flags.ts'
import { badInput, objectOf } from './input.ts'

export interface UserFlags {
  readonly user?: string
  readonly roles?: string[]
  readonly session?: string
}

/** `fallback` says who the user is without `--user`. */
export const userOptions = (command: Command, fallback: string): Command =>
  command
    .option('--user <id>', `who is asking: an id, or a JSON object with an id and other fields (default: ${fallback})`)
    .option('--roles <a,b>', "the user's roles", (text, earlier: string[] = []) => [...earlier, ...commaList(text)])
    .option('--session <json>', 'your own data for the conversation, which rules read as session')

export function userOf({ user, roles, session }: UserFlags): UserInput {
  const input = {
    user: user?.trimStart().startsWith('{') ? (objectOf(user, '--user') as User) : user,
    roles,
    session: session === undefined ? undefined : objectOf(session, '--session'),
  }
  if (typeof input.user === 'object' && typeof input.user.id !== 'string')
    throw badInput('--user needs an id, as in: {"id": "ana", "tier": "gold"}')
  // A mistake shows now, before a server starts or a store opens.
  profileOf(input)
  return input
}

export function isLoginName(name: string): boolean {
  try {
    return isSamePerson(name, userInfo().username)
  } catch {
    // An account in a container often has no name.
    return false
  }
}

export const APPROVER_ROLES_HELP = "DOORWARD_APPROVER_ROLES  each approver's roles: ana=manager+finance,ben=manager"

/** The roles that the operator gave this person. No flag and no request can add to them. */
export function approverRoles(name: string): string[] {
  return variableList(process.env.DOORWARD_APPROVER_ROLES ?? '')
    .map((entry) => pairOf(entry, 'DOORWARD_APPROVER_ROLES'))
    .filter(([person]) => isSamePerson(person, name))
    .flatMap(([, roles]) => roleList(roles))
}
