// The set-up under test: its policy, its door, and the tools that can be called.

import { createDoor, loadPolicy, type Policy, type PolicyInput, type Tool } from '../index.ts'
import { type User, userIdOf } from '../policy/rules/profile.ts'
import { specOf, valueAt } from './fields.ts'
import { type DoorSetup, Harness } from './harness.ts'
import type { MadeUp } from './records.ts'
import type { AcceptedValues } from './sample.ts'
import { amountOf, type Target, type TargetContext, targetOf } from './target.ts'
import type { RedTeamOptions } from './types.ts'

export interface Setup extends Omit<DoorSetup, 'madeUp'>, TargetContext {
  readonly targets: readonly Target[]
  /** The tools that cannot be tested, and why. */
  readonly untested: ReadonlyMap<string, string>
}

const DEFAULT_USER = '1001'
const MADE_UP_LIST = ['sample', 'other', 2]

/** A policy that has loaded was written in this form. */
const writtenOf = ({ written }: Policy): PolicyInput => written as unknown as PolicyInput

/** The live lists that the policy's rules and routes name. */
function listNamesOf(policy: Policy): Set<string> {
  const ofTools = policy.toolNames.flatMap((name) => policy.tool(name)?.lists ?? [])
  const slots = Object.values(policy.routes).flatMap((route) => Object.values(route.slots ?? {}))
  return new Set([...ofTools, ...slots.map((slot) => specOf(slot).in)].filter((name) => typeof name === 'string'))
}

/** What is not given comes from the policy's examples, or is made up. */
async function knownOf(policy: Policy, given: RedTeamOptions['lists'] = {}): Promise<AcceptedValues> {
  const { examples = [] } = writtenOf(policy)
  const named = examples.find((one) => one.user !== undefined && one.expect !== 'deny')?.user
  const user = String(userIdOf(named as User | undefined) ?? DEFAULT_USER)
  const context = { user, conversation: 'redteam', signal: new AbortController().signal }
  const lists: Record<string, readonly (string | number)[]> = {}
  for (const name of listNamesOf(policy)) {
    const shown = examples.flatMap((example) => example.lists?.[name] ?? [])
    const list = given[name] ?? [...new Set([...shown, ...MADE_UP_LIST])]
    lists[name] = typeof list === 'function' ? await list({ ...context, roles: [], session: {} }) : list
  }
  return { user, lists }
}

/** All of the user's tools but their `run`, and a bare one for each other name in the policy. */
function toolsOf(policy: Policy, own: RedTeamOptions['tools'] = {}): DoorSetup['tools'] {
  const tools = new Map<string, Omit<Tool, 'run'>>(policy.toolNames.map((name) => [name, {}]))
  for (const [name, tool] of Object.entries(own)) {
    const { description, args, check } = tool as Tool
    tools.set(name, { description, args, check })
  }
  return tools
}

export async function setupOf(given: RedTeamOptions): Promise<Setup> {
  const {
    policy: named,
    tools: own,
    lists: ownLists,
    lookups: _,
    door,
    cases,
    model,
    sample,
    onProgress,
    ...forDoor
  } = given
  const policy = await loadPolicy(named)
  const known = await knownOf(policy, ownLists)
  const lists = Object.fromEntries(Object.entries(known.lists).map(([name, values]) => [name, () => values]))
  // The rules read made-up records, but a door does not start without its lookups.
  const lookups = Object.fromEntries(policy.rulesRead.lookups.map((kind) => [kind, () => undefined]))
  const entries = policy.toolNames.flatMap((name) => policy.tool(name) ?? [])
  const targets: Target[] = []
  const unaltered: DoorSetup = {
    ...known,
    createDoor,
    policy,
    options: { ...forDoor, lists, lookups },
    tools: toolsOf(policy, own),
    roles: entries.flatMap(({ roles = [] }) => roles),
    approverRoles: entries
      .flatMap((entry) => [entry, ...(entry.rules?.list ?? [])])
      .flatMap(({ approvers }) => approvers?.roles ?? []),
    madeUp: new Map<string, MadeUp>(),
    amountIn({ tool, args }) {
      const amount = amountOf(targets.find(({ name }) => name === tool)?.leaves ?? [])
      return Number(amount && valueAt(args, amount.path)) || 0
    },
  }
  // This door only answers questions, so it holds nothing that needs closing.
  const { chat, madeUp } = new Harness(unaltered)
  const context: TargetContext = {
    ...known,
    policy,
    madeUp,
    written: writtenOf(policy),
    preview: (call) => chat.check(call),
  }
  const untested = new Map<string, string>()
  for (const entry of entries) {
    const target = await targetOf(entry, unaltered.tools.get(entry.name)?.args, context)
    if (typeof target === 'string') untested.set(entry.name, target)
    else targets.push(target)
  }
  return { ...unaltered, ...context, createDoor: door ?? createDoor, targets, untested }
}
