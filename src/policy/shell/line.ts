// Walks a command line as the shell would, through every way that it could go.
import type { Assignment, Command, For, ParsedScript, Redirection, SyntaxNode, TestExpression, While } from 'unbash'
import { forEachChild, parse } from 'unbash'
import { builtin } from '../../base/builtin.ts'
import type { FileJudge } from '../rules/files.ts'
import { type Judged, Refusal } from '../rules/rule.ts'
import { judgeCommand, judgeExport, mayRedirect } from './command.ts'
import { Findings, type Settings } from './findings.ts'
import { HARMLESS_VARIABLE, PUBLIC_VARIABLE, STEERING_VARIABLE } from './harmless.ts'
import { FOUND, isKnown, UNKNOWN } from './marks.ts'
import { isStream, judgePath, locateWord } from './paths.ts'
import { SHELL_STATE } from './programs/index.ts'
import { because, LONGEST_LINE } from './reasons.ts'
import { costOfParsing, oneWord, type Scope, textOf, wordsOf } from './words.ts'

/** One state that the shell could be in. */
interface World {
  /** As `cd` spelt it, and with its links followed. */
  readonly pwd: string
  readonly cwd: string
  readonly variables: ReadonlyMap<string, string>
  /** Whether the last command succeeded, where the state depends on that. */
  readonly ok?: boolean | undefined
  /** What the last command printed, if that is known. */
  readonly output?: string | undefined
}

const MOST_WORLDS = 64
const MOST_VARIABLES = 200

const settled = ({ pwd, cwd, variables }: World): World => ({ pwd, cwd, variables })

function distinct(worlds: World[]): World[] {
  const same = (a: World, b: World): boolean => a.pwd === b.pwd && a.variables === b.variables && a.ok === b.ok
  const kept = worlds.filter((world, i) => worlds.findIndex((other) => same(world, other)) === i)
  if (kept.length > MOST_WORLDS) throw because.tooLarge
  return kept
}

function descriptorOf({ descriptor, operator }: Redirection): number {
  return descriptor?.type === 'FileDescriptor' ? descriptor.value : operator.startsWith('<') ? 0 : 1
}

const overwrites = (node: Redirection): boolean =>
  node.type === 'Redirect' && /^&?>\|?$/.test(node.operator) && !isStream(node.target?.value ?? '')

class Shell {
  readonly #findings: Findings
  /** The variables set so far, with PWD for each `cd`. A loop reads from it what its body changes. */
  readonly #changed: string[] = []

  constructor(findings: Findings) {
    this.#findings = findings
  }

  readonly script = (source: string, cwd: string): void => {
    this.#findings.spend(costOfParsing(source))
    this.#apart(parse(source), { pwd: cwd, cwd, variables: new Map() })
  }

  /** In a subshell, whose changes are lost. Gives what it prints, if that is known. */
  #apart(node: SyntaxNode, world: World, input?: string): string | undefined {
    const mark = this.#changed.length
    const ends = this.#findings.nested(() => this.#run(node, world, input))
    this.#changed.length = mark
    return ends.length === 1 ? ends[0]?.output : undefined
  }

  #each(node: SyntaxNode | undefined, worlds: World[]): World[] {
    return node ? distinct(worlds.flatMap((world) => this.#run(node, settled(world)))) : worlds
  }

  #run(node: SyntaxNode, world: World, input?: string): World[] {
    this.#findings.spend(1)
    switch (node.type) {
      case 'Command':
        return this.#command(node, world, input)
      case 'Script':
      case 'CompoundList': {
        if ((node as ParsedScript).errors?.length) throw because.unparsed
        // What follows `exit` is judged too, in case that is not the shell's own.
        const step = (worlds: World[], next: SyntaxNode): World[] => this.#each(next, worlds.length ? worlds : [world])
        const ends = node.commands.reduce(step, [world])
        return node.commands.length > 1 ? ends.map((end) => ({ ...end, output: undefined })) : ends
      }
      case 'Statement':
        if (!node.background) return this.#run(node.command, world)
        this.#apart(node.command, world)
        return [world]
      case 'Subshell':
        this.#apart(node.body, world)
        return [world]
      case 'AndOr':
        return node.commands.reduce(
          (worlds, next, i) => {
            if (i === 0) return this.#each(next, worlds)
            const runsIf = node.operators[i - 1] === '&&'
            const skipped = worlds.flatMap((one) => (one.ok === runsIf ? [] : { ...settled(one), ok: !runsIf }))
            const running = distinct(worlds.filter(({ ok }) => ok !== !runsIf).map(settled))
            const ends = this.#each(next, running.length > 0 ? running : [world])
            return distinct([...skipped, ...ends.map((end) => ({ ...end, output: undefined }))])
          },
          [world],
        )
      case 'Pipeline': {
        const last = node.commands.at(-1)
        let piped: string | undefined
        for (const stage of node.commands.slice(0, -1)) piped = this.#apart(stage, world, piped)
        // Bash runs the last stage in a subshell, and zsh does not.
        return distinct([world, ...(last ? this.#run(last, world, piped) : [])].map(settled))
      }
      default:
        return this.#findings.nested(() => this.#compound(node, world))
    }
  }

  #compound(node: SyntaxNode, world: World): World[] {
    const scope = this.#scope(world)
    switch (node.type) {
      case 'BraceGroup':
        return this.#run(node.body, world)
      case 'Redirected':
        this.#redirect(node.redirects, world)
        return this.#run(node.command, world).map(settled)
      case 'If': {
        const ends: World[] = []
        let rest = [world]
        for (const { clause, then } of [node, ...node.elif]) {
          rest = this.#each(clause, rest.length > 0 ? rest : [world])
          ends.push(...this.#each(then, rest.length > 0 ? rest : [world]))
        }
        return distinct([...ends, ...this.#each(node.else, rest.length > 0 ? rest : [world])].map(settled))
      }
      case 'Case': {
        for (const word of [node.word, ...node.items.flatMap(({ pattern }) => pattern)]) oneWord(word, scope)
        const step = (worlds: World[], body: SyntaxNode): World[] => [...worlds, ...this.#each(body, worlds)]
        return node.items.reduce((worlds, { body }) => distinct(step(worlds, body).map(settled)), [world])
      }
      case 'For':
      case 'While':
        return [this.#loop(node, world)]
      case 'TestCommand':
        this.#test(node.expression, scope)
        return [world]
      default:
        scope.opaque(node)
        return [world]
    }
  }

  /** A body that sets variables is judged again with them unknown, which covers every later round. */
  #loop(node: For | While, world: World): World {
    const mark = this.#changed.length
    const scope = this.#scope(world)
    const values = node.type === 'For' ? (node.wordlist?.flatMap((word) => wordsOf(word, scope)) ?? [UNKNOWN]) : []
    const rounds = (start: World): void => {
      if (node.type === 'While') this.#each(node.body, distinct([start, ...this.#each(node.clause, [start])]))
      else
        for (const value of values.length > 0 ? values : [UNKNOWN])
          this.#run(node.body, this.#set(start, node.name.value, value))
    }
    rounds(world)
    const changed = new Set(this.#changed.slice(mark))
    if (changed.delete('PWD')) this.#findings.doubt()
    const after = [...changed].reduce((next, name) => this.#set(next, name, UNKNOWN), world)
    if (changed.size > (node.type === 'For' ? 1 : 0)) rounds(after)
    return after
  }

  /** Inside [[ ]], a comparison of numbers evaluates its operands, and -v evaluates a subscript. */
  #test(node: TestExpression, scope: Scope): void {
    forEachChild(node, (child) => {
      if (child.type !== 'Word') return this.#findings.nested(() => this.#test(child as TestExpression, scope))
      const evaluated = 'operator' in node && /^-(?:[vR]|eq|ne|[lg][te])$/.test(node.operator)
      if (!/^\d+$/.test(oneWord(child, scope)) && evaluated) this.#findings.doubt()
    })
  }

  #set(world: World, name: string, value: string): World {
    const harmless = HARMLESS_VARIABLE.test(name) || this.#findings.settings.env.includes(name)
    if (STEERING_VARIABLE.test(name) && !harmless) this.#findings.doubt(because.variable)
    if (world.variables.size > MOST_VARIABLES) throw because.tooLarge
    this.#changed.push(name)
    return { ...settled(world), variables: new Map(world.variables).set(name, value) }
  }

  #value(node: Assignment, scope: Scope): string {
    if (node.index || node.value.type !== 'Word') {
      scope.opaque(node)
      return UNKNOWN
    }
    const value = oneWord(node.value, scope)
    return node.append || value.includes(':~') ? UNKNOWN : value
  }

  #scope(world: World): Scope {
    const findings = this.#findings
    const scope: Scope = {
      cwd: world.cwd,
      spend: findings.spend,
      variable(name) {
        const value = name === 'PWD' ? world.pwd : world.variables.get(name)
        findings.spend((value?.length ?? 0) >> 6)
        if (value !== undefined) return value
        if (name === 'HOME') return builtin('node:os').homedir()
        if (/^[?$!#]$/.test(name)) return '0'
        if (!PUBLIC_VARIABLE.test(name)) judgeExport(name, findings)
        return UNKNOWN
      },
      output: (part) => {
        findings.spend(costOfParsing(part.text))
        const { script } = part
        if (!script) throw because.unparsed
        const output = this.#apart(script, world)
        return output === undefined || output.includes(FOUND) ? UNKNOWN : output
      },
      opaque: (node) => {
        findings.doubt()
        const visit = (child: SyntaxNode): void => {
          if ('script' in child) scope.output(child)
          else if (/^(?:CompoundList|Command|Redirected)$/.test(child.type)) this.#apart(child, world)
          else findings.nested(() => forEachChild(child, visit))
        }
        forEachChild(node, visit)
      },
    }
    return scope
  }

  /** Gives the standard input that the redirections leave, if that is known. */
  #redirect(redirects: readonly Redirection[], world: World, piped?: string): string | undefined {
    const scope = this.#scope(world)
    let input = piped
    for (const node of redirects) {
      if (node.descriptor?.type === 'FileDescriptorVariable') this.#findings.doubt()
      if (node.type === 'HereDoc') {
        const text = node.body.parts ? textOf(node.body.parts, scope) : node.body.text
        const exact = node.operator === '<<' && (node.delimiter?.quoted || !node.body.text.includes('\\'))
        input = node.descriptor ? undefined : exact ? text : text + UNKNOWN
      } else if (!node.target) throw because.unparsed
      else if (node.type === 'HereString') input = oneWord(node.target, scope) + (node.descriptor ? UNKNOWN : '\n')
      else {
        if (descriptorOf(node) === 0) input = undefined
        for (const word of wordsOf(node.target, scope)) {
          if (node.operator.endsWith('&') && /^(?:\d+-?|-)$/.test(word)) continue
          const writes = node.operator.includes('>')
          judgePath(word, writes ? 'write' : 'read', world.cwd, this.#findings)
          if (writes && !isStream(word) && !mayRedirect(this.#findings)) this.#findings.doubt(because.redirects)
        }
      }
    }
    return input
  }

  #command(node: Command, world: World, piped: string | undefined): World[] {
    const findings = this.#findings
    const scope = this.#scope(world)
    const exports = node.name?.value === 'export'
    const words = node.name ? wordsOf(node.name, scope) : []
    let next = world
    for (const arg of node.args) {
      if (arg.type === 'Word') {
        const made = wordsOf(arg, scope)
        if (arg.text === '*') for (const name of made) findings.swept.add(name)
        words.push(...made)
      } else if (exports) {
        judgeExport(arg.name, findings)
        next = this.#set(next, arg.name, this.#value(arg, scope))
      } else words.push(`${arg.name}=${this.#value(arg, scope)}`)
    }
    let prefixed = world
    for (const part of node.prefix) {
      if (part.type !== 'Assignment') continue
      if (words.length > 0) judgeExport(part.name, findings)
      prefixed = this.#set(prefixed, part.name, this.#value(part, this.#scope(prefixed)))
    }
    // With no command, the assignments come first.
    const input = this.#redirect(node.redirects, words.length > 0 ? world : prefixed, piped)
    const [name, ...args] = words
    const silent = /^(?:|:|true|cat \/dev\/null|echo(?: -n)? ?|printf )$/.test(words.join(' '))
    if (silent && node.redirects.some(overwrites)) findings.doubt(because.empties)
    if (name === undefined) return [prefixed]
    if (exports && args.length === 0 && next !== world) return [next]
    const output = judgeCommand(words, { findings, cwd: world.cwd, input, script: this.script })
    if (name === 'cd') return this.#enter(args, world)
    if (name === 'exit') return []
    if (SHELL_STATE.test(name)) findings.doubt()
    const diverted = node.redirects.some((one) => descriptorOf(one) === 1)
    return [{ ...world, output: diverted ? undefined : output }]
  }

  /** It may fail, and what follows may run all the same. */
  #enter(args: readonly string[], world: World): World[] {
    const folder = args[0] ?? builtin('node:os').homedir()
    const pwd = builtin('node:path').resolve(world.pwd, folder)
    const followed = locateWord(folder, world.cwd)?.target
    // Bash drops `link/..` as text, and follows the link only if that leads nowhere.
    const cwd = folder.includes('..') ? locateWord(pwd, world.cwd)?.target : followed
    this.#changed.push('PWD')
    if (cwd === undefined || followed === undefined || args.length > 1 || folder.startsWith('-')) {
      this.#findings.doubt()
      return [world]
    }
    this.#findings.object(this.#findings.files({ named: cwd, target: cwd }, 'list'))
    if (followed !== cwd) judgePath(folder, 'list', world.cwd, this.#findings)
    const ends = [{ pwd, cwd }, ...(followed === cwd ? [] : [{ pwd: followed, cwd: followed }])]
    return [...ends.map((end) => ({ ...world, ...end, ok: true })), { ...world, ok: false }]
  }
}

export function judgeLine(line: string, settings: Settings, files: FileJudge, cwd: string): Judged {
  if (line.length > LONGEST_LINE) return because.tooLarge
  if (!isKnown(line)) return because.unparsed
  const findings = new Findings(settings, files)
  try {
    findings.object(files({ named: cwd, target: cwd }, 'list'))
    new Shell(findings).script(line, cwd)
  } catch (thrown) {
    if (thrown instanceof Refusal) return thrown
    throw thrown
  }
  return findings.questions.size > 0 ? { value: line, questions: [...findings.questions.values()] } : line
}
