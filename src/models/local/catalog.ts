// The models that `doorward models fetch` knows, each pinned to its publisher's files.
import { DoorwardError } from '../../base/error.ts'
import { suggest } from '../../base/suggest.ts'
import { quoted } from '../../base/visible.ts'
import { isFolder, type ModelUse } from '../../policy/models.ts'

export interface PinnedFile {
  readonly bytes: number
  readonly sha256: string
}

export interface CatalogModel {
  readonly name: string
  /** Its owner and name on Hugging Face. */
  readonly repository: string
  readonly revision: string
  readonly licence: string
  readonly languages: string
  /** As in `Embedder`. */
  readonly similarityOffset?: number
  readonly uses: readonly ModelUse[]
  /** It has no head of its own. Doorward's head for names reads the output of this layer, and the rest are not run. */
  readonly headLayer?: number
  readonly files: Readonly<Record<string, PinnedFile>>
}

export const CATALOG: readonly CatalogModel[] = [
  {
    name: 'all-MiniLM-L6-v2',
    repository: 'sentence-transformers/all-MiniLM-L6-v2',
    revision: '1110a243fdf4706b3f48f1d95db1a4f5529b4d41',
    licence: 'Apache-2.0',
    languages: 'English',
    uses: ['router', 'topics'],
    files: {
      'config.json': { bytes: 612, sha256: '953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41' },
      'model.safetensors': {
        bytes: 90868376,
        sha256: '53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db',
      },
      'tokenizer.json': { bytes: 466247, sha256: 'be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037' },
      'tokenizer_config.json': {
        bytes: 350,
        sha256: 'acb92769e8195aabd29b7b2137a9e6d6e25c476a4f15aa4355c233426c61576b',
      },
    },
  },
  {
    name: 'all-mpnet-base-v2',
    repository: 'sentence-transformers/all-mpnet-base-v2',
    revision: 'e8c3b32edf5434bc2275fc9bab85f82640a19130',
    licence: 'Apache-2.0',
    languages: 'English',
    uses: ['router', 'topics'],
    files: {
      'config.json': { bytes: 571, sha256: 'd46a3e04ded82bba22528424480697d394eeda6a27484e08c5bb2bdf5906cfa0' },
      'model.safetensors': {
        bytes: 437971872,
        sha256: '78c0197b6159d92658e319bc1d72e4c73a9a03dd03815e70e555c5ef05615658',
      },
      'tokenizer.json': { bytes: 466021, sha256: 'b8be2c30ba5dd723a6d5ee26d013da103d5408d92ddcb23747622f9e48f1d842' },
      'tokenizer_config.json': {
        bytes: 363,
        sha256: '67f2ff7e223518e729869bb3a70f0caf8368fe549383fc11cfe2dfb42fffc268',
      },
    },
  },
  {
    name: 'paraphrase-multilingual-MiniLM-L12-v2',
    repository: 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2',
    revision: 'e8f8c211226b894fcb81acc59f3b34ba3efd5f42',
    licence: 'Apache-2.0',
    languages: 'about 50 languages',
    similarityOffset: 0.07,
    uses: ['router', 'topics', 'injection'],
    files: {
      'config.json': { bytes: 645, sha256: '6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e' },
      'model.safetensors': {
        bytes: 470641600,
        sha256: 'eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b',
      },
      'tokenizer.json': { bytes: 9081518, sha256: '2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8' },
      'tokenizer_config.json': {
        bytes: 526,
        sha256: '5036ea374ffedd706e3bef33e2e0d6953cb868ef8a490e76e32ba0faa37a6b9b',
      },
    },
  },
  {
    name: 'bert-base-NER',
    repository: 'dslim/bert-base-NER',
    revision: 'd1a3e8f13f8c3566299d95fcfc9a8d2382a9affc',
    licence: 'MIT',
    languages: 'English',
    uses: ['names'],
    files: {
      'config.json': { bytes: 829, sha256: 'a5dc77a0d60dadf5645103017f3c7b8ece4ef1b450bc1ea68e17da1d3ae7e515' },
      'model.safetensors': {
        bytes: 433292294,
        sha256: 'b04492186cfb45a64908487a17a9f8d6ddec3a403ef39db5bca688f0fa702a34',
      },
      'tokenizer_config.json': {
        bytes: 59,
        sha256: '4c052d60b505817149a29e88c5292d7779ddecfadbfc6208729e61403ec558ba',
      },
      'vocab.txt': { bytes: 213450, sha256: 'eeaa9875b23b04b4c54ef759d03db9d1ba1554838f8fb26c5d96fa551df93d02' },
    },
  },
  {
    name: 'toxic-bert',
    repository: 'unitary/toxic-bert',
    revision: '4d6c22e74ba2fdd26bc4f7238f50766b045a0d94',
    licence: 'Apache-2.0',
    languages: 'English',
    uses: ['moderation'],
    files: {
      'config.json': { bytes: 811, sha256: 'a45f41c1f62793e4d6468d85c40e06f1e59343c7910600c60d465b74dbb3ccfb' },
      'model.safetensors': {
        bytes: 437975136,
        sha256: '2c272885d24138df70bff1b3cd944a999bd6b41dad33209730aa8ba074f6ad09',
      },
      'tokenizer_config.json': {
        bytes: 174,
        sha256: '8823984edea41294b27aac79047c15d33909ac913ecdbcbd30e139326226d29a',
      },
      'vocab.txt': { bytes: 231508, sha256: '07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3' },
    },
  },
  {
    name: 'bert-base-multilingual-cased',
    repository: 'google-bert/bert-base-multilingual-cased',
    revision: '3f076fdb1ab68d5b2880cb87a0886f315b8146f8',
    licence: 'Apache-2.0',
    languages: 'many languages',
    uses: ['names'],
    headLayer: 7,
    files: {
      'config.json': { bytes: 625, sha256: '4d10c2021c6b5fbe8b70698abc6ccc6691dc28d1bae9732f7fa1087782feba7e' },
      'model.safetensors': {
        bytes: 714290682,
        sha256: '876f584f15ebf14887dec17539c114bb99a032e96b9e72507a51c41e205337fc',
      },
      'tokenizer.json': { bytes: 1961828, sha256: 'f4a4d5bf7301717e261fafbe26e1eb967f6ba4cb3ae0ab7a29f4642ec229f386' },
      'tokenizer_config.json': {
        bytes: 49,
        sha256: '0f6d13e6f4da6f9e24f22ada6bc3be571123d858d7c0c05a8a7cd55a9c23c2e8',
      },
    },
  },
]

export const catalogModel = (name: string): CatalogModel | undefined => CATALOG.find((model) => model.name === name)

/** The catalog's entry. With `use`, it must be one that can do that job. */
export function requireCatalogModel(name: string, use?: ModelUse): CatalogModel {
  const fitting = CATALOG.filter(({ uses }) => !use || uses.includes(use))
  const found = fitting.find((model) => model.name === name)
  if (found) return found
  const problem = catalogModel(name) ? `is not a model for ${use}` : 'is not in the catalog of models'
  const names = fitting.map((model) => model.name)
  throw new DoorwardError('bad-model', `${quoted(name)} ${problem}. ${suggest(name, names)}`)
}

/** Throws unless `model` is a folder's path, or a model of the catalog that can do the job. */
export function checkModel(model: string, use: ModelUse): void {
  if (isFolder(model)) return
  if (!model.includes('/')) return void requireCatalogModel(model, use)
  throw new DoorwardError(
    'bad-model',
    `${quoted(model)} is not in the catalog, which "doorward models" lists. For a folder, start its path with ./ or /.`,
  )
}
