// The narrowest additions to a shell rule that let a command line pass. Only the command line loads this file.
import { builtin } from '../base/builtin.ts'
import { foldedPath, pathBelow } from '../policy/constraints/locate.ts'
import { codingFiles } from './coding-files.ts'
import type { Findings } from './findings.ts'
import { SENSITIVE_VARIABLE } from './harmless.ts'
import { matchesAllowRule, NO_OPERANDS, readRule, wordsOf } from './match.ts'
import type { Command } from './parsed.ts'
import { destinationOf } from './refspec.ts'
import { NUMBER } from './wildcard.ts'

/** One more entry for a list in the shell rule's settings. */
export interface ShellAddition {
  readonly setting: 'allow' | 'env' | 'root' | 'files.readable'
  readonly add: string
}

/** A word that means the same in a rule as on a command line. */
const PLAIN_WORD = /^[\p{L}\p{N}_@%+=:,./?#^~[\]-]+$/u
const SECRET_NAME = /KEY|TOKEN|SECRET|PASS|AUTH|CRED|COOKIE|DSN|UR[IL]$/i
/** A rule for one of these would cover whatever code it is given later. */
const TAKES_CODE: readonly (string | undefined)[] = ['program', 'script', 'code', 'command']

/** Each comment and pull request has a number of its own, so a rule with that number would never apply again. */
function withAnyNumber(word: string, { name, flags, operands }: Command): string {
  const destroys =
    flags.has('-X=DELETE') || /^(?:merge|close|delete)$/.test(name.at(-1) ?? '') || word.endsWith('/merge')
  if (name[0] !== 'gh' || destroys || !operands.includes(word)) return word
  return word.replace(/(?<=^|\/)\d+(?=\/|$)/g, NUMBER)
}

/** The command's words, without what says nothing about its effect: its folder, a message, a request's fields. */
function ruleWords(command: Command, root: string): string[] {
  const { relative } = builtin('node:path')
  const { words, program, harmlessFlags, values, flags, push } = command
  const folders = values.filter(({ kind }) => kind === 'folder').map(({ word }) => word)
  const matters = (word = ''): boolean => PLAIN_WORD.test(word) && !folders.includes(word)
  const dropped = harmlessFlags.filter(
    (places) => program?.group === 'sending' || !places.every((i) => matters(words[i])),
  )
  const kept = words.filter((_, i) => !dropped.flat().includes(i))
  if (push) return ['git', 'push', ...kept.filter((word) => word.startsWith('-')), push.remote, ...push.branches]
  // A rule's paths start at the root, wherever the command ran.
  const fromRoot = (path: string): string => (pathBelow(root, path) === undefined ? path : relative(root, path) || '.')
  const paths = new Map(
    wordsOf(command).flatMap(({ text, path }) =>
      path ? [[text, (text.startsWith('./') && pathBelow(root, path) ? './' : '') + fromRoot(path)] as const] : [],
    ),
  )
  const first = command.path?.startsWith('/') ? fromRoot(command.path).replace(/^(?!\/)/, './') : words[0]
  const method = program?.group === 'sending' && [...flags].find((flag) => /^-X=(?!GET$|HEAD$)[A-Z]+$/.test(flag))
  return [first, ...kept.slice(1).map((word) => paths.get(word) ?? word), ...(method ? method.split('=') : [])]
}

/** The narrowest allow rule for one command, unless it cannot be written or would cover code of any kind. */
export function ruleFor(command: Command, { settings: { catalog } }: Findings, root: string): string | undefined {
  const { program, inner, operands, name } = command
  const kinds = catalog.usageOf(program).operands
  const readsCode = inner.length > 0 ? /^(?:-$|\/dev\/)/.test(inner[0]?.words[0] ?? '') : TAKES_CODE.includes(kinds[0])
  const isMutation = name.join(' ') === 'gh api' && operands[0] === 'graphql'
  // A bare `git push` must not open a protected branch just because that is checked out.
  const isTyped = (name: string): boolean => operands.some((word) => word === name || destinationOf(word) === name)
  if (command.push?.mustBeNamed.some((name) => !isTyped(name))) return undefined
  const words = ruleWords(command, root)
  if (readsCode || isMutation || !words.every((word) => PLAIN_WORD.test(word))) return undefined
  const open = words.map((word) => withAnyNumber(word, command)).join(' ')
  const takesMore = readRule(open, catalog, root).more === 'usual' && kinds.at(-1) !== 'none'
  const rule = takesMore ? `${open} ${NO_OPERANDS}` : open
  return matchesAllowRule(readRule(rule, catalog, root), command) ? rule : undefined
}

/** Opening the home folder, or one that holds it or the project, would open far more than the command used. */
function isTooWide(path: string, root: string): boolean {
  const os = builtin('node:os')
  return /[*?$]/.test(path) || [root, os.homedir(), os.tmpdir()].some((inner) => pathBelow(path, inner) !== undefined)
}

function folderAdditions({ missing }: Findings, root: string): ShellAddition[] {
  const paths = missing.paths.filter(({ path }) => !isTooWide(path, root))
  // Names are judged from a root down, so a root such as ~/.ssh or .git would lose what protects it.
  const isOrdinary = (path: string): boolean => !codingFiles.objection(foldedPath(path.slice(1)), 'remove')
  const roots = paths.filter(({ path, access }) => access === 'work' && isOrdinary(path)).map(({ path }) => path)
  const read = paths.filter(({ access }) => access === 'list' || access === 'read').map(({ path }) => path)
  const isIn = (path: string, folders: string[]): boolean => folders.some((folder) => pathBelow(folder, path))
  return [
    ...roots.filter((path) => !isIn(path, roots)).map((add) => ({ setting: 'root' as const, add })),
    ...read
      .filter((path) => !roots.includes(path) && !isIn(path, [...roots, ...read]))
      .map((add) => ({ setting: 'files.readable' as const, add })),
  ]
}

/** What can be added. The caller judges the line again, since other questions may remain. */
export function additionsFor(findings: Findings, root: string): ShellAddition[] {
  const { commands, variables } = findings.missing
  const rules = commands.flatMap((command) => ruleFor(command, findings, root) ?? [])
  const names = [...variables].filter((name) => !SENSITIVE_VARIABLE.test(name) && !SECRET_NAME.test(name))
  const all: ShellAddition[] = [
    ...rules.map((add) => ({ setting: 'allow' as const, add })),
    ...names.map((add) => ({ setting: 'env' as const, add })),
    ...folderAdditions(findings, root),
  ]
  return all.filter((one, i) => all.findIndex(({ setting, add }) => setting === one.setting && add === one.add) === i)
}
