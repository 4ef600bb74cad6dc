// The root command, whose settings and usage errors every other command inherits.
import { Command } from 'commander'
import manifest from '../../../package.json' with { type: 'json' }
import { warn } from './output.ts'

const FOOTER = `
Start with "doorward demo". Each command has examples: doorward COMMAND --help
Exit codes: 0 allowed, 1 broken, 2 denied, 3 needs approval.`

export const VERSION: string = manifest.version

/** Commander quotes what was typed. Here that may be the very secret to redact, so only a flag's name is kept. */
function usageError(text: string): string {
  const problem = text.replace(/^error: /, '').trim()
  if (problem.startsWith('unknown option') && !/^unknown option '(?:-\w|--[a-z][a-z-]*)'(?:\n\(Did|$)/.test(problem))
    return 'An argument starts with a dash, and is no flag of this command. If it is text, put -- before it'
  return problem
    .replace(/ argument '.*' is invalid\./s, ' has an invalid value.')
    .replaceAll('\n', ' ')
    .replace(/\.$/, '')
}

/** An empty value is mostly a shell variable that was not set. It must not pass for a flag that was left out. */
function refuseEmptyValues(command: Command): void {
  const empty = command.options.find(
    (option) => command.getOptionValue(option.attributeName()) === '' && !option.flags.endsWith('<text>'),
  )
  if (!empty) return
  const fromVariable = command.getOptionValueSource(empty.attributeName()) === 'env'
  command.error(`${fromVariable ? empty.envVar : empty.long} is empty. Give it a value, or leave it out`)
}

export function createProgram(): Command {
  return new Command('doorward')
    .description('The only door between a language model and what it can do.')
    .version(VERSION)
    .enablePositionalOptions()
    .addHelpText('after', FOOTER)
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .configureOutput({ outputError: (text) => warn(`${usageError(text)}. Add --help to see the usage.`) })
    .hook('preAction', (program, action) => {
      for (const command of [action, action.parent ?? program]) refuseEmptyValues(command)
    })
}
