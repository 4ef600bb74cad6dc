// What the log keeps of an event. Values of every type are masked for good, and long ones are clipped.
import { isObject, type Json } from '../../base/json.ts'
import type { Policy, ToolPolicy } from '../../policy/index.ts'
import type { DoorEvent } from '../../store/record.ts'
import type { Mask } from '../../store/transaction.ts'
import type { Parts, ValueRedactor } from '../parts.ts'
import { type KnownValue, knownMask } from './known.ts'
import { replacePlaceholders, typeOf } from './placeholder.ts'
import { mapStrings, type Path } from './strings.ts'

const MOST_VALUES = 50
const DEEPEST = 4
const LONGEST_VALUE = 200
const LONGEST_SENTENCE = 1000
/** Only this much of a text is given to the redactor. */
const LONGEST_READ = 2048
/** What stands this near to the end of what was read may be half of a value, so it is never kept. */
const NEAR_CUT = 256
const MORE = '…'
/** Marks where a text was cut before it was masked. */
const CUT = '\n\0'
const MOST_CLEAN_TEXTS = 500
/** The ids that the door makes itself: a call's name, and a UUID. */
const OWN_ID = /^(?:[\da-f]{24}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$/

/** A placeholder that cannot be restored, such as `[EMAIL]`. */
export const typeOnly = (type: string): string => `[${type}]`

const clipForRedactor = (text: string): string =>
  text.length > LONGEST_READ ? text.slice(0, LONGEST_READ) + CUT : text

/**
 * The first values of a call's arguments, with the dictated ones masked. Those are passwords, PINs and the like,
 * which the policy knows for what they are and a redactor cannot.
 */
function sampleArguments(
  args: Json,
  tool: ToolPolicy | undefined,
  name: (type: string, value: string) => string,
): Json {
  let room = MOST_VALUES
  const dictates = tool?.declares.includes('dictated')
  const take = (value: Json, path: Path): Json => {
    room--
    if (typeof value === 'boolean' || value === null) return value
    if (dictates && !Array.isArray(value) && tool?.argument(path).is === 'dictated')
      return name('DICTATED', typeof value === 'object' ? '' : String(value))
    if (typeof value !== 'object') return typeof value === 'string' ? clipForRedactor(value) : value
    if (path.length >= DEEPEST) return MORE
    const fields: [string, Json][] = []
    for (const key in value) {
      if (room <= 0) {
        fields.push([MORE, MORE])
        break
      }
      const field = (value as Record<string, Json>)[key] ?? null
      fields.push([clipForRedactor(key), take(field, [...path, Array.isArray(value) ? Number(key) : key])])
    }
    return isObject(value) ? Object.fromEntries(fields) : fields.map(([, item]) => item)
  }
  return take(args, [])
}

/** A namer that also lists each value that it is asked about. */
function recordingNamer(found: KnownValue[]): (type: string, value: string) => string {
  return (type, value) => {
    found.push([typeOnly(type), value])
    return typeOnly(type)
  }
}

/** A call's arguments as the log may show them, and the values that were masked in them, which a reason may repeat. */
export interface LoggedArguments {
  readonly args?: Json
  readonly found: readonly KnownValue[]
}

/** For a redactor that must be awaited, and so cannot run inside the transaction that writes the record. */
export async function maskAheadOfLog(
  redact: ValueRedactor,
  args: Json,
  tool: ToolPolicy | undefined,
): Promise<LoggedArguments> {
  const found: KnownValue[] = []
  const name = recordingNamer(found)
  return { args: await redact(sampleArguments(args, tool, name), name), found }
}

/** Takes the tags off placeholders, and keeps at most `longest` characters. */
function clip(masked: string, longest: number): string {
  const text = replacePlaceholders(masked, ({ placeholder }) => typeOnly(typeOf(placeholder)))
  const kept = Math.min(longest, text.endsWith(CUT) ? Math.max(text.length - NEAR_CUT, 0) : text.length)
  return kept < text.length ? text.slice(0, kept) + MORE : text
}

/**
 * Masks every field that a model, a tool or a person may have written. `user`, `conversation` and `by` stay as the
 * application gave them, because the log is searched by them.
 */
export function logMask(redact: Parts['redactForLog'], policy?: Policy): Mask {
  /** Texts that hold nothing to mask. Most sentences are the door's own, and come again and again. */
  const clean = new Set<string>()
  const toolNames = new Set(policy?.toolNames)
  const maskText = (text: string, longest: number): string => {
    if (clean.has(text) || toolNames.has(text)) return clip(text, longest)
    const masked = String(redact(clipForRedactor(text), typeOnly))
    if (clean.size >= MOST_CLEAN_TEXTS) clean.clear()
    if (masked === text) clean.add(text)
    return clip(masked, longest)
  }
  const maskId = (id: string): string => (OWN_ID.test(id) ? id : maskText(id, LONGEST_VALUE))

  return (event): DoorEvent => {
    const { id, call, tool, args, reasons } = event
    const entry = tool === undefined ? undefined : policy?.tool(tool)
    const found: KnownValue[] = []
    const name = recordingNamer(found)
    const redacted = args && redact(sampleArguments(args, entry, name), name)
    // A reason or another argument may repeat a value without the label that gave it away.
    const maskFound = knownMask(found)
    return {
      ...event,
      ...(event.policy && policy?.mode === 'observe' && { mode: policy.mode }),
      ...(id && { id: maskId(id) }),
      ...(call && { call: maskId(call) }),
      ...(tool && { tool: maskText(tool, LONGEST_VALUE) }),
      ...(redacted && { args: mapStrings(redacted, (text) => clip(maskFound(text), LONGEST_VALUE)) }),
      ...(reasons && {
        reasons: reasons.map(({ code, message, arg, rule }) => ({
          code,
          // This sentence holds only a name from the policy. Reading it would unpack the list of people's names.
          message: code === 'safe' && entry ? message : maskText(maskFound(message), LONGEST_SENTENCE),
          ...(arg && { arg: maskText(maskFound(arg), LONGEST_SENTENCE) }),
          ...(rule && { rule: maskText(rule, LONGEST_SENTENCE) }),
        })),
      }),
    }
  }
}
