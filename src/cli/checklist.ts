// doorward checklist: shows the release list, and takes attestations.
import type { Command } from 'commander'
import type { ItemResult, PartResult } from '../redteam/checklist/index.ts'
import { shareFlags } from './common/flags.ts'
import { count, EXIT, examples, printAll, printJson } from './common/output.ts'
import { type Subject, type SubjectFlags, subjectOptions, withSubject } from './common/subject.ts'

interface Flags extends SubjectFlags {
  readonly release?: string
  readonly json?: boolean
  readonly by: string
  readonly note?: string
}

const ID_WIDTH = 14
const LABELS = { failed: 'Failed:', lapsed: 'Lapsed:', unattested: '' }

function describePart({ id, claim, status, why, detail, attestation }: PartResult): string[] {
  const signed = attestation && `By ${attestation.by} on ${attestation.date}.`
  const notes = why ? [LABELS[why], signed, detail] : [signed, detail, attestation?.note]
  const more = status === 'checked' ? '' : notes.filter(Boolean).join(' ')
  const lead = `   ${status.padEnd(10)}${id.padEnd(ID_WIDTH)}`
  return [lead + claim, ...(more ? [' '.repeat(lead.length) + more] : [])]
}

const describe = ({ number, title, status, parts }: ItemResult): string[] => [
  `${number}. ${title}: ${status}`,
  ...parts.flatMap(describePart),
  '',
]

async function show(flags: Flags, subject: Subject): Promise<void> {
  const { checklist } = await import('../redteam/checklist/index.ts')
  const list = await checklist({ ...subject, release: flags.release })
  const open = list.items.flatMap(({ parts }) => parts).filter(({ status }) => status === 'open')
  const failed = open.filter(({ why }) => why === 'failed').length
  if (!list.ok) process.exitCode = failed > 0 ? EXIT.deny : EXIT.ask
  if (flags.json) return printJson(list)
  const lines = list.items.flatMap(describe)
  const waiting = open.length - failed
  if (list.ok) lines.push('Every item is checked or attested.')
  if (failed) lines.push(`${count(failed, 'check')} failed, and must be fixed.`)
  if (waiting) lines.push(`${count(waiting, 'part')} to attest, once true: doorward checklist attest PART... --by NAME`)
  await printAll(lines)
}

async function record(ids: string[], { release, by, note }: Flags, subject: Subject): Promise<void> {
  const { attest } = await import('../redteam/checklist/index.ts')
  const { file, claims } = await attest(ids, { ...subject, release, by, note })
  await printAll([
    `${by} attests:`,
    ...claims.map((claim) => `  ${claim}`),
    `Commit ${file}. This lapses when the policy changes.`,
  ])
}

export function define(program: Command): void {
  const command = subjectOptions(shareFlags(program.command('checklist')))
    .summary('go through the release list')
    .description(
      'Shows each item as checked, attested or open. Exits 2 if a check fails, and 3 if an attestation is missing.',
    )
    .option('--release <name>', 'the release for which the threat model is reviewed')
    .option('--json', 'print the list as JSON')
    .addHelpText(
      'after',
      examples(
        'doorward checklist',
        'doorward checklist --tools tools.js --release 1.4.0 --json',
        'doorward checklist attest retrieval --by ana',
      ),
    )
    .action((flags: Flags) => withSubject(flags, (subject) => show(flags, subject)))
  command
    .command('attest')
    .description('vouch for parts that no program can check')
    .argument('<part...>', 'their ids, as the list shows them')
    .requiredOption('--by <name>', 'who vouches for them')
    .option('--note <text>', 'where the evidence is')
    .addHelpText(
      'after',
      examples('doorward checklist attest threat-model --by ana --release 1.4.0 --note docs/threats.md'),
    )
    .action((ids: string[], flags: Flags) => withSubject(flags, (subject) => record(ids, flags, subject)))
}
