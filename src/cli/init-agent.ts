// `doorward init --agent`.

import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs'
import { dirname, relative, resolve } from 'node:path'
import { DoorwardError } from '../base/error.ts'
import type { Host } from '../hosts/hooks/host.ts'
import { hostNamed } from '../hosts/hooks/hosts.ts'
import {
  adopt,
  initCommand,
  install,
  installedIn,
  pathInProject,
  settingsOf,
  uninstall,
  userScope,
} from '../hosts/hooks/install.ts'
import { userPolicyFile } from '../hosts/hooks/projects.ts'
import { starterFor, toolsFor } from '../hosts/hooks/starter.ts'
import { requireEnforceable } from '../hosts/unenforceable.ts'
import { loadPolicy } from '../load-policy.ts'

import { badInput } from './common/input.ts'
import { print } from './common/output.ts'
import { policyHere } from './common/settings.ts'
import { diagnose } from './doctor.ts'

export interface AgentFlags {
  readonly undo?: boolean
  readonly user?: boolean
  readonly policy?: string
}

/** Writes the starter, or adds a second host's tools to it. Says what it did. */
async function providePolicy(host: Host, file: string, name: string): Promise<string> {
  if (!existsSync(file)) {
    writeFileSync(file, starterFor(host), { flag: 'wx' })
    return `Wrote ${name}.`
  }
  const policy = await loadPolicy(file)
  requireEnforceable(policy, 'hook')
  const { toolNames, unlisted } = policy
  if ([host.shellTool, host.editTool].every((tool) => toolNames.includes(tool))) return `Kept ${name}.`
  if (unlisted === 'ask') {
    const text = readFileSync(file, 'utf8')
    const added = `\n${toolsFor(host, toolNames)}`
    writeFileSync(file, text + (text.includes('\r\n') ? added.replaceAll('\n', '\r\n') : added))
    const grown = await loadPolicy(file).catch(() => undefined)
    if (grown?.toolNames.includes(host.editTool)) return `Added the tools of ${host.title} to ${name}.`
    writeFileSync(file, text)
  }
  throw new DoorwardError(
    'exists',
    `${name} does not list the tools of ${host.title}, and is unchanged. Give the agent a policy of its own: add --policy ${host.name}.yaml`,
  )
}

/** The one hook for all of the user's projects, with a policy for those that have none. */
async function initForUser(host: Host, flags: AgentFlags): Promise<void> {
  const scope = userScope()
  const { file } = settingsOf(host, scope)
  if (flags.policy) throw badInput('--policy is for one project, and does not go with --user.')
  if (flags.undo)
    return print(
      uninstall(host, scope)
        ? `Took the hook out of ${file}. The policies and the logs stay. To guard one project again, run init in it.`
        : `${file} has no hook of Doorward's, so nothing changed.`,
    )
  const policyFile = userPolicyFile(scope.root)
  mkdirSync(dirname(policyFile), { recursive: true, mode: 0o700 })
  const provided = await providePolicy(host, policyFile, policyFile)
  const changed = install(host, scope)
  await print(
    provided,
    changed ? `Added the hook to ${file}. Restart ${host.title}.` : `${file} already has the hook.`,
    `To use a project's own policy there and in its worktrees, run in it: doorward init --agent ${host.name}`,
    `To take the hook out: ${initCommand(host, scope)} --undo`,
    '',
  )
  await diagnose(host, scope, realpathSync('.'))
}

function undo(host: Host, root: string): string {
  if (uninstall(host, { root })) return `Took the hook out of ${host.settings}. The policy and the log stay.`
  if (adopt(host, root, undefined)) return "Your hook no longer applies this project's policy, but your own."
  return `${host.settings} has no hook of Doorward's, so nothing changed.`
}

export async function initAgent(agent: string, flags: AgentFlags): Promise<void> {
  const host = hostNamed(agent)
  if (flags.user) return initForUser(host, flags)
  const root = realpathSync('.')
  if (flags.undo) return print(undo(host, root))
  const name = relative(root, resolve(flags.policy ?? policyHere() ?? 'doorward.yaml'))
  // Read first, so that settings which cannot be used leave nothing half done.
  const { file } = settingsOf(host, { root })
  const provided = await providePolicy(host, flags.policy ? resolve(name) : pathInProject(root, name), name)
  const user = userScope()
  const hasUserHook = installedIn(user).includes(host)
  if (hasUserHook) {
    adopt(host, root, name)
    // With a hook of its own too, the project would have each call judged twice.
    if (file !== host.userSettings(user.root)) uninstall(host, { root })
  }
  const installed = hasUserHook
    ? `Your hook now applies ${name} in this project and its worktrees.`
    : install(host, { root }, name)
      ? `Added the hook to ${host.settings}. It holds this machine's paths, so git is told to ignore it. Restart ${host.title}.`
      : `${host.settings} already has the hook.`
  await print(provided, installed, `To take it out: doorward init --agent ${host.name} --undo`, '')
  await diagnose(host, hasUserHook ? user : { root }, root)
}
