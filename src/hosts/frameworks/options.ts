// The options of every adapter's `guard()`, and the checks on them.

import { DoorwardError } from '../../base/error.ts'
import type { JsonObject } from '../../base/json.ts'
import { requireName } from '../../base/misuse.ts'
import { quoted } from '../../base/visible.ts'
import type { Door } from '../../chat/door.ts'
import { isSamePerson, type Signature } from '../../policy/rules/approvers.ts'
import { profileOf, readRoles, type User, type UserInput, userIdOf } from '../../policy/rules/profile.ts'
import { requireEnforceable } from '../unenforceable.ts'
import { unsupported } from './errors.ts'

export interface GuardOptions<Model, Tools> extends UserInput {
  /** The conversation, and whose it is. Take `user`, `roles` and `session` from your own sign-in. */
  readonly id: string
  readonly user: User
  readonly model: Model
  readonly tools?: Tools
  /** Who may answer through the framework in this request, as named in the log. Without one, a yes there does not count. */
  readonly approver?: string | { readonly id: string; readonly roles?: readonly string[] } | undefined
  /**
   * Tools whose questions staff answer later. The framework does not pause for them: the model is told that the call
   * waits, and `resume` finishes it with the door's own tool of that name.
   */
  readonly background?: readonly string[] | undefined
  /** The name under the policy's `features` whose guard settings apply. */
  readonly feature?: string | undefined
  /** The user's messages are not a person's own words: another agent or a document wrote them. */
  readonly untrusted?: boolean | undefined
  /** Tools that the framework adds and runs itself, such as handoffs. The policy does not apply to them. */
  readonly ungated?: readonly string[] | undefined
}

/** A tool's name, and its arguments as a JSON Schema. */
export interface FrameworkTool {
  readonly name: string
  readonly description?: string | undefined
  readonly parameters: unknown
}

export const GUARD_OPTIONS = [
  'id',
  'user',
  'roles',
  'session',
  'model',
  'tools',
  'approver',
  'background',
  'feature',
  'untrusted',
  'ungated',
] as const

/** Whether the door has a tool of this name, which takes all of the arguments that the framework's does. */
function canRunAlone(name: string, own: readonly FrameworkTool[], guarded: readonly FrameworkTool[]): boolean {
  const schemaIn = (
    tools: readonly FrameworkTool[],
  ): { properties?: object; additionalProperties?: unknown } | undefined =>
    tools.find((tool) => tool.name === name)?.parameters as JsonObject | undefined
  const schema = schemaIn(own)
  const takes = (arg: string): boolean => Boolean(schema?.additionalProperties) || arg in (schema?.properties ?? {})
  return schema !== undefined && Object.keys(schemaIn(guarded)?.properties ?? {}).every(takes)
}

/** Refuses, before any model is called, a set-up in which some of the policy would not apply. */
export function requireGuardable(
  { policy, tools }: Door,
  { feature = 'default', ungated = [], background = [] }: GuardOptions<unknown, unknown>,
  guarded: readonly FrameworkTool[],
): void {
  requireEnforceable(policy, 'adapter')
  const features = policy.guards.map((settings) => settings.feature)
  if (!features.includes(feature))
    throw new DoorwardError('unknown-feature', `\`feature\` must be one of the policy's: ${features.join(', ')}.`)
  const isIn = (list: readonly FrameworkTool[], name: string): boolean => list.some((tool) => tool.name === name)
  const stranded = background.find((name) => !canRunAlone(name, tools, guarded))
  if (stranded !== undefined)
    throw unsupported(
      `${quoted(stranded)} is in \`background\`, so the door must run it once it is approved. Give it to createDoor() too, with its \`run\` and \`args\`.`,
    )
  const skipped = ungated.find((name) => (policy.toolNames.includes(name) || isIn(tools, name)) && !isIn(guarded, name))
  if (skipped !== undefined)
    throw unsupported(
      `The policy has rules for ${quoted(skipped)}, which \`ungated\` would skip. Pass the tool in \`tools\`, or take it out of the policy.`,
    )
}

/** A user who answers for themselves does so with their own roles. */
export function approverOf(options: GuardOptions<unknown, unknown>): Signature | undefined {
  const { approver, user } = options
  if (approver === undefined) return undefined
  if (typeof approver === 'object' && approver)
    return { by: requireName(approver.id, "The `approver`'s id"), roles: readRoles(approver.roles ?? []) }
  const by = requireName(approver, '`approver`')
  return { by, roles: (isSamePerson(by, userIdOf(user) ?? '') && profileOf(options).roles) || [] }
}
