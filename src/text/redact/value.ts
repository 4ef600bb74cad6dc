import { DoorwardError } from '../../base/error.ts'
import { type Json, type JsonObject, MAX_DEPTH } from '../../base/json.ts'

/** Gives what takes a string's place. `key` is the nearest one above it, or empty. */
export type Rewrite = (text: string, key: string) => string

/** Signed or encrypted by a provider, which refuses the conversation if one character changes. */
const OPAQUE_KEY = /^(?:signature|thought_?signature|encrypted_(?:content|index)|tool_(?:call|use)_id|call_id)$/i
const MEDIA_KEY = /^(?:data|blob|bytes|base64|b64_json|file_data|image|audio)$/i
const MEDIA_MARKS = ['mimeType', 'mime_type', 'media_type', 'mediaType', 'format']
const ENCODED = /^[\w+/=-]+$/

export function isOpaque(holder: JsonObject, key: string, value: Json): boolean {
  if (typeof value !== 'string' || !(OPAQUE_KEY.test(key) || MEDIA_KEY.test(key))) return false
  if (!ENCODED.test(value) || !/[a-z]/i.test(value)) return false
  if (OPAQUE_KEY.test(key)) return true
  return value.length > 1024 || holder.type === 'redacted_thinking' || MEDIA_MARKS.some((mark) => mark in holder)
}

/** A copy of the same shape with every key, string and number rewritten. A number stays one unless it changes. */
export function rewriteValue(value: Json, rewrite: Rewrite, key = '', depth = 0): Json {
  if (typeof value === 'string') return rewrite(value, key)
  if (typeof value === 'number') {
    const text = rewrite(`${value}`, key)
    return text === `${value}` ? value : text
  }
  if (typeof value !== 'object' || value === null) return value
  if (depth >= MAX_DEPTH)
    throw new DoorwardError('too-deep', `A value to redact is nested more than ${MAX_DEPTH} levels deep. Flatten it.`)
  if (Array.isArray(value)) return value.map((item) => rewriteValue(item, rewrite, key, depth + 1))
  const fields = new Map<string, Json>()
  let clashes = 1
  for (const [name, field] of Object.entries(value)) {
    let renamed = rewrite(name, '')
    // Two keys may get one placeholder, and neither field may be lost.
    while (renamed !== name && (fields.has(renamed) || Object.hasOwn(value, renamed))) renamed += ` (${++clashes})`
    const cue = name === 'value' || name === 'number' ? key : name
    fields.set(renamed, isOpaque(value, name, field) ? field : rewriteValue(field, rewrite, cue, depth + 1))
  }
  return Object.fromEntries(fields)
}
