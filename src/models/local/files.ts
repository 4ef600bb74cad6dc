// Where fetched models and their runtime are, and the check of their files against the catalog.
import { createHash } from 'node:crypto'
import { createReadStream, existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import type { CatalogModel, PinnedFile } from './catalog.ts'

const RUNTIME = '@huggingface/transformers'
export const INSTALL_RUNTIME = `Local models need a runtime beside Doorward: npm install --ignore-scripts ${RUNTIME}`

/** The main file of Transformers.js, if that optional peer is installed. */
export function runtimePath(): string | undefined {
  try {
    return createRequire(import.meta.url).resolve(RUNTIME)
  } catch {
    return undefined
  }
}

/** The revision is in the name, so that two versions of Doorward with different pins can share one machine. */
export const folderOf = ({ name, revision }: CatalogModel): string =>
  resolve(process.env.DOORWARD_MODELS || join(homedir(), '.doorward', 'models'), `${name}@${revision.slice(0, 8)}`)

async function matches(path: string, { sha256 }: PinnedFile): Promise<boolean> {
  const hash = createHash('sha256')
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(chunk)
  return hash.digest('hex') === sha256
}

/** The name of the first file that is missing, or differs from its pin. */
export async function damagedFile(model: CatalogModel): Promise<string | undefined> {
  for (const [name, pin] of Object.entries(model.files)) {
    const path = join(folderOf(model), name)
    if (!existsSync(path) || !(await matches(path, pin))) return name
  }
  return undefined
}

/** The folder of a fetched model, once every file in it has been checked. */
export async function verifiedFolder(model: CatalogModel): Promise<string> {
  const folder = folderOf(model)
  const next = `Run: doorward models fetch ${model.name}`
  if (!existsSync(folder)) throw new Error(`It has not been fetched. ${next}`)
  const damaged = await damagedFile(model)
  if (damaged) throw new Error(`Its file ${damaged} is missing or was altered. ${next}`)
  return folder
}
