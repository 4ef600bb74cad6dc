// `doorward models`: lists the local models, and fetches them.
import { existsSync } from 'node:fs'
import type { Command } from 'commander'
import { alignColumns } from '../base/columns.ts'
import { CATALOG, type CatalogModel, catalogModel, requireCatalogModel } from '../models/local/catalog.ts'
import { fetchModel } from '../models/local/fetch.ts'
import { folderOf, INSTALL_RUNTIME, runtimePath } from '../models/local/files.ts'
import { policyOption } from './common/flags.ts'
import { badInput } from './common/input.ts'
import { examples, print, printAll, printJson, progressBar, showStatus } from './common/output.ts'
import { type PolicyFlags, policyIfAny } from './common/settings.ts'

interface FetchFlags extends PolicyFlags {
  readonly from?: string
}

const megabytes = (bytes: number): number => Math.round(bytes / 1e6)
const sizeOf = ({ files }: CatalogModel): number =>
  megabytes(Object.values(files).reduce((sum, { bytes }) => sum + bytes, 0))
const isFetched = (model: CatalogModel): boolean => existsSync(folderOf(model))

async function list({ json }: { readonly json?: boolean }): Promise<void> {
  if (json)
    return printJson(
      CATALOG.map((model) => ({ ...model, folder: folderOf(model), fetched: isFetched(model) })),
      2,
    )
  const rows = [
    ['Model', 'For', 'Languages', 'Size', 'Licence', 'Fetched'],
    ...CATALOG.map((model) => {
      const { name, uses, languages, licence } = model
      return [name, uses.join(', '), languages, `${sizeOf(model)} MB`, licence, isFetched(model) ? 'yes' : 'no']
    }),
  ]
  await printAll(alignColumns(rows, '  '))
}

async function chosenModels(names: readonly string[], flags: FetchFlags): Promise<CatalogModel[]> {
  if (names.length > 0) return names.map((name) => requireCatalogModel(name))
  const policy = await policyIfAny(flags)
  if (!policy) throw badInput('There is no policy here. Name a model that "doorward models" lists, or add --policy.')
  return Object.values(policy.models).flatMap((name) => catalogModel(name) ?? [])
}

async function fetchAll(names: string[], flags: FetchFlags): Promise<void> {
  const models = new Set(await chosenModels(names, flags))
  if (models.size === 0) return print('The policy names no model of the catalog, so there is nothing to fetch.')
  // The HTTP client would warn that its reading of HTTPS_PROXY is experimental, which no user can act on.
  process.removeAllListeners('warning')
  const stop = new AbortController()
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort())
  for (const model of models) {
    let arrived = 0
    const onBytes = (count: number): void => {
      const before = megabytes(arrived)
      arrived += count
      if (megabytes(arrived) > before) showStatus(progressBar(megabytes(arrived), sizeOf(model), `MB of ${model.name}`))
    }
    const isNew = await fetchModel(model, { from: flags.from, signal: stop.signal, onBytes }).finally(() =>
      showStatus(''),
    )
    await print(`${isNew ? 'Fetched' : 'Already here'}: ${model.name} (${model.licence}), in ${folderOf(model)}`)
  }
  if (!runtimePath()) await print(INSTALL_RUNTIME)
}

const ENVIRONMENT = `
Environment:
  DOORWARD_MODELS        where models are kept (default: ~/.doorward/models)
  HF_ENDPOINT            a mirror of Hugging Face
  HTTPS_PROXY, NO_PROXY  the proxy for downloads`

export function define(program: Command): void {
  const models = program
    .command('models')
    .summary('list and fetch local models')
    .description('Lists the local models that a policy can name under `models`.')
    .option('--json', "print them as JSON, with each file's SHA-256")
    .allowExcessArguments(false)
    .addHelpText('after', examples('doorward models', 'doorward models fetch all-MiniLM-L6-v2'))
    .action(list)
  models
    .command('fetch')
    .summary('download models, and check them against their pinned hashes')
    .description('Downloads models from Hugging Face, and keeps them only if every file has its pinned SHA-256.')
    .argument('[names...]', 'the models (default: those that the policy names)')
    .option('--from <folder>', 'copy from this folder, with no network')
    .addOption(policyOption())
    .addHelpText('after', ENVIRONMENT)
    .addHelpText(
      'after',
      examples('doorward models fetch', 'doorward models fetch all-MiniLM-L6-v2 --from /mnt/models/all-MiniLM-L6-v2'),
    )
    .action(fetchAll)
}
