import { digest } from '../base/digest.ts'
import { messageOf } from '../base/error.ts'
import { canonical, isObject, type JsonObject, MAX_DEPTH } from '../base/json.ts'
import { checkExample } from './examples.ts'
import { format, VERSION } from './format.ts'
import { DEFAULT_FEATURE, guardsOf, redactionOf, requireType } from './guards.ts'
import type { PolicyInput } from './input.ts'
import { Place, type Source } from './place.ts'
import { routeOf, routingOf } from './routes.ts'
import type { Policy, ToolPolicy } from './types.ts'
import { unlistedTool, withUnlisted } from './unlisted.ts'

const MINUTE = 60_000
const DEFAULTS = { timeout: MINUTE, repeats: 5, expire: 15 * MINUTE, results: 7 * 24 * 60 * MINUTE }

/** Checks a policy given as an object, and freezes a copy of it. Roots are relative to the working folder. */
export function definePolicy(input: PolicyInput | Policy): Policy {
  const loaded = isObject(input) && typeof input.tool === 'function' && Object.isFrozen(input)
  return loaded ? (input as Policy) : buildPolicy(input, {})
}

export function buildPolicy(input: unknown, source: Source): Policy {
  return Place.read(source, (at) => {
    if (!isObject(input))
      return at.fail(
        `The policy is empty or of the wrong shape. It must be a mapping that has version: ${VERSION} and tools.`,
      )
    // Said alone, because a newer format's settings would all be reported as mistakes.
    if (Number(input.version) >= VERSION + 1)
      at.child('version').fail(`is newer than this Doorward, which reads version ${VERSION}. Upgrade the package.`)
    requireJson(input, at)
    const written: JsonObject = JSON.parse(JSON.stringify(input))
    const read = format.read(written, at)
    const { unlisted = 'deny', timeout = DEFAULTS.timeout } = read
    const tools = new Map<string, ToolPolicy>()
    for (const [name, tool] of read.tools)
      tools.set(name, freeze(withUnlisted({ name, timeout, ...tool }, tool.unlisted ?? unlisted)))
    const redact = redactionOf(read.redact, at.child('redact'))
    at.each([...tools.values()], ({ name, restores }) => {
      for (const type of restores) requireType(type, redact, at.child('tools', name, 'args'))
    })
    const general = read.guards ?? {}
    const guards = [
      guardsOf(DEFAULT_FEATURE, {}, general, redact, at.child('guards')),
      ...at.each([...(read.features ?? [])], ([name, own]) => {
        const place = at.child('features', name)
        if (name === DEFAULT_FEATURE) place.fail('is the name of the general settings. Write those under guards.')
        return guardsOf(name, general, own, redact, place)
      }),
    ]
    const routes = at.each([...(read.routes ?? [])], ([name, route]) => [
      name,
      routeOf(route, tools, written.tools as JsonObject, at.child('routes', name)),
    ])
    const policy: Policy = freeze({
      hash: digest(
        canonical({ ...written, $schema: undefined, tools: [...tools.values()].map(({ hash }) => hash).sort() }),
      ),
      ...(source.file && { file: source.file }),
      tool: (name: string) => tools.get(name) ?? (unlisted === 'ask' ? unlistedTool(name, timeout) : undefined),
      unlisted,
      ...(read.finish && { finish: read.finish }),
      toolNames: [...tools.keys()],
      limits: read.limits ?? [],
      repeats: read.repeats ?? DEFAULTS.repeats,
      budget: read.budget ?? 0,
      approvals: { expire: DEFAULTS.expire, ...read.approvals },
      redact,
      guards,
      routes: Object.fromEntries(routes),
      routing: routingOf(read.routing, source),
      retention: { results: DEFAULTS.results, ...read.retention },
    })
    at.each(read.examples ?? [], (example, i) => checkExample(policy, example, at.child('examples', i)))
    return policy
  })
}

/** Fails at the innermost value that JSON cannot hold: copying would quietly turn a RegExp or a function into nothing. */
function requireJson(value: unknown, at: Place, depth = 0): void {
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
