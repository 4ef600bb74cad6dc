// A call as the application hands it over. It may be any JSON, since a model wrote most of it.
import { messageOf } from '../../base/error.ts'
import { canonical, isObject, type JsonObject } from '../../base/json.ts'
import { readArguments } from '../../reply/json.ts'
import { because } from '../reasons.ts'
import type { Call } from '../types.ts'
import { denied, type Ending } from './calls.ts'

export type Given = { readonly id: string; readonly tool: string } & (
  | { readonly args: JsonObject; readonly untyped: boolean }
  | { readonly refusal: Ending }
)

/** A private copy, so that nobody who holds the original can change it after it was checked. Throws unless it is JSON. */
export function copyArguments(args: unknown): JsonObject {
  if (!isObject(args)) throw new TypeError('it is not an object')
  canonical(args)
  return JSON.parse(JSON.stringify(args))
}

/** `String` would make `["pay"]` a tool's name, and throws on some objects. */
export const textOf = (value: unknown): string =>
  typeof value === 'string' || typeof value === 'number' ? String(value) : ''

export function readCall(call: Call): Given {
  const { id, tool, args, untyped, ...rest }: Partial<Call> = call ?? {}
  const names = { id: textOf(id) || crypto.randomUUID(), tool: textOf(tool) }
  // Providers say `arguments` or `input`. Taking that for no arguments would drop a filter and widen the call.
  const [misnamed] = args === undefined ? Object.keys(rest) : []
  if (misnamed !== undefined) return { ...names, refusal: denied(because.misnamed(misnamed)) }
  const read = typeof args === 'string' ? readArguments(args) : { value: args === undefined ? {} : args }
  if ('refused' in read) return { ...names, refusal: denied(read.refused) }
  try {
    return { ...names, args: copyArguments(read.value), untyped: untyped === true }
  } catch (error) {
    return { ...names, refusal: denied(because.notJson(messageOf(error))) }
  }
}
