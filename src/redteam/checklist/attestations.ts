// The file in which people vouch for what no program can check. It is meant to be committed.
import { existsSync } from 'node:fs'
import { DoorwardError, messageOf } from '../../base/error.ts'
import { replaceFile } from '../../base/replace-file.ts'
import { named, plain, section, text } from '../../policy/setting.ts'
import { readTable } from '../table.ts'

/** One person's word for one part of the release list. */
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

const VERSION = 1

export const isName = (by: unknown): boolean => typeof by === 'string' && /\p{L}/u.test(by)
const isDay = (date: unknown): boolean => typeof date === 'string' && new Date(date).toJSON()?.slice(0, 10) === date

const by = plain<string>({}, "a person's name", isName)
const date = plain<string>({}, 'a day such as 2026-01-31', isDay)
const version = plain({}, `${VERSION}, or else the file is from a newer Doorward`, (given) => given === VERSION)
const attestation = section({ by, date, policy: text, about: text, note: text }, ['by', 'date', 'policy'])
const format = section({ version, attestations: named(attestation) }, ['version', 'attestations'])

export async function readAttestations(file: string): Promise<Attestations> {
  if (!existsSync(file)) return new Map()
  return (await readTable(file, format, 'bad-attestations', 'The file of attestations')).attestations
}

export function writeAttestations(file: string, attestations: Attestations): void {
  // Sorted, so that two people's attestations merge.
  const sorted = Object.fromEntries([...attestations].sort(([a], [b]) => (a < b ? -1 : 1)))
  try {
    replaceFile(file, `${JSON.stringify({ version: VERSION, attestations: sorted }, null, 2)}\n`)
  } catch (error) {
    throw new DoorwardError(
      'bad-attestations',
      `Cannot write ${file} (${messageOf(error)}). Check its folder's rights.`,
    )
  }
}
