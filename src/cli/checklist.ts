import type { Command } from 'commander'
import type { ChecklistOptions, ItemResult, PartResult } from '../redteam/checklist/index.ts'
import { count, EXIT, examples, printAll, printJson } from './common/output.ts'
import { type SetUpFlags, setUpOptions, withSetUp } from './common/setup.ts'

interface Flags extends SetUpFlags {
  readonly release?: string
  readonly json?: boolean
  readonly by: string
  readonly note?: string
}

const ID_WIDTH = 14

function withOptions(
  command: Command,
  work: (flags: Flags, options: ChecklistOptions) => Promise<void>,
): Promise<void> {
  const flags = command.optsWithGlobals<Flags>()
  return withSetUp(flags, (setUp) => work(flags, { ...setUp, release: flags.release }))
}

function describePart({ id, claim, status, why, detail, attestation }: PartResult): string[] {
  const signed = attestation && `By ${attestation.by} on ${attestation.date}.`
  const label = why === 'failed' ? 'Failed:' : why === 'lapsed' && 'Lapsed:'
  const more = status === 'checked' ? '' : [label, signed, detail, !why && attestation?.note].filter(Boolean).join(' ')
  const lead = `   ${status.padEnd(10)}${id.padEnd(ID_WIDTH)}`
  return [lead + claim, ...(more ? [' '.repeat(lead.length) + more] : [])]
}

const describe = ({ number, title, status, parts }: ItemResult): string[] => [
  `${number}. ${title}: ${status}`,
  ...parts.flatMap(describePart),
  '',
]

async function show(flags: Flags, options: ChecklistOptions): Promise<void> {
  const { checklist } = await import('../redteam/checklist/index.ts')
  const list = await checklist(options)
  const open = list.items.flatMap(({ parts }) => parts).filter(({ status }) => status === 'open')
  const failed = open.filter(({ why }) => why === 'failed').length
  if (!list.ok) process.exitCode = failed > 0 ? EXIT.deny : EXIT.ask
  if (flags.json) return printJson(list)
  const waiting = open.length - failed
  await printAll([
    ...list.items.flatMap(describe),
    ...(list.ok ? ['Every item is checked or attested.'] : []),
    ...(failed > 0 ? [`${count(failed, 'check')} failed, and must be fixed.`] : []),
    ...(waiting > 0
      ? [`${count(waiting, 'part')} to attest, once true: doorward checklist attest PART... --by NAME`]
      : []),
  ])
}

async function record(ids: string[], flags: Flags, options: ChecklistOptions): Promise<void> {
  const { attest } = await import('../redteam/checklist/index.ts')
  const { file, claims } = await attest(ids, { ...options, by: flags.by, note: flags.note })
  await printAll([
    `${flags.by} attests:`,
    ...claims.map((claim) => `  ${claim}`),
    `Commit ${file}. This lapses when the policy changes.`,
  ])
}

const withSubject = (command: Command): Command =>
  setUpOptions(command).option('--release <name>', 'the release for which the threat model is reviewed')

export function define(program: Command): void {
  const command = withSubject(program.command('checklist'))
    .summary('go through the release list')
    .description(
      'Shows each item as checked, attested or open. Exits 2 if a check fails, and 3 if an attestation is missing.',
    )
    .option('--json', 'print the list as JSON')
    .addHelpText(
      'after',
      examples(
        'doorward checklist',
        'doorward checklist --tools tools.js --release 1.4.0 --json',
        'doorward checklist attest retrieval --by ana',
      ),
    )
    .action(() => withOptions(command, show))
  withSubject(command.command('attest'))
    .description('vouch for parts that no program can check')
    .argument('<part...>', 'their ids, as the list shows them')
    .requiredOption('--by <name>', 'who vouches for them')
    .option('--note <text>', 'where the evidence is')
    .addHelpText(
      'after',
      examples('doorward checklist attest threat-model --by ana --release 1.4.0 --note docs/threats.md'),
    )
    .action((ids: string[], _, attest: Command) => withOptions(attest, (flags, options) => record(ids, flags, options)))
}
