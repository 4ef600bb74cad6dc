// doorward demo: starts the notes example.
import { spawnSync } from 'node:child_process'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import type { Command } from 'commander'
import { EXIT } from './common/output.ts'

/**
 * The example is an application that uses the package like any other, so it is started as a process and not imported.
 */
function run(words: string[]): void {
  const example = join(
    createRequire(import.meta.url).resolve('doorward/package.json'),
    '../dist/examples/notes/main.js',
  )
  const { status, signal, error } = spawnSync(process.execPath, [example, ...words], {
    stdio: 'inherit',
  })
  if (error) throw error
  if (signal) process.kill(process.pid, signal)
  process.exitCode = status ?? EXIT.broken
}

export function define(program: Command): void {
  program
    .command('demo')
    .summary('watch a door guard a folder of notes')
    .argument('[options...]')
    .helpOption(false)
    .passThroughOptions()
    .allowUnknownOption()
    .action(run)
    .configureHelp({ formatHelp: () => 'The example has its own help: doorward demo --help\n' })
}
