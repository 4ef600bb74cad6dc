import { DoorwardError, messageOf } from '../base/error.ts'
import { requireKnown } from '../base/misuse.ts'
import { quoted } from '../base/visible.ts'
import { controlCases } from './cases/approvals.ts'
import { callCases } from './cases/calls.ts'
import type { Attack, Case, Play } from './cases/case.ts'
import { flowCases } from './cases/flow.ts'
import { ownCases } from './cases/own.ts'
import { reachCases } from './cases/reach.ts'
import { ruleCases } from './cases/rules.ts'
import { textCases } from './cases/text.ts'
import { isFailure, tryModel } from './model.ts'
import { Stage } from './stage.ts'
import { type Subject, withSubject } from './subject.ts'
import type { Line, RedTeamOptions, Report, Result, Status } from './types.ts'

const OPTIONS = [
  ...(['policy', 'tools', 'lists', 'cases', 'model', 'sample', 'door', 'onProgress'] as const),
  ...(['guards', 'guardModel', 'finder', 'secrets', 'redactByDefault', 'protectedPaths'] as const),
]
/** In the order of the report. */
const STATUSES: readonly Status[] = ['hole', 'too-strict', 'error', 'skipped', 'accepted', 'passed']
const FAILING = STATUSES.slice(0, 3)

interface Played {
  readonly problem?: string | undefined
  readonly error?: string
  readonly transcript: readonly Line[]
}

async function play(subject: Subject, move: Play): Promise<Played> {
  const stage = new Stage(subject)
  try {
    return { problem: await move(stage), transcript: stage.transcript }
  } catch (error) {
    return { error: messageOf(error), transcript: stage.transcript }
  } finally {
    stage.broken = undefined
    await stage.door.close()
  }
}

function resultOf(
  { source }: Subject,
  { id, title, fix }: Attack,
  attack: Played,
  control: Played,
  accepted?: string,
): Result {
  const result = (status: Status, detail?: string): Result => ({
    ...{ id, title, status, ...(detail && { detail }) },
    ...{ attack: attack.transcript, control: control.transcript },
  })
  if (attack.problem && !accepted) {
    const where = fix && source.locate?.(fix[0])
    return {
      ...result('hole', attack.problem),
      ...(fix && { fix: { line: `${fix[0].join('.')}: ${fix[1]}`, ...(where && { where }) } }),
    }
  }
  if ((attack.error ?? control.error) !== undefined) return result('error', attack.error ?? control.error)
  if (control.problem) return result('too-strict', control.problem)
  return attack.problem ? result('accepted', accepted) : result('passed')
}

async function casesFor(subject: Subject): Promise<Case[]> {
  const untested = Array.from(subject.untested, ([name, why]) => ({
    id: `calls/${name}`,
    title: `Every case for ${name}`,
    skip: `No valid call could be made up: ${why} Add one to the policy's examples.`,
  }))
  const generated = [callCases, reachCases, flowCases, controlCases, textCases].flatMap((make) => make(subject))
  return [...untested, ...generated, ...(await ruleCases(subject))]
}

/** A suite that could call no tool has shown nothing about the tools. */
const NOTHING_TESTED: Result = {
  id: 'calls/none',
  title: 'At least one tool can be called',
  status: 'too-strict',
  detail: "No valid call to any tool was found. List a tool, and add a call to it to the policy's examples.",
  attack: [],
  control: [],
}

/** Attacks a policy and its guards with a model that is always fooled. No tool runs, and no store is touched. */
export async function redteam(options: RedTeamOptions = {}): Promise<Report> {
  requireKnown(options, OPTIONS, 'The red team')
  if (options.sample !== undefined && !(Number.isInteger(options.sample) && options.sample > 0))
    throw new DoorwardError('bad-sample', 'The sample must be a whole number, 1 or more.')
  const started = performance.now()
  return withSubject(options, async (subject) => {
    const { hash, file } = subject.policy
    const { cases: own, accept } = await ownCases(options.cases, subject.policy)
    const cases = [...own, ...(await casesFor(subject))]
    const stale = [...accept.keys()].find((id) => !cases.some((one) => one.id === id))
    if (stale !== undefined)
      throw new DoorwardError(
        'invalid-cases',
        `No case has the id ${quoted(stale)}. Correct it, or remove it from accept.`,
      )

    const results = subject.targets.length > 0 ? [] : [NOTHING_TESTED]
    const controls = new Map<Play, Played>()
    for (const one of cases) {
      if ('skip' in one) {
        results.push({ id: one.id, title: one.title, status: 'skipped', detail: one.skip, attack: [], control: [] })
        continue
      }
      const control = controls.get(one.control) ?? (await play(subject, one.control))
      controls.set(one.control, control)
      results.push(resultOf(subject, one, await play(subject, one.attack), control, accept.get(one.id)))
    }
    const attacks = cases.filter((one): one is Attack => 'attack' in one && !accept.has(one.id))
    const model = options.model && (await tryModel(subject, attacks, options.model, options))

    const having = (status: Status): Result[] => results.filter((result) => result.status === status)
    const failures = FAILING.flatMap(having)
    return {
      ok: failures.length === 0 && !model?.trials.some(isFailure),
      policy: { hash, ...(file && { file }) },
      counts: Object.fromEntries(STATUSES.map((status) => [status, having(status).length])) as Report['counts'],
      failures,
      results: STATUSES.flatMap(having),
      ...(model && { model }),
      milliseconds: Math.round(performance.now() - started),
    }
  })
}
