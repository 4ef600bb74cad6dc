// Judges one simple command, and whatever it runs in turn.
import { builtin } from '../../base/builtin.ts'
import type { Findings } from './findings.ts'
import { FIXING_TASK, HARMLESS_VARIABLE, IS_PLAIN, isEverydayTask, MANIFEST, REMOTE } from './harmless.ts'
import { FOUND, isKnown, UNKNOWN } from './marks.ts'
import { type Command, catches, permits, readCommand, readRule } from './match.ts'
import { changesGuard } from './own.ts'
import { judgeFiles, judgePath, judgeRead, locateWord, samplesOf } from './paths.ts'
import { ALSO_EVERYDAY, PROJECT_BIN, PROJECT_PYTHON, REWRITING, SHELL_STATE } from './programs/index.ts'
import { because } from './reasons.ts'

/** Where and how a command runs. */
export interface Setting {
  readonly findings: Findings
  readonly cwd: string
  /** Its standard input, where that is known. */
  readonly input?: string | undefined
  /** Judges the text of a script that runs in a new shell. */
  readonly script: (source: string, cwd: string) => void
  /** A package runner fetches it by name, so `cat` is not the system's. */
  readonly fetched?: boolean
  /** An allow rule names it together with its wrapper. */
  readonly vouched?: boolean
}

export const ASSIGNMENT = /^([a-z_]\w*)\+?=/i

export function judgeExport(name: string, findings: Findings): void {
  if (!HARMLESS_VARIABLE.test(name) && !findings.settings.env.includes(name)) findings.doubt(because.variable)
}

/** The values that would make the program do more than it seems to. */
function riskyValues({ values, name }: Command, cwd: string): string[] {
  const exists = (word: string): boolean => builtin('node:fs').existsSync(locateWord(word, cwd)?.named ?? cwd)
  const risky = values.filter(({ kind, word }) => {
    if (kind === 'sed' || kind === 'awk' || kind === 'jq') return !IS_PLAIN[kind](word)
    // Given a file rather than a branch, git checkout discards its changes.
    return kind === 'branch' && (/[*?[:\\]/.test(word) || exists(word))
  })
  return risky.map(({ word }) => `${name.join(' ')} ${word}`)
}

function isEveryday(command: Command, written: string, { findings, cwd, fetched }: Setting): boolean {
  const { program, path, values, risks, flags, operands, inner } = command
  const { catalog } = findings.settings
  if (!program) return false
  const tool = program.group === 'packaged' || (program.group === 'building' && !fetched)
  const own = tool ? PROJECT_BIN : PROJECT_PYTHON
  if (path === undefined ? fetched && !tool : !own.test(written)) return false
  const wantsHelp = flags.size === 1 && (flags.has('--version') || flags.has('--help'))
  if (wantsHelp && command.name.length === 1 && operands.length + inner.length === 0) return true
  if (
    ALSO_EVERYDAY.some(
      (rule) => rule.startsWith(`${program.name} `) && permits(readRule(rule, catalog, cwd), command, risks),
    )
  )
    return true
  if (risks.length > 0 || !(tool || program.group === 'everyday')) return false
  return values.every(({ kind, word }) => {
    if (kind === 'task') return isEverydayTask(word)
    if (kind === 'number') return /^\d+$/.test(word)
    if (kind === 'manifest') return MANIFEST.test(word)
    return kind === 'read' ? !(tool && REMOTE.test(word)) : kind !== 'none'
  })
}

/** Whether it changes files that it does not name, as a formatter or a merge does. */
function rewrites({ name, flags, values, operands }: Command): boolean {
  const onlyBranches = operands.length === 0 && (flags.has('-b') || flags.has('-c'))
  if (onlyBranches || flags.has('--check') || operands.includes('--check')) return false
  const fixes = values.some(({ kind, word }) => kind === 'task' && FIXING_TASK.test(word))
  return fixes || flags.has('--fix') || flags.has('--write') || REWRITING.test(name.join(' '))
}

/** It does nothing but run another command, which is judged in its place. */
function isTransparent({ program, path, risks, inner, flags }: Command, written: string, setting: Setting): boolean {
  const trusted = path === undefined || (setting.findings.settings.coding && PROJECT_PYTHON.test(written))
  if (program?.group !== 'wrapping' || !trusted || setting.fetched || risks.length > 0) return false
  return inner.length > 0 && inner.every(({ kind }) => kind !== 'program' && (kind !== 'script' || flags.has('-c')))
}

function objectionTo({ program, risks, name }: Command): ReturnType<typeof because.risky> {
  if (program?.group === 'sending' && risks.every((risk) => risk === name.join(' '))) return because.sends(program.name)
  return risks.length > 0 ? because.risky(program?.name) : because.unlisted(program?.name)
}

/** A program that is not known to run others still might, so a denied command among its words is denied. */
function denyWithin(words: readonly string[], { findings, cwd }: Setting): void {
  const { deny, catalog } = findings.settings
  for (const [i, word] of words.entries())
    for (const rule of deny) {
      if (i === 0 || word.slice(word.lastIndexOf('/') + 1) !== rule.command.name[0]) continue
      findings.spend(words.length - i)
      const command = readCommand(words.slice(i), catalog, cwd)
      if (catches(rule, command)) findings.object(because.denied(command.program?.name, rule.written))
    }
}

/** What `{}` stands for, and what `find` prints. */
function foundBy({ operands, flags }: Command): string[] {
  const starts = operands.filter((word) => !/^[()!,]$/.test(word))
  const leavesOut = flags.has('-not') || flags.has('-prune') || operands.includes('!')
  const sought = leavesOut ? [] : [...flags].flatMap((flag) => /^-i?name=([^/]*)$/s.exec(flag)?.[1] ?? [])
  const names = [...sought.flatMap(samplesOf).filter((name) => !/^\.*$/.test(name)), FOUND]
  return (starts.length > 0 ? starts : ['.']).flatMap((start) => names.map((name) => `${start}/${name}`))
}

/** The words of each command that xargs would run. Without -0, a file's name may split into any words. */
function fed(words: string[], { flags }: Command, input: string | undefined): string[][] {
  const items = input?.endsWith(FOUND) && flags.has('-0') && !flags.has('-a') ? input.split('\n') : [UNKNOWN]
  const slot = [...flags].findLast((flag) => flag.startsWith('-I='))?.slice(3)
  return items.map((item) => (slot ? words.map((word) => word.replaceAll(slot, () => item)) : [...words, item, item]))
}

function judgeInner(command: Command, setting: Setting): void {
  const { findings, cwd, input, script } = setting
  for (const { kind, words } of command.inner) {
    if (kind === 'code' || (kind === 'script' && command.flags.has('-c'))) {
      const source = kind === 'code' ? words.join(' ') : (words[0] as string)
      if (!isKnown(source)) findings.doubt()
      script(source, cwd)
    } else if (kind === 'program' || kind === 'script') {
      for (const word of words) judgeRead(word, cwd, findings)
    } else {
      let runs = [words]
      if (kind === 'exec') runs = foundBy(command).map((file) => words.map((word) => word.replaceAll('{}', () => file)))
      else if (command.name[0] === 'xargs') runs = fed(words, command, input)
      for (const run of runs) {
        const start = run.findIndex((word) => !ASSIGNMENT.test(word))
        for (const word of start < 0 ? run : run.slice(0, start))
          judgeExport(ASSIGNMENT.exec(word)?.[1] ?? '', findings)
        // With nothing to run, env prints every variable. What a wrapper does to the shell itself is not followed.
        if (start < 0 || SHELL_STATE.test(run[start] as string)) findings.doubt()
        const inner = { ...setting, fetched: kind === 'package', input: run === words ? input : undefined }
        if (start >= 0) judgeCommand(run.slice(start), inner)
      }
    }
  }
  const readsScript = findings.settings.catalog.usageOf(command.program).operands[0] === 'script'
  if (readsScript && command.inner.length === 0 && input !== undefined) script(input, cwd)
}

/** What a command prints, for the few where that is certain. */
function outputOf(command: Command, words: readonly string[], { cwd, input }: Setting): string | undefined {
  if (words.join(' ') === 'nproc') return '1'
  if (words.length === 1) return words[0] === 'pwd' ? cwd : words[0] === 'cat' ? input : undefined
  const listsFiles = words[0] === 'find' && command.inner.length === 0 && !command.flags.has('-printf')
  return listsFiles && !command.flags.has('-ls') ? foundBy(command).join('\n') : undefined
}

/** Whether the policy lets a line write files with `>`, which is what tee does. */
export function mayRedirect({ settings: { coding, allow, catalog } }: Findings): boolean {
  return coding || allow.some((rule) => permits(rule, readCommand(['tee'], catalog, '/'), []))
}

/** Gives what the command prints, if that is known. */
export function judgeCommand(words: readonly string[], setting: Setting): string | undefined {
  const { findings } = setting
  const { catalog, allow, ask, deny, coding } = findings.settings
  const [written = ''] = words
  findings.spend(words.length)
  const command = readCommand(words, catalog, setting.cwd)
  const { program, values, inner } = command

  const denied = deny.find((rule) => catches(rule, command))
  if (denied) findings.object(because.denied(program?.name, denied.written))
  if (program?.group !== 'everyday' && changesGuard(command, written, setting.cwd)) findings.object(because.ownApproval)
  if (!program || program.group === 'other') denyWithin(words, setting)
  const asked = ask.find((rule) => catches(rule, command))
  if (asked) findings.object(because.asked(program?.name, asked.written))

  const cwd = judgeFiles(command, setting.cwd, findings)
  if (rewrites(command) && program) judgePath('.', 'write', cwd, findings)
  const unknown = values.some(({ kind, word }) => !['any', 'list', 'search'].includes(kind) && !isKnown(word))
  // A value that is not known might be the very one that a rule names.
  const ruled = [...deny, ...ask].some(
    (rule) => rule.command.name[0] === command.name[0] && [...rule.command.flags].some((flag) => flag.includes('=')),
  )
  if (unknown || !isKnown(written) || (ruled && !words.every(isKnown))) findings.doubt()
  command.risks.push(...riskyValues(command, cwd))

  const rule = allow.find((one) => permits(one, command, command.risks))
  const passes =
    rule ||
    asked ||
    isTransparent(command, written, setting) ||
    (setting.vouched && command.risks.length === 0) ||
    (coding && isEveryday(command, written, setting))
  if (!passes && isKnown(written)) findings.doubt(objectionTo(command))
  const vouched = Boolean(rule?.command.inner.length) && inner.length === 1
  findings.nested(() => judgeInner(command, { ...setting, cwd, vouched }))
  return outputOf(command, words, setting)
}
