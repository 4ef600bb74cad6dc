// The list of commands. A run loads only the file of the command that it names.
import type { Command } from 'commander'
import { messageOf } from '../base/error.ts'
import { EXIT, warn } from './common/output.ts'
import { createProgram } from './common/program.ts'

type Load = () => Promise<{ define(program: Command): void }>

/** Under the headings of the help, and in its order. */
const COMMANDS: Record<string, Record<string, Load>> = {
  'Start:': {
    demo: () => import('./demo.ts'),
    init: () => import('./init.ts'),
    chat: () => import('./chat.ts'),
  },
  'Guard a server or a coding agent:': {
    mcp: () => import('./mcp.ts'),
    login: () => import('./login.ts'),
    accept: () => import('./accept.ts'),
    serve: () => import('./serve.ts'),
    hook: () => import('./hook.ts'),
    doctor: () => import('./doctor.ts'),
    allow: () => import('./allow.ts'),
    suggest: () => import('./suggest.ts'),
  },
  'Work on text:': {
    read: () => import('./read.ts'),
    redact: () => import('./redact.ts'),
    scan: () => import('./scan.ts'),
    route: () => import('./route.ts'),
    models: () => import('./models.ts'),
  },
  'Test a policy:': {
    check: () => import('./check.ts'),
    replay: () => import('./replay.ts'),
    redteam: () => import('./redteam.ts'),
    checklist: () => import('./checklist.ts'),
  },
  'Run a door:': {
    approvals: () => import('./approvals.ts'),
    approve: () => import('./approve.ts'),
    reject: () => import('./reject.ts'),
    audit: () => import('./audit.ts'),
    report: () => import('./report.ts'),
    disable: () => import('./disable.ts'),
    enable: () => import('./enable.ts'),
  },
}

export const commandNamed = (word: string): Load | undefined =>
  Object.values(COMMANDS).find((group) => Object.hasOwn(group, word))?.[word]

/** Defines the command that `word` names. The help and a misspelt name need them all. */
async function defineCommands(program: Command, word: string): Promise<void> {
  if (word === '--version' || word === '-V') return
  const named = commandNamed(word)
  if (named) return (await named()).define(program)
  for (const [heading, group] of Object.entries(COMMANDS)) {
    program.commandsGroup(heading)
    for (const load of Object.values(group)) (await load()).define(program)
  }
  program.commandsGroup('More:').helpCommand('help [command]', 'show the help of a command')
}

function fail(error: unknown): void {
  process.exitCode = EXIT.broken
  warn(messageOf(error))
}

/** `word` is the first one after `doorward`. */
export async function main(word: string): Promise<void> {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // A reader such as `head` has seen enough.
    if (error.code !== 'EPIPE') fail(error)
    process.exit()
  })
  // With nowhere to write its messages, a command still does its work and gives its exit code.
  process.stderr.on('error', () => {})
  try {
    const program = createProgram()
    await defineCommands(program, word)
    await program.parseAsync()
  } catch (error) {
    fail(error)
  }
}
