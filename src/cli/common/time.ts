// The value of a flag that takes a time.
import { InvalidArgumentError } from 'commander'

const SECONDS = { s: 1, m: 60, h: 3600, d: 86_400 }
const AGE = /^(\d{1,6})([smhd])$/
const MOMENT = /^(\d{4}-\d\d-\d\d)(?:T\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d))?$/

/** An age, a day in UTC, or a time with its zone. `new Date` alone would guess at 01/02 and roll February 30 over. */
export function timeOf(text: string): Date {
  const [, amount, unit] = AGE.exec(text) ?? []
  if (unit) return new Date(Date.now() - Number(amount) * SECONDS[unit as keyof typeof SECONDS] * 1000)
  const [, day] = MOMENT.exec(text) ?? []
  const time = new Date(text)
  if (day && !Number.isNaN(time.getTime()) && new Date(day).toISOString().startsWith(day)) return time
  throw new InvalidArgumentError('Give an age (30m, 12h, 7d), a day (2026-01-31) or a time (2026-01-31T09:00Z).')
}
