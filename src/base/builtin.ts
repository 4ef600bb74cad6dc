import { DoorwardError } from './error.ts'

interface Builtins {
  'node:child_process': typeof import('node:child_process')
  'node:fs': typeof import('node:fs')
  'node:module': typeof import('node:module')
  'node:os': typeof import('node:os')
  'node:path': typeof import('node:path')
  'node:url': typeof import('node:url')
}

/** A Node module, fetched on use rather than imported, so that the root entry also loads in workers and browsers. */
export function builtin<Name extends keyof Builtins>(name: Name): Builtins[Name] {
  const found = globalThis.process?.getBuiltinModule?.(name)
  if (!found) throw new DoorwardError('needs-node', `This feature needs ${name}. Run it on Node 20.16 or newer.`)
  return found as Builtins[Name]
}
