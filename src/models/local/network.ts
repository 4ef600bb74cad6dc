// Loads a model's tokenizer and network, with Transformers.js and the ONNX Runtime that comes with it.
import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { WINDOW } from '../windows.ts'
import { type CatalogModel, catalogModel } from './catalog.ts'
import { type EncoderConfig, encoderGraph, type NetworkTask } from './encoder-graph.ts'
import { INSTALL_RUNTIME, runtimePath, verifiedFolder } from './files.ts'
import { HEAD_LABELS, headScores } from './names-head.ts'
import { storedTensors, WEIGHTS } from './onnx.ts'

export interface NetworkSource {
  /** A name in the catalog, a folder, or the name of a Hugging Face model with ONNX weights. */
  readonly model: string
  readonly task: NetworkTask
  readonly dtype?: string | undefined
  readonly threads?: number | undefined
}

export interface Network {
  readonly labels: readonly string[]
  /** How many tokens one text of a run may have. */
  readonly room: number
  encode(text: string): number[]
  /**
   * Runs texts that have the same number of tokens. Each gets a row for each token, the start and end marks included,
   * or one row from a text classifier.
   */
  run(texts: readonly (readonly number[])[]): Promise<Float32Array[][]>
  /** The row of a text's first token. The rows before it belong to the start mark. */
  readonly firstRow: number
  /** It was trained on the mean of a word's tokens. A publisher's token classifier judges a word by its first. */
  readonly readsWholeWords?: true
}

interface Tokenizer {
  encode(text: string, options: { add_special_tokens: boolean }): number[]
}
type Outputs = Record<string, { data: Float32Array; dims: readonly number[] } | undefined>
type TensorClass = new (type: 'int64', data: BigInt64Array, dims: number[]) => unknown
type Loader<T> = { from_pretrained(name: string, options: object): Promise<T> }
type OnnxModel = ((inputs: object) => Promise<Outputs>) & { config: EncoderConfig }

/** The parts of the two libraries that are used. */
interface Transformers extends Record<`AutoModel${'' | `For${Exclude<NetworkTask, 'Embedding'>}`}`, Loader<OnnxModel>> {
  AutoTokenizer: Loader<Tokenizer>
  PreTrainedTokenizer: new (definition: object, config: object) => Tokenizer
  Tensor: TensorClass
}
interface OnnxRuntime {
  InferenceSession: { create(graph: Uint8Array, options: object): Promise<{ run(inputs: object): Promise<Outputs> }> }
  Tensor: TensorClass
}

interface Loaded {
  readonly config: EncoderConfig
  readonly tokenizer: Tokenizer
  readonly infer: (ids: BigInt64Array, dims: number[]) => Promise<Outputs>
}

/** The ONNX Runtime is found from Transformers.js, because a second version of it cannot load beside the first. */
function libraries(): { library: Transformers; runtime: OnnxRuntime } {
  const path = runtimePath()
  if (!path) throw new Error(INSTALL_RUNTIME)
  const require = createRequire(path)
  return { library: require(path), runtime: require('onnxruntime-node') }
}

async function loadOnnx(place: string, { task, dtype = 'fp32', threads }: NetworkSource): Promise<Loaded> {
  const { library } = libraries()
  const loader = library[task === 'Embedding' ? 'AutoModel' : (`AutoModelFor${task}` as const)]
  const model = await loader.from_pretrained(place, { dtype, session_options: threadOptions(threads) })
  return {
    config: model.config,
    tokenizer: await library.AutoTokenizer.from_pretrained(place, {}),
    infer: (ids, dims) =>
      model({
        input_ids: new library.Tensor('int64', ids, dims),
        attention_mask: new library.Tensor('int64', ids.slice().fill(1n), dims),
      }),
  }
}

const threadOptions = (threads: number | undefined): object => (threads ? { intraOpNumThreads: threads } : {})

/** What tokenizer.json would say for an older BERT model, which has only its list of word pieces. */
function wordPieceTokenizer(vocabulary: string, lowercase: boolean): object {
  const vocab = Object.fromEntries(vocabulary.split(/\r?\n/).map((piece, id) => [piece, id]))
  return {
    added_tokens: [],
    normalizer: {
      type: 'BertNormalizer',
      clean_text: true,
      handle_chinese_chars: true,
      strip_accents: null,
      lowercase,
    },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    post_processor: { type: 'BertProcessing', cls: ['[CLS]', vocab['[CLS]']], sep: ['[SEP]', vocab['[SEP]']] },
    decoder: null,
    model: { type: 'WordPiece', vocab, unk_token: '[UNK]', continuing_subword_prefix: '##' },
  }
}

async function loadSafetensors(
  folder: string,
  { task, threads }: NetworkSource,
  listed?: CatalogModel,
): Promise<Loaded> {
  const { library, runtime } = libraries()
  const read = (name: string): string => readFileSync(join(folder, name), 'utf8').replace(/^\ufeff/, '')
  // In a fetched folder, a file that the catalog does not pin is never read.
  const hasTokenizer = listed ? 'tokenizer.json' in listed.files : existsSync(join(folder, 'tokenizer.json'))
  const config: EncoderConfig = JSON.parse(read('config.json'))
  const settings = JSON.parse(read('tokenizer_config.json'))
  const definition = hasTokenizer
    ? JSON.parse(read('tokenizer.json'))
    : wordPieceTokenizer(read('vocab.txt'), settings.do_lower_case ?? true)
  const graph = encoderGraph(config, await storedTensors(folder), task, listed?.headLayer)
  const session = await runtime.InferenceSession.create(graph, {
    ...threadOptions(threads),
    logSeverityLevel: 4,
    // Idle threads would otherwise spin, and take a core from the application.
    extra: { session: { model_external_initializers_file_folder_path: folder, intra_op: { allow_spinning: '0' } } },
  })
  return {
    config,
    tokenizer: new library.PreTrainedTokenizer(definition, settings),
    infer: (ids, dims) => session.run({ input_ids: new runtime.Tensor('int64', ids, dims) }),
  }
}

async function load(source: NetworkSource): Promise<Loaded> {
  const { model } = source
  const listed = catalogModel(model)
  if (listed) return loadSafetensors(await verifiedFolder(listed), source, listed)
  if (existsSync(join(model, 'onnx'))) return loadOnnx(model, source)
  if (existsSync(join(model, WEIGHTS))) return loadSafetensors(model, source)
  if (existsSync(model)) throw new Error(`The folder has neither ${WEIGHTS} nor onnx/model.onnx. Check the path.`)
  if (/^\w[\w.-]*\/[\w.-]+$/.test(model)) return loadOnnx(model, source)
  throw new Error('There is no such folder. Give a path that exists, or a name that "doorward models" lists.')
}

function withNamesHead(encoder: Network): Network {
  const run: Network['run'] = async (texts) => (await encoder.run(texts)).map((rows) => rows.map(headScores))
  return { ...encoder, labels: HEAD_LABELS, readsWholeWords: true, run }
}

export async function loadNetwork(source: NetworkSource): Promise<Network> {
  const { task } = source
  if (task === 'TokenClassification' && catalogModel(source.model)?.headLayer)
    return withNamesHead(await loadNetwork({ ...source, task: 'Embedding' }))
  const { config, tokenizer, infer } = await load(source)
  const encode = (text: string): number[] => tokenizer.encode(text, { add_special_tokens: false })

  // Each tokenizer has its own start and end marks: see what it puts around one letter.
  const marked = tokenizer.encode('a', { add_special_tokens: true })
  const letter = encode('a')
  const before = marked.slice(0, marked.indexOf(letter[0] as number))
  const after = marked.slice(before.length + letter.length)
  const { id2label = ['LABEL_0', 'LABEL_1'], max_position_embeddings = WINDOW } = config
  const labels = Object.values(id2label)

  const run: Network['run'] = async (texts) => {
    const ids = texts.flatMap((tokens) => [...before, ...tokens, ...after])
    const length = ids.length / texts.length
    const outputs = await infer(BigInt64Array.from(ids, BigInt), [texts.length, length])
    const { data, dims = [] } = outputs[task === 'Embedding' ? 'last_hidden_state' : 'logits'] ?? {}
    const rows = task === 'SequenceClassification' ? 1 : length
    const width = task === 'Embedding' ? (dims[2] as number) : labels.length
    if (!data || data.length !== texts.length * rows * width || !data.every(Number.isFinite))
      throw new Error(`It is not made for ${task}. Choose one that is.`)
    const row = (at: number): Float32Array => data.subarray(at * width, (at + 1) * width)
    return texts.map((_, text) => Array.from({ length: rows }, (_, at) => row(text * rows + at)))
  }
  const room = Math.min(WINDOW, max_position_embeddings) - before.length - after.length
  return { labels, room, encode, run, firstRow: before.length }
}

/** Turns a row of label scores into probabilities. */
export function softmax(logits: Float32Array): number[] {
  const top = Math.max(...logits)
  const weights = Array.from(logits, (logit) => Math.exp(logit - top))
  const total = weights.reduce((sum, weight) => sum + weight)
  return weights.map((weight) => weight / total)
}
