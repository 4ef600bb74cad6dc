// Puts a recorded conversation to a real door, whose tools only hand back what was recorded.
import { parse } from 'yaml'
import type { Reason } from '../../base/reason.ts'
import { createDoor } from '../../door/door.ts'
import type { Approval, LiveList, Tool } from '../../door/types.ts'
import type { Origin } from '../../policy/flow/index.ts'
import type { Policy, ToolPolicy, Verdict } from '../../policy/index.ts'
import { readWhole } from '../../reply/value.ts'
import { memory } from '../../store/memory.ts'
import { type Recorded, stepsOf } from './log.ts'

export interface ReplayOptions {
  /** What the person answers to every question. */
  readonly approve: boolean
  readonly user?: string | undefined
  readonly lists?: Readonly<Record<string, readonly (string | number)[]>> | undefined
  /** The tools bring their own schemas, so the policy only narrows their arguments. */
  readonly ownSchema?: boolean | undefined
}

export interface Replayed {
  readonly id: string
  readonly tool: string
  readonly decision: Verdict
  readonly reasons: readonly Reason[]
  readonly origins?: readonly Origin[]
}

const READERS: readonly ((text: string) => unknown)[] = [
  (text) => readWhole(text),
  (text) => parse(text, { logLevel: 'error', prettyErrors: false }),
]

/** A log holds the text that the model saw. The fields that the policy declares are in the value behind it. */
function structured(text: string, { result }: ToolPolicy): unknown {
  const { id, name, destinations, readers } = result
  if (!id && !name && destinations.length === 0 && (readers === 'anyone' || readers.length === 0)) return text
  for (const read of READERS) {
    try {
      const value = read(text)
      if (typeof value === 'object' && value) return value
    } catch {
      // It is written in another way, or is plain text.
    }
  }
  return text
}

export async function replay(policy: Policy, messages: unknown, options: ReplayOptions): Promise<Replayed[]> {
  const steps = stepsOf(messages)
  const entries = policy.toolNames.flatMap((name) => policy.tool(name) ?? [])
  let batch: readonly Recorded[] = []
  const asked = new Map<Recorded | undefined, Approval>()
  // The calls of a batch run in order, and each ends in one record: so the count of those says whose turn it is.
  let ended = 0
  const toolOf = (entry: ToolPolicy): Tool => ({
    ...(options.ownSchema && { args: { type: 'object', additionalProperties: true } }),
    run() {
      const { text = '', failed } = batch[ended]?.result ?? {}
      if (failed) throw new Error(text)
      return structured(text, entry)
    },
  })
  const listOf = (name: string): [string, LiveList] => [name, () => options.lists?.[name] ?? []]
  const door = createDoor({
    policy,
    store: memory(),
    tools: Object.fromEntries(entries.map((entry) => [entry.name, toolOf(entry)])),
    lists: Object.fromEntries(entries.flatMap(({ lists }) => lists.map(listOf))),
    approver(approval) {
      asked.set(batch[ended], approval)
      return options.approve
    },
    onEvent({ event }) {
      if (event === 'ran' || event === 'failed' || event === 'denied') ended++
    },
  })
  const chat = door.conversation({ id: 'replay', user: options.user ?? 'user' })
  const replayed: Replayed[] = []
  try {
    for (const step of steps) {
      if ('user' in step) await chat.startTurn(step.user)
      if ('stray' in step) await chat.markUntrusted()
      if (!('calls' in step)) continue
      batch = step.calls.filter(({ result }) => result)
      ended = 0
      const outcomes = await chat.runAll(
        batch.map(({ tool, args }) => ({ tool, args })),
        { independent: true },
      )
      for (const [place, { status, reasons }] of outcomes.entries()) {
        const call = batch[place] as Recorded
        const { id, tool, result } = call
        const question = asked.get(call)
        if (question) replayed.push({ id, tool, decision: 'ask', reasons: question.reasons, origins: question.origins })
        else replayed.push({ id, tool, decision: status === 'denied' ? 'deny' : 'allow', reasons })
        // The recorded model read the result of a call that this door did not run. Nothing is learned from it.
        if (status === 'denied' && !result?.failed) await chat.markUntrusted()
      }
    }
  } finally {
    await door.close()
  }
  return replayed
}
