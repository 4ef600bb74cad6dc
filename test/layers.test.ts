import { readdirSync, readFileSync } from 'node:fs'
import { isBuiltin } from 'node:module'
import { posix } from 'node:path'
import { transformSync } from 'rolldown/utils'
import ts from 'typescript'
import { expect, test } from 'vitest'

const PARTS = [
  'request',
  'shell',
  'sql',
  'redact',
  'scan',
  'output',
  'moderation',
  'claims',
  'reply',
  'route',
  'topics',
  'draft',
  'models',
]
/** From the bottom up. A file may import its own folder and lower floors, so no part imports another. */
const FLOORS = [
  ['base'],
  ['schema'],
  ['policy', 'store'],
  ['door'],
  ['lang'],
  PARTS,
  ['load-policy.ts', 'load-models.ts'],
  ['text-parts.ts'],
  ['parts.ts'],
  ['chat'],
  ['index.ts'],
  ['hosts', 'redteam'],
  ['cli'],
]

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => `${folder}/${name.replaceAll('\\', '/')}`)

/** Static and dynamic imports, with relative ones as paths from the root. */
function importsOf(file, { types = true } = {}) {
  const source = readFileSync(file, 'utf8')
  const code = types ? source : transformSync(file, source, { typescript: { onlyRemoveTypeImports: true } }).code
  return ts
    .preProcessFile(code)
    .importedFiles.map(({ fileName }) => (fileName.startsWith('.') ? posix.join(file, '..', fileName) : fileName))
}

const folderOf = (file) => file.split('/')[1]
const floorOf = (file) => FLOORS.findIndex((floor) => floor.includes(folderOf(file)))

test('every folder has a floor', () => {
  expect(filesIn('src').filter((file) => floorOf(file) < 0)).toEqual([])
})

const graph = new Map(filesIn('src').map((file) => [file, importsOf(file)]))

test('imports point down only', () => {
  const edges = [...graph].flatMap(([from, imports]) => imports.map((to) => ({ from, to })))
  const crossing = edges.filter(({ from, to }) => to.startsWith('src/') && folderOf(from) !== folderOf(to))
  expect(crossing).toContainEqual({ from: 'src/policy/define.ts', to: 'src/base/json.ts' })
  expect(crossing.filter(({ from, to }) => floorOf(to) >= floorOf(from))).toEqual([])
  expect(edges.filter(({ to }) => /^(examples|bench|test|doorward)(\/|$)/.test(to))).toEqual([])
})

/** The shortest chain of imports that leads from a file back to itself, if there is one. */
function cycleThrough(start, imports) {
  const chains = new Map([[start, [start]]])
  for (const [file, chain] of chains)
    for (const next of imports.get(file) ?? []) {
      if (next === start) return [...chain, start].join(' -> ')
      if (!chains.has(next)) chains.set(next, [...chain, next])
    }
  return undefined
}

test('no file imports itself through others, even for types', () => {
  const sample = new Map(Object.entries({ a: ['b'], b: ['c', 'd'], c: ['a'], d: [] }))
  expect([cycleThrough('a', sample), cycleThrough('d', sample)]).toEqual(['a -> b -> c -> a', undefined])
  expect([...graph.keys()].flatMap((file) => cycleThrough(file, graph) ?? [])).toEqual([])
})

test('no two files export a type of the same name', () => {
  const declaration = /^export (?:abstract )?(?:type|interface|class) (\w+)/gm
  const filesByName = new Map()
  for (const file of graph.keys())
    for (const [, name] of readFileSync(file, 'utf8').matchAll(declaration))
      filesByName.set(name, [...(filesByName.get(name) ?? []), file])
  expect(filesByName.get('Policy')).toEqual(['src/policy/types.ts'])
  const twice = [...filesByName].filter(([, files]) => files.length > 1)
  expect(twice.map(([name, files]) => `${name}: ${files.join(', ')}`)).toEqual([])
})

test('the examples use only the public package', () => {
  const used = filesIn('examples').flatMap((file) => importsOf(file))
  expect(used).toContain('doorward')
  expect(used.filter((to) => /^(src|dist)\//.test(to))).toEqual([])
})

/** All that running a file may load. */
function reachedFrom(entry) {
  const reached = new Set([entry])
  for (const file of reached)
    if (/^src\/.*\.ts$/.test(file)) for (const to of importsOf(file, { types: false })) reached.add(to)
  return reached
}

test.each([
  ['route', ['detection', 'negations', 'route']],
  ['claims', ['claims', 'detection', 'verbs']],
  ['draft', ['draft']],
  ['shell', []],
])('%s loads only the words that it uses', (part, topics) => {
  const loaded = [...reachedFrom(`src/${part}/index.ts`)].filter((file) => file.startsWith('src/lang/generated/'))
  expect(loaded.map((file) => posix.basename(file, '.ts')).sort()).toEqual(topics)
})

test('nothing that the root entry reaches imports a Node module', () => {
  const reached = reachedFrom('src/index.ts')
  expect(reached).toContain('src/base/builtin.ts')
  expect([...reached].filter((name) => isBuiltin(name) || name === '@photostructure/sqlite')).toEqual([])
})

test('other folders reach drafting only through its index', () => {
  const outside = filesIn('src').filter((file) => !file.startsWith('src/draft/'))
  const used = outside.flatMap((file) => importsOf(file)).filter((to) => to.startsWith('src/draft/'))
  expect([...new Set(used)]).toEqual(['src/draft/index.ts'])
})
