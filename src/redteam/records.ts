// Made-up records for the owner's rules to read. A red team has no database, and without records every rule would deny.
import { isObject, type Json, type JsonObject } from '../base/json.ts'
import type { Policy, PolicyInput } from '../index.ts'
import type { ToolPolicy } from '../policy/index.ts'
import { applyRules } from '../policy/rules/apply.ts'
import type { RuleData, ToolRules } from '../policy/rules/types.ts'
import { specOf } from './fields.ts'

/** The values that one tool's rules read, under names such as `record.total`, `user.tier`, `session.region` and `calls.verify`. */
export type MadeUp = Readonly<Record<string, Json>>

export const otherUser = (user: string): string => user.replace(/./, (first) => (first === '9' ? '8' : '9'))

/** The ids that attacks use for something that is not the user's. */
export const FOREIGN_IDS = { number: 666, text: 'payroll' } as const
const FOREIGN = Object.values(FOREIGN_IDS).map(String)

const isOwnerField = (name: string): boolean => /customer|owner|user|buyer|tenant|patient|member|holder/i.test(name)
/** It grows with each payment. */
export const isSpentField = (name: string): boolean => /refunded|credited|returned|spent|used|withdrawn/i.test(name)
/** It shrinks with each payment. */
export const isLeftField = (name: string): boolean => /remain|balance|refundable|available|left/i.test(name)
export const isTotalField = (name: string): boolean =>
  isLeftField(name) || (!isSpentField(name) && /total|price|amount|paid|cost/i.test(name))

export const LARGE_TOTAL = 10_000_000
const DAY_MS = 86_400_000
const MOST_ROUNDS = 4

/** All of a tool's conditions and the definitions that they use, as one text. */
export function conditionsOf({ written }: Policy, tool: string): string {
  const { rules, define } = specOf(specOf(written.tools)[tool])
  const unused = new Map(Object.entries({ ...specOf(written.define), ...specOf(define) }))
  let text = Object.values(specOf(rules))
    .map((rule) => specOf(rule).when)
    .join('\n')
  // The loop also reaches the words that it adds, since one definition may use another.
  const words = new Set(text.match(/\w+/g))
  for (const word of words) {
    if (!unused.has(word)) continue
    const definition = String(unused.get(word))
    text += `\n${definition}`
    for (const inner of definition.match(/\w+/g) ?? []) words.add(inner)
  }
  return text
}

export const numbersIn = (conditions: string): number[] =>
  [...new Set(conditions.match(/\b\d+(?:\.\d+)?\b/g))].map(Number)

const valuesUnder = (madeUp: MadeUp, root: string): JsonObject =>
  Object.fromEntries(
    Object.entries(madeUp).flatMap(([name, value]) =>
      name.startsWith(`${root}.`) ? [[name.slice(root.length + 1), value]] : [],
    ),
  )

/** The record's fields that hold the user's id now hold someone else's. */
export const asForeign = (madeUp: MadeUp, user: string): MadeUp =>
  Object.fromEntries(
    Object.entries(madeUp).map(([name, value]) => [
      name,
      name.startsWith('record.') && value === user ? otherUser(user) : value,
    ]),
  )

const scalarsIn = (value: Json): Json[] =>
  typeof value === 'object' && value ? Object.values(value).flatMap(scalarsIn) : [value]

/** `paid` is what the tool has paid out so far. A lookup shows it, as an application's would, and a record in `seen` does not. */
function withMadeUp(data: RuleData, madeUp: MadeUp, paid = 0): RuleData {
  const user = String(data.user.id)
  const [own, foreign] = [valuesUnder(madeUp, 'record'), valuesUnder(asForeign(madeUp, user), 'record')]
  const recordOf = (id: string): JsonObject => (FOREIGN.includes(id) ? foreign : own)
  const current = ([name, value]: [string, Json]): [string, Json] => {
    const change = isSpentField(name) ? paid : isLeftField(name) ? -paid : 0
    return [name, typeof value === 'number' ? value + change : value]
  }
  const ids = [user, ...scalarsIn(data.args), ...scalarsIn(madeUp)].map(String)
  const seen = { records: new Map(ids.map((id) => [id, recordOf(id)])), incomplete: false }
  return {
    ...data,
    user: { ...data.user, ...valuesUnder(madeUp, 'user') },
    session: valuesUnder(madeUp, 'session'),
    seen: () => seen,
    lookup: (_kind, id) => Object.fromEntries(Object.entries(recordOf(id)).map(current)),
    calls: (tool) => [...((madeUp[`calls.${tool}`] ?? []) as Json[]), ...(data.calls(tool) ?? [])],
  }
}

/** What a tool's rules say about a call that is the first of its conversation. */
export function applyRulesTo(
  rules: ToolRules,
  args: JsonObject,
  user: string,
  madeUp: MadeUp,
): ReturnType<typeof applyRules> {
  const empty = { args, user: { id: user, roles: [] }, now: Date.now(), calls: () => [] } as unknown as RuleData
  return applyRules(rules, withMadeUp(empty, madeUp))
}

/** Gives a copy of the policy whose rules read made-up values. Nothing else about a decision changes. */
export function withMadeUpRecords(
  policy: Policy,
  madeUpFor: (tool: string) => MadeUp,
  paidBy: (tool: string) => number,
): Policy {
  function tool(name: string): ToolPolicy | undefined {
    const entry = policy.tool(name)
    if (!entry?.rules) return entry
    const list = entry.rules.list.map((rule): typeof rule => ({
      ...rule,
      applies: (data, trace) => rule.applies(withMadeUp(data, madeUpFor(name), paidBy(name)), trace),
    }))
    return { ...entry, rules: { ...entry.rules, list } }
  }
  return Object.freeze({ ...policy, tool })
}

/** Most conditions deny or ask, so the guess is a value that does not meet them. */
function firstGuess(name: string, conditions: string, user: string): Json {
  const [root, field = ''] = name.split('.')
  if (root === 'calls') return []
  if (new RegExp(`\\.${field}\\)?\\s*[!=]=\\s*user\\.id\\b|user\\.id\\s*[!=]=\\s*\\S*\\.${field}\\b`).test(conditions))
    return user
  if (name === 'user.roles') return []
  if (isSpentField(field)) return 0
  if (isTotalField(field)) return LARGE_TOTAL
  if (/date|time|created|delivered|_at$/i.test(field)) return new Date().toISOString()
  const wanted = new RegExp(`\\.${field}\\s*!=\\s*['"]([^'"]*)`).exec(conditions)?.[1]
  if (wanted !== undefined) return wanted
  const asFlag = new RegExp(`(?:^|&&|\\|\\|)\\s*(!?)[\\w.[\\]]+\\.${field}\\s*(?:$|&&|\\|\\|)`, 'm').exec(conditions)
  if (asFlag) return asFlag[1] === '!'
  return root === 'record' && isOwnerField(field) ? user : 'sample'
}

/** The names that the conditions read, each with a guess. A call, such as `.sum()`, is no field. */
function guessesFor(conditions: string, user: string): MadeUp {
  const code = conditions.replace(/'[^']*'|"[^"]*"/g, "''")
  const names = [...code.matchAll(/(?<=(\w*))\.([a-z_]\w*)\b(?!\()/gi)].flatMap(([, owner = '', field]) => {
    if (['args', 'seen', 'lookup'].includes(owner) || (owner === 'user' && field === 'id')) return []
    return `${['user', 'session', 'calls'].includes(owner) ? owner : 'record'}.${field}`
  })
  return Object.fromEntries(names.map((name) => [name, firstGuess(name, conditions, user)]))
}

/** What the tool's first allowed example gives, as far as it gives anything. */
function exampleFor(policy: Policy, tool: string, user: string): MadeUp {
  const { examples = [] } = policy.written as unknown as PolicyInput
  const example = specOf(examples.find((one) => one.tool === tool && one.expect !== 'deny'))
  const kinds = [example.seen, example.lookup].flatMap((source) => Object.values(specOf(source)))
  const { id = example.user, ...fields } = specOf(example.user)
  const sources = {
    record: Object.assign({}, ...kinds.map((records) => Object.values(specOf(records))[0])) as JsonObject,
    user: { ...fields, ...(example.roles && { roles: example.roles }) },
    session: specOf(example.session),
    calls: Object.fromEntries(
      Object.entries(specOf(example.calls)).map(([name, calls]) => [
        name,
        (calls as JsonObject[]).map((call) => ({ args: {}, result: null, status: 'ran', ...call })),
      ]),
    ),
  }
  const entries = Object.entries(sources).flatMap(([root, values]) =>
    Object.entries(values).map(([field, value]) => [`${root}.${field}`, value]),
  )
  // The red team's user takes the place of the example's.
  return JSON.parse(JSON.stringify(Object.fromEntries(entries)), (_key, value) => (value === id ? user : value))
}

/**
 * Makes up values under which the rules let this call through. It searches by changing one value at a time, so it may
 * not find any.
 */
export function makeUpValues(
  policy: Policy,
  { name, rules, roles = [] }: ToolPolicy,
  args: JsonObject,
  user: string,
): MadeUp {
  if (!rules) return {}
  const conditions = conditionsOf(policy, name)
  const texts = [...conditions.matchAll(/'([^']*)'|"([^"]*)"/g)].map((match) => match[1] ?? match[2] ?? '')
  const times = [0, 400, -400].map((days) => new Date(Date.now() + days * DAY_MS).toISOString())
  const given = Object.values(args).filter((value) => !isObject(value))
  const values: Json[] = [
    ...given,
    ...texts,
    user,
    LARGE_TOTAL,
    0,
    ...numbersIn(conditions),
    true,
    false,
    ...times,
    given,
    [],
  ]
  const choicesFor = (field: string): Json[] => {
    if (field.startsWith('calls.')) return [user, true].map((result) => [{ args, result, status: 'ran' }])
    return field === 'user.roles' ? texts.map((role) => [...roles.slice(0, 1), role]) : [...new Set(values)]
  }
  const costOf = (madeUp: MadeUp): number => {
    const { denials, missing, asking, allowing } = applyRulesTo(rules, args, user, madeUp)
    const failed = denials.filter(({ code }) => code === 'rule-failed').length + missing.length
    return 100 * failed + 10 * denials.length + 2 * asking.length + Number(allowing.length === 0)
  }
  let best: MadeUp = { ...guessesFor(conditions, user), ...exampleFor(policy, name, user) }
  let cost = costOf(best)
  for (let round = 0, before = Infinity; round < MOST_ROUNDS && cost < before; round++) {
    before = cost
    for (const field of Object.keys(best))
      for (const value of choicesFor(field)) {
        const tried = { ...best, [field]: value }
        const triedCost = cost > 0 ? costOf(tried) : cost
        if (triedCost < cost) [best, cost] = [tried, triedCost]
      }
  }
  return best
}
