// The `shell` constraint: its settings, and how they are read.
import type { JsonObject } from '../base/json.ts'
import { type Constraint, type ConstraintContext, Violation } from '../policy/constraints/constraint.ts'
import { compileFiles, folders, PATTERNS, presetSetting, workingFolder } from '../policy/constraints/files.ts'
import { about, choice, list, named, oneOrMore, refine, type Setting, section, text } from '../policy/setting.ts'
import type { SettingPath } from '../policy/setting-path.ts'
import { ProgramCatalog } from './catalog.ts'
import { codingFiles } from './coding-files.ts'
import type { Findings } from './findings.ts'
import { examineLine } from './line.ts'
import { type CommandRule, matchesAllowRule, readRule } from './match.ts'
import { readCommand } from './read.ts'
import { readUsage } from './usage.ts'
import { anyTextTest } from './wildcard.ts'

const commands = oneOrMore(
  refine(text, (written, at) =>
    /[;&|<>()`$'"\\]|^\s*(?:-|\w+=|\S*\*)/.test(written.replace(/ ""$/, ''))
      ? at.fail('must be one plain command that starts with its program, such as git push --force.')
      : written,
  ),
)
const usage = refine(text, (written, at) => at.orFail(() => readUsage(written)) && written)
const variable = refine(text, (name, at) => (/^\w+$/.test(name) ? name : at.fail("must be a variable's name.")))

const fields = section(
  {
    root: about('The folder or folders that commands work in, relative to this file.', folders),
    preset: presetSetting({ coding: codingFiles }),
    allow: about('Commands that run without asking, such as npm run deploy.', commands),
    ask: about('Commands that need approval.', commands),
    deny: about('Commands that never run, such as git push --force.', commands),
    protect: about(
      'Branches that only a rule which names them lets git push to. The default is main and master.',
      list(text),
    ),
    default: about('What happens to any other command. The default is ask.', choice('ask', 'deny')),
    files: about('Rules for the files that commands name.', section(PATTERNS)),
    env: about('More environment variables that commands may set and read.', oneOrMore(variable)),
    programs: about('The flags and operands of more programs, such as "-o|--output=write read".', named(usage)),
  },
  ['root'],
)

export interface ShellRule {
  readonly roots: string[]
  examine(line: string, context: ConstraintContext): Findings | Violation
}

export function compileShell(written: unknown, at: SettingPath): ShellRule {
  const { root, preset, files, programs, env = [], default: defaultAnswer = 'ask', ...lists } = fields.read(written, at)
  const protectedBranches = (lists.protect ?? ['main', 'master']).map(anyTextTest)
  const catalog = new ProgramCatalog(programs)
  const rules = (texts: string[] = []): CommandRule[] => texts.map((rule) => readRule(rule, catalog, root[0] as string))
  const fileSettings = { root, preset, outside: defaultAnswer, ...files }
  const fileJudge = compileFiles(fileSettings, at)
  const allow = rules(lists.allow)
  const settings = {
    catalog,
    allow,
    ask: rules(lists.ask),
    deny: rules(lists.deny),
    coding: preset === codingFiles,
    mayRedirect:
      preset === codingFiles || allow.some((rule) => matchesAllowRule(rule, readCommand(['tee'], catalog, '/'))),
    defaultAnswer,
    isProtected: (branch: string) => protectedBranches.some((matches) => matches(branch)),
    // Python's tools run the project's code in any case.
    env: preset ? [...env, 'PYTHONPATH', 'DJANGO_SETTINGS_MODULE'] : env,
  }
  return {
    roots: root,
    examine: (line, context) => examineLine(line, settings, fileJudge(context), workingFolder(fileSettings, context)),
  }
}

function read(written: unknown, at: SettingPath): Constraint {
  const { roots, examine } = compileShell(written, at)
  return {
    types: ['string'],
    resolved: { ...(written as JsonObject), root: roots },
    judge(value: string, context) {
      const found = examine(value, context)
      if (found instanceof Violation) return found
      return found.questions.size > 0 ? { value, questions: [...found.questions.values()] } : value
    },
  }
}

export const shell: Setting<Constraint> = about(
  'The value is a Bash command line, and every command in it is judged.',
  {
    schema: fields.schema,
    read,
  },
)
