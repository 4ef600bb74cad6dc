// Reads a Makefile or a justfile. They share a layout: names, a colon and what they depend on, and then indented commands.

type Runner = 'make' | 'just'

interface Recipe {
  readonly names: string
  readonly needs: string
  readonly commands: string[]
}

interface RecipeFile {
  readonly recipes: Map<string, Recipe[]>
  readonly variables: Map<string, string>
}

const ASSIGNMENT = /^(?:(?:export|override)\s+)?([\w.-]+)\s*(:*|[?+!])=(.*)/
const ALIAS = /^alias\s+([\w-]+)\s*:=\s*([\w-]+)/
/** Either branch may run, so the commands of both count. */
const CONDITIONAL = /^\s*(?:ifn?(?:eq|def)|else|endif)\b/
/** A quoted default in a justfile, or a name in a Makefile after a backslash, may hold a colon. */
const RULE = /^@?((?:"[^"]*"|'[^']*'|\\.|[^:#"'\\])+)::?(?![:=])([^#;]*)(?:;(.*))?/
const REFERENCE = /\$\$|\$[({]([^(){}]*)[)}]|\{\{([^{}]*)\}\}/g
/** Variables may refer to each other without end, so a text takes in no more than this of their values. */
const MOST_EXPANDED = 20_000
const DEEPEST = 20

const wordsOf = (text: string): string[] => text.replaceAll('\\:', ':').match(/[^\s()]+/g) ?? []

function withValues(text: string, variables: RecipeFile['variables']): string {
  let room = MOST_EXPANDED
  const expand = (part: string, depth: number): string =>
    part.replace(REFERENCE, (found, inMake?: string, inJust?: string) => {
      if (found === '$$') return '$'
      const value = variables.get((inMake ?? inJust ?? '').trim())
      room -= value?.length ?? 0
      return value === undefined || room < 0 || depth > DEEPEST ? '$UNKNOWN' : expand(value, depth + 1)
    })
  return expand(text, 0)
}

function assign({ variables }: RecipeFile, runner: Runner, [, name = '', sign, written = '']: string[]): void {
  // Anything but one quoted text is computed by just, and so is what follows != by make.
  const value = runner === 'just' ? /^\s*(["'])([^"']*)\1\s*(?:#|$)/.exec(written)?.[2] : written.split('#')[0]?.trim()
  if (value === undefined || sign === '!') variables.delete(name)
  else if (sign === '+') variables.set(name, `${variables.get(name) ?? ''} ${value}`)
  else if (sign !== '?' || !variables.has(name)) variables.set(name, value)
}

function parse(text: string, runner: Runner): RecipeFile {
  const file: RecipeFile = { recipes: new Map(), variables: new Map(Object.entries({ MAKE: 'make', RM: 'rm -f' })) }
  const all: Recipe[] = []
  let commands: string[] = []
  for (const line of text.replaceAll('\\\n', ' ').split('\n')) {
    if (/^(?:#|$)/.test(line) || (runner === 'make' && line[0] !== '\t' && CONDITIONAL.test(line))) continue
    const assignment = ASSIGNMENT.exec(runner === 'make' ? line.replace(/^ +/, '') : line)
    if (!assignment && /^\s/.test(line)) {
      commands.push(line)
      continue
    }
    const [, names, needs = '', inline] = (!assignment && (ALIAS.exec(line) ?? RULE.exec(line))) || []
    commands = inline ? [inline] : []
    if (assignment) assign(file, runner, assignment)
    else if (names) all.push({ names, needs, commands })
  }
  for (const recipe of all) {
    const names = wordsOf(withValues(recipe.names, file.variables))
    // In a justfile, the words after the first are parameters.
    for (const name of runner === 'just' ? names.slice(0, 1) : names) {
      if (!file.recipes.has(name)) file.recipes.set(name, [])
      file.recipes.get(name)?.push(recipe)
    }
  }
  return file
}

/** Gives a function that finds a task's lines. With no task, it finds those of the default one. */
export function recipeReader(runner: Runner): (text: string, task: string | undefined) => string[] {
  // Each task that another depends on is looked up in the same text.
  let last: { readonly text: string; readonly file: RecipeFile } | undefined
  return (text, task) => {
    if (last?.text !== text) last = { text, file: parse(text, runner) }
    const { recipes, variables } = last.file
    const first = (): string | undefined => [...recipes.keys()].find((name) => !/^\.|%/.test(name))
    const wanted = new Set([task ?? variables.get('.DEFAULT_GOAL') ?? first() ?? ''])
    const lines: string[] = []
    const read = new Set<Recipe>()
    for (const name of wanted)
      for (const recipe of recipes.get(name) ?? []) {
        if (read.has(recipe)) continue
        read.add(recipe)
        // A build has too many files for each to count as a task, so their commands join those of the task.
        for (const need of wordsOf(withValues(recipe.needs, variables)).filter((one) => recipes.has(one)))
          if (/^\w[\w-]*$/.test(need)) lines.push(`${runner} ${need}`)
          else wanted.add(need)
        for (const line of recipe.commands) lines.push(withValues(line, variables).replace(/^[\s@+-]+/, ''))
      }
    return lines
  }
}
