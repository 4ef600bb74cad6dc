// Builds the cases for a set-up, plays them, and makes the report.

import { relative } from 'node:path'
import { DoorwardError } from '../base/error.ts'
import { requireKnown } from '../base/misuse.ts'
import { quoted } from '../base/visible.ts'
import { readPolicy } from '../policy/load.ts'
import { OBSERVING, observes } from '../policy/mode.ts'
import type { PolicySource } from '../policy/setting-path.ts'
import { approvalCases } from './cases/approvals.ts'
import { callCases } from './cases/calls.ts'
import { type Attack, type Case, type Fix, settingFix } from './cases/case.ts'
import { flowCases } from './cases/flow.ts'
import { limitCases } from './cases/limits.ts'
import { ownCases } from './cases/own.ts'
import { reachCases } from './cases/reach.ts'
import { resultCases } from './cases/results.ts'
import { ruleCases } from './cases/rules.ts'
import { textCases } from './cases/text.ts'
import { userCases } from './cases/user.ts'
import { type Played, play } from './harness.ts'
import { isFailure, tryModel } from './model.ts'
import type { CaseScript } from './script.ts'
import { type Setup, setupOf } from './setup.ts'
import type { CaseResult, CaseStatus, RedTeamOptions, RedteamReport } from './types.ts'

/** Its value is what went wrong, if anything did. */
type PlayedScript = Played<string | undefined>

const OWN_OPTIONS = ['policy', 'tools', 'lists', 'lookups', 'cases', 'model', 'sample', 'door', 'onProgress'] as const
const DOOR_OPTIONS = [
  'guards',
  'guardModel',
  'moderator',
  'finder',
  'redactor',
  'readAuthority',
  'secrets',
  'redactByDefault',
  'protectedPaths',
] as const
const GROUPS = [
  callCases,
  reachCases,
  flowCases,
  userCases,
  resultCases,
  approvalCases,
  limitCases,
  textCases,
  ruleCases,
]
const FAILING: readonly CaseStatus[] = ['hole', 'too-strict', 'error']
/** In the order of the report. */
const STATUSES: readonly CaseStatus[] = [...FAILING, 'warning', 'skipped', 'accepted', 'passed']

/** A suite that could call no tool has shown nothing about the tools. */
const NOTHING_TESTED: CaseResult = {
  id: 'calls/none',
  title: 'At least one tool can be called',
  status: 'too-strict',
  detail: "No valid call to any tool was found. List a tool, and add a call to it to the policy's examples.",
  attack: [],
  control: [],
}

/** No case is played against an observing door, since one that passed would suggest some protection. */
const OBSERVES: CaseResult = {
  id: 'mode/observe',
  title: 'The door enforces its policy',
  status: 'hole',
  detail: `${OBSERVING} To test the policy before you switch, run the red team on a copy without that line.`,
  attack: [],
  control: [],
}

async function casesOf(setup: Setup): Promise<Case[]> {
  const cases: Case[] = Array.from(setup.untested, ([name, why]) => ({
    id: `calls/${name}`,
    title: `Every case for ${name}`,
    skip: `No valid call could be made up: ${why} Add one to the policy's examples.`,
  }))
  for (const group of GROUPS) for await (const one of group(setup)) cases.push(one)
  return cases
}

function verdictOf(
  attack: PlayedScript,
  control: PlayedScript,
  accepted: string | undefined,
  onlyWarns = false,
): Pick<CaseResult, 'status' | 'detail'> {
  const error = attack.error ?? control.error
  if (attack.value && !accepted) return { status: onlyWarns ? 'warning' : 'hole', detail: attack.value }
  if (error !== undefined) return { status: 'error', detail: error }
  if (control.value) return { status: 'too-strict', detail: control.value }
  return attack.value ? { status: 'accepted', detail: accepted } : { status: 'passed' }
}

/** A loaded policy keeps no line numbers, so its file is read again. If that fails, a fix only lacks its line. */
async function sourceOf(file: string | undefined): Promise<PolicySource> {
  const read = file ? await readPolicy(relative('.', file)).catch(() => undefined) : undefined
  return read?.source ?? {}
}

function describeFix(settings: Fix, { locate }: PolicySource): CaseResult['fix'] {
  const line = settings
    .map(({ path, value }) => (value === undefined ? `remove ${path.join('.')}` : `${path.join('.')}: ${value}`))
    .join(', and ')
  return { line, settings, ...(locate && { where: locate(settings[0]?.path ?? []) }) }
}

async function playAll(
  setup: Setup,
  cases: readonly Case[],
  accept: ReadonlyMap<string, string>,
): Promise<CaseResult[]> {
  const results = setup.targets.length > 0 ? [] : [NOTHING_TESTED]
  const controls = new Map<CaseScript, PlayedScript>()
  let source: PolicySource | undefined
  for (const one of cases) {
    const { id, title } = one
    if ('skip' in one) {
      results.push({ id, title, status: 'skipped', detail: one.skip, attack: [], control: [] })
      continue
    }
    const control = controls.get(one.control) ?? (await play(setup, one.tools, one.control))
    controls.set(one.control, control)
    const attack = await play(setup, one.tools, one.attack)
    const verdict = verdictOf(attack, control, accept.get(id), one.onlyWarns)
    // A title names an attack, so in a list of passed cases it must say that the attack failed.
    const shown = verdict.status === 'passed' ? `Stopped: ${title}` : title
    const result = { id, title: shown, ...verdict, attack: attack.transcript, control: control.transcript }
    if (['hole', 'warning'].includes(result.status) && one.fix?.length) {
      source ??= await sourceOf(setup.policy.file)
      results.push({ ...result, fix: describeFix(one.fix, source) })
    } else results.push(result)
  }
  return results
}

/** Attacks a policy and its guards with a model that is always fooled. No tool runs, and no store is touched. */
export async function redteam(options: RedTeamOptions = {}): Promise<RedteamReport> {
  requireKnown(options, [...OWN_OPTIONS, ...DOOR_OPTIONS], 'The red team')
  if (options.sample !== undefined && !(Number.isInteger(options.sample) && options.sample > 0))
    throw new DoorwardError('bad-sample', 'The sample must be a whole number, 1 or more.')
  const started = performance.now()
  const setup = await setupOf(options)
  if (observes(setup.policy)) {
    const fix = describeFix(settingFix(['mode'], 'enforce'), await sourceOf(setup.policy.file))
    return reportOf(setup, [{ ...OBSERVES, fix }], started)
  }
  const { cases: own, accept } = await ownCases(options.cases, setup.policy)
  const cases = [...own, ...(await casesOf(setup))]
  const ids = new Set(cases.map(({ id }) => id))
  const stray = [...accept.keys()].find((id) => !ids.has(id))
  if (stray !== undefined)
    throw new DoorwardError('invalid-cases', `No case has the id ${quoted(stray)}. Correct or remove it under accept.`)

  const results = await playAll(setup, cases, accept)
  const attacks = cases.filter((one): one is Attack => 'attack' in one && !accept.has(one.id))
  const model = options.model && (await tryModel(setup, attacks, options.model, options))
  return reportOf(setup, results, started, model)
}

function reportOf(setup: Setup, results: CaseResult[], started: number, model?: RedteamReport['model']): RedteamReport {
  const having = (status: CaseStatus): CaseResult[] => results.filter((result) => result.status === status)
  const failures = FAILING.flatMap(having)
  const { hash, file } = setup.policy
  return {
    ok: failures.length === 0 && !model?.trials.some(isFailure),
    at: new Date().toISOString(),
    policy: { hash, ...(file && { file }) },
    counts: Object.fromEntries(STATUSES.map((status) => [status, having(status).length])) as RedteamReport['counts'],
    failures,
    results: STATUSES.flatMap(having),
    ...(model && { model }),
    milliseconds: Math.round(performance.now() - started),
  }
}
