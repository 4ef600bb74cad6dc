// Compares a destination with the addresses that the application has on file, for the person who is asked about it.
// This only informs them: no decision depends on it.
import { isObject, type Json } from '../../base/json.ts'
import { nearest } from '../../base/suggest.ts'
import { quoted } from '../../base/visible.ts'
import { normalForm } from './identifiers.ts'

/** The user, and the records that the owner's rules read for this call. */
export interface OnFile {
  readonly user: string | undefined
  readonly attributes: Json | undefined
  readonly records: readonly { readonly kind: string; readonly id: string; readonly record: Json }[]
}

export interface FiledValue {
  readonly value: string
  /** Such as `the email of order "7"`. */
  readonly place: string
}

/** Shorter values resemble each other by chance, and longer ones are prose. */
const [SHORTEST, LONGEST] = [8, 100]
const MOST_VALUES = 100

const fieldsOf = (record: Json | undefined, placeOf: (field: string) => string): FiledValue[] =>
  Object.entries(isObject(record) ? record : {}).flatMap(([field, value]) =>
    typeof value === 'string' && value.length <= LONGEST ? { value, place: placeOf(field) } : [],
  )

/**
 * The filed value that a destination could be mistaken for or, failing that, the one that it is.
 * A resemblance comes first because a forger may have written a record's field. The user's own fields are the application's.
 */
export function findOnFile(destination: string, { user, attributes, records }: OnFile): FiledValue | undefined {
  const isSame = ({ value }: FiledValue): boolean => normalForm(value) === destination
  const own = fieldsOf({ id: user ?? null, ...(isObject(attributes) && attributes) }, (field) => `your own ${field}`)
  const filed = [
    ...own,
    ...records.flatMap(({ kind, id, record }) => fieldsOf(record, (field) => `the ${field} of ${kind} ${quoted(id)}`)),
  ].slice(0, MOST_VALUES)
  const others = destination.length < SHORTEST ? [] : filed.filter((one) => !isSame(one)).map(({ value }) => value)
  const near = nearest(destination, others)
  return own.find(isSame) ?? filed.find(({ value }) => value === near) ?? filed.find(isSame)
}
