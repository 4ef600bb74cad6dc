// Finds a policy's file and reads it.
import { builtin } from '../base/builtin.ts'
import { DoorwardError, messageOf } from '../base/error.ts'
import { withAdditions } from './additions.ts'
import { additionsOf, POLICY_FILE_NAMES } from './own-files.ts'
import { invalidPolicy, type PolicySource } from './setting-path.ts'
import { parseYaml } from './yaml.ts'

const LARGEST_FILE = 4 * 1024 * 1024

/** The text of a policy file and, if there are any, of the personal additions beside it. */
export function policyTexts(path: string): [shared: string, personal?: string] {
  const personal = additionsOf(path)
  return builtin('node:fs').existsSync(personal) ? [readText(path), readText(personal)] : [readText(path)]
}

/** The data in a policy file and its additions, and the texts that it came from. */
export async function readPolicy(
  file: string | URL,
): Promise<{ texts: unknown[]; input: unknown; source: PolicySource }> {
  const { resolve } = builtin('node:path')
  const path = pathOf(file)
  const texts = policyTexts(path)
  const [text, personal] = texts
  const shared = await parseYaml(text, path)
  const { input, locate } = personal ? withAdditions(shared, await parseYaml(personal, additionsOf(path))) : shared
  return { texts, input, source: { file: resolve(path), locate } }
}

/** The name of the one policy file in a folder. */
export function findPolicy(folder: string = process.cwd()): string {
  const [first, second] = POLICY_FILE_NAMES.filter((name) => builtin('node:fs').existsSync(`${folder}/${name}`))
  if (!first)
    throw new DoorwardError(
      'no-policy',
      `There is no ${POLICY_FILE_NAMES[0]} in ${folder}. Make one with: doorward init`,
    )
  if (second) throw invalidPolicy([`Both ${first} and ${second} exist. Remove one, or name the one to use.`])
  return first
}

function pathOf(file: string | URL): string {
  if (typeof file === 'string' && !/^(?:file|https?):\/\//i.test(file)) return file
  const { fileURLToPath } = builtin('node:url')
  try {
    return fileURLToPath(file)
  } catch {
    throw new DoorwardError('no-policy', 'Name a policy by its path or its file: URL.')
  }
}

export function readText(path: string): string {
  const fs = builtin('node:fs')
  try {
    const found = fs.statSync(path, { throwIfNoEntry: false })
    if (!found) throw new DoorwardError('no-policy', `There is no ${path}. Check the path, or run: doorward init`)
    if (!found.isFile() || found.size > LARGEST_FILE) throw invalidPolicy([`${path}: must be a file of at most 4 MB.`])
    return new TextDecoder('utf-8', { fatal: true }).decode(fs.readFileSync(path))
  } catch (error) {
    if (error instanceof DoorwardError) throw error
    throw invalidPolicy([`${path}: cannot be read as UTF-8 text. ${messageOf(error)}`])
  }
}
