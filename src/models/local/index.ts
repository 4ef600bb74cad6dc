// Local models as plain functions. Each loads its model at first use, in a worker.
import { builtin } from '../../base/builtin.ts'
import type { Embedder } from '../../base/embedder.ts'
import { DoorwardError } from '../../base/error.ts'
import type { GuardModel } from '../../base/model.ts'
import type { Finder } from '../../base/span.ts'
import { checkLength } from '../windows.ts'
import { catalogModel } from './catalog.ts'
import type { NetworkTask } from './encoder-graph.ts'
import { ModelWorker } from './worker-client.ts'

export interface LocalOptions {
  /**
   * A name that `doorward models` lists, or a folder. It may also be the owner/name of a Hugging Face model with ONNX
   * weights, which is then downloaded on first use and is not pinned.
   */
  readonly model: string
  /** Which of an ONNX model's weight files to load, such as `q8`. Default `fp32`. */
  readonly dtype?: string
  /** Default: as many as the machine has cores. */
  readonly threads?: number
}

export interface LocalNerOptions extends LocalOptions {
  /** How sure the model must be that a word is part of a name or a place. Default 0.5. */
  readonly threshold?: number
}

export interface LocalGuardOptions extends LocalOptions {
  /** The model's label for harmless text, if it is not one of the usual ones. */
  readonly safe?: string
}

export interface Loadable {
  /** Loads the model now, so that the first request does not wait for it and a wrong set-up shows at start-up. */
  load(): Promise<void>
  /** Frees the model's memory. The next use loads it again. */
  unload(): void
}

/** The most texts in one job, so that a long list lets other callers take their turn. */
const TEXTS_PER_JOB = 256

function workerFor(task: NetworkTask, options: LocalOptions): ModelWorker {
  if (typeof options?.model !== 'string' || !options.model)
    throw new DoorwardError('bad-model', "Name the local model: { model: './folder' } or { model: 'owner/name' }.")
  const { model, dtype, threads } = options
  // A folder becomes an absolute path, which the runtime cannot take for a name to download.
  const isHere = !catalogModel(model) && builtin('node:fs').existsSync(model)
  return new ModelWorker({ model: isHere ? builtin('node:path').resolve(model) : model, task, dtype, threads })
}

/** `trial` uses the model once, which shows a model of the wrong kind as well as a missing one. */
function loadable<Use extends object>(use: Use, worker: ModelWorker, trial: () => unknown): Use & Loadable {
  return Object.assign(use, { load: async () => void (await trial()), unload: () => worker.stop() })
}

/** Sentence embeddings from an encoder on this machine. */
export function localEmbedder(options: LocalOptions): Embedder & Loadable {
  const worker = workerFor('Embedding', options)
  const embed: Embedder = async (texts, { signal } = {}) => {
    texts.forEach(checkLength)
    const vectors: Float32Array[] = []
    for (let at = 0; at < texts.length; at += TEXTS_PER_JOB)
      // It arrives as a view of the whole message.
      for (const vector of await worker.run('embed', [texts.slice(at, at + TEXTS_PER_JOB)], signal))
        vectors.push(vector.slice())
    return vectors
  }
  const { languages, similarityOffset = 0 } = catalogModel(options.model) ?? {}
  return loadable(Object.assign(embed, { englishOnly: languages === 'English', similarityOffset }), worker, () =>
    embed(['Hello']),
  )
}

/** Finds names and places with a token classifier on this machine. */
export function localNer(options: LocalNerOptions): Finder & Loadable {
  const worker = workerFor('TokenClassification', options)
  const { threshold = 0.5 } = options
  if (!(threshold > 0 && threshold < 1))
    throw new DoorwardError('bad-model', 'localNer() takes a threshold above 0 and below 1.')
  const find: Finder = async (text, { signal } = {}) => {
    checkLength(text)
    return worker.run('findNames', [text, threshold], signal)
  }
  return loadable(find, worker, () => find('Hello'))
}

/** A guard that runs a text classifier on this machine. */
export function localGuard(options: LocalGuardOptions): GuardModel & Loadable {
  const worker = workerFor('SequenceClassification', options)
  const guard: GuardModel = async (text, { signal }) => {
    checkLength(text)
    return worker.run('scoreText', [text, options.safe], signal)
  }
  return loadable(guard, worker, () => worker.run('scoreText', ['Hello', options.safe]))
}

/** Gives the chance of each of a model's labels, from 0 to 1. Several may apply to one text. */
export type LabelScorer = (
  text: string,
  options?: { readonly signal?: AbortSignal | undefined },
) => Promise<Record<string, number>>

export function localLabelScorer(options: LocalOptions): LabelScorer & Loadable {
  const worker = workerFor('SequenceClassification', options)
  const score: LabelScorer = async (text, { signal } = {}) => {
    checkLength(text)
    return worker.run('scoreLabels', [text], signal)
  }
  return loadable(score, worker, () => score('Hello'))
}
