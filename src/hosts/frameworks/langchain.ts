// LangChain and LangGraph.
import { type BaseMessage, ToolMessage } from '@langchain/core/messages'
import { toJsonSchema as asOffered } from '@langchain/core/utils/json_schema'
import type { JsonObject } from '../../base/json.ts'
import type { Door } from '../../door/door.ts'
import type { Approval, Call } from '../../door/types.ts'
import { type Schema, toJsonSchema } from '../../schema/index.ts'
import { type ChatModel, GuardedChatModel } from './chat-model.ts'
import { cannotGate, copyWith, type Done, Gate, type GuardOptions } from './gate.ts'
import { parsed } from './lens.ts'

export { type GuardOptions, Refusal } from './gate.ts'

interface Decision {
  readonly type: string
  readonly message?: string
  readonly editedAction?: { readonly name?: string; readonly args?: JsonObject }
}

interface Config {
  readonly toolCall?: { readonly id?: string }
  readonly signal?: AbortSignal
  readonly configurable?: { readonly __pregel_checkpointer?: unknown }
  interrupt?(request: object): { readonly decisions?: readonly Decision[] } | undefined
}

interface Tool {
  readonly name: string
  readonly schema: Schema
  invoke?(call: object, config: Config): Promise<unknown>
}

/** The request of LangChain's own human-in-the-loop middleware, which its UIs know. */
const requestOf = ({ tool, reasons, origins, id }: Approval, args: unknown): object => ({
  actionRequests: [
    {
      name: tool,
      args,
      description: [...reasons, ...origins].map(({ message }) => message).join('\n'),
      approvalId: id,
    },
  ],
  reviewConfigs: [{ actionName: tool, allowedDecisions: ['approve', 'edit', 'reject'] }],
})

async function answer(gate: Gate, call: Call, decision: Decision | undefined): Promise<void> {
  const { name = call.tool, args } = decision?.editedAction ?? {}
  if (decision?.type === 'approve') await gate.approve(call)
  else if (decision?.type === 'edit' && args && name === call.tool) await gate.approve(call, args)
  else if (decision?.type === 'reject') await gate.reject(call, decision.message)
}

/** LangChain has turned the result into text, and the flow rules need its structure. */
function resultOf(returned: unknown): unknown {
  const { update } = Object(returned) as { update?: { messages?: BaseMessage[] } }
  const message = ToolMessage.isInstance(returned) ? returned : update?.messages?.at?.(-1)
  if (!message) return update ?? returned
  return typeof message.content === 'string' ? parsed(message.content) : message.content
}

function messageOf({ outcome, passed }: Done<unknown>): unknown {
  const { id, tool, status, forModel } = outcome
  return passed?.first
    ? passed.value
    : new ToolMessage({
        tool_call_id: id,
        name: tool,
        content: forModel,
        status: status === 'ran' ? 'success' : 'error',
      })
}

function wrap(gate: Gate, tool: Tool): Tool {
  const { name } = tool
  return copyWith(tool, {
    async call(args: unknown, config: Config = {}) {
      const call = { id: config.toolCall?.id, tool: name, args }
      const run = (): Promise<Done<unknown>> =>
        gate.run(call, {
          signal: config.signal,
          run: (final, signal) =>
            tool.invoke?.({ type: 'tool_call', id: call.id, name, args: final }, { ...config, signal }),
          resultOf,
        })
      const done = await run()
      if (done.outcome.status !== 'pending' || !config.interrupt || !config.configurable?.__pregel_checkpointer)
        return messageOf(done)
      await gate.pauses(call.id, () => true)
      // This throws to pause. On resume the tool starts again from the top, and it returns the answer.
      const response = config.interrupt(requestOf(done.outcome.approval, args))
      await answer(gate, call, response?.decisions?.[0])
      return messageOf(await run())
    },
  })
}

/** Puts a model and its tools behind the door. Spread the result into `createAgent()`. */
export function guard<Model extends object, T extends { readonly name: string } = never>(
  door: Door,
  options: GuardOptions<Model, readonly T[]>,
): { model: Model; tools: T[] } {
  const tools = (options.tools ?? []) as unknown as Tool[]
  const hosted = tools.find(({ invoke }) => !invoke)
  if (hosted) throw cannotGate(hosted.name)
  // LangChain describes what a zod 4 schema gives, in which an argument with a default is required.
  const gate = new Gate(
    door,
    options,
    tools.map(({ name, schema }) => [name, toJsonSchema(schema) ?? asOffered(schema)]),
  )
  return {
    model: new GuardedChatModel(gate, options.model as ChatModel) as unknown as Model,
    tools: tools.map((tool) => wrap(gate, tool)) as unknown as T[],
  }
}
