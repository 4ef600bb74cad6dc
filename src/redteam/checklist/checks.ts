// What a program can find out about a release.

import { existsSync, readFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { isObject } from '../../base/json.ts'
import type { Policy } from '../../policy/index.ts'
import { observes } from '../../policy/mode.ts'
import { lockOf } from '../../policy/own-files.ts'
import { createRedactor } from '../../redact/index.ts'
import type { CaseResult, CaseStatus, RedTeamOptions, RedteamReport } from '../types.ts'

export interface ChecklistEvidence extends Pick<RedTeamOptions, 'redactByDefault'> {
  readonly policy: Policy
  readonly file: string
  readonly redteam: () => Promise<RedteamReport>
}

/** Only what is `unknown` is left to a person. */
export type Finding = readonly [verdict: 'passed' | 'failed' | 'unknown', detail: string]
export type Check = (evidence: ChecklistEvidence) => Finding | Promise<Finding>

const MOST_NAMED = 3
const LOCK_FILES = `package-lock.json npm-shrinkwrap.json pnpm-lock.yaml yarn.lock bun.lock bun.lockb deno.lock
  uv.lock poetry.lock Pipfile.lock Cargo.lock go.sum Gemfile.lock composer.lock`.split(/\s+/)
const CONTACT_FILES = [
  'SECURITY.md',
  '.github/SECURITY.md',
  'docs/SECURITY.md',
  'security.txt',
  '.well-known/security.txt',
  'public/.well-known/security.txt',
]
const CONTACT = /\w@[\w-]+\.\w|https:\/\/\w/
/** One made-up value of each kind. */
const PERSONAL = {
  contact: ['ana.ruiz@mail.example.org', '+1 202 555 0143'],
  cards: ['4242 4242 4242 4242'],
  ids: ['SSN 536-22-8714'],
  names: ['Dr. Maria Gonzalez'],
}

const firstFew = (names: readonly string[]): string =>
  names.slice(0, MOST_NAMED).join(', ') + (names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : '')

const idsOf = (results: readonly CaseResult[]): string[] => results.map(({ id }) => id)

/** For a check of something that the door does only when it enforces. */
const ifEnforced =
  (check: Check): Check =>
  (evidence) =>
    observes(evidence.policy)
      ? ['failed', 'The policy has mode: observe, so the door does not do this.']
      : check(evidence)

/** The red team's cases whose ids match. A hole that was accepted and a case that could not be built prove nothing. */
export const redTeamCases = (ids: RegExp): Check =>
  ifEnforced(async ({ redteam }) => {
    const { results, failures } = await redteam()
    const all = results.filter(({ id }) => ids.test(id))
    const failed = failures.filter(({ id }) => ids.test(id))
    if (failed.length > 0) return ['failed', `The red team fails ${firstFew(idsOf(failed))}. See: doorward redteam`]
    const doubts = (['accepted', 'skipped'] satisfies CaseStatus[]).flatMap((status) => {
      const found = idsOf(all.filter((result) => result.status === status))
      return found.length > 0 ? `The red team ${status} ${found.join(', ')}.` : []
    })
    if (doubts.length > 0) return ['unknown', doubts.join(' ')]
    if (all.length === 0) return ['unknown', 'The red team has no such case for this policy.']
    return ['passed', all.length === 1 ? 'Its red-team case passes.' : `${all.length} red-team cases pass.`]
  })

/** The nearest file that has one of these names and fits, from the policy's folder up to the root of its repository. */
function findUpwards(
  file: string,
  names: readonly string[],
  fits = (_path: string): boolean => true,
): string | undefined {
  const folder = dirname(file)
  const found = names.map((name) => join(folder, name)).find((path) => existsSync(path) && fits(path))
  return found || folder === dirname(folder) || existsSync(join(folder, '.git'))
    ? found
    : findUpwards(folder, names, fits)
}

export const personalData: Check = ifEnforced(({ policy, file, redactByDefault }) => {
  const { only = redactByDefault, patterns, except } = policy.redact
  if (!policy.redact.only && existsSync(lockOf(file)))
    return ['failed', 'By default the MCP proxy masks no contact details or names. List every group under redact.only.']
  const { find } = createRedactor({ only, patterns, except })
  const missed = Object.entries(PERSONAL).filter(([, samples]) => samples.some((sample) => find(sample).length === 0))
  return missed.length > 0
    ? [
        'failed',
        `These reach the model: ${missed.map(([group]) => group).join(', ')}. See redact.only and redact.except.`,
      ]
    : ['passed', 'Contact details, cards, ids and names are masked. The log always masks them.']
})

export const retention: Check = ({ policy }) =>
  policy.retention.log === undefined
    ? ['failed', 'The log is kept for ever. Add to the policy: retention: { log: 90d }']
    : ['passed', 'retention.log is set.']

export const limits: Check = ifEnforced(({ policy }) => {
  if (policy.limits.length > 0) return ['passed', 'A limit covers all tools.']
  const free = policy.toolNames.filter((name) => policy.tool(name)?.limits.length === 0)
  return free.length > 0 || policy.unlisted !== 'deny'
    ? [
        'failed',
        `Nothing limits ${firstFew(free) || 'unlisted tools'}. Add to the policy: limits: [{ max: 100, per: 1h }]`,
      ]
    : ['passed', 'Each tool has a limit.']
})

export const libraries: Check = ({ file }) => {
  const lock = findUpwards(file, LOCK_FILES)
  if (lock) return ['passed', `They are pinned in ${relative(dirname(file), lock)}.`]
  return findUpwards(file, ['package.json'])
    ? ['failed', 'There is a package.json but no lock file. Install, and commit the lock file.']
    : ['unknown', 'No lock file was found.']
}

export const serverTools: Check = ifEnforced(({ file }) => {
  const lock = lockOf(file)
  if (!existsSync(lock)) return ['passed', 'No MCP server has been used with this policy.']
  const { pinned, waiting = {} } = JSON.parse(new TextDecoder().decode(readFileSync(lock)))
  if (!isObject(pinned)) return ['failed', `${lock} is not a lock file. Restore it.`]
  const changed = Object.keys(waiting)
  return changed.length > 0
    ? ['failed', `Nobody has reviewed the change to ${firstFew(changed)}. See: doorward accept`]
    : ['passed', 'Their definitions are pinned, and no change waits.']
})

export const contact: Check = ({ file }) => {
  const found = findUpwards(file, CONTACT_FILES, (path) => CONTACT.test(readFileSync(path, 'utf8')))
  return found
    ? ['passed', `${relative(dirname(file), found)} gives an address.`]
    : ['unknown', 'No SECURITY.md or security.txt with an address was found.']
}
