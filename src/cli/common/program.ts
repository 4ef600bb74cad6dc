import { createRequire } from 'node:module'
import { Command } from 'commander'
import { warn } from './output.ts'

const FOOTER = `
Start with "doorward demo". Each command has examples: doorward COMMAND --help
Exit codes: 0 allowed, 1 broken, 2 denied, 3 needs approval.`

export const VERSION: string = createRequire(import.meta.url)('doorward/package.json').version

/** The root command. Each subcommand inherits its settings. */
export function createProgram(): Command {
  return new Command('doorward')
    .description('The only door between a language model and what it can do.')
    .version(VERSION)
    .enablePositionalOptions()
    .addHelpText('after', FOOTER)
    .configureOutput({
      outputError(text) {
        const problem = text.replace(/^error: /, '').trim()
        warn(`${problem.replaceAll('\n', ' ').replace(/\.$/, '')}. Add --help to see the usage.`)
      },
    })
}
