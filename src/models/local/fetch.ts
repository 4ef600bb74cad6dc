// Puts a model of the catalog in place, from the hub or from a folder. It appears whole and checked, or not at all.
import { createHash, randomUUID } from 'node:crypto'
import { createReadStream, createWriteStream, existsSync } from 'node:fs'
import { mkdir, readdir, rename, rm, stat } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { DoorwardError, messageOf } from '../../base/error.ts'
import { quoted } from '../../base/visible.ts'
import type { CatalogModel, PinnedFile } from './catalog.ts'
import { damagedFile, folderOf } from './files.ts'

export interface ModelFetchOptions {
  /** A folder to copy from, in place of the hub. */
  readonly from?: string | undefined
  readonly signal?: AbortSignal
  /** Hears of each piece that arrives. */
  readonly onBytes?: (count: number) => void
}

type Bytes = AsyncIterable<Uint8Array>

const HUB = 'https://huggingface.co'
/** No download of one file takes this long. */
const ABANDONED_AFTER_MS = 24 * 3_600_000

/** The client's own messages may quote the address, and with it a password. Its codes cannot. */
function networkError(error: unknown): Error {
  const { code, cause } = error as { code?: unknown; cause?: { code?: unknown } }
  const name = [cause?.code, code].find((one) => typeof one === 'string') ?? 'no connection'
  return new Error(`The download failed (${name}). Check HF_ENDPOINT and HTTPS_PROXY, and try again.`)
}

async function* download(model: CatalogModel, file: string, signal: AbortSignal | undefined): Bytes {
  // Node's own fetch does not read HTTPS_PROXY and NO_PROXY.
  const { EnvHttpProxyAgent, fetch } = await import('undici')
  const hub = (process.env.HF_ENDPOINT || HUB).replace(/\/+$/, '')
  const url = `${hub}/${model.repository}/resolve/${model.revision}/${file}`
  let status: number
  try {
    const response = await fetch(url, { dispatcher: new EnvHttpProxyAgent(), signal: signal ?? null })
    if (response.ok && response.body) return yield* response.body
    status = response.status
    await response.body?.cancel()
  } catch (error) {
    throw networkError(error)
  }
  throw new Error(`The hub answered ${status} for ${file}. Check HF_ENDPOINT, or copy from a folder with --from.`)
}

/** The folder may hold the files themselves, or a folder for each model, as another machine's store of models does. */
function copy(model: CatalogModel, file: string, from: string): Bytes {
  const path = [basename(folderOf(model)), model.name, '.'].map((inner) => join(from, inner, file)).find(existsSync)
  if (path) return createReadStream(path)
  throw new Error(`There is no ${file} in ${quoted(from)}. It must hold ${Object.keys(model.files).join(', ')}.`)
}

/** Passes the bytes on, and fails if they are not the pinned ones. It takes no more than the pinned size. */
async function* checked(source: Bytes, file: string, pin: PinnedFile, { onBytes }: ModelFetchOptions): Bytes {
  const hash = createHash('sha256')
  let size = 0
  for await (const chunk of source) {
    hash.update(chunk)
    size += chunk.length
    if (size > pin.bytes) break
    onBytes?.(chunk.length)
    yield chunk
  }
  if (hash.digest('hex') !== pin.sha256)
    throw new Error(`Its ${file} does not have the pinned SHA-256. Try again, or try another source.`)
}

/** A fetch that was killed leaves its unfinished folder behind. */
async function removeAbandoned(folder: string): Promise<void> {
  for (const name of await readdir(dirname(folder))) {
    if (!name.startsWith(`${basename(folder)}.`) || !name.endsWith('.part')) continue
    const path = join(dirname(folder), name)
    if ((await stat(path)).mtimeMs < Date.now() - ABANDONED_AFTER_MS) await rm(path, { recursive: true })
  }
}

/** Gives false if the model was there already, unaltered. */
export async function fetchModel(model: CatalogModel, options: ModelFetchOptions = {}): Promise<boolean> {
  const { from, signal } = options
  const folder = folderOf(model)
  const staging = `${folder}.${randomUUID()}.part`
  try {
    // It only saves space, so it may fail, as it does in a folder that is read-only or not there yet.
    await removeAbandoned(folder).catch(() => {})
    if (!(await damagedFile(model))) return false
    await mkdir(staging, { recursive: true })
    for (const [file, pin] of Object.entries(model.files)) {
      const source = from === undefined ? download(model, file, signal) : copy(model, file, from)
      await pipeline(checked(source, file, pin, options), createWriteStream(join(staging, file)), { signal })
    }
    // Another run may have fetched it meanwhile, and a server may be loading that copy.
    if (!(await damagedFile(model))) return true
    await rm(folder, { recursive: true, force: true })
    await rename(staging, folder).catch(async (error: unknown) => {
      if (await damagedFile(model)) throw error
    })
    return true
  } catch (error) {
    const problem = signal?.aborted ? 'It was interrupted.' : messageOf(error)
    throw new DoorwardError('model-unavailable', `Cannot fetch ${model.name}. ${problem}`)
  } finally {
    if (existsSync(staging)) await rm(staging, { recursive: true })
  }
}
