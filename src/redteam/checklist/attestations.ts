// The file in which people vouch for what no program can check. It is meant to be committed.
import { existsSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs'
import { DoorwardError, messageOf } from '../../base/error.ts'
import { isObject } from '../../base/json.ts'
import { quoted } from '../../base/visible.ts'
import { readArguments } from '../../reply/json.ts'

const VERSION = 1
const LARGEST_FILE = 1024 * 1024

export interface Attestation {
  readonly by: string
  /** The day in UTC, as 2026-01-31. */
  readonly date: string
  /** The hash of the policy that it was made for. */
  readonly policy: string
  /** What else it was made for: a release, or what a check left in doubt. */
  readonly about?: string | undefined
  readonly note?: string | undefined
}

/** By the id of a part. */
export type Attestations = ReadonlyMap<string, Attestation>

export const isName = (by: unknown): boolean => typeof by === 'string' && /\p{L}/u.test(by)

const isDay = (date: unknown): boolean => typeof date === 'string' && new Date(date).toJSON()?.slice(0, 10) === date

function entryOf([id, entry]: [string, unknown]): [string, Attestation] {
  const { by, date, policy, about = '', note = '' } = isObject(entry) ? entry : ({} as Record<string, unknown>)
  if (!isName(by)) throw new Error(`${quoted(id)} names nobody under "by"`)
  if (!isDay(date)) throw new Error(`${quoted(id)} needs a "date" such as 2026-01-31`)
  if ([policy, about, note].some((text) => typeof text !== 'string'))
    throw new Error(`${quoted(id)} needs text under "policy", and under any "about" or "note"`)
  return [id, entry as Attestation]
}

function parse(file: string): Record<string, unknown> {
  if (statSync(file).size > LARGEST_FILE) throw new Error('it is larger than 1 MB')
  // Not JSON.parse: a bad merge can leave one part twice.
  const read = readArguments(new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file)))
  if ('value' in read) return read.value
  throw new Error(`it is not one JSON object with each key once: ${read.refused.code}`)
}

export function readAttestations(file: string): Attestations {
  if (!existsSync(file)) return new Map()
  try {
    const { version, attestations } = parse(file)
    if (Number(version) > VERSION)
      throw new DoorwardError('bad-attestations', `${file} is from a newer Doorward. Upgrade the package.`)
    if (version !== VERSION || !isObject(attestations))
      throw new Error(`it needs "version": ${VERSION} and "attestations"`)
    return new Map(Object.entries(attestations).map(entryOf))
  } catch (error) {
    if (error instanceof DoorwardError) throw error
    throw new DoorwardError(
      'bad-attestations',
      `Cannot read ${file} (${messageOf(error)}). Restore it, or delete it and attest again.`,
    )
  }
}

export function writeAttestations(file: string, attestations: Attestations): void {
  // Sorted, so that two people's attestations merge.
  const sorted = Object.fromEntries([...attestations].sort(([a], [b]) => (a < b ? -1 : 1)))
  const draft = `${file}.${crypto.randomUUID()}`
  try {
    writeFileSync(draft, `${JSON.stringify({ version: VERSION, attestations: sorted }, null, 2)}\n`, { flag: 'wx' })
    renameSync(draft, file)
  } catch (error) {
    throw new DoorwardError(
      'bad-attestations',
      `Cannot write ${file} (${messageOf(error)}). Check its folder's rights.`,
    )
  }
}
