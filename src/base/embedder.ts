/**
 * Turns each text into a vector of length 1, so that the dot product of two vectors says how close their meanings are.
 * A text longer than the model's window gets the mean over all of its windows: nothing is cut off.
 */
export type Embedder = (
  texts: readonly string[],
  options?: { readonly signal?: AbortSignal | undefined },
) => Promise<Float32Array[]>
