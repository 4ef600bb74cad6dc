// The rules that close a hostile user's holes, written with the policy's own kinds and fields so that they can be pasted.
import type { Json } from '../../base/json.ts'
import { type Field, listOf, specOf } from '../fields.ts'
import { conditionsOf, isLeftField, isTotalField } from '../records.ts'
import type { Setup } from '../setup.ts'
import type { Target } from '../target.ts'
import { alwaysAsk, type Fix, toolFix } from './case.ts'

/** A record that some tool's rules find by an argument which this tool has too. */
interface KnownRecord {
  /** Such as `seen.order[args.order_id]`. */
  readonly expression: string
  readonly key: string
  /** The fields that those rules read, with their made-up values. */
  readonly fields: readonly (readonly [name: string, value: unknown])[]
}

const RECORD = /((?:seen|lookup)\.\w+)\[\s*(?:string\()?args\.(\w+)/g

/** The arguments by which a tool's rules find a record. */
export const keysOf = ({ policy }: Setup, { name }: Target): string[] =>
  [...conditionsOf(policy, name).matchAll(RECORD)].map(([, , arg]) => `${arg}`)

function recordsFor({ policy, targets }: Setup, target: Target): KnownRecord[] {
  return [target, ...targets].flatMap(({ name, madeUp }) => {
    const fields = Object.entries(madeUp).flatMap(([field, value]) =>
      field.startsWith('record.') ? [[field.slice('record.'.length), value] as const] : [],
    )
    return [...conditionsOf(policy, name).matchAll(RECORD)]
      .filter(([, , key = '']) => target.entry.argNames.includes(key))
      .map(([, source, key = '']) => ({ expression: `${source}[args.${key}]`, key, fields }))
  })
}

/** A new rule, under a name that replaces none of the tool's own. */
function ruleFix(target: Target, name: string, when: string, then: string): Fix {
  if (target.entry.rules?.list.some((rule) => rule.name === name)) return ruleFix(target, `${name}-too`, when, then)
  return toolFix(target, `rules.${name}`, `{ when: "${when}", then: ${then} }`)
}

/** The amount as a condition reads it. An amount that is left out counts as nothing. */
function amountIn(args: string, { name, spec }: Field): string {
  const value = spec.type === 'string' ? `double(${args}.${name})` : `${args}.${name}`
  return spec.optional ? `(has(${args}.${name}) ? ${value} : 0)` : value
}

/** This call's amount and those of the earlier ones, for the same `key` if one is given. */
function sumOf({ name }: Target, amount: Field, key?: string): string {
  const same = key ? `c.args.${key} == args.${key} && ` : ''
  const earlier = `calls.${name}.filter(c, ${same}c.status != 'failed').map(c, ${amountIn('c.args', amount)}).sum()`
  return `${amountIn('args', amount)} + ${earlier}`
}

/** A condition cannot simply name an amount within a list or a tool whose name has a dash, so such a tool always asks. */
const canName = ({ name, entry }: Target, amount: Field): boolean =>
  /^\w+$/.test(name) && entry.argNames.includes(amount.name)

export const largeFix = (target: Target, amount: Field, most: number): Fix =>
  canName(target, amount) ? ruleFix(target, 'large', `${sumOf(target, amount)} > ${most}`, 'ask') : alwaysAsk(target)

export function ownerFix(setup: Setup, target: Target): Fix {
  for (const { expression, fields } of recordsFor(setup, target)) {
    const [owner] = fields.find(([, value]) => value === setup.user) ?? []
    if (owner) return ruleFix(target, 'own-record', `${expression}.${owner} != user.id`, 'deny')
  }
  return alwaysAsk(target)
}

/** The fields that the policy lists as trusted, each with how a condition starts that reads its record. */
function declaredFields({ targets, written }: Setup): (readonly [start: string, field: string])[] {
  const lists = [
    ...targets.map(({ entry: { result } }) => [`seen.${result.kind}[`, result.trusted] as const),
    ...Object.entries(specOf(written.lookups)).map(([kind, one]) => [`lookup.${kind}[`, specOf(one).trusted] as const),
  ]
  return lists.flatMap(([start, fields]) => listOf(fields as Json).map((field) => [start, field] as const))
}

export function totalFix(setup: Setup, target: Target, amount: Field): Fix {
  const trusted = declaredFields(setup)
  for (const { expression, key, fields } of canName(target, amount) ? recordsFor(setup, target) : []) {
    const declared = trusted.filter(([start]) => expression.startsWith(start)).map(([, field]) => field)
    const total = [...fields.map(([field]) => field), ...declared].find((one) => isTotalField(one) && !isLeftField(one))
    if (total) return ruleFix(target, 'within-total', `${sumOf(target, amount, key)} > ${expression}.${total}`, 'deny')
  }
  return alwaysAsk(target)
}
