// Reads what `args` says of each argument: JSON Schema keywords, constraints, and what the argument is.
import { isObject, type Json, type JsonObject } from '../base/json.ts'
import { JSON_SCHEMA_KEYWORDS } from '../schema/index.ts'
import type { Constraint, ConstraintKeywords } from './constraints/constraint.ts'
import { readKeyword, typesOf, withType } from './keywords.ts'
import { about, choice, either, flag, named, oneOrMore, plain, type Setting, text } from './setting.ts'
import type { SettingPath } from './setting-path.ts'
import type { ArgumentPolicy } from './types.ts'

/** A constraint with its keyword, and where it stands in the policy. */
export type PlacedConstraint = Constraint & { readonly keyword: string; readonly setting: string }

/** What the policy says of one value: all the arguments together, one of them, or a part of one. */
export interface ArgumentSpec extends Pick<ArgumentPolicy, 'is' | 'restore'> {
  /** Where it stands in the policy. */
  readonly setting: string
  /** Its JSON Schema keywords. `items` and `properties` are kept apart, because they may hold constraints. */
  readonly keywords: JsonObject
  /** In the order that they run. */
  readonly constraints: readonly PlacedConstraint[]
  /** It has a constraint, or one of its parts has. */
  readonly hasConstraints: boolean
  readonly optional?: boolean
  /** What an object is, such as `file`. */
  readonly kind?: string
  /** Leaving it out would get round a constraint or a budget, so a tool's own schema cannot make it optional. */
  readonly needsValue?: boolean
  readonly items?: ArgumentSpec
  readonly properties?: ReadonlyMap<string, ArgumentSpec>
}

const SPEC_SCHEMA = { $ref: '#/definitions/argument' }

/** A mapping of argument names to what the policy says of each. */
export const argumentSpecs = (known: ConstraintKeywords): Setting<Map<string, ArgumentSpec>> =>
  named({ schema: SPEC_SCHEMA, read: (written, at) => readSpec(written, known, at) })

const onlyTrue = plain<true>(
  { const: true },
  'true or a list of types. To turn it off, leave it out',
  (value) => value === true,
)

/** The keywords that are neither constraints nor JSON Schema. */
const ANNOTATIONS = {
  optional: about('The argument may be left out.', flag),
  is: about(
    'What the argument is, for the flow rules. After untrusted text was read, an argument that does not say asks.',
    choice('destination', 'object', 'amount', 'recurrence', 'text', 'dictated'),
  ),
  kind: about('What an object is, such as file. The default comes from its name: file_id is a file.', text),
  restore: about(
    'The masked values that may be put back here: a list of types, or true for all but secrets.',
    either((value) => typeof value === 'boolean', onlyTrue, oneOrMore(text)),
  ),
}

export const isKeyword = (name: string, known: ConstraintKeywords): boolean =>
  name in known || name in ANNOTATIONS || JSON_SCHEMA_KEYWORDS.includes(name)

/** A spec's JSON Schema, for editors. */
export function argumentSpecSchema(known: ConstraintKeywords): JsonObject {
  const ours = Object.entries({ ...known, ...ANNOTATIONS })
  return {
    type: 'object',
    properties: {
      ...Object.fromEntries(JSON_SCHEMA_KEYWORDS.toSorted().map((keyword) => [keyword, {}])),
      ...Object.fromEntries(ours.map(([keyword, { schema }]) => [keyword, schema])),
      items: { anyOf: [SPEC_SCHEMA, { type: ['array', 'boolean'] }] },
      properties: argumentSpecs(known).schema,
    },
    additionalProperties: false,
  }
}

function readSpec(written: unknown, known: ConstraintKeywords, at: SettingPath): ArgumentSpec {
  if (!isObject(written))
    return at.fail('must be a mapping of keywords, such as { type: string }, or {} for any value.')
  const parts: { -readonly [Key in keyof ArgumentSpec]?: ArgumentSpec[Key] } = {}
  const constraints: PlacedConstraint[] = []
  const schema: JsonObject = {}
  const ownKeywords = [...Object.keys(known), ...Object.keys(ANNOTATIONS)]
  at.each(Object.entries(written as JsonObject), ([key, value]) => {
    const place = at.child(key)
    const constraint = Object.hasOwn(known, key) && known[key]
    const annotation = Object.hasOwn(ANNOTATIONS, key) && ANNOTATIONS[key as keyof typeof ANNOTATIONS]
    if (constraint) constraints.push({ ...constraint.read(value, place), keyword: key, setting: place.name })
    else if (annotation) Object.assign(parts, { [key]: annotation.read(value, place) })
    else if (key === 'properties') parts.properties = argumentSpecs(known).read(value, place)
    else if (key === 'items' && isObject(value)) parts.items = readSpec(value, known, place)
    else schema[key] = readKeyword(key, value, ownKeywords, place)
  })
  if (parts.kind && parts.is !== 'object') at.child('kind').fail('applies only beside is: object.')
  constraints.sort((a, b) => ownKeywords.indexOf(a.keyword) - ownKeywords.indexOf(b.keyword))
  // These stand in for the real ones, which `toSchema` adds, so that they imply their type.
  if (parts.items) schema.items = {}
  if (parts.properties) schema.properties = {}
  let keywords = withType(schema, at)
  for (const constraint of constraints)
    keywords = withConstraintType(keywords, constraint, at.child(constraint.keyword))
  const inner = partsOf(parts)
  const hasConstraints = constraints.length > 0 || inner.some((part) => part.hasConstraints)
  const needsValue =
    constraints.some((constraint) => constraint.needsValue) || inner.some((part) => part.needsValue && !part.optional)
  return { setting: at.name, keywords, constraints, hasConstraints, needsValue, ...parts }
}

/** A constraint takes one value of its types, or a list of them. */
function withConstraintType(keywords: JsonObject, { types }: Constraint, at: SettingPath): JsonObject {
  const declared = typesOf(keywords)
  if (declared.length > 0 && !declared.some((type) => type === 'array' || types.includes(type)))
    at.fail(`judges ${types.join(' or ')} values, so nothing of this argument's type can pass.`)
  if (declared.length > 0 && !declared.includes('array')) return keywords
  return { type: [...types, 'array'], items: { type: types.length > 1 ? [...types] : String(types) }, ...keywords }
}

/** The spec as plain JSON Schema. If the tool has its own schema, it leaves to that schema what is required. */
export function toSchema({ keywords, items, properties }: ArgumentSpec, ownSchema: boolean): JsonObject {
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

const partsOf = ({ items, properties }: Partial<ArgumentSpec>): ArgumentSpec[] => [
  ...(items ? [items] : []),
  ...(properties?.values() ?? []),
]

/** A spec, and every spec under it. */
export function specsIn(top: ArgumentSpec): ArgumentSpec[] {
  const all = [top]
  for (const one of all) for (const part of partsOf(one)) all.push(part)
  return all
}

export const hasConstraint = ({ constraints }: ArgumentSpec, keyword: string): boolean =>
  constraints.some((constraint) => constraint.keyword === keyword)

/** What the policy says of the value at a path. A nested value inherits `is` and `restore` unless it sets its own. */
export function argumentAt(args: ArgumentSpec, path: readonly (string | number)[]): ArgumentPolicy {
  let found: ArgumentPolicy = { setting: `${args.setting}.${path[0]}`, recipient: false }
  let reached: ArgumentSpec | undefined = args
  for (const key of path) {
    reached = typeof key === 'number' ? reached.items : reached.properties?.get(key)
    if (!reached) break
    found = {
      setting: reached.setting,
      is: reached.is ?? found.is,
      restore: reached.restore ?? found.restore,
      recipient: found.recipient || hasConstraint(reached, 'recipient'),
    }
  }
  return found
}

/** The spec as it goes into the tool's hash: as written, but with roots as absolute paths. */
export function withResolvedRoots(written: JsonObject, { constraints, items, properties }: ArgumentSpec): JsonObject {
  const result = { ...written }
  for (const constraint of constraints) if (constraint.resolved) result[constraint.keyword] = constraint.resolved
  if (items) result.items = withResolvedRoots(written.items as JsonObject, items)
  if (properties) {
    const fields = written.properties as Record<string, JsonObject>
    result.properties = Object.fromEntries(
      Array.from(properties, ([name, field]) => [name, withResolvedRoots(fields[name] ?? {}, field)]),
    )
  }
  return result
}
