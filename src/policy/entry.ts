// Reads what `args` says of each argument: JSON Schema keywords, rules, and what the argument is.
import { isObject, type Json, type JsonObject } from '../base/json.ts'
import { JSON_SCHEMA_KEYWORDS } from '../schema/index.ts'
import { readKeyword, typesOf, withType } from './keywords.ts'
import type { Place } from './place.ts'
import { RULE_KEYWORDS, RULES } from './rules/index.ts'
import type { Rule } from './rules/rule.ts'
import { about, choice, either, flag, named, oneOrMore, plain, type Setting, text } from './setting.ts'
import type { ArgumentPolicy } from './types.ts'

/** A rule with its keyword, and where it stands in the policy. */
export type PlacedRule = Rule & { readonly keyword: string; readonly setting: string }

/** What the policy says of one value: all the arguments together, one of them, or a part of one. */
export interface Entry extends Pick<ArgumentPolicy, 'is' | 'restore'> {
  /** Where it stands in the policy. */
  readonly setting: string
  /** Its JSON Schema, but for `items` and `properties`. */
  readonly keywords: JsonObject
  /** In the order that they run. */
  readonly rules: readonly PlacedRule[]
  /** It has a rule, or one of its parts has. */
  readonly hasRules: boolean
  readonly optional?: boolean
  /** What an object is, such as `file`. */
  readonly kind?: string
  /** Leaving it out would get round a rule or a budget, so a tool's own schema cannot make it optional. */
  readonly needsValue?: boolean
  readonly items?: Entry
  readonly properties?: ReadonlyMap<string, Entry>
}

const entry: Setting<Entry> = { schema: { $ref: '#/definitions/argument' }, read: readEntry }
export const entries: Setting<Map<string, Entry>> = named(entry)

const on = plain<true>(
  { const: true },
  'true or a list of types. To turn it off, leave it out',
  (value) => value === true,
)

/** The keywords that are neither rules nor JSON Schema. */
const MARKS = {
  optional: about('The argument may be left out.', flag),
  is: about(
    'What the argument is, for the flow rules. After untrusted text was read, an argument that does not say asks.',
    choice('destination', 'object', 'amount', 'recurrence', 'text', 'dictated'),
  ),
  kind: about('What an object is, such as file. The default comes from its name: file_id is a file.', text),
  restore: about(
    'The masked values that may be put back here: a list of types, or true for all but secrets.',
    either((value) => typeof value === 'boolean', on, oneOrMore(text)),
  ),
}

/** An entry's JSON Schema, for editors. */
export function entrySchema(): JsonObject {
  const ours = Object.entries({ ...RULES, ...MARKS })
  return {
    type: 'object',
    properties: {
      ...Object.fromEntries(JSON_SCHEMA_KEYWORDS.toSorted().map((keyword) => [keyword, {}])),
      ...Object.fromEntries(ours.map(([keyword, { schema }]) => [keyword, schema])),
      items: { anyOf: [entry.schema, { type: ['array', 'boolean'] }] },
      properties: entries.schema,
    },
    additionalProperties: false,
  }
}

function readEntry(written: unknown, at: Place): Entry {
  if (!isObject(written))
    return at.fail('must be a mapping of keywords, such as { type: string }, or {} for any value.')
  const parts: { -readonly [Key in keyof Entry]?: Entry[Key] } = {}
  const rules: PlacedRule[] = []
  const schema: JsonObject = {}
  at.each(Object.entries(written as JsonObject), ([key, value]) => {
    const place = at.child(key)
    const rule = Object.hasOwn(RULES, key) && RULES[key]
    const mark = Object.hasOwn(MARKS, key) && MARKS[key as keyof typeof MARKS]
    if (rule) rules.push({ ...rule.read(value, place), keyword: key, setting: place.name })
    else if (mark) Object.assign(parts, { [key]: mark.read(value, place) })
    else if (key === 'properties') parts.properties = entries.read(value, place)
    else if (key === 'items' && isObject(value)) parts.items = readEntry(value, place)
    else schema[key] = readKeyword(key, value, place)
  })
  if (parts.kind && parts.is !== 'object') at.child('kind').fail('applies only beside is: object.')
  rules.sort((a, b) => RULE_KEYWORDS.indexOf(a.keyword) - RULE_KEYWORDS.indexOf(b.keyword))
  // These stand in for the real ones, which `toSchema` adds, so that they imply their type.
  if (parts.items) schema.items = {}
  if (parts.properties) schema.properties = {}
  let keywords = withType(schema, at)
  for (const rule of rules) keywords = withRuleType(keywords, rule, at.child(rule.keyword))
  const inner = partsOf(parts)
  const hasRules = rules.length > 0 || inner.some((part) => part.hasRules)
  const needsValue = rules.some((rule) => rule.needsValue) || inner.some((part) => part.needsValue && !part.optional)
  return { setting: at.name, keywords, rules, hasRules, needsValue, ...parts }
}

/** A rule takes one value of its types, or a list of them. */
function withRuleType(keywords: JsonObject, { types }: Rule, at: Place): JsonObject {
  const declared = typesOf(keywords)
  if (declared.length > 0 && !declared.some((type) => type === 'array' || types.includes(type)))
    at.fail(`judges ${types.join(' or ')} values, so nothing of this argument's type can pass.`)
  if (declared.length > 0 && !declared.includes('array')) return keywords
  return { type: [...types, 'array'], items: { type: types.length > 1 ? [...types] : String(types) }, ...keywords }
}

/** The entry as plain JSON Schema. Beside a tool's own schema, it leaves to that schema what is required. */
export function toSchema({ keywords, items, properties }: Entry, ownSchema: boolean): JsonObject {
  const schema = { ...keywords }
  if (items) schema.items = toSchema(items, ownSchema)
  if (!properties) return schema
  const fields = [...properties]
  const listed = keywords.required ?? []
  const byDefault = !ownSchema && !keywords.required
  const implied = fields.filter(([, field]) => !field.optional && (byDefault || field.needsValue)).map(([name]) => name)
  schema.properties = Object.fromEntries(fields.map(([name, field]) => [name, toSchema(field, ownSchema)]))
  schema.required = Array.isArray(listed) ? [...new Set<Json>([...listed, ...implied])] : listed
  if (!ownSchema) schema.additionalProperties ??= false
  return schema
}

const partsOf = ({ items, properties }: Partial<Entry>): Entry[] => [
  ...(items ? [items] : []),
  ...(properties?.values() ?? []),
]

/** An entry, and every entry under it. */
export function entriesIn(top: Entry): Entry[] {
  const all = [top]
  for (const one of all) for (const part of partsOf(one)) all.push(part)
  return all
}

export const hasRule = ({ rules }: Entry, keyword: string): boolean => rules.some((rule) => rule.keyword === keyword)

/** What holds for the value at a path. What holds for a value holds for its parts, unless they say otherwise. */
export function argumentAt(args: Entry, path: readonly (string | number)[]): ArgumentPolicy {
  let found: ArgumentPolicy = { setting: `${args.setting}.${path[0]}`, recipient: false }
  let reached: Entry | undefined = args
  for (const key of path) {
    reached = typeof key === 'number' ? reached.items : reached.properties?.get(key)
    if (!reached) break
    found = {
      setting: reached.setting,
      is: reached.is ?? found.is,
      restore: reached.restore ?? found.restore,
      recipient: found.recipient || hasRule(reached, 'recipient'),
    }
  }
  return found
}

/** The entry as written, with each setting that a rule resolved in its resolved form. */
export function resolved(written: JsonObject, { rules, items, properties }: Entry): JsonObject {
  const result = { ...written }
  for (const rule of rules) if (rule.resolved) result[rule.keyword] = rule.resolved
  if (items) result.items = resolved(written.items as JsonObject, items)
  if (properties) {
    const fields = written.properties as Record<string, JsonObject>
    result.properties = Object.fromEntries(
      Array.from(properties, ([name, field]) => [name, resolved(fields[name] ?? {}, field)]),
    )
  }
  return result
}
