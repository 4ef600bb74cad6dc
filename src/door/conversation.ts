// What a conversation does with tool calls. It needs only the core.
import { DoorwardError } from '../base/error.ts'
import type { Json } from '../base/json.ts'
import { requireKnown } from '../base/misuse.ts'
import { quoted } from '../base/visible.ts'
import { type Authority, checkAuthority } from '../policy/flow/index.ts'
import type { Decision } from '../policy/index.ts'
import { readCall, ticketOf } from './call/attempt.ts'
import { eventOf } from './call/calls.ts'
import { screen } from './call/outcome.ts'
import { report } from './call/record.ts'
import { preview, propose, resume, run, runAll, start } from './call/submit.ts'
import type { Core } from './core.ts'
import { checkFinish, type Finish } from './finish.ts'
import { FlowState } from './flow/flow-state.ts'
import { grant } from './flow/learn.ts'
import { readUserMessage, recordAuthority, recordUserMessage, type UserMessage } from './flow/user-message.ts'
import { because } from './reasons.ts'
import { NEW_TURN, UNTRUSTED_AND_PRIVATE } from './state.ts'
import type {
  Call,
  Outcome,
  Proposal,
  Report,
  RunAllOptions,
  RunOptions,
  Screened,
  Started,
  StartOptions,
  Who,
} from './types.ts'

/** One user's conversation. Its state is in the store, so it can be opened again anywhere. */
export interface CoreConversation {
  /** Checks one call and, if it may, runs it once. Only misuse rejects: whatever else happens is the outcome. */
  run(call: Call, options?: RunOptions): Promise<Outcome>
  /** `run` for a caller that runs the tool itself: it says `started` once, and otherwise gives the outcome. */
  start(call: Call, options?: StartOptions): Promise<Started | Outcome>
  /** Ends a started call, once, from any process. Give the model the outcome, and not the result. */
  report(handle: string, report?: Report): Promise<Outcome>
  /** Runs the calls of one model message, in order. None is judged by the results of the others, but one that does not run holds up the rest. */
  runAll(calls: readonly Call[], options?: RunAllOptions): Promise<Outcome[]>
  /** Goes on with a pending call. If a client sent the call back with the approval, pass it too: the two must match. */
  resume(approvalId: string, call?: Call): Promise<Outcome>
  /** For a host that pauses before it runs a call: asks a person if the call needs one, and runs nothing. It never rejects. */
  propose(call: Call, options?: Pick<RunOptions, 'signal' | 'needsApproval'>): Promise<Proposal>
  /** The id that this call's approval has, if it has one. */
  approvalId(call: Call): string
  /** What `run` would decide now. Nothing runs, and nothing is recorded. */
  check(call: Call): Promise<Decision>
  /** Call it with what the user says: the flow rules trace calls to it. Rejected calls may be asked about again. */
  startTurn(request?: UserMessage): Promise<void>
  /** Call it when an agent wants to stop. It reads the policy's `finish` steps from the log, and counts as one try. */
  checkFinish(): Promise<Finish>
  /** Says that this tool is wanted here, whatever the user's words. The other flow rules still hold. */
  grant(tool: string): Promise<void>
  /** Says what the user chose by a button, a form or a ticket. It holds beside the user's words until the next one replaces it. */
  authorize(authority: Authority): Promise<void>
  /** Call it before the model reads outside text that did not come through a tool: a pasted mail, a retrieved page. */
  markUntrusted(): Promise<void>
  /** Masks and scans such text as if it were a result, and marks the conversation. It never rejects. */
  screen(value: Json): Promise<Screened>
}

export function conversationOf(core: Core, who: Who): CoreConversation {
  const { policy } = core
  /** Makes a change by which the application asks for these tools, and records each. */
  async function allowTools(tools: readonly string[], change: Parameters<typeof FlowState.update>[2]): Promise<void> {
    for (const tool of tools)
      if (!policy.tool(tool))
        throw new DoorwardError(
          'bad-tool',
          `The policy lists no tool ${quoted(String(tool))}, so it cannot be granted.`,
        )
    await FlowState.update(core, who, (tx, flowState) => {
      change(tx, flowState)
      for (const tool of tools)
        tx.record(eventOf('approved', { ...who, tool, policy: policy.hash }, { reasons: [because.granted] }))
    })
  }
  return {
    async run(call, options = {}) {
      requireKnown(options, ['signal', 'rejoin', 'extra', 'proposed', 'needsApproval'], 'run()')
      return run(core, who, call, options)
    },
    async start(call, options = {}) {
      requireKnown(options, ['signal', 'rejoin', 'cwd', 'handle', 'asker'], 'start()')
      return start(core, who, call, options)
    },
    async report(handle, reported = {}) {
      requireKnown(reported, ['result', 'error'], 'report()')
      return report(core, who, handle, reported)
    },
    async runAll(calls, options = {}) {
      requireKnown(options, ['signal', 'independent'], 'runAll()')
      return runAll(core, who, calls, options)
    },
    resume: (approvalId, call) => resume(core, who, approvalId, call),
    propose: (call, options) => propose(core, who, call, options),
    approvalId: (call) => ticketOf(core, who, readCall(core.parts, call)).call,
    check: (call) => preview(core, who, call),
    async startTurn(request = '') {
      if (typeof request !== 'string' && !(Array.isArray(request) && request.every((part) => part?.type)))
        throw new DoorwardError('bad-request', "startTurn takes the user's words, as text or as a list of parts.")
      const read = await readUserMessage(core, request)
      await FlowState.update(core, who, (tx, flowState) => {
        recordUserMessage(tx, flowState, read)
        flowState.change(tx, NEW_TURN)
      })
    },
    checkFinish: () => checkFinish(core, who),
    grant: (tool) => allowTools([tool], (tx, flowState) => grant(tx, flowState, tool)),
    async authorize(given) {
      const authority = checkAuthority(given)
      const tools = new Set([authority, ...(authority.actions ?? [])].flatMap((action) => action.tools ?? []))
      await allowTools([...tools], (tx, flowState) => recordAuthority(tx, flowState, authority))
    },
    screen: (value) => screen(core, who, value),
    markUntrusted: () => FlowState.update(core, who, (tx, flowState) => flowState.change(tx, UNTRUSTED_AND_PRIVATE)),
  }
}
