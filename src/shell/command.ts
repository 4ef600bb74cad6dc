// Judges one program with its arguments, and whatever it runs in turn.
import { builtin } from '../base/builtin.ts'
import type { Question } from '../policy/constraints/constraint.ts'
import { foundIn, runByFind, runByXargs } from './find.ts'
import type { Findings } from './findings.ts'
import { havePlainNames } from './folders.ts'
import { isPlainScript } from './harmless.ts'
import { isKnown, UNKNOWN } from './marks.ts'
import { type CommandRule, matchesAllowRule, matchesRestriction } from './match.ts'
import { outputOf, withoutCommitMarks } from './output.ts'
import { changesGuard } from './own.ts'
import type { Command, CommandValue } from './parsed.ts'
import { judgeFiles, judgePath, judgeRead, judgeToolWord, judgeWorkingFolder, workingFolderOf } from './paths.ts'
import { isEveryday, leavesFolderAlone, movesHead, PROJECT_PYTHON, rewrites } from './preset.ts'
import { resolvePush } from './push.ts'
import { readCommand } from './read.ts'
import { because } from './reasons.ts'
import { isPush } from './refspec.ts'
import { judgeSearch } from './search.ts'
import { judgeExport, SHELL_STATE, type Shell } from './state.ts'
import { passesAsTask } from './tasks.ts'

/** Where and how a command runs. */
interface Context {
  readonly shell: Shell
  readonly cwd: string
  /** Its standard input, if a pipe or a here-document gives it one. */
  readonly input: string | undefined
  /** A package runner fetches it by name. */
  readonly fetched?: boolean
  /** The command that runs it. */
  readonly wrapper?: Command
  /** An allow rule names it together with its wrapper. */
  readonly allowedWithWrapper?: boolean
}

const ASSIGNMENT = /^([a-z_]\w*)\+?=/i

/** Whether the value would make the program do more than it seems to. */
function isRisky({ kind, word }: CommandValue, cwd: string, findings: Findings): boolean {
  if (kind !== 'branch') return !isPlainScript(kind, word)
  // Given a file rather than a branch, git checkout discards its changes.
  return /[*?[:\\]/.test(word) || builtin('node:fs').existsSync(findings.locate(word, cwd)?.named ?? cwd)
}

/** Whether a word that decides what it does is known only when it runs. */
function isUnresolved(command: Command, { settings: { deny, ask } }: Findings): boolean {
  if (command.words.every(isKnown)) return false
  const matters = ({ kind, word }: CommandValue): boolean => !['any', 'list', 'search'].includes(kind) && !isKnown(word)
  // Any value might be the very one that a rule names.
  const namesValue = ({ command: { name, flags } }: CommandRule): boolean =>
    name[0] === command.name[0] && [...flags].some((flag) => flag.includes('='))
  return !isKnown(command.words[0]) || command.values.some(matters) || deny.some(namesValue) || ask.some(namesValue)
}

/** It does nothing but run another command, which is judged in its place. */
function isTransparent(command: Command, { shell, fetched }: Context): boolean {
  const { program, words, path, risks, inner, flags, operandKinds } = command
  if (program?.group !== 'wrapping' || fetched || risks.length > 0 || operandKinds.includes('none')) return false
  if (path !== undefined && !(shell.findings.settings.coding && PROJECT_PYTHON.test(words[0]))) return false
  return inner.length > 0 && inner.every(({ kind }) => kind !== 'program' && (kind !== 'script' || flags.has('-c')))
}

/** The flags by which an interpreter takes its code from the command line. */
const INLINE_CODE = /^(?:(?:node|tsx|ts-node) -[ep]|python[\d.]* -c|(?:ruby|perl|php) -e)(?:=|$)/

function questionFor({ program, risks, name, push }: Command, { settings, runsHarmfulTask }: Findings): Question {
  if (runsHarmfulTask && program?.group === 'building') return because.harmfulTask
  const onlySends = risks.every((risk) => risk === name.join(' ') || risk.includes(' -X='))
  if (onlySends && push?.branches.some(settings.isProtected)) return because.protectedBranch
  if (program?.group === 'sending' && onlySends) return because.sends(program.name)
  if (risks.some((risk) => INLINE_CODE.test(risk))) return because.inlineCode(program?.name)
  return risks.length > 0 ? because.risky(program?.name) : because.unlisted(program?.name)
}

function denyByRule(command: Command, findings: Findings): void {
  const rule = findings.settings.deny.find((one) => matchesRestriction(one, command))
  if (rule) findings.report(because.denied(command.program?.name, rule.written))
}

/** A program that is not known to run others still might, so a denied command among its words is denied. */
function denyWithin(words: readonly string[], cwd: string, findings: Findings): void {
  const { deny, catalog } = findings.settings
  for (const [i, word] of words.entries()) {
    const name = word.slice(word.lastIndexOf('/') + 1)
    if (i === 0 || !deny.some((rule) => rule.command.name[0] === name)) continue
    findings.spend(words.length - i)
    denyByRule(readCommand(words.slice(i), catalog, cwd), findings)
  }
}

/** Judges a command that a wrapper runs. Assignments may come first, as they do after env. */
function judgeWrapped(words: readonly string[], context: Context): void {
  const { findings } = context.shell
  for (const [i, word] of words.entries()) {
    const variable = ASSIGNMENT.exec(word)?.[1]
    if (variable) judgeExport(variable, findings, word.slice(word.indexOf('=') + 1))
    else {
      // What a wrapper does to the shell itself is not followed.
      if (SHELL_STATE.test(word)) findings.applyDefault()
      judgeCommand(words.slice(i), context)
      return
    }
  }
  // With nothing to run, env prints every variable.
  findings.applyDefault()
}

function judgeInner(command: Command, context: Context): void {
  const { shell, cwd, input } = context
  for (const { kind, words } of command.inner) {
    if (kind === 'code' || (kind === 'script' && command.flags.has('-c'))) {
      const source = kind === 'code' ? words.join(' ') : (words[0] as string)
      if (!isKnown(source)) shell.findings.applyDefault()
      shell.script(source, cwd)
      // Some versions of rtk join the words for a shell, and others run them as they are.
      if (command.name[0] === 'rtk' && words.length > 1) judgeWrapped(words, context)
    } else if (kind === 'program' || kind === 'script') {
      for (const word of words) {
        judgeRead(word, cwd, shell.findings)
        judgeToolWord(word, cwd, shell.findings)
      }
    } else if (kind === 'exec') {
      for (const run of runByFind(words, command)) judgeWrapped(run, { ...context, input: undefined })
    } else if (command.name[0] === 'xargs') {
      const found = foundIn(input)
      const files = found && (command.flags.has('-0') || havePlainNames(found, cwd, shell.findings)) ? found : undefined
      for (const run of runByXargs(words, command, files)) judgeWrapped(run, { ...context, input: undefined })
    } else judgeWrapped(words, { ...context, fetched: kind === 'package', wrapper: command })
  }
}

/** Gives what the command prints, if that is known. */
export function judgeCommand(given: readonly string[], context: Context): string | undefined {
  const words = withoutCommitMarks(given)
  const { shell, input, fetched = false } = context
  const { findings } = shell
  const { catalog, allow, ask, coding } = findings.settings
  findings.spend(words.length)
  const command = readCommand(words, catalog, context.cwd)
  const { program, name, values, risks, inner } = command

  command.cwd = workingFolderOf(command, findings)
  const { cwd } = command
  if (isPush(command)) command.push = resolvePush(command, findings)
  findings.movesHead ||= movesHead(command)

  denyByRule(command, findings)
  if (program?.group !== 'everyday' && changesGuard(command, context.cwd, findings))
    findings.report(because.ownApproval)
  if (!program || program.group === 'other') denyWithin(words, context.cwd, findings)
  const asked = ask.find((rule) => matchesRestriction(rule, command))
  if (asked) findings.report(because.asked(program?.name, asked.written))

  judgeFiles(command, findings)
  judgeSearch(command, input !== undefined, findings)
  if (!leavesFolderAlone(command)) judgeWorkingFolder(command, findings)
  if (rewrites(command)) judgePath('.', 'write', cwd, findings)
  if (isUnresolved(command, findings)) findings.applyDefault()
  for (const value of values) if (isRisky(value, cwd, findings)) risks.push(`${name.join(' ')} ${value.word}`)

  const allowed = allow.find((rule) => matchesAllowRule(rule, command))
  const covered =
    allowed ||
    asked ||
    isTransparent(command, context) ||
    (context.allowedWithWrapper && risks.length === 0) ||
    (coding && (fetched ? isEveryday(command, true) : passesAsTask(command, isEveryday(command, false), shell)))
  if (!covered && isKnown(command.words[0])) {
    findings.missing.commands.push(((fetched || context.wrapper?.flags.has('-m')) && context.wrapper) || command)
    findings.applyDefault(questionFor(command, findings))
  }

  if (inner.length > 0) {
    const allowedWithWrapper = Boolean(allowed?.command.inner.length) && inner.length === 1
    findings.nested(() => judgeInner(command, { shell, cwd, input, allowedWithWrapper }))
  } else if (input !== undefined && input !== UNKNOWN && catalog.usageOf(program).operands[0] === 'script')
    shell.script(input, cwd)
  return outputOf(command, input, findings)
}
