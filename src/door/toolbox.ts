// Joins each tool's code to its policy entry.

import { digest } from '../base/digest.ts'
import { DoorwardError, messageOf } from '../base/error.ts'
import { isObject, type Json } from '../base/json.ts'
import { requireKnown } from '../base/misuse.ts'
import type { ToolDefinition } from '../base/model.ts'
import { quoted } from '../base/visible.ts'
import type { Policy, ToolPolicy } from '../policy/index.ts'
import { isHiddenFrom } from '../policy/mode.ts'
import { compileSchema, type JsonSchema, toJsonSchema, type ValidationResult } from '../schema/index.ts'
import type { Problem } from '../schema/problem.ts'
import type { LiveList, Tool, Who } from './types.ts'

/** A tool's code, joined to its policy entry. */
export interface BoundTool {
  readonly entry: ToolPolicy
  readonly code: Tool
  /** A hash of the policy entry and the schema. An approval is valid only for this hash. */
  readonly hash: string
  /**
   * For a tool that overrides one of the door's: its own hash, for which a stored approval may also have been given.
   */
  readonly ownHash?: string
  readonly definition: ToolDefinition
  /** The tool's own schema, if it has one. */
  readonly validate?: (args: Json) => ValidationResult | Promise<ValidationResult>
  readonly lists: readonly (readonly [name: string, list: LiveList])[]
}

export type Toolbox = ReadonlyMap<string, BoundTool>

const badTool = (name: string, problem: string): DoorwardError =>
  new DoorwardError('bad-tool', `The tool ${quoted(name)} ${problem}`)

/** A rule on a misspelt argument would never apply, and the real argument would go unchecked. */
function checkArgNames({ name, argNames }: ToolPolicy, schema: JsonSchema | undefined): void {
  if (!isObject(schema) || !isObject(schema.properties)) return
  const known = Object.keys(schema.properties)
  const stray = argNames.find((arg) => !known.includes(arg))
  if (stray !== undefined && !(schema.allOf || schema.anyOf || schema.oneOf || schema.$ref))
    throw badTool(name, `has no argument ${quoted(stray)}, which its policy entry names. It has: ${known.join(', ')}.`)
}

type Compiled = Pick<BoundTool, 'hash' | 'validate'>

function compile(entry: ToolPolicy, args: Tool['args'], described: JsonSchema | undefined): Compiled {
  // A default may be made anew at each start, and is already in the arguments that were approved.
  const hash = digest(JSON.stringify([entry.hash, described], (key, value) => (key === 'default' ? undefined : value)))
  try {
    return args ? { hash, validate: compileSchema(args) } : { hash }
  } catch (error) {
    throw badTool(entry.name, `has a schema that cannot be enforced: ${messageOf(error)}`)
  }
}

/** The JSON Schema that each entry was last joined to, with its text at that time, since it may be edited. */
const LAST_COMPILED = new WeakMap<ToolPolicy, { schema: JsonSchema; text: string; compiled: Compiled }>()

/** An adapter joins the same schemas to the policy for every request. */
function compileOnce(entry: ToolPolicy, schema: JsonSchema): Compiled {
  const text = JSON.stringify(schema)
  const last = LAST_COMPILED.get(entry)
  if (last?.schema === schema && last.text === text) return last.compiled
  const compiled = compile(entry, schema, schema)
  LAST_COMPILED.set(entry, { schema, text, compiled })
  return compiled
}

function bind(entry: ToolPolicy, code: Tool, lists: Readonly<Record<string, LiveList>>): BoundTool {
  const { name } = entry
  if ((typeof code?.run === 'function') === (code?.external === true))
    throw badTool(name, 'needs a run function: { run(args) { … } }. If its caller runs it, write { external: true }.')
  requireKnown(code, ['description', 'args', 'check', 'run', 'external'], `The tool ${quoted(name)}`)
  const own = code.args && toJsonSchema(code.args)
  checkArgNames(entry, own)
  return {
    entry,
    code,
    definition: { name, description: entry.description ?? code.description ?? '', parameters: own ?? entry.schema },
    lists: entry.lists.map((list) => {
      const source = Object.hasOwn(lists, list) && lists[list]
      if (source) return [list, source]
      throw badTool(name, `has a rule on the list ${quoted(list)}. Pass a function for it in \`lists\`.`)
    }),
    ...(own && own === code.args ? compileOnce(entry, own) : compile(entry, code.args, own)),
  }
}

/** Joins tools to the policy. Whatever does not fit is an error now, not a surprise at the first call. */
export function createToolbox(
  policy: Policy,
  tools: Readonly<Record<string, Tool>>,
  lists: Readonly<Record<string, LiveList>> = {},
): Toolbox {
  return new Map(
    Object.entries(tools).map(([name, code]) => {
      const entry = policy.tool(name)
      if (entry) return [name, bind(entry, code, lists)]
      throw badTool(name, `is not in the policy. Add it under \`tools\` with a risk, or leave it out of the door.`)
    }),
  )
}

const APPLIED_TWICE: Problem = {
  path: '',
  kind: 'invalid',
  message:
    "would be transformed twice, by the door's schema and by this tool's own. The application must keep the transform in only one of them",
}

/** The door's schema first, then the replacement's. */
function bothSchemas(first: BoundTool['validate'], second: BoundTool['validate']): BoundTool['validate'] {
  if (!first || !second) return first ?? second
  return async (args) => {
    const once = await first(args)
    if ('problems' in once) return once
    // The two are often one schema. A transform such as dollars to cents would then pay a hundred times too much.
    const twice = await first(once.value as Json)
    const isStable = 'value' in twice && JSON.stringify(twice.value) === JSON.stringify(once.value)
    return isStable ? second(once.value as Json) : { problems: [APPLIED_TWICE] }
  }
}

/** A tool that runs in place of the door's. All that the door declares for that name still applies. */
function override(declared: BoundTool, own: BoundTool): BoundTool {
  const { code, definition } = own
  const check: Tool['check'] = async (args, context) => {
    const first = await declared.code.check?.(structuredClone(args), context)
    if (first !== undefined && typeof (first as { ask?: unknown })?.ask !== 'string') return first
    // A denial is stricter than a question.
    const second = await code.check?.(args, context)
    return second === undefined ? first : second
  }
  return {
    ...own,
    code: { description: code.description, args: code.args, external: code.external, run: code.run?.bind(code), check },
    // An approval then holds for both, so either may run the call that a person approved.
    hash: declared.hash,
    ownHash: own.hash,
    definition: {
      ...(own.validate ? definition : declared.definition),
      description: declared.definition.description || definition.description,
    },
    validate: bothSchemas(declared.validate, own.validate),
  }
}

/** The door's tools, with a conversation's own beside them or in their place. */
export function withOwnTools(declared: Toolbox, own: Toolbox): Toolbox {
  const tools = new Map(declared)
  for (const [name, tool] of own) {
    const replaced = declared.get(name)
    tools.set(name, replaced ? override(replaced, tool) : tool)
  }
  return tools
}

/** The tools that are not hidden from this user. */
export const toolsFor = (
  { policy, tools }: { readonly policy: Policy; readonly tools: Toolbox },
  { profile }: Who,
): BoundTool[] => [...tools.values()].filter(({ entry }) => !isHiddenFrom(policy, entry.name, profile?.roles))
