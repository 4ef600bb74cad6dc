// Stores an embedding with one byte for each dimension, which changes a similarity by about a thousandth.
import { normalize } from '../../base/vectors.ts'

/** As Base64. */
export function pack(embedding: Float32Array): string {
  const largest = embedding.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1
  const bytes = new Uint8Array(embedding.length)
  embedding.forEach((value, at) => {
    bytes[at] = 128 + Math.round((127 * value) / largest)
  })
  return btoa(Reflect.apply(String.fromCharCode, undefined, bytes))
}

export function unpack(packed: string): Float32Array {
  const bytes = atob(packed)
  return normalize(new Float32Array(bytes.length).map((_, at) => bytes.charCodeAt(at) - 128))
}
