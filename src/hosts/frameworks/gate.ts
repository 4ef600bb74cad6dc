// What every adapter does with a tool call. The door decides: this only carries calls and answers to it.

import { canonical, type Json, type JsonObject } from '../../base/json.ts'
import { requireKnown } from '../../base/misuse.ts'
import type { ToolDefinition } from '../../base/model.ts'
import { quoted } from '../../base/visible.ts'
import type { Conversation, Door } from '../../chat/door.ts'
import type { Call, Outcome, Proposal, Tool } from '../../door/types.ts'
import { observes } from '../../policy/mode.ts'
import type { Signature } from '../../policy/rules/approvers.ts'
import { userIdOf } from '../../policy/rules/profile.ts'
import type { JsonSchema } from '../../schema/index.ts'
import { Refusal, unsupported } from './errors.ts'
import { approverOf, type FrameworkTool, GUARD_OPTIONS, type GuardOptions, requireGuardable } from './options.ts'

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

const MOST_REMEMBERED = 1000

function keepNewest(kept: Set<string> | Map<string, unknown>): void {
  if (kept.size > MOST_REMEMBERED) kept.delete(kept.keys().next().value as string)
}

/** The framework's context arrives with each call, so the call brings the code to run. */
const toolOf = ({ description, parameters }: FrameworkTool): Tool => ({
  description,
  args: parameters as JsonSchema,
  run: (final, { extra, signal }) => (extra as RunTool<unknown>)(final, signal),
})

/** Connects one request of a framework to a conversation of the door. */
export class Gate {
  readonly chat: Conversation
  readonly options: GuardOptions<unknown, unknown>
  readonly #door: Door
  readonly #approver: Signature | undefined
  /** The guarded tools, less those that the user lacks a role for. */
  readonly #names: ReadonlySet<string>
  /** The calls that have a result from this gate. */
  readonly #finishedCalls = new Set<string>()
  /** The calls that the model made through this gate, by id. A resumed run may find none: the store is the truth. */
  readonly #proposals = new Map<string, Proposal & { paused?: boolean }>()

  constructor(door: Door, options: GuardOptions<unknown, unknown>, described: readonly FrameworkTool[]) {
    requireKnown(options, GUARD_OPTIONS, 'guard()')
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

  /** Undoes a framework's own changes to a call's arguments, so that the door judges what the tool will get. */
  normalizeArgs = (call: Call): unknown => call.args

  /** What the policy, or else the door, tells the model about a tool. It replaces the framework's description. */
  describe(name: string): { description?: string } {
    const { policy, tools } = this.#door
    const description = policy.tool(name)?.description || tools.find((tool) => tool.name === name)?.description
    return description ? { description } : {}
  }

  /** A tool that the framework offers and nobody wrapped would run unchecked. */
  offeredTool(name: string): string | ToolDefinition {
    if (this.#names.has(name)) return name
    if (this.options.ungated?.includes(name)) return { name, description: '', parameters: {} }
    throw unsupported(
      `The tool ${quoted(name)} did not come through guard(), so it would run unchecked. Pass it in \`tools\`, or name it in \`ungated\`.`,
    )
  }

  /**
   * Proposes a call that the model has just written, which is the only way to open an approval request. Gives the call
   * to hand to the framework.
   */
  async propose(call: Call, signal?: AbortSignal): Promise<Call> {
    if (!this.#names.has(call.tool)) return call
    const proposal = await this.chat.propose({ ...call, args: this.normalizeArgs(call) }, { signal })
    const id = String(proposal.call.id)
    this.#proposals.delete(id)
    this.#proposals.set(id, proposal)
    this.#finishedCalls.delete(id)
    keepNewest(this.#proposals)
    return proposal.call
  }

  /** Finds the ids of the open calls that have this tool and these arguments, for a framework that gives no id. */
  idsOf({ tool, args }: Call): string[] {
    const spelled = canonical(args)
    return [...this.#proposals].flatMap(([id, { call }]) =>
      call.tool === tool && canonical(call.args) === spelled ? id : [],
    )
  }

  /** Whether the framework must pause. `own` is the tool's own rule, which gets the real values. */
  async pauses(id: string | undefined, own: (args: JsonObject) => unknown): Promise<boolean> {
    const made = this.#proposals.get(String(id))
    if (!made) return true
    const asks = !made.waits && Boolean(await own(made.args))
    // The question goes into the store like any other, because the framework's own record of an answer can be forged.
    const { waits } = asks ? await this.chat.propose(made.call, { needsApproval: () => true }) : made
    made.paused = waits ? !this.isBackground(made.call.tool) : asks
    return made.paused
  }

  /** Records a person's answer in the store. If their edit is not accepted, the unedited call is rejected. */
  async #recordAnswer(call: Call, { approved, args, reason }: FrameworkAnswer): Promise<void> {
    const approver = this.#approver
    const id = this.chat.approvalId(call)
    // A call that the framework never paused for was shown to nobody.
    const made = this.#proposals.get(String(call.id))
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
  async rejectIfNotRun(call: Call, result: string): Promise<void> {
    if (this.#names.has(call.tool) && !this.isBackground(call.tool) && !this.#finishedCalls.has(String(call.id)))
      await this.#recordAnswer(call, { approved: false, reason: result })
  }

  async run<Raw>(
    call: Call,
    { answer, signal, run, resultOf, needsApproval }: ToolRunner<Raw>,
  ): Promise<GatedCall<Raw>> {
    if (answer) await this.#recordAnswer(call, answer)
    let first: { value: Raw; first: true } | undefined
    const extra: RunTool<unknown> = async (args, own) => {
      first = { value: await run(args, own), first: true }
      return resultOf ? resultOf(first.value) : first.value
    }
    const made = this.#proposals.get(String(call.id))
    // A client may have made up a call that `pauses` has not seen, so the tool's own rule is applied to it here.
    const options = { signal, extra, proposed: true, ...(made?.paused === undefined && { needsApproval }) }
    const outcome = await this.chat.run({ ...call, untyped: made?.call.untyped }, options)
    this.#finishedCalls.add(outcome.id)
    if (outcome.status !== 'pending') this.#proposals.delete(outcome.id)
    keepNewest(this.#finishedCalls)
    const edited = outcome.reasons.some(({ code }) => code === 'edited')
    if (outcome.status !== 'ran' || edited) return { outcome }
    // An observing door also passes a result that it could not read.
    const isCleared = outcome.masked !== undefined || (first && observes(this.#door.policy))
    if (!isCleared) return { outcome }
    // The real result, so that the application's UI keeps working. It is masked on its way to the model.
    return { outcome, passed: first ?? { value: outcome.result, first: false } }
  }
}

/**
 * For frameworks in which a tool fails by throwing. With `shaped`, code reads the result, so a notice cannot stand in
 * for it and is thrown instead.
 */
export function valueOrThrow({ outcome, passed }: GatedCall<unknown>, shaped: boolean): unknown {
  if (passed) return passed.value
  if (outcome.status === 'ran' && !shaped) return outcome.forModel
  throw new Refusal(outcome.forModel, outcome)
}

/** A copy with the same prototype, so that the framework still knows it as its own. */
export const copyWith = <T extends object>(original: T, changes: object): T =>
  Object.assign(Object.create(Object.getPrototypeOf(original)), original, changes)
