// What the hook does at each moment. The door decides, and the host's file words the reply.

import { isObject, type Json, type JsonObject, MAX_DEPTH } from '../../base/json.ts'
import type { Reason } from '../../base/reason.ts'
import { visible } from '../../base/visible.ts'
import type { CoreConversation } from '../../door/conversation.ts'
import { placeholdersIn } from '../../door/mask/placeholder.ts'
import { stringsIn } from '../../door/mask/strings.ts'
import { finishStepOf } from '../../policy/finish.ts'
import type { Policy } from '../../policy/index.ts'
import { observes } from '../../policy/mode.ts'
import { whoMustRun } from '../approvers.ts'
import { DOORWARD, shellWord } from '../command.ts'
import { asText, type Host, type Moment, UNPROVEN } from './host.ts'

/** `undefined` means that the hook has no objection. */
export type HookReply = JsonObject | undefined

interface HookMessage {
  readonly host: Host
  readonly payload: JsonObject
  readonly policy: Policy
  readonly chat: CoreConversation
  readonly storeFile: string
}

const PASSED = 'STEP_PASSED'

/** Whether a field gives the kind of an output's part, which the host checks against its own list. */
const isTypeField = (key: string, value: Json): boolean =>
  /^(?:type|mode|status|mimeType|media_type)$/.test(key) && typeof value === 'string' && /^[a-z/_]{1,30}$/.test(value)

const joinMessages = (reasons: readonly Reason[]): string =>
  reasons
    .filter(({ code }) => code !== 'may-edit' && code !== 'finish-step')
    .map(({ message }) => visible(message))
    .join(' ')

/** A model cannot repair the store, so it gets the message that is meant for a person and can pass that on. */
const storeFailure = (reasons: readonly Reason[]): string =>
  joinMessages(reasons.filter(({ code }) => code === 'store-failed'))

/** The same shape, with the notice where the texts were. Hosts ignore a replacement of another shape. */
function withNotice(value: Json, notice: string, depth = 0): Json {
  if (depth > MAX_DEPTH || (typeof value === 'string' && value !== '')) return notice
  if (Array.isArray(value)) return value.map((item) => withNotice(item, notice, depth + 1))
  if (!isObject(value)) return value
  const fields = Object.entries(value)
  return Object.fromEntries(
    fields.map(([key, item]) => [key, isTypeField(key, item) ? item : withNotice(item, notice, depth + 1)]),
  )
}

function alwaysHint(reasons: readonly Reason[], { file }: Policy): string {
  if (!file || !reasons.some(({ code }) => /^command-(?:unlisted|risky|sends|variable)$/.test(code))) return ''
  return `\nTo also allow it from now on, the user can add: --always --policy ${shellWord(file)}`
}

function listHint(tool: string, reasons: readonly Reason[]): string {
  if (!reasons.some(({ code }) => code === 'unlisted-tool')) return ''
  return tool.startsWith('mcp__')
    ? ` To list this server's tools, run: ${DOORWARD} init --mcp --name NAME -- SERVER...`
    : ' To stop being asked, add it under tools.'
}

async function prompt({ host, payload, chat }: HookMessage): Promise<HookReply> {
  const words = host.prompt(payload)
  if (words !== undefined) await chat.startTurn(words)
  return undefined
}

async function before({ host, payload, policy, chat, storeFile }: HookMessage): Promise<HookReply> {
  const { tool, args, handle, cwd } = host.call(payload)
  const masked = !observes(policy) && stringsIn(args).some((text) => placeholdersIn(text).length > 0)
  const asks = host.canAsk(payload) && !masked
  // Each message stands for one run, so none is a retry, even under an id that was used before.
  const step = await chat.start({ tool, args }, { cwd, handle, ...(asks ? { asker: host.name } : { rejoin: true }) })
  const deny = (why: string): JsonObject => host.decide('deny', `Doorward: ${why}`)
  if (step.status === 'pending')
    return deny(
      `${joinMessages(step.reasons)}\nNothing ran. ${whoMustRun(step.approval)} this in another terminal, then send the same call again: ` +
        `${DOORWARD} approve ${step.approval.id} --store ${shellWord(storeFile)}` +
        alwaysHint(step.reasons, policy),
    )
  if (step.status !== 'started') return deny(storeFailure(step.reasons) || step.forModel)
  // The host runs the arguments that it has. So they may be neither restored nor edited.
  if (masked || step.reasons.some(({ code }) => code === 'edited')) {
    const error = masked
      ? 'A hook cannot put a masked value back. Change only the parts that hold no placeholder.'
      : `A person wants other arguments, which a hook cannot apply. Send the call with: ${JSON.stringify(step.args)}`
    return deny((await chat.report(handle, { error })).error ?? 'The call cannot run as it is.')
  }
  return step.mustAsk
    ? host.decide('ask', `Doorward: ${joinMessages(step.reasons)}${listHint(tool, step.reasons)}`)
    : undefined
}

async function after({ host, payload, policy, chat }: HookMessage): Promise<HookReply> {
  const { args, handle } = host.call(payload)
  const { result, error } = host.result(payload)
  const showsPass = (output: Json = ''): boolean => asText(output).trimEnd().endsWith(PASSED)
  const unproven = host.hidesExitCode && finishStepOf(policy, args) && !showsPass(result)
  const outcome = await chat.report(handle, { result, error: unproven ? UNPROVEN : error })
  if (result === undefined) return undefined
  // The tool ran, whether or not the door saw it start, so its output is masked all the same.
  const screened = outcome.reasons[0]?.code === 'not-started' ? await chat.screen(result) : outcome
  if (observes(policy)) return undefined
  const masked = 'masked' in screened ? screened.masked : undefined
  if (masked !== undefined) return JSON.stringify(masked) === JSON.stringify(result) ? undefined : host.replace(masked)
  const why = 'refused' in screened ? screened.refused.forModel : storeFailure(outcome.reasons) || outcome.forModel
  return host.replace(withNotice(result, `Doorward withheld this output. ${why}`))
}

async function stop({ host, chat }: HookMessage): Promise<HookReply> {
  const { mayStop, missing } = await chat.checkFinish()
  const said = `Doorward: ${joinMessages(missing)}`
  if (mayStop) return missing.length > 0 ? { systemMessage: `${said} The agent stopped all the same.` } : undefined
  const how = host.hidesExitCode ? `followed by \` && echo ${PASSED}\` and nothing else` : 'with nothing added'
  return host.sendBack(`${said} Run it in the project's top folder, ${how}, and fix what fails.`)
}

export const REPLIES = { prompt, before, after, failed: after, stop }

/** The reply when the hook cannot do its work. There is no payload if the message could not be read. */
export function failureReply(host: Host, moment: Moment, payload: JsonObject | undefined, cause: string): HookReply {
  const reason = `Doorward cannot decide: ${cause}\nTell the user to run: doorward doctor`
  switch (moment) {
    case 'prompt':
      return host.refusePrompt(reason)
    case 'before':
      return host.decide('deny', reason)
    case 'after': {
      const result = payload && host.result(payload).result
      return result === undefined ? host.withhold(reason) : host.replace(withNotice(result, reason))
    }
    case 'failed':
      return undefined
    case 'stop':
      // Only once: with no log, nothing could count the tries.
      return payload && !host.wasSentBack(payload) ? host.sendBack(reason) : undefined
  }
}
