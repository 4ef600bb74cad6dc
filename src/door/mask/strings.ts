// Walks the strings of a JSON value.
import { isObject, type Json } from '../../base/json.ts'

export type Path = readonly (string | number)[]

/** A copy with each string rewritten, and each key too unless `key` says otherwise. */
export function mapStrings<Value extends Json>(
  value: Value,
  text: (text: string, path: Path) => string,
  key: (key: string, path: Path) => string = text,
  path: Path = [],
): Value {
  if (typeof value === 'string') return text(value, path) as Value
  if (Array.isArray(value)) return value.map((item, i) => mapStrings(item, text, key, [...path, i])) as Value
  if (!isObject(value)) return value
  const fields = Object.entries(value as Record<string, Json>)
  return Object.fromEntries(
    fields.map(([name, field]) => [key(name, path), mapStrings(field, text, key, [...path, name])]),
  ) as Value
}

/** Every string in a value, keys included. */
export function stringsIn(value: Json, found: string[] = []): string[] {
  if (typeof value === 'string') found.push(value)
  else if (Array.isArray(value)) for (const item of value) stringsIn(item, found)
  else if (isObject(value)) for (const field of Object.entries(value)) stringsIn(field, found)
  return found
}
