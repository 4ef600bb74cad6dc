// Follows one simple command through the shell: its words, assignments and redirections, and what it does to the state.
import type { Assignment, Command } from 'unbash'
import { judgeCommand } from './command.ts'
import { HARMLESS_ASSIGNMENT } from './harmless.ts'
import { UNKNOWN } from './marks.ts'
import { because } from './reasons.ts'
import { judgeRedirects, type Streams } from './redirects.ts'
import { assign, changeFolder, judgeExport, SHELL_STATE, type Shell, type ShellState } from './state.ts'
import { judgeOpaque, oneWord, wordsOf } from './words.ts'

const PRINTS_NOTHING = /^(?:|:|true|false|cat \/dev\/null|echo(?: -n)? ?|printf )$/
const READS_LINE = /^read(?: -r)?(?: [a-z_]\w*)+$/i
const TAKES_NUMBERS = /^(?:exit|break|continue|printf|test|\[)$/

/** zsh reads a number as arithmetic, and there a quoted `a[$(…)]` runs. */
const runsAsNumber = (word: string): boolean => word.includes('[') && /\$\(|`/.test(word)

function assignedValue(node: Assignment, state: ShellState, shell: Shell): string {
  if (node.index || node.value.type !== 'Word') {
    judgeOpaque(node, state, shell)
    return UNKNOWN
  }
  const value = oneWord(node.value, state, shell)
  return node.append || value.includes(':~') ? UNKNOWN : value
}

/** Gives the command's words, and the state after what it exports. */
function expandWords(
  { name, args }: Command,
  state: ShellState,
  shell: Shell,
): [words: string[], exported: ShellState] {
  const words = name ? wordsOf(name, state, shell) : []
  let exported = state
  for (const arg of args) {
    if (arg.type === 'Word') {
      const made = wordsOf(arg, state, shell)
      if (arg.text === '*') for (const file of made) shell.findings.matchedByStar.add(file)
      words.push(...made)
    } else if (name?.value === 'export') {
      judgeExport(arg.name, shell.findings)
      exported = assign(arg.name, assignedValue(arg, state, shell), exported, shell)
    } else words.push(`${arg.name}=${assignedValue(arg, state, shell)}`)
  }
  return [words, exported]
}

/** Gives the state after the assignments that stand before the command's name. */
function assignPrefix({ prefix }: Command, words: readonly string[], state: ShellState, shell: Shell): ShellState {
  let next = state
  for (const part of prefix) {
    if (part.type !== 'Assignment') continue
    const harmless = HARMLESS_ASSIGNMENT.test(part.text) || (words[0] === 'read' && part.text === 'IFS=')
    if (harmless && words.length > 0) continue
    const value = assignedValue(part, next, shell)
    if (words.length > 0) judgeExport(part.name, shell.findings, value)
    // Shells differ in whether a value that was meant for one command outlasts it.
    next = assign(part.name, words.length > 0 ? UNKNOWN : value, next, shell)
  }
  return next
}

/**
 * Whether the command wipes a file's content, as in `> a`, or in `sort a > a`, where the shell empties the file before
 * it is read.
 */
function wipesFile(words: readonly string[], { read, emptied }: Streams): boolean {
  if (emptied.length === 0) return false
  const inputs = words[0] === 'echo' ? read : [...read, ...words.slice(1)]
  return PRINTS_NOTHING.test(words.join(' ')) || emptied.some((file) => inputs.includes(file))
}

function run(
  words: readonly string[],
  { input, outputRedirected }: Streams,
  state: ShellState,
  shell: Shell,
): ShellState[] {
  const [name = '', ...args] = words
  const output = judgeCommand(words, { shell, cwd: state.cwd, input })
  if (TAKES_NUMBERS.test(name) && args.some(runsAsNumber)) shell.findings.applyDefault()
  if (name === 'cd') return changeFolder(args, state, shell)
  if (name === 'exit' && args.length < 2 && /^\d*$/.test(args[0] ?? '')) return []
  if (name === 'read' && READS_LINE.test(words.join(' ')))
    return [args.filter((arg) => arg !== '-r').reduce((next, arg) => assign(arg, UNKNOWN, next, shell), state)]
  if (SHELL_STATE.test(name)) shell.findings.applyDefault()
  return [output === undefined || outputRedirected ? state : { ...state, output }]
}

/** Gives the states that the command may leave. `piped` is its standard input, if that is known. */
export function runSimple(node: Command, state: ShellState, shell: Shell, piped: string | undefined): ShellState[] {
  const [words, exported] = expandWords(node, state, shell)
  const assigned = assignPrefix(node, words, exported, shell)
  // With no command, the assignments come first.
  const streams = judgeRedirects(node.redirects, words.length > 0 ? state : assigned, shell, piped)
  if (wipesFile(words, streams)) shell.findings.applyDefault(because.empties)
  const onlyAssigns = words.length === 0 || (words.length === 1 && exported !== state)
  const ends = onlyAssigns ? [assigned] : run(words, streams, assigned, shell)
  return streams.mayFail ? [...ends, { ...state, ok: false }] : ends
}
