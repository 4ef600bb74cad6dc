// Flags and flag values that several commands share.
import { type Command, InvalidArgumentError, Option } from 'commander'
import { badInput } from './input.ts'

export const policyOption = (): Option => new Option('--policy <path>', 'the policy file (default: doorward.yaml)')

/** Gives a command's flags to its subcommands too. They may stand before or after the subcommand's name. */
export const shareFlags = (parent: Command): Command =>
  parent
    .enablePositionalOptions(false)
    .configureHelp({ showGlobalOptions: true })
    .hook('preAction', (_, action) => {
      for (const [name, value] of Object.entries(parent.opts())) action.setOptionValue(name, value)
    })

/** Gathers the values of a flag that may be repeated. */
export const repeated = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value]

export const commaList = (text: string): string[] => text.split(',').flatMap((item) => item.trim() || [])

/** An environment variable's list, which may also have one item on each line. */
export const variableList = (text: string): string[] => commaList(text.replace(/[\r\n]/g, ','))

/** Roles that are written as `manager+finance`. */
export const roleList = (text: string): string[] => commaList(text.replaceAll('+', ','))

export function pairOf(text: string, flag: string): [name: string, value: string] {
  const at = text.indexOf('=')
  if (at < 1) throw badInput(`${flag} takes a name, an equals sign and a value: ${flag} NAME=VALUE.`)
  return [text.slice(0, at), text.slice(at + 1)]
}

export function wholeNumber(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text)
  throw new InvalidArgumentError('Give a whole number.')
}

export const listOption = (): Option =>
  new Option('--list <name=a,b>', 'the values of a live list, for in rules; repeat for more lists').argParser(repeated)

export const listsOf = (flags: readonly string[] = []): Record<string, (string | number)[]> =>
  Object.fromEntries(flags.map(listOf))

/** One `--list`. */
function listOf(flag: string): [string, (string | number)[]] {
  const [name, values] = pairOf(flag, '--list')
  // A flag has no types, so 7 stands for both the text and the number.
  return [
    name,
    commaList(values).flatMap((value) => (String(Number(value)) === value ? [value, Number(value)] : value)),
  ]
}
