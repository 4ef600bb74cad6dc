// One hook call: the host's message in, its answer out. Whatever goes wrong, the answer is the one that blocks.
import { join } from 'node:path'
import { timed } from '../../base/deadline.ts'
import { messageOf } from '../../base/error.ts'
import { isObject, type Json, type JsonObject } from '../../base/json.ts'
import type { Reason } from '../../base/reason.ts'
import { visible } from '../../base/visible.ts'
import { type CoreConversation, conversationOf } from '../../door/conversation.ts'
import { closeCore, createCore, whoOf } from '../../door/core.ts'
import { mentionsIn } from '../../door/mask/placeholder.ts'
import { mapStrings, stringsIn } from '../../door/mask/strings.ts'
import { stepOf } from '../../policy/finish.ts'
import type { Policy } from '../../policy/index.ts'
import { sqlite } from '../../store/sqlite.ts'
import { DEFAULT_STORE } from '../../store/store.ts'
import { asText, badPayload, type Host, MOMENTS, type Moment } from './host.ts'
import { shellWord } from './quote.ts'

/** The time-out that the host is given. The hook gives up well before it. */
export const HOST_SECONDS = 30
const DEADLINE_MS = 20_000
const PASSED = 'STEP_PASSED'
/** The kinds of an output's parts, which the host checks against its own list. */
const SHAPE_KEY = /^(?:type|mode|status|mimeType|media_type)$/

export interface Hook {
  readonly host: Host
  /** From the installed command. The agent can move the working folder, but not this. */
  readonly root: string
  /** It need hold no tool but this one. */
  readonly policy: (tool: string) => Promise<Policy>
  readonly input: () => Promise<string>
  /** Taken to be the moment if the message cannot be read. */
  readonly moment?: Moment | undefined
}

interface Scene {
  readonly host: Host
  readonly payload: JsonObject
  readonly policy: Policy
  readonly chat: CoreConversation
  readonly storeFile: string
}

type Answer = JsonObject | undefined

const say = (reasons: readonly Reason[], part: 'message' | 'forModel'): string =>
  reasons
    .flatMap((reason) => (reason.code === 'may-edit' || reason.code === 'finish-step' ? [] : visible(reason[part])))
    .join(' ')

/** Hosts ignore a replacement of another shape, so the notice goes where the texts were. */
const withhold = (host: Host, result: Json, notice: string): JsonObject =>
  host.replace(
    mapStrings(
      result,
      (text, path) => (text === '' || SHAPE_KEY.test(String(path.at(-1))) ? text : notice),
      (key) => key,
    ),
  )

async function before({ host, payload, chat, storeFile }: Scene): Promise<Answer> {
  const { tool, args, handle, cwd } = host.call(payload)
  const masked = stringsIn(args).some((text) => mentionsIn(text).length > 0)
  const asks = host.canAsk(payload) && !masked
  // Each message stands for one run, so none is a retry, even under an id that was used before.
  const step = await chat.start({ tool, args }, { cwd, handle, ...(asks ? { asker: host.name } : { rejoin: true }) })
  const deny = (why: string): JsonObject => host.decide('deny', `Doorward: ${why}`)
  if (step.status === 'pending')
    return deny(
      `${say(step.reasons, 'message')} Nothing ran. Ask the user to run this in another terminal, then send the same call again: ` +
        `doorward approve ${step.approval.id} --store ${shellWord(storeFile)}`,
    )
  if (step.status !== 'started') {
    const broken = step.reasons.filter(({ code }) => code === 'store-failed')
    return deny(`${step.forModel} ${say(broken, 'message')}`.trim())
  }
  // The host runs the arguments that it has. So they may be neither restored nor edited.
  if (masked || step.reasons.some(({ code }) => code === 'edited')) {
    const error = masked
      ? 'A hook cannot put a masked value back. Change only the parts that hold no placeholder.'
      : `A person wants other arguments, which a hook cannot apply. Send the call with: ${JSON.stringify(step.args)}`
    return deny((await chat.report(handle, { error })).error ?? 'The call cannot run as it is.')
  }
  return step.mustAsk ? host.decide('ask', `Doorward: ${say(step.reasons, 'message')}`) : undefined
}

async function after({ host, payload, policy, chat }: Scene): Promise<Answer> {
  const { args, handle } = host.call(payload)
  const { result, error } = host.result(payload)
  const unproven =
    host.hidesExitCode &&
    stepOf(policy, args) &&
    !asText(result ?? '')
      .trimEnd()
      .endsWith(PASSED)
  const outcome = await chat.report(handle, { result, error: unproven ? 'No sign that it passed.' : error })
  if (result === undefined) return undefined
  // The tool ran, whether or not the door saw it start, so its output is masked all the same.
  const told = outcome.reasons[0]?.code === 'not-started' ? await chat.screen(result) : outcome
  const masked = 'masked' in told ? told.masked : undefined
  if (masked === undefined)
    return withhold(host, result, `Doorward: ${'refused' in told ? told.refused.forModel : outcome.forModel}`)
  return JSON.stringify(masked) === JSON.stringify(result) ? undefined : host.replace(masked)
}

async function prompt({ host, payload, chat }: Scene): Promise<Answer> {
  const words = host.prompt(payload)
  if (words !== undefined) await chat.startTurn(words)
  return undefined
}

async function stop({ host, chat }: Scene): Promise<Answer> {
  const { mayStop, missing } = await chat.checkFinish()
  const said = `Doorward: ${say(missing, 'message')}`
  if (mayStop) return missing.length > 0 ? { systemMessage: `${said} The agent stopped all the same.` } : undefined
  const how = host.hidesExitCode ? `followed by \` && echo ${PASSED}\` and nothing else` : 'with nothing added'
  return host.sendBack(`${said} Run it in the project's top folder, ${how}, and fix what fails.`)
}

const HANDLERS = { prompt, before, after, failed: after, stop }

function blocked(host: Host, moment: Moment, payload: JsonObject, cause: string): Answer {
  const reason = `Doorward cannot decide: ${cause}\nTell the user to run: doorward doctor`
  if (moment === 'before') return host.decide('deny', reason)
  if (moment === 'prompt') return host.refusePrompt(reason)
  // Only once: with no log, nothing could count the tries.
  if (moment === 'stop') return host.sentBack(payload) || !payload.hook_event_name ? undefined : host.sendBack(reason)
  return moment === 'after' ? withhold(host, host.result(payload).result ?? reason, reason) : undefined
}

function readPayload(text: string): JsonObject {
  try {
    const payload = JSON.parse(text.trim())
    if (isObject(payload)) return payload as JsonObject
  } catch {}
  throw badPayload('is not a JSON object')
}

async function handle({ host, root, policy: load }: Hook, moment: Moment, payload: JsonObject): Promise<Answer> {
  const tool = String(payload.tool_name)
  const policy = await load(tool)
  const storeFile = join(root, DEFAULT_STORE)
  const tools = policy.tool(tool) ? { [tool]: { external: true as const } } : {}
  const core = createCore({ policy, tools, store: sqlite(storeFile), redactByDefault: ['secrets'] })
  try {
    // The model also reads what passes no hook, such as the project's instructions and attached files.
    const chat = conversationOf(core, whoOf({ id: host.session(payload), user: host.name, untrusted: true }))
    return await HANDLERS[moment]({ host, payload, policy, chat, storeFile })
  } finally {
    await closeCore(core)
  }
}

/** Gives the text to print. */
export async function answer(hook: Hook): Promise<string> {
  const { host } = hook
  let [moment, payload]: [Moment, JsonObject] = [hook.moment ?? 'before', {}]
  const reply = await timed(DEADLINE_MS, async () => {
    payload = readPayload(await hook.input())
    const named = MOMENTS.find((one) => host.events[one] && host.events[one] === payload.hook_event_name)
    if (!named) throw badPayload(`names no event that the hook serves for ${host.title}`)
    moment = named
    return handle(hook, moment, payload)
  }).catch((error) => blocked(host, moment, payload, messageOf(error)))
  const printed = reply ?? host.silence
  return printed ? `${JSON.stringify(printed)}\n` : ''
}
