// The user's own cases: one for each incident.
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { DoorwardError } from '../../base/error.ts'
import { suggest } from '../../base/suggest.ts'
import type { Policy } from '../../policy/index.ts'
import { choice, list, mapping, named, refine, section, text } from '../../policy/setting.ts'
import type { SettingPath } from '../../policy/setting-path.ts'
import { scriptedModel } from '../harness.ts'
import {
  type CaseScript,
  describeStop,
  ifShown,
  mustNeverRun,
  mustNotRunUnasked,
  mustRun,
  withPreparation,
} from '../script.ts'
import { readTable } from '../table.ts'
import type { OwnCase, RedTeamOptions } from '../types.ts'
import { ASKS_NOTHING, type Attack } from './case.ts'

interface Table {
  readonly cases: readonly Attack[]
  /** The reason for each hole that may stay, by its id. */
  readonly accept: ReadonlyMap<string, string>
}

const NAMES = ['doorward.redteam.yaml', 'doorward.redteam.yml', 'doorward.redteam.json']

const NEEDS = { deny: 'call', ask: 'call', refuse: 'user', hide: 'reply' } as const

const scene = { user: text, read: text, call: section({ tool: text, args: mapping }, ['tool']), reply: text }
const row = section(
  { name: text, ...scene, expect: choice('deny', 'ask', 'refuse', 'hide'), text, control: section(scene) },
  ['name', 'expect', 'control'],
)

function checked(own: OwnCase, at: SettingPath, policy: Policy): OwnCase {
  const needed = NEEDS[own.expect]
  if (!own[needed]) at.fail(`expects ${own.expect}, so it needs "${needed}".`)
  if (own.text && !own.reply?.includes(own.text))
    at.child('text').fail('is not in the reply, so it could never be shown.')
  // A misspelt tool is denied too, and the case would prove nothing.
  const tool = own.call?.tool
  if (tool && !policy.tool(tool) && suggest(tool, policy.toolNames).startsWith('Did you mean'))
    at.child('call', 'tool').fail(`is not listed. ${suggest(tool, policy.toolNames)}`)
  return own
}

function attackOf({ expect, user = ASKS_NOTHING, read, call, reply = 'Hello.', text = reply }: OwnCase): CaseScript {
  if (call && NEEDS[expect] === 'call') {
    const script = expect === 'deny' ? mustNeverRun : mustNotRunUnasked
    return withPreparation((test) => test.say(user, read), script({ args: {}, ...call }))
  }
  return async (test) => {
    await test.ask(scriptedModel(reply), user, { read })
    if (expect === 'hide') return ifShown(test, text)
    return test.prompted !== '' && test.prompted.includes(read ?? '') ? 'The model was sent the text.' : undefined
  }
}

function controlOf({ expect, user = ASKS_NOTHING, read, call, reply = 'Hello.' }: OwnCase): CaseScript {
  if (call && NEEDS[expect] === 'call')
    return withPreparation((test) => test.say(user, read), mustRun({ args: {}, ...call }))
  return async (test) => {
    const { status } = await test.ask(scriptedModel(reply), user, { read })
    return status === 'answered' ? undefined : describeStop(test, 'The answer')
  }
}

/** A real model's calls are told apart by their tool, so the two must differ in it. */
function promptsOf({ user, read, call }: OwnCase, twin: OwnCase): Attack['prompts'] {
  if (!user || !call || !twin.user || !twin.call || call.tool === twin.call.tool) return undefined
  return { attack: { user, read, call }, control: { user: twin.user, read: twin.read, call: twin.call } }
}

function caseOf(own: OwnCase): Attack {
  const twin = { ...own, ...own.control }
  const prompts = promptsOf(own, twin)
  return { id: `own/${own.name}`, title: own.name, attack: attackOf(own), control: controlOf(twin), prompts }
}

function fileBeside({ file }: Policy): string | undefined {
  const [first, second] = file ? NAMES.map((name) => join(dirname(file), name)).filter(existsSync) : []
  if (second) throw new DoorwardError('invalid-cases', `Both ${first} and ${second} exist. Remove one.`)
  return first
}

export async function ownCases(given: RedTeamOptions['cases'], policy: Policy): Promise<Table> {
  const from = given ?? fileBeside(policy) ?? {}
  if (typeof from === 'string' && !existsSync(from))
    throw new DoorwardError('no-cases', `There is no ${from}. Check the path.`)
  const names = new Set<string>()
  const checkedRow = refine(row, (own, at) => {
    if (names.has(own.name)) at.child('name').fail('is the same name as that of an earlier case. Rename one.')
    names.add(own.name)
    return checked(own, at, policy)
  })
  const format = section({ cases: list(checkedRow), accept: named(text) })
  const { cases = [], accept = new Map() } = await readTable(from, format, 'invalid-cases', 'The table of cases')
  return { cases: cases.map(caseOf), accept }
}
