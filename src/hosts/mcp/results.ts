// Converts a server's result into a form that the door can mask and scan, and converts it back.

import { isUtf8 } from 'node:buffer'
import { isDeepStrictEqual } from 'node:util'
import { isObject, type Json, type JsonObject, MAX_DEPTH } from '../../base/json.ts'
import type { Policy } from '../../policy/index.ts'
import { observes } from '../../policy/mode.ts'
import { compileJsonSchema } from '../../schema/index.ts'

/** The protocol's own field names. They are never masked, even if a file happens to use one of them as a password. */
const PROTOCOL_FIELDS = new Set(
  `content contents structuredContent isError messages resource resources resourceTemplates prompts completion values
  type role text blob data mimeType uri name description annotations`.split(/\s+/),
)
/** The keys that hold what `toDoor` decoded. They are too short to be masked. */
const DECODED = { utf8: '§', utf16le: '§w', latin1: '§l' } as const
type Encoding = keyof typeof DECODED
const ENCODINGS = Object.keys(DECODED) as Encoding[]
/** A UTF-16 file that a server read as UTF-8. A model reads past the zeros, and the detectors would not. */
const SPACED_OUT = /(?:[ -~]\0){8}/
const FREE_FORM = ['structuredContent', '_meta']

/** The encoding of bytes that are text. Each gives the same bytes back. */
function encodingOf(bytes: Buffer): Encoding | undefined {
  if (isUtf8(bytes)) return 'utf8'
  if (bytes[0] === 0xff && bytes[1] === 0xfe && bytes.length % 2 === 0) return 'utf16le'
  return bytes.some((byte) => byte < 0x09) ? undefined : 'latin1'
}

const holdsBytes = (holder: JsonObject, key: string): boolean =>
  key === 'blob' || (key === 'data' && 'mimeType' in holder)

/** The text in some base64, as when a server sends a text file as a blob. Other bytes stay as they came. */
function decode(base64: string): Json {
  const bytes = Buffer.from(base64, 'base64')
  const encoding = bytes.length >= base64.length >> 1 ? encodingOf(bytes) : undefined
  return encoding ? { [DECODED[encoding]]: bytes.toString(encoding) } : base64
}

function encode(field: Json): Json {
  if (!isObject(field)) return field
  const encoding = ENCODINGS.find((one) => typeof field[DECODED[one]] === 'string')
  return encoding ? Buffer.from(field[DECODED[encoding]] as string, encoding).toString('base64') : field
}

/**
 * Encoded text is decoded, so that the door can read it. What is nested too deeply is left for the door to refuse.
 * Zeros that are taken out cannot be put back, so they stay under a policy that only observes.
 */
export function toDoor(value: Json, policy: Policy, depth = 0): Json {
  if (typeof value === 'string')
    return value.includes('\0') && SPACED_OUT.test(value) && !observes(policy) ? value.replaceAll('\0', '') : value
  if (typeof value !== 'object' || value === null || depth > MAX_DEPTH) return value
  if (Array.isArray(value)) return value.map((item) => toDoor(item, policy, depth + 1))
  const fields = Object.entries(value).map(([key, field]) => [
    key,
    typeof field === 'string' && holdsBytes(value, key) ? decode(field) : toDoor(field, policy, depth + 1),
  ])
  return Object.fromEntries(fields)
}

/**
 * Undoes `toDoor`, and puts back the envelope. `real` is the value before it was masked: masking keeps a value's shape
 * and the order of its keys.
 */
export function fromDoor(masked: Json, real: Json | undefined, envelope = true): Json {
  if (Array.isArray(masked)) return masked.map((item, i) => fromDoor(item, (real as Json[])?.[i], envelope))
  if (!isObject(masked) || !isObject(real)) return masked
  const realKeys = Object.keys(real)
  const fields = Object.entries(masked).map(([maskedKey, field], i) => {
    const realKey = Object.hasOwn(real, maskedKey) ? maskedKey : (realKeys[i] as string)
    const key = envelope && PROTOCOL_FIELDS.has(realKey) ? realKey : maskedKey
    if (envelope && key === 'type' && real.type === 'resource') return [key, real.type]
    if (holdsBytes(real, realKey)) return [key, encode(field)]
    return [key, fromDoor(field, real[realKey], envelope && !FREE_FORM.includes(key))]
  })
  return Object.fromEntries(fields)
}

/** A result as a tool of one's own would give it: its data or its text, and a throw for an error. */
export function plainResult({ content = [], structuredContent, isError }: JsonObject): Json {
  const parts = content as JsonObject[]
  const text = parts.flatMap((part) => part.text ?? []).join('\n')
  if (isError) throw new Error(text)
  return structuredContent ?? (parts.every(({ type }) => type === 'text') ? text : parts)
}

const TEXT_RULES = ['format', 'pattern', 'minLength', 'maxLength']

/** Whether an output schema is offered without this keyword. Clients throw on draft-04's flags for a bound. */
const isLeftOut = (key: string, value: unknown): boolean =>
  TEXT_RULES.includes(key) ? typeof value !== 'object' : /^exclusiveM..imum$/.test(key) && typeof value === 'boolean'

/** An output schema that a placeholder fits wherever text may stand. */
const withoutTextRules = (schema: object): JsonObject =>
  JSON.parse(JSON.stringify(schema), (key, value) => (isLeftOut(key, value) ? undefined : value))

/** The output schema to offer, if it is sound: clients refuse the whole list when they cannot compile one. */
export function offeredOutputSchema(schema: object): JsonObject | undefined {
  try {
    const offered = withoutTextRules(schema)
    compileJsonSchema(offered)
    return offered
  } catch {
    return undefined
  }
}

/** Whether masking took a result out of its schema, as when a card number was a JSON number. */
export function maskingBreaks(schema: JsonObject, masked: Json, real: Json): boolean {
  if (isDeepStrictEqual(masked, real)) return false
  try {
    const problemsIn = compileJsonSchema(withoutTextRules(schema), { open: true })
    return problemsIn(masked).length > 0 && problemsIn(real).length === 0
  } catch {
    // A schema that cannot be compiled here was not offered.
    return false
  }
}
