// Answers one message from a coding agent's hooks. If anything goes wrong, the answer is the one that blocks.

import { existsSync, readFileSync } from 'node:fs'
import { withTimeout } from '../../base/deadline.ts'
import { messageOf } from '../../base/error.ts'
import { isObject, type JsonObject } from '../../base/json.ts'
import { conversationOf } from '../../door/conversation.ts'
import { closeCore, createCore, whoOf } from '../../door/core.ts'
import { defaultParts } from '../../parts.ts'
import type { Policy } from '../../policy/index.ts'
import { ownFilesOf } from '../../policy/own-files.ts'
import { sqlite } from '../../store/sqlite.ts'
import { requireEnforceable } from '../unenforceable.ts'
import { claudeCode } from './claude-code.ts'
import { cursor, isFromCursor } from './cursor.ts'
import { badPayload, HOOK_COMMAND, type Host, MOMENTS, type Moment } from './host.ts'
import { readInput } from './input.ts'
import type { Project } from './projects.ts'
import { failureReply, type HookReply, REPLIES } from './replies.ts'
import { userOf } from './user.ts'

/** Well before the time-out that the host is given. */
const DEADLINE_MS = 20_000

export interface Hook {
  readonly host: Host
  readonly project: (sender: Host, payload: JsonObject) => Project
  /** If tools are named, the policy need hold no others. */
  readonly policy: (project: Project, tools: readonly string[] | undefined) => Promise<Policy>
  /** Where Cursor's settings would hold a hook that is installed in the same way as this one. */
  readonly cursorSettings: string
  /** The one moment that this command was installed for, if any. */
  readonly moment?: Moment | undefined
}

function payloadIn(text: string): JsonObject {
  try {
    const payload = JSON.parse(text.trim())
    if (isObject(payload)) return payload as JsonObject
  } catch {
    // The parser's own message would quote the text, which may hold a secret.
  }
  throw badPayload('is not a JSON object')
}

function momentOf(host: Host, installedFor: Moment | undefined, { hook_event_name: event }: JsonObject): Moment {
  const named = (installedFor ? [installedFor] : MOMENTS).find(
    (one) => event !== undefined && host.events[one] === event,
  )
  if (named) return named
  throw badPayload(`has no \`hook_event_name\` that this hook serves for ${host.title}`)
}

/** Wraps the host so that a call goes by its alias if the policy lists only that name. */
function withPolicyToolNames(host: Host, { toolNames }: Policy): Host {
  return {
    ...host,
    call(payload) {
      const { alias, ...call } = host.call(payload)
      if (!alias || toolNames.includes(call.tool) || !toolNames.includes(alias.tool)) return call
      // An MCP server stays in the folder where the agent started it, wherever the agent's shell has gone since.
      return { ...call, ...alias, cwd: alias.tool.includes('/') ? host.startFolder(payload) : call.cwd }
    },
  }
}

async function reply(hook: Hook, sender: Host, moment: Moment, payload: JsonObject): Promise<HookReply> {
  const project = hook.project(sender, payload)
  const { storeFile, notice } = project
  const call = moment === 'prompt' || moment === 'stop' ? undefined : sender.call(payload)
  const names = call ? [call.tool, call.alias?.tool ?? call.tool] : []
  // The user's words are read against the list of all tools, to learn which of them were asked for.
  const policy = await hook.policy(project, moment === 'prompt' ? undefined : names)
  requireEnforceable(policy, 'hook')
  const host = withPolicyToolNames(sender, policy)
  const tools = Object.fromEntries(names.filter(policy.tool).map((name) => [name, { external: true as const }]))
  const core = createCore(
    { policy, tools, store: sqlite(storeFile), protectedPaths: ownFilesOf(project.policyFile) },
    defaultParts(policy, { redactByDefault: ['secrets'] }),
  )
  try {
    // The model also reads what passes no hook, such as the project's instructions and attached files.
    const chat = conversationOf(core, whoOf({ id: host.session(payload), ...userOf(host, policy), untrusted: true }))
    const replied = await REPLIES[moment]({ host, payload, policy, chat, storeFile })
    return replied ?? (moment === 'prompt' && notice ? { systemMessage: `Doorward: ${notice}` } : undefined)
  } finally {
    await closeCore(core)
  }
}

const hasHookInstalled = (settings: string): boolean =>
  existsSync(settings) && HOOK_COMMAND.test(readFileSync(settings, 'utf8'))

/** Reads the message, by default from standard input, and gives the text to print. */
export async function answerHook(hook: Hook, readMessage: () => Promise<string> = readInput): Promise<string> {
  let { host } = hook
  let moment = hook.moment ?? 'before'
  let payload: JsonObject | undefined
  const replied = await withTimeout(DEADLINE_MS, async () => {
    payload = payloadIn(await readMessage())
    if (host === claudeCode && isFromCursor(payload)) {
      host = cursor
      // Two answers to one call would use up its approval twice.
      if (hasHookInstalled(hook.cursorSettings)) return undefined
    }
    moment = momentOf(host, hook.moment, payload)
    return reply(hook, host, moment, payload)
  }).catch((error) => failureReply(host, moment, payload, messageOf(error)))
  const printed = replied ?? host.noObjection
  return printed ? `${JSON.stringify(printed)}\n` : ''
}
