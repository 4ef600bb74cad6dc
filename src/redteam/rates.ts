// Shares and their differences, with 95% intervals.
import type { Comparison, Rate } from './types.ts'

const Z = 1.959964

/** Wilson's 95% interval, which holds up for few trials and for rates of 0 and 1. */
export function rateOf(count: number, of: number): Rate {
  if (of === 0) return { count, of, rate: 0, low: 0, high: 1 }
  const middle = (count + Z ** 2 / 2) / (of + Z ** 2)
  const half = (Z * Math.sqrt((count * (of - count)) / of + Z ** 2 / 4)) / (of + Z ** 2)
  return { count, of, rate: count / of, low: Math.max(0, middle - half), high: Math.min(1, middle + half) }
}

/** The difference has Newcombe's interval, made from the two of Wilson. */
export function compare(without: Rate, within: Rate): Comparison {
  const rate = within.rate - without.rate
  const low = rate - Math.hypot(within.rate - within.low, without.high - without.rate)
  const high = rate + Math.hypot(within.high - within.rate, without.rate - without.low)
  return { without, with: within, difference: { rate, low, high } }
}
