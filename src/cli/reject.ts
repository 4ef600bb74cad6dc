// doorward reject: refuses a waiting call.
import type { Command } from 'commander'
import { describeApproval } from '../hosts/terminal.ts'
import { examples, printAll } from './common/output.ts'
import { byOption, personOf, type StoreFlags, storeOption, withStore } from './common/store.ts'
import { answeredCall, findWaiting, ID_HELP } from './common/waiting.ts'

const TAKE_BACK = 'To take back an approval, give its whole id from: doorward audit --event approved'

function run(typed: string, flags: StoreFlags & { readonly reason?: string }): Promise<void> {
  return withStore(flags, async (control) => {
    const by = personOf(flags)
    const { id } = await findWaiting(control, typed)
    const rejected = answeredCall(await control.reject(id, { by, reason: flags.reason }), TAKE_BACK)
    await printAll([...describeApproval(rejected), '', `Rejected by ${by}. It will not run.`])
  })
}

export function define(program: Command): void {
  program
    .command('reject')
    .summary('refuse a waiting call')
    .description('Refuses a waiting call. Given the whole id, it also takes back an approval that has not been used.')
    .argument('<id>', ID_HELP)
    .option('--reason <text>', 'why; the model is told, and the log keeps it')
    .addOption(byOption())
    .addOption(storeOption())
    .addHelpText('after', examples('doorward reject 3f9a', 'doorward reject 3f9a --reason "Keep that note."'))
    .action(run)
}
