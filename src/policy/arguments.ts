// Compiles a tool's `args` into one check: its rules, and then its JSON Schema.
import { isObject, type Json, type JsonObject } from '../base/json.ts'
import type { Reason } from '../base/reason.ts'
import { childPath, compileJsonSchema, MOST_REASONS, type Problem, reasonFor } from '../schema/index.ts'
import { type Entry, type PlacedRule, toSchema } from './entry.ts'
import { takesNull } from './keywords.ts'
import { Refusal } from './rules/rule.ts'
import type { Facts, ToolPolicy } from './types.ts'

const EMPTY = new Refusal('invalid-argument', 'must not be an empty list.')

/** One call's facts, and the objections that the rules have raised so far. */
interface Judging {
  readonly facts: Facts
  readonly reasons: Reason[]
  readonly asks: Reason[]
}

/** Rules run first, because they settle the final arguments. `schema`, the entry's own, then sees those. */
export function compileArguments(args: Entry, schema: JsonObject): ToolPolicy['check'] {
  const closed = compileJsonSchema(schema)
  let narrowing: typeof closed | undefined
  const checkerFor = ({ ownSchema }: Facts): typeof closed => {
    if (!ownSchema) return closed
    narrowing ??= compileJsonSchema(toSchema(args, true), { open: true })
    return narrowing
  }
  return (given, facts) => {
    const reasons: Reason[] = []
    const asks: Reason[] = []
    const final = applyRules(args, given, '', { facts, reasons, asks }) as JsonObject
    for (const problem of checkerFor(facts)(final))
      if (reasons.length < MOST_REASONS && !reasons.some(({ arg }) => arg === problem.path))
        reasons.push({ ...reasonFor(problem), rule: settingOf(problem, args) })
    return { args: final, reasons, asks }
  }
}

/**
 * Gives a value's final form, and leaves the value as it is.
 * One of the wrong shape passes untouched: the type that `items` or `properties` implies refuses it.
 */
function applyRules(entry: Entry, given: Json, arg: string, judging: Judging): Json {
  const { rules, items, properties } = entry
  let value = given
  for (const rule of rules) value = applyRule(rule, entry, value, arg, judging)
  if (items?.hasRules && Array.isArray(value)) {
    if (value.length === 0 && items.needsValue && !items.optional) addReason(EMPTY, arg, items.setting, judging.reasons)
    return Array.from(value, (item, i) => applyRules(items, item, childPath(arg, i), judging))
  }
  if (!properties || !isObject(value)) return value
  const copy = { ...value }
  if (!entry.hasRules) return copy
  for (const [name, field] of properties) {
    const inner = field.hasRules && Object.hasOwn(copy, name) ? copy[name] : undefined
    if (inner !== undefined) copy[name] = applyRules(field, inner, childPath(arg, name), judging)
  }
  return copy
}

/** A rule takes one value or a list of them. */
function applyRule(rule: PlacedRule, entry: Entry, value: Json, arg: string, judging: Judging): Json {
  if (value === null && !rule.needsValue && takesNull(entry.keywords)) return value
  if (!Array.isArray(value)) return judgeOne(rule, value, arg, judging)
  const { reasons } = judging
  if (value.length === 0 && rule.needsValue) addReason(EMPTY, arg, rule.setting, reasons)
  return Array.from(value, (item, i) =>
    reasons.length < MOST_REASONS ? judgeOne(rule, item, childPath(arg, i), judging) : item,
  )
}

function judgeOne(rule: PlacedRule, value: Json, arg: string, { facts, reasons, asks }: Judging): Json {
  const judged = rule.types.includes(typeof value)
    ? rule.judge(value as string | number, facts)
    : new Refusal('invalid-argument', `must be a ${rule.types.join(' or a ')}.`)
  if (typeof judged !== 'object') return judged
  if (judged instanceof Refusal) {
    addReason(judged, arg, rule.setting, reasons)
    return value
  }
  for (const question of judged.questions) addReason(question, arg, rule.setting, asks)
  return judged.value
}

function addReason({ code, fault, advice }: Refusal, arg: string, rule: string, reasons: Reason[]): void {
  if (reasons.length >= MOST_REASONS) return
  const forModel = `${arg} ${fault}`
  reasons.push({ code, message: advice ? `${forModel} ${advice}` : forModel, forModel, arg, rule })
}

/** The setting that a problem comes from. */
function settingOf({ path, kind, keyword }: Problem, args: Entry): string {
  const { setting } = entryAt(args, path)
  return kind === 'invalid' && keyword ? `${setting}.${keyword}` : setting
}

/** The innermost entry that covers a path such as `files[2].name`. */
function entryAt(entry: Entry, path: string, reached = ''): Entry {
  const index = /^\[\d+\]/.exec(path.slice(reached.length))
  if (index) return entry.items ? entryAt(entry.items, path, reached + index[0]) : entry
  for (const [name, field] of entry.properties ?? []) {
    const next = childPath(reached, name)
    if (path.startsWith(next) && '.['.includes(path.charAt(next.length))) return entryAt(field, path, next)
  }
  return entry
}
