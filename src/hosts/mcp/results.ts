// A result on its way into the door and out again.
import { isUtf8 } from 'node:buffer'
import { isObject, type Json, type JsonObject } from '../../base/json.ts'
import { compileJsonSchema } from '../../schema/index.ts'

/** The protocol's own words. A file that gives one as a password must not get it masked out of the envelope. */
const WORDS = new Set(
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

/** The text that a part carries as base64, as when a server sends a text file as a blob. */
function decoded(holder: JsonObject, key: string): JsonObject | undefined {
  const value = holder[key]
  const encoded = key === 'blob' || (key === 'data' && 'mimeType' in holder)
  if (!encoded || typeof value !== 'string') return undefined
  const bytes = Buffer.from(value, 'base64')
  const encoding = bytes.length >= value.length >> 1 ? encodingOf(bytes) : undefined
  return encoding && { [DECODED[encoding]]: bytes.toString(encoding) }
}

/** Encoded text is decoded, so that the door can read it. */
export function toDoor<Value extends Json>(value: Value): Value {
  if (typeof value === 'string' && value.includes('\0') && SPACED_OUT.test(value))
    return value.replaceAll('\0', '') as Value
  if (Array.isArray(value)) return value.map(toDoor) as Value
  if (!isObject(value)) return value
  const holder = value as JsonObject
  return Object.fromEntries(
    Object.entries(holder).map(([key, field]) => [key, decoded(holder, key) ?? toDoor(field)]),
  ) as Value
}

/** Undoes `toDoor`, and puts back the envelope. Masking keeps a value's shape and the order of its keys. */
export function fromDoor(masked: Json, real: Json | undefined, envelope = true): Json {
  if (Array.isArray(masked)) return masked.map((item, i) => fromDoor(item, (real as Json[])?.[i], envelope))
  if (!isObject(masked) || !isObject(real)) return masked
  const encoding = ENCODINGS.find((one) => typeof masked[DECODED[one]] === 'string')
  if (encoding) return Buffer.from(masked[DECODED[encoding]] as string, encoding).toString('base64')
  const names = Object.keys(real)
  const fields = Object.entries(masked).map(([given, field], i) => {
    const own = Object.hasOwn(real, given) ? given : (names[i] as string)
    const key = envelope && WORDS.has(own) ? own : given
    if (envelope && key === 'type' && real.type === 'resource') return [key, real.type]
    return [key, fromDoor(field, real[own], envelope && !FREE_FORM.includes(key))]
  })
  return Object.fromEntries(fields)
}

/** A result as a tool of one's own would give it: its data or its text, and a throw for an error. */
export function plainly({ content = [], structuredContent, isError }: JsonObject): Json {
  const parts = content as JsonObject[]
  const text = parts.flatMap((part) => part.text ?? []).join('\n')
  if (isError) throw new Error(text)
  return structuredContent ?? (parts.every(({ type }) => type === 'text') ? text : parts)
}

const TEXT_RULES = ['format', 'pattern', 'minLength', 'maxLength']

/** An output schema that a placeholder fits wherever text may stand. */
export function loosened<Schema>(schema: Schema): Schema {
  const isRule = (key: string, value: unknown): boolean => TEXT_RULES.includes(key) && typeof value !== 'object'
  return JSON.parse(JSON.stringify(schema), (key, value) => (isRule(key, value) ? undefined : value))
}

/** Whether masking took a result out of its schema, as when a card number was a JSON number. */
export function breaks(schema: JsonObject, masked: Json, real: Json): boolean {
  try {
    if (JSON.stringify(masked) === JSON.stringify(real)) return false
    const problemsIn = compileJsonSchema(loosened(schema), { open: true })
    return problemsIn(masked).length > 0 && problemsIn(real).length === 0
  } catch {
    return false
  }
}
