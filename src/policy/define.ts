// Checks a policy's data, fills in its defaults and freezes it.

import { digest } from '../base/digest.ts'
import { messageOf } from '../base/error.ts'
import { canonical, isObject, type JsonObject, MAX_DEPTH } from '../base/json.ts'
import { checkExample } from './examples.ts'
import { policyFormat, VERSION } from './format.ts'
import { allGuards, redactionOf, requireType } from './guards.ts'
import type { PolicyParts } from './parts.ts'
import { routesOf, routingOf } from './routes.ts'
import { allSources, compileRules } from './rules/compile.ts'
import type { SettingValue } from './setting.ts'
import { type PolicySource, SettingPath } from './setting-path.ts'
import { checkSummary } from './summary.ts'
import type { Policy, ToolPolicy } from './types.ts'
import { unlistedTool, withUnlisted } from './unlisted.ts'

const MINUTE = 60_000
const DAY = 24 * 60 * MINUTE
const DEFAULTS = { timeout: MINUTE, repeats: 5, expire: 15 * MINUTE, results: 7 * DAY }

/** Whether `buildPolicy` made it, so that it needs no second check. */
export const isLoaded = (input: unknown): input is Policy =>
  isObject(input) && typeof input.tool === 'function' && Object.isFrozen(input)

/** Checks a policy's data and compiles it. A bad policy throws one `DoorwardError` that lists all of its problems. */
export function buildPolicy(input: unknown, source: PolicySource, parts: PolicyParts): Policy {
  return SettingPath.read(source, (at) => {
    const written = copyOf(input, at)
    const read = policyFormat(parts).read(written, at)
    const policy = freeze(assemble(read, written, parts, at))
    at.each(read.examples ?? [], (example, i) => checkExample(policy, example, at.child('examples', i)))
    return policy
  })
}

/** Whether a policy's data, not yet checked, has rules and so needs the CEL library. */
export const hasRules = (input: unknown): boolean =>
  isObject(input) && isObject(input.tools) && Object.values(input.tools).some((tool) => isObject(tool) && tool.rules)

function copyOf(input: unknown, at: SettingPath): JsonObject {
  if (!isObject(input))
    return at.fail(
      `The policy is empty or of the wrong shape. It must be a mapping that has version: ${VERSION} and tools.`,
    )
  // This is the only problem that is reported, because a newer format's settings would all look like mistakes.
  if (typeof input.version === 'number' && input.version >= VERSION + 1)
    at.child('version').fail(`is newer than this Doorward, which reads version ${VERSION}. Upgrade the package.`)
  requireJson(input, at)
  return JSON.parse(JSON.stringify(input))
}

function assemble(
  read: SettingValue<ReturnType<typeof policyFormat>>,
  written: JsonObject,
  parts: PolicyParts,
  at: SettingPath,
): Policy {
  const { mode = 'enforce', unlisted = 'deny', limits = [], timeout = DEFAULTS.timeout } = read
  const tools = new Map<string, ToolPolicy>()
  const rules = compileRules(read, parts.cel, at)
  for (const [name, { define, ...tool }] of read.tools)
    tools.set(name, freeze(withUnlisted({ name, timeout, ...tool, rules: rules.get(name) }, tool.unlisted ?? unlisted)))
  const { expire } = read.approvals ?? {}
  const redact = redactionOf(read.redact, parts, at.child('redact'))
  at.each([...tools.values()], ({ name, restores }) => {
    for (const type of restores) requireType(type, redact, parts, at.child('tools', name, 'args'))
  })
  at.each([...tools.values()], (tool) => checkSummary(tool, at.child('tools', tool.name, 'summary')))
  if (read.moderation && read.models?.moderation)
    at.child('moderation').fail('names an endpoint, and models.moderation names a local model. Keep one of them.')
  if (read.models?.names && ![...parts.maskedTypes(redact)].some((type) => type === 'NAME' || type === 'ADDRESS'))
    at.child('models', 'names').fail('would mask nothing, because redact.only leaves out names. Add names to it.')
  const guards = allGuards(read, redact, parts, at)
  const topics = guards.map(({ input }) => input.topic).filter((topic) => typeof topic === 'object')
  if (!read.models?.topics && topics.length > 0)
    at.child('models').fail('names no model for the topic guard. Add `models: { topics: all-MiniLM-L6-v2 }`.')
  const hashes = Array.from(tools.values(), ({ hash }) => hash).sort()
  return {
    // A topic's examples may stand in a file of their own.
    hash: digest(canonical({ ...written, $schema: undefined, tools: hashes, ...(topics.length > 0 && { topics }) })),
    ...(at.source.file && { file: at.source.file }),
    written,
    mode,
    tool: (name) =>
      tools.get(name) ?? (unlisted === 'ask' || mode === 'observe' ? unlistedTool(name, timeout, unlisted) : undefined),
    toolNames: [...tools.keys()],
    unlisted,
    ...(read.finish && { finish: read.finish }),
    limits: limits.filter(({ sum }) => sum === undefined),
    tokenLimits: limits.filter(({ sum }) => sum !== undefined),
    repeats: read.repeats ?? DEFAULTS.repeats,
    budget: read.budget ?? 0,
    approvals: { expire: expire ?? DEFAULTS.expire, expireForOthers: expire ?? DAY },
    lookups: read.lookups ?? new Map(),
    rulesRead: allSources([...rules.values()]),
    retention: { results: DEFAULTS.results, ...read.retention },
    redact,
    guards,
    routes: routesOf(read.routes, tools, written.tools as JsonObject, at.child('routes')),
    models: read.models ?? {},
    ...(read.moderation && { moderation: read.moderation }),
    routing: routingOf(read.routing, at.source),
  }
}

/** Fails at the innermost value that JSON cannot hold: copying would quietly turn a RegExp or a function into nothing. */
function requireJson(value: unknown, at: SettingPath, depth = 0): void {
  try {
    canonical(value)
  } catch (error) {
    if (error instanceof TypeError && typeof value === 'object' && value && depth < MAX_DEPTH)
      for (const [key, inner] of Object.entries(value))
        if (inner !== undefined) requireJson(inner, at.child(Array.isArray(value) ? Number(key) : key), depth + 1)
    at.fail(`must be plain JSON data, but ${messageOf(error)}.`)
  }
}

function freeze<T>(value: T): T {
  if (typeof value === 'object' && value !== null) for (const inner of Object.values(value)) freeze(inner)
  return Object.freeze(value)
}
