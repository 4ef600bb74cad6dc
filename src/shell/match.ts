// Matches commands against allow, ask and deny rules. A rule is written as a command, and is read as one.
import { locate } from '../policy/constraints/locate.ts'
import type { ProgramCatalog } from './catalog.ts'
import type { Command } from './parsed.ts'
import { readCommand } from './read.ts'
import { destinationOf, isCurrentBranch, isPush } from './refspec.ts'
import type { Kind } from './usage.ts'
import { anyTextTest, confinedTest, type WordTest } from './wildcard.ts'

export interface CommandRule {
  readonly written: string
  readonly command: Command
  /** Its program, subcommands and operands, without a last `*`. */
  readonly words: readonly RuleWord[]
  /** What it says of further operands: a last `*` takes any, and a rule that names no operand takes the usual ones. */
  readonly more: 'any' | 'usual' | 'none'
  readonly flags: readonly WordTest[]
  readonly risks: readonly WordTest[]
}

interface RuleWord {
  readonly text: string
  readonly wide: WordTest
  readonly narrow: WordTest
  /** Tests an absolute path against this word, taken as a path from the root. */
  readonly path: WordTest
}

export interface CommandWord {
  readonly text: string
  /** Where it leads, if it is a file that the command changes or runs. */
  readonly path?: string | undefined
}

/** Ends a rule that covers a program only without operands, as in sudoers. */
export const NO_OPERANDS = '""'
const CHANGED_OR_RUN: readonly (Kind | undefined)[] = ['write', 'remove', 'into', 'program', 'script']

function pathOf(word: string, cwd: string): string | undefined {
  try {
    return locate(word, cwd).named
  } catch {
    // The file rules object to a path that cannot be followed.
    return undefined
  }
}

/** All of a command but its flags. */
export function wordsOf({ name, operands, operandKinds, inner, cwd }: Command): CommandWord[] {
  const word = (text: string, kind?: Kind): CommandWord => ({
    text,
    path: CHANGED_OR_RUN.includes(kind) ? pathOf(text, cwd) : undefined,
  })
  return [
    ...name.map((text) => word(text)),
    ...operands.map((text, i) => word(text, operandKinds[i])),
    ...inner.flatMap(({ kind, words }) => words.map((text, i) => word(text, i === 0 ? kind : undefined))),
  ]
}

/** A push, spelt as `git push REMOTE BRANCH...`. */
const wordsOfPush = ({ name, push }: Command): CommandWord[] | undefined =>
  push && [...name, push.remote, ...push.branches].map((text) => ({ text }))

export function readRule(written: string, catalog: ProgramCatalog, root: string): CommandRule {
  const typed = written.trim().split(/\s+/)
  const isClosed = typed.at(-1) === NO_OPERANDS
  const command = readCommand(isClosed ? typed.slice(0, -1) : typed, catalog, root)
  let texts = [...command.name, ...command.operands, ...command.inner.flatMap(({ words }) => words)]
  if (isPush(command)) texts = [...texts.slice(0, 3), ...texts.slice(3).map(destinationOf)]
  const namesOperands = isClosed || texts.length > command.name.length
  const isOpen = texts.at(-1) === '*'
  const words = (isOpen ? texts.slice(0, -1) : texts).map((text) => ({
    text,
    wide: anyTextTest(text),
    narrow: confinedTest(text),
    path: (path: string) => text === '*' || anyTextTest(pathOf(text, root) ?? text)(path),
  }))
  const more = isOpen ? 'any' : namesOperands ? 'none' : 'usual'
  return {
    written,
    command,
    words,
    more,
    flags: [...command.flags].map(anyTextTest),
    risks: command.risks.map(anyTextTest),
  }
}

const hasFlags = (rule: CommandRule, { flags }: Command): boolean => rule.flags.every((test) => [...flags].some(test))

/** For ask and deny. The rule's operands may have other words between them, such as the value of an unknown flag. */
export function matchesRestriction(rule: CommandRule, command: Command): boolean {
  // Where a word that is not known hides the subcommand, it is looked for among the operands.
  const named = rule.command.name.every((word, i) => word === (command.name[i] ?? word))
  if (!named || !hasFlags(rule, command)) return false
  return [wordsOf(command), wordsOfPush(command) ?? []].some((words) => {
    let matched = 0
    for (const { text, path } of words) {
      const next = rule.words[matched]
      if (next && (next.wide(text) || (path !== undefined && next.path(path)))) matched++
    }
    return matched === rule.words.length
  })
}

function fits(expected: RuleWord, word: CommandWord | undefined, command: Command): boolean {
  if (!word) return false
  if (command.push && isCurrentBranch(expected.text)) return !command.push.renames
  return word.path === undefined ? expected.narrow(word.text) : expected.path(word.path)
}

/** Whether the rule covers the words that follow its own. */
function coversRest(rule: CommandRule, rest: CommandWord[], command: Command): boolean {
  if (rule.more === 'any') return true
  // `npm install` does not look like `npm install anything`.
  if (rule.more === 'usual') return rest.length > command.operands.length || !command.operandKinds.includes('none')
  if (!command.unknownFlags.every((flag) => rule.flags.some((test) => test(flag)))) return false
  // `git push origin` names a remote and no branch, so it covers pushing branches under their own names.
  if (command.push && rule.words.length === 3) return !command.push.renames
  // The shell turns `dist/*` into many words.
  const last = rule.words.at(-1) as RuleWord
  return rest.every((word) => last.text.includes('*') && fits(last, word, command))
}

/** For allow. The command has the rule's words, and no operand or risk that the rule does not show. */
export function matchesAllowRule(rule: CommandRule, command: Command): boolean {
  if (rule.command.name[0] !== command.name[0] || rule.command.path !== command.path) return false
  const words = wordsOfPush(command) ?? wordsOf(command)
  const isNamed = (risk: string): boolean => rule.risks.some((test) => test(risk))
  // A flag that the rule gives no value may have any.
  const isCovered = (risk: string): boolean => isNamed(risk) || isNamed(risk.replace(/=.*/s, ''))
  return (
    rule.words.every((expected, i) => fits(expected, words[i], command)) &&
    coversRest(rule, words.slice(rule.words.length), command) &&
    hasFlags(rule, command) &&
    command.risks.every(isCovered) &&
    (command.push?.mustBeNamed ?? []).every((name) => rule.words.some(({ text }) => text === name))
  )
}
