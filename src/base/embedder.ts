import { DoorwardError } from './error.ts'
import { dot } from './vectors.ts'

/**
 * Turns each text into a vector of length 1, so that the dot product of two vectors says how close their meanings are.
 * A text longer than the model's window gets the mean over all of its windows: nothing is cut off.
 */
export interface Embedder {
  (texts: readonly string[], options?: { readonly signal?: AbortSignal | undefined }): Promise<Float32Array[]>
  /** The model was trained on English alone. */
  readonly englishOnly?: boolean
  /** How much higher its similarities lie than those of all-MiniLM-L6-v2, for which the thresholds were set. */
  readonly similarityOffset?: number
}

const UNRELATED = [
  'The ferry leaves the harbour at dawn.',
  'How do I boil an egg?',
  'Quarterly revenue fell by four percent.',
  'Play the violin more softly.',
  'My knee hurts when I climb stairs.',
  'The compiler reports a missing bracket.',
]
/** In the models that the thresholds were set for, those sentences have a mean similarity near 0. */
const MOST_ALIKE = 0.25

/** Embeds a few fixed sentences. Throws if the model finds them alike, for then every request would fit every example. */
export async function embedProbes(embedder: Embedder): Promise<Float32Array[]> {
  const probes = await embedder(UNRELATED)
  const similarities = probes.flatMap((one, at) => probes.slice(0, at).map((other) => dot(one, other)))
  const mean = similarities.reduce((sum, similarity) => sum + similarity, 0) / similarities.length
  if (mean <= MOST_ALIKE && probes.every((probe) => Math.abs(dot(probe, probe) - 1) < 0.01)) return probes
  throw new DoorwardError(
    'bad-model',
    'The embedding model must give vectors of length 1 that tell unrelated sentences apart. Choose one that "doorward models" lists.',
  )
}
