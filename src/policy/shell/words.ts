// From the parser's words to the strings that a program would get.
import type { ParsedScript, SyntaxNode, Word, WordPart } from 'unbash'
import { expand, quote, type Spend, tilde, unquote } from './expand.ts'
import { isKnown, QUOTED, SPLIT, UNKNOWN } from './marks.ts'

/** What a word needs from the shell around it. */
export interface Scope {
  readonly cwd: string
  readonly spend: Spend
  variable(name: string): string
  /** Judges a nested script, and gives what it prints. */
  output(part: { readonly text: string; readonly script: ParsedScript | undefined }): string
  /** Judges the commands inside something that cannot be worked out, and objects to it. */
  opaque(node: SyntaxNode): void
}

const PLAIN = /^[^\\*?[{~]*$/
const EXIT_CODE = /^\$\{PIPESTATUS\[[\d@*]\]\}$/
const ARITHMETIC = /^\$\(\([\d\s()+*/%-]*\)\)$/

/** In steps. The parser may scan the whole text again for each substitution in it. */
export const costOfParsing = (text: string): number =>
  Math.floor((text.length * (2 + (text.match(/[$<>]\(/g)?.length ?? 0))) / 128)

/** The value of a part that the shell substitutes. */
function substitute(part: WordPart, scope: Scope): string {
  if (part.type === 'SimpleExpansion') return scope.variable(part.text.slice(1))
  if (part.type === 'CommandExpansion') return scope.output(part).replace(/(?<!\n)\n+$/, '')
  if (part.type === 'ParameterExpansion' && !part.prefix && !part.index && !part.operation)
    return scope.variable(part.parameter)
  if (EXIT_CODE.test(part.text)) return '0'
  if (!ARITHMETIC.test(part.text)) scope.opaque(part)
  return UNKNOWN
}

/** The text between double quotes, or of a here-document. */
export const textOf = (parts: readonly WordPart[], scope: Scope): string =>
  parts.map((part) => (part.type === 'Literal' ? part.value : substitute(part, scope))).join('')

const bare = (text: string): string => text.replace(/\\./gs, (pair) => (pair === '\\\n' ? '' : pair))

function patternOf(parts: readonly WordPart[], scope: Scope, splits: boolean): string {
  const each = (part: WordPart): string => {
    switch (part.type) {
      case 'Literal':
        return bare(part.text)
      case 'SingleQuoted':
        return QUOTED + quote(part.value)
      case 'AnsiCQuoted':
        return isKnown(part.value) ? QUOTED + quote(part.value) : UNKNOWN + SPLIT + UNKNOWN
      case 'DoubleQuoted':
      case 'LocaleString':
        return QUOTED + quote(textOf(part.parts, scope))
      case 'Glob':
        return part.parts ? `[${patternOf(part.parts, scope, splits)}]` : part.text
      case 'BraceExpansion':
        return part.parts ? `{${patternOf(part.parts, scope, splits)}}` : bare(part.text)
      case 'ProcessSubstitution':
        scope.output(part)
        return '/dev/fd/63'
      default: {
        const value = substitute(part, scope)
        if (!splits) return quote(value)
        return value
          .replace(/[\\{},~]/g, '\\$&')
          .replace(/[ \t\n]+/g, SPLIT)
          .replaceAll(UNKNOWN, UNKNOWN + SPLIT + UNKNOWN)
      }
    }
  }
  return parts.map(each).join('')
}

/** The arguments that a word becomes. */
export function wordsOf(word: Word, scope: Scope): string[] {
  const { parts, text, value } = word
  if (!parts && PLAIN.test(text)) return [value]
  const pattern = parts ? patternOf(parts, scope, true) : bare(text)
  // Braces expand before variables, so `$a{b,c}` reads $ab and $ac.
  const renames = parts?.some(({ type }) => type === 'BraceExpansion') && /\$\w*[{},]/.test(text)
  return renames ? [UNKNOWN, UNKNOWN] : expand(pattern, scope.cwd, scope.spend)
}

/** A word where the shell neither splits nor matches files, as in an assignment. */
export function oneWord({ parts, text }: Word, scope: Scope): string {
  return unquote(tilde(parts ? patternOf(parts, scope, false) : bare(text)))
}
