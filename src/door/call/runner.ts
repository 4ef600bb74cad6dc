import { Timeout, unless, within } from '../../base/deadline.ts'
import { messageOf } from '../../base/error.ts'
import { canonical } from '../../base/json.ts'
import type { Reason } from '../../base/reason.ts'
import type { Decision } from '../../policy/index.ts'
import { approve, reject, waitingTickets } from '../answer.ts'
import type { Core } from '../core.ts'
import { type Lesson, lessonOf, noteApproved } from '../flow/learn.ts'
import { Memory } from '../flow/memory.ts'
import type { Ledger } from '../ledger.ts'
import { isSecret, typeOf } from '../mask/placeholder.ts'
import { nameOfWho, secretNameOf } from '../names.ts'
import { because } from '../reasons.ts'
import { UNSEEN } from '../state.ts'
import type {
  Answer,
  Approver,
  Call,
  Leave,
  Outcome,
  Proposal,
  Report,
  RunOptions,
  StartOptions,
  Who,
} from '../types.ts'
import type { Upkeep } from '../upkeep.ts'
import { admit, type Case, caseOf, claim, judge, prepare, type Start, type Step } from './admit.ts'
import {
  approvalOf,
  denied,
  type Ending,
  end,
  eventOf,
  keysOf,
  standing,
  type Ticket,
  UNKNOWN,
  type Waiting,
} from './calls.ts'
import { asGiven, type Checked, checkCall } from './check.ts'
import { endingOf, execute } from './execute.ts'
import { type Given, readCall, textOf } from './given.ts'
import { type HeldKey, heldIn, heldKey, release, type Started } from './held.ts'
import { plainOutcome, type Reached, tell } from './tell.ts'

function answerOf(given: Answer | boolean): Answer {
  if (typeof given === 'boolean') return { approve: given, by: 'approver' }
  if (typeof given?.approve === 'boolean') return given
  throw new TypeError('An approver returns true, false, nothing or { approve, by }')
}

/** Takes each call from the model's request to its one outcome: check, admit, ask, claim, run, record. */
export class Runner {
  readonly #core: Core
  readonly #ledger: Ledger
  readonly #upkeep: Upkeep
  readonly #approver: Approver | undefined

  constructor(core: Core) {
    this.#core = core
    this.#ledger = core.ledger
    this.#upkeep = core.upkeep
    this.#approver = core.approver
  }

  run(who: Who, call: Call, { rejoin, ...options }: RunOptions = {}, batch?: string): Promise<Outcome> {
    const given = readCall(call)
    if (rejoin && 'args' in given) {
      const { tool, args, untyped } = given
      return this.#waitingId(who, given).then((id) => this.run(who, { id, tool, args, untyped }, options, batch))
    }
    const { signal, extra, proposed } = options
    const ticket = { ...this.#ticket(who, given), batch }
    // A retry that arrives while the first try is under way in this process shares its outcome.
    const shared =
      this.#core.live.calls.get(ticket.call) ??
      this.#failClosed(ticket, () => {
        const at = { ...caseOf(this.#core, ticket, signal), extra, proposed }
        return this.#enter(at, given, (start) => this.#execute(at, start))
      }).finally(() => this.#core.live.calls.delete(ticket.call))
    this.#core.live.calls.set(ticket.call, shared)
    return shared
  }

  /** The first half of `run`. Nothing is shared with a retry: only one caller may hold the leave. */
  async start(who: Who, call: Call, options: StartOptions = {}): Promise<Leave | Outcome> {
    const { signal, rejoin, cwd, asker } = options
    const given = readCall(call)
    const id = rejoin ? await this.#waitingId(who, given, cwd) : given.id
    const ticket = this.#ticket(who, { ...given, id }, cwd)
    const { handle = ticket.call } = options
    return this.#failClosed(ticket, () => {
      const outside = { handle, key: heldKey(this.#ledger.store, who, handle), asker }
      const at = { ...caseOf(this.#core, ticket, signal), outside }
      return this.#enter(at, given, async ({ args, started: { reasons, asked } }): Promise<Leave> => {
        return { status: 'started', id, tool: ticket.tool, args, handle, reasons, mustAsk: Boolean(asked) }
      })
    })
  }

  /** The second half. */
  report(who: Who, handle: string, report: Report = {}): Promise<Outcome> {
    const about = { ...this.#ticket(who, readCall({ id: handle, tool: '' })), call: textOf(handle) }
    const key = heldKey(this.#ledger.store, who, about.call)
    return this.#failClosed(about, async () => {
      for (;;) {
        const started = (await this.#ledger.update([key], (tx) => heldIn(tx, key))).at(-1)
        if (!started) return plainOutcome({ ...about, ending: denied(because.notStarted) })
        const outcome = await this.#settle(started, endingOf(report, started), key)
        if (outcome) return outcome
      }
    })
  }

  resume(who: Who, approval: string, call?: Call, signal?: AbortSignal): Promise<Outcome> {
    const claimed = this.#ticket(who, readCall(call ?? { id: approval, tool: '' }))
    const about = { ...claimed, call: textOf(approval) }
    return this.#failClosed(about, async () => {
      const step = await this.#ledger.update(keysOf(about.call), (tx): Step => {
        const known = standing(tx, about.call)
        if (known?.who === nameOfWho(who) && (!call || claimed.call === about.call)) return known
        // Only recorded: a forged message must not use up or cancel the real approval.
        const reasons = [known ? because.mismatch : because.noApproval]
        tx.record(eventOf('denied', about, { reasons }))
        return { ended: { id: about.id, tool: about.tool, ending: denied(...reasons) } }
      })
      const ticket = 'waiting' in step ? { ...step.waiting.ticket, policy: about.policy } : about
      const at = caseOf(this.#core, ticket, signal)
      return this.#advance(at, step, (start) => this.#execute(at, start))
    })
  }

  /** Opens the question if the call needs one. Whatever else is wrong with it, a broken store too, shows when it is run. */
  async propose(who: Who, call: Call, signal?: AbortSignal): Promise<Proposal> {
    const given = readCall(call)
    const checked = await this.#check(this.#ticket(who, given), given)
    const free = { call: { ...call, id: given.id, args: checked.given }, args: checked.args, waits: false }
    if ('refusal' in checked) return free
    const { redact } = this.#core.feature.output
    const hidden = checked.restored.some(
      ({ placeholder }) => isSecret(typeOf(placeholder)) || redact.includes(typeOf(placeholder)),
    )
    // The approval goes by what the person is shown, so a change to that is another call.
    const shown = hidden ? free.call : { id: given.id, tool: given.tool, args: checked.args }
    const at = caseOf(this.#core, this.#ticket(who, readCall(shown)), signal)
    const asked = await this.#failClosed(at.ticket, async () => {
      const [keys, prepared] = prepare(at, checked)
      const step = await this.#ledger.update(keys, (tx) =>
        judge(tx, at, prepared).decision === 'ask' ? admit(tx, at, prepared) : undefined,
      )
      return step && 'waiting' in step ? this.#ask(step.waiting, signal) : step
    })
    if (!asked || 'status' in asked) return free
    const open = 'waiting' in asked && !asked.waiting.approved ? asked.waiting : undefined
    if (open) this.#upkeep.wakeAt(open.expiresAt)
    return { ...free, call: shown, waits: Boolean(open) }
  }

  approvalId(who: Who, call: Call): string {
    return this.#ticket(who, readCall(call)).call
  }

  async preview(who: Who, call: Call): Promise<Decision> {
    const given = readCall(call)
    // Nothing is written under this call's name, so it needs none.
    const at = caseOf(this.#core, this.#ticket(who, given, undefined, 'preview'))
    const checked = await this.#check(at.ticket, given)
    const deny = (reasons: readonly Reason[]): Decision => ({ decision: 'deny', reasons, args: checked.args })
    if ('refusal' in checked) return deny(checked.refusal.reasons)
    try {
      const [keys, prepared] = prepare(at, checked)
      return await this.#ledger.update(keys, (tx) => judge(tx, at, prepared))
    } catch (error) {
      return deny([because.storeFailed(messageOf(error))])
    }
  }

  /** A call's own id is derived from all that identifies it, so an approval cannot be moved to another call. */
  #ticket({ user, conversation, untrusted }: Who, given: Given, cwd?: string, named?: string): Ticket {
    const { hash, retention } = this.#core.policy
    const { id, tool } = given
    const name =
      named ??
      secretNameOf(
        this.#ledger.store,
        user,
        conversation,
        id,
        tool,
        'args' in given && canonical(given.args),
        ...(cwd === undefined ? [] : [cwd]),
      )
    return { user, conversation, untrusted, call: name, id, tool, policy: hash, keep: retention.results, cwd }
  }

  /** The id under which this same call already waits, or else its own. A broken store shows at the next step. */
  async #waitingId(who: Who, given: Given, cwd?: string): Promise<string> {
    const tickets = await waitingTickets(this.#ledger).catch(() => [])
    const isSame = ({ id, tool, conversation, call }: Ticket): boolean =>
      tool === given.tool && conversation === who.conversation && call === this.#ticket(who, { ...given, id }, cwd).call
    return tickets.find(isSame)?.id ?? given.id
  }

  async #check(ticket: Ticket, given: Given): Promise<Checked> {
    if ('refusal' in given) return { ...asGiven({}), refusal: given.refusal }
    return checkCall(this.#core, ticket, ticket.tool, given.args, given.untyped ? 'untyped' : 'model')
  }

  async #failClosed<T>(ticket: Ticket, work: () => Promise<T>): Promise<T | Outcome> {
    if (this.#core.live.closed) return plainOutcome({ ...ticket, ending: denied(because.closed) })
    this.#upkeep.nudge()
    try {
      return await work()
    } catch (error) {
      return this.#unrecorded(ticket, denied(), error)
    }
  }

  /** The log cannot take this outcome, so the listener at least hears of it. */
  #unrecorded(ticket: Ticket, { status, reasons: earlier }: Ending, error: unknown): Outcome {
    const reasons = [...earlier, because.unrecorded(messageOf(error))]
    this.#ledger.announce(eventOf(status, ticket, { reasons }))
    return plainOutcome({ id: ticket.id, tool: ticket.tool, ending: { status, reasons } })
  }

  async #ask(waiting: Waiting, cancel?: AbortSignal): Promise<Step> {
    const approver = this.#approver
    if (!approver || waiting.approved) return { waiting }
    const { ticket, expiresAt } = waiting
    let failure: Ending | undefined
    try {
      const given = await within(expiresAt - this.#ledger.store.now(), (expiry) => {
        const signal = cancel ? AbortSignal.any([expiry, cancel]) : expiry
        return unless(signal, Promise.resolve(approver(approvalOf(waiting), { signal })))
      })
      if (given !== undefined) {
        const { approve: yes, ...answer } = answerOf(given)
        const done = await (yes ? approve : reject)(this.#ledger, ticket.call, answer)
        if ('refused' in done && done.refused.code === 'invalid-arguments') failure = denied(done.refused)
      }
    } catch (error) {
      failure =
        error instanceof Timeout
          ? denied(because.expired)
          : { ...denied(because.approverFailed), error: messageOf(error) }
      if (cancel?.aborted) failure = denied(because.cancelled)
    }
    return this.#ledger.update(keysOf(ticket.call), (tx): Step => {
      const known = standing(tx, ticket.call)
      if (known && !(failure && 'waiting' in known)) return known
      return { ended: end(tx, ticket, { restored: waiting.restored, ...(failure ?? denied(because.noApproval)) }) }
    })
  }

  async #enter<T>(at: Case, given: Given, go: (start: Start) => Promise<T>): Promise<T | Outcome> {
    const refused = this.#cannotRun(at) && { ...given, refusal: denied(because.external) }
    const [keys, checked] = prepare(at, await this.#check(at.ticket, refused || given))
    const step = await this.#ledger.update(keys, (tx) => admit(tx, at, checked))
    return this.#advance(at, 'waiting' in step && !at.proposed ? await this.#ask(step.waiting, at.signal) : step, go)
  }

  #cannotRun({ ticket, outside }: Case): boolean {
    return !outside && this.#core.tools.get(ticket.tool)?.code.external === true
  }

  /** `go` gets the leave to run, if it comes to that. */
  async #advance<T>(at: Case, step: Step, go: (start: Start) => Promise<T>): Promise<T | Outcome> {
    const { call } = at.ticket
    // The store cannot say how a running call will end, but the process that runs it can wait and see.
    if ('ended' in step)
      return (step.ended.ending === UNKNOWN && this.#core.live.tools.get(call)) || this.#tell(at, step)
    if ('start' in step) return go(step.start)
    const { args, approved, expiresAt } = step.waiting
    if (!approved) {
      this.#upkeep.wakeAt(expiresAt)
      return this.#tell(at, step)
    }
    // The approval stays, for the caller that can use it.
    if (this.#cannotRun(at)) return plainOutcome({ ...at.ticket, ending: denied(because.external) })
    const checked = await checkCall(
      this.#core,
      at.ticket,
      at.ticket.tool,
      args,
      approved.edited ? 'edited' : 'approved',
    )
    const [keys, prepared] = prepare(at, checked)
    return this.#advance(at, await this.#ledger.update(keys, (tx) => claim(tx, at, prepared)), go)
  }

  #tell({ ticket }: Case, reached: Reached): Promise<Outcome> {
    return tell(this.#core, ticket, reached)
  }

  #execute({ ticket, signal, extra }: Case, start: Start): Promise<Outcome> {
    const outcome = execute(start, signal, extra)
      .then((ending) => this.#settle(start.started, ending) as Promise<Outcome>)
      .finally(() => this.#core.live.tools.delete(ticket.call))
    this.#core.live.tools.set(ticket.call, outcome)
    return outcome
  }

  /** Labels, records and tells an ending. It gives nothing if the call was `held`, and another report came first. */
  async #settle({ ticket, asked }: Started, ending: Ending, held?: HeldKey): Promise<Outcome | undefined> {
    try {
      const memory = new Memory(this.#core, ticket)
      const entry = this.#core.policy.tool(ticket.tool)
      // A tool may have left the policy since its call started.
      const lesson: Lesson = entry
        ? lessonOf(memory, entry, ending.result ?? null, ticket.batch)
        : { keys: memory.keys, apply: (tx) => memory.change(tx, UNSEEN) }
      const keys = [...keysOf(ticket.call), ...lesson.keys, ...(held ? [held] : []), ...(asked?.choices ?? [])]
      const ended = await this.#ledger.update(keys, (tx) => {
        if (held && !release(tx, held, ticket)) return undefined
        if (asked) {
          noteApproved(tx, memory, asked.choices, ticket.tool)
          tx.record(eventOf('approved', ticket, { by: asked.by, reasons: [because.approved] }))
        }
        // In the same transaction as the result, so the model never reads one that the door has not counted.
        lesson.apply(tx)
        return end(tx, ticket, ending)
      })
      return ended && (await tell(this.#core, ticket, { ended }))
    } catch (error) {
      return this.#unrecorded(ticket, UNKNOWN, error)
    }
  }
}
