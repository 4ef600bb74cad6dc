// The network of a BERT-like encoder as an ONNX graph, so that a publisher's safetensors file runs with no export.
// It has no attention mask: the texts of one batch have the same number of tokens, so nothing is ever padded.
import { WINDOW } from '../windows.ts'
import { OnnxGraph, type StoredTensor } from './onnx.ts'

/** What a network gives: a vector for each token, label scores for each token, or label scores for the whole text. */
export type NetworkTask = 'Embedding' | 'TokenClassification' | 'SequenceClassification'

/** The settings in a model's config.json that are read. */
export interface EncoderConfig {
  readonly model_type?: string
  readonly architectures?: readonly string[]
  readonly id2label?: Readonly<Record<number, string>>
  readonly max_position_embeddings?: number
  readonly position_embedding_type?: string
  readonly num_attention_heads?: number
  readonly n_heads?: number
  readonly layer_norm_eps?: number
  readonly hidden_act?: string
  readonly activation?: string
}

/** What each family calls its tensors, where that differs from BERT. */
const BERT = {
  layer: 'encoder.layer',
  query: 'attention.self.query',
  key: 'attention.self.key',
  value: 'attention.self.value',
  attended: 'attention.output.dense',
  attendedNorm: 'attention.output.LayerNorm',
  widen: 'intermediate.dense',
  narrow: 'output.dense',
  outputNorm: 'output.LayerNorm',
  pooler: 'pooler.dense',
  poolerActivation: 'Tanh',
  firstPosition: 0,
}
const FAMILIES: Readonly<Record<string, typeof BERT>> = {
  bert: BERT,
  mpnet: {
    ...BERT,
    query: 'attention.attn.q',
    key: 'attention.attn.k',
    value: 'attention.attn.v',
    attended: 'attention.attn.o',
    attendedNorm: 'attention.LayerNorm',
    firstPosition: 2,
  },
  distilbert: {
    layer: 'transformer.layer',
    query: 'attention.q_lin',
    key: 'attention.k_lin',
    value: 'attention.v_lin',
    attended: 'attention.out_lin',
    attendedNorm: 'sa_layer_norm',
    widen: 'ffn.lin1',
    narrow: 'ffn.lin2',
    outputNorm: 'output_layer_norm',
    pooler: 'pre_classifier',
    poolerActivation: 'Relu',
    firstPosition: 0,
  },
}

const EXPORT_IT = 'Export it to ONNX, as onnx/model.onnx in its folder.'

function familyOf(config: EncoderConfig, task: NetworkTask): typeof BERT {
  const { model_type: type = '', architectures = [], position_embedding_type: positions = 'absolute' } = config
  const family = Object.hasOwn(FAMILIES, type) ? FAMILIES[type] : undefined
  if (!family || positions !== 'absolute' || (config.hidden_act ?? config.activation) !== 'gelu')
    throw new Error(`Only plain BERT, DistilBERT and MPNet models run from safetensors. ${EXPORT_IT}`)
  if (task !== 'Embedding' && !architectures.some((name) => name.endsWith(task)))
    throw new Error(
      `It is not made for ${task}. Choose a ${task === 'TokenClassification' ? 'NER model' : 'classifier'}.`,
    )
  return family
}

/** MPNet has a learned bias for each of 32 classes of distance: exact up to 8 tokens, then logarithmic up to 128. */
function distanceClass(from: number, to: number): number {
  const distance = Math.abs(from - to)
  const size = distance < 8 ? distance : Math.min(15, 8 + Math.floor(2 * Math.log2(distance / 8)))
  return size + (to > from ? 16 : 0)
}

/** With `depth`, the graph stops after so many layers. */
export function encoderGraph(
  config: EncoderConfig,
  stored: ReadonlyMap<string, StoredTensor>,
  task: NetworkTask,
  depth = Infinity,
): Buffer {
  const names = familyOf(config, task)
  const graph = new OnnxGraph()
  const find = (name: string): StoredTensor | undefined =>
    stored.get(name) ?? stored.get(`${config.model_type}.${name}`)
  const tensor = (name: string, olderName = name): StoredTensor => {
    const found = find(name) ?? find(olderName)
    if (found?.dtype === 'F32') return found
    throw new Error(`It has no tensor ${name} of 32-bit floats. ${EXPORT_IT}`)
  }
  const weights = (name: string, olderName?: string): string => graph.weights(tensor(name, olderName))
  const add = (left: string, right: string): string => graph.node('Add', [left, right])
  const reshape = (x: string, ...shape: string[]): string =>
    graph.node('Reshape', [x, graph.node('Concat', shape, { axis: 0 })])
  const transpose = (x: string, ...perm: number[]): string => graph.node('Transpose', [x], { perm })
  const dense = (x: string, name: string, scale = {}): string =>
    graph.node('Gemm', [x, weights(`${name}.weight`), weights(`${name}.bias`)], { transB: 1, ...scale })
  const normalize = (x: string, name: string): string =>
    graph.node(
      'LayerNormalization',
      [x, weights(`${name}.weight`, `${name}.gamma`), weights(`${name}.bias`, `${name}.beta`)],
      { epsilon: config.layer_norm_eps ?? 1e-12 },
    )

  const width = tensor('embeddings.word_embeddings.weight').shape[1] as number
  const heads = (config.num_attention_heads ?? config.n_heads) as number
  const ids = graph.input('input_ids', ['texts', 'tokens'])
  const textsByTokens = graph.node('Shape', [ids])
  const tokens = graph.node('Shape', [ids], { start: 1 })
  const byToken = (x: string): string => reshape(x, textsByTokens, graph.integers([-1]))
  const asRows = (x: string): string => reshape(x, graph.integers([-1, width]))

  function embed(): string {
    const first = graph.integers([names.firstPosition])
    const words = graph.node('Gather', [weights('embeddings.word_embeddings.weight'), ids])
    const positions = graph.node('Slice', [weights('embeddings.position_embeddings.weight'), first, add(first, tokens)])
    const types = 'embeddings.token_type_embeddings.weight'
    const typed = find(types) ? add(words, graph.node('Gather', [weights(types), graph.integers([0])])) : words
    return asRows(normalize(add(typed, positions), 'embeddings.LayerNorm'))
  }

  function distanceBias(): string {
    const classes = Array.from({ length: WINDOW ** 2 }, (_, at) => distanceClass(Math.floor(at / WINDOW), at % WINDOW))
    const ends = graph.node('Concat', [tokens, tokens], { axis: 0 })
    const used = graph.node('Slice', [graph.integers(classes, [WINDOW, WINDOW]), graph.integers([0, 0]), ends])
    return transpose(graph.node('Gather', [weights('encoder.relative_attention_bias.weight'), used]), 2, 0, 1)
  }
  const bias = config.model_type === 'mpnet' ? distanceBias() : undefined

  function layer(x: string, name: string): string {
    const byHead = (part: string, scale = {}): string =>
      reshape(dense(x, `${name}.${part}`, scale), textsByTokens, graph.integers([heads, -1]))
    const scale = (width / heads) ** -0.5
    const queries = transpose(byHead(names.query, { alpha: scale, beta: scale }), 0, 2, 1, 3)
    const scores = graph.node('MatMul', [queries, transpose(byHead(names.key), 0, 2, 3, 1)])
    const attention = graph.node('Softmax', [bias ? add(scores, bias) : scores])
    const mixed = transpose(graph.node('MatMul', [attention, transpose(byHead(names.value), 0, 2, 1, 3)]), 0, 2, 1, 3)
    const attended = add(x, dense(asRows(mixed), `${name}.${names.attended}`))
    const middle = normalize(attended, `${name}.${names.attendedNorm}`)
    const wide = graph.node('Gelu', [dense(middle, `${name}.${names.widen}`)])
    return normalize(add(middle, dense(wide, `${name}.${names.narrow}`)), `${name}.${names.outputNorm}`)
  }

  let states = layer(embed(), `${names.layer}.0`)
  for (let at = 1; at < depth && find(`${names.layer}.${at}.${names.query}.weight`); at++)
    states = layer(states, `${names.layer}.${at}`)

  if (task === 'Embedding') graph.output('last_hidden_state', byToken(states), ['texts', 'tokens', 'width'])
  else if (task === 'TokenClassification')
    graph.output('logits', byToken(dense(states, 'classifier')), ['texts', 'tokens', 'labels'])
  else {
    const firstToken = graph.node('Gather', [byToken(states), graph.integers([0], [])], { axis: 1 })
    const pooled = graph.node(names.poolerActivation, [dense(firstToken, names.pooler)])
    graph.output('logits', dense(pooled, 'classifier'), ['texts', 'labels'])
  }
  return graph.bytes()
}
