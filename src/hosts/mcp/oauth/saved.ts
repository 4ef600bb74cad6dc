// The saved sign-in of each remote server: one file that only its owner can read, outside every project.
import fs from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import type { OAuthClientInformationMixed, OAuthDiscoveryState, OAuthTokens } from '@modelcontextprotocol/client'
import { digest } from '../../../base/digest.ts'
import { isObject } from '../../../base/json.ts'
import { replaceFile } from '../../../base/replace-file.ts'
import { userFolder } from '../../home.ts'

export interface SignIn {
  /** Where the tokens came from. They are refreshed only there, whatever the server says later. */
  readonly discovery: OAuthDiscoveryState
  readonly resource: string | undefined
  readonly client: OAuthClientInformationMixed
  readonly tokens: OAuthTokens
}

/** How long a request to the authorization server may take. */
export const REQUEST_MS = 15_000
/** A lock this old was left by a process that died. */
const STALE_LOCK_MS = REQUEST_MS + 5000

const folder = (): string => join(userFolder(), 'oauth')

/** Named after the whole address, so a token goes to no other server. */
const fileOf = (url: string): string => join(folder(), `${digest(new URL(url).href)}.json`)

/** A file that is missing or damaged counts as signed out: signing in again replaces it. */
export function readSignIn(url: string): SignIn | undefined {
  try {
    const saved = JSON.parse(fs.readFileSync(fileOf(url), 'utf8'))
    return [saved.discovery, saved.client, saved.tokens].every(isObject) ? saved : undefined
  } catch {
    return undefined
  }
}

export function saveSignIn(url: string, signIn: SignIn): void {
  fs.mkdirSync(folder(), { recursive: true, mode: 0o700 })
  // A home folder may be a git repository.
  fs.writeFileSync(join(folder(), '.gitignore'), '*\n')
  replaceFile(fileOf(url), JSON.stringify(signIn), { mode: 0o600, flush: true })
}

/** Says whether there was one. */
export function forgetSignIn(url: string): boolean {
  const existed = fs.existsSync(fileOf(url))
  fs.rmSync(fileOf(url), { force: true })
  return existed
}

/** Runs `work` in one process at a time. A server may end the sign-in if a refresh token is used twice. */
export async function whileLocked<Result>(url: string, work: () => Promise<Result>): Promise<Result> {
  const lock = `${fileOf(url)}.lock`
  const unlock = (): void => fs.rmSync(lock, { force: true })
  for (;;) {
    try {
      fs.writeFileSync(lock, '', { flag: 'wx' })
      return work().finally(unlock)
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error
    }
    const takenAt = fs.statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()
    if (Math.abs(Date.now() - takenAt) > STALE_LOCK_MS) unlock()
    await setTimeout(50)
  }
}
