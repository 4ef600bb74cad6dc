// What every adapter does with a tool call. The door decides: this only carries calls and answers to it.

import { DoorwardError } from '../../base/error.ts'
import { canonical, type Json, type JsonObject } from '../../base/json.ts'
import { requireKnown, requireName } from '../../base/misuse.ts'
import type { ToolDefinition } from '../../base/model.ts'
import type { Reason } from '../../base/reason.ts'
import { quoted } from '../../base/visible.ts'
import type { Conversation, Door } from '../../chat/door.ts'
import type { Call, Outcome, Proposal, Tool } from '../../door/types.ts'
import { observes } from '../../policy/mode.ts'
import { isSamePerson, type Signature } from '../../policy/rules/approvers.ts'
import { profileOf, readRoles, type User, type UserInput, userIdOf } from '../../policy/rules/profile.ts'
import type { JsonSchema } from '../../schema/index.ts'
import { requireEnforceable } from '../unenforceable.ts'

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
  /** Whose guard settings apply. */
  readonly feature?: string | undefined
  /** The user's messages are not a person's own words: another agent or a document wrote them. */
  readonly untrusted?: boolean | undefined
  /** Tools that the framework adds and runs itself, such as handoffs. The policy does not apply to them. */
  readonly ungated?: readonly string[] | undefined
}

/** A refusal where a framework has only an error to carry it. */
export class Refusal extends Error {
  override readonly name = 'Refusal'
  readonly status: string
  readonly reasons: readonly Reason[]

  constructor(message: string, { status, reasons }: Pick<Refusal, 'status' | 'reasons'>) {
    super(message)
    this.status = status
    this.reasons = reasons
  }

  /** Frameworks tell this to the model, and the door knows its own sentences only if they come back unchanged. */
  override toString(): string {
    return this.message
  }
}

export const unsupported = (message: string): DoorwardError => new DoorwardError('unsupported', message)

/** Peer ranges are open, so that Doorward installs beside anything. An adapter therefore checks for what it needs. */
export const tooOld = (name: string, oldest: string, lack: string): DoorwardError =>
  unsupported(`guard() needs ${name} ${oldest} or newer, since older versions ${lack}. Run: npm install ${name}@latest`)

export const cannotGate = (name: unknown): DoorwardError =>
  unsupported(
    `The tool ${quoted(String(name))} is run by the provider or the client, so the door cannot gate it. Leave it out, or call it from a tool of your own.`,
  )

/** What a person said through the framework. With `args`, it is a yes to the call as edited. */
export interface FrameworkAnswer {
  readonly approved: boolean
  readonly args?: JsonObject | undefined
  readonly reason?: string | undefined
}

type RunTool<Raw> = (args: JsonObject, signal: AbortSignal) => Raw | PromiseLike<Raw>

/** How a framework runs one call, and what of its return value is the result. */
interface ToolRunner<Raw> {
  readonly answer: FrameworkAnswer | undefined
  readonly signal: AbortSignal | undefined
  readonly run: RunTool<Raw>
  /** The tool's own rule, as for `pauses`. */
  readonly needsApproval?: (args: JsonObject) => unknown
  resultOf?(raw: Raw): unknown
}

export interface GatedCall<Raw> {
  readonly outcome: Outcome
  /** What the tool returned. `first` is false for a stored result. Absent if the model is to get `outcome.forModel` in its place. */
  readonly passed?: { readonly value: Raw | Json; readonly first: boolean }
}

/** A tool's name, and its arguments as a JSON Schema. */
interface FrameworkTool {
  readonly name: string
  readonly description?: string | undefined
  readonly parameters: unknown
}

const OPTIONS = [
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
const REMEMBERED = 1000

function keepNewest(kept: Set<string> | Map<string, unknown>): void {
  if (kept.size > REMEMBERED) kept.delete(kept.keys().next().value as string)
}

/** The framework's context arrives with each call, so the call brings the code to run. */
const toolOf = ({ description, parameters }: FrameworkTool): Tool => ({
  description,
  args: parameters as JsonSchema,
  run: (final, { extra, signal }) => (extra as RunTool<unknown>)(final, signal),
})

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
function requireGuardable(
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
function approverOf(options: GuardOptions<unknown, unknown>): Signature | undefined {
  const { approver, user } = options
  if (approver === undefined) return undefined
  if (typeof approver === 'object' && approver)
    return { by: requireName(approver.id, "The `approver`'s id"), roles: readRoles(approver.roles ?? []) }
  const by = requireName(approver, '`approver`')
  return { by, roles: (isSamePerson(by, userIdOf(user) ?? '') && profileOf(options).roles) || [] }
}

/** One request's way to the door. */
export class Gate {
  readonly chat: Conversation
  readonly options: GuardOptions<unknown, unknown>
  readonly #door: Door
  readonly #approver: Signature | undefined
  /** The guarded tools, less those that the user lacks a role for. */
  readonly #names: ReadonlySet<string>
  /** The calls that have a result from this gate. */
  readonly #told = new Set<string>()
  /** The calls that the model made through this gate, by id. A resumed run may find none: the store is the truth. */
  readonly #made = new Map<string, Proposal & { paused?: boolean }>()

  constructor(door: Door, options: GuardOptions<unknown, unknown>, described: readonly FrameworkTool[]) {
    requireKnown(options, OPTIONS, 'guard()')
    const { id, user, roles, session, model } = options
    if (typeof model !== 'object' || model === null)
      throw unsupported("`model` must be the framework's model object. A name cannot be wrapped: resolve it first.")
    requireGuardable(door, options, described)
    const tools = Object.fromEntries(described.map((tool) => [tool.name, toolOf(tool)]))
    this.chat = door.conversation({ id, user, roles, session, tools })
    this.#approver = approverOf(options)
    this.options = options
    this.#door = door
    this.#names = new Set(this.chat.tools.map(({ name }) => name).filter((name) => Object.hasOwn(tools, name)))
  }

  /** The framework never gets the other tools, so it cannot offer them to the model. */
  forUser<T extends { readonly name: string }>(tools: readonly T[]): T[] {
    return tools.filter(({ name }) => this.#names.has(name))
  }

  isBackground(tool: string): boolean {
    return this.options.background?.includes(tool) ?? false
  }

  /** For a framework that changes what the model is told of a tool's arguments, and undoes that before it runs it. */
  tidy = (call: Call): unknown => call.args

  /** What the policy, or else the door, tells the model about a tool. It replaces the framework's description. */
  describe(name: string): { description?: string } {
    const { policy, tools } = this.#door
    const description = policy.tool(name)?.description || tools.find((tool) => tool.name === name)?.description
    return description ? { description } : {}
  }

  /** A tool that the framework offers and nobody wrapped would run unchecked. */
  offer(name: string): string | ToolDefinition {
    if (this.#names.has(name)) return name
    if (this.options.ungated?.includes(name)) return { name, description: '', parameters: {} }
    throw unsupported(
      `The tool ${quoted(name)} did not come through guard(), so it would run unchecked. Pass it in \`tools\`, or name it in \`ungated\`.`,
    )
  }

  /** Only a call that the model has just written can open a question. Gives the call for the framework. */
  async propose(call: Call, signal?: AbortSignal): Promise<Call> {
    if (!this.#names.has(call.tool)) return call
    const proposal = await this.chat.propose({ ...call, args: this.tidy(call) }, { signal })
    const id = String(proposal.call.id)
    this.#made.delete(id)
    this.#made.set(id, proposal)
    this.#told.delete(id)
    keepNewest(this.#made)
    return proposal.call
  }

  /** The ids of the model's open calls that are this one, for a framework that asks with no id. */
  idsOf({ tool, args }: Call): string[] {
    const spelled = canonical(args)
    return [...this.#made].flatMap(([id, { call }]) =>
      call.tool === tool && canonical(call.args) === spelled ? id : [],
    )
  }

  /** Whether the framework must pause. `own` is the tool's own rule, which gets the real values. */
  async pauses(id: string | undefined, own: (args: JsonObject) => unknown): Promise<boolean> {
    const made = this.#made.get(String(id))
    if (!made) return true
    const asks = !made.waits && Boolean(await own(made.args))
    // The question goes into the store like any other, because the framework's own record of an answer can be forged.
    const { waits } = asks ? await this.chat.propose(made.call, { needsApproval: () => true }) : made
    made.paused = waits ? !this.isBackground(made.call.tool) : asks
    return made.paused
  }

  /** Passes an answer on to the store. An edit that does not count is still a no to the call as it stands. */
  async #record(call: Call, { approved, args, reason }: FrameworkAnswer): Promise<void> {
    const approver = this.#approver
    const id = this.chat.approvalId(call)
    // A call that the framework never paused for was shown to nobody.
    const made = this.#made.get(String(call.id))
    const counts = approved && approver && (!made || made.paused)
    const answered = counts ? await this.#door.approve(id, { ...approver, args }) : undefined
    if (answered && 'approval' in answered) return
    const problems = answered?.problems?.map(({ forModel }) => forModel).join(' ')
    // Anyone may reject. Without an approver, the user is logged as the one who did.
    if (!approved || args)
      await this.#door.reject(id, {
        by: approver?.by ?? (userIdOf(this.options.user) as string),
        reason: problems ? `Their edit was refused. ${problems}` : reason,
      })
  }

  /** The framework has answered this call in the tool's place, so its approval must not stay usable. */
  async answered(call: Call, result: string): Promise<void> {
    if (this.#names.has(call.tool) && !this.isBackground(call.tool) && !this.#told.has(String(call.id)))
      await this.#record(call, { approved: false, reason: result })
  }

  async run<Raw>(
    call: Call,
    { answer, signal, run, resultOf, needsApproval }: ToolRunner<Raw>,
  ): Promise<GatedCall<Raw>> {
    if (answer) await this.#record(call, answer)
    let first: { value: Raw; first: true } | undefined
    const extra: RunTool<unknown> = async (args, own) => {
      first = { value: await run(args, own), first: true }
      return resultOf ? resultOf(first.value) : first.value
    }
    const made = this.#made.get(String(call.id))
    // A call that `pauses` has not seen may be one that a client made up.
    const options = { signal, extra, proposed: true, ...(made?.paused === undefined && { needsApproval }) }
    const outcome = await this.chat.run({ ...call, untyped: made?.call.untyped }, options)
    this.#told.add(outcome.id)
    if (outcome.status !== 'pending') this.#made.delete(outcome.id)
    keepNewest(this.#told)
    const edited = outcome.reasons.some(({ code }) => code === 'edited')
    if (outcome.status !== 'ran' || edited) return { outcome }
    // An observing door also passes a result that it could not read.
    const isCleared = outcome.masked !== undefined || (first && observes(this.#door.policy))
    if (!isCleared) return { outcome }
    // The real result, so that the application's UI keeps working. It is masked on its way to the model.
    return { outcome, passed: first ?? { value: outcome.result, first: false } }
  }
}

/** For frameworks in which a tool fails by throwing. `shaped` results are read by code that a notice would break. */
export function valueOrThrow({ outcome, passed }: GatedCall<unknown>, shaped: boolean): unknown {
  if (passed) return passed.value
  if (outcome.status === 'ran' && !shaped) return outcome.forModel
  throw new Refusal(outcome.forModel, outcome)
}

/** Frameworks give their own tools the type `function` or none, and those of a provider another. */
export function requireRunsHere(
  tools: readonly { readonly type?: string | undefined; readonly name?: string }[],
): void {
  const hosted = tools.find(({ type = 'function' }) => type !== 'function')
  if (hosted) throw cannotGate(hosted.name ?? hosted.type)
}

/** A copy with the same prototype, so that the framework still knows it as its own. */
export const copyWith = <T extends object>(original: T, changes: object): T =>
  Object.assign(Object.create(Object.getPrototypeOf(original)), original, changes)
