// Writes build.json: the source of the core with every mutant in it behind a switch, and the list of those mutants.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { append, hash, pathOf, readRows } from './saved.mjs'

const CORE = ['src/door', 'src/policy', 'src/store']
const OPTIONS = {
  plugins: null,
  ignorers: [],
  excludedMutations: ['StringLiteral', 'Regex', 'ObjectLiteral', 'OptionalChaining', 'ArrayDeclaration'],
}

/** Stryker's version of one file. A mutant's key comes from its text, so that its result outlasts edits elsewhere. */
async function instrument(file, content) {
  const { Instrumenter } = await import(createRequire(pathOf('any.js')).resolve('@stryker-mutator/instrumenter'))
  const silent = { debug() {}, info() {}, warn() {}, isDebugEnabled: () => false }
  const made = await new Instrumenter(silent).instrument([{ name: file, content, mutate: true }], OPTIONS)
  const lines = content.split('\n')
  const seen = new Map()
  const mutants = made.mutants
    .filter(({ status }) => status !== 'Ignored')
    .map(({ id, location: { start, end }, replacement }) => {
      const span = lines.slice(start.line, end.line + 1).join('\n')
      const original = span.slice(start.column, span.length - lines[end.line].length + end.column)
      const text = hash(file, span, start.column, original, replacement)
      seen.set(text, (seen.get(text) ?? 0) + 1)
      return { id, key: hash(text, seen.get(text)), file, line: start.line + 1, original, replacement }
    })
  return { key: hash(file, content), code: made.files[0].content, mutants }
}

const cache = readRows('instrumented.jsonl')
const build = { sources: {}, mutants: [] }
const files = CORE.flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`))
for (const file of files.filter((name) => name.endsWith('.ts')).sort()) {
  const content = readFileSync(file, 'utf8')
  const cached = cache.get(hash(file, content))
  const made = cached ?? (await instrument(file, content))
  if (!cached) append('instrumented.jsonl', made)
  const index = new Map(made.mutants.map((mutant) => [mutant.id, build.mutants.push(mutant) - 1]))
  const indexesOf = (ids) => `'${JSON.parse(`[${ids}]`).map((id) => index.get(id))}'`
  // Stryker's own switches are calls that count by name. Comparing numbers in place keeps the tests near their speed.
  build.sources[file] = made.code
    .replace(/stryMutAct_9fa48\("(\d+)"\)/g, (_, id) => `(mutation.active === ${index.get(id)} && mutation.hit())`)
    .replace(/\(stryCov_9fa48\(("[\d", ]+)\),/g, (_, ids) => `mutation.see(${indexesOf(ids)},`)
    .replace(/stryCov_9fa48\(("[\d", ]+)\)/g, (_, ids) => `mutation.see(${indexesOf(ids)}, true)`)
    .replace(/^/, 'const mutation = globalThis.mutationSwitch;')
}
writeFileSync(pathOf('build.json'), JSON.stringify(build))
