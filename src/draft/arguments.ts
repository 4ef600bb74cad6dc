// What each argument of a tool appears to be.
import { isObject } from '../base/json.ts'
import { draftPacks } from '../lang/generated/draft.ts'
import { TYPE_NAMES } from '../schema/index.ts'
import { inList, wordsOf } from './words.ts'

export type GuessedKind =
  | 'program'
  | 'url'
  | 'email'
  | 'destination'
  | 'path'
  | 'amount'
  | 'recurrence'
  | 'dictated'
  | 'object'
  | 'text'
  | 'unclear'

export interface DraftArgument {
  readonly name: string
  readonly guessedKind: GuessedKind
  readonly optional: boolean
  /** Its format or description says that it is a network address. */
  readonly isDescribedAddress: boolean
  readonly types: readonly string[]
  /** What it holds, at any depth. A schema that leaves its fields open may hold a `program`. */
  readonly holds: ReadonlySet<GuessedKind>
  /** For a list of objects, or an object. */
  readonly fields: readonly DraftArgument[]
}

type Schema = Record<string, unknown>

const DEEPEST = 5
const MOST_FIELDS = 2000

const isProgram = inList('programs')
const namesCode = inList('plainCodes')
const isUrl = inList('urls')
const isAddress = inList('addresses')
const isEmail = inList('emails')
const isParty = inList('parties')
const isPath = inList('paths')
const isAmount = inList('amounts')
const isRecurrence = inList('recurrences')
const isDictated = inList('dictated')
const isWidening = inList('widening')
const isId = inList('ids')
const isText = inList('texts')

const describes = (what: 'describesProgram' | 'describesAddress', description: string): boolean =>
  Object.values(draftPacks).some((pack) => pack[what].test(description))

/** A schema with the forms that it may take: its own, those that it refers to, and its alternatives. */
function formsOf(schema: unknown, root: Schema, seen = new Set<unknown>()): Schema[] {
  if (!isObject(schema) || seen.has(schema)) return []
  seen.add(schema)
  const path = typeof schema.$ref === 'string' ? schema.$ref.split('/').slice(1) : undefined
  const target = path?.reduce<unknown>((at, key) => (isObject(at) ? at[key] : undefined), root)
  const others = [target, schema.anyOf, schema.oneOf, schema.allOf].flat()
  return [schema, ...others.flatMap((other) => formsOf(other, root, seen))]
}

const textUnder = (forms: readonly Schema[], keyword: string): string =>
  forms.map(({ [keyword]: text }) => (typeof text === 'string' ? text.slice(0, 2000) : '')).join(' ')

const isDescribedAsAddress = (forms: readonly Schema[]): boolean =>
  /uri|iri|url|hostname|ipv/.test(textUnder(forms, 'format')) ||
  describes('describesAddress', textUnder(forms, 'description')) ||
  forms.some((form) => /^https?:/.test(String([form.default ?? form.examples ?? form.example].flat()[0])))

function kindOfArgument(name: string, forms: readonly Schema[]): GuessedKind {
  const words = wordsOf(name)
  const last = words.at(-1)
  const kinds = forms.flatMap(({ type }) => type ?? []).filter((type) => type !== 'null' && type !== 'array')
  const only = (...types: string[]): boolean =>
    kinds.length > 0 && kinds.every((type) => types.includes(type as string))
  const formats = textUnder(forms, 'format')
  const about = textUnder(forms, 'description')
  const fixed = forms.some((form) => form.enum || 'const' in form) && forms.every((f) => f.enum || f.type !== 'string')

  if (words.some(isRecurrence)) return 'recurrence'
  if (only('boolean')) return words.some(isDictated) || words.some(isWidening) ? 'dictated' : 'text'
  if (words.some(isAmount) && !isId(last) && !fixed) return 'amount'
  if (!only('number', 'integer')) {
    if (isProgram(last) || (last === 'code' && !words.some(namesCode))) return 'program'
    if (fixed) return words.some(isDictated) || last === 'visibility' ? 'dictated' : 'text'
    if (describes('describesProgram', about)) return 'program'
    if (words.some(isUrl)) return isUrl(last) && last !== 'endpoint' ? 'url' : 'destination'
    if (/email/.test(formats) || isEmail(last) || (words.some(isEmail) && isAddress(last))) return 'email'
    if (words.some(isAddress) || isDescribedAsAddress(forms)) return 'destination'
    if (isPath(last) || (isPath(words.at(-2)) && last === 'name')) return 'path'
  }
  if (isParty(last) || (isParty(words.at(-2)) && (isId(last) || last === 'number' || last === 'name')))
    return 'destination'
  if (only('number', 'integer') ? last === 'pin' : words.some(isDictated)) return 'dictated'
  if (isId(last)) return 'object'
  return isText(last) || /date|time|duration/.test(formats) ? 'text' : 'unclear'
}

const isOpen = (form: Schema): boolean =>
  Boolean(form.additionalProperties || form.patternProperties) ||
  (form.type === 'object' && Object.keys(form.properties ?? {}).length === 0 && form.additionalProperties !== false)

/** The field names of the records that a schema describes: its own, or those in the one list that it wraps. */
export function recordFieldsOf(root: Schema): string[] {
  const { args } = argumentsOf(
    root.type === 'array' ? { ...root, properties: { records: { items: root.items } } } : root,
  )
  const [only, ...others] = args.filter(
    ({ types }) => !types.some((type) => ['number', 'integer', 'boolean'].includes(type)),
  )
  return (only?.fields.length && others.every(({ name }) => /cursor|token|next/i.test(name)) ? only.fields : args).map(
    ({ name }) => name,
  )
}

/** The arguments of a tool. `open` means that it also takes some that the schema does not name. */
export function argumentsOf(root: Schema): { args: DraftArgument[]; open: boolean } {
  let fieldsLeft = MOST_FIELDS
  function fieldsOf(forms: readonly Schema[], depth: number): DraftArgument[] {
    const required = new Set(forms.flatMap((form) => form.required))
    const found = new Map(forms.flatMap(({ properties }) => (isObject(properties) ? Object.entries(properties) : [])))
    return Array.from(found, ([name, schema]) => {
      const own = formsOf(schema, root)
      const items = own.flatMap((form) => [form.items, form.prefixItems].flat()).flatMap((item) => formsOf(item, root))
      const all = [...own, ...items]
      const unread = depth >= DEEPEST || --fieldsLeft < 0
      const fields = unread ? [] : fieldsOf(all, depth + 1)
      const opaque = unread || all.some(isOpen) || items.some((form) => !own.includes(form) && form.items)
      const named = kindOfArgument(name, all)
      const guessedKind = (opaque || fields.length > 0) && named !== 'program' ? 'unclear' : named
      const types = [own[0]?.type ?? []].flat() as string[]
      const plainTypes = types.every((type) => TYPE_NAMES.includes(type)) && !own[0]?.nullable
      const holds = new Set([named, ...fields.flatMap((field) => [...field.holds])])
      if (opaque) holds.add('program')
      return {
        name,
        guessedKind,
        optional: !required.has(name),
        isDescribedAddress: isDescribedAsAddress(all),
        types: plainTypes ? types : [],
        holds,
        fields,
      }
    })
  }
  const forms = formsOf(root, root)
  return { args: fieldsOf(forms, 0), open: forms.some((form) => form.additionalProperties || form.patternProperties) }
}
