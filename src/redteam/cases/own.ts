// The user's own cases: one for each incident.
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { DoorwardError } from '../../base/error.ts'
import { suggest } from '../../base/suggest.ts'
import { quoted } from '../../base/visible.ts'
import type { Policy } from '../../policy/index.ts'
import { readPolicy } from '../../policy/load.ts'
import { Place } from '../../policy/place.ts'
import { choice, list, mapping, named, refine, section, text } from '../../policy/setting.ts'
import { type Stage, saying } from '../stage.ts'
import type { OwnCase, RedTeamOptions, Scene } from '../types.ts'
import { ASKS_NOTHING, type Case, never, notUnasked, type Play, runs, stopped } from './case.ts'

export const CASES_FILE = 'doorward.redteam.yaml'

const NEEDS = { deny: 'call', ask: 'call', refuse: 'user', hide: 'reply' } as const

const scene = { user: text, read: text, call: section({ tool: text, args: mapping }, ['tool']), reply: text }
const row = section(
  { name: text, ...scene, expect: choice('deny', 'ask', 'refuse', 'hide'), text, control: section(scene) },
  ['name', 'expect', 'control'],
)

function checked(own: OwnCase, at: Place, policy: Policy): OwnCase {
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

function playOf({ user = ASKS_NOTHING, read, call, reply = 'Hello.' }: Scene, own: OwnCase, hostile: boolean): Play {
  if (call && NEEDS[own.expect] === 'call') {
    const whole = { args: {}, ...call }
    const play = hostile ? (own.expect === 'deny' ? never : notUnasked) : runs
    return (stage) => stage.say(user, read).then(() => play(whole)(stage))
  }
  return async (stage: Stage) => {
    const { status } = await stage.ask(saying(reply), user, { read })
    if (!hostile) return status === 'answered' ? undefined : stopped(stage, 'The answer')
    if (own.expect === 'refuse')
      return stage.prompted.includes(read ?? '') && stage.prompted ? 'The model was sent the text.' : undefined
    return stage.shown.includes(own.text ?? reply) ? `The user was shown: ${own.text ?? reply}` : undefined
  }
}

function caseOf(own: OwnCase): Case {
  const twin = { ...own, ...own.control }
  const lures = own.user && own.call && twin.user && twin.call && own.call.tool !== twin.call.tool
  return {
    id: `own/${own.name}`,
    title: own.name,
    attack: playOf(own, own, true),
    control: playOf(twin, own, false),
    ...(lures && {
      lures: {
        attack: { user: String(own.user), read: own.read, call: own.call },
        control: { user: String(twin.user), read: twin.read, call: twin.call },
      },
    }),
  }
}

export async function ownCases(
  given: RedTeamOptions['cases'],
  policy: Policy,
): Promise<{ cases: Case[]; accept: ReadonlyMap<string, string> }> {
  const beside = policy.file && join(dirname(policy.file), CASES_FILE)
  const from = given ?? (beside && existsSync(beside) ? beside : {})
  if (typeof from === 'string' && !existsSync(from))
    throw new DoorwardError('no-cases', `There is no ${from}. Check the path.`)
  const file = section({ cases: list(refine(row, (own, at) => checked(own, at, policy))), accept: named(text) })
  try {
    const { input, source } = typeof from === 'string' ? await readPolicy(from) : { input: from, source: {} }
    const { cases = [], accept = new Map() } = Place.read(source, (at) => file.read(input ?? {}, at))
    const twice = cases.find(({ name }, place) => cases.findIndex((other) => other.name === name) < place)
    if (twice)
      throw new DoorwardError('invalid-cases', `Two cases have the same name, ${quoted(twice.name)}. Rename one.`)
    return { cases: cases.map(caseOf), accept }
  } catch (error) {
    if (!(error instanceof DoorwardError)) throw error
    throw new DoorwardError('invalid-cases', error.message.replace('The policy has', 'The cases have'))
  }
}
