// Checks on what the application passes in. TypeScript misses spread objects, and JavaScript callers have no types.
import { DoorwardError } from './error.ts'
import { suggest } from './suggest.ts'
import { quoted } from './visible.ts'

/** An ignored setting is a rule that silently does not apply, so a name that is not known is an error. */
export function requireKnown<T extends object>(given: T, known: readonly (keyof T & string)[], what: string): void {
  const stray = Object.keys(given ?? {}).find((key) => !known.some((name) => name === key))
  if (stray !== undefined)
    throw new DoorwardError('unknown-setting', `${what} has no setting ${quoted(stray)}. ${suggest(stray, known)}`)
}

export function requireName(value: unknown, what: string): string {
  if (typeof value === 'string' && value.trim() && value.length <= 1000) return value
  throw new DoorwardError('bad-name', `${what} must be a string of 1 to 1,000 characters.`)
}

export function requireDate(value: unknown, what: string): void {
  if (!(value instanceof Date) || Number.isNaN(value.getTime()))
    throw new DoorwardError('bad-date', `${what} must be a valid Date, such as new Date('2027-01-31').`)
}
