// Whom a request is for, as far as its headers and its body say.
import type { Json, JsonObject } from '../../base/json.ts'
import { requireName } from '../../base/misuse.ts'
import { readArguments } from '../../reply/json.ts'
import { HttpError } from '../http/error.ts'
import { objectOf } from './translator.ts'

export interface ClientIdentity {
  readonly user: string
  /** What rules read of the user beside the id. */
  readonly userFields: JsonObject
  /** The request names no user, so several people may share this name. */
  readonly isAnonymous: boolean
  readonly roles: readonly string[] | undefined
  readonly session: JsonObject | undefined
  /** Absent if it must be found from the history. */
  readonly conversation: string | undefined
  /** It is Claude Code or Codex, which add text from the project to the user's messages. */
  readonly isCodingAgent: boolean
  /** The user's messages are not a person's own words. */
  readonly untrusted: boolean
  /** The client's SDK says that it has sent this request before. */
  readonly isRetry: boolean
}

const USER = 'x-doorward-user'
const ANONYMOUS = 'anonymous'

/** Header values arrive as Latin-1, and clients write them as UTF-8. */
function headerOf(headers: Headers, name: string): string | undefined {
  const value = headers.get(name)
  return value ? Buffer.from(value, 'latin1').toString() : undefined
}

function objectIn(headers: Headers, name: string): JsonObject | undefined {
  const text = headerOf(headers, name)
  const read = text === undefined ? undefined : readArguments(text)
  if (!read || 'value' in read) return read?.value
  throw new HttpError(400, 'bad-request', `The header ${name} must be one JSON object.`)
}

function rolesOf(roles: Json | undefined): string[] | undefined {
  if (roles === undefined) return undefined
  if (Array.isArray(roles) && roles.every((role) => typeof role === 'string'))
    return roles.map((role) => role.trim()).filter(Boolean)
  throw new HttpError(400, 'bad-request', `\`roles\` in the header ${USER} must be a list of strings.`)
}

/** Claude Code puts JSON about its session in this field, which names nobody. */
const userInBody = ({ safety_identifier, user, metadata }: JsonObject): string | undefined =>
  [safety_identifier, user, objectOf(metadata).user_id].find(
    (name): name is string => typeof name === 'string' && /^[^{]/.test(name),
  )

/**
 * A coding agent also sends errands under its session's id, such as a web page to sum up. They offer no tools, and
 * are kept apart, or the page would count as something that the user said.
 */
function agentSessionOf(headers: Headers, body: JsonObject): string | undefined {
  const session = headers.get('x-claude-code-session-id') ?? headers.get('thread-id') ?? headers.get('session-id')
  const hasTools = Array.isArray(body.tools) && body.tools.length > 0
  const parts = [session, headers.get('x-claude-code-agent-id'), hasTools ? null : 'errands']
  return session ? parts.filter(Boolean).join('/') : undefined
}

export function identityOf(headers: Headers, body: JsonObject): ClientIdentity {
  const named = headerOf(headers, USER)
  const {
    id,
    roles: ownRoles,
    ...userFields
  }: JsonObject = named?.startsWith('{') ? { ...objectIn(headers, USER) } : { id: named ?? null }
  const user = named === undefined ? userInBody(body) : requireName(id, `The id in ${USER}`)
  const agentSession = agentSessionOf(headers, body)
  return {
    user: user ?? ANONYMOUS,
    userFields,
    isAnonymous: user === undefined,
    roles: rolesOf(headerOf(headers, 'x-doorward-roles')?.split(',') ?? ownRoles),
    session: objectIn(headers, 'x-doorward-session'),
    conversation: headerOf(headers, 'x-doorward-conversation') ?? agentSession,
    isCodingAgent: agentSession !== undefined,
    // A subagent's request was written by a model.
    untrusted:
      (headers.get('x-doorward-untrusted') ?? 'false') !== 'false' ||
      headers.has('x-claude-code-agent-id') ||
      headers.has('x-openai-subagent'),
    isRetry: Number(headers.get('x-stainless-retry-count')) > 0,
  }
}
