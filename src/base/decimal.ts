// Arithmetic that treats numbers as the decimals that they are written as, so that 0.1 + 0.2 is 0.3.

/** A double holds any decimal of this many digits. Further digits are noise from binary fractions. */
const EXACT_DIGITS = 15

/** The nearest short decimal: 0.30000000000000004 becomes 0.3. Whole numbers stay as they are. */
export function withoutNoise(value: number): number {
  // Nine digits before the point and six after it are within the exact ones, and this test of them is quick.
  const isShort = Math.abs(value) < 1e9 && Math.round(value * 1e6) / 1e6 === value
  return isShort || Number.isInteger(value) ? value : Number(value.toPrecision(EXACT_DIGITS))
}

function decimalPlaces(value: number): number {
  if (Number.isInteger(value)) return 0
  const [digits = '', exponent] = value.toExponential().split('e')
  return digits.replace(/\D/g, '').length - 1 - Number(exponent)
}

/** Rounds to the places that `a` and `b` have. Counting digits would not do: 1000000.1 - 1000000 has lost them. */
function toPlacesOf(result: number, a: number, b: number): number {
  const places = Math.max(decimalPlaces(a), decimalPlaces(b))
  return places === 0 || places > EXACT_DIGITS ? result : Number(result.toFixed(places))
}

export const add = (a: number, b: number): number => toPlacesOf(a + b, a, b)

export function remainder(a: number, b: number): number {
  const rest = toPlacesOf(a % b, a, b)
  return Math.abs(rest) === Math.abs(b) ? 0 : rest
}

/** Halves round away from zero, as on an invoice: 1.005 becomes 1.01. */
export function round(value: number, places: number): number {
  const scale = 10 ** places
  return withoutNoise((Math.sign(value) * Math.round(withoutNoise(Math.abs(value) * scale))) / scale)
}
