// What `preset: coding` takes for everyday work.
import type { Catalog } from './catalog.ts'
import { FIXING_TASK, isEverydayTask, MANIFEST, REMOTE, WIPING_FLAG } from './harmless.ts'
import { permits, readRule } from './match.ts'
import { ALSO_EVERYDAY, PROJECT_BIN, PROJECT_PYTHON, REWRITING } from './programs/index.ts'
import type { Command, Value } from './read.ts'

function onlyAsksAbout({ name, flags, operands, inner }: Command): boolean {
  const asks = flags.size === 1 && (flags.has('--version') || flags.has('--help'))
  return asks && name.length === 1 && operands.length + inner.length === 0
}

function isEverydayValue({ kind, word }: Value, isTool: boolean): boolean {
  if (kind === 'task') return isEverydayTask(word)
  if (kind === 'number') return /^\d+$/.test(word)
  if (kind === 'manifest') return MANIFEST.test(word)
  if (kind === 'read') return !(isTool && (REMOTE.test(word) || WIPING_FLAG.test(word)))
  return kind !== 'none'
}

/** With `fetched`, a package runner gets the program by name, so `cat` is not the system's. */
export function isEveryday(command: Command, fetched: boolean, catalog: Catalog): boolean {
  const { program, words, path, values, risks } = command
  if (!program) return false
  const isTool = program.group === 'packaged' || (program.group === 'building' && !fetched)
  const genuine = path === undefined ? isTool || !fetched : (isTool ? PROJECT_BIN : PROJECT_PYTHON).test(words[0])
  if (!genuine) return false
  const plain = risks.length === 0 && (isTool || program.group === 'everyday')
  if ((plain && values.every((value) => isEverydayValue(value, isTool))) || onlyAsksAbout(command)) return true
  if (words.some((word) => REMOTE.test(word))) return false
  const forms = ALSO_EVERYDAY.filter((form) => form.startsWith(`${program.name} `))
  return forms.some((form) => permits(readRule(form, catalog, '/'), command))
}

/** Whether it changes files that it does not name, as a formatter or a merge does. */
export function rewrites({ program, flags, values, operands }: Command): boolean {
  const onlyBranches = operands.length === 0 && (flags.has('-b') || flags.has('-c'))
  if (!program || onlyBranches || flags.has('--check') || operands.includes('--check')) return false
  const fixes = values.some(({ kind, word }) => kind === 'task' && FIXING_TASK.test(word))
  return fixes || flags.has('--fix') || flags.has('--write') || REWRITING.test(program.name)
}
