// Turns what a tool returned into JSON at once, so that the first caller and a later retry get the same thing.
import { isObject, type Json, MAX_LENGTH } from '../../base/json.ts'
import type { Reason } from '../../base/reason.ts'
import { because } from '../reasons.ts'

/** JSON would silently turn these into `{}`, or throw. */
function keepAsJson(_key: string, value: unknown): unknown {
  if (typeof value === 'bigint') return String(value)
  if (!isObject(value)) return value
  if (value instanceof Map) return Object.fromEntries(value)
  if (value instanceof Set) return [...value]
  const opaque = Object.prototype.toString.call(value) !== '[object Object]'
  if (opaque && Object.keys(value).length === 0)
    throw new TypeError('A Response, an Error or a stream has no JSON form')
  return value
}

export function readResult(returned: unknown): { readonly result: Json } | { readonly dropped: Reason } {
  try {
    const text = JSON.stringify(returned, keepAsJson) ?? 'null'
    if (text.length <= MAX_LENGTH) return { result: JSON.parse(text) }
    return { dropped: because.resultDropped(`it is longer than ${MAX_LENGTH} characters`) }
  } catch {
    const advice = 'Return plain data, such as the text of a response'
    return { dropped: because.resultDropped(`it cannot be written as JSON. ${advice}`) }
  }
}
