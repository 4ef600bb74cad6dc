import { isObject, type Json, type JsonObject } from '../base/json.ts'
import { JSON_SCHEMA_KEYWORDS } from '../schema/index.ts'
import { is, kind, restore } from './handling.ts'
import { readKeyword, typesOf, withType } from './keywords.ts'
import type { Place } from './place.ts'
import { RULES } from './rules/index.ts'
import type { Rule } from './rules/rule.ts'
import { about, flag, named, type Setting } from './setting.ts'
import type { ArgumentPolicy } from './types.ts'

/** What the policy says of one value: all the arguments together, one of them, or a part of one. */
export interface Entry extends Pick<ArgumentPolicy, 'is' | 'restore'> {
  /** Where it stands in the policy. */
  readonly setting: string
  /** Its JSON Schema, but for `items` and `properties`. */
  readonly keywords: JsonObject
  readonly rules: readonly (readonly [keyword: string, rule: Rule])[]
  readonly optional?: boolean
  /** What an object is, such as `file`. */
  readonly kind?: string
  /** Leaving it out would get round a rule or a budget, so a tool's own schema cannot make it optional. */
  readonly needsValue?: boolean
  readonly items?: Entry
  readonly properties?: ReadonlyMap<string, Entry>
}

export const entry: Setting<Entry> = { schema: { $ref: '#/definitions/argument' }, read: readEntry }
export const entries: Setting<Map<string, Entry>> = named(entry)

const optional = about('The argument may be left out.', flag)

export function entrySchema(): JsonObject {
  return {
    type: 'object',
    properties: {
      ...Object.fromEntries(JSON_SCHEMA_KEYWORDS.toSorted().map((keyword) => [keyword, {}])),
      ...Object.fromEntries(Object.entries(RULES).map(([keyword, rule]) => [keyword, rule.schema])),
      optional: optional.schema,
      is: is.schema,
      kind: kind.schema,
      restore: restore.schema,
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
  const found = new Map<string, Rule>()
  const schema: JsonObject = {}
  at.each(Object.entries(written as JsonObject), ([key, value]) => {
    const place = at.child(key)
    const rule = Object.hasOwn(RULES, key) && RULES[key]
    if (rule) found.set(key, rule.read(value, place))
    else if (key === 'optional') parts.optional = optional.read(value, place)
    else if (key === 'is') parts.is = is.read(value, place)
    else if (key === 'kind') parts.kind = kind.read(value, place)
    else if (key === 'restore') parts.restore = restore.read(value, place)
    else if (key === 'properties') parts.properties = entries.read(value, place)
    else if (key === 'items' && isObject(value)) parts.items = readEntry(value, place)
    else schema[key] = readKeyword(key, value, place)
  })
  if (parts.kind && parts.is !== 'object') at.child('kind').fail('applies only beside is: object.')
  const order = Object.keys(RULES)
  const rules = [...found].sort(([a], [b]) => order.indexOf(a) - order.indexOf(b))
  let keywords = withType(
    { ...schema, ...(parts.items && { items: {} }), ...(parts.properties && { properties: {} }) },
    at,
  )
  for (const [keyword, rule] of rules) keywords = withRuleType(keywords, rule, at.child(keyword))
  const inner = [parts.items, ...(parts.properties?.values() ?? [])]
  const needsValue =
    rules.some(([, rule]) => rule.needsValue) || inner.some((part) => part?.needsValue && !part.optional)
  return { setting: at.name, keywords, rules, needsValue, ...parts }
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

/** An entry, and every entry under it. */
export function entriesIn(top: Entry): Entry[] {
  return [top, ...[top.items ?? [], ...(top.properties?.values() ?? [])].flat().flatMap(entriesIn)]
}

export const rulesIn = (top: Entry): Rule[] => entriesIn(top).flatMap(({ rules }) => rules.map(([, rule]) => rule))

/** The entry as written, with each setting that a rule resolved in its resolved form. */
export function resolved(written: JsonObject, { rules, items, properties }: Entry): JsonObject {
  const result = { ...written }
  for (const [keyword, rule] of rules) if (rule.resolved) result[keyword] = rule.resolved
  if (items) result.items = resolved(written.items as JsonObject, items)
  if (properties) {
    const fields = written.properties as Record<string, JsonObject>
    result.properties = Object.fromEntries(
      Array.from(properties, ([name, field]) => [name, resolved(fields[name] ?? {}, field)]),
    )
  }
  return result
}
