// Answers a question about a shell command with "always": finds what the policy lacks for the command to pass.
import { isObject, type Json, type JsonObject } from '../../base/json.ts'
import { type ConstraintContext, Violation } from '../../policy/constraints/constraint.ts'
import type { Policy } from '../../policy/index.ts'
import { SettingPath } from '../../policy/setting-path.ts'
import { compileShell, type ShellRule } from '../../shell/index.ts'
import { additionsFor, ruleFor, type ShellAddition } from '../../shell/propose.ts'
import type { ListAddition } from '../policy-edit.ts'

/** An argument that has the shell rule, with that rule's settings as they are written. */
export interface ShellArgument {
  readonly tool: string
  readonly arg: string
  readonly written: JsonObject
  readonly file: string | undefined
}

const entriesOf = (value: Json | undefined): [string, JsonObject][] =>
  Object.entries(isObject(value) ? value : {}).filter((entry): entry is [string, JsonObject] => isObject(entry[1]))

export const shellArguments = ({ written, file }: Policy): ShellArgument[] =>
  entriesOf(written.tools).flatMap(([tool, { args }]) =>
    entriesOf(args).flatMap(([arg, { shell }]) =>
      isObject(shell) ? [{ tool, arg, written: shell as JsonObject, file }] : [],
    ),
  )

const compileRule = ({ written, file }: ShellArgument): ShellRule =>
  SettingPath.read(file ? { file } : {}, (at) => compileShell(written, at))

function withShellAddition(written: JsonObject, { setting, add }: ShellAddition): JsonObject {
  const extended = (list: Json = []): Json[] => [...[list].flat(), add]
  if (setting !== 'files.readable') return { ...written, [setting]: extended(written[setting]) }
  const files = (written.files ?? {}) as JsonObject
  return { ...written, files: { ...files, readable: extended(files.readable) } }
}

const inPolicy = ({ tool, arg }: ShellArgument, { setting, add }: ShellAddition): ListAddition => ({
  list: ['tools', tool, 'args', arg, 'shell', ...setting.split('.')],
  add,
})

/** The entries to add and the argument as it is with them, or else the objections that no entry can remove. */
export type AllowResult = { additions: ListAddition[]; extended: ShellArgument } | { objections: Violation[] }

export function allowAlways(argument: ShellArgument, line: string, context: ConstraintContext): AllowResult {
  const { examine, roots } = compileRule(argument)
  const before = examine(line, context)
  if (before instanceof Violation) return { objections: [before] }
  const additions = additionsFor(before, roots[0] as string)
  const extended = { ...argument, written: additions.reduce(withShellAddition, argument.written) }
  const after = additions.length > 0 ? compileRule(extended).examine(line, context) : before
  const objections = after instanceof Violation ? [after] : [...after.questions.values()]
  return objections.length > 0
    ? { objections }
    : { additions: additions.map((one) => inPolicy(argument, one)), extended }
}

/** Rules for the commands of a line that are merely unknown. What deletes, sends or has a risky flag is left out. */
export function rulesForUnlisted(argument: ShellArgument, line: string): ListAddition[] {
  const { examine, roots } = compileRule(argument)
  const found = examine(line, {})
  if (found instanceof Violation) return []
  const unlisted = found.missing.commands.filter(({ risks }) => risks.length === 0)
  const rules = unlisted.flatMap((command) => ruleFor(command, found, roots[0] as string) ?? [])
  return rules.map((add) => inPolicy(argument, { setting: 'allow', add }))
}
