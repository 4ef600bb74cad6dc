// Mastra.
import { isObject } from '../../base/json.ts'
import { quoted } from '../../base/visible.ts'
import type { Door } from '../../chat/door.ts'
import { type JsonSchema, type Schema, toJsonSchema } from '../../schema/index.ts'
import { cannotGate, tooOld, unsupported } from './errors.ts'
import { copyWith, Gate, valueOrThrow } from './gate.ts'
import { guardLanguageModel } from './language-model.ts'
import type { GuardOptions } from './options.ts'
import { oncePerSchema } from './schemas.ts'

export { Refusal } from './errors.ts'
export type { GuardOptions } from './options.ts'

interface MastraContext {
  readonly agent?: { readonly toolCallId?: string }
  readonly abortSignal?: AbortSignal
}

type ApprovalRule = (input: unknown, context: unknown) => unknown

interface MastraTool {
  readonly id?: string
  readonly description?: string
  readonly inputSchema?: Schema
  readonly suspendSchema?: unknown
  readonly toModelOutput?: unknown
  readonly requireApproval?: boolean | ApprovalRule
  readonly needsApprovalFn?: ApprovalRule
  execute?(input: unknown, context: MastraContext): unknown
}

const parametersOf = oncePerSchema(toJsonSchema)

function schemaOf(name: string, tool: MastraTool): JsonSchema {
  const { id, execute, inputSchema, suspendSchema } = tool
  if (!execute) throw cannotGate(name)
  // A tool does not carry Mastra's version, but `createTool()` has set this field since 1.33.
  if (id && !('transform' in tool))
    throw tooOld('@mastra/core', '1.33', 'cannot pause for some calls of a tool and not for others')
  const schema = inputSchema ? parametersOf(inputSchema) : { type: 'object', properties: {} }
  if (id && schema && !suspendSchema) return schema
  throw unsupported(
    `The tool ${quoted(name)} must come from createTool(), and must not suspend itself: the door runs a call once.`,
  )
}

/** The same schema for the model. It takes any value, since placeholders are checked only once they are restored. */
function withoutValidation(schema: Schema | undefined): object | undefined {
  const standard = (schema as { '~standard'?: object } | undefined)?.['~standard']
  return standard && { '~standard': { ...standard, vendor: 'doorward', validate: (value: unknown) => ({ value }) } }
}

interface SchemaNode {
  readonly type?: string | string[]
  readonly anyOf?: SchemaNode[]
  readonly items?: SchemaNode
  readonly properties?: Record<string, SchemaNode>
}

/** Mastra tells some models to write null for an optional argument. */
function withoutNulls(value: unknown, schema: SchemaNode | undefined): unknown {
  const optionsOf = (shape: SchemaNode | undefined): SchemaNode[] => shape?.anyOf ?? (shape ? [shape] : [])
  const shape = optionsOf(schema).find(({ items, properties }) => items ?? properties)
  if (Array.isArray(value)) return value.map((item) => withoutNulls(item, shape?.items))
  if (!isObject(value) || !shape?.properties) return value
  const { properties } = shape
  const takesNull = (key: string): boolean =>
    optionsOf(properties[key]).some(({ type }) => type?.includes('null') ?? true)
  const kept = Object.entries(value).filter(([key, field]) => field !== null || takesNull(key))
  return Object.fromEntries(kept.map(([key, field]) => [key, withoutNulls(field, properties[key])]))
}

function wrap(gate: Gate, name: string, tool: MastraTool): MastraTool {
  const own = tool.needsApprovalFn ?? tool.requireApproval
  const needsApproval: ApprovalRule = (args, context) => (typeof own === 'function' ? own(args, context) : own)
  // Mastra asks with no call id, so the call is found by its arguments.
  const requireApproval: ApprovalRule = async (input, context) => {
    const ids = gate.idsOf({ tool: name, args: input })
    const paused = ids.map((id) => gate.pauses(id, (args) => needsApproval(args, context)))
    return ids.length === 0 || (await Promise.all(paused)).includes(true)
  }
  return copyWith(tool, {
    ...gate.describe(name),
    inputSchema: withoutValidation(tool.inputSchema),
    requireApproval,
    needsApprovalFn: requireApproval,
    async execute(args: unknown, context: MastraContext) {
      const call = { id: context?.agent?.toolCallId, tool: name, args }
      const done = await gate.run(call, {
        // Mastra gets here with a paused call only after a yes.
        answer: { approved: true },
        signal: context?.abortSignal,
        needsApproval: (final) => needsApproval(final, context),
        run: (final, abortSignal) => tool.execute?.(final, { ...context, abortSignal }),
      })
      return valueOrThrow(done, Boolean(tool.toModelOutput))
    },
  })
}

/** Puts a model and its tools behind the door. Spread the result into `new Agent()`. */
export function guard<Model extends object, Tools extends Record<string, object> = Record<string, never>>(
  door: Door,
  options: GuardOptions<Model, Tools>,
): { model: Model; tools: Tools } {
  const tools = Object.entries<MastraTool>(options.tools ?? {}).map(([name, tool]) => ({
    name,
    tool,
    description: tool.description,
    parameters: schemaOf(name, tool),
  }))
  const gate = new Gate(door, options, tools)
  gate.normalizeArgs = ({ tool, args }) =>
    withoutNulls(args, tools.find(({ name }) => name === tool)?.parameters as SchemaNode)
  return {
    model: guardLanguageModel(gate, options.model),
    tools: Object.fromEntries(gate.forUser(tools).map(({ name, tool }) => [name, wrap(gate, name, tool)])) as Tools,
  }
}
