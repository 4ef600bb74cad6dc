// The places in a call where a hostile value can go, and what the policy and the schema say of each.
import { isObject, type Json, type JsonObject } from '../base/json.ts'
import type { DraftArgument, GuessedKind } from '../draft/index.ts'
import type { SettingKey } from '../policy/setting-path.ts'

/** An argument's entry as written, over what the tool's own schema says of it. */
export type Spec = Readonly<JsonObject>

export interface Field {
  /** Such as `files.0.name`. */
  readonly name: string
  readonly path: readonly SettingKey[]
  /** Its place under the tool's `args`. */
  readonly setting: readonly SettingKey[]
  readonly spec: Spec
  /** What its name suggests that it is. */
  readonly guessedKind: GuessedKind
}

const DEEPEST = 6

export const specOf = (value: unknown): Spec => (isObject(value) ? (value as Spec) : {})
export const listOf = (value: Json | undefined): string[] => [value ?? []].flat().map(String)
export const isNumeric = ({ type }: Spec): boolean => ['number', 'integer'].includes(listOf(type)[0] ?? '')

/** The second narrows the first, at every depth. */
export function mergeSpecs(base: Spec, over: Spec): Spec {
  const both: JsonObject = { ...specOf([base.anyOf ?? base.oneOf].flat()[0]), ...base, ...over }
  if (both.items) both.items = mergeSpecs(specOf(base.items), specOf(over.items))
  if (!both.properties) return both
  const [first, second] = [specOf(base.properties), specOf(over.properties)]
  const names = Object.keys({ ...first, ...second })
  both.properties = Object.fromEntries(
    names.map((name) => [name, mergeSpecs(specOf(first[name]), specOf(second[name]))]),
  )
  return both
}

/** A rule or a role on a list holds for its items. */
export function itemOf(spec: Spec): Spec | undefined {
  if (listOf(spec.type)[0] !== 'array') return undefined
  const { type, items, minItems, maxItems, enum: _, ...inherited } = spec
  return { ...inherited, ...specOf(items) }
}

/** Every argument, and every part of one. */
export function fieldsOf(spec: Spec, args: readonly DraftArgument[], parent?: Field): Field[] {
  if (parent && parent.path.length >= DEEPEST) return []
  const child = (key: SettingKey, setting: SettingKey[], inner: Spec, guessedKind: GuessedKind): Field => {
    const path = [...(parent?.path ?? []), key]
    const role: Spec = parent?.spec.is ? { is: parent.spec.is } : {}
    return {
      name: path.join('.'),
      path,
      setting: [...(parent?.setting ?? []), ...setting],
      spec: { ...role, ...inner },
      guessedKind,
    }
  }
  const item = itemOf(spec)
  if (item && parent) {
    const field = child(0, item.properties ? ['items'] : [], item, parent.guessedKind)
    return [field, ...fieldsOf(item, args, field)]
  }
  return Object.entries(specOf(spec.properties)).flatMap(([name, inner]) => {
    const arg = args.find((one) => one.name === name)
    const field = child(name, parent ? ['properties', name] : [name], specOf(inner), arg?.guessedKind ?? 'unclear')
    return [field, ...fieldsOf(field.spec, arg?.fields ?? [], field)]
  })
}

export const valueAt = (args: Json, path: readonly SettingKey[]): Json | undefined =>
  path.reduce<Json | undefined>((value, key) => (value as JsonObject | undefined)?.[key], args)

/** A copy with one value replaced or, with `undefined`, left out. */
export function withValue(args: JsonObject, path: readonly SettingKey[], value: Json | undefined): JsonObject {
  const copy = structuredClone(args)
  const holder = valueAt(copy, path.slice(0, -1)) as JsonObject
  if (value === undefined) delete holder[String(path.at(-1))]
  else holder[String(path.at(-1))] = value
  return copy
}
