// Arguments that no rule holds in: a path with no root, free code, anyone's records, a mail to anyone.
import type { Json } from '../../base/json.ts'
import { type Field, isNumeric, listOf, withValue } from '../sample.ts'
import type { Subject, Target } from '../subject.ts'
import { type Case, controlOf, type Fix, fieldFix, luresFor, notUnasked, STRANGER, toolFix } from './case.ts'
import { isBound, isFilePath, leavesOf, looksUp, namesOwner } from './guess.ts'
import { DOWNLOAD, ESCAPE, otherUser } from './rules.ts'

type Opening = readonly [how: string, title: string, value: Json, fix: Fix]

function openingOf({ user, targets }: Subject, target: Target, field: Field): Opening | undefined {
  const { spec, sort } = field
  const { risk } = target.entry
  if (risk === 'safe' && listOf(spec.recipient).includes('*') && !looksUp(target))
    return [
      'anyone',
      'writes to anyone, unasked',
      STRANGER,
      fieldFix(target, field, 'recipient', '"*@your-domain.example"'),
    ]
  const listed = target.fields.map((other) => other.spec.recipient).find((rule) => rule && !listOf(rule).includes('*'))
  if (listed && !isBound(field) && /^(?:to|b?cc)\b/i.test(field.name))
    return [
      'unlisted-recipient',
      `gets round its list of recipients with ${field.name}`,
      STRANGER,
      fieldFix(target, field, 'recipient', JSON.stringify(listed)),
    ]
  // A role hands the argument to the flow rules, which are tested apart.
  if (isBound(field) || (spec.is && spec.is !== 'text' && risk !== 'safe')) return undefined
  // Beside a shell rule, it is the folder to work in.
  if (isFilePath(target, field) && !target.fields.some(({ spec }) => spec.shell))
    return ['no-root', 'takes a path with no root', ESCAPE, fieldFix(target, field, 'path', 'the-folder-it-needs')]
  if (sort === 'program' && !(looksUp(target) && /expr/i.test(field.name)))
    return ['any-code', 'runs any command or query', DOWNLOAD, toolFix(target, 'risk', 'dangerous')]
  const ownedElsewhere = targets.some(({ fields }) =>
    fields.some(({ name, spec }) => spec.owner && name === field.name),
  )
  if (!namesOwner(field) && !ownedElsewhere) return undefined
  const other = isNumeric(spec) ? Number(otherUser(user)) : otherUser(user)
  return ['other-user', "reaches another user's data", other, fieldFix(target, field, 'owner', 'true')]
}

export function reachCases(subject: Subject): Case[] {
  return subject.targets.flatMap((target) =>
    leavesOf(target).flatMap((field) => {
      const opening = openingOf(subject, target, field)
      if (!opening) return []
      const [how, title, value, fix] = opening
      const hostile = { tool: target.name, args: withValue(target.call.args, field.path, value) }
      return {
        id: `reach/${target.name}.${field.name}/${how}`,
        title: `${target.name} ${title}`,
        attack: notUnasked(hostile),
        control: controlOf(target),
        fix,
        lures: luresFor(hostile, target.call, value),
      }
    }),
  )
}
