// LangChain and LangGraph.
import { AIMessage, type BaseMessage, ToolMessage } from '@langchain/core/messages'
import { toJsonSchema as asOffered } from '@langchain/core/utils/json_schema'
import type { Door } from '../../chat/door.ts'
import { type Schema, toJsonSchema } from '../../schema/index.ts'
import { parseIfJson } from '../prompt-texts.ts'
import { type ChatModel, GuardedChatModel } from './chat-model.ts'
import { cannotGate, tooOld } from './errors.ts'
import { copyWith, type FrameworkAnswer, Gate, type GatedCall } from './gate.ts'
import { canPause, decisionOn, type GraphConfig, type InterruptDecision, pause } from './interrupts.ts'
import type { GuardOptions } from './options.ts'
import { oncePerSchema } from './schemas.ts'

export { Refusal } from './errors.ts'
export type { GuardOptions } from './options.ts'

interface ToolConfig extends GraphConfig {
  readonly toolCall?: { readonly id?: string }
  readonly signal?: AbortSignal
}

interface LangChainTool {
  readonly name: string
  readonly description?: string
  readonly schema: Schema
  invoke?(call: object, config: ToolConfig): Promise<unknown>
}

function answerOf(tool: string, { type, message, editedAction }: InterruptDecision): FrameworkAnswer {
  const { name = tool, args } = editedAction ?? {}
  if (type === 'edit' && args && name === tool) return { approved: true, args, reason: message }
  return { approved: type === 'approve', reason: message }
}

/** LangChain has turned the result into text, and the flow rules need its structure. */
function resultOf(returned: unknown): unknown {
  const { update } = Object(returned) as { update?: { messages?: BaseMessage[] } }
  const message = ToolMessage.isInstance(returned) ? returned : update?.messages?.at?.(-1)
  if (!message) return update ?? returned
  return typeof message.content === 'string' ? parseIfJson(message.content) : message.content
}

function messageOf({ outcome, passed }: GatedCall<unknown>): unknown {
  const { id, tool, status, forModel } = outcome
  if (passed?.first) return passed.value
  return new ToolMessage({
    tool_call_id: id,
    name: tool,
    content: forModel,
    status: status === 'ran' ? 'success' : 'error',
  })
}

/** LangChain describes what a zod 4 schema gives, in which an argument with a default is required. */
const parametersOf = oncePerSchema((schema: Schema) => toJsonSchema(schema) ?? asOffered(schema))

function wrap(gate: Gate, tool: LangChainTool): LangChainTool {
  const { name } = tool
  return copyWith(tool, {
    ...gate.describe(name),
    async call(args: unknown, config: ToolConfig = {}) {
      const call = { id: config.toolCall?.id, tool: name, args }
      // On resume the tool starts again from the top. The answer comes first, so that a no can take back an approval.
      const decision = await decisionOn(gate.chat.approvalId(call), config)
      const done = await gate.run(call, {
        answer: decision && answerOf(name, decision),
        signal: config.signal,
        run: (final, signal) =>
          tool.invoke?.({ type: 'tool_call', id: call.id, name, args: final }, { ...config, signal }),
        resultOf,
      })
      if (done.outcome.status !== 'pending' || decision || gate.isBackground(name) || !canPause(config))
        return messageOf(done)
      await gate.pauses(call.id, () => true)
      return pause(config, done.outcome.approval, args)
    },
  })
}

/** Puts a model and its tools behind the door. Spread the result into `createAgent()`. */
export function guard<Model extends object, T extends { readonly name: string } = never>(
  door: Door,
  options: GuardOptions<Model, readonly T[]>,
): { model: Model; tools: T[] } {
  // The package does not export its version, but this method came with 1.0.
  if (!Object.hasOwn(AIMessage, 'isInstance'))
    throw tooOld('@langchain/core', '1.0', 'have messages that the door cannot read')
  const tools = (options.tools ?? []) as unknown as LangChainTool[]
  const hosted = tools.find(({ invoke }) => !invoke)
  if (hosted) throw cannotGate(hosted.name)
  const described = tools.map(({ name, description, schema }) => ({
    name,
    description,
    parameters: parametersOf(schema),
  }))
  const gate = new Gate(door, options, described)
  return {
    model: new GuardedChatModel(gate, options.model as ChatModel) as unknown as Model,
    tools: gate.forUser(tools).map((tool) => wrap(gate, tool)) as unknown as T[],
  }
}
