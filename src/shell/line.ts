// Walks a command line as the shell would, through every way that it could go.
import type { AndOr, Case, For, If, ParsedScript, Pipeline, Statement, SyntaxNode, TestExpression, While } from 'unbash'
import { forEachChild, parse } from 'unbash'
import { Violation } from '../policy/constraints/constraint.ts'
import type { FileJudge } from '../policy/constraints/files.ts'
import { Findings, type ShellSettings } from './findings.ts'
import { isKnown, UNKNOWN } from './marks.ts'
import { because, LONGEST_LINE } from './reasons.ts'
import { judgeRedirects } from './redirects.ts'
import { runSimple } from './simple.ts'
import { assign, distinct, type Shell, type ShellState, withoutResult } from './state.ts'
import { costOfParsing, judgeOpaque, oneWord, wordsOf } from './words.ts'

/**
 * Code that cannot be reached, as after `exit`, is judged from the start state all the same, in case that `exit` is
 * not the shell's own.
 */
const orStart = (states: ShellState[], start: ShellState): ShellState[] => (states.length > 0 ? states : [start])

const withoutOutput = (state: ShellState): ShellState =>
  state.output === undefined ? state : { ...state, output: undefined }

/** Each method takes the state before a piece of the line, and gives the states that the piece may leave. */
class LineWalker implements Shell {
  readonly findings: Findings
  readonly changed: string[] = []

  constructor(findings: Findings) {
    this.findings = findings
  }

  script(source: string, cwd: string): void {
    this.findings.spend(costOfParsing(source))
    this.subshell(parse(source), { pwd: cwd, cwd, variables: new Map() })
  }

  tryScript(source: string, cwd: string, findings: Findings): void {
    this.findings.spend(costOfParsing(source))
    try {
      new LineWalker(findings).script(source, cwd)
    } catch (thrown) {
      if (!(thrown instanceof Violation)) throw thrown
      findings.report(thrown)
    }
  }

  subshell(node: SyntaxNode, state: ShellState, input?: string): string | undefined {
    const mark = this.changed.length
    const ends = this.findings.nested(() => this.#run(node, withoutResult(state), input))
    this.changed.length = mark
    return ends.length === 1 ? ends[0]?.output : undefined
  }

  #each(node: SyntaxNode | undefined, states: ShellState[]): ShellState[] {
    if (!node) return states
    const ends: ShellState[] = []
    for (const state of distinct(states.map(withoutResult))) ends.push(...this.#run(node, state))
    return distinct(ends)
  }

  #run(node: SyntaxNode, state: ShellState, input?: string): ShellState[] {
    this.findings.spend(1)
    switch (node.type) {
      case 'Command':
        return runSimple(node, state, this, input)
      case 'Script':
      case 'CompoundList':
        if ((node as ParsedScript).errors?.length) throw because.unparsed
        return this.#list(node.commands, state)
      case 'Statement':
        if (!node.background) return this.#run(node.command, state)
        this.subshell(node.command, state)
        return [state]
      case 'Subshell':
        this.subshell(node.body, state)
        return [state]
      case 'AndOr':
        return this.#andOr(node, state)
      case 'Pipeline':
        return this.#pipeline(node, state)
      default:
        return distinct(this.findings.nested(() => this.#compound(node, state)))
    }
  }

  #compound(node: SyntaxNode, state: ShellState): ShellState[] {
    switch (node.type) {
      case 'BraceGroup':
        return this.#run(node.body, state)
      case 'Redirected':
        judgeRedirects(node.redirects, state, this)
        // A redirection that fails skips the whole body.
        return [state, ...this.#run(node.command, state).map(withoutResult)]
      case 'If':
        return this.#if(node, state).map(withoutResult)
      case 'Case':
        return this.#case(node, state)
      case 'For':
      case 'While':
        return [this.#loop(node, state)]
      case 'TestCommand':
        this.#test(node.expression, state)
        return [state]
      default:
        judgeOpaque(node, state, this)
        return [state]
    }
  }

  #list(statements: readonly Statement[], start: ShellState): ShellState[] {
    let states = [start]
    for (const statement of statements) states = this.#each(statement, orStart(states, start))
    return statements.length > 1 ? states.map(withoutOutput) : states
  }

  #andOr({ commands, operators }: AndOr, start: ShellState): ShellState[] {
    let states = this.#each(commands[0], [start])
    for (const [i, operator] of operators.entries()) {
      const runsIf = operator === '&&'
      const skipped = states
        .filter(({ ok }) => ok !== runsIf)
        .map((state) => ({ ...withoutResult(state), ok: !runsIf }))
      const running = states.filter(({ ok }) => ok !== !runsIf)
      states = distinct([...skipped, ...this.#each(commands[i + 1], orStart(running, start)).map(withoutOutput)])
    }
    return states
  }

  #pipeline({ commands }: Pipeline, state: ShellState): ShellState[] {
    const last = commands.at(-1)
    let piped: string | undefined
    for (const stage of commands.slice(0, -1)) piped = this.subshell(stage, state, piped) ?? UNKNOWN
    // Bash runs the last stage in a subshell, and zsh does not.
    return distinct([state, ...(last ? this.#run(last, state, piped) : [])].map(withoutResult))
  }

  #if(node: If, start: ShellState): ShellState[] {
    const ends: ShellState[] = []
    let rest = [start]
    for (const { clause, then } of [node, ...node.elif]) {
      rest = orStart(this.#each(clause, rest), start)
      ends.push(...this.#each(then, rest))
    }
    return [...ends, ...this.#each(node.else, rest)]
  }

  /** Any branch may be skipped, or fall through to the next. */
  #case({ word, items }: Case, start: ShellState): ShellState[] {
    for (const one of [word, ...items.flatMap(({ pattern }) => pattern)]) oneWord(one, start, this)
    let states = [start]
    for (const { body } of items) states = distinct([...states, ...this.#each(body, states)].map(withoutResult))
    return states
  }

  /** A body that sets variables is judged again with them unknown, which covers every later round. */
  #loop(node: For | While, start: ShellState): ShellState {
    const mark = this.changed.length
    const listed = node.type === 'For' ? node.wordlist?.flatMap((word) => wordsOf(word, start, this)) : undefined
    const values = listed?.length ? listed : [UNKNOWN]
    const rounds = (state: ShellState): void => {
      if (node.type === 'While') this.#each(node.body, orStart(this.#each(node.clause, [state]), state))
      else for (const value of values) this.#run(node.body, assign(node.name.value, value, state, this))
    }
    rounds(start)
    const changed = new Set(this.changed.slice(mark))
    if (changed.delete('PWD')) this.findings.applyDefault()
    const after = [...changed].reduce((state, name) => assign(name, UNKNOWN, state, this), start)
    if (changed.size > (node.type === 'For' ? 1 : 0)) rounds(after)
    return after
  }

  /** Inside [[ ]], a comparison of numbers evaluates its operands, and -v evaluates a subscript. */
  #test(node: TestExpression, state: ShellState): void {
    forEachChild(node, (child) => {
      if (child.type !== 'Word') return this.findings.nested(() => this.#test(child as TestExpression, state))
      const evaluated = 'operator' in node && /^-(?:[vR]|eq|ne|[lg][te])$/.test(node.operator)
      if (!/^\d+$/.test(oneWord(child, state, this)) && evaluated) this.findings.applyDefault()
    })
  }
}

/** Everything that is wrong with a line, or the one refusal that ends the search. */
export function examineLine(
  line: string,
  settings: ShellSettings,
  files: FileJudge,
  cwd: string,
): Findings | Violation {
  if (line.length > LONGEST_LINE) return because.tooLarge
  if (!isKnown(line)) return because.unparsed
  const findings = new Findings(settings, files)
  try {
    findings.judgeFile({ named: cwd, target: cwd }, 'list')
    new LineWalker(findings).script(line, cwd)
    // The branch and the files are read before the line runs, so the line must not change what it relies on.
    if ((findings.readsHead && findings.movesHead) || (findings.readsNames && findings.changesFiles))
      findings.applyDefault()
  } catch (thrown) {
    if (thrown instanceof Violation) return thrown
    throw thrown
  }
  return findings
}
