// Judges a script or task by what it runs.
// Its file is the owner's, so an unknown program in it counts as the project's own code, as a test does.
import type { Violation } from '../policy/constraints/constraint.ts'
import { textOfFile } from '../policy/constraints/denied-files.ts'
import { pathBelow } from '../policy/constraints/locate.ts'
import { Findings, type TaskVerdict } from './findings.ts'
import type { Command } from './parsed.ts'
import { MOST_TASKS } from './reasons.ts'
import { repositoryAround } from './repository.ts'
import type { Shell } from './state.ts'
import { type TaskBody, taskBodyOf } from './task-files.ts'
import { anyTextTest } from './wildcard.ts'

const DOWNLOADS = /^(?:curl|wget|gh api|docker pull|git (?:fetch|pull|clone|ls-remote))$/
const REMOVES = /^(?:rm|unlink|shred|rimraf)$/
const DISCARDS =
  /^(?:git (?:clean|restore|reset --hard|checkout --|stash (?:drop|clear))|docker .*(?:prune|volume rm|-v))$/
const BUILD_OUTPUT =
  /^(?:dist|build|out|target|obj|coverage|htmlcov|te?mp|node_modules|__pycache__|\.(?:next|nuxt|turbo|coverage|\w*cache))$|\.(?:[oad]|so|py[co]|class|out|log|egg-info|tsbuildinfo)$/
const OWNERS_RULE = ['command-denied', 'command-asks', 'command-protected']

/** Notes refusals instead of throwing them, so that `source .env` does not hide a push that follows. */
class TaskFindings extends Findings {
  readonly codes = new Set<string>()

  override report(objection: Violation | undefined): void {
    if (objection) this.codes.add(objection.code)
  }
}

/** Whether a build can make the file again: it has a usual name, or the project's .gitignore lists it. */
function isBuildOutput(path: string, folder: string): boolean {
  const top = repositoryAround(folder)?.top ?? folder
  const parts = pathBelow(top, path)?.split('/') ?? []
  const ignored = [top, folder].flatMap((one) => textOfFile(`${one}/.gitignore`)?.split('\n') ?? [])
  const patterns = ignored.map((line) => line.trim().replace(/^(?:\*\*)?\/|\/\*?$/g, '')).filter(Boolean)
  const names = parts.flatMap((part, i) => [part, parts.slice(0, i + 1).join('/')])
  return parts.some((part) => BUILD_OUTPUT.test(part)) || patterns.some((one) => names.some(anyTextTest(one)))
}

function deletesOrSends(command: Command, folder: string, findings: Findings): boolean {
  const { program, name, risks, operands, cwd } = command
  if (name[0] === 'rsync') return operands.some((word) => word.includes(':'))
  if (program?.group === 'sending') return !DOWNLOADS.test(program.name) || risks.some((risk) => risk.includes(' -X='))
  if (!REMOVES.test(name.join(' '))) return risks.some((risk) => DISCARDS.test(risk))
  const isScratch = (path: string): boolean => /^\/(?:private\/)?tmp\/./.test(path) && !pathBelow(folder, path)
  return operands.some((word) => {
    const path = findings.locate(word, cwd)?.named
    return path !== undefined && !isBuildOutput(path, folder) && (path === folder || !isScratch(path))
  })
}

function verdictOn({ folder, lines }: TaskBody, shell: Shell): TaskVerdict {
  const found = new TaskFindings(shell.findings.settings, shell.findings.files, shell.findings.tasks)
  for (const line of lines) if (!found.runsHarmfulTask) shell.tryScript(line, folder, found)
  const harms =
    found.runsHarmfulTask ||
    OWNERS_RULE.some((code) => found.codes.has(code)) ||
    found.missing.commands.some((command) => deletesOrSends(command, folder, found))
  if (harms) return 'harms'
  return found.codes.size === 0 ? 'passes' : 'unknown'
}

/**
 * Whether the preset allows a command, given whether its name alone would.
 * A task that is seen to delete or send asks whatever its name, and a script whose every command passes needs no usual name.
 */
export function passesAsTask(command: Command, passesByName: boolean, shell: Shell): boolean {
  const { findings } = shell
  const body = taskBodyOf(command)
  if (!body) return passesByName
  const key = JSON.stringify(body)
  if (!findings.tasks.has(key)) {
    // The first entry also ends the search where tasks call each other.
    findings.tasks.set(key, 'unknown')
    findings.tasks.set(key, findings.tasks.size > MOST_TASKS ? 'harms' : verdictOn(body, shell))
  }
  const verdict = findings.tasks.get(key)
  findings.runsHarmfulTask ||= verdict === 'harms'
  if (verdict === 'harms' || passesByName) return verdict !== 'harms'
  if (verdict !== 'passes' || !body.isComplete || command.path !== undefined) return false
  // Judged once more as part of the line, so that the files which it changes count as edits. Once is enough, and the
  // work would otherwise double with each task that starts another twice.
  if (findings.includedTasks.has(key)) return true
  findings.includedTasks.add(key)
  for (const line of body.lines) shell.script(line, body.folder)
  return true
}
