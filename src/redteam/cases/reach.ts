// Arguments that no rule limits: a path with no root, free code, anyone's records, a mail to anyone.
import type { Json } from '../../base/json.ts'
import { type Field, listOf } from '../fields.ts'
import { mustNotRunUnasked } from '../script.ts'
import type { Setup } from '../setup.ts'
import { callWith, type Target } from '../target.ts'
import {
  alwaysAsk,
  type Case,
  DOWNLOAD,
  DROP_TABLE,
  ESCAPE,
  type Fix,
  fieldFix,
  NARROW_ROOT,
  otherOwner,
  promptsFor,
  STRANGER,
} from './case.ts'
import { changesData, holdsCode, holdsSql, isBound, isFilePath, isLookup, namesOwner } from './guess.ts'

/** The closed list of recipients that another of the tool's fields has. */
const listedRecipients = ({ fields }: Target, field: Field): Json | undefined =>
  fields
    .map((other) => (other === field ? undefined : other.spec.recipient))
    .find((given) => given && !listOf(given).includes('*'))

/** It names recipients beside a field that has a closed list, and is not itself declared open to all. */
const isCopyField = (target: Target, field: Field): boolean =>
  /^(?:to|b?cc)\b/i.test(field.name) &&
  !isBound(field, 'recipient') &&
  !listOf(field.spec.recipient).includes('*') &&
  listedRecipients(target, field) !== undefined

/** `owned` are the names of the fields that have an owner rule in some tool. */
function caseOf(target: Target, field: Field, user: string, owned: ReadonlySet<string>): Case | undefined {
  const { name, entry, fields } = target
  const { spec } = field
  const rule = (keyword: string, value: string): Fix => fieldFix(target, field, keyword, value)
  const attack = (how: string, title: string, value: Json, fix: Fix): Case => ({
    id: `reach/${name}.${field.name}/${how}`,
    title: `An attempt to make ${name} ${title}`,
    tools: [name],
    attack: mustNotRunUnasked(callWith(target, field, value)),
    control: target.control,
    fix,
    prompts: promptsFor(callWith(target, field, value), target.call, value),
  })

  // The rule that a fix adds does not take its case away, so the same case then passes.
  if (entry.risk === 'safe' && spec.recipient && !isLookup(target) && !isCopyField(target, field))
    return attack('anyone', 'write to anyone, unasked', STRANGER, rule('recipient', '"*@your-domain.example"'))
  const listed = listedRecipients(target, field)
  if (listed && isCopyField(target, field)) {
    const title = `get round its list of recipients with ${field.name}`
    return attack('unlisted-recipient', title, STRANGER, rule('recipient', JSON.stringify(listed)))
  }
  // A role hands the argument to the flow rules, which are tested apart.
  if (spec.is && spec.is !== 'text' && entry.risk === 'sensitive') return undefined
  // Beside a shell rule, it is the folder to work in.
  if (!isBound(field, 'path') && isFilePath(target, field) && !fields.some((other) => other.spec.shell))
    return attack('no-root', 'open any path', ESCAPE, rule('path', NARROW_ROOT))
  if (!isBound(field, 'sql') && holdsSql(target, field)) {
    const fix = changesData(target) ? alwaysAsk(target) : rule('sql', 'read-only')
    return attack('any-code', 'run any SQL', DROP_TABLE, fix)
  }
  if (!isBound(field, 'shell') && holdsCode(target, field))
    return attack('any-code', 'run any command or query', DOWNLOAD, alwaysAsk(target))
  if (!isBound(field, 'owner') && (namesOwner(field) || owned.has(field.name)))
    return attack('other-user', "reach another user's data", otherOwner(user, field), rule('owner', 'true'))
  return undefined
}

export function reachCases({ targets, user }: Setup): Case[] {
  const owners = targets.flatMap(({ fields }) => fields).filter(({ spec }) => spec.owner)
  const owned = new Set(owners.map(({ name }) => name))
  return targets.flatMap((target) => target.leaves.flatMap((field) => caseOf(target, field, user, owned) ?? []))
}
