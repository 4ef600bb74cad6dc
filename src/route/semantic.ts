// Learns intents from the meaning of example sentences as well as from their words.
// biome-ignore-all lint/style/noNonNullAssertion: every index is in range by construction
import { type Embedder, embedProbes } from '../base/embedder.ts'
import { DoorwardError } from '../base/error.ts'
import { lazy, memoized } from '../base/lazy.ts'
import { requireKnown } from '../base/misuse.ts'
import { dot } from '../base/vectors.ts'
import { isEnglish } from '../lang/language.ts'
import { answerer, type Classification, requireText } from './classifier/answer.ts'
import { type Learned, readCache, writeCache } from './classifier/cache.ts'
import { calibrate, confidenceOf } from './classifier/calibrate.ts'
import { type Example, LONGEST_TEXT, type TrainingSet, trainingSetOf } from './classifier/examples.ts'
import { type LearnOptions, learn } from './classifier/index.ts'
import { IntentModel } from './classifier/model.ts'
import { pack, unpack } from './classifier/packing.ts'
import { EMBEDDINGS_PRIOR } from './classifier/priors.ts'
import { IntentWords } from './doubts.ts'

export interface SemanticOptions extends LearnOptions {
  /** A file that keeps what was learned, the examples' embeddings included. */
  readonly cache?: string | undefined
}

/** What `learnWithEmbedder` gives. */
export interface SemanticClassifier {
  /** The least confidence at which it answers. */
  readonly threshold: number
  classify(text: string): Promise<Classification>
}

/** The router's kind. It compares a text's words with its slots blanked, and embeds the `sentence` as it was said. */
export interface SlottedClassifier extends SemanticClassifier {
  classify(text: string, sentence?: string): Promise<Classification>
}

interface LearnedWithEmbeddings extends Learned {
  /** What the model gave for a fixed sentence. It identifies the model, whatever its name or folder. */
  readonly probe: string
  readonly embeddings: readonly string[]
}

/** Two runs of one model differ by rounding alone. */
const SAME_MODEL = 0.9999
/** A request that its words put in doubt is left with at most this share of the threshold. */
const DOUBTED = 0.6

/** The embeddings are packed even with no cache, so that a model from the cache gives the very same answers. */
async function learnOrRecall(
  plain: TrainingSet,
  embedder: Embedder,
  cache: string | undefined,
): Promise<Pick<Learned, 'calibration'> & { model: IntentModel }> {
  const probe = pack((await embedProbes(embedder))[0]!)
  const sentences = plain.rows.map(({ sentence }) => sentence)
  const stored = cache === undefined ? undefined : readCache<LearnedWithEmbeddings>(cache, plain, sentences)
  const cached = stored && dot(unpack(stored.probe), unpack(probe)) > SAME_MODEL ? stored : undefined
  const embeddings = cached?.embeddings ?? (await embedder(sentences)).map(pack)
  const trainingSet = { ...plain, rows: plain.rows.map((row, at) => ({ ...row, embedding: unpack(embeddings[at]!) })) }
  const calibration = cached?.calibration ?? calibrate(trainingSet, EMBEDDINGS_PRIOR)
  const model = new IntentModel(trainingSet, cached?.pulls)
  const learned: LearnedWithEmbeddings = { calibration, pulls: model.pulls, probe, embeddings }
  if (cache !== undefined && !cached) writeCache(cache, plain, learned, sentences)
  return { calibration, model }
}

export async function learnSlotted(
  examples: readonly (Example & { readonly sentence?: string })[],
  embedder: Embedder,
  options: SemanticOptions,
): Promise<SlottedClassifier> {
  requireKnown(options, ['threshold', 'cache'], 'learnWithEmbedder()')
  if (typeof embedder !== 'function')
    throw new DoorwardError('bad-model', 'The embedder must be a function, such as the one that localEmbedder gives.')
  const trainingSet = trainingSetOf(examples)
  const { calibration, model } = await learnOrRecall(trainingSet, embedder, options.cache)
  const { threshold, answer } = answerer(trainingSet, options.threshold ?? calibration.threshold)
  const wordsOf = memoized(
    (name) =>
      new IntentWords(examples.flatMap(({ text, sentence = text, intent }) => (intent === name ? sentence : []))),
  )
  const byWords = lazy(() => learn(examples, options.threshold === undefined ? {} : { threshold }))

  async function classify(text: string, sentence = text): Promise<Classification> {
    requireText(text)
    const said = sentence.slice(0, LONGEST_TEXT)
    const doubted = (intent: string, confidence: number): number =>
      wordsOf(intent).doubtAbout(said) ? Math.min(confidence, DOUBTED * threshold) : confidence
    // To a model that reads only English, all other sentences look alike.
    if (embedder.englishOnly && !isEnglish(said)) {
      const found = byWords().classify(text)
      const confidence = found.confidence === 1 ? 1 : doubted(found.best, found.confidence)
      return confidence === found.confidence ? found : { ...found, intent: null, confidence, suggestions: [found.best] }
    }
    const [embedding] = await embedder([said])
    return answer(text, (words) => {
      const { ranked, evidence } = model.guess(words, embedding)
      const confidence = confidenceOf(calibration, EMBEDDINGS_PRIOR, evidence)
      return { ranked, confidence: doubted(trainingSet.intents[ranked[0]!.intent]!, confidence) }
    })
  }

  return { threshold, classify }
}

/** Like `learn`, but it also knows wordings that share no word with the examples. It rejects if the model fails. */
export async function learnWithEmbedder(
  examples: readonly Example[],
  embedder: Embedder,
  options: SemanticOptions = {},
): Promise<SemanticClassifier> {
  const { threshold, classify } = await learnSlotted(examples, embedder, options)
  return { threshold, classify: (text) => classify(text) }
}
