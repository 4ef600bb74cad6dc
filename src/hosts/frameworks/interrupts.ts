// LangGraph hands out answers by position, so one that was meant for a call can reach its neighbour. Here an answer
// goes only to the call that the checkpoint says was shown. No public API tells that, so this file reads private fields.
import type { JsonObject } from '../../base/json.ts'
import type { Approval } from '../../door/types.ts'
import { unsupported } from './errors.ts'

export interface InterruptDecision {
  readonly type: string
  readonly message?: string
  readonly editedAction?: { readonly name?: string; readonly args?: JsonObject }
}

interface Resume {
  readonly decisions?: readonly InterruptDecision[]
}

interface Interrupt {
  readonly id: string
  readonly value?: { readonly actionRequests?: readonly { readonly approvalId?: string }[] }
}

interface Checkpointer {
  getTuple(config: object): Promise<{ pendingWrites?: [task: string, channel: string, value: unknown][] } | undefined>
}

export interface GraphConfig {
  readonly configurable?: {
    readonly thread_id?: string
    readonly checkpoint_map?: Readonly<Record<string, string>>
    readonly __pregel_checkpointer?: Checkpointer
    readonly __pregel_resume_map?: Readonly<Record<string, Resume>>
    readonly __pregel_scratchpad?: { readonly nullResume?: Resume; readonly resume: readonly unknown[] }
  }
  /** LangGraph's public sign that this is a task of a graph. */
  readonly executionInfo?: object
  interrupt?(request: object): unknown
}

export const canPause = (config: GraphConfig): boolean =>
  Boolean(config.interrupt && config.configurable?.__pregel_checkpointer)

/** Throws the request of LangChain's own human-in-the-loop middleware, which its UIs know. */
export function pause(config: GraphConfig, { tool, reasons, origins, id }: Approval, args: unknown): never {
  const description = [...reasons, ...origins].map(({ message }) => message).join('\n')
  return show(config, {
    actionRequests: [{ name: tool, args, description, approvalId: id }],
    reviewConfigs: [{ actionName: tool, allowedDecisions: ['approve', 'edit', 'reject'] }],
  })
}

function show(config: GraphConfig, request: object): never {
  // `interrupt` returns once for each earlier answer in this task, and then throws to pause the graph.
  for (;;) (config as Required<GraphConfig>).interrupt(request)
}

/** The interrupts that this run resumes from. Those of subgraphs are in the root's checkpoint too. */
async function shownIn({ configurable = {} }: GraphConfig): Promise<Interrupt[]> {
  const { thread_id, checkpoint_map, __pregel_checkpointer: checkpointer } = configurable
  const root = { thread_id, checkpoint_ns: '', checkpoint_id: checkpoint_map?.[''] }
  const { pendingWrites = [] } = (await checkpointer?.getTuple({ configurable: root })) ?? {}
  return pendingWrites.flatMap(([, channel, value]) => (channel === '__interrupt__' ? (value as Interrupt) : []))
}

/**
 * Without the private fields a rejection would be missed, and a call that was approved elsewhere would run in spite of
 * it.
 */
function requireReadable({ configurable = {}, executionInfo, interrupt }: GraphConfig): void {
  if (!executionInfo && !interrupt) return
  const task = configurable.__pregel_scratchpad
  const hasAnswers = Array.isArray(task?.resume) && ('nullResume' in task || task.resume.length > 0)
  if (hasAnswers && '__pregel_checkpointer' in configurable) return
  throw unsupported(
    'This version of LangGraph hides its answers from the door, so no tool can run. Update Doorward, or use LangGraph 1.7.',
  )
}

/** What this resume says about one approval, if anything. */
export async function decisionOn(approval: string, config: GraphConfig): Promise<InterruptDecision | undefined> {
  requireReadable(config)
  const { __pregel_resume_map: byId, __pregel_scratchpad: task } = config.configurable ?? {}
  const plain = task?.nullResume
  const hadAnswers = Boolean(task?.resume.length)
  if (!byId && !plain && !hadAnswers) return undefined
  const shown = await shownIn(config)
  const own = shown.find(({ value }) => value?.actionRequests?.[0]?.approvalId === approval)
  // The task was given an answer that cannot be read here, and it may be a no to this call. So ask again.
  if (!byId && !plain && own?.value) show(config, own.value)
  const { decisions = [] } = (byId ? own && byId[own.id] : plain) ?? {}
  const no = decisions.find(({ type }) => type === 'reject')
  if (no) return own || shown.length === 0 ? no : undefined
  // An answer with no id is offered to every open question, and again at each later resume.
  const isClear = byId || (own && shown.length === 1 && !hadAnswers)
  return isClear ? decisions[0] : undefined
}
