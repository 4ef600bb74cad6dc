// The data in a tool's result, as the owner's rules read it. One order may arrive as an object, as JSON text or inside
// an MCP result, and a rule must give the same answer for each.
import { isObject, type Json } from '../../base/json.ts'
import { readResult } from './result.ts'

const ENVELOPE = ['content', 'structuredContent', 'isError', '_meta']

const isTextPart = (part: Json): part is { text: string } =>
  isObject(part) &&
  part.type === 'text' &&
  typeof part.text === 'string' &&
  Object.keys(part).every((key) => ['type', 'text', 'annotations', '_meta'].includes(key))

/** A record that has a field named `content` is no envelope. If it passed for one, its text could forge a record. */
const isEnvelope = (result: Json): result is { content?: Json[]; structuredContent?: Json; isError?: Json } =>
  isObject(result) &&
  (Array.isArray(result.content) || 'structuredContent' in result) &&
  Object.keys(result).every((key) => ENVELOPE.includes(key))

/** A rounded id would be another record's. */
const dropUnsafeIntegers = (_key: string, value: unknown): unknown =>
  Number.isInteger(value) && !Number.isSafeInteger(value) ? null : value

function fromText(text: string): Json {
  if (!/^\s*[[{]/.test(text)) return text
  try {
    const read = readResult(JSON.parse(text.trim(), dropUnsafeIntegers))
    return 'result' in read ? read.result : text
  } catch {
    return text
  }
}

/** Some servers send each item of a list as a part of its own. */
function fromParts(parts: Json[]): Json {
  if (parts.length === 0 || !parts.every(isTextPart)) return parts
  const values = parts.map(({ text }) => fromText(text))
  if (values.every((value) => typeof value === 'string')) return values.join('\n')
  return values.length === 1 ? (values[0] as Json) : values
}

export function dataIn(result: Json): Json {
  if (typeof result === 'string') return fromText(result)
  if (Array.isArray(result)) return fromParts(result)
  return isEnvelope(result) ? (result.structuredContent ?? fromParts(result.content ?? [])) : result
}

/** An MCP tool fails by saying so in its result. */
export const reportsError = (result: Json): boolean => isEnvelope(result) && result.isError === true
