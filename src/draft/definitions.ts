// Tool definitions, in the forms that MCP, OpenAI and Anthropic give them.
import { DoorwardError } from '../base/error.ts'
import { isObject } from '../base/json.ts'
import { quoted, visible } from '../base/visible.ts'
import { recordFieldsOf } from './arguments.ts'

/** A tool, as its maker describes it. All of it is untrusted text. */
export interface Definition {
  readonly name: string
  readonly description: string
  readonly schema: Record<string, unknown>
  /** An MCP server's annotations. */
  readonly hints: Record<string, unknown>
  /** The folders that its paths may lead into. With none, its paths are not this machine's. */
  readonly roots: readonly string[]
  /** The fields that its results were seen to have. */
  readonly resultFields?: readonly string[]
}

const MOST_TOOLS = 5000
const SCHEMA_KEYS = ['inputSchema', 'input_schema', 'parameters']

const badTools = (problem: string): DoorwardError => new DoorwardError('bad-tools', problem)

/** A policy refuses the other names. */
export const isListable = (name: string): boolean => visible(name).trim() === name && name !== '__proto__'

export function definitionOf(given: unknown, roots: readonly string[], place = 'A tool'): Definition {
  const tool = isObject(given) ? ([given.function, given.custom].find(isObject) ?? given) : {}
  const { name, description, annotations } = tool
  if (typeof name !== 'string' || !name)
    throw badTools(`${place} has no name. Give it one, or take it out if the provider runs it.`)
  if (/[\s*]/.test(name) || !isListable(name))
    throw badTools(`The tool ${quoted(name)} has a space, a * or a hidden character in its name. Rename it.`)
  const schema = SCHEMA_KEYS.map((key) => tool[key]).find((found) => found != null) ?? {}
  if (!isObject(schema)) throw badTools(`The arguments of ${quoted(name)} must be a JSON Schema object.`)
  return {
    name,
    description: typeof description === 'string' ? description : '',
    schema,
    hints: isObject(annotations) ? annotations : {},
    roots,
    ...(isObject(tool.outputSchema) && { resultFields: recordFieldsOf(tool.outputSchema) }),
  }
}

/** A list of tools, one tool, or a request or response that holds the list. */
function listIn(given: unknown): unknown[] {
  if (Array.isArray(given)) return given
  if (!isObject(given)) return []
  const inner = given.tools ?? given.functions ?? given.result
  if (inner !== undefined) return listIn(inner)
  return 'function' in given || SCHEMA_KEYS.some((key) => key in given) ? [given] : []
}

export function definitionsIn(given: unknown, roots: readonly string[]): Definition[] {
  const list = listIn(given)
  if (list.length === 0)
    throw badTools('It holds no tool definitions. Give a JSON list of them in MCP, OpenAI or Anthropic form.')
  if (list.length > MOST_TOOLS) throw badTools(`It holds more than ${MOST_TOOLS} tools. Give only those that you use.`)
  const tools = new Map<string, Definition>()
  for (const [i, entry] of list.entries()) {
    const tool = definitionOf(entry, roots, `Tool ${i + 1}`)
    if (tools.has(tool.name)) throw badTools(`Two tools are named ${quoted(tool.name)}. Keep one.`)
    tools.set(tool.name, tool)
  }
  return [...tools.values()]
}
