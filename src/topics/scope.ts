// Says whether a sentence is in scope, by how close its embedding is to those of the examples.
// biome-ignore-all lint/style/noNonNullAssertion: every index is in range by construction
import { type Embedder, embedProbes } from '../base/embedder.ts'
import { DoorwardError } from '../base/error.ts'
import { addScaled, dot, nearestSimilarity, normalize } from '../base/vectors.ts'
import { isEnglish } from '../lang/language.ts'
import type { Topic } from '../policy/topic.ts'

export interface Closeness {
  /** Its similarity to what is in scope reaches the threshold. */
  readonly isNear: boolean
  /** It is more like an example under `out` than like any under `in`. */
  readonly isExcluded: boolean
}

export type TopicScope = (embedding: Float32Array) => Closeness

/** More examples leave smaller gaps between them, and give an unrelated request more chances to lie near one. */
const usualThreshold = (examples: number): number => 0.07 + 0.0455 * Math.log(Math.max(5, examples))
/** Below this similarity, an example under `out` is not about the same thing. */
const RELATED = 0.35
/** From this similarity up, a sentence says what an example says. */
const PARAPHRASE = 0.75
const MOST_BLENDED = 7
const EXAMPLES_PER_BLENDED = 50

/**
 * Averages each example with those nearest to it. What they share remains, which is their subject, and what one of them
 * happens to mention, such as a city or a film, fades. A few examples are each about something else, and stay as they are.
 */
async function blend(examples: readonly Float32Array[]): Promise<readonly Float32Array[]> {
  const count = Math.min(MOST_BLENDED, Math.ceil(examples.length / EXAMPLES_PER_BLENDED))
  if (count === 1) return examples
  const blended: Float32Array[] = []
  for (const example of examples) {
    const similarities = Float32Array.from(examples, (other) => dot(example, other))
    const least = similarities.toSorted().at(-count)!
    const sum = new Float32Array(example.length)
    for (const [at, other] of examples.entries()) if (similarities[at]! >= least) addScaled(sum, other, 1)
    // Thousands of examples take seconds, during which a server must go on answering.
    if (blended.push(normalize(sum)) % 20 === 0) await new Promise((resolve) => setTimeout(resolve))
  }
  return blended
}

export async function learnScope(topic: Topic, embedder: Embedder): Promise<TopicScope> {
  if (embedder.englishOnly && 2 * topic.in.filter(isEnglish).length < topic.in.length)
    throw new DoorwardError(
      'bad-model',
      "The topic's examples are not in English, and its model reads nothing else. Set models.topics to paraphrase-multilingual-MiniLM-L12-v2.",
    )
  await embedProbes(embedder)
  const inside = await embedder([...new Set(topic.in)])
  const outside = await embedder(topic.out ?? [])
  const subjects = await blend(inside)
  const offset = embedder.similarityOffset ?? 0
  const { threshold = usualThreshold(inside.length) + offset } = topic
  return (embedding) => {
    const nearest = nearestSimilarity(embedding, inside)
    const similarity = subjects === inside || nearest >= PARAPHRASE ? nearest : nearestSimilarity(embedding, subjects)
    const isExcluded = nearestSimilarity(embedding, outside) > Math.max(nearest, similarity, RELATED + offset)
    return { isNear: similarity >= threshold, isExcluded }
  }
}
