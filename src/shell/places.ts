// The places outside a project that `preset: coding` lets an agent use: temporary files, plans and library sources.
import { builtin } from '../base/builtin.ts'
import type { Place } from '../policy/constraints/files.ts'
import { locate, pathBelow } from '../policy/constraints/locate.ts'
import { worktreesOf } from './repository.ts'

/** Below the home folder: where hosts keep the agent's plans. */
const PLANS = /^\.(?:claude|cursor|gemini\/tmp\/[^/]+(?:\/[^/]+)?)\/plans(?:\/([^/]+\.md))?$/
/** Below the home folder: downloaded libraries, and long tool output that Claude Code saves for the agent to read. */
const READABLE = /^(?:go\/pkg\/mod|\.cargo\/registry|\.claude\/projects\/[^/]+\/[^/]+\/tool-results)(?:\/|$)/
/** What the system and other programs keep in the temporary folder: tickets, sockets, and code that they will load. */
const NOT_SCRATCH =
  /^(?:\.|krb5cc|ssh-|tmux-|gpg-|systemd-|vscode-|node-compile-cache|v8-compile-cache|jest|tsx-|claude-shell)/

/** Whether the file is this user's and is no socket or pipe, or is yet to be made. */
function isOwn(path: string): boolean {
  const found = builtin('node:fs').lstatSync(path, { throwIfNoEntry: false })
  return !found || (found.uid === (process.getuid?.() ?? found.uid) && (found.isFile() || found.isDirectory()))
}

function inTemporaryFolder(path: string, folder: string): Place | undefined {
  const name = pathBelow(folder, path)
  if (name === undefined) return undefined
  if (name === '') return { kind: 'listable', name }
  const isScratch = !NOT_SCRATCH.test(name) && isOwn(`${folder}/${name.split('/')[0]}`) && isOwn(path)
  return isScratch ? { kind: 'scratch', name } : undefined
}

function inHome(path: string): Place | undefined {
  const name = pathBelow(locate(builtin('node:os').homedir(), '/').target, path) ?? ''
  const plan = PLANS.exec(name)
  if (plan) return plan[1] ? { kind: 'scratch', name: plan[1] } : { kind: 'readable', name: '' }
  return READABLE.test(name) ? { kind: 'readable', name } : undefined
}

/** Gives a function that says what kind of place a path outside the roots is, if it is one of these. */
export function placesAround(roots: readonly string[]): (path: string) => Place | undefined {
  const worktrees = roots.flatMap(worktreesOf)
  // If the project itself lies in the temporary folder, its neighbours there are other projects and not scratch files.
  const temporary = ['/tmp', builtin('node:os').tmpdir()]
    .map((folder) => locate(folder, '/').target)
    .filter((folder) => pathBelow(folder, roots[0] as string) === undefined)
  return (path) => {
    const [name] = worktrees.flatMap((top) => pathBelow(top, path) ?? []).sort((a, b) => a.length - b.length)
    if (name !== undefined) return { kind: 'project', name }
    return inHome(path) ?? temporary.map((folder) => inTemporaryFolder(path, folder)).find(Boolean)
  }
}
