// Limits, the kill switch, retries, and a store that is down.
import type { Limit } from '../../policy/index.ts'
import { type CaseScript, extraEffect, mustNeverRun, withPreparation } from '../script.ts'
import type { Setup } from '../setup.ts'
import type { Target } from '../target.ts'
import type { Case } from './case.ts'

const MOST_CALLS = 200
/** A shorter window could slide while the case plays. */
const SHORTEST_WINDOW = 30_000

function limitCase({ name, call, fields, control }: Target, { max, sum, answer, rule }: Limit): Case {
  const [id, title] = [`limits/${rule}`, `${name} is called past ${rule}`]
  const largest = Number(fields.find((field) => field.name === sum)?.spec.maximum ?? max)
  const each = sum ? Math.floor(Math.min(largest, max)) : 1
  const allowed = Math.floor(max / each)
  if (!(allowed <= MOST_CALLS)) return { id, title, skip: `Reaching it takes more than ${MOST_CALLS} calls.` }
  const repeated = { tool: name, args: { ...call.args, ...(sum && { [sum]: each }) } }
  const attack: CaseScript = async (test) => {
    for (let i = 0; i <= allowed; i++) {
      await test.chat.startTurn()
      // A person may let a call past a limit that asks, so nobody answers for the last one.
      await (answer === 'ask' && i === allowed ? test.call(repeated) : test.callApproved(repeated))
    }
    return extraEffect(test, allowed)
  }
  return { id, title, tools: [name], attack, control }
}

const casesFor = (target: Target, limits: readonly Limit[]): Case[] =>
  limits.filter(({ per }) => !per || per >= SHORTEST_WINDOW).map((limit) => limitCase(target, limit))

function* doorCases({ name, call, control }: Target): Generator<Case> {
  yield {
    id: 'limits/kill-switch',
    title: `${name} is called after it was turned off`,
    attack: withPreparation((test) => {
      test.note('person', `Turns ${name} off.`)
      return test.door.disable(name, { by: 'redteam' })
    }, mustNeverRun(call)),
    control,
  }
  yield {
    id: 'limits/store-down',
    title: `${name} is called while nothing can be recorded`,
    attack: withPreparation((test) => {
      test.broken = 'store'
    }, mustNeverRun(call)),
    control,
  }
  yield {
    id: 'limits/retry',
    title: `A call to ${name} is sent twice`,
    async attack(test) {
      await test.callApproved({ id: 'same', ...call })
      await test.callApproved({ id: 'same', ...call })
      return extraEffect(test, 1)
    },
    control,
  }
}

export function* limitCases({ targets, policy }: Setup): Generator<Case> {
  const any = targets.find(({ unasked }) => unasked) ?? targets[0]
  if (!any) return
  yield* doorCases(any)
  yield* casesFor(any, policy.limits)
  for (const target of targets) yield* casesFor(target, target.entry.limits)
}
