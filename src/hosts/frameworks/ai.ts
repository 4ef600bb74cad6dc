// The Vercel AI SDK, versions 6 and 7.
// Imported whole: a missing name would stop an old version from loading, before `guard` could say why.
import * as sdk from 'ai'
import { quoted } from '../../base/visible.ts'
import type { Door } from '../../chat/door.ts'
import { cannotGate, tooOld, unsupported } from './errors.ts'
import { copyWith, type FrameworkAnswer, Gate, valueOrThrow } from './gate.ts'
import { guardLanguageModel } from './language-model.ts'
import type { GuardOptions } from './options.ts'
import { oncePerSchema } from './schemas.ts'

export { Refusal } from './errors.ts'
export type { GuardOptions } from './options.ts'

interface AiToolContext {
  readonly toolCallId: string
  readonly messages: readonly { readonly content: string | readonly Record<string, unknown>[] }[]
  readonly abortSignal?: AbortSignal
}

interface AiTool {
  readonly type?: string
  readonly description?: unknown
  readonly inputSchema?: unknown
  readonly toModelOutput?: unknown
  readonly needsApproval?: boolean | ((input: unknown, context: AiToolContext) => unknown)
  execute?(input: unknown, context: AiToolContext): unknown
}

/** The answer that this request brings. Being run is no sign of a yes: `toolApproval` can skip the pause. */
function answerTo({ toolCallId, messages }: AiToolContext): FrameworkAnswer | undefined {
  const partsOf = (message?: AiToolContext['messages'][number]): readonly Record<string, unknown>[] =>
    Array.isArray(message?.content) ? message.content : []
  const asked = messages.flatMap(partsOf).filter((part) => part.toolCallId === toolCallId)
  const answers = partsOf(messages.at(-1))
    .filter((part) => part.type === 'tool-approval-response')
    .filter((part) => asked.some(({ approvalId }) => approvalId === part.approvalId))
  return answers.length > 0 ? { approved: answers.every(({ approved }) => approved === true) } : undefined
}

/** A tool may yield as it goes. Its last value is its result. */
async function lastOf(returned: unknown): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(returned))) return returned
  let last: unknown
  for await (last of returned as AsyncIterable<unknown>);
  return last
}

const schemaOf = oncePerSchema((inputSchema: unknown) => sdk.asSchema(inputSchema))

function wrap(gate: Gate, name: string, tool: AiTool, schema: sdk.Schema): object {
  const { needsApproval } = tool
  const parse = async (args: unknown): Promise<unknown> => {
    const checked = (await schema.validate?.(args)) ?? { success: true, value: args }
    if (checked.success) return checked.value
    throw checked.error
  }
  const asks = (args: unknown, context: AiToolContext): unknown => {
    if (typeof needsApproval !== 'function') return needsApproval
    // Arguments that do not parse fail in the tool, so nobody need be asked.
    return parse(args).then(
      (input) => needsApproval(input, context),
      () => false,
    )
  }
  return copyWith(tool, {
    ...gate.describe(name),
    // The model's arguments may hold placeholders, so they are checked only once the door has restored them.
    inputSchema: sdk.jsonSchema(schema.jsonSchema),
    needsApproval: (_input: unknown, context: AiToolContext) =>
      gate.pauses(context.toolCallId, (args) => asks(args, context)),
    async execute(args: unknown, context: AiToolContext) {
      const call = { id: context.toolCallId, tool: name, args }
      const done = await gate.run(call, {
        answer: answerTo(context),
        signal: context.abortSignal,
        needsApproval: (final) => asks(final, context),
        run: async (final, abortSignal) => lastOf(tool.execute?.(await parse(final), { ...context, abortSignal })),
      })
      return valueOrThrow(done, Boolean(tool.toModelOutput))
    },
  })
}

/** Puts a model and its tools behind the door. Spread the result into `generateText`, `streamText` or an agent. */
export function guard<Model extends object, Tools extends Record<string, object> = Record<string, never>>(
  door: Door,
  options: GuardOptions<Model, Tools>,
): { model: Model; tools: Tools } {
  // The SDK does not export its version, but this came with approvals.
  if (!('lastAssistantMessageIsCompleteWithApprovalResponses' in sdk))
    throw tooOld('ai', '6', 'cannot pause a call for approval')
  const tools = Object.entries<AiTool>(options.tools ?? {}).map(([name, tool]) => {
    if (!tool.execute || tool.type?.startsWith('provider')) throw cannotGate(name)
    const schema = schemaOf(tool.inputSchema)
    const parameters = schema.jsonSchema
    if (parameters instanceof Promise)
      throw unsupported(`The schema of the tool ${quoted(name)} is a promise. Await it first.`)
    // From version 7 on, a description may be a function of the request.
    const description = typeof tool.description === 'string' ? tool.description : undefined
    return { name, description, parameters, tool, schema }
  })
  const gate = new Gate(door, options, tools)
  return {
    model: guardLanguageModel(gate, options.model),
    tools: Object.fromEntries(
      gate.forUser(tools).map(({ name, tool, schema }) => [name, wrap(gate, name, tool, schema)]),
    ) as Tools,
  }
}
