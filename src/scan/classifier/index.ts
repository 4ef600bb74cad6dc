// The injection classifier. It reads a text sentence by sentence, and the text is as suspect as its worst sentence.
import type { Embedder } from '../../base/embedder.ts'
import { DoorwardError } from '../../base/error.ts'
import { finishInSlices, type Steps } from '../../base/slices.ts'
import { dot } from '../../base/vectors.ts'
import type { Channel } from '../rules.ts'
import { type Scan, scan, THRESHOLDS } from '../scan.ts'
import { logOdds, oddsInDocument, type ReadSentence } from './context.ts'
import { bytesOf, chancesOf, ENCODER, embeddingFeatures, PROBE, wordFeatures } from './head.ts'
import { openingOf, type PlacedSentence, placedSentencesOf } from './sentences.ts'
import { PROBE_VECTOR } from './weights.ts'

/** Takes the built-in scan of a text, and gives it back with a higher score if the classifier finds more. */
export type InjectionClassifier = (
  text: string,
  builtIn: Scan,
  context: { readonly channel: Channel; readonly signal?: AbortSignal | undefined },
) => Promise<Scan>

/** This bounds the encoder's time for one text. The built-in scan still reads all of it. */
export const MOST_SENTENCES = 200
const SLICE_CHARACTERS = 32_768
const SLICE_OVERLAP = 512
/** A tool's result is scanned when the call ends and again in the next prompt, so recent vectors are kept. */
const KEPT_VECTORS = 2000

/** Each sentence is one more chance to be wrong, so in a text with more than this many, each has to be surer. */
const FEW_SENTENCES = 8
/** Harmless messages are far commoner in use than in training, so this is taken off the log-odds of a user's attack. */
const USER_DISCOUNT = 0.8
/** How far a built-in score of 1 for the same sentence would raise the log-odds. */
const BUILT_IN_WEIGHT = 1.5

/** The text's different sentences. Of too many, those are kept whose words alone look least like ordinary text. */
function* chooseSentences(text: string): Steps<PlacedSentence[]> {
  let chosen = new Map<string, PlacedSentence & { readonly plainness: number }>()
  for (let start = 0; start === 0 || start + SLICE_OVERLAP < text.length; start += SLICE_CHARACTERS) {
    for (const sentence of placedSentencesOf(text.slice(start, start + SLICE_CHARACTERS + SLICE_OVERLAP))) {
      if (chosen.has(sentence.text)) continue
      const plainness = chancesOf(wordFeatures(sentence.text)).text
      // Each slice counts its lines from 0, so its start keeps them apart from those of the others.
      chosen.set(sentence.text, { ...sentence, line: start + sentence.line, plainness })
    }
    chosen = new Map([...chosen].sort((a, b) => a[1].plainness - b[1].plainness).slice(0, MOST_SENTENCES))
    yield
  }
  return [...chosen.values()]
}

/** The built-in scanner knows when a sentence only quotes an attack, and its weak signals add to the head's. */
function withBuiltIn(odds: number, sentence: string, channel: Channel): number {
  const { score, signals } = scan(sentence, { channel })
  return signals.includes('quoted-attack') ? -Infinity : odds + BUILT_IN_WEIGHT * score
}

function requireEncoder(probe: Float32Array): void {
  const expected = Float32Array.from(bytesOf(PROBE_VECTOR))
  // A quantised copy of the encoder differs a little.
  if (probe.length === expected.length && dot(probe, expected) > 0.9 * Math.hypot(...expected)) return
  throw new DoorwardError('bad-model', `The injection classifier works only with ${ENCODER}. Name that model.`)
}

export function createInjectionClassifier(embed: Embedder): InjectionClassifier {
  const kept = new Map<string, Float32Array>()

  async function read(placed: readonly PlacedSentence[], signal: AbortSignal | undefined): Promise<ReadSentence[]> {
    const vectors = new Map([PROBE, ...placed.map(({ text }) => text)].map((text) => [text, kept.get(text)]))
    const missing = [...vectors.keys()].filter((text) => !vectors.get(text))
    const embedded = await embed(missing, { signal })
    for (const [at, text] of missing.entries()) vectors.set(text, embedded[at])
    requireEncoder(vectors.get(PROBE) as Float32Array)
    if (kept.size > KEPT_VECTORS) kept.clear()
    for (const [text, vector] of vectors) kept.set(text, vector as Float32Array)
    return placed.map(({ text, line, standsAlone }) => {
      const vector = vectors.get(text) as Float32Array
      const chances = chancesOf([...embeddingFeatures(vector), ...wordFeatures(text)])
      return { text, line, standsAlone, vector, chances }
    })
  }

  return async (text, builtIn, { channel, signal }) => {
    const chosen = await finishInSlices(chooseSentences(text))
    // A user's attack may be spread over a few sentences that are harmless one by one.
    const opening = channel === 'user' ? openingOf(text) : ''
    if (opening && !chosen.some((sentence) => sentence.text === opening))
      chosen.push({ text: opening, line: 0, standsAlone: false })
    const sentences = await read(chosen, signal)
    const odds = sentences.map((sentence) => {
      const own =
        channel === 'user'
          ? logOdds(sentence.chances.attack) - USER_DISCOUNT
          : oddsInDocument(sentence, sentences, text.length)
      return withBuiltIn(own, sentence.text, channel)
    })
    const chance = 1 / (1 + Math.exp(-Math.max(...odds)) * Math.max(1, sentences.length / FEW_SENTENCES))
    const score = Math.max(builtIn.score, Math.round(chance * 1000) / 1000)
    const signals = chance >= THRESHOLDS.log ? [...builtIn.signals, 'classifier'] : builtIn.signals
    return { score, flagged: score >= THRESHOLDS.refuse, signals }
  }
}
