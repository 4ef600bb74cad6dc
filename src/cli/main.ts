#!/usr/bin/env node
import { messageOf } from '../base/error.ts'
import { EXIT, warn } from './common/output.ts'

/** In the order that the help lists them. A run loads only the file of the command that it names. */
const COMMANDS = new Map(
  Object.entries({
    init: () => import('./init.ts'),
    demo: () => import('./demo.ts'),
    chat: () => import('./chat.ts'),
    mcp: () => import('./mcp.ts'),
    serve: () => import('./serve.ts'),
    accept: () => import('./accept.ts'),
    hook: () => import('./hook.ts'),
    doctor: () => import('./doctor.ts'),
    suggest: () => import('./suggest.ts'),
    read: () => import('./read.ts'),
    scan: () => import('./scan.ts'),
    redact: () => import('./redact.ts'),
    route: () => import('./route.ts'),
    check: () => import('./check.ts'),
    replay: () => import('./replay.ts'),
    redteam: () => import('./redteam.ts'),
    checklist: () => import('./checklist.ts'),
    approvals: () => import('./approvals.ts'),
    approve: () => import('./approve.ts'),
    reject: () => import('./reject.ts'),
    audit: () => import('./audit.ts'),
    disable: () => import('./disable.ts'),
    enable: () => import('./enable.ts'),
  }),
)

function fail(error: unknown): void {
  process.exitCode = EXIT.broken
  warn(messageOf(error))
}

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader such as `head` has seen enough.
  if (error.code !== 'EPIPE') fail(error)
  process.exit()
})

try {
  const named = COMMANDS.get(process.argv[2] ?? '')
  const { createProgram } = await import('./common/program.ts')
  const program = createProgram()
  for (const load of named ? [named] : COMMANDS.values()) (await load()).define(program)
  await program.parseAsync()
} catch (error) {
  fail(error)
}
