// `doorward doctor`.
import { realpathSync } from 'node:fs'
import { Argument, type Command } from 'commander'
import { DoorwardError } from '../base/error.ts'
import type { Host } from '../hosts/hooks/host.ts'
import { HOST_NAMES, hostNamed } from '../hosts/hooks/hosts.ts'
import { EXIT, examples, print } from './common/output.ts'

const NO_SANDBOX =
  "A build or a test runs the project's code, which can do whatever you can, unseen. Turn on the host's sandbox too."

export async function diagnose(host: Host, root: string): Promise<void> {
  const findings = (await import('../hosts/hooks/doctor.ts')).examine(host, root)
  if (findings.some(({ ok }) => !ok)) process.exitCode = EXIT.broken
  await print(
    host.title,
    ...findings.map(({ ok, text }) => `  ${ok ? 'ok    ' : 'FAILED'} ${text}`),
    ...[...host.limits, NO_SANDBOX].map((limit) => `  note   ${limit}`),
  )
}

async function run(name: string | undefined): Promise<void> {
  const root = realpathSync('.')
  const hosts = name ? [hostNamed(name)] : (await import('../hosts/hooks/install.ts')).installedIn(root)
  if (hosts.length === 0)
    throw new DoorwardError(
      'no-hook',
      `No coding agent has the hook in ${root}. In the project's top folder, run: doorward init --agent ${HOST_NAMES.join('|')}`,
    )
  for (const host of hosts) await diagnose(host, root)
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
