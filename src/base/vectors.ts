// Arithmetic on sentence embeddings.
// biome-ignore-all lint/style/noNonNullAssertion: every index is in range by construction

/** For two vectors of unit length, this is their cosine similarity. */
export function dot(a: Float32Array, b: Float32Array | Float64Array): number {
  // Two sums, so that each addition need not wait for the one before.
  let even = 0
  let odd = 0
  let i = 0
  for (; i + 3 < a.length; i += 4) {
    even += a[i]! * b[i]! + a[i + 2]! * b[i + 2]!
    odd += a[i + 1]! * b[i + 1]! + a[i + 3]! * b[i + 3]!
  }
  for (; i < a.length; i++) even += a[i]! * b[i]!
  return even + odd
}

/** The highest similarity of `vector` to any of the others, and at least 0. */
export const nearestSimilarity = (vector: Float32Array, others: readonly Float32Array[]): number =>
  others.reduce((most, other) => Math.max(most, dot(vector, other)), 0)

/** Adds `factor` times `vector` to `sum`. */
export function addScaled(sum: Float32Array, vector: Float32Array, factor: number): void {
  for (let i = 0; i < sum.length; i++) sum[i]! += factor * vector[i]!
}

/** Scales the vector to unit length, in place. */
export function normalize(vector: Float32Array): Float32Array {
  const length = Math.sqrt(dot(vector, vector)) || 1
  for (let i = 0; i < vector.length; i++) vector[i]! /= length
  return vector
}
