// What disable and enable share.
import type { Control } from '../../door/control.ts'
import { badInput } from './input.ts'
import { printAll } from './output.ts'

export function switchOf(tool: string | undefined, all: boolean | undefined): string {
  if ((tool === undefined) === !all)
    throw badInput('Name one tool, or give --all. To see what is off: doorward disable --list')
  return tool ?? '*'
}

export const nameOfSwitch = (tool: string): string => (tool === '*' ? 'every tool' : tool)

export async function printSwitches(control: Control): Promise<void> {
  const off = (await control.disabled()).map(
    ({ tool, by, at, reason }) => `  ${nameOfSwitch(tool)}, by ${by} since ${at}${reason ? `: ${reason}` : ''}`,
  )
  await printAll(off.length ? ['Off now:', ...off] : ['Nothing is off.'])
}
