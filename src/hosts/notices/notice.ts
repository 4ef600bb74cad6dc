// What a chat system is told about a call: enough to judge it, and no secret.
import type { Json, JsonObject } from '../../base/json.ts'
import type { Reason } from '../../base/reason.ts'
import { approvalOf, type Waiting } from '../../door/call/calls.ts'
import type { Core } from '../../door/core.ts'
import { knownValuesOf } from '../../door/mask/arguments.ts'
import { type KnownValue, knownMask } from '../../door/mask/known.ts'
import { typeOnly } from '../../door/mask/log.ts'
import { typeOf } from '../../door/mask/placeholder.ts'
import { mapStrings, stringsIn } from '../../door/mask/strings.ts'
import type { CallStatus, GivenAnswer } from '../../door/status.ts'
import type { Origin } from '../../policy/flow/index.ts'
import { summarize, titleOf } from '../../policy/summary.ts'
import { groups } from '../../redact/options.ts'
import { stillNeeded } from '../approvers.ts'

/** What approvers are asked. It is kept until the call ends, because by then the door has dropped the arguments. */
export interface NoticeQuestion {
  readonly tool: string
  readonly user: string
  readonly summary: string
  /** Left out if they are too long for a chat, or were edited just before the call ended. */
  readonly args?: JsonObject | undefined
  /** The user's latest message. */
  readonly request?: string | undefined
  /** Why a person is needed. */
  readonly why: readonly string[]
  /** Where each destination, object and amount came from. In these sentences, "you" is the user. */
  readonly origins: readonly string[]
  /** Send it with a yes, which is then refused if the call was edited meanwhile. */
  readonly revision: number
  readonly expiresAt: string
}

/** A call as a chat system shows it. */
export interface CallNotice extends NoticeQuestion {
  /** The approval's id. */
  readonly approval: string
  readonly status: CallStatus['status']
  readonly answers: readonly GivenAnswer[]
  /** Who must still approve, in words. It is empty if nobody in particular must. */
  readonly needs: string
  /** What would stop a waiting call, or why an ended one was denied or failed. */
  readonly problems: readonly string[]
  /** The call in the console, if the server knows its own address. */
  readonly link?: string | undefined
}

/** An approver must see who gets a mail or a payment. Every other type that the redactor finds is masked. */
const SHOWN: ReadonlySet<string> = new Set([...groups.contact, ...groups.names, 'PLACE', 'IBAN', 'ACCOUNT'])
/** In characters of JSON. Masking more would hold up the server, and no chat shows it. */
const LONGEST_ARGUMENTS = 20_000

/** Masks the secrets of one call. A value that was found once is also masked where nothing gives it away. */
class SecretMask {
  readonly #core: Core
  readonly #found: KnownValue[] = []

  constructor(core: Core, waiting: Waiting | undefined) {
    this.#core = core
    if (!waiting) return
    for (const [placeholder, value] of knownValuesOf(waiting.restored)) this.#name(typeOf(placeholder), value)
    for (const name of waiting.definition?.dictated ?? []) {
      const value = waiting.args[name] ?? null
      for (const text of typeof value === 'number' ? [String(value)] : stringsIn(value)) this.#name('DICTATED', text)
    }
  }

  get hasFound(): boolean {
    return this.#found.length > 0
  }

  #name(type: string, value: string): string {
    if (SHOWN.has(type)) return value
    this.#found.push([typeOnly(type), value])
    return typeOnly(type)
  }

  value<Value extends Json>(value: Value): Value {
    const redacted = this.#core.parts.redactForLog(value, (type, found) => this.#name(type, found))
    return mapStrings(redacted, knownMask(this.#found)) as Value
  }

  /** A reason may quote the start of an argument, and half of a secret cannot be recognised. */
  reason({ code, message, arg }: Omit<Reason, 'forModel'>): string {
    return this.value(arg && this.hasFound ? `${titleOf(code)}: check ${arg}.` : message)
  }
}

function questionOf(waiting: Waiting, mask: SecretMask): NoticeQuestion {
  const { tool, user, reasons, origins, request, records, revision, expiresAt } = approvalOf(waiting)
  const facts = { tool, user, revision, expiresAt }
  if (JSON.stringify(waiting.args).length > LONGEST_ARGUMENTS)
    return { ...facts, summary: titleOf(tool), why: reasons.map(({ code }) => titleOf(code)), origins: [] }
  const { dictated = [] } = waiting.definition ?? {}
  const entries = Object.entries(waiting.args).map(([name, value]) => [
    name,
    dictated.includes(name) ? typeOnly('DICTATED') : value,
  ])
  const args = mask.value<JsonObject>(Object.fromEntries(entries))
  // The sentence shortens long values, so it is made anew from masked ones.
  const masked = records.map((one) => ({ ...one, record: mask.value(one.record) }))
  const summary = summarize({ tool, user, args, records: masked }, waiting.definition)
  // An origin quotes the start of its value, which may be half of a secret.
  const isUnmasked = ({ arg }: Origin): boolean => {
    const name = arg.replace(/[.[].*/s, '')
    return JSON.stringify(args[name]) === JSON.stringify(waiting.args[name])
  }
  const said = request.at(-1)
  return {
    ...facts,
    summary,
    args,
    request: said && mask.value(said),
    why: reasons.map((one) => mask.reason(one)),
    origins: origins.filter(isUnmasked).map(({ arg, message }) => mask.value(`${arg}: ${message}`)),
  }
}

/** A call can be edited and run between two looks at it. The old sentence would then be untrue. */
function endedQuestion(earlier: NoticeQuestion, { answers }: CallStatus): NoticeQuestion {
  const revision = answers.filter(({ answer }) => answer === 'edited').length
  if (revision <= earlier.revision) return earlier
  return {
    ...earlier,
    revision,
    summary: `${titleOf(earlier.tool)}, as edited by an approver`,
    args: undefined,
    origins: [],
  }
}

/** `source` is the call while it waits, and afterwards the last question that was sent about it. */
export function noticeOf(core: Core, call: CallStatus, source: Waiting | NoticeQuestion): CallNotice {
  const mask = new SecretMask(core, 'ticket' in source ? source : undefined)
  const question = 'ticket' in source ? questionOf(source, mask) : endedQuestion(source, call)
  const problems = [...call.obstacles, ...call.reasons].map((one) => mask.reason(one))
  return {
    ...question,
    approval: call.id,
    status: call.status,
    answers: call.answers.map((answer) => ({ ...answer, reason: answer.reason && mask.value(answer.reason) })),
    needs: call.approval ? stillNeeded(call.approval) : '',
    problems: call.error ? [...problems, call.error] : problems,
  }
}
