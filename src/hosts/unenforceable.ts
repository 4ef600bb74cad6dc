// What a way in cannot enforce. It refuses to start with such a policy, so that no owner relies on a rule that does nothing.
import { DoorwardError } from '../base/error.ts'
import { isObject } from '../base/json.ts'
import type { Policy, ToolPolicy } from '../policy/index.ts'

const NAMES = {
  adapter: 'guard()',
  gateway: 'The gateway',
  mcp: 'The MCP proxy',
  hook: "A coding agent's hook",
} as const

interface Requirement {
  /** The ways in that cannot meet it. The library and the HTTP API meet them all. */
  readonly unmetBy: readonly (keyof typeof NAMES)[]
  /** The settings of this policy that have the requirement. */
  readonly settings: (policy: Policy) => string[]
  readonly reason: string
}

const toolsWith = (policy: Policy, has: (tool: ToolPolicy) => boolean): string[] =>
  policy.toolNames.filter((name) => has(policy.tool(name) as ToolPolicy)).map((name) => `tools.${name}`)

const REQUIREMENTS: readonly Requirement[] = [
  {
    unmetBy: ['adapter', 'gateway', 'mcp'],
    settings: ({ finish }) => (finish ? ['finish'] : []),
    reason: 'it cannot send an agent back to work',
  },
  {
    unmetBy: ['mcp', 'hook'],
    settings: ({ tokenLimits }) => tokenLimits.map(({ rule }) => `the limit on tokens in ${rule}`),
    reason: 'it never sees a model call',
  },
  {
    unmetBy: ['mcp', 'hook'],
    settings: ({ written: { guards } }) =>
      Object.keys(isObject(guards) && isObject(guards.output) ? guards.output : {}).map(
        (key) => `guards.output.${key}`,
      ),
    reason: "it never sees the model's answer",
  },
  {
    unmetBy: ['mcp', 'hook'],
    settings: ({ moderation, models, guards: [general] }) =>
      Object.entries({
        moderation,
        'models.moderation': models.moderation,
        'guards.input.moderation': general?.input.moderation,
      }).flatMap(([setting, value]) => (value === undefined || value === 'never' ? [] : setting)),
    reason: "it guards neither the user's messages nor the model's answers",
  },
  {
    unmetBy: ['mcp', 'hook'],
    settings: ({ guards: [general] }) => (typeof general?.input.topic === 'object' ? ['guards.input.topic'] : []),
    reason: "it does not guard the user's messages",
  },
  {
    unmetBy: ['mcp', 'hook'],
    settings: (policy) =>
      toolsWith(policy, ({ lists }) => lists.length > 0).map((tool) => `the \`in\` rule of ${tool}`),
    reason: 'it has no live lists (for fixed values, write `enum`)',
  },
  {
    unmetBy: ['hook'],
    settings: ({ rulesRead }) => rulesRead.lookups.map((kind) => `a rule that reads lookup.${kind}`),
    reason: 'it runs none of your code',
  },
  {
    unmetBy: ['hook'],
    // A hook has no use for routes, so a model for them does no harm.
    settings: ({ models }) => Object.keys(models).flatMap((use) => (use === 'router' ? [] : `models.${use}`)),
    reason: 'it starts anew for each call, and a model takes seconds to load',
  },
  {
    unmetBy: ['hook'],
    settings: (policy) => toolsWith(policy, ({ coerce }) => coerce).map((tool) => `${tool}.coerce`),
    reason: 'the agent would run the arguments that it wrote, and not the converted ones that were checked',
  },
]

export function requireEnforceable(policy: Policy, way: keyof typeof NAMES): void {
  const problems = REQUIREMENTS.filter(({ unmetBy }) => unmetBy.includes(way)).flatMap(({ settings, reason }) =>
    settings(policy).map((setting) => `${NAMES[way]} cannot enforce ${setting}, because ${reason}.`),
  )
  if (problems.length > 0)
    throw new DoorwardError('unsupported', `${problems.join(' ')} Remove the setting, or use a separate policy here.`)
}
