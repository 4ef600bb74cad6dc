// Goes through the release list: a program checks what it can, and a person attests the rest.
import { digest } from '../../base/digest.ts'
import { DoorwardError, messageOf } from '../../base/error.ts'
import { canonical } from '../../base/json.ts'
import { requireName } from '../../base/misuse.ts'
import { suggest } from '../../base/suggest.ts'
import { quoted } from '../../base/visible.ts'
import { loadPolicy } from '../../load-policy.ts'
import { attestationsOf } from '../../policy/own-files.ts'
import { redteam } from '../run.ts'
import type { RedTeamOptions, RedteamReport } from '../types.ts'
import { type Attestation, type Attestations, isName, readAttestations, writeAttestations } from './attestations.ts'
import type { ChecklistEvidence, Finding } from './checks.ts'
import { type ChecklistPart, ITEMS } from './items.ts'

export interface ChecklistOptions extends Omit<RedTeamOptions, 'policy' | 'model' | 'sample' | 'onProgress'> {
  /** Default: the one in the working folder. */
  readonly policy?: string | URL | undefined
  /** The threat model must have been attested for this release. */
  readonly release?: string | undefined
}

export type ItemStatus = 'checked' | 'attested' | 'open'

export interface PartResult extends Pick<ChecklistPart, 'id' | 'claim'> {
  readonly status: ItemStatus
  /** Why it is open. Only what has `failed` cannot be attested. */
  readonly why?: 'failed' | 'lapsed' | 'unattested'
  readonly detail?: string | undefined
  readonly attestation?: Attestation
}

export interface ItemResult {
  readonly number: number
  readonly title: string
  /** That of its weakest part. */
  readonly status: ItemStatus
  readonly parts: readonly PartResult[]
}

export interface Checklist {
  readonly ok: boolean
  readonly policy: { readonly file: string; readonly hash: string }
  readonly items: readonly ItemResult[]
}

interface Release extends ChecklistEvidence {
  readonly hash: string
  readonly name: string | undefined
  readonly attestations: Attestations
}

const PARTS = new Map(ITEMS.flatMap(({ parts }) => parts.map((part) => [part.id, part])))
const WEAKEST_FIRST: readonly ItemStatus[] = ['open', 'attested', 'checked']

const today = (): string => new Date().toISOString().slice(0, 10)
const refusal = (message: string): DoorwardError =>
  new DoorwardError('cannot-attest', `Nothing was attested. ${message}`)

async function open({ policy: path, release: name, ...rest }: ChecklistOptions): Promise<Release> {
  // An unset variable in a release job must not pass for "any release".
  if (name !== undefined) requireName(name, 'The name of the release')
  const policy = await loadPolicy(path)
  const file = policy.file as string
  let report: Promise<RedteamReport> | undefined
  return {
    policy,
    file,
    name,
    redactByDefault: rest.redactByDefault,
    // Not `policy.hash`: that holds absolute roots, and an attestation must stand in every clone.
    hash: digest(canonical({ ...policy.written, $schema: undefined })),
    attestations: await readAttestations(attestationsOf(file)),
    redteam: () => (report ??= redteam({ ...rest, policy })),
  }
}

/** What a program finds, and what an attestation would have to be about. */
async function examine(
  { check, eachRelease }: ChecklistPart,
  release: Release,
): Promise<{ found?: Finding; about?: string | undefined }> {
  if (!check) return { about: eachRelease && release.name ? `Release ${release.name}` : undefined }
  try {
    const found = await check(release)
    return { found, about: found[1] }
  } catch (error) {
    return { found: ['failed', `It could not be checked: ${messageOf(error)}`] }
  }
}

function lapseOf({ policy, date, about }: Attestation, hash: string, wanted: string | undefined): string | undefined {
  if (policy !== hash) return 'The policy has changed since.'
  if (wanted !== undefined && about !== wanted) return `It was not made for this: ${wanted}`
  return date > today() ? 'That day has not come yet.' : undefined
}

async function judge(part: ChecklistPart, release: Release): Promise<PartResult> {
  const { id, claim } = part
  const { found: [verdict, detail] = [], about } = await examine(part, release)
  if (verdict === 'passed') return { id, claim, status: 'checked', detail }
  if (verdict === 'failed') return { id, claim, status: 'open', why: 'failed', detail }
  const attestation = release.attestations.get(id)
  if (!attestation) return { id, claim, status: 'open', why: 'unattested', detail }
  const lapse = lapseOf(attestation, release.hash, about)
  return lapse
    ? { id, claim, status: 'open', why: 'lapsed', detail: lapse, attestation }
    : { id, claim, status: 'attested', detail, attestation }
}

/** Shows how each item of the release list stands. It writes nothing, and runs no tool. */
export async function checklist(options: ChecklistOptions = {}): Promise<Checklist> {
  const release = await open(options)
  const items = await Promise.all(
    ITEMS.map(async ({ title, parts: listed }, i): Promise<ItemResult> => {
      const parts = await Promise.all(listed.map((part) => judge(part, release)))
      const status = WEAKEST_FIRST.find((standing) => parts.some((part) => part.status === standing)) ?? 'open'
      return { number: i + 1, title, status, parts }
    }),
  )
  return {
    ok: items.every(({ status }) => status !== 'open'),
    policy: { file: release.file, hash: release.hash },
    items,
  }
}

/** Records that a person vouches for these parts, all or none. Gives the file, and what each part claims. */
export async function attest(
  ids: readonly string[],
  { by, note, ...options }: ChecklistOptions & Pick<Attestation, 'by' | 'note'>,
): Promise<{ file: string; claims: string[] }> {
  if (!isName(by)) throw refusal('An attestation needs the name of the person who makes it.')
  const release = await open(options)
  const made = new Map<string, Attestation>()
  const claims: string[] = []
  for (const id of new Set(ids)) {
    const part = PARTS.get(id)
    if (!part) throw refusal(`The list has no part ${quoted(id)}. ${suggest(id, [...PARTS.keys()])}`)
    const { found: [verdict, detail] = [], about } = await examine(part, release)
    if (verdict === 'failed') throw refusal(`"${id}" fails its check, so it must be fixed. ${detail}`)
    if (verdict === 'passed') throw refusal(`"${id}" passes its check, and needs no attestation.`)
    made.set(id, { by: by.trim(), date: today(), policy: release.hash, about, note: note?.trim() || undefined })
    claims.push(part.claim)
  }
  const file = attestationsOf(release.file)
  // Read again, as someone else may have attested while the checks ran.
  writeAttestations(file, new Map([...(await readAttestations(file)), ...made]))
  return { file, claims }
}
