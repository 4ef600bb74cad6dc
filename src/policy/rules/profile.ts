// What the application says about the user who is asking. It never comes from the model.
import { DoorwardError, messageOf } from '../../base/error.ts'
import { canonical, isObject, type JsonObject } from '../../base/json.ts'

/** A user's id, or an object with the `id` and whatever else the rules should see as `user`. */
export type User =
  string | { readonly id: string; readonly roles?: readonly string[]; readonly [field: string]: unknown }

/** Each field is absent unless it was given, since a resumed call falls back on what was given when it was made. */
export interface UserProfile {
  readonly roles?: readonly string[]
  /** The user's fields other than `id` and `roles`. */
  readonly attributes?: JsonObject
  readonly session?: JsonObject
}

export interface UserInput {
  readonly user?: User | undefined
  readonly roles?: readonly string[] | undefined
  /** Your own data for this conversation, which rules see as `session`. */
  readonly session?: Readonly<Record<string, unknown>> | undefined
}

/** It is stored with every call that waits for approval. */
const LARGEST_DATA = 100_000

export function readRoles(roles: unknown): readonly string[] {
  if (Array.isArray(roles) && roles.every((role) => typeof role === 'string')) return [...roles]
  throw new DoorwardError('bad-option', "`roles` must be a list of strings, such as ['manager'].")
}

function copyOf(data: unknown, name: string): JsonObject {
  try {
    if (!isObject(data)) throw new TypeError('it is not an object')
    const text = canonical(data)
    if (text.length > LARGEST_DATA) throw new RangeError(`it is longer than ${LARGEST_DATA} characters`)
    return JSON.parse(text)
  } catch (error) {
    throw new DoorwardError('bad-option', `\`${name}\` must be a plain JSON object, but ${messageOf(error)}.`)
  }
}

export const userIdOf = (user: User | undefined): string | undefined => (isObject(user) ? user.id : user) as string

export function profileOf({ user, roles, session }: UserInput): UserProfile {
  const {
    id,
    roles: own,
    ...attributes
  } = typeof user === 'object' && user !== null ? user : { id: user, roles: undefined }
  if (own !== undefined && roles !== undefined)
    throw new DoorwardError('bad-option', 'Give `roles` either beside `user` or inside it, not in both places.')
  const all = roles ?? own
  return {
    ...(all !== undefined && { roles: readRoles(all) }),
    ...(isObject(user) && { attributes: copyOf(attributes, 'user') }),
    ...(session !== undefined && { session: copyOf(session, 'session') }),
  }
}

/** If no roles are wanted, everyone qualifies. */
export const hasAnyRole = (held: readonly string[] = [], wanted: readonly string[] = []): boolean =>
  wanted.length === 0 || wanted.some((role) => held.includes(role))
