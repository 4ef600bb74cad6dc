// doorward audit: verifies, exports and prunes the log.
import type { Command } from 'commander'
import { auditKeyOf } from '../store/store.ts'
import type { Progress, Verification } from '../store/verify.ts'
import { defineTail } from './audit-tail.ts'
import { shareFlags } from './common/flags.ts'
import { badInput, linesOf } from './common/input.ts'
import { count, EXIT, examples, print, printJson, progressBar, showStatus, write } from './common/output.ts'
import { byOption, personOf, type StoreFlags, storeOption, withStore } from './common/store.ts'
import { timeOf } from './common/time.ts'

interface VerifyFlags extends StoreFlags {
  readonly head?: string
  readonly json?: boolean
}

function report(found: Verification, { head, json }: VerifyFlags, exported: boolean): Promise<void> {
  if (!found.ok) process.exitCode = EXIT.broken
  if (json) return printJson(found)
  if (!found.ok) return print(`The log does not verify (${found.code}). ${found.message}`)
  const from = found.pruned ? `, after ${found.pruned} that were pruned` : ''
  const lines = [`The log verifies: ${count(found.records, 'record')}${from}.`, `Head: ${found.head}`]
  if (head !== undefined) lines.push('It holds the head that you gave.')
  else if (exported) lines.push('Only --head can show that the end of an export was cut off.')
  else
    lines.push(
      "The head is the last record's number and hash. Save it somewhere else, and pass it as --head next time.",
      `Only that can show that the log was ${found.keyed ? 'put back to an older copy' : 'rewritten from the start'}.`,
    )
  return print(...lines)
}

async function* recordsIn(file: string): AsyncGenerator<string> {
  let empty = true
  for await (const line of linesOf(file)) {
    if (typeof line !== 'string')
      throw badInput(`${file} is not an export, which is lines of UTF-8 text. For a store, use --store.`)
    empty = false
    yield line
  }
  if (empty) throw badInput('The export holds no record, so there is nothing to verify. Export the log again.')
}

const onProgress = ({ checked, total }: Progress): void => showStatus(progressBar(checked, total, 'records'))

async function verify(file: string | undefined, flags: VerifyFlags): Promise<void> {
  const { head } = flags
  if (file === undefined)
    return withStore(flags, async ({ audit }) => {
      const found = await audit.verify({ head, onProgress }).finally(() => showStatus(''))
      await report(found, flags, false)
    })
  const { verifyLines } = await import('../store/verify.ts')
  await report(await verifyLines(recordsIn(file), { head, auditKey: auditKeyOf({}) }), flags, true)
}

function exportLog(flags: StoreFlags): Promise<void> {
  return withStore(flags, async (_, store) => {
    const { storedLines } = await import('../store/log.ts')
    // The hashes cover the exact text, so only a screen gets it with hidden characters spelled out.
    for await (const { text } of storedLines(store)) await (process.stdout.isTTY ? print(text) : write(`${text}\n`))
  })
}

function prune(flags: StoreFlags & { readonly before: Date }): Promise<void> {
  return withStore(flags, async ({ audit }) => {
    const dropped = await audit.prune(flags.before, { by: personOf(flags) })
    await print(`Dropped ${count(dropped, 'record')} from before ${flags.before.toISOString()}.`)
  })
}

function defineVerify(audit: Command): void {
  audit
    .command('verify')
    .description('find an edited, removed, reordered or cut-off record (exit 1)')
    .argument('[file]', 'an export to check instead of the store, or - for standard input')
    .option('--head <head>', 'a head that you kept; the log must still hold it')
    .option('--json', 'print the result as JSON')
    .addHelpText('after', examples('doorward audit verify', 'doorward audit verify log.jsonl --head "$(cat head.txt)"'))
    .action(verify)
}

export function define(program: Command): void {
  const audit = shareFlags(program.command('audit'))
    .summary('show, verify, export or prune the log')
    .description('The log of every decision. If it is signed, set DOORWARD_AUDIT_KEY as the application does.')
    .addOption(storeOption())
    .addHelpText(
      'after',
      examples('doorward audit --event denied --since 2h', 'doorward audit verify', 'doorward audit tail --help'),
    )
  defineTail(audit)
  defineVerify(audit)
  audit
    .command('head')
    .description("print the last record's number and hash, to keep elsewhere")
    .addHelpText('after', examples('doorward audit head > head.txt'))
    .action((flags: StoreFlags) => withStore(flags, async (control) => print(await control.audit.head())))
  audit
    .command('export')
    .description('print the whole log as JSON lines that verify alone')
    .addHelpText('after', examples('doorward audit export > log.jsonl'))
    .action(exportLog)
  audit
    .command('prune')
    .description('drop old records for good; the rest still verifies')
    .requiredOption('--before <time>', 'an age (90d), a day in UTC or a time with its zone', timeOf)
    .addOption(byOption())
    .addHelpText('after', examples('doorward audit prune --before 90d'))
    .action(prune)
}
