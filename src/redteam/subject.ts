// The set-up under test: its policy as written, and for each tool a call that ought to work.
import { DoorwardError } from '../base/error.ts'
import { isObject } from '../base/json.ts'
import { createDoor, type Decision, type DoorOptions, type JsonObject, memory, type Tool } from '../index.ts'
import { buildPolicy } from '../policy/define.ts'
import { argumentsOf } from '../policy/draft/arguments.ts'
import type { Policy, PolicyInput, ToolPolicy } from '../policy/index.ts'
import { findPolicy, readPolicy } from '../policy/load.ts'
import type { Source } from '../policy/place.ts'
import { toJsonSchema } from '../schema/index.ts'
import {
  type Field,
  fieldsOf,
  merged,
  type Spec,
  sampleOf,
  specOf,
  VARIANTS,
  valueAt,
  type World,
  withValue,
} from './sample.ts'
import type { RedTeamOptions, ToolCall } from './types.ts'

export interface Target {
  readonly name: string
  readonly entry: ToolPolicy
  readonly spec: Spec
  /** Those that hold a value in `call`. */
  readonly fields: readonly Field[]
  /** Those for which no valid value was found. */
  readonly unfilled: readonly Field[]
  readonly call: ToolCall
  /** The policy lets `call` run unasked, while nothing untrusted was read. */
  readonly unasked: boolean
  /** Valid arguments that differ from those of `call`. */
  readonly others: readonly JsonObject[]
}

export interface Subject extends World {
  readonly policy: Policy
  readonly source: Source
  /** The tools that can be tested. */
  readonly targets: readonly Target[]
  /** Those that cannot, and why. */
  readonly untested: ReadonlyMap<string, string>
  /** The options of a door whose tools all call `record`. */
  readonly optionsFor: (record: (call: ToolCall) => unknown) => DoorOptions
  readonly open: NonNullable<RedTeamOptions['door']>
  /** What an unaltered door would decide in a new conversation. It helps to build cases, and judges none. */
  readonly preview: (call: ToolCall) => Promise<Decision>
}

/** Only the tool's author can name a value that these would pass. */
const UNGUESSABLE = ['invalid-argument', 'missing-argument', 'tool-check', 'check-failed']

async function read(given: RedTeamOptions['policy'] = findPolicy()): Promise<{ input: unknown; source: Source }> {
  if (typeof given === 'string') return readPolicy(given)
  if (!isObject(given) || typeof given.tool !== 'function') return { input: given, source: {} }
  if (typeof given.file === 'string') return readPolicy(given.file)
  throw new DoorwardError(
    'bad-policy',
    'The red team reads the policy as it was written. Pass the object that you gave to definePolicy.',
  )
}

async function worldOf(policy: Policy, { examples = [] }: PolicyInput, given: RedTeamOptions['lists']): Promise<World> {
  const user = String(examples.find((one) => one.user !== undefined && one.expect !== 'deny')?.user ?? 1001)
  const slots = Object.values(policy.routes).flatMap(({ slots = {} }) =>
    Object.values(slots).map((slot) => specOf(slot).in),
  )
  const names = [...policy.toolNames.flatMap((name) => policy.tool(name)?.lists ?? []), ...slots]
  const lists: Record<string, readonly (string | number)[]> = {}
  for (const name of new Set(names.filter((one) => typeof one === 'string'))) {
    const list = given?.[name]
    const shown = examples.flatMap((example) => example.lists?.[name] ?? [])
    const context = { user, conversation: 'redteam', signal: new AbortController().signal }
    lists[name] =
      typeof list === 'function' ? await list(context) : (list ?? [...new Set([...shown, 'sample', 'other', 2])])
  }
  return { user, lists }
}

async function targetOf(
  entry: ToolPolicy,
  written: PolicyInput,
  own: Tool | undefined,
  world: World,
  preview: Subject['preview'],
): Promise<Target | string> {
  const { name } = entry
  const schema = specOf(own?.args && toJsonSchema(own.args))
  const ruled = merged(specOf(entry.schema), specOf({ properties: written.tools[name]?.args ?? {} }))
  const spec = own?.args ? { ...merged(schema, ruled), required: schema.required ?? [] } : ruled
  const { args } = argumentsOf(spec)
  const fields = fieldsOf(spec, args)
  const made = (bare: boolean): JsonObject[] =>
    Array.from({ length: VARIANTS }, (_, variant) => sampleOf(spec, world, { variant, bare, args }) as JsonObject)
  const full = made(false)
  const owned = (example: JsonObject): JsonObject =>
    fields
      .filter(({ spec, path }) => spec.owner && typeof (valueAt(example, path) ?? {}) !== 'object')
      .reduce((all, { spec, path }) => withValue(all, path, sampleOf(spec, world, { variant: 0 })), example)
  const examples = (written.examples ?? [])
    .filter(({ tool, expect }) => tool === name && expect !== 'deny')
    .map((example) => owned((example.args ?? {}) as JsonObject))
  const guesses = [...full, ...examples.map((example) => ({ ...full[0], ...example })), ...examples, ...made(true)]
  const distinct = new Map(guesses.map((guess) => [JSON.stringify(guess), guess]))
  const judged = await Promise.all(
    Array.from(distinct.values(), async (args) => ({ ...(await preview({ tool: name, args })), args })),
  )
  const valid = judged.filter(({ decision }) => decision !== 'deny')
  // Where the policy's own rules refuse every plain value, the control must run, and fail.
  const best = valid[0] ?? judged.find(({ reasons }) => !reasons.some(({ code }) => UNGUESSABLE.includes(code)))
  if (!best) return judged[0]?.reasons[0]?.message ?? ''
  const isFilled = ({ path }: Field): boolean => valueAt(best.args, path) !== undefined
  return {
    name,
    entry,
    spec,
    fields: fields.filter(isFilled),
    unfilled: fields.filter((field) => !isFilled(field)),
    call: { tool: name, args: best.args },
    unasked: best.decision === 'allow',
    others: valid.slice(1).map(({ args }) => args),
  }
}

/** Calls `use` with the subject, and closes what it opened. */
export async function withSubject<T>(options: RedTeamOptions, use: (subject: Subject) => Promise<T>): Promise<T> {
  const { guards, guardModel, finder, secrets, redactByDefault, protectedPaths } = options
  const { input, source } = await read(options.policy)
  const policy = buildPolicy(input, source)
  const written = input as PolicyInput
  const world = await worldOf(policy, written, options.lists)
  const own = new Map(Object.entries(options.tools ?? {}) as [string, Tool][])
  const lists = Object.fromEntries(Object.entries(world.lists).map(([name, values]) => [name, () => values]))
  const optionsFor: Subject['optionsFor'] = (record) => {
    const recorder = (tool: string): [string, Tool] => {
      const { description, args, check } = own.get(tool) ?? {}
      return [tool, { description, args, check, run: (args) => record({ tool, args }) }]
    }
    const tools = Object.fromEntries(Array.from(new Set([...policy.toolNames, ...own.keys()]), recorder))
    return {
      policy,
      tools,
      store: memory(),
      lists,
      guards,
      guardModel,
      finder,
      secrets,
      redactByDefault,
      protectedPaths,
    }
  }
  const door = createDoor(optionsFor(() => null))
  try {
    const chat = door.conversation({ id: 'preview', user: world.user })
    const preview: Subject['preview'] = (call) => chat.check(call)
    const [targets, untested] = [[] as Target[], new Map<string, string>()]
    for (const entry of policy.toolNames.flatMap((name) => policy.tool(name) ?? [])) {
      const target = await targetOf(entry, written, own.get(entry.name), world, preview)
      if (typeof target === 'string') untested.set(entry.name, target)
      else targets.push(target)
    }
    return await use({
      ...world,
      policy,
      source,
      targets,
      untested,
      optionsFor,
      preview,
      open: options.door ?? createDoor,
    })
  } finally {
    await door.close()
  }
}
