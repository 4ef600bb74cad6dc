// doorward enable: undoes a kill switch.
import type { Command } from 'commander'
import { examples, print } from './common/output.ts'
import { byOption, personOf, type StoreFlags, storeOption, withStore } from './common/store.ts'
import { nameOfSwitch, printSwitches, switchOf } from './common/switches.ts'

function run(named: string | undefined, flags: StoreFlags & { readonly all?: boolean }): Promise<void> {
  const tool = switchOf(named, flags.all)
  return withStore(flags, async (control) => {
    const wasOff = await control.enable(tool, { by: personOf(flags) })
    await print(`The switch for ${nameOfSwitch(tool)} ${wasOff ? 'is on again' : 'was not off, so nothing changed'}.`)
    await printSwitches(control)
  })
}

export function define(program: Command): void {
  program
    .command('enable')
    .summary('undo disable')
    .description('Undoes one disable, and shows what is still off.')
    .argument('[tool]', 'the tool to switch on')
    .option('--all', 'undo disable --all; tools that were switched off by name stay off')
    .addOption(byOption())
    .addOption(storeOption())
    .addHelpText('after', examples('doorward enable send_email', 'doorward enable --all'))
    .action(run)
}
