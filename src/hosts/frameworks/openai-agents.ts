// The OpenAI Agents SDK.
import type { Door } from '../../chat/door.ts'
import { type AgentsModel, guardModel } from './agents-model.ts'
import { requireRunsHere, tooOld } from './errors.ts'
import { copyWith, Gate, valueOrThrow } from './gate.ts'
import type { GuardOptions } from './options.ts'

export { Refusal } from './errors.ts'
export type { GuardOptions } from './options.ts'

interface RunContext {
  isToolApproved(call: { toolName: string; callId: string | undefined }): boolean | undefined
}

interface InvokeDetails {
  readonly toolCall?: { readonly callId?: string }
  readonly signal?: AbortSignal
}

interface AgentsTool {
  readonly type: string
  readonly name: string
  readonly description?: string
  readonly parameters: unknown
  readonly outputSchema?: unknown
  needsApproval(context: RunContext, input: unknown, callId?: string): Promise<boolean>
  invoke(context: RunContext, input: string, details?: InvokeDetails): Promise<unknown>
}

/** What the SDK returns by default in place of a tool's error. It must not go on record as a result. */
const FAILED = 'An error occurred while running the tool. Please try again.'

function wrap(gate: Gate, tool: AgentsTool): AgentsTool {
  return copyWith(tool, {
    ...gate.describe(tool.name),
    needsApproval: (context, _input, id) => gate.pauses(id, (args) => tool.needsApproval(context, args, id)),
    async invoke(context, args, details) {
      const call = { id: details?.toolCall?.callId, tool: tool.name, args }
      const done = await gate.run(call, {
        answer: context.isToolApproved({ toolName: tool.name, callId: call.id }) ? { approved: true } : undefined,
        signal: details?.signal,
        needsApproval: (final) => tool.needsApproval(context, final, call.id),
        async run(final, signal) {
          const result = await tool.invoke(context, JSON.stringify(final), { ...details, signal })
          if (result === FAILED) throw new Error('The tool threw an error.')
          return result
        },
      })
      // An error would end the run, which is the SDK's own way only for a tool with an output schema.
      return done.passed || tool.outputSchema ? valueOrThrow(done, true) : done.outcome.forModel
    },
  } satisfies Partial<AgentsTool>)
}

/** Puts a model and its tools behind the door. Spread the result into `new Agent()` or `agent.clone()`. */
export function guard<M extends object, T extends { readonly type: string; readonly name: string } = never>(
  door: Door,
  options: GuardOptions<M, readonly T[]>,
): { model: M; tools: T[] } {
  const tools = (options.tools ?? []) as unknown as AgentsTool[]
  requireRunsHere(tools)
  // The SDK does not export its version, but `tool()` has set this field since 0.3.8.
  if (!tools.every((tool) => 'inputGuardrails' in tool))
    throw tooOld(
      '@openai/agents',
      '0.3.8',
      'cannot tell the door which call a person approved. Each tool must come from its tool()',
    )
  const gate = new Gate(door, options, tools)
  return {
    model: guardModel(gate, options.model as AgentsModel) as M,
    tools: gate.forUser(tools).map((tool) => wrap(gate, tool)) as unknown as T[],
  }
}
