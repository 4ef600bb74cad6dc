// From the parser's words to the strings that a program would get.
import { forEachChild, type ParsedScript, type SyntaxNode, type Word, type WordPart } from 'unbash'
import { builtin } from '../base/builtin.ts'
import { expand, quote, tilde, unquote } from './expand.ts'
import { isHarmlessVariable, PUBLIC_VARIABLE } from './harmless.ts'
import { FOUND, isKnown, PIPE, QUOTED, SPLIT, UNKNOWN } from './marks.ts'
import { because } from './reasons.ts'
import type { Shell, ShellState } from './state.ts'

const PLAIN = /^[^\\*?[{~$]*$/
/** These run nothing: a sum of plain numbers, or the exit codes of a pipeline. */
const INERT = /^\$\(\([\d\s()+*/%-]*\)\)$|^\$\{PIPESTATUS\[[\d@*]\]\}$/
/** A variable with a plain default, or with a plain start or end cut off. */
const TRIMMED = /^\$\{(\w+)(?::?-|%%?|##?)[\w*./-]*\}$/
/** Bash joins a name across a line continuation, and the parser does not. */
const BROKEN_NAME = /\$\w*\\\n/
/** What zsh reads as a flag, modifier or subscript of a variable, and Bash as text. */
const ZSH_ONLY = /\$[=~^]+\w|\$[a-z_]\w*(?::[a-z]|\[)/i
/** The opening of a substitution, unless it plainly closes again with nothing nested in it. */
const OPENING = /[$<>]\((?!(?:(?!case)[\w ./@%^*,:=+|$-]|'[^'()]*'|"[\w ./@#$-]*"|<(?!<))*\))/g

/** In steps. The parser may scan the whole text again for each substitution that nests. */
export const costOfParsing = (text: string): number => (text.length * (2 + (text.match(OPENING)?.length ?? 0))) / 128

function variable(name: string, state: ShellState, { findings }: Shell): string {
  const value = name === 'PWD' ? state.pwd : state.variables.get(name)
  findings.spend((value?.length ?? 0) >> 6)
  if (value !== undefined) return value
  if (name === 'HOME') return builtin('node:os').homedir()
  if (name === 'TMPDIR' && process.env.TMPDIR) return process.env.TMPDIR
  // Each of these is always a number.
  if (name === '?' || name === '$' || name === '#') return '0'
  const shown = name === '!' || PUBLIC_VARIABLE.test(name) || isHarmlessVariable(name, findings.settings.env)
  if (!shown) findings.applyDefault(because.variable)
  return UNKNOWN
}

/** Judges a nested script, and gives what it prints. */
function outputOf(part: { text: string; script: ParsedScript | undefined }, state: ShellState, shell: Shell): string {
  shell.findings.spend(costOfParsing(part.text))
  if (!part.script) throw because.unparsed
  const output = shell.subshell(part.script, state)
  if (output !== undefined && shell.findings.printedBranches.has(output)) shell.findings.readsHead = true
  return output === undefined || output.includes(FOUND) ? UNKNOWN : output
}

/** Objects to something that cannot be worked out, and judges the commands inside it, which may be denied. */
export function judgeOpaque(node: SyntaxNode, state: ShellState, shell: Shell): void {
  shell.findings.applyDefault()
  const visit = (child: SyntaxNode): void => {
    if ('script' in child) outputOf(child, state, shell)
    else if (/^(?:CompoundList|Command|Redirected)$/.test(child.type)) shell.subshell(child, state)
    else shell.findings.nested(() => forEachChild(child, visit))
  }
  forEachChild(node, visit)
}

/** The value of a part that the shell substitutes. */
function substitute(part: WordPart, state: ShellState, shell: Shell): string {
  if (part.type === 'SimpleExpansion') return variable(part.text.slice(1), state, shell)
  if (part.type === 'CommandExpansion') return outputOf(part, state, shell).replace(/(?<!\n)\n+$/, '')
  if (part.type === 'ParameterExpansion' && !part.prefix && !part.index && !part.operation)
    return variable(part.parameter, state, shell)
  const trimmed = TRIMMED.exec(part.text)?.[1]
  if (trimmed) variable(trimmed, state, shell)
  else if (!INERT.test(part.text)) judgeOpaque(part, state, shell)
  return UNKNOWN
}

/** The text between double quotes, or of a here-document. */
export const textOf = (parts: readonly WordPart[], state: ShellState, shell: Shell): string =>
  parts.map((part) => (part.type === 'Literal' ? part.value : substitute(part, state, shell))).join('')

const withoutContinuations = (text: string): string => text.replace(/\\./gs, (pair) => (pair === '\\\n' ? '' : pair))

/** An unquoted value splits at spaces and may match files. One that is not known may become any words. */
const splitUnquoted = (value: string): string =>
  value
    .replace(/[\\{},~]/g, '\\$&')
    .replace(/[ \t\n]+/g, SPLIT)
    .replaceAll(UNKNOWN, UNKNOWN + SPLIT + UNKNOWN)

/** The word as `expand` takes it. `unquoted` says what becomes of a value that stands outside quotes. */
function patternOf(word: Word, unquoted: (value: string) => string, state: ShellState, shell: Shell): string {
  const all = (parts: readonly WordPart[]): string => parts.map(each).join('')
  const each = (part: WordPart): string => {
    switch (part.type) {
      case 'Literal':
        return withoutContinuations(part.text)
      case 'SingleQuoted':
        return QUOTED + quote(part.value)
      case 'AnsiCQuoted':
        return isKnown(part.value) ? QUOTED + quote(part.value) : splitUnquoted(UNKNOWN)
      case 'DoubleQuoted':
      case 'LocaleString':
        return QUOTED + quote(textOf(part.parts, state, shell))
      case 'Glob':
        return part.parts ? `[${all(part.parts)}]` : part.text
      case 'BraceExpansion':
        return part.parts ? `{${all(part.parts)}}` : withoutContinuations(part.text)
      case 'ProcessSubstitution':
        outputOf(part, state, shell)
        return PIPE
      default:
        return unquoted(substitute(part, state, shell))
    }
  }
  if (isAmbiguous(word)) shell.findings.applyDefault()
  return word.parts ? all(word.parts) : withoutContinuations(word.text)
}

/** Whether a variable in the word may be read in another way than the parser read it. */
export function isAmbiguous({ text, parts = [] }: { text: string; parts?: Word['parts'] }): boolean {
  if (!text.includes('$')) return false
  const spell = (part: WordPart): string => {
    if (part.type === 'DoubleQuoted') return `"${part.parts.map(spell).join('')}"`
    return part.type === 'SingleQuoted' || part.type === 'CommandExpansion' ? "''" : part.text
  }
  const live = parts.length > 0 ? parts.map(spell).join('') : text
  // Braces expand before variables, so `$a{b,c}` reads $ab and $ac.
  const renames = parts.some(({ type }) => type === 'BraceExpansion') && /\$\w*[{},]/.test(live)
  return renames || BROKEN_NAME.test(live) || ZSH_ONLY.test(live.replace(/\\./g, '  '))
}

/** The arguments that a word becomes. */
export function wordsOf(word: Word, state: ShellState, shell: Shell): string[] {
  if (PLAIN.test(word.text) && !word.parts) return [word.value]
  // Whichever number a sum of plain numbers comes to, it is as harmless as any other.
  if (word.text.startsWith('$((') && INERT.test(word.text) && word.parts?.[0]?.type === 'ArithmeticExpansion')
    return ['1']
  const only = word.parts?.length === 1 ? word.parts[0] : undefined
  if (only?.type === 'SingleQuoted') return [only.value]
  if (only?.type === 'DoubleQuoted' && !isAmbiguous(word)) return [textOf(only.parts, state, shell)]
  const pattern = patternOf(word, splitUnquoted, state, shell)
  // Whether or not this system has nproc, the word stays the one flag.
  return word.text === '-j$(nproc)' ? ['-j1'] : expand(pattern, state.cwd, shell.findings.spend)
}

/** A word where the shell neither splits nor matches files, as in an assignment. */
export const oneWord = (word: Word, state: ShellState, shell: Shell): string =>
  unquote(tilde(patternOf(word, quote, state, shell)))
