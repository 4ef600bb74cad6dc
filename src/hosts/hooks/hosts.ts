// The coding agents that the hook serves.
import { DoorwardError } from '../../base/error.ts'
import { suggest } from '../../base/suggest.ts'
import { claudeCode } from './claude-code.ts'
import { codex } from './codex.ts'
import { cursor } from './cursor.ts'
import { gemini } from './gemini.ts'
import type { Host } from './host.ts'

export const HOSTS: readonly Host[] = [claudeCode, codex, gemini, cursor]
export const HOST_NAMES: string[] = HOSTS.map(({ name }) => name)

export function hostNamed(name: string): Host {
  const host = HOSTS.find((one) => one.name === name)
  if (host) return host
  throw new DoorwardError(
    'unknown-host',
    `That is not a coding agent that Doorward knows. ${suggest(name, HOST_NAMES)}`,
  )
}
