// Collects the objections to one command line, and counts the work against the limits.

import { Question, Violation } from '../policy/constraints/constraint.ts'
import type { DeniedFileList } from '../policy/constraints/denied-files.ts'
import type { Access, FileJudge } from '../policy/constraints/files.ts'
import { type Location, locate } from '../policy/constraints/locate.ts'
import type { ProgramCatalog } from './catalog.ts'
import { isKnown } from './marks.ts'
import type { CommandRule } from './match.ts'
import type { Command } from './parsed.ts'
import { because, DEEPEST, MOST_STEPS } from './reasons.ts'

/** One use of the shell rule, loaded. */
export interface ShellSettings {
  readonly catalog: ProgramCatalog
  readonly allow: readonly CommandRule[]
  readonly ask: readonly CommandRule[]
  readonly deny: readonly CommandRule[]
  readonly coding: boolean
  /** Whether a line may write files with `>`, which is what tee does. */
  readonly mayRedirect: boolean
  readonly defaultAnswer: 'ask' | 'deny'
  readonly env: readonly string[]
  readonly isProtected: (branch: string) => boolean
}

/** Of a task's commands: all pass, one deletes or sends, or neither can be said. */
export type TaskVerdict = 'passes' | 'harms' | 'unknown'

/**
 * The objections to one command line so far. Questions are collected. A denial outweighs everything else, so the first
 * one is thrown.
 */
export class Findings {
  readonly settings: ShellSettings
  readonly files: FileJudge
  readonly questions = new Map<string, Question>()
  /** The names that a bare `*` stood for. */
  readonly matchedByStar = new Set<string>()
  /**
   * What caused a question only because the policy has no entry for it. `doorward allow` writes its rules from these.
   */
  readonly missing = {
    commands: [] as Command[],
    variables: new Set<string>(),
    paths: [] as { readonly path: string; readonly access: Access }[],
  }
  /** The branch names that commands such as `git branch --show-current` were taken to print. */
  readonly printedBranches = new Set<string>()
  /** The judgement rests on which branch is checked out now. */
  readsHead = false
  /** The line may check out another branch, or change where a branch is pushed. */
  movesHead = false
  /** The judgement rests on the names that are in a folder now. */
  readsNames = false
  changesFiles = false
  runsHarmfulTask = false
  /** The tasks that have been looked into, shared with the findings for each task's own commands. */
  readonly tasks: Map<string, TaskVerdict>
  /** The tasks whose commands have been judged as part of this line. */
  readonly includedTasks = new Set<string>()
  /** How many entries have been looked through in whole folders. */
  entriesSeen = 0
  /** The denied files in each folder that the line searches. A large project takes most of a second to list. */
  readonly deniedFiles = new Map<string, DeniedFileList>()
  /** Where each folder that the line names leads. Its files mostly share a few. */
  readonly #folders = new Map<string, string>()
  #steps = 0
  #depth = 0

  constructor(settings: ShellSettings, files: FileJudge, tasks: Map<string, TaskVerdict> = new Map()) {
    this.tasks = tasks
    this.settings = settings
    this.files = files
  }

  report(objection: Violation | undefined): void {
    if (objection instanceof Question) this.questions.set(objection.fault, objection)
    else if (objection) throw objection
  }

  judgeFile(location: Location, access: Access): void {
    const objection = this.files(location, access)
    const isOutside = objection instanceof Question && objection.code === 'path-outside-root'
    if (objection?.code === 'path-outside-root') this.missing.paths.push({ path: location.target, access })
    this.changesFiles ||= access === 'write' || access === 'remove'
    this.report(isOutside ? because.outside : objection)
  }

  /** Asks or denies, as the policy's `default` says. It is for whatever no rule covers. */
  applyDefault(question: Question = because.unresolved): void {
    const { code, fault, advice } = question
    this.report(this.settings.defaultAnswer === 'ask' ? question : new Violation(code, fault, advice))
  }

  /** Where a word leads as a path, or nothing if that cannot be told. */
  locate(word: string, cwd: string): Location | undefined {
    if (!isKnown(word)) return undefined
    const cut = word.lastIndexOf('/') + 1
    try {
      return locate(word.slice(cut), cut > 0 ? this.#follow(word.slice(0, cut), cwd) : cwd)
    } catch {
      return undefined
    }
  }

  #follow(folder: string, cwd: string): string {
    const key = `${cwd}\0${folder}`
    const target = this.#folders.get(key) ?? locate(folder, cwd).target
    this.#folders.set(key, target)
    return target
  }

  readonly spend = (steps: number): void => {
    this.#steps += steps
    if (this.#steps > MOST_STEPS) throw because.tooLarge
  }

  nested<T>(work: () => T): T {
    this.spend(1)
    if (++this.#depth > DEEPEST) throw because.tooLarge
    const result = work()
    this.#depth--
    return result
  }
}
