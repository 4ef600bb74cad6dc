// Turns the placeholders in a call's arguments back into their values, where the policy allows it. A placeholder
// anywhere else denies the call.
import type { ReasonCode } from '../../base/codes.ts'
import { isObject, type JsonObject } from '../../base/json.ts'
import type { Reason } from '../../base/reason.ts'
import type { ArgumentPolicy } from '../../policy/index.ts'
import { childPath, type JsonSchema } from '../../schema/index.ts'
import type { BoundTool } from '../toolbox.ts'
import type { Who } from '../types.ts'
import type { KnownValue } from './known.ts'
import type { Masker } from './masker.ts'
import { isSecret, type PlaceholderMatch, placeholdersIn, replacePlaceholders, typeOf } from './placeholder.ts'
import { mapStrings, type Path, stringsIn } from './strings.ts'

/** A value that the model never saw, and the argument that it went into, such as `cc[0]`. */
export interface Restored {
  readonly arg: string
  readonly placeholder: string
  readonly value: string
}

export const knownValuesOf = (restored: readonly Restored[]): KnownValue[] =>
  restored.map(({ placeholder, value }) => [placeholder, value])

const MOST_REASONS = 20
const RECIPIENT_NAME = /^(?:to|cc|bcc|recipients?)$/i
const MAILBOX = /(?:"[^"]*"|[^,;])+/g
/** A placeholder that the model miscopied or made up, such as `[EMAIL_1]`. */
const LOOK_ALIKE = /\[([A-Z][A-Z\d_]{0,39}?)\\{0,2}_(?=[a-z]{0,15}\d)[a-z\d]{1,16}\\?\]/g

const denial = (code: ReasonCode, arg: string, forModel: string, advice: string, rule?: string): Reason => ({
  code,
  message: `${arg} ${advice}`,
  forModel: `${arg} ${forModel}`,
  arg,
  ...(rule && { rule }),
})

const unknownPlaceholder = (arg: string): Reason =>
  denial(
    'unknown-placeholder',
    arg,
    'holds a placeholder that stands for nothing. Copy it exactly as you were given it, or ask the user for the value again.',
    "holds a placeholder that is not this conversation's, or has expired. The value must be given again.",
  )

const placeholderInKey = (arg: string): Reason =>
  denial(
    'placeholder-not-allowed',
    arg,
    'has a placeholder as a key. Use placeholders only as values.',
    'has a placeholder as a key, where none is ever restored.',
  )

function notAllowed(arg: string, type: string, { setting }: ArgumentPolicy): Reason {
  const secret = isSecret(type)
  return denial(
    'placeholder-not-allowed',
    arg,
    `may not hold this ${type} placeholder, and its text must not replace the real value. ${secret ? 'Change only the parts that hold none' : 'Write it without'}, or tell the user.`,
    `holds a ${type} placeholder. To put the real value there, add \`restore: [${type}]\` to ${setting}${secret ? '' : ', or `is: destination` if it says where the call goes'}.`,
    `${setting}.restore`,
  )
}

/** Whether the schema says `format: email` of the value at `path`, in any of its forms. */
function takesEmail(schema: unknown, path: Path): boolean {
  if (!isObject(schema)) return false
  const forms = [schema.anyOf, schema.oneOf, schema.allOf].flat()
  if (forms.some((form) => takesEmail(form, path))) return true
  const [key, ...rest] = path
  if (key === undefined) return schema.format === 'email' || schema.format === 'idn-email'
  return takesEmail(
    typeof key === 'number' ? schema.items : isObject(schema.properties) && schema.properties[key],
    rest,
  )
}

function isRecipient(policy: ArgumentPolicy, schema: JsonSchema, path: Path): boolean {
  const name = path.findLast((key) => typeof key === 'string') ?? ''
  return policy.recipient || RECIPIENT_NAME.test(name) || takesEmail(schema, path)
}

/**
 * The offsets of the placeholders that are a whole address or a display name in a list of recipients. One that is only
 * part of an address is left out: it would send its value to a domain of the model's choice.
 */
function placeholdersInMailboxes(text: string): Set<number> {
  const fitting = new Set<number>()
  for (const { 0: mailbox, index } of text.matchAll(MAILBOX)) {
    const bracket = mailbox.trimEnd().endsWith('>') ? mailbox.lastIndexOf('<') : -1
    const address = (bracket < 0 ? mailbox : mailbox.trimEnd().slice(bracket + 1, -1)).trim()
    const matches = placeholdersIn(mailbox)
    for (const { placeholder, start, end } of matches) {
      const type = typeOf(placeholder)
      const fits = start < bracket ? type === 'NAME' : type === 'EMAIL' && end - start === address.length
      if (fits) fitting.add(index + start)
    }
  }
  return fitting
}

/** Says of each placeholder in one string whether it may be restored there. */
function mayRestoreIn(tool: BoundTool, path: Path, text: string): (match: PlaceholderMatch) => boolean {
  const policy = tool.entry.argument(path)
  const { restore = [], is } = policy
  const mailboxes = isRecipient(policy, tool.definition.parameters, path) ? placeholdersInMailboxes(text) : undefined
  return ({ placeholder, start, end }) => {
    const type = typeOf(placeholder)
    if (restore !== true && restore.includes(type)) return true
    if (isSecret(type)) return false
    return restore === true || (is === 'destination' && end - start === text.length) || !!mailboxes?.has(start)
  }
}

const pathName = (path: Path): string => path.reduce<string>(childPath, '') || 'The call'

export async function restoreArguments(
  tool: BoundTool,
  given: JsonObject,
  masker: Masker,
  who: Who,
): Promise<{ args: JsonObject; restored: Restored[] } | { reasons: Reason[] }> {
  // If its type is never masked, it is ordinary text, such as `rows[ID_1]` in a source file.
  const looksAlike = (text: string): boolean =>
    text.includes('[') && [...text.matchAll(LOOK_ALIKE)].some(([, type = '']) => masker.masks(type))
  const strings = stringsIn(given)
  // Every spelling of a placeholder has an underscore, and most arguments have none.
  if (!strings.some((text) => text.includes('_'))) return { args: given, restored: [] }
  const matches = strings.flatMap(placeholdersIn)
  if (matches.length === 0 && !strings.some(looksAlike)) return { args: given, restored: [] }
  const vault = masker.vault(who)
  await vault.load(matches.map(({ placeholder }) => placeholder))

  const restored: Restored[] = []
  const reasons = new Map<string, Reason>()
  const refuse = (reason: Reason): string => {
    if (reasons.size < MOST_REASONS) reasons.set(reason.message, reason)
    return ''
  }
  const restoreText = (text: string, path: Path): string => {
    let allows: ReturnType<typeof mayRestoreIn> | undefined
    const invented = (between: string): string =>
      looksAlike(between) ? refuse(unknownPlaceholder(pathName(path))) : between
    return replacePlaceholders(
      text,
      (match) => {
        const { placeholder } = match
        const [arg, value] = [pathName(path), vault.get(placeholder)]
        if (value === undefined) return refuse(unknownPlaceholder(arg))
        allows ??= mayRestoreIn(tool, path, text)
        if (!allows(match)) return refuse(notAllowed(arg, typeOf(placeholder), tool.entry.argument(path)))
        restored.push({ arg, placeholder, value })
        return value
      },
      invented,
    )
  }
  const checkKey = (key: string, path: Path): string => {
    if (placeholdersIn(key).length > 0 || looksAlike(key)) refuse(placeholderInKey(pathName(path)))
    return key
  }
  const args = mapStrings(given, restoreText, checkKey)
  return reasons.size > 0 ? { reasons: [...reasons.values()] } : { args, restored }
}
