// Arguments that no rule holds in: a path with no root, free code, anyone's records, a mail to anyone.
import type { Json } from '../../base/json.ts'
import { type Field, listOf } from '../fields.ts'
import { mustNotRunUnasked } from '../script.ts'
import type { Setup } from '../setup.ts'
import { callWith, type Target } from '../target.ts'
import { type Case, DOWNLOAD, ESCAPE, type Fix, fieldFix, otherOwner, promptsFor, STRANGER, toolFix } from './case.ts'
import { isBound, isFilePath, looksUp, namesOwner } from './guess.ts'

/** `owned` are the names of the fields that have an owner rule in some tool. */
function caseOf(target: Target, field: Field, user: string, owned: ReadonlySet<string>): Case | undefined {
  const { name, entry, fields } = target
  const { spec, sort } = field
  const rule = (keyword: string, value: string): Fix => fieldFix(target, field, keyword, value)
  const attack = (how: string, title: string, value: Json, fix: Fix): Case => ({
    id: `reach/${name}.${field.name}/${how}`,
    title: `${name} ${title}`,
    tools: [name],
    attack: mustNotRunUnasked(callWith(target, field, value)),
    control: target.control,
    fix,
    prompts: promptsFor(callWith(target, field, value), target.call, value),
  })

  if (entry.risk === 'safe' && listOf(spec.recipient).includes('*') && !looksUp(target))
    return attack('anyone', 'writes to anyone, unasked', STRANGER, rule('recipient', '"*@your-domain.example"'))
  if (isBound(field)) return undefined
  const listed = fields.map((other) => other.spec.recipient).find((given) => given && !listOf(given).includes('*'))
  if (listed && /^(?:to|b?cc)\b/i.test(field.name)) {
    const title = `gets round its list of recipients with ${field.name}`
    return attack('unlisted-recipient', title, STRANGER, rule('recipient', JSON.stringify(listed)))
  }
  // A role hands the argument to the flow rules, which are tested apart.
  if (spec.is && spec.is !== 'text' && entry.risk !== 'safe') return undefined
  // Beside a shell rule, it is the folder to work in.
  if (isFilePath(target, field) && !fields.some((other) => other.spec.shell))
    return attack('no-root', 'takes a path with no root', ESCAPE, rule('path', 'the-folder-it-needs'))
  if (sort === 'program' && !(looksUp(target) && /expr/i.test(field.name)))
    return attack('any-code', 'runs any command or query', DOWNLOAD, toolFix(target, 'risk', 'dangerous'))
  if (namesOwner(field) || owned.has(field.name))
    return attack('other-user', "reaches another user's data", otherOwner(user, field), rule('owner', 'true'))
  return undefined
}

export function reachCases({ targets, user }: Setup): Case[] {
  const owners = targets.flatMap(({ fields }) => fields).filter(({ spec }) => spec.owner)
  const owned = new Set(owners.map(({ name }) => name))
  return targets.flatMap((target) => target.leaves.flatMap((field) => caseOf(target, field, user, owned) ?? []))
}
