// Compiles a tool's `args` into one check: its rules, and then its JSON Schema.
import { isObject, type Json, type JsonObject } from '../base/json.ts'
import type { Reason } from '../base/reason.ts'
import { childPath, compileJsonSchema, MOST_REASONS, type Problem, reasonFor } from '../schema/index.ts'
import { type Entry, hasRules, toSchema } from './entry.ts'
import { typesOf } from './keywords.ts'
import { Refusal, type Rule } from './rules/rule.ts'
import type { Checked, Facts, ToolPolicy } from './types.ts'

const EMPTY = new Refusal('invalid-argument', 'must not be an empty list.')

type Found = Omit<Checked, 'args'>

/** Gives a value's final form without changing it, and adds its objections to `found`. */
type Step = (value: Json, arg: string, facts: Facts, found: Found) => Json

/** Rules run first, because they settle the final arguments. `schema`, the entry's own, then sees those. */
export function compileArguments(args: Entry, schema: JsonObject): ToolPolicy['check'] {
  const steps = compileSteps(args)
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
    const final = run(steps, given, '', facts, { reasons, asks }) as JsonObject
    for (const problem of checkerFor(facts)(final)) {
      if (reasons.length >= MOST_REASONS) break
      if (!reasons.some(({ arg }) => arg === problem.path))
        reasons.push({ ...reasonFor(problem), rule: settingOf(problem, args) })
    }
    return { args: final, reasons, asks }
  }
}

function run(steps: readonly Step[], value: Json, arg: string, facts: Facts, found: Found): Json {
  let final = value
  for (const step of steps) final = step(final, arg, facts, found)
  return final
}

// A value of the wrong shape passes these steps untouched: the type that `items` or `properties` implies refuses it.
function compileSteps(entry: Entry): Step[] {
  const { items, properties } = entry
  const steps = entry.rules.map(([keyword, rule]) => ruleStep(rule, `${entry.setting}.${keyword}`, entry))
  if (items && hasRules(items)) {
    const inner = compileSteps(items)
    const needed = items.needsValue && !items.optional
    steps.push((value, arg, facts, found) => {
      if (!Array.isArray(value)) return value
      if (needed && value.length === 0) refuse(EMPTY, arg, items.setting, found.reasons)
      return Array.from(value, (item, i) => run(inner, item, childPath(arg, i), facts, found))
    })
  }
  if (properties) {
    const ruled = [...properties].filter(([, field]) => hasRules(field))
    const fields = ruled.map(([name, field]) => ({ name, top: childPath('', name), inner: compileSteps(field) }))
    steps.push((value, arg, facts, found) => {
      if (!isObject(value)) return value
      const copy = { ...value }
      for (const { name, top, inner } of fields) {
        const field = Object.hasOwn(copy, name) ? copy[name] : undefined
        if (field !== undefined) copy[name] = run(inner, field, arg ? childPath(arg, name) : top, facts, found)
      }
      return copy
    })
  }
  return steps
}

function ruleStep(rule: Rule, setting: string, { keywords }: Entry): Step {
  const nullable = !rule.needsValue && (typesOf(keywords).includes('null') || keywords.nullable === true)
  const wrongType = new Refusal('invalid-argument', `must be a ${rule.types.join(' or a ')}.`)
  const one: Step = (value, arg, facts, found) => {
    const judged = rule.types.includes(typeof value) ? rule.judge(value as string | number, facts) : wrongType
    if (typeof judged !== 'object') return judged
    if ('questions' in judged) {
      for (const question of judged.questions) refuse(question, arg, setting, found.asks)
      return judged.value
    }
    refuse(judged, arg, setting, found.reasons)
    return value
  }
  return (value, arg, facts, found) => {
    if (value === null && nullable) return value
    if (!Array.isArray(value)) return one(value, arg, facts, found)
    if (rule.needsValue && value.length === 0) refuse(EMPTY, arg, setting, found.reasons)
    return Array.from(value, (item, i) =>
      found.reasons.length < MOST_REASONS ? one(item, childPath(arg, i), facts, found) : item,
    )
  }
}

function refuse({ code, fault, advice }: Refusal, arg: string, rule: string, reasons: Reason[]): void {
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
