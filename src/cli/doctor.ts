// `doorward doctor`.
import { realpathSync } from 'node:fs'
import { Argument, type Command } from 'commander'
import { DoorwardError } from '../base/error.ts'
import type { Host } from '../hosts/hooks/host.ts'
import { HOST_NAMES, hostNamed } from '../hosts/hooks/hosts.ts'
import type { InstallScope } from '../hosts/hooks/install.ts'
import { EXIT, examples, print } from './common/output.ts'

const NO_SANDBOX =
  "A build or a test runs the project's code, which can do whatever you can, unseen. Turn on the host's sandbox too."

/** What a person would not expect of this install in this folder. */
async function notesOn(host: Host, scope: InstallScope, folder: string): Promise<string[]> {
  const { installedIn } = await import('../hosts/hooks/install.ts')
  if (scope.isUser) {
    const { policyFile, storeFile, notice } = (await import('../hosts/hooks/projects.ts')).projectFor(
      host,
      scope.root,
      folder,
    )
    return [`In this folder the policy is ${policyFile}, and the log is ${storeFile}.`, ...(notice ? [notice] : [])]
  }
  const worktrees = (await import('../shell/repository.ts')).worktreesOf(folder)
  const bare = worktrees.filter((root) => !installedIn({ root }).includes(host))
  const which =
    bare.length > 0 ? `These git worktrees have no hook: ${bare.join(', ')}.` : 'A new git worktree has no hook.'
  return [`${which} To guard them all, and your other projects: doorward init --agent ${host.name} --user`]
}

export async function diagnose(host: Host, scope: InstallScope, folder: string): Promise<void> {
  const findings = (await import('../hosts/hooks/doctor.ts')).checkInstall(host, scope, folder)
  if (findings.some(({ ok }) => !ok)) process.exitCode = EXIT.broken
  const notes = [...(await notesOn(host, scope, folder)), ...host.limits, NO_SANDBOX]
  await print(
    scope.isUser ? `${host.title}, in all of your projects` : host.title,
    ...findings.map(({ ok, text }) => `  ${ok ? 'ok    ' : 'FAILED'} ${text}`),
    ...notes.map((note) => `  note   ${note}`),
  )
}

async function run(name: string | undefined): Promise<void> {
  const { installedIn, userScope } = await import('../hosts/hooks/install.ts')
  const root = realpathSync('.')
  const installs = [{ root }, userScope()]
    .flatMap((scope) => installedIn(scope).map((host) => ({ host, scope })))
    .filter(({ host }) => host.name === (name ?? host.name))
  if (installs.length === 0 && name) return diagnose(hostNamed(name), { root }, root)
  if (installs.length === 0)
    throw new DoorwardError(
      'no-hook',
      `No coding agent has the hook in ${root}. In the project's top folder, run: doorward init --agent ${HOST_NAMES.join('|')}\n` +
        "A git worktree does not get its main checkout's hook. Add --user to guard all of your projects and worktrees.",
    )
  for (const { host, scope } of installs) await diagnose(host, scope, root)
}

export function define(program: Command): void {
  program
    .command('doctor')
    .summary("prove that a coding agent's hook is installed and blocks")
    .description(
      'Starts the installed hook as its host would, and says what that host cannot enforce. Exits 1 on a fault.',
    )
    .addArgument(new Argument('[host]', 'the coding agent (default: each that has the hook)').choices(HOST_NAMES))
    .addHelpText('after', examples('doorward doctor', 'doorward doctor codex'))
    .action(run)
}
